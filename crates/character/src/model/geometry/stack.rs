//! Makes, cuts and closes *stacks*: the lists of elliptical [`Ring`]s that a figure's surfaces pass
//! through. A stack is in order of [`Ring::at`], the position along it, whose unit is its own.

use crate::design::curve::steps;
use crate::design::resolution::Resolution;
use crate::design::ring::{Ring, ring_at, subdivided};
use glam::{Vec2, Vec3};
use reelwright_util::math::{direction_deg, lerp};

/// The ring that closes a surface keeps this share of its size, so that it still has directions.
pub(super) const MIN_RING_SCALE: f32 = 0.003;

/// The greatest radius of any ring. It is never 0, so it can be divided by.
pub(super) fn max_radius_m(rings: &[Ring]) -> f32 {
    const MIN_RADIUS_M: f32 = 1e-4;
    rings
        .iter()
        .map(|ring| ring.side_m.length().max(ring.front_m.length()))
        .fold(MIN_RADIUS_M, f32::max)
}

/// The part of a stack between two positions, with a new ring at each end.
pub fn between(rings: &[Ring], from: f32, to: f32) -> Vec<Ring> {
    /// A ring nearer than this to an end would make a row of slivers.
    const MIN_GAP: f32 = 1e-3;
    let is_inside = |ring: &&Ring| ring.at > from + MIN_GAP && ring.at < to - MIN_GAP;

    let mut part = vec![ring_at(rings, from)];
    part.extend(rings.iter().filter(is_inside));
    part.push(ring_at(rings, to));
    part
}

/// The same shape, smoothed, with about as many rings as it needs at the size that it is shown.
pub fn resampled(rings: &[Ring], resolution: Resolution) -> Vec<Ring> {
    /// Rings that are further apart than this many facet widths need more between them.
    const MAX_SPACING: f32 = 1.4;
    /// A spline through the rings has ripples, which take this many passes to smooth away.
    const SPLINE_SMOOTHING_PASSES: usize = 9;

    let facet_width_m = resolution.chord_m(max_radius_m(rings));
    let is_too_far =
        |pair: &[Ring]| profile_step_m(&pair[0], &pair[1]).length() > facet_width_m * MAX_SPACING;
    let dense = if rings.windows(2).any(is_too_far) {
        smoothed(subdivided(rings), SPLINE_SMOOTHING_PASSES)
    } else {
        smoothed(rings.to_vec(), 1)
    };
    thinned(&dense, facet_width_m)
}

/// How the profile changes from one ring to another: the growth of the side radius, the growth of
/// the front radius, and the distance between their centres.
fn profile_step_m(from: &Ring, to: &Ring) -> Vec3 {
    let radii_m = |ring: &Ring| Vec2::new(ring.side_m.length(), ring.front_m.length());
    (radii_m(to) - radii_m(from)).extend(from.centre_m.distance(to.centre_m))
}

/// Laplacian smoothing: each pass moves every inner ring toward the mean of its two neighbours.
fn smoothed(mut rings: Vec<Ring>, passes: usize) -> Vec<Ring> {
    const STRENGTH: f32 = 0.4;
    for _ in 0..passes {
        let inner: Vec<_> = rings
            .windows(3)
            .map(|three| three[1].lerp(&three[0].lerp(&three[2], 0.5), STRENGTH))
            .collect();
        rings[1..=inner.len()].copy_from_slice(&inner);
    }
    rings
}

/// Drops the inner rings that make no visible difference.
fn thinned(rings: &[Ring], facet_width_m: f32) -> Vec<Ring> {
    /// A ring is kept once it is this many facet widths from the last one that was kept.
    const SPACING: f32 = 0.8;
    /// A silhouette line zigzags across facets that narrow quickly. So where the radius has changed
    /// by `MAX_TAPER` of itself, rings are kept at a closer spacing.
    const MAX_TAPER: f32 = 0.05;
    const TAPERED_SPACING: f32 = 0.25;
    /// However small the figure is, a ring is kept where the profile turns by about 26 degrees.
    const MIN_TURN_COSINE: f32 = 0.9;

    let mut kept = vec![rings[0]];
    for pair in rings[1..].windows(2) {
        let ring = &pair[0];
        let behind_m = profile_step_m(&kept[kept.len() - 1], ring);
        let ahead_m = profile_step_m(ring, &pair[1]);

        let tapers = behind_m.x.abs() > MAX_TAPER * ring.side_m.length();
        let spacing = if tapers { TAPERED_SPACING } else { SPACING };
        let turn_cosine = behind_m
            .normalize_or_zero()
            .dot(ahead_m.normalize_or_zero());
        if behind_m.length() > facet_width_m * spacing || turn_cosine < MIN_TURN_COSINE {
            kept.push(*ring);
        }
    }
    kept.extend(rings.last());
    kept
}

/// The heights of the domes that close the two ends of a stack, in radii of the end rings. So 1 is
/// a hemisphere, and `None` leaves that end open.
#[derive(Clone, Copy)]
pub struct Caps {
    pub start: Option<f32>,
    pub end: Option<f32>,
}

impl Caps {
    pub const fn both(height: f32) -> Caps {
        Caps {
            start: Some(height),
            end: Some(height),
        }
    }
}

