//! The 3D figure: where its surfaces are, and what they look like.

use crate::random;
use crate::support::*;
use glam::{Vec2, Vec3};
use image::RgbaImage;
use proptest::prelude::*;
use reelwright_character::art::Part;
use reelwright_character::model::Model;
use reelwright_character::performer::Posed;
use reelwright_character::{Joint, Metrics, Side};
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
const EYE_WHITE: u32 = 0xfffdf6;

/// A library character, on the 3D rig.
fn in_3d(name: &str) -> Value {
    let mut character: Value =
        serde_json::from_str(reelwright_library::text("characters", name).unwrap()).unwrap();
    character["rig"] = json!({"template": "biped_3d.v1"});
    character
}

/// One figure, unlit, on the studio's floor.
fn alone(character: Value, mut actor: Value) -> Value {
    actor["id"] = character["id"].clone();
    let mut job = studio(json!([actor]));
    (job["documents"]["characters"], job["documents"]["style"]) =
        (json!([character]), json!({"shading": {"model": "flat"}}));
    job
}

/// The points of its surfaces of some sort, in the world.
fn points_m(player: &Player, frame: u32, is_wanted: impl Fn(Part) -> bool) -> Vec<Vec3> {
    let (show, size) = (player.show(), SizePx::new(640, 360));
    let ((state, pose), figure) = (
        actor(player, 0, frame),
        &show.characters[0].figure,
    );
    let camera = Camera::aimed(Vec3::Z, Vec3::ZERO, 0.0, 35.0, size);
    let model = Model::new(
        ItemId(0),
        Posed {
            figure,
            state: &state,
            pose: &pose,
        },
        &camera,
    );
    let surfaces = model.surfaces_m(&Look::new(&show.style, size));
    surfaces
        .into_iter()
        .filter(|(part, _)| is_wanted(*part))
        .flat_map(|(_, rows)| rows.concat())
        .collect()
}

fn bounds_m(points_m: &[Vec3]) -> (Vec3, Vec3) {
    points_m
        .iter()
        .map(|&point| (point, point))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .unwrap()
}

fn middle_m(points_m: &[Vec3]) -> Vec3 {
    let (least, most) = bounds_m(points_m);
    least.midpoint(most)
}

fn items(frame: &Frame) -> &[Item] {
    frame
        .passes
        .iter()
        .find_map(|pass| {
            if let Pass::View { view, .. } = pass {
                Some(&view.items)
            } else {
                None
            }
        })
        .unwrap()
}

fn corners_m(item: &Item) -> impl Iterator<Item = Vec3> {
    let corners = item
        .mesh
        .faces()
        .iter()
        .flat_map(|face| item.mesh.corners(face));
    corners.map(|corner| item.world_from_mesh.transform_point3(corner.position_m))
}

fn pixels_of(picture: &RgbaImage, color: u32) -> Vec<Vec2> {
    let found = picture
        .enumerate_pixels()
        .filter(|(_, _, pixel)| pixel.0 == Srgba::rgb(color).0);
    found
        .map(|(x, y, _)| Vec2::new(x as f32, y as f32))
        .collect()
}

fn size_px(pixels: &[Vec2]) -> Vec2 {
    pixels
        .iter()
        .map(|&pixel| (pixel, pixel))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .map_or(Vec2::ZERO, |(least, most)| most - least)
}

#[test]
fn one_field_swaps_a_card_for_a_figure_and_the_timeline_cannot_tell() {
    let (cards, mut mixed) = (night_watch(), night_watch());
    mixed["documents"]["characters"] = json!(["library:chief", in_3d("otto")]);
    let [cards, mixed] = [&cards, &mixed].map(load);
    let card_count = |player: &Player| {
        items(&player.evaluate(24).unwrap())
            .iter()
            .filter(|item| matches!(item.material, Material::Card { .. }))
            .count()
    };
    assert!(card_count(&mixed) == 1 && card_count(&cards) > 1);
    for frame in [24, 70, 115, 240] {
        let [of_cards, of_mixed] = [&cards, &mixed].map(|player| {
            let mut report = inspect(player, frame);
            report["actors"]
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .for_each(|actor| actor["screenBounds"] = Value::Null);
            ["camera", "timing", "actors"].map(|key| report[key].take())
        });
        assert_eq!(of_cards, of_mixed);
    }
}

