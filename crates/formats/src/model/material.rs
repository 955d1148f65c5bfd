//! Colours a model's triangles, by the product of their material's colour, its texture and the
//! colours of their vertices.

use super::atlas::{self, Atlas, blend};
use super::buffers::Buffers;
use super::error::ModelError;
use super::mesh::Triangles;
use super::omission::Omission;
use super::part::{ModelPart, ModelTexture};
use super::sampler::Sampler;
use super::surface::{AlphaRule, Surface, TextureUse};
use crate::artwork::Artwork;
use crate::picture::DeclaredSize;
use crate::picture::bitmap::decode_stored;
use glam::{Vec2, Vec3, Vec4};
use gltf::json::{Image, Index, Material};
use image::RgbaImage;
use reelwright_draw::Picture;
use reelwright_draw::mesh::Vertex;
use reelwright_util::{Cache, SizePx, Srgba};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A blend of three colours is drawn truly with this many texels along each side of its triangle.
const RAMP_TEXELS: f32 = 64.0;

/// Turns glTF materials into model parts, decoding each image once for each way that it is used.
pub(super) struct MaterialReader<'a> {
    buffers: &'a Buffers<'a>,
    /// The running total of the job's decoded pixels.
    pixels: &'a mut u64,
    cache: &'a Cache,
    /// Keeps all of the model's atlases together within the size of one texture.
    max_cell_side: u32,
    textures: BTreeMap<TextureKey, ModelTexture>,
    /// The images that vertex colours have been baked over.
    baked_images: BTreeMap<Index<Image>, RgbaImage>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TextureKey {
    image: Index<Image>,
    alpha: AlphaRule,
    is_nearest: bool,
}

