//! The surfaces of a 3D figure are where its pose says.
//!
//! A character is drawn either as a *card*, which is flat art that faces the camera, or as a
//! *figure*, which is a 3D model. Its rig says which. Both show the same pose. Its *metrics* are
//! the heights of its hips, its eyes and the top of its head.

use super::jobs::{alone, in_3d};
use super::surfaces::{Bounds, corners_m, items, part_m, points_m};
use crate::random;
use crate::support::{actor, aim, in_world, inspect, load, night_watch, scene, seeded};
use glam::Vec3;
use proptest::prelude::*;
use reelwright_character::art::Part;
use reelwright_character::{Figure, Joint, Metrics, Side};
use reelwright_draw::{Item, Material};
use reelwright_player::Player;
use reelwright_spec::doc::Posture;
use reelwright_util::Srgba;
use reelwright_util::math::direction_deg;
use serde_json::{Value, json};

const POSTURES: [(&str, Posture); 4] = [
    ("stand", Posture::Stand),
    ("sit", Posture::Sit),
    ("crouch", Posture::Crouch),
    ("lean", Posture::Lean),
];

/// The colour by which the eyes are found among the figure's meshes.
const EYE_WHITE: u32 = 0xfffdf6;

fn count_cards(player: &Player, frame: u32) -> usize {
    let is_card = |item: &&Item| matches!(item.material, Material::Card { .. });
    items(&player.evaluate(frame).unwrap())
        .iter()
        .filter(is_card)
        .count()
}

/// What `inspect` says of the camera, the timing and the actors, but for their drawn outlines.
fn staging_report(player: &Player, frame: u32) -> [Value; 3] {
    let mut report = inspect(player, frame);
    for actor in report["actors"].as_array_mut().unwrap() {
        actor["screenBounds"] = Value::Null;
    }
    ["camera", "timing", "actors"].map(|key| report[key].take())
}

#[test]
fn one_field_swaps_a_card_for_a_figure_and_the_timeline_cannot_tell() {
    let mut job = night_watch();
    let all_cards = load(&job);
    job["documents"]["characters"] = json!(["library:chief", in_3d("otto")]);
    let mixed = load(&job);

    assert!(count_cards(&all_cards, 24) > 1);
    assert_eq!(count_cards(&mixed, 24), 1);
    for frame in [24, 70, 115, 240] {
        assert_eq!(
            staging_report(&all_cards, frame),
            staging_report(&mixed, frame)
        );
    }
}

/// Where a hip joint is drawn on frame 0. Each thigh is domed round its hip joint, and the last
/// ring of the dome is centred on it.
fn drawn_hip_m(player: &Player, side: Side) -> Vec3 {
    let (_, pose) = actor(player, 0, 0);
    let hip_m = pose.joint_m(Joint::UpperLeg(side));
    let along_thigh = (pose.joint_m(Joint::LowerLeg(side)) - hip_m).normalize();

    let mut ring_m = part_m(player, 0, Part::Thigh(side));
    ring_m.retain(|point_m| (point_m - hip_m).dot(along_thigh).abs() < 1e-5);
    Bounds::of(&ring_m).middle_m()
}

/// The middle of the whites of the eyes, as they are drawn on frame 0.
fn drawn_eyes_m(player: &Player) -> Vec3 {
    let white = Srgba::rgb(EYE_WHITE).premultiplied();
    let is_white = |item: &Item| matches!(item.material, Material::Unlit(color) if color == white);
    Bounds::of(&corners_m(&player.evaluate(0).unwrap(), is_white)).middle_m()
}

#[test]
fn hips_top_and_eyes_keep_to_the_metrics_in_four_postures() {
    for name in ["chief", "otto"] {
        for (posture, _) in POSTURES {
            let mut job = alone(
                in_3d(name),
                json!({"posture": posture, "expression": "surprised"}),
            );
            let metrics = Metrics::of(&actor(&load(&job), 0, 0).1);
            let camera_m = metrics.eye_m + Vec3::Z * 2.0;
            aim(&mut job, camera_m.into(), metrics.eye_m.into(), 50.0);
            let player = load(&job);

            let [left_hip_m, right_hip_m] = Side::BOTH.map(|side| drawn_hip_m(&player, side));
            let hips_m = left_hip_m.midpoint(right_hip_m);
            let top_m = Bounds::of(&part_m(&player, 0, Part::Face)).max_m.y;
            let eyes_m = drawn_eyes_m(&player);

            let case = format!("{name} {posture}: hips {hips_m}, top {top_m}, eyes {eyes_m}");
            let (state, _) = actor(&player, 0, 0);
            assert!((hips_m.y - metrics.hip_height_m).abs() < 1e-5, "{case}");
            assert!((top_m / metrics.top_m - 1.0).abs() < 0.015, "{case}");
            assert!(
                eyes_m.distance(in_world(&state, metrics.eye_m)) < 0.03,
                "{case}"
            );
            assert!((eyes_m.y / metrics.eye_m.y - 1.0).abs() < 0.015, "{case}");
        }
    }
}

