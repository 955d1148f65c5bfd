//! Makes one `result.json`, and the movie, from several renders that shared an output folder.
//!
//! A merge draws nothing, and *solves* no scene: it runs no scripts and places no cameras. The
//! frames come from the folder, and what is known about them, the scenes' warnings included, comes
//! from the renders' journals.

use super::picture_worker::decode_png;
use super::reconcile::{FoundFrame, reconcile};
use super::supervise::supervise;
use super::tally::{Done, Tally};
use crate::backend::BUILD;
use crate::error::{Error, Outcome, RunError};
use crate::movie::{FinishedMovie, MovieWriter};
use crate::options::RunOptions;
use crate::output::{History, OutputFolder, Record};
use crate::workers::Workers;
use reelwright_compile::{Scenes, Show};
use reelwright_player::{Player, Subject};
use reelwright_spec::result::{BackendUsed, Engine, OutputFile, RenderResult, Status};
use reelwright_spec::{Code, Diagnostic, FrameList};
use std::collections::BTreeSet;
use std::time::Instant;

/// Checks the frames in the job's folder, and writes the movie and `result.json`. If frames are
/// missing, the result has the status `failed` and lists them. If some belong to another job, back
/// end or build, the error is [`Error::BadJob`] and nothing is written.
pub fn merge(player: &Player, options: &RunOptions) -> Result<RenderResult, Error> {
    let started = Instant::now();
    let show = player.show();
    if !show.kind.has_frames() {
        let message = "only frames and stills can be merged";
        return Err(Diagnostic::new(Code::InvalidValue, "/kind", message).into());
    }

    let warnings = show.check(Scenes::None)?;
    let unknown_engine = Engine::new(BUILD, BackendUsed::Cpu, String::new());
    let mut result = RenderResult::begun(show.kind, show.job_sha256, warnings, unknown_engine);

    let cannot_start = |problem| RunError::new(problem, result.clone());
    let folder = OutputFolder::open(&show.output.dir).map_err(cannot_start)?;
    let workers = Workers::new(options.thread_count(show)).map_err(cannot_start)?;
    result.timing.threads = workers.threads();

    let subjects = player.subjects();
    let history = History::read(&folder, subjects.iter().map(|(_, name)| name));
    // This fails only if the run is stopped, and the result then says so.
    let found = find_frames(&subjects, &history, &folder, &workers, options).unwrap_or_default();
    let reconciled = reconcile(&found, &result.job_sha256)?;
    let records = reconciled.records;

    if let Some(engine) = reconciled.engine {
        result.engine = engine.clone();
    }
    add_scene_warnings(&mut result.warnings, &records, show);
    note_missing_frames(&mut result, &found, &records);

    let tally = Tally::new(options, started, subjects.len());
    let merge = Merge {
        show,
        records: &records,
        folder: &folder,
        workers: &workers,
        tally: &tally,
    };
    Ok(supervise(result, &folder, &tally, || merge.run())?)
}

/// Hashes each frame's file, to find which of the journals' records match it.
fn find_frames<'a>(
    subjects: &[(Subject, String)],
    history: &'a History,
    folder: &OutputFolder,
    workers: &Workers,
    options: &RunOptions,
) -> Outcome<Vec<FoundFrame<'a>>> {
    workers.map_with(subjects.len(), Vec::new, |contents, index| {
        options.ensure_running()?;
        let (subject, name) = &subjects[index];
        Ok(FoundFrame {
            frame: subject.frame().expect("the job is one of frames"),
            records: history.confirmed(folder, name, contents),
        })
    })
}

/// Adds what the runs behind `records` found in their scenes. Several chunks may cover one scene,
/// and each of its warnings is added once.
fn add_scene_warnings(warnings: &mut Vec<Diagnostic>, records: &[Option<Record>], show: &Show) {
    let mut seen = BTreeSet::new();
    let runs = records.iter().flatten().map(|record| record.run);
    for warning in runs.flat_map(|run| &run.scene_warnings) {
        if seen.insert((&warning.path, &warning.message)) {
            // The run may have read another copy of the job, so the file and line are looked up
            // afresh.
            let mut unplaced = Diagnostic::new(warning.code, &warning.path, &warning.message);
            unplaced.help = warning.help.clone();
            warnings.push(show.locate(unplaced));
        }
    }

    // This is the order that one run of the whole job would give.
    if !seen.is_empty() {
        warnings.sort_by_key(|warning| (warning.file.clone(), warning.line, warning.column));
    }
}

/// Marks the result as failed, and lists the frames that have no record, if there are any.
fn note_missing_frames(
    result: &mut RenderResult,
    found: &[FoundFrame],
    records: &[Option<Record>],
) {
    let pairs = found.iter().zip(records);
    let missing = pairs.filter_map(|(found, record)| record.is_none().then_some(found.frame));
    let Some(frames) = FrameList::of(missing) else {
        return;
    };

    let message = format!("these frames are missing or altered: {frames}");
    let problem = Diagnostic::new(Code::MissingOutput, "/frames", message)
        .with_help("render them with `--frames`, and merge again");
    result.errors.push(problem);
    result.status = Status::Failed;
    result.missing_frames = Some(frames.to_string());
}

/// A merge whose frames have been found and reconciled.
struct Merge<'a> {
    show: &'a Show,
    /// By the frame's index in the run.
    records: &'a [Option<Record<'a>>],
    folder: &'a OutputFolder,
    workers: &'a Workers,
    tally: &'a Tally<'a>,
}

/// The memory that one thread uses again for each frame of the movie.
#[derive(Default)]
struct Buffers {
    png: Vec<u8>,
    samples: Vec<u8>,
}

impl Merge<'_> {
    fn run(&self) -> Outcome<FinishedMovie> {
        self.tally.options.ensure_running()?;
        if self.records.iter().any(Option::is_none) {
            // There can be no movie, but the result still lists the frames that are there.
            return self.add_frames(None).map(|()| FinishedMovie::default());
        }

        let threads = self.workers.threads();
        MovieWriter::make(self.show, &self.folder.files, threads, |movie| {
            self.add_frames(movie)
        })
    }

    fn add_frames(&self, movie: Option<&MovieWriter>) -> Outcome<()> {
        let count = self.records.len();
        self.workers
            .run_with(count, Buffers::default, |buffers, index| {
                let added = self.add_frame(index, movie, buffers);
                if let (Err(_), Some(movie)) = (&added, movie) {
                    movie.abort();
                }
                added
            })
    }

    fn add_frame(
        &self,
        index: usize,
        movie: Option<&MovieWriter>,
        buffers: &mut Buffers,
    ) -> Outcome<()> {
        self.tally.options.ensure_running()?;
        let Some(Record { entry, .. }) = self.records[index] else {
            return Ok(());
        };

        if let Some(movie) = movie {
            self.read_again(&entry.file, &mut buffers.png)?;
            let picture = decode_png(&entry.file.path, &buffers.png)?;
            movie.add(index, &picture, &mut buffers.samples)?;
        }
        self.tally.add(index, Done::Kept(entry.clone()));
        Ok(())
    }

    /// An episode's frames do not fit in memory, so each is read once to check and once to encode.
    fn read_again(&self, file: &OutputFile, contents: &mut Vec<u8>) -> Outcome<()> {
        if self.folder.read_if_unchanged(file, contents) {
            return Ok(());
        }
        let message = format!("`{}` changed while it was being merged", file.path);
        Err(Diagnostic::new(Code::Mismatch, "/output/dir", message).into())
    }
}
