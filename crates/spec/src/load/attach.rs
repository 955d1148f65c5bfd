//! Brings into the job what its actors name outside it: cue files, and gestures from the library.

use super::report::Report;
use super::source::{read_text, resolve_path};
use crate::diagnostic::suggest;
use crate::doc::{Documents, Gesture, GestureCue, Speech};
use crate::value::Target;
use crate::{Code, Diagnostic, lip_sync};
use reelwright_util::FrameRate;

pub(super) fn attach(documents: &mut Documents, report: &mut Report) {
    let rate = documents.timeline.fps.0;
    for (scene_index, scene) in documents.timeline.scenes.iter_mut().enumerate() {
        for (actor_index, actor) in scene.actors.iter_mut().enumerate() {
            let path = format!("/documents/timeline/scenes/{scene_index}/actors/{actor_index}");
            for (index, line) in actor.speech.iter_mut().enumerate() {
                read_cues(line, rate, &format!("{path}/speech/{index}/lipSync"), report);
            }
            for (index, cue) in actor.gestures.iter_mut().enumerate() {
                find_gesture(cue, &mut documents.gestures, &format!("{path}/gestures/{index}"), report);
            }
        }
    }
}

fn read_cues(line: &mut Speech, rate: FrameRate, path: &str, report: &mut Report) {
    let (Some(written), Some((_, source))) = (&line.lip_sync, report.source_of(path)) else { return };
    let file = resolve_path(&source.folder, written);
    let text = read_text(&file).map_err(|error| Box::new(super::unreadable(&file, &error, path)));
    match text.and_then(|text| lip_sync::parse(&file.display().to_string(), &text, line.lip_sync_fps.0, rate)) {
        Ok(cues) => line.cues = Some(cues),
        Err(mut problem) => {
            problem.path = path.into();
            report.error(*problem);
        }
    }
}

/// A gesture from the library.
pub fn library_gesture(id: &str) -> Option<Gesture> {
    serde_json::from_str(reelwright_library::text("gestures", id)?).ok()
}

fn find_gesture(cue: &mut GestureCue, gestures: &mut Vec<Gesture>, path: &str, report: &mut Report) {
    if !gestures.iter().any(|gesture| gesture.id == cue.id) {
        gestures.extend(library_gesture(&cue.id));
    }
    match gestures.iter().find(|gesture| gesture.id == cue.id) {
        None if (0..=gestures.len()).any(|index| report.is_replaced(&format!("/documents/gestures/{index}/id"))) => {}
        None => {
            let own = gestures.iter().map(|gesture| gesture.id.as_str());
            let known: std::collections::BTreeSet<_> = own.chain(reelwright_library::names("gestures")).collect();
            let problem = Diagnostic::new(
                Code::UnknownReference,
                format!("{path}/id"),
                format!("there is no gesture `{}`", cue.id),
            );
            report.error(problem.with_help(suggest(&cue.id, known)));
        }
        Some(gesture) if gesture.is_paired() && !matches!(cue.target, Some(Target::Actor(_))) => {
            let problem =
                Diagnostic::new(Code::InvalidValue, format!("{path}/target"), format!("`{}` needs a partner", cue.id));
            report.error(
                problem.with_help("write it on both actors, each with \"target\": \"actor:\" and the other's id"),
            );
        }
        Some(gesture) if gesture.is_paired() => {
            cue.place = Some(report.locate(Diagnostic::new(Code::OutOfReach, path, ""), None))
        }
        Some(gesture) if cue.target.is_some() && !gesture.hand_keys().any(|key| key.from.follows_target()) => {
            report.warning(Diagnostic::new(
                Code::NoEffect,
                format!("{path}/target"),
                format!("`{}` has no use for a target", cue.id),
            ));
        }
        Some(_) => {}
    }
}
