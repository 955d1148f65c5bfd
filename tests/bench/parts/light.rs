//! Times each lighting pass against plain cel shading.
//!
//! SSAO (ambient occlusion) and SSGI (bounced colour) are worked out from each picture. A lightmap
//! is worked out, or *baked*, once, and is then kept in the output folder.

use crate::jobs::{self, with_passes};
use crate::measure::median;
use crate::setup::{Setup, read_json};
use anyhow::Result;
use serde_json::{Value, json};

pub fn run(setup: &Setup) -> Result<()> {
    let engine_room = jobs::engine_room();
    screen_space_passes(setup, "the room", &read_json(&setup.room)?)?;
    screen_space_passes(setup, "the engine room", &engine_room)?;
    lightmap(setup, &engine_room)
}

fn screen_space_passes(setup: &Setup, name: &str, job: &Value) -> Result<()> {
    let mut ssao_ratios = Vec::new();
    let mut ssgi_ratios = Vec::new();
    for _ in 0..setup.rounds {
        let plain = setup.render_json(&with_passes(job, json!({})))?;
        let ssao = setup.render_json(&with_passes(job, json!({"ssao": {}})))?;
        let ssgi = setup.render_json(&with_passes(job, json!({"ssgi": {}})))?;
        ssao_ratios.push(ssao.cost.sec / plain.cost.sec);
        ssgi_ratios.push(ssgi.cost.sec / plain.cost.sec);
    }
    println!(
        "{name}: {:.2}× the time with SSAO, and {:.2}× with SSGI",
        median(ssao_ratios),
        median(ssgi_ratios)
    );
    Ok(())
}

fn lightmap(setup: &Setup, plain_job: &Value) -> Result<()> {
    let programs = &setup.programs;
    let job = setup.save(&with_passes(plain_job, json!({"lightmap": {}})))?;

    // These runs share a folder, so only the first one bakes.
    let out = tempfile::tempdir()?;
    let baking = programs.render_into(&job, out.path(), &["--frames", "0"])?;
    let baked = programs.render_into(&job, out.path(), &["--frames", "1"])?;
    println!(
        "a lightmapped still of it: {:.2} s and {:.0} MB, or {:.2} s with the bake on disk",
        baking.cost.sec, baking.cost.peak_mb, baked.cost.sec
    );

    let all_frames = programs.render_into(&job, out.path(), &[])?;
    let plain = setup.render_json(plain_job)?;
    println!(
        "its frames: {:.2}× the time with a lightmap",
        all_frames.cost.sec / plain.cost.sec
    );
    Ok(())
}
