//! Picks random and interpolated values from ranges, so that one constant can hold both limits.

use reelwright_util::Seed;
use reelwright_util::math::lerp;
use std::ops::Range;

/// Any angle, in degrees.
pub(crate) const FULL_TURN_DEG: Range<f32> = 0.0..360.0;

/// The value, uniformly distributed over `range`, that a seed stands for.
pub(crate) fn pick(seed: Seed, range: Range<f32>) -> f32 {
    seed.range(range.start, range.end)
}

/// The value that is `fraction` of the way from the start of `range` to its end.
pub(crate) fn along(range: Range<f32>, fraction: f32) -> f32 {
    lerp(range.start, range.end, fraction)
}
