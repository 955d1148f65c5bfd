//! Warns of a line of dialogue whose speaker is off screen or hidden.

use super::notes::{Notes, describe, is_in_frame};
use crate::solve::samples::spread_over;
use crate::solve::sight::{Obstacle, Obstacles, actors_near_sight_line, face_points_m};
use reelwright_spec::doc::Allowance;
use reelwright_spec::doc::Verb;
use std::collections::BTreeMap;

/// A long line is judged on about this many of its frames.
const SAMPLES_PER_LINE: usize = 24;
/// A face is hidden when this many of its four points are.
const HIDDEN_POINTS: usize = 3;

/// The sampled frames on which a speaker is unseen in one way.
struct Unseen {
    frames: Vec<u32>,
    /// The reason on the first of those frames, worded for the message.
    description: String,
}

/// Checks each line of the actor at `index`. A cut to a listener is ordinary, so a line gets a
/// warning only if its speaker is unseen on most of the sampled frames.
pub(super) fn check(index: usize, notes: &mut Notes) {
    let sampler = notes.sampler;
    let actor = &sampler.scene.actors[index];
    let shown = &sampler.scene.frames;
    for line in &actor.lines {
        let heard = line.frames.start.max(shown.start)..line.frames.end.min(shown.end);
        let samples = spread_over(&heard, SAMPLES_PER_LINE);

        let mut by_fault = BTreeMap::new();
        for &frame in &samples {
            if let Some((fault, description)) = fault_at(notes, index, frame)
                && !notes.allows(fault, frame, &[&actor.origin, &line.origin])
            {
                let unseen = by_fault.entry(fault).or_insert(Unseen {
                    frames: Vec::new(),
                    description,
                });
                unseen.frames.push(frame);
            }
        }

        let unseen_count: usize = by_fault.values().map(|unseen| unseen.frames.len()).sum();
        let commonest = by_fault
            .into_iter()
            .max_by_key(|(_, unseen)| unseen.frames.len());
        if let Some((fault, unseen)) = commonest
            && 2 * unseen_count > samples.len()
        {
            let message = format!(
                "`{}` speaks {} on {} of the shot `{}`",
                actor.id,
                unseen.description,
                describe(&unseen.frames),
                sampler.scene.shot_at(unseen.frames[0]).id
            );
            notes.warn(
                fault,
                &line.origin.path,
                message,
                "move the camera or the actor",
            );
        }
    }
}

fn fault_at(notes: &mut Notes, actor: usize, frame: u32) -> Option<(Allowance, String)> {
    let sampler = notes.sampler;
    let camera = sampler.camera(frame);
    let speaker = notes.body(actor, frame);
    // Someone who has yet to `enter`, or who has gone, is heard from outside.
    let mut actions = sampler.scene.actors[actor].actions.iter();
    if !speaker.visible && actions.any(|action| matches!(action.verb, Verb::Enter | Verb::Exit)) {
        return None;
    }
    if !is_in_frame(&speaker, &camera) {
        return Some((Allowance::SpeakerOffScreen, "off screen".into()));
    }

    let mut others = actors_near_sight_line(sampler, frame, camera.position_m, &speaker);
    others.retain(|&other| other != actor);
    let bodies = Vec::from_iter(others.iter().map(|&other| notes.body(other, frame)));
    let placing = sampler.tracked_placing(frame);
    let obstacles = Obstacles {
        placing: &placing,
        bodies: &bodies,
    };
    let face_m = face_points_m(&speaker, camera.position_m);
    let mut found = face_m
        .into_iter()
        .filter_map(|point_m| obstacles.between(camera.position_m, point_m, None));
    let id = match found.nth(HIDDEN_POINTS - 1)? {
        Obstacle::Element(id) => id,
        Obstacle::Actor(other) => &sampler.scene.actors[others[other]].id,
    };
    Some((Allowance::SpeakerHidden, format!("hidden by `{id}`")))
}
