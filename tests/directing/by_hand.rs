//! The good sense that keys which are written by hand get too.

use crate::support::*;
use reelwright_spec::Code;
use serde_json::{Value, json};

fn codes_of(job: &Value) -> Vec<Code> {
    load_warned(job)
        .warnings()
        .iter()
        .map(|warning| warning.code)
        .collect()
}

#[test]
fn a_single_is_not_shot_through_the_other_actor() {
    let mut job = studio(json!([
        {"id": "a", "character": "plain", "look": "actor:b", "facingDeg": -90},
        {"id": "b", "character": "plain", "positionM": [-0.7, 0, 0.4], "facingDeg": "actor:a"}
    ]));
    scene(&mut job)["shots"][0]["camera"] =
        json!({"frame": {"subjects": ["actor:a"], "size": "close"}});

    let player = load(&job);

    let solved = player.show().solved_scene(0).unwrap();
    let sampler = solved.sampler();
    let camera = sampler.camera(12);
    let other = camera.pixel_of(sampler.body(1, 12).head_m);
    let half_head_px = 70.0;
    assert!(
        other.is_none_or(|pixel| !(-half_head_px..640.0 + half_head_px).contains(&pixel.x)),
        "{other:?}"
    );
}

#[test]
fn a_gesture_that_grips_is_made_with_the_hand_that_has_the_prop_and_tips_it() {
    let mut job = studio(json!([{
        "id": "plain", "facingDeg": 90,
        "holds": [{"prop": "mug", "startFrame": 0, "frames": 48}],
        "gestures": [{"id": "sip", "startFrame": 6, "frames": 36}]
    }]));
    job["documents"]["gestures"] = json!([{"id": "sip", "keys": [{"at": 0, "hand": {
        "from": "chin", "offset": [0.1, 0.1, 0.4], "shape": "grip", "fingers": [0, 1, 0],
        "palm": [-1, 0, 0]
    }}]}]);
    scene(&mut job)["props"] = json!([{"id": "mug", "positionM": [0.35, 1, 0.15]}]);

    let inspection = inspect(&load(&job), 24);

    let mug = &inspection["props"][0];
    assert!(mug["positionM"][1].as_f64().unwrap() > 1.25, "{mug}");
    assert!(mug["up"][1].as_f64().unwrap() < 0.7, "{mug}");
}

#[test]
fn a_sitter_with_no_facing_turns_the_way_that_its_chair_does() {
    let mut job = studio(json!([{
        "id": "plain",
        "positionM": [{"frame": 0, "value": [1.5, 0, 0]}, {"frame": 24, "value": [0.45, 0, 0]}],
        "posture": [
            {"frame": 0, "value": "stand"}, {"frame": 26, "value": "sit", "on": "element:chair"}
        ]
    }]));
    add_element(
        &mut job,
        json!({"id": "chair", "piece": "kit.chair", "yawDeg": 90}),
    );

    let player = load(&job);

    assert!((actor(&player, 0, 10).0.facing_deg + 90.0).abs() < 1.0);
    let (seated, _) = actor(&player, 0, 60);
    assert!((seated.facing_deg - 90.0).abs() < 1.0 && seated.seat_b_m.unwrap() < 0.5);
}

#[test]
fn a_scene_lasts_until_its_last_gesture_ends() {
    let mut job = studio(json!([
        {
            "id": "plain",
            "speech": [{"id": "bye", "startFrame": 0, "frames": 10, "text": "Bye."}],
            "gestures": [{"id": "wave", "startFrame": "bye.end+30"}]
        }
    ]));
    job["documents"]["timeline"]["durationFrames"] = Value::Null;

    let player = load(&job);

    let scene = player.show().unsolved_scene(0);
    assert_eq!(scene.frames.end, scene.actors[0].gestures[0].frames.end);
}

#[test]
fn reordered_keys_a_reach_behind_the_back_and_a_walk_through_another_are_warned_of() {
    let keys = |last: &str| {
        json!([
            {"frame": "l.start", "value": [-1, 0, 0]}, {"frame": "l.start+36", "value": [0, 0, 0]},
            {"frame": last, "value": [1, 0, 0]}
        ])
    };
    let retake = |frames: u32| {
        studio(json!([
            {
                "id": "plain", "positionM": keys("l.end"),
                "speech": [{"id": "l", "startFrame": 0, "frames": frames, "text": "Hello."}]
            }
        ]))
    };
    assert_eq!(codes_of(&retake(72)), []);
    assert_eq!(codes_of(&retake(24)), [Code::KeysReordered]);

    let reach = |z_m: f32| {
        let mut job = studio(json!([
            {
                "id": "plain", "facingDeg": 0,
                "holds": [{"prop": "mug", "startFrame": 12, "frames": 24}]
            }
        ]));
        scene(&mut job)["props"] = json!([{"id": "mug", "positionM": [-0.1, 0.9, z_m]}]);
        job
    };
    assert_eq!(codes_of(&reach(0.47)), []);
    assert_eq!(codes_of(&reach(-0.47)), [Code::OutOfReach]);

    let passing = |x_m: f32| {
        studio(json!([
            {
                "id": "juno",
                "positionM": [
                    {"frame": 0, "value": [x_m, 0, 1]}, {"frame": 48, "value": [x_m, 0, -1]}
                ]
            },
            {"id": "dex"}
        ]))
    };
    assert_eq!(codes_of(&passing(0.6)), []);
    assert_eq!(codes_of(&passing(0.0)), [Code::ThroughActor]);
}
