//! `export riv` and `export gltf`, which write a job's frames for other programs to play or edit.

use crate::console::{counted, print, print_file_report, warn};
use crate::flags::{BudgetFlags, FrameFlags, VariantFlags};
use crate::progress::{ProgressDisplay, ProgressStyle};
use clap::{Args, Subcommand};
use reelwright::export::{Exported, Format, RiveOptions};
use reelwright::{Diagnostic, Error, Job, RunOptions, Scenes, Status};
use serde::Serialize;
use std::ops::RangeInclusive;
use std::path::PathBuf;

const RIV_EXAMPLES: &str = "\
Examples:
  reelwright export riv job.json --out ep.riv --size 640x360
  reelwright export riv job.json --out otto.riv --actor otto";

const GLTF_EXAMPLE: &str = "\
Example:
  reelwright export gltf job.json --scene bridge --out bridge.glb";

/// The values that `--tolerance` accepts.
const TOLERANCES_PX: RangeInclusive<f32> = 0.05..=8.0;

#[derive(Subcommand)]
pub enum ExportCommand {
    /// A range of frames as a Rive animation
    #[command(after_help = RIV_EXAMPLES)]
    Riv {
        #[command(flatten)]
        args: ExportArgs,
        #[command(flatten)]
        rive: RiveFlags,
    },
    /// One scene's set, props, figures, lights and cameras, with their animation
    #[command(after_help = GLTF_EXAMPLE)]
    Gltf(ExportArgs),
}

impl ExportCommand {
    pub fn run(&self) -> anyhow::Result<()> {
        match self {
            ExportCommand::Riv { args, rive } => args.run(&Format::Rive(rive.options())),
            ExportCommand::Gltf(args) => args.run(&Format::Gltf),
        }
    }

    pub fn wants_json(&self) -> bool {
        let (ExportCommand::Riv { args, .. } | ExportCommand::Gltf(args)) = self;
        args.json
    }
}

#[derive(Args)]
pub struct RiveFlags {
    /// Only this actor and what it holds, on a clear artboard, through one still camera
    #[arg(long, value_name = "ID")]
    actor: Option<String>,
    /// See the actor through the shots' own cameras
    #[arg(long, requires = "actor")]
    keep_shots: bool,
    /// How far an outline may stray on any frame, in pixels
    #[arg(long, value_name = "PX", value_parser = parse_tolerance)]
    #[arg(default_value_t = RiveOptions::DEFAULT_TOLERANCE_PX)]
    tolerance: f32,
}

impl RiveFlags {
    fn options(&self) -> RiveOptions {
        let mut options = RiveOptions::default();
        options.tolerance_px = self.tolerance;
        options.actor = self.actor.clone();
        options.keep_shots = self.keep_shots;
        options
    }
}

fn parse_tolerance(text: &str) -> Result<f32, &'static str> {
    match text.parse() {
        Ok(tolerance_px) if TOLERANCES_PX.contains(&tolerance_px) => Ok(tolerance_px),
        _ => Err("expected a number from 0.05 to 8"),
    }
}

/// The arguments that both formats take.
#[derive(Args)]
pub struct ExportArgs {
    /// The job file
    job: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    frames: FrameFlags,
    #[command(flatten)]
    budget: BudgetFlags,
    /// Replace the file even if no export wrote it
    #[arg(long)]
    force: bool,
    /// Check every scene, treat warnings as errors, and write nothing if there are any
    #[arg(long)]
    strict: bool,
    /// Print what was written, and the warnings, as JSON
    #[arg(long)]
    json: bool,
}

/// What `--json` prints after the status and the path.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ExportDetails {
    bytes: usize,
    start_frame: u32,
    frames: usize,
    warnings: Vec<Diagnostic>,
}

impl ExportArgs {
    fn run(&self, format: &Format) -> anyhow::Result<()> {
        let mut overrides = self.variant.overrides();
        self.frames.apply_to(&mut overrides);
        self.budget.budget().apply_to(&mut overrides);
        let job = Job::load(&self.job, &overrides)?;

        let scenes = if self.strict {
            Scenes::All
        } else {
            Scenes::Asked
        };
        let mut warnings = job.check(scenes)?;
        let exported = self.export_with_progress(&job, format)?;
        warnings.extend_from_slice(&exported.warnings);
        if self.strict {
            Error::deny_warnings(&warnings)?;
        }

        exported.write()?;
        warn(&warnings);
        self.print(ExportDetails {
            bytes: exported.bytes.len(),
            start_frame: exported.frames.start,
            frames: exported.frames.len(),
            warnings,
        })
    }

    fn export_with_progress(&self, job: &Job, format: &Format) -> Result<Exported, Error> {
        let display = ProgressDisplay::new(ProgressStyle::Auto);
        let on_progress = |progress| display.show_frames(progress);
        let mut options = RunOptions::default();
        options.force = self.force;
        options.progress = Some(&on_progress);

        let outcome = job.export(format, &self.out, &options);
        display.finish();
        outcome
    }

    fn print(&self, details: ExportDetails) -> anyhow::Result<()> {
        if self.json {
            return print_file_report(Status::Ok, &self.out, details);
        }
        let file = self.out.display();
        let frames = counted(details.frames, "frame");
        print(&format!("{file} has {frames}, in {} bytes", details.bytes))
    }
}