/// The heights that `inspect` should report, by name. The formulas and their numbers are the
/// manual's.
fn metrics_by_the_manual(figure: &Figure, posture: Posture) -> [(&'static str, f32); 3] {
    let stance = &figure.rig.motion.postures[&posture];
    let hunch = figure.hunch;
    // The direction of a bone that bows forward from upright, in the side view: x is ahead.
    let bone = |bow_deg: f32| direction_deg(90.0 - bow_deg);

    // A hunch lowers the hips unless they are on a seat. Nor can they be higher than a straight leg
    // lifts them, which is less when the feet are apart.
    let sink = if posture == Posture::Sit {
        0.0
    } else {
        0.03 * hunch
    };
    let stride_m = if posture == Posture::Lean {
        0.41 * figure.leg_m
    } else {
        0.0
    };
    let ankle_m = 0.108 * figure.girth_m;
    let above_ankle_m = figure.leg_m - ankle_m;
    let highest_hips_m = ankle_m + (above_ankle_m * above_ankle_m - stride_m * stride_m).sqrt();
    let hips_m = ((stance.hips.y - sink) * figure.leg_m).min(highest_hips_m);

    let pelvis_deg = stance.pelvis_deg.x;
    let spine_deg = stance.spine_deg.x;
    let waist_deg = pelvis_deg + spine_deg / 2.0 + 4.0 * hunch;
    let chest_deg = pelvis_deg + spine_deg + 44.0 * hunch;
    let trunk = 0.25 * bone(pelvis_deg) + 0.33 * bone(waist_deg) + 0.42 * bone(chest_deg);
    let neck_base_m = hips_m + figure.trunk_m * trunk.y;

    let head_rest_deg = 0.3 * (pelvis_deg + spine_deg);
    let neck = bone(0.6 * chest_deg + 0.4 * head_rest_deg);
    let head_pivot_m = neck_base_m + (figure.neck_m + 0.22 * figure.head_m) * neck.y;
    let head = bone(head_rest_deg + stance.head_deg.x);
    let top_m = head_pivot_m + figure.head_m * (0.28 * head.y - 0.07 * head.x + 0.5);
    let eye_line_m = head_pivot_m + figure.head_m * (0.255 * head.y - 0.47 * head.x);

    [
        ("hipHeightM", hips_m),
        ("topM", top_m),
        ("eyeLineM", eye_line_m),
    ]
}

#[test]
fn the_metrics_are_the_manuals_formulas_and_looks_aim_at_them() {
    for name in ["chief", "otto"] {
        for (posture_name, posture) in POSTURES {
            let mut job = alone(in_3d(name), json!({"posture": posture_name, "acting": 0}));
            let watcher = json!({
                "id": "watcher", "character": name,
                "positionM": [1, 0, 2], "look": format!("actor:{name}"),
            });
            let actors = scene(&mut job)["actors"].as_array_mut().unwrap();
            actors.push(watcher);
            let player = load(&job);

            let report = inspect(&player, 0);

            let metrics = &report["actors"][0]["metrics"];
            let figure = &player.show().characters[0].figure;
            for (key, expected_m) in metrics_by_the_manual(figure, posture) {
                let found_m = metrics[key].as_f64().unwrap() as f32;
                assert!(
                    (found_m - expected_m).abs() < 0.02,
                    "{name} {posture_name} {key}: {found_m} for {expected_m}"
                );
            }
            assert_eq!(report["actors"][1]["lookTargetM"][1], metrics["eyeLineM"]);
        }
    }
}

#[test]
fn it_stands_on_its_floor_point_facing_its_way() {
    let actor = json!({"positionM": [1.5, 0.5, -1], "facingDeg": 90, "acting": 0});
    let player = load(&alone(in_3d("otto"), actor));

    let feet = Bounds::of(&points_m(&player, 0, |part| matches!(part, Part::Foot(_))));
    let nose = Bounds::of(&part_m(&player, 0, Part::Nose));
    let skull = Bounds::of(&part_m(&player, 0, Part::Face));

    assert!((feet.min_m.y - 0.5).abs() < 0.002);
    assert!(
        feet.middle_m()
            .with_y(0.0)
            .distance(Vec3::new(1.5, 0.0, -1.0))
            < 0.12
    );
    let facing = (nose.middle_m() - skull.middle_m()).with_y(0.0).normalize();
    assert!(facing.x > 0.99);
}

#[test]
fn a_walk_swings_the_feet_out_of_phase() {
    let path = json!([{"frame": 0, "value": [0, 0, -3]}, {"frame": 120, "value": [0, 0, 3]}]);
    let player = load(&alone(in_3d("otto"), json!({"positionM": path})));

    // How far each foot is ahead of the actor, on each of a run of frames.
    let mut leads_m = Vec::new();
    for frame in (40..70).step_by(2) {
        let (state, _) = actor(&player, 0, frame);
        let feet = Side::BOTH.map(|side| Bounds::of(&part_m(&player, frame, Part::Foot(side))));
        leads_m.push(feet.map(|foot| foot.middle_m().z - state.position_m.z));
    }

    let count = leads_m.len() as f32;
    let mean_m = leads_m.iter().flatten().sum::<f32>() / (2.0 * count);
    let covariance = |i: usize, j: usize| {
        let products = leads_m
            .iter()
            .map(|lead_m| (lead_m[i] - mean_m) * (lead_m[j] - mean_m));
        products.sum::<f32>() / count
    };
    let correlation = covariance(0, 1) / (covariance(0, 0) * covariance(1, 1)).sqrt();
    assert!(covariance(0, 0) > 0.01, "a foot swings");
    assert!(correlation < -0.8, "{correlation}");
}

#[test]
fn a_held_prop_is_in_the_drawn_hand() {
    let holds = json!([{"prop": "mug", "startFrame": 10, "frames": 100}]);
    let mut job = alone(in_3d("chief"), json!({"facingDeg": 30, "holds": holds}));
    let cup = json!({
        "id": "cup", "piece": "prim.cylinder", "positionM": [0, 0.07, 0], "sizeM": [0.1, 0.14, 0.1],
    });
    job["documents"]["props"] = json!([{"id": "mug", "gripM": [0, 0.07, 0], "elements": [cup]}]);
    scene(&mut job)["props"] = json!([{"id": "mug", "positionM": [-0.1, 0.7, 0.35]}]);
    let player = load(&job);

    // The mug is the first outlined mesh that is off the floor.
    let frame = player.evaluate(50).unwrap();
    let mug = items(&frame)
        .iter()
        .filter(|item| matches!(item.material, Material::Ink { .. }))
        .find(|item| item.world_from_mesh.translation.y > 0.3)
        .unwrap();
    let grip_m = mug.world_from_mesh.transform_point3(Vec3::Y * 0.07);
    let (state, pose) = actor(&player, 0, 50);
    let palm_m = in_world(&state, pose.joint_m(Joint::Palm(Side::Right)));
    let hand_m = part_m(&player, 50, Part::Hand(Side::Right));

    let hand = Bounds::of(&hand_m);
    assert_eq!(palm_m.clamp(hand.min_m, hand.max_m), palm_m);
    // The grip is on the axis of a cup 5 cm in radius, so fingers that are nearer than that to it
    // have closed on the cup.
    assert!(hand_m.iter().any(|point_m| point_m.distance(grip_m) < 0.05));
}

#[test]
fn a_float_lifts_it_and_a_landing_squashes_it_about_its_feet() {
    let floats = json!([{"startFrame": 10, "frames": 40, "heightM": 0.8}]);
    let player = load(&alone(in_3d("otto"), json!({"floats": floats})));

    let (landing_frame, squash) = (50..58)
        .map(|frame| (frame, actor(&player, 0, frame).0.squash))
        .max_by(|(_, first), (_, second)| first.total_cmp(second))
        .unwrap();
    let [standing, aloft, landed] =
        [0, 30, landing_frame].map(|frame| Bounds::of(&points_m(&player, frame, |_| true)));

    assert!(aloft.min_m.y > 0.6);
    assert!(landed.min_m.y.abs() < 0.002);
    assert!(squash > 0.03);

    // It is shorter and wider, and keeps its volume.
    let scale = landed.size_m() / standing.size_m();
    assert!((scale.y - 1.0 + squash).abs() < 0.01, "{scale}");
    assert!(scale.x > 1.0, "{scale}");
    assert!((scale.element_product() - 1.0).abs() < 0.05, "{scale}");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_character_makes_a_whole_figure_in_any_posture(
        seed in 0..10_000u32,
        posture_index in 0..5usize,
        yaw_deg in -180..180,
    ) {
        let mut character = random::character(seed);
        character["rig"] = json!({"template": "biped_3d.v1"});
        let posture = ["stand", "sit", "crouch", "lean", "lie"][posture_index];
        let player = load(&alone(character, json!({"posture": posture, "facingDeg": yaw_deg})));

        let is_figure = |item: &Item| item.two_sided && matches!(item.material, Material::Unlit(_));
        let figure_m = corners_m(&player.evaluate(0).unwrap(), is_figure);

        let height_m = player.show().characters[0].figure.height_m;
        prop_assert!(figure_m.len() > 1000);
        prop_assert!(figure_m.iter().all(|corner_m| corner_m.length() < 1.6 * height_m));
    }
}
