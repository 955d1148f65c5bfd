//! Times Reelwright against three.js, with both drawing the benchmark room on the CPU.
//!
//! three.js cannot draw the other jobs, so those are compared with its time for a frame of the room.
//! That keeps their figures comparable between machines.

use crate::jobs::{self, Room};
use crate::measure::median;
use crate::programs::{Render, THREADS};
use crate::setup::{Setup, example_show, name_of, read_json};
use anyhow::Result;
use std::path::Path;

const ROOM_FRAMES: u32 = Room::STANDARD.frames;
const MOVIE_FRAMES: usize = 480;

pub fn run(setup: &Setup) -> Result<()> {
    let three_js_sec = compare_on_the_room(setup)?;
    let peer = Peer {
        setup,
        ms_per_frame: ms_per_room_frame(three_js_sec),
    };

    let dialogue = setup.save(&jobs::dialogue_episode(0..1, 1))?;
    peer.compare("two actors talking", &dialogue, &["--frames", "72-119"])?;
    for episode in &setup.episodes {
        peer.compare(&name_of(episode), episode, &["--size", "1920x1080"])?;
    }
    peer.compare_movie(&example_show("lighthouse.json"))?;

    let wave = read_json(&example_show("wave.json"))?;
    let wave = setup.save(&jobs::wave_of_size(&wave, 100, 100))?;
    peer.compare("10,000 moving objects", &wave, &[])?;
    peer.compare(
        "round a glass ball in close-up, with its bake",
        &example_show("light.json"),
        &["--scene", "glass", "--size", "1920x1080"],
    )?;

    let on_wgpu = setup.median_render(&setup.room, &["--backend", "wgpu"])?;
    let name = format!("the room on {}", on_wgpu.result.engine.adapter);
    peer.print(&name, &on_wgpu, on_wgpu.frames());
    Ok(())
}

/// Prints both programs' figures for the room, and returns the median time of three.js.
fn compare_on_the_room(setup: &Setup) -> Result<f64> {
    let programs = &setup.programs;
    programs.install_three_js()?;
    // A short run fills the driver's shader cache, so that the timed runs compile nothing.
    programs.render_with_three_js(&setup.room, 2)?;

    let mut renders = Vec::new();
    let mut three_js_times_sec = Vec::new();
    for _ in 0..setup.rounds {
        renders.push(programs.render(&setup.room, &[])?);
        three_js_times_sec.push(programs.render_with_three_js(&setup.room, ROOM_FRAMES)?.sec);
    }

    let three_js_sec = median(three_js_times_sec);
    let ms_per_frame = ms_per_room_frame(three_js_sec);
    println!("three.js: the room in {three_js_sec:.2} s, {ms_per_frame:.0} ms a frame");

    let middle = Render::median_of(renders);
    let peer = Peer {
        setup,
        ms_per_frame,
    };
    peer.print("the room", &middle, middle.frames());

    // However fast the drawing became, the PNGs would still have to be encoded, hashed and written.
    let stages = middle.result.timing.stage_sec;
    let output_sec = (stages.encode + stages.hash + stages.write) / f64::from(THREADS);
    println!(
        "its output alone: {:.1} ms a frame, {:.1}× three.js",
        ms_per_room_frame(output_sec),
        three_js_sec / output_sec
    );
    Ok(three_js_sec)
}

fn ms_per_room_frame(room_sec: f64) -> f64 {
    room_sec * 1000.0 / f64::from(ROOM_FRAMES)
}

/// three.js, once it has been timed.
struct Peer<'a> {
    setup: &'a Setup,
    ms_per_frame: f64,
}

impl Peer<'_> {
    fn compare(&self, name: &str, job: &Path, flags: &[&str]) -> Result<()> {
        let render = self.setup.median_render(job, flags)?;
        self.print(name, &render, render.frames());
        Ok(())
    }

    fn compare_movie(&self, job: &Path) -> Result<()> {
        let frames = format!("0-{}", MOVIE_FRAMES - 1);
        let flags = [
            "--size",
            "1920x1080",
            "--frames",
            &frames,
            "--movie",
            "movie.mp4",
            "--no-png",
        ];
        let render = self.setup.median_render(job, &flags)?;
        self.print(
            &format!("{} as an mp4", name_of(job)),
            &render,
            MOVIE_FRAMES,
        );
        Ok(())
    }

    fn print(&self, name: &str, render: &Render, frames: usize) {
        let ms_per_frame = render.cost.sec * 1000.0 / frames as f64;
        println!(
            "{name}: {frames} frames in {:.2} s, {ms_per_frame:.1} ms a frame, {:.1}× three.js, \
             {:.0} MB",
            render.cost.sec,
            self.ms_per_frame / ms_per_frame,
            render.cost.peak_mb
        );
        render.print_stage_shares();
    }
}
