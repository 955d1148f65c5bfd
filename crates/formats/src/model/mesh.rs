//! Gathers the triangles of a model's meshes, in model space.
//!
//! A mesh is a list of *primitives*, each of which is some vertices drawn with one material.

use super::buffers::{Buffers, MAX_VERTICES};
use super::error::ModelError;
use super::nodes::{instance_count, instance_transforms, joint_matrices, node_transforms};
use super::omission::Omission;
use super::vertices::{Accessors, Attributes};
use glam::{Mat4, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Index, Material, Mesh};
use reelwright_draw::mesh::Vertex;
use std::collections::{BTreeMap, BTreeSet};

/// The triangles of one material.
#[derive(Default)]
pub(super) struct Triangles {
    pub corners: Vec<[Vertex; 3]>,
    /// The linear colour and the alpha of each corner. It is empty if no vertex has a colour.
    pub colors: Vec<[Vec4; 3]>,
}

impl Triangles {
    /// A vertex with no colour of its own is white.
    pub fn push(&mut self, corners: [Vertex; 3], colors: [Option<Vec4>; 3]) {
        if colors[0].is_some() || !self.colors.is_empty() {
            self.colors.resize(self.corners.len(), [Vec4::ONE; 3]);
            self.colors
                .push(colors.map(|color| color.unwrap_or(Vec4::ONE)));
        }
        self.corners.push(corners);
    }

    pub fn mean_color(&self) -> Vec4 {
        let colors = self.colors.as_flattened();
        if colors.is_empty() {
            return Vec4::ONE;
        }
        let sum: glam::DVec4 = colors.iter().map(|color| color.as_dvec4()).sum();
        (sum / colors.len() as f64).as_vec4()
    }
}

/// All of a model's triangles.
#[derive(Default)]
pub(super) struct Geometry {
    /// `None` is glTF's default material.
    pub by_material: BTreeMap<Option<Index<Material>>, Triangles>,
    /// The corners and joints read so far. Any number of nodes may name one mesh, so the limit
    /// applies to this count, and not on the size of the file.
    cost: usize,
}

/// A mesh as one node places it.
struct MeshInstance<'a> {
    mesh: Index<Mesh>,
    model_from_node: Mat4,
    /// If the node has a skin, its joint matrices, which take the place of `model_from_node`.
    joints: &'a [Mat4],
    morph_weights: &'a [f32],
}

impl Geometry {
    /// Reads the default scene, and adds any features that it skips to `omissions`.
    pub fn read(
        buffers: &Buffers,
        omissions: &mut BTreeSet<Omission>,
    ) -> Result<Geometry, ModelError> {
        let transforms = node_transforms(buffers)?;
        let mut accessors = Accessors::new(buffers);
        let mut geometry = Geometry::default();
        for (&index, placed) in transforms.iter().filter(|(_, placed)| placed.is_visible) {
            let node = buffers.get(index, "node")?;
            let Some(mesh_index) = node.mesh else {
                continue;
            };
            let mesh = buffers.get(mesh_index, "mesh")?;
            let joints = match node.skin {
                Some(skin) => joint_matrices(buffers, skin, &transforms)?,
                None => Vec::new(),
            };
            let node_from_instances = instance_transforms(node, &mut accessors)?;
            geometry.add_cost(joints.len() + node_from_instances.len().saturating_sub(1))?;

            let morph_weights = node.weights.as_ref().or(mesh.weights.as_ref());
            for node_from_instance in node_from_instances {
                let instance = MeshInstance {
                    mesh: mesh_index,
                    model_from_node: placed.model_from_node * node_from_instance,
                    joints: &joints,
                    morph_weights: morph_weights.map_or(&[], Vec::as_slice),
                };
                for primitive in &mesh.primitives {
                    geometry.add_primitive(&mut accessors, primitive, &instance, omissions)?;
                }
            }
        }
        Ok(geometry)
    }

    fn add_cost(&mut self, cost: usize) -> Result<(), ModelError> {
        self.cost += cost;
        if self.cost > MAX_VERTICES {
            return Err(ModelError::TooManyTriangles);
        }
        Ok(())
    }

    fn add_primitive(
        &mut self,
        accessors: &mut Accessors,
        primitive: &Primitive,
        instance: &MeshInstance,
        omissions: &mut BTreeSet<Omission>,
    ) -> Result<(), ModelError> {
        if primitive.targets.is_some() {
            omissions.insert(Omission::MorphTargets);
        }
        let attributes = Attributes::read(accessors, primitive, instance.morph_weights)?;
        let indices = read_indices(accessors.buffers, primitive, attributes.vertex_count())?;
        let target_count = primitive.targets.as_ref().map_or(0, Vec::len);
        self.add_cost(indices.len().max(target_count).max(1))?;
        let Some(index_triples) = triangulate(primitive.mode, &indices) else {
            omissions.insert(Omission::PointsAndLines);
            return Ok(());
        };
        if indices
            .iter()
            .any(|&index| index >= attributes.vertex_count())
        {
            let mesh = instance.mesh.value();
            return Err(ModelError::BadVertexIndex { mesh });
        }

        // A transform that mirrors a mesh also reverses the winding of its triangles.
        let is_mirrored =
            instance.joints.is_empty() && instance.model_from_node.determinant() < 0.0;
        let triangles = self.by_material.entry(primitive.material).or_default();
        for mut triple in index_triples {
            if is_mirrored {
                triple.swap(1, 2);
            }
            let [a, b, c] = triple
                .map(|index| attributes.vertex(index, instance.model_from_node, instance.joints));
            triangles.push([a?, b?, c?], triple.map(|index| attributes.color(index)));
        }
        Ok(())
    }
}

/// How many triangles the default scene's accessors say that it has, without reading them.
pub(super) fn declared_triangles(buffers: &Buffers) -> Result<usize, ModelError> {
    let mut count_by_mesh = BTreeMap::new();
    let mut total = 0usize;
    for (&index, placed) in &node_transforms(buffers)? {
        let node = buffers.get(index, "node")?;
        let Some(mesh) = node.mesh.filter(|_| placed.is_visible) else {
            continue;
        };
        let primitives = buffers.get(mesh, "mesh")?.primitives.iter();
        let counts = primitives.filter_map(|primitive| triangles_of(buffers, primitive));
        let count = count_by_mesh.entry(mesh.value());
        let count = count.or_insert_with(|| counts.fold(0, usize::saturating_add));
        total = total.saturating_add(count.saturating_mul(instance_count(node, buffers)?));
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
pub(super) fn read_indices(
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
pub(super) fn triangulate(mode: Checked<Mode>, indices: &[usize]) -> Option<Vec<[usize; 3]>> {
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
