//! Loads a job: reads its files, checks all of it at once, and resolves it.

mod attach;
mod check_cast;
mod check_set;
mod check_timeline;
mod report;
mod shape;
pub(crate) mod source;
mod walk;

pub use attach::library_gesture;

use crate::diagnostic::suggest;
use crate::doc::{Backend, Job, JobKind};
use crate::result::SCHEMA_VERSION;
use crate::{Code, Diagnostic, Diagnostics, FrameList};
use reelwright_util::{Digest, Digester, SizePx};
use report::Report;
use source::{Json, Source, read_text, resolve_path};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::LazyLock;

static JOB_SCHEMA: LazyLock<schemars::Schema> = LazyLock::new(|| schemars::schema_for!(Job));

/// Settings that take the place of the job's own.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Overrides {
    /// The output folder, relative to the working directory.
    pub out_dir: Option<PathBuf>,
    /// The frames to render.
    pub frames: Option<FrameList>,
    /// The width and height in pixels.
    pub size: Option<(u32, u32)>,
    /// What to make.
    pub kind: Option<JobKind>,
    /// What draws the frames.
    pub backend: Option<Backend>,
}

/// A job with no errors. Every id in it names something, and its scenes and shots are in frame order.
#[derive(Clone, Debug)]
pub struct LoadedJob {
    job: Job,
    warnings: Vec<Diagnostic>,
}

impl LoadedJob {
    /// Loads the job in a file.
    pub fn from_file(file: &Path, overrides: &Overrides) -> Result<LoadedJob, Diagnostics> {
        let text = read_text(file).map_err(|error| unreadable(file, &error, ""))?;
        LoadedJob::from_text(&file.display().to_string(), file.parent().unwrap_or(Path::new("")), text, overrides)
    }

    /// Loads a job from its text. Messages call it `name`, and its relative paths resolve against `folder`.
    pub fn from_text(name: &str, folder: &Path, text: String, overrides: &Overrides) -> Result<LoadedJob, Diagnostics> {
        let source = Rc::new(Source::parse(name.into(), folder.into(), text, "").map_err(|problem| *problem)?);
        let mut report = Report::default();
        report.add_source("", source.clone());
        let job = version_is_readable(&source, &mut report).then(|| read(&source, &mut report)).flatten();
        let job = job.map(|mut job| {
            job.output.dir = resolve_path(folder, &job.output.dir.to_string_lossy());
            apply(overrides, &mut job, &mut report);
            attach::attach(&mut job.documents, &mut report);
            check_set::check(&job.documents, &mut report);
            check_cast::check(&job.documents, &mut report);
            check_timeline::check(&job.documents, &mut report);
            job
        });
        match (job, report.finish()) {
            (Some(mut job), Diagnostics { errors, warnings }) if errors.is_empty() => {
                put_in_frame_order(&mut job);
                Ok(LoadedJob { job, warnings })
            }
            (_, problems) => Err(problems),
        }
    }

    pub fn job(&self) -> &Job {
        &self.job
    }

