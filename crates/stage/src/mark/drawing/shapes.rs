//! The shapes that damage marks are drawn with: blobs, tapering lines and zigzags.
//!
//! Angles run anticlockwise from +x, with y up.

use crate::ranges::{FULL_TURN_DEG, pick};
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_draw::art::FillRule;
use reelwright_util::Seed;
use reelwright_util::math::{direction_deg, sin_deg};
use std::ops::Range;

const DISC_CORNERS: u32 = 40;

/// How much of its greatest turn a step of a zigzag takes, and how much of its mean length.
const KINK_VARIATION: Range<f32> = 0.25..1.0;
const STEP_VARIATION: Range<f32> = 0.65..1.35;

/// A polygon with its corners at even angles round `centre`. For an angle in degrees, `radii` gives
/// the radii along x and y of the ellipse that the corner is on.
pub(super) fn blob(centre: Vec2, corners: u32, radii: impl Fn(f32) -> Vec2) -> Region {
    let corner = |index: u32| {
        let angle_deg = 360.0 * index as f32 / corners as f32;
        centre + direction_deg(angle_deg) * radii(angle_deg)
    };
    Region::from_simple_outline((0..corners).map(corner).collect())
}

pub(super) fn disc(centre: Vec2, radius: f32) -> Region {
    blob(centre, DISC_CORNERS, |_| Vec2::splat(radius))
}

/// Smooth noise round a circle, from about -1 to 1. It is the sum of three sine waves in random
/// phases, which have these numbers of bumps in a whole turn.
pub(super) fn wobble(seed: Seed, angle_deg: f32, bump_counts: [u32; 3]) -> f32 {
    let wave = |bumps: u32| {
        let phase_deg = pick(seed.at(bumps), FULL_TURN_DEG);
        sin_deg(angle_deg * bumps as f32 + phase_deg) / 2.0
    };
    bump_counts.into_iter().map(wave).sum()
}

/// The angle of one of `count` things that are spaced round a circle, but each moved by `nudge`,
/// which is a fraction of their spacing.
pub(super) fn spaced_angle_deg(index: u32, count: u32, nudge: f32) -> f32 {
    (index as f32 + nudge) * 360.0 / count as f32
}

/// A line through `points`. `half_width` is given the fraction of the way from the first to the
/// last.
pub(super) fn tapered_line(points: &[Vec2], half_width: impl Fn(f32) -> f32) -> Region {
    let last = points.len() - 1;
    let leftward = |index: usize| {
        let tangent = points[(index + 1).min(last)] - points[index.saturating_sub(1)];
        tangent.normalize_or_zero().perp() * half_width(index as f32 / last as f32)
    };
    let right_side = (0..=last).map(|index| points[index] - leftward(index));
    let left_side = (0..=last).map(|index| points[index] + leftward(index));

    // The outline may cross itself at a sharp bend.
    Region::from_outlines(
        &[right_side.chain(left_side.rev()).collect()],
        FillRule::NonZero,
    )
}

/// A path whose steps turn to each side of its heading in turn.
pub(super) struct Zigzag {
    pub start: Vec2,
    pub heading_deg: f32,
    /// About how long all its steps are together.
    pub length: f32,
    pub steps: u32,
    /// The most that a step turns from the heading.
    pub kink_deg: f32,
}

impl Zigzag {
    /// Its start, and the end of each step.
    pub fn points(&self, seed: Seed) -> Vec<Vec2> {
        let mut point = self.start;
        let mut points = vec![point];
        for step in 0..self.steps {
            let side = if step % 2 == seed.0 % 2 { 1.0 } else { -1.0 };
            let seed = seed.at(step);
            let turn_deg = side * self.kink_deg * pick(seed.at(0), KINK_VARIATION);
            let direction = direction_deg(self.heading_deg + turn_deg);
            point += direction * self.length / self.steps as f32 * pick(seed.at(1), STEP_VARIATION);
            points.push(point);
        }
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_near;

    #[test]
    fn a_line_that_tapers_to_a_point_is_a_triangle() {
        let line = tapered_line(&[Vec2::ZERO, Vec2::X, Vec2::X * 2.0], |fraction| {
            0.5 * (1.0 - fraction)
        });
        assert_near(line.area(), 1.0, 1e-4);
    }

    #[test]
    fn a_zigzag_turns_to_each_side_in_turn() {
        let zigzag = Zigzag {
            start: Vec2::ZERO,
            heading_deg: 0.0,
            length: 1.0,
            steps: 5,
            kink_deg: 45.0,
        };
        for three in zigzag.points(Seed(7)).windows(3) {
            assert!(three[0].x < three[1].x);
            assert!((three[1].y - three[0].y) * (three[2].y - three[1].y) < 0.0);
        }
    }
}
