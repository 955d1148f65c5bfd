//! Chooses the frames to render, from the job's list and the caller's frames, scene and shot.

use crate::paths;
use reelwright_motion::Scene;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::doc::{Job, JobKind};
use reelwright_spec::{Code, Diagnostic, FrameList, Overrides, Report};

const FRAMES: &str = "/frames";

/// The error for asking an episode of `duration_frames` for a frame that it does not have.
pub fn past_the_end(frame: u32, duration_frames: u32) -> Diagnostic {
    let message = format!("frame {frame} is past the end of the episode");
    Diagnostic::new(Code::InvalidValue, FRAMES, message)
        .with_help(format!("its frames are 0-{}", duration_frames - 1))
}

/// The frames to render. `None` means the whole episode, unless an error has been reported.
pub(crate) fn choose(
    job: &Job,
    overrides: &Overrides,
    scenes: &[&Scene],
    duration_frames: u32,
    report: &mut Report,
) -> Option<FrameList> {
    if report.is_within_repair(paths::DURATION) {
        return None;
    }
    let listed = overrides.frames.clone().or(job.frames.clone());
    if let Some(last) = listed
        .as_ref()
        .map(FrameList::last)
        .filter(|&last| last >= duration_frames)
    {
        let problem = past_the_end(last, duration_frames);
        match overrides.frames {
            Some(_) => report.error_in_overrides(problem),
            None => report.error(problem),
        }
        return None;
    }
    if listed.is_none()
        && overrides.kind.unwrap_or(job.kind) == JobKind::Stills
        && !report.is_within_repair(FRAMES)
    {
        let problem = Diagnostic::new(
            Code::MissingField,
            "/kind",
            "a job of `stills` needs `frames`",
        );
        report.error(problem.with_help("add a list such as \"frames\": \"0,24,48\""));
    }

    // After an error, the scene that was asked for may be missing from the list.
    if (overrides.scene.is_none() && overrides.shot.is_none()) || report.has_errors() {
        return listed;
    }
    let listed = listed.unwrap_or(FrameList::through(0, duration_frames - 1));
    match within_scene_or_shot(&listed, overrides, scenes) {
        Ok(frames) => Some(frames),
        Err(problem) => {
            report.error_in_overrides(*problem);
            None
        }
    }
}

fn within_scene_or_shot(
    listed: &FrameList,
    overrides: &Overrides,
    scenes: &[&Scene],
) -> Result<FrameList, Box<Diagnostic>> {
    let mut scenes = scenes.to_vec();
    if let Some(id) = &overrides.scene {
        keep_named(&mut scenes, "scene", id, |scene| &scene.id)?;
    }
    let mut shots: Vec<_> = scenes.iter().flat_map(|scene| &scene.shots).collect();
    if let Some(id) = &overrides.shot {
        keep_named(&mut shots, "shot", id, |shot| &shot.id)?;
    }

    let is_in_a_shot = |frame: &u32| shots.iter().any(|shot| shot.frames.contains(frame));
    if let Some(frames) = FrameList::of(listed.to_vec().into_iter().filter(is_in_a_shot)) {
        return Ok(frames);
    }
    let shown = shots.iter().filter(|shot| !shot.frames.is_empty());
    let spans: Vec<_> = shown
        .map(|shot| format!("{}-{}", shot.frames.start, shot.frames.end - 1))
        .collect();
    let problem = Diagnostic::new(
        Code::InvalidValue,
        FRAMES,
        "none of the frames asked for is in that scene or shot",
    );
    Err(problem
        .with_help(format!("its frames are: {}", spans.join(", ")))
        .into())
}

fn keep_named<T>(
    items: &mut Vec<&T>,
    noun: &str,
    id: &str,
    id_of: impl Fn(&T) -> &String,
) -> Result<(), Box<Diagnostic>> {
    if items.iter().all(|item| id_of(item) != id) {
        let problem = Diagnostic::new(
            Code::UnknownReference,
            FRAMES,
            format!("there is no {noun} `{id}`"),
        );
        return Err(problem
            .with_help(suggest(id, items.iter().map(|item| id_of(item))))
            .into());
    }
    items.retain(|item| id_of(item) == id);
    Ok(())
}
