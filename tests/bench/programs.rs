//! Runs the two programs that are timed: `reelwright`, and a script that draws the same job with
//! three.js in headless Chromium.

use crate::measure::{Cost, cost_of};
use anyhow::Result;
use reelwright_spec::result::RenderResult;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Every run has this many threads, so that figures from larger machines can be compared.
pub const THREADS: u32 = 2;

pub struct Programs {
    pub reelwright: PathBuf,
    /// The folder of the three.js script.
    pub three_js_dir: PathBuf,
}

impl Programs {
    /// Renders a job into a new, empty folder, which is then deleted.
    pub fn render(&self, job: &Path, flags: &[&str]) -> Result<Render> {
        let out = tempfile::tempdir()?;
        self.render_into(job, out.path(), &[flags, &["--force"]].concat())
    }

    /// Renders a job into `out`, on the CPU and with [`THREADS`] unless `flags` say otherwise.
    pub fn render_into(&self, job: &Path, out: &Path, flags: &[&str]) -> Result<Render> {
        let mut command = Command::new(&self.reelwright);
        command.arg("render").arg(job).arg("--out").arg(out);
        command.args(flags);
        if !flags.contains(&"--backend") {
            command.args(["--backend", "cpu"]);
        }
        if !flags.contains(&"--threads") {
            command.args(["--threads", &THREADS.to_string()]);
        }

        let cost = cost_of(&mut command)?;
        let result = serde_json::from_slice(&std::fs::read(out.join("result.json"))?)?;
        Ok(Render { cost, result })
    }

    /// Installs the three.js script's packages, if they are not there yet.
    pub fn install_three_js(&self) -> Result<()> {
        if !self.three_js_dir.join("node_modules").is_dir() {
            let mut npm = Command::new("npm");
            cost_of(npm.arg("ci").current_dir(&self.three_js_dir))?;
        }
        Ok(())
    }

    /// Draws a job's first frames with three.js, on Mesa's software driver, and so on the CPU too.
    pub fn render_with_three_js(&self, job: &Path, frames: u32) -> Result<Cost> {
        let out = tempfile::tempdir()?;
        let mut node = Command::new("node");
        node.arg(self.three_js_dir.join("render.js"));
        node.arg(job).arg(out.path()).arg(frames.to_string());
        cost_of(node.env("LIBGL_ALWAYS_SOFTWARE", "1"))
    }
}

/// One finished `reelwright render`.
pub struct Render {
    pub cost: Cost,
    /// The `result.json` that it wrote.
    pub result: RenderResult,
}

impl Render {
    /// The one that took the median time. There must be at least one.
    pub fn median_of(mut renders: Vec<Render>) -> Render {
        renders.sort_by(|first, second| first.cost.sec.total_cmp(&second.cost.sec));
        renders.swap_remove(renders.len() / 2)
    }

    pub fn frames(&self) -> usize {
        self.result.outputs.len()
    }

    /// The whole process's time, including loading, divided among its frames.
    pub fn ms_per_frame(&self) -> f64 {
        self.cost.sec * 1000.0 / self.frames() as f64
    }

    /// Prints each stage of the work, with its share of the threads' time.
    pub fn print_stage_shares(&self) {
        let timing = self.result.timing;
        // The result's own clock starts after loading, which one thread does.
        let load_sec = self.cost.sec - timing.total_sec;
        let stages = [
            ("load", load_sec),
            ("check", timing.stage_sec.check),
            ("evaluate", timing.stage_sec.evaluate),
            ("lower", timing.stage_sec.lower),
            ("draw", timing.stage_sec.draw),
            ("encode", timing.stage_sec.encode),
            ("hash", timing.stage_sec.hash),
            ("write", timing.stage_sec.write),
            ("movie", timing.stage_sec.movie),
        ];

        let total_sec: f64 = stages.iter().map(|(_, sec)| sec).sum();
        let shares = stages.map(|(name, sec)| format!("{name} {:.0}%", sec / total_sec * 100.0));
        println!("    {}", shares.join(", "));
    }
}
