//! Frames a chosen shot, and changes it for a simpler one if it cannot be framed well.

use super::cost::FAULT;
use super::shot::{self, Framed, Picture, speaks_in};
use crate::framing::Framing;
use reelwright_motion::Sampler;
use reelwright_motion::scene::{Actor, Target};
use reelwright_spec::doc::ShotSize;
use std::ops::Range;

/// Another shot is tried if the best camera costs more than this, and is taken if it saves at least
/// the second.
const GOOD_ENOUGH: f32 = FAULT / 8.0;
const WORTH_CHANGING: f32 = FAULT / 25.0;

/// How many actors of a larger group are tried in its place.
const PART_GROUP_SIZES: [usize; 3] = [4, 3, 2];

/// Returns the framing that was used, and its camera.
pub fn solve(
    sampler: &Sampler,
    wanted: &Framing,
    before: Option<&Framing>,
    frames: &Range<u32>,
    picture: Picture,
) -> (Framing, Framed) {
    let mut best = (
        wanted.clone(),
        shot::solve(sampler, wanted, before, frames, picture),
    );
    if wanted.is_chosen {
        for framing in alternatives(sampler, wanted, frames) {
            let is_last_resort = framing.size == ShotSize::Wide && wanted.size != ShotSize::Wide;
            if best.1.cost
                <= if is_last_resort {
                    FAULT / 2.0
                } else {
                    GOOD_ENOUGH
                }
            {
                break;
            }
            let framed = shot::solve(sampler, &framing, before, frames, picture);
            if framed.cost + WORTH_CHANGING < best.1.cost {
                best = (framing, framed);
            }
        }
    }
    best
}

fn alternatives(sampler: &Sampler, wanted: &Framing, frames: &Range<u32>) -> Vec<Framing> {
    let actors = &sampler.scene.actors;
    let mut alternatives = Vec::new();
    match (&wanted.subjects[..], wanted.over) {
        (_, Some(_)) => alternatives.push(Framing {
            over: None,
            ..wanted.clone()
        }),
        (&[Target::Prop(prop), ..], _) => {
            let handles = |&actor: &usize| {
                actors[actor].holds.iter().any(|hold| {
                    hold.prop == prop
                        && hold.first_frame < frames.end
                        && hold.last_frame >= frames.start
                })
            };
            alternatives.push(Framing::of_actors(
                (0..actors.len()).filter(handles),
                ShotSize::Medium,
            ));
        }
        (&[Target::Actor(only)], _) => {
            // Whoever stands too near to be left out is brought in.
            let at_m = |actor: usize| sampler.position_m(actor, frames.start);
            let others = (0..actors.len()).filter(|&other| {
                other != only
                    && *actors[other].visible.held_at(frames.start)
                    && *actors[other].visible.held_at(frames.end - 1)
            });
            let nearest = others.min_by(|&one, &other| {
                at_m(one)
                    .distance(at_m(only))
                    .total_cmp(&at_m(other).distance(at_m(only)))
            });
            alternatives.extend(nearest.map(|other| {
                Framing::of_actors([only.min(other), only.max(other)], ShotSize::Medium)
            }));
            if wanted.size > ShotSize::Full {
                alternatives.push(Framing {
                    size: ShotSize::Full,
                    ..wanted.clone()
                });
            }
        }
        (subjects, _) => {
            // A frame that is too narrow for a group shows the part of it round whoever matters.
            let nearest_first = nearest_to_speaker_first(sampler, subjects, frames);
            let speaks = |&&actor: &&usize| speaks_in(&actors[actor], frames);
            let counts = nearest_first.iter().filter(speaks).count()..nearest_first.len();
            for count in PART_GROUP_SIZES
                .into_iter()
                .filter(|count| counts.contains(count))
            {
                let mut part = nearest_first[..count].to_vec();
                part.sort_unstable();
                alternatives.push(Framing::of_actors(part, wanted.size));
            }
        }
    }

    // Only those who speak or move must be seen.
    let subjects_that = |is_kept: fn(&Actor, &Range<u32>) -> bool| -> Vec<_> {
        let keeps = |target: &Target| match *target {
            Target::Actor(actor) => is_kept(&actors[actor], frames),
            _ => false,
        };
        wanted.subjects.iter().copied().filter(keeps).collect()
    };
    let busy = subjects_that(speaks_or_moves);
    if busy.len() < wanted.subjects.len() {
        alternatives.push(Framing::chosen(busy, wanted.size));
    }
    let speakers = Framing::chosen(subjects_that(speaks_in), wanted.size);
    if speakers.subjects.len() < wanted.subjects.len() && alternatives.last() != Some(&speakers) {
        alternatives.push(speakers);
    }
    if wanted.size != ShotSize::Wide {
        alternatives.push(Framing::chosen(wanted.subjects.clone(), ShotSize::Wide));
    }
    alternatives.retain(|framing| !framing.subjects.is_empty());
    alternatives
}

/// The actors among `subjects`: those who speak, those who move, and then the others by how near
/// they are to the first.
fn nearest_to_speaker_first(
    sampler: &Sampler,
    subjects: &[Target],
    frames: &Range<u32>,
) -> Vec<usize> {
    let mut actors: Vec<_> = subjects
        .iter()
        .filter_map(|target| match *target {
            Target::Actor(actor) => Some(actor),
            _ => None,
        })
        .collect();
    let idleness = |actor: usize| {
        let actor = &sampler.scene.actors[actor];
        [!speaks_in(actor, frames), !speaks_or_moves(actor, frames)]
    };
    let Some(&first) = actors.iter().min_by_key(|&&actor| idleness(actor)) else {
        return actors;
    };
    let at_m = |actor: usize| sampler.position_m(actor, frames.end - 1);
    let distance_m = |actor: usize| at_m(actor).distance(at_m(first));
    actors.sort_by(|&one, &other| {
        (idleness(one).cmp(&idleness(other))).then(distance_m(one).total_cmp(&distance_m(other)))
    });
    actors
}

fn speaks_or_moves(actor: &Actor, frames: &Range<u32>) -> bool {
    speaks_in(actor, frames) || actor.position_m.at(frames.start) != actor.position_m.at(frames.end)
}
