//! Rive animations played inside a show, as an overlay layer or on a screen in a set. Our pictures
//! are compared with those of Rive's own runtime.
//!
//! The files are built here. A Rive file is a flat list of records, each with a kind and some
//! fields. An *artboard* is its canvas, and the *components* on it (shapes, paths, paints, bones)
//! name their parents by index. Positions are in pixels, with +Y down, and angles in radians.

use crate::outside::{BlurredDifference, RivePlayback, damaged, load_at, play_in_rive};
use crate::support::*;
use crate::work_folder::WorkFolder;
use reelwright::Code;
use reelwright_formats::rive::format::{Field, Record, header};
use reelwright_formats::rive::names::{Key, Kind};
use reelwright_util::Srgba;
use serde_json::{Value, json};

const SIZE_PX: [u32; 2] = [400, 200];
/// The index of the artboard among its own components.
const ARTBOARD: u32 = 0;
/// The frame of the show at which [`job_with_layer`] starts to play its file.
const LAYER_START_FRAME: u32 = 4;

type Fields = Vec<(Key, Field)>;

/// The [`Fields`] of a record: `fields![WIDTH = 60.0]` gives `Key::WIDTH` that value.
macro_rules! fields {
    ($($key:ident = $value:expr),* $(,)?) => {
        vec![$((Key::$key, Field::from($value))),*]
    };
}

/// Builds a file of one artboard, `main`, with a dark background and one animation, `idle`, which
/// plays for a second and then back again.
struct RiveBuilder {
    assets: Vec<Record>,
    components: Vec<Record>,
    /// The records that follow the animation's own, and so belong to it.
    animation: Vec<Record>,
}

impl RiveBuilder {
    fn new() -> Self {
        let artboard = Record {
            kind: Kind::ARTBOARD,
            fields: fields![NAME = "main", BOARD_WIDTH = 400.0, BOARD_HEIGHT = 200.0],
        };
        let mut builder = Self {
            assets: Vec::new(),
            components: vec![artboard],
            animation: Vec::new(),
        };
        builder.fill(ARTBOARD, 0x203040);
        builder
    }

    /// Adds a component, and returns its index.
    fn add(&mut self, parent: u32, kind: Kind, fields: Fields) -> u32 {
        self.components
            .push(Record { kind, fields }.with(Key::PARENT, parent));
        self.components.len() as u32 - 1
    }

    /// Adds a fill or a stroke, and returns its index. Its colour is the next component.
    fn paint(&mut self, shape: u32, kind: Kind, fields: Fields, rgb: u32) -> u32 {
        let paint = self.add(shape, kind, fields);
        self.add(paint, Kind::SOLID_COLOR, fields![COLOR = Srgba::rgb(rgb)]);
        paint
    }

    fn fill(&mut self, shape: u32, rgb: u32) -> u32 {
        self.paint(shape, Kind::FILL, fields![], rgb)
    }

    /// Adds a shape with one path, 60 by 70, in a cell of a grid of five columns and two rows.
    fn shape(&mut self, parent: u32, cell: u32, path_kind: Kind, path_fields: Fields) -> u32 {
        let x = 40.0 + 80.0 * (cell % 5) as f32;
        let y = 50.0 + 100.0 * (cell / 5) as f32;
        let shape = self.add(parent, Kind::SHAPE, fields![X = x, Y = y]);

        let size = fields![WIDTH = 60.0, HEIGHT = 70.0];
        self.add(shape, path_kind, [size, path_fields].concat());
        shape
    }

