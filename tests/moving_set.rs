//! Element tracks and decals.

use crate::support::*;
use image::{Rgba, RgbaImage};
use reelwright::{Code, Overrides};
use serde_json::{Value, json};

const RED: Rgba<u8> = Rgba([255, 0, 0, 255]);
const BLUE: Rgba<u8> = Rgba([0, 0, 255, 255]);
const WHITE: Rgba<u8> = Rgba([255; 4]);

#[test]
fn a_door_turns_on_its_pivot_and_its_shadow_and_children_go_with_it() {
    let mut job = studio(json!([]));
    job["documents"]["sets"][0]["lighting"] =
        json!([{"id": "low", "key": {"direction": [0, -1, 1], "color": "#fff"}}]);
    add_element(
        &mut job,
        json!({"id": "door", "piece": "prim.box", "positionM": [0.5, 0.5, 0], "sizeM": [1, 1, 0.04], "pivotM": [-0.5, 0, 0]}),
    );
    add_element(
        &mut job,
        json!({"id": "knob", "piece": "prim.box", "parent": "door", "positionM": [0.4, 0, 0], "sizeM": [0.1, 0.1, 0.1]}),
    );
    let visible = json!([{"frame": 0, "value": true}, {"frame": 20, "value": false}]);
    scene(&mut job)["elements"] = json!({"door": {"yawDeg": [{"frame": 0, "value": 0}, {"frame": 10, "value": 180}], "visible": visible}});
    scene(&mut job)["actors"] =
        json!([{"id": "pip", "positionM": [9, 0, 0], "look": "element:knob"}]);
    aim(&mut job, [0.0, 5.0, 0.0], [0.0; 3], 36.0);
    let shaded = |frame: u32| {
        let picture = draw(&job, frame);
        [-0.5, 0.5].map(|x_m: f32| {
            picture[((320.0 + x_m * 128.0) as u32, 180 + 64)] != Rgba([0xd8, 0xc8, 0xa8, 0xff])
        })
    };
    assert_eq!(
        [0, 10, 20].map(shaded),
        [[false, true], [true, false], [false, false]]
    );
    assert!(
        actor(&load(&job), 0, 5)
            .0
            .look_target_m
            .abs_diff_eq(glam::Vec3::new(0.0, 0.55, -0.9), 1e-4)
    );
    let empty = draw(&job, 20);
    assert!(
        empty.pixels().all(|pixel| *pixel == empty[(0, 0)]),
        "the knob is hidden with the door"
    );
}

/// A white board 2 m square, seen square on at 128 pixels a metre, in a white key.
fn board(decal: Value) -> Value {
    let mut job = studio(json!([]));
    job["documents"]["sets"][0]["lighting"] =
        json!([{"id": "front", "key": {"direction": [0, -1, -1], "color": "#fff"}}]);
    job["documents"]["sets"][0]["elements"] = json!([{"id": "board", "piece": "prim.box", "positionM": [0, 0, -1],
        "sizeM": [2, 2, 2], "color": "#fff", "decals": [decal]}]);
    aim(&mut job, [0.0, 0.0, 5.0], [0.0; 3], 36.0);
    job
}

/// Files twice as wide as they are high: red on the left, and blue on the right.
fn flags(folder: &std::path::Path) -> [std::path::PathBuf; 3] {
    let paths = ["flag.png", "flag.jpg", "flag.svg"].map(|name| folder.join(name));
    let flag =
        image::DynamicImage::from(RgbaImage::from_fn(
            128,
            64,
            |x, _| if x < 64 { RED } else { BLUE },
        ))
        .into_rgb8();
    paths[..2].iter().for_each(|path| flag.save(path).unwrap());
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1">
        <rect width="2" height="1" fill="red"/><path d="M1 0h1v1H1z" fill="blue"/></svg>"#;
    std::fs::write(&paths[2], svg).unwrap();
    paths
}

fn is_near(pixel: Rgba<u8>, color: Rgba<u8>) -> bool {
    pixel
        .0
        .into_iter()
        .zip(color.0)
        .all(|(a, b)| a.abs_diff(b) <= 6)
}

