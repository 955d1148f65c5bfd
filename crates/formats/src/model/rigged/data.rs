//! A rigged model as plain data, in the file's own units.

use super::clip::Clip;
use super::vrm::Vrm;
use crate::model::{ModelTexture, Omission};
use glam::{Affine3A, Vec2, Vec3};
use reelwright_util::Srgba;
use std::collections::BTreeSet;

pub struct RiggedModel {
    /// Each is followed at once by all that it carries.
    pub nodes: Vec<Node>,
    pub bones: Vec<Bone>,
    pub vertices: Vec<SkinVertex>,
    pub triangles: Vec<Triangle>,
    pub parts: Vec<RiggedPart>,
    pub morphs: Vec<Morph>,
    pub clips: Vec<Clip>,
    pub vrm: Option<Vrm>,
    pub omissions: BTreeSet<Omission>,
}

pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    /// The index after the last node that it carries.
    pub end: usize,
    pub parent_from_node: Affine3A,
    /// Whether any skin lists it.
    pub is_joint: bool,
    pub has_mesh: bool,
}

/// What a vertex is weighted to: a joint of a skin, or the node of a mesh that has no skin.
pub struct Bone {
    pub node: usize,
    pub node_from_mesh: Affine3A,
    pub is_skinned: bool,
}

#[derive(Clone, Copy)]
pub struct SkinVertex {
    pub position: Vec3,
    /// It is zero where the file gives none.
    pub normal: Vec3,
    /// Its bones, the strongest first, and their weights, which add up to 1.
    pub bones: [u32; 4],
    pub weights: [f32; 4],
}

/// The indices of three vertices, anticlockwise as seen from the front.
pub type Triangle = [u32; 3];

/// The faces of one material.
pub struct RiggedPart {
    /// The material's index in the file.
    pub material: Option<usize>,
    pub faces: Vec<Face>,
    pub color: Srgba,
    pub texture: Option<ModelTexture>,
    /// What MToon shows in shadow, in place of `color` and `texture`.
    pub shade_color: Option<Srgba>,
    pub shade_texture: Option<ModelTexture>,
    /// How much of the colour shows whatever the lighting, from 0 to 1.
    pub emissive: f32,
    pub two_sided: bool,
}

/// A triangle, or the piece of one that lies in one repeat of its texture.
pub struct Face {
    pub triangle: u32,
    pub uvs: [Vec2; 3],
    /// For a piece, the barycentric coordinates of its corners in the triangle.
    pub piece: Option<Box<[Vec3; 3]>>,
}

/// One morph target of the mesh on one node.
pub struct Morph {
    pub node: usize,
    /// Its place among the mesh's targets.
    pub index: usize,
    pub name: String,
    pub rest_weight: f32,
    /// The vertices that it moves, and how far.
    pub offsets: Vec<(u32, Vec3)>,
}

impl RiggedPart {
    /// Whether nothing behind it shows through.
    pub fn is_opaque(&self) -> bool {
        self.color.alpha() >= 1.0 && self.texture.as_ref().is_none_or(|it| it.is_opaque)
    }
}
