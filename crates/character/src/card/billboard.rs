//! The mesh that a character's drawing is shown on, which decides what in the set can hide it.
//!
//! The drawing is looked up by screen position, so folding the mesh changes only its depth. The
//! mesh is a billboard, called a *card*. It is built in card space: metres from the floor under the
//! hips, with y up and z toward the camera.

use super::placement::Card;
use crate::posed::Posed;
use glam::{Vec2, Vec3};
use reelwright_draw::{Mesh, MeshBuilder};
use reelwright_spec::doc::Posture;

/// How far the flap along the floor is held above it.
const FLOOR_CLEARANCE_M: f32 = 0.012;
/// How far the fold over a lap stands in front of the nearer knee, in leg radii.
const KNEE_CLEARANCE_RADII: f32 = 2.0;

/// The mesh for a rectangle of the card.
///
/// It has a flap along the floor toward the camera, so that the floor cannot cut off a foot that
/// steps forward. A seated character's also folds over the lap, to pass in front of the seat.
/// `depth_bias_scale` is the factor by which the depth test will take the mesh to be nearer.
pub fn mesh(card: &Card, (min_m, max_m): (Vec2, Vec2), depth_bias_scale: f32) -> Mesh {
    let Posed {
        figure,
        state,
        pose,
    } = card.posed;
    let max_ahead_m = card.distance_m / 2.0;
    let mut panels = Panels {
        mesh: MeshBuilder::default(),
        left_m: min_m.x,
        right_m: max_m.x,
        bottom_m: min_m.y,
    };
    panels.add_upright(max_m.y, 0.0);

    let mut nearest_knee_m: f32 = 0.0;
    let mut nearest_ankle_m: f32 = 0.0;
    for leg in &pose.legs {
        let [_, knee_m, ankle_m] = leg.joints_m;
        nearest_knee_m = nearest_knee_m.max(card.projection.depth_m(knee_m));
        nearest_ankle_m = nearest_ankle_m.max(card.projection.depth_m(ankle_m));
    }
    for forepaw in pose.arms.iter().filter(|_| figure.quadruped.is_some()) {
        nearest_ankle_m =
            nearest_ankle_m.max(card.projection.depth_m(forepaw.palm_m) + figure.foot_m);
    }
    let flap_m = nearest_ankle_m + figure.foot_m + figure.girth_m * pose.lying_weight;
    panels.add_level(pose.bed_m + FLOOR_CLEARANCE_M, flap_m.min(max_ahead_m));

    // The depth bias already brings the card some of the way to the knees.
    let bias_m = card.distance_m * (1.0 - 1.0 / depth_bias_scale);
    let lap_m =
        (nearest_knee_m + figure.leg_radius_m() * KNEE_CLEARANCE_RADII - bias_m).min(max_ahead_m);
    if state.share_of(Posture::Sit) > 0.0 && lap_m > 0.0 {
        let hips_height_m = pose.trunk.hips_m().y;
        panels.add_upright(hips_height_m, lap_m);
        panels.add_level(hips_height_m, lap_m);
    }
    panels.mesh.build()
}

/// Builds a mesh of rectangles that are all as wide as the drawing.
struct Panels {
    mesh: MeshBuilder,
    left_m: f32,
    right_m: f32,
    bottom_m: f32,
}

impl Panels {
    /// Adds a rectangle that faces the camera, from the bottom of the drawing up to `top_m`.
    fn add_upright(&mut self, top_m: f32, ahead_m: f32) {
        let corners_m = [
            Vec3::new(self.left_m, self.bottom_m, ahead_m),
            Vec3::new(self.right_m, self.bottom_m, ahead_m),
            Vec3::new(self.right_m, top_m, ahead_m),
            Vec3::new(self.left_m, top_m, ahead_m),
        ];
        self.mesh.flat_face(corners_m, Vec3::Z);
    }

    /// Adds a rectangle that faces up, from the card's plane out to `ahead_m`.
    fn add_level(&mut self, height_m: f32, ahead_m: f32) {
        let corners_m = [
            Vec3::new(self.left_m, height_m, 0.0),
            Vec3::new(self.left_m, height_m, ahead_m),
            Vec3::new(self.right_m, height_m, ahead_m),
            Vec3::new(self.right_m, height_m, 0.0),
        ];
        self.mesh.flat_face(corners_m, Vec3::Y);
    }
}
