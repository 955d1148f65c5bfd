//! Frames one shot, from its subjects to a camera place for each frame.

use super::cost::{Judge, PROBE_COUNT, Probe, Room};
use super::search::{ActionLine, Lens, Search};
use super::sizes::rules_for;
use super::subject::Subject;
use crate::scene::Framing;
use crate::solve::sight::side_of_line;
use glam::{Vec2, Vec3};
use reelwright_motion::Sampler;
use reelwright_spec::doc::{Fit, LensMm, ShotSize};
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
}

/// Chooses one direction and lens for the shot, and a camera position for each of `frames`, which
/// must not be empty.
pub fn solve(
    sampler: &Sampler,
    framing: &Framing,
    frames: &Range<u32>,
    picture: Picture,
) -> Framed {
    let mut subjects_by_frame = Vec::with_capacity(frames.len());
    for frame in frames.clone() {
        let subject_for = |&target| Subject::at(sampler, target, framing.size, frame);
        subjects_by_frame.push(framing.subjects.iter().map(subject_for).collect::<Vec<_>>());
    }

    let mut probes = Vec::new();
    for index in 0..PROBE_COUNT {
        let offset = index * (frames.len() - 1) / (PROBE_COUNT - 1);
        let frame = frames.start + offset as u32;
        probes.push(Probe {
            subjects: &subjects_by_frame[offset],
            bodies: sampler.bodies(frame),
            placing: sampler.tracked_placing(frame),
        });
    }

    let set = &sampler.scene.set;
    let room =
        room_m(&set.description, &probes[0].placing).map(|(min_m, max_m)| Room { min_m, max_m });
    let search = Search {
        judge: Judge { framing, set, room },
        line: line_to_keep(sampler, &probes[0], framing.over, frames.start),
        probes,
    };
    let size_px = Vec2::new(picture.size.width as f32, picture.size.height as f32);
    let best = search.best(&lenses_to_try(picture, framing.size), size_px);

    let subjects: Vec<_> = subjects_by_frame.iter().map(Vec::as_slice).collect();
    let radius_frames = (SMOOTHING_SEC * sampler.scene.frames_per_sec()) as usize;
    let positions_m = best
        .view
        .path_m(&subjects, rules_for(framing.size).leeway, radius_frames);
    let range_m = best
        .view
        .project(positions_m[0], subjects[0][0].anchor_m)
        .depth_m;
    let to_aim_m = best.view.forward() * range_m;
    Framed {
        aims_m: positions_m
            .iter()
            .map(|&position_m| position_m + to_aim_m)
            .collect(),
        positions_m,
        lens_mm: best.focal_px / picture.fit.px_per_mm(picture.size),
    }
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