/// A stack with domes added. One unit of position along it is `unit_m` long.
pub fn capped(rings: Vec<Ring>, caps: Caps, unit_m: f32, resolution: Resolution) -> Vec<Ring> {
    let dome_on = |end: usize, inner: usize, height: Option<f32>| match height {
        Some(height) => dome(&rings[end], &rings[inner], height, unit_m, resolution),
        None => Vec::new(),
    };
    let last = rings.len() - 1;
    let before = dome_on(0, 1, caps.start);
    let after = dome_on(last, last - 1, caps.end);
    before.into_iter().rev().chain(rings).chain(after).collect()
}

/// The rings of a dome, from its base on `end` to its tip. It points away from `inner`.
fn dome(end: &Ring, inner: &Ring, height: f32, unit_m: f32, resolution: Resolution) -> Vec<Ring> {
    /// A dome that is lower than this is nearly flat, and needs fewer rings.
    const LOW_HEIGHT: f32 = 0.5;
    const MAX_RINGS_IF_LOW: usize = 3;
    const MAX_RINGS: usize = 12;
    /// The length of a quarter of a unit circle, roughly.
    const QUARTER_ARC: f32 = 1.57;
    /// Even a flat dome is measured partly along the arc, so that its first rings stay apart.
    const MIN_ARC_SHARE: f32 = 0.2;

    let radius_m = end.side_m.length();
    let axis = end.side_m.cross(end.front_m).normalize_or_zero();
    let outward = axis * axis.dot(end.centre_m - inner.centre_m).signum();
    let max_rings = if height < LOW_HEIGHT {
        MAX_RINGS_IF_LOW
    } else {
        MAX_RINGS
    };
    let count = (resolution.columns(radius_m) / 4).min(max_rings);

    let mut rings = Vec::with_capacity(count);
    for share in steps(count).skip(1) {
        let [cosine, sine] = direction_deg(90.0 * share).to_array();
        // The distance over the surface, in radii, is between that over a disc and over a sphere.
        let distance = lerp(1.0 - cosine, share * QUARTER_ARC, height.max(MIN_ARC_SHARE));
        let scale = cosine.max(MIN_RING_SCALE);
        rings.push(Ring {
            at: end.at + (end.at - inner.at).signum() * distance * radius_m / unit_m,
            centre_m: end.centre_m + outward * radius_m * height * sine,
            side_m: end.side_m * scale,
            front_m: end.front_m * scale,
            axial_m: end.axial_m,
        });
    }
    rings
}

/// One station on the centre line of a tube, with the tube's radius there.
#[derive(Clone, Copy)]
pub struct Ball {
    /// Its position along the tube.
    pub at: f32,
    pub centre_m: Vec3,
    pub radius_m: f32,
}

/// A circular ring for each ball, square to the line through them. The first faces as near to
/// `front` as it can, and each of the rest twists as little as it can from the one before: an
/// approximate rotation-minimising frame, found by projection.
pub fn swept(balls: &[Ball], mut front: Vec3) -> Vec<Ring> {
    let mut rings = Vec::with_capacity(balls.len());
    for (index, ball) in balls.iter().enumerate() {
        let previous = &balls[index.saturating_sub(1)];
        let next = &balls[(index + 1).min(balls.len() - 1)];
        let tangent = (next.centre_m - previous.centre_m).normalize_or(Vec3::Y);
        front = front
            .reject_from_normalized(tangent)
            .normalize_or(tangent.any_orthonormal_vector());
        rings.push(Ring {
            at: ball.at,
            centre_m: ball.centre_m,
            side_m: front.cross(tangent) * ball.radius_m,
            front_m: front * ball.radius_m,
            axial_m: Vec3::ZERO,
        });
    }
    rings
}

/// For tests: a cylinder of radius 1 round the Y axis, with rings at the heights 0, 1 and 2.
#[cfg(test)]
pub(super) fn cylinder() -> Vec<Ring> {
    let ring = |at| Ring {
        at,
        centre_m: Vec3::Y * at,
        side_m: Vec3::X,
        front_m: Vec3::Z,
        axial_m: Vec3::ZERO,
    };
    [0.0, 1.0, 2.0].map(ring).to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_has_new_ends_and_the_old_rings_between_them() {
        let part = between(&cylinder(), 0.5, 2.0);
        assert!(part.iter().map(|ring| ring.at).eq([0.5, 1.0, 2.0]));
    }

    #[test]
    fn a_cap_of_height_one_is_a_hemisphere() {
        let resolution = Resolution { px_per_m: 100.0 };
        let rings = capped(cylinder(), Caps::both(1.0), 1.0, resolution);
        assert!(rings.is_sorted_by(|lower, upper| lower.at < upper.at));
        assert!(rings[0].centre_m.abs_diff_eq(Vec3::NEG_Y, 1e-5));
        for ring in rings.iter().filter(|ring| ring.at < 0.0) {
            assert!(((ring.centre_m + ring.side_m).length() - 1.0).abs() < 1e-4);
        }
    }

    #[test]
    fn a_tube_that_bends_in_a_plane_does_not_twist() {
        let balls = [Vec3::ZERO, Vec3::Y, Vec3::new(1.0, 1.0, 0.0)].map(|centre_m| Ball {
            at: 0.0,
            centre_m,
            radius_m: 0.5,
        });
        for ring in swept(&balls, Vec3::Z) {
            assert_eq!(ring.front_m, 0.5 * Vec3::Z);
        }
    }
}
