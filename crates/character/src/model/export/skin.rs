//! A body as meshes that a tree of bones moves.

use glam::Affine3A;
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Mesh, Texture};
use reelwright_util::{HeapBytes, Srgba};
use std::sync::Arc;

pub struct Skin {
    /// Parents come first.
    pub bones: Vec<Bone>,
    /// In character space, at rest.
    pub meshes: Vec<SkinMesh>,
}

pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub character_from_bone_at_rest: Affine3A,
}

pub struct SkinMesh {
    pub mesh: Arc<Mesh>,
    /// One for each corner of each face, in order.
    pub weights: Vec<Weights>,
    /// `None` if the corners have the colours.
    pub color: Option<Srgba>,
    pub texture: Option<Arc<Texture>>,
    pub emissive: f32,
}

/// The bones that move a point, each once. Their shares add up to 1, and an unused place has bone
/// 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Weights {
    pub bones: [u16; 4],
    pub shares: [f32; 4],
}

impl Weights {
    /// Keeps the four largest shares.
    pub(super) fn new(shares: impl IntoIterator<Item = (usize, f32)>) -> Weights {
        let mut sums: Vec<(usize, f32)> = Vec::new();
        for (bone, share) in shares.into_iter().filter(|(_, share)| *share > 0.0) {
            match sums.iter_mut().find(|(own, _)| *own == bone) {
                Some((_, sum)) => *sum += share,
                None => sums.push((bone, share)),
            }
        }
        sums.sort_by(|a, b| b.1.total_cmp(&a.1));
        sums.truncate(4);
        let total: f32 = sums.iter().map(|(_, share)| share).sum();
        let mut weights = Weights::default();
        for (place, (bone, share)) in sums.into_iter().enumerate() {
            weights.bones[place] = bone as u16;
            weights.shares[place] = share / total;
        }
        weights
    }
}

/// A mesh that one bone carries, in that bone's space.
pub struct BoneMesh {
    pub bone: usize,
    pub name: String,
    pub mesh: Mesh,
}

/// Why an actor has no skin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unexported {
    Puppet,
    Animal,
    /// Its VRM file does not allow it to be passed on.
    Licensed,
}

impl HeapBytes for Skin {
    fn heap_bytes(&self) -> usize {
        let bytes = |part: &SkinMesh| part.mesh.heap_bytes() + size_of_val(&part.weights[..]);
        self.meshes.iter().map(bytes).sum()
    }
}

pub(super) fn corners(mesh: &Mesh) -> impl Iterator<Item = &Vertex> {
    mesh.faces().iter().flat_map(|face| mesh.corners(face))
}
