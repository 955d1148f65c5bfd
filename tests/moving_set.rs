//! The elements of a set: the tracks that move them, and the *decals*, images or text, that are
//! stuck on their faces.

use crate::support::{
    Probe, actor, add_element, aim, draw, errors_in, load, load_warned, scene, studio,
};
use glam::Vec3;
use image::{DynamicImage, Rgba, RgbaImage};
use reelwright::Code;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const RED: Rgba<u8> = Rgba([255, 0, 0, 255]);
const BLUE: Rgba<u8> = Rgba([0, 0, 255, 255]);
const WHITE: Rgba<u8> = Rgba([255; 4]);
/// The studio's floor, where a white light reaches it.
const LIT_FLOOR: Rgba<u8> = Rgba([0xd8, 0xc8, 0xa8, 0xff]);

/// A door, hinged at the origin and seen from above at 128 pixels to the metre. It turns right
/// round by frame 10, and is hidden from frame 20. Pip, out of view, watches its knob.
fn swinging_door() -> Value {
    let door = json!({
        "id": "door", "piece": "prim.box",
        "positionM": [0.5, 0.5, 0], "sizeM": [1, 1, 0.04], "pivotM": [-0.5, 0, 0],
    });
    let knob = json!({
        "id": "knob", "piece": "prim.box", "parent": "door",
        "positionM": [0.4, 0, 0], "sizeM": [0.1, 0.1, 0.1],
    });

    let mut job = studio(json!([{"id": "pip", "positionM": [9, 0, 0], "look": "element:knob"}]));
    job["documents"]["sets"][0]["lighting"] =
        json!([{"id": "low", "key": {"direction": [0, -1, 1], "color": "#fff"}}]);
    add_element(&mut job, door);
    add_element(&mut job, knob);
    scene(&mut job)["elements"] = json!({"door": {
        "yawDeg": [{"frame": 0, "value": 0}, {"frame": 10, "value": 180}],
        "visible": [{"frame": 0, "value": true}, {"frame": 20, "value": false}],
    }});
    aim(&mut job, [0.0, 5.0, 0.0], [0.0; 3], 36.0);
    job
}

#[test]
fn a_door_turns_on_its_pivot_and_its_shadow_and_children_go_with_it() {
    let job = swinging_door();

    let [shut, open, hidden] = [0, 10, 20].map(|frame| draw(&job, frame));

    // The floor is tested half a metre in front of the door, to the left and right of the hinge.
    let is_shadowed =
        |picture: &RgbaImage| [320 - 64, 320 + 64].map(|x| picture[(x, 180 + 64)] != LIT_FLOOR);
    assert_eq!(is_shadowed(&shut), [false, true]);
    assert_eq!(is_shadowed(&open), [true, false]);
    assert_eq!(is_shadowed(&hidden), [false, false]);

    let (pip, _) = actor(&load(&job), 0, 5);
    assert!(
        pip.look_target_m
            .abs_diff_eq(Vec3::new(0.0, 0.55, -0.9), 1e-4)
    );
    assert!(
        hidden.pixels().all(|pixel| *pixel == hidden[(0, 0)]),
        "the knob is hidden with the door"
    );
}

#[test]
fn a_moving_element_does_not_have_the_rest_of_its_set_built_again() {
    let player = load(&swinging_door());

    let digests: BTreeSet<_> = (0..10)
        .map(|frame| player.evaluate(frame).unwrap().digest())
        .collect();

    assert!(digests.len() >= 5, "the door moves");
    assert_eq!(player.work_counts().stages, 1);
}

/// A white cube with one decal, in a white light. Its front is 2 metres square, and is seen square
/// on at 128 pixels to the metre.
fn board(decal: Value) -> Value {
    let mut job = studio(json!([]));
    job["documents"]["sets"][0]["lighting"] =
        json!([{"id": "front", "key": {"direction": [0, -1, -1], "color": "#fff"}}]);
    job["documents"]["sets"][0]["elements"] = json!([{
        "id": "board", "piece": "prim.box", "positionM": [0, 0, -1], "sizeM": [2, 2, 2],
        "color": "#fff", "decals": [decal],
    }]);
    aim(&mut job, [0.0, 0.0, 5.0], [0.0; 3], 36.0);
    job
}

/// Writes a flag as a PNG, a JPEG and an SVG. It is twice as wide as it is high: red on the left,
/// and blue on the right.
fn write_flags(folder: &Path) -> [PathBuf; 3] {
    let [png, jpeg, svg] = ["flag.png", "flag.jpg", "flag.svg"].map(|name| folder.join(name));

    let flag = RgbaImage::from_fn(128, 64, |x, _| if x < 64 { RED } else { BLUE });
    let flag = DynamicImage::from(flag).into_rgb8();
    flag.save(&png).unwrap();
    flag.save(&jpeg).unwrap();

    let drawing = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1">
        <rect width="2" height="1" fill="red"/><path d="M1 0h1v1H1z" fill="blue"/></svg>"#;
    std::fs::write(&svg, drawing).unwrap();
    [png, jpeg, svg]
}

