//! Runs a fit of Gaussian splats to a dataset, for `reelwright splat train`.
//!
//! A fit can take hours, so its whole state is saved now and then to a *checkpoint* beside the
//! output. The same command resumes from that, and ends with the same bytes as an unbroken run.

use super::checkpoint::Checkpoint;
use super::dataset::Dataset;
use super::input::unusable;
use super::record::Record;
use crate::atomic_file::{require_extension, write_file};
use crate::error::{Error, Outcome, refusal};
use crate::workers::Workers;
use reelwright_formats::splat::{self as ply, Cloud};
use reelwright_spec::{Code, Diagnostic};
use reelwright_splat::fit::{self, Fit, Photo, Scores, Settings};
use reelwright_util::{Seed, cpus, libm};
use serde::Serialize;
use std::fs::File;
use std::io::Read;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);
/// Keeps the PSNR of a perfect picture finite, at 100 dB.
const MIN_SQUARED_ERROR: f32 = 1e-10;

/// A fit to run.
#[non_exhaustive]
pub struct Training<'a> {
    /// A folder in Nerfstudio's layout, or its `transforms.json`.
    pub dataset: &'a Path,
    /// The `.ply` file to write.
    pub out: &'a Path,
    /// Everything that decides the result, apart from the dataset.
    pub settings: Settings,
    /// Replaces a longer fit, a file that is not a fit, or another fit's checkpoint.
    pub force: bool,
    /// By default, one for each CPU granted.
    pub threads: Option<NonZeroUsize>,
    /// Called after each step.
    pub progress: Option<&'a (dyn Fn(Step) + Sync)>,
    /// Called with each of the dataset's warnings, before the first step.
    pub warn: Option<&'a (dyn Fn(&Diagnostic) + Sync)>,
    /// Set it from anywhere to save a checkpoint and return.
    pub stop: Option<&'a AtomicBool>,
}

/// How far a fit has got.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The steps that were already done when this run began.
    pub resumed_from: u32,
    /// The steps that are done, including those of `resumed_from`.
    pub done: u32,
    /// How many splats there are.
    pub splats: usize,
    /// The peak signal-to-noise ratio on the last few training views, in decibels.
    pub psnr_db: f32,
}

