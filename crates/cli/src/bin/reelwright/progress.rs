//! Shows progress on standard error: a bar on a terminal, and plain lines anywhere else.

use indicatif::{ProgressBar, ProgressStyle};
use reelwright::Progress;
use std::io::{IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A log gets a line no more often than this, apart from the first and the last.
const LOG_EVERY: Duration = Duration::from_secs(5);

pub enum Meter {
    Bar(ProgressBar),
    Lines { started: Instant, last_line: Mutex<Instant> },
}

impl Meter {
    pub fn new() -> Meter {
        if !std::io::stderr().is_terminal() || std::env::var_os("CI").is_some() {
            return Meter::Lines { started: Instant::now(), last_line: Mutex::new(Instant::now()) };
        }
        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len}  {msg}  {eta} left").expect("the template is sound");
        Meter::Bar(ProgressBar::no_length().with_style(style))
    }

    pub fn show(&self, Progress { done, total, .. }: Progress) {
        match self {
            Meter::Bar(bar) => {
                bar.set_length(total as u64);
                bar.set_message(format!("{:.1} frames/s", done as f64 / bar.elapsed().as_secs_f64().max(1e-3)));
                bar.set_position(done as u64);
            }
            Meter::Lines { started, last_line } => {
                let mut last_line = last_line.lock().unwrap_or_else(PoisonError::into_inner);
                if done == total || (done > 0 && last_line.elapsed() >= LOG_EVERY) {
                    *last_line = Instant::now();
                    let rate = done as f64 / started.elapsed().as_secs_f64().max(1e-3);
                    _ = writeln!(
                        std::io::stderr(),
                        "{done}/{total}  {rate:.1} frames/s  {:.0}s left",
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
