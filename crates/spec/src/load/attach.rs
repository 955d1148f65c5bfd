//! Brings into the job what it names outside it: cue files, sounds, artwork, models, scans, a LUT and gestures.

use super::files;
use super::report::Report;
use crate::diagnostic::suggest;
use crate::doc::{Decal, Documents, Gesture, GestureCue, Grade, Sound, Speech};
use crate::value::{Piece, Target};
use crate::{Code, Diagnostic};
use reelwright_util::FrameRate;

pub(super) fn attach(documents: &mut Documents, report: &mut Report) {
    let sets = documents
        .sets
        .iter_mut()
        .enumerate()
        .map(|(index, set)| (format!("/documents/sets/{index}"), &mut set.elements));
    let props = documents
        .props
        .iter_mut()
        .enumerate()
        .map(|(index, prop)| (format!("/documents/props/{index}"), &mut prop.elements));
    for (path, elements) in sets.chain(props) {
        for (element_index, element) in elements.iter_mut().enumerate() {
            let path = element.path(&format!("{path}/elements"), element_index);
            let (params, file_path) = (&mut element.params, format!("{path}/params/file"));
            match (&element.piece, &params.file) {
                (Piece::Model, Some(file)) => params.model = files::model(file, &file_path, report),
                (Piece::Scan, Some(file)) => params.scan = files::scan(file, &file_path, report),
                _ => {}
            }
            for (index, decal) in element.decals.iter_mut().enumerate() {
                read_decal(decal, format!("{path}/decals/{index}"), report);
            }
        }
    }
    documents
        .style
        .post
        .grade
        .iter_mut()
        .for_each(|grade| read_grade(grade, report));
    let rate = documents.timeline.fps.0;
    find_sounds(
        &mut documents.timeline.audio,
        rate,
        "/documents/timeline/audio",
        report,
    );
    for (scene_index, scene) in documents.timeline.scenes.iter_mut().enumerate() {
        find_sounds(
            &mut scene.audio,
            rate,
            &format!("/documents/timeline/scenes/{scene_index}/audio"),
            report,
        );
        for (index, damage) in scene.damage.iter_mut().enumerate() {
            damage.path = format!("/documents/timeline/scenes/{scene_index}/damage/{index}");
        }
        for (index, shot) in scene.shots.iter_mut().enumerate() {
            shot.path = format!("/documents/timeline/scenes/{scene_index}/shots/{index}");
        }
        for (actor_index, actor) in scene.actors.iter_mut().enumerate() {
            let path = format!("/documents/timeline/scenes/{scene_index}/actors/{actor_index}");
            for (index, line) in actor.speech.iter_mut().enumerate() {
                line.path = format!("{path}/speech/{index}");
                line.audio_found_at = line
                    .audio
                    .as_ref()
                    .map(|file| files::locate(file, &line.path, report));
                if line.audio.is_none() && line.gain_db != 0.0 && !report.is_repaired(&line.path) {
                    let path = format!("{}/gainDb", line.path);
                    report.warning(Diagnostic::new(
                        Code::NoEffect,
                        path,
                        "this line has no `audio`",
                    ));
                }
                read_cues(line, rate, report);
            }
            for (index, cue) in actor.gestures.iter_mut().enumerate() {
                cue.path = format!("{path}/gestures/{index}");
                find_gesture(cue, &mut documents.gestures, report);
            }
            for (index, hold) in actor.holds.iter_mut().enumerate() {
                hold.path = format!("{path}/holds/{index}");
            }
            actor.path = path;
        }
    }
}

fn find_sounds(sounds: &mut [Sound], rate: FrameRate, path: &str, report: &mut Report) {
    for (index, sound) in sounds.iter_mut().enumerate() {
        let path = format!("{path}/{index}/file");
        files::audio_frames(&sound.file, rate, &path, report);
        sound.found_at = files::locate(&sound.file, &path, report);
    }
}

fn read_grade(grade: &mut Grade, report: &mut Report) {
    const GRADE: &str = "/documents/style/post/grade";
    let path = format!("{GRADE}/lut");
    match grade
        .lut
        .as_ref()
        .map(|file| files::lut(file, &path, report))
        .transpose()
    {
        Ok(table) => grade.table = table.map(Into::into),
        Err(mut problem) => {
            problem.path = path;
            report.error(*problem);
        }
    }
    if grade.gamma.rgb().min_element() < 0.01 {
        report.error(Diagnostic::new(
            Code::InvalidValue,
            format!("{GRADE}/gamma"),
            "expected 0.01 or more; 1 changes nothing",
        ));
    }
}