    /// Animates a property from one value to another over the first half second: along the curve
    /// of the component `interpolator`, or linearly if there is none.
    fn animate(
        &mut self,
        component: u32,
        property: Key,
        values: [impl Into<Field>; 2],
        interpolator: Option<u32>,
    ) {
        self.animation.extend([
            Record::new(Kind::KEYED_OBJECT).with(Key::OBJECT, component),
            Record::new(Kind::KEYED_PROPERTY).with(Key::PROPERTY, u32::from(property.0)),
        ]);
        for (frame, value) in [0u32, 15].into_iter().zip(values) {
            let value: Field = value.into();
            let (kind, value_key) = match value {
                Field::Color(_) => (Kind::COLOR_KEYFRAME, Key::COLOR_VALUE),
                Field::Whole(_) => (Kind::ID_KEYFRAME, Key::ID_VALUE),
                _ => (Kind::NUMBER_KEYFRAME, Key::NUMBER_VALUE),
            };
            let fields = match interpolator {
                None => fields![INTERPOLATION = 1],
                Some(index) => fields![INTERPOLATION = 2, INTERPOLATOR = index],
            };
            let keyframe = Record { kind, fields }.with(Key::FRAME, frame);
            self.animation.push(keyframe.with(value_key, value));
        }
    }

    fn to_bytes(&self) -> Vec<u8> {
        let idle = Record {
            kind: Kind::ANIMATION,
            fields: fields![ANIMATION_NAME = "idle", FPS = 30, DURATION = 30, LOOP = 2],
        };

        let mut file = header();
        Record::new(Kind::BACKBOARD).write(&mut file);
        for record in self.assets.iter().chain(&self.components) {
            record.write(&mut file);
        }
        idle.write(&mut file);
        for record in &self.animation {
            record.write(&mut file);
        }
        file
    }
}

/// An artboard with one example of each feature that we play, apart from feathers.
fn every_feature() -> RiveBuilder {
    let mut rive = RiveBuilder::new();
    let ease_fields = fields![EASE_X1 = 0.8, EASE_Y1 = 0.1, EASE_X2 = 0.3];
    let ease = rive.add(ARTBOARD, Kind::CUBIC_EASE, ease_fields);
    let curve_fields = fields![EASE_Y1 = 20.0, EASE_Y2 = 90.0];
    let value_curve = rive.add(ARTBOARD, Kind::CUBIC_VALUE, curve_fields);

    add_turning_rectangle(&mut rive, ease);
    add_gradients(&mut rive, value_curve);
    add_trimmed_strokes(&mut rive);
    add_clipped_shape(&mut rive);
    add_solo(&mut rive);
    add_skinned_limb(&mut rive, ease);
    add_image(&mut rive);
    rive
}

fn add_turning_rectangle(rive: &mut RiveBuilder, ease: u32) {
    let shape = rive.shape(ARTBOARD, 0, Kind::RECTANGLE, fields![TOP_LEFT = 18.0]);
    let color = rive.fill(shape, 0xff8020) + 1;
    rive.animate(
        color,
        Key::COLOR,
        [0xff8020, 0x20c0ff].map(Srgba::rgb),
        None,
    );
    rive.animate(shape, Key::ROTATION, [0.0, 1.2], Some(ease));
}

fn add_gradients(rive: &mut RiveBuilder, value_curve: u32) {
    for (cell, gradient_kind, path_kind) in [
        (1, Kind::LINEAR_GRADIENT, Kind::STAR),
        (2, Kind::RADIAL_GRADIENT, Kind::POLYGON),
    ] {
        let shape = rive.shape(ARTBOARD, cell, path_kind, fields![POINT_RADIUS = 4.0]);
        let fill = rive.add(shape, Kind::FILL, fields![]);
        let ends = fields![START_X = -10.0, END_X = 25.0, END_Y = 10.0];
        let gradient = rive.add(fill, gradient_kind, ends);
        for (rgb, position) in [(0xffff40, 0.1), (0xc02080, 1.0)] {
            let stop = fields![STOP_COLOR = Srgba::rgb(rgb), STOP_SHARE = position];
            rive.add(gradient, Kind::GRADIENT_STOP, stop);
        }
        rive.animate(shape, Key::Y, [50.0, 60.0], Some(value_curve));
    }
}

