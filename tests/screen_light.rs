//! Light that is worked out from the picture's own depths and colours: screen-space ambient
//! occlusion (`ssao`), which darkens corners, and screen-space global illumination (`ssgi`), which
//! bounces colour from one surface onto another.

use crate::support::{CPU, add_element, aim, draw, draw_on, load, pixel_at, scene, studio};
use glam::{IVec3, Vec3};
use image::imageops::crop_imm;
use image::{Rgba, RgbaImage};
use reelwright_draw::Picture;
use reelwright_render::Retained;
use reelwright_util::{Cache, SizePx};
use serde_json::{Value, json};

/// Where the face of the wall is.
const WALL_Z_M: f32 = -2.0;

fn no_passes() -> Value {
    json!({})
}

fn both_passes() -> Value {
    json!({"ssao": {}, "ssgi": {}})
}

/// A pale floor in even light.
fn open_floor(passes: Value) -> Value {
    let mut job = studio(json!([]));
    job["documents"]["style"] = json!({
        "line": {"setWeightPx1080": 0},
        "post": {"grain": 0, "vignette": 0},
        "shadow": {"ground": "none"},
    });
    let set = &mut job["documents"]["sets"][0];
    set["elements"][0]["color"] = json!("#b0b0b0");
    set["lighting"] = json!([{
        "id": "even", "key": {"direction": [0, -1, -1], "color": "#fff", "shadows": false},
    }]);
    scene(&mut job)["passes"] = passes;
    job
}

/// The same floor, where it meets a red wall.
fn corner(passes: Value) -> Value {
    let wall = json!({
        "id": "wall", "piece": "prim.box",
        "positionM": [0, 1, -2.1], "sizeM": [6, 2, 0.2], "color": "#f02010",
    });
    let mut job = open_floor(passes);
    add_element(&mut job, wall);
    aim(&mut job, [0.5, 1.8, 3.5], [0.0, 0.3, -1.0], 30.0);
    job
}

/// What some passes add to the floor's red (x), green (y) and blue (z), at these distances from the
/// wall.
fn floor_changes<const N: usize>(passes: Value, distances_m: [f32; N]) -> [IVec3; N] {
    let frame = load(&corner(passes)).evaluate(0).unwrap();
    let with = draw_on(&CPU, &frame);
    let without = draw(&corner(no_passes()), 0);

    distances_m.map(|distance_m| {
        let point_m = Vec3::Z * (WALL_Z_M + distance_m);
        let color_in = |picture| IVec3::from_slice(&pixel_at(picture, &frame, point_m));
        color_in(&with) - color_in(&without)
    })
}

#[test]
fn an_open_floor_is_unchanged_from_any_angle_and_at_any_size() {
    let strong = json!({"ssao": {"strength": 3}, "ssgi": {"strength": 3}});
    for (height_m, tilt_deg, width) in [
        (0.2, 0, 640),
        (1.8, 0, 1920),
        (1.0, 17, 1280),
        (9.0, -31, 640),
    ] {
        let [without, with] = [no_passes(), strong.clone()].map(|passes| {
            let mut job = open_floor(passes);
            job["documents"]["sets"][0]["elements"][0]["params"] = json!({"tiltDeg": tilt_deg});
            job["output"] = json!({"width": width, "height": width * 9 / 16});
            aim(&mut job, [0.5, height_m, 3.5], [0.0; 3], 30.0);
            draw(&job, 0)
        });

        assert!(with == without, "from {height_m} m");
    }
}

#[test]
fn a_corner_is_darkened_in_the_shadows_hue_as_far_as_the_settings_say() {
    let [near, middle, far] = floor_changes(json!({"ssao": {}}), [0.08, 0.3, 0.7]);
    assert!(near.y < -15, "{near}");
    assert!(near.y < middle.y && middle.y < 0, "{near} {middle}");
    assert_eq!(far, IVec3::ZERO);
    assert!(near.z > near.y, "it is tinted, not grey: {near}");

    let [far_with_wide_radius] = floor_changes(json!({"ssao": {"radiusM": 1.5}}), [0.7]);
    assert!(far_with_wide_radius.y < 0);

    for settings in [json!({"strength": 0.4}), json!({"bias": 0.6})] {
        let [weaker] = floor_changes(json!({"ssao": settings}), [0.08]);
        assert!(weaker.y > near.y + 4, "{settings}");
    }
}