#[test]
fn hips_top_and_eyes_keep_to_the_metrics_in_four_postures() {
    for (name, (posture, _)) in ["chief", "otto"]
        .into_iter()
        .flat_map(|name| POSTURES.map(|posture| (name, posture)))
    {
        let mut job = alone(
            in_3d(name),
            json!({"posture": posture, "expression": "surprised"}),
        );
        let metrics = Metrics::of(&actor(&load(&job), 0, 0).1);
        aim(
            &mut job,
            (metrics.eye_m + Vec3::Z * 2.0).into(),
            metrics.eye_m.into(),
            50.0,
        );
        let player = load(&job);
        // Each thigh is domed round its hip joint, and the last ring of the dome is centred on it.
        let (state, pose) = actor(&player, 0, 0);
        let hips_m = Side::BOTH.map(|side| {
            let (thigh, joints_m) = (
                points_m(&player, 0, |part| part == Part::Thigh(side)),
                [Joint::UpperLeg(side), Joint::LowerLeg(side)].map(|joint| pose.joint_m(joint)),
            );
            let along = (joints_m[1] - joints_m[0]).normalize();
            let ring: Vec<_> = thigh
                .into_iter()
                .filter(|point| (*point - joints_m[0]).dot(along).abs() < 1e-5)
                .collect();
            middle_m(&ring)
        });
        assert!(
            (hips_m[0].midpoint(hips_m[1]).y - metrics.hip_height_m).abs() < 1e-5,
            "{name} {posture}"
        );
        let top_m = bounds_m(&points_m(&player, 0, |part| part == Part::Face))
            .1
            .y;
        assert!(
            (top_m / metrics.top_m - 1.0).abs() < 0.015,
            "{name} {posture}: {top_m}"
        );
        let frame = player.evaluate(0).unwrap();
        let is_white = |item: &&Item| matches!(item.material, Material::Unlit(color) if color == Srgba::rgb(EYE_WHITE).premultiplied());
        let eyes_m = middle_m(
            &items(&frame)
                .iter()
                .filter(is_white)
                .flat_map(corners_m)
                .collect::<Vec<_>>(),
        );
        assert!(
            eyes_m.distance(in_world(&state, metrics.eye_m)) < 0.03,
            "{name} {posture}: {eyes_m}"
        );
        assert!(
            (eyes_m.y / metrics.eye_m.y - 1.0).abs() < 0.015,
            "{name} {posture}"
        );
    }
}

/// The manual's formulas, in the side view: `[forward, up]`.
#[test]
fn the_metrics_are_the_manuals_formulas_and_looks_aim_at_them() {
    for (name, (word, posture)) in ["chief", "otto"]
        .into_iter()
        .flat_map(|name| POSTURES.map(|posture| (name, posture)))
    {
        let mut job = alone(in_3d(name), json!({"posture": word}));
        let watcher = json!({"id": "watcher", "character": name, "positionM": [1, 0, 2], "look": format!("actor:{name}")});
        scene(&mut job)["actors"]
            .as_array_mut()
            .unwrap()
            .push(watcher);
        let player = load(&job);
        let figure = &player.show().characters[0].figure;
        let stance = &figure.rig.motion.postures[&posture];
        let up = |bow_deg: f32| direction_deg(90.0 - bow_deg);
        let (p, s, h) = (stance.pelvis_deg.x, stance.spine_deg.x, figure.hunch);
        let hips = (stance.hips.y - 0.03 * h * f32::from(posture != Posture::Sit)) * figure.leg_m;
        let (ankle, stride) = (
            0.108 * figure.girth_m,
            if posture == Posture::Lean {
                0.41 * figure.leg_m
            } else {
                0.0
            },
        );
        let hips = hips.min(
            ankle + ((figure.leg_m - ankle) * (figure.leg_m - ankle) - stride * stride).sqrt(),
        );
        let (waist, chest, rest) = (p + s / 2.0 + 4.0 * h, p + s + 44.0 * h, 0.3 * (p + s));
        let neck = hips + figure.trunk_m * (0.25 * up(p) + 0.33 * up(waist) + 0.42 * up(chest)).y;
        let pivot = neck + (figure.neck_m + 0.22 * figure.head_m) * up(0.6 * chest + 0.4 * rest).y;
        let nod = up(rest + stance.head_deg.x);
        let (top, eye) = (
            pivot + figure.head_m * (0.28 * nod.y - 0.07 * nod.x + 0.5),
            pivot + figure.head_m * (0.255 * nod.y - 0.47 * nod.x),
        );
        let report = inspect(&player, 0);
        for (key, expected_m) in [("hipHeightM", hips), ("topM", top), ("eyeLineM", eye)] {
            let found_m = report["actors"][0]["metrics"][key].as_f64().unwrap() as f32;
            assert!(
                (found_m - expected_m).abs() < 0.02,
                "{name} {word} {key}: {found_m} for {expected_m}"
            );
        }
        assert_eq!(
            report["actors"][1]["lookTargetM"][1],
            report["actors"][0]["metrics"]["eyeLineM"]
        );
    }
}

