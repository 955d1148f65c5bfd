//! Sets, cameras and cards, against answers known by geometry.
//!
//! A *card* is the flat drawing of a character, which stands in the set and faces the camera.

use crate::support::{
    CPU, Probe, WGPU, add_element, aim, draw, draw_on, inspect, load, load_warned, scene, studio,
};
use glam::{DVec3, Vec3};
use image::{Rgba, RgbaImage};
use reelwright::Code;
use reelwright_draw::Pass;
use reelwright_stage::{Assets, Layout, Moves};
use serde_json::{Value, json};
use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;

const RED: Rgba<u8> = Rgba([0xd0, 0x20, 0x10, 0xff]);
const MAGENTA: Rgba<u8> = Rgba([0xff, 0, 0xff, 0xff]);
/// The colours of the studio's backdrop, and of its floor where a white light reaches it.
const BACKDROP: Rgba<u8> = Rgba([0xcf, 0xdd, 0xe0, 0xff]);
const LIT_FLOOR: Rgba<u8> = Rgba([0xd8, 0xc8, 0xa8, 0xff]);

/// The scale of the picture, 5 metres from a 36 mm lens.
const PX_PER_M: f32 = 128.0;

fn count(picture: &RgbaImage, color: Rgba<u8>) -> usize {
    picture.pixels().filter(|pixel| **pixel == color).count()
}

/// One element, with no light, outlines or floor, seen by a 36 mm lens 5 metres from the origin.
fn unlit(element: Value) -> Value {
    let mut job = studio(json!([]));
    job["documents"]["style"] = json!({
        "shading": {"model": "flat"},
        "line": {"setWeightPx1080": 0},
        "shadow": {"ground": "none"},
    });
    job["documents"]["sets"][0]["elements"] = json!([element]);
    aim(&mut job, [0.0, 0.0, 5.0], [0.0; 3], 36.0);
    job
}

fn red(piece: &str, position_m: [f32; 3], size_m: [f32; 3]) -> Value {
    json!({
        "id": "red", "piece": piece, "positionM": position_m, "sizeM": size_m, "color": "#d02010",
    })
}

fn make_transparent(job: &mut Value) {
    job["output"]["transparent"] = json!(true);
    job["documents"]["sets"][0]["backdrop"] = Value::Null;
}

#[test]
fn a_flat_cube_is_exact_in_size_and_colour_on_both_back_ends() {
    let job = unlit(red("prim.box", [0.0, 0.0, -0.5], [1.0; 3]));
    let frame = load(&job).evaluate(0).unwrap();

    for renderer in [&CPU, &WGPU] {
        let picture = draw_on(renderer, &frame);

        for (x, y, &pixel) in picture.enumerate_pixels() {
            let is_cube = (256..384).contains(&x) && (116..244).contains(&y);
            let expected = if is_cube { RED } else { BACKDROP };
            assert_eq!(pixel, expected, "at {x}, {y}");
        }
    }
}

/// The area that a red element at the origin shows to the camera.
fn area_m2(element: Value) -> f32 {
    count(&draw(&unlit(element), 0), RED) as f32 / (PX_PER_M * PX_PER_M)
}

#[test]
fn openings_and_holes_are_real() {
    let mut panel = red("prim.panel", [0.0; 3], [2.0, 2.0, 0.001]);
    panel["params"] = json!({"opening": "circle", "openingDiameter": 1, "openingOffsetX": 0.3});
    assert!((area_m2(panel) - (4.0 - FRAC_PI_4)).abs() < 0.04);

    let mut hollow_square = red("prim.extrude", [0.0; 3], [0.001, 1.0, 1.0]);
    hollow_square["yawDeg"] = json!(90);
    hollow_square["params"] = json!({"profile": "m0 0 h1 v1 h-1 z m.25 .25 h.5 v.5 h-.5 z"});
    assert!((area_m2(hollow_square) - 0.75).abs() < 0.02);
}

#[test]
fn transparent_output_has_no_fringe() {
    let mut job = unlit(red("prim.sphere", [0.0; 3], [1.0; 3]));
    make_transparent(&mut job);

    let picture = draw(&job, 0);

    assert_eq!(picture[(0, 0)][3], 0);
    let edge: Vec<_> = picture
        .pixels()
        .filter(|pixel| (1..255).contains(&pixel[3]))
        .collect();
    assert!(edge.len() > 100);
    for pixel in edge {
        let is_red = (0..3).all(|channel| pixel[channel].abs_diff(RED[channel]) <= 2);
        assert!(is_red, "{pixel:?}");
    }
}

