//! Picture sizes and frame rates.

use std::fmt;

/// The size of a picture in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SizePx {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

impl SizePx {
    /// The longest side of a frame: the texture size that every wgpu adapter offers.
    pub const MAX_SIDE: u32 = 8192;

    /// A size from its sides.
    pub const fn new(width: u32, height: u32) -> SizePx {
        SizePx { width, height }
    }

    /// The number of pixels.
    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Scales a length given for a 1080-line picture to this one.
    pub fn px_from_px1080(self, length_px1080: f32) -> f32 {
        length_px1080 * self.height as f32 / 1080.0
    }
}

impl fmt::Display for SizePx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// An exact frame rate: so many `frames` in so many `seconds`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRate {
    pub frames: u32,
    pub seconds: u32,
}

impl FrameRate {
    /// The time that `frames` frames take.
    pub fn seconds_in(self, frames: u32) -> f64 {
        f64::from(frames) * f64::from(self.seconds) / f64::from(self.frames)
    }

    /// The tick of another clock, such as a sound's sample, that is nearest the start of a frame.
    /// The sum is done in whole numbers so that a tie always rounds up.
    pub fn ticks_in(self, frames: u32, ticks_per_sec: u32) -> u64 {
        let numerator = u128::from(frames) * u128::from(self.seconds) * u128::from(ticks_per_sec);
        let denominator = u128::from(self.frames);
        ((2 * numerator + denominator) / (2 * denominator)) as u64
    }

    /// Frames per second.
    pub fn hz(self) -> f32 {
        self.frames as f32 / self.seconds as f32
    }
}