#[test]
fn it_stands_on_its_floor_point_facing_its_way() {
    let player = load(&alone(
        in_3d("otto"),
        json!({"positionM": [1.5, 0.5, -1], "facingDeg": 90}),
    ));
    let feet = points_m(&player, 0, |part| matches!(part, Part::Foot(_)));
    assert!(
        (bounds_m(&feet).0.y - 0.5).abs() < 0.002
            && middle_m(&feet)
                .with_y(0.0)
                .distance(Vec3::new(1.5, 0.0, -1.0))
                < 0.12
    );
    let [nose_m, skull_m] = [Part::Nose, Part::Face]
        .map(|wanted| middle_m(&points_m(&player, 0, |part| part == wanted)));
    assert!((nose_m - skull_m).with_y(0.0).normalize().x > 0.99);
}

#[test]
fn a_walk_swings_the_feet_out_of_phase() {
    let player = load(&alone(
        in_3d("otto"),
        json!({"positionM": [{"frame": 0, "value": [0, 0, -3]}, {"frame": 120, "value": [0, 0, 3]}]}),
    ));
    let ahead_m = |frame: u32| {
        Side::BOTH.map(|side| {
            middle_m(&points_m(&player, frame, |part| part == Part::Foot(side))).z
                - actor(&player, 0, frame).0.position_m.z
        })
    };
    let steps: Vec<_> = (40..70).step_by(2).map(ahead_m).collect();
    let mean_m = steps.iter().flatten().sum::<f32>() / (2 * steps.len()) as f32;
    let product = |a: usize, b: usize| {
        steps
            .iter()
            .map(|step| (step[a] - mean_m) * (step[b] - mean_m))
            .sum::<f32>()
    };
    assert!(
        product(0, 0) / steps.len() as f32 > 0.01
            && product(0, 1) / (product(0, 0) * product(1, 1)).sqrt() < -0.8
    );
}

#[test]
fn a_held_prop_is_in_the_drawn_hand() {
    let mut job = alone(
        in_3d("chief"),
        json!({"facingDeg": 30, "holds": [{"prop": "mug", "startFrame": 10, "frames": 100}]}),
    );
    job["documents"]["props"] = json!([{"id": "mug", "gripM": [0, 0.07, 0], "elements": [
        {"id": "cup", "piece": "prim.cylinder", "positionM": [0, 0.07, 0], "sizeM": [0.1, 0.14, 0.1]}]}]);
    scene(&mut job)["props"] = json!([{"id": "mug", "positionM": [-0.1, 0.7, 0.35]}]);
    let player = load(&job);
    let frame = player.evaluate(50).unwrap();
    let mug = items(&frame).iter().find(|item| {
        matches!(item.material, Material::Ink { .. }) && item.world_from_mesh.translation.y > 0.3
    });
    let grip_m = mug
        .unwrap()
        .world_from_mesh
        .transform_point3(Vec3::Y * 0.07);
    let (hand, (state, pose)) = (
        points_m(&player, 50, |part| part == Part::Hand(Side::Right)),
        actor(&player, 0, 50),
    );
    let (palm_m, (least, most)) = (
        in_world(&state, pose.joint_m(Joint::Palm(Side::Right))),
        bounds_m(&hand),
    );
    assert_eq!(palm_m.clamp(least, most), palm_m);
    // The grip is on the axis of a cup 5 cm in radius, so fingers that are nearer than that to it have closed on the cup.
    assert!(hand.iter().any(|point_m| point_m.distance(grip_m) < 0.05));
}

#[test]
fn a_float_lifts_it_and_a_landing_squashes_it_about_its_feet() {
    let player = load(&alone(
        in_3d("otto"),
        json!({"floats": [{"startFrame": 10, "frames": 40, "heightM": 0.8}]}),
    ));
    let landing = (50..58)
        .max_by(|a, b| {
            actor(&player, 0, *a)
                .0
                .squash
                .total_cmp(&actor(&player, 0, *b).0.squash)
        })
        .unwrap();
    let [standing, aloft, landed] =
        [0, 30, landing].map(|frame| bounds_m(&points_m(&player, frame, |_| true)));
    let squash = actor(&player, 0, landing).0.squash;
    assert!(aloft.0.y > 0.6 && landed.0.y.abs() < 0.002 && squash > 0.03);
    let ratio = (landed.1 - landed.0) / (standing.1 - standing.0);
    assert!(
        (ratio.y - 1.0 + squash).abs() < 0.01
            && ratio.x > 1.0
            && (ratio.element_product() - 1.0).abs() < 0.05,
        "{ratio}"
    );
}

