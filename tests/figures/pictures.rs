//! What a 3D figure looks like: its face, its light and its shadow.
//!
//! A character is drawn either as a *card*, which is flat art that faces the camera, or as a
//! *figure*, which is a 3D model. Its rig says which. Both show the same pose.

use super::jobs::{alone, in_3d};
use crate::support::{CPU, actor, aim, draw, draw_on, inspect, load};
use glam::{Vec2, Vec3};
use image::RgbaImage;
use reelwright_player::Sheet;
use reelwright_util::Srgba;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

// The colours by which things are found in an unlit picture.
const MOUTH_INSIDE: u32 = 0x4d1626;
const TEETH: u32 = 0xfffaf0;
const TONGUE: u32 = 0xe56a76;
const CREAM: u32 = 0xfff4d8;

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
    let face = close_up(json!({
        "expression": expression, "acting": 0, "visemes": [{"frame": 0, "value": "B"}],
    }));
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
