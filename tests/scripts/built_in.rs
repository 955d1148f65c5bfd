//! The built-in scripts, which move the elements of a set or generate more of them.
//!
//! There are 24 frames to the second.

use super::jobs::{assert_near, elements, vector_of, with_scripts};
use crate::support::{actor, add_element, draw, load, scene, show, studio};
use glam::{Vec3, vec3};
use image::RgbaImage;
use reelwright_draw::{Pass, Practical};
use reelwright_player::Player;
use serde_json::{Value, json};

fn first_lamp(player: &Player, frame: u32) -> Practical {
    for pass in player.evaluate(frame).unwrap().passes {
        if let Pass::View { view, .. } = pass {
            return view.lights.practicals[0];
        }
    }
    panic!("the frame has no view")
}

fn count_differing(first: &RgbaImage, second: &RgbaImage) -> usize {
    let pairs = first.pixels().zip(second.pixels());
    pairs.filter(|(first, second)| first != second).count()
}

#[test]
fn each_built_in_motion_is_where_its_formula_says_after_a_second() {
    let path = json!([[0, 0, 0], [2, 0, 0], [2, 0, 2]]);
    let point = json!([-3, 5, 0]);
    let to_camera = vec3(0.0, 0.5, 5.0).normalize();

    for (name, args, field, expected) in [
        ("rotate", json!([90]), "front", Vec3::X),
        ("rotate", json!([90, "z"]), "up", Vec3::NEG_X),
        ("bob", json!([0.5, 0.25]), "positionM", vec3(0.0, 1.5, 0.0)),
        ("orbit", json!([2, 90]), "positionM", vec3(2.0, 1.0, 0.0)),
        ("swing", json!([90, 0.25, "x"]), "up", Vec3::Z),
        ("look_at", json!([point]), "front", vec3(-0.6, 0.8, 0.0)),
        ("look_at", json!([point, false]), "front", Vec3::NEG_X),
        ("look_at", json!(["camera"]), "front", to_camera),
        (
            "follow_path",
            json!([path, 3]),
            "positionM",
            vec3(2.0, 0.0, 1.0),
        ),
        ("follow_path", json!([path, 1]), "front", Vec3::X),
        (
            "follow_path",
            json!([path, 9, false]),
            "positionM",
            vec3(2.0, 0.0, 2.0),
        ),
    ] {
        let player = load(&with_scripts(json!([{"name": name, "args": args}])));

        assert_near(vector_of(&player, 24, "it", field), expected);
    }
}

#[test]
fn scripts_act_in_turn_on_what_the_tracks_give_and_may_watch_one_another() {
    let mut job = with_scripts(json!([
        {"name": "bob", "args": [0.5, 0.25]},
        {"name": "look_at", "args": ["element:eye"]},
    ]));
    scene(&mut job)["elements"] = json!({"it": {"positionM": [3, 3.3, 0]}});
    let base = json!({"id": "base", "piece": "prim.box", "yawDeg": 70});
    let eye = json!({
        "id": "eye", "piece": "prim.box", "sizeM": [0, 0, 0], "parent": "base",
        "scripts": [{"name": "look_at", "args": ["element:it"]}],
    });
    add_element(&mut job, base);
    add_element(&mut job, eye);

    let player = load(&job);

    assert_near(
        vector_of(&player, 24, "it", "positionM"),
        vec3(3.0, 3.8, 0.0),
    );
    // The eye looks at the top of the box, which is a little higher when the box is tilted.
    let gaze = vector_of(&player, 24, "eye", "front");
    assert!(gaze.abs_diff_eq(vec3(0.6, 0.8, 0.0), 0.02), "{gaze}");
}

/// The positions of some of the fifty scattered motes.
fn motes_m(player: &Player) -> Vec<Vec3> {
    (0..50)
        .step_by(7)
        .map(|index| vector_of(player, 0, &format!("mote.{index}"), "positionM"))
        .collect()
}

