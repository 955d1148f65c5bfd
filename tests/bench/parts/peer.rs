//! Times Reelwright against three.js, with both drawing the benchmark room on the CPU.
//!
//! three.js cannot draw the other jobs, so those are compared with its time for a frame of the room.
//! That keeps their figures comparable between machines. It is run again beside every render, since
//! a machine's speed drifts.

use crate::jobs::{self, Room};
use crate::measure::median;
use crate::programs::{Render, THREADS};
use crate::setup::{Setup, example_show, name_of, read_json};
use anyhow::Result;
use std::path::Path;

const ROOM_FRAMES: u32 = Room::STANDARD.frames;
const MOVIE_FRAMES: usize = 480;
const FULL_HD: [&str; 2] = ["--size", "1920x1080"];

pub fn run(setup: &Setup) -> Result<()> {
    setup.programs.install_three_js()?;
    // A short run fills the driver's shader cache, so that the timed runs compile nothing.
    setup.programs.render_with_three_js(&setup.room, 2)?;

    let room = Comparison::run(setup, &setup.room, &[])?;
    room.print("the room");
    room.print_output_alone();

    let dialogue = setup.save(&jobs::dialogue_episode(0..1, 1))?;
    Comparison::run(setup, &dialogue, &["--frames", "72-119"])?.print("two actors talking");
    for episode in &setup.episodes {
        Comparison::run(setup, episode, &FULL_HD)?.print(&name_of(episode));
    }

    let frames = format!("0-{}", MOVIE_FRAMES - 1);
    let flags = [
        &FULL_HD[..],
        &["--frames", &frames, "--movie", "movie.mp4", "--no-png"],
    ]
    .concat();
    Comparison::run(setup, &example_show("lighthouse.json"), &flags)?
        .print_for_frames("lighthouse.json as an mp4", MOVIE_FRAMES);

    let wave = read_json(&example_show("wave.json"))?;
    let wave = setup.save(&jobs::wave_of_size(&wave, 100, 100))?;
    Comparison::run(setup, &wave, &[])?.print("10,000 moving objects");

    let flags = [FULL_HD, ["--scene", "glass"]].concat();
    Comparison::run(setup, &example_show("light.json"), &flags)?
        .print("round a glass ball in close-up, with its bake");

    let on_wgpu = Comparison::run(setup, &setup.room, &["--backend", "wgpu"])?;
    on_wgpu.print(&format!(
        "the room on {}",
        on_wgpu.render.result.engine.adapter
    ));
    Ok(())
}

/// One job's renders, each followed by a run of three.js.
struct Comparison {
    /// The render that took the median time.
    render: Render,
    /// The median of three.js's time for one frame over a render's whole time.
    frame_over_render: f64,
}

impl Comparison {
    fn run(setup: &Setup, job: &Path, flags: &[&str]) -> Result<Comparison> {
        let mut renders = Vec::new();
        let mut ratios = Vec::new();
        for _ in 0..setup.rounds {
            let render = setup.programs.render(job, flags)?;
            let three_js = setup
                .programs
                .render_with_three_js(&setup.room, ROOM_FRAMES)?;
            ratios.push(three_js.sec / f64::from(ROOM_FRAMES) / render.cost.sec);
            renders.push(render);
        }
        Ok(Comparison {
            render: Render::median_of(renders),
            frame_over_render: median(ratios),
        })
    }

    fn print(&self, name: &str) {
        self.print_for_frames(name, self.render.frames());
    }

    fn print_for_frames(&self, name: &str, frames: usize) {
        let cost = self.render.cost;
        let ms_per_frame = cost.sec * 1000.0 / frames as f64;
        let speedup = self.frame_over_render * frames as f64;
        println!(
            "{name}: {frames} frames in {:.2} s, {ms_per_frame:.1} ms a frame, {speedup:.1}× \
             three.js ({:.0} ms), {:.0} MB",
            cost.sec,
            ms_per_frame * speedup,
            cost.peak_mb
        );
        self.render.print_stage_shares();
    }

    /// However fast the drawing became, the PNGs would still have to be encoded, hashed and written.
    fn print_output_alone(&self) {
        let frames = self.render.frames() as f64;
        let stages = self.render.result.timing.stage_sec;
        let sec_per_frame =
            (stages.encode + stages.hash + stages.write) / f64::from(THREADS) / frames;
        println!(
            "its output alone: {:.1} ms a frame, {:.1}× three.js",
            sec_per_frame * 1000.0,
            self.frame_over_render * self.render.cost.sec / sec_per_frame
        );
    }
}
