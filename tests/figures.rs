//! The 3D figure: where its surfaces are, and what they look like.
//!
//! A character is drawn either as a *card*, which is flat art that faces the camera, or as a
//! *figure*, which is a 3D model. Its rig says which. Both show the same pose.

use crate::random;
use crate::support::{
    CPU, actor, aim, draw, draw_on, in_world, inspect, load, night_watch, scene, seeded, studio,
};
use glam::{Vec2, Vec3};
use image::RgbaImage;
use proptest::prelude::*;
use reelwright_character::art::Part;
use reelwright_character::model::Model;
use reelwright_character::performer::Posed;
use reelwright_character::{Figure, Joint, Metrics, Side};
use reelwright_draw::{Camera, Frame, Item, ItemId, Material, Pass};
use reelwright_player::{Player, Sheet};
use reelwright_spec::doc::Posture;
use reelwright_style::Look;
use reelwright_util::math::direction_deg;
use reelwright_util::{SizePx, Srgba};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const POSTURES: [(&str, Posture); 4] = [
    ("stand", Posture::Stand),
    ("sit", Posture::Sit),
    ("crouch", Posture::Crouch),
    ("lean", Posture::Lean),
];

// The colours by which things are found in an unlit picture.
const EYE_WHITE: u32 = 0xfffdf6;
const MOUTH_INSIDE: u32 = 0x4d1626;
const TEETH: u32 = 0xfffaf0;
const TONGUE: u32 = 0xe56a76;
const CREAM: u32 = 0xfff4d8;

/// A library character, on the 3D rig.
fn in_3d(name: &str) -> Value {
    let text = reelwright_library::text("characters", name).unwrap();
    let mut character: Value = serde_json::from_str(text).unwrap();
    character["rig"] = json!({"template": "biped_3d.v1"});
    character
}

/// A job of one character, unlit, on a bare floor.
fn alone(character: Value, mut actor: Value) -> Value {
    actor["id"] = character["id"].clone();

    let mut job = studio(json!([actor]));
    job["documents"]["characters"] = json!([character]);
    job["documents"]["style"] = json!({"shading": {"model": "flat"}});
    job
}

/// The points on the chosen parts of the first actor's figure, in the world.
fn points_m(player: &Player, frame: u32, is_wanted: impl Fn(Part) -> bool) -> Vec<Vec3> {
    let show = player.show();
    let size = SizePx::new(640, 360);
    let camera = Camera::aimed(Vec3::Z, Vec3::ZERO, 0.0, 35.0, size);
    let (state, pose) = actor(player, 0, frame);
    let posed = Posed {
        figure: &show.characters[0].figure,
        state: &state,
        pose: &pose,
    };
    let model = Model::new(ItemId(0), posed, &camera);

    let mut points_m = Vec::new();
    for (part, rows_m) in model.surfaces_m(&Look::new(&show.style, size)) {
        if is_wanted(part) {
            points_m.extend(rows_m.concat());
        }
    }
    points_m
}

/// The points on one part of the first actor's figure, in the world.
fn part_m(player: &Player, frame: u32, wanted: Part) -> Vec<Vec3> {
    points_m(player, frame, |part| part == wanted)
}

/// The smallest box, square to the axes, that holds some points.
struct Bounds {
    min_m: Vec3,
    max_m: Vec3,
}

impl Bounds {
    fn of(points_m: &[Vec3]) -> Bounds {
        Bounds {
            min_m: points_m.iter().copied().reduce(Vec3::min).unwrap(),
            max_m: points_m.iter().copied().reduce(Vec3::max).unwrap(),
        }
    }

    fn middle_m(&self) -> Vec3 {
        self.min_m.midpoint(self.max_m)
    }

    fn size_m(&self) -> Vec3 {
        self.max_m - self.min_m
    }
}

/// The meshes in a frame's first 3D view.
fn items(frame: &Frame) -> &[Item] {
    for pass in &frame.passes {
        if let Pass::View { view, .. } = pass {
            return &view.items;
        }
    }
    panic!("the frame has no view")
}

/// The corners of the faces of the chosen meshes in a frame, in the world.
fn corners_m(frame: &Frame, is_wanted: impl Fn(&Item) -> bool) -> Vec<Vec3> {
    let mut corners_m = Vec::new();
    for item in items(frame).iter().filter(|item| is_wanted(item)) {
        for face in item.mesh.faces() {
            for corner in item.mesh.corners(face) {
                corners_m.push(item.world_from_mesh.transform_point3(corner.position_m));
            }
        }
    }
    corners_m
}

/// The places of the pixels that have exactly this colour.
fn pixels_of(picture: &RgbaImage, color: u32) -> Vec<Vec2> {
    picture
        .enumerate_pixels()
        .filter(|(_, _, pixel)| pixel.0 == Srgba::rgb(color).0)
        .map(|(x, y, _)| Vec2::new(x as f32, y as f32))
        .collect()
}

