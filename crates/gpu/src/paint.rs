//! Chooses the fragment shader for a batch of polygons, and packs its *paint*, the description of
//! how the batch is coloured, into the six numbers that every vertex carries for that purpose.
//!
//! Those numbers are `params` and `extra_params`. Each shader, in `shaders/`, names them as it
//! unpacks them. Carrying them in the vertices lets one draw call cover many batches.

use crate::shader::{FragmentShader, ShaderFeatures};
use glam::{Vec2, Vec4};
use reelwright_draw::art::{Filter, GradientShape};
use reelwright_draw::indirect::SearchSettings;
use reelwright_draw::lower::{Batch, Layer, Lighting, Paint};
use reelwright_draw::{CelSurface, Texture};
use reelwright_style::cel;
use std::sync::Arc;

/// A picture that a shader reads.
#[derive(Clone)]
pub enum Source {
    /// The earlier layer with this index.
    Layer(usize),
    Image(Arc<Texture>),
}

/// A batch's paint, in the form that the GPU takes.
pub struct ShaderPaint {
    pub shader: FragmentShader,
    pub features: ShaderFeatures,
    pub source: Option<Source>,
    pub params: Vec4,
    pub extra_params: Vec2,
}

impl ShaderPaint {
    /// `lighting` is that of the batch's own layer, and `layers` are all those of the frame.
    pub fn new(batch: &Batch, lighting: Option<&Lighting>, layers: &[Layer]) -> ShaderPaint {
        let (Some(surface), Some(lighting)) = (cel_surface(&batch.paint), lighting) else {
            return ShaderPaint::pack(&batch.paint, layers);
        };
        let features = cel_features(batch, surface, lighting);

        // A flat face that needs no shader feature is one colour, which is computed here once.
        if let Paint::CelFlat { normal, .. } = batch.paint
            && features == ShaderFeatures::default()
        {
            let (_, color) = cel::flat_face(&lighting.lights, &lighting.look, surface, normal);
            return ShaderPaint::pack(&Paint::Solid(color), layers);
        }

        ShaderPaint {
            features,
            ..ShaderPaint::pack(&batch.paint, layers)
        }
    }

    /// The shader and the parameters for a paint, with no optional features.
    fn pack(paint: &Paint, layers: &[Layer]) -> ShaderPaint {
        match *paint {
            Paint::Solid(color) => ShaderPaint {
                params: color.unit().into(),
                ..ShaderPaint::plain(FragmentShader::Solid)
            },
            Paint::VertexColor => ShaderPaint::plain(FragmentShader::VertexColor),
            Paint::Texture {
                ref texture,
                shape,
                tint,
            } => ShaderPaint {
                source: Some(Source::Image(texture.clone())),
                params: tint.unit().into(),
                extra_params: Vec2::splat(f32::from(shape == GradientShape::Radial)),
                ..ShaderPaint::plain(FragmentShader::Textured)
            },

            Paint::CelFlat { surface, .. } => ShaderPaint::cel(FragmentShader::CelFlat, &surface),
            Paint::CelSmooth { surface } => ShaderPaint::cel(FragmentShader::CelSmooth, &surface),
            Paint::CelDecal {
                surface,
                normal,
                ref texture,
            } => ShaderPaint {
                source: Some(Source::Image(texture.clone())),
                // A decal's colour is all in its texture, which leaves room for the normal.
                params: normal.extend(0.0),
                ..ShaderPaint::cel(FragmentShader::CelDecal, &surface)
            },
            Paint::CelTextured {
                surface,
                ref texture,
            } => ShaderPaint {
                source: Some(Source::Image(texture.clone())),
                ..ShaderPaint::cel(FragmentShader::CelTextured, &surface)
            },

            Paint::DepthNormals => ShaderPaint::plain(FragmentShader::DepthNormals),
            Paint::ScreenLightSearch {
                occlusion, bounce, ..
            } => ShaderPaint::screen_light_search(occlusion, bounce),
            Paint::ScreenLightBlur {
                noisy: noisy_layer, ..
            } => ShaderPaint {
                source: Some(Source::Layer(noisy_layer)),
                ..ShaderPaint::plain(FragmentShader::ScreenLightBlur)
            },

            Paint::Layer {
                index,
                opacity,
                filter,
            } => ShaderPaint::filter(filter, opacity).reading_layer(index, layers),
            Paint::Card { index, placement } => {
                let origin_px = placement.origin_px.as_vec2();
                let texels_per_px = placement.texels_per_px as f32;
                let card = ShaderPaint {
                    params: Vec4::new(origin_px.x, origin_px.y, texels_per_px, 0.0),
                    ..ShaderPaint::plain(FragmentShader::Card)
                };
                card.reading_layer(index, layers)
            }
        }
    }

