//! The choices that a user makes about a fit.
//!
//! Their JSON is saved in the header of the fitted file, and is part of a checkpoint's key. So the
//! names and the order of the fields must stay as they are.

use serde::{Deserialize, Serialize};

/// Together with the photographs, these decide every byte of a fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    /// The number of steps of gradient descent. Each uses one photograph.
    pub steps: u32,
    /// The cloud grows until it has this many splats.
    pub max_splats: u32,
    /// The highest degree of spherical harmonics. With 0, a splat looks the same from all sides.
    pub sh_degree: u32,
    /// Seeds every random choice.
    pub seed: u32,
    /// Photographs that are wider than this many pixels are shrunk to it.
    pub max_width: u32,
    /// One photograph in this many is kept out of training, to judge the fit by. 0 keeps none out.
    pub hold_out: u32,
}

impl Settings {
    /// How far through the fit a step is, from 0 to 1.
    pub(super) fn progress_at(&self, step: u32) -> f32 {
        step as f32 / self.steps as f32
    }
}
