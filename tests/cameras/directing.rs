//! Cameras and actors that take their places from one another, and variants of a job in other
//! shapes.
//!
//! A *single* is a shot of one actor. Places in the frame are shares of its width and height, from
//! its top left.

use super::subject::{EYES, Subject, camera_at, vector};
use crate::support::{Probe, actor, add_element, inspect, load, load_with, scene, show, studio};
use glam::{Vec2, Vec3};
use reelwright::Overrides;
use reelwright_draw::Pass;
use reelwright_draw::art::Node;
use reelwright_player::Player;
use reelwright_util::math::wrap_deg;
use serde_json::{Value, json};

/// Juno, on the left, speaks from frame 10. Otto, on the right, answers from frame 90.
fn conversation(shots: Value) -> Value {
    let speaker = |id: &str, x_m: f32, other: &str, start_frame: u32| {
        json!({
            "id": id, "positionM": [x_m, 0, 0], "facingDeg": other, "look": other,
            "speech": [{"startFrame": start_frame, "frames": 60}],
        })
    };
    let juno = speaker("juno", -0.7, "actor:otto", 10);
    let otto = speaker("otto", 0.7, "actor:juno", 90);

    let mut job = studio(json!([juno, otto]));
    scene(&mut job)["shots"] = shots;
    job
}

/// *Look room* is space in front of a face. *The line* runs through both actors.
#[test]
fn singles_leave_look_room_and_keep_to_the_side_of_the_line_that_the_scene_began_on() {
    for side in [1.0, -1.0] {
        let player = load(&conversation(json!([
            {"id": "both", "camera": {"positionM": [0, 1.5, 5.0 * side]}},
            {"id": "juno", "startFrame": 8, "camera": {"frame": {"subjects": ["actor:juno"]}}},
            {"id": "otto", "startFrame": 80, "camera": {"frame": {"subjects": ["actor:otto"]}}},
        ])));

        for (index, frame, looks_right) in [(0, 30, side > 0.0), (1, 100, side < 0.0)] {
            let subject = Subject::new(&player, index, frame);
            let is_on_the_left = subject.place_of_head(EYES).x < 0.47;

            assert!(subject.camera.position_m.z * side > 0.0);
            assert_eq!(is_on_the_left, looks_right);
        }
    }
}

#[test]
fn a_shot_steps_round_what_is_in_its_way() {
    let mut job = conversation(json!([{
        "id": "juno",
        "allow": ["staging.speaker_off_screen"],
        "camera": {"frame": {"subjects": ["actor:juno"]}},
    }]));
    let unblocked_m = camera_at(&load(&job), 0).position_m;
    let between_m = unblocked_m.lerp(Vec3::new(-0.7, 1.5, 0.0), 0.4);
    let pillar = json!({
        "id": "pillar", "piece": "prim.box", "positionM": between_m, "sizeM": [0.6, 4, 0.6],
    });
    add_element(&mut job, pillar);

    // `load` fails on any warning, such as that Juno is hidden.
    let moved_m = camera_at(&load(&job), 0).position_m;

    assert!(moved_m.distance(unblocked_m) > 0.3);
}

#[test]
fn follow_and_look_at_go_with_a_walker_smoothly() {
    let path = json!([{"frame": 24, "value": [0, 0, 0]}, {"frame": 120, "value": [4, 0, 0]}]);
    let load_with_camera = |camera: Value| {
        let mut job = studio(json!([{"id": "plain", "positionM": path}]));
        scene(&mut job)["shots"][0]["camera"] = camera;
        load(&job)
    };

    let following = load_with_camera(json!({
        "follow": {"target": "actor:plain", "offsetM": [0, 0.5, 3], "smoothFrames": 12},
    }));
    let camera_m = |frame| camera_at(&following, frame).position_m;
    let eye_m = vector(&inspect(&following, 72)["actors"][0]["eyeM"]);
    assert!(camera_m(72).distance(eye_m + Vec3::new(0.0, 0.5, 3.0)) < 0.04);

    let track_m: Vec<_> = (0..140).step_by(2).map(camera_m).collect();
    for three in track_m.windows(3) {
        let second_difference_m = three[0] - 2.0 * three[1] + three[2];
        assert!(second_difference_m.length() < 0.02);
    }

    let watching = load_with_camera(json!({"positionM": [2, 1.5, 5], "lookAt": "actor:plain"}));
    for frame in [0, 60, 130] {
        let eyes = Subject::new(&watching, 0, frame).place_of_head(EYES);
        assert!(eyes.distance(Vec2::splat(0.5)) < 0.02, "frame {frame}");
    }
}

