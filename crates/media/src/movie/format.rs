//! What every movie encoder is told.

use reelwright_spec::movie::Container;
use reelwright_util::{FrameRate, SizePx};
use std::path::Path;

/// The kind, size and timing of a movie.
#[derive(Clone, Copy, Debug)]
pub struct MovieFormat {
    pub container: Container,
    pub size: SizePx,
    pub rate: FrameRate,
    pub has_alpha: bool,
    pub frame_count: usize,
}

/// How a frame's pixels are given to its encoder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FrameSamples {
    Rgb,
    Rgba,
    /// Three planes, from the `ycbcr` module.
    Ycbcr420,
}

impl MovieFormat {
    pub(super) fn frame_samples(self) -> FrameSamples {
        match self.container {
            _ if self.has_alpha => FrameSamples::Rgba,
            Container::Mp4 | Container::Webm => FrameSamples::Ycbcr420,
            _ => FrameSamples::Rgb,
        }
    }

    /// How long a frame is shown, in ticks of a clock that may not divide the frame rate.
    ///
    /// Each frame's end is rounded, and not its length, so that the errors do not add up.
    pub(super) fn delay_ticks(&self, index: usize, ticks_per_sec: u16) -> u16 {
        let start_of = |index: usize| self.rate.ticks_in(index as u32, ticks_per_sec.into());
        (start_of(index + 1) - start_of(index)) as u16
    }
}

/// A file of raw interleaved stereo samples, 24-bit little-endian.
#[derive(Clone, Copy, Debug)]
pub struct Soundtrack<'a> {
    pub path: &'a Path,
    pub rate_hz: u32,
}