#[test]
fn a_red_wall_tints_the_floor() {
    let [near, far] = floor_changes(json!({"ssgi": {}}), [0.2, 1.8]);
    assert!(near.x > 15 && near.y <= 1 && near.z <= 1, "{near}");
    assert_eq!(far, IVec3::ZERO);

    let [weaker] = floor_changes(json!({"ssgi": {"strength": 0.4}}), [0.2]);
    assert!(weaker.x < near.x - 5);

    let [far_with_wide_radius] = floor_changes(json!({"ssgi": {"radiusM": 4}}), [1.8]);
    assert!(far_with_wide_radius.x > 0);
}

/// How many pixels differ between two pictures, in the 3×3 block round one.
fn differing_around(first: &RgbaImage, second: &RgbaImage, x: u32, y: u32) -> u32 {
    let mut count = 0;
    for column in x - 1..=x + 1 {
        for row in y - 1..=y + 1 {
            count += u32::from(first[(column, row)] != second[(column, row)]);
        }
    }
    count
}

/// A *card* is the flat drawing of a character.
#[test]
fn a_card_has_no_halo_and_takes_no_shade() {
    let [empty_plain, empty_shaded] =
        [no_passes(), both_passes()].map(|passes| draw(&corner(passes), 0));
    let [plain, shaded] = [no_passes(), both_passes()].map(|passes| {
        let mut job = corner(passes);
        scene(&mut job)["actors"] = json!([{"id": "otto", "positionM": [0, 0, -1.7]}]);
        draw(&job, 0)
    });

    // Pixels on the card's edge are a blend of the card and the set, and are passed over.
    let mut unshaded_on_card = 0;
    for x in 1..639 {
        for y in 1..359 {
            let place = (x, y);
            match differing_around(&plain, &empty_plain, x, y) {
                0 => assert_eq!(
                    shaded[place], empty_shaded[place],
                    "off the card, at {place:?}"
                ),
                9 => unshaded_on_card += u32::from(shaded[place] == plain[place]),
                _ => {}
            }
        }
    }
    assert!(unshaded_on_card > 2500, "{unshaded_on_card}");
}

/// The largest difference in red, green or blue.
fn color_step(first: Rgba<u8>, second: Rgba<u8>) -> u8 {
    let steps = (0..3).map(|channel| first[channel].abs_diff(second[channel]));
    steps.max().unwrap()
}

#[test]
fn shade_does_not_crawl_as_the_camera_slides_along_a_wall() {
    // Nothing in view changes but for the two ends of the wall, which are cropped off.
    let [before, after] = [0.0, 0.013].map(|x_m| {
        let mut job = corner(both_passes());
        aim(&mut job, [x_m, 1.8, 3.5], [x_m, 0.3, -1.0], 30.0);
        crop_imm(&draw(&job, 0), 300, 60, 40, 240).to_image()
    });

    for (x, y, &pixel) in before.enumerate_pixels() {
        assert!(color_step(pixel, after[(x, y)]) <= 1, "at {x}, {y}");
        // Nor is there a pattern along the wall, which a turning camera would drag over the set.
        if x > 0 {
            assert!(color_step(pixel, before[(x - 1, y)]) <= 2, "at {x}, {y}");
        }
    }
}

#[test]
fn under_a_locked_camera_it_is_found_once() {
    let mut job = corner(both_passes());
    scene(&mut job)["actors"] = json!([{"id": "otto"}]);
    let player = load(&job);
    let no_cache = Cache::new(0);
    let mut retained = Retained::default();
    let mut picture = Picture::transparent(SizePx::new(0, 0));

    // A layer that is kept from an earlier frame has nothing to draw.
    let mut reused_counts = Vec::new();
    for frame in [0, 10] {
        let draw_list = player.evaluate(frame).unwrap();
        let layers = retained.lower(&draw_list);
        CPU.draw(&draw_list, &no_cache, &mut retained, &mut picture)
            .unwrap();
        let reused = layers.iter().filter(|layer| layer.batches.is_empty());
        reused_counts.push(reused.count());
    }

    assert_eq!(reused_counts, [0, 3]);
    let samples = picture.pixels.iter().flat_map(|pixel| pixel.straight().0);
    assert!(samples.eq(draw(&job, 10).into_raw()));
}
