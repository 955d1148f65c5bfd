//! Writes animated GIFs, which loop for ever and have a palette for each frame.

use super::format::MovieFormat;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use std::fs::File;
use std::io::{self, BufWriter, Write};

/// The quantiser learns its palette from one pixel in this many.
const PALETTE_SAMPLING: i32 = 10;
/// GIF counts delays in hundredths of a second.
const TICKS_PER_SEC: u16 = 100;
/// A GIF's pixel is either opaque or clear. It is clear below this alpha.
const ALPHA_THRESHOLD: u8 = 128;

/// Quantises and compresses the frame at `index`, which is the slow part of making a GIF.
pub fn compress(format: MovieFormat, index: usize, samples: &mut [u8]) -> Frame<'static> {
    let width = format.size.width as u16;
    let height = format.size.height as u16;

    let mut frame;
    if format.has_alpha {
        let (pixels, _) = samples.as_chunks_mut::<4>();
        for pixel in pixels {
            let [r, g, b, alpha] = *pixel;
            *pixel = if alpha < ALPHA_THRESHOLD {
                [0; 4]
            } else {
                [r, g, b, 255]
            };
        }
        frame = Frame::from_rgba_speed(width, height, samples, PALETTE_SAMPLING);
        // Otherwise this frame would show through the clear pixels of the next.
        frame.dispose = DisposalMethod::Background;
    } else {
        frame = Frame::from_rgb_speed(width, height, samples, PALETTE_SAMPLING);
        frame.dispose = DisposalMethod::Keep;
    }
    frame.delay = format.delay_ticks(index, TICKS_PER_SEC);
    frame.make_lzw_pre_encoded();
    frame
}

/// A GIF file that is being written, one compressed frame at a time.
pub struct GifEncoder {
    encoder: Encoder<BufWriter<File>>,
}

impl GifEncoder {
    pub fn new(format: MovieFormat, file: File) -> io::Result<GifEncoder> {
        let width = format.size.width as u16;
        let height = format.size.height as u16;
        let mut encoder =
            Encoder::new(BufWriter::new(file), width, height, &[]).map_err(io::Error::other)?;
        encoder
            .set_repeat(Repeat::Infinite)
            .map_err(io::Error::other)?;
        Ok(GifEncoder { encoder })
    }

    /// Adds a frame that [`compress`] made.
    pub fn add(&mut self, frame: &Frame) -> io::Result<()> {
        self.encoder
            .write_lzw_pre_encoded_frame(frame)
            .map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map_err(io::Error::other)?.flush()
    }
}
