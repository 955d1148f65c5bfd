//! Compiles a scene's shots.

use super::camera;
use super::draft::ShotCameras;
use super::scope::Scope;
use super::starts::{self, Parts};
use crate::timing::{Cues, Window};
use reelwright_motion::scene::{Origin, Shot, Transition};
use reelwright_spec::Report;
use reelwright_spec::doc::{self, TransitionKind};
use reelwright_spec::{Code, Diagnostic};
use std::collections::BTreeMap;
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

    let shot_by_start: BTreeMap<u32, &doc::Shot> =
        start_frames.iter().copied().zip(written).collect();
    let mut shots = Vec::new();
    for (index, (shot, start_frame)) in written.iter().zip(start_frames).enumerate() {
        let path = format!("{list_path}/{index}");
        let mut later_shots = shot_by_start.range(start_frame + 1..);
        let next = later_shots.next().filter(|next| *next.0 < scene_frames.end);
        let frames = start_frame..next.map_or(scene_frames.end, |next| *next.0);
        check_transitions(shot, frames.len(), &path, report);

        let mut cues = scope.cues;
        cues.window = (cues.window)
            .filter(|_| !frames.is_empty() && !report.overlaps_repair(&list_path))
            .map(|scene| window(&frames, next.map(|next| *next.1), scene));
        let cameras = cameras_of(index, shot, cues, scope, &path, report);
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

/// The window of a shot that has `frames`. `next` is the shot that follows it in its scene.
fn window(frames: &Range<u32>, next: Option<&doc::Shot>, scene: Window) -> Window {
    let overlap_frames = match next {
        Some(next) => next.transition.as_ref().map_or(0, |way_in| way_in.length()),
        None => scene.overlap_frames,
    };
    Window {
        noun: "shot",
        start_frame: frames.start,
        end_frame: frames.end,
        overlap_frames,
    }
}

fn cameras_of(
    index: usize,
    shot: &doc::Shot,
    cues: Cues,
    scope: &Scope,
    path: &str,
    report: &mut Report,
) -> ShotCameras {
    let own = camera::draft(
        &shot.camera,
        &shot.id,
        cues,
        scope,
        &format!("{path}/camera"),
        report,
    );
    let siblings = scope.episode.timeline.scenes[scope.index].shots.list();
    let written = siblings
        .iter()
        .any(|shot| shot.auto)
        .then(|| Box::new(shot.clone()));
    let rig = &shot.camera;
    if shot.auto
        && (rig.position_m.is_some()
            || rig.look_at_m.is_some()
            || rig.look_at.is_some()
            || rig.follow.is_some()
            || rig.frame.is_some())
    {
        report.no_effect(
            format!("{path}/camera"),
            "an automatic shot chooses what it shows and from where",
        );
    }
    let mut chosen = None;
    for other in scope.episode.variant_cameras {
        if (other.scene, other.shot) == (scope.index, index) && shot.auto {
            let problem = Diagnostic::new(
                Code::NoEffect,
                &other.path,
                "this stands for automatic shots, which every variant frames for itself",
            );
            report.warning(
                problem.with_help("print them with `reelwright shots`, and name one of those"),
            );
        } else if (other.scene, other.shot) == (scope.index, index) {
            let draft = camera::draft(other.rig, &shot.id, cues, scope, &other.path, report);
            if other.is_chosen {
                chosen = Some(draft);
            }
        }
    }
    match chosen {
        Some(shown) => ShotCameras {
            shown,
            main: Some(own),
            written,
        },
        None => ShotCameras {
            shown: own,
            main: None,
            written,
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
