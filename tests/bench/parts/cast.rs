//! Times two actors talking as cards, and then as each other kind of rig.

use crate::jobs::{self, rivet};
use crate::measure::median;
use crate::setup::Setup;
use anyhow::Result;
use serde_json::{Value, json};

/// Rivet has 35,520 triangles at this detail.
const MODEL_DETAIL: usize = 6;
const FRAMES: [&str; 2] = ["--frames", "72-119"];
/// The ids of the dialogue's speakers, and their heights as cards.
const SPEAKERS: [(&str, u32); 2] = [("otto", 188), ("chief", 148)];

pub fn run(setup: &Setup) -> Result<()> {
    let model = setup.scratch.path().join("fine_rivet.glb");
    std::fs::write(&model, rivet::glb(MODEL_DETAIL))?;
    let rigs = [
        (
            "two puppets",
            json!({"template": "puppet.v1", "file": "library:tess.svg"}),
        ),
        (
            "two models of 35,520 triangles",
            json!({"template": "model.v1", "file": model}),
        ),
    ];
    let cards = setup.save(&jobs::dialogue_episode(0..1, 1))?;
    for (name, rig) in rigs {
        let job = setup.save(&with_rig(&rig))?;
        let mut ratios = Vec::new();
        for _ in 0..setup.rounds {
            let as_cards = setup.programs.render(&cards, &FRAMES)?;
            ratios.push(setup.programs.render(&job, &FRAMES)?.cost.sec / as_cards.cost.sec);
        }
        println!("{name}: {:.2}× the time of two cards", median(ratios));
    }
    Ok(())
}

fn with_rig(rig: &Value) -> Value {
    let mut job = jobs::dialogue_episode(0..1, 1);
    let character =
        |(id, height_cm)| json!({"id": id, "rig": rig, "body": {"heightCm": height_cm}});
    job["documents"]["characters"] = json!(SPEAKERS.map(character));
    job
}