    /// Adds warnings that only working through the timeline could find.
    pub fn add_warnings(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        self.warnings.extend(warnings);
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The frames to render, in rising order.
    pub fn frames(&self) -> Vec<u32> {
        let whole = FrameList::through(0, self.job.documents.timeline.duration_frames - 1);
        self.job.frames.as_ref().unwrap_or(&whole).to_vec()
    }

    /// Covers what the frames show: the resolved documents and the picture's form.
    pub fn sha256(&self) -> Digest {
        let output = &self.job.output;
        let documents = serde_json::to_vec(&self.job.documents).expect("documents have only text for keys");
        let mut digester = Digester::default();
        digester.list(&documents).value([output.width, output.height]).value(output.transparent);
        digester.finish()
    }
}

fn unreadable(file: &Path, error: &std::io::Error, path: &str) -> Diagnostic {
    let problem = Diagnostic::new(Code::Unreadable, path, format!("cannot read `{}`: {error}", file.display()));
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let neighbours = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = neighbours.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    match suggest(&file.file_name().unwrap_or_default().to_string_lossy(), names) {
        _ if error.kind() != std::io::ErrorKind::NotFound => problem,
        near if near.ends_with('?') => problem.with_help(near),
        _ if path.is_empty() => problem,
        _ => problem.with_help("a path in a document is relative to that document's folder"),
    }
}

/// Another major version may mean anything, so nothing else is said about such a job.
fn version_is_readable(source: &Source, report: &mut Report) -> bool {
    let Some(Json::Text(version)) = source.root.child("schemaVersion").map(|node| &node.json) else { return true };
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    let problem = |message: String| Diagnostic::new(Code::SchemaVersion, "/schemaVersion", message);
    match (major.parse::<u32>(), minor.parse::<u32>()) {
        (Ok(1), Ok(0)) => {}
        (Ok(1), Ok(_)) => {
            report.warning(problem(format!("version {version} is newer than {SCHEMA_VERSION}, as which it is read")))
        }
        _ => {
            let problem = problem(format!("cannot read a job of version `{version}`"));
            report.error(problem.with_help(format!("this Reelwright reads version \"{SCHEMA_VERSION}\"")));
            return false;
        }
    }
    true
}

fn read(source: &Source, report: &mut Report) -> Option<Job> {
    let mut walker = walk::Walker { report, palettes: Vec::new(), palette_lost: false };
    let clean = walker.value(&source.root, shape::Shape::root(JOB_SCHEMA.as_value()), "")?;
    serde_json::from_value(clean)
        .map_err(|error| report.error(Diagnostic::new(Code::InvalidValue, "", error.to_string())))
        .ok()
}

fn apply(overrides: &Overrides, job: &mut Job, report: &mut Report) {
    job.output.dir = overrides.out_dir.clone().unwrap_or(job.output.dir.clone());
    job.kind = overrides.kind.unwrap_or(job.kind);
    job.backend = overrides.backend.unwrap_or(job.backend);
    job.frames = overrides.frames.clone().or(job.frames.take());
    if let Some((width, height)) = overrides.size {
        (job.output.width, job.output.height) = (width, height);
        if width.min(height) == 0 || width.max(height) > SizePx::MAX_SIDE {
            let message = format!("the size {width}x{height} needs both sides from 1 to {}", SizePx::MAX_SIDE);
            report.error_outside_files(Diagnostic::new(Code::InvalidValue, "/output", message));
        }
    }
    let duration = job.documents.timeline.duration_frames;
    let missing = |key: &str, message: &str| {
        (!report.is_repaired(&format!("/documents/{key}")))
            .then(|| Diagnostic::new(Code::MissingField, "/documents", message))
    };
    let lack = match job.kind {
        JobKind::ModelSheet if job.documents.characters.is_empty() => {
            missing("characters", "a model sheet needs `characters`")
        }
        JobKind::Frames | JobKind::Stills if job.documents.timeline.is_absent() => {
            missing("timeline", "the key `timeline` is missing")
        }
        _ => None,
    };
    lack.into_iter().for_each(|problem| report.error(problem));
    match &job.frames {
        _ if job.documents.timeline.is_absent() => {}
        Some(frames) if frames.last() >= duration && !report.is_replaced("/documents/timeline/durationFrames") => {
            let problem = past_the_end(frames.last(), duration);
            if overrides.frames.is_some() { report.error_outside_files(problem) } else { report.error(problem) }
        }
        None if job.kind == JobKind::Stills && !report.is_replaced("/frames") => {
            let problem = Diagnostic::new(Code::MissingField, "/kind", "a job of `stills` needs `frames`");
            report.error(problem.with_help("add a list such as \"frames\": \"0,24,48\""));
        }
        _ => {}
    }
}

/// The error for asking an episode of `duration_frames` for a frame that it does not have.
pub fn past_the_end(frame: u32, duration_frames: u32) -> Diagnostic {
    Diagnostic::new(Code::InvalidValue, "/frames", format!("frame {frame} is past the end of the episode"))
        .with_help(format!("its frames are 0-{}", duration_frames - 1))
}

fn put_in_frame_order(job: &mut Job) {
    for gesture in &mut job.documents.gestures {
        gesture.keys.sort_by(|a, b| a.at.total_cmp(&b.at));
    }
    let scenes = &mut job.documents.timeline.scenes;
    scenes.sort_by_key(|scene| scene.start_frame);
    for scene in scenes {
        scene.shots.sort_by_key(|shot| shot.start_frame.unwrap_or(scene.start_frame));
        for actor in &mut scene.actors {
            actor.visemes.sort_by_key(|key| key.frame);
            actor.speech.sort_by_key(|line| line.start_frame);
            actor.holds.sort_by_key(|hold| hold.start_frame);
            actor.gestures.sort_by_key(|cue| cue.start_frame);
        }
    }
}

/// The ids in one list of the job, for checking the names that refer to them.
struct Ids<'a> {
    /// What one of them is called in a message.
    noun: &'static str,
    ids: std::collections::BTreeSet<&'a str>,
    /// False if part of the list could not be read, so that an unknown name may be no mistake.
    complete: bool,
}

impl<'a> Ids<'a> {
    fn new(noun: &'static str, list_path: &str, ids: impl IntoIterator<Item = &'a String>, report: &Report) -> Ids<'a> {
        let ids: Vec<_> = ids.into_iter().map(String::as_str).collect();
        let lost = |index| report.is_replaced(&format!("{list_path}/{index}/id"));
        Ids { noun, complete: !(0..=ids.len()).any(lost), ids: ids.into_iter().collect() }
    }

    fn require(&self, id: &str, path: String, report: &mut Report) {
        if self.complete && !self.ids.contains(id) {
            let problem = Diagnostic::new(Code::UnknownReference, path, format!("there is no {} `{id}`", self.noun));
            report.error(problem.with_help(suggest(id, &self.ids)));
        }
    }
}
