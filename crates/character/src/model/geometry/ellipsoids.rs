//! Measures the convex hull of a few ellipsoids, which is how a rig describes hair, hats and shoes.
//!
//! The ellipsoids are in a *local* space of the caller's, and their axes lie along that space's.

use super::stack::MIN_RING_SCALE;
use crate::design::curve::steps;
use crate::design::resolution::Resolution;
use crate::design::ring::Ring;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_spec::doc::rig::Ellipsoid;
use reelwright_util::math::{cos_deg, direction_deg, lerp, ramp};

/// How many line segments a profile has, from the bottom of the hull to its top.
const PROFILE_SEGMENTS: usize = 48;

/// The hull's support point: the one that lies furthest in a direction.
pub(super) fn support_point(ellipsoids: &[Ellipsoid], direction: Vec3) -> Vec3 {
    // An ellipsoid is the unit sphere scaled by its radii. So scale the direction by them, take the
    // sphere's support point, and scale that.
    let of_one = |&Ellipsoid { centre, radii }: &Ellipsoid| {
        centre + radii * (radii * direction).normalize_or_zero()
    };
    let further = |best: Vec3, other: Vec3| {
        if other.dot(direction) > best.dot(direction) {
            other
        } else {
            best
        }
    };
    ellipsoids
        .iter()
        .map(of_one)
        .reduce(further)
        .unwrap_or_default()
}

/// A stack of level rings that has the same outline as the hull, from the front and from the side.
/// The rings are in character space, and the position of each is its height in local space.
pub fn rings_round_ellipsoids(
    character_from_local: &Affine3A,
    ellipsoids: &[Ellipsoid],
    resolution: Resolution,
) -> Vec<Ring> {
    let profiles =
        [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| Profile::new(ellipsoids, side));
    let bottom = profiles[0].points[0].y;
    let top = profiles[0].points[PROFILE_SEGMENTS].y;
    let half_height_m = character_from_local
        .transform_vector3(Vec3::Y * (top - bottom) / 2.0)
        .length();
    // Half as many rows as columns would make a sphere's cells square. This is a little finer.
    let rows = resolution.columns(half_height_m) * 2 / 3;

    let mut rings = Vec::with_capacity(rows + 1);
    for share in steps(rows) {
        // The rings crowd toward the poles, as circles of latitude do.
        let height = lerp(bottom, top, 0.5 - 0.5 * cos_deg(180.0 * share));
        let [left, right, front, back] = profiles.each_ref().map(|side| side.extent_at(height));
        let centre = Vec3::new((left - right) / 2.0, height, (front - back) / 2.0);
        let half_width = left.midpoint(right).max(MIN_RING_SCALE);
        let half_depth = front.midpoint(back).max(MIN_RING_SCALE);
        rings.push(Ring {
            at: height,
            centre_m: character_from_local.transform_point3(centre),
            side_m: character_from_local.transform_vector3(Vec3::X * half_width),
            front_m: character_from_local.transform_vector3(Vec3::Z * half_depth),
            axial_m: Vec3::ZERO,
        });
    }
    rings
}

/// One side of the hull's outline.
struct Profile {
    /// From the bottom up: how far the hull extends toward that side, and at what height.
    points: Vec<Vec2>,
}

impl Profile {
    fn new(ellipsoids: &[Ellipsoid], side: Vec3) -> Profile {
        let mut points = Vec::with_capacity(PROFILE_SEGMENTS + 1);
        for share in steps(PROFILE_SEGMENTS) {
            let elevation = direction_deg(lerp(-90.0, 90.0, share));
            let point = support_point(ellipsoids, side * elevation.x + Vec3::Y * elevation.y);
            points.push(Vec2::new(point.dot(side), point.y));
        }
        Profile { points }
    }

    fn extent_at(&self, height: f32) -> f32 {
        let next = self.points.partition_point(|point| point.y < height);
        let next = next.clamp(1, PROFILE_SEGMENTS);
        let below = self.points[next - 1];
        let above = self.points[next];
        lerp(below.x, above.x, ramp(below.y, above.y, height))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_support_point_is_on_whichever_ellipsoid_reaches_further() {
        let tall = Ellipsoid::new(Vec3::ZERO, Vec3::new(1.0, 4.0, 1.0));
        let aside = Ellipsoid::new(2.0 * Vec3::X, Vec3::ONE);
        assert_eq!(support_point(&[tall, aside], Vec3::Y), 4.0 * Vec3::Y);
        assert_eq!(support_point(&[tall, aside], Vec3::X), 3.0 * Vec3::X);
    }

    #[test]
    fn the_rings_round_a_sphere_lie_on_it() {
        let sphere = [Ellipsoid::new(Vec3::ZERO, Vec3::ONE)];
        let resolution = Resolution { px_per_m: 100.0 };
        for ring in rings_round_ellipsoids(&Affine3A::IDENTITY, &sphere, resolution) {
            assert!(((ring.centre_m + ring.side_m).length() - 1.0).abs() < 1e-3);
        }
    }
}
