//! Checks that a small change costs little: one moving element in a set, and one edit to a job.

use crate::jobs;
use crate::measure::median;
use crate::programs::Render;
use crate::setup::{Setup, read_json};
use anyhow::Result;

/// It is odd, so that what follows the line falls differently on drawings that last two frames.
const ADDED_FRAMES: u32 = 37;

pub fn run(setup: &Setup) -> Result<()> {
    swinging_door(setup)?;
    for (name, line) in [("first", 0), ("middle", jobs::DIALOGUE_LINES / 2)] {
        longer_take(setup, name, line)?;
    }
    Ok(())
}

fn swinging_door(setup: &Setup) -> Result<()> {
    let with_door = setup.save(&jobs::with_swinging_door(&read_json(&setup.room)?))?;

    let mut ratios = Vec::new();
    let mut renders = Vec::new();
    for _ in 0..setup.rounds {
        let still = setup.programs.render(&setup.room, &[])?;
        let moving = setup.programs.render(&with_door, &[])?;
        ratios.push(moving.cost.sec / still.cost.sec);
        renders.push(moving);
    }
    println!(
        "the room with a swinging door: {:.2}× the time",
        median(ratios)
    );
    Render::median_of(renders).print_stage_shares();
    Ok(())
}

/// Renders a dialogue scene, and then again into the same folder with one line made longer.
fn longer_take(setup: &Setup, name: &str, line: usize) -> Result<()> {
    let out = tempfile::tempdir()?;
    // A folder belongs to one job file.
    let job = setup.save(&jobs::dialogue_with_longer_take(line, 0))?;
    let first = setup.programs.render_into(&job, out.path(), &[])?;
    let edited = jobs::dialogue_with_longer_take(line, ADDED_FRAMES);
    std::fs::write(&job, edited.to_string())?;
    let again = setup.programs.render_into(&job, out.path(), &[])?;

    let cpu_share = again.cost.cpu_sec / first.cost.cpu_sec;
    let drawn_share = again.result.timing.drawn as f64 / first.result.timing.drawn as f64;
    println!(
        "a dialogue scene again, after its {name} take grows by {ADDED_FRAMES} frames: \
         {cpu_share:.2} of the CPU time for {drawn_share:.2} of the pictures, or {:.2}×",
        cpu_share / drawn_share
    );
    again.print_stage_shares();
    Ok(())
}
