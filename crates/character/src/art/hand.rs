//! Draws a hand as five forms that run into one another: the palm, three fingers and the thumb.
//!
//! Lengths are in hand lengths. A *depth* is a distance toward the viewer from the middle of the
//! palm, and the forms are painted in order of it.
//!
//! A [`Form`] is one flat shape with its ink line, its shadow and its marks (decals).

use super::canvas::Canvas;
use super::form::Form;
use super::loft::Loft;
use super::subject::Subject;
use crate::design::hand::{self, DigitJoint, MAX_WRIST_RADIUS};
use crate::design::picture;
use crate::pose::{self, Side};
use glam::Vec3;
use reelwright_draw::Region;

/// Sets the width of the shadow.
const ROUNDNESS: f32 = 0.2;
/// The palm's depth. It goes under the digits unless they curl well away behind it.
const PALM_DEPTH: f32 = -0.1;
/// The radius of the gap in the line at a knuckle, as a share of the knuckle's drawn radius.
const KNUCKLE_GAP: f32 = 0.8;
/// The radius of the gap in the line at a bare wrist.
const WRIST_GAP: f32 = 0.36;

/// Paints a hand into the canvas's current part. `bare_wrist` is the forearm that it runs on from,
/// unless there is a cuff between them.
pub fn paint(
    subject: &Subject,
    side: Side,
    wrist_radius_m: f32,
    bare_wrist: Option<&Form>,
    canvas: &mut Canvas,
) {
    let projection = &subject.projection;
    let resolution = canvas.pen.resolution;
    let hand_m = subject.figure.hand_m;
    let arm = &subject.pose.arms[side as usize];
    let toward_viewer = projection.toward_viewer(arm.palm_m);
    let character_from_hand = hand::character_from_hand(arm, hand_m, toward_viewer);
    let form = |region| Form::new(region, subject.figure.hand_color(), hand_m * ROUNDNESS);

    let wrist = projection.ball(
        arm.joints_m[2],
        wrist_radius_m.min(hand_m * MAX_WRIST_RADIUS),
    );
    let mut ellipses = projection.ellipsoids(&character_from_hand, &hand::PALM);
    ellipses.push(wrist);
    let mut palm = form(resolution.hull(&ellipses));
    let palm_middle_m = character_from_hand.transform_point3(Vec3::Y * pose::WRIST_TO_PALM_HANDS);

    let centre_m = |joint: &DigitJoint| character_from_hand.transform_point3(joint.centre);
    let mut by_depth = Vec::new();
    for joints in hand::digits(&arm.fingers) {
        let balls: Vec<_> = joints
            .iter()
            .map(|joint| projection.ball(centre_m(joint), joint.radius * hand_m))
            .collect();
        let mut digit = form(resolution.sweep(&balls));

        let knuckle = balls[0];
        let gap_m = knuckle.bounding_radius() * KNUCKLE_GAP;
        digit.join(palm.region.clone(), knuckle.centre, gap_m);
        palm.join(digit.region.clone(), knuckle.centre, gap_m);

        let last_bend_m = centre_m(&joints[joints.len() - 2]);
        let depth = (last_bend_m - palm_middle_m).dot(toward_viewer) / hand_m;
        by_depth.push((depth, digit));
    }

    if let Some(forearm) = bare_wrist {
        palm.merge_with(&forearm.region, wrist.centre, hand_m * WRIST_GAP);
    }
    if let Some(rings) = picture::hand_rings(subject.figure, side, &character_from_hand) {
        let loft = Loft::new(rings, projection);
        palm.marks = picture::on_hand(subject.figure, subject.state, side, &loft, &canvas.pen);
    }
    by_depth.push((PALM_DEPTH, palm));
    by_depth.sort_by(|(one, _), (other, _)| one.total_cmp(other));

    let whole_hand = Region::union_of(by_depth.iter().map(|(_, form)| form.region.clone()));
    for (_, mut form) in by_depth {
        form.shaded_with.push(whole_hand.clone());
        canvas.paint(&form);
    }
}