#[test]
fn generators_add_elements_that_have_scripts_and_can_be_named() {
    let arm = json!({
        "id": "arm", "piece": "prim.box", "scripts": [{"name": "rotate", "args": [0]}],
    });
    let post = json!({
        "id": "post", "piece": "prim.box",
        "scripts": [{"name": "ring", "args": [4, 1], "element": arm}],
    });
    let mote = json!({
        "id": "mote", "piece": "prim.box", "sizeM": [0.1, 0.1, 0.1],
        "scripts": [{"name": "bob", "args": [0, 1]}],
    });
    let mut job = studio(json!([{"id": "plain", "look": "element:post.2.arm.1"}]));
    job["documents"]["sets"][0]["scripts"] = json!([
        {"name": "grid", "args": [3, 2, 10], "element": post},
        {"name": "scatter", "args": [50, 4, 2, 1], "staggerSec": 1, "element": mote},
    ]);

    let player = load(&job);

    assert_eq!(elements(&player, 0).len(), 6 + 6 * 4 + 50);
    assert_near(
        vector_of(&player, 0, "post.2.arm.1", "positionM"),
        vec3(11.0, 0.0, -5.0),
    );
    assert_near(vector_of(&player, 0, "post.2.arm.1", "front"), Vec3::X);
    assert_near(actor(&player, 0, 0).0.look_target_m, vec3(11.0, 0.5, -5.0));

    let scattered_m = motes_m(&player);
    for mote_m in &scattered_m {
        let from_middle_m = (mote_m - Vec3::Y / 2.0).abs();
        assert!(from_middle_m.cmple(vec3(2.0, 0.5, 1.0)).all(), "{mote_m}");
    }

    // The timeline's seed alone decides where they fall.
    assert_eq!(motes_m(&load(&job)), scattered_m);
    job["documents"]["timeline"]["seed"] = json!(5);
    assert_ne!(motes_m(&load(&job)), scattered_m);
}

/// A job whose box has these scripts, carries a lamp, a glow and a stain, and is watched.
fn with_attachments(scripts: Value) -> Value {
    let lamp = json!({"positionM": [0, 0, 0.5], "parent": "it", "radiusM": 2});
    let mut job = with_scripts(scripts);
    job["documents"]["sets"][0]["lighting"] = json!([{"id": "lit", "practicals": [lamp]}]);
    job["documents"]["fx"] =
        json!([{"id": "halo", "loop": true, "emitters": [{"kind": "glow", "sizeM": 0.3}]}]);

    let scene = scene(&mut job);
    scene["fx"] = json!([{"effect": "fx.halo", "parent": "it", "positionM": [0, 0.5, 0]}]);
    scene["damage"] = json!([{"kind": "stain", "element": "it", "sizeM": 0.3, "spotM": [0, 0]}]);
    scene["actors"] = json!([{"id": "plain", "positionM": [-1.5, 0, 0], "look": "element:it"}]);
    job
}

#[test]
fn a_scripted_element_takes_its_shadow_marks_lamps_effects_and_watchers_with_it() {
    let scripted = with_attachments(json!([{"name": "orbit", "args": [1, 90]}]));
    let unmoved = with_attachments(json!([]));
    let mut moved_by_track = unmoved.clone();
    scene(&mut moved_by_track)["elements"] = json!({"it": {"positionM": [1, 1, 0]}});

    let player = load(&scripted);
    assert_near(first_lamp(&player, 24).position_m, vec3(1.0, 1.0, 0.5));
    assert_near(actor(&player, 0, 24).0.look_target_m, vec3(1.0, 1.2, 0.0));

    let expected = draw(&moved_by_track, 24);
    assert!(count_differing(&draw(&scripted, 24), &expected) < 20);
    assert!(count_differing(&draw(&unmoved, 24), &expected) > 2000);
}

#[test]
fn flicker_dims_an_element_and_its_lamp() {
    let mut job = with_scripts(json!([{"name": "flicker", "args": [0.6]}]));
    job["documents"]["sets"][0]["lighting"] =
        json!([{"id": "lit", "practicals": [{"positionM": [0, 0, 0], "parent": "it"}]}]);
    let player = load(&job);

    let mut levels: Vec<_> = (0..48)
        .map(|frame| (first_lamp(&player, frame).color.x, frame))
        .collect();
    levels.sort_by(|(first, _), (second, _)| first.total_cmp(second));
    let (dimmest, dimmest_frame) = levels[0];
    let (brightest, brightest_frame) = levels[47];

    assert!(dimmest >= 0.4 && brightest <= 1.0, "{levels:?}");
    assert!(brightest - dimmest > 0.3, "{levels:?}");
    let red_of_box = |frame| draw(&job, frame)[(320, 180)][0];
    assert!(red_of_box(dimmest_frame) + 20 < red_of_box(brightest_frame));
}

#[test]
fn the_lighthouses_beam_turns_with_its_lens() {
    let turning = show("lighthouse");
    let set_text = reelwright_library::text("sets", "lighthouse").unwrap();
    let mut set: Value = serde_json::from_str(set_text).unwrap();
    for element in set["elements"].as_array_mut().unwrap() {
        element["scripts"] = json!([]);
    }
    let mut stopped = turning.clone();
    stopped["documents"]["sets"][0] = set;

    assert_near(vector_of(&load(&turning), 60, "lens", "front"), Vec3::X);
    assert!(count_differing(&draw(&stopped, 24), &draw(&turning, 24)) > 2000);
}
