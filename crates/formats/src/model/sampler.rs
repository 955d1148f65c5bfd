//! A texture's *sampler*, which says how it repeats and whether its texels are blended.

use super::buffers::Buffers;
use super::error::ModelError;
use super::tiles::cut_at_repeats;
use glam::Vec2;
use gltf::json::Texture;
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use image::RgbaImage;
use reelwright_draw::mesh::Vertex;
use reelwright_util::Srgba;

#[derive(Clone, Copy)]
pub(super) struct Sampler {
    /// Along u, and along v.
    wrapping: [Checked<WrappingMode>; 2],
    /// Whether its texels show as sharp squares from close by.
    pub is_nearest: bool,
}

impl Sampler {
    pub fn of(texture: &Texture, buffers: &Buffers) -> Result<Sampler, ModelError> {
        let sampler = match texture.sampler {
            Some(index) => buffers.get(index, "sampler")?,
            None => &Default::default(),
        };
        Ok(Sampler {
            wrapping: [sampler.wrap_s, sampler.wrap_t],
            is_nearest: sampler.mag_filter == Some(Valid(MagFilter::Nearest)),
        })
    }

    /// Cuts triangles wherever the texture repeats.
    pub fn wrap(&self, triangles: &mut Vec<[Vertex; 3]>) -> Result<(), ModelError> {
        for (axis, mode) in self.wrapping.into_iter().enumerate() {
            if mode != Valid(WrappingMode::ClampToEdge) {
                let is_mirrored = mode == Valid(WrappingMode::MirroredRepeat);
                *triangles = cut_at_repeats(triangles, axis, is_mirrored)?;
            }
        }
        Ok(())
    }

    /// The texel that some texture coordinates fall in.
    pub fn texel(&self, image: &RgbaImage, uv: Vec2) -> Srgba {
        let index = |axis: usize, count: u32| {
            let fraction = match self.wrapping[axis] {
                Valid(WrappingMode::ClampToEdge) => uv[axis],
                Valid(WrappingMode::MirroredRepeat) => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                _ => uv[axis].rem_euclid(1.0),
            };
            ((fraction * count as f32) as u32).min(count - 1)
        };
        Srgba(image[(index(0, image.width()), index(1, image.height()))].0)
    }
}
