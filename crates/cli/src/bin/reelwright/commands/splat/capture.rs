//! `splat capture`, which photographs one of a job's sets as a dataset to fit Gaussian splats to.

use crate::console::{counted, print, print_file_report, warn};
use crate::flags::{BackendFlags, BudgetFlags, RootFlags};
use crate::progress::{ProgressDisplay, ProgressStyle};
use clap::{Args, ValueEnum, value_parser};
use reelwright::splat::{self, CameraRig, CaptureOptions};
use reelwright::{RunOptions, Size, Status};
use std::path::PathBuf;

#[derive(Args)]
pub struct CaptureArgs {
    /// The job file
    job: PathBuf,
    /// The folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The set [default: the first scene's]
    #[arg(long, value_name = "ID")]
    set: Option<String>,
    /// One of its lighting presets [default: the first]
    #[arg(long, value_name = "ID")]
    lighting: Option<String>,
    /// Where the cameras stand
    #[arg(long, default_value = "sphere")]
    rig: CameraRigName,
    /// How many pictures to take
    #[arg(long, value_name = "N", default_value = "240")]
    #[arg(value_parser = value_parser!(u16).range(1..=10_000))]
    views: u16,
    /// Their size
    #[arg(long, value_name = "WxH", default_value = "320x180")]
    size: Size,
    #[command(flatten)]
    backend: BackendFlags,
    /// Replace what is already there
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    budget: BudgetFlags,
    #[command(flatten)]
    root: RootFlags,
    /// Print the result, and the warnings, as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum CameraRigName {
    /// Looks in every direction
    Sphere,
    /// One circle at one height, which leaves a ceiling unseen
    Ring,
}

impl CaptureArgs {
    pub fn run(&self) -> anyhow::Result<()> {
        let display = ProgressDisplay::new(ProgressStyle::Auto);
        let on_progress = |progress| display.show_frames(progress);
        let mut run_options = RunOptions::default();
        run_options.force = self.force;
        run_options.progress = Some(&on_progress);

        let outcome = splat::capture(&self.job, &self.out, &self.options(), &run_options);
        display.finish();
        let captured = outcome?;

        warn(&captured.warnings);
        if self.json {
            return print_file_report(Status::Ok, &self.out, captured);
        }
        let views = counted(captured.views, "view");
        let points = counted(captured.points, "point");
        print(&format!("{} has {views} and {points}", self.out.display()))
    }

    fn options(&self) -> CaptureOptions {
        let Size(width, height) = self.size;
        let mut options = CaptureOptions::default();
        options.set = self.set.clone();
        options.lighting = self.lighting.clone();
        options.rig = match self.rig {
            CameraRigName::Sphere => CameraRig::Sphere,
            CameraRigName::Ring => CameraRig::Ring,
        };
        options.views = self.views.into();
        options.size = (width, height);
        options.backend = self.backend.chosen().unwrap_or_default();
        options.adapter = self.backend.adapter.clone();
        options.budget = self.budget.budget();
        options.root = self.root.folder.clone();
        options
    }
}
