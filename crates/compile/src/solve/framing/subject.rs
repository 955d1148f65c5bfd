//! What a shot of each size must keep in frame of a subject, as bounding spheres.
//!
//! Lengths in `_HEADS` are multiples of the height of the actor's head, and those in `_HALF_WIDTHS`
//! are multiples of half the width of its shoulders.

use super::sizes::rules_for;
use glam::Vec3;
use reelwright_motion::Sampler;
use reelwright_motion::sample::Body;
use reelwright_motion::scene::Target;
use reelwright_motion::scene::{Actor, Scene};
use reelwright_spec::doc::ShotSize;
use reelwright_spec::doc::Verb;

/// A point is framed as if it were an object this tall.
const POINT_EXTENT_M: f32 = 0.7;
const MIN_EXTENT_M: f32 = 0.02;

/// The frame's height for the closer sizes, and the least that it is for the wider ones.
const EXTREME_CLOSE_FRAME_HEADS: f32 = 1.3;
const CLOSE_FRAME_HEADS: f32 = 2.7;
const TIGHT_FRAME_HEADS: f32 = 1.9;
const MIN_FRAME_HEADS: f32 = 3.4;
/// The fraction of the frame's height that lies between the eyes and the hips in a medium shot.
const MEDIUM_FRACTION: f32 = 0.62;
/// The fraction of the frame's height that a figure fills.
const FULL_FRACTION: f32 = 0.92;
const WIDE_FRACTION: f32 = 0.52;

/// The balls that stand for the parts of a body. The one at the crown leaves room for hair and a
/// hat.
const FACE_RADIUS_HEADS: f32 = 0.5;
const FACE_FRACTION_TOWARD_EYES: f32 = 0.3;
const CROWN_RADIUS_HEADS: f32 = 0.58;
const CROWN_RISE_HEADS: f32 = 0.26;
const FEATURES_RADIUS_HEADS: f32 = 0.44;
const FEATURES_DROP_HEADS: f32 = 0.1;
const FOOT_RADIUS_HEADS: f32 = 0.18;
const HIPS_RADIUS_HALF_WIDTHS: f32 = 1.6;
const CHEST_RADIUS_HALF_WIDTHS: f32 = 1.4;

#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub centre_m: Vec3,
    pub radius_m: f32,
}

impl Ball {
    fn new(centre_m: Vec3, radius_m: f32) -> Ball {
        Ball { centre_m, radius_m }
    }
}

/// One subject on one frame, in world space.
pub(super) struct Subject {
    /// Its index in the scene, if it is an actor.
    pub actor: Option<usize>,
    /// An actor's eyes, or the middle of an object.
    pub anchor_m: Vec3,
    /// The direction in which the subject faces, if it has a front.
    pub forward: Option<Vec3>,
    /// The spheres that must be in frame.
    pub kept: Vec<Ball>,
    /// The height of the frame at the subject, for the size that was asked for.
    pub frame_height_m: f32,
    /// A point on the floor under the subject, if the shot is wide enough to show the floor.
    pub floor_m: Option<Vec3>,
}

impl Subject {
    pub fn at(sampler: &Sampler, target: Target, size: ShotSize, frame: u32) -> Subject {
        match target {
            Target::Actor(index) => {
                let actor = &sampler.scene.actors[index];
                let body = sampler.body(index, frame_seen(sampler.scene, actor, frame));
                Subject::of_actor(index, &body, actor.figure.height_m, size)
            }
            Target::Element(index) => {
                let placed = sampler.element(index, frame);
                let world_from_element = placed.world_from_element;
                let corners = placed.own_bounds.corners_m().map(|corner_m| {
                    Ball::new(world_from_element.transform_point3(corner_m.as_vec3()), 0.0)
                });
                // A long, low object is framed by half of its length.
                let size_m = placed.bounds.size_m();
                let extent_m = size_m.y.max(size_m.max_element() / 2.0) as f32;
                Subject {
                    forward: Some(world_from_element.transform_vector3(Vec3::Z)),
                    ..Subject::of_object(
                        placed.bounds.centre_m().as_vec3(),
                        corners.into(),
                        extent_m,
                        size,
                    )
                }
            }
            Target::Prop(index) => {
                let prop = &sampler.scene.props[index].prop;
                let middle_m = sampler.target_m(target, frame) - Vec3::Y * prop.top_m.y / 2.0;
                let radius_m = prop.half_width_m.max(prop.top_m.y / 2.0);
                Subject::of_object(
                    middle_m,
                    vec![Ball::new(middle_m, radius_m)],
                    2.0 * radius_m,
                    size,
                )
            }
            Target::PointM(_) | Target::Camera => {
                let point_m = sampler.target_m(target, frame);
                Subject::of_object(point_m, vec![Ball::new(point_m, 0.0)], POINT_EXTENT_M, size)
            }
        }
    }

