//! APNG and GIF, which need no other program.

use super::Format;
use crate::encode;
use crate::folder::Part;
use reelwright_util::FrameRate;
use std::fs::File;
use std::io::{self, Write};

/// The quantiser learns its palette from one pixel in this many.
const GIF_SAMPLING: i32 = 10;

/// A frame's length in ticks of a coarser clock. Each frame's end is rounded, not its length, so no error adds up.
fn ticks_of(place: usize, rate: FrameRate, ticks_per_sec: u16) -> u16 {
    let end = |frames: usize| rate.ticks_in(frames as u32, ticks_per_sec.into());
    (end(place + 1) - end(place)) as u16
}

pub(super) struct Apng {
    writer: png::Writer<File>,
    rate: FrameRate,
}

impl Apng {
    pub fn new(format: Format, part: &Part) -> io::Result<Apng> {
        let mut encoder = encode::png_encoder(part.reopen()?, format.size, format.alpha);
        encoder.set_animated(format.frames as u32, 0)?;
        Ok(Apng {
            writer: encoder.write_header()?,
            rate: format.rate,
        })
    }

    pub fn add(&mut self, place: usize, samples: &[u8]) -> io::Result<()> {
        const FINE_TICKS_PER_SEC: u16 = 60_000;
        let exact = u16::try_from(self.rate.seconds)
            .ok()
            .zip(u16::try_from(self.rate.frames).ok());
        let (above, below) = exact.unwrap_or((
            ticks_of(place, self.rate, FINE_TICKS_PER_SEC),
            FINE_TICKS_PER_SEC,
        ));
        self.writer.set_frame_delay(above, below)?;
        Ok(self.writer.write_image_data(samples)?)
    }

    pub fn finish(self) -> io::Result<()> {
        Ok(self.writer.finish()?)
    }
}

pub(super) struct Gif(gif::Encoder<io::BufWriter<File>>);

/// The slow part of adding a frame to a GIF, which any thread can do in any order.
pub(super) fn quantise(format: Format, place: usize, samples: &mut [u8]) -> gif::Frame<'static> {
    let (width, height) = (format.size.width as u16, format.size.height as u16);
    let mut frame = if format.alpha {
        // A GIF's pixel is either there or not.
        for pixel in samples.as_chunks_mut::<4>().0 {
            *pixel = if pixel[3] < 128 {
                [0; 4]
            } else {
                [pixel[0], pixel[1], pixel[2], 255]
            };
        }
        gif::Frame::from_rgba_speed(width, height, samples, GIF_SAMPLING)
    } else {
        gif::Frame::from_rgb_speed(width, height, samples, GIF_SAMPLING)
    };
    frame.dispose = if format.alpha {
        gif::DisposalMethod::Background
    } else {
        gif::DisposalMethod::Keep
    };
    frame.delay = ticks_of(place, format.rate, 100);
    frame.make_lzw_pre_encoded();
    frame
}

impl Gif {
    pub fn new(format: Format, part: &Part) -> io::Result<Gif> {
        let (file, size) = (io::BufWriter::new(part.reopen()?), format.size);
        let mut encoder = gif::Encoder::new(file, size.width as u16, size.height as u16, &[])
            .map_err(io::Error::other)?;
        encoder
            .set_repeat(gif::Repeat::Infinite)
            .map_err(io::Error::other)?;
        Ok(Gif(encoder))
    }

    pub fn add(&mut self, frame: &gif::Frame) -> io::Result<()> {
        self.0
            .write_lzw_pre_encoded_frame(frame)
            .map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.into_inner().map_err(io::Error::other)?.flush()
    }
}
