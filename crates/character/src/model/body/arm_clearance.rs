//! Bows a 3D figure's arm round its trunk and over its other arm, so that it sinks into neither.
//!
//! A pose places only the joints, so the straight bones between them can cut through a round body.
//! An arm here is a row of balls in character space, at positions from 0 (shoulder) to 1 (wrist).

use crate::design::ring::Ring;
use crate::design::span::Span;
use crate::model::geometry::Ball;
use glam::{Vec2, Vec3};
use reelwright_util::math::{ramp, smoothstep};

/// The room that is left between arm and trunk for their clothes, in girths (the unit of the body's
/// widths).
const CLOTHES_ROOM: f32 = 0.025;

/// The furthest that the trunk and the other arm can each push, in radii of this arm.
const MAX_TRUNK_PUSH: f32 = 1.3;
const MAX_ARM_PUSH: f32 = 1.5;
/// The other arm pushes by this multiple of the overlap, since smoothing takes much of it away.
const ARM_PUSH_GAIN: f32 = 2.5;

/// An arm is meant to join the trunk at the shoulder. So its share of the push grows over this
/// range, as the position goes from the shoulder to the elbow.
const UPPER_ARM_SHARE: Span = Span::new(0.4, 1.0);
const UPPER_ARM: Span = Span::new(0.0, 0.5);
/// The wrist must stay with the hand. The push fades in from it, over these positions.
const FROM_WRIST: Span = Span::new(1.0, 0.75);

/// Pushes are averaged over this distance along the arm, so that it bends in one curve.
const SMOOTHING_RADIUS: f32 = 0.25;
/// The distance shrinks toward the arm's ends, but never to nothing.
const MIN_SMOOTHING_RADIUS: f32 = 1e-3;

/// Moves an arm's balls clear of the trunk's rings and of `other_arm`, which may be empty.
pub fn bow_outward(arm: &mut [Ball], trunk: &[Ring], other_arm: &[Ball], girth_m: f32) {
    let pushes_m: Vec<_> = arm
        .iter()
        .map(|ball| (ball.at, push_m(ball, trunk, other_arm, girth_m)))
        .collect();

    for ball in arm {
        let radius = SMOOTHING_RADIUS.min(ball.at).min(1.0 - ball.at) + MIN_SMOOTHING_RADIUS;
        let mut total_m = Vec3::ZERO;
        let mut total_weight = 0.0;
        for &(at, push_m) in &pushes_m {
            // The edges descend, so the weight is 1 at this ball and 0 at `radius` from it.
            let weight = smoothstep(radius, 0.0, (at - ball.at).abs());
            total_m += push_m * weight;
            total_weight += weight;
        }
        ball.centre_m += total_m / total_weight;
    }
}

/// How one ball would have to move, before smoothing.
fn push_m(ball: &Ball, trunk: &[Ring], other_arm: &[Ball], girth_m: f32) -> Vec3 {
    let off_plane_m = |ring: &Ring| {
        let axis = ring.axial_m.normalize_or_zero();
        (ball.centre_m - ring.centre_m).dot(axis).abs()
    };
    let nearest = trunk
        .iter()
        .min_by(|one, other| off_plane_m(one).total_cmp(&off_plane_m(other)));
    let Some(nearest) = nearest else {
        return Vec3::ZERO;
    };

    // A ball that is above the shoulders or below the hips is level with no ring, and stays put.
    let level_weight = ramp(2.0 * ball.radius_m, ball.radius_m, off_plane_m(nearest));
    let keep_out = nearest.padded(ball.radius_m + CLOTHES_ROOM * girth_m);
    let out_of_trunk_m = way_out_m(&keep_out, ball.centre_m);
    let from_trunk_m =
        out_of_trunk_m.clamp_length_max(ball.radius_m * MAX_TRUNK_PUSH) * level_weight;

    let moved_m = ball.centre_m + from_trunk_m;
    let overlap_m = other_arm
        .iter()
        .map(|other| other.radius_m + ball.radius_m - other.centre_m.distance(moved_m))
        .fold(0.0, f32::max);
    let forward_m = (ARM_PUSH_GAIN * overlap_m).min(MAX_ARM_PUSH * ball.radius_m);
    let from_arm_m = keep_out.front_m.normalize_or_zero() * forward_m;

    (from_trunk_m + from_arm_m)
        * UPPER_ARM_SHARE.lerp(UPPER_ARM.smoothstep(ball.at))
        * FROM_WRIST.smoothstep(ball.at)
}

/// The step that takes a point inside a ring straight out to its rim. It is zero for one outside.
fn way_out_m(ring: &Ring, point_m: Vec3) -> Vec3 {
    // Measured in the ring's two radii, the rim is the unit circle.
    let in_radii =
        |radius_m: Vec3| (point_m - ring.centre_m).dot(radius_m) / radius_m.length_squared();
    let point = Vec2::new(in_radii(ring.side_m), in_radii(ring.front_m));
    let to_rim = point.normalize_or_zero() * (1.0 - point.length()).max(0.0);
    ring.side_m * to_rim.x + ring.front_m * to_rim.y
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arm_inside_the_trunk_is_bowed_out_but_its_wrist_stays() {
        let trunk = [Ring {
            at: 0.0,
            centre_m: Vec3::ZERO,
            side_m: Vec3::X,
            front_m: Vec3::Z,
            axial_m: Vec3::Y,
        }];
        let mut arm = [0.0, 0.5, 1.0].map(|at| Ball {
            at,
            centre_m: Vec3::X,
            radius_m: 0.25,
        });
        bow_outward(&mut arm, &trunk, &[], 0.0);

        let [_, elbow, wrist] = arm;
        assert!(elbow.centre_m.abs_diff_eq(1.25 * Vec3::X, 1e-5));
        assert_eq!(wrist.centre_m, Vec3::X);
    }
}
