//! `render`, `merge` and `preview`, which each write a job's output folder and its `result.json`.

use crate::console::{counted, print, print_json, tell, tell_error, warn};
use crate::exit::{ExitStatus, bad_usage, report_failure};
use crate::flags::{RenderArgs, RunFlags};
use crate::idle_gpu::IdleGpuNote;
use crate::progress::{ProgressDisplay, tell_openjd};
use crate::signals::Signals;
use clap::{Args, ValueEnum};
use reelwright::{Batch, Error, Job, JobKind, OutputFile, RenderResult, RunOptions, Scenes};
use std::path::{Path, PathBuf};

/// Runs `reelwright render`.
pub fn render(args: &RenderArgs) -> anyhow::Result<ExitStatus> {
    let batch = Batch::new(&args.jobs, args.overrides());
    draw_batch(batch, &args.run)
}

/// Runs `reelwright merge`.
pub fn merge(args: &RenderArgs) -> anyhow::Result<ExitStatus> {
    let mut batch = Batch::new(&args.jobs, args.overrides());
    // The renders have already run the scenes' scripts, and the merge repeats their warnings.
    batch.scenes = Scenes::None;
    run_batch(batch, &args.run, &|job, _| job.check_out_dir(), &Job::merge)
}

#[derive(Args)]
pub struct PreviewArgs {
    /// What to draw
    what: PreviewKind,
    /// The job file
    job: PathBuf,
    #[command(flatten)]
    pub run: RunFlags,
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "snake_case")]
enum PreviewKind {
    /// A sheet for each character, and a line-up of the cast
    ModelSheet,
    /// Each set from every side and from above, and in each lighting preset
    SetViews,
    /// Small pictures of every shot, with frame numbers and shot names
    ContactSheet,
}

impl PreviewArgs {
    pub fn run(&self) -> anyhow::Result<ExitStatus> {
        let kind = match self.what {
            PreviewKind::ModelSheet => JobKind::ModelSheet,
            PreviewKind::SetViews => JobKind::SetViews,
            PreviewKind::ContactSheet => JobKind::ContactSheet,
        };
        if kind != JobKind::ContactSheet && self.run.frames.is_any_given() {
            let message = "`--frames`, `--scene` and `--shot` are for `preview contact_sheet` only";
            return Err(bad_usage(message, "leave them out"));
        }

        let mut overrides = self.run.overrides();
        overrides.kind = Some(kind);
        let batch = Batch::new(std::slice::from_ref(&self.job), overrides);
        draw_batch(batch, &self.run)
    }
}

/// Something to do with each job of a batch, such as [`Job::run`] or [`Job::merge`].
type Action<'a, T = RenderResult> = &'a (dyn Fn(&Job, &RunOptions) -> Result<T, Error> + Sync);

/// Renders each job in turn, and says once if a GPU is idle meanwhile.
fn draw_batch(batch: Batch, flags: &RunFlags) -> anyhow::Result<ExitStatus> {
    let idle_gpu = IdleGpuNote::default();
    run_batch(batch, flags, &Job::check_folder, &|job, options| {
        idle_gpu.consider(job);
        job.run(options)
    })
}

/// Applies `action` to each job in turn, and prints the results. If there are several jobs, all
/// must first pass `check`.
fn run_batch(
    mut batch: Batch,
    flags: &RunFlags,
    check: Action<()>,
    action: Action,
) -> anyhow::Result<ExitStatus> {
    batch.strict = flags.strict;
    let mut runner = BatchRunner {
        flags,
        action,
        signals: Signals::install()?,
        has_several_jobs: batch.files.len() > 1,
        results: Vec::new(),
    };
    // Every job is checked first, so that a bad job is not found after hours of rendering.
    if runner.has_several_jobs {
        let mut options = RunOptions::default();
        options.force = flags.force;
        let checked = batch.map(|_, job, _| check(job, &options))?;
        checked.into_iter().collect::<Result<(), _>>()?;
    }

    for file in batch.files {
        if let Err(failure) = runner.run_file(&batch, file) {
            return runner.fail(failure);
        }
    }
    runner.print_if_json(&runner.results)?;

    let is_complete = |result: &RenderResult| result.missing_frames.is_none();
    Ok(ExitStatus::of_check(runner.results.iter().all(is_complete)))
}

