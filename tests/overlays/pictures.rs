//! How an overlay's colours, images and text are drawn, checked by arithmetic on the pixels.
//!
//! A timeline's *ops* draw, set, animate and erase named *layers*, each of which stays until it is
//! erased.

use super::jobs::{BACKDROP, of_layers, with_ops};
use crate::support::{CPU, WGPU, draw, draw_on, load, scene};
use glam::vec2;
use image::{DynamicImage, Rgba, RgbaImage};
use serde_json::{Value, json};
use std::path::Path;

/// The first frame of a job of these ops, which both back ends must agree on.
fn picture_of_ops(ops: Value) -> RgbaImage {
    let frame = load(&with_ops(ops)).evaluate(0).unwrap();
    let on_cpu = draw_on(&CPU, &frame);
    let on_gpu = draw_on(&WGPU, &frame);

    let samples = on_cpu.iter().zip(on_gpu.iter());
    let differing = samples.filter(|(cpu, gpu)| cpu.abs_diff(**gpu) > 2);
    assert!(differing.count() < 40);
    on_cpu
}

/// The picture of one layer, which is drawn with these fields.
fn picture_of_layer(mut fields: Value) -> RgbaImage {
    fields["op"] = json!("draw");
    fields["layer"] = json!("a");
    picture_of_ops(json!([fields]))
}

/// The first and last columns and rows in which a picture is not the backdrop.
#[derive(Debug, PartialEq)]
struct Bounds {
    left: u32,
    top: u32,
    right: u32,
    bottom: u32,
}

impl Bounds {
    fn new([left, top]: [u32; 2], [right, bottom]: [u32; 2]) -> Bounds {
        Bounds {
            left,
            top,
            right,
            bottom,
        }
    }

    fn of(picture: &RgbaImage) -> Bounds {
        let mut bounds = Bounds::new([u32::MAX; 2], [0; 2]);
        for (x, y, pixel) in picture.enumerate_pixels() {
            if pixel.0 != BACKDROP {
                bounds.left = bounds.left.min(x);
                bounds.top = bounds.top.min(y);
                bounds.right = bounds.right.max(x);
                bounds.bottom = bounds.bottom.max(y);
            }
        }
        bounds
    }
}

fn save_without_alpha(image: &RgbaImage, file: &Path) {
    let opaque = DynamicImage::from(image.clone()).to_rgb8();
    opaque.save(file).unwrap();
}

#[test]
fn each_blend_gives_what_arithmetic_says() {
    // An outlined letter is blended as one, by another path than a plain colour is.
    let plain = json!({"rect": [0.25, 0, 0.5, 1]});
    let letter = json!({
        "text": "I", "sizePx1080": 1000, "outline": {"color": "#ff8000", "widthPx1080": 150},
    });

    for (blend, alpha, expected) in [
        ("normal", 1.0, [255, 128, 0]),
        ("normal", 0.5, [160, 128, 96]),
        ("add", 1.0, [255, 255, 192]),
        ("multiply", 1.0, [64, 64, 0]),
        ("multiply", 0.5, [64, 96, 96]),
        ("screen", 1.0, [255, 192, 192]),
    ] {
        for mut layer in [plain.clone(), letter.clone()] {
            layer["color"] = json!("#ff8000");
            layer["blend"] = json!(blend);
            layer["alpha"] = json!(alpha);

            let picture = picture_of_layer(layer.clone());

            let found = picture[(100, 50)];
            let is_right = (0..3).all(|channel| found[channel].abs_diff(expected[channel]) <= 1);
            assert!(is_right, "{layer}: {found:?}");
            assert_eq!(picture[(10, 50)].0, BACKDROP);
        }
    }
}

#[test]
fn an_image_is_cut_fitted_turned_and_tinted() {
    // The sheet has two square cells: a red one, and then a white one.
    let folder = tempfile::tempdir().unwrap();
    let png = folder.path().join("sheet.png");
    let jpeg = folder.path().join("sheet.jpg");
    let cell_colors = [[255, 0, 0, 255], [255, 255, 255, 255]];
    let sheet = RgbaImage::from_fn(32, 16, |x, _| Rgba(cell_colors[x as usize / 16]));
    sheet.save(&png).unwrap();
    save_without_alpha(&sheet, &jpeg);

    let [cut_by_pixels, cut_by_shares] = [json!([16, 0, 16, 16]), json!([0.5, 0, 0.5, 1])]
        .map(|rect| picture_of_layer(json!({"image": png, "sourceRect": rect, "tint": "#00ff80"})));
    assert_eq!(Bounds::of(&cut_by_pixels), Bounds::new([50, 0], [149, 99]));
    assert_eq!(cut_by_pixels[(50, 50)].0, [0, 255, 128, 255]);
    assert!(cut_by_shares == cut_by_pixels);

    for (fit, expected) in [
        ("contain", Bounds::new([20, 30], [99, 69])),
        ("cover", Bounds::new([20, 10], [99, 89])),
        ("stretch", Bounds::new([20, 10], [99, 89])),
    ] {
        let layer = json!({"image": png, "fit": fit, "rect": [0.1, 0.1, 0.4, 0.8]});
        assert_eq!(Bounds::of(&picture_of_layer(layer)), expected, "{fit}");
    }

    let turned = picture_of_layer(json!({"image": jpeg, "rotationDeg": 90, "scale": 0.4}));
    assert_eq!(Bounds::of(&turned), Bounds::new([80, 10], [119, 89]));
    assert!(
        turned[(100, 20)][1] < 30 && turned[(100, 80)][1] > 225,
        "it turns clockwise, so its left is on top"
    );
}