fn read_cues(line: &mut Speech, rate: FrameRate, report: &mut Report) {
    match line
        .lip_sync
        .as_ref()
        .map(|file| files::mouth_cues(file, line.lip_sync_fps.0, rate, &line.path, report))
        .transpose()
    {
        Ok(cues) => line.cues = cues,
        Err(mut problem) => {
            problem.path = format!("{}/lipSync", line.path);
            report.error(*problem);
        }
    }
}

fn read_decal(decal: &mut Decal, path: String, report: &mut Report) {
    let file = [
        ("image", &decal.image),
        ("rive", &decal.playback.rive),
        ("font", &decal.font),
    ]
    .into_iter()
    .find_map(|(key, file)| Some((key, file.as_ref()?)));
    decal.file =
        file.and_then(|(key, file)| files::artwork(file, &format!("{path}/{key}"), report));
    let sources = [&decal.image, &decal.text, &decal.playback.rive]
        .into_iter()
        .flatten()
        .count();
    if sources != 1 && !report.is_repaired(&path) {
        report.error(Diagnostic::new(
            Code::InvalidValue,
            &path,
            "a decal needs one of `image`, `text` and `rive`, and no more",
        ));
    } else if decal.text.is_none() && decal.font.is_some() {
        report.warning(Diagnostic::new(
            Code::NoEffect,
            format!("{path}/font"),
            "only `text` has a use for a font",
        ));
    }
    for (key, _) in decal
        .playback
        .settings()
        .into_iter()
        .filter(|setting| setting.1 && decal.playback.rive.is_none())
    {
        report.warning(Diagnostic::new(
            Code::NoEffect,
            format!("{path}/{key}"),
            "this decal has no `rive` file",
        ));
    }
    if decal
        .rect
        .is_some_and(|[_, _, width, height]| width <= 0.0 || height <= 0.0)
    {
        report.error(Diagnostic::new(
            Code::InvalidValue,
            format!("{path}/rect"),
            "expected `[x, y, width, height]`, with a width and a height above 0",
        ));
    }
    decal.path = path;
}

/// A gesture from the library.
pub fn library_gesture(id: &str) -> Option<Gesture> {
    serde_json::from_str(reelwright_library::text("gestures", id)?).ok()
}

fn find_gesture(cue: &mut GestureCue, gestures: &mut Vec<Gesture>, report: &mut Report) {
    let path = &cue.path;
    // The library's names are words of the format, which may be in any case.
    if gestures.iter().all(|gesture| gesture.id != cue.id)
        && library_gesture(&cue.id.to_lowercase()).is_some()
    {
        cue.id = cue.id.to_lowercase();
    }
    if !gestures.iter().any(|gesture| gesture.id == cue.id) {
        gestures.extend(library_gesture(&cue.id));
    }
    match gestures.iter().find(|gesture| gesture.id == cue.id) {
        None if (0..=gestures.len())
            .any(|index| report.is_replaced(&format!("/documents/gestures/{index}/id"))) => {}
        None => {
            let own = gestures.iter().map(|gesture| gesture.id.as_str());
            let known: std::collections::BTreeSet<_> =
                own.chain(reelwright_library::names("gestures")).collect();
            let problem = Diagnostic::new(
                Code::UnknownReference,
                format!("{path}/id"),
                format!("there is no gesture `{}`", cue.id),
            );
            report.error(problem.with_help(suggest(&cue.id, known)));
        }
        Some(gesture) if gesture.is_paired() && !matches!(cue.target, Some(Target::Actor(_))) => {
            let problem = Diagnostic::new(
                Code::InvalidValue,
                format!("{path}/target"),
                format!("`{}` needs a partner", cue.id),
            );
            report.error(problem.with_help(
                "write it on both actors, each with \"target\": \"actor:\" and the other's id",
            ));
        }
        Some(gesture)
            if cue.target.is_some()
                && !gesture.hand_keys().any(|key| key.from.follows_target()) =>
        {
            report.warning(Diagnostic::new(
                Code::NoEffect,
                format!("{path}/target"),
                format!("`{}` has no use for a target", cue.id),
            ));
        }
        Some(_) => {}
    }
}