/// A fit that is finished and written.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Trained {
    /// How many splats it has.
    pub splats: usize,
    /// The step that this run began at: 0 unless it was resumed.
    pub first_step: u32,
    /// What is saved with it.
    #[serde(flatten)]
    pub record: Record,
    /// The dataset's warnings.
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Training<'a> {
    /// A fit with no callbacks, which replaces only a fit that is no longer than itself.
    pub fn new(dataset: &'a Path, out: &'a Path, settings: Settings) -> Training<'a> {
        Training {
            dataset,
            out,
            settings,
            force: false,
            threads: None,
            progress: None,
            warn: None,
            stop: None,
        }
    }

    /// Where the checkpoint is kept until the fit is written.
    pub fn checkpoint_path(&self) -> PathBuf {
        self.out.with_added_extension("checkpoint")
    }

    /// Runs the fit, or resumes it. `None` if it was stopped, and has left a checkpoint.
    pub fn run(&self) -> Result<Option<Trained>, Error> {
        require_extension(self.out, &["ply"])?;
        self.ensure_replaceable()?;

        let workers = Workers::new(cpus::thread_count(self.threads))?;
        let dataset = Dataset::read(self.dataset, &self.settings, &workers)?;
        Ok(workers.install(|| self.fit(dataset))?)
    }

    fn fit(&self, dataset: Dataset) -> Outcome<Option<Trained>> {
        let checkpoint = Checkpoint::new(self.checkpoint_path(), &dataset, &self.settings);
        let untrained = self.starting_splats(&dataset)?;
        let resumed = checkpoint.load(self.settings, self.force)?;
        let mut fit = resumed.unwrap_or_else(|| Fit::new(untrained.clone(), self.settings));
        if let Some(warn) = self.warn {
            for warning in &dataset.warnings {
                warn(warning);
            }
        }

        let first_step = fit.step;
        self.take_steps(&mut fit, &dataset.training, &checkpoint)?;
        if !fit.is_finished() {
            return checkpoint.save(&fit).map(|()| None);
        }

        let record = Record {
            settings: self.settings,
            training_views: dataset.training.len(),
            held_out_views: dataset.held_out.len(),
            psnr_db: Scores::measure(&fit.cloud, &untrained, &dataset.training, &dataset.held_out),
        };
        if let Err(problem) = self.write(&fit.cloud, &record) {
            // The work is saved if it can be, but the first failure is the one to report.
            checkpoint.save(&fit).ok();
            return Err(problem);
        }
        checkpoint.remove();

        Ok(Some(Trained {
            splats: fit.cloud.count(),
            first_step,
            record,
            warnings: dataset.warnings,
        }))
    }

    /// One splat at each of the dataset's points, or else at points scattered in front of its
    /// cameras.
    fn starting_splats(&self, dataset: &Dataset) -> Outcome<Cloud> {
        let photos = &dataset.training;
        if !dataset.points.is_empty() {
            return Ok(fit::initial_cloud(&dataset.points, photos, &self.settings));
        }
        let points = fit::random_points(photos, Seed(self.settings.seed).named("points"));
        if points.is_empty() {
            return Err(unusable(self.dataset, "its pictures are all clear").into());
        }
        Ok(fit::initial_cloud(&points, photos, &self.settings))
    }

    /// Advances the fit until it is finished or stopped.
    fn take_steps(&self, fit: &mut Fit, photos: &[Photo], checkpoint: &Checkpoint) -> Outcome<()> {
        // Saving at once finds a folder that cannot be written before the work, and not after it.
        checkpoint.save(fit)?;
        let mut saved_at = Instant::now();

        let resumed_from = fit.step;
        let mut squared_error = 0.0;
        while !fit.is_finished() && !self.stop.is_some_and(|stop| stop.load(Ordering::SeqCst)) {
            if saved_at.elapsed() >= CHECKPOINT_INTERVAL {
                checkpoint.save(fit)?;
                saved_at = Instant::now();
            }

            // Each step sees one photograph, so the error is averaged over about one pass of all.
            let latest = fit.advance(photos);
            let window = (fit.step - resumed_from).min(photos.len() as u32);
            squared_error += (latest - squared_error) / window as f32;

            if let Some(progress) = self.progress {
                progress(Step {
                    resumed_from,
                    done: fit.step,
                    splats: fit.cloud.count(),
                    psnr_db: -10.0 * libm::log10f(squared_error.max(MIN_SQUARED_ERROR)),
                });
            }
        }
        Ok(())
    }

    fn write(&self, cloud: &Cloud, record: &Record) -> Outcome<()> {
        // Another run may have finished meanwhile.
        self.ensure_replaceable()?;
        write_file(self.out, &ply::write(cloud, &[record.to_comment()]))
    }

    /// Without `force`, the only file that may be replaced is a fit of no more steps than this one.
    fn ensure_replaceable(&self) -> Outcome<()> {
        if self.force || !self.out.exists() {
            return Ok(());
        }
        let steps = self.settings.steps;
        let reason = match recorded_steps(self.out) {
            Some(existing) if existing <= steps => return Ok(()),
            Some(existing) => {
                format!("is a fit of {existing} steps, and this would be one of {steps}")
            }
            None => "is already there, and is not a fit of ours".into(),
        };
        let message = format!("`{}` {reason}", self.out.display());
        let help = "choose another `--out`, or replace it with `--force`";
        Err(refusal(Code::OutputExists, message, help))
    }
}

/// The steps of the fit in a PLY file, if its header can be read and has a [`Record`].
fn recorded_steps(file: &Path) -> Option<u32> {
    let mut header = Vec::new();
    let mut reader = File::open(file).ok()?.take(ply::MAX_HEADER_BYTES as u64);
    reader.read_to_end(&mut header).ok()?;
    let record = Record::from_comments(&ply::comments(&header))?;
    Some(record.settings.steps)
}
