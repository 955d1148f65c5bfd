//! The two shadows that tie a character to the floor.
//!
//! The *blob* shadow is a patch of shade straight under the body, whatever the light. *Casters* are
//! shadow proxies: flat shapes that throw the key light's shadow in place of a *card*, the
//! billboard that a 2D character is drawn on, which would cast only a line when lit from the side.
//! Both are made from the pose's joints, which are in character space: metres from the floor under
//! the hips, with +Y up.
//!
//! A *girth* is the unit of the body's widths.

use crate::figure::Figure;
use crate::pose::{Joint, Pose, Side};
use crate::posed::Posed;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use reelwright_draw::{Blend, Depth, Item, ItemId, Material, MeshBuilder};
use reelwright_util::Srgba;
use reelwright_util::math::{direction_deg, lerp, ramp};
use reelwright_util::polygon::convex_hull;
use std::sync::Arc;

/// The colour that the floor is multiplied by under a character, and how strongly.
const BLOB_TINT: Srgba = Srgba::rgb(0x40305c);
const BLOB_OPACITY: f32 = 0.36;
/// The blob lies just above the floor, so that it also falls on a rug.
const BLOB_LIFT_M: f32 = 0.006;
/// The shares of its size and its opacity that are left when the body is its own height in the air.
const AIRBORNE_SIZE: f32 = 0.55;
const AIRBORNE_OPACITY: f32 = 0.5;
/// The blob is the hull of discs under the feet, the hips and, when lying, the head. These are the
/// margin round the trunk in girths, a foot's radius in foot lengths, and the head's disc as a
/// share of the hips'.
const BLOB_MARGIN_GIRTHS: f32 = 0.1;
const BLOB_FOOT_RADIUS: f32 = 0.8;
const BLOB_HEAD_SHARE: f32 = 0.8;
const BLOB_CORNERS: u32 = 48;

/// The places along the trunk at which its width is taken: 0 is the hips, and 1 the neck.
const BELLY_AT: f32 = 0.2;
const CHEST_AT: f32 = 0.7;
/// Clothes make the trunk this much wider.
const CLOTHED_SCALE: f32 = 1.1;
/// The chest's ball is this share of the way from the shoulders to the hips, and the jaw's this
/// share of the way from the middle of the head to the base of the neck.
const CHEST_DROP_SHARE: f32 = 0.15;
const JAW_DROP_SHARE: f32 = 0.3;
/// Radii, in heads.
const SKULL_RADIUS: f32 = 0.48;
const JAW_RADIUS: f32 = 0.36;
const NECK_RADIUS: f32 = 0.16;
/// Radii, as shares of the limb's radius at the shoulder or the hip.
const ELBOW_RADIUS: f32 = 0.9;
const KNEE_RADIUS: f32 = 0.8;
const ANKLE_RADIUS: f32 = 0.65;
/// The height of a shoe's middle above its sole, and its radius, as shares of the ankle's height.
const SHOE_HEIGHT: f32 = 0.7;
const SHOE_RADIUS: f32 = 0.8;
const CASTER_CORNERS: u32 = 20;

/// The patch of shade under a body. It shrinks and fades as the body leaves the floor.
///
/// `world_from_drawn` takes character space to where the body is drawn. `layer` is the depth layer
/// that keeps the patch above the floor and its decals.
pub fn blob(id: ItemId, posed: Posed, world_from_drawn: Affine3A, layer: u8) -> Item {
    let lift_m = posed.state.lift_m.y;
    let airborne = ramp(0.0, posed.figure.height_m, lift_m);
    let scale = lerp(1.0, AIRBORNE_SIZE, airborne);
    let floor_m = posed.pose.bed_m - lift_m + BLOB_LIFT_M;

    // Reversed, the outline winds anticlockwise as seen from above.
    let outline = blob_outline(posed.figure, posed.pose).rev();
    let corners_m = outline.map(|point| Vec3::new(point.x * scale, floor_m, point.y * scale));
    let mut mesh = MeshBuilder::default();
    mesh.flat_face(corners_m, Vec3::Y);

    let tint = BLOB_TINT.faded(BLOB_OPACITY * lerp(1.0, AIRBORNE_OPACITY, airborne));
    let material = Material::Unlit(tint.premultiplied());
    let item = Item {
        world_from_mesh: world_from_drawn,
        depth: Depth {
            layer,
            ..Depth::SOLID
        },
        ..Item::new(id, Arc::new(mesh.build()), material)
    };
    item.blended(Blend::Multiply)
}

/// The blob's outline on the floor, as X and Z.
fn blob_outline(figure: &Figure, pose: &Pose) -> impl DoubleEndedIterator<Item = Vec2> {
    let half_width_m = figure.section_m(BELLY_AT).x;
    let body_radius_m = half_width_m * CLOTHED_SCALE + figure.girth_m * BLOB_MARGIN_GIRTHS;
    let [left_sole_m, right_sole_m] = pose.soles_m();
    let lying_head_m = pose.hips_m().lerp(head_m(pose), pose.lying_weight);

    let discs = [
        Ball::new(left_sole_m, figure.foot_m * BLOB_FOOT_RADIUS),
        Ball::new(right_sole_m, figure.foot_m * BLOB_FOOT_RADIUS),
        Ball::new(pose.hips_m(), body_radius_m),
        Ball::new(lying_head_m, body_radius_m * BLOB_HEAD_SHARE),
    ];
    let shoulders = pose.arms.iter().filter(|_| figure.quadruped.is_some());
    let shoulders =
        shoulders.map(move |arm| Ball::new(arm.joints_m[0], body_radius_m * BLOB_HEAD_SHARE));
    let rim = |disc: Ball| circle(disc.centre_m.xz(), disc.radius_m, BLOB_CORNERS);
    hull(
        discs
            .into_iter()
            .chain(shoulders.collect::<Vec<_>>())
            .flat_map(rim),
    )
}

