//! Overlays: colours, images and text that are laid over the picture.
//!
//! A timeline's *ops* draw, set, animate and erase named *layers*, each of which stays until it is
//! erased. These tests read the list of layers that `inspect` prints, and check pixels by
//! arithmetic.

use crate::support::{
    CPU, Probe, WGPU, draw, draw_on, errors_in, inspect, load, load_warned, load_with, scene,
};
use glam::vec2;
use image::{DynamicImage, Rgba, RgbaImage};
use reelwright::{Code, Overrides};
use reelwright_player::Player;
use reelwright_util::Srgba;
use serde_json::{Value, json};
use std::path::Path;

const BACKDROP: [u8; 4] = [0x40, 0x80, 0xc0, 0xff];

/// A job of these ops over one flat colour, at 200×100.
fn with_ops(ops: Value) -> Value {
    json!({
        "output": {"width": 200, "height": 100},
        "documents": {
            "sets": [{"id": "void", "backdrop": {"kind": "color", "color": "#4080c0"}}],
            "timeline": {
                "durationFrames": 100,
                "overlays": ops,
                "scenes": [{"id": "one", "set": "void", "shots": [{"id": "wide"}]}],
            },
        },
    })
}

/// An op that draws a layer of red over the left half of the frame.
fn draw_half(layer: &str, frame: u32) -> Value {
    json!({"frame": frame, "op": "draw", "layer": layer, "color": "#f00", "rect": [0, 0, 0.5, 1]})
}

/// An array of one field of each layer, from the bottom layer to the top.
fn of_layers(player: &Player, frame: u32, field: &str) -> Value {
    let report = inspect(player, frame);
    let layers = report["layers"].as_array().unwrap();
    layers.iter().map(|layer| layer[field].clone()).collect()
}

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
fn ops_change_the_list_in_frame_order_however_they_are_written() {
    let player = load(&with_ops(json!([
        {"frame": 40, "op": "clear"},
        {"frame": 30, "op": "erase", "layer": "b"},
        draw_half("a", 20),
        draw_half("b", 10),
        draw_half("c", 10),
        draw_half("a", 0),
        {"frame": 15, "op": "set", "layer": "b", "alpha": 0.5, "position": [0.25, 0.5]},
    ])));

    assert_eq!(of_layers(&player, 9, "layer"), json!(["a"]));
    assert_eq!(of_layers(&player, 10, "layer"), json!(["a", "b", "c"]));
    assert_eq!(of_layers(&player, 20, "layer"), json!(["b", "c", "a"]));
    assert_eq!(of_layers(&player, 30, "layer"), json!(["c", "a"]));
    assert_eq!(of_layers(&player, 40, "layer"), json!([]));

    assert_eq!(of_layers(&player, 14, "alpha"), json!([1.0, 1.0, 1.0]));
    assert_eq!(of_layers(&player, 15, "alpha"), json!([1.0, 0.5, 1.0]));
    assert_eq!(
        of_layers(&player, 15, "rect")[1],
        json!([0.25, 0.5, 0.5, 1.0])
    );
}

#[test]
fn only_an_opaque_draw_that_fills_the_frame_drops_the_layers_under_it() {
    let folder = tempfile::tempdir().unwrap();
    let write_image = |name: &str, width: u32, alpha: u8| {
        let file = folder.path().join(name);
        let image = RgbaImage::from_pixel(width, 10, Rgba([9, 9, 9, alpha]));
        image.save(&file).unwrap();
        file
    };
    let frame_shaped = write_image("fits.png", 20, 255);
    let square = write_image("square.png", 10, 255);
    let translucent = write_image("thin.png", 20, 254);

    for (mut op, hides_all) in [
        (json!({"color": "#000"}), true),
        (
            json!({"color": "#000", "rect": [0.25, 0.25, 0.5, 0.5], "scale": 2}),
            true,
        ),
        (json!({"image": frame_shaped}), true),
        (json!({"image": square, "fit": "cover"}), true),
        (json!({"image": square}), false),
        (json!({"image": translucent}), false),
        (json!({"color": "#000", "alpha": 0.99}), false),
        (json!({"color": "#000000f0"}), false),
        (json!({"color": "#000", "blend": "multiply"}), false),
        (json!({"color": "#000", "rotationDeg": 3}), false),
        (json!({"text": "A", "color": "#000"}), false),
    ] {
        op["op"] = json!("draw");
        op["layer"] = json!("card");
        op["frame"] = json!(5);

        let player = load(&with_ops(json!([draw_half("under", 0), op])));

        let expected = if hides_all {
            json!(["card"])
        } else {
            json!(["under", "card"])
        };
        assert_eq!(of_layers(&player, 5, "layer"), expected, "{op}");
    }
}

