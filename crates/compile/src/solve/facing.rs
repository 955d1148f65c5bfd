//! Turns a facing that names targets into an angle for each frame.
//!
//! A *facing* is the yaw at which an actor stands. The keys give a goal angle on each frame, and
//! the actor eases round to the goal whenever the difference exceeds a dead zone (the *slack*).

use crate::facing::Facing;
use glam::Vec3;
use reelwright_motion::Sampler;
use reelwright_motion::keys::Track;
use reelwright_motion::scene::Target;
use reelwright_util::math::heading;
use reelwright_util::math::{lerp_deg, smoothstep, wrap_deg, yaw_deg_of};

/// A turn takes this long, and a second more for each `TURN_DEG_PER_SEC`.
const TURN_SEC: f32 = 0.22;
const TURN_DEG_PER_SEC: f32 = 420.0;
/// An actor who stands still lets a target drift this far before shuffling round to it.
const STANDING_SLACK_DEG: f32 = 14.0;
/// A new key starts a turn for any difference larger than this.
const NEW_KEY_SLACK_DEG: f32 = 0.5;
/// A change of more than this between two frames is turned to, and not simply followed.
const JUMP_DEG: f32 = 8.0;
/// The share of an action's error of angle that is left after each frame.
const KEPT_ERROR_SHARE: f32 = 0.8;
/// A target that is nearer than this along the floor lies in no direction.
const MIN_DISTANCE_M: f32 = 1e-4;

#[derive(Clone, Copy)]
struct Turn {
    start_frame: u32,
    length_sec: f32,
    from_deg: f32,
}

/// An angle for each frame of the scene. Returns `None` for a scene with no frames.
pub(super) fn solve(sampler: &Sampler, actor: usize, track: &Track<Facing>) -> Option<Track<f32>> {
    let scene = sampler.scene;
    let frames = scene.frames.clone();
    let wanted_deg = |frame| wanted_deg(sampler, actor, track, frame);

    let mut angle_deg = frames.clone().find_map(wanted_deg).unwrap_or(0.0);
    let mut goal_deg = angle_deg;
    let mut turn: Option<Turn> = None;
    let mut planned_error_deg: Option<f32> = None;
    let mut angles_deg = Vec::with_capacity(frames.len());
    for frame in frames.clone() {
        let last_goal_deg = goal_deg;
        goal_deg = wanted_deg(frame).unwrap_or(last_goal_deg);
        let off_deg = wrap_deg(goal_deg - angle_deg).abs();
        let has_goal_jumped = wrap_deg(goal_deg - last_goal_deg).abs() > JUMP_DEG;

        let span = track.span_at(frame);
        if matches!(span.from, Facing::Planned(_) | Facing::Riding(..)) {
            // An action only estimates the angle that it starts from, so any error dies away.
            let error_deg = planned_error_deg.map_or(wrap_deg(angle_deg - goal_deg), |error_deg| {
                error_deg * KEPT_ERROR_SHARE
            });
            planned_error_deg = Some(if error_deg.abs() < NEW_KEY_SLACK_DEG {
                0.0
            } else {
                error_deg
            });
            angle_deg = goal_deg + error_deg;
            turn = None;
            angles_deg.push(wrap_deg(angle_deg));
            continue;
        }
        planned_error_deg = None;
        let is_keyed_turn =
            matches!((span.from, span.to), (Facing::Deg(from), Facing::Deg(to)) if from != to);
        let is_new_key = track
            .keys()
            .binary_search_by_key(&frame, |key| key.frame)
            .is_ok();
        let is_walking = step_m(sampler, actor, frame) != Vec3::ZERO;
        let slack_deg = if is_new_key {
            NEW_KEY_SLACK_DEG
        } else if is_keyed_turn {
            // The author timed this turn, so it is followed however fast it goes.
            180.0
        } else if is_walking {
            JUMP_DEG
        } else {
            STANDING_SLACK_DEG
        };

        let must_restart = has_goal_jumped && (is_new_key || !is_keyed_turn);
        if must_restart || (turn.is_none() && off_deg > slack_deg) {
            turn = Some(Turn {
                start_frame: frame,
                length_sec: TURN_SEC + off_deg / TURN_DEG_PER_SEC,
                from_deg: angle_deg,
            });
        }

        // The goal is reckoned from where the actor now faces, so that a goal which drifts past
        // its back does not reverse the turn.
        let unwrapped_goal_deg = angle_deg + wrap_deg(goal_deg - angle_deg);
        if let Some(Turn {
            start_frame,
            length_sec,
            from_deg,
        }) = turn
        {
            let progress = smoothstep(0.0, length_sec, scene.seconds_between(start_frame, frame));
            angle_deg = from_deg + (unwrapped_goal_deg - from_deg) * progress;
            turn = turn.filter(|_| progress < 1.0);
        } else if is_keyed_turn || is_walking {
            angle_deg = unwrapped_goal_deg;
        }
        angles_deg.push(wrap_deg(angle_deg));
    }
    Track::from_samples(frames.start, &angles_deg)
}

/// The goal angle on a frame. `None` if there is no direction, as when travel has stopped.
fn wanted_deg(sampler: &Sampler, actor: usize, track: &Track<Facing>, frame: u32) -> Option<f32> {
    let position_m = |actor| sampler.position_m(actor, frame);
    let span = track.span_at(frame);
    let direction_m = match (*span.from, *span.to) {
        (Facing::Deg(from), Facing::Deg(to)) => return Some(lerp_deg(from, to, span.fraction)),
        (Facing::Deg(angle_deg) | Facing::Planned(angle_deg), _) => return Some(angle_deg),
        (Facing::Riding(element, offset_deg), _) => {
            let placed = sampler.element(element, frame);
            placed
                .world_from_element
                .transform_vector3(heading(offset_deg, 0.0))
        }
        (Facing::Travel, _) => step_m(sampler, actor, frame),
        (Facing::Toward(Target::Actor(other)), _) => position_m(other) - position_m(actor),
        (Facing::Toward(target), _) => sampler.target_m(target, frame) - position_m(actor),
    };
    (direction_m.with_y(0.0).length() > MIN_DISTANCE_M).then(|| yaw_deg_of(direction_m))
}

/// How far along the floor an actor goes between this frame and the next.
fn step_m(sampler: &Sampler, actor: usize, frame: u32) -> Vec3 {
    let position_m = &sampler.scene.actors[actor].position_m;
    (position_m.at(frame + 1) - position_m.at(frame)).with_y(0.0)
}
