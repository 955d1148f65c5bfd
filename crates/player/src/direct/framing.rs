//! Chooses a shot's direction and lens: each candidate is composed, and the one with the least against it is taken.

use super::subject::Subject;
use super::viewpoint::{Viewpoint, leading};
use crate::scene::Playing;
use crate::sight::{Body, obstacle, side_of_line};
use glam::{Vec2, Vec3};
use reelwright_spec::doc::{CameraRig, Framing, LensMm, ShotSize};
use reelwright_spec::value::Target;
use reelwright_stage::{Placing, room_m};
use reelwright_util::SizePx;
use std::ops::Range;
use std::sync::Arc;

const BEARING_STEP_DEG: usize = 3;
/// Heights to try, each with what counts against it.
const RISES_DEG: [(f32, f32); 4] = [(4.0, 0.0), (14.0, 1.2), (30.0, 7.0), (55.0, 14.0)];
/// For each size, the lens on the frame's longer side; and the factors on that to try, each with what counts against it.
const LENSES_MM: [f32; 5] = [26.0, 32.0, 40.0, 50.0, 70.0];
const ZOOMS: [(f32, f32); 6] = [
    (1.0, 0.0),
    (1.4, 0.3),
    (0.72, 0.4),
    (2.0, 0.7),
    (2.9, 1.2),
    (0.5, 1.6),
];
/// For each size, how far a subject may stray, as a share of the frame, before the camera goes with it.
const LEEWAYS: [f32; 5] = [0.3, 0.09, 0.08, 0.08, 0.08];
/// A candidate is judged on this many frames.
const PROBES: usize = 7;
const SMOOTHING_SEC: f32 = 0.5;
/// What counts against a shot that breaks a rule, as opposed to one that is only less handsome.
const FAULT: f32 = 100.0;
/// A single is best seen from this far round from the way that the face points.
const THREE_QUARTER_DEG: f32 = 30.0;

pub struct Solved {
    pub positions_m: Vec<Vec3>,
    pub aims_m: Vec<Vec3>,
    pub lens_mm: LensMm,
}

/// The scene at one of the frames that candidates are judged on.
struct Probe<'a> {
    subjects: &'a [Subject],
    bodies: Vec<Body>,
    placing: Arc<Placing>,
}

struct Brief<'a> {
    asked: &'a Framing,
    probes: Vec<Probe<'a>>,
    over: Option<usize>,
    /// Two people, and the side of the line between them that the camera was last on.
    line: Option<([usize; 2], f32)>,
    room_m: Option<(Vec3, Vec3)>,
}

pub fn solve(
    playing: &Playing,
    asked: &Framing,
    rig: &CameraRig,
    frames: Range<u32>,
    size: SizePx,
) -> Solved {
    let subjects_at = |frame: u32| {
        let bodies = playing.bodies(frame);
        asked
            .subjects
            .iter()
            .map(|target| Subject::at(playing, target, asked.size, &bodies, frame))
            .collect::<Vec<_>>()
    };
    let subjects: Vec<_> = frames.clone().map(subjects_at).collect();
    let probe = |index: usize| {
        let frame = frames.start + (index * (frames.len() - 1) / (PROBES - 1)) as u32;
        Probe {
            subjects: &subjects[(frame - frames.start) as usize],
            bodies: playing.bodies(frame),
            placing: playing.placing(frame),
        }
    };
    let over = if let Some(Target::Actor(id)) = &asked.over {
        Some(playing.actor_index(id))
    } else {
        None
    };
    let probes: Vec<_> = (0..PROBES).map(probe).collect();
    let room_m = room_m(playing.set, &probes[0].placing);
    let brief = Brief {
        asked,
        line: line_to_keep(playing, &probes[0], over, frames.start),
        over,
        room_m,
        probes,
    };

    let size_px = Vec2::new(size.width as f32, size.height as f32);
    let px_per_mm = rig.fit.px_per_mm(size);
    // A tall frame is judged by its height, which would bring the camera in among the cast.
    let usual_px = LENSES_MM[asked.size as usize] * size_px.max_element() / 36.0
        * if size.height > size.width { 1.3 } else { 1.0 };
    let focals_px = match &rig.lens_mm {
        Some(lens) => vec![(lens.held_at(frames.start).0 * px_per_mm, 0.0)],
        None => ZOOMS
            .map(|(zoom, against)| {
                (
                    (usual_px * zoom / px_per_mm).clamp(LensMm::MIN, LensMm::MAX) * px_per_mm,
                    against,
                )
            })
            .into(),
    };
    let (view, focal_px) = brief.best(&focals_px, size_px);
    let all: Vec<_> = subjects.iter().map(Vec::as_slice).collect();
    let positions_m = view.path_m(
        &all,
        LEEWAYS[asked.size as usize],
        (SMOOTHING_SEC * playing.frames_per_sec()) as usize,
    );
    let range_m = view.shows(positions_m[0], subjects[0][0].anchor_m).1;
    let aims_m = positions_m
        .iter()
        .map(|position_m| *position_m + view.world_from_own.z_axis * range_m)
        .collect();
    Solved {
        positions_m,
        aims_m,
        lens_mm: LensMm(focal_px / px_per_mm),
    }
}

