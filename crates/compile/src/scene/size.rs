//! Checks the limits on a scene's totals: elements (single objects) in its set and props, live
//! particles and shapes of light, an actor's cues at once, and actors times frames.

use super::scope::Episode;
use crate::paths;
use reelwright_motion::scene::{Actor, EffectEvent};
use reelwright_spec::doc::Effect;
use reelwright_spec::{Code, Diagnostic, Report, limits};
use std::ops::Range;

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
    let particles = peak_count(events, frames_per_sec, Effect::max_at_once);
    let shapes = peak_count(events, frames_per_sec, light_shapes_at_once);
    let counts = [
        (
            particles,
            limits::SCENE_PARTICLES as u64,
            "particles at once",
        ),
        (
            shapes,
            limits::LIGHT_SHAPES,
            "glows, beams and shockwaves at once",
        ),
    ];
    for (count, limit, noun) in counts {
        if count > limit {
            let help = "give events an end with `frames`, or play fewer";
            return report.error(too_large(
                format!("{scene_path}/fx"),
                count,
                limit,
                noun,
                help,
            ));
        }
    }
}

fn light_shapes_at_once(effect: &Effect) -> f32 {
    let emitters = effect.emitters.iter();
    let shapes = emitters.filter(|emitter| !emitter.kind.has_particles());
    shapes.map(|emitter| emitter.max_at_once(effect)).sum()
}

/// Checks how many of a scene's actors are 3D figures, and how many cues each has at once.
pub(super) fn check_actors(actors: &[Actor], scene_path: &str, report: &mut Report) {
    let is_figure = |actor: &&Actor| actor.figure.is_solid();
    let figure_count = actors.iter().filter(is_figure).count();
    if figure_count > limits::FIGURES {
        report.error(too_large(
            format!("{scene_path}/actors"),
            figure_count as u64,
            limits::FIGURES as u64,
            "3D figures in one scene",
            "draw the crowd with the flat rig `biped_toon.v1`",
        ));
    }
    for actor in actors {
        check_cues(actor, report);
    }
}

fn check_cues(actor: &Actor, report: &mut Report) {
    let counts = [
        ("gestures", most_at_once(&actor.gestures, |cue| &cue.frames)),
        ("speech", most_at_once(&actor.lines, |line| &line.frames)),
        ("floats", most_at_once(&actor.floats, |float| &float.frames)),
        ("gaits", most_at_once(&actor.gaits, |spell| &spell.frames)),
    ];
    for (key, count) in counts {
        let path = format!("{}/{key}", actor.origin.path);
        if count > limits::CUES_AT_ONCE && !report.overlaps_repair(&path) {
            let help = "look at the `startFrame` and the `frames` of each";
            report.error(too_large(
                path,
                count,
                limits::CUES_AT_ONCE,
                "of them at once",
                help,
            ));
        }
    }
}

fn most_at_once<Cue>(cues: &[Cue], frames_of: impl Fn(&Cue) -> &Range<u32>) -> u64 {
    let spans = cues.iter().map(frames_of);
    peak(spans.map(|frames| (frames.start as f32..frames.end as f32, 1.0)))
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

/// An upper bound on what `count_of` counts. Each event counts at its peak from its start until its
/// last particle dies.
fn peak_count(events: &[EffectEvent], frames_per_sec: f32, count_of: fn(&Effect) -> f32) -> u64 {
    let mut spans = Vec::new();
    for event in events {
        let effect = &event.effect;
        // An effect that is past its own limit is reported where it is written.
        if effect.max_at_once() > limits::EFFECT_PARTICLES {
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
        let end_frame = start_frame + emitting_frames + life_frames;
        spans.push((start_frame..end_frame, count_of(effect)));
    }
    peak(spans)
}

/// The highest sum of the counts whose spans of frames overlap, by a sweep over time.
fn peak(spans: impl IntoIterator<Item = (Range<f32>, f32)>) -> u64 {
    let mut changes = Vec::new();
    for (frames, count) in spans {
        changes.push((frames.start, count));
        changes.push((frames.end, -count));
    }
    // On one frame, what ends goes before what starts.
    changes.sort_by(
        |(first_frame, first_change), (second_frame, second_change)| {
            (first_frame.total_cmp(second_frame)).then(first_change.total_cmp(second_change))
        },
    );

    let mut alive = 0.0;
    let mut peak = 0.0f32;
    for (_, change) in changes {
        alive += change;
        peak = peak.max(alive);
    }
    peak as u64
}
