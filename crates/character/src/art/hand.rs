//! A hand: a palm, three fingers and a thumb. Hand space is `[toward the thumb, along the fingers, out of the palm]`,
//! in hand lengths from the wrist.

use super::Sitter;
use super::canvas::{Canvas, Form, Join};
use crate::pose::{Arm, PALM};
use crate::rig::Lump;
use glam::{Affine3A, Mat3, Vec3};
use reelwright_draw::Region;
use reelwright_util::Srgba;
use reelwright_util::math::{cos_deg, sin_deg};

const PALM_LUMPS: [Lump; 3] = [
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

/// `forearm` is the bare skin that the hand runs on from, if there is any.
pub fn draw(
    sitter: &Sitter,
    arm: &Arm,
    wrist_radius_m: f32,
    forearm: Option<&Region>,
    color: Srgba,
    canvas: &mut Canvas,
) {
    let (lens, size_m, wrist_m) = (&sitter.lens, sitter.figure.hand_m, arm.joints_m[2]);
    let toward = lens.toward(arm.palm_m);
    let (thumbward, palmward) = (toward.dot(arm.hand.x_axis), toward.dot(arm.hand.z_axis));
    let edge_on = thumbward * thumbward.abs() * palmward / (palmward * palmward + 0.004).sqrt();
    let turn = arm.hand * Mat3::from_rotation_y((CHEAT_DEG * edge_on).to_radians());
    let character_from_hand = Affine3A::from_mat3_translation(turn * size_m, wrist_m);
    let place_m = |point: Vec3| character_from_hand.transform_point3(point);
    let ball = |point: Vec3, radius: f32| lens.ball(place_m(point), radius * size_m);
    let nearness = |point: Vec3| (place_m(point) - place_m(Vec3::Y * PALM)).dot(toward) / size_m;

    let mut ovals = PALM_LUMPS.map(|lump| lens.lump(&character_from_hand, &lump)).to_vec();
    ovals.push(lens.ball(wrist_m, wrist_radius_m.min(size_m * 0.3)));
    let mut palm = Form::new(canvas.fine.hull(&ovals), color, size_m * 0.2);
    let mut digits = Vec::new();
    let mut digit = |joints: &[Vec3], radii: &[f32], buried: f32| {
        let ovals: Vec<_> = joints.iter().zip(radii).map(|(&joint, &radius)| ball(joint, radius)).collect();
        let mut form = Form::new(canvas.fine.sweep(&ovals), color, size_m * 0.2);
        form.joins.push(Join {
            into: palm.region.clone(),
            centre: ovals[0].centre,
            radius_m: ovals[0].reach() * buried,
        });
        palm.joins.push(Join {
            into: form.region.clone(),
            centre: ovals[0].centre,
            radius_m: ovals[0].reach() * buried,
        });
        digits.push((nearness(joints[joints.len() - 2]), form));
    };
    for (index, (knuckle, length, fan)) in FINGERS.into_iter().enumerate() {
        let fan_deg = fan * arm.fingers.spread_deg;
        let mut joints = [knuckle; 4];
        for (bone, share) in [0.42, 0.32, 0.26].into_iter().enumerate() {
            let curl_deg = FIST_DEG[bone] * arm.fingers.curl[index];
            let way = Vec3::new(
                sin_deg(fan_deg) * cos_deg(curl_deg).abs(),
                cos_deg(fan_deg) * cos_deg(curl_deg),
                sin_deg(curl_deg),
            );
            joints[bone + 1] = joints[bone] + way * length * share;
        }
        let [root, tip] = FINGER_RADII;
        digit(&joints, &[root, root, root.midpoint(tip), tip], 0.8);
    }
    let bend = THUMB_ROOT + arm.fingers.thumb[0].normalize_or(Vec3::X) * THUMB_BONES[0];
    digit(&[THUMB_ROOT, bend, bend + arm.fingers.thumb[1].normalize_or(Vec3::X) * THUMB_BONES[1]], &THUMB_RADII, 0.8);
    if let Some(forearm) = forearm {
        palm.run_into(forearm, lens.point(wrist_m), size_m * 0.36);
    }
    // The palm goes under the digits unless they curl well away behind it.
    digits.push((-0.1, palm));
    digits.sort_by(|a, b| a.0.total_cmp(&b.0));
    let whole = Region::union_of(digits.iter().map(|(_, form)| form.region.clone()));
    for (_, form) in &mut digits {
        form.kin.push(whole.clone());
        canvas.paint(form);
    }
}
