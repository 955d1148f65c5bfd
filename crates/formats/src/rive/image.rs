//! Turns the images of a Rive artboard into nodes of the draw list.
//!
//! *UV* space runs from 0 to 1 across an image, and *board* space is the artboard's. An image is
//! either a plain rectangle, or is deformed by a mesh of triangles. The draw list can only place a
//! whole image by an affine transform, so a mesh draws the image once for each triangle, clipped.

use super::artboard::EmbeddedImage;
use super::format::Reader;
use super::names::{Key, Kind};
use super::paint::Painter;
use super::pose::Pose;
use super::skin::Skin;
use glam::{Affine2, Vec2};
use reelwright_draw::Path;
use reelwright_draw::art::{Group, Node};
use reelwright_util::Srgba;

/// One drawing of the image: all of it, or what lies within a triangle of UV space.
struct Patch {
    board_from_uv: Affine2,
    clip: Option<Path>,
}

#[derive(Clone, Copy)]
struct MeshVertex {
    on_board: Vec2,
    uv: Vec2,
}

/// The nodes that draw an image. There are none if its file is not embedded.
pub(super) fn image_nodes(painter: &Painter, image: usize) -> Vec<Node> {
    let pose = &painter.pose;
    let asset = pose.whole(image, Key::IMAGE_ASSET, u32::MAX) as usize;
    let Some(Some(embedded)) = pose.artboard.images.get(asset) else {
        return Vec::new();
    };

    let patches = match pose.last_child(image, Kind::MESH) {
        Some(mesh) => mesh_patches(pose, image, mesh),
        None => vec![whole_patch(pose, image, embedded.size_px)],
    };
    patches
        .into_iter()
        .map(|patch| patch_node(painter, image, embedded, patch))
        .collect()
}

fn whole_patch(pose: &Pose, image: usize, size_px: Vec2) -> Patch {
    let origin_uv = pose.vector(image, [Key::IMAGE_ORIGIN_X, Key::IMAGE_ORIGIN_Y], 0.5);
    let image_from_uv = Affine2::from_scale_angle_translation(size_px, 0.0, -origin_uv * size_px);
    Patch {
        board_from_uv: pose.board_from(image) * image_from_uv,
        clip: None,
    }
}

fn mesh_patches(pose: &Pose, image: usize, mesh: usize) -> Vec<Patch> {
    let vertices = mesh_vertices(pose, image, mesh);

    // The triangles are a run of LEB128 indices. One that is out of range ends the mesh.
    let mut indices = Reader::new(pose.artboard.components[mesh].record.bytes(Key::TRIANGLES));
    let mut next_vertex = || vertices.get(indices.whole().ok()? as usize).copied();
    let triangles = std::iter::from_fn(|| Some([next_vertex()?, next_vertex()?, next_vertex()?]));
    triangles.filter_map(triangle_patch).collect()
}

fn mesh_vertices(pose: &Pose, image: usize, mesh: usize) -> Vec<MeshVertex> {
    let board_from_image = pose.board_from(image);
    let skin = Skin::of(pose, mesh);

    let mut vertices = Vec::new();
    for vertex in pose.children_of_kind(mesh, &[Kind::MESH_VERTEX, Kind::CONTOUR_MESH_VERTEX]) {
        let point = pose.vector(vertex, [Key::VERTEX_X, Key::VERTEX_Y], 0.0);
        vertices.push(MeshVertex {
            on_board: match &skin {
                Some(skin) => skin.deform(vertex, Key::WEIGHTS, point),
                None => board_from_image.transform_point2(point),
            },
            uv: pose.vector(vertex, [Key::U, Key::V], 0.0),
        });
    }
    vertices
}

/// Gives `None` for a triangle that has no area in UV space.
fn triangle_patch(triangle: [MeshVertex; 3]) -> Option<Patch> {
    let uvs = triangle.map(|vertex| vertex.uv);
    let board_from_unit = from_unit_triangle(triangle.map(|vertex| vertex.on_board));
    let board_from_uv = board_from_unit * from_unit_triangle(uvs).inverse();
    board_from_uv.is_finite().then(|| Patch {
        board_from_uv,
        clip: Some(Path::polygon(uvs)),
    })
}

/// The transform that takes (0, 0), (1, 0) and (0, 1) to three corners.
fn from_unit_triangle([first, second, third]: [Vec2; 3]) -> Affine2 {
    Affine2::from_cols(second - first, third - first, first)
}

fn patch_node(painter: &Painter, image: usize, embedded: &EmbeddedImage, patch: Patch) -> Node {
    // The texture must be fine enough for whichever side is stretched more.
    let artwork = &embedded.artwork;
    let sides = patch.board_from_uv.matrix2;
    let width = sides
        .x_axis
        .length()
        .max(sides.y_axis.length() * artwork.aspect);
    let node = Node::Image {
        texture: artwork.at_width(width * painter.px_per_unit),
        tint: Srgba::WHITE.faded(painter.pose.opacity(image)),
    };

    Node::Group(Group {
        parent_from_group: patch.board_from_uv,
        blend: painter.blend_of(image),
        clip: patch.clip,
        ..Group::new(painter.id.nth(image), vec![node])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A triangle that stands twice as large on the board as in the image, and is moved by 5.
    fn doubled(uvs: [Vec2; 3]) -> Option<Patch> {
        triangle_patch(uvs.map(|uv| MeshVertex {
            on_board: 2.0 * uv + 5.0,
            uv,
        }))
    }

    #[test]
    fn a_patch_takes_its_triangle_from_the_image_to_the_board() {
        let patch = doubled([Vec2::X, Vec2::ONE, Vec2::Y]).unwrap();
        let moved = patch.board_from_uv.transform_point2(Vec2::splat(0.75));
        assert_eq!(moved, Vec2::splat(6.5));
        assert!(doubled([Vec2::X, Vec2::X, Vec2::Y]).is_none());
    }
}
