//! Makes and cuts the stacks of rings that a figure's surfaces pass through.

use crate::design::curve::steps;
use crate::design::resolution::Resolution;
use crate::design::ring::Ring;
use crate::design::ring::ring_at;
use crate::design::ring::subdivided;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_spec::doc::rig::Ellipsoid;
use reelwright_util::math::{cos_deg, direction_deg, lerp, ramp};

/// A ring that closes a surface keeps this share of its size, so that it still has a way round.
const PINHOLE: f32 = 0.003;

pub fn widest_m(rings: &[Ring]) -> f32 {
    rings
        .iter()
        .map(|ring| ring.side_m.length().max(ring.front_m.length()))
        .fold(1e-4, f32::max)
}

fn scaled(ring: &Ring, scale: f32) -> Ring {
    Ring {
        side_m: ring.side_m * scale,
        front_m: ring.front_m * scale,
        ..*ring
    }
}

/// The same surface through as many rings as it needs at the size that it is shown.
pub fn fitted(rings: &[Ring], fine: Resolution) -> Vec<Ring> {
    /// However small it is, it keeps a ring wherever its profile has turned by the angle with this cosine.
    const SHARPEST: f32 = 0.9;
    /// A line zigzags across facets that narrow by much more than this.
    const MOST_TAPER: f32 = 0.05;
    let step_m = fine.chord_m(widest_m(rings));
    let stride_m = |from: &Ring, to: &Ring| {
        let radii_m = |ring: &Ring| Vec2::new(ring.side_m.length(), ring.front_m.length());
        (radii_m(to) - radii_m(from)).extend(from.centre_m.distance(to.centre_m))
    };
    let is_coarse = rings
        .windows(2)
        .any(|pair| stride_m(&pair[0], &pair[1]).length() > step_m * 1.4);
    let mut dense = if is_coarse {
        subdivided(rings)
    } else {
        rings.into()
    };
    // Each ring is eased toward its neighbours, which irons out the ripples that a curve through them all leaves.
    for _ in 0..if is_coarse { 9 } else { 1 } {
        let eased: Vec<_> = dense
            .windows(3)
            .map(|near| near[1].lerp(&near[0].lerp(&near[2], 0.5), 0.4))
            .collect();
        dense[1..=eased.len()].copy_from_slice(&eased);
    }
    let mut kept = vec![dense[0]];
    for pair in dense[1..].windows(2) {
        let (behind, ahead) = (
            stride_m(&kept[kept.len() - 1], &pair[0]),
            stride_m(&pair[0], &pair[1]),
        );
        let tapers = behind.x.abs() > MOST_TAPER * pair[0].side_m.length()
            && behind.length() > step_m * 0.25;
        if tapers
            || behind.length() > step_m * 0.8
            || behind.normalize_or_zero().dot(ahead.normalize_or_zero()) < SHARPEST
        {
            kept.push(pair[0]);
        }
    }
    kept.extend(dense.last());
    kept
}

/// The rings between two places, and those at the two ends.
pub fn between(rings: &[Ring], from: f32, to: f32) -> Vec<Ring> {
    const APART: f32 = 1e-3;
    let within = rings
        .iter()
        .copied()
        .filter(|ring| ring.at > from + APART && ring.at < to - APART);
    [ring_at(rings, from)]
        .into_iter()
        .chain(within)
        .chain([ring_at(rings, to)])
        .collect()
}

pub fn padded(rings: &[Ring], pad_m: f32) -> Vec<Ring> {
    rings.iter().map(|ring| ring.padded(pad_m)).collect()
}

