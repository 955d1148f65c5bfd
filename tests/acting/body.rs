//! Arms, trunk and head do as gestures, seats, looks and props ask.
//!
//! A pose is in character space: metres from the floor under the hips, with +X to the character's
//! left, +Y up and +Z ahead. `in_world` takes a point from there into the set.

use crate::random;
use crate::support::{Probe, actor, add_element, in_world, load, load_warned, scene, studio};
use glam::Vec3;
use reelwright::Code;
use reelwright_character::{Figure, Joint, Pose, Side};
use reelwright_player::Player;
use reelwright_spec::doc::rig::Rig;
use reelwright_util::math::yaw_deg_of;
use serde_json::{Value, json};
use std::sync::Arc;

/// Loads a job of one actor, who is played by `character`.
fn load_played_by(character: &Value, actor: Value) -> Player {
    let mut job = studio(json!([actor]));
    let characters = job["documents"]["characters"].as_array_mut().unwrap();
    characters.push(character.clone());
    load(&job)
}

/// The pose of the scene's first actor.
fn pose_at(player: &Player, frame: u32) -> Pose {
    let (_, pose) = actor(player, 0, frame);
    pose
}

/// Where the middle of an actor's palm is, in the world.
fn palm_m(player: &Player, index: usize, side: Side, frame: u32) -> Vec3 {
    let (state, pose) = actor(player, index, frame);
    in_world(&state, pose.joint_m(Joint::Palm(side)))
}

#[test]
fn arms_swing_against_the_legs() {
    let path = json!([{"frame": 0, "value": [0, 0, 0]}, {"frame": 96, "value": [0, 0, 4.4]}]);
    let player = load(&studio(json!([{"id": "plain", "positionM": path}])));

    for frame in 24..72 {
        let pose = pose_at(&player, frame);
        let left_lead_m = |joint_on: fn(Side) -> Joint| {
            pose.joint_m(joint_on(Side::Left)).z - pose.joint_m(joint_on(Side::Right)).z
        };
        let foot_lead_m = left_lead_m(Joint::Foot);
        let palm_lead_m = left_lead_m(Joint::Palm);

        let feet_are_passing = foot_lead_m.abs() < 0.3;
        assert!(feet_are_passing || foot_lead_m * palm_lead_m < 0.0);
    }
}

