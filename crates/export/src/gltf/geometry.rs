//! Turns a mesh of convex faces into glTF's indexed triangles.
//!
//! In a Reelwright mesh each face has its own corners. Here corners that are alike are *welded*
//! into one vertex, which the triangles share by its index.

use super::builder::{BufferTarget, Builder};
use super::schema::Attribute;
use glam::Vec3;
use reelwright_draw::mesh::Vertex;
use reelwright_player::Weights;
use reelwright_stage::ExportMesh;

use std::collections::BTreeMap;

/// Corners are welded if they have the same colour, and if their positions, normals and texture
/// coordinates round to the same multiples of these steps.
const POSITION_STEPS_PER_M: f32 = 1e5;
const NORMAL_STEPS: f32 = 100.0;
const UV_STEPS: f32 = 1e4;

/// The accessors that hold one mesh's triangles.
#[derive(Clone)]
pub(super) struct Geometry {
    pub attributes: BTreeMap<Attribute, usize>,
    pub indices: usize,
}

impl Geometry {
    /// Writes a part's vertices and indices to the buffer.
    /// `weights` has one for each corner of a skinned mesh, and is empty for any other.
    pub fn write(part: &ExportMesh, weights: &[Weights], builder: &mut Builder) -> Geometry {
        let mut vertices = WeldedVertices::default();
        let mut indices = triangulate(part, weights, &mut vertices);
        // glTF has no empty lists, so a mesh that has shrunk to a speck keeps one triangle.
        indices.resize(indices.len().max(3), 0);

        let target = Some(BufferTarget::Vertices);
        let mut attributes = BTreeMap::new();
        let positions = builder.add_floats(&vertices.positions_m, target);
        attributes.insert(Attribute::Position, positions);
        let normals = builder.add_floats(&vertices.normals, target);
        attributes.insert(Attribute::Normal, normals);
        if part.texture.is_some() {
            let uvs = builder.add_floats(&vertices.uvs, target);
            attributes.insert(Attribute::TexCoord, uvs);
        }
        if part.color.is_none() {
            attributes.insert(Attribute::Color, builder.add_colors(&vertices.colors));
        }

        if !weights.is_empty() {
            attributes.insert(
                Attribute::Joints,
                builder.add_shorts(&vertices.bones, false),
            );
            let shares = builder.add_floats(&vertices.bone_shares, target);
            attributes.insert(Attribute::Weights, shares);
        }
        Geometry {
            attributes,
            indices: builder.add_indices(&indices, vertices.positions_m.len()),
        }
    }
}

/// Splits each face into a fan of triangles, and returns three indices for each.
fn triangulate(part: &ExportMesh, weights: &[Weights], vertices: &mut WeldedVertices) -> Vec<u32> {
    let mut weights = weights.iter().copied();
    let mut indices = Vec::new();
    for face in part.mesh.faces() {
        let corners = part.mesh.corners(face);
        let face_normal = face.normal.normalize_or(Vec3::Y);

        let mut ring = Vec::with_capacity(corners.len());
        for corner in corners {
            let smooth_normal = corner.normal.try_normalize().filter(|_| face.smooth);
            let normal = smooth_normal.unwrap_or(face_normal);
            let position_m = corner.position_m + face.normal * part.lift_m;
            let placed = Vertex {
                position_m,
                normal,
                ..*corner
            };
            ring.push(vertices.index_of(placed, weights.next().unwrap_or_default()));
        }

        for i in 2..ring.len() {
            let first = ring[0];
            let second = ring[i - 1];
            let third = ring[i];
            if first == second || second == third || third == first {
                continue;
            }

            // glTF takes the side from which a triangle runs anticlockwise for its front.
            let from_first_m = |corner: usize| corners[corner].position_m - corners[0].position_m;
            let winding_normal = from_first_m(i - 1).cross(from_first_m(i));
            if winding_normal.dot(face.normal) >= 0.0 {
                indices.extend([first, second, third]);
            } else {
                indices.extend([first, third, second]);
            }
        }
    }
    indices
}

/// A vertex's rounded position, normal and texture coordinates, and its colour.
type WeldKey = ([[i32; 3]; 3], [u8; 4], [u16; 4]);

#[derive(Default)]
struct WeldedVertices {
    positions_m: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    /// Linear and opaque.
    colors: Vec<[f32; 4]>,
    bones: Vec<[u16; 4]>,
    bone_shares: Vec<[f32; 4]>,
    index_by_key: BTreeMap<WeldKey, u32>,
}

impl WeldedVertices {
    /// The index of the vertex for a corner, which is added unless an existing vertex has the same
    /// [`WeldKey`].
    fn index_of(&mut self, vertex: Vertex, weights: Weights) -> u32 {
        let Vertex {
            position_m,
            normal,
            uv,
            color,
            ..
        } = vertex;
        let in_steps = [
            position_m * POSITION_STEPS_PER_M,
            normal * NORMAL_STEPS,
            uv.extend(0.0) * UV_STEPS,
        ];
        let rounded = in_steps.map(|vector| vector.round().as_ivec3().to_array());

        let entry = self.index_by_key.entry((rounded, color.0, weights.bones));
        *entry.or_insert_with(|| {
            let linear_color = color.straight().linear().extend(1.0);
            self.positions_m.push(position_m.into());
            self.normals.push(normal.into());
            self.uvs.push(uv.into());
            self.colors.push(linear_color.into());
            self.bones.push(weights.bones);
            self.bone_shares.push(weights.shares);
            self.positions_m.len() as u32 - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corners_are_welded_only_if_they_also_face_the_same_way() {
        let mut vertices = WeldedVertices::default();
        let mut index_of = |x_m: f32, normal: Vec3| {
            vertices.index_of(
                Vertex {
                    normal,
                    ..Vertex::at(Vec3::X * x_m)
                },
                Weights::default(),
            )
        };
        assert_eq!(index_of(1.0, Vec3::Y), 0);
        assert_eq!(index_of(1.000_001, Vec3::Y), 0);
        assert_eq!(index_of(1.0, Vec3::Z), 1);
        assert_eq!(index_of(1.001, Vec3::Y), 2);
    }
}
