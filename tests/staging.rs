//! Sets, cameras and cards, against answers known by geometry.

use crate::support::*;
use glam::{DVec3, Vec3};
use image::{Rgba, RgbaImage};
use reelwright::Code;
use reelwright_draw::Pass;
use reelwright_stage::Layout;
use serde_json::{Value, json};

const RED: Rgba<u8> = Rgba([0xd0, 0x20, 0x10, 0xff]);

fn count(picture: &RgbaImage, color: Rgba<u8>) -> usize {
    picture.pixels().filter(|pixel| **pixel == color).count()
}

/// No light, ink or floor, and a 36 mm lens 5 m from the origin: 128 pixels a metre there.
fn flat(element: Value) -> Value {
    let mut job = studio(json!([]));
    job["documents"]["style"] = json!({"shading": {"model": "flat"}, "line": {"setWeightPx1080": 0}, "shadow": {"ground": "none"}});
    job["documents"]["sets"][0]["elements"] = json!([element]);
    aim(&mut job, [0.0, 0.0, 5.0], [0.0; 3], 36.0);
    job
}

fn red(piece: &str, position_m: [f32; 3], size_m: [f32; 3]) -> Value {
    json!({"id": "red", "piece": piece, "positionM": position_m, "sizeM": size_m, "color": "#d02010"})
}

#[test]
fn a_flat_cube_is_exact_in_size_and_colour_on_both_back_ends() {
    let frame = load(&flat(red("prim.box", [0.0, 0.0, -0.5], [1.0; 3])))
        .evaluate(0)
        .unwrap();
    for picture in [draw_on(&CPU, &frame), draw_on(&WGPU, &frame)] {
        let is_cube = |x: u32, y: u32| (256..384).contains(&x) && (116..244).contains(&y);
        assert!(picture.enumerate_pixels().all(|(x, y, pixel)| *pixel
            == if is_cube(x, y) {
                RED
            } else {
                Rgba([0xcf, 0xdd, 0xe0, 0xff])
            }));
    }
}

#[test]
fn openings_and_holes_are_real() {
    let area_m2 = |job: &Value| count(&draw(job, 0), RED) as f32 / (128.0 * 128.0);
    let mut panel = red("prim.panel", [0.0; 3], [2.0, 2.0, 0.001]);
    panel["params"] = json!({"opening": "circle", "openingDiameter": 1, "openingOffsetX": 0.3});
    assert!((area_m2(&flat(panel)) - (4.0 - std::f32::consts::FRAC_PI_4)).abs() < 0.04);
    let mut frame = red("prim.extrude", [0.0; 3], [0.001, 1.0, 1.0]);
    (frame["yawDeg"], frame["params"]) = (
        json!(90),
        json!({"profile": "m0 0 h1 v1 h-1 z m.25 .25 h.5 v.5 h-.5 z"}),
    );
    assert!((area_m2(&flat(frame)) - 0.75).abs() < 0.02);
}

#[test]
fn transparent_output_has_no_fringe() {
    let mut job = flat(red("prim.sphere", [0.0; 3], [1.0; 3]));
    (
        job["output"]["transparent"],
        job["documents"]["sets"][0]["backdrop"],
    ) = (json!(true), Value::Null);
    let picture = draw(&job, 0);
    let edge: Vec<_> = picture
        .pixels()
        .filter(|pixel| (1..255).contains(&pixel[3]))
        .collect();
    assert!(edge.len() > 100 && picture[(0, 0)][3] == 0);
    assert!(
        edge.iter()
            .all(|pixel| (0..3).all(|channel| pixel[channel].abs_diff(RED[channel]) <= 2))
    );
}

