//! Colours a model's triangles, from their material's factors and texture, or from their vertices.
//!
//! Only the base colour and the emissive colour are read. Cel shading has no use for roughness,
//! metalness or normal maps.

use super::buffers::Buffers;
use super::error::ModelError;
use super::part::{ModelPart, ModelTexture};
use super::tiles::cut_at_repeats;
use crate::artwork::Artwork;
use crate::picture::decode_embedded_picture;
use glam::{Affine2, Vec2, Vec3};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Image, Index, Material, Texture};
use reelwright_draw::Picture;
use reelwright_draw::mesh::Vertex;
use reelwright_util::{Cache, PremulRgba, SizePx, Srgba};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Turns glTF materials into model parts, decoding each image once for each way that it is used.
pub(super) struct MaterialReader<'a> {
    buffers: &'a Buffers<'a>,
    /// The running total of the job's decoded pixels.
    pixels: &'a mut u64,
    cache: &'a Cache,
    textures: BTreeMap<(Index<Image>, TextureAlpha), ModelTexture>,
}

impl<'a> MaterialReader<'a> {
    pub fn new(buffers: &'a Buffers, pixels: &'a mut u64, cache: &'a Cache) -> MaterialReader<'a> {
        MaterialReader {
            buffers,
            pixels,
            cache,
            textures: BTreeMap::new(),
        }
    }

    /// Gives triangles a material, and adds the names of any features it skips to `unsupported`.
    pub fn apply(
        &mut self,
        material: Option<Index<Material>>,
        mut triangles: Vec<[Vertex; 3]>,
        unsupported: &mut BTreeSet<&'static str>,
    ) -> Result<ModelPart, ModelError> {
        let material = match material {
            Some(index) => self.buffers.get(index, "material")?,
            None => &Material::default(),
        };
        if material.emissive_texture.is_some() {
            unsupported.insert("emissive textures");
        }
        let factors = Factors::of(material);

        let vertices = triangles.as_flattened();
        let has_vertex_colors = vertices.iter().any(|v| v.color != PremulRgba::WHITE);
        let texture = match &material.pbr_metallic_roughness.base_color_texture {
            Some(info) => {
                if has_vertex_colors {
                    unsupported.insert("vertex colours under a texture");
                }
                let texture = self.buffers.get(info.index, "texture")?;
                apply_texture_transform(info, &mut triangles);
                self.apply_wrapping(texture, &mut triangles)?;
                Some(self.texture(texture.source, factors.texture_alpha)?)
            }
            None if has_vertex_colors => Some(palette_texture(&mut triangles, self.cache)),
            None => None,
        };

        Ok(ModelPart {
            triangles,
            color: factors.color,
            texture,
            emissive: factors.emissive,
            two_sided: material.double_sided,
        })
    }

    fn apply_wrapping(
        &self,
        texture: &Texture,
        triangles: &mut Vec<[Vertex; 3]>,
    ) -> Result<(), ModelError> {
        let modes = match texture.sampler {
            Some(index) => {
                let sampler = self.buffers.get(index, "sampler")?;
                [sampler.wrap_s, sampler.wrap_t]
            }
            None => [Valid(WrappingMode::Repeat); 2],
        };
        for (axis, mode) in modes.into_iter().enumerate() {
            if mode != Valid(WrappingMode::ClampToEdge) {
                let is_mirrored = mode == Valid(WrappingMode::MirroredRepeat);
                *triangles = cut_at_repeats(triangles, axis, is_mirrored)?;
            }
        }
        Ok(())
    }

    fn texture(
        &mut self,
        image: Index<Image>,
        alpha: TextureAlpha,
    ) -> Result<ModelTexture, ModelError> {
        if let Some(texture) = self.textures.get(&(image, alpha)) {
            return Ok(texture.clone());
        }
        let file = self.buffers.image_file(image)?;
        let mut picture = decode_embedded_picture(&file, self.pixels)
            .map_err(|error| ModelError::Image(image.value(), error))?;
        for pixel in &mut picture.pixels {
            *pixel = alpha.apply(*pixel);
        }

        let texture = model_texture(picture, self.cache);
        self.textures.insert((image, alpha), texture.clone());
        Ok(texture)
    }
}

/// What a material says apart from its texture.
struct Factors {
    color: Srgba,
    emissive: f32,
    texture_alpha: TextureAlpha,
}

impl Factors {
    fn of(material: &Material) -> Factors {
        let [red, green, blue, alpha] = material.pbr_metallic_roughness.base_color_factor.0;
        let cutoff = material.alpha_cutoff.unwrap_or_default().0;
        let (texture_alpha, opacity) = match material.alpha_mode {
            Valid(AlphaMode::Blend) => (TextureAlpha::Blend, alpha.clamp(0.0, 1.0)),
            // A texel shows where its alpha times the material's reaches the cutoff.
            Valid(AlphaMode::Mask) => {
                let min_alpha = (cutoff / alpha * 255.0) as u8;
                (TextureAlpha::Mask { min_alpha }, f32::from(alpha >= cutoff))
            }
            _ => (TextureAlpha::Opaque, 1.0),
        };

        // Without the texture that it scales, an emissive factor would make the whole surface glow.
        let emission = match material.emissive_texture {
            Some(_) => Vec3::ZERO,
            None => Vec3::from(material.emissive_factor.0),
        };
        // A part has only one colour, so the emitted light replaces a fraction of the base colour.
        let emissive = emission.max_element().clamp(0.0, 1.0);
        let light = Vec3::new(red, green, blue) * (1.0 - emissive) + emission;

        let extensions = material.extensions.as_ref();
        let is_unlit = extensions.is_some_and(|extensions| extensions.unlit.is_some());
        Factors {
            color: Srgba::from_linear(light).faded(opacity),
            emissive: if is_unlit { 1.0 } else { emissive },
            texture_alpha,
        }
    }
}

/// What a material's alpha mode does to its texture.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TextureAlpha {
    Opaque,
    Mask { min_alpha: u8 },
    Blend,
}

