//! Chooses who is in each shot, and how close it is. A crew calls that a *setup*.

use super::cuts::{Cut, Purpose};
use super::events::{Events, Passage, Spoken, feeling_at, overlap};
use crate::framing::Framing;
use glam::Vec3;
use reelwright_motion::scene::Target;
use reelwright_spec::doc::{Posture, ShotSize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A shot becomes a wide one if no other is within this time of it, which gives one about every
/// 20 seconds.
const WIDE_SPACING_SEC: f32 = 13.0;
/// A shot that holds the least of these of a line, or more, must show its speaker.
const LINE_SHARE: f32 = 0.12;
const LINE_SEC: f32 = 0.3;
/// The same for a move.
const MOVE_SEC: f32 = 0.45;
/// A single tightens to `close`, and then to `tight`, from these feelings.
const CLOSE_FEELING: f32 = 0.35;
const TIGHT_FEELING: f32 = 0.68;
/// The shares of calm lines that are seen in a two-shot, and over a shoulder if that can be done.
const TWO_SHOT_CHANCE: f32 = 0.15;
const OVER_SHOULDER_CHANCE: f32 = 0.6;
/// Two actors share a close shot if they are within this distance, and if the lower eyes are at
/// least this share as high as the others.
const TOGETHER_M: f32 = 2.1;
const ALIKE_HEIGHT_SHARE: f32 = 0.78;
/// A shoulder that is nearer to the subject than this would hide it.
const MIN_SHOULDER_M: f32 = 0.8;
/// How high the eyes of someone who is not standing are, as a share of its height.
const SEATED_EYES_SHARE: f32 = 0.8;
const LYING_EYES_SHARE: f32 = 0.4;
/// A wide shot holds those who are within this distance of whoever it is about, and at most this
/// many.
const WIDE_REACH_M: f32 = 7.0;
const MAX_SUBJECTS: usize = 8;
/// Two shots that are alike are joined, up to this length.
const LONGEST_JOINED_SEC: f32 = 7.0;

/// A shot with nobody in it is aimed this high.
const EMPTY_AIM_M: f32 = 1.2;

/// One shot, and what happens in it.
struct Stretch<'a> {
    events: &'a Events<'a>,
    frames: Range<u32>,
    cut: Cut,
    /// The actors who can be framed.
    present: Vec<usize>,
    lines: Vec<&'a Spoken>,
}

pub(super) fn choose(
    events: &Events,
    cuts: &BTreeMap<u32, Cut>,
    end_frame: u32,
) -> Vec<(Range<u32>, Framing)> {
    let ends = cuts.keys().skip(1).copied().chain([end_frame]);
    let mut stretches: Vec<_> = cuts
        .iter()
        .zip(ends)
        .map(|((&start, &cut), end)| Stretch::new(events, start..end, cut))
        .collect();
    add_wides(events, &mut stretches);

    let mut shots: Vec<(Range<u32>, Framing)> = Vec::new();
    for stretch in &stretches {
        let mut framing = stretch.framing();
        if let Some((frames, _)) = shots.last_mut().filter(|(_, before)| *before == framing) {
            if stretch.frames.end - frames.start <= events.frames_in(LONGEST_JOINED_SEC) {
                frames.end = stretch.frames.end;
                continue;
            }
            framing.size = other_size(framing.size);
        }
        shots.push((stretch.frames.clone(), framing));
    }
    shots
}

fn other_size(size: ShotSize) -> ShotSize {
    match size {
        ShotSize::Wide | ShotSize::Medium => ShotSize::Full,
        ShotSize::Full => ShotSize::Wide,
        ShotSize::Close => ShotSize::Medium,
        ShotSize::Tight | ShotSize::ExtremeClose => ShotSize::Close,
    }
}

