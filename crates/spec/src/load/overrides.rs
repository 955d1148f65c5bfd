//! What the caller asks for in place of what the job says: a variant, a size, or only some frames.

use super::report::Report;
use super::source::resolve_path;
use super::timing::shots_named;
use crate::diagnostic::suggest;
use crate::doc::{Backend, Job, JobKind, Timeline};
use crate::movie::MovieName;
use crate::{Code, Diagnostic, FrameList};
use reelwright_util::SizePx;
use std::path::{Path, PathBuf};

/// Settings that take the place of the job's own.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Overrides {
    /// The output folder, relative to the working directory.
    pub out_dir: Option<PathBuf>,
    /// The frames to render.
    pub frames: Option<FrameList>,
    /// Renders only the frames of the scene with this id.
    pub scene: Option<String>,
    /// Renders only the frames of shots with this id.
    pub shot: Option<String>,
    /// The name of one of the job's variants.
    pub variant: Option<String>,
    /// The width and height in pixels.
    pub size: Option<(u32, u32)>,
    /// Letters each frame with its number and its shot.
    pub burn_in: bool,
    /// A movie to write in the output folder.
    pub movie: Option<MovieName>,
    /// Writes PNGs and no movie, whatever the job says.
    pub no_movie: bool,
    /// Whether each frame is written as a PNG.
    pub png: Option<bool>,
    /// What to make.
    pub kind: Option<JobKind>,
    /// What draws the frames.
    pub backend: Option<Backend>,
    /// The most memory that caches may hold, in mebibytes; by default 2048. With 0 nothing is
    /// cached. It changes no byte of output.
    pub cache_mb: Option<u32>,
    /// How many threads to work on; by default one for each CPU granted. It changes no byte of
    /// output.
    pub threads: Option<std::num::NonZeroUsize>,
}

/// The error for asking an episode of `duration_frames` for a frame that it does not have.
pub fn past_the_end(frame: u32, duration_frames: u32) -> Diagnostic {
    Diagnostic::new(
        Code::InvalidValue,
        "/frames",
        format!("frame {frame} is past the end of the episode"),
    )
    .with_help(format!("its frames are 0-{}", duration_frames - 1))
}

pub(super) fn shots_called(key: &str, timeline: &Timeline) -> Vec<(usize, usize)> {
    shots_named(
        key,
        timeline.scenes.iter().map(|scene| {
            (
                scene.id.as_str(),
                scene.shots.iter().map(|shot| shot.id.as_str()).collect(),
            )
        }),
    )
}

pub(super) fn apply(overrides: &Overrides, job: &mut Job, folder: &Path, report: &mut Report) {
    if let Some(name) = &overrides.variant {
        take_variant(name, job, report);
    }
    job.output.dir = overrides
        .out_dir
        .clone()
        .unwrap_or(resolve_path(folder, &job.output.dir.to_string_lossy()));
    job.output.burn_in |= overrides.burn_in;
    // A preview of a job that makes a movie is no mistake, and needs no warning.
    if overrides.no_movie || overrides.kind.is_some_and(|kind| !kind.has_frames()) {
        (job.output.movie, job.output.png) = (None, true);
    }
    job.output.movie = overrides.movie.clone().or(job.output.movie.take());
    job.output.png = overrides.png.unwrap_or(job.output.png);
    job.kind = overrides.kind.unwrap_or(job.kind);
    job.backend = overrides.backend.unwrap_or(job.backend);
    if let Some((width, height)) = overrides.size {
        (job.output.width, job.output.height) = (width, height);
        if width.min(height) == 0 || width.max(height) > SizePx::MAX_SIDE {
            let message = format!(
                "the size {width}x{height} needs both sides from 1 to {}",
                SizePx::MAX_SIDE
            );
            report.error_outside_files(Diagnostic::new(Code::InvalidValue, "/output", message));
        }
    }
    let lack = match job.kind {
        JobKind::ModelSheet if job.documents.characters.is_empty() => {
            Some(("characters", "a model sheet needs `characters`"))
        }
        JobKind::SetViews if job.documents.sets.is_empty() => {
            Some(("sets", "set views need `sets`"))
        }
        JobKind::Frames | JobKind::Stills | JobKind::ContactSheet
            if job.documents.timeline.is_absent() =>
        {
            Some(("timeline", "the key `timeline` is missing"))
        }
        _ => None,
    };
    if let Some((_, message)) =
        lack.filter(|(key, _)| !report.is_repaired(&format!("/documents/{key}")))
    {
        report.error(Diagnostic::new(Code::MissingField, "/documents", message));
    }
    if !job.documents.timeline.is_absent()
        && !report.is_replaced("/documents/timeline/durationFrames")
    {
        choose_frames(overrides, job, report);
    }
}

