//! Writes animated PNGs, which loop for ever.

use super::format::MovieFormat;
use std::fs::File;
use std::io;

/// APNG gives a frame's delay as a ratio of 16-bit numbers. A rate that does not fit is rounded
/// to this clock.
const FALLBACK_TICKS_PER_SEC: u16 = 60_000;

/// An APNG file that is being written. Frames must be added in order.
pub struct ApngEncoder {
    writer: png::Writer<File>,
    format: MovieFormat,
}

impl ApngEncoder {
    pub fn new(format: MovieFormat, file: File) -> io::Result<ApngEncoder> {
        let color = if format.has_alpha {
            png::ColorType::Rgba
        } else {
            png::ColorType::Rgb
        };
        let mut encoder = png::Encoder::new(file, format.size.width, format.size.height);
        encoder.set_color(color);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        encoder.set_deflate_compression(png::DeflateCompression::FdeflateUltraFast);
        encoder.set_filter(png::Filter::Up);
        encoder.set_animated(format.frame_count as u32, 0)?;

        let writer = encoder.write_header()?;
        Ok(ApngEncoder { writer, format })
    }

    pub fn add(&mut self, index: usize, samples: &[u8]) -> io::Result<()> {
        let rate = self.format.rate;
        if let Ok(seconds) = u16::try_from(rate.seconds)
            && let Ok(frames) = u16::try_from(rate.frames)
        {
            self.writer.set_frame_delay(seconds, frames)?;
        } else {
            let ticks = self.format.delay_ticks(index, FALLBACK_TICKS_PER_SEC);
            self.writer.set_frame_delay(ticks, FALLBACK_TICKS_PER_SEC)?;
        }
        Ok(self.writer.write_image_data(samples)?)
    }

    pub fn finish(self) -> io::Result<()> {
        Ok(self.writer.finish()?)
    }
}