#[test]
fn an_animation_takes_over_from_the_current_value_and_leaves_the_others_alone() {
    let player = load(&with_ops(json!([
        draw_half("a", 0),
        {
            "frame": 10, "op": "animate", "layer": "a", "frames": 16, "thenErase": true,
            "to": {
                "alpha": 0, "scale": 3, "rotationDeg": 720, "tint": "#000",
                "rect": [0.5, 0, 1, 0.5],
            },
        },
        {
            "frame": 18, "op": "animate", "layer": "a", "frames": 4, "ease": "inQuad",
            "to": {"alpha": 1},
        },
    ])));
    let value_at = |frame, field| of_layers(&player, frame, field)[0].clone();

    let alphas = [10, 14, 18, 20, 22, 99].map(|frame| value_at(frame, "alpha"));
    assert_eq!(alphas, [1.0, 0.75, 0.5, 0.625, 1.0, 1.0]);

    // Frame 18 is half way through the first animation.
    assert_eq!(value_at(18, "scale"), json!(2.0));
    assert_eq!(value_at(18, "rotationDeg"), json!(360.0));
    assert_eq!(value_at(18, "tint"), Srgba::rgb(0x808080).to_string());
    assert_eq!(value_at(18, "rect"), json!([0.25, 0.0, 0.75, 0.75]));

    assert_eq!(of_layers(&player, 22, "scale"), json!([2.5]));
    assert_eq!(of_layers(&player, 22, "animating"), json!([true]));
    assert_eq!(of_layers(&player, 26, "scale"), json!([3.0]));
    assert_eq!(of_layers(&player, 26, "animating"), json!([false]));
}

/// Animations that name one `clock` share the length and the easing of the first of them.
#[test]
fn layers_on_one_clock_arrive_together() {
    let fade = |layer: &str, frame: u32| {
        json!({
            "frame": frame, "op": "animate", "layer": layer,
            "to": {"alpha": 0}, "clock": "out", "thenErase": true,
        })
    };
    let mut first_fade = fade("a", 10);
    first_fade["frames"] = json!(8);
    first_fade["ease"] = json!("inQuad");

    let player = load(&with_ops(json!([
        draw_half("a", 0),
        draw_half("b", 0),
        draw_half("c", 0),
        first_fade,
        fade("b", 10),
        fade("c", 14),
    ])));

    assert_eq!(of_layers(&player, 14, "alpha"), json!([0.75, 0.75, 1.0]));
    assert_eq!(
        of_layers(&player, 16, "alpha"),
        json!([0.4375, 0.4375, 0.75])
    );
    assert_eq!(of_layers(&player, 18, "alpha"), json!([]));
}