impl TextureAlpha {
    fn apply(self, pixel: PremulRgba) -> PremulRgba {
        let [.., alpha] = pixel.0;
        match self {
            _ if pixel.is_opaque() => pixel,
            TextureAlpha::Blend => pixel,
            TextureAlpha::Mask { min_alpha } if alpha < min_alpha => PremulRgba::CLEAR,
            _ => pixel.straight().opaque().premultiplied(),
        }
    }
}

/// Applies `KHR_texture_transform`, if the texture has it.
fn apply_texture_transform(info: &Info, triangles: &mut [[Vertex; 3]]) {
    let Some(extensions) = &info.extensions else {
        return;
    };
    let Some(transform) = &extensions.texture_transform else {
        return;
    };
    // The angle is anticlockwise on the image, in which v points down.
    let transform = Affine2::from_scale_angle_translation(
        transform.scale.0.into(),
        -transform.rotation.0,
        transform.offset.0.into(),
    );
    for vertex in triangles.as_flattened_mut() {
        vertex.uv = transform.transform_point2(vertex.uv);
    }
}

fn model_texture(picture: Picture, cache: &Cache) -> ModelTexture {
    let is_opaque = picture.pixels.iter().all(|pixel| pixel.is_opaque());
    let artwork = Artwork::from_picture(picture, Srgba::WHITE, cache);
    let smallest_level = artwork.at_width(0.0);
    ModelTexture {
        artwork: Arc::new(artwork),
        mean: smallest_level.picture().pixels[0].straight().opaque(),
        is_opaque,
        is_palette: false,
    }
}

/// Gives each triangle the mean of its vertices' colours. The colours go in a square texture, and
/// all of a triangle's texture coordinates point at the centre of one texel.
fn palette_texture(triangles: &mut [[Vertex; 3]], cache: &Cache) -> ModelTexture {
    let distinct: BTreeSet<_> = triangles.iter().map(mean_color).collect();
    let colors = Vec::from_iter(distinct);
    let side = colors.len().isqrt() + 1;

    for triangle in triangles {
        let own_color = mean_color(triangle);
        let index = colors.partition_point(|&color| color < own_color);
        let texel = Vec2::new((index % side) as f32, (index / side) as f32);
        for vertex in triangle {
            vertex.uv = (texel + 0.5) / side as f32;
        }
    }

    // Spare texels repeat the colours, so that the texture's own mean stays representative.
    let texels = colors.into_iter().cycle().take(side * side);
    let picture = Picture {
        size: SizePx::new(side as u32, side as u32),
        pixels: texels.map(PremulRgba).collect(),
    };
    ModelTexture {
        is_palette: true,
        ..model_texture(picture, cache)
    }
}

fn mean_color(triangle: &[Vertex; 3]) -> [u8; 4] {
    std::array::from_fn(|channel| {
        let [a, b, c] = triangle.map(|vertex| u32::from(vertex.color.0[channel]));
        ((a + b + c) / 3) as u8
    })
}