struct BatchRunner<'a> {
    flags: &'a RunFlags,
    action: Action<'a>,
    signals: Signals,
    has_several_jobs: bool,
    /// The results of the jobs that are done.
    results: Vec<RenderResult>,
}

impl BatchRunner<'_> {
    /// Loads and runs one of the batch's jobs, and reports on it.
    fn run_file(&mut self, batch: &Batch, file: &Path) -> anyhow::Result<()> {
        let (job, warnings) = batch.load(file)?;
        warn(&warnings);
        let result = self.run(&job)?;
        let all_warnings = result.warnings.iter();
        warn(all_warnings.filter(|warning| !warnings.contains(warning)));
        self.report(file, &job, &result)?;
        self.results.push(result);
        Ok(())
    }

    /// Ends the batch after a failure. For several jobs, `--json` still prints a list, with every
    /// job that ran.
    fn fail(mut self, failure: anyhow::Error) -> anyhow::Result<ExitStatus> {
        if !self.has_several_jobs {
            return Err(failure);
        }
        if let Some(Error::Run(run)) = failure.downcast_ref() {
            self.results.push(RenderResult::clone(&run.result));
        }
        // If this cannot be printed either, the first failure is the one to report.
        self.print_if_json(&self.results).ok();

        let mut reporting = self.flags.reporting();
        reporting.json = false;
        Ok(report_failure(&failure, reporting))
    }

    /// Runs one job with its progress shown. After a signal it ends the process.
    fn run(&self, job: &Job) -> Result<RenderResult, Error> {
        let display = ProgressDisplay::new(self.flags.progress);
        let on_progress = |progress| display.show_frames(progress);
        let on_stopped = |result: &RenderResult| {
            display.finish();
            self.exit_interrupted(result)
        };

        let mut options = RunOptions::default();
        options.force = self.flags.force;
        options.progress = Some(&on_progress);
        options.stop = Some(&self.signals.stop);
        options.stopped = Some(&on_stopped);

        let outcome = (self.action)(job, &options);
        display.finish();
        outcome
    }

    fn exit_interrupted(&self, result: &RenderResult) -> ! {
        let files = counted(result.outputs.len(), "file");
        tell(&format!(
            "interrupted, with {files} done; run it again to go on"
        ));

        let mut results = self.results.clone();
        results.push(result.clone());
        // The exit status must be the signal's even if this cannot be printed.
        self.print_if_json(&results).ok();
        self.signals.exit()
    }

    /// Prints one job's errors and then, without `--json`, its summary or its missing frames.
    fn report(&self, file: &Path, job: &Job, result: &RenderResult) -> anyhow::Result<()> {
        for problem in &result.errors {
            tell_error(problem);
            if self.flags.reporting().openjd {
                tell_openjd("fail", &problem.message);
            }
        }
        if self.flags.json {
            return Ok(());
        }

        // Missing frames are printed bare, so that a script can pass them to `render --frames`.
        print(&match &result.missing_frames {
            Some(frames) if self.has_several_jobs => format!("{}: {frames}", file.display()),
            Some(frames) => frames.clone(),
            None => summary(job, result),
        })
    }

    /// `--json` prints the one job's result, or a list if several jobs were named.
    fn print_if_json(&self, results: &[RenderResult]) -> anyhow::Result<()> {
        match results {
            _ if !self.flags.json => Ok(()),
            [only] if !self.has_several_jobs => print_json(only),
            _ => print_json(&results),
        }
    }
}

/// Such as "48 pictures (24 reused), ep.mp4 and result.json are in out, after 1.50 s (avx2)".
fn summary(job: &Job, result: &RenderResult) -> String {
    let is_picture = |file: &&OutputFile| file.path.to_lowercase().ends_with(".png");
    let (pictures, others): (Vec<_>, Vec<_>) = result.outputs.iter().partition(is_picture);

    let mut items = Vec::new();
    if !pictures.is_empty() {
        let mut item = counted(pictures.len(), "picture");
        let reused = pictures.iter().filter(|picture| picture.reused).count();
        if reused > 0 {
            item += &format!(" ({reused} reused)");
        }
        items.push(item);
    }
    items.extend(others.iter().map(|file| file.path.clone()));

    format!(
        "{} and result.json are in {}, after {:.2} s ({})",
        items.join(", "),
        job.out_dir().display(),
        result.timing.total_sec,
        result.engine.adapter
    )
}
