//! The shadows that tie a character to the floor.

use crate::performer::Posed;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use reelwright_draw::{Blend, Depth, Item, ItemId, Material, MeshBuilder};
use reelwright_util::Srgba;
use reelwright_util::math::{direction_deg, lerp, ramp};
use reelwright_util::polygon::convex_hull;
use std::sync::Arc;

/// What the floor is multiplied by under a character.
const BLOB_TINT: Srgba = Srgba::rgb(0x40305c);
const BLOB_OPACITY: f32 = 0.36;
/// It lies just off the floor, so that it also falls on a rug.
const BLOB_LIFT_M: f32 = 0.006;

fn circle(centre: Vec2, radius: f32, corners: u32) -> impl Iterator<Item = Vec2> {
    (0..corners)
        .map(move |corner| centre + direction_deg(corner as f32 * 360.0 / corners as f32) * radius)
}

fn hull(points: impl Iterator<Item = Vec2>) -> impl DoubleEndedIterator<Item = Vec2> {
    convex_hull(points.map(|point| point.as_dvec2()).collect())
        .into_iter()
        .map(|point| point.as_vec2())
}

/// A pool of shade under the body and the feet. It shrinks and fades as the body leaves the floor.
pub fn blob(
    id: ItemId,
    Posed {
        figure,
        state,
        pose,
    }: Posed,
    world_from_drawn: Affine3A,
    layer: u8,
) -> Item {
    let aloft = ramp(0.0, figure.height_m, state.lift_m.y);
    let body_m = figure.section_m(0.2).x * 1.1 + figure.girth_m * 0.1;
    let feet = pose
        .legs
        .iter()
        .map(|leg| (leg.heel_m.midpoint(leg.ball_m), figure.foot_m * 0.8));
    let pools = feet.chain([
        (pose.trunk.hips_m(), body_m),
        (
            pose.trunk
                .hips_m()
                .lerp(pose.head.translation.into(), pose.lying),
            body_m * 0.8,
        ),
    ]);
    let outline = hull(pools.flat_map(|(centre_m, radius_m)| circle(centre_m.xz(), radius_m, 48)));
    let mut mesh = MeshBuilder::default();
    let floor_m = pose.bed_m - state.lift_m.y + BLOB_LIFT_M;
    mesh.flat_face(
        outline
            .rev()
            .map(|point| point * lerp(1.0, 0.55, aloft))
            .map(|point| Vec3::new(point.x, floor_m, point.y)),
        Vec3::Y,
    );
    let material = Material::Unlit(
        BLOB_TINT
            .faded(BLOB_OPACITY * lerp(1.0, 0.5, aloft))
            .premultiplied(),
    );
    let item = Item {
        depth: Depth {
            layer,
            ..Depth::SOLID
        },
        ..Item::new(id, Arc::new(mesh.build()), material)
    };
    Item {
        world_from_mesh: world_from_drawn,
        ..item.blended(Blend::Multiply)
    }
}

/// Flat, convex shapes in the world that cast a card's shadow in a light that comes from `toward_key`.
pub fn casters_m(
    Posed { figure, pose, .. }: Posed,
    world_from_character: Affine3A,
    toward_key: Vec3,
) -> Vec<Vec<Vec3>> {
    let head_m = Vec3::from(pose.head.translation);
    let chest_m = pose.trunk.shoulders_m[0]
        .midpoint(pose.trunk.shoulders_m[1])
        .lerp(pose.trunk.hips_m(), 0.15);
    let girth_m = |at: f32| figure.section_m(at).x.midpoint(figure.section_m(at).y) * 1.1;
    let mut bones = vec![
        [
            (head_m, figure.head_m * 0.48),
            (head_m.lerp(pose.trunk.neck_m, 0.3), figure.head_m * 0.36),
        ],
        [(chest_m, girth_m(0.7)), (pose.trunk.hips_m(), girth_m(0.2))],
        [
            (head_m, figure.head_m * 0.16),
            (chest_m, figure.head_m * 0.16),
        ],
    ];
    for (arm, leg) in pose.arms.iter().zip(&pose.legs) {
        let (arm_m, leg_m) = (figure.arm_radius_m(), figure.leg_radius_m());
        bones.extend([
            [(arm.joints_m[0], arm_m), (arm.joints_m[1], arm_m * 0.9)],
            [(arm.joints_m[1], arm_m * 0.9), (arm.palm_m, arm_m)],
        ]);
        bones.extend([
            [(leg.joints_m[0], leg_m), (leg.joints_m[1], leg_m * 0.8)],
            [
                (leg.joints_m[1], leg_m * 0.8),
                (leg.joints_m[2], leg_m * 0.65),
            ],
        ]);
        bones.push([leg.heel_m, leg.ball_m].map(|sole_m| {
            (
                sole_m + Vec3::Y * figure.ankle_m * 0.7,
                figure.ankle_m * 0.8,
            )
        }));
    }
    let caster = |ends: [(Vec3, f32); 2]| {
        let [from_m, to_m] = ends.map(|end| world_from_character.transform_point3(end.0));
        // The shape lies in the plane through the bone that most nearly faces the light.
        let along = (to_m - from_m).normalize_or(Vec3::Y);
        let across = along
            .cross(toward_key)
            .normalize_or(along.any_orthonormal_vector());
        let outline = hull(circle(Vec2::ZERO, ends[0].1, 20).chain(circle(
            Vec2::X * from_m.distance(to_m),
            ends[1].1,
            20,
        )));
        outline
            .map(|point| from_m + along * point.x + across * point.y)
            .collect()
    };
    bones.into_iter().map(caster).collect()
}
