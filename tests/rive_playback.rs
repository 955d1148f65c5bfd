//! Rive files as layers and screens, against Rive's own runtime.

use crate::desk::Desk;
use crate::outside::*;
use crate::support::*;
use reelwright::Code;
use reelwright_formats::rive::format::{Field, Record, header};
use reelwright_formats::rive::names::{Key, Kind};
use reelwright_util::Srgba;
use serde_json::{Value, json};

const SIZE: [u32; 2] = [400, 200];

macro_rules! fields {
    ($($key:ident $value:expr),*) => { vec![$((Key::$key, Field::from($value))),*] };
}

/// An artboard with a dark ground, and one second of animation.
struct Board {
    assets: Vec<Record>,
    parts: Vec<Record>,
    keyed: Vec<Record>,
}

impl Board {
    fn new() -> Board {
        let artboard = Record {
            kind: Kind::ARTBOARD,
            fields: fields![NAME "main", BOARD_WIDTH 400.0, BOARD_HEIGHT 200.0],
        };
        let mut board = Board {
            assets: Vec::new(),
            parts: vec![artboard],
            keyed: Vec::new(),
        };
        board.paint(0, Kind::FILL, fields![], 0x203040);
        board
    }

    fn add(&mut self, parent: u32, kind: Kind, fields: Vec<(Key, Field)>) -> u32 {
        self.parts
            .push(Record { kind, fields }.with(Key::PARENT, parent));
        self.parts.len() as u32 - 1
    }

    fn paint(&mut self, shape: u32, kind: Kind, fields: Vec<(Key, Field)>, rgb: u32) -> u32 {
        let paint = self.add(shape, kind, fields);
        self.add(paint, Kind::SOLID_COLOR, fields![COLOR Srgba::rgb(rgb)]);
        paint
    }

    /// A shape 70 across, in one of ten places.
    fn shape(&mut self, parent: u32, place: u32, kind: Kind, more: Vec<(Key, Field)>) -> u32 {
        let shape = self.add(
            parent,
            Kind::SHAPE,
            fields![X 40.0 + 80.0 * (place % 5) as f32, Y 50.0 + 100.0 * (place / 5) as f32],
        );
        self.add(
            shape,
            kind,
            [fields![WIDTH 60.0, HEIGHT 70.0], more].concat(),
        );
        shape
    }

    /// From one value at the start to another at the end. With no curve it goes straight.
    fn key(&mut self, part: u32, key: Key, values: [Field; 2], curve: Option<u32>) {
        self.keyed
            .push(Record::new(Kind::KEYED_OBJECT).with(Key::OBJECT, part));
        self.keyed
            .push(Record::new(Kind::KEYED_PROPERTY).with(Key::PROPERTY, u32::from(key.0)));
        for (frame, value) in [0u32, 15].into_iter().zip(values) {
            let (kind, key) = match value {
                Field::Color(_) => (Kind::COLOR_KEYFRAME, Key::COLOR_VALUE),
                Field::Whole(_) => (Kind::ID_KEYFRAME, Key::ID_VALUE),
                _ => (Kind::NUMBER_KEYFRAME, Key::NUMBER_VALUE),
            };
            let way = curve.map_or(
                fields![INTERPOLATION 1],
                |curve| fields![INTERPOLATION 2, INTERPOLATOR curve],
            );
            self.keyed.push(
                Record { kind, fields: way }
                    .with(Key::FRAME, frame)
                    .with(key, value),
            );
        }
    }

    fn file(&self) -> Vec<u8> {
        let animation = Record {
            kind: Kind::ANIMATION,
            fields: fields![ANIMATION_NAME "idle", FPS 30, DURATION 30, LOOP 2],
        };
        let records = [
            &[Record::new(Kind::BACKBOARD)],
            &self.assets[..],
            &self.parts,
            &[animation],
            &self.keyed,
        ]
        .concat();
        let mut file = header();
        records.iter().for_each(|record| record.write(&mut file));
        file
    }
}

