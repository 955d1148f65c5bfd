//! `splat train`, which fits Gaussian splats to a dataset of photographs, or resumes such a fit.

use super::info::describe_scores;
use crate::console::{counted, print, print_file_report, tell, warn};
use crate::flags::ThreadFlags;
use crate::progress::{Count, ProgressDisplay, ProgressStyle};
use crate::signals::Signals;
use clap::{Args, value_parser};
use reelwright::splat::{MAX_FIT_SPLATS, Settings, Step, Trained, Training};
use reelwright::{Diagnostic, Status};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct TrainArgs {
    /// The folder, or its transforms.json
    dir: PathBuf,
    /// The .ply file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many steps to take, each with one picture
    #[arg(long, value_name = "N", default_value = "6000")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    steps: u32,
    /// How many splats the fit may grow to
    #[arg(long, value_name = "N", default_value = "80000")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_FIT_SPLATS)))]
    max_splats: u32,
    /// How much colour may change with the view, from 0 to 3
    #[arg(long, value_name = "N", default_value = "1")]
    #[arg(value_parser = value_parser!(u32).range(0..=3))]
    sh_degree: u32,
    /// Decides the order of the pictures
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u32,
    /// Shrink wider pictures to this
    #[arg(long, value_name = "PX", default_value = "960")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    max_width: u32,
    /// Keep every Nth picture back to judge the fit by, unless the folder lists its own; 0 keeps
    /// none
    #[arg(long, value_name = "N", default_value = "8")]
    hold_out: u32,
    /// Replace what is already there
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    threads: ThreadFlags,
    /// Print the result, and the warnings, as JSON
    #[arg(long)]
    pub json: bool,
}

impl TrainArgs {
    pub fn run(&self) -> anyhow::Result<()> {
        let signals = Signals::install()?;
        let display = ProgressDisplay::new(ProgressStyle::Auto);
        let on_step = |step| {
            // A large fit can take many seconds to finish a step and save its checkpoint.
            signals.lift_deadline();
            self.show_step(&display, step);
        };
        let on_warning = |warning: &Diagnostic| warn([warning]);

        let mut training = Training::new(&self.dir, &self.out, self.settings());
        training.force = self.force;
        training.threads = self.threads.count;
        training.progress = Some(&on_step);
        training.warn = Some(&on_warning);
        training.stop = Some(&signals.stop);

        let outcome = training.run();
        display.finish();
        let Some(trained) = outcome? else {
            self.print_stopped(&training.checkpoint_path())?;
            signals.exit()
        };
        self.print_trained(&trained)
    }

    fn settings(&self) -> Settings {
        Settings {
            steps: self.steps,
            max_splats: self.max_splats,
            sh_degree: self.sh_degree,
            seed: self.seed,
            max_width: self.max_width,
            hold_out: self.hold_out,
        }
    }

    fn show_step(&self, display: &ProgressDisplay, step: Step) {
        display.show(&Count {
            unit: "steps",
            done: step.done as usize,
            total: self.steps as usize,
            resumed_from: step.resumed_from as usize,
            note: &format!("{} splats  {:.1} dB", step.splats, step.psnr_db),
        });
    }

    fn print_stopped(&self, checkpoint: &Path) -> anyhow::Result<()> {
        let file = checkpoint.display();
        tell(&format!("stopped; the same command resumes from {file}"));
        if self.json {
            print_file_report(Status::Interrupted, checkpoint, ())?;
        }
        Ok(())
    }

    fn print_trained(&self, trained: &Trained) -> anyhow::Result<()> {
        if self.json {
            return print_file_report(Status::Ok, &self.out, trained);
        }
        let splats = counted(trained.splats, "splat");
        let scores = describe_scores(&trained.record);
        print(&format!("{} has {splats}\n{scores}", self.out.display()))
    }
}