/// A trim draws only part of a stroke. The two differ in their caps, joins and mode of trimming.
fn add_trimmed_strokes(rive: &mut RiveBuilder) {
    for (cell, path_kind, style) in [(3, Kind::ELLIPSE, 1u32), (4, Kind::TRIANGLE, 0)] {
        let shape = rive.shape(ARTBOARD, cell, path_kind, fields![]);
        let stroke_fields = fields![THICKNESS = 9.0, CAP = style, JOIN = style];
        let stroke = rive.paint(shape, Kind::STROKE, stroke_fields, 0xffffff);
        let trim = rive.add(
            stroke,
            Kind::TRIM,
            fields![TRIM_END = 0.7, TRIM_MODE = style + 1],
        );
        rive.animate(trim, Key::TRIM_OFFSET, [0.1, 0.9], None);
    }
}

fn add_clipped_shape(rive: &mut RiveBuilder) {
    let mask = rive.shape(ARTBOARD, 5, Kind::ELLIPSE, fields![]);
    let clipped = rive.shape(ARTBOARD, 5, Kind::RECTANGLE, fields![ORIGIN_X = 0.2]);
    rive.fill(clipped, 0x60e080);
    rive.add(clipped, Kind::CLIP, fields![CLIP_SOURCE = mask]);
}

/// A solo is a group that shows one of its children at a time.
fn add_solo(rive: &mut RiveBuilder) {
    let solo = rive.add(ARTBOARD, Kind::SOLO, fields![OPACITY = 0.7]);
    let star = rive.shape(solo, 6, Kind::STAR, fields![]);
    let ellipse = rive.shape(solo, 6, Kind::ELLIPSE, fields![]);
    rive.fill(star, 0xf0d0a0);
    rive.fill(ellipse, 0xf0d0a0);
    rive.animate(solo, Key::ACTIVE_CHILD, [star, ellipse], None);
}

/// A stroked path that two bones bend. A tendon binds a bone to the path's skin.
fn add_skinned_limb(rive: &mut RiveBuilder, ease: u32) {
    let root_fields = fields![ROOT_X = 170.0, ROOT_Y = 130.0, BONE_LENGTH = 40.0];
    let upper = rive.add(ARTBOARD, Kind::ROOT_BONE, root_fields);
    let lower = rive.add(upper, Kind::BONE, fields![BONE_LENGTH = 40.0]);
    rive.animate(lower, Key::ROTATION, [0.0, 1.3], Some(ease));

    let limb = rive.add(ARTBOARD, Kind::SHAPE, fields![]);
    rive.paint(
        limb,
        Kind::STROKE,
        fields![THICKNESS = 12.0, CAP = 2],
        0xff6060,
    );
    let path = rive.add(limb, Kind::POINTS_PATH, fields![]);
    let skin = rive.add(path, Kind::SKIN, fields![]);
    for (bone, x) in [(upper, 170.0), (lower, 210.0)] {
        // The last two of the matrix's six numbers say where the bone was when it was bound.
        let mut tendon = fields![TENDON_BONE = bone];
        tendon.push((Key::TENDON_MATRIX.plus(4), x.into()));
        tendon.push((Key::TENDON_MATRIX.plus(5), 130.0.into()));
        rive.add(skin, Kind::TENDON, tendon);
    }

    for (x, tendon_number) in [(170.0, 1u32), (255.0, 2)] {
        let vertex_fields = fields![
            VERTEX_X = x,
            VERTEX_Y = 130.0,
            MIRRORED_LENGTH = 30.0,
            MIRRORED_ANGLE = 0.3
        ];
        let vertex = rive.add(path, Kind::MIRRORED_VERTEX, vertex_fields);
        // The key after each key of weights says which tendons those weights are for.
        let bindings = [Key::WEIGHTS, Key::IN_WEIGHTS, Key::OUT_WEIGHTS]
            .map(|weights| (weights.plus(1), tendon_number.into()));
        rive.add(vertex, Kind::CUBIC_WEIGHT, bindings.into());
    }
}

