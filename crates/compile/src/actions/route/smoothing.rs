//! Turns a path on the grid into a smooth curve that keeps as clear of things as the path did.

use super::space::Space;
use glam::{Vec3, Vec3Swizzles};

/// The distance between the points of the result, and between those at which a line is tested.
const SPACING_M: f32 = 0.05;
/// A short cut may be this much nearer to things than the path was, and need be no further from
/// them than the second.
const CLEARANCE_SLACK_M: f32 = 0.03;
const AMPLE_CLEARANCE_M: f32 = 0.34;
/// A short cut may climb this much more than the path did.
const CLIMB_SLACK_M: f32 = 0.05;
/// Short cuts are tried over this many more points at a time.
const STRIDE_POINTS: usize = 3;
/// The longest that a short cut gets, in points. It bounds the work on a long walk.
const LONGEST_CUT_POINTS: usize = 90;
/// A corner is rounded from the first of these distances that leaves room.
const CORNER_RADII_M: [f32; 4] = [0.8, 0.5, 0.3, 0.15];

/// `needed_m` gives the least clearance that will do at a point.
pub(super) fn smoothed(
    space: &Space,
    path_m: &[Vec3],
    needed_m: impl Fn(Vec3) -> f32,
) -> Vec<Vec3> {
    if let [only_m] = path_m {
        return vec![*only_m];
    }
    let smoother = Smoother {
        space,
        needed_m: &needed_m,
    };
    let corners_m = smoother.straightened(path_m);
    let mut points_m = vec![corners_m[0]];
    for corner_m in corners_m.windows(3) {
        let curve_m = CORNER_RADII_M
            .into_iter()
            .find_map(|radius_m| smoother.rounded(corner_m, radius_m));
        for point_m in curve_m.unwrap_or(vec![corner_m[1]]) {
            smoother.extend_to(&mut points_m, point_m);
        }
    }
    smoother.extend_to(&mut points_m, corners_m[corners_m.len() - 1]);
    points_m
}

struct Smoother<'a> {
    space: &'a Space<'a>,
    needed_m: &'a dyn Fn(Vec3) -> f32,
}

impl Smoother<'_> {
    /// Leaves out each point that a straight line can do without.
    fn straightened(&self, path_m: &[Vec3]) -> Vec<Vec3> {
        let last = path_m.len() - 1;
        let mut corners_m = vec![path_m[0]];
        let mut from = 0;
        while from < last {
            let mut to = from + 1;
            let mut stride = STRIDE_POINTS;
            while to < last && to - from < LONGEST_CUT_POINTS {
                let further = (to + stride).min(last);
                if self.can_cut(&path_m[from..=further]) {
                    to = further;
                    stride += STRIDE_POINTS;
                } else if stride > 1 {
                    stride /= STRIDE_POINTS;
                } else {
                    break;
                }
            }
            corners_m.push(path_m[to]);
            from = to;
        }
        corners_m
    }

    /// Whether a straight line will do in place of a stretch of the path.
    fn can_cut(&self, stretch_m: &[Vec3]) -> bool {
        let clearances_m = stretch_m
            .iter()
            .map(|&point_m| self.space.grid_clearance_m(point_m));
        let wanted_m = clearances_m.fold(AMPLE_CLEARANCE_M, f32::min) - CLEARANCE_SLACK_M;
        let ends_m = [stretch_m[0], stretch_m[stretch_m.len() - 1]];
        self.climb_m(ends_m[0], line_m(ends_m[0], ends_m[1]), wanted_m)
            .is_some_and(|(climb_m, end_m)| {
                let path_climb_m: f32 = stretch_m
                    .windows(2)
                    .map(|pair| (pair[1].y - pair[0].y).abs())
                    .sum();
                climb_m <= path_climb_m + CLIMB_SLACK_M
                    && (end_m.y - ends_m[1].y).abs() <= CLIMB_SLACK_M
            })
    }

    /// How far up and down a walk through some points goes, and where it ends, unless it is
    /// blocked.
    fn climb_m(
        &self,
        start_m: Vec3,
        points_m: impl Iterator<Item = Vec3>,
        wanted_m: f32,
    ) -> Option<(f32, Vec3)> {
        let mut feet_m = start_m;
        let mut climb_m = 0.0;
        for point_m in points_m {
            let next_m = self.space.step_to_m(point_m.with_y(feet_m.y))?;
            if !self.space.has_clearance(
                next_m,
                wanted_m.max((self.needed_m)(next_m) - CLEARANCE_SLACK_M),
            ) {
                return None;
            }
            climb_m += (next_m.y - feet_m.y).abs();
            feet_m = next_m;
        }
        Some((climb_m, feet_m))
    }

    /// The points of a quadratic Bézier curve round the middle of three corners, if there is room.
    fn rounded(&self, corners_m: &[Vec3], radius_m: f32) -> Option<Vec<Vec3>> {
        let corner_m = corners_m[1];
        let [from_m, to_m] = [corners_m[0], corners_m[2]]
            .map(|end_m| corner_m.move_towards(corner_m.midpoint(end_m), radius_m));
        let count = ((from_m.distance(corner_m) + corner_m.distance(to_m)) / SPACING_M)
            .ceil()
            .max(1.0);
        let on_curve_m = |index: usize| {
            let share = index as f32 / count;
            from_m
                .lerp(corner_m, share)
                .lerp(corner_m.lerp(to_m, share), share)
        };
        let curve_m: Vec<_> = (0..=count as usize).map(on_curve_m).collect();
        self.climb_m(from_m, curve_m.iter().copied(), 0.0)
            .map(|_| curve_m)
    }

    /// Adds the points of a straight line, each on the floor.
    fn extend_to(&self, points_m: &mut Vec<Vec3>, to_m: Vec3) {
        let mut feet_m = points_m[points_m.len() - 1];
        for point_m in line_m(feet_m, to_m) {
            feet_m = self
                .space
                .step_to_m(point_m.with_y(feet_m.y))
                .unwrap_or(point_m);
            points_m.push(feet_m);
        }
    }
}

/// Points along a line, from just after its start to its end.
fn line_m(from_m: Vec3, to_m: Vec3) -> impl Iterator<Item = Vec3> {
    let count = (from_m.xz().distance(to_m.xz()) / SPACING_M).ceil();
    (1..=count as usize).map(move |index| from_m.lerp(to_m, index as f32 / count))
}
