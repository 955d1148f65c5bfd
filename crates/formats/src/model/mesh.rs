//! Gathers the triangles of a model's meshes, in model space.
//!
//! A mesh is a list of *primitives*, each of which is some vertices drawn with one material.

use super::buffers::{Buffers, MAX_VERTICES};
use super::error::{AccessorError, ModelError};
use super::nodes::{joint_matrices, node_transforms};
use glam::{Mat3, Mat4, Vec2, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Index, Material, Mesh};
use reelwright_draw::mesh::Vertex;
use reelwright_util::{PremulRgba, Srgba};
use std::collections::{BTreeMap, BTreeSet};

/// Far short of overflow, so that lengths and areas are finite too.
const MAX_COORDINATE: f32 = 1e12;

/// All of a model's triangles.
#[derive(Default)]
pub(super) struct Geometry {
    /// `None` is glTF's default material. A vertex with no colour of its own is white.
    pub by_material: BTreeMap<Option<Index<Material>>, Vec<[Vertex; 3]>>,
    /// The vertices and joints read so far. Any number of nodes may name one mesh, so the limit
    /// applies to this count, and not on the size of the file.
    cost: usize,
}

impl Geometry {
    /// Reads the default scene, and adds the names of any features that it skips to `unsupported`.
    pub fn read(
        buffers: &Buffers,
        unsupported: &mut BTreeSet<&'static str>,
    ) -> Result<Geometry, ModelError> {
        let transforms = node_transforms(buffers)?;
        let mut geometry = Geometry::default();
        for (&index, &model_from_node) in &transforms {
            let node = buffers.get(index, "node")?;
            let Some(mesh) = node.mesh else { continue };
            let joints = match node.skin {
                Some(skin) => Some(joint_matrices(buffers, skin, &transforms)?),
                None => None,
            };
            geometry.cost += joints.as_ref().map_or(0, Vec::len);

            let instance = MeshInstance {
                mesh,
                model_from_node,
                joints,
            };
            for primitive in &buffers.get(mesh, "mesh")?.primitives {
                geometry.add_primitive(buffers, primitive, &instance, unsupported)?;
            }
        }
        Ok(geometry)
    }

    fn add_primitive(
        &mut self,
        buffers: &Buffers,
        primitive: &Primitive,
        instance: &MeshInstance,
        unsupported: &mut BTreeSet<&'static str>,
    ) -> Result<(), ModelError> {
        if primitive.targets.is_some() {
            unsupported.insert("morph targets");
        }
        let vertices = Attributes::read(buffers, primitive)?.vertices(instance)?;
        let indices = read_indices(buffers, primitive, vertices.len())?;

        self.cost += indices.len().max(vertices.len()).max(1);
        if self.cost > MAX_VERTICES {
            return Err(ModelError::TooManyTriangles);
        }
        let Some(index_triples) = triangulate(primitive.mode, &indices) else {
            unsupported.insert("points and lines");
            return Ok(());
        };

        let is_mirrored = instance.is_mirrored();
        let triangles = self.by_material.entry(primitive.material).or_default();
        for triple in index_triples {
            let [Some(&a), Some(&b), Some(&c)] = triple.map(|index| vertices.get(index)) else {
                let mesh = instance.mesh.value();
                return Err(ModelError::BadVertexIndex { mesh });
            };
            triangles.push(if is_mirrored { [a, c, b] } else { [a, b, c] });
        }
        Ok(())
    }
}

/// How many triangles the default scene's accessors say that it has, without reading them.
pub(super) fn declared_triangles(buffers: &Buffers) -> Result<usize, ModelError> {
    let mut count_by_mesh = BTreeMap::new();
    let mut total = 0usize;
    for &index in node_transforms(buffers)?.keys() {
        let Some(mesh) = buffers.get(index, "node")?.mesh else {
            continue;
        };
        let primitives = buffers.get(mesh, "mesh")?.primitives.iter();
        let counts = primitives.filter_map(|primitive| triangles_of(buffers, primitive));
        let count = count_by_mesh.entry(mesh.value());
        let count = count.or_insert_with(|| counts.fold(0, usize::saturating_add));
        total = total.saturating_add(*count);
    }
    Ok(total)
}

fn triangles_of(buffers: &Buffers, primitive: &Primitive) -> Option<usize> {
    let positions = primitive.attributes.get(&Valid(Semantic::Positions));
    let accessor = primitive.indices.or(positions.copied())?;
    let corners = buffers.get(accessor, "accessor").ok()?.count.0 as usize;
    match primitive.mode {
        Valid(Mode::Triangles) => Some(corners / 3),
        Valid(Mode::TriangleStrip | Mode::TriangleFan) => corners.checked_sub(2),
        _ => None,
    }
}

/// A primitive with no indices uses each of its vertices once, in order.
fn read_indices(
    buffers: &Buffers,
    primitive: &Primitive,
    vertex_count: usize,
) -> Result<Vec<usize>, ModelError> {
    let Some(accessor) = primitive.indices else {
        return Ok((0..vertex_count).collect());
    };
    let indices = buffers.read(accessor)?;
    Ok(indices.into_iter().map(|[index]| index as usize).collect())
}

