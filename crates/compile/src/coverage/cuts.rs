//! Chooses the frames to cut on.
//!
//! Each event proposes a cut, with a priority. Proposals are taken from the highest down, and one
//! that is too near a cut that has been taken is passed over.

use super::events::{Events, Spoken, feeling_at, overlap};
use glam::Vec3;
use reelwright_util::Seed;
use std::collections::BTreeMap;
use std::ops::Range;

/// No shot is shorter than the first, and one that is cut to for a move or a line is at least the
/// second or the third.
const SHORTEST_SEC: f32 = 1.05;
const SHORTEST_FOR_MOVE_SEC: f32 = 1.9;
const SHORTEST_FOR_LINE_SEC: f32 = 2.3;
/// A line that is this long, or is strongly felt, is worth a shorter shot before it.
const WEIGHTY_LINE_SEC: f32 = 3.5;
const SHORTEST_FOR_WEIGHTY_LINE_SEC: f32 = 1.45;
/// A cut comes this long before a line, and this long into a move.
const BEFORE_LINE_SEC: f32 = 0.17;
const INTO_MOVE_SEC: f32 = 0.25;
/// Someone who appears in the open does so this long before the cut to them, and someone who
/// vanishes, this long after the cut away.
const AFTER_APPEARING_SEC: f32 = 0.25;
const BEFORE_VANISHING_SEC: f32 = 1.1;
/// A move that is shorter than this is covered by the shot that it falls in.
const MIN_WALK_M: f32 = 0.6;
/// A speech that is longer than this gets a shot of a listener in each stretch of this length.
const LONG_SPEECH_SEC: f32 = 6.0;
const REACTION_SEC: f32 = 1.6;
/// Where in its stretch a reaction is tried.
const REACTION_PLACES: [f32; 5] = [0.55, 0.45, 0.65, 0.35, 0.25];
/// Lines of one speaker that are closer together than this are one speech.
const SAME_SPEECH_SEC: f32 = 1.0;
/// An insert, which is a close shot of a prop, starts and ends this long from its being taken.
const INSERT_SEC: [f32; 2] = [0.6, 0.6];
/// A shot away from the speaker takes at most this share of any line.
const MAX_AWAY_SHARE: f32 = 0.34;
/// With nothing better to cut on, a long line or a long walk is cut this often.
const FILLER_SEC: f32 = 4.0;
/// A feeling is worth a cut of its own from this strength.
const STRONG_FEELING: f32 = 0.5;

/// The priorities of proposals. Those of lines rise from theirs with feeling, length and chance.
const REACTION: f32 = 12.0;
const INSERT: f32 = 11.0;
const WALK: f32 = 9.0;
const LINE: f32 = 4.0;
const POSTURE: f32 = 5.5;
const FEELING: f32 = 4.5;
const ARRIVAL: f32 = 3.0;
const FILLER: f32 = 1.0;

/// What a shot is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Purpose {
    /// Whatever happens in it.
    Follow,
    /// It shows where everyone is.
    Establish,
    /// Someone who listens to the actor with this index.
    Reaction(usize),
    /// The prop with this index, as it is taken at this point.
    Insert(usize, Vec3),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    pub purpose: Purpose,
    /// For choices that are a matter of taste. It does not depend on the cut's frame.
    pub seed: Seed,
}

struct Proposal {
    frame: u32,
    /// The frame of the cut back, if the shot is a cutaway.
    return_frame: Option<u32>,
    priority: f32,
    shortest_sec: f32,
    cut: Cut,
}

impl Proposal {
    fn new(frame: u32, priority: f32, shortest_sec: f32, seed: Seed) -> Proposal {
        Proposal {
            frame,
            return_frame: None,
            priority,
            shortest_sec,
            cut: Cut {
                purpose: Purpose::Follow,
                seed,
            },
        }
    }

    fn cutaway(frames: Range<u32>, priority: f32, purpose: Purpose, seed: Seed) -> Proposal {
        Proposal {
            frame: frames.start,
            return_frame: Some(frames.end),
            priority,
            shortest_sec: SHORTEST_SEC,
            cut: Cut { purpose, seed },
        }
    }
}

