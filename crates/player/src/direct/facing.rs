//! Turns a facing that names targets into an angle for each frame.

use crate::scene::Playing;
use reelwright_spec::track::Track;
use reelwright_spec::value::{Facing, Target};
use reelwright_util::math::{lerp_deg, smoothstep, wrap_deg, yaw_deg_of};

/// A turn takes this long, and a second more for each so many degrees.
const TURN_SEC: f32 = 0.22;
const TURN_DEG_PER_SEC: f32 = 420.0;
/// Someone standing still lets a target drift this far before shuffling round to it.
const SLACK_DEG: f32 = 14.0;
/// A change of more than this between two frames is turned to, rather than simply followed.
const JUMP_DEG: f32 = 8.0;

/// None for a track that is all angles already.
pub fn resolve(playing: &Playing, index: usize, track: &Track<Facing>) -> Option<Track<Facing>> {
    if track
        .keys()
        .iter()
        .all(|key| matches!(key.value, Facing::Deg(_)))
    {
        return None;
    }
    let (actor, frames) = (
        &playing.scene.actors[index],
        playing.scene.start_frame..playing.plan.end_frame,
    );
    let step_m = |frame: u32| {
        (actor.position_m.point_at(frame + 1) - actor.position_m.point_at(frame)).with_y(0.0)
    };
    let wanted_deg = |frame: u32| {
        let way_m = match track.span_at(frame) {
            (Facing::Deg(from), Facing::Deg(to), share) => {
                return Some(lerp_deg(*from, *to, share));
            }
            (Facing::Deg(angle_deg), ..) => return Some(*angle_deg),
            (Facing::Travel, ..) => step_m(frame),
            (Facing::Toward(Target::Actor(id)), ..) => {
                playing.own_state(playing.actor_index(id), frame).position_m
                    - playing.own_state(index, frame).position_m
            }
            (Facing::Toward(target), ..) => {
                playing.target_m(target, frame) - playing.own_state(index, frame).position_m
            }
        };
        (way_m.with_y(0.0).length() > 1e-4).then(|| yaw_deg_of(way_m))
    };
    let mut angle_deg = frames.clone().find_map(wanted_deg).unwrap_or(0.0);
    // The turn in progress: its first frame, its length, and the angle that it began at.
    let (mut turn, mut goal_deg) = (None::<(u32, f32, f32)>, angle_deg);
    let mut angles = Vec::with_capacity(frames.len());
    for frame in frames.clone() {
        let before_deg = std::mem::replace(&mut goal_deg, 0.0);
        goal_deg = wanted_deg(frame).unwrap_or(before_deg);
        let (off_deg, jumped) = (
            wrap_deg(goal_deg - angle_deg).abs(),
            wrap_deg(goal_deg - before_deg).abs() > JUMP_DEG,
        );
        let keyed =
            matches!(track.span_at(frame), (Facing::Deg(from), Facing::Deg(to), _) if from != to);
        let is_new_key = track.keys().iter().any(|key| key.frame == frame);
        let follows = keyed || step_m(frame) != glam::Vec3::ZERO;
        if (jumped && (is_new_key || !keyed))
            || (turn.is_none()
                && off_deg
                    > if is_new_key {
                        0.5
                    } else if follows {
                        JUMP_DEG.max(180.0 * f32::from(keyed))
                    } else {
                        SLACK_DEG
                    })
        {
            turn = Some((frame, TURN_SEC + off_deg / TURN_DEG_PER_SEC, angle_deg));
        }
        if let Some((start, length_sec, from_deg)) = turn {
            let share = smoothstep(0.0, length_sec, playing.seconds(start, frame));
            // The goal is reckoned from where the turn has got to, so that one that drifts past behind does not flip it.
            angle_deg = from_deg + (angle_deg + wrap_deg(goal_deg - angle_deg) - from_deg) * share;
            turn = turn.filter(|_| share < 1.0);
        } else if follows {
            angle_deg += wrap_deg(goal_deg - angle_deg);
        }
        angles.push(Facing::Deg(wrap_deg(angle_deg)));
    }
    Track::sampled(frames.start, angles)
}