/// Walks are the first choice for a wide shot, and lines that are strongly felt are the last.
fn add_wides(events: &Events, stretches: &mut [Stretch]) {
    let is_wide = |stretch: &&Stretch| stretch.cut.purpose == Purpose::Establish;
    let mut wide_frames: BTreeSet<u32> = stretches
        .iter()
        .filter(is_wide)
        .map(|stretch| stretch.frames.start)
        .collect();
    let mut ranked: Vec<_> = (0..stretches.len())
        .filter(|&index| stretches[index].cut.purpose == Purpose::Follow)
        .map(|index| {
            let stretch = &stretches[index];
            (
                stretch.cut.seed.named("wide").unit() + f32::from(!stretch.movers().is_empty())
                    - 2.0 * stretch.feeling(),
                index,
            )
        })
        .collect();
    ranked.sort_by(|(one, _), (other, _)| other.total_cmp(one));

    let spacing_frames = events.frames_in(WIDE_SPACING_SEC);
    for (_, index) in ranked {
        let frame = stretches[index].frames.start;
        if wide_frames
            .range(frame.saturating_sub(spacing_frames)..=frame + spacing_frames)
            .next()
            .is_none()
        {
            stretches[index].cut.purpose = Purpose::Establish;
            wide_frames.insert(frame);
        }
    }
}

impl<'a> Stretch<'a> {
    fn new(events: &'a Events<'a>, frames: Range<u32>, cut: Cut) -> Stretch<'a> {
        // A door hides those who come and go by it, so they can be framed while they do.
        let within =
            |passage: &&Passage| passage.frame > frames.start && passage.frame < frames.end;
        let has_only_doors = events
            .passages
            .iter()
            .filter(within)
            .all(|passage| passage.is_by_door);
        let is_seen_at_all = |actor: usize| {
            [frames.start, frames.end - 1]
                .iter()
                .any(|&frame| *events.scene.actors[actor].visible.held_at(frame))
        };
        let present: Vec<_> = (0..events.scene.actors.len())
            .filter(|&actor| {
                events.is_present(actor, &frames) || has_only_doors && is_seen_at_all(actor)
            })
            .collect();

