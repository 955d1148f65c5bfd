//! A hand: a palm, three fingers and a thumb. Hand space is `[toward the thumb, along the fingers, out of the palm]`,
//! in hand lengths from the wrist.

use crate::pose::Arm;
use crate::rig::{Fingers, Lump};
use glam::{Affine3A, Mat3, Vec3};
use reelwright_util::math::{cos_deg, sin_deg};

pub const PALM_LUMPS: [Lump; 3] = [
    Lump(Vec3::new(0.0, 0.24, 0.0), Vec3::new(0.24, 0.2, 0.12)),
    Lump(Vec3::new(0.16, 0.48, 0.0), Vec3::splat(0.105)),
    Lump(Vec3::new(-0.17, 0.44, 0.0), Vec3::splat(0.1)),
];
/// Each finger's knuckle and length, and which way it fans.
const FINGERS: [(Vec3, f32, f32); 3] = [
    (Vec3::new(0.175, 0.5, 0.0), 0.42, 1.0),
    (Vec3::new(0.0, 0.52, 0.0), 0.44, 0.0),
    (Vec3::new(-0.175, 0.47, 0.0), 0.36, -1.2),
];
/// At the knuckle and at the tip.
const FINGER_RADII: [f32; 2] = [0.092, 0.076];
/// In a fist, how far each of a finger's three bones has turned from the straight.
const FIST_DEG: [f32; 3] = [75.0, 165.0, 225.0];
const THUMB_ROOT: Vec3 = Vec3::new(0.14, 0.18, 0.03);
const THUMB_BONES: [f32; 2] = [0.24, 0.2];
const THUMB_RADII: [f32; 3] = [0.13, 0.095, 0.082];

/// A hand seen edge-on is turned toward the viewer by as much as this, as it would be drawn.
const CHEAT_DEG: f32 = 34.0;

/// Takes hand space to character space, for a viewer who lies `toward`.
pub fn hand_frame(arm: &Arm, size_m: f32, toward: Vec3) -> Affine3A {
    let (thumbward, palmward) = (toward.dot(arm.hand.x_axis), toward.dot(arm.hand.z_axis));
    let edge_on = thumbward * thumbward.abs() * palmward / (palmward * palmward + 0.004).sqrt();
    let turn = arm.hand * Mat3::from_rotation_y((CHEAT_DEG * edge_on).to_radians());
    Affine3A::from_mat3_translation(turn * size_m, arm.joints_m[2])
}

/// The joints of each finger and then of the thumb, and the radius at each.
pub fn digits_of(fingers: &Fingers) -> Vec<(Vec<Vec3>, Vec<f32>)> {
    let mut digits = Vec::new();
    for (index, (knuckle, length, fan)) in FINGERS.into_iter().enumerate() {
        let fan_deg = fan * fingers.spread_deg;
        let mut joints = [knuckle; 4];
        for (bone, share) in [0.42, 0.32, 0.26].into_iter().enumerate() {
            let curl_deg = FIST_DEG[bone] * fingers.curl[index];
            let way = Vec3::new(
                sin_deg(fan_deg) * cos_deg(curl_deg).abs(),
                cos_deg(fan_deg) * cos_deg(curl_deg),
                sin_deg(curl_deg),
            );
            joints[bone + 1] = joints[bone] + way * length * share;
        }
        let [root, tip] = FINGER_RADII;
        digits.push((joints.into(), vec![root, root, root.midpoint(tip), tip]));
    }
    let bend = THUMB_ROOT + fingers.thumb[0].normalize_or(Vec3::X) * THUMB_BONES[0];
    digits.push((
        vec![
            THUMB_ROOT,
            bend,
            bend + fingers.thumb[1].normalize_or(Vec3::X) * THUMB_BONES[1],
        ],
        THUMB_RADII.into(),
    ));
    digits
}
