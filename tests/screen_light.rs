//! Occlusion and bounce that are found from the picture.

use crate::support::*;
use glam::Vec3;
use image::RgbaImage;
use serde_json::{Value, json};

/// A pale floor and a red wall, in even light.
fn corner(passes: Value) -> Value {
    let mut job = studio(json!([]));
    job["documents"]["style"] = json!({"line": {"setWeightPx1080": 0}, "post": {"grain": 0, "vignette": 0}, "shadow": {"ground": "none"}});
    job["documents"]["sets"][0]["elements"][0]["color"] = json!("#b0b0b0");
    job["documents"]["sets"][0]["lighting"] = json!([{"id": "even", "key": {"direction": [0, -1, -1], "color": "#fff", "shadows": false}}]);
    add_element(
        &mut job,
        json!({"id": "wall", "piece": "prim.box", "positionM": [0, 1, -2.1], "sizeM": [6, 2, 0.2], "color": "#f02010"}),
    );
    aim(&mut job, [0.5, 1.8, 3.5], [0.0, 0.3, -1.0], 30.0);
    scene(&mut job)["passes"] = passes;
    job
}

/// What a pass adds to the floor, at some distances from the wall.
fn changes<const N: usize>(passes: Value, distances_m: [f32; N]) -> [[i32; 3]; N] {
    let frame = load(&corner(passes)).evaluate(0).unwrap();
    let (off, on) = (draw(&corner(json!({})), 0), draw_on(&CPU, &frame));
    distances_m.map(|distance_m| {
        let [before, after] =
            [&off, &on].map(|picture| pixel_at(picture, &frame, Vec3::Z * (distance_m - 2.0)));
        [0, 1, 2].map(|channel| after[channel] - before[channel])
    })
}

#[test]
fn an_open_floor_is_unchanged_from_any_angle_and_at_any_size() {
    for (height_m, tilt_deg, width) in [
        (0.2, 0, 640),
        (1.8, 0, 1920),
        (1.0, 17, 1280),
        (9.0, -31, 640),
    ] {
        let [off, on] = [
            json!({}),
            json!({"ssao": {"strength": 3}, "ssgi": {"strength": 3}}),
        ]
        .map(|passes| {
            let mut job = corner(passes);
            job["documents"]["sets"][0]["elements"]
                .as_array_mut()
                .unwrap()
                .pop();
            job["documents"]["sets"][0]["elements"][0]["params"] = json!({"tiltDeg": tilt_deg});
            job["output"] = json!({"width": width, "height": width * 9 / 16});
            aim(&mut job, [0.5, height_m, 3.5], [0.0; 3], 30.0);
            draw(&job, 0)
        });
        assert!(off == on, "from {height_m} m");
    }
}

#[test]
fn a_corner_is_darkened_in_the_shadows_hue_as_far_as_the_settings_say() {
    let [near, middle, far] = changes(json!({"ssao": {}}), [0.08, 0.3, 0.7]);
    assert!(
        near[1] < -15 && near[1] < middle[1] && middle[1] < 0 && far == [0; 3],
        "{near:?} {middle:?}"
    );
    assert!(near[2] > near[1], "it is tinted, not grey: {near:?}");
    assert!(changes(json!({"ssao": {"radiusM": 1.5}}), [0.7])[0][1] < 0);
    for weaker in [json!({"strength": 0.4}), json!({"bias": 0.6})] {
        assert!(
            changes(json!({"ssao": weaker}), [0.08])[0][1] > near[1] + 4,
            "{weaker}"
        );
    }
}

#[test]
fn a_red_wall_tints_the_floor() {
    let [near, far] = changes(json!({"ssgi": {}}), [0.2, 1.8]);
    assert!(
        near[0] > 15 && near[1] <= 1 && near[2] <= 1 && far == [0; 3],
        "{near:?} {far:?}"
    );
    assert!(changes(json!({"ssgi": {"strength": 0.4}}), [0.2])[0][0] < near[0] - 5);
    assert!(changes(json!({"ssgi": {"radiusM": 4}}), [1.8])[0][0] > 0);
}

#[test]
fn a_card_has_no_halo_and_takes_no_shade() {
    let picture = |passes: Value, actors: Value| {
        let mut job = corner(passes);
        scene(&mut job)["actors"] = actors;
        draw(&job, 0)
    };
    let (both, otto) = (
        json!({"ssao": {}, "ssgi": {}}),
        json!([{"id": "otto", "positionM": [0, 0, -1.7]}]),
    );
    let [empty_off, empty_on] = [json!({}), both.clone()].map(|passes| picture(passes, json!([])));
    let [off, on] = [json!({}), both].map(|passes| picture(passes, otto.clone()));
    let is_card = |x: u32, y: u32| off[(x, y)] != empty_off[(x, y)];
    let mut within = 0;
    for (x, y) in (1..639).flat_map(|x| (1..359).map(move |y| (x, y))) {
        match (0..9)
            .filter(|step| is_card(x + step % 3 - 1, y + step / 3 - 1))
            .count()
        {
            0 => assert_eq!(on[(x, y)], empty_on[(x, y)], "beside the card, at {x}, {y}"),
            9 => within += u32::from(on[(x, y)] == off[(x, y)]),
            _ => {}
        }
    }
    assert!(within > 2500, "{within}");
}

#[test]
fn shade_does_not_crawl_as_the_camera_slides_along_a_wall() {
    // Nothing in view changes but for the two ends of the wall, so neither should its shade.
    let middle = |step: u32| -> RgbaImage {
        let (mut job, x_m) = (corner(json!({"ssao": {}, "ssgi": {}})), step as f32 * 0.013);
        aim(&mut job, [x_m, 1.8, 3.5], [x_m, 0.3, -1.0], 30.0);
        image::imageops::crop_imm(&draw(&job, 0), 300, 60, 40, 240).to_image()
    };
    let (first, later) = (middle(0), middle(1));
    let step = |a: &image::Rgba<u8>, b: &image::Rgba<u8>| {
        (0..3)
            .map(|channel| a[channel].abs_diff(b[channel]))
            .max()
            .unwrap()
    };
    assert!(
        first
            .pixels()
            .zip(later.pixels())
            .all(|(a, b)| step(a, b) <= 1)
    );
    // Nor is there a pattern along it, which a turning camera would drag over the set.
    assert!(first.rows().all(|row| {
        row.collect::<Vec<_>>()
            .windows(2)
            .all(|pair| step(pair[0], pair[1]) <= 2)
    }));
}

#[test]
fn under_a_locked_camera_it_is_found_once() {
    let mut job = corner(json!({"ssao": {}, "ssgi": {}}));
    scene(&mut job)["actors"] = json!([{"id": "otto"}]);
    let (player, mut held) = (load(&job), reelwright_raster::Held::default());
    let mut picture = reelwright_draw::Picture::clear(reelwright_util::SizePx::new(0, 0));
    let empty_layers = [0, 10].map(|frame| {
        let layers =
            reelwright_draw::lower::lower(&player.evaluate(frame).unwrap(), |name, digest| {
                held.has(name, digest)
            });
        CPU.draw_layers(&layers, &mut held, &mut picture).unwrap();
        layers
            .iter()
            .filter(|layer| layer.batches.is_empty())
            .count()
    });
    assert_eq!(empty_layers, [0, 3]);
    assert!(
        picture
            .pixels
            .iter()
            .flat_map(|pixel| pixel.straight().0)
            .eq(draw(&job, 10).into_raw())
    );
}
