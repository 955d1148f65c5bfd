//! Jobs with many particles of each sprite, many shapes of light, or many effects.

use super::base::{job, list, parts_of, with_documents, with_in_scene};
use super::case::{Case, Target};
use reelwright_spec::limits;
use serde_json::{Value, json};

/// The particles of each event, when a scene has several.
const EVENT_PARTICLES: u64 = 10_000;
/// The shapes of light of each event.
const EVENT_SHAPES: u64 = 50;

pub fn cases() -> Vec<Case> {
    let emitters = [
        ("smoke", json!({"kind": "smoke"})),
        ("faint-smoke", json!({"kind": "smoke", "opacity": 0.5})),
        ("kernels", json!({"sprite": "kernel"})),
        ("dots", json!({"sprite": "dot"})),
        ("debris", json!({"kind": "debris"})),
        ("confetti", json!({"kind": "confetti"})),
        ("sparks", json!({"kind": "sparks"})),
        ("comets", json!({"kind": "sparks", "stretch": 3})),
        ("rain", json!({"kind": "rain"})),
        ("bubbles", json!({"kind": "bubbles"})),
        ("snow", json!({"kind": "snow"})),
    ];
    let mut cases = vec![
        Case::new("smoke-4000", 4000, "puffs", one_cloud).within(Target::Memory { mb: 150.0 }),
        Case::new("burst", limits::EFFECT_PARTICLES as u64, "puffs", one_cloud).limit(),
        Case::new("effects", limits::EFFECT_EVENTS as u64, "events", events).limit(),
    ];
    for (name, emitter) in emitters {
        let generate = move |count| clouds(&emitter, parts_of(count, EVENT_PARTICLES));
        cases.push(Case::new(name, limits::SCENE_PARTICLES as u64, "particles", generate).limit());
    }
    for kind in ["glow", "beam", "shockwave"] {
        let generate = move |count| light_shapes(kind, count);
        cases.push(Case::new(kind, limits::LIGHT_SHAPES, "shapes", generate).limit());
    }
    cases
}

/// A job that plays one effect for each list of emitters, all from its first frame.
fn job_of_effects(emitter_lists: impl Iterator<Item = Value>) -> Value {
    let mut effects = Vec::new();
    let mut events = Vec::new();
    for (index, emitters) in emitter_lists.enumerate() {
        effects.push(json!({"id": format!("e{index}"), "emitters": emitters}));
        events.push(json!({"effect": format!("fx.e{index}"), "positionM": [0, 1, 0]}));
    }
    with_in_scene(
        with_documents(job(), "fx", effects.into()),
        "fx",
        events.into(),
    )
}

/// Bursts that fill the picture with particles, each about 36 pixels wide.
fn clouds(emitter: &Value, bursts: impl Iterator<Item = u64>) -> Value {
    job_of_effects(bursts.map(|burst| {
        let mut emitter = emitter.clone();
        emitter["burst"] = burst.into();
        emitter["shape"] = "box".into();
        emitter["shapeSizeM"] = json!([5, 3, 2]);
        emitter["sizeM"] = 0.7.into();
        json!([emitter])
    }))
}

fn one_cloud(count: u64) -> Value {
    clouds(&json!({"kind": "smoke"}), [count].into_iter())
}

fn events(count: u64) -> Value {
    clouds(&json!({"kind": "sparks"}), (0..count).map(|_| 20))
}

fn light_shapes(kind: &str, count: u64) -> Value {
    let emitter = json!({"kind": kind, "sizeM": 1, "directionM": [0, 1, 1]});
    job_of_effects(parts_of(count, EVENT_SHAPES).map(|shapes| list(shapes, |_| emitter.clone())))
}
