//! Loads a job: reads its files, checks all of it at once, and resolves it.

mod attach;
mod check_camera;
mod check_cast;
mod check_effects;
mod check_output;
mod check_overlays;
mod check_passes;
mod check_set;
mod check_size;
mod check_timeline;
mod draft;
mod files;
mod overrides;
mod report;
mod shape;
pub(crate) mod source;
mod tally;
mod timing;
mod walk;

pub use attach::library_gesture;
pub use draft::Draft;
pub use overrides::{Overrides, past_the_end};

use crate::diagnostic::suggest;
use crate::doc::{Job, Timeline};
use crate::result::SCHEMA_VERSION;
use crate::suite::Suite;
use crate::{Code, Diagnostic, Diagnostics, FrameList};
use reelwright_util::{Digest, Digester};
use report::Report;
use source::{Json, Source};
use std::path::Path;

use std::sync::{Arc, LazyLock};

static JOB_SCHEMA: LazyLock<schemars::Schema> = LazyLock::new(|| schemars::schema_for!(Job));

/// A job with no errors. Every id in it names something, and its scenes and shots are in frame order.
#[derive(Clone)]
pub struct LoadedJob {
    job: Job,
    report: Report,
    warnings: Vec<Diagnostic>,
}

impl LoadedJob {
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// For turning shorthand into plain keys, which takes a knowledge of sets and characters.
    pub fn timeline_mut(&mut self) -> &mut Timeline {
        &mut self.job.documents.timeline
    }

    /// Gives a problem that only playing the job could find its file and line.
    pub fn locate(&self, problem: Diagnostic) -> Diagnostic {
        self.report.locate(problem, None)
    }