/// Flat, convex outlines in the world, which together cast the body's shadow in a light that comes
/// from the direction `toward_key`.
pub fn casters_m(posed: Posed, world_from_drawn: Affine3A, toward_key: Vec3) -> Vec<Vec<Vec3>> {
    let mut capsules = Vec::from(head_and_trunk(posed.figure, posed.pose));
    for side in Side::BOTH {
        capsules.extend(limbs(posed.figure, posed.pose, side));
    }

    let outline_m = |ends| capsule_outline_m(ends, &world_from_drawn, toward_key);
    capsules.into_iter().map(outline_m).collect()
}

#[derive(Clone, Copy)]
struct Ball {
    centre_m: Vec3,
    radius_m: f32,
}

impl Ball {
    fn new(centre_m: Vec3, radius_m: f32) -> Ball {
        Ball { centre_m, radius_m }
    }
}

/// The convex hull of two balls.
type Capsule = [Ball; 2];

fn head_and_trunk(figure: &Figure, pose: &Pose) -> [Capsule; 3] {
    let head_m = head_m(pose);
    let jaw_m = head_m.lerp(pose.neck_m(), JAW_DROP_SHARE);
    let chest_m = (pose.between_shoulders_m()).lerp(pose.hips_m(), CHEST_DROP_SHARE);

    let in_heads = |centre_m, radius: f32| Ball::new(centre_m, figure.head_m * radius);
    let on_trunk = |centre_m, at: f32| {
        let section_m = figure.section_m(at);
        Ball::new(centre_m, section_m.x.midpoint(section_m.y) * CLOTHED_SCALE)
    };
    let hips = on_trunk(pose.hips_m(), BELLY_AT);
    [
        [in_heads(head_m, SKULL_RADIUS), in_heads(jaw_m, JAW_RADIUS)],
        [on_trunk(chest_m, CHEST_AT), hips],
        [head_m, chest_m].map(|end_m| in_heads(end_m, NECK_RADIUS)),
    ]
}

fn limbs(figure: &Figure, pose: &Pose, side: Side) -> [Capsule; 5] {
    let ball = |joint: Joint, radius_m| Ball::new(pose.joint_m(joint), radius_m);
    let arm_radius_m = figure.arm_radius_m();
    let shoulder = ball(Joint::UpperArm(side), arm_radius_m);
    let elbow = ball(Joint::LowerArm(side), arm_radius_m * ELBOW_RADIUS);
    let hand = ball(Joint::Palm(side), arm_radius_m);

    let leg_radius_m = figure.leg_radius_m();
    let hip = ball(Joint::UpperLeg(side), leg_radius_m);
    let knee = ball(Joint::LowerLeg(side), leg_radius_m * KNEE_RADIUS);
    let ankle = ball(Joint::Foot(side), leg_radius_m * ANKLE_RADIUS);
    let shoe = [Joint::Heel(side), Joint::Toes(side)].map(|on_sole| {
        let centre_m = pose.joint_m(on_sole) + Vec3::Y * figure.ankle_m * SHOE_HEIGHT;
        Ball::new(centre_m, figure.ankle_m * SHOE_RADIUS)
    });

    [
        [shoulder, elbow],
        [elbow, hand],
        [hip, knee],
        [knee, ankle],
        shoe,
    ]
}

/// A capsule's section in the plane through its axis that most nearly faces the light.
fn capsule_outline_m(
    [from, to]: Capsule,
    world_from_drawn: &Affine3A,
    toward_key: Vec3,
) -> Vec<Vec3> {
    let from_m = world_from_drawn.transform_point3(from.centre_m);
    let to_m = world_from_drawn.transform_point3(to.centre_m);
    let along = (to_m - from_m).normalize_or(Vec3::Y);
    let across = along
        .cross(toward_key)
        .normalize_or(along.any_orthonormal_vector());

    let near_end = circle(Vec2::ZERO, from.radius_m, CASTER_CORNERS);
    let far_end = circle(Vec2::X * from_m.distance(to_m), to.radius_m, CASTER_CORNERS);
    hull(near_end.chain(far_end))
        .map(|point| from_m + along * point.x + across * point.y)
        .collect()
}

/// The middle of the head.
fn head_m(pose: &Pose) -> Vec3 {
    pose.character_from_head().translation.into()
}

fn circle(centre: Vec2, radius: f32, corners: u32) -> impl Iterator<Item = Vec2> {
    let angles_deg = (0..corners).map(move |corner| corner as f32 * 360.0 / corners as f32);
    angles_deg.map(move |angle_deg| centre + direction_deg(angle_deg) * radius)
}

fn hull(points: impl Iterator<Item = Vec2>) -> impl DoubleEndedIterator<Item = Vec2> {
    let points = points.map(|point| point.as_dvec2()).collect();
    convex_hull(points).into_iter().map(|point| point.as_vec2())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upright_capsule_lit_from_the_front_is_cut_across_the_light() {
        let capsule = [Ball::new(Vec3::ZERO, 0.5), Ball::new(Vec3::Y * 2.0, 0.25)];
        let outline_m = capsule_outline_m(capsule, &Affine3A::IDENTITY, Vec3::Z);

        let min_m = outline_m.iter().copied().fold(Vec3::MAX, Vec3::min);
        let max_m = outline_m.iter().copied().fold(Vec3::MIN, Vec3::max);
        assert!(min_m.abs_diff_eq(Vec3::new(-0.5, -0.5, 0.0), 1e-6));
        assert!(max_m.abs_diff_eq(Vec3::new(0.5, 2.25, 0.0), 1e-6));
    }
}
