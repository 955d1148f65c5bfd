//! Counts what a run has made so far, and where its time went.
//!
//! Workers add to the tally as they go, so a result can be written from it at any moment, even
//! while they are in the middle of other pictures.

use crate::lock::lock;
use crate::options::RunOptions;
use crate::output::Entry;
use reelwright_spec::result::{OutputFile, RenderResult, StageSec};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

/// A step in making a picture. [`StageSec`] says what each one covers.
#[derive(Clone, Copy)]
pub enum Stage {
    Check,
    Evaluate,
    Lower,
    Draw,
    Encode,
    Hash,
    Write,
    Movie,
}

/// How one of a run's pictures was dealt with.
#[derive(Clone)]
pub enum Done {
    /// Its file was already in the folder.
    Kept(Entry),
    Written(Entry),
    /// The run writes no PNGs.
    MovieOnly,
}

impl Done {
    pub fn file(&self) -> Option<&OutputFile> {
        match self {
            Done::Kept(entry) | Done::Written(entry) => Some(&entry.file),
            Done::MovieOnly => None,
        }
    }
}

/// The running totals of a run. Threads may share it.
pub struct Tally<'a> {
    pub options: &'a RunOptions<'a>,
    started: Instant,
    total: usize,
    /// By the picture's index.
    done: Mutex<BTreeMap<usize, Done>>,
    drawn: AtomicUsize,
    stage_sec: Mutex<StageSec>,
}

impl<'a> Tally<'a> {
    /// A tally for a run of `total` pictures. It reports a progress of 0.
    pub fn new(options: &'a RunOptions<'a>, started: Instant, total: usize) -> Tally<'a> {
        options.report_progress(0, total);
        Tally {
            options,
            started,
            total,
            done: Mutex::default(),
            drawn: AtomicUsize::new(0),
            stage_sec: Mutex::default(),
        }
    }

    /// Records that the picture at `index` is done, and reports the progress.
    pub fn add(&self, index: usize, how: Done) {
        // Progress is reported under the lock, so that the count never seems to go back.
        let mut done = lock(&self.done);
        done.insert(index, how);
        self.options.report_progress(done.len(), self.total);
    }

    /// Notes that the back end has drawn a picture.
    pub fn count_drawn(&self) {
        self.drawn.fetch_add(1, Ordering::Relaxed);
    }

    /// Does `work`, and charges its time to `stage`.
    pub fn timed<T>(&self, stage: Stage, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let value = work();
        self.charge(stage, started);
        value
    }

    /// Charges the time since `started` to `stage`.
    pub fn charge(&self, stage: Stage, started: Instant) {
        let elapsed_sec = started.elapsed().as_secs_f64();
        let mut totals = lock(&self.stage_sec);
        let total_sec = match stage {
            Stage::Check => &mut totals.check,
            Stage::Evaluate => &mut totals.evaluate,
            Stage::Lower => &mut totals.lower,
            Stage::Draw => &mut totals.draw,
            Stage::Encode => &mut totals.encode,
            Stage::Hash => &mut totals.hash,
            Stage::Write => &mut totals.write,
            Stage::Movie => &mut totals.movie,
        };
        *total_sec += elapsed_sec;
    }

    /// Puts the files and the timings so far into `result`.
    pub fn fill(&self, result: &mut RenderResult) {
        result.outputs = self.outputs();
        result.timing.drawn = self.drawn.load(Ordering::Relaxed);
        result.timing.stage_sec = *lock(&self.stage_sec);
        result.timing.total_sec = self.started.elapsed().as_secs_f64();
    }

    /// The files so far, in order of index. Of several files that show one picture, all but the
    /// first are marked as reused, because which was really drawn depends on the threads' timing.
    fn outputs(&self) -> Vec<OutputFile> {
        let done = lock(&self.done);
        let mut pictures_seen = BTreeSet::new();
        let mut outputs = Vec::new();
        for how in done.values() {
            let (entry, reused) = match how {
                Done::Kept(entry) => (entry, true),
                Done::Written(entry) if self.options.force => (entry, false),
                Done::Written(entry) => (entry, !pictures_seen.insert(&entry.picture_id)),
                Done::MovieOnly => continue,
            };
            let mut file = entry.file.clone();
            file.reused = reused;
            outputs.push(file);
        }
        outputs
    }
}
