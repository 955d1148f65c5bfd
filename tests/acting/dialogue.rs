//! A scene with only lines in it is acted: speakers gesture and hold, listeners react, and both are
//! turned toward the camera.

use crate::support::{actor, aim, inspect, load, scene, studio};
use glam::Vec3;
use reelwright_character::acting::Tone;
use reelwright_character::{Joint, Side};

use reelwright_util::math::yaw_deg_of;
use serde_json::{Value, json};

const LINE: &str = "I looked under the stairs, I looked in the shed. Where else could it be?";

/// Two actors who face each other across the picture. The first speaks from frame 12 to 132.
fn talk() -> Value {
    let line = json!({"startFrame": 12, "frames": 120, "text": LINE});
    let mut job = studio(json!([
        {"id": "plain", "positionM": [-0.7, 0, 0], "facingDeg": 90, "speech": [line]},
        {"id": "wren", "positionM": [0.7, 0, 0], "facingDeg": -90},
    ]));
    aim(&mut job, [0.0, 1.2, 12.0], [0.0, 1.0, 0.0], 80.0);
    job
}

#[test]
fn a_speaker_takes_a_new_pose_for_each_phrase_and_holds_it() {
    let player = load(&talk());
    let frames: Vec<_> = (0..170).map(|frame| actor(&player, 0, frame)).collect();

    let mut phrases: Vec<_> = frames
        .iter()
        .filter_map(|(state, _)| state.acting.phrases[1])
        .collect();
    phrases.dedup();
    assert_eq!(phrases.len(), 3, "{phrases:?}");
    for pair in phrases.windows(2) {
        assert!(pair[0].pose != pair[1].pose && pair[0].leans_in != pair[1].leans_in);
    }
    assert_eq!(phrases[2].tone, Tone::Question);

    let palm_m = |frame: usize| frames[frame].1.joint_m(Joint::Palm(Side::Left));
    let held = (12..132).filter(|&frame| palm_m(frame).distance(palm_m(frame + 1)) < 0.004);
    assert!((70..110).contains(&held.count()));
    assert!(palm_m(100).distance(palm_m(0)) > 0.2);
    assert!(palm_m(169).distance(palm_m(0)) < 0.03);
}

#[test]
fn a_listener_reacts_to_each_phrase_and_looks_at_the_speaker() {
    let player = load(&talk());
    let states: Vec<_> = (0..160).map(|frame| actor(&player, 1, frame).0).collect();

    let reaction = |frame: usize| {
        (
            states[frame].acting.listening_nod,
            states[frame].acting.listening_tilt,
        )
    };
    let mut is_moving: Vec<_> = (1..160)
        .map(|frame| reaction(frame) != reaction(frame - 1))
        .collect();
    assert!(is_moving.iter().filter(|is_moving| **is_moving).count() < 50);
    is_moving.dedup();
    assert_eq!(is_moving.iter().filter(|is_moving| **is_moving).count(), 3);

    assert_eq!(states[60].look_weight, 1.0);
    assert!(states[60].look_target_m.x < -0.3);
}

#[test]
fn talkers_are_turned_toward_the_camera_but_their_eyes_and_feet_are_not() {
    let player = load(&talk());
    let pose = actor(&player, 1, 30).1;
    let solved = player.show().solved_scene(0).unwrap();
    let true_pose = solved.sampler().posed_actor(1, 30).pose;

    // The camera is about 87° to the listener's left.
    let yaw_deg = |joint| yaw_deg_of(pose.skeleton().rotation(joint) * Vec3::Z);
    assert!(
        (yaw_deg(Joint::Chest) - 47.0).abs() < 6.0,
        "{}",
        yaw_deg(Joint::Chest)
    );
    assert!(
        (yaw_deg(Joint::Head) - 42.0).abs() < 3.0,
        "{}",
        yaw_deg(Joint::Head)
    );
    assert!(yaw_deg_of(pose.face().gaze).abs() < 8.0);
    for (sole_m, true_sole_m) in pose.soles_m().into_iter().zip(true_pose.soles_m()) {
        assert!(sole_m.distance(true_sole_m) < 1e-3);
    }
}

#[test]
fn with_acting_off_only_the_mouth_speaks() {
    let mut job = talk();
    for index in 0..2 {
        scene(&mut job)["actors"][index]["acting"] = json!(0);
    }
    let player = load(&job);

    for index in 0..2 {
        let first = actor(&player, index, 0).1;
        for frame in (12..140).step_by(4) {
            let pose = actor(&player, index, frame).1;
            assert!(pose.palms_m()[0].distance(first.palms_m()[0]) < 0.02);
            assert!(yaw_deg_of(pose.skeleton().rotation(Joint::Chest) * Vec3::Z).abs() < 1.0);
        }
    }
}

#[test]
fn an_edit_to_one_line_leaves_the_acting_of_a_later_one_alone() {
    let [before, after] = ["Hm.", "Well, let me think about that. No, I will not."].map(|first| {
        let mut job = talk();
        scene(&mut job)["actors"][0]["speech"] = json!([
            {"startFrame": 0, "frames": 60, "text": first},
            {"startFrame": 130, "frames": 100, "text": LINE},
        ]);
        load(&job)
    });

    for frame in (136..240).step_by(4) {
        for index in 0..2 {
            let [one, other] = [&before, &after].map(|player| actor(player, index, frame).1);
            assert_eq!(
                (one.eye_m(), one.palms_m()),
                (other.eye_m(), other.palms_m()),
                "{frame}"
            );
        }
    }
}

#[test]
fn a_gesture_with_no_hand_takes_the_side_faced_unless_that_holds_a_prop() {
    let hand = |facing_deg: f32, holds: Value| {
        let wave = json!({"id": "wave", "startFrame": 20});
        let mut job = studio(
            json!([{"id": "plain", "facingDeg": facing_deg, "gestures": [wave], "holds": holds}]),
        );
        scene(&mut job)["props"] = json!([{"id": "mug", "positionM": [0.4, 0.9, 0.2]}]);
        inspect(&load(&job), 30)["actors"][0]["gestures"][0]["hand"].clone()
    };

    assert_eq!(hand(40.0, json!([])), "left");
    assert_eq!(hand(0.0, json!([])), "right");
    assert_eq!(hand(-40.0, json!([])), "right");
    let hold = json!({"prop": "mug", "hand": "left", "startFrame": 0, "frames": 100});
    assert_eq!(hand(40.0, json!([hold])), "right");
}

#[test]
fn partners_in_a_handshake_look_at_each_other_only_while_it_lasts() {
    let shaking = |id: &str, other: &str, sign: f32| {
        let target = format!("actor:{other}");
        let shake = json!({"id": "shake_hands", "startFrame": 12, "frames": 40, "target": target});
        json!({"id": id, "positionM": [0.4 * sign, 0, 0], "facingDeg": -90.0 * sign, "gestures": [shake]})
    };
    let actors = json!([shaking("plain", "pip", -1.0), shaking("pip", "plain", 1.0)]);
    let player = load(&studio(actors));

    let weights = [4, 36, 80].map(|frame| actor(&player, 0, frame).0.look_weight);
    assert_eq!(weights, [0.0, 1.0, 0.0]);
    assert!(actor(&player, 0, 36).0.look_target_m.y < 1.2);
}
