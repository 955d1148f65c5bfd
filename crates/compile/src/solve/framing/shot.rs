//! Frames one shot, from its subjects to a camera place for each frame.

use super::cost::{FAULT, Judge, PROBE_COUNT, Probe, Room};
use super::search::{ActionLine, CROSSING_THE_LINE, Lens, Search};
use super::sizes::rules_for;
use super::subject::Subject;
use crate::framing::Framing;
use crate::solve::sight::side_of_line;
use glam::{Vec2, Vec3};
use reelwright_motion::Sampler;
use reelwright_motion::scene::{Actor, Target};
use reelwright_spec::doc::{Fit, LensMm, Posture, ShotSize, Verb};
use reelwright_stage::room_m;
use reelwright_util::SizePx;
use std::ops::Range;

/// The multiples of the usual lens to try, each with its cost.
const ZOOMS: [(f32, f32); 6] = [
    (1.0, 0.0),
    (1.4, 0.3),
    (0.72, 0.4),
    (2.0, 0.7),
    (2.9, 1.2),
    (0.5, 1.6),
];
const FILM_LONG_SIDE_MM: f32 = 36.0;
/// A portrait frame takes a longer lens. The usual lens would bring the camera in among the actors.
const TALL_FRAME_ZOOM: f32 = 1.3;
const SMOOTHING_SEC: f32 = 0.5;
/// A shot that is chosen, or whose direction is given, looks at its subjects only this often.
const SPARSE_SAMPLE_SEC: f32 = 0.25;
/// A chosen shot in which nobody walks is judged on this many frames, through this many lenses.
const STILL_PROBE_COUNT: usize = 3;
const CHOSEN_ZOOM_COUNT: usize = 4;
/// The search is run again up to this many times, if the camera that it found has a fault on a
/// frame that it was not judged on.
const MAX_RETRIES: usize = 6;

/// The picture that a shot is framed for.
#[derive(Clone, Copy)]
pub struct Picture {
    pub size: SizePx,
    pub fit: Fit,
    /// `None` lets the search choose the lens.
    pub lens_mm: Option<f32>,
}

/// A camera, with a position and an aim for each frame.
pub struct Framed {
    pub positions_m: Vec<Vec3>,
    pub aims_m: Vec<Vec3>,
    pub lens_mm: f32,
    /// The camera's bearing from the subjects, and its elevation.
    pub angles_deg: [f32; 2],
    /// How bad the picture is. See [`super::cost`].
    pub cost: f32,
}

/// Chooses one direction and lens for the shot, and a camera position for each of `frames`, which
/// must not be empty. `before` is the framing of the shot before.
pub fn solve(
    sampler: &Sampler,
    framing: &Framing,
    before: Option<&Framing>,
    frames: &Range<u32>,
    picture: Picture,
) -> Framed {
    let scene = sampler.scene;
    let is_sparse = framing.is_chosen || framing.from_deg.is_some();
    let step_frames = if is_sparse {
        ((SPARSE_SAMPLE_SEC * scene.frames_per_sec()) as usize).max(1)
    } else {
        1
    };
    let mut sample_frames: Vec<_> = frames
        .clone()
        .step_by(step_frames)
        .chain([frames.end - 1])
        .collect();
    sample_frames.dedup();
    let subjects_at = |&frame: &u32| {
        framing
            .subjects
            .iter()
            .map(|&target| Subject::at(sampler, target, framing.size, frame))
            .collect::<Vec<_>>()
    };
    let subjects_by_sample: Vec<_> = sample_frames.iter().map(subjects_at).collect();
    let subjects: Vec<_> = subjects_by_sample.iter().map(Vec::as_slice).collect();

    let probes = probes(sampler, framing, &sample_frames, &subjects);
    let set = &scene.set;
    let room =
        room_m(&set.description, &probes[0].placing).map(|(min_m, max_m)| Room { min_m, max_m });
    let mut search = Search {
        judge: Judge {
            framing,
            set,
            room,
            extras: extras(sampler, framing, frames),
        },
        line: line_to_keep(sampler, &probes[0], framing.over, frames.start),
        seen_before_m: before
            .filter(|_| framing.is_chosen)
            .map_or(Vec::new(), |before| {
                seen_before_m(sampler, framing, before, subjects[0], frames.start)
            }),
        changes_group: before.is_some_and(|before| {
            before.subjects != framing.subjects
                && before.subjects.len() > 1
                && framing.subjects.len() > 1
        }),
        vanishing_m: if framing.is_chosen {
            vanishing_m(sampler, framing, frames)
        } else {
            Vec::new()
        },
        ruled_out_deg: Vec::new(),
        probes,
    };

    let size_px = Vec2::new(picture.size.width as f32, picture.size.height as f32);
    let mut lenses = lenses_to_try(picture, framing.size);
    if framing.is_chosen {
        lenses.truncate(CHOSEN_ZOOM_COUNT);
    }
    let radius_samples = (SMOOTHING_SEC * scene.frames_per_sec()) as usize / step_frames;
    loop {
        let best = search.best(&lenses, size_px);
        let samples_m = best
            .view
            .path_m(&subjects, rules_for(framing.size).leeway, radius_samples);
        let positions_m = on_every_frame(&sample_frames, &samples_m);
        let is_faulty =
            framing.is_chosen && has_fault(&search, sampler, frames.start, &positions_m);
        if is_faulty && search.ruled_out_deg.len() < MAX_RETRIES {
            search.ruled_out_deg.push(best.angles_deg);
            continue;
        }
        let range_m = best
            .view
            .project(positions_m[0], subjects[0][0].anchor_m)
            .depth_m;
        let to_aim_m = best.view.forward() * range_m;
        return Framed {
            aims_m: positions_m
                .iter()
                .map(|&position_m| position_m + to_aim_m)
                .collect(),
            positions_m,
            lens_mm: best.focal_px / picture.fit.px_per_mm(picture.size),
            angles_deg: best.angles_deg,
            cost: best.cost + FAULT * f32::from(is_faulty),
        };
    }
}

