//! A decoded model's triangles that share one material.

use crate::artwork::Artwork;
use reelwright_draw::mesh::Vertex;
use reelwright_util::Srgba;
use std::sync::Arc;

/// The triangles of one material.
#[derive(Debug)]
pub struct ModelPart {
    /// Wound anticlockwise as seen from the front, in the file's units. A normal is zero where the
    /// file gives none.
    pub triangles: Vec<[Vertex; 3]>,
    /// Multiplies the texture, if there is one.
    pub color: Srgba,
    pub texture: Option<ModelTexture>,
    /// How much of the colour shows whatever the lighting, from 0 to 1.
    pub emissive: f32,
    pub two_sided: bool,
}

/// A material's base colour texture, or an atlas of its vertices' colours.
#[derive(Clone, Debug)]
pub struct ModelTexture {
    pub artwork: Arc<Artwork>,
    /// Its average colour, made opaque.
    pub mean: Srgba,
    pub is_opaque: bool,
}