fn is_near(pixel: Rgba<u8>, color: Rgba<u8>) -> bool {
    (0..4).all(|channel| pixel[channel].abs_diff(color[channel]) <= 6)
}

#[test]
fn an_image_of_any_format_lies_in_its_rect_in_its_own_proportions() {
    let folder = tempfile::tempdir().unwrap();
    for file in write_flags(folder.path()) {
        let job = board(json!({"image": file, "rect": [0.5, 0, 0.5, 0.5]}));

        let picture = draw(&job, 0);

        // The flag spans the top right quarter, and leaves white above and below.
        for (place, color) in [
            ((350, 116), RED),
            ((420, 116), BLUE),
            ((350, 70), WHITE),
            ((350, 160), WHITE),
            ((300, 116), WHITE),
        ] {
            assert!(is_near(picture[place], color), "{file:?} at {place:?}");
        }
    }
}

#[test]
fn a_decal_reads_the_right_way_round_on_every_face() {
    let folder = tempfile::tempdir().unwrap();
    let [png, ..] = write_flags(folder.path());
    for (face, camera_m) in [
        ("back", [0.0, 0.0, -7.0]),
        ("left", [-6.0, 0.0, -1.0]),
        ("right", [6.0, 0.0, -1.0]),
        ("top", [0.0, 6.0, -0.9]),
        ("bottom", [0.0, -6.0, -0.9]),
    ] {
        let mut job = board(json!({"image": png, "face": face}));
        job["documents"]["style"] = json!({"shading": {"model": "flat"}});
        aim(&mut job, camera_m, [0.0, 0.0, -1.0], 36.0);

        let picture = draw(&job, 0);

        assert_eq!(picture[(260, 180)], RED, "{face}");
        assert_eq!(picture[(380, 180)], BLUE, "{face}");
    }
}

#[test]
fn a_decal_takes_the_light_and_shadow_of_its_element_and_is_hidden_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let [png, ..] = write_flags(folder.path());
    let awning = json!({
        "id": "awning", "piece": "prim.box", "positionM": [0, 1.05, 0.5], "sizeM": [3, 0.1, 1],
    });
    let mut job = board(json!({"image": png}));
    add_element(&mut job, awning);

    let picture = draw(&job, 0);

    let [shadowed_white, shadowed_red, lit_red] = [100, 140, 220].map(|y| picture[(260, y)]);
    assert!(shadowed_white[0] < 230);
    assert!(is_near(shadowed_red, Rgba([shadowed_white[0], 0, 0, 255])));
    assert_eq!(lit_red, RED);

    scene(&mut job)["elements"] = json!({"board": {"visible": false}});
    assert!(!draw(&job, 0).pixels().any(|pixel| *pixel == RED));
}

#[test]
fn text_is_lettered_in_its_colour_and_a_missing_glyph_is_a_warning() {
    let font = "crates/text/font/ComicNeue-Bold.otf";
    let job = board(json!({"text": "Café\n<&>", "color": "#f00", "font": font}));
    assert!(
        draw(&job, 0)
            .pixels()
            .filter(|pixel| **pixel == RED)
            .count()
            > 4000
    );

    let player = load_warned(&board(json!({"text": "田中"})));
    assert_eq!(player.warnings()[0].code, Code::MissingGlyph);
}

#[test]
fn a_decal_that_cannot_be_made_is_an_error_at_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let [cut_short_png, _, linking_svg] = write_flags(folder.path());
    let png_bytes = std::fs::read(&cut_short_png).unwrap();
    std::fs::write(&cut_short_png, &png_bytes[..60]).unwrap();
    let links_to_a_file = concat!(
        r#"<svg xmlns="http://www.w3.org/2000/svg">"#,
        r#"<image href="flag.jpg" width="9" height="9"/></svg>"#,
    );
    std::fs::write(&linking_svg, links_to_a_file).unwrap();

    for (decal, place) in [
        (json!({"image": cut_short_png}), "/image"),
        (json!({"image": linking_svg}), "/image"),
        (json!({"image": "Cargo.toml"}), "/image"),
        (json!({"image": "nowhere.png"}), "/image"),
        (json!({"text": "A", "font": "Cargo.toml"}), "/font"),
        (json!({"text": "A", "rect": [0, 0, 0, 1]}), "/rect"),
        (json!({}), ""),
    ] {
        let errors = errors_in(&board(decal));

        assert_eq!(errors.len(), 1, "{errors:?}");
        assert_eq!(
            errors[0].path,
            format!("/documents/sets/0/elements/0/decals/0{place}")
        );
        assert_eq!(errors[0].line, Some(1));
    }
}