#[test]
fn the_same_state_gives_the_same_bytes_with_the_lowest_row_on_the_floor_point() {
    let mut job = alone(in_3d("otto"), json!({"facingDeg": 25}));
    (job["output"]["transparent"], job["documents"]["sets"][0]) =
        (json!(true), json!({"id": "studio"}));
    job["documents"]["style"] =
        json!({"shadow": {"ground": "none"}, "timing": {"characterStep": 2}});
    aim(&mut job, [0.0, 0.0, 9.0], [0.0, 0.0, 0.0], 35.0);
    let picture = draw(&job, 4);
    assert!(picture == draw(&job, 5) && picture != draw(&job, 40));
    let lowest = picture
        .enumerate_pixels()
        .filter(|(_, _, pixel)| pixel.0[3] > 0)
        .map(|(_, y, _)| y)
        .max()
        .unwrap();
    assert!((179..=181).contains(&lowest), "{lowest}");
    let bounds = &inspect(&load(&job), 4)["actors"][0]["screenBounds"];
    assert!(
        (bounds[1].as_f64().unwrap() + bounds[3].as_f64().unwrap() - 181.0).abs() < 1.5,
        "{bounds}"
    );
}

#[test]
fn its_model_sheet_shows_the_figure_lit_as_the_card_is() {
    let [card, figure] = [json!("library:otto"), in_3d("otto")].map(|character| {
        let job = json!({"kind": "model_sheet", "output": {"width": 640, "height": 360, "transparent": true}, "documents": {"characters": [character]}});
        draw_on(&CPU, &load(&job).evaluate_sheet(Sheet::Model(0)))
    });
    let mut counts = BTreeMap::new();
    card.pixels()
        .filter(|pixel| pixel.0[3] == 255)
        .for_each(|pixel| *counts.entry(pixel.0).or_insert(0) += 1);
    let (commonest, count) = counts.into_iter().max_by_key(|entry| entry.1).unwrap();
    let shared = figure.pixels().filter(|pixel| pixel.0 == commonest).count();
    assert!(
        card != figure && shared > count * 2 / 3 && shared < count * 3 / 2,
        "{shared} for {count}"
    );
    let apart = card
        .pixels()
        .zip(figure.pixels())
        .filter(|(a, b)| a.0[3].abs_diff(b.0[3]) > 200)
        .count();
    assert!(
        apart < card.pixels().filter(|pixel| pixel.0[3] == 255).count() / 6,
        "each stands where its card would"
    );
}

fn close_up(change: Value) -> RgbaImage {
    let mut job = alone(
        json!({"id": "plain", "rig": {"template": "biped_3d.v1"}}),
        change,
    );
    aim(&mut job, [0.0, 1.45, 1.5], [0.0, 1.45, 0.0], 70.0);
    draw(&job, 0)
}

#[test]
fn each_mouth_is_shut_toothed_tongued_or_rounded_as_its_shape_says() {
    let mouths = ["A", "B", "C", "D", "E", "F", "G", "H", "X"].map(|shape| {
        (
            shape,
            close_up(json!({"visemes": [{"frame": 0, "value": shape}]})),
        )
    });
    assert_eq!(
        mouths
            .iter()
            .map(|mouth| mouth.1.as_raw())
            .collect::<BTreeSet<_>>()
            .len(),
        9
    );
    let parts = BTreeMap::from(mouths.map(|(shape, picture)| {
        (
            shape,
            [0x4d1626, 0xfffaf0, 0xe56a76].map(|color| pixels_of(&picture, color)),
        )
    }));
    let showing = |part: usize| {
        parts
            .iter()
            .filter(|mouth| mouth.1[part].len() > 20)
            .map(|mouth| *mouth.0)
            .collect::<String>()
    };
    assert!(
        ["A", "X"]
            .iter()
            .all(|shape| parts[shape].concat().is_empty())
    );
    assert!(
        ["B", "C", "D", "G"]
            .iter()
            .all(|shape| showing(1).contains(shape))
            && !showing(1).contains('F'),
        "{}",
        showing(1)
    );
    assert!(
        ["D", "H"].iter().all(|shape| showing(2).contains(shape)) && !showing(2).contains('B'),
        "{}",
        showing(2)
    );
    let [b, c, d, e, f] = ["B", "C", "D", "E", "F"].map(|shape| size_px(&parts[shape].concat()));
    assert!(
        d.y > c.y && c.y > b.y && f.x < e.x && e.x < c.x && (0.7..1.4).contains(&(f.x / f.y)),
        "{b} {c} {d} {e} {f}"
    );
}

