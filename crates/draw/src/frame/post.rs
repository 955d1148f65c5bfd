//! Post-processing: effects that are applied to every pixel of a finished target.

use crate::picture::Texture;
use reelwright_util::Seed;
use std::sync::Arc;

/// The post effects of one target, which are applied in the order of these fields.
#[derive(Clone, Debug)]
pub struct Post {
    /// A colour grade, as a 3D look-up table laid out in a texture.
    pub grade: Option<Arc<Texture>>,
    /// How much darker the corners are than the centre, in 0..1.
    pub vignette: f32,
    pub grain: Option<Grain>,
}

/// Film grain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grain {
    /// The difference between the darkest grain and the lightest, where white is 1.
    pub amount: f32,
    /// Each grain is a square `1 << cell_shift` pixels across.
    pub cell_shift: u32,
    pub seed: Seed,
}
