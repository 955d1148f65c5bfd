//! Runs a fit: resumes it, keeps its checkpoint, judges it, and writes it.

use super::dataset::Dataset;
use crate::Outcome;
use crate::crew::Crew;
use crate::export::write_file;
use reelwright_draw::Picture;
use reelwright_formats::splat::{self as files, Cloud};
use reelwright_spec::load::read_file;
use reelwright_spec::{Code, Diagnostic};
use reelwright_splat::fit::{self, Fit, Photo, Settings};
use reelwright_util::{Digest, Digester, Seed};
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Starts the comment that holds a [`Record`].
const RECORD_MARK: &str = "reelwright fit ";
const CHECKPOINT_EVERY: Duration = Duration::from_secs(30);
const CHECKPOINT_BYTES: u64 = 16 << 30;

/// What is saved with a fit.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub settings: Settings,
    pub training_views: usize,
    pub held_out_views: usize,
    /// None if no view was held out.
    pub psnr_db: Option<Scores>,
}

/// Means over the held-out views.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scores {
    pub fit: f64,
    /// Of the splats that it started from.
    pub untrained: f64,
    /// Of the training picture that is most like each, where some are of its size.
    pub nearest_image: Option<f64>,
}

impl Record {
    pub(super) fn among(comments: &[String]) -> Option<Record> {
        comments
            .iter()
            .find_map(|comment| serde_json::from_str(comment.strip_prefix(RECORD_MARK)?).ok())
    }
}

#[derive(Clone, Copy)]
pub struct Step {
    pub done: u32,
    pub splats: usize,
    /// A running mean over the training views.
    pub squared_error: f32,
}

pub struct Training<'a> {
    /// A folder, or its file of cameras.
    pub dataset: &'a Path,
    pub out: &'a Path,
    pub settings: Settings,
    /// Replaces a longer fit, a file that is not a fit, or another fit's checkpoint.
    pub force: bool,
    pub threads: Option<NonZeroUsize>,
    pub progress: &'a (dyn Fn(Step) + Sync),
    /// Told of each warning before the work begins.
    pub warn: &'a (dyn Fn(&[Diagnostic]) + Sync),
    pub stop: &'a AtomicBool,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trained {
    pub splats: usize,
    /// 0 unless it was resumed.
    pub first_step: u32,
    #[serde(flatten)]
    pub record: Record,
    pub warnings: Vec<Diagnostic>,
}

fn in_the_way(file: &Path, what: &str, help: &str) -> Box<Diagnostic> {
    Diagnostic::new(
        Code::OutputExists,
        "",
        format!("`{}` {what}", file.display()),
    )
    .with_help(help)
    .into()
}