#[test]
fn elements_are_counted_bounded_and_posed_through_their_parents() {
    let elements = json!([
        {
            "id": "lamp", "piece": "prim.box", "parent": "arm",
            "positionM": [0, 0, 1], "sizeM": [0.2, 0.2, 0.2],
        },
        {
            "id": "arm", "piece": "prim.box", "parent": "base",
            "positionM": [1, 1, 0], "sizeM": [0.2, 0.2, 0.2], "params": {"tiltDeg": 90},
        },
        {
            "id": "base", "piece": "prim.box",
            "positionM": [10, 0.5, 0], "sizeM": [4, 1, 2], "yawDeg": 90,
        },
    ]);
    let elements: Vec<_> = serde_json::from_value(elements).unwrap();

    let layout = Arc::new(Layout::new(&elements, &Assets::default()));
    let placing = layout.place(&Moves::new());

    assert_eq!(placing.element_count(), 3);

    // The base's yaw turns its +X to -Z, and the arm's tilt turns its front straight down.
    let centre_m = |id: &str| placing.element(id).unwrap().bounds.centre_m().as_vec3();
    assert!(centre_m("arm").abs_diff_eq(Vec3::new(10.0, 1.5, -1.0), 1e-5));
    assert!(centre_m("lamp").abs_diff_eq(Vec3::new(10.0, 0.5, -1.0), 1e-5));

    let bounds = placing.bounds().unwrap();
    assert!(bounds.min_m.abs_diff_eq(DVec3::new(9.0, 0.0, -2.0), 1e-5));
    assert!(bounds.max_m.abs_diff_eq(DVec3::new(11.0, 1.6, 2.0), 1e-5));
}

/// A *wild wall* is one that is taken away when the camera is behind it.
#[test]
fn a_wild_wall_and_what_hangs_on_it_show_only_from_inside() {
    let mut wall = red("prim.panel", [0.0; 3], [1.0, 1.0, 0.1]);
    wall["wild"] = json!(true);
    let sign = json!({
        "id": "sign", "piece": "prim.box", "parent": "red",
        "positionM": [1.5, 0, 0], "color": "#d02010",
    });
    let mut job = unlit(wall);
    add_element(&mut job, sign);

    let from_inside = draw(&job, 0);
    aim(&mut job, [0.0, 0.0, -5.0], [0.0; 3], 36.0);
    let from_behind = draw(&job, 0);

    assert!(count(&from_inside, RED) > 2 * 128 * 128);
    assert_eq!(count(&from_behind, RED), 0);
}

#[test]
fn an_interior_is_closed_from_inside_and_open_from_outside() {
    // The walls and the ceiling that close the set take their colour from its one tiny panel.
    let mut job = unlit(red("prim.panel", [0.0, 0.0, -30.0], [0.01; 3]));
    let set = &mut job["documents"]["sets"][0];
    set["ceilingM"] = json!(3);
    set["bounds"] = json!({"minX": -9, "maxX": 9, "minZ": -9, "maxZ": 3});

    for (camera_m, look_at_m, is_inside) in [
        ([0.0, 1.5, 2.0], [0.0, 1.5, 9.0], true),
        ([0.0, 1.5, 0.0], [0.0, 9.0, 0.0], true),
        ([0.0, 1.5, 5.0], [0.0, 1.5, 0.0], false),
    ] {
        aim(&mut job, camera_m, look_at_m, 200.0);

        let expected = if is_inside { 640 * 360 } else { 0 };
        assert_eq!(count(&draw(&job, 0), RED), expected);
    }
}

#[test]
fn a_kit_piece_is_a_magenta_placeholder_with_a_warning() {
    let player = load_warned(&unlit(red("kit.console", [0.0; 3], [1.0; 3])));

    let warning = &player.warnings()[0];
    let picture = draw_on(&CPU, &player.evaluate(0).unwrap());

    assert_eq!(warning.code, Code::UnsupportedPiece);
    assert_eq!(warning.path, "/documents/sets/0/elements/0/piece");
    assert_eq!(picture[(320, 180)], MAGENTA);
}

#[test]
fn a_shadow_falls_where_the_key_sends_it() {
    let mut job = studio(json!([]));
    job["documents"]["sets"][0]["lighting"] =
        json!([{"id": "low", "key": {"direction": [1, -1, 0], "color": "#fff"}}]);
    add_element(&mut job, red("prim.box", [0.0, 0.5, 0.0], [1.0; 3]));
    aim(&mut job, [0.0, 5.0, 0.0], [0.0; 3], 36.0);

    let picture = draw(&job, 0);

    // At 45°, the shadow of a 1 metre cube runs from its side at 0.5 m to 1.5 m.
    let is_lit = |x_m: f32| picture[((320.0 + x_m * PX_PER_M) as u32, 180)] == LIT_FLOOR;
    assert_eq!(
        [-0.8, 0.8, 1.48, 1.52].map(is_lit),
        [true, false, false, true]
    );
}

