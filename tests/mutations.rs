//! Valid jobs, damaged at random, are either refused or drawn: with no panic, and no number that is not one.

use crate::support::*;
use proptest::prelude::*;
use reelwright::Overrides;
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{Frame, Pass};
use reelwright_util::Seed;
use serde_json::{Value, json};
use std::sync::LazyLock;

/// Small jobs that have most of the format between them, with their library documents spread out.
static JOBS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let names = [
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
    let read = |name| {
        serde_json::from_slice(
            &std::fs::read(repository().join(format!("goldens/jobs/{name}.json"))).unwrap(),
        )
        .unwrap()
    };
    let mut jobs: Vec<Value> = names
        .into_iter()
        .map(read)
        .chain([show("interview")])
        .collect();
    for (shelf, list) in jobs
        .iter_mut()
        .flat_map(|job| job["documents"].as_object_mut().unwrap())
    {
        for entry in list.as_array_mut().into_iter().flatten() {
            let text = entry
                .as_str()
                .and_then(|name| reelwright_library::text(shelf, name.strip_prefix("library:")?));
            text.into_iter()
                .for_each(|text| *entry = serde_json::from_str(text).unwrap());
        }
    }
    jobs
});

fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
    let members = value
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, value)| (key.clone(), value));
    let items = value
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .map(|(index, value)| (index.to_string(), value));
    members
        .chain(items)
        .for_each(|(step, value)| pointers(value, format!("{path}/{step}"), found));
    found.push(path);
}

fn mutate(job: &mut Value, seed: Seed) {
    let pick =
        |count: usize, draw: u32| ((seed.at(draw).unit() * count as f32) as usize).min(count - 1);
    let mut paths = Vec::new();
    pointers(&job["documents"], "/documents".into(), &mut paths);
    let value = job.pointer_mut(&paths[pick(paths.len(), 0)]).unwrap();
    let choices = match &*value {
        Value::Number(_) => json!([0, 0, 1, -1, 2, 0.5, 40, 400, 1e-9, 1e-30, 9999, -9999]),
        Value::String(_) => {
            json!([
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
            ])
        }
        Value::Array(items) => json!([
            [],
            items.first().into_iter().collect::<Vec<_>>(),
            items.iter().rev().collect::<Vec<_>>(),
            [0, 0, 0],
            [1e6, 1e6, -1e6],
            [0, 1e-20, 0]
        ]),
        _ => json!([{}, null, true]),
    };
    *value = choices[pick(choices.as_array().unwrap().len(), 1)].clone();
}

fn is_finite(frame: &Frame) -> bool {
    fn group_is_finite(group: &Group) -> bool {
        group.nodes.iter().all(|node| match node {
            Node::Group(group) => group_is_finite(group),
            Node::Fill { path, .. } | Node::Stroke { path, .. } => path
                .contours
                .iter()
                .flat_map(|contour| &contour.knots)
                .all(|knot| knot.point.is_finite()),
            Node::Image { .. } | Node::Target { .. } => true,
        })
    }
    frame.passes.iter().all(|pass| match pass {
        Pass::Art { art, .. } => art.target_from_art.is_finite() && group_is_finite(&art.root),
        Pass::View { view, .. } | Pass::Survey { view, .. } => {
            let mut corners = view.items.iter().flat_map(|item| {
                item.mesh
                    .faces()
                    .iter()
                    .flat_map(|face| item.mesh.corners(face))
            });
            !format!("{:?}", (&view.camera, &view.lights)).contains("NaN")
                && view
                    .items
                    .iter()
                    .all(|item| item.world_from_mesh.is_finite())
                && corners.all(|corner| corner.position_m.is_finite())
        }
        Pass::Post { .. } | Pass::Gather { .. } => true,
    })
}

#[test]
fn a_damaged_job_is_refused_or_drawn() {
    let drawn = std::cell::Cell::new(0);
    let outcome =
        proptest::test_runner::TestRunner::new(seeded(500)).run(&any::<u32>(), |number| {
            let (seed, mut job) = (Seed(number), JOBS[number as usize % JOBS.len()].clone());
            (0..1 + number / 16 % 2).for_each(|index| mutate(&mut job, seed.at(index)));
            let mut overrides = Overrides::default();
            overrides.size = Some([(48, 27), (1, 1), (9, 60)][number as usize / 32 % 3]);
            let Ok(player) = try_load(&job, &overrides)
            else {
                return Ok(());
            };
            let frame =
                (number / 128 % 30).min(player.show().duration_frames - 1);
            let list = player.evaluate(frame).unwrap();
            prop_assert!(is_finite(&list), "frame {} of {}", frame, job);
            draw_on(&CPU, &list);
            drawn.set(drawn.get() + 1);
            Ok(())
        });
    outcome.unwrap();
    assert!(drawn.get() > 100, "{}", drawn.get());
}