/// The indices of each triangle's corners, or `None` if the mode does not draw triangles.
fn triangulate(mode: Checked<Mode>, indices: &[usize]) -> Option<Vec<[usize; 3]>> {
    let runs = indices.array_windows();
    let triangles = match mode {
        Valid(Mode::Triangles) => runs.step_by(3).copied().collect(),
        // Every other triangle of a strip would face backward if its winding were not reversed.
        Valid(Mode::TriangleStrip) => runs
            .enumerate()
            .map(|(run, &[a, b, c])| if run % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        Valid(Mode::TriangleFan) => runs.map(|&[_, b, c]| [indices[0], b, c]).collect(),
        _ => return None,
    };
    Some(triangles)
}

/// A mesh as one node places it.
struct MeshInstance {
    mesh: Index<Mesh>,
    model_from_node: Mat4,
    /// If the node has a skin, its joint matrices, which take the place of `model_from_node`.
    joints: Option<Vec<Mat4>>,
}

impl MeshInstance {
    /// A transform that mirrors a mesh also reverses the winding of its triangles.
    fn is_mirrored(&self) -> bool {
        self.joints.is_none() && self.model_from_node.determinant() < 0.0
    }
}

/// A primitive's vertex data. Each list has an element for every position, or is empty.
struct Attributes {
    positions: Vec<[f32; 3]>,
    uvs: Vec<[f32; 4]>,
    normals: Vec<[f32; 4]>,
    colors: Vec<[f32; 4]>,
    joint_indices: Vec<[f32; 4]>,
    joint_weights: Vec<[f32; 4]>,
}

impl Attributes {
    fn read(buffers: &Buffers, primitive: &Primitive) -> Result<Attributes, ModelError> {
        let positions = match primitive.attributes.get(&Valid(Semantic::Positions)) {
            Some(&accessor) => buffers.read(accessor)?,
            None => Vec::new(),
        };
        let read = |semantic| read_attribute(buffers, primitive, semantic, positions.len());
        Ok(Attributes {
            uvs: read(Semantic::TexCoords(base_color_uv_set(buffers, primitive)?))?,
            normals: read(Semantic::Normals)?,
            colors: read(Semantic::Colors(0))?,
            joint_indices: read(Semantic::Joints(0))?,
            joint_weights: read(Semantic::Weights(0))?,
            positions,
        })
    }

    fn vertices(&self, instance: &MeshInstance) -> Result<Vec<Vertex>, ModelError> {
        (0..self.positions.len())
            .map(|index| self.vertex(index, self.model_from_mesh(index, instance)))
            .collect()
    }

    /// The transform of one vertex. With a skin, it is the weighted sum of four joints' matrices
    /// (linear blend skinning).
    fn model_from_mesh(&self, vertex: usize, instance: &MeshInstance) -> Mat4 {
        let (Some(joints), Some(indices), Some(weights)) = (
            &instance.joints,
            self.joint_indices.get(vertex),
            self.joint_weights.get(vertex),
        ) else {
            return instance.model_from_node;
        };
        let weighted = |(&index, &weight): (&f32, &f32)| match joints.get(index as usize) {
            Some(&joint) => joint * weight,
            None => Mat4::ZERO,
        };
        indices.iter().zip(weights).map(weighted).sum()
    }

    fn vertex(&self, index: usize, model_from_mesh: Mat4) -> Result<Vertex, ModelError> {
        let position = (model_from_mesh * Vec3::from(self.positions[index]).extend(1.0)).truncate();
        if !position.abs().cmplt(Vec3::splat(MAX_COORDINATE)).all() {
            return Err(ModelError::VertexOutOfRange);
        }

        // The inverse transpose keeps a normal perpendicular to its surface under non-uniform
        // scaling.
        let normal = self.normals.get(index).map_or(Vec3::ZERO, |normal| {
            let normal_matrix = Mat3::from_mat4(model_from_mesh).inverse().transpose();
            (normal_matrix * Vec3::from_slice(normal)).normalize_or_zero()
        });
        let uv = self.uvs.get(index);
        let color = self.colors.get(index).map_or(PremulRgba::WHITE, |color| {
            Srgba::from_linear(Vec3::from_slice(color)).premultiplied()
        });
        Ok(Vertex {
            position_m: position,
            normal,
            uv: uv.map_or(Vec2::ZERO, |uv| Vec2::from_slice(uv)),
            color,
        })
    }
}

/// Returns an empty list if the primitive lacks the attribute.
fn read_attribute(
    buffers: &Buffers,
    primitive: &Primitive,
    semantic: Semantic,
    vertex_count: usize,
) -> Result<Vec<[f32; 4]>, ModelError> {
    let Some(&accessor) = primitive.attributes.get(&Valid(semantic)) else {
        return Ok(Vec::new());
    };
    if buffers.get(accessor, "accessor")?.count.0 != vertex_count as u64 {
        let index = accessor.value();
        return Err(ModelError::Accessor(index, AccessorError::WrongCount));
    }
    buffers.read(accessor)
}

/// Which of a primitive's sets of texture coordinates its base colour texture uses.
fn base_color_uv_set(buffers: &Buffers, primitive: &Primitive) -> Result<u32, ModelError> {
    let Some(material) = primitive.material else {
        return Ok(0);
    };
    let material = buffers.get(material, "material")?;
    let texture = material.pbr_metallic_roughness.base_color_texture.as_ref();
    Ok(texture.map_or(0, |texture| texture.tex_coord))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_strips_and_fans_follow_the_specification() {
        let triangles = |mode| triangulate(Valid(mode), &[5, 6, 7, 8]);
        assert_eq!(triangles(Mode::Triangles).unwrap(), [[5, 6, 7]]);
        assert_eq!(
            triangles(Mode::TriangleStrip).unwrap(),
            [[5, 6, 7], [6, 8, 7]]
        );
        assert_eq!(
            triangles(Mode::TriangleFan).unwrap(),
            [[5, 6, 7], [5, 7, 8]]
        );
        assert_eq!(triangles(Mode::Lines), None);
    }
}