fn take_variant(name: &str, job: &mut Job, report: &mut Report) {
    let Some(variant) = job.variants.get(name).cloned() else {
        let problem = Diagnostic::new(
            Code::UnknownReference,
            "/variants",
            format!("the job has no variant `{name}`"),
        );
        return report.error_outside_files(problem.with_help(suggest(name, job.variants.keys())));
    };
    let (own, output) = (variant.output, &mut job.output);
    output.main_cut_size = Some(output.size());
    output.dir = own.dir.unwrap_or(output.dir.join(name.replace(
        |letter: char| !letter.is_alphanumeric() && letter != '-',
        "_",
    )));
    (output.width, output.height) = (
        own.width.unwrap_or(output.width),
        own.height.unwrap_or(output.height),
    );
    (output.transparent, output.pattern) = (
        own.transparent.unwrap_or(output.transparent),
        own.pattern.unwrap_or(output.pattern.clone()),
    );
    (output.png, output.movie) = (
        own.png.unwrap_or(output.png),
        own.movie.or(output.movie.take()),
    );
    if let Some(overlays) = variant.overlays {
        job.documents.timeline.overlays = overlays;
    }
    for (key, other) in variant.shots {
        if let [(scene, shot)] = shots_called(&key, &job.documents.timeline)[..] {
            let shot = &mut job.documents.timeline.scenes[scene].shots[shot];
            shot.main_cut_camera =
                Some(Box::new(std::mem::replace(&mut shot.camera, other.camera)));
        }
    }
}

fn choose_frames(overrides: &Overrides, job: &mut Job, report: &mut Report) {
    let (timeline, duration) = (
        &job.documents.timeline,
        job.documents.timeline.duration_frames,
    );
    job.frames = overrides.frames.clone().or(job.frames.take());
    match &job.frames {
        Some(frames) if frames.last() >= duration => {
            let problem = past_the_end(frames.last(), duration);
            return if overrides.frames.is_some() {
                report.error_outside_files(problem)
            } else {
                report.error(problem)
            };
        }
        None if job.kind == JobKind::Stills && !report.is_replaced("/frames") => {
            let problem = Diagnostic::new(
                Code::MissingField,
                "/kind",
                "a job of `stills` needs `frames`",
            );
            report.error(problem.with_help("add a list such as \"frames\": \"0,24,48\""));
        }
        _ => {}
    }
    if overrides.scene.is_none() && overrides.shot.is_none() {
        return;
    }
    let is =
        |wanted: &Option<String>, id: &String| wanted.as_ref().is_none_or(|wanted| wanted == id);
    let scenes = || {
        timeline
            .scenes
            .iter()
            .filter(|scene| is(&overrides.scene, &scene.id))
    };
    let shots = || scenes().flat_map(|scene| scene.shots.iter().map(move |shot| (scene, shot)));
    let spans: Vec<_> = shots()
        .filter(|(_, shot)| is(&overrides.shot, &shot.id))
        .map(|(scene, shot)| timeline.frames_of_shot(scene, shot))
        .collect();
    let frames = job
        .frames
        .clone()
        .unwrap_or(FrameList::through(0, duration - 1))
        .to_vec();
    job.frames = FrameList::of(
        frames
            .into_iter()
            .filter(|frame| spans.iter().any(|span| span.contains(frame))),
    );
    let unknown = |noun: &str, id: &str, ids: Vec<&String>| {
        Diagnostic::new(
            Code::UnknownReference,
            "/frames",
            format!("there is no {noun} `{id}`"),
        )
        .with_help(suggest(id, ids))
    };
    let problem = match (&overrides.scene, &overrides.shot) {
        _ if job.frames.is_some() => return,
        (Some(id), _) if scenes().next().is_none() => unknown(
            "scene",
            id,
            timeline.scenes.iter().map(|scene| &scene.id).collect(),
        ),
        (_, Some(id)) if spans.is_empty() => {
            unknown("shot", id, shots().map(|(_, shot)| &shot.id).collect())
        }
        _ => {
            let spans: Vec<_> = spans
                .iter()
                .filter(|span| !span.is_empty())
                .map(|span| format!("{}-{}", span.start, span.end - 1))
                .collect();
            Diagnostic::new(
                Code::InvalidValue,
                "/frames",
                "none of the frames asked for is in that scene or shot",
            )
            .with_help(format!("its frames are: {}", spans.join(", ")))
        }
    };
    report.error_outside_files(problem);
}
