//! `validate`, `inspect` and `shots`, which look into a job and draw nothing.

use crate::console::{counted, one_line, print, print_json_text, print_verdict, warn};
use crate::flags::VariantFlags;
use clap::Args;
use reelwright::{CastReport, Error, FrameList, Job, Recognition, Scenes};
use std::path::PathBuf;

#[derive(Args)]
pub struct ValidateArgs {
    /// The job file
    job: PathBuf,
    #[command(flatten)]
    variant: VariantFlags,
    /// Treat warnings as errors
    #[arg(long)]
    strict: bool,
    /// Print the errors and warnings as JSON
    #[arg(long)]
    pub json: bool,
}

impl ValidateArgs {
    pub fn run(&self) -> anyhow::Result<()> {
        let job = Job::load(&self.job, &self.variant.overrides())?;
        let warnings = job.check(Scenes::All)?;
        if self.strict {
            Error::deny_warnings(&warnings)?;
        }

        if self.json {
            return print_verdict(&[], &warnings, &job.cast());
        }
        job.cast().iter().try_for_each(print_cast_report)?;
        warn(&warnings);
        let count = counted(warnings.len(), "warning");
        let file = one_line(&self.job.to_string_lossy());
        print(&format!("{file}: valid, with {count}"))
    }
}

fn print_cast_report(report: &CastReport) -> anyhow::Result<()> {
    let Recognition {
        found,
        missing,
        licence,
    } = report.recognition;
    print(&format!("character `{}`:", one_line(report.character)))?;
    let terms = licence
        .iter()
        .map(|it| format!("licence, {}: {}", it.term, it.value));
    let mut lines = found.iter().chain(missing).cloned().chain(terms);
    lines.try_for_each(|line| print(&format!("  {}", one_line(&line))))
}

#[derive(Args)]
pub struct InspectArgs {
    /// The job file
    job: PathBuf,
    /// The frame, counted from 0
    #[arg(long, value_name = "N")]
    frame: u32,
    #[command(flatten)]
    variant: VariantFlags,
}

impl InspectArgs {
    pub fn run(&self) -> anyhow::Result<()> {
        // With only this frame asked for, only its scene is solved and warned about.
        let mut overrides = self.variant.overrides();
        overrides.frames = FrameList::of([self.frame]);

        let job = Job::load(&self.job, &overrides)?;
        warn(&job.check(Scenes::Asked)?);
        print_json_text(&job.inspect(self.frame)?)
    }
}

#[derive(Args)]
pub struct ShotsArgs {
    /// The job file
    job: PathBuf,
    /// Print only this scene's list, ready to paste as its `shots`
    #[arg(long, value_name = "ID")]
    scene: Option<String>,
    #[command(flatten)]
    variant: VariantFlags,
}

impl ShotsArgs {
    pub fn run(&self) -> anyhow::Result<()> {
        let job = Job::load(&self.job, &self.variant.overrides())?;
        warn(&job.check(Scenes::None)?);
        print_json_text(&job.shots(self.scene.as_deref())?)
    }
}