        let least_frames = |line: &Spoken| {
            ((line.frames.len() as f32 * LINE_SHARE) as u32).min(events.frames_in(LINE_SEC))
        };
        let lines = events
            .lines_in(&frames)
            .filter(|line| {
                overlap(&line.frames, &frames) > least_frames(line) && is_seen_at_all(line.actor)
            })
            .collect();
        Stretch {
            events,
            frames,
            cut,
            present,
            lines,
        }
    }

    fn middle_frame(&self) -> u32 {
        self.frames.start.midpoint(self.frames.end)
    }

    fn position_m(&self, actor: usize) -> Vec3 {
        self.events.scene.actors[actor]
            .position_m
            .at(self.middle_frame())
    }

    fn distance_m(&self, one: usize, other: usize) -> f32 {
        self.position_m(one).distance(self.position_m(other))
    }

    fn eyes_m(&self, index: usize) -> f32 {
        let actor = &self.events.scene.actors[index];
        let share = match actor
            .posture
            .at(self.middle_frame())
            .map(|blend| blend.to.posture)
        {
            Some(Posture::Sit | Posture::Crouch) => SEATED_EYES_SHARE,
            Some(Posture::Lie) => LYING_EYES_SHARE,
            Some(Posture::Stand | Posture::Lean) | None => 1.0,
        };
        self.position_m(index).y + actor.figure.height_m * share
    }

    /// Whether a shot from the hips up can hold them all.
    fn are_together(&self, actors: &BTreeSet<usize>) -> bool {
        actors.iter().all(|&one| {
            actors.iter().all(|&other| {
                self.distance_m(one, other) <= TOGETHER_M
                    && self.eyes_m(one) >= self.eyes_m(other) * ALIKE_HEIGHT_SHARE
            })
        })
    }

    /// Whether someone is at a door, or beyond it, for much of the shot.
    fn has_doorway(&self) -> bool {
        self.events.passages.iter().any(|passage| {
            overlap(&passage.at_door_frames, &self.frames) > self.events.frames_in(MOVE_SEC)
        })
    }

    fn feeling(&self) -> f32 {
        self.lines
            .iter()
            .map(|line| line.feeling)
            .fold(0.0, f32::max)
    }

    fn movers(&self) -> BTreeSet<usize> {
        let least_frames = self.events.frames_in(MOVE_SEC);
        let moves = self.events.moves_in(&self.frames).filter(|each| {
            overlap(&each.frames, &self.frames) >= least_frames.min(each.frames.len() as u32)
        });
        moves
            .map(|each| each.actor)
            .filter(|actor| self.present.contains(actor))
            .collect()
    }

    /// Those whose hands are busy with a prop or a gesture, and their partners.
    fn doers(&self) -> BTreeSet<usize> {
        let handlings = self
            .events
            .handlings
            .iter()
            .filter(|handling| self.frames.contains(&handling.frame));
        let mut doers: BTreeSet<_> = handlings
            .flat_map(|handling| handling.actors.iter().copied())
            .collect();
        for &index in &self.present {
            let actor = &self.events.scene.actors[index];
            let gestures = actor.gestures.iter().any(|cue| {
                2 * overlap(&cue.frames, &self.frames)
                    > cue.frames.len().min(self.frames.len()) as u32
            });
            if gestures
                || actor
                    .holds
                    .iter()
                    .any(|hold| self.frames.contains(&hold.last_frame))
            {
                doers.insert(index);
            }
        }
        doers.retain(|actor| self.present.contains(actor));
        doers
    }

    /// Who an actor is talking with: whoever is next to speak or spoke last, or else the nearest.
    fn partner_of(&self, actor: usize) -> Option<usize> {
        /// A conversation is looked through this many lines each way.
        const NEARBY_LINES: usize = 3;
        let lines = &self.events.lines;
        let next = lines.partition_point(|line| line.frames.start < self.frames.start);
        let nearby = lines[..next]
            .iter()
            .rev()
            .take(NEARBY_LINES)
            .chain(lines[next..].iter().take(NEARBY_LINES));
        let mut others = nearby
            .map(|line| line.actor)
            .filter(|other| *other != actor && self.present.contains(other));
        let nearest = || {
            self.present
                .iter()
                .copied()
                .filter(|&other| other != actor)
                .min_by(|&one, &other| {
                    self.distance_m(actor, one)
                        .total_cmp(&self.distance_m(actor, other))
                })
        };
        others.next().or_else(nearest)
    }

    fn framing(&self) -> Framing {
        let speakers: BTreeSet<_> = self.lines.iter().map(|line| line.actor).collect();
        let movers = self.movers();
        let doers = self.doers();
        let busy: BTreeSet<_> = speakers
            .iter()
            .chain(&movers)
            .chain(&doers)
            .copied()
            .take(MAX_SUBJECTS.max(speakers.len()))
            .collect();
        match self.cut.purpose {
            // The point keeps the camera still, and leaves room for the hands round a small prop.
            Purpose::Insert(prop, point_m) => {
                return Framing::chosen(
                    vec![Target::Prop(prop), Target::PointM(point_m)],
                    ShotSize::Close,
                );
            }
            Purpose::Reaction(speaker) => {
                return self.single(self.partner_of(speaker).unwrap_or(speaker));
            }
            Purpose::Establish => return self.wide(&busy),
            Purpose::Follow => {}
        }
        match busy.first() {
            None => self.at_rest(),
            Some(_) if self.has_doorway() => self.wide(&busy),
            Some(_) if !movers.is_empty() => self.following(busy, &movers),
            Some(&only) if busy.len() == 1 && doers.is_empty() => self.of_speaker(only),
            Some(_) => self.group(busy),
        }
    }

    fn wide(&self, busy: &BTreeSet<usize>) -> Framing {
        let Some(&chief) = busy.first().or(self.present.first()) else {
            let centre_m = self
                .events
                .scene
                .set
                .description
                .centre_m()
                .unwrap_or_default();
            return Framing::chosen(
                vec![Target::PointM(centre_m + Vec3::Y * EMPTY_AIM_M)],
                ShotSize::Wide,
            );
        };
        let others = self.present.iter().filter(|&&other| {
            !busy.contains(&other) && self.distance_m(chief, other) < WIDE_REACH_M
        });
        let mut subjects = busy.clone();
        subjects.extend(others.take(MAX_SUBJECTS.saturating_sub(busy.len())));
        Framing::of_actors(subjects, ShotSize::Wide)
    }

    /// A walk is seen from head to foot, with whoever it leads to.
    fn following(&self, mut subjects: BTreeSet<usize>, movers: &BTreeSet<usize>) -> Framing {
        let actors = &self.events.scene.actors;
        let end_m = |actor: usize| actors[actor].position_m.at(self.frames.end);
        let is_met = |other: &&usize| {
            movers
                .iter()
                .any(|&mover| end_m(mover).distance(end_m(**other)) <= TOGETHER_M)
        };
        subjects.extend(
            self.present
                .iter()
                .filter(is_met)
                .take(MAX_SUBJECTS.saturating_sub(subjects.len())),
        );
        Framing::of_actors(subjects, ShotSize::Full)
    }

    fn group(&self, subjects: BTreeSet<usize>) -> Framing {
        let has_animal = subjects
            .iter()
            .any(|&actor| !self.events.scene.actors[actor].figure.has_hands());
        let size = if self.are_together(&subjects) && !has_animal {
            ShotSize::Medium
        } else {
            ShotSize::Full
        };
        Framing::of_actors(subjects, size)
    }

    fn single(&self, actor: usize) -> Framing {
        let felt = feeling_at(&self.events.scene.actors[actor], self.middle_frame());
        let spoken = self
            .lines
            .iter()
            .filter(|line| line.actor == actor)
            .map(|line| line.feeling);
        let size = if spoken.fold(felt, f32::max) >= TIGHT_FEELING {
            ShotSize::Tight
        } else {
            ShotSize::Close
        };
        Framing::of_actors([actor], size)
    }

    fn of_speaker(&self, speaker: usize) -> Framing {
        let feeling = self.feeling();
        let chance = self.cut.seed.named("setup").unit();
        let partner = self
            .partner_of(speaker)
            .filter(|&partner| self.distance_m(speaker, partner) <= TOGETHER_M);
        let pair: BTreeSet<_> = partner.into_iter().chain([speaker]).collect();
        let has_shoulder = |&partner: &usize| {
            self.are_together(&pair)
                && self.distance_m(speaker, partner) >= MIN_SHOULDER_M
                && self.events.scene.actors[partner].figure.has_hands()
        };
        if feeling >= CLOSE_FEELING {
            self.single(speaker)
        } else if chance < TWO_SHOT_CHANCE {
            self.group(pair)
        } else {
            let over = partner
                .filter(has_shoulder)
                .filter(|_| chance < TWO_SHOT_CHANCE + OVER_SHOULDER_CHANCE);
            Framing {
                over,
                ..Framing::of_actors([speaker], ShotSize::Medium)
            }
        }
    }

    /// With nothing said or done, the shot is of whoever feels most, or else of them all.
    fn at_rest(&self) -> Framing {
        let feeling_of =
            |actor: usize| feeling_at(&self.events.scene.actors[actor], self.middle_frame());
        let most_moved = self
            .present
            .iter()
            .copied()
            .max_by(|&one, &other| feeling_of(one).total_cmp(&feeling_of(other)));
        match most_moved {
            Some(actor) if feeling_of(actor) >= CLOSE_FEELING => self.single(actor),
            Some(_) => self.group(self.present.iter().copied().take(MAX_SUBJECTS).collect()),
            None => self.wide(&BTreeSet::new()),
        }
    }
}