fn line_to_keep(
    playing: &Playing,
    first: &Probe,
    over: Option<usize>,
    start: u32,
) -> Option<([usize; 2], f32)> {
    let in_shot: Vec<_> = first
        .subjects
        .iter()
        .filter_map(|subject| subject.actor)
        .chain(over)
        .collect();
    let pair = playing
        .speakers(start)
        .or(in_shot.first_chunk().copied())
        .or((first.bodies.len() == 2).then_some([0, 1]))?;
    let ends = playing
        .scene
        .shots
        .iter()
        .rev()
        .filter_map(|shot| playing.frames_of_shot(shot).last())
        .filter(|&last| last < start);
    let mut sides = ends.filter_map(|last| {
        side_of_line(
            pair.map(|index| &first.bodies[index]),
            playing.camera_state(last).position_m,
        )
    });
    Some((pair, sides.next()?))
}

fn squared(value: f32) -> f32 {
    value * value
}

impl Brief<'_> {
    /// Composition is cheap to judge and sight lines are not, so those are traced best first until none can win.
    fn best(&self, focals_px: &[(f32, f32)], size_px: Vec2) -> (Viewpoint, f32) {
        let frames: Vec<_> = self.probes.iter().map(|probe| probe.subjects).collect();
        let mut candidates = Vec::new();
        for bearing_deg in (-180..180)
            .step_by(BEARING_STEP_DEG)
            .map(|bearing_deg| bearing_deg as f32)
        {
            for ((rise_deg, against_rise), &(focal_px, against_lens)) in RISES_DEG
                .into_iter()
                .flat_map(|rise| focals_px.iter().map(move |focal| (rise, focal)))
            {
                let view = Viewpoint::new(bearing_deg, rise_deg, size_px / 2.0 / focal_px);
                // Sets are built to be seen from +Z, and a wide shot shows the most of one.
                let upstage = squared(
                    bearing_deg
                        / if self.asked.size <= ShotSize::Full {
                            40.0
                        } else {
                            110.0
                        },
                );
                let faces: f32 = self
                    .probes
                    .iter()
                    .map(|probe| self.against_faces(&view, probe))
                    .sum();
                candidates.push((
                    against_rise + against_lens + upstage + faces / PROBES as f32,
                    view,
                    focal_px,
                ));
            }
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = (f32::MAX, candidates[0].1, candidates[0].2);
        for (mut against, view, focal_px) in candidates {
            if against >= best.0 {
                break;
            }
            let path_m = view.path_m(&frames, LEEWAYS[self.asked.size as usize], 0);
            if let Some((pair, side)) = self.line {
                against += match side_of_line(
                    pair.map(|index| &self.probes[0].bodies[index]),
                    path_m[0],
                ) {
                    Some(own) if own == side => 0.0,
                    Some(_) => FAULT / 2.0,
                    None => FAULT / 8.0,
                };
            }
            let stages = [Brief::against_composition, Brief::against_sight_lines];
            for (stage, (probe, camera_m)) in stages.into_iter().flat_map(|stage| {
                self.probes
                    .iter()
                    .zip(&path_m)
                    .map(move |probe| (stage, probe))
            }) {
                against += if against < best.0 {
                    stage(self, &view, probe, *camera_m) / PROBES as f32
                } else {
                    0.0
                };
            }
            best = if against < best.0 {
                (against, view, focal_px)
            } else {
                best
            };
        }
        (best.1, best.2)
    }

    /// How badly the subjects are turned from the camera.
    fn against_faces(&self, view: &Viewpoint, probe: &Probe) -> f32 {
        let toward = -view.world_from_own.z_axis;
        let turned = |subject: &Subject| {
            let angle_deg = subject
                .forward
                .map_or(0.0, |forward| forward.angle_between(toward).to_degrees());
            match (probe.subjects.len(), subject.actor) {
                _ if self.asked.size == ShotSize::Wide => {
                    squared((angle_deg - 90.0).max(0.0) / 90.0)
                }
                (1, Some(_)) => squared((angle_deg - THREE_QUARTER_DEG) / 18.0),
                (1, None) => squared(angle_deg / 30.0),
                _ => squared((angle_deg - 60.0).max(0.0) / 30.0),
            }
        };
        probe.subjects.iter().map(turned).sum::<f32>() / probe.subjects.len() as f32
    }

    /// How far the shot is from the size asked for, and how badly others stand in it.
    fn against_composition(&self, view: &Viewpoint, probe: &Probe, camera_m: Vec3) -> f32 {
        let range_m = view.shows(camera_m, probe.subjects[0].anchor_m).1;
        let scales = leading(probe.subjects).map(|subject| {
            2.0 * view.spread.y * view.shows(camera_m, subject.anchor_m).1 / view.frame_m(subject)
        });
        let mut against = 1.5 * (scales.fold(f32::MAX, f32::min) - 1.0).max(0.0);
        for (index, body) in probe
            .bodies
            .iter()
            .enumerate()
            .filter(|(_, body)| body.visible)
        {
            let (place, own_range_m) = view.shows(camera_m, body.head_m);
            let half_width = body.head_size_m * 0.5 / view.spread.x / own_range_m.max(1e-3);
            if Some(index) == self.over {
                // The near head is cut by the side of the frame, and is not so near that it fills it.
                let nearness = own_range_m / range_m;
                against += squared((place.x.abs() - 1.0 + half_width * 0.1).max(0.0) / 0.08)
                    + squared((0.6 - place.x.abs()).max(0.0) / 0.2);
                against += squared((0.62 - nearness).max(0.0) / 0.06)
                    + if nearness >= 1.0 { FAULT } else { 0.0 };
            } else if probe
                .subjects
                .iter()
                .all(|subject| subject.actor != Some(index))
                && own_range_m > 0.0
                && own_range_m < range_m * 1.2
            {
                let intrudes =
                    place.x.abs() - half_width * 1.8 < 1.0 && self.asked.size > ShotSize::Wide;
                against += if intrudes { 2.5 } else { 0.0 };
            }
        }
        against
    }

    /// What is in the way of the subjects, and of the camera itself.
    fn against_sight_lines(&self, view: &Viewpoint, probe: &Probe, camera_m: Vec3) -> f32 {
        /// The camera keeps this far off the floor and under the ceiling.
        const CLEARANCE_M: f32 = 0.1;
        let floor_m = probe
            .bodies
            .iter()
            .map(|body| body.feet_m[0].y)
            .reduce(f32::min)
            .unwrap_or(f32::MIN);
        let above_ceiling = self
            .room_m
            .is_some_and(|(_, most)| camera_m.y > most.y - CLEARANCE_M && camera_m.z < most.z);
        if probe.placing.around(camera_m).is_some()
            || camera_m.y < floor_m + CLEARANCE_M
            || above_ceiling
        {
            return FAULT * PROBES as f32;
        }
        let mut against = 0.0;
        for (subject, target) in probe.subjects.iter().zip(&self.asked.subjects) {
            let hidden = |point_m: Vec3| {
                obstacle(
                    &probe.placing,
                    &probe.bodies,
                    subject.actor,
                    camera_m,
                    point_m,
                )
            };
            if let Some(body) = subject.actor.map(|index| &probe.bodies[index]) {
                against += FAULT
                    * body.face_m(camera_m).into_iter().filter_map(hidden).count() as f32
                    / 2.0;
                against += if self.asked.size <= ShotSize::Medium
                    && hidden(body.neck_m.midpoint(body.hips_m)).is_some()
                {
                    1.0
                } else {
                    0.0
                };
            } else {
                let is_itself = |id: &str| matches!(target, Target::Element(own) if probe.placing.is_part_of(id, own));
                against +=
                    FAULT
                        * f32::from(hidden(subject.anchor_m).is_some_and(
                            |found| !matches!(found, crate::sight::Obstacle::Element(id) if is_itself(id)),
                        ));
            }
        }
        // Round the edge of the frame: something close to the lens is clutter, and from outside a room so is nothing.
        let range_m = view.shows(camera_m, probe.subjects[0].anchor_m).1;
        let outside = self
            .room_m
            .filter(|(least, most)| camera_m.cmplt(*least).any() || camera_m.cmpgt(*most).any());
        for edge in [
            (-0.95, -0.9),
            (-0.95, 0.0),
            (-0.95, 0.9),
            (0.0, 0.9),
            (0.95, 0.9),
            (0.95, 0.0),
            (0.95, -0.9),
            (0.0, -0.9),
        ] {
            let way = view.world_from_own * (Vec2::from(edge) * view.spread).extend(1.0);
            against += if probe
                .placing
                .obstruction(camera_m, camera_m + way * range_m * 0.55)
                .is_some()
            {
                0.8
            } else {
                0.0
            };
            if let Some((least, most)) = outside {
                let entry_m = camera_m + way * (most.z - camera_m.z) / way.z.min(-1e-3);
                against += if entry_m.cmplt(least).any()
                    || entry_m.truncate().cmpgt(most.truncate()).any()
                    || camera_m.z < most.z
                {
                    1.2
                } else {
                    0.0
                };
            }
        }
        against
    }
}
