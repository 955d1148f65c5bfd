//! What happens in a scene that an editor cuts on: lines, moves, entrances, feelings and props.

use glam::Vec3;
use reelwright_motion::Scene;
use reelwright_motion::scene::Target;
use reelwright_motion::scene::{Actor, Line};
use reelwright_spec::doc::Emotion;
use reelwright_util::{Ease, Seed};
use std::ops::Range;

/// Moves that are closer together than this are one.
const SAME_MOVE_SEC: f32 = 0.6;
/// About how long someone takes to come in by a door, and to reach one and go out by it.
const IN_BY_DOOR_SEC: f32 = 3.0;
const OUT_BY_DOOR_SEC: f32 = 5.5;
/// What an exclamation adds to the feeling of a line.
const EXCLAMATION: f32 = 0.25;
/// An id that is shorter than this would be found in too many words.
const MIN_NAME_LETTERS: usize = 3;

pub(super) struct Spoken {
    pub actor: usize,
    pub frames: Range<u32>,
    /// How strongly it is felt, from 0 to 1.
    pub feeling: f32,
    pub seed: Seed,
}

/// A walk, or a change of posture.
pub(super) struct Move {
    pub actor: usize,
    pub frames: Range<u32>,
    pub distance_m: f32,
}

/// An actor's coming into the scene, or going out of it.
pub(super) struct Passage {
    pub frame: u32,
    pub is_entrance: bool,
    /// Whether a door hides it.
    pub is_by_door: bool,
    /// The frames on which the actor is at that door or beyond it.
    pub at_door_frames: Range<u32>,
}

/// A prop's being taken or handed over.
pub(super) struct Handling {
    pub prop: usize,
    pub frame: u32,
    pub actors: Vec<usize>,
    /// Where its middle is then, if it matters: if it changes hands, or is spoken of.
    pub insert_m: Option<Vec3>,
}

/// Each list is in the order of time.
pub(super) struct Events<'a> {
    pub scene: &'a Scene,
    pub lines: Vec<Spoken>,
    pub moves: Vec<Move>,
    pub passages: Vec<Passage>,
    pub handlings: Vec<Handling>,
    /// The longest line and the longest move, which bound a search for those under way.
    longest_frames: [u32; 2],
}

