//! Turns the shorthand that needs sets and characters into plain keys, once, when a job loads.

mod facing;
mod framing;
mod subject;
mod viewpoint;

use crate::Player;
use crate::scene::Playing;
use glam::Vec3;
use reelwright_draw::Camera;
use reelwright_spec::doc::{CameraRig, Shot};
use reelwright_spec::track::Track;
use reelwright_spec::value::{Facing, Target, Xyz};
use reelwright_util::SizePx;
use std::ops::Range;

/// A camera that only looks at a target averages its path over this long each way, to lose the bob of a walk.
const LOOK_AT_SMOOTHING_SEC: f32 = 0.25;

impl Player {
    pub(crate) fn direct(&mut self, scene: usize) {
        let facings: Vec<_> = self
            .scene(scene)
            .scene
            .actors
            .iter()
            .map(|actor| actor.facing_deg.clone())
            .collect();
        self.resolve_facings(scene, &facings);
        for index in 0..self.scene(scene).scene.shots.len() {
            let (playing, output) = (self.scene(scene), &self.job.job().output);
            let shot = &playing.scene.shots[index];
            let camera = playing.plain_camera(shot, &shot.camera, output.size());
            let px_per_px1080 = output
                .main_cut_size
                .map(|size| playing.ink_size(shot, &camera, size));
            let shot = &mut self.job.timeline_mut().scenes[scene].shots[index];
            (shot.camera, shot.px_per_px1080) = (camera, px_per_px1080);
        }
        // Shots were chosen with such an actor facing downstage; now it can turn to them.
        if facings
            .iter()
            .flatten()
            .flat_map(Track::keys)
            .any(|key| key.value == Facing::Toward(Target::Camera))
        {
            self.resolve_facings(scene, &facings);
        }
    }

    fn resolve_facings(&mut self, scene: usize, written: &[Option<Track<Facing>>]) {
        let playing = self.scene(scene);
        let tracks = written.iter().enumerate().filter_map(|(index, track)| {
            Some((index, facing::resolve(&playing, index, track.as_ref()?)?))
        });
        for (index, track) in tracks.collect::<Vec<_>>() {
            self.job.timeline_mut().scenes[scene].actors[index].facing_deg = Some(track);
            self.plans.clear();
        }
    }
}

impl Playing<'_> {
    /// `rig` with no shorthand left in it, for a picture of this size.
    fn plain_camera(&self, shot: &Shot, rig: &CameraRig, size: SizePx) -> CameraRig {
        let (frames, mut plain) = (
            self.frames_of_shot(shot),
            CameraRig {
                look_at: None,
                follow: None,
                frame: None,
                ..rig.clone()
            },
        );
        let track = |points_m: Vec<Vec3>| {
            Track::sampled(frames.start, points_m.into_iter().map(Xyz).collect())
        };
        if let Some(asked) = rig.frame.as_ref().filter(|_| !frames.is_empty()) {
            let solved = framing::solve(self, asked, rig, frames.clone(), size);
            plain.lens_mm.get_or_insert(Track::constant(solved.lens_mm));
            return CameraRig {
                position_m: track(solved.positions_m),
                look_at_m: track(solved.aims_m),
                ..plain
            };
        }
        if let Some(follow) = &rig.follow {
            let path_m = self.smooth_path_m(&follow.target, &frames, follow.smooth_frames);
            plain.position_m = track(
                path_m
                    .iter()
                    .map(|point_m| *point_m + follow.offset_m.0)
                    .collect(),
            );
            plain.look_at_m = plain.look_at_m.or(track(path_m));
        }
        if let Some(target) = &rig.look_at {
            plain.look_at_m = track(self.smooth_path_m(
                target,
                &frames,
                (LOOK_AT_SMOOTHING_SEC * self.frames_per_sec()) as u32,
            ));
        }
        plain
    }

    /// Where a target is on each of some frames, averaged over `reach` frames each way, within the scene.
    fn smooth_path_m(&self, target: &Target, frames: &Range<u32>, reach: u32) -> Vec<Vec3> {
        let first = frames
            .start
            .saturating_sub(reach)
            .max(self.scene.start_frame);
        let path_m: Vec<_> = (first..(frames.end + reach).min(self.plan.end_frame))
            .map(|frame| self.target_m(target, frame))
            .collect();
        smoothed(&path_m, reach as usize)
            .into_iter()
            .skip((frames.start - first) as usize)
            .take(frames.len())
            .collect()
    }

    /// The size of `Px1080` that keeps ink in the proportion to the characters that it has in the main cut.
    fn ink_size(&self, shot: &Shot, rig: &CameraRig, main_size: SizePx) -> f32 {
        /// Bounds the change in a shot that a variant has made quite another.
        const MOST_CHANGE: f32 = 3.0;
        let frames = self.frames_of_shot(shot);
        let (frame, size) = (
            frames.start + frames.len() as u32 / 2,
            self.player.job.job().output.size(),
        );
        let main_rig = self.plain_camera(
            shot,
            shot.main_cut_camera.as_deref().unwrap_or(&shot.camera),
            main_size,
        );
        let [own, main] = [(rig, size), (&main_rig, main_size)]
            .map(|(rig, size)| self.state_of_rig(shot, rig, frame, size).camera(size));
        let depth_m =
            |camera: &Camera, point_m: Vec3| (point_m - camera.position_m).dot(camera.forward);
        let off_centre = |eye_m: &Vec3| {
            own.pixel_of(*eye_m)
                .map_or(f32::MAX, |pixel| pixel.distance(own.centre_px()))
        };
        let eyes_m = self
            .bodies(frame)
            .into_iter()
            .filter(|body| body.visible)
            .map(|body| body.eye_m);
        let subject_m = eyes_m
            .filter(|&eye_m| depth_m(&own, eye_m).min(depth_m(&main, eye_m)) > 0.1)
            .min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)));
        let change = own.focal_px / main.focal_px
            * subject_m.map_or(1.0, |eye_m| depth_m(&main, eye_m) / depth_m(&own, eye_m));
        let overall = (size.area() as f32 / main_size.area() as f32).sqrt();
        main_size.px_from_px1080(change.clamp(overall / MOST_CHANGE, overall * MOST_CHANGE))
    }
}

/// Each point averaged with those up to `reach` before and after it, the nearer counting for more. Past its ends the
/// path is taken to hold still.
fn smoothed(path_m: &[Vec3], reach: usize) -> Vec<Vec3> {
    let (reach, last) = (reach as isize, path_m.len() as isize - 1);
    let average = |index: isize| {
        let own_m = path_m[index as usize];
        let pull_m = |step: isize| {
            (path_m[(index + step).clamp(0, last) as usize] - own_m)
                * (reach + 1 - step.abs()) as f32
        };
        own_m + (-reach..=reach).map(pull_m).sum::<Vec3>() / ((reach + 1) * (reach + 1)) as f32
    };
    (0..=last).map(average).collect()
}