fn sampler() -> Board {
    let mut board = Board::new();
    let ease = board.add(
        0,
        Kind::CUBIC_EASE,
        fields![EASE_X1 0.8, EASE_Y1 0.1, EASE_X2 0.3],
    );
    let curve = board.add(0, Kind::CUBIC_VALUE, fields![EASE_Y1 20.0, EASE_Y2 90.0]);
    let rounded = board.shape(0, 0, Kind::RECTANGLE, fields![TOP_LEFT 18.0]);
    let fill = board.paint(rounded, Kind::FILL, fields![], 0xff8020);
    board.key(
        fill + 1,
        Key::COLOR,
        [Srgba::rgb(0xff8020).into(), Srgba::rgb(0x20c0ff).into()],
        None,
    );
    board.key(rounded, Key::ROTATION, [0.0.into(), 1.2.into()], Some(ease));
    for (place, kind, path) in [
        (1, Kind::LINEAR_GRADIENT, Kind::STAR),
        (2, Kind::RADIAL_GRADIENT, Kind::POLYGON),
    ] {
        let shape = board.shape(0, place, path, fields![POINT_RADIUS 4.0]);
        let fill = board.add(shape, Kind::FILL, fields![]);
        let gradient = board.add(fill, kind, fields![START_X - 10.0, END_X 25.0, END_Y 10.0]);
        board.add(
            gradient,
            Kind::GRADIENT_STOP,
            fields![STOP_COLOR Srgba::rgb(0xffff40), STOP_SHARE 0.1],
        );
        board.add(
            gradient,
            Kind::GRADIENT_STOP,
            fields![STOP_COLOR Srgba::rgb(0xc02080), STOP_SHARE 1.0],
        );
        board.key(shape, Key::Y, [50.0.into(), 60.0.into()], Some(curve));
    }
    for (place, path, style) in [(3, Kind::ELLIPSE, 1u32), (4, Kind::TRIANGLE, 0)] {
        let shape = board.shape(0, place, path, fields![]);
        let stroke = board.paint(
            shape,
            Kind::STROKE,
            fields![THICKNESS 9.0, CAP style, JOIN style],
            0xffffff,
        );
        let trim = board.add(
            stroke,
            Kind::TRIM,
            fields![TRIM_END 0.7, TRIM_MODE style + 1],
        );
        board.key(trim, Key::TRIM_OFFSET, [0.1.into(), 0.9.into()], None);
    }
    let (window, clipped) = (
        board.shape(0, 5, Kind::ELLIPSE, fields![]),
        board.shape(0, 5, Kind::RECTANGLE, fields![ORIGIN_X 0.2]),
    );
    board.paint(clipped, Kind::FILL, fields![], 0x60e080);
    board.add(clipped, Kind::CLIP, fields![CLIP_SOURCE window]);
    let solo = board.add(0, Kind::SOLO, fields![OPACITY 0.7]);
    let choices = [Kind::STAR, Kind::ELLIPSE].map(|kind| board.shape(solo, 6, kind, fields![]));
    choices
        .iter()
        .for_each(|&shape| _ = board.paint(shape, Kind::FILL, fields![], 0xf0d0a0));
    board.key(solo, Key::ACTIVE_CHILD, choices.map(Field::from), None);

    let upper = board.add(
        0,
        Kind::ROOT_BONE,
        fields![ROOT_X 170.0, ROOT_Y 130.0, BONE_LENGTH 40.0],
    );
    let lower = board.add(upper, Kind::BONE, fields![BONE_LENGTH 40.0]);
    board.key(lower, Key::ROTATION, [0.0.into(), 1.3.into()], Some(ease));
    let limb = board.add(0, Kind::SHAPE, fields![]);
    board.paint(limb, Kind::STROKE, fields![THICKNESS 12.0, CAP 2], 0xff6060);
    let path = board.add(limb, Kind::POINTS_PATH, fields![]);
    let skin = board.add(path, Kind::SKIN, fields![]);
    for (bone, x) in [(upper, 170.0), (lower, 210.0)] {
        let bound = vec![
            (Key::TENDON_MATRIX.plus(4), x.into()),
            (Key::TENDON_MATRIX.plus(5), 130.0.into()),
        ];
        board.add(
            skin,
            Kind::TENDON,
            [fields![TENDON_BONE bone], bound].concat(),
        );
    }
    for (x, bone) in [(170.0, 1u32), (255.0, 2)] {
        let vertex = board.add(
            path,
            Kind::MIRRORED_VERTEX,
            fields![VERTEX_X x, VERTEX_Y 130.0, MIRRORED_LENGTH 30.0, MIRRORED_ANGLE 0.3],
        );
        board.add(
            vertex,
            Kind::CUBIC_WEIGHT,
            [Key::WEIGHTS, Key::IN_WEIGHTS, Key::OUT_WEIGHTS]
                .map(|key| (key.plus(1), bone.into()))
                .into(),
        );
    }

    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_fn(64, 48, |x, y| image::Rgb([x as u8 * 4, y as u8 * 5, 200]))
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    board.assets = vec![
        Record::new(Kind::IMAGE_ASSET).with(Key::ASSET_ID, 77),
        Record::new(Kind::ASSET_CONTENTS).with(Key::CONTENTS, &png.get_ref()[..]),
    ];
    board.add(
        0,
        Kind::IMAGE,
        fields![IMAGE_ASSET 0, X 340.0, Y 150.0, ROTATION 0.3],
    );
    board
}

