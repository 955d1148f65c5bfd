//! Colour profiles, orientation, animated images, and fades over a clear background.

use super::jobs::*;
use crate::movies::run_tool;
use crate::outside::load_at;
use crate::support::{add_element, scene};
use crate::work_folder::WorkFolder;
use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ImageEncoder, Rgb, RgbImage};
use moxcms::ColorProfile;
use serde_json::json;

const MIDDLE: (u32, u32) = (160, 90);
const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn write_swatch(mut encoder: impl ImageEncoder, color: [u8; 3], profile: Vec<u8>) {
    encoder.set_icc_profile(profile).unwrap();
    let swatch = RgbImage::from_pixel(16, 16, Rgb(color));
    swatch.write_with_encoder(encoder).unwrap();
}

fn in_svg(content: &str) -> Vec<u8> {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{content}</svg>"#).into()
}

fn embedded_in_svg(file: &[u8]) -> Vec<u8> {
    let data = BASE64_STANDARD.encode(file);
    in_svg(&format!(
        r#"<image width="9" height="9" href="data:;base64,{data}"/>"#
    ))
}

fn shown(file: &[u8]) -> image::RgbaImage {
    let job = with_layer(json!({"image": "a"}));
    picture(&load_clean(&folder_with("a", file), &job), 0)
}

/// The expected colours are those of Little CMS.
#[test]
fn an_embedded_profile_is_converted_to_srgb() {
    let mut png = Vec::new();
    let display_p3 = ColorProfile::new_display_p3().encode().unwrap();
    write_swatch(PngEncoder::new(&mut png), [200, 80, 60], display_p3);
    let mut jpeg = Vec::new();
    let adobe_rgb = ColorProfile::new_adobe_rgb().encode().unwrap();
    write_swatch(
        JpegEncoder::new_with_quality(&mut jpeg, 100),
        [120, 180, 80],
        adobe_rgb,
    );

    assert_color(&shown(&png), MIDDLE, [216, 69, 50]);
    assert_color(&shown(&embedded_in_svg(&png)), MIDDLE, [216, 69, 50]);
    assert_color(&shown(&jpeg), MIDDLE, [81, 181, 70]);
}

#[test]
fn a_profile_that_cannot_be_applied_is_named() {
    let mut png = Vec::new();
    write_swatch(PngEncoder::new(&mut png), RED, vec![7; 200]);
    let job = with_layer(json!({"image": "a"}));
    assert_warns(&folder_with("a", png), &job, "colour profile");
}

#[test]
fn an_svg_colour_of_newer_css_is_converted_and_one_that_cannot_be_read_is_named() {
    let square = |style: &str| in_svg(&format!(r#"<rect width="9" height="9" style="{style}"/>"#));
    let wide_gamut = square("fill:#000;fill:color(display-p3 0.7843 0.3137 0.2353)");
    assert_color(&shown(&wide_gamut), MIDDLE, [216, 69, 50]);

    let folder = folder_with("a", square("fill:red;fill:var(--ink)"));
    let job = with_layer(json!({"image": "a"}));
    assert_warns(&folder, &job, "var(--ink)");
    let player = load_at(&folder, &job).unwrap();
    assert_color(&picture(&player, 0), MIDDLE, RED);
}

#[test]
fn what_an_svg_cannot_show_is_named() {
    let cases = [
        ("<foreignObject/>", "`foreignObject`"),
        (
            r#"<rect><animate attributeName="x" fill="freeze"/></rect>"#,
            "animation",
        ),
    ];
    for (content, words) in cases {
        let job = with_layer(json!({"image": "a"}));
        assert_warns(&folder_with("a", in_svg(content)), &job, words);
    }
}

#[test]
fn a_photograph_is_upright_alone_and_in_an_svg() {
    // A big-endian TIFF header, and one entry: the orientation is 6, a quarter turn clockwise.
    let exif = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut jpeg = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut jpeg, 100);
    encoder.set_exif_metadata(exif.into()).unwrap();
    let on_its_side = RgbImage::from_fn(64, 32, |x, _| Rgb(if x < 32 { RED } else { BLUE }));
    on_its_side.write_with_encoder(encoder).unwrap();

    for file in [embedded_in_svg(&jpeg), jpeg] {
        let drawn = shown(&file);
        assert_color(&drawn, (160, 40), RED);
        assert_color(&drawn, (160, 140), BLUE);
    }
}

#[test]
fn an_animated_image_plays_on_a_layer_from_its_op_and_on_a_decal() {
    let folder = WorkFolder::with_empty_job();
    for (index, color) in [RED, BLUE].into_iter().enumerate() {
        let frame = RgbImage::from_pixel(16, 16, Rgb(color));
        frame.save(folder.path(&format!("{index}.png"))).unwrap();
    }
    let palette = "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse";
    // Each with what it shows when its first play is over.
    let formats = [
        (format!("{palette} -loop 0 a.gif"), RED),
        (format!("{palette} -loop -1 b.gif"), BLUE),
        ("-lossless 1 -loop 0 a.webp".into(), RED),
        ("-plays 0 a.apng".into(), RED),
        ("-plays 1 b.apng".into(), BLUE),
    ];

    for (format, afterward) in formats {
        run_tool(
            &folder,
            "ffmpeg",
            &format!("-framerate 4 -i %d.png {format}"),
        );
        let name = format.rsplit(' ').next().unwrap();
        let mut on_decal = plain();
        let decals = json!([{"image": name}]);
        add_element(
            &mut on_decal,
            json!({"id": "tv", "piece": "prim.box", "decals": decals}),
        );

        for (job, start) in [
            (with_layer(json!({"image": name, "frame": 3})), 3),
            (on_decal, 0),
        ] {
            let player = load_clean(&folder, &job);
            for (frame, expected) in [(0, RED), (5, RED), (6, BLUE), (11, BLUE), (13, afterward)] {
                assert_color(&picture(&player, start + frame), MIDDLE, expected);
            }
        }
    }
}

#[test]
fn an_animation_with_too_many_pixels_is_refused_by_its_header() {
    let mut file = Vec::new();
    let mut encoder = gif::Encoder::new(&mut file, 4096, 4096, &[0; 6]).unwrap();
    for _ in 0..17 {
        encoder
            .write_frame(&gif::Frame::from_indexed_pixels(1, 1, [0], None))
            .unwrap();
    }
    drop(encoder);
    let job = with_layer(json!({"image": "a"}));
    assert_refused(&folder_with("a", file), &job, "pixels in one animation");
}

#[test]
fn what_is_clear_stays_clear_in_every_fade() {
    for kind in ["dissolve", "wipe", "iris", "whip", "dip_to_black"] {
        let mut job = plain();
        job["output"]["transparent"] = json!(true);
        job["documents"]["sets"][0] = json!({"id": "void", "exterior": true, "elements": []});
        add_element(&mut job, json!({"id": "cube", "piece": "prim.box"}));
        scene(&mut job)["shots"][0]["in"] = json!({"kind": kind, "frames": 8});
        scene(&mut job)["shots"][0]["out"] = json!({"frames": 8});
        let player = load_clean(&WorkFolder::with_empty_job(), &job);

        for frame in [0, 4, 67, 71] {
            let top_row = picture(&player, frame)
                .rows()
                .next()
                .unwrap()
                .all(|pixel| pixel[3] == 0);
            assert!(top_row, "{kind} on frame {frame}");
        }
        let last = picture(&player, 71);
        assert_eq!(last[MIDDLE].0, [0, 0, 0, 255]);
    }
}
