//! Chooses how many points the circles of particles have.
//!
//! That follows a circle's size on screen. But the points of all the particles in a picture also
//! share a budget, so that the memory which they take has a bound, however large they are. The
//! points of a circle beyond the fewest that any has are its *spare* points. When the particles want
//! more of those than the budget, each gets the same fraction of what it wants.

use reelwright_util::SizePx;

/// No circle has fewer points than this, or more, whatever its size.
const MIN_CIRCLE_POINTS: usize = 8;
const MAX_CIRCLE_POINTS: usize = 96;

/// A circle has `min_points * CIRCLE_DETAIL * sqrt(radius in pixels)` points.
const CIRCLE_DETAIL: f32 = 0.6;

/// The budget is one spare point for each pixel of the picture, within these bounds. A spare point
/// of an opaque puff takes about 400 bytes on its way to the screen.
const MIN_BUDGET_POINTS: usize = 180_000;
const MAX_BUDGET_POINTS: usize = 1_000_000;

/// The fraction of its spare points that each circle gets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail(f32);

impl Detail {
    /// The detail in a picture whose particles want this many spare points in all.
    pub fn within_budget(spare_points: usize, picture: SizePx) -> Detail {
        let budget = picture.area().clamp(MIN_BUDGET_POINTS, MAX_BUDGET_POINTS);
        Detail(budget as f32 / spare_points.max(budget) as f32)
    }

    /// The points of a circle. At full detail it has at least `min_points`, which also scales how
    /// many it wants.
    pub(crate) fn circle_points(self, radius_px: f32, min_points: usize) -> usize {
        let granted = spare_points(radius_px, min_points) as f32 * self.0;
        MIN_CIRCLE_POINTS + (granted as usize).min(MAX_CIRCLE_POINTS - MIN_CIRCLE_POINTS)
    }

    /// The radius at which a circle would have as few points at full detail.
    pub(crate) fn equivalent_radius_px(self, radius_px: f32) -> f32 {
        radius_px * self.0 * self.0
    }
}

/// The spare points that a circle wants.
pub(crate) fn spare_points(radius_px: f32, min_points: usize) -> usize {
    // A polygon of `n` sides strays from its circle in proportion to `radius / n²`. So for a fixed
    // error in pixels, `n` grows as the square root of the radius.
    let wanted = radius_px.sqrt() * min_points as f32 * CIRCLE_DETAIL;
    usize::from(wanted as u16).max(min_points) - MIN_CIRCLE_POINTS
}

#[cfg(test)]
mod tests {
    use super::*;

    const PICTURE: SizePx = SizePx::new(1920, 1080);

    #[test]
    fn within_the_budget_only_a_circles_size_counts() {
        let detail = Detail::within_budget(MAX_BUDGET_POINTS, PICTURE);
        let points = [0.1, 25.0, 1e4].map(|radius_px| detail.circle_points(radius_px, 20));
        assert_eq!(points, [20, 60, 96]);
    }

    #[test]
    fn past_the_budget_a_large_circle_is_the_last_to_lose_points() {
        let detail = Detail::within_budget(4 * MAX_BUDGET_POINTS, PICTURE);
        let points = [0.1, 25.0, 1e4].map(|radius_px| detail.circle_points(radius_px, 20));
        assert_eq!(points, [11, 21, 96]);
    }
}
