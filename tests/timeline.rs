//! Tracks, cuts, stepping and blends.
//!
//! A *track* gives a value at some frames, its *keys*, and eases from each key to the next. What is
//! *stepped* changes only every few frames, as hand-drawn animation does.

use crate::support::{actor, draw, inspect, load, night_watch, scene, studio};
use glam::Vec3;
use reelwright_character::{ActorState, Joint, Side};
use reelwright_player::Player;
use reelwright_spec::doc::{Gait, MessKind};
use serde_json::{Value, json};

/// The state of the scene's first actor.
fn state_at(player: &Player, frame: u32) -> ActorState {
    let (state, _) = actor(player, 0, frame);
    state
}

/// Loads a job of one actor, which has this field.
fn load_actor_with(field: &str, value: Value) -> Player {
    load(&studio(json!([{"id": "plain", field: value}])))
}

#[test]
fn a_track_eases_from_each_key_and_holds_beyond_its_ends() {
    let path = json!([
        {"frame": 10, "value": [0, 0, 0], "ease": "inQuad"},
        {"frame": 20, "value": [4, 0, 0], "ease": "hold"},
        {"frame": 30, "value": [9, 0, 0], "ease": "linear"},
    ]);
    let player = load_actor_with("positionM", path);

    let xs_m = [0, 15, 20, 29, 30, 99].map(|frame| state_at(&player, frame).position_m.x);

    assert_eq!(xs_m, [0.0, 1.0, 4.0, 4.0, 9.0, 9.0]);
    assert!(state_at(&player, 30).feet.is_none(), "a jump is not a walk");
}

#[test]
fn facing_takes_the_shorter_arc() {
    let turn = json!([
        {"frame": 0, "value": 350, "ease": "linear"},
        {"frame": 10, "value": 30, "ease": "linear"},
    ]);
    let player = load_actor_with("facingDeg", turn);

    assert_eq!(state_at(&player, 5).facing_deg.rem_euclid(360.0), 10.0);
}

#[test]
fn an_actor_faces_the_way_it_goes_and_walks_or_runs_by_its_speed() {
    let path = json!([
        {"frame": 10, "value": [0, 0, 0], "ease": "linear"},
        {"frame": 58, "value": [2, 0, 0], "ease": "linear"},
        {"frame": 100, "value": [2, 0, 0], "ease": "linear"},
        {"frame": 124, "value": [2, 0, -4], "ease": "linear"},
    ]);
    let player = load_actor_with("positionM", path);

    for (frame, facing_deg, gait) in [
        (0, 90.0, None),
        (30, 90.0, Some(Gait::Walk)),
        (80, 90.0, None),
        (115, 180.0, Some(Gait::Run)),
        (200, 180.0, None),
    ] {
        let state = state_at(&player, frame);
        assert_eq!(state.facing_deg.abs(), facing_deg, "frame {frame}");
        assert_eq!(state.gait, gait, "frame {frame}");
    }
    assert!((state_at(&player, 30).move_speed_mps - 1.0).abs() < 1e-3);
    assert_eq!(inspect(&player, 0)["actors"][0]["gait"], "");
}

#[test]
fn a_cut_falls_on_its_own_frame_even_when_the_camera_is_stepped() {
    // The lens grows by a millimetre a frame, so it tells which frame the camera was sampled on.
    let zoom = json!([
        {"frame": 0, "value": 20, "ease": "linear"},
        {"frame": 100, "value": 120, "ease": "linear"},
    ]);
    let mut job = studio(json!([]));
    job["documents"]["style"] = json!({"timing": {"cameraStep": 4}});
    scene(&mut job)["shots"] = json!([
        {"id": "a", "camera": {"lensMm": zoom}},
        {"id": "b", "startFrame": 10, "camera": {"lensMm": zoom}},
    ]);
    let player = load(&job);

    for (frame, shot, lens_mm) in [
        (7, "a", 24.0),
        (9, "a", 28.0),
        (10, "b", 30.0),
        (11, "b", 30.0),
        (12, "b", 32.0),
    ] {
        let report = inspect(&player, frame);

        let found_mm = report["camera"]["lensMm"].as_f64().unwrap();
        assert_eq!(report["shot"], shot, "frame {frame}");
        assert_eq!(found_mm.round(), lens_mm, "frame {frame}");
    }
}

#[test]
fn a_shake_stays_within_its_amplitude() {
    let mut job = studio(json!([]));
    job["documents"]["sets"][0]["elements"] = json!([]);
    scene(&mut job)["shots"][0]["camera"] = json!({
        "positionM": [0, 0, 0], "lookAtM": [0, 0, -1], "shake": {"amplitude": 0.1, "seed": 3},
    });
    let player = load(&job);

    let mut furthest_m = 0.0_f32;
    for frame in 0..48 {
        let position = inspect(&player, frame)["camera"]["positionM"].take();
        let position_m: Vec3 = serde_json::from_value(position).unwrap();
        furthest_m = furthest_m.max(position_m.length());
    }

    assert!((0.06..=0.100_001).contains(&furthest_m), "{furthest_m}");
}