    /// A shader with no source texture, and with every parameter 0.
    fn plain(shader: FragmentShader) -> ShaderPaint {
        ShaderPaint {
            shader,
            features: ShaderFeatures::default(),
            source: None,
            params: Vec4::ZERO,
            extra_params: Vec2::ZERO,
        }
    }

    fn cel(shader: FragmentShader, surface: &CelSurface) -> ShaderPaint {
        ShaderPaint {
            params: surface.albedo.extend(surface.opacity),
            extra_params: Vec2::new(surface.emissive, surface.key_share),
            ..ShaderPaint::plain(shader)
        }
    }

    /// `bounce` comes with the index of the layer that holds the colours to be bounced.
    fn screen_light_search(
        occlusion: SearchSettings,
        bounce: Option<(SearchSettings, usize)>,
    ) -> ShaderPaint {
        let source = bounce.map(|(_, color_layer)| Source::Layer(color_layer));

        // The default has a strength of 0, which turns that search off.
        let bounce = bounce.map(|(settings, _)| settings).unwrap_or_default();
        ShaderPaint {
            source,
            params: Vec4::new(
                occlusion.radius_m,
                occlusion.bias,
                occlusion.strength,
                bounce.radius_m,
            ),
            extra_params: Vec2::new(bounce.bias, bounce.strength),
            ..ShaderPaint::plain(FragmentShader::ScreenLightSearch)
        }
    }

    fn filter(filter: Filter, opacity: f32) -> ShaderPaint {
        let blur = |first_px: i32, step_px: i32, taps: u8| ShaderPaint {
            params: Vec4::new(opacity, first_px as f32, step_px as f32, taps.into()),
            ..ShaderPaint::plain(FragmentShader::HorizontalBlur)
        };
        match filter {
            // A blur of one tap is a plain copy.
            Filter::None => blur(0, 0, 1),
            Filter::HorizontalBlur {
                first_px,
                step_px,
                taps,
            } => blur(first_px, step_px, taps),
            Filter::ChromaticAberration { spread } => ShaderPaint {
                params: Vec4::new(opacity, spread, 0.0, 0.0),
                ..ShaderPaint::plain(FragmentShader::ChromaticAberration)
            },
        }
    }

    /// Makes the earlier layer at `index` the source. The shader is told the layer's size, since
    /// the texture that holds it may be larger.
    fn reading_layer(self, index: usize, layers: &[Layer]) -> ShaderPaint {
        let size = layers[index].size;
        ShaderPaint {
            source: Some(Source::Layer(index)),
            extra_params: Vec2::new(size.width as f32, size.height as f32),
            ..self
        }
    }
}

fn cel_surface(paint: &Paint) -> Option<&CelSurface> {
    match paint {
        Paint::CelFlat { surface, .. }
        | Paint::CelSmooth { surface }
        | Paint::CelDecal { surface, .. }
        | Paint::CelTextured { surface, .. } => Some(surface),
        _ => None,
    }
}

/// The parts of the cel shader that can change this batch's colour.
fn cel_features(batch: &Batch, surface: &CelSurface, lighting: &Lighting) -> ShaderFeatures {
    ShaderFeatures {
        lamps: !lighting.lights.practicals.is_empty() && surface.emissive < 1.0,
        brushwork: surface.brushwork.strength > 0.0,
        haze: lighting.look.haze_per_m > 0.0,
        lightmap: batch.lightmap.is_some(),
        screen_light: batch.screen_light.is_some(),
        grade: false,
    }
}
