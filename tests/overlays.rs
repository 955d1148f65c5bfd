//! The retained compositor. The layer list that `inspect` prints is the oracle, and pixels are checked by arithmetic.

use crate::desk::Desk;
use crate::support::*;
use image::{Rgba, RgbaImage};
use reelwright::{Code, Overrides};
use reelwright_player::Player;
use serde_json::{Value, json};

const GROUND: [u8; 4] = [0x40, 0x80, 0xc0, 0xff];

/// Ops over one flat colour, at 200×100.
fn over(ops: Value) -> Value {
    json!({"output": {"width": 200, "height": 100}, "documents": {
        "sets": [{"id": "void", "backdrop": {"kind": "color", "color": "#4080c0"}}],
        "timeline": {"durationFrames": 100, "overlays": ops, "scenes": [{"id": "one", "set": "void", "shots": [{"id": "wide"}]}]}}})
}

/// One field of each layer.
fn each(player: &Player, frame: u32, key: &str) -> Value {
    inspect(player, frame)["layers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|layer| layer[key].clone())
        .collect()
}

fn half(layer: &str, frame: u32) -> Value {
    json!({"frame": frame, "op": "draw", "layer": layer, "color": "#f00", "rect": [0, 0, 0.5, 1]})
}

/// The picture, which both back ends must agree on.
fn picture(job: &Value) -> RgbaImage {
    let frame = load(job).evaluate(0).unwrap();
    let (cpu, gpu) = (draw_on(&CPU, &frame), draw_on(&WGPU, &frame));
    assert!(
        cpu.iter()
            .zip(gpu.iter())
            .filter(|(a, b)| a.abs_diff(**b) > 2)
            .count()
            < 40
    );
    cpu
}

/// The least and the greatest column and row that are not the ground.
fn bounds(picture: &RgbaImage) -> [u32; 4] {
    let marked = picture
        .enumerate_pixels()
        .filter(|pixel| pixel.2.0 != GROUND);
    marked.fold(
        [u32::MAX, u32::MAX, 0, 0],
        |[left, top, right, bottom], (x, y, _)| {
            [left.min(x), top.min(y), right.max(x), bottom.max(y)]
        },
    )
}

#[test]
fn ops_change_the_list_in_frame_order_however_they_are_written() {
    let player = load(&over(json!([
        {"frame": 40, "op": "clear"}, {"frame": 30, "op": "erase", "layer": "b"}, half("a", 20), half("b", 10), half("c", 10), half("a", 0),
        {"frame": 15, "op": "set", "layer": "b", "alpha": 0.5, "position": [0.25, 0.5]},
    ])));
    let names = [9, 10, 20, 30, 40].map(|frame| each(&player, frame, "layer"));
    assert_eq!(
        json!(names),
        json!([["a"], ["a", "b", "c"], ["b", "c", "a"], ["c", "a"], []])
    );
    assert_eq!(
        (each(&player, 14, "alpha"), each(&player, 15, "alpha")),
        (json!([1.0, 1.0, 1.0]), json!([1.0, 0.5, 1.0]))
    );
    assert_eq!(each(&player, 15, "rect")[1], json!([0.25, 0.5, 0.5, 1.0]));
}

#[test]
fn only_an_opaque_draw_that_fills_the_frame_drops_the_layers_under_it() {
    let desk = Desk::with(&json!({}));
    let image = |name: &str, width, alpha| {
        RgbaImage::from_pixel(width, 10, Rgba([9, 9, 9, alpha]))
            .save(desk.path(name))
            .unwrap();
        desk.path(name)
    };
    let cases = [
        (json!({"color": "#000"}), true),
        (
            json!({"color": "#000", "rect": [0.25, 0.25, 0.5, 0.5], "scale": 2}),
            true,
        ),
        (json!({"image": image("fits.png", 20, 255)}), true),
        (
            json!({"image": image("square.png", 10, 255), "fit": "cover"}),
            true,
        ),
        (json!({"image": image("square.png", 10, 255)}), false),
        (json!({"image": image("thin.png", 20, 254)}), false),
        (json!({"color": "#000", "alpha": 0.99}), false),
        (json!({"color": "#000000f0"}), false),
        (json!({"color": "#000", "blend": "multiply"}), false),
        (json!({"color": "#000", "rotationDeg": 3}), false),
        (json!({"text": "A", "color": "#000"}), false),
    ];
    for (mut op, resets) in cases {
        (op["op"], op["layer"], op["frame"]) = (json!("draw"), json!("card"), json!(5));
        let names = each(&load(&over(json!([half("under", 0), op]))), 5, "layer");
        assert_eq!(
            names,
            if resets {
                json!(["card"])
            } else {
                json!(["under", "card"])
            },
            "{op}"
        );
    }
}

#[test]
fn an_animation_takes_over_from_the_current_value_and_leaves_the_others_alone() {
    let player = load(&over(json!([
        half("a", 0),
        {"frame": 10, "op": "animate", "layer": "a", "frames": 16, "thenErase": true,
            "to": {"alpha": 0, "scale": 3, "rotationDeg": 720, "tint": "#000", "rect": [0.5, 0, 1, 0.5]}},
        {"frame": 18, "op": "animate", "layer": "a", "to": {"alpha": 1}, "frames": 4, "ease": "inQuad"},
    ])));
    assert_eq!(
        [10, 14, 18, 20, 22, 99].map(|frame| each(&player, frame, "alpha")[0].as_f64().unwrap()),
        [1.0, 0.75, 0.5, 0.625, 1.0, 1.0]
    );
    let halfway =
        ["scale", "rotationDeg", "tint", "rect"].map(|key| each(&player, 18, key)[0].clone());
    assert_eq!(
        json!(halfway),
        json!([
            2.0,
            360.0,
            reelwright_util::Srgba::rgb(0x808080).to_string(),
            [0.25, 0.0, 0.75, 0.75]
        ])
    );
    assert_eq!(
        [22, 26].map(|frame| (
            each(&player, frame, "scale"),
            each(&player, frame, "animating")
        )),
        [
            (json!([2.5]), json!([true])),
            (json!([3.0]), json!([false]))
        ]
    );
}

#[test]
fn layers_on_one_clock_arrive_together() {
    let fade = |layer: &str, frame: u32| json!({"frame": frame, "op": "animate", "layer": layer, "to": {"alpha": 0}, "clock": "out", "thenErase": true});
    let mut first = fade("a", 10);
    (first["frames"], first["ease"]) = (json!(8), json!("inQuad"));
    let player = load(&over(json!([
        half("a", 0),
        half("b", 0),
        half("c", 0),
        first,
        fade("b", 10),
        fade("c", 14)
    ])));
    assert_eq!(
        [14, 16, 18].map(|frame| each(&player, frame, "alpha")),
        [
            json!([0.75, 0.75, 1.0]),
            json!([0.4375, 0.4375, 0.75]),
            json!([])
        ]
    );
}

#[test]
fn a_glow_fades_and_is_gone() {
    let player = load(&over(json!([
        {"frame": 10, "op": "draw", "layer": "glow", "color": "#202020", "blend": "add"},
        {"frame": 10, "op": "animate", "layer": "glow", "to": {"alpha": 0}, "frames": 4, "thenErase": true},
    ])));
    let frames = [9, 10, 12, 14].map(|frame| player.evaluate(frame).unwrap());
    assert_eq!(
        frames
            .each_ref()
            .map(|frame| draw_on(&CPU, frame)[(5, 5)][0]),
        [0x40, 0x60, 0x50, 0x40]
    );
    assert_eq!(frames[3].digest(), frames[0].digest());
}

#[test]
fn each_blend_gives_what_arithmetic_says() {
    for (blend, alpha, expected) in [
        ("normal", 1.0, [255, 128, 0]),
        ("normal", 0.5, [160, 128, 96]),
        ("add", 1.0, [255, 255, 192]),
        ("multiply", 1.0, [64, 64, 0]),
        ("multiply", 0.5, [64, 96, 96]),
        ("screen", 1.0, [255, 192, 192]),
    ] {
        // An outlined letter is blended as one, by another path than a plain colour is.
        for mut op in [
            json!({"rect": [0.25, 0, 0.5, 1]}),
            json!({"text": "I", "sizePx1080": 1000, "outline": {"color": "#ff8000", "widthPx1080": 150}}),
        ] {
            (op["op"], op["layer"], op["color"], op["blend"], op["alpha"]) = (
                json!("draw"),
                json!("a"),
                json!("#ff8000"),
                json!(blend),
                json!(alpha),
            );
            let picture = picture(&over(json!([op])));
            assert!(
                picture[(100, 50)]
                    .0
                    .iter()
                    .zip(expected)
                    .all(|(found, wanted)| found.abs_diff(wanted) <= 1),
                "{op}: {:?}",
                picture[(100, 50)]
            );
            assert_eq!(picture[(10, 50)].0, GROUND);
        }
    }
}

#[test]
fn an_image_is_cut_fitted_turned_and_tinted() {
    let (desk, colors) = (
        Desk::with(&json!({})),
        [[255, 0, 0, 255], [255, 255, 255, 255]],
    );
    let sheet = RgbaImage::from_fn(32, 16, |x, _| Rgba(colors[x as usize / 16]));
    sheet.save(desk.path("sheet.png")).unwrap();
    image::DynamicImage::from(sheet)
        .to_rgb8()
        .save(desk.path("sheet.jpg"))
        .unwrap();
    let with = |mut op: Value| {
        (op["op"], op["layer"]) = (json!("draw"), json!("a"));
        op["image"] = json!(desk.path(op["image"].as_str().unwrap_or("sheet.png")));
        picture(&over(json!([op])))
    };
    let cell = with(json!({"sourceRect": [16, 0, 16, 16], "tint": "#00ff80"}));
    assert_eq!(
        (bounds(&cell), cell[(50, 50)].0),
        ([50, 0, 149, 99], [0, 255, 128, 255])
    );
    assert!(with(json!({"sourceRect": [0.5, 0, 0.5, 1], "tint": "#00ff80"})) == cell);
    let fitted = ["contain", "cover", "stretch"]
        .map(|fit| bounds(&with(json!({"fit": fit, "rect": [0.1, 0.1, 0.4, 0.8]}))));
    assert_eq!(
        fitted,
        [[20, 30, 99, 69], [20, 10, 99, 89], [20, 10, 99, 89]]
    );
    let turned = with(json!({"image": "sheet.jpg", "rotationDeg": 90, "scale": 0.4}));
    assert_eq!(bounds(&turned), [80, 10, 119, 89]);
    assert!(
        turned[(100, 20)][1] < 30 && turned[(100, 80)][1] > 225,
        "clockwise, so its left is on top"
    );
}

#[test]
fn a_keyed_image_has_a_soft_edge_and_no_green_fringe() {
    let desk = Desk::with(&json!({}));
    let disc = RgbaImage::from_fn(200, 100, |x, y| {
        let share =
            ((40.0 - glam::vec2(x as f32 - 100.0, y as f32 - 50.0).length()) / 3.0).clamp(0.0, 1.0);
        Rgba([
            (230.0 * share) as u8,
            (255.0 - 215.0 * share) as u8,
            (120.0 * share) as u8,
            255,
        ])
    });
    for name in ["disc.png", "disc.jpg"] {
        image::DynamicImage::from(disc.clone())
            .to_rgb8()
            .save(desk.path(name))
            .unwrap();
        let keyed = picture(&over(json!([
            {"op": "draw", "layer": "black", "color": "#000"}, {"op": "draw", "layer": "disc", "image": desk.path(name), "chromaKey": "#00ff00"}])));
        let greenest = keyed
            .pixels()
            .map(|pixel| pixel[1].saturating_sub(pixel[0].max(pixel[2])))
            .max();
        let soft = keyed
            .pixels()
            .filter(|pixel| (40..190).contains(&pixel[0]))
            .count();
        assert!(
            greenest <= Some(2)
                && soft > 200
                && keyed[(100, 50)][0] > 220
                && keyed[(5, 5)].0 == [0, 0, 0, 255],
            "{name}: {greenest:?}, {soft}"
        );
    }
}

#[test]
fn text_is_wrapped_aligned_and_outlined_in_any_font() {
    let with = |mut op: Value| {
        (op["op"], op["layer"], op["sizePx1080"]) = (json!("draw"), json!("a"), json!(216));
        picture(&over(json!([op])))
    };
    let [left, centre, right] = ["left", "center", "right"]
        .map(|align| bounds(&with(json!({"text": "HOH", "align": align}))));
    assert!(
        left[0] < 4
            && right[2] > 195
            && (centre[0] + centre[2]).abs_diff(199) < 3
            && (centre[1] + centre[3]).abs_diff(99) < 3,
        "{centre:?}"
    );
    let wrapped = with(json!({"text": "HOH HOH HOH", "rect": [0, 0, 0.3, 1]}));
    assert!(
        wrapped == with(json!({"text": "HOH\nHOH\nHOH", "rect": [0, 0, 0.3, 1]}))
            && bounds(&wrapped)[2] < 60
    );
    let outlined = bounds(&with(
        json!({"text": "HOH", "outline": {"widthPx1080": 54}}),
    ));
    assert_eq!([outlined[0] + 5, outlined[2] - 5], [centre[0], centre[2]]);
    assert!(
        bounds(&with(json!({"text": "HÖH"})))[1] < centre[1]
            && bounds(&with(json!({"text": "HOH", "verticalAlign": "top"})))[1] < 10
    );
    assert_eq!(
        bounds(&with(
            json!({"text": "HOH", "font": "crates/text/font/ComicNeue-Bold.otf"})
        )),
        centre
    );
}

#[test]
fn subtitles_follow_the_speech_or_a_file() {
    let desk = Desk::with(&json!({}));
    desk.write(
        "a.srt",
        "\u{feff}1\r\n00:00:00,500 --> 00:00:01,000\r\n<i>Tea?</i>\r\n",
    );
    desk.write("a.vtt", "WEBVTT\n\n00:00.500 --> 00:01.000\n<v Otto>Tea?\n");
    for source in [
        json!("speech"),
        json!(desk.path("a.srt")),
        json!(desk.path("a.vtt")),
    ] {
        let mut job =
            over(json!([{"frame": 10, "op": "draw", "layer": "words", "subtitles": source}]));
        job["documents"]["characters"] = json!([{"id": "x"}]);
        scene(&mut job)["actors"] = json!([{"id": "x", "visible": false, "allow": ["staging.speaker_off_screen"],
            "speech": [{"startFrame": 22, "frames": 12, "text": "Tea?"}]}]);
        let player = load(&job);
        assert_eq!(
            json!([21, 22, 33, 34].map(|frame| each(&player, frame, "text"))),
            json!([[""], ["Tea?"], ["Tea?"], [""]]),
            "{source}"
        );
        assert!(
            (85..96).contains(&bounds(&draw(&job, 22))[1])
                && draw(&job, 21).pixels().all(|pixel| pixel.0 == GROUND)
        );
    }
}

#[test]
fn ops_may_be_a_scenes_own_or_a_variants_and_may_wait_for_cues() {
    let mut job = over(json!([half("main", 0)]));
    let later = json!({"id": "two", "set": "void", "startFrame": 50, "localFrames": true, "shots": [{"id": "wide"}],
        "actors": [{"id": "x", "speech": [{"id": "hi", "startFrame": 10, "frames": 8}]}],
        "overlays": [half("own", 2), {"frame": "hi.start", "op": "set", "layer": "own", "scale": 2},
            {"frame": "hi.start", "op": "animate", "layer": "own", "to": {"alpha": 0}, "frames": "hi.end"}]});
    job["documents"]["timeline"]["scenes"]
        .as_array_mut()
        .unwrap()
        .push(later);
    (job["documents"]["characters"], job["variants"]) = (
        json!([{"id": "x"}]),
        json!({"tall": {"overlays": [half("tall", 0)]}}),
    );
    assert_eq!(
        [51, 52, 64].map(|frame| each(&load(&job), frame, "alpha")),
        [json!([1.0]), json!([1.0, 1.0]), json!([1.0, 0.5])]
    );
    let mut overrides = Overrides::default();
    overrides.variant = Some("tall".into());
    assert_eq!(
        each(&load_with(&job, &overrides), 60, "layer"),
        json!(["tall", "own"])
    );
}

#[test]
fn mistakes_are_named_where_they_are_written() {
    let of = |op: Value| {
        over(json!([half("title", 0), {"frame": 5, "op": "erase", "layer": "title"}, op]))
    };
    let badge = "goldens/jobs/badge.svg";
    for (op, code, key) in [
        (
            json!({"op": "set", "layer": "titel", "alpha": 0}),
            Code::UnknownReference,
            "/layer",
        ),
        (json!({"op": "draw", "layer": "a"}), Code::MissingField, ""),
        (
            json!({"op": "animate", "layer": "title", "to": {"alpha": 0}, "clock": "none"}),
            Code::UnknownReference,
            "/clock",
        ),
        (
            json!({"op": "draw", "layer": "a", "image": "nowhere.png"}),
            Code::Unreadable,
            "/image",
        ),
        (
            json!({"op": "draw", "layer": "a", "image": "README.md"}),
            Code::Syntax,
            "/image",
        ),
        (
            json!({"op": "draw", "layer": "a", "image": badge, "sourceRect": [0.6, 0, 0.6, 1]}),
            Code::InvalidValue,
            "/sourceRect",
        ),
        (
            json!({"op": "draw", "layer": "a", "text": "a", "font": badge}),
            Code::Syntax,
            "/font",
        ),
        (
            json!({"op": "draw", "layer": "a", "subtitles": "Cargo.toml"}),
            Code::Syntax,
            "/subtitles",
        ),
    ] {
        let errors = errors_in(&of(op));
        assert_eq!(
            (errors.len(), errors[0].code, errors[0].path.clone()),
            (1, code, format!("/documents/timeline/overlays/2{key}"))
        );
        assert!(errors[0].line.is_some());
    }
    for (op, code) in [
        (
            json!({"op": "draw", "layer": "a", "text": "お茶"}),
            Code::MissingGlyph,
        ),
        (
            json!({"op": "draw", "layer": "a", "color": "#00000080", "fit": "cover"}),
            Code::NoEffect,
        ),
        (
            json!({"frame": 6, "op": "set", "layer": "title", "alpha": 0}),
            Code::NoEffect,
        ),
    ] {
        assert_eq!(
            load_warned(&of(op))
                .warnings()
                .iter()
                .map(|warning| warning.code)
                .collect::<Vec<_>>(),
            [code]
        );
    }
    assert_eq!(
        errors_in(&over(
            (0..300).map(|index| half(&index.to_string(), 0)).collect()
        ))[0]
            .code,
        Code::TooLarge
    );
}