/// Closes the first end and the last with a dome that is so many radii high, or leaves it open. Places are `unit_m` long.
pub fn capped(
    rings: Vec<Ring>,
    domes: [Option<f32>; 2],
    unit_m: f32,
    fine: Resolution,
) -> Vec<Ring> {
    let dome = |end: &Ring, inner: &Ring, height: f32| -> Vec<Ring> {
        let (radius_m, axis) = (
            end.side_m.length(),
            end.side_m.cross(end.front_m).normalize_or_zero(),
        );
        let outward = axis * axis.dot(end.centre_m - inner.centre_m).signum();
        let steps = (fine.columns(radius_m) / 4).min(if height < 0.5 { 3 } else { 12 });
        let ring = |share: f32| {
            let turn = direction_deg(90.0 * share);
            let travelled = lerp(1.0 - turn.x, share * 1.57, height.max(0.2));
            Ring {
                at: end.at + (end.at - inner.at).signum() * travelled * radius_m / unit_m,
                centre_m: end.centre_m + outward * radius_m * height * turn.y,
                ..scaled(end, turn.x.max(PINHOLE))
            }
        };
        crate::design::curve::steps(steps)
            .skip(1)
            .map(ring)
            .collect()
    };
    let last = rings.len() - 1;
    let before = domes[0].map_or(Vec::new(), |height| dome(&rings[0], &rings[1], height));
    let after = domes[1].map_or(Vec::new(), |height| {
        dome(&rings[last], &rings[last - 1], height)
    });
    before.into_iter().rev().chain(rings).chain(after).collect()
}

/// Round rings along a line, each with its place, its middle and its radius. They twist as little as they can from `front`.
pub fn swept(line: &[(f32, Vec3, f32)], mut front: Vec3) -> Vec<Ring> {
    let ring = |index: usize| {
        let (at, centre_m, radius_m) = line[index];
        let along = (line[(index + 1).min(line.len() - 1)].1 - line[index.saturating_sub(1)].1)
            .normalize_or(Vec3::Y);
        front = front
            .reject_from_normalized(along)
            .normalize_or(along.any_orthonormal_vector());
        Ring {
            at,
            centre_m,
            side_m: front.cross(along) * radius_m,
            front_m: front * radius_m,
            axial_m: Vec3::ZERO,
        }
    };
    (0..line.len()).map(ring).collect()
}

/// Level rings whose outline, from the front and from the side, is that of the hull of some lumps. Places are heights.
pub fn round_lumps(
    character_from_lump: &Affine3A,
    lumps: &[Ellipsoid],
    fine: Resolution,
) -> Vec<Ring> {
    const DIRECTIONS: usize = 48;
    // Each is the hull's profile toward one level direction, as `[reach, height]` from the bottom up.
    let profiles = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|way| {
        let point = |turn: Vec2| furthest(lumps, way * turn.x + Vec3::Y * turn.y);
        let points = steps(DIRECTIONS).map(|share| point(direction_deg(lerp(-90.0, 90.0, share))));
        points
            .map(|point| Vec2::new(point.dot(way), point.y))
            .collect::<Vec<_>>()
    });
    let (bottom, top) = (profiles[0][0].y, profiles[0][DIRECTIONS].y);
    let ring = |at: f32| {
        let [left, right, front, back] = profiles.each_ref().map(|profile| {
            let next = profile
                .partition_point(|point| point.y < at)
                .clamp(1, DIRECTIONS);
            lerp(
                profile[next - 1].x,
                profile[next].x,
                ramp(profile[next - 1].y, profile[next].y, at),
            )
        });
        Ring {
            at,
            centre_m: character_from_lump.transform_point3(Vec3::new(
                (left - right) / 2.0,
                at,
                (front - back) / 2.0,
            )),
            side_m: character_from_lump
                .transform_vector3(Vec3::X * left.midpoint(right).max(PINHOLE)),
            front_m: character_from_lump
                .transform_vector3(Vec3::Z * front.midpoint(back).max(PINHOLE)),
            axial_m: Vec3::ZERO,
        }
    };
    let radius_m = character_from_lump
        .transform_vector3(Vec3::Y * (top - bottom) / 2.0)
        .length();
    let rows = fine.columns(radius_m) * 2 / 3;
    steps(rows)
        .map(|share| ring(lerp(bottom, top, 0.5 - 0.5 * cos_deg(180.0 * share))))
        .collect()
}

/// The point of some lumps that is furthest in a direction.
pub fn furthest(lumps: &[Ellipsoid], direction: Vec3) -> Vec3 {
    let points = lumps.iter().map(|Ellipsoid { centre, radii }| {
        centre + radii * (radii * direction).normalize_or_zero()
    });
    points
        .reduce(|a, b| {
            if b.dot(direction) > a.dot(direction) {
                b
            } else {
                a
            }
        })
        .unwrap_or_default()
}
