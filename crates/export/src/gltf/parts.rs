//! Follows a scene's meshes from frame to frame, and gives each a glTF node.
//!
//! A *part* is one mesh of a set or a prop, or one that an actor's bone carries. Its node is a
//! child of its owner's or its bone's. A part that only moves has one node. A part that changes
//! shape has a node for each shape that it takes, and each of those is in use on only some frames.

use super::animation::{Animator, Poses};
use super::builder::Builder;
use super::geometry::Geometry;
use super::materials::Materials;
use super::rigid_motion;
use super::schema::{self, Node, Primitive, append};
use glam::Affine3A;
use reelwright_draw::{ItemId, Mesh};
use reelwright_player::{Owner, Weights};
use reelwright_stage::ExportMesh;
use reelwright_util::{Digest, Srgba};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A part's mesh on a new frame is compared with this many of its latest shapes.
const SHAPES_COMPARED: usize = 12;

/// All the parts that have been seen so far.
#[derive(Default)]
pub(super) struct Parts {
    /// Each part's shapes, from the oldest to the newest.
    shapes_by_part: BTreeMap<(usize, ItemId), Vec<Shape>>,
    group_by_owner: BTreeMap<Owner, usize>,
    geometries: BTreeMap<GeometryKey, Geometry>,
    materials: Materials,
}

/// One of the shapes that a part takes.
struct Shape {
    /// `None` once the shape is too old to be compared again, which frees the mesh.
    mesh: Option<Arc<Mesh>>,
    color: Option<Srgba>,
    node: usize,
    poses: Poses,
}

impl Shape {
    /// The transform that makes this shape look like `part`, if there is one.
    fn pose_to_match(&self, part: &ExportMesh) -> Option<Affine3A> {
        if self.color != part.color {
            return None;
        }
        let motion = rigid_motion::between(self.mesh.as_ref()?, &part.mesh)?;
        Some(part.world_from_mesh * motion)
    }
}

/// Parts with equal keys share their vertices and indices in the file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct GeometryKey {
    mesh: Digest,
    lift_m_bits: u32,
    is_textured: bool,
    has_vertex_colors: bool,
}

impl Parts {
    /// The node that groups the parts of an owner.
    pub fn group_of(&mut self, owner: Owner, builder: &mut Builder) -> usize {
        *self
            .group_by_owner
            .entry(owner)
            .or_insert_with_key(|owner| {
                let (Owner::Set(id) | Owner::Prop(id)) = owner;
                append(&mut builder.document.nodes, Node::named(id))
            })
    }

    /// Records a part of the node `parent` as it is on one frame.
    /// A shape that is new is written to the file.
    pub fn add(&mut self, frame: u32, parent: usize, part: ExportMesh, builder: &mut Builder) {
        if part.mesh.faces().is_empty() {
            return;
        }
        let key = (parent, part.id);
        let known_shapes = self.shapes_by_part.get_mut(&key).into_iter().flatten();
        for shape in known_shapes.rev().take(SHAPES_COMPARED) {
            if let Some(pose) = shape.pose_to_match(&part) {
                shape.poses.insert(frame, pose);
                return;
            }
        }

        let node = self.write_node(parent, &part, builder);
        let shapes = self.shapes_by_part.entry(key).or_default();
        shapes.push(Shape {
            mesh: Some(part.mesh),
            color: part.color,
            node,
            poses: Poses::from([(frame, part.world_from_mesh)]),
        });
        if let Some(too_old) = shapes.len().checked_sub(SHAPES_COMPARED + 1) {
            shapes[too_old].mesh = None;
        }
    }

    /// Places every part's node, and keys those that move, appear or vanish.
    pub fn animate(&self, animator: &mut Animator) {
        for shape in self.shapes_by_part.values().flatten() {
            animator.key_node_hiding_when_unposed(shape.node, &shape.poses);
        }
    }

    /// Adds a node for a part under its parent, and returns the node's index.
    fn write_node(&mut self, parent: usize, part: &ExportMesh, builder: &mut Builder) -> usize {
        let node = Node {
            mesh: Some(self.write_mesh(part, builder)),
            ..Node::named(&part.name)
        };

        let nodes = &mut builder.document.nodes;
        let node = append(nodes, node);
        nodes[parent].children.push(node);
        node
    }

    /// Writes a mesh that bones move.
    pub fn write_skinned(
        &mut self,
        part: &ExportMesh,
        weights: &[Weights],
        builder: &mut Builder,
    ) -> Primitive {
        let Geometry {
            attributes,
            indices,
        } = Geometry::write(part, weights, builder);
        Primitive {
            attributes,
            indices,
            material: self.materials.index_for(part, builder),
        }
    }

    fn write_mesh(&mut self, part: &ExportMesh, builder: &mut Builder) -> usize {
        let key = GeometryKey {
            mesh: part.mesh.digest(),
            lift_m_bits: part.lift_m.to_bits(),
            is_textured: part.texture.is_some(),
            has_vertex_colors: part.color.is_none(),
        };
        let entry = self.geometries.entry(key);
        let geometry = entry.or_insert_with(|| Geometry::write(part, &[], builder));

        let primitive = Primitive {
            attributes: geometry.attributes.clone(),
            indices: geometry.indices,
            material: self.materials.index_for(part, builder),
        };
        let mesh = schema::Mesh {
            name: part.name.clone(),
            primitives: vec![primitive],
        };
        append(&mut builder.document.meshes, mesh)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gltf::schema::Attribute;
    use glam::Vec3;
    use reelwright_draw::MeshBuilder;
    use reelwright_draw::mesh::Vertex;

    #[test]
    fn of_two_parts_with_one_mesh_only_that_with_no_colour_has_vertex_colours() {
        let mut triangle = MeshBuilder::default();
        triangle.face(
            [Vec3::ZERO, Vec3::X, Vec3::Y].map(Vertex::at),
            Vec3::Z,
            false,
        );
        let mesh = Arc::new(triangle.build());

        let mut builder = Builder::default();
        let mut parts = Parts::default();
        for color in [Some(Srgba::WHITE), None] {
            let part = ExportMesh {
                id: ItemId::named("part"),
                name: "part".into(),
                mesh: mesh.clone(),
                world_from_mesh: Affine3A::IDENTITY,
                color,
                texture: None,
                emissive: 0.0,
                glass: None,
                lift_m: 0.0,
            };
            parts.write_mesh(&part, &mut builder);
        }

        let has_colors = [0, 1].map(|index| {
            let primitive = &builder.document.meshes[index].primitives[0];
            primitive.attributes.contains_key(&Attribute::Color)
        });
        assert_eq!(has_colors, [false, true]);
    }
}
