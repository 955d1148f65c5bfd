//! The finishing touches on a picture: gate weave, chromatic aberration, colour grades, painted
//! surfaces, haze, ink that thins with distance, and translucent surfaces.

use crate::support::{CPU, WGPU, aim, draw, draw_on, errors_in, load, scene, studio};
use glam::{DVec2, dvec2};
use image::RgbaImage;
use serde_json::{Value, json};

const RED: usize = 0;
const GREEN: usize = 1;
const BLUE: usize = 2;

/// Unlit elements with no outlines, on black. They are seen along -Z from the origin, so that one
/// metre spans 640 pixels at a distance of one metre.
fn unlit(elements: Value) -> Value {
    let mut job = studio(json!([]));
    job["documents"]["style"] =
        json!({"shading": {"model": "flat"}, "line": {"setWeightPx1080": 0}});
    job["documents"]["sets"][0] = json!({"id": "studio", "elements": elements});
    aim(&mut job, [0.0; 3], [0.0, 0.0, -1.0], 36.0);
    job
}

/// A flat square that faces the camera.
fn square(id: &str, position_m: [f32; 3], side_m: f32, color: &str) -> Value {
    json!({
        "id": id, "piece": "prim.box",
        "positionM": position_m, "sizeM": [side_m, side_m, 0], "color": color,
    })
}

/// The centre of one channel's brightness.
fn centroid_px(picture: &RgbaImage, channel: usize) -> DVec2 {
    let mut weighted_sum = DVec2::ZERO;
    let mut total = 0.0;
    for (x, y, pixel) in picture.enumerate_pixels() {
        let brightness = f64::from(pixel[channel]);
        weighted_sum += dvec2(x.into(), y.into()) * brightness;
        total += brightness;
    }
    weighted_sum / total + 0.5
}

/// *Weave* is the wander of film in a projector's gate.
#[test]
fn weave_slides_the_whole_picture_within_its_bound() {
    let near = square("a", [-1.5, 0.0, -4.0], 0.3, "#f00");
    let far = square("b", [0.0, 2.0, -9.0], 0.7, "#0f0");
    let mut job = unlit(json!([near, far]));
    let steady = draw(&job, 0);
    job["documents"]["style"]["post"] = json!({"weavePx1080": 15});

    let mut shifts_px = Vec::new();
    for frame in [0, 7, 19, 50] {
        let picture = draw(&job, frame);
        let [near_px, far_px] = [RED, GREEN]
            .map(|channel| centroid_px(&picture, channel) - centroid_px(&steady, channel));

        assert!(near_px.distance(far_px) < 0.4, "{near_px} {far_px}");
        assert!(near_px.length() <= 5.2, "{near_px}");
        shifts_px.push(near_px);
    }

    for pair in shifts_px.windows(2) {
        assert!(pair[0].distance(pair[1]) > 0.3, "{shifts_px:?}");
    }
}

#[test]
fn aberration_moves_red_out_and_blue_in_by_their_share_of_the_corner() {
    let mut job = unlit(json!([square("a", [1.0, 0.5625, -4.0], 0.2, "#fff")]));
    job["documents"]["style"]["post"] = json!({"chromaticAberrationPx1080": 12});

    let picture = draw(&job, 0);

    // The square is half way to the corner, and the picture has a third of 1080 lines: 12 / 2 / 3.
    let outward_px = dvec2(16.0, -9.0).normalize() * 2.0;
    let [red, green, blue] = [RED, GREEN, BLUE].map(|channel| centroid_px(&picture, channel));
    assert!((red - green).distance(outward_px) < 0.1, "{red} {green}");
    assert!((green - blue).distance(outward_px) < 0.1, "{green} {blue}");
}

#[test]
fn a_lut_file_is_applied_on_both_back_ends_and_counts_toward_the_hash() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("look.cube");
    let mut job = unlit(json!([square("a", [0.0, 0.0, -1.0], 9.0, "#c86432")]));
    job["documents"]["style"]["post"] = json!({"grade": {"lut": file}});
    let rotates_channels = "LUT_3D_SIZE 2\n0 0 0\n0 0 1\n1 0 0\n1 0 1\n0 1 0\n0 1 1\n1 1 0\n1 1 1";
    let inverts = "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 1\n1 1 1\n0 0 0";

    let mut hashes = Vec::new();
    for (lut, expected) in [
        (rotates_channels, [100, 50, 200, 255]),
        (inverts, [55, 155, 205, 255]),
    ] {
        std::fs::write(&file, lut).unwrap();
        let player = load(&job);
        let frame = player.evaluate(0).unwrap();

        assert_eq!(draw_on(&CPU, &frame)[(9, 9)].0, expected);
        assert_eq!(draw_on(&WGPU, &frame)[(9, 9)].0, expected);
        hashes.push(player.show().job_sha256);
    }
    assert_ne!(hashes[0], hashes[1]);

    // A fault is reported at its line of the LUT.
    std::fs::write(&file, "LUT_3D_SIZE 2\n0 0 0\n0 0").unwrap();
    let error = &errors_in(&job)[0];
    assert_eq!(error.path, "/documents/style/post/grade/lut");
    assert_eq!(error.line, Some(3));
}

