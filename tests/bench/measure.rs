//! Measures the time and the memory that a process takes.

use anyhow::{Context, Result, ensure};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;
use wait4::Wait4;

/// What a process took, from its launch to its exit.
#[derive(Clone, Copy)]
pub struct Cost {
    /// The time on the clock.
    pub sec: f64,
    /// The time of all its threads, with that of the system on their behalf.
    pub cpu_sec: f64,
    /// The peak resident size. On Linux it is never less than that of this process, which launched
    /// it, so the benchmarks must not hold much memory themselves.
    pub peak_mb: f64,
}

impl Cost {
    /// The median time and the median memory, which may be from different runs.
    pub fn median_of(costs: &[Cost]) -> Cost {
        Cost {
            sec: median(costs.iter().map(|cost| cost.sec)),
            cpu_sec: median(costs.iter().map(|cost| cost.cpu_sec)),
            peak_mb: median(costs.iter().map(|cost| cost.peak_mb)),
        }
    }
}

/// A process that has ended, well or not.
pub struct Ended {
    pub cost: Cost,
    pub status: ExitStatus,
    /// What it wrote to standard error.
    pub log: String,
}

/// Runs a command to its end. If it fails, the error holds what it wrote to standard error.
pub fn cost_of(command: &mut Command) -> Result<Cost> {
    let ended = run(command)?;
    ensure!(ended.status.success(), "{command:?} failed:\n{}", ended.log);
    Ok(ended.cost)
}

/// Runs a command to its end. It is an error only if the command cannot be started.
pub fn run(command: &mut Command) -> Result<Ended> {
    // A pipe would fill and stall the process, because nothing reads it during the wait.
    let log = tempfile::NamedTempFile::new()?;
    command.stdout(Stdio::null()).stderr(log.reopen()?);

    let started = Instant::now();
    let launched = command.spawn();
    let mut child = launched.with_context(|| format!("cannot start {command:?}"))?;
    let ended = child.wait4()?;
    let sec = started.elapsed().as_secs_f64();

    Ok(Ended {
        cost: Cost {
            sec,
            cpu_sec: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
            peak_mb: ended.rusage.maxrss as f64 / 1e6,
        },
        status: ended.status,
        log: String::from_utf8_lossy(&std::fs::read(log.path())?).into_owned(),
    })
}

/// The middle value, or the mean of the middle two. There must be at least one.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}