    fn of_object(anchor_m: Vec3, kept: Vec<Ball>, extent_m: f32, size: ShotSize) -> Subject {
        Subject {
            actor: None,
            anchor_m,
            forward: None,
            kept,
            frame_height_m: extent_m.max(MIN_EXTENT_M) * rules_for(size).object_margin,
            floor_m: None,
        }
    }

    fn of_actor(index: usize, body: &Body, height_m: f32, size: ShotSize) -> Subject {
        let head_m = body.head_size_m;
        let face = Ball::new(
            body.head_m.lerp(body.eye_m, FACE_FRACTION_TOWARD_EYES),
            head_m * FACE_RADIUS_HEADS,
        );
        let crown = Ball::new(
            body.head_m + body.up * head_m * CROWN_RISE_HEADS,
            head_m * CROWN_RADIUS_HEADS,
        );

        let kept = match size {
            ShotSize::ExtremeClose => {
                let centre_m =
                    body.head_m.lerp(body.eye_m, 0.5) - body.up * head_m * FEATURES_DROP_HEADS;
                vec![Ball::new(centre_m, head_m * FEATURES_RADIUS_HEADS)]
            }
            ShotSize::Tight | ShotSize::Close | ShotSize::Medium => vec![face, crown],
            ShotSize::Full | ShotSize::Wide => {
                let hips = Ball::new(body.hips_m, body.half_width_m * HIPS_RADIUS_HALF_WIDTHS);
                let chest = Ball::new(body.neck_m, body.half_width_m * CHEST_RADIUS_HALF_WIDTHS);
                let [first_foot, second_foot] = body
                    .feet_m
                    .map(|foot_m| Ball::new(foot_m, head_m * FOOT_RADIUS_HEADS));
                vec![face, crown, hips, chest, first_foot, second_foot]
            }
        };

        let least_frame_m = MIN_FRAME_HEADS * head_m;
        let frame_height_m = match size {
            ShotSize::ExtremeClose => EXTREME_CLOSE_FRAME_HEADS * head_m,
            ShotSize::Tight => TIGHT_FRAME_HEADS * head_m,
            ShotSize::Close => CLOSE_FRAME_HEADS * head_m,
            ShotSize::Medium => {
                (body.eye_m.distance(body.hips_m) / MEDIUM_FRACTION).max(least_frame_m)
            }
            ShotSize::Full => {
                let top_m = crown.centre_m.y + crown.radius_m;
                let bottom_m = body.feet_m[0].y.min(body.feet_m[1].y);
                ((top_m - bottom_m) / FULL_FRACTION).max(least_frame_m)
            }
            ShotSize::Wide => height_m / WIDE_FRACTION,
        };

        Subject {
            actor: Some(index),
            anchor_m: body.eye_m,
            forward: Some(body.forward),
            kept,
            frame_height_m,
            floor_m: (size <= ShotSize::Full).then_some(body.feet_m[0]),
        }
    }
}

/// Someone who is about to `enter` is framed where it will come in.
fn frame_seen(scene: &Scene, actor: &Actor, frame: u32) -> u32 {
    let step = scene.settings.steps.character_step;
    let mut entrances = actor
        .actions
        .iter()
        .filter(|action| action.verb == Verb::Enter && action.frames.end > frame);
    let is_waiting = !actor.visible.held_at(scene.drawing_frame(frame));
    let appearance = || {
        actor
            .visible
            .keys()
            .iter()
            .find(|key| key.value && key.frame + step > frame)
    };
    match is_waiting && entrances.next().is_some() {
        true => appearance().map_or(frame, |key| key.frame + step),
        false => frame,
    }
}

/// The subjects that set a shot's size and height: its actors, if it has any.
pub(super) fn leading(subjects: &[Subject]) -> impl Iterator<Item = &Subject> {
    let has_actors = subjects.iter().any(|subject| subject.actor.is_some());
    subjects
        .iter()
        .filter(move |subject| subject.actor.is_some() == has_actors)
}
