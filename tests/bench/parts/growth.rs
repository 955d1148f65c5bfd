//! Measures how time and memory grow with the size of a job.

use crate::jobs::{self, DIALOGUE_SCENE_FRAMES, Room};
use crate::measure::Cost;
use crate::setup::Setup;
use anyhow::Result;
use serde_json::Value;
use std::path::Path;

/// The number of scenes in the long episode of [`last_scene`]: 25 minutes.
const EPISODE_SCENES: u32 = 50;

/// An episode that returns to its sets, and the worst case: a set for every scene.
const EPISODE_SET_COUNTS: [u32; 2] = [10, EPISODE_SCENES];

/// The frame that [`last_scene`] draws, counted from the start of its scene.
const FRAME_IN_SCENE: u32 = DIALOGUE_SCENE_FRAMES / 2;

/// A run of one frame is quick and its time is noisy, so it is repeated more than the others.
const STILLS_PER_ROUND: u32 = 3;

pub fn run(setup: &Setup) -> Result<()> {
    last_scene(setup)?;

    let room = Room::STANDARD;
    let fuller_room = Room {
        bays_per_row: 20,
        rows: 4,
        ..room
    };
    let longer_room = Room {
        frames: 10 * room.frames,
        ..room
    };
    compare(
        setup,
        "146 to 1,442 elements",
        [room, fuller_room].map(Room::job),
    )?;
    compare(setup, "2 to 20 actors", [2, 20].map(jobs::crowd))?;
    compare(
        setup,
        "48 to 480 frames",
        [room, longer_room].map(Room::job),
    )?;

    let episodes = [5, 50].map(jobs::small_episode);
    compare(
        setup,
        "5 to 50 scenes, and 1,440 to 14,400 frames",
        episodes,
    )
}

/// Renders all of a small job and of a large one, and prints how their costs compare.
fn compare(setup: &Setup, name: &str, [small_job, large_job]: [Value; 2]) -> Result<()> {
    let small = setup.render_json(&small_job)?.cost;
    let large = setup.render_json(&large_job)?.cost;
    println!(
        "{name}: {:.1}× the time, and {:.0} MB to {:.0} MB",
        large.sec / small.sec,
        small.peak_mb,
        large.peak_mb
    );
    Ok(())
}

/// Draws one frame from the last scene of a long episode, and the same frame from a job of that
/// scene alone. A machine in a render farm is given only a few frames, and the difference is what
/// it pays for the scenes that it does not draw.
pub fn last_scene(setup: &Setup) -> Result<()> {
    for set_count in EPISODE_SET_COUNTS {
        last_scene_among_sets(setup, set_count)?;
    }
    Ok(())
}

fn last_scene_among_sets(setup: &Setup, set_count: u32) -> Result<()> {
    let last = EPISODE_SCENES - 1;
    let scene_job = setup.save(&jobs::dialogue_episode(last..EPISODE_SCENES, set_count))?;
    let episode_job = setup.save(&jobs::dialogue_episode(0..EPISODE_SCENES, set_count))?;
    let frame_in_episode = last * DIALOGUE_SCENE_FRAMES + FRAME_IN_SCENE;

    // An untimed run reads the program from the disk, so that neither job pays for that.
    cost_of_frame(setup, &scene_job, FRAME_IN_SCENE)?;

    let runs = setup.rounds * STILLS_PER_ROUND;
    let mut scene_costs = Vec::new();
    let mut episode_costs = Vec::new();
    for _ in 0..runs {
        scene_costs.push(cost_of_frame(setup, &scene_job, FRAME_IN_SCENE)?);
        episode_costs.push(cost_of_frame(setup, &episode_job, frame_in_episode)?);
    }

    let alone = Cost::median_of(&scene_costs);
    let in_episode = Cost::median_of(&episode_costs);
    println!(
        "one frame from the last of {EPISODE_SCENES} scenes in {set_count} sets, against that \
         scene alone: {:.2}× the time, and {:.2}× the memory",
        in_episode.sec / alone.sec,
        in_episode.peak_mb / alone.peak_mb
    );
    println!(
        "    {:.3} s and {:.0} MB, against {:.3} s and {:.0} MB; medians of {runs} runs",
        in_episode.sec, in_episode.peak_mb, alone.sec, alone.peak_mb
    );
    Ok(())
}

fn cost_of_frame(setup: &Setup, job: &Path, frame: u32) -> Result<Cost> {
    let flags = ["--frames", &frame.to_string()];
    Ok(setup.programs.render(job, &flags)?.cost)
}