    pub fn add_warnings(&mut self, warnings: Vec<Diagnostic>) {
        warnings
            .into_iter()
            .for_each(|warning| self.report.warning(warning));
        self.warnings.extend(self.report.take_problems().warnings);
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The frames to render, in rising order.
    pub fn frames(&self) -> Vec<u32> {
        let whole = FrameList::through(0, self.job.documents.timeline.duration_frames - 1);
        self.job.frames.as_ref().unwrap_or(&whole).to_vec()
    }

    /// Keeps only the digests of its scans' files, which are as large as the clouds that have been read from them.
    pub fn drop_scan_bytes(&mut self) {
        self.report.files.scans.clear();
        let elements = self
            .job
            .documents
            .sets
            .iter_mut()
            .flat_map(|set| &mut set.elements);
        for file in elements.flat_map(|element| &mut element.params.scan) {
            *file = crate::doc::ScanFile {
                bytes: Vec::new(),
                digest: file.digest,
            }
            .into();
        }
    }

    /// Covers what the frames show: the resolved documents, the files that they name, and the picture's form.
    pub fn sha256(&self) -> Digest {
        let output = &self.job.output;
        let documents =
            serde_json::to_vec(&self.job.documents).expect("documents have only text for keys");
        let mut digester = Digester::default();
        digester
            .list(&documents)
            .value([output.width, output.height])
            .value([output.transparent, output.burn_in]);
        self.report
            .files
            .digests
            .iter()
            .for_each(|file| _ = digester.value(file.0));
        digester.finish()
    }
}

/// Loads a suite, with its paths resolved, and its warnings.
pub fn suite(file: &Path) -> Result<(Suite, Vec<Diagnostic>), Diagnostics> {
    let (source, mut report) = (
        Arc::new(Source::open(file, "").map_err(|problem| *problem)?),
        Report::default(),
    );
    report.add_source("", source.clone());
    let (schema, is_readable) = (
        schemars::schema_for!(Suite),
        version_is_readable(&source, &mut report),
    );
    let mut walker = walk::Walker {
        report: &mut report,
        palettes: Vec::new(),
        palette_lost: false,
    };
    let clean = is_readable
        .then(|| walker.value(&source.root, shape::Shape::root(schema.as_value()), ""))
        .flatten();
    match (
        clean.and_then(|clean| typed::<Suite>(clean, &mut report)),
        report.take_problems(),
    ) {
        (Some(mut suite), Diagnostics { errors, warnings }) if errors.is_empty() => {
            let paths = suite
                .jobs
                .iter_mut()
                .map(|entry| &mut entry.job)
                .chain([&mut suite.goldens]);
            paths.for_each(|path| {
                *path = source::resolve_path(&source.folder, &path.to_string_lossy())
            });
            Ok((suite, warnings))
        }
        (_, problems) => Err(problems),
    }
}

/// A whole file that a command names, and no job does.
pub fn read_file(file: &Path, most_bytes: u64) -> Result<Vec<u8>, Box<Diagnostic>> {
    source::read_bytes(file, most_bytes).map_err(|error| unreadable(file, &error, "").into())
}

fn unreadable(file: &Path, error: &std::io::Error, path: &str) -> Diagnostic {
    let code = if error.kind() == std::io::ErrorKind::FileTooLarge {
        Code::TooLarge
    } else {
        Code::Unreadable
    };
    let problem = Diagnostic::new(
        code,
        path,
        format!("cannot read `{}`: {error}", file.display()),
    );
    let folder = file
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let neighbours = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = neighbours
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    names.sort();
    match suggest(
        &file.file_name().unwrap_or_default().to_string_lossy(),
        names,
    ) {
        _ if error.kind() != std::io::ErrorKind::NotFound => problem,
        near if near.ends_with('?') => problem.with_help(near),
        _ if path.is_empty() => problem,
        _ => problem.with_help("a path in a document is relative to that document's folder"),
    }
}

/// Another major version may mean anything, so nothing else is said about such a job.
fn version_is_readable(source: &Source, report: &mut Report) -> bool {
    let Some(Json::Text(version)) = source.root.child("schemaVersion").map(|node| &node.json)
    else {
        return true;
    };
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    let problem = |message: String| Diagnostic::new(Code::SchemaVersion, "/schemaVersion", message);
    match (major.parse::<u32>(), minor.parse::<u32>()) {
        (Ok(1), Ok(0)) => {}
        (Ok(1), Ok(_)) => report.warning(problem(format!(
            "version {version} is newer than {SCHEMA_VERSION}, as which it is read"
        ))),
        _ => {
            let problem = problem(format!("cannot read a file of version `{version}`"));
            report.error(problem.with_help(format!(
                "this Reelwright reads version \"{SCHEMA_VERSION}\""
            )));
            return false;
        }
    }
    true
}

fn read(source: &Source, report: &mut Report) -> Option<Job> {
    let mut walker = walk::Walker {
        report,
        palettes: Vec::new(),
        palette_lost: false,
    };
    let mut clean = walker.value(&source.root, shape::Shape::root(JOB_SCHEMA.as_value()), "")?;
    timing::resolve(&mut clean, report);
    typed(clean, report)
}

fn typed<T: serde::de::DeserializeOwned>(
    clean: serde_json::Value,
    report: &mut Report,
) -> Option<T> {
    serde_json::from_value(clean)
        .map_err(|error| report.error(Diagnostic::new(Code::InvalidValue, "", error.to_string())))
        .ok()
}

fn put_in_frame_order(job: &mut Job) {
    for gesture in &mut job.documents.gestures {
        gesture.keys.sort_by(|a, b| a.at.total_cmp(&b.at));
    }
    let scenes = &mut job.documents.timeline.scenes;
    scenes.sort_by_key(|scene| scene.start_frame);
    for scene in scenes {
        scene
            .shots
            .sort_by_key(|shot| shot.start_frame.unwrap_or(scene.start_frame));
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
    fn new(
        noun: &'static str,
        list_path: &str,
        ids: impl IntoIterator<Item = &'a String>,
        report: &Report,
    ) -> Ids<'a> {
        let ids: Vec<_> = ids.into_iter().map(String::as_str).collect();
        let lost = |index| report.is_replaced(&format!("{list_path}/{index}/id"));
        Ids {
            noun,
            complete: !(0..=ids.len()).any(lost),
            ids: ids.into_iter().collect(),
        }
    }

    fn require(&self, id: &str, path: String, report: &mut Report) {
        if self.complete && !self.ids.contains(id) {
            let problem = Diagnostic::new(
                Code::UnknownReference,
                path,
                format!("there is no {} `{id}`", self.noun),
            );
            report.error(problem.with_help(suggest(id, &self.ids)));
        }
    }
}
