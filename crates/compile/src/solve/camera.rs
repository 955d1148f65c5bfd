//! Turns a camera's `frame`, `follow` and `lookAt` into a key for each frame.

use super::framing;
use super::smoothing::smoothed;
use crate::framing::Framing;
use crate::scene::CameraDraft;
use glam::Vec3;
use reelwright_motion::Sampler;
use reelwright_motion::keys::Track;
use reelwright_motion::scene::{CameraKeys, Target};
use reelwright_util::SizePx;
use std::ops::Range;

/// The radius of the moving average over a look-at target's path, which removes the bob of a walk.
const LOOK_AT_SMOOTHING_SEC: f32 = 0.25;

/// The keys of a shot that covers `frames`, for a picture of this size. If it is framed, the
/// framing that it came to is returned too, with its direction. `before` is that of the shot
/// before.
pub(super) fn solve(
    sampler: &Sampler,
    draft: &CameraDraft,
    before: Option<&Framing>,
    frames: &Range<u32>,
    size: SizePx,
) -> (CameraKeys, Option<Framing>) {
    let mut keys = draft.keys.clone();
    if frames.is_empty() {
        return (keys, None);
    }
    let track_of = |points_m: &[Vec3]| {
        Track::from_samples(frames.start, points_m).expect("the shot has frames")
    };

    if let Some(framing) = &draft.framing {
        let written_lens_mm = draft
            .has_own_lens
            .then(|| keys.lens_mm.held_at(frames.start));
        let picture = framing::Picture {
            size,
            fit: keys.fit,
            lens_mm: written_lens_mm.copied(),
        };
        let (used, solved) = framing::solve(sampler, framing, before, frames, picture);
        keys.position_m = track_of(&solved.positions_m);
        keys.look_at_m = track_of(&solved.aims_m);
        if !draft.has_own_lens {
            keys.lens_mm = Track::constant(solved.lens_mm);
        }
        let [from_deg, above_deg] = solved.angles_deg.map(Some);
        return (
            keys,
            Some(Framing {
                from_deg,
                above_deg,
                ..used
            }),
        );
    }

    if let Some(follow) = &draft.follow {
        let path_m = smooth_path_m(sampler, follow.target, frames, follow.smooth_frames);
        let positions_m: Vec<_> = path_m
            .iter()
            .map(|&point_m| point_m + follow.offset_m)
            .collect();
        keys.position_m = track_of(&positions_m);
        if !draft.has_own_aim {
            keys.look_at_m = track_of(&path_m);
        }
    }
    if let Some(target) = draft.look_at {
        let radius_frames = (LOOK_AT_SMOOTHING_SEC * sampler.scene.frames_per_sec()) as u32;
        keys.look_at_m = track_of(&smooth_path_m(sampler, target, frames, radius_frames));
    }
    (keys, None)
}

/// Where a target is on each frame, averaged over `radius_frames` each way within the scene.
fn smooth_path_m(
    sampler: &Sampler,
    target: Target,
    frames: &Range<u32>,
    radius_frames: u32,
) -> Vec<Vec3> {
    let scene = sampler.scene;
    let first_frame = frames
        .start
        .saturating_sub(radius_frames)
        .max(scene.frames.start);
    let end_frame = (frames.end + radius_frames).min(scene.frames.end);
    let path_m: Vec<_> = (first_frame..end_frame)
        .map(|frame| sampler.target_m(target, frame))
        .collect();

    let lead_in = (frames.start - first_frame) as usize;
    smoothed(&path_m, radius_frames as usize)[lead_in..lead_in + frames.len()].to_vec()
}
