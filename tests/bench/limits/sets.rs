//! Jobs with many elements, props or damage marks, or with elements that have many faces.

use super::base::{self, job_of_elements, job_of_square, list, place_in_square};
use super::base::{with_documents, with_in_scene};
use super::case::{Case, Target};
use reelwright_spec::limits;
use reelwright_util::Seed;
use reelwright_util::math::direction_deg;
use serde_json::{Value, json};

pub fn cases() -> Vec<Case> {
    let elements = limits::ELEMENTS;
    let heap_target = Target::TimeAndMemory {
        sec: 4.0,
        mb: 500.0,
    };
    vec![
        Case::new("boxes", elements, "elements", |count| {
            pieces(count, "prim.box")
        })
        .limit(),
        Case::new("cylinders", elements, "elements", |count| {
            pieces(count, "prim.cylinder")
        })
        .limit(),
        Case::new("spheres", elements, "elements", spheres).limit(),
        Case::new("spheres-300", 300, "elements", spheres).within(Target::Memory { mb: 150.0 }),
        Case::new("spheres-3000", 3000, "elements", spheres).within(Target::Memory { mb: 500.0 }),
        Case::new("rings", elements, "elements", rings).limit(),
        Case::new("rings-10", 10, "elements", rings).within(Target::Memory { mb: 100.0 }),
        Case::new("crossing-boxes", 1000, "elements", heap).within(heap_target),
        Case::new("profile", 19_000, "points", cog),
        Case::new(
            "crossings",
            limits::PROFILE_CROSSINGS as u64,
            "crossings",
            lattice,
        )
        .limit(),
        Case::new("scripted-elements", elements, "elements", scattered).limit(),
        Case::new("props", limits::PROPS as u64, "props", props).limit(),
        Case::new("marks", limits::MARKS as u64, "marks", marks).limit(),
    ]
}

fn pieces(count: u64, piece: &str) -> Value {
    job_of_square(count, |_| json!({"piece": piece}))
}

fn spheres(count: u64) -> Value {
    pieces(count, "prim.sphere")
}

fn rings(count: u64) -> Value {
    let ring = json!({"piece": "prim.ring", "sizeM": [1, 1, 0.1], "params": {"rivets": 256}});
    job_of_square(count, |_| ring.clone())
}

/// Every box crosses every other.
fn heap(count: u64) -> Value {
    job_of_elements(list(count, |index| {
        let seed = Seed(0).at(index as u32);
        let [x, y, z] = [0, 1, 2].map(|axis| seed.at(axis).range(-0.3, 0.3));
        json!({
            "id": format!("e{index}"), "piece": "prim.box",
            "positionM": [x, 1.0 + y, z], "yawDeg": seed.at(3).range(0.0, 360.0)
        })
    }))
}

/// An extrusion whose outline has a tooth at every other point.
fn cog(point_count: u64) -> Value {
    let mut profile = String::new();
    for index in 0..point_count {
        let radius = if index % 2 == 0 { 1.0 } else { 0.9 };
        let point = direction_deg(360.0 * index as f32 / point_count as f32) * radius;
        let command = if index == 0 { 'M' } else { 'L' };
        profile += &format!("{command}{} {} ", point.x, point.y + 1.0);
    }
    job_of_elements(json!([{
        "id": "cog", "piece": "prim.extrude", "sizeM": [0.2, 2, 2], "yawDeg": 60,
        "params": {"profile": profile + "Z"}
    }]))
}

/// An extrusion of bars, of which each upright one crosses each level one at four points.
fn lattice(crossings: u64) -> Value {
    const ROWS: u64 = 50;
    let columns = crossings.div_ceil(4 * ROWS);
    let mut profile = String::new();
    for row in 0..ROWS {
        profile += &format!("M0 {}h{}v1H0Z", 1 + 2 * row, 1 + 2 * columns);
    }
    for column in 0..columns {
        profile += &format!("M{} 0h1v{}h-1Z", 1 + 2 * column, 1 + 2 * ROWS);
    }
    job_of_elements(json!([{
        "id": "lattice", "piece": "prim.extrude", "sizeM": [0.2, 2, 2], "yawDeg": 60,
        "params": {"profile": profile, "fitProfile": true}
    }]))
}

/// One box, and the copies that a script makes of it.
fn scattered(count: u64) -> Value {
    let width_m = 4.0 * (count as f64).sqrt();
    job_of_elements(json!([{
        "id": "block", "piece": "prim.box", "positionM": [0, -width_m / 8.0, -width_m],
        "scripts": [{"name": "scatter", "args": [count - 1, width_m]}]
    }]))
}

fn props(count: u64) -> Value {
    let placed = list(
        count,
        |index| json!({"id": format!("p{index}"), "prop": "mug", "positionM": place_in_square(index, count)}),
    );
    let job = with_documents(base::job(), "props", json!(["library:mug"]));
    with_in_scene(job, "props", placed)
}

/// Marks of every kind, all over one wall.
fn marks(count: u64) -> Value {
    const KINDS: [&str; 4] = ["crack", "scorch", "dent", "stain"];
    let marks = list(count, |index| {
        let seed = Seed(0).at(index as u32);
        json!({
            "kind": KINDS[index as usize % KINDS.len()], "element": "wall", "face": "front",
            "seed": index, "sizeM": 0.4,
            "spotM": [seed.at(0).range(-2.5, 2.5), seed.at(1).range(-1.2, 1.2)]
        })
    });
    let wall = json!({"id": "wall", "piece": "prim.box", "sizeM": [6, 3, 0.2]});
    with_in_scene(job_of_elements(json!([wall])), "damage", marks)
}