#[test]
fn haze_hides_by_the_exponential_of_distance_and_takes_the_cast_too() {
    let mut job = unlit(json!([square("a", [0.0, 0.0, -10.0], 1.0, "#000")]));
    job["documents"]["style"]["atmosphere"] = json!({"color": "#ffffff", "densityPerM": 0.1});
    // 255 × (1 - exp(-0.1 × 10)) is 161.
    assert!(draw(&job, 0)[(320, 180)][RED].abs_diff(161) <= 2);

    let mut job = studio(json!([{"id": "chief"}]));
    job["documents"]["style"] = json!({
        "atmosphere": {"color": "#ffffff", "densityPerM": 0.2},
        "shadow": {"ground": "blob"},
    });
    let picture = draw(&job, 0);
    let darkest = picture.pixels().map(|pixel| pixel[GREEN]).min().unwrap();
    assert!(
        darkest > 150,
        "every line is 5 metres into the haze: {darkest}"
    );
}

#[test]
fn paint_varies_a_surface_a_little_and_travels_with_it() {
    let mut job = unlit(json!([square("a", [0.0, 0.0, -4.0], 2.0, "#808080")]));
    job["documents"]["style"]["paint"] = json!({"surfaces": 1});
    // Half a metre is 80 pixels at this distance.
    let slide = json!([{"frame": 0, "value": [0, 0, -4]}, {"frame": 1, "value": [0.5, 0, -4]}]);
    scene(&mut job)["elements"] = json!({"a": {"positionM": slide}});

    let before = draw(&job, 0);
    let after = draw(&job, 1);

    let mut darkest = u8::MAX;
    let mut lightest = u8::MIN;
    for x in 170..470 {
        for y in 30..330 {
            let level = before[(x, y)][RED];
            assert!(level.abs_diff(after[(x + 80, y)][RED]) <= 1, "at {x}, {y}");
            darkest = darkest.min(level);
            lightest = lightest.max(level);
        }
    }
    assert!((112..124).contains(&darkest), "{darkest}");
    assert!((133..144).contains(&lightest), "{lightest}");
}

/// The width of the white outline on the left of a black square.
fn ink_width_px(distance_m: f32, thins_from_m: f32) -> f32 {
    let black = square("a", [0.0, 0.0, -distance_m], distance_m / 4.0, "#000");
    let mut job = unlit(json!([black]));
    job["documents"]["style"]["line"] =
        json!({"setWeightPx1080": 30, "color": "#fff", "setThinsFromM": thins_from_m});

    let picture = draw(&job, 0);
    let coverage = (0..320).map(|x| f32::from(picture[(x, 180)][RED]) / 255.0);
    coverage.sum::<f32>().round()
}

#[test]
fn set_ink_keeps_its_weight_nearby_and_thins_further_off() {
    let widths_px = [2.0, 7.0, 14.0, 100.0].map(|distance_m| ink_width_px(distance_m, 7.0));

    assert_eq!(widths_px, [10.0, 10.0, 5.0, 4.0]);
    assert_eq!(ink_width_px(100.0, 0.0), 10.0, "0 turns thinning off");
}

#[test]
fn see_through_things_are_sorted_by_what_is_behind_what_and_not_by_their_middles() {
    // The small pane is in front of the wide one, though its middle is further from the camera.
    let wide = square("wide", [0.0, 0.0, -5.0], 9.0, "#ff000080");
    let small = square("small", [2.2, 0.0, -4.8], 0.3, "#0000ff80");

    for elements in [json!([wide, small]), json!([small, wide])] {
        let picture = draw(&unlit(elements), 0);

        assert_eq!(picture[(613, 180)].0, [64, 0, 128, 255]);
    }
}

#[test]
fn a_see_through_thing_is_relit() {
    let mut job = unlit(json!([square("a", [0.0, 0.0, -4.0], 1.0, "#ffffff80")]));
    job["documents"]["style"]["shading"]["model"] = json!("cel");
    job["documents"]["sets"][0]["lighting"] =
        json!([{"id": "day", "key": {"color": "#fff"}}, {"id": "alarm", "key": {"color": "#f00"}}]);
    scene(&mut job)["lighting"] =
        json!([{"frame": 0, "preset": "day"}, {"frame": 1, "preset": "alarm", "blendFrames": 0}]);

    let [day, alarm] = [0, 1].map(|frame| draw(&job, frame)[(320, 180)].0);

    assert_eq!(day, [128, 128, 128, 255]);
    assert!(alarm[RED] == 128 && alarm[GREEN] < 80, "{alarm:?}");
}
