//! What overlay ops do to the list of layers that `inspect` prints, and how their mistakes are
//! reported.
//!
//! A timeline's *ops* draw, set, animate and erase named *layers*, each of which stays until it is
//! erased.

use super::jobs::{draw_half, of_layers, with_ops};
use crate::support::{CPU, Probe, draw_on, errors_in, load, load_warned, load_with};
use image::{Rgba, RgbaImage};
use reelwright::{Code, Overrides};
use reelwright_util::Srgba;
use serde_json::{Value, json};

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