/// The cuts by their frames. The first is at the start of `frames`.
pub(super) fn choose(events: &Events, frames: &Range<u32>) -> BTreeMap<u32, Cut> {
    let scene = events.scene;
    let purpose = if frames.start == scene.frames.start {
        Purpose::Establish
    } else {
        Purpose::Follow
    };
    let mut cuts = BTreeMap::from([(
        frames.start,
        Cut {
            purpose,
            seed: Seed(0),
        },
    )]);
    cut_on_passages(events, frames, &mut cuts);

    let mut proposals = of_lines(events);
    proposals.extend(of_speeches(events));
    proposals.extend(of_moves(events));
    proposals.extend(of_props(events));
    proposals.extend(of_feelings(events));
    proposals.sort_by(|one, other| other.priority.total_cmp(&one.priority));
    for proposal in proposals {
        let gap_frames = events.frames_in(proposal.shortest_sec);
        let last_frame = proposal.return_frame.unwrap_or(proposal.frame);
        let is_inside = proposal.frame > frames.start && last_frame + gap_frames <= frames.end;
        let mut near =
            cuts.range((proposal.frame + 1).saturating_sub(gap_frames)..last_frame + gap_frames);
        let before = cuts.range(..=proposal.frame).next_back();
        let splits_cutaway = before.is_some_and(|(_, cut)| {
            matches!(cut.purpose, Purpose::Reaction(_) | Purpose::Insert(..))
        });
        let splits_passage = events
            .passages
            .iter()
            .any(|passage| passage.at_door_frames.contains(&proposal.frame));
        if is_inside && near.next().is_none() && !splits_cutaway && !splits_passage {
            cuts.insert(proposal.frame, proposal.cut);
            cuts.extend(proposal.return_frame.map(|frame| {
                (
                    frame,
                    Cut {
                        purpose: Purpose::Follow,
                        seed: proposal.cut.seed.at(1),
                    },
                )
            }));
        }
    }
    cuts
}

/// An entrance gets a wide shot. Nobody may be seen to appear or to vanish, so a cut that is too
/// near the one before is put off, and not passed over.
fn cut_on_passages(events: &Events, frames: &Range<u32>, cuts: &mut BTreeMap<u32, Cut>) {
    let shortest_frames = events.frames_in(SHORTEST_SEC);
    let mut wanted = Vec::new();
    for passage in events
        .passages
        .iter()
        .filter(|passage| passage.frame > frames.start && passage.frame < frames.end)
    {
        wanted.push(match (passage.is_entrance, passage.is_by_door) {
            (true, true) => (passage.frame, Purpose::Establish),
            (true, false) => (
                passage.frame + events.frames_in(AFTER_APPEARING_SEC),
                Purpose::Establish,
            ),
            (false, true) => (passage.frame, Purpose::Follow),
            (false, false) => (
                passage
                    .frame
                    .saturating_sub(events.frames_in(BEFORE_VANISHING_SEC)),
                Purpose::Follow,
            ),
        });
    }
    wanted.sort_by_key(|(frame, _)| *frame);

    let mut last_frame = frames.start;
    for (frame, purpose) in wanted {
        let is_covered = frame <= last_frame;
        let frame = frame.max(last_frame + shortest_frames);
        if !is_covered && frame + shortest_frames <= frames.end {
            cuts.insert(
                frame,
                Cut {
                    purpose,
                    seed: Seed(0),
                },
            );
            last_frame = frame;
        }
    }
}

fn of_lines(events: &Events) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for line in &events.lines {
        let length_sec = events.scene.seconds_in(line.frames.len() as u32);
        let priority =
            LINE + 2.0 * line.feeling + (length_sec / FILLER_SEC).min(1.0) + line.seed.unit();
        let frame = line
            .frames
            .start
            .saturating_sub(events.frames_in(BEFORE_LINE_SEC));
        let is_weighty = length_sec > WEIGHTY_LINE_SEC || line.feeling >= STRONG_FEELING;
        let shortest_sec = if is_weighty {
            SHORTEST_FOR_WEIGHTY_LINE_SEC
        } else {
            SHORTEST_FOR_LINE_SEC
        };
        proposals.push(Proposal::new(frame, priority, shortest_sec, line.seed));
        proposals.extend(fillers(events, &line.frames, line.seed));
    }
    proposals
}