#[test]
fn elements_are_counted_bounded_and_posed_through_their_parents() {
    let elements = json!([
        {"id": "lamp", "piece": "prim.box", "parent": "arm", "positionM": [0, 0, 1], "sizeM": [0.2, 0.2, 0.2]},
        {"id": "arm", "piece": "prim.box", "parent": "base", "positionM": [1, 1, 0], "sizeM": [0.2, 0.2, 0.2],
            "params": {"tiltDeg": 90}},
        {"id": "base", "piece": "prim.box", "positionM": [10, 0.5, 0], "sizeM": [4, 1, 2], "yawDeg": 90},
    ]);
    let layout = Layout::new(
        &serde_json::from_value::<Vec<_>>(elements).unwrap(),
        &Default::default(),
    );
    let placing = std::sync::Arc::new(layout).place(&Default::default());
    let centre_m = |id: &str| placing.element(id).unwrap().bounds.centre_m().as_vec3();
    assert_eq!(placing.element_count(), 3);
    // The base's yaw turns its +X to -Z, and the arm's tilt turns its front straight down.
    assert!(centre_m("arm").abs_diff_eq(Vec3::new(10.0, 1.5, -1.0), 1e-5));
    assert!(centre_m("lamp").abs_diff_eq(Vec3::new(10.0, 0.5, -1.0), 1e-5));
    let bounds = placing.bounds().unwrap();
    assert!(
        bounds.min_m.abs_diff_eq(DVec3::new(9.0, 0.0, -2.0), 1e-5)
            && bounds.max_m.abs_diff_eq(DVec3::new(11.0, 1.6, 2.0), 1e-5)
    );
}

#[test]
fn a_wild_wall_and_what_hangs_on_it_show_only_from_inside() {
    let mut wall = red("prim.panel", [0.0; 3], [1.0, 1.0, 0.1]);
    wall["wild"] = json!(true);
    let mut job = flat(wall);
    add_element(
        &mut job,
        json!({"id": "sign", "piece": "prim.box", "parent": "red", "positionM": [1.5, 0, 0], "color": "#d02010"}),
    );
    assert!(count(&draw(&job, 0), RED) > 2 * 128 * 128);
    aim(&mut job, [0.0, 0.0, -5.0], [0.0; 3], 36.0);
    assert_eq!(count(&draw(&job, 0), RED), 0);
}

#[test]
fn an_interior_is_closed_from_inside_and_open_from_outside() {
    let mut job = flat(red("prim.panel", [0.0, 0.0, -30.0], [0.01; 3]));
    let set = &mut job["documents"]["sets"][0];
    (set["ceilingM"], set["bounds"]) = (
        json!(3),
        json!({"minX": -9, "maxX": 9, "minZ": -9, "maxZ": 3}),
    );
    for (position_m, look_at_m, closed) in [
        ([0.0, 1.5, 2.0], [0.0, 1.5, 9.0], true),
        ([0.0, 1.5, 0.0], [0.0, 9.0, 0.0], true),
        ([0.0, 1.5, 5.0], [0.0, 1.5, 0.0], false),
    ] {
        aim(&mut job, position_m, look_at_m, 200.0);
        assert_eq!(
            count(&draw(&job, 0), RED),
            if closed { 640 * 360 } else { 0 }
        );
    }
}

#[test]
fn a_kit_piece_is_a_magenta_placeholder_with_a_warning() {
    let player = load_warned(&flat(red("kit.console", [0.0; 3], [1.0; 3])));
    let warning = &player.warnings()[0];
    assert_eq!(
        (warning.code, warning.path.as_str()),
        (Code::UnsupportedPiece, "/documents/sets/0/elements/0/piece")
    );
    assert_eq!(
        draw_on(&CPU, &player.evaluate(0).unwrap())[(320, 180)],
        Rgba([0xff, 0, 0xff, 0xff])
    );
}

#[test]
fn a_shadow_falls_where_the_key_sends_it() {
    let mut job = studio(json!([]));
    job["documents"]["sets"][0]["lighting"] =
        json!([{"id": "low", "key": {"direction": [1, -1, 0], "color": "#fff"}}]);
    add_element(&mut job, red("prim.box", [0.0, 0.5, 0.0], [1.0; 3]));
    aim(&mut job, [0.0, 5.0, 0.0], [0.0; 3], 36.0);
    let picture = draw(&job, 0);
    let is_lit =
        |x_m: f32| picture[((320.0 + x_m * 128.0) as u32, 180)] == Rgba([0xd8, 0xc8, 0xa8, 0xff]);
    assert_eq!(
        [-0.8, 0.8, 1.48, 1.52].map(is_lit),
        [true, false, false, true]
    );
}