#[test]
fn a_contact_hand_lands_within_two_centimetres_at_any_intensity() {
    let rig = Arc::new(Rig::library(Rig::DEFAULT_ID).unwrap());
    // Each offset is from the chest, in arm lengths outward, up and ahead. The last is past the
    // arm's own length, and takes a lean.
    let offsets_and_intensities = [
        ([0.3, 0.0, 0.6], 0.1),
        ([-0.3, -0.4, 0.7], 0.5),
        ([0.6, 0.4, 0.6], 1.0),
        ([0.2, -0.4, 1.35], 0.3),
    ];

    for index in 0..24 {
        let character = random::character(index);
        let document = serde_json::from_value(character.clone()).unwrap();
        let figure = Figure::new(&document, rig.clone());
        let chest_m = Vec3::Y * (figure.leg_m + 0.75 * figure.trunk_m);
        let (side, hand) = [(Side::Left, "left"), (Side::Right, "right")][index as usize % 2];

        for (offset, intensity) in offsets_and_intensities {
            let target_m = chest_m + side.outward(offset.into()) * figure.arm_m;
            let touch = json!({
                "id": "touch", "startFrame": 0, "frames": 48,
                "hand": hand, "intensity": intensity, "target": target_m,
            });
            let actor = json!({"id": character["id"], "gestures": [touch]});
            let player = load_played_by(&character, actor);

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
    let [near, far] = [0.2_f32, 5.0].map(|ahead_m| {
        let touch = json!({
            "id": "touch", "startFrame": 0, "frames": 48, "target": [0, 0.9, ahead_m],
            "allow": ["gesture.out_of_reach"],
        });
        let job = studio(json!([{"id": "plain", "gestures": [touch]}]));
        pose_at(&load(&job), 24)
    });

    let pelvis_up = |pose: &Pose| pose.skeleton().rotation(Joint::Hips) * Vec3::Y;
    let lean_deg = pelvis_up(&near).angle_between(pelvis_up(&far)).to_degrees();
    let shift_m = far.hips_m().z - near.hips_m().z;

    assert!((lean_deg - 45.0).abs() < 0.5, "{lean_deg}");
    assert!((shift_m - 0.15).abs() < 0.005, "{shift_m}");
}

/// Two actors who face each other along X, each with a gesture that is aimed at the other.
fn partners(cast: [&str; 2], gestures: [&str; 2], apart_m: f32) -> Value {
    let partner = |index: usize, sign: f32| {
        let other = format!("actor:p{}", 1 - index);
        json!({
            "id": format!("p{index}"),
            "character": cast[index],
            "positionM": [sign * apart_m / 2.0, 0, 0],
            "facingDeg": -sign * 80.0,
            "gestures": [{"id": gestures[index], "startFrame": 0, "frames": 72, "target": other}],
        })
    };
    studio(json!([partner(0, -1.0), partner(1, 1.0)]))
}

#[test]
fn both_partners_hands_meet() {
    let casts = [
        ["otto", "juno"],
        ["chief", "plain"],
        ["suki", "pip"],
        ["bruno", "fenwick"],
    ];
    let paired_gestures = [
        (["shake_hands"; 2], 1.0, [Side::Right; 2]),
        (["pin", "pinned"], 0.9, [Side::Right; 2]),
        (["dance_hold"; 2], 0.6, [Side::Left, Side::Right]),
    ];

    for cast in casts {
        // Pip's arms are short.
        let closeness = if cast[1] == "pip" { 0.7 } else { 1.0 };
        for (gestures, apart_m, sides) in paired_gestures {
            let player = load(&partners(cast, gestures, apart_m * closeness));

            for frame in [16, 30, 44, 58] {
                let palms_m = [0, 1].map(|index| palm_m(&player, index, sides[index], frame));
                let gap_m = palms_m[0].distance(palms_m[1]);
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
    let job = partners(["otto", "juno"], ["shake_hands"; 2], 3.0);

    let warnings = load_warned(&job).warnings();

    assert_eq!(warnings.len(), 2, "{warnings:?}");
    for (index, warning) in warnings.iter().enumerate() {
        let path = format!("/documents/timeline/scenes/0/actors/{index}/gestures/0");
        assert_eq!(warning.code, Code::OutOfReach);
        assert_eq!(warning.path, path);
    }
}

#[test]
fn a_point_is_aimed_at_its_target_and_palms_cover_eyes() {
    let target_m = Vec3::new(2.0, 2.5, 3.0);
    let gestures = json!([
        {"id": "point", "startFrame": 0, "frames": 48, "hand": "right", "target": target_m},
        {"id": "cover_eyes", "startFrame": 60},
    ]);
    let player = load(&studio(json!([{"id": "plain", "gestures": gestures}])));

    let pointing = pose_at(&player, 24);
    let palm_m = pointing.joint_m(Joint::Palm(Side::Right));
    let along_hand = palm_m - pointing.joint_m(Joint::Hand(Side::Right));
    assert!(along_hand.angle_between(target_m - palm_m).to_degrees() < 5.0);

    let covering = pose_at(&player, 84);
    let [left_m, right_m] = covering.palms_m();
    assert!(left_m.distance(covering.eye_m()) < 0.1);
    assert!(right_m.distance(covering.eye_m()) < 0.1);
    assert!(left_m.distance(right_m) > 0.1);
}

#[test]
fn a_gesture_anticipates_overshoots_and_settles() {
    let cue = json!({"id": "lift", "startFrame": 0, "frames": 48});
    let mut job = studio(json!([{"id": "plain", "gestures": [cue]}]));
    job["documents"]["gestures"] =
        json!([{"id": "lift", "keys": [{"at": 0, "torsoDeg": [30, 0, 0]}]}]);
    let player = load(&job);

    let bow_m = |frame| pose_at(&player, frame).neck_m().z;

    assert!(bow_m(3) < bow_m(0) - 0.005, "it first draws back");
    assert!(bow_m(8) > bow_m(14) + 0.005, "it goes too far");
    assert!((bow_m(14) - bow_m(24)).abs() < 0.01, "it comes to rest");
}

#[test]
fn a_seated_actor_rests_on_a_seat_of_any_height() {
    for character in ["pip", "plain", "otto"] {
        for seat_m in [0.15_f32, 0.45, 1.1] {
            let mut job = studio(json!([{
                "id": character,
                "positionM": [0, 0, 0.5],
                "posture": [{"frame": 0, "value": "sit", "on": "element:seat"}],
            }]));
            let seat = json!({
                "id": "seat", "piece": "prim.box",
                "positionM": [0, seat_m / 2.0, 0], "sizeM": [0.4, seat_m, 0.4],
            });
            add_element(&mut job, seat);

            let (state, pose) = actor(&load(&job), 0, 0);

            let hips_m = in_world(&state, pose.hips_m());
            assert!(
                (0.03..0.11).contains(&(hips_m.y - seat_m)) && hips_m.z.abs() < 0.2,
                "{character} on {seat_m}: {hips_m}"
            );
            for side in Side::BOTH {
                assert!(pose.joint_m(Joint::Heel(side)).y > -0.005);
                assert!(pose.joint_m(Joint::LowerLeg(side)).z > 0.1);
            }
        }
    }
}

/// How far an actor has turned toward what it looks at.
#[derive(Debug)]
struct Turn {
    eyes_deg: f32,
    head_deg: f32,
    chest_deg: f32,
    blink: f32,
}

impl Turn {
    /// The turn of an actor who never fidgets, and who from frame 10 looks 54° to its left `with`
    /// its eyes, its head or its body.
    fn at(frame: u32, with: &str) -> Turn {
        let character = json!({"id": "still", "persona": {"fidget": 0}});
        let look = json!([
            {"frame": 0, "target": null},
            {"frame": 10, "target": [4, 1.5, 3], "with": with, "blendFrames": 12},
        ]);
        let player = load_played_by(&character, json!({"id": "still", "look": look}));

        let (state, pose) = actor(&player, 0, frame);
        Turn {
            eyes_deg: yaw_deg_of(pose.face().gaze),
            head_deg: yaw_deg_of(pose.character_from_head().matrix3.z_axis.into()),
            chest_deg: yaw_deg_of(pose.skeleton().rotation(Joint::Chest) * Vec3::Z),
            blink: state.blink,
        }
    }
}

#[test]
fn eyes_lead_a_look_and_each_part_turns_only_when_asked() {
    let early = Turn::at(12, "head");
    assert!(early.eyes_deg > 50.0, "{early:?}");
    assert!(early.head_deg < 6.0, "{early:?}");
    assert_eq!(early.blink, 1.0);

    let [with_eyes, with_head, with_body] = ["eyes", "head", "body"].map(|with| Turn::at(30, with));
    assert!(with_eyes.head_deg.abs() < 1.0);
    assert!(with_head.head_deg > 30.0);
    assert!(with_head.chest_deg < 6.0);
    assert!(with_body.chest_deg > 25.0);
    for turn in [with_eyes, with_head, with_body] {
        assert!((turn.eyes_deg - 54.0).abs() < 2.5, "{turn:?}");
    }
}

#[test]
fn a_prop_is_picked_up_carried_and_put_down() {
    let mut job = studio(json!([
        {
            "id": "plain",
            "positionM": [{"frame": 40, "value": [0, 0, 0]}, {"frame": 88, "value": [0, 0, 2]}],
            "holds": [{"prop": "mug", "startFrame": 20, "frames": 101, "releaseTo": [0.1, 0, 2.4]}],
        },
        {"id": "pip", "positionM": [3, 0, 0], "look": "prop:mug"},
    ]));
    scene(&mut job)["props"] = json!([{"id": "mug", "positionM": [-0.2, 0.8, 0.45]}]);
    let player = load(&job);

    // Pip watches the mug, so the target of that look tells where the mug is.
    let mug_m = |frame| actor(&player, 1, frame).0.look_target_m;
    let hand_m = |frame| palm_m(&player, 0, Side::Right, frame);

    assert_eq!(mug_m(0), mug_m(19));
    assert!(mug_m(0).distance(mug_m(20)) < 0.001, "it jumps when taken");
    assert!(
        mug_m(120).distance(mug_m(121)) < 0.001,
        "it jumps when let go"
    );
    assert!(mug_m(200).distance(Vec3::new(0.1, 0.14, 2.4)) < 0.04);
    for frame in 20..=120 {
        assert!(hand_m(frame).distance(mug_m(frame)) < 0.14, "frame {frame}");
    }
    for frame in [20, 120] {
        let (state, _) = actor(&player, 0, frame);
        assert!(
            hand_m(frame).distance(state.holds[0].spot_m) < 0.02,
            "frame {frame}"
        );
    }
}