#[test]
fn a_lens_can_be_fitted_to_the_height() {
    let mut job = studio(json!([]));
    scene(&mut job)["shots"][0]["camera"] = json!({"lensMm": 24, "fit": "height"});

    let camera = camera_at(&load(&job), 0);

    assert!((camera.focal_px - 360.0).abs() < 0.01);
}

#[test]
fn an_actor_turns_to_a_target_in_its_own_time_and_keeps_facing_it() {
    let facing = json!([
        {"frame": 0, "value": 0},
        {"frame": 20, "value": "actor:pip"},
        {"frame": 200, "value": [0, 0, -5]},
    ]);
    let path = json!([{"frame": 60, "value": [3, 0, 0]}, {"frame": 140, "value": [3, 0, 3]}]);
    let actors = json!([{"id": "plain", "facingDeg": facing}, {"id": "pip", "positionM": path}]);
    let player = load(&studio(actors));

    let states: Vec<_> = (0..240).map(|frame| actor(&player, 0, frame).0).collect();

    assert_eq!(states[20].facing_deg, 0.0);
    assert!((10.0..80.0).contains(&states[25].facing_deg));
    assert!(states[25].feet.is_some(), "the turn is stepped");
    assert_eq!(states[40].facing_deg, 90.0);
    assert!((states[180].facing_deg - 45.0).abs() <= 14.0);
    assert_eq!(states[239].facing_deg.abs(), 180.0);
    for pair in states.windows(2) {
        assert!(wrap_deg(pair[1].facing_deg - pair[0].facing_deg).abs() < 20.0);
    }
}

/// Loads the variant of a job that is called `tall`.
fn load_tall(job: &Value) -> Player {
    let mut overrides = Overrides::default();
    overrides.variant = Some("tall".into());
    load_with(job, &overrides)
}

/// How many times and lengths in a job's text are numbers other than 0, and not cues.
fn count_frame_numbers(text: &str) -> usize {
    let mut count = 0;
    for key in ["\"frame\": ", "\"startFrame\": ", "\"frames\": "] {
        for after_key in text.split(key).skip(1) {
            count += usize::from(after_key.starts_with(|first| matches!(first, '1'..='9')));
        }
    }
    count
}

#[test]
fn the_directed_example_is_short_has_no_geometry_or_arithmetic_and_no_warning_in_either_cut() {
    let text = reelwright_library::text("shows", "interview").unwrap();
    assert!(text.lines().count() < 120);
    assert_eq!(
        count_frame_numbers(text),
        1,
        "only the first line of dialogue has a frame number"
    );

    let mut job = show("interview");
    let shots = scene(&mut job)["shots"].as_array().unwrap();
    assert_eq!(shots.len(), 5);
    for shot in shots {
        assert!(shot["camera"].as_object().unwrap().keys().eq(["frame"]));
    }

    // `load` fails on any warning.
    load(&job);
    assert_eq!(load_tall(&job).warnings(), []);
}

/// The width of the line round the first character that is drawn, in that character's own metres.
fn contour_width_m(player: &Player, frame: u32) -> f32 {
    let Pass::Art { art, .. } = &player.evaluate(frame).unwrap().passes[0] else {
        panic!("a card is drawn first")
    };
    let Node::Group(contour) = &art.root.nodes[0] else {
        panic!("the contour is drawn first")
    };
    let Node::Stroke { width_px, .. } = contour.nodes[0] else {
        panic!("the contour is all strokes")
    };
    width_px / art.px_per_unit
}

#[test]
fn ink_in_a_variant_keeps_its_proportion_to_the_characters() {
    let close_up = json!({"frame": {"subjects": ["actor:otto"], "size": "close"}});
    let mut job = conversation(json!([
        {"id": "by hand"},
        {"id": "solved", "startFrame": 80, "camera": close_up},
    ]));
    job["variants"] = json!({"tall": {
        "output": {"width": 360, "height": 640},
        "shots": {"by hand": {"camera": {"lensMm": 60}}},
    }});
    // Otto is in both shots, so his card is put first.
    scene(&mut job)["actors"].as_array_mut().unwrap().reverse();

    let main = load(&job);
    let tall = load_tall(&job);

    assert_eq!(inspect(&tall, 0)["camera"]["lensMm"], 60.0);
    assert!(tall.show().output.dir.ends_with("out/tall"));
    for frame in [40, 160] {
        let ratio = contour_width_m(&tall, frame) / contour_width_m(&main, frame);
        assert!((ratio - 1.0).abs() < 0.08, "frame {frame}");
    }
}
