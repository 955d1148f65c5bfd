//! Warns of an actor who walks through another.

use super::notes::{Notes, describe};
use glam::{Vec3, Vec3Swizzles};
use reelwright_spec::doc::Allowance;
use std::collections::BTreeMap;

/// Two bodies are in each other when their middles are closer than this share of their two half
/// widths. People who embrace are not.
const OVERLAP_SHARE: f32 = 0.5;

/// An actor on one frame.
struct Standing {
    actor: usize,
    position_m: Vec3,
    is_walking: bool,
}

pub(super) fn check(notes: &mut Notes) {
    let sampler = notes.sampler;
    let scene = sampler.scene;
    let widest_m = scene
        .actors
        .iter()
        .map(|actor| actor.figure.half_width_m())
        .fold(0.0, f32::max);
    let mut frames_by_pair = BTreeMap::<[usize; 2], Vec<u32>>::new();
    for frame in scene
        .frames
        .clone()
        .step_by(scene.settings.steps.character_step as usize)
    {
        let is_walking = |actor: usize| {
            let track = &scene.actors[actor].position_m;
            track.at(frame) != track.at(frame + 1)
                && sampler.plan.travels[actor].footing(frame).is_some()
        };
        if !(0..scene.actors.len()).any(is_walking) {
            continue;
        }
        // Sorted across the set, each needs comparing only with its neighbours.
        let present =
            (0..scene.actors.len()).filter(|&actor| *scene.actors[actor].visible.held_at(frame));
        let mut all: Vec<_> = present
            .map(|actor| Standing {
                actor,
                position_m: sampler.position_m(actor, frame),
                is_walking: is_walking(actor),
            })
            .collect();
        all.sort_by(|one, other| one.position_m.x.total_cmp(&other.position_m.x));
        for (index, one) in all.iter().enumerate() {
            let mut neighbours = all[index + 1..]
                .iter()
                .take_while(|other| other.position_m.x - one.position_m.x < widest_m);
            if let Some(other) = neighbours.find(|other| overlap(notes, one, other, frame)) {
                let pair = if one.is_walking {
                    [one.actor, other.actor]
                } else {
                    [other.actor, one.actor]
                };
                frames_by_pair.entry(pair).or_default().push(frame);
            }
        }
    }

    for ([walker, other], frames) in frames_by_pair {
        let [walker, other] = [walker, other].map(|actor| &scene.actors[actor]);
        let message = format!(
            "`{}` walks through `{}` on {}",
            walker.id,
            other.id,
            describe(&frames)
        );
        notes.warn(
            Allowance::ThroughActor,
            &format!("{}/positionM", walker.origin.path),
            message,
            "add a key that goes round",
        );
    }
}

fn overlap(notes: &Notes, one: &Standing, other: &Standing, frame: u32) -> bool {
    let sampler = notes.sampler;
    let [first, second] = [one, other].map(|each| &sampler.scene.actors[each.actor]);
    let offset_m = other.position_m - one.position_m;
    let is_on_the_floor =
        |each: &Standing| sampler.own_state(each.actor, frame).float_weight == 0.0;
    (one.is_walking || other.is_walking)
        && offset_m.xz().length()
            < (first.figure.half_width_m() + second.figure.half_width_m()) * OVERLAP_SHARE
        && offset_m.y < first.figure.height_m
        && -offset_m.y < second.figure.height_m
        && is_on_the_floor(one)
        && is_on_the_floor(other)
        && !notes.allows(
            Allowance::ThroughActor,
            frame,
            &[&first.origin, &second.origin],
        )
}