/// A pink disc on pure green, with an edge that is blurred over 3 pixels.
fn disc_on_green_screen() -> RgbaImage {
    RgbaImage::from_fn(200, 100, |x, y| {
        let from_centre_px = vec2(x as f32 - 100.0, y as f32 - 50.0).length();
        let coverage = ((40.0 - from_centre_px) / 3.0).clamp(0.0, 1.0);
        let red = 230.0 * coverage;
        let green = 255.0 - 215.0 * coverage;
        let blue = 120.0 * coverage;
        Rgba([red as u8, green as u8, blue as u8, 255])
    })
}

#[test]
fn a_keyed_image_has_a_soft_edge_and_no_green_fringe() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["disc.png", "disc.jpg"] {
        let file = folder.path().join(name);
        save_without_alpha(&disc_on_green_screen(), &file);

        let keyed = picture_of_ops(json!([
            {"op": "draw", "layer": "black", "color": "#000"},
            {"op": "draw", "layer": "disc", "image": file, "chromaKey": "#00ff00"},
        ]));

        for &Rgba([red, green, blue, _]) in keyed.pixels() {
            let excess_green = green.saturating_sub(red.max(blue));
            assert!(excess_green <= 2, "{name}: {excess_green}");
        }
        let soft_edge = keyed.pixels().filter(|pixel| (40..190).contains(&pixel[0]));
        assert!(soft_edge.count() > 200, "{name}");
        assert!(keyed[(100, 50)][0] > 220, "{name}");
        assert_eq!(keyed[(5, 5)].0, [0, 0, 0, 255], "{name}");
    }
}

/// The picture of a layer of text that is 20 pixels in size.
fn picture_of_text(mut fields: Value) -> RgbaImage {
    fields["sizePx1080"] = json!(216);
    picture_of_layer(fields)
}

#[test]
fn text_is_wrapped_aligned_and_outlined_in_any_font() {
    let bounds_of = |fields: Value| Bounds::of(&picture_of_text(fields));

    let [left_aligned, centred, right_aligned] =
        ["left", "center", "right"].map(|align| bounds_of(json!({"text": "HOH", "align": align})));
    assert!(left_aligned.left < 4);
    assert!(right_aligned.right > 195);
    assert!(
        (centred.left + centred.right).abs_diff(199) < 3,
        "{centred:?}"
    );
    assert!(
        (centred.top + centred.bottom).abs_diff(99) < 3,
        "{centred:?}"
    );
    assert!(bounds_of(json!({"text": "HOH", "verticalAlign": "top"})).top < 10);

    let [wrapped, broken_by_hand] = ["HOH HOH HOH", "HOH\nHOH\nHOH"]
        .map(|text| picture_of_text(json!({"text": text, "rect": [0, 0, 0.3, 1]})));
    assert!(wrapped == broken_by_hand);
    assert!(Bounds::of(&wrapped).right < 60);

    let outlined = bounds_of(json!({"text": "HOH", "outline": {"widthPx1080": 54}}));
    assert_eq!(outlined.left + 5, centred.left);
    assert_eq!(outlined.right - 5, centred.right);

    assert!(bounds_of(json!({"text": "HÖH"})).top < centred.top);

    let built_in_font = "crates/text/font/ComicNeue-Bold.otf";
    assert_eq!(
        bounds_of(json!({"text": "HOH", "font": built_in_font})),
        centred
    );
}

#[test]
fn subtitles_follow_the_speech_or_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let srt = folder.path().join("a.srt");
    let vtt = folder.path().join("a.vtt");
    std::fs::write(
        &srt,
        "\u{feff}1\r\n00:00:00,500 --> 00:00:01,000\r\nTea?\r\n",
    )
    .unwrap();
    std::fs::write(&vtt, "WEBVTT\n\n00:00.500 --> 00:01.000\n<v Otto>Tea?\n").unwrap();

    for source in [json!("speech"), json!(srt), json!(vtt)] {
        // A file's times count from its op, so that all three sources give frames 22 to 33.
        let op = json!({"frame": 10, "op": "draw", "layer": "words", "subtitles": source});
        let mut job = with_ops(json!([op]));
        job["documents"]["characters"] = json!([{"id": "x"}]);
        scene(&mut job)["actors"] = json!([{
            "id": "x", "visible": false, "allow": ["staging.speaker_off_screen"],
            "speech": [{"startFrame": 22, "frames": 12, "text": "Tea?"}],
        }]);

        let player = load(&job);

        for (frame, text) in [(21, ""), (22, "Tea?"), (33, "Tea?"), (34, "")] {
            assert_eq!(of_layers(&player, frame, "text"), json!([text]), "{source}");
        }
        assert!((85..96).contains(&Bounds::of(&draw(&job, 22)).top));
        assert!(draw(&job, 21).pixels().all(|pixel| pixel.0 == BACKDROP));
    }
}
