//! Measures the peak memory of rendering the benchmark room and each episode at 4K.

use crate::setup::{Setup, name_of};
use anyhow::Result;
use std::path::Path;

pub fn run(setup: &Setup) -> Result<()> {
    render_at_4k(setup, "the room", &setup.room)?;
    for episode in &setup.episodes {
        render_at_4k(setup, &name_of(episode), episode)?;
    }
    Ok(())
}

fn render_at_4k(setup: &Setup, name: &str, job: &Path) -> Result<()> {
    let render = setup.programs.render(job, &["--size", "3840x2160"])?;
    println!(
        "{name} at 4K: {:.0} MB, {:.0} ms a frame",
        render.cost.peak_mb,
        render.ms_per_frame()
    );
    Ok(())
}