#[test]
fn its_lips_smile_and_frown_and_mess_lands_on_it() {
    let corner_rise_px = |expression: &str| {
        let teeth = pixels_of(
            &close_up(json!({"expression": expression, "visemes": [{"frame": 0, "value": "B"}]})),
            0xfffaf0,
        );
        let mean = teeth.iter().sum::<Vec2>() / teeth.len() as f32;
        mean.y - teeth.iter().min_by(|a, b| a.x.total_cmp(&b.x)).unwrap().y
    };
    assert!(corner_rise_px("happy") > 3.0 && corner_rise_px("sad") < -3.0);
    let creamed = |cover: f32| {
        pixels_of(
            &close_up(
                json!({"mess": [{"frame": 0, "kind": "cream", "cover": cover, "blendFrames": 0}]}),
            ),
            0xfff4d8,
        )
        .len()
    };
    assert!(creamed(0.0) == 0 && creamed(0.3) > 100 && creamed(0.9) > 3 * creamed(0.3));
}

#[test]
fn a_lamp_gives_no_more_light_than_it_does_at_sixty_centimetres() {
    let brightest = |gap_m: f32| {
        let mut job = alone(in_3d("otto"), json!({}));
        let lamp = json!({"positionM": actor(&load(&job), 0, 0).1.hips_m() + Vec3::Z * gap_m, "radiusM": 2, "energy": 0.5});
        job["documents"]["style"] = json!({"shading": {"rim": 0, "highlight": 0}});
        job["documents"]["sets"][0] = json!({"id": "studio", "lighting": [{"id": "dim", "key": {"energy": 0.1}, "practicals": [lamp]}]});
        draw(&job, 0)
            .pixels()
            .filter(|pixel| pixel.0[2] < pixel.0[0] / 2)
            .map(|pixel| pixel.0[0])
            .max()
            .unwrap()
    };
    assert!(
        brightest(0.45) == brightest(0.6)
            && brightest(0.6) > brightest(1.2)
            && brightest(1.2) > brightest(3.0)
    );
}

#[test]
fn it_casts_a_projected_shadow_boils_and_smears() {
    let mut job = alone(
        in_3d("otto"),
        json!({"gestures": [{"id": "cheer", "startFrame": 0}]}),
    );
    aim(&mut job, [0.0, 3.0, 5.0], [0.0, 0.8, 0.0], 35.0);
    let mut with = |style: Value, frame: u32| {
        job["documents"]["style"] = style;
        draw(&job, frame)
    };
    let differing =
        |a: &RgbaImage, b: &RgbaImage| a.pixels().zip(b.pixels()).filter(|(a, b)| a != b).count();
    let [none, blob, projected] =
        ["none", "blob", "projected"].map(|ground| with(json!({"shadow": {"ground": ground}}), 0));
    // The key comes from the left, so only a projected shadow reaches far to the right.
    let reach_px = |shadowed: &RgbaImage| {
        none.enumerate_pixels()
            .filter(|(x, y, pixel)| shadowed[(*x, *y)] != **pixel)
            .map(|found| found.0)
            .max()
            .unwrap()
    };
    assert!(differing(&none, &blob) > 500 && reach_px(&projected) > reach_px(&blob) + 40);
    assert!(differing(&blob, &with(json!({"line": {"boilPx1080": 3}}), 0)) > 300);
    let mut smeared = |frame| {
        let [crisp, soft] = [0.0, 0.6].map(|squash| {
            with(
                json!({"squash": squash, "timing": {"characterStep": 2}}),
                frame,
            )
        });
        differing(&crisp, &soft)
    };
    assert!(smeared(0) == 0 && [4, 6, 8].map(smeared).into_iter().max().unwrap() > 100);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_character_makes_a_whole_figure_in_any_posture(seed in 0..10_000u32, posture in 0..5usize, yaw in -180..180) {
        let mut character = random::character(seed);
        character["rig"] = json!({"template": "biped_3d.v1"});
        let posture = ["stand", "sit", "crouch", "lean", "lie"][posture];
        let player = load(&alone(character, json!({"posture": posture, "facingDeg": yaw})));
        let (frame, height_m) = (player.evaluate(0).unwrap(), player.show().characters[0].figure.height_m);
        let own = items(&frame).iter().filter(|item| item.two_sided && matches!(item.material, Material::Unlit(_)));
        let corners: Vec<_> = own.flat_map(corners_m).collect();
        prop_assert!(corners.len() > 1000 && corners.iter().all(|corner| corner.length() < 1.6 * height_m));
    }
}
