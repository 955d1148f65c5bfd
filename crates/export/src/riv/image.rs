//! The images that a Rive file embeds.
//!
//! Rive can neither tint an image nor light it, so each is coloured beforehand, texel by texel. An
//! [`ImageSource`] only says how to make one. Most frames ask for the same images, and each is made
//! once, when the file is written.
//!
//! A *lightmap* is a texture of light that was traced beforehand. A *chart* is the rectangle of it
//! that covers some faces. A *tone* is the light within one band of cel shading.

use glam::{Vec2, Vec3, Vec4};
use reelwright_draw::indirect::{BakedLight, Chart};
use reelwright_draw::{CelSurface, Picture, Texture};
use reelwright_style::bands::Tone;
use reelwright_style::lanes::Triple;
use reelwright_style::lightmap;
use reelwright_util::{Digest, Digester, SizePx, Srgba};
use std::sync::Arc;

/// A chart is enlarged by a whole factor, so that the edges between its steps of light stay smooth.
/// The factor is at most `MAX_ENLARGEMENT`, and is lowered to keep each side of the image within
/// `MAX_ENLARGED_SIDE_PX`.
const MAX_ENLARGEMENT: f32 = 4.0;
const MAX_ENLARGED_SIDE_PX: f32 = 768.0;

/// How to make an image.
#[derive(Clone)]
pub(super) struct ImageSource {
    /// Sources with the same digest make the same image.
    pub digest: Digest,
    recipe: Arc<Recipe>,
}

enum Recipe {
    Tinted { texture: Arc<Texture>, tint: Srgba },
    Lightmapped(Box<LightmappedSurface>),
}

impl PartialEq for ImageSource {
    fn eq(&self, other: &ImageSource) -> bool {
        self.digest == other.digest
    }
}

impl ImageSource {
    /// A texture multiplied by a colour. The colour's alpha is ignored, since Rive can fade images.
    pub fn tinted(texture: &Arc<Texture>, tint: Srgba) -> ImageSource {
        let texture = texture.clone();
        let tint = tint.opaque();

        let mut digester = Digester::default();
        digester.value(texture.digest().0).value(tint.0);
        ImageSource {
            digest: digester.finish(),
            recipe: Arc::new(Recipe::Tinted { texture, tint }),
        }
    }

    /// The colours that a surface has under one chart of a lightmap.
    pub fn lightmapped(lit: LightmappedSurface) -> ImageSource {
        let (lightmap, chart) = &*lit.lightmap;
        let LightmappedSurface { tone, surface, .. } = &lit;

        let mut digester = Digester::default();
        digester
            .value(lightmap.atlas.digest().0)
            .value([chart.origin, chart.last])
            .value([lightmap.steps, tone.haze])
            .value([tone.distant, tone.lamps, tone.sheen, surface.albedo])
            .value([surface.opacity, surface.emissive]);
        ImageSource {
            digest: digester.finish(),
            recipe: Arc::new(Recipe::Lightmapped(Box::new(lit))),
        }
    }

    /// Whether every pixel of the image is opaque.
    pub fn is_opaque(&self) -> bool {
        match &*self.recipe {
            Recipe::Tinted { texture, .. } => texture.picture().is_opaque(),
            Recipe::Lightmapped(lit) => lit.surface.opacity == 1.0,
        }
    }

    /// Makes the image.
    pub fn to_picture(&self) -> Picture {
        match &*self.recipe {
            Recipe::Tinted { texture, tint } => texture.picture().clone().tinted(*tint),
            Recipe::Lightmapped(lit) => lit.to_picture(),
        }
    }
}

/// A surface in one tone, under one chart of a lightmap.
pub(super) struct LightmappedSurface {
    pub lightmap: Arc<(BakedLight, Chart)>,
    pub surface: CelSurface,
    /// It must not include the ambient light, which the lightmap replaces.
    pub tone: Tone,
    pub haze_color: Vec3,
}

impl LightmappedSurface {
    /// The surface's colour at texture coordinates `uv`, which run from 0 to 1 across the chart.
    pub fn color_at(&self, uv: Vec2) -> Srgba {
        let (lightmap, _) = &*self.lightmap;
        let texel = self.sample_bilinear(uv);

        // The shading formulas take any number of SIMD lanes, and here there is one.
        let direct_light = Triple::splat(0.0, self.tone.distant);
        let baked_light = Triple::splat(0.0, texel.truncate());
        let tone = Tone {
            distant: lightmap::light(lightmap, direct_light, baked_light, texel.w).into(),
            ..self.tone
        };
        tone.color(&self.surface, self.haze_color)
    }

    /// Reads the lightmap's atlas, without straying into the charts around this one.
    fn sample_bilinear(&self, uv: Vec2) -> Vec4 {
        let (lightmap, chart) = &*self.lightmap;
        let position = (uv * (chart.last + 1.0) - 0.5).clamp(Vec2::ZERO, chart.last);
        let texel = |x: f32, y: f32| {
            let in_chart = (position.floor() + Vec2::new(x, y)).min(chart.last);
            let in_atlas = (chart.origin + in_chart).as_ivec2();
            let atlas = lightmap.atlas.picture();
            Vec4::from(atlas.pixel_clamped(in_atlas.x, in_atlas.y).unit())
        };

        let fraction = position.fract();
        let top = texel(0.0, 0.0).lerp(texel(1.0, 0.0), fraction.x);
        let bottom = texel(0.0, 1.0).lerp(texel(1.0, 1.0), fraction.x);
        top.lerp(bottom, fraction.y)
    }

    fn to_picture(&self) -> Picture {
        let (_, chart) = &*self.lightmap;
        let size_texels = chart.last + 1.0;
        let enlargement = (MAX_ENLARGED_SIDE_PX / size_texels.max_element()).floor();
        let size_px = size_texels * enlargement.clamp(1.0, MAX_ENLARGEMENT);
        let size = SizePx::new(size_px.x as u32, size_px.y as u32);

        let mut pixels = Vec::with_capacity(size.area());
        for y in 0..size.height {
            for x in 0..size.width {
                let uv = (Vec2::new(x as f32, y as f32) + 0.5) / size_px;
                pixels.push(self.color_at(uv).premultiplied());
            }
        }
        Picture { size, pixels }
    }
}
