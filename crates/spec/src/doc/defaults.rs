//! Default values that several documents share. Serde takes a default only as a function.

use crate::value::{Color, Fps};
use reelwright_util::FrameRate;

pub(super) fn one() -> f32 {
    1.0
}

pub(super) fn white() -> Color {
    Color::rgb(0xffffff)
}

pub(super) fn yes() -> bool {
    true
}

/// The default frame rate: 24 frames a second.
pub fn film_rate() -> Fps {
    Fps(FrameRate {
        frames: 24,
        seconds: 1,
    })
}