#[test]
fn a_glow_fades_and_is_gone() {
    let player = load(&with_ops(json!([
        {"frame": 10, "op": "draw", "layer": "glow", "color": "#202020", "blend": "add"},
        {
            "frame": 10, "op": "animate", "layer": "glow",
            "to": {"alpha": 0}, "frames": 4, "thenErase": true,
        },
    ])));

    let [before, full, half, after] = [9, 10, 12, 14].map(|frame| player.evaluate(frame).unwrap());

    let reds = [&before, &full, &half, &after].map(|frame| draw_on(&CPU, frame)[(5, 5)][0]);
    assert_eq!(reds, [0x40, 0x60, 0x50, 0x40]);
    assert_eq!(after.digest(), before.digest());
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
        "\u{feff}1\r\n00:00:00,500 --> 00:00:01,000\r\n<i>Tea?</i>\r\n",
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

#[test]
fn ops_may_be_a_scenes_own_or_a_variants_and_may_wait_for_cues() {
    let second_scene = json!({
        "id": "two", "set": "void", "startFrame": 50, "localFrames": true,
        "shots": [{"id": "wide"}],
        "actors": [{"id": "x", "speech": [{"id": "hi", "startFrame": 10, "frames": 8}]}],
        "overlays": [
            draw_half("own", 2),
            {"frame": "hi.start", "op": "set", "layer": "own", "scale": 2},
            {
                "frame": "hi.start", "op": "animate", "layer": "own",
                "to": {"alpha": 0}, "frames": "hi.end",
            },
        ],
    });
    let mut job = with_ops(json!([draw_half("main", 0)]));
    let scenes = job["documents"]["timeline"]["scenes"].as_array_mut();
    scenes.unwrap().push(second_scene);
    job["documents"]["characters"] = json!([{"id": "x"}]);
    job["variants"] = json!({"tall": {"overlays": [draw_half("tall", 0)]}});
    let mut overrides = Overrides::default();
    overrides.variant = Some("tall".into());

    let main = load(&job);
    let tall = load_with(&job, &overrides);

    assert_eq!(of_layers(&main, 51, "alpha"), json!([1.0]));
    assert_eq!(of_layers(&main, 52, "alpha"), json!([1.0, 1.0]));
    assert_eq!(of_layers(&main, 64, "alpha"), json!([1.0, 0.5]));
    assert_eq!(of_layers(&tall, 60, "layer"), json!(["tall", "own"]));
}

/// A job whose third op is this one. The first two draw the layer `title`, and erase it on frame 5.
fn with_third_op(op: Value) -> Value {
    let erase = json!({"frame": 5, "op": "erase", "layer": "title"});
    with_ops(json!([draw_half("title", 0), erase, op]))
}

/// Checks that an op has just one error. `place` is a JSON pointer into the op.
#[track_caller]
fn assert_refused(op: Value, code: Code, place: &str) {
    let errors = errors_in(&with_third_op(op));

    assert_eq!(errors.len(), 1, "{errors:?}");
    assert_eq!(errors[0].code, code);
    assert_eq!(
        errors[0].path,
        format!("/documents/timeline/overlays/2{place}")
    );
    assert!(errors[0].line.is_some());
}

#[test]
fn mistakes_are_named_where_they_are_written() {
    let svg = "goldens/jobs/badge.svg";

    let op = json!({"op": "set", "layer": "titel", "alpha": 0});
    assert_refused(op, Code::UnknownReference, "/layer");

    let op = json!({"op": "draw", "layer": "a"});
    assert_refused(op, Code::MissingField, "");

    let op = json!({"op": "animate", "layer": "title", "to": {"alpha": 0}, "clock": "none"});
    assert_refused(op, Code::UnknownReference, "/clock");

    let op = json!({"op": "draw", "layer": "a", "image": "nowhere.png"});
    assert_refused(op, Code::Unreadable, "/image");

    let op = json!({"op": "draw", "layer": "a", "image": "README.md"});
    assert_refused(op, Code::Syntax, "/image");

    let op = json!({"op": "draw", "layer": "a", "image": svg, "sourceRect": [0.6, 0, 0.6, 1]});
    assert_refused(op, Code::InvalidValue, "/sourceRect");

    let op = json!({"op": "draw", "layer": "a", "text": "a", "font": svg});
    assert_refused(op, Code::Syntax, "/font");

    let op = json!({"op": "draw", "layer": "a", "subtitles": "Cargo.toml"});
    assert_refused(op, Code::Syntax, "/subtitles");

    let too_many = (0..300).map(|index| draw_half(&index.to_string(), 0));
    assert_eq!(
        errors_in(&with_ops(too_many.collect()))[0].code,
        Code::TooLarge
    );
}

#[test]
fn what_would_not_show_is_warned_of() {
    let not_in_the_font = json!({"op": "draw", "layer": "a", "text": "お茶"});
    let fit_of_a_colour = json!({"op": "draw", "layer": "a", "color": "#00000080", "fit": "cover"});
    let set_after_erase = json!({"frame": 6, "op": "set", "layer": "title", "alpha": 0});

    for (op, code) in [
        (not_in_the_font, Code::MissingGlyph),
        (fit_of_a_colour, Code::NoEffect),
        (set_after_erase, Code::NoEffect),
    ] {
        let warnings = load_warned(&with_third_op(op)).warnings();

        let codes: Vec<_> = warnings.iter().map(|warning| warning.code).collect();
        assert_eq!(codes, [code]);
    }
}
