//! Shows progress on standard error: a bar on a terminal, and plain lines anywhere else.

use crate::args::ProgressStyle;
use crate::say::{one_line, print};
use indicatif::ProgressBar;
use reelwright::Progress;
use std::io::{IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A log gets a line no more often than this, apart from the first and the last.
const LOG_EVERY: Duration = Duration::from_secs(5);

pub enum Meter {
    Bar(ProgressBar),
    /// With the percentage that was last told.
    Openjd(Mutex<Option<usize>>),
    Lines {
        started: Instant,
        last_line: Mutex<Instant>,
    },
}

/// Open Job Description reads such lines from standard output. If that is closed, nobody is reading.
pub fn tell_openjd(topic: &str, text: &str) {
    _ = print(&format!("openjd_{topic}: {}", one_line(text)));
}

impl Meter {
    pub fn new(style: ProgressStyle) -> Meter {
        if style == ProgressStyle::Openjd {
            return Meter::Openjd(Mutex::default());
        } else if !std::io::stderr().is_terminal() || std::env::var_os("CI").is_some() {
            return Meter::Lines {
                started: Instant::now(),
                last_line: Mutex::new(Instant::now()),
            };
        }
        let style =
            indicatif::ProgressStyle::with_template("{wide_bar} {pos}/{len}  {msg}  {eta} left")
                .expect("the template is sound");
        Meter::Bar(ProgressBar::no_length().with_style(style))
    }

    pub fn show(&self, Progress { done, total, .. }: Progress) {
        self.count(0, done, total, "frames", "");
    }

    /// Counts things called `unit`, of which `earlier` were done before it began. `note` follows the rate.
    pub fn count(&self, earlier: usize, done: usize, total: usize, unit: &str, note: &str) {
        let per_sec = |elapsed: Duration| (done - earlier) as f64 / elapsed.as_secs_f64().max(1e-3);
        let pace = |rate: f64| format!("{rate:.1} {unit}/s  {note}").trim_end().to_owned();
        match self {
            Meter::Openjd(told) => {
                let percent = 100 * done / total.max(1);
                if told
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .replace(percent)
                    != Some(percent)
                {
                    tell_openjd("progress", &percent.to_string());
                    tell_openjd("status", &format!("{done} of {total} {unit}"));
                }
            }
            Meter::Bar(bar) => {
                bar.set_length(total as u64);
                bar.set_message(pace(per_sec(bar.elapsed())));
                bar.set_position(done as u64);
            }
            Meter::Lines { started, last_line } => {
                let mut last_line = last_line.lock().unwrap_or_else(PoisonError::into_inner);
                if done == total || (done > 0 && last_line.elapsed() >= LOG_EVERY) {
                    *last_line = Instant::now();
                    let rate = per_sec(started.elapsed());
                    _ = writeln!(
                        std::io::stderr(),
                        "{done}/{total}  {}  {:.0}s left",
                        pace(rate),
                        (total - done) as f64 / rate
                    );
                }
            }
        }
    }

    pub fn finish(&self) {
        if let Meter::Bar(bar) = self {
            bar.finish_and_clear();
        }
    }
}
