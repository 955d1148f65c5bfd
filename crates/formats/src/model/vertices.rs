//! Reads the vertices of a primitive, which is the part of a mesh that has one material.

use super::buffers::{Buffers, MAX_VERTICES};
use super::error::{AccessorError, ModelError};
use super::surface::{Surface, TextureUse};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use reelwright_draw::mesh::Vertex;
use reelwright_util::PremulRgba;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Far short of overflow, so that lengths and areas are finite too.
pub(super) const MAX_COORDINATE: f32 = 1e12;
/// The elements of all the accessors that are read: ten attributes of the most vertices.
const MAX_ELEMENTS: usize = 10 * MAX_VERTICES;
/// The sets of four joints, and the morph targets with a weight, that one vertex may have.
const MAX_INFLUENCES: usize = 16;

pub(super) type Elements = Rc<Vec<[f32; 4]>>;

/// Reads each accessor once, since many primitives may share one list of vertices.
pub(super) struct Accessors<'a> {
    pub buffers: &'a Buffers<'a>,
    by_index: BTreeMap<Index<Accessor>, Elements>,
    element_count: usize,
}

impl<'a> Accessors<'a> {
    pub fn new(buffers: &'a Buffers) -> Accessors<'a> {
        Accessors {
            buffers,
            by_index: BTreeMap::new(),
            element_count: 0,
        }
    }

    pub fn read(&mut self, index: Index<Accessor>) -> Result<Elements, ModelError> {
        if let Some(elements) = self.by_index.get(&index) {
            return Ok(elements.clone());
        }
        let elements = Rc::new(self.buffers.read(index)?);
        self.element_count += elements.len();
        if self.element_count > MAX_ELEMENTS {
            return Err(ModelError::TooManyTriangles);
        }
        self.by_index.insert(index, elements.clone());
        Ok(elements)
    }

    /// Reads an accessor that must have `count` elements. With no accessor, the list is empty.
    pub fn read_exactly(
        &mut self,
        index: Option<Index<Accessor>>,
        count: usize,
    ) -> Result<Elements, ModelError> {
        let Some(index) = index else {
            return Ok(Elements::default());
        };
        if self.buffers.get(index, "accessor")?.count.0 != count as u64 {
            return Err(ModelError::Accessor(
                index.value(),
                AccessorError::WrongCount,
            ));
        }
        self.read(index)
    }
}

/// A primitive's vertex data. Each list has an element for every position, or is empty.
pub(super) struct Attributes {
    positions: Elements,
    normals: Elements,
    uvs: Elements,
    colors: Elements,
    texture: Option<TextureUse>,
    /// The indices of four joints, and their weights.
    joint_sets: Vec<[Elements; 2]>,
    morphs: Vec<Morph>,
}

/// How a morph target moves each vertex, and how much of that applies at rest.
struct Morph {
    weight: f32,
    positions: Elements,
    normals: Elements,
}

impl Attributes {
    pub fn read(
        accessors: &mut Accessors,
        primitive: &Primitive,
        morph_weights: &[f32],
    ) -> Result<Attributes, ModelError> {
        let accessor_of = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let positions = match accessor_of(Semantic::Positions) {
            Some(index) => accessors.read(index)?,
            None => Elements::default(),
        };
        let texture = match primitive.material {
            Some(index) => Surface::of(accessors.buffers.get(index, "material")?).texture,
            None => None,
        };
        let mut read = |index| accessors.read_exactly(index, positions.len());

        let mut joint_sets = Vec::new();
        for set in 0..MAX_INFLUENCES as u32 {
            let joints = accessor_of(Semantic::Joints(set));
            let weights = accessor_of(Semantic::Weights(set));
            if joints.is_none() || weights.is_none() {
                break;
            }
            joint_sets.push([read(joints)?, read(weights)?]);
        }

        let mut morphs = Vec::new();
        let targets = primitive.targets.iter().flatten().zip(morph_weights);
        for (target, &weight) in targets
            .filter(|(_, weight)| **weight != 0.0)
            .take(MAX_INFLUENCES)
        {
            morphs.push(Morph {
                weight,
                positions: read(target.positions)?,
                normals: read(target.normals)?,
            });
        }

        let uv_set = texture.map(|texture| Semantic::TexCoords(texture.uv_set));
        Ok(Attributes {
            normals: read(accessor_of(Semantic::Normals))?,
            uvs: read(uv_set.and_then(accessor_of))?,
            colors: read(accessor_of(Semantic::Colors(0)))?,
            positions,
            texture,
            joint_sets,
            morphs,
        })
    }

    pub fn vertex_count(&self) -> usize {
        self.positions.len()
    }

    /// The linear colour and the alpha of a vertex, if it has them.
    pub fn color(&self, index: usize) -> Option<Vec4> {
        self.colors.get(index).copied().map(Vec4::from)
    }

    /// A vertex in model space. `joints` are the matrices of the node's skin, if it has one.
    pub fn vertex(
        &self,
        index: usize,
        model_from_node: Mat4,
        joints: &[Mat4],
    ) -> Result<Vertex, ModelError> {
        let vector = |list: &Elements| {
            list.get(index)
                .map_or(Vec3::ZERO, |each| Vec3::from_slice(each))
        };
        let mut position = vector(&self.positions);
        let mut normal = vector(&self.normals);
        for morph in &self.morphs {
            position += vector(&morph.positions) * morph.weight;
            normal += vector(&morph.normals) * morph.weight;
        }

        let model_from_mesh = self.skinned(index, joints).unwrap_or(model_from_node);
        let position = (model_from_mesh * position.extend(1.0)).truncate();
        if !position.abs().cmplt(Vec3::splat(MAX_COORDINATE)).all() {
            return Err(ModelError::VertexOutOfRange);
        }
        // The inverse transpose keeps a normal perpendicular to its surface under non-uniform
        // scaling.
        let normal_matrix = Mat3::from_mat4(model_from_mesh).inverse().transpose();

        let uv = self
            .uvs
            .get(index)
            .map_or(Vec2::ZERO, |uv| Vec2::from_slice(uv));
        Ok(Vertex {
            position_m: position,
            normal: (normal_matrix * normal).normalize_or_zero(),
            uv: (self.texture).map_or(uv, |texture| texture.texture_from_uv.transform_point2(uv)),
            color: PremulRgba::WHITE,
        })
    }

    /// The weighted mean of a vertex's joints' matrices (linear blend skinning), if it has any.
    fn skinned(&self, index: usize, joints: &[Mat4]) -> Option<Mat4> {
        let mut sum = Mat4::ZERO;
        let mut total_weight = 0.0;
        for [indices, weights] in &self.joint_sets {
            for (joint, weight) in indices[index].into_iter().zip(weights[index]) {
                if let Some(&matrix) = joints.get(joint as usize) {
                    sum += matrix * weight;
                    total_weight += weight;
                }
            }
        }
        (total_weight > 0.0).then(|| sum / total_weight)
    }
}
