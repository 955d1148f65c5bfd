//! Gives a model's triangles their colour: a material's own, a texture, or the colours of their corners.

use super::data::Data;
use super::{ModelPart, ModelTexture, tiles, too_many_triangles};
use crate::Artwork;
use glam::{Affine2, Vec2, Vec3};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Image, Index, Material};
use reelwright_draw::Picture;
use reelwright_draw::mesh::Vertex;
use reelwright_spec::limits;
use reelwright_util::{PremulRgba, SizePx, Srgba};
use std::collections::{BTreeMap, BTreeSet};

/// What becomes of a texture's alpha.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Alpha {
    Ignored,
    CutAt(u8),
    Kept,
}

pub(super) struct Painter<'a> {
    data: &'a Data<'a>,
    pixels: &'a mut u64,
    textures: BTreeMap<(Index<Image>, Alpha), ModelTexture>,
    triangle_count: usize,
}

impl<'a> Painter<'a> {
    pub fn new(data: &'a Data<'a>, pixels: &'a mut u64) -> Painter<'a> {
        Painter {
            data,
            pixels,
            textures: BTreeMap::new(),
            triangle_count: 0,
        }
    }

    pub fn part(
        &mut self,
        material: Option<Index<Material>>,
        mut triangles: Vec<[Vertex; 3]>,
        left_out: &mut BTreeSet<&'static str>,
    ) -> Result<ModelPart, String> {
        let plain = Material::default();
        let material =
            material.map_or(Ok(&plain), |material| self.data.get(material, "material"))?;
        let (base, [red, green, blue, opacity]) = (
            &material.pbr_metallic_roughness,
            material.pbr_metallic_roughness.base_color_factor.0,
        );
        let (alpha, opacity) = match (
            material.alpha_mode,
            material.alpha_cutoff.unwrap_or_default().0,
        ) {
            (Valid(AlphaMode::Blend), _) => (Alpha::Kept, opacity.clamp(0.0, 1.0)),
            (Valid(AlphaMode::Mask), cutoff) => (
                Alpha::CutAt((cutoff / opacity * 255.0) as u8),
                f32::from(opacity >= cutoff),
            ),
            _ => (Alpha::Ignored, 1.0),
        };
        let has_colors = triangles
            .as_flattened()
            .iter()
            .any(|vertex| vertex.color != PremulRgba::WHITE);
        let texture = match &base.base_color_texture {
            Some(info) => {
                left_out.extend(has_colors.then_some("vertex colours under a texture"));
                Some(self.textured(info, alpha, &mut triangles)?)
            }
            None => has_colors.then(|| palette(&mut triangles)),
        };
        self.triangle_count += triangles.len();
        if self.triangle_count > limits::MODEL_TRIANGLES {
            return Err(too_many_triangles());
        }
        left_out.extend(
            material
                .emissive_texture
                .is_some()
                .then_some("emissive textures"),
        );
        let glow = if material.emissive_texture.is_some() {
            Vec3::ZERO
        } else {
            material.emissive_factor.0.into()
        };
        let is_unlit = material
            .extensions
            .as_ref()
            .is_some_and(|extensions| extensions.unlit.is_some());
        let emissive = glow.max_element().clamp(0.0, 1.0);
        Ok(ModelPart {
            triangles,
            color: Srgba::from_linear(Vec3::new(red, green, blue) * (1.0 - emissive) + glow)
                .faded(opacity),
            texture,
            emissive: if is_unlit { 1.0 } else { emissive },
            two_sided: material.double_sided,
        })
    }

    fn textured(
        &mut self,
        info: &Info,
        alpha: Alpha,
        triangles: &mut Vec<[Vertex; 3]>,
    ) -> Result<ModelTexture, String> {
        if let Some(moved) = info
            .extensions
            .as_ref()
            .and_then(|extensions| extensions.texture_transform.as_ref())
        {
            let moved = Affine2::from_scale_angle_translation(
                moved.scale.0.into(),
                -moved.rotation.0,
                moved.offset.0.into(),
            );
            triangles
                .as_flattened_mut()
                .iter_mut()
                .for_each(|vertex| vertex.uv = moved.transform_point2(vertex.uv));
        }
        let texture = self.data.get(info.index, "texture")?;
        let sampler = texture
            .sampler
            .map(|sampler| self.data.get(sampler, "sampler"))
            .transpose()?;
        let wraps = sampler.map_or([Valid(WrappingMode::Repeat); 2], |sampler| {
            [sampler.wrap_s, sampler.wrap_t]
        });
        for (axis, wrap) in wraps
            .into_iter()
            .enumerate()
            .filter(|(_, wrap)| *wrap != Valid(WrappingMode::ClampToEdge))
        {
            *triangles = tiles::cut(triangles, axis, wrap == Valid(WrappingMode::MirroredRepeat))
                .ok_or_else(|| {
                format!("cut where its texture repeats, {}", too_many_triangles())
            })?;
        }
        if !self.textures.contains_key(&(texture.source, alpha)) {
            let mut picture =
                crate::embedded_picture(&self.data.image(texture.source)?, self.pixels)
                    .map_err(|reason| format!("its image {}: {reason}", texture.source))?;
            for pixel in picture
                .pixels
                .iter_mut()
                .filter(|pixel| alpha != Alpha::Kept && !pixel.is_opaque())
            {
                let is_cut = matches!(alpha, Alpha::CutAt(least) if pixel.0[3] < least);
                *pixel = if is_cut {
                    PremulRgba::CLEAR
                } else {
                    pixel.straight().opaque().premultiplied()
                };
            }
            self.textures
                .insert((texture.source, alpha), texture_of(picture, false));
        }
        Ok(self.textures[&(texture.source, alpha)].clone())
    }
}

fn texture_of(picture: Picture, is_palette: bool) -> ModelTexture {
    let is_opaque = picture.pixels.iter().all(|pixel| pixel.is_opaque());
    let artwork = Artwork::new(picture, Srgba::WHITE);
    let mean = artwork.at_width(0.0).picture().pixels[0]
        .straight()
        .opaque();
    ModelTexture {
        artwork: artwork.into(),
        mean,
        is_opaque,
        is_palette,
    }
}

/// Paints each triangle the mean of its corners' colours, by pointing it at one texel.
fn palette(triangles: &mut [[Vertex; 3]]) -> ModelTexture {
    let mean = |triangle: &[Vertex; 3]| -> [u8; 4] {
        std::array::from_fn(|channel| {
            (triangle
                .iter()
                .map(|vertex| u32::from(vertex.color.0[channel]))
                .sum::<u32>()
                / 3) as u8
        })
    };
    let colors = Vec::from_iter(triangles.iter().map(mean).collect::<BTreeSet<_>>());
    let side = colors.len().isqrt() + 1;
    for triangle in triangles {
        let place = colors.partition_point(|color| *color < mean(triangle));
        let uv = (Vec2::new((place % side) as f32, (place / side) as f32) + 0.5) / side as f32;
        triangle.iter_mut().for_each(|vertex| vertex.uv = uv);
    }
    let pixels = colors
        .into_iter()
        .cycle()
        .take(side * side)
        .map(PremulRgba)
        .collect();
    texture_of(
        Picture {
            size: SizePx::new(side as u32, side as u32),
            pixels,
        },
        true,
    )
}