impl<'a> Events<'a> {
    pub fn new(scene: &'a Scene) -> Events<'a> {
        let mut events = Events {
            scene,
            lines: Vec::new(),
            moves: Vec::new(),
            passages: Vec::new(),
            handlings: handlings(scene),
            longest_frames: [0; 2],
        };
        for (index, actor) in scene.actors.iter().enumerate() {
            events
                .lines
                .extend(actor.lines.iter().map(|line| spoken(index, actor, line)));
            events.add_moves(index, actor);
            events.add_passages(actor);
        }
        events.lines.sort_by_key(|line| line.frames.start);
        events.moves.sort_by_key(|each| each.frames.start);
        events.passages.sort_by_key(|passage| passage.frame);
        events.longest_frames = [
            events
                .lines
                .iter()
                .map(|line| line.frames.len())
                .max()
                .unwrap_or(0) as u32,
            events
                .moves
                .iter()
                .map(|each| each.frames.len())
                .max()
                .unwrap_or(0) as u32,
        ];
        events
    }

    pub fn frames_in(&self, sec: f32) -> u32 {
        (sec * self.scene.frames_per_sec()).round() as u32
    }

    pub fn lines_in(&self, frames: &Range<u32>) -> impl Iterator<Item = &Spoken> {
        under_way(
            &self.lines,
            |line| &line.frames,
            self.longest_frames[0],
            frames.clone(),
        )
    }

    pub fn moves_in(&self, frames: &Range<u32>) -> impl Iterator<Item = &Move> {
        under_way(
            &self.moves,
            |each| &each.frames,
            self.longest_frames[1],
            frames.clone(),
        )
    }

    /// Whether an actor is seen on all of some frames.
    pub fn is_present(&self, actor: usize, frames: &Range<u32>) -> bool {
        let visible = &self.scene.actors[actor].visible;
        *visible.held_at(frames.start)
            && visible
                .keys()
                .iter()
                .all(|key| key.value || !frames.contains(&key.frame))
    }

    fn add_moves(&mut self, index: usize, actor: &Actor) {
        let pause_frames = self.frames_in(SAME_MOVE_SEC);
        let mut parts = Vec::new();
        for pair in actor.position_m.keys().windows(2) {
            if pair[0].value != pair[1].value && pair[0].ease != Ease::Hold {
                parts.push((
                    pair[0].frame..pair[1].frame,
                    pair[0].value.distance(pair[1].value),
                ));
            }
        }
        let changes = actor.posture.keys().windows(2).filter(|pair| {
            pair[0].to.posture != pair[1].to.posture && pair[1].frame > self.scene.frames.start
        });
        parts
            .extend(changes.map(|pair| (pair[1].frame..pair[1].frame + pair[1].blend_frames, 0.0)));
        parts.sort_by_key(|(frames, _)| frames.start);

        for (frames, distance_m) in parts {
            match self.moves.last_mut() {
                Some(last)
                    if last.actor == index && frames.start <= last.frames.end + pause_frames =>
                {
                    last.frames.end = last.frames.end.max(frames.end);
                    last.distance_m += distance_m;
                }
                _ => self.moves.push(Move {
                    actor: index,
                    frames,
                    distance_m,
                }),
            }
        }
    }

    fn add_passages(&mut self, actor: &Actor) {
        for pair in actor
            .visible
            .keys()
            .windows(2)
            .filter(|pair| pair[0].value != pair[1].value)
        {
            let frame = pair[1].frame;
            let is_by_door = self.scene.element_tracks.values().any(|tracks| {
                let turns = tracks
                    .yaw_deg
                    .as_ref()
                    .is_some_and(|track| track.at(frame.saturating_sub(2)) != track.at(frame + 2));
                turns
                    || tracks.position_m.as_ref().is_some_and(|track| {
                        track.at(frame.saturating_sub(2)) != track.at(frame + 2)
                    })
            });
            let is_entrance = pair[1].value;
            let door_frames = self.frames_in(if is_entrance {
                IN_BY_DOOR_SEC
            } else {
                OUT_BY_DOOR_SEC
            }) * u32::from(is_by_door);
            let at_door_frames = if is_entrance {
                frame..frame + door_frames
            } else {
                frame.saturating_sub(door_frames)..frame
            };
            self.passages.push(Passage {
                frame,
                is_entrance,
                is_by_door,
                at_door_frames,
            });
        }
    }
}

fn under_way<T>(
    events: &[T],
    frames_of: fn(&T) -> &Range<u32>,
    longest_frames: u32,
    frames: Range<u32>,
) -> impl Iterator<Item = &T> {
    let first =
        events.partition_point(|event| frames_of(event).start + longest_frames <= frames.start);
    let end = events.partition_point(|event| frames_of(event).start < frames.end);
    events[first..end.max(first)]
        .iter()
        .filter(move |event| frames_of(event).end > frames.start)
}

/// How many frames two ranges share.
pub(super) fn overlap(one: &Range<u32>, other: &Range<u32>) -> u32 {
    one.end
        .min(other.end)
        .saturating_sub(one.start.max(other.start))
}

/// How strongly an actor feels on a frame, from 0 to 1.
pub(super) fn feeling_at(actor: &Actor, frame: u32) -> f32 {
    let Some(blend) = actor.expression.at(frame) else {
        return 0.0;
    };
    blend.to.intensity
        * match blend.to.value {
            Emotion::Neutral => 0.0,
            Emotion::Happy | Emotion::Tired => 0.2,
            Emotion::Smug | Emotion::Skeptical | Emotion::Laughing => 0.4,
            Emotion::Worried | Emotion::Embarrassed | Emotion::Disgusted | Emotion::Determined => {
                0.55
            }
            Emotion::Surprised | Emotion::Sad => 0.7,
            Emotion::Angry | Emotion::Afraid => 0.85,
        }
}

fn spoken(index: usize, actor: &Actor, line: &Line) -> Spoken {
    let middle_frame = line.frames.start.midpoint(line.frames.end);
    let feeling =
        feeling_at(actor, middle_frame) + EXCLAMATION * f32::from(line.text.contains('!'));
    Spoken {
        actor: index,
        frames: line.frames.clone(),
        feeling: feeling.min(1.0),
        seed: actor.seed.named(&line.text),
    }
}

fn handlings(scene: &Scene) -> Vec<Handling> {
    let mut holds: Vec<_> = scene
        .actors
        .iter()
        .enumerate()
        .flat_map(|(index, actor)| actor.holds.iter().map(move |hold| (index, hold)))
        .collect();
    holds.sort_by_key(|(_, hold)| (hold.prop, hold.first_frame));
    let texts: Vec<_> = scene
        .actors
        .iter()
        .flat_map(|actor| &actor.lines)
        .map(|line| line.text.to_lowercase())
        .collect();

    let mut handlings = Vec::new();
    for of_prop in holds.chunk_by(|(_, one), (_, other)| one.prop == other.prop) {
        let prop = of_prop[0].1.prop;
        let name = scene.props[prop].id.to_lowercase().replace('_', " ");
        let is_spoken_of =
            name.len() >= MIN_NAME_LETTERS && texts.iter().any(|text| text.contains(&name));
        for (number, &(actor, hold)) in of_prop
            .iter()
            .enumerate()
            .filter(|(_, (_, hold))| hold.is_picked_up)
        {
            let before = number.checked_sub(1).map(|before| of_prop[before]);
            let passer = before.filter(|(other, before)| {
                *other != actor
                    && before.last_frame + before.flight.map_or(1, |flight| flight.length_frames)
                        >= hold.first_frame
            });
            let base_m = match passer
                .filter(|(_, before)| before.flight.is_none())
                .map(|(_, before)| before.release_to)
            {
                Some(Some(Target::PointM(base_m))) => Some(base_m),
                _ => (is_spoken_of && number == 0).then_some(scene.props[prop].start.base_m),
            };
            let actors = passer
                .map(|(other, _)| other)
                .into_iter()
                .chain([actor])
                .collect();
            handlings.push(Handling {
                prop,
                frame: hold.first_frame,
                actors,
                insert_m: base_m
                    .map(|base_m| base_m + Vec3::Y * scene.props[prop].prop.top_m.y / 2.0),
            });
        }
    }
    handlings.sort_by_key(|handling| handling.frame);
    handlings
}