fn feathers() -> Board {
    let mut board = Board::new();
    for (place, kind, is_inner) in [
        (1, Kind::FILL, false),
        (3, Kind::FILL, true),
        (7, Kind::STROKE, false),
    ] {
        let shape = board.shape(0, place, Kind::ELLIPSE, fields![]);
        let paint = board.paint(
            shape,
            kind,
            if kind == Kind::FILL {
                fields![FILL_RULE 2]
            } else {
                fields![THICKNESS 8.0]
            },
            0xffe080,
        );
        board.add(
            paint,
            Kind::FEATHER,
            fields![FEATHER_STRENGTH 10.0, FEATHER_X 5.0, FEATHER_INNER is_inner],
        );
    }
    board
}

fn showing(layer: Value) -> Value {
    let mut job = studio(json!([]));
    job["output"] = json!({"width": SIZE[0], "height": SIZE[1]});
    job["documents"]["timeline"]["overlays"] = json!([layer]);
    job
}

fn layer(file: &str) -> Value {
    showing(json!({"op": "draw", "layer": "title", "frame": 4, "rive": file}))
}

#[test]
fn a_layer_plays_as_in_rives_own_runtime_on_both_back_ends() {
    let (desk, frames) = (Desk::with(&json!({})), [0, 5, 9, 14, 41]);
    desk.write("all.riv", sampler().file());
    desk.write("soft.riv", feathers().file());
    let times_sec: Vec<_> = frames
        .iter()
        .map(|&frame| f64::from(frame) / 24.0)
        .collect();
    let screenings = [
        Screening {
            times_sec,
            ..Screening::of("all.riv", SIZE, [])
        },
        Screening {
            has_feathers: true,
            ..Screening::of("soft.riv", SIZE, [0])
        },
    ];
    for (screening, played) in screenings.iter().zip(play(&desk, &screenings)) {
        let player = load_at(&desk, &layer(screening.file)).unwrap();
        assert_eq!(player.warnings(), []);
        for (((picture, _), frame), renderer) in played
            .iter()
            .zip(frames)
            .flat_map(|each| [(each, &*CPU), (each, &*WGPU)])
        {
            let gaps = Gaps::between(
                picture,
                &draw_on(renderer, &player.evaluate(4 + frame).unwrap()),
            );
            assert!(
                gaps.share(8.0) > 0.98 && !gaps.has_blot(),
                "{} at {frame}: {}",
                screening.file,
                gaps.share(8.0)
            );
        }
    }
}

