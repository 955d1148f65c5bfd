//! Kits: furniture that is used at any size and in any colours.

use super::room::{Played, job_on, room_with};
use crate::support::{Probe, draw, errors_in, load_warned, scene};
use glam::Vec3;
use reelwright_spec::Code;
use serde_json::{Value, json};

fn job_with(furniture: Vec<Value>) -> Value {
    job_on(
        room_with(furniture),
        json!([{"id": "juno", "actions": [{"do": "wait"}]}]),
        json!([]),
    )
}

#[test]
fn a_kit_stretches_in_its_middle_and_takes_its_colours() {
    let mut job = job_with(vec![json!({
        "id": "bench", "piece": "kit.trestle", "positionM": [1, 0, -1], "sizeM": [3, 0.5, 1],
        "color": "#ff0000"
    })]);
    job["documents"]["kits"] = json!([{"id": "trestle", "sizeM": [1, 1, 1], "marginM": [0.2, 0.2, 0], "parts": [
        {
            "id": "top", "piece": "prim.box", "positionM": [0, 0.95, 0], "sizeM": [1, 0.1, 1],
            "paint": "color"
        },
        {
            "id": "leg", "piece": "prim.box", "positionM": [0.4, 0.45, 0], "sizeM": [0.1, 0.9, 0.1],
            "parent": "top"
        }
    ]}]);

    let played = Played::new(&job);

    let placing = played
        .0
        .show()
        .solved_scene(0)
        .unwrap()
        .sampler()
        .tracked_placing(0);
    for (id, expected_min_m, expected_max_m) in [
        ("bench.top", [-0.5, 0.4, -1.5], [2.5, 0.5, -0.5]),
        ("bench.leg", [2.35, 0.0, -1.05], [2.45, 0.4, -0.95]),
    ] {
        let (min_m, max_m) = placing.element(id).unwrap().bounds.min_max_m();
        assert!(
            min_m.abs_diff_eq(expected_min_m.into(), 1e-4)
                && max_m.abs_diff_eq(expected_max_m.into(), 1e-4),
            "{id}: {min_m} {max_m}"
        );
    }
    let set = &played.scene().set;
    assert_eq!(
        set.description.elements[set.element_index("bench.top").unwrap()]
            .color
            .0
            .0,
        [255, 0, 0, 255]
    );
}

#[test]
fn a_door_cuts_its_hole_and_a_window_goes_with_a_wild_wall() {
    let played = Played::new(&job_with(vec![
        json!({"id": "window", "piece": "kit.window", "positionM": [4, 1, 0], "yawDeg": -90}),
    ]));

    let placing = played
        .0
        .show()
        .solved_scene(0)
        .unwrap()
        .sampler()
        .tracked_placing(0);
    let wall_at = |x_m: f32| {
        let in_wall_m = Vec3::new(x_m, 1.0, -3.3);
        placing
            .collision(in_wall_m, in_wall_m + Vec3::Z)
            .map(String::from)
    };
    assert_eq!(wall_at(1.0).as_deref(), Some("room.back"));
    assert!(wall_at(-1.5).unwrap().starts_with("door."));
    let window = placing.element("window").unwrap();
    assert!(window.is_seen_from(Vec3::ZERO) && !window.is_seen_from(Vec3::X * 6.0));
}

#[test]
fn what_is_wrong_with_a_kit_is_reported() {
    let warned = |element| load_warned(&job_with(vec![element])).warnings().remove(0);

    let unknown = warned(json!({"id": "it", "piece": "kit.chiar", "positionM": [3, 0, -2]}));
    assert!(unknown.code == Code::UnsupportedPiece && unknown.help.unwrap().contains("chair"));
    assert!(
        warned(json!({"id": "it", "piece": "kit.chair", "emissive": true}))
            .path
            .ends_with("/emissive")
    );
    assert_eq!(
        errors_in(&job_with(vec![
            json!({"id": "door.leaf", "piece": "prim.box"})
        ]))[0]
            .code,
        Code::Duplicate
    );
    let fences = (0..9)
        .map(|id| json!({"id": id.to_string(), "piece": "kit.fence", "sizeM": [10_000, 1, 0.1]}));
    assert_eq!(
        errors_in(&job_with(fences.collect()))[0].code,
        Code::TooLarge
    );
}

#[test]
fn a_lighting_preset_can_have_its_own_backdrop() {
    let set = json!({
        "id": "sky", "backdrop": {"kind": "color", "color": "#ffffff"},
        "lighting": [
            {"id": "day"}, {"id": "night", "backdrop": {"kind": "color", "color": "#000040"}}
        ]
    });
    let mut job = job_on(set, json!([]), json!([]));
    scene(&mut job)["frames"] = json!(2);
    let red_under = |job: &mut Value, preset: &str| {
        scene(job)["lighting"] = json!(preset);
        draw(job, 0)[(320, 180)].0[0]
    };

    assert!(red_under(&mut job, "day") > 200 && red_under(&mut job, "night") < 30);
}
