//! Valid jobs, damaged at random, are either refused or drawn. Nothing panics, and no NaN or
//! infinity reaches the draw list.

use crate::support::{CPU, draw_on, repository, seeded, show, try_load};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use reelwright::Overrides;
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{Frame, Item, Pass, Path, View};
use reelwright_util::Seed;
use serde_json::{Value, json};
use std::cell::Cell;

/// Small jobs in `goldens/jobs` that use most of the format between them.
const GOLDEN_JOBS: [&str; 10] = [
    "pieces",
    "gestures",
    "mess",
    "figure_postures",
    "fx_blast",
    "fx_meteor",
    "mark_glass",
    "finish_film",
    "transition_whip",
    "light_graph",
];

const SIZES_PX: [(u32, u32); 3] = [(48, 27), (1, 1), (9, 60)];

fn valid_jobs() -> Vec<Value> {
    let mut jobs = Vec::new();
    for name in GOLDEN_JOBS {
        let bytes = std::fs::read(repository().join(format!("goldens/jobs/{name}.json"))).unwrap();
        jobs.push(serde_json::from_slice(&bytes).unwrap());
    }
    jobs.push(show("interview"));

    for job in &mut jobs {
        inline_library_documents(job);
    }
    jobs
}

/// Replaces each `"library:NAME"` in a job's lists with the document, so that it can be damaged.
fn inline_library_documents(job: &mut Value) {
    for (kind, list) in job["documents"].as_object_mut().unwrap() {
        for entry in list.as_array_mut().into_iter().flatten() {
            if let Some(name) = entry.as_str().and_then(|id| id.strip_prefix("library:"))
                && let Some(text) = reelwright_library::text(kind, name)
            {
                *entry = serde_json::from_str(text).unwrap();
            }
        }
    }
}

/// Adds the JSON pointer of everything in `value`, and then its own, which is `pointer`.
fn collect_pointers(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::Object(members) => {
            for (key, member) in members {
                collect_pointers(member, format!("{pointer}/{key}"), found);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                collect_pointers(item, format!("{pointer}/{index}"), found);
            }
        }
        _ => {}
    }
    found.push(pointer);
}

/// An array of things to put in place of a value: extremes, and near misses that may still load.
fn replacements_for(value: &Value) -> Value {
    match value {
        Value::Number(_) => json!([0, 0, 1, -1, 2, 0.5, 40, 400, 1e-9, 1e-30, 9999, -9999]),
        Value::String(_) => json!([
            0,
            3,
            "camera",
            [0, 0, 0],
            "come.start-12",
            "prop:mug",
            "lie",
            "extreme_close",
            "#0000",
            ""
        ]),
        Value::Array(items) => {
            let first_only: Vec<_> = items.iter().take(1).collect();
            let reversed: Vec<_> = items.iter().rev().collect();
            json!([
                [],
                first_only,
                reversed,
                [0, 0, 0],
                [1e6, 1e6, -1e6],
                [0, 1e-20, 0]
            ])
        }
        _ => json!([{}, null, true]),
    }
}

fn pick<T>(seed: Seed, choices: &[T]) -> &T {
    let index = (seed.unit() * choices.len() as f32) as usize;
    &choices[index.min(choices.len() - 1)]
}

/// Replaces one value, anywhere in the job's documents.
fn mutate(job: &mut Value, seed: Seed) {
    let mut pointers = Vec::new();
    collect_pointers(&job["documents"], "/documents".into(), &mut pointers);
    let pointer = pick(seed.at(0), &pointers);

    let value = job.pointer_mut(pointer).unwrap();
    let replacements = replacements_for(value);
    *value = pick(seed.at(1), replacements.as_array().unwrap()).clone();
}

fn path_is_finite(path: &Path) -> bool {
    let mut knots = path.contours.iter().flat_map(|contour| &contour.knots);
    knots.all(|knot| knot.point.is_finite())
}

fn group_is_finite(group: &Group) -> bool {
    group.nodes.iter().all(|node| match node {
        Node::Group(group) => group_is_finite(group),
        Node::Fill { path, .. } | Node::Stroke { path, .. } => path_is_finite(path),
        Node::Image { .. } | Node::Target { .. } => true,
    })
}

fn item_is_finite(item: &Item) -> bool {
    let mesh = &item.mesh;
    let mut corners = mesh.faces().iter().flat_map(|face| mesh.corners(face));
    item.world_from_mesh.is_finite() && corners.all(|corner| corner.position_m.is_finite())
}

fn view_is_finite(view: &View) -> bool {
    // Printing them reaches every number in the camera and the lights.
    let printed = format!("{:?} {:?}", view.camera, view.lights);
    !printed.contains("NaN") && view.items.iter().all(item_is_finite)
}

fn frame_is_finite(frame: &Frame) -> bool {
    frame.passes.iter().all(|pass| match pass {
        Pass::Art { art, .. } => art.target_from_art.is_finite() && group_is_finite(&art.root),
        Pass::View { view, .. } | Pass::DepthNormals { view, .. } => view_is_finite(view),
        Pass::Post { .. } | Pass::ScreenLight { .. } => true,
    })
}

/// Damages one of `jobs`, and draws a frame of it if it still loads. Returns whether it did. `case`
/// chooses the job, the damage, the size and the frame.
fn damage_and_draw(jobs: &[Value], case: u32) -> bool {
    let mut job = jobs[case as usize % jobs.len()].clone();
    let mutation_count = 1 + case / 16 % 2;
    for index in 0..mutation_count {
        mutate(&mut job, Seed(case).at(index));
    }

    let mut overrides = Overrides::default();
    overrides.size = Some(SIZES_PX[case as usize / 32 % 3]);
    let Ok(player) = try_load(&job, &overrides) else {
        return false;
    };

    let frame_number = (case / 128 % 30).min(player.show().duration_frames - 1);
    let frame = player.evaluate(frame_number).unwrap();
    assert!(frame_is_finite(&frame), "frame {frame_number} of {job}");
    draw_on(&CPU, &frame);
    true
}

#[test]
fn a_damaged_job_is_refused_or_drawn() {
    let jobs = valid_jobs();
    let drawn_count = Cell::new(0);

    let outcome = TestRunner::new(seeded(500)).run(&any::<u32>(), |case| {
        if damage_and_draw(&jobs, case) {
            drawn_count.set(drawn_count.get() + 1);
        }
        Ok(())
    });

    outcome.unwrap();
    assert!(drawn_count.get() > 100, "{}", drawn_count.get());
}
