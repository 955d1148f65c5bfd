//! Shaders: a batch's [`Paint`], with all that is the same for every pixel worked out beforehand.
//!
//! A *batch* is a run of polygons that are drawn alike, and its *paint* says how they are coloured.
//! This file only prepares shaders. The `shade` module runs them.

use crate::pixel::{PackedRgba, packed};
use crate::screen_light::{Blur, DepthNormals, Search, Upsampler};
use crate::varyings::Interpolated;
use glam::{Mat3, Vec3};
use reelwright_draw::art::{Filter, GradientShape};
use reelwright_draw::frame::TargetPlacement;
use reelwright_draw::indirect::{BakedLight, Chart, depth_normals_scale};
use reelwright_draw::lower::{Batch, Layer, Lighting, Paint};
use reelwright_draw::{CelSurface, Picture, Texture};
use reelwright_style::{cel, screen_light};
use reelwright_util::{LinearRgb, PremulRgba};

/// How to colour the polygons of one batch. See [`Paint`] for what each kind draws.
pub(crate) enum Shader<'a> {
    Solid(PackedRgba),
    VertexColor,
    CelFlat {
        cel: CelInputs<'a>,
        normal: Vec3,
        /// The key, fill and ambient light, which are the same all over a flat face.
        distant_light: LinearRgb,
        /// Its colour wherever no lamp reaches. It is `None` if the face has a lightmap.
        color_without_lamps: Option<PackedRgba>,
    },
    CelSmooth(CelInputs<'a>),
    /// A solid or cel shader, and effects that are applied to its colours.
    WithEffects {
        base: Box<Shader<'a>>,
        effects: SurfaceEffects<'a>,
    },
    Texture {
        picture: &'a Picture,
        shape: GradientShape,
        tint: PremulRgba,
    },
    Layer {
        picture: &'a Picture,
        opacity: f32,
        filter: Filter,
    },
    /// A flat drawing, such as a character, that stands in a 3D view. Its alpha sets its coverage.
    Card {
        picture: &'a Picture,
        placement: TargetPlacement,
    },
    DepthNormals,
    ScreenLightSearch(Search<'a>),
    ScreenLightBlur(Blur<'a>),
}

/// What the cel shading formula needs to know of a surface and its view.
pub(crate) struct CelInputs<'a> {
    pub lighting: &'a Lighting,
    pub surface: &'a CelSurface,
    /// See [`Camera::ray_from_pixel`](reelwright_draw::Camera::ray_from_pixel).
    pub ray_from_pixel: Mat3,
    pub lightmap: Option<&'a (BakedLight, Chart)>,
    /// Whether the varyings are texture coordinates and a packed normal, and not a plain normal.
    /// Such a surface takes no highlight or rim light.
    pub is_textured: bool,
}

/// What is applied to a surface after it is lit. The surface's brushwork and the view's haze are
/// found through `cel`.
pub(crate) struct SurfaceEffects<'a> {
    pub cel: CelInputs<'a>,
    /// Ambient occlusion and bounced light.
    pub screen_light: Option<Upsampler<'a>>,
    /// A texture that multiplies the lit colour.
    pub texture: Option<&'a Picture>,
}

impl SurfaceEffects<'_> {
    fn has_any(&self) -> bool {
        self.screen_light.is_some()
            || self.texture.is_some()
            || self.cel.surface.brushwork.strength > 0.0
            || self.cel.lighting.look.haze_per_m > 0.0
    }
}

impl<'a> Shader<'a> {
    /// One for each of a layer's batches. `earlier` has the pictures of the layers before it.
    pub fn of_batches(layer: &'a Layer, earlier: &[&'a Picture]) -> Vec<Shader<'a>> {
        let shader_for = |batch| Shader::new(batch, layer.lighting.as_ref(), earlier);
        layer.batches.iter().map(shader_for).collect()
    }

    /// The shader for a batch. `earlier` has the pictures of the layers before the batch's own.
    ///
    /// A paint that needs a camera is transparent in a layer that has none.
    fn new(
        batch: &'a Batch,
        lighting: Option<&'a Lighting>,
        earlier: &[&'a Picture],
    ) -> Shader<'a> {
        let builder = ShaderBuilder {
            batch,
            lighting,
            earlier,
        };
        builder.build().unwrap_or(Shader::Solid(0))
    }

    /// The plane equations that its polygons need, apart from that of their depth.
    pub fn interpolates(&self) -> Interpolated {
        match self {
            Shader::WithEffects { effects, .. } if effects.texture.is_some() => Interpolated::All,
            Shader::WithEffects { base, .. } => base.interpolates().max(Interpolated::Distance),
            Shader::CelFlat { .. } => Interpolated::Distance,
            Shader::VertexColor
            | Shader::CelSmooth(_)
            | Shader::Texture { .. }
            | Shader::DepthNormals => Interpolated::All,
            Shader::Solid(_)
            | Shader::Layer { .. }
            | Shader::Card { .. }
            | Shader::ScreenLightSearch(_)
            | Shader::ScreenLightBlur(_) => Interpolated::Nothing,
        }
    }
}