fn probes<'a>(
    sampler: &Sampler,
    framing: &Framing,
    sample_frames: &[u32],
    subjects: &[&'a [Subject]],
) -> Vec<Probe<'a>> {
    let actors = &sampler.scene.actors;
    let last = sample_frames.len() - 1;
    let stands_still = |actor: &Actor| {
        sample_frames
            .iter()
            .all(|&frame| actor.position_m.at(frame) == actor.position_m.at(sample_frames[0]))
    };
    let count = if framing.is_chosen && actors.iter().all(stands_still) {
        STILL_PROBE_COUNT
    } else {
        PROBE_COUNT
    };
    let probe = |number: usize| {
        let sample = number * last / (count - 1);
        let frame = sample_frames[sample];
        Probe {
            subjects: subjects[sample],
            bodies: sampler.bodies(frame),
            placing: sampler.tracked_placing(frame),
            passing: (0..actors.len())
                .filter(|&actor| is_passing(&actors[actor], frame))
                .collect(),
            lying: (0..actors.len())
                .filter(|&actor| is_lying(&actors[actor], frame))
                .collect(),
        }
    };
    (0..count).map(probe).collect()
}

fn extras(sampler: &Sampler, framing: &Framing, frames: &Range<u32>) -> Vec<usize> {
    let is_group = framing.is_chosen && framing.subjects.len() > 2;
    let is_extra = |&actor: &usize| {
        is_group
            && framing.subjects.contains(&Target::Actor(actor))
            && !speaks_in(&sampler.scene.actors[actor], frames)
    };
    (0..sampler.scene.actors.len()).filter(is_extra).collect()
}

pub fn speaks_in(actor: &Actor, frames: &Range<u32>) -> bool {
    actor
        .lines
        .iter()
        .any(|line| line.frames.start < frames.end && line.frames.end > frames.start)
}

/// Whether an actor is coming in or going out, or is off the set between the two, and is not
/// speaking.
fn is_passing(actor: &Actor, frame: u32) -> bool {
    let mut passages = actor
        .actions
        .iter()
        .filter(|action| matches!(action.verb, Verb::Enter | Verb::Exit));
    let is_off = !actor.visible.held_at(frame);
    passages.any(|action| is_off || action.frames.contains(&frame))
        && (is_off || !actor.lines.iter().any(|line| line.frames.contains(&frame)))
}

fn is_lying(actor: &Actor, frame: u32) -> bool {
    let posture = actor.posture.at(frame).map(|blend| blend.to.posture);
    actor.figure.has_hands() && posture == Some(Posture::Lie)
}