/// The Chief, crouched at the origin, and one red box.
fn chief_with_box(position_m: [f32; 3], size_m: [f32; 3]) -> Value {
    let mut job = unlit(red("prim.box", position_m, size_m));
    scene(&mut job)["actors"] = json!([{"id": "chief", "posture": "crouch"}]);
    aim(&mut job, [0.0, 0.9, 3.0], [0.0, 0.5, 0.0], 36.0);
    job
}

#[test]
fn a_console_stays_in_front_of_a_crouched_character_and_a_chair_behind_does_not_slice_it() {
    let mut box_out_of_view = chief_with_box([0.0, 50.0, 0.0], [0.1; 3]);
    make_transparent(&mut box_out_of_view);
    let chief_alone = draw(&box_out_of_view, 0);
    assert_eq!(chief_alone[(320, 240)][3], 255);

    let mut console = chief_with_box([0.0, 0.3, 0.6], [1.5, 0.6, 0.4]);
    let behind_console = draw(&console, 0);
    scene(&mut console)["actors"] = json!([]);
    let console_alone = draw(&console, 0);
    assert_eq!(behind_console[(320, 240)], RED);
    assert_eq!(count(&behind_console, RED), count(&console_alone, RED));
    assert_eq!(behind_console[(320, 130)], chief_alone[(320, 130)]);

    // The chair reaches 15 cm in front of the card's own plane.
    let with_chair = draw(&chief_with_box([0.0, 0.5, -0.15], [1.2, 1.0, 0.6]), 0);
    assert!(count(&with_chair, RED) > 10_000);
    for (x, y, &pixel) in chief_alone.enumerate_pixels() {
        if pixel[3] == 255 {
            assert_eq!(with_chair[(x, y)], pixel, "at {x}, {y}");
        }
    }
}

/// The heights of a standing character's card.
struct CardHeights {
    /// Of each image that it is drawn into, before the set is drawn.
    drawn_px: Vec<u32>,
    /// In the frame.
    shown_px: f64,
}

impl CardHeights {
    fn at(distance_m: f32, [width, height]: [u32; 2]) -> CardHeights {
        let mut job = studio(json!([{"id": "plain"}]));
        job["output"] = json!({"width": width, "height": height});
        aim(&mut job, [0.0, 0.9, distance_m], [0.0, 0.9, 0.0], 36.0);
        let player = load(&job);

        let mut drawn_px = Vec::new();
        for pass in player.evaluate(0).unwrap().passes {
            let Pass::Art { art, .. } = pass else { break };
            drawn_px.push(art.size.height);
        }
        let bounds = &inspect(&player, 0)["actors"][0]["screenBounds"];
        let shown_px = bounds[3].as_f64().unwrap();
        CardHeights { drawn_px, shown_px }
    }
}

#[test]
fn a_card_is_drawn_first_at_the_size_that_it_is_shown() {
    let usual = CardHeights::at(5.0, [640, 360]);
    assert!((1.7 * 128.0..1.9 * 128.0).contains(&usual.shown_px));
    assert!((f64::from(usual.drawn_px[0]) - usual.shown_px).abs() <= 4.0);

    // A distant card is drawn larger than it is shown.
    let tiny = CardHeights::at(80.0, [640, 360]);
    assert!(tiny.shown_px < 16.0);
    assert!(tiny.drawn_px[0] >= 64);

    // One that is too large for a single image is drawn in tiles.
    let huge = CardHeights::at(2.5, [8192, 8192]);
    assert!(huge.shown_px > 5000.0);
    assert_eq!(huge.drawn_px.len(), 2);
    assert_eq!(huge.drawn_px[0], 4096);
}

#[test]
fn an_actor_shows_from_any_camera() {
    let mut job = unlit(red("prim.box", [0.0, -50.0, 0.0], [0.01; 3]));
    scene(&mut job)["actors"] = json!([{"id": "plain"}]);

    for camera_m in [
        [0.0, 6.0, 0.0],
        [0.1, 5.0, 1.0],
        [0.0, 0.05, 1.5],
        [0.0, 1.5, 0.3],
        [0.0, 1.0, -2.0],
    ] {
        aim(&mut job, camera_m, [0.0, 1.2, 0.0], 30.0);

        let covered = 640 * 360 - count(&draw(&job, 0), BACKDROP);

        assert!(covered > 1500, "{camera_m:?}");
    }
}
