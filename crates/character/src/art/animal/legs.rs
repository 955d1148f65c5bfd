//! An animal's legs. Each is one tapering shape from the body to the toes.

use super::Beast;
use crate::art::canvas::{Canvas, Layer};
use crate::art::form::Form;
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::pose::Side;
use glam::{Affine3A, Mat3, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::Marking;
use reelwright_spec::doc::rig::Ellipsoid;

/// The radius of a shoulder and of a haunch, as shares of the trunk's radius there.
const SHOULDER_RADIUS: f32 = 0.48;
const HAUNCH_RADIUS: f32 = 0.74;
/// How far about its top a leg has no line against the trunk, in its radii there.
const SHOULDER_JOIN: f32 = 2.0;
const HAUNCH_JOIN: f32 = 1.1;
/// A hind leg's knee: its share of the way to the hock, how far it stands forward as a share of the
/// haunch's radius, and its own radius as another.
const KNEE_AT: f32 = 0.42;
const KNEE_AHEAD: f32 = 0.45;
const KNEE_RADIUS: f32 = 0.62;
/// The radius of a leg at its joint and at its ankle, in leg radii.
const JOINT_RADIUS: f32 = 1.08;
const ANKLE_RADIUS: f32 = 0.92;
/// A paw, in leg radii from the ankle.
const PAW: Ellipsoid = Ellipsoid::new(Vec3::new(0.0, -0.12, 0.55), Vec3::new(1.18, 0.84, 1.5));
/// The line between two toes on the left of a paw, in the same units.
const TOE_LINE: [Vec3; 3] = [
    Vec3::new(0.36, 0.3, 1.45),
    Vec3::new(0.42, -0.1, 1.85),
    Vec3::new(0.42, -0.75, 1.6),
];
/// How far that line slides toward a viewer at the side, in leg radii back from the toes.
const TOE_SLIDE: f32 = 0.45;
/// How far up the lower leg a sock reaches.
const SOCK_HEIGHT: f32 = 0.3;
/// A sock is cut from a shape that is this much larger than the leg.
const SOCK_RADIUS: f32 = 1.3;
/// A leg is behind the trunk when the cosine between its side and the viewer is below this.
const FAR_SIDE_BELOW: f32 = -0.3;
/// The trunk is seen end on when the cosine between its length and the viewer is above this.
const END_ON_ABOVE: f32 = 0.8;

struct Limb {
    part: Part,
    side: Side,
    joints_m: [Vec3; 3],
    paw: Mat3,
    is_hind: bool,
}

pub fn draw(beast: &Beast, trunk: &Region, canvas: &mut Canvas) {
    let pose = beast.subject.pose;
    for side in Side::BOTH {
        let leg = &pose.legs[side as usize];
        let arm = &pose.arms[side as usize];
        let hind = Limb {
            part: Part::Thigh(side),
            side,
            joints_m: leg.joints_m,
            paw: Mat3::from_quat(leg.foot),
            is_hind: true,
        };
        let paw = Mat3::from_cols(arm.hand.x_axis, -arm.hand.z_axis, arm.hand.y_axis);
        let fore = Limb {
            part: Part::UpperArm(side),
            side,
            joints_m: arm.joints_m,
            paw,
            is_hind: false,
        };
        paint(beast, &hind, trunk, canvas);
        paint(beast, &fore, trunk, canvas);
    }
}

fn paint(beast: &Beast, limb: &Limb, trunk: &Region, canvas: &mut Canvas) {
    let projection = &beast.subject.projection;
    let pen = canvas.pen;
    let radius_m = beast.body.leg_radius_m;
    let [root_m, joint_m, ankle_m] = limb.joints_m;
    let [chest_m, _, haunch_m] = beast.body.radii_m;
    let top_radius_m = if limb.is_hind {
        haunch_m * HAUNCH_RADIUS
    } else {
        chest_m * SHOULDER_RADIUS
    };
    // The top of the leg is sunk into the body, so that it does not bulge from the front.
    let top_m = root_m - limb.side.outward(Vec3::X) * top_radius_m / 4.0;

    let top = projection.ball(top_m, top_radius_m);
    let joint = projection.ball(joint_m, radius_m * JOINT_RADIUS);
    let ankle = projection.ball(ankle_m, radius_m * ANKLE_RADIUS);
    let mut upper = vec![top, joint];
    if limb.is_hind {
        let knee_m =
            root_m.lerp(joint_m, KNEE_AT).with_x(ankle_m.x) + Vec3::Z * top_radius_m * KNEE_AHEAD;
        let knee_radius_m = top_radius_m * KNEE_RADIUS;
        let lowest_m = beast.subject.pose.bed_m + knee_radius_m + radius_m;
        upper.push(projection.ball(knee_m.with_y(knee_m.y.max(lowest_m)), knee_radius_m));
    }
    let character_from_paw = Affine3A::from_mat3_translation(limb.paw * radius_m, ankle_m);
    let mut paw = projection.ellipsoids(&character_from_paw, &[PAW]);
    paw.push(ankle);
    let hulls = [&upper[..], &[joint, ankle], &paw].map(|each| pen.resolution.hull(each));
    let mut form = Form::new(
        Region::union_of(hulls),
        beast.coat.fur,
        radius_m * JOINT_RADIUS,
    );

    if beast.has(Marking::Socks) {
        let mut sock = projection.ellipsoids(
            &(character_from_paw * Affine3A::from_scale(Vec3::splat(SOCK_RADIUS))),
            &[PAW],
        );
        sock.push(projection.ball(ankle_m.lerp(joint_m, SOCK_HEIGHT), radius_m * SOCK_RADIUS));
        form.marks.push(Mark::fill(
            pen.resolution.hull_outline(&sock),
            beast.coat.pale,
        ));
    }
    let in_paw = limb.paw.transpose() * projection.toward_viewer(ankle_m);
    for side in Side::BOTH.into_iter().filter(|_| in_paw.z > FAR_SIDE_BELOW) {
        let slide = Vec3::NEG_Z * TOE_SLIDE * (in_paw.x.abs() + in_paw.x * side.sign() / 2.0);
        let on_card = |point: Vec3| {
            projection.point(character_from_paw.transform_point3(side.outward(point) + slide))
        };
        form.marks.push(Mark::brush(
            TOE_LINE.map(on_card).into(),
            pen.width_m,
            pen.ink(beast.coat.fur),
        ));
    }

    let toward_viewer = projection
        .toward_viewer(root_m)
        .with_y(0.0)
        .normalize_or_zero();
    let sideways = toward_viewer.x * limb.side.sign();
    let endways = if limb.is_hind {
        -toward_viewer.z
    } else {
        toward_viewer.z
    };
    let is_far = sideways < FAR_SIDE_BELOW || (endways < 0.0 && sideways < 1.0 - END_ON_ABOVE);
    if is_far {
        form.cast_shadows
            .push(canvas.cast_shadow(trunk, radius_m * 2.0));
    } else {
        // A haunch keeps more of its outline than a shoulder, to show the thigh.
        let gap_m = top_radius_m
            * if limb.is_hind {
                HAUNCH_JOIN
            } else {
                SHOULDER_JOIN
            };
        let rise_m = Vec3::Y * top_radius_m / 2.0;
        form.merge_with(trunk, projection.point(top_m + rise_m), gap_m);
        form.marks
            .splice(..0, super::markings::on_trunk(beast, &pen));
    }
    canvas.is_in_shadow = sideways < -END_ON_ABOVE;
    let layer = if is_far { Layer::Legs } else { Layer::Lap };
    canvas.begin(limb.part, layer, projection.depth_m(joint_m));
    canvas.paint(&form);
    canvas.is_in_shadow = false;
}