/// The column of each pixel in which two pictures differ.
fn differing_columns(first: &RgbaImage, second: &RgbaImage) -> Vec<u32> {
    first
        .enumerate_pixels()
        .filter(|&(x, y, pixel)| second[(x, y)] != *pixel)
        .map(|(x, _, _)| x)
        .collect()
}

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
            let mut job = alone(in_3d(name), json!({"posture": posture_name}));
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
    let actor = json!({"positionM": [1.5, 0.5, -1], "facingDeg": 90});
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

#[test]
fn the_same_state_gives_the_same_bytes_with_the_lowest_row_on_the_floor_point() {
    let mut job = alone(in_3d("otto"), json!({"facingDeg": 25}));
    job["output"]["transparent"] = json!(true);
    job["documents"]["sets"][0] = json!({"id": "studio"});
    job["documents"]["style"] =
        json!({"shadow": {"ground": "none"}, "timing": {"characterStep": 2}});
    aim(&mut job, [0.0, 0.0, 9.0], [0.0, 0.0, 0.0], 35.0);

    let picture = draw(&job, 4);

    assert!(picture == draw(&job, 5));
    assert!(picture != draw(&job, 40));

    // The camera is level with the floor, which is therefore on row 180.
    let covered = picture
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel[3] > 0);
    let lowest_row = covered.map(|(_, y, _)| y).max().unwrap();
    assert!((179..=181).contains(&lowest_row), "{lowest_row}");

    let bounds = &inspect(&load(&job), 4)["actors"][0]["screenBounds"];
    let bottom_px = bounds[1].as_f64().unwrap() + bounds[3].as_f64().unwrap();
    assert!((bottom_px - 181.0).abs() < 1.5, "{bounds}");
}

/// The page that shows a character from several sides, on a clear background.
fn model_sheet(character: Value) -> RgbaImage {
    let job = json!({
        "kind": "model_sheet",
        "output": {"width": 640, "height": 360, "transparent": true},
        "documents": {"characters": [character]},
    });
    draw_on(&CPU, &load(&job).evaluate_sheet(Sheet::Model(0)))
}

#[test]
fn its_model_sheet_shows_the_figure_lit_as_the_card_is() {
    let card = model_sheet(json!("library:otto"));
    let figure = model_sheet(in_3d("otto"));
    assert!(card != figure);

    // The card's commonest colour covers about as much of the figure.
    let mut histogram = BTreeMap::new();
    for pixel in card.pixels().filter(|pixel| pixel[3] == 255) {
        *histogram.entry(pixel.0).or_insert(0) += 1;
    }
    let (&commonest, &on_card) = histogram.iter().max_by_key(|(_, count)| **count).unwrap();
    let on_figure = figure.pixels().filter(|pixel| pixel.0 == commonest).count();
    assert!(
        on_figure > on_card * 2 / 3 && on_figure < on_card * 3 / 2,
        "{on_figure} for {on_card}"
    );

    let card_area: usize = histogram.values().sum();
    let in_only_one = card
        .pixels()
        .zip(figure.pixels())
        .filter(|(of_card, of_figure)| of_card[3].abs_diff(of_figure[3]) > 200)
        .count();
    assert!(
        in_only_one < card_area / 6,
        "each stands where its card would"
    );
}

/// The face of a default character on the 3D rig.
fn close_up(actor: Value) -> RgbaImage {
    let character = json!({"id": "plain", "rig": {"template": "biped_3d.v1"}});
    let mut job = alone(character, actor);
    aim(&mut job, [0.0, 1.45, 1.5], [0.0, 1.45, 0.0], 70.0);
    draw(&job, 0)
}

/// The pixels that show between the lips.
fn opening(face: &RgbaImage) -> Vec<Vec2> {
    [MOUTH_INSIDE, TEETH, TONGUE]
        .map(|color| pixels_of(face, color))
        .concat()
}

fn size_px(pixels: &[Vec2]) -> Vec2 {
    let min = pixels.iter().copied().reduce(Vec2::min).unwrap_or_default();
    let max = pixels.iter().copied().reduce(Vec2::max).unwrap_or_default();
    max - min
}

/// The mouth shapes have the letters that the Rhubarb lip sync tool gives them.
#[test]
fn each_mouth_is_shut_toothed_tongued_or_rounded_as_its_shape_says() {
    let mut faces = BTreeMap::new();
    for shape in ["A", "B", "C", "D", "E", "F", "G", "H", "X"] {
        let face = close_up(json!({"visemes": [{"frame": 0, "value": shape}]}));
        faces.insert(shape, face);
    }
    let shows = |shape: &str, color: u32| pixels_of(&faces[shape], color).len() > 20;

    let distinct: BTreeSet<_> = faces.values().map(RgbaImage::as_raw).collect();
    assert_eq!(distinct.len(), 9);
    for shape in ["A", "X"] {
        assert!(opening(&faces[shape]).is_empty(), "{shape} is shut");
    }
    for shape in ["B", "C", "D", "G"] {
        assert!(shows(shape, TEETH), "{shape} shows teeth");
    }
    assert!(!shows("F", TEETH));
    for shape in ["D", "H"] {
        assert!(shows(shape, TONGUE), "{shape} shows the tongue");
    }
    assert!(!shows("B", TONGUE));

    let [clenched, open, wide_open, rounded, puckered] =
        ["B", "C", "D", "E", "F"].map(|shape| size_px(&opening(&faces[shape])));
    assert!(
        wide_open.y > open.y && open.y > clenched.y,
        "{wide_open} {open} {clenched}"
    );
    assert!(
        puckered.x < rounded.x && rounded.x < open.x,
        "{puckered} {rounded} {open}"
    );
    assert!(
        (0.7..1.4).contains(&(puckered.x / puckered.y)),
        "{puckered}"
    );
}

