//! Turns an actor into a skin with joints, for other programs to pose, light and view.

mod figure;
mod meshes;
mod rigged;
mod skin;

pub use skin::{Bone, BoneMesh, Skin, SkinMesh, Unexported, Weights};

use crate::appearance::Appearance;
use crate::figure::Figure;
use crate::posed::Posed;
use glam::Affine3A;
use reelwright_style::Look;

/// How far above the middle of its head a head with no hair or hat is taken to reach, in heads. It
/// leaves room for an animal's ears.
const PLAIN_CROWN_HEADS: f32 = 0.75;

impl Figure {
    /// Why it has no skin, if it has none.
    pub fn unexported(&self) -> Option<Unexported> {
        match &self.appearance {
            Appearance::Designed => self.quadruped.as_ref().map(|_| Unexported::Animal),
            Appearance::Puppet(_) => Some(Unexported::Puppet),
            Appearance::Skinned(model) => {
                let vrm = model.value.model.vrm.as_ref();
                let is_forbidden = vrm.is_some_and(|vrm| !vrm.licence.allows_redistribution);
                is_forbidden.then_some(Unexported::Licensed)
            }
        }
    }

    /// Whether it is a model with shapes for its face, which its skin does not keep.
    pub fn has_morph_targets(&self) -> bool {
        matches!(&self.appearance, Appearance::Skinned(it) if !it.value.model.morphs.is_empty())
    }

    /// For a figure that is not [`unexported`](Self::unexported).
    pub fn skin(&self, look: &Look) -> Skin {
        match &self.appearance {
            Appearance::Skinned(model) => rigged::skin(&model.value),
            _ => figure::skin(self, look),
        }
    }
}

impl Posed<'_> {
    /// Takes each bone of the figure's skin to character space.
    pub fn bones(self) -> Vec<Affine3A> {
        match &self.figure.appearance {
            Appearance::Skinned(model) => rigged::bones(&model.value, self),
            _ => figure::bones(self.pose),
        }
    }

    /// What changes its shape and not only its place: the face and the hands.
    pub fn bone_meshes(self, look: &Look) -> Vec<BoneMesh> {
        match self.figure.wears_costume() {
            true => figure::bone_meshes(self, look),
            false => Vec::new(),
        }
    }

    /// How far above the middle of the head the hair or the hat reaches.
    pub fn crown_height_heads(self, look: &Look) -> f32 {
        if !self.figure.wears_costume() {
            return PLAIN_CROWN_HEADS;
        }
        let head_from_character = self.pose.head.inverse();
        let mut height_heads = 0.0f32;
        for piece in meshes::piece_meshes(self, look, |_| true) {
            for corner in [&piece.surface, &piece.marks]
                .into_iter()
                .flat_map(skin::corners)
            {
                let in_head = head_from_character.transform_point3(corner.position_m);
                height_heads = height_heads.max(in_head.y);
            }
        }
        height_heads
    }
}
