//! Weave, fringes, grades, paint, haze, thinning ink and see-through surfaces.

use crate::support::*;
use image::RgbaImage;
use serde_json::{Value, json};

/// Unlit and uninked boxes on black, seen along -Z from the origin at 640 pixels to the metre at one metre.
fn boxes(elements: Value) -> Value {
    let mut job = studio(json!([]));
    job["documents"]["style"] =
        json!({"shading": {"model": "flat"}, "line": {"setWeightPx1080": 0}});
    job["documents"]["sets"][0] = json!({"id": "studio", "elements": elements});
    aim(&mut job, [0.0; 3], [0.0, 0.0, -1.0], 36.0);
    job
}

fn slab(id: &str, position_m: [f32; 3], side_m: f32, color: &str) -> Value {
    json!({"id": id, "piece": "prim.box", "positionM": position_m, "sizeM": [side_m, side_m, 0], "color": color})
}

/// The middle of one channel's brightness.
fn centroid(picture: &RgbaImage, channel: usize) -> glam::DVec2 {
    let weighed = picture
        .enumerate_pixels()
        .map(|(x, y, pixel)| glam::dvec3(x.into(), y.into(), 1.0) * f64::from(pixel[channel]));
    let sum: glam::DVec3 = weighed.sum();
    sum.truncate() / sum.z + 0.5
}

#[test]
fn weave_slides_the_whole_picture_within_its_bound() {
    let mut job = boxes(json!([
        slab("a", [-1.5, 0.0, -4.0], 0.3, "#f00"),
        slab("b", [0.0, 2.0, -9.0], 0.7, "#0f0")
    ]));
    let still = draw(&job, 0);
    job["documents"]["style"]["post"] = json!({"weavePx1080": 15});
    let shifts = [0, 7, 19, 50]
        .map(|frame| draw(&job, frame))
        .map(|woven| [0, 1].map(|c| centroid(&woven, c) - centroid(&still, c)));
    assert!(
        shifts
            .iter()
            .all(|[a, b]| a.distance(*b) < 0.4 && a.length() <= 5.2),
        "{shifts:?}"
    );
    assert!(
        shifts
            .windows(2)
            .all(|pair| pair[0][0].distance(pair[1][0]) > 0.3),
        "{shifts:?}"
    );
}

#[test]
fn aberration_moves_red_out_and_blue_in_by_their_share_of_the_corner() {
    let mut job = boxes(json!([slab("a", [1.0, 0.5625, -4.0], 0.2, "#fff")]));
    job["documents"]["style"]["post"] = json!({"chromaticAberrationPx1080": 12});
    let picture = draw(&job, 0);
    // Half way to the corner, at a third of 1080 lines: 2 pixels.
    let outward_px = glam::dvec2(16.0, -9.0).normalize() * 2.0;
    let [red, green, blue] = [0, 1, 2].map(|channel| centroid(&picture, channel));
    assert!(
        (red - green).distance(outward_px) < 0.1 && (green - blue).distance(outward_px) < 0.1,
        "{red} {green} {blue}"
    );
}

#[test]
fn a_lut_file_is_applied_on_both_back_ends_and_counts_toward_the_hash() {
    let folder = tempfile::tempdir().unwrap();
    let (file, mut job) = (
        folder.path().join("look.cube"),
        boxes(json!([slab("a", [0.0, 0.0, -1.0], 9.0, "#c86432")])),
    );
    job["documents"]["style"]["post"] = json!({"grade": {"lut": file}});
    let looks = [
        (
            "LUT_3D_SIZE 2\n0 0 0\n0 0 1\n1 0 0\n1 0 1\n0 1 0\n0 1 1\n1 1 0\n1 1 1",
            [100, 50, 200, 255],
        ),
        (
            "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 1\n1 1 1\n0 0 0",
            [55, 155, 205, 255],
        ),
    ];
    let hashes = looks.map(|(text, expected)| {
        std::fs::write(&file, text).unwrap();
        let player = load(&job);
        assert_eq!(
            [&*CPU, &*WGPU]
                .map(|renderer| draw_on(renderer, &player.evaluate(0).unwrap())[(9, 9)].0),
            [expected; 2]
        );
        player.show().job_sha256
    });
    assert_ne!(hashes[0], hashes[1]);
    std::fs::write(&file, "LUT_3D_SIZE 2\n0 0 0\n0 0").unwrap();
    let error = &errors_in(&job)[0];
    assert_eq!(
        (error.path.as_str(), error.line),
        ("/documents/style/post/grade/lut", Some(3))
    );
}

