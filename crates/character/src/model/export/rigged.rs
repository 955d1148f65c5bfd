//! Gives a character's own model back as a skin, at its size in the show.

use super::skin::{Bone, Skin, SkinMesh, Weights};
use crate::posed::Posed;
use crate::skinned::{PosedMesh, Skinned};
use glam::{Affine3A, Vec3};
use reelwright_draw::MeshBuilder;
use reelwright_draw::mesh::Vertex;
use reelwright_formats::model::rigged::RiggedPart;

/// Textures are kept at no more than this width.
const TEXTURE_WIDTH_PX: f32 = 2048.0;

/// A bone has its node's place, but the axes and the scale of character space. A file's own may
/// be in any unit, or mirrored.
fn bone_at_rest(node: &Affine3A) -> Affine3A {
    Affine3A::from_translation(node.translation.into())
}

pub fn bones(skinned: &Skinned, posed: Posed) -> Vec<Affine3A> {
    let moved = skinned.nodes(posed).into_iter().zip(skinned.rest_nodes());
    let bone = |(node, rest): (Affine3A, &Affine3A)| {
        let bone = Some(node * rest.inverse() * bone_at_rest(rest)).filter(Affine3A::is_finite);
        bone.unwrap_or(bone_at_rest(&node))
    };
    moved.map(bone).collect()
}

pub fn skin(skinned: &Skinned) -> Skin {
    let model = &skinned.model;
    let bones = model
        .nodes
        .iter()
        .zip(skinned.rest_nodes())
        .map(|(node, rest)| Bone {
            name: node.name.clone(),
            parent: node.parent,
            character_from_bone_at_rest: bone_at_rest(rest),
        });
    let at_rest = skinned.rest_mesh();
    Skin {
        bones: bones.collect(),
        meshes: model
            .parts
            .iter()
            .map(|part| skin_mesh(skinned, &at_rest, part))
            .collect(),
    }
}

fn skin_mesh(skinned: &Skinned, at_rest: &PosedMesh, part: &RiggedPart) -> SkinMesh {
    let model = &skinned.model;
    let mut mesh = MeshBuilder::default();
    let mut weights = Vec::new();
    for face in &part.faces {
        let vertices = model.triangles[face.triangle as usize].map(|vertex| vertex as usize);
        let places = face.piece.as_deref().unwrap_or(&Vec3::AXES);
        let mixed =
            |values: &[Vec3], place: Vec3| (0..3).map(|it| values[vertices[it]] * place[it]).sum();
        let corners = [0, 1, 2].map(|corner| Vertex {
            normal: mixed(&at_rest.normals, places[corner]),
            uv: face.uvs[corner],
            ..Vertex::at(mixed(&at_rest.positions_m, places[corner]))
        });
        let [a, b, c] = corners.map(|corner| corner.position_m);
        mesh.face(corners, (b - a).cross(c - a).normalize_or(Vec3::Y), true);
        weights.extend(places.map(|place| {
            Weights::new((0..3).flat_map(|corner| {
                let vertex = &model.vertices[vertices[corner]];
                let shares = vertex.bones.into_iter().zip(vertex.weights);
                shares.map(move |(bone, share)| {
                    (model.bones[bone as usize].node, share * place[corner])
                })
            }))
        }));
    }
    SkinMesh {
        mesh: mesh.build().into(),
        weights,
        color: Some(part.color),
        texture: part
            .texture
            .as_ref()
            .map(|it| it.artwork.at_width(TEXTURE_WIDTH_PX)),
        emissive: part.emissive,
    }
}