#[test]
fn a_screen_seen_square_on_is_the_layer_and_is_hidden_like_any_decal() {
    let (desk, mut job) = (Desk::with(&json!({})), showing(json!({"op": "clear"})));
    desk.write("all.riv", sampler().file());
    add_element(
        &mut job,
        json!({"id": "tv", "piece": "prim.box", "positionM": [0, 2, -0.5], "sizeM": [4, 2, 1], "decals": [{"rive": "all.riv"}]}),
    );
    add_element(
        &mut job,
        json!({"id": "post", "piece": "prim.box", "positionM": [1.2, 2, 1], "sizeM": [0.4, 4, 0.01], "color": "#ff00ff", "emissive": true}),
    );
    aim(&mut job, [0.0, 2.0, 4.0], [0.0, 2.0, 0.0], 36.0);
    let flat = draw_on(
        &CPU,
        &load_at(&desk, &layer("all.riv"))
            .unwrap()
            .evaluate(4 + 9)
            .unwrap(),
    );
    for renderer in [&*CPU, &*WGPU] {
        let picture = draw_on(
            renderer,
            &load_at(&desk, &job).unwrap().evaluate(9).unwrap(),
        );
        assert!(Gaps::between(&picture, &flat).share_in([4.0, 4.0, 320.0, 192.0], 4.0) > 0.995);
        assert_eq!(picture[(360, 150)].0, [255, 0, 255, 255]);
    }
}

#[test]
fn what_is_not_played_is_named_and_a_wrong_name_is_an_error() {
    let (desk, mut board) = (Desk::with(&json!({})), Board::new());
    board.add(0, Kind(134), fields![]);
    board.keyed.push(Record::new(Kind::STATE_MACHINE));
    desk.write("a.riv", board.file());
    let player = load_at(&desk, &layer("a.riv")).unwrap();
    assert_eq!(
        player.warnings()[0].message,
        "`a.riv` is played without its state machines, text"
    );
    let misnamed = showing(
        json!({"op": "draw", "layer": "title", "rive": "a.riv", "artboard": "main", "animation": "idel"}),
    );
    let error = load_at(&desk, &misnamed).err().unwrap().errors.remove(0);
    assert_eq!(
        (&*error.path, error.help.unwrap().as_str()),
        (
            "/documents/timeline/overlays/0/animation",
            "did you mean `idle`?"
        )
    );
}

#[test]
fn a_damaged_file_is_refused_or_drawn() {
    let (desk, mut refused) = (Desk::with(&json!({})), 0);
    let mut job = layer("a.riv");
    (job["output"], job["documents"]["characters"]) =
        (json!({"width": 48, "height": 27}), json!([]));
    let files = [
        Board {
            assets: Vec::new(),
            ..sampler()
        }
        .file(),
        feathers().file(),
    ];
    for file in files.iter().flat_map(|file| damaged(file, 200)) {
        desk.write("a.riv", file);
        match load_at(&desk, &job) {
            Ok(player) => _ = draw_on(&CPU, &player.evaluate(11).unwrap()),
            Err(problems) => {
                assert_eq!(
                    (problems.errors[0].code, &*problems.errors[0].path),
                    (Code::Syntax, "/documents/timeline/overlays/0/rive")
                );
                refused += 1;
            }
        }
    }
    assert!((100..380).contains(&refused), "{refused}");
    let mut endless = Board::new();
    let star = endless.shape(0, 0, Kind::STAR, fields![POINTS u32::MAX]);
    (0..20_000).for_each(|_| _ = endless.add(star, Kind::STROKE, fields![]));
    desk.write("a.riv", endless.file());
    assert!(
        load_at(&desk, &job).err().unwrap().errors[0]
            .message
            .contains("the limit is 10000000")
    );
}
