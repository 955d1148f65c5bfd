//! Draws a hand.

use super::Sitter;
use super::canvas::{Canvas, Form, Join};
use crate::design::hand::{PALM_LUMPS, digits_of, hand_frame};
use crate::pose::{Arm, PALM};
use glam::Vec3;
use reelwright_draw::Region;
use reelwright_util::Srgba;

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
    let character_from_hand = hand_frame(arm, size_m, toward);
    let place_m = |point: Vec3| character_from_hand.transform_point3(point);
    let ball = |point: Vec3, radius: f32| lens.ball(place_m(point), radius * size_m);
    let nearness = |point: Vec3| (place_m(point) - place_m(Vec3::Y * PALM)).dot(toward) / size_m;

    let mut ovals = PALM_LUMPS
        .map(|lump| lens.lump(&character_from_hand, &lump))
        .to_vec();
    ovals.push(lens.ball(wrist_m, wrist_radius_m.min(size_m * 0.3)));
    let mut palm = Form::new(canvas.pen.fine.hull(&ovals), color, size_m * 0.2);
    let mut digits = Vec::new();
    let mut digit = |joints: &[Vec3], radii: &[f32], buried: f32| {
        let ovals: Vec<_> = joints
            .iter()
            .zip(radii)
            .map(|(&joint, &radius)| ball(joint, radius))
            .collect();
        let mut form = Form::new(canvas.pen.fine.sweep(&ovals), color, size_m * 0.2);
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
    for (joints, radii) in digits_of(&arm.fingers) {
        digit(&joints, &radii, 0.8);
    }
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
