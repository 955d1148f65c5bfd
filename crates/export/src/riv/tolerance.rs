//! How far the outlines in a Rive export may stray from those that a back end would draw.
//!
//! Several steps each move an outline a little. The tolerance is an error budget: every step gets a
//! fraction of it, and the fractions add up to 1.

/// The furthest that an outline may be from its true place, on any frame.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    pub px: f32,
}

impl Tolerance {
    /// The budget for closing the cracks between polygons, and dropping the corners that this
    /// leaves.
    pub(super) fn merging_px(self) -> f32 {
        self.px * 0.05
    }

    /// The budget for dropping corners that make little difference.
    pub(super) fn simplifying_px(self) -> f32 {
        self.px * 0.28
    }

    /// The budget for showing an earlier frame's outline, transformed, in place of a new one.
    pub(super) fn reuse_px(self) -> f32 {
        self.px * 0.45
    }

    /// The budget for interpolating between two keyframes.
    pub(super) fn between_keys_px(self) -> f32 {
        self.px * 0.12
    }

    /// The budget for rounding coordinates, which helps a file to compress.
    pub(super) fn rounding_px(self) -> f32 {
        self.px * 0.1
    }
}