fn fillers(
    events: &Events,
    frames: &Range<u32>,
    seed: Seed,
) -> impl Iterator<Item = Proposal> + use<> {
    let later = frames
        .clone()
        .step_by(events.frames_in(FILLER_SEC).max(1) as usize)
        .zip(0..)
        .skip(1);
    later.map(move |(frame, number)| {
        Proposal::new(
            frame,
            FILLER + seed.at(number).unit(),
            SHORTEST_FOR_LINE_SEC,
            seed.at(number),
        )
    })
}

/// Whether a cutaway leaves each speaker in the picture for most of its line.
fn spares_the_lines(events: &Events, frames: &Range<u32>) -> bool {
    events.lines_in(frames).all(|line| {
        overlap(&line.frames, frames) as f32 <= line.frames.len() as f32 * MAX_AWAY_SHARE
    })
}

fn of_speeches(events: &Events) -> Vec<Proposal> {
    let pause_frames = events.frames_in(SAME_SPEECH_SEC);
    let continues = |before: &Spoken, line: &Spoken| {
        before.actor == line.actor && line.frames.start < before.frames.end + pause_frames
    };
    let mut proposals = Vec::new();
    for speech in events.lines.chunk_by(continues) {
        let Spoken { actor, seed, .. } = speech[0];
        let start_frame = speech[0].frames.start;
        let length_frames = speech[speech.len() - 1].frames.end - start_frame;
        let count = length_frames / events.frames_in(LONG_SPEECH_SEC).max(1);
        for number in 0..count {
            let mut places = REACTION_PLACES.into_iter().map(|share| {
                let frame = start_frame
                    + ((number as f32 + share) * length_frames as f32 / count as f32) as u32;
                frame..frame + events.frames_in(REACTION_SEC)
            });
            let has_listener = |frames: &Range<u32>| {
                (0..events.scene.actors.len())
                    .any(|other| other != actor && events.is_present(other, frames))
            };
            let found =
                places.find(|frames| spares_the_lines(events, frames) && has_listener(frames));
            proposals.extend(found.map(|frames| {
                Proposal::cutaway(frames, REACTION, Purpose::Reaction(actor), seed.at(number))
            }));
        }
    }
    proposals
}

fn of_moves(events: &Events) -> Vec<Proposal> {
    let into_frames = events.frames_in(INTO_MOVE_SEC);
    let mut proposals = Vec::new();
    for each in &events.moves {
        let seed = events.scene.actors[each.actor]
            .seed
            .at(each.frames.len() as u32);
        let priority = if each.distance_m >= MIN_WALK_M {
            WALK
        } else {
            POSTURE
        };
        proposals.push(Proposal::new(
            each.frames.start + into_frames,
            priority + seed.unit(),
            SHORTEST_FOR_MOVE_SEC,
            seed,
        ));
        proposals.push(Proposal::new(
            each.frames.end + into_frames,
            ARRIVAL + seed.unit(),
            SHORTEST_FOR_LINE_SEC,
            seed.at(0),
        ));
        proposals.extend(fillers(events, &each.frames, seed));
    }
    proposals
}

fn of_props(events: &Events) -> Vec<Proposal> {
    let [before_frames, after_frames] = INSERT_SEC.map(|sec| events.frames_in(sec));
    let mut proposals = Vec::new();
    for handling in &events.handlings {
        let seed = Seed(0).named(&events.scene.props[handling.prop].id);
        let frames = handling.frame.saturating_sub(before_frames)..handling.frame + after_frames;
        if let Some(point_m) = handling.insert_m
            && spares_the_lines(events, &frames)
        {
            proposals.push(Proposal::cutaway(
                frames.clone(),
                INSERT,
                Purpose::Insert(handling.prop, point_m),
                seed,
            ));
        }
        proposals.push(Proposal::new(
            frames.start,
            ARRIVAL,
            SHORTEST_FOR_LINE_SEC,
            seed,
        ));
    }
    proposals
}

fn of_feelings(events: &Events) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for actor in &events.scene.actors {
        for key in actor.expression.keys() {
            let feeling = feeling_at(actor, key.frame);
            if feeling >= STRONG_FEELING
                && events
                    .lines_in(&(key.frame..key.frame + 1))
                    .next()
                    .is_none()
            {
                proposals.push(Proposal::new(
                    key.frame,
                    FEELING + feeling,
                    SHORTEST_FOR_MOVE_SEC,
                    actor.seed,
                ));
            }
        }
    }
    proposals
}
