//! Tracks, cuts, stepping and blends.

use crate::support::*;
use reelwright_spec::doc::{Gait, MessKind};
use serde_json::{Value, json};

fn keys(rows: &[(u32, Value, &str)]) -> Value {
    rows.iter()
        .map(|(frame, value, ease)| json!({"frame": frame, "value": value, "ease": ease}))
        .collect()
}

#[test]
fn a_track_eases_from_each_key_and_holds_beyond_its_ends() {
    let track = keys(&[
        (10, json!([0, 0, 0]), "inQuad"),
        (20, json!([4, 0, 0]), "hold"),
        (30, json!([9, 0, 0]), "linear"),
    ]);
    let player = load(&studio(json!([{"id": "plain", "positionM": track}])));
    assert_eq!(
        [0, 15, 20, 29, 30, 99].map(|frame| actor(&player, 0, frame).0.position_m.x),
        [0.0, 1.0, 4.0, 4.0, 9.0, 9.0]
    );
    assert!(
        actor(&player, 0, 30).0.feet.is_none(),
        "a jump is not a walk"
    );
}

#[test]
fn facing_takes_the_shorter_arc() {
    let player = load(&studio(
        json!([{"id": "plain", "facingDeg": keys(&[(0, json!(350), "linear"), (10, json!(30), "linear")])}]),
    ));
    assert_eq!(actor(&player, 0, 5).0.facing_deg.rem_euclid(360.0), 10.0);
}

#[test]
fn an_actor_faces_the_way_it_goes_and_walks_or_runs_by_its_speed() {
    let path = [
        (10, [0, 0, 0]),
        (58, [2, 0, 0]),
        (100, [2, 0, 0]),
        (124, [2, 0, -4]),
    ]
    .map(|(frame, point)| (frame, json!(point), "linear"));
    let player = load(&studio(json!([{"id": "plain", "positionM": keys(&path)}])));
    let states = [0, 30, 80, 115, 200].map(|frame| actor(&player, 0, frame).0);
    assert_eq!(
        states.each_ref().map(|state| state.facing_deg.abs()),
        [90.0, 90.0, 90.0, 180.0, 180.0]
    );
    assert_eq!(
        states.each_ref().map(|state| state.gait),
        [None, Some(Gait::Walk), None, Some(Gait::Run), None]
    );
    assert!((states[1].move_speed_mps - 1.0).abs() < 1e-3);
    assert_eq!(inspect(&player, 0)["actors"][0]["gait"], "");
}

#[test]
fn a_cut_falls_on_its_own_frame_even_when_the_camera_is_stepped() {
    let mut job = studio(json!([]));
    job["documents"]["style"] = json!({"timing": {"cameraStep": 4}});
    let lens = keys(&[(0, json!(20), "linear"), (100, json!(120), "linear")]);
    scene(&mut job)["shots"] = json!([{"id": "a", "camera": {"lensMm": lens}}, {"id": "b", "startFrame": 10, "camera": {"lensMm": lens}}]);
    let player = load(&job);
    let seen = [7, 9, 10, 11, 12]
        .map(|frame| inspect(&player, frame))
        .map(|frame| {
            format!(
                "{} {:.0}",
                frame["shot"],
                frame["camera"]["lensMm"].as_f64().unwrap()
            )
        });
    assert_eq!(
        seen,
        ["\"a\" 24", "\"a\" 28", "\"b\" 30", "\"b\" 30", "\"b\" 32"]
    );
}

#[test]
fn a_shake_stays_within_its_amplitude() {
    let mut job = studio(json!([]));
    scene(&mut job)["shots"][0]["camera"] = json!({"positionM": [0, 0, 0], "lookAtM": [0, 0, -1], "shake": {"amplitude": 0.1, "seed": 3}});
    job["documents"]["sets"][0]["elements"] = json!([]);
    let player = load(&job);
    let stray_m = |frame| {
        serde_json::from_value::<glam::Vec3>(inspect(&player, frame)["camera"]["positionM"].clone())
            .unwrap()
            .length()
    };
    assert!((0.06..=0.100_001).contains(&(0..48).map(stray_m).fold(0.0, f32::max)));
}

