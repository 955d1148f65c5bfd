//! Line-of-sight tests on actors, shared by automatic framing and the staging checks.
//!
//! Lengths in `_HEADS` are multiples of the height of the actor's head.

use glam::{Vec3, Vec3Swizzles};
use reelwright_motion::Sampler;
use reelwright_motion::sample::Body;
use reelwright_stage::Placing;

/// A card (an actor drawn flat, as a billboard) is drawn over anything that is no further than this
/// in front of it.
const CARD_BIAS_M: f32 = 0.2;
/// A camera is on neither side of the line between two actors if the sine of its angle is less.
const ON_THE_LINE_SINE: f32 = 0.08;
/// From the middle of the face to a cheek, and from the eyes to the mouth.
const CHEEK_HEADS: f32 = 0.28;
const MOUTH_HEADS: f32 = 0.3;
/// A body blocks sight with a ball for its head, and balls at these fractions of the way up its
/// trunk.
const HEAD_RADIUS_HEADS: f32 = 0.65;
const TRUNK_BALL_FRACTIONS: [f32; 3] = [0.0, 0.4, 0.75];
/// No part of a body that blocks sight is further than this along the floor from where the actor
/// stands, in heights of the actor.
const BODY_REACH_HEIGHTS: f32 = 1.2;

/// The eyes, the cheeks and the mouth, as a viewer would look for them.
pub(super) fn face_points_m(body: &Body, viewer_m: Vec3) -> [Vec3; 4] {
    let middle_m = body.head_m.midpoint(body.eye_m);
    let across = (viewer_m - middle_m).cross(body.up).normalize_or_zero();
    let to_cheek_m = across * body.head_size_m * CHEEK_HEADS;
    let mouth_m = body.eye_m - body.up * body.head_size_m * MOUTH_HEADS;
    [
        body.eye_m,
        middle_m + to_cheek_m,
        middle_m - to_cheek_m,
        mouth_m,
    ]
}

/// Whether a body, approximated by spheres, blocks the line from `viewer_m` to `point_m`.
fn stands_between(body: &Body, viewer_m: Vec3, point_m: Vec3) -> bool {
    let (direction, range_m) = (point_m - viewer_m).normalize_and_length();
    let is_blocked_by = |centre_m: Vec3, radius_m: f32| {
        let along_m = (centre_m - viewer_m).dot(direction);
        let is_between = along_m > 0.0 && along_m < range_m - radius_m / 2.0;
        is_between && (viewer_m + direction * along_m).distance(centre_m) < radius_m
    };
    let is_blocked_by_trunk =
        |fraction: &f32| is_blocked_by(body.hips_m.lerp(body.neck_m, *fraction), body.half_width_m);
    body.visible
        && (TRUNK_BALL_FRACTIONS.iter().any(is_blocked_by_trunk)
            || is_blocked_by(body.head_m, body.head_size_m * HEAD_RADIUS_HEADS))
}

/// The actors who stand near enough to the line from `viewer_m` to a face that they might hide it.
/// The rest of a crowd need not be posed.
pub(super) fn actors_near_sight_line(
    sampler: &Sampler,
    frame: u32,
    viewer_m: Vec3,
    face: &Body,
) -> Vec<usize> {
    let (direction, range_m) = (face.head_m - viewer_m).xz().normalize_and_length();
    let is_near = |&index: &usize| {
        let offset_m = (sampler.position_m(index, frame) - viewer_m).xz();
        let nearest_m = direction * offset_m.dot(direction).max(0.0).min(range_m);
        let reach_m = sampler.scene.actors[index].figure.height_m * BODY_REACH_HEIGHTS;
        offset_m.distance(nearest_m) < reach_m + face.head_size_m
    };
    (0..sampler.scene.actors.len()).filter(is_near).collect()
}

/// What is in the way.
pub(super) enum Obstacle<'a> {
    /// An element (one object) of the set, by its id.
    Element(&'a str),
    /// By its index among the bodies.
    Actor(usize),
}

/// All that can block a line of sight on one frame.
#[derive(Clone, Copy)]
pub(super) struct Obstacles<'a> {
    pub placing: &'a Placing,
    pub bodies: &'a [Body],
}

impl<'a> Obstacles<'a> {
    /// What stops a viewer seeing a point. `owner` is the actor whom the point is on, if any.
    pub fn between(
        self,
        viewer_m: Vec3,
        point_m: Vec3,
        owner: Option<usize>,
    ) -> Option<Obstacle<'a>> {
        let before_card_m = point_m.move_towards(viewer_m, CARD_BIAS_M);
        if let Some((id, _)) = self.placing.obstruction(viewer_m, before_card_m) {
            return Some(Obstacle::Element(id));
        }
        (0..self.bodies.len())
            .filter(|&actor| Some(actor) != owner)
            .find(|&actor| stands_between(&self.bodies[actor], viewer_m, point_m))
            .map(Obstacle::Actor)
    }
}

/// A side of the line that runs from one actor to another, as seen from above.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Left,
    Right,
}

/// The side that a camera is on. Returns `None` if the camera is on the line, or an actor is
/// unseen.
pub(super) fn side_of_line([first, second]: [&Body; 2], camera_m: Vec3) -> Option<Side> {
    let line = (second.hips_m - first.hips_m).xz().normalize_or_zero();
    let middle_m = first.hips_m.midpoint(second.hips_m);
    let to_camera = (camera_m - middle_m).xz().normalize_or_zero();
    let sine = line.perp_dot(to_camera);
    let side = if sine > 0.0 { Side::Right } else { Side::Left };
    (first.visible && second.visible && sine.abs() > ON_THE_LINE_SINE).then_some(side)
}
