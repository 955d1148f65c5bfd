//! Feet, hands and eyes go where they should, on any body.

use crate::random;
use crate::support::*;
use glam::Vec3;
use reelwright::Code;
use reelwright_character::{Figure, Joint, Side};
use reelwright_player::Player;
use reelwright_spec::doc::rig::Rig;
use serde_json::{Value, json};

fn with_cast(mut job: Value, cast: impl IntoIterator<Item = Value>) -> Value {
    job["documents"]["characters"]
        .as_array_mut()
        .unwrap()
        .extend(cast);
    job
}

fn palm_m(player: &Player, index: usize, side: Side, frame: u32) -> Vec3 {
    let (state, pose) = actor(player, index, frame);
    in_world(&state, pose.joint_m(Joint::Palm(side)))
}

/// The furthest that any point of a sole moves while it is on the floor, and how many times a foot is lifted.
fn slide_and_steps(player: &Player, frames: u32) -> (f32, u32) {
    const ON_FLOOR_M: f32 = 0.0005;
    let (mut worst_m, mut steps) = (0.0, 0);
    let (mut touched, mut was_down) = ([[None::<Vec3>; 2]; 2], [true; 2]);
    for frame in 0..frames {
        let (state, pose) = actor(player, 0, frame);
        for (foot, side) in Side::BOTH.into_iter().enumerate() {
            let planted = state.feet.is_none_or(|feet| feet[foot].planted);
            let sole_m = [Joint::Heel(side), Joint::Toes(side)].map(|joint| in_world(&state, pose.joint_m(joint)));
            assert!(
                !planted || sole_m[0].y.min(sole_m[1].y).abs() < 0.01,
                "frame {frame}: a planted foot is at {sole_m:?}"
            );
            // A whole step may pass between two frames of a fast gait, so a new footprint also ends a touch.
            let moved_on = frame > 0
                && actor(player, 0, frame - 1)
                    .0
                    .feet
                    .zip(state.feet)
                    .is_some_and(|(a, b)| a[foot].path_m != b[foot].path_m);
            for (point_m, touched) in sole_m.into_iter().zip(&mut touched[foot]) {
                *touched = (planted && point_m.y < ON_FLOOR_M)
                    .then(|| touched.filter(|_| !moved_on).unwrap_or(point_m));
                worst_m = touched.map_or(worst_m, |first_m| first_m.distance(point_m).max(worst_m));
            }
            steps += u32::from(std::mem::replace(&mut was_down[foot], planted) && !planted);
        }
    }
    (worst_m, steps)
}

#[test]
fn a_planted_foot_slides_under_a_centimetre_in_every_gait_at_any_speed_and_leg_length() {
    let gaits = [
        ("walk", "stand", 0.3),
        ("walk", "stand", 1.2),
        ("walk", "stand", 2.5),
        ("run", "stand", 4.0),
        ("sneak", "stand", 0.6),
        ("walk", "crouch", 0.4),
    ];
    for character in ["pip", "chief", "plain", "fenwick", "mabel"] {
        for (gait, posture, speed_mps) in gaits {
            let path = json!([
                {"frame": 6, "value": [0, 0, 0]},
                {"frame": 54, "value": [2.0 * speed_mps, 0, 0], "ease": "inOutSine"},
                {"frame": 102, "value": [2.0 * speed_mps, 0, speed_mps]},
            ]);
            let actor = json!({"id": character, "posture": posture, "positionM": path, "gaits": [{"id": gait,
                "startFrame": 0, "frames": 120}]});
            let (slide_m, steps) = slide_and_steps(&load(&studio(json!([actor]))), 120);
            assert!(
                slide_m < 0.01 && steps >= 4,
                "{character}, {gait} in {posture} at {speed_mps}: {slide_m} m over {steps} steps"
            );
        }
    }
}