#[test]
fn a_console_stays_in_front_of_a_crouched_character_and_a_chair_behind_does_not_slice_it() {
    let with = |element: Value| {
        let mut job = flat(element);
        scene(&mut job)["actors"] = json!([{"id": "chief", "posture": "crouch"}]);
        aim(&mut job, [0.0, 0.9, 3.0], [0.0, 0.5, 0.0], 36.0);
        job
    };
    let mut alone = with(red("prim.box", [0.0, 50.0, 0.0], [0.1; 3]));
    (
        alone["output"]["transparent"],
        alone["documents"]["sets"][0]["backdrop"],
    ) = (json!(true), Value::Null);
    let alone = draw(&alone, 0);
    let is_chief = |x: u32, y: u32| alone[(x, y)][3] == 255;
    assert!(is_chief(320, 240));

    let mut console = with(red("prim.box", [0.0, 0.3, 0.6], [1.5, 0.6, 0.4]));
    let hidden = draw(&console, 0);
    scene(&mut console)["actors"] = json!([]);
    assert_eq!(hidden[(320, 240)], RED);
    assert!(
        count(&hidden, RED) == count(&draw(&console, 0), RED)
            && hidden[(320, 130)] == alone[(320, 130)]
    );

    // The chair reaches 15 cm in front of the card's own plane.
    let seated = draw(
        &with(red("prim.box", [0.0, 0.5, -0.15], [1.2, 1.0, 0.6])),
        0,
    );
    assert!(count(&seated, RED) > 10_000);
    assert!(
        seated
            .enumerate_pixels()
            .filter(|(x, y, _)| is_chief(*x, *y))
            .all(|(x, y, pixel)| *pixel == alone[(x, y)])
    );
}

#[test]
fn a_card_is_drawn_first_at_the_size_that_it_is_shown() {
    let cards = |size: [u32; 2], distance_m: f32| {
        let mut job = studio(json!([{"id": "plain"}]));
        job["output"] = json!({"width": size[0], "height": size[1]});
        aim(&mut job, [0.0, 0.9, distance_m], [0.0, 0.9, 0.0], 36.0);
        let (player, height) = (load(&job), |pass: &Pass| {
            if let Pass::Art { art, .. } = pass {
                Some(art.size.height)
            } else {
                None
            }
        });
        let heights: Vec<_> = player
            .evaluate(0)
            .unwrap()
            .passes
            .iter()
            .map_while(height)
            .collect();
        (
            heights,
            inspect(&player, 0)["actors"][0]["screenBounds"][3]
                .as_f64()
                .unwrap(),
        )
    };
    let (heights, shown_px) = cards([640, 360], 5.0);
    assert!(
        (1.7 * 128.0..1.9 * 128.0).contains(&shown_px)
            && (f64::from(heights[0]) - shown_px).abs() <= 4.0
    );
    let (heights, shown_px) = cards([640, 360], 80.0);
    assert!(shown_px < 16.0 && heights[0] >= 64);
    let (heights, shown_px) = cards([8192, 8192], 2.5);
    assert!(shown_px > 5000.0 && heights.len() == 2 && heights[0] == 4096);
}

#[test]
fn an_actor_shows_from_any_camera() {
    for position_m in [
        [0.0, 6.0, 0.0],
        [0.1, 5.0, 1.0],
        [0.0, 0.05, 1.5],
        [0.0, 1.5, 0.3],
        [0.0, 1.0, -2.0],
    ] {
        let mut job = flat(red("prim.box", [0.0, -50.0, 0.0], [0.01; 3]));
        scene(&mut job)["actors"] = json!([{"id": "plain"}]);
        aim(&mut job, position_m, [0.0, 1.2, 0.0], 30.0);
        assert!(
            count(&draw(&job, 0), Rgba([0xcf, 0xdd, 0xe0, 0xff])) < 640 * 360 - 1500,
            "{position_m:?}"
        );
    }
}
