//! An expression poses the whole body, and whatever the user writes wins over it.

use super::feet::Footwork;
use crate::support::{actor, load, studio};
use glam::Vec3;
use reelwright_character::{Joint, Pose, Side};
use reelwright_player::Player;
use serde_json::{Value, json};

const STRONG_EMOTIONS: [&str; 6] = ["sad", "angry", "surprised", "afraid", "laughing", "tired"];

/// An actor who starts to feel an emotion on frame 12. `more` adds to the actor's fields.
fn feeling(character: &str, emotion: &str, intensity: f32, more: Value) -> Player {
    let mut actor = json!({"id": character, "facingDeg": 35, "expression": [
        {"frame": 0, "value": "neutral"},
        {"frame": 12, "value": emotion, "intensity": intensity},
    ]});
    for (key, value) in more.as_object().unwrap() {
        actor[key] = value.clone();
    }
    load(&studio(json!([actor])))
}

fn pose_at(player: &Player, frame: u32) -> Pose {
    actor(player, 0, frame).1
}

/// The furthest that either of a pair of joints is from where it is in another pose.
fn furthest_m(joint: fn(Side) -> Joint, one: &Pose, other: &Pose) -> f32 {
    let [left_m, right_m] = Side::BOTH.map(|side| {
        one.joint_m(joint(side))
            .distance(other.joint_m(joint(side)))
    });
    left_m.max(right_m)
}

#[test]
fn a_strong_emotion_moves_the_hands_and_the_feet_and_a_mild_one_neither() {
    let rest = pose_at(&feeling("plain", "neutral", 1.0, json!({})), 48);
    for emotion in STRONG_EMOTIONS {
        let strong = pose_at(&feeling("plain", emotion, 1.0, json!({})), 48);
        let mild = pose_at(&feeling("plain", emotion, 0.3, json!({})), 48);

        assert!(furthest_m(Joint::Palm, &strong, &rest) > 0.15, "{emotion}");
        assert!(furthest_m(Joint::Foot, &strong, &rest) > 0.05, "{emotion}");
        assert!(furthest_m(Joint::Foot, &mild, &rest) < 1e-3, "{emotion}");
    }
}

#[test]
fn with_acting_off_an_emotion_leaves_the_feet_and_gives_no_take() {
    let player = feeling("pip", "afraid", 1.0, json!({"acting": 0}));

    for frame in 0..48 {
        let (state, pose) = actor(&player, 0, frame);
        assert!(furthest_m(Joint::Foot, &pose, &pose_at(&player, 0)) < 1e-3);
        assert_eq!(state.squash, 0.0);
        assert!(
            pose.palms_m()
                .iter()
                .all(|palm_m| palm_m.y < pose.hips_m().y + 0.1)
        );
    }
}

#[test]
fn feet_step_from_pose_to_pose_and_never_slide() {
    let emotions = STRONG_EMOTIONS
        .iter()
        .zip(1..)
        .map(|(emotion, number)| json!({"frame": 24 * number, "value": emotion}));
    let mut expression = vec![json!({"frame": 0, "value": "neutral"})];
    expression.extend(emotions);
    let gestures = json!([
        {"id": "point", "startFrame": 160, "frames": 36, "target": [3, 1, 1]},
        {"id": "hands_up", "startFrame": 200, "frames": 36},
    ]);
    for character in ["pip", "plain", "otto", "fenwick"] {
        let job =
            studio(json!([{"id": character, "expression": expression, "gestures": gestures}]));

        let footwork = Footwork::measure(&load(&job), 240);

        assert!(
            footwork.slide_m < 0.01 && footwork.steps >= 10,
            "{character}: {footwork:?}"
        );
    }
}

#[test]
fn a_take_crouches_with_its_eyes_shut_and_then_stretches() {
    let player = feeling("plain", "surprised", 1.0, json!({}));
    let height_m = |frame| {
        let (state, pose) = actor(&player, 0, frame);
        pose.eye_m().y * (1.0 - state.squash)
    };

    assert!(height_m(16) < height_m(11) - 0.06);
    assert_eq!(pose_at(&player, 16).face().blink, 1.0);
    assert!(height_m(19) > height_m(11) + 0.06);
    assert_eq!(pose_at(&player, 19).face().eye_scale, 1.3);
    assert!((height_m(28) - height_m(40)).abs() < 0.01);
}

#[test]
fn a_pose_relaxes_after_sixty_frames() {
    let player = feeling("plain", "tired", 1.0, json!({}));
    let bow_m = |frame| pose_at(&player, frame).neck_m().z - pose_at(&player, frame).hips_m().z;

    assert!((bow_m(30) - bow_m(70)).abs() < 0.02);
    assert!((0.6..0.85).contains(&(bow_m(100) / bow_m(70))));
}

#[test]
fn a_hand_lands_on_its_target_in_any_mood() {
    let target_m = Vec3::new(0.1, 1.1, 0.55);
    for emotion in STRONG_EMOTIONS {
        let touch = json!({"id": "touch", "startFrame": 0, "frames": 60, "target": target_m});
        let player = feeling(
            "plain",
            emotion,
            1.0,
            json!({"facingDeg": 0, "gestures": [touch]}),
        );

        for frame in 14..48 {
            let (state, pose) = actor(&player, 0, frame);
            let miss_m = pose.joint_m(Joint::Palm(Side::Right)).distance(target_m);
            assert!(
                miss_m < 0.02 && state.squash == 0.0,
                "{emotion} on {frame}: {miss_m}"
            );
        }
    }
}

#[test]
fn a_sad_walk_takes_more_steps_and_does_not_swing_its_arms() {
    let path = json!([{"frame": 24, "value": [0, 0, 0]}, {"frame": 144, "value": [0, 0, 4.5]}]);
    let [plain, sad] = ["neutral", "sad"].map(|emotion| {
        let player = feeling(
            "plain",
            emotion,
            1.0,
            json!({"facingDeg": 0, "positionM": path}),
        );
        let ahead_m = (96..120).map(|frame| pose_at(&player, frame).palms_m()[0].z);
        let swing_m = ahead_m.clone().fold(f32::MIN, f32::max) - ahead_m.fold(f32::MAX, f32::min);
        (actor(&player, 0, 140).0.gait_phase, swing_m)
    });

    assert!(sad.0 > plain.0 * 1.5, "{sad:?} {plain:?}");
    assert!(sad.1 < plain.1 / 3.0, "{sad:?} {plain:?}");
}

#[test]
fn hair_trails_a_turn_and_then_hangs_still_but_a_jump_does_not_fling_it() {
    let trail_m = |ease: &str, frame| {
        let turn = json!([{"frame": 10, "value": 0, "ease": ease}, {"frame": 18, "value": 120}]);
        let player = load(&studio(json!([{"id": "juno", "facingDeg": turn}])));
        actor(&player, 0, frame).0.hair_trail_m[1].length()
    };

    assert!(trail_m("linear", 16) > 0.08);
    assert!(trail_m("linear", 60) < 0.02);
    assert!(trail_m("hold", 20) < 0.02);
}