/// How far the corner of the mouth is above its middle.
fn corner_rise_px(expression: &str) -> f32 {
    let face = close_up(json!({"expression": expression, "visemes": [{"frame": 0, "value": "B"}]}));
    let teeth = pixels_of(&face, TEETH);

    let middle = teeth.iter().sum::<Vec2>() / teeth.len() as f32;
    let leftmost = teeth
        .iter()
        .min_by(|first, second| first.x.total_cmp(&second.x));
    middle.y - leftmost.unwrap().y
}

#[test]
fn its_lips_smile_and_frown_and_mess_lands_on_it() {
    assert!(corner_rise_px("happy") > 3.0);
    assert!(corner_rise_px("sad") < -3.0);

    let [clean, splashed, covered] = [0.0_f32, 0.3, 0.9].map(|cover| {
        let mess = json!([{"frame": 0, "kind": "cream", "cover": cover, "blendFrames": 0}]);
        pixels_of(&close_up(json!({"mess": mess})), CREAM).len()
    });
    assert_eq!(clean, 0);
    assert!(splashed > 100);
    assert!(covered > 3 * splashed);
}

/// The most red in Otto's warm colours, with a lamp this far in front of his hips.
fn brightness_with_lamp_at(gap_m: f32) -> u8 {
    let mut job = alone(in_3d("otto"), json!({}));
    let (_, pose) = actor(&load(&job), 0, 0);
    let lamp = json!({"positionM": pose.hips_m() + Vec3::Z * gap_m, "radiusM": 2, "energy": 0.5});
    let lighting = json!([{"id": "dim", "key": {"energy": 0.1}, "practicals": [lamp]}]);
    job["documents"]["style"] = json!({"shading": {"rim": 0, "highlight": 0}});
    job["documents"]["sets"][0] = json!({"id": "studio", "lighting": lighting});

    let picture = draw(&job, 0);
    let warm = picture.pixels().filter(|pixel| pixel[2] < pixel[0] / 2);
    warm.map(|pixel| pixel[0]).max().unwrap()
}

#[test]
fn a_lamp_gives_no_more_light_than_it_does_at_sixty_centimetres() {
    let [at_45_cm, at_60_cm, at_120_cm, at_300_cm] =
        [0.45, 0.6, 1.2, 3.0].map(brightness_with_lamp_at);

    assert_eq!(at_45_cm, at_60_cm);
    assert!(at_60_cm > at_120_cm);
    assert!(at_120_cm > at_300_cm);
}

/// Otto as he throws up his arms, in a style.
fn cheering(style: Value, frame: u32) -> RgbaImage {
    let gestures = json!([{"id": "cheer", "startFrame": 0}]);
    let mut job = alone(in_3d("otto"), json!({"gestures": gestures}));
    job["documents"]["style"] = style;
    aim(&mut job, [0.0, 3.0, 5.0], [0.0, 0.8, 0.0], 35.0);
    draw(&job, frame)
}

/// How many pixels the style's `squash` changes on a frame of the cheer.
fn smeared_pixels(frame: u32) -> usize {
    let [crisp, smeared] = [0.0, 0.6].map(|squash| {
        cheering(
            json!({"squash": squash, "timing": {"characterStep": 2}}),
            frame,
        )
    });
    differing_columns(&crisp, &smeared).len()
}

/// *Boil* is the wobble of hand-drawn lines. A *smear* stretches a limb that moves fast.
#[test]
fn it_casts_a_projected_shadow_boils_and_smears() {
    let [none, blob, projected] = ["none", "blob", "projected"]
        .map(|ground| cheering(json!({"shadow": {"ground": ground}}), 0));
    assert!(differing_columns(&none, &blob).len() > 500);

    // The key light comes from the left, so only a projected shadow reaches far to the right.
    let reach_px = |shadowed| {
        differing_columns(&none, shadowed)
            .into_iter()
            .max()
            .unwrap()
    };
    assert!(reach_px(&projected) > reach_px(&blob) + 40);

    let boiling = cheering(json!({"line": {"boilPx1080": 3}}), 0);
    assert!(differing_columns(&blob, &boiling).len() > 300);

    assert_eq!(smeared_pixels(0), 0);
    assert!(
        [4, 6, 8]
            .into_iter()
            .any(|frame| smeared_pixels(frame) > 100)
    );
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