fn on_every_frame(sample_frames: &[u32], samples_m: &[Vec3]) -> Vec<Vec3> {
    let mut positions_m = vec![samples_m[0]];
    for (frames, ends_m) in sample_frames.windows(2).zip(samples_m.windows(2)) {
        let length_frames = frames[1] - frames[0];
        positions_m.extend((1..length_frames).map(|elapsed| {
            ends_m[0] + (ends_m[1] - ends_m[0]) * elapsed as f32 / length_frames as f32
        }));
        positions_m.push(ends_m[1]);
    }
    positions_m
}

/// Whether a camera that is at `positions_m` from a frame on crosses the line, or goes inside
/// anything.
fn has_fault(search: &Search, sampler: &Sampler, start_frame: u32, positions_m: &[Vec3]) -> bool {
    let is_new = |index: usize| index == 0 || positions_m[index] != positions_m[index - 1];
    let is_inside = |index: usize| {
        sampler
            .tracked_placing(start_frame + index as u32)
            .around(positions_m[index])
            .is_some()
    };
    search.line_cost(positions_m[0]) >= CROSSING_THE_LINE
        || (0..positions_m.len()).any(|index| is_new(index) && is_inside(index))
}

/// For each subject that the shot before had too, where it is and where that shot's camera was.
fn seen_before_m(
    sampler: &Sampler,
    framing: &Framing,
    before: &Framing,
    subjects: &[Subject],
    start_frame: u32,
) -> Vec<[Vec3; 2]> {
    let camera_m = sampler
        .camera_state(start_frame.saturating_sub(1))
        .position_m;
    let shared = framing
        .subjects
        .iter()
        .zip(subjects)
        .filter(|(target, _)| before.subjects.contains(target));
    shared
        .map(|(_, subject)| [subject.anchor_m, camera_m])
        .collect()
}

/// The heads of the actors, other than its subjects, who appear or vanish during a shot.
fn vanishing_m(sampler: &Sampler, framing: &Framing, frames: &Range<u32>) -> Vec<Vec3> {
    let mut heads_m = Vec::new();
    for (index, actor) in sampler.scene.actors.iter().enumerate() {
        let changes = actor
            .visible
            .keys()
            .iter()
            .filter(|key| key.frame > frames.start && key.frame < frames.end);
        if !framing.subjects.contains(&Target::Actor(index)) {
            heads_m.extend(
                changes.map(|key| actor.position_m.at(key.frame) + Vec3::Y * actor.figure.height_m),
            );
        }
    }
    heads_m
}

fn lenses_to_try(picture: Picture, shot_size: ShotSize) -> Vec<Lens> {
    let px_per_mm = picture.fit.px_per_mm(picture.size);
    if let Some(lens_mm) = picture.lens_mm {
        return vec![Lens {
            focal_px: lens_mm * px_per_mm,
            cost: 0.0,
        }];
    }

    let SizePx { width, height } = picture.size;
    let shape_zoom = if height > width { TALL_FRAME_ZOOM } else { 1.0 };
    let usual_px =
        rules_for(shot_size).lens_mm * width.max(height) as f32 / FILM_LONG_SIDE_MM * shape_zoom;
    let lens_for = |(zoom, cost): (f32, f32)| {
        let lens_mm = (usual_px * zoom / px_per_mm).clamp(LensMm::MIN, LensMm::MAX);
        Lens {
            focal_px: lens_mm * px_per_mm,
            cost,
        }
    };
    ZOOMS.map(lens_for).into()
}

/// The line of action that the shot should not cross (the 180-degree rule), if an earlier shot has
/// taken a side of it.
fn line_to_keep(
    sampler: &Sampler,
    first: &Probe,
    over: Option<usize>,
    start_frame: u32,
) -> Option<ActionLine> {
    let subject_actors = first.subjects.iter().filter_map(|subject| subject.actor);
    let in_shot: Vec<_> = subject_actors.chain(over).collect();
    let whole_cast = (first.bodies.len() == 2).then_some([0, 1]);
    let actors = (sampler.plan.speakers.pair_at(sampler.scene, start_frame))
        .or(in_shot.first_chunk().copied())
        .or(whole_cast)?;

    let bodies = actors.map(|actor| &first.bodies[actor]);
    let shots = &sampler.scene.shots;
    let earlier = shots.partition_point(|shot| shot.frames.start < start_frame);
    let side = (shots[..earlier].iter().rev())
        .filter_map(|shot| shot.frames.clone().next_back())
        .filter(|&last_frame| last_frame < start_frame)
        .find_map(|last_frame| side_of_line(bodies, sampler.camera_state(last_frame).position_m))?;
    Some(ActionLine { actors, side })
}