/// What a shader is made from. Its methods return `None` if they need lighting and there is none.
struct ShaderBuilder<'a, 'list> {
    batch: &'a Batch,
    lighting: Option<&'a Lighting>,
    earlier: &'list [&'a Picture],
}

impl<'a> ShaderBuilder<'a, '_> {
    fn build(&self) -> Option<Shader<'a>> {
        Some(match &self.batch.paint {
            Paint::Solid(color) => Shader::Solid(packed(*color)),
            Paint::VertexColor => Shader::VertexColor,
            Paint::CelFlat { surface, normal } => self.cel_flat(surface, *normal, None)?,
            Paint::CelDecal {
                surface,
                normal,
                texture,
            } => self.cel_flat(surface, *normal, Some(texture))?,
            Paint::CelSmooth { surface } => self.cel_smooth(surface, None)?,
            Paint::CelTextured { surface, texture } => self.cel_smooth(surface, Some(texture))?,
            Paint::Texture {
                texture,
                shape,
                tint,
            } => Shader::Texture {
                picture: texture.picture(),
                shape: *shape,
                tint: *tint,
            },
            &Paint::Layer {
                index,
                opacity,
                filter,
            } => Shader::Layer {
                picture: self.earlier[index],
                opacity,
                filter,
            },
            &Paint::Card { index, placement } => Shader::Card {
                picture: self.earlier[index],
                placement,
            },
            Paint::DepthNormals => Shader::DepthNormals,
            &Paint::ScreenLightSearch {
                depth_normals,
                occlusion,
                bounce,
            } => Shader::ScreenLightSearch(Search {
                depth_normals: self.depth_normals(depth_normals)?,
                occlusion,
                bounce: bounce.map(|(settings, colors)| (settings, self.earlier[colors])),
            }),
            &Paint::ScreenLightBlur {
                depth_normals,
                noisy,
            } => Shader::ScreenLightBlur(Blur {
                depth_normals: self.depth_normals(depth_normals)?,
                noisy: self.earlier[noisy],
            }),
        })
    }

    fn cel_flat(
        &self,
        surface: &'a CelSurface,
        normal: Vec3,
        texture: Option<&'a Texture>,
    ) -> Option<Shader<'a>> {
        let Lighting { lights, look, .. } = self.lighting?;
        let (distant_light, color) = cel::flat_face(lights, look, surface, normal);
        let color = packed(color);

        // Only lamps and lightmaps make the light vary across a flat face.
        let has_lightmap = self.batch.lightmap.is_some();
        let is_evenly_lit = lights.practicals.is_empty() && !has_lightmap;
        let base = if is_evenly_lit || surface.emissive == 1.0 {
            Shader::Solid(color)
        } else {
            Shader::CelFlat {
                cel: self.cel_inputs(surface)?,
                normal,
                distant_light,
                color_without_lamps: (!has_lightmap).then_some(color),
            }
        };
        self.with_effects(base, surface, texture)
    }

    fn cel_smooth(
        &self,
        surface: &'a CelSurface,
        texture: Option<&'a Texture>,
    ) -> Option<Shader<'a>> {
        let base = Shader::CelSmooth(self.cel_inputs(surface)?);
        self.with_effects(base, surface, texture)
    }

    /// `base` with the surface's effects, or `base` alone if it has none.
    fn with_effects(
        &self,
        base: Shader<'a>,
        surface: &'a CelSurface,
        texture: Option<&'a Texture>,
    ) -> Option<Shader<'a>> {
        let lighting = self.lighting?;
        let upsampler = |[depth_normals, screen_light]: [u32; 2]| Upsampler {
            depth_normals: self.earlier[depth_normals as usize],
            screen_light: self.earlier[screen_light as usize],
            scale_log2: depth_normals_scale(lighting.camera.size).ilog2(),
            occluded_tint: screen_light::occlusion_tint(&lighting.look),
        };
        let effects = SurfaceEffects {
            cel: self.cel_inputs(surface)?,
            screen_light: self.batch.screen_light.map(upsampler),
            texture: texture.map(Texture::picture),
        };

        if !effects.has_any() {
            return Some(base);
        }
        Some(Shader::WithEffects {
            base: Box::new(base),
            effects,
        })
    }

    fn cel_inputs(&self, surface: &'a CelSurface) -> Option<CelInputs<'a>> {
        let lighting = self.lighting?;
        Some(CelInputs {
            lighting,
            surface,
            ray_from_pixel: lighting.camera.ray_from_pixel(),
            lightmap: self.batch.lightmap.as_deref(),
            is_textured: matches!(self.batch.paint, Paint::CelTextured { .. }),
        })
    }

    fn depth_normals(&self, layer_index: usize) -> Option<DepthNormals<'a>> {
        let camera = &self.lighting?.camera;
        Some(DepthNormals::new(self.earlier[layer_index], camera))
    }
}
