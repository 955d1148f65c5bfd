//! Times Reelwright against three.js, with both drawing the benchmark room on the CPU.
//!
//! three.js cannot draw the episodes, so those are compared with its time for a frame of the room.

use crate::jobs::Room;
use crate::measure::median;
use crate::programs::{Render, THREADS};
use crate::setup::{Setup, name_of};
use anyhow::Result;

const ROOM_FRAMES: u32 = Room::STANDARD.frames;

pub fn run(setup: &Setup) -> Result<()> {
    let programs = &setup.programs;
    let three_js_sec = compare_on_the_room(setup)?;

    for episode in &setup.episodes {
        let render = programs.render(episode, &["--size", "1920x1080"])?;
        let speedup = ms_per_room_frame(three_js_sec) / render.ms_per_frame();
        print_render(&name_of(episode), &render, speedup);
    }

    let on_wgpu = programs.render(&setup.room, &["--backend", "wgpu"])?;
    let name = format!("the room on {}", on_wgpu.result.engine.adapter);
    print_render(&name, &on_wgpu, three_js_sec / on_wgpu.cost.sec);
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
    let mut speedups = Vec::new();
    for _ in 0..setup.rounds {
        let render = programs.render(&setup.room, &[])?;
        let three_js = programs.render_with_three_js(&setup.room, ROOM_FRAMES)?;
        speedups.push(three_js.sec / render.cost.sec);
        three_js_times_sec.push(three_js.sec);
        renders.push(render);
    }

    let three_js_sec = median(three_js_times_sec);
    let three_js_ms = ms_per_room_frame(three_js_sec);
    println!("three.js: the room in {three_js_sec:.2} s, {three_js_ms:.0} ms a frame");

    renders.sort_by(|first, second| first.cost.sec.total_cmp(&second.cost.sec));
    let middle = &renders[renders.len() / 2];
    print_render("the room", middle, median(speedups));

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

/// `speedup` is how many times faster than three.js it was.
fn print_render(name: &str, render: &Render, speedup: f64) {
    println!(
        "{name}: {} frames in {:.2} s, {:.1} ms a frame, {speedup:.1}× three.js, {:.0} MB",
        render.frames(),
        render.cost.sec,
        render.ms_per_frame(),
        render.cost.peak_mb
    );

    let shares = render.stage_shares();
    let shares = shares.map(|(stage, share)| format!("{stage} {:.0}%", share * 100.0));
    println!("    {}", shares.join(", "));
}