#[test]
fn lighting_blends_from_one_preset_to_the_next() {
    let mut job = studio(json!([]));
    job["documents"]["sets"][0]["lighting"] =
        json!([{"id": "day"}, {"id": "dusk", "key": {"energy": 0.2}}]);
    scene(&mut job)["lighting"] =
        json!([{"frame": 0, "preset": "day"}, {"frame": 10, "preset": "dusk", "blendFrames": 10}]);
    let [before, start, middle, end, after] =
        [0, 10, 15, 20, 99].map(|frame| draw(&job, frame)[(320, 340)][0]);
    assert!(before == start && start > middle && middle > end && end == after);
}

#[test]
fn a_wipe_keeps_the_kind_and_colour_as_it_fades() {
    let mess = json!([{"frame": 10, "kind": "paint", "color": "#0f0", "cover": 0.8}, {"frame": 30, "kind": "soot",
        "cover": 0, "blendFrames": 10}]);
    let player = load(&studio(json!([{"id": "plain", "mess": mess}])));
    let [clean, wiping, wiped] = [9, 35, 40].map(|frame| actor(&player, 0, frame).0.mess);
    let wiping = wiping.unwrap();
    assert!(clean.is_none() && wiped.is_none());
    assert_eq!(
        (wiping.kind, wiping.color.unwrap().0.0, wiping.cover),
        (MessKind::Paint, [0, 255, 0, 255], 0.4)
    );
}

#[test]
fn a_float_rises_hangs_and_lands_with_a_squash() {
    let player = load(&studio(
        json!([{"id": "plain", "floats": [{"startFrame": 10, "frames": 60, "heightM": 1}]}]),
    ));
    let [before, hanging, falling, landed, after] =
        [10, 40, 68, 70, 90].map(|frame| actor(&player, 0, frame).0);
    assert!(
        before.lift_m.y == 0.0
            && (hanging.lift_m.y - 1.0).abs() < 0.03
            && hanging.float_weight == 1.0
    );
    assert!(
        falling.squash < 0.0
            && landed.lift_m.y == 0.0
            && landed.squash > 0.2
            && after.squash == 0.0
    );
}

#[test]
fn everyone_blinks_and_breathes_to_their_own_seed() {
    let mut job = studio(json!([{"id": "pip"}, {"id": "wren"}]));
    job["documents"]["style"] = json!({"timing": {"characterStep": 3}});
    let player = load(&job);
    let shut = |index: usize| {
        (0..240)
            .filter(|&frame| actor(&player, index, frame).0.blink == 1.0)
            .collect::<Vec<_>>()
    };
    assert!(
        (6..=12).contains(&shut(0).len()) && shut(0) != shut(1),
        "{:?}",
        shut(0)
    );
    // A breath raises the shoulders on the chest.
    let shoulder = reelwright_character::Joint::UpperArm(reelwright_character::Side::Left);
    let shoulder_m = |frame| actor(&player, 0, frame).1.skeleton().local(shoulder).position_m.y;
    assert!((shoulder_m(0) - shoulder_m(24)).abs() > 0.001);
}

#[test]
fn inspect_gives_every_field_of_an_actor() {
    let frame = inspect(&load(&night_watch()), 70);
    let fields = "id eyeM screenBounds frame animFrame seed visible positionM facingDeg postureA postureB postureT emotionA intensityA \
                  emotionB intensityB emotionT viseme lookTargetM lookWith lookWeight gestures gait gaitPhase moveSpeedMps blink \
                  breathPhase breathAmplitude speaking speakingIntensity liftM floatWeight squash";
    fields
        .split_whitespace()
        .for_each(|field| assert!(!frame["actors"][0][field].is_null(), "{field}"));
    let gesture = &frame["actors"][0]["gestures"][0];
    assert_eq!(
        [&gesture["id"], &gesture["hand"], &gesture["hasTarget"]],
        [&json!("wave"), &json!("left"), &json!(false)]
    );
    assert_eq!(
        frame["actors"][0]["lookTargetM"].as_array().unwrap().len(),
        3
    );
    assert_eq!(
        [&frame["plan"][0]["pass"], &frame["layers"]],
        [&json!("card"), &json!([])]
    );
}