fn add_image(rive: &mut RiveBuilder) {
    let ramp = image::RgbImage::from_fn(64, 48, |x, y| image::Rgb([x as u8 * 4, y as u8 * 5, 200]));
    let mut png = std::io::Cursor::new(Vec::new());
    ramp.write_to(&mut png, image::ImageFormat::Png).unwrap();
    rive.assets = vec![
        Record::new(Kind::IMAGE_ASSET).with(Key::ASSET_ID, 77),
        Record::new(Kind::ASSET_CONTENTS).with(Key::CONTENTS, &png.get_ref()[..]),
    ];

    let placement = fields![IMAGE_ASSET = 0, X = 340.0, Y = 150.0, ROTATION = 0.3];
    rive.add(ARTBOARD, Kind::IMAGE, placement);
}

/// An artboard with feathers, which blur the edge of a paint: outer, inner, and on a stroke.
fn feathers() -> RiveBuilder {
    let mut rive = RiveBuilder::new();
    for (cell, paint_kind, paint_fields, is_inner) in [
        (1, Kind::FILL, fields![FILL_RULE = 2], false),
        (3, Kind::FILL, fields![FILL_RULE = 2], true),
        (7, Kind::STROKE, fields![THICKNESS = 8.0], false),
    ] {
        let shape = rive.shape(ARTBOARD, cell, Kind::ELLIPSE, fields![]);
        let paint = rive.paint(shape, paint_kind, paint_fields, 0xffe080);
        let feather = fields![
            FEATHER_STRENGTH = 10.0,
            FEATHER_X = 5.0,
            FEATHER_INNER = is_inner
        ];
        rive.add(paint, Kind::FEATHER, feather);
    }
    rive
}

/// A job of the artboard's size, with one overlay operation.
fn job_with_overlay(operation: Value) -> Value {
    let mut job = studio(json!([]));
    job["output"] = json!({"width": SIZE_PX[0], "height": SIZE_PX[1]});
    job["documents"]["timeline"]["overlays"] = json!([operation]);
    job
}

/// A job that plays a Rive file over its whole picture.
fn job_with_layer(file: &str) -> Value {
    job_with_overlay(
        json!({"op": "draw", "layer": "title", "frame": LAYER_START_FRAME, "rive": file}),
    )
}

#[test]
fn a_layer_plays_as_in_rives_own_runtime_on_both_back_ends() {
    let folder = WorkFolder::with_empty_job();
    folder.write("all.riv", every_feature().to_bytes());
    folder.write("soft.riv", feathers().to_bytes());
    let frames: [u32; 5] = [0, 5, 9, 14, 41];
    let playbacks = [
        RivePlayback {
            times_sec: frames.map(|frame| f64::from(frame) / 24.0).into(),
            ..RivePlayback::new("all.riv", SIZE_PX, [])
        },
        RivePlayback {
            has_feathers: true,
            ..RivePlayback::new("soft.riv", SIZE_PX, [0])
        },
    ];

    for (playback, played) in playbacks.iter().zip(play_in_rive(&folder, &playbacks)) {
        let file = playback.file;
        let player = load_at(&folder, &job_with_layer(file)).unwrap();
        assert_eq!(player.warnings(), []);

        for (theirs, frame) in played.iter().zip(frames) {
            for renderer in [&*CPU, &*WGPU] {
                let ours = draw_on(
                    renderer,
                    &player.evaluate(LAYER_START_FRAME + frame).unwrap(),
                );

                let difference = BlurredDifference::between(&theirs.picture, &ours);
                let fraction = difference.fraction_within(8.0);
                assert!(fraction > 0.98, "{file} at {frame}: {fraction}");
                assert!(!difference.has_wrong_block(), "{file} at {frame}");
            }
        }
    }
}

