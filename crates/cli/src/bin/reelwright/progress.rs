//! Shows how far a long command has got: as a bar on a terminal, as occasional lines in a log, or
//! in the form that an Open Job Description (OpenJD) scheduler reads.

use crate::console::{one_line, print_verbatim, tell};
use clap::ValueEnum;
use indicatif::ProgressBar;
use reelwright::Progress;
use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A log gets a line no more often than this, apart from the last.
const LOG_INTERVAL: Duration = Duration::from_secs(5);
/// Keeps the rate finite at the very start.
const MIN_ELAPSED_SEC: f64 = 1e-3;
const BAR_TEMPLATE: &str = "{wide_bar} {pos}/{len}  {msg}  {eta} left";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ProgressStyle {
    /// On standard error: a bar on a terminal, and plain lines elsewhere
    Auto,
    /// Open Job Description's lines, on standard output
    Openjd,
}

/// How much of some work is done.
pub struct Count<'a> {
    /// What is counted, in the plural.
    pub unit: &'a str,
    pub done: usize,
    pub total: usize,
    /// How many of `done` an earlier run did. They do not count towards the rate.
    pub resumed_from: usize,
    /// Shown after the rate.
    pub note: &'a str,
}

impl Count<'_> {
    fn per_sec(&self, elapsed: Duration) -> f64 {
        (self.done - self.resumed_from) as f64 / elapsed.as_secs_f64().max(MIN_ELAPSED_SEC)
    }

    fn rate_and_note(&self, elapsed: Duration) -> String {
        let text = format!(
            "{:.1} {}/s  {}",
            self.per_sec(elapsed),
            self.unit,
            self.note
        );
        text.trim_end().into()
    }
}

/// The display of one command's progress. Threads may share it.
pub enum ProgressDisplay {
    Bar(ProgressBar),
    Log {
        started: Instant,
        last_line_at: Mutex<Instant>,
    },
    Openjd {
        last_percent: Mutex<Option<usize>>,
    },
}

impl ProgressDisplay {
    /// The display for `style`. With `Auto`, that is a bar on a terminal outside CI, and otherwise
    /// a log.
    pub fn new(style: ProgressStyle) -> ProgressDisplay {
        if style == ProgressStyle::Openjd {
            let last_percent = Mutex::default();
            return ProgressDisplay::Openjd { last_percent };
        }

        // Some CI systems give a terminal, but keep every redrawing of a bar in their logs.
        if std::io::stderr().is_terminal() && std::env::var_os("CI").is_none() {
            let look = indicatif::ProgressStyle::with_template(BAR_TEMPLATE);
            let look = look.expect("the template is sound");
            return ProgressDisplay::Bar(ProgressBar::no_length().with_style(look));
        }
        ProgressDisplay::Log {
            started: Instant::now(),
            last_line_at: Mutex::new(Instant::now()),
        }
    }

    pub fn show_frames(&self, progress: Progress) {
        self.show(&Count {
            unit: "frames",
            done: progress.done,
            total: progress.total,
            resumed_from: 0,
            note: "",
        });
    }

    pub fn show(&self, count: &Count) {
        match self {
            ProgressDisplay::Bar(bar) => {
                bar.set_length(count.total as u64);
                bar.set_message(count.rate_and_note(bar.elapsed()));
                bar.set_position(count.done as u64);
            }
            ProgressDisplay::Log {
                started,
                last_line_at,
            } => log_if_due(count, started.elapsed(), last_line_at),
            ProgressDisplay::Openjd { last_percent } => tell_if_changed(count, last_percent),
        }
    }

    /// Takes the bar off the screen, so that a message can follow.
    pub fn finish(&self) {
        if let ProgressDisplay::Bar(bar) = self {
            bar.finish_and_clear();
        }
    }
}

fn log_if_due(count: &Count, elapsed: Duration, last_line_at: &Mutex<Instant>) {
    let Count { done, total, .. } = *count;
    let mut last_line_at = last_line_at.lock().unwrap_or_else(PoisonError::into_inner);
    if done == total || (done > 0 && last_line_at.elapsed() >= LOG_INTERVAL) {
        *last_line_at = Instant::now();
        let rate = count.rate_and_note(elapsed);
        let left_sec = (total - done) as f64 / count.per_sec(elapsed);
        tell(&format!("{done}/{total}  {rate}  {left_sec:.0}s left"));
    }
}

/// Prints OpenJD's progress and status lines, if the whole percentage has changed.
fn tell_if_changed(count: &Count, last_percent: &Mutex<Option<usize>>) {
    let Count { done, total, .. } = *count;
    let percent = 100 * done / total.max(1);
    let mut last_percent = last_percent.lock().unwrap_or_else(PoisonError::into_inner);
    if last_percent.replace(percent) != Some(percent) {
        tell_openjd("progress", &percent.to_string());
        tell_openjd("status", &format!("{done} of {total} {}", count.unit));
    }
}

/// Prints a line such as `openjd_progress: 50`, which an OpenJD scheduler looks for.
pub fn tell_openjd(topic: &str, text: &str) {
    // If standard output is closed, no scheduler is reading.
    print_verbatim(&format!("openjd_{topic}: {}", one_line(text))).ok();
}
