//! The shape of a cartoon hand: a palm, three fingers and a thumb.
//!
//! *Hand space* is measured in hand lengths from the wrist, with +X toward the thumb's side, +Y
//! along the fingers and +Z out of the palm.

use crate::pose::Arm;
use glam::{Affine3A, Mat3, Vec3};
use reelwright_spec::doc::rig::{Ellipsoid, Fingers};
use reelwright_util::math::{cos_deg, sin_deg};

/// The palm is the convex hull of these and the wrist: its heel, and its two outer knuckles.
pub const PALM: [Ellipsoid; 3] = [
    Ellipsoid::new(Vec3::new(0.0, 0.24, 0.0), Vec3::new(0.24, 0.2, 0.12)),
    Ellipsoid::new(Vec3::new(0.16, 0.48, 0.0), Vec3::splat(0.105)),
    Ellipsoid::new(Vec3::new(-0.17, 0.44, 0.0), Vec3::splat(0.1)),
];
/// The wrist's radius is held to this, however thick the arm.
pub const MAX_WRIST_RADIUS: f32 = 0.3;

/// One finger when it is straight.
struct Finger {
    knuckle: Vec3,
    length: f32,
    /// How far it fans toward the thumb, as a multiple of the hand shape's spread.
    fan: f32,
}

/// Starting beside the thumb.
const FINGERS: [Finger; 3] = [
    Finger {
        knuckle: Vec3::new(0.175, 0.5, 0.0),
        length: 0.42,
        fan: 1.0,
    },
    Finger {
        knuckle: Vec3::new(0.0, 0.52, 0.0),
        length: 0.44,
        fan: 0.0,
    },
    Finger {
        knuckle: Vec3::new(-0.175, 0.47, 0.0),
        length: 0.36,
        fan: -1.2,
    },
];
/// Each bone's share of a finger's length, from the knuckle on.
const BONE_SHARES: [f32; 3] = [0.42, 0.32, 0.26];
/// In a fist, how far each bone has turned from straight ahead.
const FIST_DEG: [f32; 3] = [75.0, 165.0, 225.0];
const KNUCKLE_RADIUS: f32 = 0.092;
const FINGERTIP_RADIUS: f32 = 0.076;

const THUMB_ROOT: Vec3 = Vec3::new(0.14, 0.18, 0.03);
const THUMB_BONE_LENGTHS: [f32; 2] = [0.24, 0.2];
/// At its root, its bend and its tip.
const THUMB_RADII: [f32; 3] = [0.13, 0.095, 0.082];

/// A hand that would be seen edge-on is turned this far toward the viewer, as an animator would.
const EDGE_ON_TURN_DEG: f32 = 48.0;

/// One joint of a finger or a thumb, as a ball.
#[derive(Clone, Copy, Debug)]
pub struct DigitJoint {
    pub centre: Vec3,
    pub radius: f32,
}

/// Takes hand space to character space. A zero `toward_viewer` leaves the hand as it is posed.
pub fn character_from_hand(arm: &Arm, hand_m: f32, toward_viewer: Vec3) -> Affine3A {
    /// The square of the cosine over which the turn swaps from showing the palm to the back.
    const SOFTNESS: f32 = 0.004;
    let thumb_facing = toward_viewer.dot(arm.hand.x_axis);
    let palm_facing = toward_viewer.dot(arm.hand.z_axis);

    // A signed square of how edge-on it is, times a smooth sign of which face shows.
    let edge_on = thumb_facing * thumb_facing.abs() * palm_facing
        / (palm_facing * palm_facing + SOFTNESS).sqrt();
    let rotation = arm.hand * Mat3::from_rotation_y((EDGE_ON_TURN_DEG * edge_on).to_radians());
    Affine3A::from_mat3_translation(rotation * hand_m, arm.joints_m[2])
}

/// The joints of each finger and then of the thumb, from root to tip.
pub fn digits(shape: &Fingers) -> [Vec<DigitJoint>; 4] {
    let finger = |index: usize| finger(&FINGERS[index], shape.curl[index], shape.spread_deg);
    [finger(0), finger(1), finger(2), thumb(shape.thumb)]
}

fn finger(finger: &Finger, curl: f32, spread_deg: f32) -> Vec<DigitJoint> {
    let fan_deg = finger.fan * spread_deg;
    let mut centres = [finger.knuckle; 4];
    for (bone, share) in BONE_SHARES.into_iter().enumerate() {
        let curl_deg = FIST_DEG[bone] * curl;
        // The `abs` keeps a bone that has curled back on itself fanning the same way.
        let direction = Vec3::new(
            sin_deg(fan_deg) * cos_deg(curl_deg).abs(),
            cos_deg(fan_deg) * cos_deg(curl_deg),
            sin_deg(curl_deg),
        );
        centres[bone + 1] = centres[bone] + direction * finger.length * share;
    }
    let radii = [
        KNUCKLE_RADIUS,
        KNUCKLE_RADIUS,
        KNUCKLE_RADIUS.midpoint(FINGERTIP_RADIUS),
        FINGERTIP_RADIUS,
    ];
    joints(&centres, &radii)
}

fn thumb(bone_directions: [Vec3; 2]) -> Vec<DigitJoint> {
    let bone =
        |index: usize| bone_directions[index].normalize_or(Vec3::X) * THUMB_BONE_LENGTHS[index];
    let bend = THUMB_ROOT + bone(0);
    joints(&[THUMB_ROOT, bend, bend + bone(1)], &THUMB_RADII)
}

fn joints(centres: &[Vec3], radii: &[f32]) -> Vec<DigitJoint> {
    let pairs = centres.iter().zip(radii);
    pairs
        .map(|(&centre, &radius)| DigitJoint { centre, radius })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_straight_finger_reaches_its_whole_length() {
        let middle = &FINGERS[1];
        let tip = finger(middle, 0.0, 0.0)[3].centre;
        assert!(tip.abs_diff_eq(middle.knuckle + Vec3::Y * middle.length, 1e-6));
    }

    #[test]
    fn in_a_fist_the_fingertip_is_back_over_the_palm() {
        let middle = &FINGERS[1];
        let tip = finger(middle, 1.0, 0.0)[3].centre;
        assert!(tip.y < middle.knuckle.y && tip.z > 0.0);
    }
}