impl Training<'_> {
    pub fn checkpoint(&self) -> PathBuf {
        self.out.with_added_extension("checkpoint")
    }

    /// None if it was stopped, and has left a checkpoint.
    pub fn run(&self) -> Outcome<Option<Trained>> {
        if !self
            .out
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("ply"))
        {
            let problem = Diagnostic::new(
                Code::InvalidValue,
                "",
                format!("expected `{}` to end in .ply", self.out.display()),
            );
            return Err(problem
                .with_help("`--out` names the file, and not a folder")
                .into());
        }
        self.may_write()?;
        let crew = Crew::new(self.threads)?;
        let dataset = Dataset::read(self.dataset, &self.settings, &crew)?;
        crew.install(|| self.fit(dataset))
    }

    fn may_write(&self) -> Outcome<()> {
        if self.force || !self.out.exists() {
            return Ok(());
        }
        let mut start = Vec::new();
        // What cannot be read is not known to be a shorter fit.
        _ = std::fs::File::open(self.out).and_then(|file| {
            file.take(files::HEADER_BYTES as u64)
                .read_to_end(&mut start)
        });
        let what = match Record::among(&files::comments(&start)).map(|record| record.settings.steps)
        {
            Some(steps) if steps <= self.settings.steps => return Ok(()),
            Some(steps) => format!(
                "is a fit of {steps} steps, and this would be one of {}",
                self.settings.steps
            ),
            None => "is already there, and is not a fit of ours".into(),
        };
        Err(in_the_way(
            self.out,
            &what,
            "choose another `--out`, or replace it with `--force`",
        ))
    }

    fn resumed(&self, key: Digest) -> Outcome<Option<Fit>> {
        let file = self.checkpoint();
        if !file.exists() {
            return Ok(None);
        }
        match Fit::from_bytes(&read_file(&file, CHECKPOINT_BYTES)?, key, self.settings) {
            None if !self.force => Err(in_the_way(
                &file,
                "is damaged, or is of a fit with other pictures or settings",
                "resume it with the command that began it, or start again with `--force`",
            )),
            fit => Ok(fit),
        }
    }

    fn fit(&self, dataset: Dataset) -> Outcome<Option<Trained>> {
        let mut digester = Digester::default();
        digester
            .value(dataset.digest().0)
            .list(&serde_json::to_vec(&self.settings).expect("settings are plain numbers"));
        let (
            key,
            Dataset {
                training,
                held_out,
                mut points,
                warnings,
            },
        ) = (digester.finish(), dataset);
        if points.is_empty() {
            points = fit::scattered(&training, Seed(self.settings.seed).named("points"));
        }
        if points.is_empty() {
            return Err(super::unusable(self.dataset, "its pictures are all clear").into());
        }
        let untrained = fit::seeded(&points, &training, &self.settings);
        let mut fit = self
            .resumed(key)?
            .unwrap_or_else(|| Fit::new(untrained.clone(), self.settings));
        (self.warn)(&warnings);
        // Saving at once finds a folder that cannot be written before the work is done, and not after.
        let save =
            |fit: &Fit| write_file(&self.checkpoint(), &fit.to_bytes(key)).map(|()| Instant::now());
        let (first_step, mut saved_at, mut squared_error) = (fit.step, save(&fit)?, 0.0);
        while !fit.is_finished() {
            if self.stop.load(Ordering::SeqCst) {
                return save(&fit).map(|_| None);
            } else if saved_at.elapsed() >= CHECKPOINT_EVERY {
                saved_at = save(&fit)?;
            }
            let latest = fit.advance(&training);
            squared_error += (latest - squared_error)
                / (fit.step - first_step).min(training.len() as u32) as f32;
            (self.progress)(Step {
                done: fit.step,
                splats: fit.cloud.count(),
                squared_error,
            });
        }
        let psnr_db = scores(&fit.cloud, &untrained, &training, &held_out);
        let record = Record {
            settings: self.settings,
            training_views: training.len(),
            held_out_views: held_out.len(),
            psnr_db,
        };
        let comment = format!(
            "{RECORD_MARK}{}",
            serde_json::to_string(&record).expect("a record is plain numbers")
        );
        // Another run may have finished meanwhile.
        let written = self
            .may_write()
            .and_then(|()| write_file(self.out, &files::write(&fit.cloud, &[comment])));
        written.inspect_err(|_| _ = save(&fit))?;
        // One that stays is only resumed from, to the same end.
        _ = std::fs::remove_file(self.checkpoint());
        Ok(Some(Trained {
            splats: fit.cloud.count(),
            first_step,
            record,
            warnings,
        }))
    }
}

fn scores(
    fit: &Cloud,
    untrained: &Cloud,
    training: &[Photo],
    held_out: &[Photo],
) -> Option<Scores> {
    let mean = |score: &dyn Fn(&Photo) -> Option<f64>| {
        let sum = held_out
            .iter()
            .map(score)
            .sum::<Option<f64>>()
            .filter(|_| !held_out.is_empty())?;
        Some((sum / held_out.len() as f64 * 100.0).round() / 100.0)
    };
    let of_cloud =
        |cloud: &Cloud| mean(&|photo| Some(photo.psnr_db(&fit::picture(cloud, &photo.eye))));
    let nearest_image = mean(&|photo| {
        let alike = training
            .iter()
            .map(|other| &other.picture)
            .filter(|other: &&Picture| other.size == photo.eye.size);
        alike.map(|other| photo.psnr_db(other)).reduce(f64::max)
    });
    Some(Scores {
        fit: of_cloud(fit)?,
        untrained: of_cloud(untrained)?,
        nearest_image,
    })
}
