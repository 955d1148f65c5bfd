//! The limits that multiply: props by their elements, events by their particles, and actors by their frames.

use super::report::Report;
use crate::doc::{Documents, Scene};
use crate::{Code, Diagnostic, limits};

pub(super) fn check(documents: &Documents, report: &mut Report) {
    let mut actor_frames = 0;
    let mut refuse = |path: String, count: u64, limit: u64, noun: &str, help: &str| {
        let message = format!("this comes to {count} {noun}; the limit is {limit}");
        (count > limit)
            .then(|| report.error(Diagnostic::new(Code::TooLarge, path, message).with_help(help)))
            .is_some()
    };
    for (index, scene) in documents.timeline.scenes.iter().enumerate() {
        let path = |key: &str| format!("/documents/timeline/scenes/{index}/{key}");
        let set = documents
            .sets
            .iter()
            .filter(|set| set.id == scene.set)
            .map(|set| set.elements.len());
        let props = scene.props.iter().filter_map(|placed| {
            documents
                .props
                .iter()
                .find(|prop| prop.id == placed.prop_id())
        });
        let elements = set
            .chain(props.map(|prop| prop.elements.len()))
            .sum::<usize>() as u64;
        refuse(
            path("props"),
            elements,
            limits::ELEMENTS,
            "elements in one scene",
            "place fewer props, or simpler ones",
        );
        let (particles, limit) = (
            particles_at_once(scene, documents) as u64,
            limits::SCENE_PARTICLES as u64,
        );
        refuse(
            path("fx"),
            particles,
            limit,
            "particles at once",
            "give events an end with `frames`, or play fewer",
        );
        actor_frames += (scene.actors.len() * documents.timeline.frames_of(scene).len()) as u64;
        let noun = "frames of acting, counting each actor's";
        if refuse(
            path("actors"),
            actor_frames,
            limits::ACTOR_FRAMES,
            noun,
            "split the episode into several jobs",
        ) {
            return;
        }
    }
}

/// The most, if every event that is under way had all its particles in the air.
fn particles_at_once(scene: &Scene, documents: &Documents) -> f32 {
    let mut changes = Vec::new();
    for (event, effect) in scene
        .fx
        .iter()
        .filter_map(|event| Some((event, event.find_in(&documents.fx)?)))
    {
        let (start, hz) = (
            event.start_frame.unwrap_or(scene.start_frame) as f32,
            documents.timeline.fps.0.hz(),
        );
        let births = if effect.looping {
            f32::MAX
        } else {
            effect.duration_sec * hz
        };
        let life = effect
            .emitters
            .iter()
            .map(|emitter| emitter.life_sec.most())
            .fold(0.0, f32::max)
            * hz;
        let most: f32 = effect
            .emitters
            .iter()
            .map(|emitter| emitter.most_at_once(effect))
            .sum();
        // An effect that is past its own limit is reported where it is written.
        let most = if most > limits::EFFECT_PARTICLES {
            0.0
        } else {
            most
        };
        changes.extend([
            (start, most),
            (
                start
                    + event
                        .frames
                        .map_or(births, |frames| births.min(frames as f32))
                    + life,
                -most,
            ),
        ]);
    }
    changes.sort_by(|a, b| a.0.total_cmp(&b.0));
    changes
        .iter()
        .fold((0.0, 0.0f32), |(alive, most), change| {
            (alive + change.1, most.max(alive + change.1))
        })
        .1
}
