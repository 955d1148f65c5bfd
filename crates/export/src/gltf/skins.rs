//! Writes each actor as a skin: a tree of joints under one node, and a mesh that they move.

use super::animation::{Animator, Poses};
use super::builder::Builder;
use super::parts::Parts;
use super::schema::{self, Node, append};
use glam::{Affine3A, Mat4};
use reelwright_draw::ItemId;
use reelwright_player::{PosedSkin, Skin};
use reelwright_stage::ExportMesh;
use reelwright_util::Digest;
use std::collections::BTreeMap;

/// An actor has a skeleton for each outfit that it is seen in.
#[derive(Default)]
pub(super) struct Skins {
    by_actor: BTreeMap<(String, Digest), Skeleton>,
}

/// Nodes, each with its place in its parent on the frames that it is seen.
struct Skeleton {
    root: (usize, Poses),
    joints: Vec<(usize, Poses)>,
}

impl Skins {
    pub fn add(&mut self, frame: u32, actor: PosedSkin, parts: &mut Parts, builder: &mut Builder) {
        let entry = self.by_actor.entry((actor.id.clone(), actor.digest));
        let skeleton = entry.or_insert_with(|| write(&actor.id, &actor.skin, parts, builder));
        skeleton.root.1.insert(frame, actor.world_from_character);
        for (index, (_, poses)) in skeleton.joints.iter_mut().enumerate() {
            let parent = actor.skin.bones[index]
                .parent
                .map(|it| actor.bones[it].inverse());
            let local = parent.unwrap_or_default() * actor.bones[index];
            // An animation may hide a bone by scaling it to nothing, which leaves it no rotation.
            let is_usable = local.is_finite() && local.matrix3.determinant().is_normal();
            poses.insert(frame, if is_usable { local } else { Affine3A::IDENTITY });
        }
        for (bone, mesh) in actor.carried {
            parts.add(frame, skeleton.joints[bone].0, mesh, builder);
        }
    }

    pub fn animate(&self, animator: &mut Animator) {
        for Skeleton { root, joints } in self.by_actor.values() {
            animator.key_node_hiding_when_unposed(root.0, &root.1);
            for (node, poses) in joints {
                animator.key_node(*node, poses);
            }
        }
    }
}

fn write(id: &str, skin: &Skin, parts: &mut Parts, builder: &mut Builder) -> Skeleton {
    let nodes = &mut builder.document.nodes;
    let root = append(nodes, Node::named(id));
    let mut joints: Vec<usize> = Vec::new();
    for bone in &skin.bones {
        let node = append(nodes, Node::named(&bone.name));
        nodes[bone.parent.map_or(root, |parent| joints[parent])]
            .children
            .push(node);
        joints.push(node);
    }
    let unbound = skin
        .bones
        .iter()
        .map(|bone| bone.character_from_bone_at_rest.inverse());
    let matrices = Vec::from_iter(unbound.map(|it| Mat4::from(it).to_cols_array()));
    let name = format!("{id} body");
    let mut primitives = Vec::new();
    for part in skin.meshes.iter().filter(|part| !part.weights.is_empty()) {
        let mesh = ExportMesh {
            id: ItemId::named(&name),
            name: name.clone(),
            mesh: part.mesh.clone(),
            world_from_mesh: Affine3A::IDENTITY,
            color: part.color,
            texture: part.texture.clone(),
            emissive: part.emissive,
            glass: None,
            lift_m: 0.0,
        };
        primitives.push(parts.write_skinned(&mesh, &part.weights, builder));
    }
    let skin = schema::Skin {
        name: id.to_owned(),
        joints: joints.clone(),
        inverse_bind_matrices: builder.add_floats(&matrices, None),
    };
    let document = &mut builder.document;
    // glTF places a skinned mesh by its joints alone, so its node has no parent.
    let body = Node {
        mesh: Some(append(
            &mut document.meshes,
            schema::Mesh {
                name: name.clone(),
                primitives,
            },
        )),
        skin: Some(append(&mut document.skins, skin)),
        ..Node::named(name)
    };
    document.nodes.push(body);
    Skeleton {
        root: (root, Poses::new()),
        joints: joints
            .into_iter()
            .map(|node| (node, Poses::new()))
            .collect(),
    }
}