#[test]
fn haze_hides_by_the_exponential_of_distance_and_takes_the_cast_too() {
    let mut job = boxes(json!([slab("a", [0.0, 0.0, -10.0], 1.0, "#000")]));
    job["documents"]["style"]["atmosphere"] = json!({"color": "#ffffff", "densityPerM": 0.1});
    assert!(draw(&job, 0)[(320, 180)][0].abs_diff(161) <= 2);

    let mut job = studio(json!([{"id": "chief"}]));
    job["documents"]["style"] = json!({"atmosphere": {"color": "#ffffff", "densityPerM": 0.2}});
    let darkest = draw(&job, 0).pixels().map(|pixel| pixel[1]).min().unwrap();
    assert!(
        darkest > 150,
        "every line is 5 metres into the haze: {darkest}"
    );
}

#[test]
fn paint_varies_a_surface_a_little_and_travels_with_it() {
    let mut job = boxes(json!([slab("a", [0.0, 0.0, -4.0], 2.0, "#808080")]));
    job["documents"]["style"]["paint"] = json!({"surfaces": 1});
    scene(&mut job)["elements"] = json!({"a": {"positionM": [{"frame": 0, "value": [0, 0, -4]}, {"frame": 1, "value": [0.5, 0, -4]}]}});
    let (before, after) = (draw(&job, 0), draw(&job, 1));
    let places = || (170..470).flat_map(|x| (30..330).map(move |y| (x, y)));
    let (least, most) = places().fold((255, 0), |(least, most), place| {
        (before[place][0].min(least), before[place][0].max(most))
    });
    assert!(
        (112..124).contains(&least) && (133..144).contains(&most),
        "{least} to {most}"
    );
    assert!(places().all(|(x, y)| before[(x, y)][0].abs_diff(after[(x + 80, y)][0]) <= 1));
}

#[test]
fn set_ink_keeps_its_weight_nearby_and_thins_further_off() {
    let width_px = |distance_m: f32, thins_from_m: f32| {
        let mut job = boxes(json!([slab(
            "a",
            [0.0, 0.0, -distance_m],
            distance_m / 4.0,
            "#000"
        )]));
        job["documents"]["style"]["line"] =
            json!({"setWeightPx1080": 30, "color": "#fff", "setThinsFromM": thins_from_m});
        let picture = draw(&job, 0);
        (0..320)
            .map(|x| f32::from(picture[(x, 180)][0]) / 255.0)
            .sum::<f32>()
            .round()
    };
    assert_eq!(
        [2.0, 7.0, 14.0, 100.0].map(|distance_m| width_px(distance_m, 7.0)),
        [10.0, 10.0, 5.0, 4.0]
    );
    assert_eq!(width_px(100.0, 0.0), 10.0);
}

#[test]
fn see_through_things_are_sorted_by_what_is_behind_what_and_not_by_their_middles() {
    // The small pane is in front of the wide one, though its middle is further from the camera.
    let (wide, small) = (
        slab("wide", [0.0, 0.0, -5.0], 9.0, "#ff000080"),
        slab("small", [2.2, 0.0, -4.8], 0.3, "#0000ff80"),
    );
    for elements in [json!([wide, small]), json!([small, wide])] {
        assert_eq!(draw(&boxes(elements), 0)[(613, 180)].0, [64, 0, 128, 255]);
    }
}

#[test]
fn a_see_through_thing_is_relit() {
    let mut job = boxes(json!([slab("a", [0.0, 0.0, -4.0], 1.0, "#ffffff80")]));
    job["documents"]["style"]["shading"]["model"] = json!("cel");
    job["documents"]["sets"][0]["lighting"] =
        json!([{"id": "day", "key": {"color": "#fff"}}, {"id": "alarm", "key": {"color": "#f00"}}]);
    scene(&mut job)["lighting"] =
        json!([{"frame": 0, "preset": "day"}, {"frame": 1, "preset": "alarm", "blendFrames": 0}]);
    let [day, alarm] = [0, 1].map(|frame| draw(&job, frame)[(320, 180)].0);
    assert!(
        day == [128, 128, 128, 255] && alarm[0] == 128 && alarm[1] < 80,
        "{day:?} {alarm:?}"
    );
}