#[test]
fn a_turn_on_the_spot_is_stepped() {
    let turn = json!([{"frame": 4, "value": 0, "ease": "inOutSine"}, {"frame": 28, "value": 170}]);
    let (slide_m, steps) = slide_and_steps(
        &load(&studio(json!([{"id": "plain", "facingDeg": turn}]))),
        48,
    );
    assert!(
        slide_m < 0.01 && steps >= 3,
        "{slide_m} m over {steps} steps"
    );
}

#[test]
fn arms_swing_against_the_legs() {
    let path = json!([{"frame": 0, "value": [0, 0, 0]}, {"frame": 96, "value": [0, 0, 4.4]}]);
    let player = load(&studio(json!([{"id": "plain", "positionM": path}])));
    for pose in (24..72).map(|frame| actor(&player, 0, frame).1) {
        let (legs_m, arms_m) = (
            pose.joint_m(Joint::Foot(Side::Left)).z - pose.joint_m(Joint::Foot(Side::Right)).z,
            pose.palms_m()[0].z - pose.palms_m()[1].z,
        );
        assert!(legs_m.abs() < 0.3 || legs_m * arms_m < 0.0);
    }
}

#[test]
fn a_contact_hand_lands_within_two_centimetres_at_any_intensity() {
    for index in 0..24 {
        let character = random::character(index);
        let figure = Figure::new(&serde_json::from_value(character.clone()).unwrap(), Rig::library(Rig::DEFAULT_ID).unwrap().into());
        let (side, hand) = [(Side::Left, "left"), (Side::Right, "right")][index as usize % 2];
        // The last is past the arm's own length, and takes a lean.
        for (offset, intensity) in [
            ([0.3, 0.0, 0.6], 0.1),
            ([-0.3, -0.4, 0.7], 0.5),
            ([0.6, 0.4, 0.6], 1.0),
            ([0.2, -0.4, 1.35], 0.3),
        ] {
            let target_m = Vec3::Y * (figure.leg_m + 0.75 * figure.trunk_m)
                + side.outward(offset.into()) * figure.arm_m;
            let cue = json!({"id": "touch", "startFrame": 0, "frames": 48, "hand": hand, "intensity": intensity, "target": target_m});
            let player = load(&with_cast(
                studio(json!([{"id": character["id"], "gestures": [cue]}])),
                [character.clone()],
            ));
            let miss_m = palm_m(&player, 0, side, 24).distance(target_m);
            assert!(
                miss_m < 0.02,
                "character {index} misses {offset:?} by {miss_m} m"
            );
        }
    }
}

#[test]
fn the_body_leans_at_most_45_degrees_and_shifts_at_most_15_centimetres() {
    let pose_for = |ahead_m: f32| {
        let cue = json!({"id": "touch", "startFrame": 0, "frames": 48, "target": [0, 0.9, ahead_m],
            "allow": ["gesture.out_of_reach"]});
        actor(
            &load(&studio(json!([{"id": "plain", "gestures": [cue]}]))),
            0,
            24,
        )
        .1
    };
    let (near, far) = (pose_for(0.2), pose_for(5.0));
    let lean_deg = (near.skeleton().rotation(Joint::Hips) * Vec3::Y)
        .angle_between(far.skeleton().rotation(Joint::Hips) * Vec3::Y)
        .to_degrees();
    assert!((lean_deg - 45.0).abs() < 0.5, "{lean_deg}");
    assert!((far.hips_m().z - near.hips_m().z - 0.15).abs() < 0.005);
}

fn partners(cast: [&str; 2], gestures: [&str; 2], apart_m: f32) -> Value {
    let partner = |index: usize| {
        let (sign, other) = (index as f32 * 2.0 - 1.0, format!("actor:p{}", 1 - index));
        let cue = json!({"id": gestures[index], "startFrame": 0, "frames": 72, "target": other});
        json!({"id": format!("p{index}"), "character": cast[index], "positionM": [sign * apart_m / 2.0, 0, 0],
            "facingDeg": -sign * 80.0, "gestures": [cue]})
    };
    studio(json!([partner(0), partner(1)]))
}

