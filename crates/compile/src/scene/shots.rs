//! Compiles a scene's shots.

use super::camera;
use super::draft::ShotCameras;
use super::scope::Scope;
use super::starts::{self, Parts};
use reelwright_motion::scene::{Origin, Shot, Transition};
use reelwright_spec::Report;
use reelwright_spec::doc::{self, TransitionKind};
use std::collections::BTreeSet;
use std::ops::Range;

/// The shots in the order in which they start, and their cameras.
///
/// `are_frames_known` is false if an error leaves the scene's own frames in doubt.
pub(super) fn draft(
    written: &[doc::Shot],
    scene_frames: &Range<u32>,
    are_frames_known: bool,
    scope: &Scope,
    report: &mut Report,
) -> (Vec<Shot>, Vec<ShotCameras>) {
    let list_path = format!("{}/shots", scope.path);
    let mut start_frames = Vec::new();
    for (index, shot) in written.iter().enumerate() {
        let path = format!("{list_path}/{index}/startFrame");
        start_frames.push(
            scope
                .cues
                .frame_or_start(shot.start_frame.as_ref(), &path, report),
        );
    }
    if are_frames_known && !scene_frames.is_empty() {
        starts::check(
            Parts::ShotsOfScene,
            &start_frames,
            scene_frames.clone(),
            &list_path,
            report,
        );
    }

    let starts_in_order: BTreeSet<u32> = start_frames.iter().copied().collect();
    let mut shots = Vec::new();
    for (index, (shot, start_frame)) in written.iter().zip(start_frames).enumerate() {
        let path = format!("{list_path}/{index}");
        let next_start = starts_in_order.range(start_frame + 1..).next();
        let frames =
            start_frame..next_start.map_or(scene_frames.end, |&next| next.min(scene_frames.end));
        check_transitions(shot, frames.len(), &path, report);

        let cameras = cameras_of(index, shot, scope, &path, report);
        let compiled = Shot {
            id: shot.id.clone(),
            origin: Origin {
                path,
                allow: shot.allow.clone(),
            },
            frames,
            camera: cameras.shown.keys.clone(),
            transition: shot.transition.as_ref().map(|way_in| Transition {
                kind: way_in.kind,
                length_frames: way_in.length(),
            }),
            fade_out_frames: shot.out.as_ref().map(|out| out.frames),
            px_per_px1080: None,
        };
        shots.push((compiled, cameras));
    }
    shots.sort_by_key(|(shot, _)| shot.frames.start);
    shots.into_iter().unzip()
}

fn cameras_of(
    index: usize,
    shot: &doc::Shot,
    scope: &Scope,
    path: &str,
    report: &mut Report,
) -> ShotCameras {
    let own = camera::draft(
        &shot.camera,
        &shot.id,
        scope,
        &format!("{path}/camera"),
        report,
    );
    let mut chosen = None;
    for other in scope.episode.variant_cameras {
        if (other.scene, other.shot) == (scope.index, index) {
            let draft = camera::draft(other.rig, &shot.id, scope, &other.path, report);
            if other.is_chosen {
                chosen = Some(draft);
            }
        }
    }
    match chosen {
        Some(shown) => ShotCameras {
            shown,
            main: Some(own),
        },
        None => ShotCameras {
            shown: own,
            main: None,
        },
    }
}

fn check_transitions(shot: &doc::Shot, shot_frames: usize, path: &str, report: &mut Report) {
    let in_frames = shot
        .transition
        .as_ref()
        .and_then(|way_in| way_in.frames)
        .unwrap_or(0);
    let out_frames = shot.out.as_ref().map_or(0, |out| out.frames);
    let kind = shot.transition.as_ref().map(|way_in| way_in.kind);
    if in_frames > 0 && matches!(kind, Some(TransitionKind::Cut | TransitionKind::SmashCut)) {
        report.no_effect(format!("{path}/in/frames"), "a cut takes no frames");
    }
    for (key, frames) in [("in", in_frames), ("out", out_frames)] {
        if shot_frames > 0 && frames as usize > shot_frames {
            let message =
                format!("the shot has only {shot_frames} frames, and this is shortened to fit");
            report.no_effect(format!("{path}/{key}/frames"), message);
        }
    }
}