#[test]
fn an_image_of_any_format_lies_in_its_rect_in_its_own_proportions() {
    let folder = tempfile::tempdir().unwrap();
    for file in flags(folder.path()) {
        let picture = draw(
            &board(json!({"image": file, "rect": [0.5, 0, 0.5, 0.5]})),
            0,
        );
        let expected = [
            ((350, 116), RED),
            ((420, 116), BLUE),
            ((350, 70), WHITE),
            ((350, 160), WHITE),
            ((300, 116), WHITE),
        ];
        assert!(
            expected
                .into_iter()
                .all(|(at, color)| is_near(picture[at], color)),
            "{}",
            file.display()
        );
    }
}

#[test]
fn a_decal_reads_the_right_way_round_on_every_face() {
    let folder = tempfile::tempdir().unwrap();
    let [file, ..] = flags(folder.path());
    let views = [
        ("back", [0.0, 0.0, -7.0]),
        ("left", [-6.0, 0.0, -1.0]),
        ("right", [6.0, 0.0, -1.0]),
        ("top", [0.0, 6.0, -0.9]),
        ("bottom", [0.0, -6.0, -0.9]),
    ];
    for (face, position_m) in views {
        let mut job = board(json!({"image": file, "face": face}));
        job["documents"]["style"] = json!({"shading": {"model": "flat"}});
        aim(&mut job, position_m, [0.0, 0.0, -1.0], 36.0);
        let picture = draw(&job, 0);
        assert_eq!(
            [picture[(260, 180)], picture[(380, 180)]],
            [RED, BLUE],
            "{face}"
        );
    }
}

#[test]
fn a_decal_takes_the_light_and_shadow_of_its_element_and_is_hidden_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut job = board(json!({"image": flags(folder.path())[0]}));
    add_element(
        &mut job,
        json!({"id": "awning", "piece": "prim.box", "positionM": [0, 1.05, 0.5], "sizeM": [3, 0.1, 1]}),
    );
    let picture = draw(&job, 0);
    let shade = picture[(260, 100)];
    assert!(shade[0] < 230 && picture[(260, 220)] == RED);
    assert!(is_near(picture[(260, 140)], Rgba([shade[0], 0, 0, 255])));
    scene(&mut job)["elements"] = json!({"board": {"visible": false}});
    assert!(!draw(&job, 0).pixels().any(|pixel| *pixel == RED));
}

#[test]
fn text_is_lettered_in_its_colour_and_a_missing_glyph_is_a_warning() {
    let font = "crates/text/font/ComicNeue-Bold.otf";
    let picture = draw(
        &board(json!({"text": "Café\n<&>", "color": "#f00", "font": font})),
        0,
    );
    assert!(picture.pixels().filter(|pixel| **pixel == RED).count() > 4000);
    let player = load_warned(&board(json!({"text": "田中"})));
    assert_eq!(player.warnings()[0].code, Code::MissingGlyph);
}

#[test]
fn a_decal_that_cannot_be_made_is_an_error_at_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let [png, _, svg] = flags(folder.path());
    std::fs::write(&png, &std::fs::read(&png).unwrap()[..60]).unwrap();
    let linking = r#"<svg xmlns="http://www.w3.org/2000/svg"><image href="flag.jpg" width="9" height="9"/></svg>"#;
    std::fs::write(&svg, linking).unwrap();
    let cases = [
        (json!({"image": png}), "/image"),
        (json!({"image": svg}), "/image"),
        (json!({"image": "Cargo.toml"}), "/image"),
        (json!({"image": "nowhere.png"}), "/image"),
        (json!({"text": "A", "font": "Cargo.toml"}), "/font"),
        (json!({"text": "A", "rect": [0, 0, 0, 1]}), "/rect"),
        (json!({}), ""),
    ];
    for (decal, place) in cases {
        let loaded = try_load(&board(decal), &Overrides::default());
        let errors = loaded.err().expect("the decal is bad").errors;
        assert_eq!(
            (errors.len(), errors[0].path.clone(), errors[0].line),
            (
                1,
                format!("/documents/sets/0/elements/0/decals/0{place}"),
                Some(1)
            )
        );
    }
}
