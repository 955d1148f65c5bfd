//! A shot that is asked for by its subjects and its size holds their faces at that size, for any
//! characters and any shape of frame.
//!
//! A *single* is a shot of one actor, and a *two-shot* holds two. An *over-the-shoulder* shot looks
//! past one at the other. Places in the frame are shares of its width and height, from its top
//! left.

use super::subject::{CLOSE_HEAD, EYES, MEDIUM_HEAD, Subject};
use crate::random;
use crate::support::{load, scene, seeded, studio};
use glam::Vec3;
use proptest::prelude::*;
use reelwright_util::Seed;
use serde_json::{Value, json};

/// The sizes of shot, from the widest.
const SHOT_SIZES: [&str; 5] = ["wide", "full", "medium", "close", "extreme_close"];

/// Two characters made from a seed, who play the actors `a` and `b` and face each other for 48
/// frames. When `a` is framed alone, it may walk in and then change its posture.
fn pair(seed: u32, framing: Value, [width, height]: [u32; 2]) -> Value {
    let seed_for = |name: &str| Seed(seed).named(name);
    let postures = ["stand", "stand", "sit", "crouch", "lean"];
    let posture = |name: &str| postures[(seed_for(name).unit() * 5.0) as usize];
    let spot_m = [
        -seed_for("apart").range(0.5, 0.9),
        0.0,
        seed_for("depth").range(-0.4, 0.4),
    ];

    let frames_both = framing["subjects"].as_array().unwrap().len() > 1;
    let stays = frames_both || !framing["over"].is_null() || seed_for("moves").unit() < 0.6;
    let first = if stays {
        json!({"positionM": spot_m, "posture": posture("first")})
    } else {
        json!({
            "positionM": [{"frame": 0, "value": [-2.2, 0, -0.8]}, {"frame": 30, "value": spot_m}],
            "posture": [
                {"frame": 0, "value": "stand"},
                {"frame": 32, "value": posture("first"), "blendFrames": 10},
            ],
        })
    };
    let second = json!({"positionM": [0.6, 0, 0], "posture": posture("second")});

    let characters = [2 * seed, 2 * seed + 1].map(random::character);
    let mut actors = [first, second];
    for (index, (id, other)) in [("a", "actor:b"), ("b", "actor:a")].into_iter().enumerate() {
        let actor = &mut actors[index];
        actor["id"] = json!(id);
        actor["character"] = characters[index]["id"].clone();
        actor["facingDeg"] = json!(other);
        actor["look"] = json!(other);
    }

    let mut job = studio(json!(actors));
    job["output"] = json!({"width": width, "height": height});
    job["documents"]["characters"] = json!(characters);
    job["documents"]["timeline"]["durationFrames"] = json!(48);
    scene(&mut job)["shots"][0]["camera"] = json!({"frame": framing});
    job
}

/// Gives an actor of a [`pair`] a line, so that loading warns if its face is hidden.
fn add_speech(job: &mut Value, index: usize) {
    scene(job)["actors"][index]["speech"] = json!([{"startFrame": 0, "frames": 48}]);
}

fn check_single(seed: u32, size_index: usize, frame_size: [u32; 2]) {
    let shot_size = SHOT_SIZES[size_index];
    let framing = json!({"subjects": ["actor:a"], "size": shot_size});
    let player = load(&pair(seed, framing, frame_size));

    for frame in [0, 9, 18, 27, 36, 47] {
        let subject = Subject::new(&player, 0, frame);
        subject.assert_face_is_in_frame();
        subject.assert_is_framed_as(shot_size);
    }

    // Once the actor has settled, a medium or closer shot has the eyes about a third of the way
    // down.
    if size_index >= 2 {
        let eyes = Subject::new(&player, 0, 47).place_of_head(EYES).y;
        assert!((0.24..0.45).contains(&eyes), "eyes at {eyes}");
    }
}

fn check_two_shot(seed: u32, size_index: usize, frame_size: [u32; 2]) {
    let shot_size = SHOT_SIZES[size_index];
    let framing = json!({"subjects": ["actor:a", "actor:b"], "size": shot_size});
    let mut job = pair(seed, framing, frame_size);
    add_speech(&mut job, 0);
    add_speech(&mut job, 1);
    let player = load(&job);

    let [first, second] = [0, 1].map(|index| Subject::new(&player, index, 24));

    first.assert_face_is_in_frame();
    second.assert_face_is_in_frame();

    // The shot is no wider than was asked for, unless the two of them span the frame.
    let head = first.head_share().max(second.head_share());
    let head_across = head * (frame_size[1] as f32 / frame_size[0] as f32).max(1.0);
    let apart = first.place_of_head(Vec3::ZERO) - second.place_of_head(Vec3::ZERO);
    let spans_frame = apart.abs().max_element() + head_across > 0.62;
    let least_head = [0.07, 0.11, 0.16, 0.3][size_index];
    assert!(spans_frame || head > least_head, "{shot_size}: {head}");
}

fn check_over_the_shoulder(seed: u32, shot_size: &str, frame_size: [u32; 2]) {
    let framing = json!({"subjects": ["actor:a"], "size": shot_size, "over": "actor:b"});
    let mut job = pair(seed, framing, frame_size);
    add_speech(&mut job, 0);
    let player = load(&job);

    let [far, near] = [0, 1].map(|index| Subject::new(&player, index, 24));

    far.assert_face_is_in_frame();
    assert!(near.distance_m() < far.distance_m());
    let near_head = near.place_of_head(Vec3::ZERO);
    assert!((-0.15..1.15).contains(&near_head.x), "{near_head}");

    let head = far.head_share();
    let expected = if shot_size == "close" {
        CLOSE_HEAD
    } else {
        MEDIUM_HEAD
    };
    assert!(expected.contains(&head), "{shot_size}: {head}");
}

fn frame_sizes() -> impl Strategy<Value = [u32; 2]> {
    prop::sample::select(vec![[640, 360], [360, 640], [400, 400], [860, 360]])
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_single_holds_the_face_at_the_size_asked_for(
        seed in 0..100_000u32,
        size_index in 0..5usize,
        frame_size in frame_sizes(),
    ) {
        check_single(seed, size_index, frame_size);
    }

    #[test]
    fn two_shots_and_over_the_shoulders_hold_their_faces(
        seed in 0..100_000u32,
        size_index in 0..4usize,
        is_over_the_shoulder: bool,
        frame_size in frame_sizes(),
    ) {
        if is_over_the_shoulder {
            check_over_the_shoulder(seed, ["medium", "close"][size_index % 2], frame_size);
        } else {
            check_two_shot(seed, size_index, frame_size);
        }
    }
}
