//! The corner of a lowered polygon: a position on the subpixel grid, and the values there.

use crate::camera::NEAR_M;
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, IVec2, Vec2, Vec4};

/// Corners are snapped to this many steps in each pixel, as graphics hardware snaps them.
pub const SUBPIXELS: i32 = 256;

/// A pixel has one sample in the middle of each quarter of its height. This is how far each is from
/// the pixel's left side, from the top one down.
pub const SAMPLE_X_BY_ROW_PX: [f32; 4] = [0.375, 0.875, 0.125, 0.625];

/// Where the first of a pixel's four samples is, from the pixel's top left corner. A depth-normal
/// buffer keeps only that sample, since the mean of two surfaces' distances is on neither.
pub const FIRST_SAMPLE_PX: Vec2 = Vec2::new(SAMPLE_X_BY_ROW_PX[0], 0.125);

/// Depth is this divided by the distance. So the near plane is at 0.5, which leaves room below 1
/// for depth bias.
pub(super) const DEPTH_AT_ONE_METRE: f64 = NEAR_M as f64 / 2.0;

/// A polygon's corner. Every value in it is interpolated linearly across the screen.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    /// In pixels times [`SUBPIXELS`].
    pub position: IVec2,
    /// Reversed depth in 0..1, with any bias applied: 0 is infinitely far, and greater is nearer. A
    /// sample passes the depth test if its depth is at least the one already there.
    pub depth: f32,
    /// `1/w`, where `w` is the true distance along the line of sight.
    pub inverse_w: f32,
    /// The values that the batch's [`Paint`](super::Paint) reads, times `inverse_w`. Dividing by
    /// the interpolated `inverse_w` then corrects them for perspective.
    pub varying: Vec4,
}

impl Corner {
    /// Its position in pixels.
    #[inline]
    pub fn position_px(&self) -> DVec2 {
        self.position.as_dvec2() / f64::from(SUBPIXELS)
    }

    /// One over the distance in metres at which it is depth-tested: `inverse_w` with the bias.
    pub fn nearness(&self) -> f32 {
        self.depth / DEPTH_AT_ONE_METRE as f32
    }
}
