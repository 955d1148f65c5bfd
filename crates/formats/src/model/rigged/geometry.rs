//! Reads a rigged model's meshes into one list of vertices, with their weights and morph targets.

use super::data::{Bone, Morph, SkinVertex, Triangle};
use super::lenient::Extras;
use crate::model::mesh::{Triangles, read_indices, triangulate};
use crate::model::surface::Surface;
use crate::model::vertices::{Accessors, Elements, MAX_COORDINATE};
use crate::model::{ModelError, Omission};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Material, Mesh, Node, Skin};
use reelwright_draw::mesh::Vertex;
use reelwright_spec::limits::{MODEL_TRIANGLES, SKINNED_NODES, SKINNED_VERTICES};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The vertices that morph targets are read for, counting each once for every target.
const MAX_MORPHED_VERTICES: usize = 30_000_000;
/// The joints of all skins together. Exporters often write one skeleton once for each mesh.
const MAX_BONES: usize = 32 * SKINNED_NODES;
/// The sets of four weights that are read, of which the four largest weights are kept.
const WEIGHT_SETS: u32 = 2;

#[derive(Default)]
pub(super) struct Geometry {
    pub bones: Vec<Bone>,
    pub vertices: Vec<SkinVertex>,
    pub triangles: Vec<Triangle>,
    pub morphs: Vec<Morph>,
    /// The triangles as materials take them, which may cut them up. So that each piece can be
    /// traced back, a corner's position is its barycentric coordinates, and its normal's x is the
    /// index of its triangle.
    pub by_material: BTreeMap<Option<Index<Material>>, Triangles>,
    pub omissions: BTreeSet<Omission>,
    bones_by_skin: BTreeMap<Index<Skin>, Range<usize>>,
    morphed_count: usize,
}

/// A node that has a mesh.
pub(super) struct Instance<'a> {
    pub node: &'a Node,
    /// Its index in the model.
    pub index: usize,
    pub mesh: Index<Mesh>,
    pub is_mirrored: bool,
}

/// The bones and the morph targets that the primitives of one instance share.
struct Binding {
    own_bone: u32,
    skin: Range<usize>,
    first_morph: usize,
    is_mirrored: bool,
}

impl Geometry {
    pub fn add(
        &mut self,
        instance: &Instance,
        node_of: &BTreeMap<usize, usize>,
        extras: &Extras,
        accessors: &mut Accessors,
    ) -> Result<(), ModelError> {
        let mesh = accessors.buffers.get(instance.mesh, "mesh")?;
        let skin = match instance.node.skin {
            Some(skin) => self.skin(skin, node_of, accessors)?,
            None => 0..0,
        };
        let binding = Binding {
            own_bone: self.bones.len() as u32,
            is_mirrored: instance.is_mirrored && skin.is_empty(),
            skin,
            first_morph: self.morphs.len(),
        };
        self.bones.push(Bone {
            node: instance.index,
            node_from_mesh: Affine3A::IDENTITY,
            is_skinned: false,
        });

        let target_counts = mesh
            .primitives
            .iter()
            .filter_map(|each| each.targets.as_ref().map(Vec::len));
        let rest_weights = instance.node.weights.as_ref().or(mesh.weights.as_ref());
        for index in 0..target_counts.max().unwrap_or(0) {
            self.count_morphed(SKINNED_NODES)?;
            self.morphs.push(Morph {
                node: instance.index,
                index,
                name: extras.meshes[instance.mesh.value()]
                    .target_name(index)
                    .into(),
                rest_weight: rest_weights
                    .and_then(|all| all.get(index).copied())
                    .unwrap_or(0.0),
                offsets: Vec::new(),
            });
        }

        for primitive in &mesh.primitives {
            self.add_primitive(primitive, &binding, accessors)?;
        }
        Ok(())
    }

    /// The range of a skin's joints among the bones.
    fn skin(
        &mut self,
        index: Index<Skin>,
        node_of: &BTreeMap<usize, usize>,
        accessors: &Accessors,
    ) -> Result<Range<usize>, ModelError> {
        if let Some(known) = self.bones_by_skin.get(&index) {
            return Ok(known.clone());
        }
        let skin = accessors.buffers.get(index, "skin")?;
        if skin.joints.len() > SKINNED_NODES || self.bones.len() > MAX_BONES {
            return Err(ModelError::TooManyNodes);
        }
        let inverse_binds = match skin.inverse_bind_matrices {
            Some(accessor) => accessors.buffers.read::<16>(accessor)?,
            None => Vec::new(),
        };

        let start = self.bones.len();
        for (place, joint) in skin.joints.iter().enumerate() {
            let missing = ModelError::BadIndex {
                noun: "joint",
                index: joint.value(),
            };
            let matrix = inverse_binds
                .get(place)
                .map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            self.bones.push(Bone {
                node: *node_of.get(&joint.value()).ok_or(missing)?,
                node_from_mesh: Affine3A::from_mat4(matrix),
                is_skinned: true,
            });
        }
        self.bones_by_skin.insert(index, start..self.bones.len());
        Ok(start..self.bones.len())
    }

    fn count_morphed(&mut self, count: usize) -> Result<(), ModelError> {
        self.morphed_count += count;
        if self.morphed_count > MAX_MORPHED_VERTICES {
            return Err(ModelError::TooMuchMotion);
        }
        Ok(())
    }

