//! Checks the limits on a scene's totals: elements (single objects) in its set and props, live
//! particles, and actors times frames.

use super::scope::Episode;
use crate::paths;
use reelwright_motion::scene::EffectEvent;
use reelwright_spec::{Code, Diagnostic, Report, limits};

fn too_large(path: String, count: u64, limit: u64, noun: &str, help: &str) -> Diagnostic {
    let message = format!("this comes to {count} {noun}; the limit is {limit}");
    Diagnostic::new(Code::TooLarge, path, message).with_help(help)
}

/// `count` is the number of elements in the scene's set and all of its props.
pub(super) fn check_elements(count: usize, scene_path: &str, report: &mut Report) {
    if count as u64 > limits::ELEMENTS {
        let help = "place fewer props, or simpler ones";
        report.error(too_large(
            format!("{scene_path}/props"),
            count as u64,
            limits::ELEMENTS,
            "elements in one scene",
            help,
        ));
    }
}

pub(super) fn check_particles(
    events: &[EffectEvent],
    frames_per_sec: f32,
    scene_path: &str,
    report: &mut Report,
) {
    let count = peak_particle_count(events, frames_per_sec) as u64;
    let limit = limits::SCENE_PARTICLES as u64;
    if count > limit {
        let help = "give events an end with `frames`, or play fewer";
        report.error(too_large(
            format!("{scene_path}/fx"),
            count,
            limit,
            "particles at once",
            help,
        ));
    }
}

/// Sums actors times frames over the scenes, and reports the scene that exceeds the limit.
pub(super) fn check_acting(episode: &Episode, report: &mut Report) {
    let mut actor_frames = 0;
    for (index, scene) in episode.timeline.scenes.iter().enumerate() {
        actor_frames += (scene.actors.len() * episode.schedule.scene_frames(index).len()) as u64;
        if actor_frames > limits::ACTOR_FRAMES {
            let path = format!("{}/actors", paths::scene(index));
            let noun = "frames of acting, counting each actor's";
            let help = "split the episode into several jobs";
            return report.error(too_large(
                path,
                actor_frames,
                limits::ACTOR_FRAMES,
                noun,
                help,
            ));
        }
    }
}

/// An upper bound on live particles, by a sweep over time. Each event counts at its peak from its
/// start until its last particle dies.
fn peak_particle_count(events: &[EffectEvent], frames_per_sec: f32) -> f32 {
    let mut changes = Vec::new();
    for event in events {
        let effect = &event.effect;
        let count = effect.max_at_once();
        // An effect that is past its own limit is reported where it is written.
        if count > limits::EFFECT_PARTICLES {
            continue;
        }
        let mut emitting_frames = if effect.looping {
            f32::MAX
        } else {
            effect.duration_sec * frames_per_sec
        };
        if let Some(frames) = event.emitting_frames {
            emitting_frames = emitting_frames.min(frames as f32);
        }
        let lives_sec = effect.emitters.iter().map(|emitter| emitter.life_sec.max());
        let life_frames = lives_sec.fold(0.0, f32::max) * frames_per_sec;

        let start_frame = event.start_frame as f32;
        changes.push((start_frame, count));
        changes.push((start_frame + emitting_frames + life_frames, -count));
    }
    changes.sort_by(|(first_frame, _), (second_frame, _)| first_frame.total_cmp(second_frame));

    let mut alive = 0.0;
    let mut peak = 0.0f32;
    for (_, change) in changes {
        alive += change;
        peak = peak.max(alive);
    }
    peak
}