impl<'a> MaterialReader<'a> {
    /// `colored_triangles` is how many of the model's triangles have colours at their vertices.
    pub fn new(
        buffers: &'a Buffers,
        colored_triangles: usize,
        pixels: &'a mut u64,
        cache: &'a Cache,
    ) -> MaterialReader<'a> {
        MaterialReader {
            buffers,
            pixels,
            cache,
            max_cell_side: atlas::largest_cell_side(colored_triangles),
            textures: BTreeMap::new(),
            baked_images: BTreeMap::new(),
        }
    }

    /// Gives triangles a material, and adds any of its features that it skips to `omissions`.
    pub fn apply(
        &mut self,
        material: Option<Index<Material>>,
        mut triangles: Triangles,
        omissions: &mut BTreeSet<Omission>,
    ) -> Result<ModelPart, ModelError> {
        let material = match material {
            Some(index) => self.buffers.get(index, "material")?,
            None => &Material::default(),
        };
        let surface = Surface::of(material);
        omissions.extend(surface.omissions(material));

        let colors = triangles.colors.as_flattened();
        let has_varied_colors = colors.iter().any(|color| *color != colors[0]);
        let mut texture = None;
        if has_varied_colors {
            texture = match surface.texture {
                Some(usage) => self.bake_over_texture(&mut triangles, usage, surface.alpha)?,
                None => Some(self.bake_colors(&mut triangles, surface.alpha)?),
            };
        }

        let mut color = surface.color;
        if texture.is_none() {
            let tint = surface.alpha.apply(encoded(triangles.mean_color()));
            color = color.times(tint.straight());
            if has_varied_colors {
                omissions.insert(Omission::VertexColorsUnderTexture);
            }
            if let Some(usage) = surface.texture {
                texture = Some(self.lay_texture(&mut triangles.corners, usage, surface.alpha)?);
            }
        }

        Ok(ModelPart {
            triangles: triangles.corners,
            color,
            texture,
            emissive: surface.emissive,
            two_sided: material.double_sided,
        })
    }

    pub fn lay_texture(
        &mut self,
        triangles: &mut Vec<[Vertex; 3]>,
        usage: TextureUse,
        alpha: AlphaRule,
    ) -> Result<ModelTexture, ModelError> {
        let texture = self.buffers.get(usage.texture, "texture")?;
        let sampler = Sampler::of(texture, self.buffers)?;
        sampler.wrap(triangles)?;

        let key = TextureKey {
            image: texture.source,
            alpha,
            is_nearest: sampler.is_nearest,
        };
        if let Some(texture) = self.textures.get(&key) {
            return Ok(texture.clone());
        }
        let image = self.image(key.image)?;
        let picture = Picture {
            size: SizePx::new(image.width(), image.height()),
            pixels: image
                .pixels()
                .map(|pixel| alpha.apply(Srgba(pixel.0)))
                .collect(),
        };
        let is_opaque = picture.is_opaque();
        let mut artwork = Artwork::from_picture(picture, Srgba::WHITE, self.cache);
        if key.is_nearest {
            artwork = artwork.pixelated();
        }

        let texture = ModelTexture {
            mean: artwork.at_width(0.0).picture().pixels[0]
                .straight()
                .opaque(),
            artwork: Arc::new(artwork),
            is_opaque,
        };
        self.textures.insert(key, texture.clone());
        Ok(texture)
    }

    /// glTF has its readers ignore an image's colour profile and its orientation.
    fn image(&mut self, index: Index<Image>) -> Result<RgbaImage, ModelError> {
        let file = self.buffers.image_file(index)?;
        let image = decode_stored(&file, self.pixels);
        Ok(image
            .map_err(|error| ModelError::Image(index.value(), error))?
            .into_rgba8())
    }

    /// Triangles of the same colours share a cell.
    fn bake_colors(
        &mut self,
        triangles: &mut Triangles,
        alpha: AlphaRule,
    ) -> Result<ModelTexture, ModelError> {
        let mut cell_by_colors = BTreeMap::new();
        let mut distinct = Vec::new();
        let mut cells = Vec::new();
        for colors in &triangles.colors {
            let bits = colors.map(|color| color.to_array().map(f32::to_bits));
            cells.push(*cell_by_colors.entry(bits).or_insert_with(|| {
                distinct.push(*colors);
                distinct.len() - 1
            }));
        }

        let is_flat = |[first, second, third]: &[Vec4; 3]| first == second && first == third;
        let cell_side = if distinct.iter().all(is_flat) {
            1
        } else {
            atlas::cell_side_for(RAMP_TEXELS).min(self.max_cell_side)
        };
        let atlas = Atlas::new(distinct.len(), cell_side);
        for (triangle, cell) in triangles.corners.iter_mut().zip(cells) {
            atlas.place(triangle, cell);
        }
        let picture =
            atlas.paint(|cell, weights| alpha.apply(encoded(blend(distinct[cell], weights))));
        self.atlas_texture(picture, encoded(triangles.mean_color()))
    }

    /// `None` if the atlas has too little room for the texture's detail.
    fn bake_over_texture(
        &mut self,
        triangles: &mut Triangles,
        usage: TextureUse,
        alpha: AlphaRule,
    ) -> Result<Option<ModelTexture>, ModelError> {
        let texture = self.buffers.get(usage.texture, "texture")?;
        let sampler = Sampler::of(texture, self.buffers)?;
        let image_pixels = DeclaredSize::of(&self.buffers.image_file(texture.source)?).pixels;
        let uvs = Vec::from_iter(
            triangles
                .corners
                .iter()
                .map(|corners| corners.map(|corner| corner.uv)),
        );
        let longest_side =
            |&[first, second, third]: &[Vec2; 3]| first.distance(second).max(first.distance(third));
        let longest_uv = uvs.iter().map(longest_side).fold(0.0, f32::max);
        let texels = longest_uv * (image_pixels as f32).sqrt();
        // Half of the texture's detail is the least that will do.
        if atlas::cell_side_for(texels / 2.0) > self.max_cell_side {
            return Ok(None);
        }

        if !self.baked_images.contains_key(&texture.source) {
            let image = self.image(texture.source)?;
            self.baked_images.insert(texture.source, image);
        }
        let image = &self.baked_images[&texture.source];
        let cell_side = atlas::cell_side_for(texels.max(RAMP_TEXELS)).min(self.max_cell_side);
        let atlas = Atlas::new(uvs.len(), cell_side);
        let color_at = |cell: usize, weights: Vec3| {
            // The margin continues the triangle's own edge, and not what lies beyond it.
            let inside = weights.max(Vec3::ZERO) / weights.max(Vec3::ZERO).element_sum();
            let texel = sampler.texel(image, blend(uvs[cell], inside));
            texel.times(encoded(blend(triangles.colors[cell], weights)))
        };
        let picture = atlas.paint(|cell, weights| alpha.apply(color_at(cell, weights)));
        let middles = (0..uvs.len()).map(|cell| color_at(cell, Vec3::splat(1.0 / 3.0)).linear());
        let mean = Srgba::from_linear(middles.sum::<Vec3>() / uvs.len() as f32);

        for (cell, triangle) in triangles.corners.iter_mut().enumerate() {
            atlas.place(triangle, cell);
        }
        self.atlas_texture(picture, mean).map(Some)
    }

    fn atlas_texture(&mut self, picture: Picture, mean: Srgba) -> Result<ModelTexture, ModelError> {
        let size = DeclaredSize {
            pixels: picture.size.area() as u64,
            frames: 1,
        };
        size.count(self.pixels).map_err(ModelError::VertexColors)?;
        Ok(ModelTexture {
            mean: mean.opaque(),
            is_opaque: picture.is_opaque(),
            artwork: Arc::new(Artwork::from_atlas(picture, self.cache)),
        })
    }
}

/// The colour of some linear light with an alpha.
fn encoded(color: Vec4) -> Srgba {
    let color = color.clamp(Vec4::ZERO, Vec4::ONE);
    Srgba::from_linear(color.truncate()).faded(color.w)
}