#[test]
fn both_partners_hands_meet() {
    use Side::*;
    let pairs = [
        (["shake_hands"; 2], 1.0, [Right; 2]),
        (["pin", "pinned"], 0.9, [Right; 2]),
        (["dance_hold"; 2], 0.6, [Left, Right]),
    ];
    for cast in [
        ["otto", "juno"],
        ["chief", "plain"],
        ["suki", "pip"],
        ["bruno", "fenwick"],
    ] {
        for (gestures, apart_m, sides) in pairs {
            let player = load(&partners(
                cast,
                gestures,
                if cast[1] == "pip" {
                    apart_m * 0.7
                } else {
                    apart_m
                },
            ));
            for frame in [16, 30, 44, 58] {
                let gap_m = palm_m(&player, 0, sides[0], frame)
                    .distance(palm_m(&player, 1, sides[1], frame));
                assert!(
                    gap_m < 0.02,
                    "{cast:?} {gestures:?} on frame {frame}: {gap_m} m"
                );
            }
        }
    }
}

#[test]
fn partners_too_far_apart_are_warned_of() {
    let player = load_warned(&partners(["otto", "juno"], ["shake_hands"; 2], 3.0));
    let found = player.warnings();
    let warnings: Vec<_> = found
        .iter()
        .map(|warning| (warning.code, warning.path.as_str()))
        .collect();
    let paths =
        [0, 1].map(|actor| format!("/documents/timeline/scenes/0/actors/{actor}/gestures/0"));
    assert_eq!(
        warnings,
        paths
            .each_ref()
            .map(|path| (Code::OutOfReach, path.as_str()))
    );
}

#[test]
fn a_point_is_aimed_at_its_target_and_palms_cover_eyes() {
    let target_m = Vec3::new(2.0, 2.5, 3.0);
    let cues = json!([{"id": "point", "startFrame": 0, "frames": 48, "target": target_m}, {"id": "cover_eyes", "startFrame": 60}]);
    let player = load(&studio(json!([{"id": "plain", "gestures": cues}])));
    let pose = actor(&player, 0, 24).1;
    let palm_m = pose.joint_m(Joint::Palm(Side::Right));
    assert!(
        (palm_m - pose.joint_m(Joint::Hand(Side::Right)))
            .angle_between(target_m - palm_m)
            .to_degrees()
            < 5.0
    );
    let pose = actor(&player, 0, 84).1;
    assert!(
        pose.palms_m()
            .iter()
            .all(|palm_m| palm_m.distance(pose.eye_m()) < 0.1)
            && pose.palms_m()[0].distance(pose.palms_m()[1]) > 0.1
    );
}

#[test]
fn a_gesture_anticipates_overshoots_and_settles() {
    let mut job = studio(
        json!([{"id": "plain", "gestures": [{"id": "lift", "startFrame": 0, "frames": 48}]}]),
    );
    job["documents"]["gestures"] =
        json!([{"id": "lift", "keys": [{"at": 0, "torsoDeg": [30, 0, 0]}]}]);
    let player = load(&job);
    let bow_m = |frame| actor(&player, 0, frame).1.neck_m().z;
    assert!(
        bow_m(3) < bow_m(0) - 0.005
            && bow_m(8) > bow_m(14) + 0.005
            && (bow_m(14) - bow_m(24)).abs() < 0.01
    );
}