#[test]
fn lighting_blends_from_one_preset_to_the_next() {
    let mut job = studio(json!([]));
    job["documents"]["sets"][0]["lighting"] =
        json!([{"id": "day"}, {"id": "dusk", "key": {"energy": 0.2}}]);
    scene(&mut job)["lighting"] =
        json!([{"frame": 0, "preset": "day"}, {"frame": 10, "preset": "dusk", "blendFrames": 10}]);

    let red_of_floor = |frame| draw(&job, frame)[(320, 340)][0];
    let [before, start, middle, end, after] = [0, 10, 15, 20, 99].map(red_of_floor);

    assert_eq!(before, start);
    assert!(start > middle && middle > end);
    assert_eq!(end, after);
}

/// A key of `mess` with no cover wipes the mess off.
#[test]
fn a_wipe_keeps_the_kind_and_colour_as_it_fades() {
    let mess = json!([
        {"frame": 10, "kind": "paint", "color": "#0f0", "cover": 0.8},
        {"frame": 30, "kind": "soot", "cover": 0, "blendFrames": 10},
    ]);
    let player = load_actor_with("mess", mess);

    let [clean, wiping, wiped] = [9, 35, 40].map(|frame| state_at(&player, frame).mess);

    assert!(clean.is_none());
    assert!(wiped.is_none());
    let wiping = wiping.unwrap();
    assert_eq!(wiping.kind, MessKind::Paint);
    assert_eq!(wiping.color.unwrap().0.0, [0, 255, 0, 255]);
    assert_eq!(wiping.cover, 0.4);
}

#[test]
fn a_float_rises_hangs_and_lands_with_a_squash() {
    let player = load_actor_with(
        "floats",
        json!([{"startFrame": 10, "frames": 60, "heightM": 1}]),
    );

    let [before, hanging, falling, landed, after] =
        [10, 40, 68, 70, 90].map(|frame| state_at(&player, frame));

    assert_eq!(before.lift_m.y, 0.0);
    assert!((hanging.lift_m.y - 1.0).abs() < 0.03);
    assert_eq!(hanging.float_weight, 1.0);
    assert!(falling.squash < 0.0, "it stretches as it falls");
    assert_eq!(landed.lift_m.y, 0.0);
    assert!(landed.squash > 0.2);
    assert_eq!(after.squash, 0.0);
}

#[test]
fn everyone_blinks_and_breathes_to_their_own_seed() {
    let mut job = studio(json!([{"id": "pip"}, {"id": "wren"}]));
    job["documents"]["style"] = json!({"timing": {"characterStep": 3}});
    let player = load(&job);

    let [pips_blinks, wrens_blinks] = [0, 1].map(|index| {
        let is_shut = |frame: &u32| actor(&player, index, *frame).0.blink == 1.0;
        (0..240).filter(is_shut).collect::<Vec<_>>()
    });
    assert!((6..=12).contains(&pips_blinks.len()), "{pips_blinks:?}");
    assert_ne!(pips_blinks, wrens_blinks);

    // A breath raises the shoulders on the chest.
    let [first_m, later_m] = [0, 24].map(|frame| {
        let (_, pose) = actor(&player, 0, frame);
        pose.skeleton()
            .local(Joint::UpperArm(Side::Left))
            .position_m
    });
    assert!((first_m.y - later_m.y).abs() > 0.001, "{first_m} {later_m}");
}

#[test]
fn inspect_gives_every_field_of_an_actor() {
    let fields = "id eyeM screenBounds frame animFrame seed visible positionM facingDeg \
        postureA postureB postureT emotionA intensityA emotionB intensityB emotionT viseme \
        lookTargetM lookWith lookWeight gestures gait gaitPhase moveSpeedMps blink \
        breathPhase breathAmplitude speaking speakingIntensity liftM floatWeight squash";

    let report = inspect(&load(&night_watch()), 70);

    let actor = &report["actors"][0];
    for field in fields.split_whitespace() {
        assert!(!actor[field].is_null(), "{field}");
    }
    assert_eq!(actor["lookTargetM"].as_array().unwrap().len(), 3);

    let gesture = &actor["gestures"][0];
    assert_eq!(gesture["id"], "wave");
    assert_eq!(gesture["hand"], "left");
    assert_eq!(gesture["hasTarget"], false);

    assert_eq!(report["plan"][0]["pass"], "card");
    assert_eq!(report["layers"], json!([]));
}
