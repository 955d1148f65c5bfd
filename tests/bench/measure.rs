//! Runs programs, and says what they took.

use anyhow::{Context, Result, ensure};
use reelwright_spec::result::{RenderResult, StageSec};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

/// From launch to exit.
#[derive(Clone, Copy)]
pub struct Cost {
    pub sec: f64,
    pub peak_mb: f64,
}

pub fn cost_of(command: &mut Command) -> Result<Cost> {
    let (log, started) = (tempfile::NamedTempFile::new()?, Instant::now());
    let child = command.stdout(Stdio::null()).stderr(log.reopen()?).spawn();
    let ended = child
        .with_context(|| format!("cannot start {command:?}"))?
        .wait4()?;
    let sec = started.elapsed().as_secs_f64();
    ensure!(
        ended.status.success(),
        "{command:?} failed:\n{}",
        std::fs::read_to_string(log.path())?
    );
    Ok(Cost {
        sec,
        peak_mb: ended.rusage.maxrss as f64 / 1e6,
    })
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// One `reelwright render`.
pub struct Render {
    pub cost: Cost,
    pub result: RenderResult,
}

impl Render {
    pub fn ms_a_frame(&self) -> f64 {
        self.cost.sec * 1000.0 / self.result.outputs.len() as f64
    }

    /// Each stage's share of the threads' time. Before the run there is one thread, which loads the job.
    pub fn shares(&self) -> [(&'static str, f64); 8] {
        let StageSec {
            check,
            evaluate,
            lower,
            draw,
            encode,
            hash,
            write,
            ..
        } = self.result.timing.stage_sec;
        let load = self.cost.sec - self.result.timing.total_sec;
        let stages = [
            ("load", load),
            ("check", check),
            ("evaluate", evaluate),
            ("lower", lower),
            ("draw", draw),
            ("encode", encode),
            ("hash", hash),
            ("write", write),
        ];
        let total: f64 = stages.iter().map(|stage| stage.1).sum();
        stages.map(|(name, sec)| (name, sec / total))
    }
}

pub struct Programs {
    pub reelwright: PathBuf,
    /// The folder of the three.js runner.
    pub peer: PathBuf,
}

impl Programs {
    /// Renders into `out`, on the CPU and two threads unless `flags` say otherwise.
    pub fn render_into(&self, job: &Path, out: &Path, flags: &[&str]) -> Result<Render> {
        let defaults = [["--backend", "cpu"], ["--threads", "2"]]
            .into_iter()
            .filter(|flag| !flags.contains(&flag[0]));
        let cost = cost_of(
            Command::new(&self.reelwright)
                .arg("render")
                .arg(job)
                .arg("--out")
                .arg(out)
                .args(flags)
                .args(defaults.flatten()),
        )?;
        Ok(Render {
            cost,
            result: serde_json::from_slice(&std::fs::read(out.join("result.json"))?)?,
        })
    }

    /// Renders with `--force` into a new folder.
    pub fn render(&self, job: &Path, flags: &[&str]) -> Result<Render> {
        self.render_into(
            job,
            tempfile::tempdir()?.path(),
            &[flags, &["--force"]].concat(),
        )
    }

    pub fn three_js(&self, job: &Path, frames: u32) -> Result<Cost> {
        let out = tempfile::tempdir()?;
        cost_of(
            Command::new("node")
                .arg(self.peer.join("render.js"))
                .arg(job)
                .arg(out.path())
                .arg(frames.to_string())
                .env("LIBGL_ALWAYS_SOFTWARE", "1"),
        )
    }
}
