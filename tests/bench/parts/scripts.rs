//! Times sets whose elements are moved by scripts, and checks that a frame costs no more for being
//! late in an episode.

use crate::jobs;
use crate::measure::median;
use crate::setup::{Setup, example_show, read_json};
use anyhow::Result;
use serde_json::Value;

pub fn run(setup: &Setup) -> Result<()> {
    for name in ["carousel.json", "fireworks.json", "wave.json"] {
        let render = setup.programs.render(&example_show(name), &[])?;
        println!(
            "{name}: {:.0} ms a frame, {:.0} MB",
            render.ms_per_frame(),
            render.cost.peak_mb
        );
    }

    let wave = read_json(&example_show("wave.json"))?;
    more_moving_objects(setup, &wave)?;
    late_against_early(setup, &wave)
}

fn more_moving_objects(setup: &Setup, wave: &Value) -> Result<()> {
    let few = setup.render_json(&jobs::wave_of_size(wave, 40, 25))?;
    let many = setup.render_json(&jobs::wave_of_size(wave, 100, 100))?;
    println!(
        "1,000 to 10,000 moving objects: {:.1}× the time",
        many.cost.sec / few.cost.sec
    );
    Ok(())
}

/// Scripts and overlays are functions of time, so a late frame should not replay what came before.
fn late_against_early(setup: &Setup, wave: &Value) -> Result<()> {
    let job = setup.save(&jobs::with_titles_for_hours(wave))?;

    let mut ratios = Vec::new();
    for _ in 0..setup.rounds {
        let late = setup
            .programs
            .render(&job, &["--frames", "960000-960047"])?;
        let early = setup.programs.render(&job, &["--frames", "0-47"])?;
        // These times leave out loading, which is the same for both and would hide a difference.
        ratios.push(late.result.timing.total_sec / early.result.timing.total_sec);
    }
    println!(
        "the eleventh hour against the first, after 20,000 overlay ops: {:.2}× the time",
        median(ratios)
    );
    Ok(())
}