    fn add_primitive(
        &mut self,
        primitive: &Primitive,
        binding: &Binding,
        accessors: &mut Accessors,
    ) -> Result<(), ModelError> {
        let attributes = Attributes::read(primitive, accessors)?;
        let count = attributes.positions.len();
        let indices = read_indices(accessors.buffers, primitive, count)?;
        let Some(triples) = triangulate(primitive.mode, &indices) else {
            self.omissions.insert(Omission::PointsAndLines);
            return Ok(());
        };
        if let Some(&index) = indices.iter().find(|&&index| index >= count) {
            return Err(ModelError::BadIndex {
                noun: "vertex",
                index,
            });
        }
        if self.triangles.len() + triples.len() > MODEL_TRIANGLES {
            return Err(ModelError::TooManyTriangles);
        }

        // Primitives often share one long list of vertices, and each uses a few.
        let mut used = indices;
        used.sort_unstable();
        used.dedup();
        let first = self.vertices.len();
        if first + used.len() > SKINNED_VERTICES {
            return Err(ModelError::TooManyVertices);
        }
        for &index in &used {
            self.vertices.push(attributes.vertex(index, binding)?);
        }

        let of_material = self.by_material.entry(primitive.material).or_default();
        for mut triple in triples {
            if binding.is_mirrored {
                triple.swap(1, 2);
            }
            let corners = [0, 1, 2].map(|corner| Vertex {
                normal: Vec3::X * self.triangles.len() as f32,
                uv: attributes.uv(triple[corner]),
                ..Vertex::at(Vec3::AXES[corner])
            });
            of_material.push(
                corners,
                triple.map(|index| attributes.colors.get(index).copied().map(Vec4::from)),
            );
            self.triangles.push(
                triple.map(|index| (first + used.partition_point(|&each| each < index)) as u32),
            );
        }

        for (target_index, target) in primitive.targets.iter().flatten().enumerate() {
            self.count_morphed(used.len())?;
            let offsets = accessors.read_exactly(target.positions, count)?;
            let morph = &mut self.morphs[binding.first_morph + target_index];
            for (vertex, &index) in (first as u32..).zip(&used) {
                let offset = vector(&offsets, index);
                if offset != Vec3::ZERO && offset.abs().max_element() < MAX_COORDINATE {
                    morph.offsets.push((vertex, offset));
                }
            }
        }
        Ok(())
    }
}

/// A primitive's vertex data. Each list has an element for every position, or is empty.
struct Attributes {
    positions: Elements,
    normals: Elements,
    uvs: Elements,
    colors: Elements,
    texture_from_uv: glam::Affine2,
    joint_sets: Vec<[Elements; 2]>,
}

impl Attributes {
    fn read(primitive: &Primitive, accessors: &mut Accessors) -> Result<Attributes, ModelError> {
        let accessor_of = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let positions = match accessor_of(Semantic::Positions) {
            Some(index) => accessors.read(index)?,
            None => Elements::default(),
        };
        let texture = match primitive.material {
            Some(index) => Surface::of(accessors.buffers.get(index, "material")?).texture,
            None => None,
        };

        let mut read = |semantic| accessors.read_exactly(accessor_of(semantic), positions.len());
        let mut joint_sets = Vec::new();
        for set in 0..WEIGHT_SETS {
            joint_sets.push([read(Semantic::Joints(set))?, read(Semantic::Weights(set))?]);
        }
        Ok(Attributes {
            normals: read(Semantic::Normals)?,
            uvs: read(Semantic::TexCoords(texture.map_or(0, |usage| usage.uv_set)))?,
            colors: read(Semantic::Colors(0))?,
            texture_from_uv: texture
                .map(|usage| usage.texture_from_uv)
                .unwrap_or_default(),
            joint_sets,
            positions,
        })
    }

    fn uv(&self, index: usize) -> Vec2 {
        self.texture_from_uv
            .transform_point2(vector(&self.uvs, index).truncate())
    }

    /// Real files have weights that do not add up to 1, so they are normalised.
    fn vertex(&self, index: usize, binding: &Binding) -> Result<SkinVertex, ModelError> {
        let position = vector(&self.positions, index);
        if position.abs().max_element() >= MAX_COORDINATE {
            return Err(ModelError::VertexOutOfRange);
        }

        let mut influences = Vec::new();
        for [joints, weights] in &self.joint_sets {
            for (&joint, &weight) in joints
                .get(index)
                .into_iter()
                .flatten()
                .zip(weights.get(index).into_iter().flatten())
            {
                if weight > 0.0 && (joint as usize) < binding.skin.len() {
                    influences.push((
                        (binding.skin.start + joint as usize) as u32,
                        weight.min(MAX_COORDINATE),
                    ));
                }
            }
        }
        influences.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        if influences.is_empty() {
            influences.push((binding.own_bone, 1.0));
        }
        influences.resize(4, (influences[0].0, 0.0));

        let total: f32 = influences.iter().map(|(_, weight)| weight).sum();
        Ok(SkinVertex {
            position,
            normal: vector(&self.normals, index).normalize_or_zero(),
            bones: std::array::from_fn(|place| influences[place].0),
            weights: std::array::from_fn(|place| influences[place].1 / total),
        })
    }
}

fn vector(list: &Elements, index: usize) -> Vec3 {
    list.get(index)
        .map_or(Vec3::ZERO, |each| Vec3::from_slice(each))
}