#[test]
fn a_screen_seen_square_on_is_the_layer_and_is_hidden_like_any_decal() {
    let folder = WorkFolder::with_empty_job();
    folder.write("all.riv", every_feature().to_bytes());
    let layer_player = load_at(&folder, &job_with_layer("all.riv")).unwrap();
    let as_layer = draw_on(&CPU, &layer_player.evaluate(LAYER_START_FRAME + 9).unwrap());

    // The screen exactly fills the view, and a magenta post stands before its right side.
    let mut job = job_with_overlay(json!({"op": "clear"}));
    let screen = json!({
        "id": "tv", "piece": "prim.box", "positionM": [0, 2, -0.5], "sizeM": [4, 2, 1],
        "decals": [{"rive": "all.riv"}]
    });
    let post = json!({
        "id": "post", "piece": "prim.box", "positionM": [1.2, 2, 1], "sizeM": [0.4, 4, 0.01],
        "color": "#ff00ff", "emissive": true
    });
    set_elements(&mut job).extend([screen, post]);
    aim(&mut job, [0.0, 2.0, 4.0], [0.0, 2.0, 0.0], 36.0);

    for renderer in [&*CPU, &*WGPU] {
        let player = load_at(&folder, &job).unwrap();
        let on_screen = draw_on(renderer, &player.evaluate(9).unwrap());

        let difference = BlurredDifference::between(&on_screen, &as_layer);
        let left_of_post_px = [4.0, 4.0, 320.0, 192.0];
        assert!(difference.fraction_within_rect(left_of_post_px, 4.0) > 0.995);
        assert_eq!(on_screen[(360, 150)].0, [255, 0, 255, 255]);
    }
}

#[test]
fn what_is_not_played_is_named_and_a_wrong_name_is_an_error() {
    const TEXT: Kind = Kind(134);

    let mut rive = RiveBuilder::new();
    rive.add(ARTBOARD, TEXT, fields![]);
    rive.animation.push(Record::new(Kind::STATE_MACHINE));
    let folder = WorkFolder::with_empty_job();
    folder.write("a.riv", rive.to_bytes());

    let player = load_at(&folder, &job_with_layer("a.riv")).unwrap();
    assert_eq!(
        player.warnings()[0].message,
        "`a.riv` is played without its state machines, text"
    );

    let misspelt = job_with_overlay(json!({
        "op": "draw", "layer": "title", "rive": "a.riv", "artboard": "main", "animation": "idel"
    }));
    let problems = load_at(&folder, &misspelt).err().unwrap();
    let error = &problems.errors[0];
    assert_eq!(error.path, "/documents/timeline/overlays/0/animation");
    assert_eq!(error.help.as_deref(), Some("did you mean `idle`?"));
}

#[test]
fn a_damaged_file_is_refused_or_drawn() {
    let folder = WorkFolder::with_empty_job();
    let mut job = job_with_layer("a.riv");
    job["output"] = json!({"width": 48, "height": 27});
    job["documents"]["characters"] = json!([]);
    // The PNG is left out, or most of the damage would fall on it.
    let mut without_image = every_feature();
    without_image.assets.clear();
    let originals = [without_image.to_bytes(), feathers().to_bytes()];

    let mut refused_count = 0;
    for file in originals.iter().flat_map(|original| damaged(original, 200)) {
        folder.write("a.riv", file);
        match load_at(&folder, &job) {
            Ok(player) => {
                draw_on(&CPU, &player.evaluate(11).unwrap());
            }
            Err(problems) => {
                assert_eq!(problems.errors[0].code, Code::Syntax);
                assert_eq!(
                    problems.errors[0].path,
                    "/documents/timeline/overlays/0/rive"
                );
                refused_count += 1;
            }
        }
    }
    assert!((100..380).contains(&refused_count), "{refused_count}");

    // This file is small and well formed, but would take far too long to draw.
    let mut costly = RiveBuilder::new();
    let star = costly.shape(ARTBOARD, 0, Kind::STAR, fields![POINTS = u32::MAX]);
    for _ in 0..20_000 {
        costly.add(star, Kind::STROKE, fields![]);
    }
    folder.write("a.riv", costly.to_bytes());
    let problems = load_at(&folder, &job).err().unwrap();
    assert!(problems.errors[0].message.contains("the limit is 10000000"));
}
