//! Loads a Rive file, draws it at two times, and lowers each drawing to polygons.

use crate::rive_files::{ARTBOARD, RiveBuilder, add_image, every_feature, feathers, fields};
use crate::rive_mutation;
use crate::target::{Target, accepted};
use glam::{Affine2, Vec2};
use reelwright_draw::art::{Art, Group, Node};
use reelwright_draw::{Frame, ItemId, Pass, TargetName, lower};
use reelwright_formats::rive::format::Field;
use reelwright_formats::rive::names::{Key, Kind, choice};
use reelwright_formats::rive::{Artboard, ArtboardLoader};
use reelwright_spec::doc::Playback;
use reelwright_util::{Cache, SizePx};

pub(super) const TARGET: Target = Target {
    name: "rive",
    run,
    seeds,
    keywords: "RIVE",
    mutation: Some(rive_mutation::mutate),
};

const SIDE_PX: u32 = 64;
/// While the seeds' values are changing, and after their animation has turned back.
const TIMES_SEC: [f64; 2] = [0.2, 1.4];

fn run(input: &[u8]) -> bool {
    let mut loader = ArtboardLoader::new(&Cache::new(0));
    let loaded = loader.get(&Playback::default(), input, "", &mut Vec::new());
    let Some(artboard) = accepted(loaded) else {
        return false;
    };

    for time_sec in TIMES_SEC {
        lower::lower(&frame_at(&artboard, time_sec), |_, _| false);
    }
    true
}

fn frame_at(artboard: &Artboard, time_sec: f64) -> Frame {
    let id = ItemId(0);
    let px_per_unit = SIDE_PX as f32 / artboard.size.max_element();
    let fitted = Group {
        parent_from_group: Affine2::from_scale(Vec2::splat(px_per_unit)),
        ..Group::new(
            id,
            vec![Node::Group(artboard.art(id, time_sec, px_per_unit))],
        )
    };

    let pass = Pass::Art {
        target: TargetName::Stage,
        art: Art::in_pixels(id, SizePx::new(SIDE_PX, SIDE_PX), vec![Node::Group(fitted)]),
    };
    Frame { passes: vec![pass] }
}

fn seeds() -> Vec<Vec<u8>> {
    let files = [every_feature(), feathers(), vertices(), mesh(), reordered()];
    files.iter().map(RiveBuilder::to_bytes).collect()
}

/// A path with each kind of vertex, which is filled, stroked, and used as an even-odd clip.
fn vertices() -> RiveBuilder {
    let mut rive = RiveBuilder::new();
    let transform = fields![X = 90.0, SCALE_X = 2.0, SCALE_Y = 1.5, ROTATION = 0.1];
    let shape = rive.add(ARTBOARD, Kind::SHAPE, transform);
    let path = rive.add(
        shape,
        Kind::POINTS_PATH,
        fields![CLOSED = true, IS_HOLE = false],
    );
    let handles = [
        (Kind::STRAIGHT_VERTEX, fields![VERTEX_RADIUS = 5.0]),
        (Kind::STRAIGHT_VERTEX, fields![VERTEX_RADIUS = -5.0]),
        (
            Kind::DETACHED_VERTEX,
            fields![IN_LENGTH = 9.0, OUT_LENGTH = 20.0, OUT_ANGLE = 1.0],
        ),
        (
            Kind::ASYMMETRIC_VERTEX,
            fields![ASYMMETRIC_IN = 9.0, ASYMMETRIC_OUT = 20.0],
        ),
    ];
    let points = [[0.0, 10.0], [80.0, 20.0], [70.0, 90.0], [10.0, 60.0]];
    for ((kind, handle_fields), [x, y]) in handles.into_iter().zip(points) {
        let position = fields![VERTEX_X = x, VERTEX_Y = y];
        rive.add(path, kind, [position, handle_fields].concat());
    }
    rive.paint(
        shape,
        Kind::FILL,
        fields![FILL_RULE = choice::EVEN_ODD],
        0xffffff,
    );
    let stroke = fields![THICKNESS = 4.0, JOIN = choice::ROUND, STROKE_SCALES = false];
    rive.paint(shape, Kind::STROKE, stroke, 0xff0000);

    let clipped = rive.shape(
        ARTBOARD,
        1,
        Kind::STAR,
        fields![POINTS = 7, INNER_RADIUS = 0.3],
    );
    rive.fill(clipped, 0x00ff00);
    rive.add(
        clipped,
        Kind::CLIP,
        fields![CLIP_SOURCE = shape, CLIP_RULE = choice::EVEN_ODD],
    );
    rive
}

/// An image that a skinned mesh deforms.
fn mesh() -> RiveBuilder {
    let mut rive = RiveBuilder::new();
    let bone = rive.add(ARTBOARD, Kind::ROOT_BONE, fields![ROOT_X = 50.0]);
    rive.animate(bone, Key::ROTATION, [0.0, 1.0], None);
    let image = add_image(&mut rive);
    let mesh = rive.add(
        image,
        Kind::MESH,
        fields![TRIANGLES = &[0, 1, 2, 0, 2, 3][..]],
    );
    let skin = rive.add(mesh, Kind::SKIN, fields![SKIN_MATRIX = 1.0]);
    rive.add(
        skin,
        Kind::TENDON,
        fields![TENDON_BONE = bone, TENDON_MATRIX = 1.0],
    );
    for [u, v] in [[0.0f32, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]] {
        let place = fields![VERTEX_X = 90.0 * u, VERTEX_Y = 90.0 * v, U = u, V = v];
        let vertex = rive.add(mesh, Kind::MESH_VERTEX, place);
        rive.add(vertex, Kind::WEIGHT, fields![WEIGHTS = 255]);
    }
    rive
}

/// Two shapes, of which a draw rule puts the first under the second, with a blend mode.
fn reordered() -> RiveBuilder {
    let mut rive = RiveBuilder::new();
    let corners = fields![CORNERS_LINKED = false, TOP_RIGHT = 9.0, PATH_FLAGS = 0];
    let moved = rive.shape(ARTBOARD, 0, Kind::RECTANGLE, corners);
    let anchor = rive.shape(ARTBOARD, 0, Kind::ELLIPSE, fields![]);
    rive.fill(moved, 0xff0000);
    rive.paint(
        anchor,
        Kind::FILL,
        fields![PAINT_BLEND = choice::BLEND_MULTIPLY],
        0x00ff00,
    );

    let place = fields![TARGET_DRAWABLE = anchor, TARGET_PLACEMENT = true];
    let target = rive.add(ARTBOARD, Kind::DRAW_TARGET, place);
    rive.add(moved, Kind::DRAW_RULES, fields![RULES_TARGET = target]);
    rive
}
