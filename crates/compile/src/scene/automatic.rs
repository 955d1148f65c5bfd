//! Replaces each shot that is marked `auto` with the shots that are chosen for it.

use super::draft::{CameraDraft, SceneDraft, ShotCameras};
use crate::coverage;
use reelwright_motion::Scene;
use reelwright_motion::scene::Shot;
use reelwright_spec::cue::{Cue, Edge};
use reelwright_spec::doc;
use std::collections::BTreeMap;

/// A cut is written as a cue of a line or an action that is at most this far from it.
const NEAR_CUE_SEC: f32 = 10.0;

pub(super) fn expand(draft: &mut SceneDraft, has_local_frames: bool) {
    let is_automatic =
        |cameras: &ShotCameras| cameras.written.as_ref().is_some_and(|shot| shot.auto);
    if !draft.cameras.iter().any(is_automatic) {
        return;
    }
    let cues = NamedMoments::new(&draft.scene, has_local_frames);
    let mut shots = Vec::new();
    for (shot, cameras) in draft
        .scene
        .shots
        .iter()
        .zip(std::mem::take(&mut draft.cameras))
    {
        match cameras.written.as_deref() {
            Some(written) if written.auto && !shot.frames.is_empty() => shots.extend(chosen_for(
                &draft.scene,
                shot,
                &cameras.shown,
                written,
                &cues,
            )),
            _ => shots.push((shot.clone(), cameras)),
        }
    }
    (draft.scene.shots, draft.cameras) = shots.into_iter().unzip();
}

/// The first of them keeps the whole's transition, and the last its fade. All keep its lens, roll
/// and shake.
fn chosen_for(
    scene: &Scene,
    whole: &Shot,
    camera: &CameraDraft,
    written: &doc::Shot,
    cues: &NamedMoments,
) -> Vec<(Shot, ShotCameras)> {
    let mut shots = Vec::new();
    for ((frames, framing), number) in coverage::choose(scene, &whole.frames).into_iter().zip(1..) {
        let is_first = frames.start == whole.frames.start;
        let is_last = frames.end == whole.frames.end;
        let id = format!("{}_{number}", whole.id);
        let written = doc::Shot {
            id: id.clone(),
            start_frame: if is_first {
                written.start_frame.clone()
            } else {
                Some(cues.cue_for(frames.start))
            },
            auto: false,
            transition: written.transition.clone().filter(|_| is_first),
            out: written.out.clone().filter(|_| is_last),
            ..written.clone()
        };
        let shown = CameraDraft {
            keys: camera.keys.clone(),
            has_own_lens: camera.has_own_lens,
            has_own_aim: false,
            look_at: None,
            follow: None,
            framing: Some(framing),
        };
        let shot = Shot {
            id,
            frames,
            transition: whole.transition.filter(|_| is_first),
            fade_out_frames: whole.fade_out_frames.filter(|_| is_last),
            ..whole.clone()
        };
        shots.push((
            shot,
            ShotCameras {
                shown,
                main: None,
                written: Some(written.into()),
            },
        ));
    }
    shots
}

/// The starts and ends of a scene's lines and actions that have an id of their own.
struct NamedMoments {
    by_frame: BTreeMap<u32, (String, Edge)>,
    near_frames: u32,
    /// The frame that the scene's frame numbers count from.
    origin_frame: u32,
}

impl NamedMoments {
    fn new(scene: &Scene, has_local_frames: bool) -> NamedMoments {
        let mut frames_by_id = BTreeMap::new();
        for actor in &scene.actors {
            let lines = actor.lines.iter().map(|line| (&line.id, &line.frames));
            let actions = actor
                .actions
                .iter()
                .filter(|action| action.verb != doc::Verb::Say)
                .map(|action| (&action.id, &action.frames));
            for (id, frames) in lines.chain(actions) {
                if let Some(id) = id {
                    frames_by_id
                        .entry(id)
                        .and_modify(|repeated| *repeated = None)
                        .or_insert(Some(frames));
                }
            }
        }
        let named = || {
            frames_by_id
                .iter()
                .filter_map(|(&id, frames)| Some((id, (*frames)?)))
        };
        let ends = named().map(|(id, frames)| (frames.end, (id.clone(), Edge::End)));
        let starts = named().map(|(id, frames)| (frames.start, (id.clone(), Edge::Start)));
        NamedMoments {
            by_frame: ends.chain(starts).collect(),
            near_frames: (NEAR_CUE_SEC * scene.frames_per_sec()) as u32,
            origin_frame: if has_local_frames {
                scene.frames.start
            } else {
                0
            },
        }
    }

    fn cue_for(&self, frame: u32) -> Cue {
        let near = self
            .by_frame
            .range(frame.saturating_sub(self.near_frames)..=frame + self.near_frames);
        match near.min_by_key(|(moment, _)| moment.abs_diff(frame)) {
            Some((&moment, (id, edge))) => Cue::Line {
                id: id.clone(),
                edge: *edge,
                offset_frames: i64::from(frame) - i64::from(moment),
            },
            None => Cue::Frame(frame - self.origin_frame),
        }
    }
}
