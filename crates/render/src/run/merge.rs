//! Makes one `result.json`, and the movie, from several renders that shared an output folder.
//!
//! A merge draws nothing. The frames come from the folder, and what is known about them, the
//! scenes' warnings included, comes from the renders' journals. So it need *solve* no scene, which
//! means running scripts and placing cameras, unless the job has been edited since.

use super::frame_search::FrameSearch;
use super::picture_worker::decode_png;
use super::reconcile::{FoundFrame, reconcile};
use super::supervise::supervise;
use super::tally::{Done, Tally};
use crate::backend::BUILD;
use crate::error::{Error, Outcome};
use crate::movie::{self, MovieWriter};
use crate::options::RunOptions;
use crate::output::{Admission, Claim, FolderWriter, OutputFolder};
use crate::workers::Workers;
use reelwright_compile::{Scenes, Show};
use reelwright_player::Player;
use reelwright_spec::result::{BackendUsed, Engine, OutputFile, RenderResult};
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

    let load_warnings = show.check(Scenes::None)?;
    let unknown_engine = Engine::new(BUILD, BackendUsed::Cpu, String::new());
    let warnings = load_warnings.clone();
    let mut result = RenderResult::begun(show.kind, show.job_sha256, warnings, unknown_engine);

    let movie_names = movie::file_names(show);
    let movie_names: Vec<&str> = movie_names.iter().map(String::as_str).collect();
    let admission = Admission::ask(show, &movie_names, options.force)?;

    let cannot_start = |problem| Error::at_start(problem, &result);
    let folder = OutputFolder::open(&show.output.dir).map_err(cannot_start)?;
    let workers = Workers::new(options.thread_count(show)).map_err(cannot_start)?;
    result.timing.threads = workers.threads();

    let search = FrameSearch::new(player, &admission.record, &folder, workers.threads());
    let found = match search.run(&workers, options) {
        // The result will say that the run was stopped.
        Err(_) if options.is_stopped() => Vec::new(),
        found => found?,
    };
    let reconciled = reconcile(&found)?;
    let claims = reconciled.claims;

    if let Some(engine) = reconciled.engine {
        result.engine = engine.clone();
    }
    let is_of_this_job = |claim: &Claim| claim.run.job_sha256 == result.job_sha256;
    if claims.iter().flatten().all(is_of_this_job) {
        add_scene_warnings(&mut result.warnings, &claims, show);
    } else {
        result.warnings = show.check(Scenes::Asked)?;
    }
    note_missing_frames(&mut result, &found, &claims);

    let writer = FolderWriter::begin(show, &admission, &folder, &result, &load_warnings)
        .map_err(|problem| Error::at_start(problem, &result))?;
    let tally = Tally::new(options, started, show.frames().len());
    let merge = Merge {
        show,
        claims: &claims,
        writer: &writer,
        workers: &workers,
        tally: &tally,
    };
    Ok(supervise(result, &writer, &tally, || merge.run())?)
}

/// Adds what the runs behind `claims` found in their scenes. Several chunks may cover one scene,
/// and each of its warnings is added once.
fn add_scene_warnings(warnings: &mut Vec<Diagnostic>, claims: &[Option<Claim>], show: &Show) {
    let mut seen = BTreeSet::new();
    let runs = claims.iter().flatten().map(|claim| claim.run);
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

/// Marks the result as failed, and lists the frames that have no claim, if there are any.
fn note_missing_frames(result: &mut RenderResult, found: &[FoundFrame], claims: &[Option<Claim>]) {
    let pairs = found.iter().zip(claims);
    let missing = pairs.filter_map(|(found, claim)| claim.is_none().then_some(found.frame));
    let Some(frames) = FrameList::of(missing) else {
        return;
    };

    let message = format!("these frames are missing or altered: {frames}");
    let problem = Diagnostic::new(Code::MissingOutput, "/frames", message)
        .with_help("render them with `--frames`, and merge again");
    result.fail(&problem);
    result.missing_frames = Some(frames.to_string());
}

/// A merge whose frames have been found and reconciled.
struct Merge<'a> {
    show: &'a Show,
    /// By the frame's index in the run.
    claims: &'a [Option<Claim<'a>>],
    writer: &'a FolderWriter<'a>,
    workers: &'a Workers,
    tally: &'a Tally<'a>,
}

impl Merge<'_> {
    fn run(&self) -> Outcome<Vec<OutputFile>> {
        self.tally.options.ensure_running()?;
        if self.claims.iter().any(Option::is_none) {
            // There can be no movie, but the result still lists the frames that are there.
            return self.add_frames(None).map(|()| Vec::new());
        }

        let threads = self.workers.threads();
        MovieWriter::make(self.show, self.writer, threads, |movie| {
            self.add_frames(movie)
        })
    }

    fn add_frames(&self, movie: Option<&MovieWriter>) -> Outcome<()> {
        let count = self.claims.len();
        self.workers.run_with(count, Vec::new, |png, index| {
            let added = self.add_frame(index, movie, png);
            if let (Err(_), Some(movie)) = (&added, movie) {
                movie.abort();
            }
            added
        })
    }

    /// `png` is working memory.
    fn add_frame(
        &self,
        index: usize,
        movie: Option<&MovieWriter>,
        png: &mut Vec<u8>,
    ) -> Outcome<()> {
        self.tally.options.ensure_running()?;
        let Some(Claim { entry, .. }) = self.claims[index] else {
            return Ok(());
        };

        if let Some(movie) = movie {
            movie.wait_until_near(index);
            self.read_again(&entry.file, png)?;
            let picture = decode_png(&entry.file.path, png)?;
            movie.add(index, &picture)?;
        }
        self.writer.keep_picture(entry)?;
        self.tally.add(index, Done::Kept(entry.clone()));
        Ok(())
    }

    /// An episode's frames do not fit in memory, so each is read once to check and once to encode.
    fn read_again(&self, file: &OutputFile, contents: &mut Vec<u8>) -> Outcome<()> {
        if self.writer.folder.read_if_unchanged(file, contents) {
            return Ok(());
        }
        let message = format!("`{}` changed while it was being merged", file.path);
        Err(Diagnostic::new(Code::Mismatch, "/output/dir", message).into())
    }
}
