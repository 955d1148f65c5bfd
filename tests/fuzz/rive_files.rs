//! Builds Rive files for the fuzzer to start from. `tests/rive_playback.rs` plays them too.
//!
//! A Rive file is a flat list of records, each with a kind and some fields. An *artboard* is its
//! canvas, and the *components* on it (shapes, paths, paints, bones) name their parents by index.
//! Positions are in pixels, with +Y down, and angles in radians.

use reelwright_formats::rive::format::{Field, Record, header};
use reelwright_formats::rive::names::{Key, Kind};
use reelwright_util::Srgba;

/// The index of the artboard among its own components.
pub const ARTBOARD: u32 = 0;

type Fields = Vec<(Key, Field)>;

/// The [`Fields`] of a record: `fields![WIDTH = 60.0]` gives `Key::WIDTH` that value.
macro_rules! fields {
    ($($key:ident = $value:expr),* $(,)?) => {
        vec![$((Key::$key, Field::from($value))),*]
    };
}
pub(crate) use fields;

/// Builds a file of one artboard, `main`, with a dark background and one animation, `idle`, which
/// plays for a second and then back again.
pub struct RiveBuilder {
    pub assets: Vec<Record>,
    components: Vec<Record>,
    /// The records that follow the animation's own, and so belong to it.
    pub animation: Vec<Record>,
}

impl RiveBuilder {
    pub fn new() -> Self {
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
    pub fn add(&mut self, parent: u32, kind: Kind, fields: Fields) -> u32 {
        self.components
            .push(Record { kind, fields }.with(Key::PARENT, parent));
        self.components.len() as u32 - 1
    }

    /// Adds a fill or a stroke, and returns its index. Its colour is the next component.
    pub fn paint(&mut self, shape: u32, kind: Kind, fields: Fields, rgb: u32) -> u32 {
        let paint = self.add(shape, kind, fields);
        self.add(paint, Kind::SOLID_COLOR, fields![COLOR = Srgba::rgb(rgb)]);
        paint
    }

    pub fn fill(&mut self, shape: u32, rgb: u32) -> u32 {
        self.paint(shape, Kind::FILL, fields![], rgb)
    }

    /// Adds a shape with one path, 60 by 70, in a cell of a grid of five columns and two rows.
    pub fn shape(&mut self, parent: u32, cell: u32, path_kind: Kind, path_fields: Fields) -> u32 {
        let x = 40.0 + 80.0 * (cell % 5) as f32;
        let y = 50.0 + 100.0 * (cell / 5) as f32;
        let shape = self.add(parent, Kind::SHAPE, fields![X = x, Y = y]);

        let size = fields![WIDTH = 60.0, HEIGHT = 70.0];
        self.add(shape, path_kind, [size, path_fields].concat());
        shape
    }

    /// Animates a property from one value to another over the first half second: along the curve
    /// of the component `interpolator`, or linearly if there is none.
    pub fn animate(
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

    pub fn to_bytes(&self) -> Vec<u8> {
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
pub fn every_feature() -> RiveBuilder {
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

/// Adds an embedded image, and returns its index.
pub fn add_image(rive: &mut RiveBuilder) -> u32 {
    let ramp = image::RgbImage::from_fn(64, 48, |x, y| image::Rgb([x as u8 * 4, y as u8 * 5, 200]));
    let mut png = std::io::Cursor::new(Vec::new());
    ramp.write_to(&mut png, image::ImageFormat::Png).unwrap();
    rive.assets = vec![
        Record::new(Kind::IMAGE_ASSET).with(Key::ASSET_ID, 77),
        Record::new(Kind::ASSET_CONTENTS).with(Key::CONTENTS, &png.get_ref()[..]),
    ];

    let placement = fields![IMAGE_ASSET = 0, X = 340.0, Y = 150.0, ROTATION = 0.3];
    rive.add(ARTBOARD, Kind::IMAGE, placement)
}

/// An artboard with feathers, which blur the edge of a paint: outer, inner, and on a stroke.
pub fn feathers() -> RiveBuilder {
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
