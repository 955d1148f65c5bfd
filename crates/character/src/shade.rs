//! The shadows that the set and other actors cast on an actor.
//!
//! They are found on a *panel*: a rectangle through the actor that faces the key light. A flat
//! drawing copies them from there, and a 3D figure looks them up along the light's rays.
//!
//! *Panel space* is in metres from the floor under the hips, with x across the light, y up the panel
//! and z toward the light's side.

use crate::posed::Posed;
use glam::{Affine3A, Quat, Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_util::Digester;
use reelwright_util::math::yaw_deg_of;
use reelwright_util::polygon::sides;

/// The panel leans back by this much, so that a light from straight above still reaches its face.
const LEAN_DEG: f32 = 10.0;
/// Half its width and its height, in the character's heights.
const HALF_WIDTH: f32 = 0.6;
const HEIGHT: f32 = 1.35;
/// The edge of a shadow is found to within this distance of a point.
const MAX_EDGE_DISTANCE_M: f32 = 0.08;

/// Where an actor takes shadows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Panel {
    pub world_from_panel: Affine3A,
    /// Its lower left and upper right corners.
    pub bounds_m: (Vec2, Vec2),
    pub toward_key: Vec3,
}

impl Panel {
    /// `None` for an actor who is not upright, whom an upright panel does not stand for.
    pub fn new(posed: Posed, toward_key: Vec3) -> Option<Panel> {
        let Posed {
            figure,
            state,
            pose,
        } = posed;
        let rotation = Quat::from_rotation_y(yaw_deg_of(toward_key).to_radians())
            * Quat::from_rotation_x(-LEAN_DEG.to_radians());
        let corner_m = Vec2::new(HALF_WIDTH, HEIGHT) * figure.height_m;
        (pose.lying_weight < 0.5).then(|| Panel {
            world_from_panel: Affine3A::from_rotation_translation(
                rotation,
                state.position_m + state.lift_m,
            ),
            bounds_m: (Vec2::X * -corner_m.x, corner_m),
            toward_key,
        })
    }
}

/// The shadows on one actor. By default there are none.
#[derive(Clone, Debug, Default)]
pub struct Shade {
    pub panel: Panel,
    /// Convex, anticlockwise outlines on the panel. They may overlap.
    pub outlines_m: Vec<Vec<Vec2>>,
}

impl Shade {
    pub fn write_digest(&self, digester: &mut Digester) {
        digester.value(self.outlines_m.len() as u64);
        for outline_m in &self.outlines_m {
            digester.list(outline_m);
        }
    }

    /// The shadows on a card whose x axis runs along `right` in the world.
    pub(crate) fn on_card(&self, right: Vec3) -> Region {
        let axes = self.panel.world_from_panel.matrix3;
        let scale = Vec2::new(1_f32.copysign(right.dot(axes.x_axis.into())), axes.y_axis.y);
        Region::union_of(self.outlines_m.iter().map(|outline_m| {
            Region::from_simple_outline(outline_m.iter().map(|point_m| point_m * scale).collect())
        }))
    }

    /// A function from a point of some space to its distance outside the shadows, which is negative
    /// within one. It is `None` if there are no shadows.
    pub(crate) fn distance_m(&self, world_from_space: &Affine3A) -> Option<impl Fn(Vec3) -> f32> {
        let panel_from_world = self.panel.world_from_panel.inverse();
        let panel_from_space = panel_from_world * *world_from_space;
        let ray = panel_from_world.transform_vector3(self.panel.toward_key);

        // Each side is kept as an outward normal and a distance along it.
        let side = |(from_m, to_m): (Vec2, Vec2)| {
            let outward = -(to_m - from_m).try_normalize()?.perp();
            Some((outward, outward.dot(from_m)))
        };
        let outlines: Vec<Vec<_>> = (self.outlines_m.iter())
            .map(|outline_m| sides(outline_m).filter_map(side).collect())
            .collect();

        (!outlines.is_empty()).then_some(move |point_m: Vec3| {
            let point_m = panel_from_space.transform_point3(point_m);
            let on_panel_m = (point_m - ray * point_m.z / ray.z).truncate();
            // A point that the ray takes off the panel has the shade of its edge.
            let (min_m, max_m) = self.panel.bounds_m;
            let on_panel_m =
                on_panel_m.clamp(min_m + MAX_EDGE_DISTANCE_M, max_m - MAX_EDGE_DISTANCE_M);
            outlines
                .iter()
                .fold(MAX_EDGE_DISTANCE_M, |nearest_m, sides| {
                    distance_outside_m(sides, on_panel_m, nearest_m)
                })
        })
    }
}

/// How far a point is outside the furthest side of a convex outline, or `limit_m` if that is less.
fn distance_outside_m(sides: &[(Vec2, f32)], point_m: Vec2, limit_m: f32) -> f32 {
    let mut furthest_m = -MAX_EDGE_DISTANCE_M;
    for (outward, offset_m) in sides {
        furthest_m = furthest_m.max(outward.dot(point_m) - offset_m);
        if furthest_m >= limit_m {
            return limit_m;
        }
    }
    furthest_m
}