#[test]
fn a_sitter_rests_on_a_seat_of_any_height() {
    for (character, seat_m) in ["pip", "plain", "otto"]
        .into_iter()
        .flat_map(|character| [0.15, 0.45, 1.1].map(|seat_m| (character, seat_m)))
    {
        let mut job = studio(
            json!([{"id": character, "positionM": [0, 0, 0.5], "posture": [{"frame": 0, "value": "sit", "on": "element:seat"}]}]),
        );
        add_element(
            &mut job,
            json!({"id": "seat", "piece": "prim.box", "positionM": [0, seat_m / 2.0, 0], "sizeM": [0.4, seat_m, 0.4]}),
        );
        let (state, pose) = actor(&load(&job), 0, 0);
        let hips_m = in_world(&state, pose.hips_m());
        assert!(
            (0.03..0.11).contains(&(hips_m.y - seat_m)) && hips_m.z.abs() < 0.2,
            "{character} on {seat_m}: {hips_m}"
        );
        assert!(
            Side::BOTH
                .into_iter()
                .all(|side| pose.joint_m(Joint::Heel(side)).y > -0.005 && pose.joint_m(Joint::LowerLeg(side)).z > 0.1)
        );
    }
}

#[test]
fn eyes_lead_a_look_and_each_part_turns_only_when_asked() {
    let turn_deg = |with: &str, frame: u32| {
        let look = json!([{"frame": 0, "target": null}, {"frame": 10, "target": [4, 1.5, 3], "with": with, "blendFrames": 12}]);
        let character = json!({"id": "still", "persona": {"fidget": 0}});
        let (state, pose) = actor(
            &load(&with_cast(
                studio(json!([{"id": "still", "look": look}])),
                [character],
            )),
            0,
            frame,
        );
        let ways = [
            pose.face().gaze,
            pose.character_from_head().matrix3.z_axis.into(),
            pose.skeleton().rotation(Joint::Chest) * Vec3::Z,
        ];
        (ways.map(reelwright_util::math::yaw_deg_of), state.blink)
    };
    let ([eyes, head, _], blink) = turn_deg("head", 12);
    assert!(
        eyes > 50.0 && head < 6.0 && blink == 1.0,
        "{eyes} {head} {blink}"
    );
    let [with_eyes, with_head, with_body] =
        ["eyes", "head", "body"].map(|with| turn_deg(with, 30).0);
    assert!(
        with_eyes[1].abs() < 1.0
            && with_head[1] > 30.0
            && with_head[2] < 6.0
            && with_body[2] > 25.0
    );
    assert!(
        [with_eyes, with_head, with_body]
            .iter()
            .all(|turns| (turns[0] - 54.0).abs() < 2.5)
    );
}

#[test]
fn a_prop_is_picked_up_carried_and_put_down() {
    let path = json!([{"frame": 40, "value": [0, 0, 0]}, {"frame": 88, "value": [0, 0, 2]}]);
    let holds =
        json!([{"prop": "mug", "startFrame": 20, "frames": 101, "releaseTo": [0.1, 0, 2.4]}]);
    let mut job = studio(
        json!([{"id": "plain", "positionM": path, "holds": holds}, {"id": "pip", "positionM": [3, 0, 0], "look": "prop:mug"}]),
    );
    scene(&mut job)["props"] = json!([{"id": "mug", "positionM": [-0.2, 0.8, 0.45]}]);
    let player = load(&job);
    let mug_m = |frame| actor(&player, 1, frame).0.look_target_m;
    assert!(mug_m(0) == mug_m(19) && mug_m(0).distance(mug_m(20)) < 0.001);
    assert!(
        mug_m(120).distance(mug_m(121)) < 0.001
            && mug_m(200).distance(Vec3::new(0.1, 0.14, 2.4)) < 0.04
    );
    for frame in 20..=120 {
        assert!(
            palm_m(&player, 0, Side::Right, frame).distance(mug_m(frame)) < 0.14,
            "frame {frame}"
        );
    }
    for frame in [20, 120] {
        let (state, _) = actor(&player, 0, frame);
        assert!(
            palm_m(&player, 0, Side::Right, frame).distance(state.holds[0].spot_m) < 0.02,
            "frame {frame}"
        );
    }
}
