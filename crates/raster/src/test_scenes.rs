//! Small frames for unit tests, whose pixels can be worked out by hand.

use crate::rasterizer::Rasterizer;
use crate::retained::RetainedLayers;
use crate::spares::empty_picture;
use glam::{Vec2, Vec3};
use rayon::ThreadPoolBuilder;
use reelwright_draw::art::{Art, Brush, FillRule, GradientShape, Node};
use reelwright_draw::lower::{Corner, Layer, SUBPIXELS, lower};
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{
    Camera, CelLook, Frame, Item, ItemId, Lights, Material, MeshBuilder, Pass, Path, Picture,
    TargetName, View,
};
use reelwright_util::{PremulRgba, SizePx, Srgba};

pub const SIZE: SizePx = SizePx::new(32, 32);
pub const RED: Srgba = Srgba::rgb(0xff0000);
pub const BLUE: Srgba = Srgba::rgb(0x0000ff);

/// Without optimisation, the inlined shaders need more than a thread's default stack.
const STACK_BYTES: usize = 8 << 20;

/// The corners of a square of side 2, anticlockwise from its bottom left.
const SQUARE: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

pub fn lowered(frame: &Frame) -> Vec<Layer> {
    lower(frame, |_, _| false)
}

/// Draws a frame with nothing retained from an earlier one.
pub fn draw(frame: &Frame) -> Picture {
    draw_with(
        Rasterizer::fastest(),
        &lowered(frame),
        &mut RetainedLayers::default(),
    )
}

pub fn draw_with(
    rasterizer: Rasterizer,
    layers: &[Layer],
    retained: &mut RetainedLayers,
) -> Picture {
    let pool = ThreadPoolBuilder::new()
        .num_threads(2)
        .stack_size(STACK_BYTES)
        .build()
        .unwrap();
    let mut picture = empty_picture();
    pool.install(|| rasterizer.draw(layers, retained, &mut picture));
    picture
}

pub fn draw_art(nodes: Vec<Node>) -> Picture {
    draw(&art_frame(SIZE, nodes))
}

pub fn draw_view(view: View) -> Picture {
    draw(&frame_of(view))
}

/// A pixel's premultiplied red, green, blue and alpha.
pub fn pixel(picture: &Picture, x: u32, y: u32) -> [u8; 4] {
    picture.pixels[(y * picture.size.width + x) as usize].0
}

/// A picture with these values of red, row by row, and 0 in every other channel.
pub fn reds(rows: &[&[u8]]) -> Picture {
    let texel = |red| PremulRgba([red, 0, 0, 0]);
    Picture {
        size: SizePx::new(rows[0].len() as u32, rows.len() as u32),
        pixels: rows.concat().into_iter().map(texel).collect(),
    }
}

/// Lowered corners at these positions, with 0 for all their other values.
pub fn corners_at(points_px: &[[f32; 2]]) -> Vec<Corner> {
    let corner = |&point_px: &[f32; 2]| Corner {
        position: (Vec2::from(point_px) * SUBPIXELS as f32).round().as_ivec2(),
        ..Corner::default()
    };
    points_px.iter().map(corner).collect()
}

/// A frame that draws vector art, in pixels, on [`TargetName::Page`].
pub fn art_frame(size: SizePx, nodes: Vec<Node>) -> Frame {
    let pass = Pass::Art {
        target: TargetName::Page,
        art: Art::in_pixels(ItemId::named("art"), size, nodes),
    };
    Frame { passes: vec![pass] }
}

/// A vertical stripe, as tall as [`SIZE`].
pub fn stripe(left_px: f32, right_px: f32, color: Srgba) -> Node {
    let bottom_right = Vec2::new(right_px, SIZE.height as f32);
    Node::fill(Path::rectangle(Vec2::X * left_px, bottom_right), color)
}

/// A gradient over all of [`SIZE`], from black on the left to white on the right.
pub fn grey_ramp() -> Node {
    let size_px = Vec2::new(SIZE.width as f32, SIZE.height as f32);
    Node::Fill {
        path: Path::rectangle(Vec2::ZERO, size_px),
        rule: FillRule::NonZero,
        brush: Brush::Gradient {
            shape: GradientShape::Linear,
            from: Vec2::ZERO,
            to: size_px.with_y(0.0),
            stops: vec![(0.0, Srgba::BLACK), (1.0, Srgba::WHITE)],
        },
    }
}

/// A view with no lights, from the origin along -Z, with a field of view of 90° each way.
pub fn view_of(items: Vec<Item>) -> View {
    View {
        camera: Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z, 0.0, 18.0, SIZE),
        background: PremulRgba::CLEAR,
        lights: Lights::default(),
        look: CelLook {
            bands: 2.0,
            ..CelLook::default()
        },
        items,
    }
}

/// A frame that draws [`view_of`] some items.
pub fn view_frame(items: Vec<Item>) -> Frame {
    frame_of(view_of(items))
}

fn frame_of(view: View) -> Frame {
    let target = TargetName::Stage;
    Frame {
        passes: vec![Pass::View { target, view }],
    }
}

pub fn unlit(color: Srgba) -> Material {
    Material::Unlit(color.premultiplied())
}

/// A flat face whose corners run anticlockwise from the front.
pub fn face(corners_m: &[[f32; 3]], material: Material) -> Item {
    let vertices = corners_m.iter().map(|&corner| Vertex::at(corner.into()));
    item_with_face(vertices.collect(), material)
}

/// A square that faces the camera of [`view_of`], and exactly fills its view.
pub fn wall(distance_m: f32, material: Material) -> Item {
    let corners_m = SQUARE.map(|[x, y]| [x * distance_m, y * distance_m, -distance_m]);
    face(&corners_m, material)
}

/// A [`wall`] with these colours at its corners, anticlockwise from the bottom left.
pub fn colored_wall(colors: [PremulRgba; 4]) -> Item {
    let vertex = |([x, y], color): ([f32; 2], PremulRgba)| Vertex {
        color,
        ..Vertex::at(Vec3::new(x, y, -1.0))
    };
    let vertices = SQUARE.into_iter().zip(colors).map(vertex);
    item_with_face(vertices.collect(), Material::VertexColors)
}

fn item_with_face(vertices: Vec<Vertex>, material: Material) -> Item {
    let from_first = |index: usize| vertices[index].position_m - vertices[0].position_m;
    let normal = from_first(1).cross(from_first(2)).normalize();

    let mut mesh = MeshBuilder::default();
    mesh.face(vertices, normal, false);
    Item::new(ItemId::named("face"), mesh.build().into(), material)
}
