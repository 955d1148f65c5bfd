//! Names that other crates have yet to move from.

use super::{Form, SplatError};
use glam::Vec3;

#[deprecated = "use SH_C0"]
pub const FLAT_HARMONIC: f32 = super::SH_C0;
#[deprecated = "use MAX_DEGREE"]
pub const MOST_DEGREE: usize = super::MAX_DEGREE;
#[deprecated = "use LOG_SCALE_RANGE"]
pub const LOG_SCALES: [f32; 2] = super::LOG_SCALE_RANGE;
#[deprecated = "use MAX_LOGIT"]
pub const MOST_LOGIT: f32 = super::MAX_LOGIT;
#[deprecated = "use MAX_HEADER_BYTES"]
pub const HEADER_BYTES: usize = super::MAX_HEADER_BYTES;

#[deprecated = "use dc_coefficient"]
pub fn flat_coefficient(color: Vec3) -> Vec3 {
    super::dc_coefficient(color)
}

#[deprecated = "use split_row"]
pub fn parts(row: &[f32]) -> (&Form, &[Vec3]) {
    super::split_row(row)
}

#[deprecated = "use split_row_mut"]
pub fn parts_mut(row: &mut [f32]) -> (&mut Form, &mut [Vec3]) {
    super::split_row_mut(row)
}

impl SplatError {
    #[deprecated = "use to_string().contains(..)"]
    pub fn contains(&self, words: &str) -> bool {
        self.to_string().contains(words)
    }
}
