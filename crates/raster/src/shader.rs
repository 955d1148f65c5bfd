//! Paints, made ready to be drawn.

use crate::block::Word;
use crate::gathered::Gathered;
use crate::screen::Survey;
use glam::{Mat3, Vec3};
use reelwright_draw::art::{Filter, GradientShape};
use reelwright_draw::frame::Placement;
use reelwright_draw::indirect::{Baked, Chart, Reach, px_per_texel};
use reelwright_draw::lower::{Batch, Lighting, Paint};
use reelwright_draw::{CelSurface, Picture};
use reelwright_style::{cel, screen};
use reelwright_util::PremulRgba;

/// A paint, with all that does not change from pixel to pixel worked out.
pub(crate) enum Shader<'a> {
    Solid(Word),
    VertexColor,
    /// `unlamped` is its colour wherever no lamp reaches, unless it has a lightmap.
    CelFlat {
        cel: Cel<'a>,
        normal: Vec3,
        light: Vec3,
        unlamped: Option<Word>,
    },
    CelSmooth(Cel<'a>),
    /// A lit surface, and what is laid over it.
    Coated(Box<Shader<'a>>, Coat<'a>),
    Texture(&'a Picture, GradientShape, PremulRgba),
    Layer(&'a Picture, f32, Filter),
    Card(&'a Picture, Placement),
    Surveyed,
    /// For occlusion, and for bounce from these colours.
    Searched(Survey<'a>, Reach, Option<(Reach, &'a Picture)>),
    Smoothed(Survey<'a>, &'a Picture),
}

/// Shade and bounce, a picture that the light is multiplied by, the surface's brushwork and the look's haze, each if there is any.
pub(crate) struct Coat<'a> {
    pub cel: Cel<'a>,
    pub gathered: Option<Gathered<'a>>,
    pub print: Option<&'a Picture>,
}

pub(crate) struct Cel<'a> {
    pub lighting: &'a Lighting,
    pub surface: &'a CelSurface,
    pub ray_from_pixel: Mat3,
    pub baked: Option<&'a (Baked, Chart)>,
    /// Whether its normal is packed behind a place on a texture. It then has no sheen.
    pub is_skinned: bool,
}

impl<'a> Shader<'a> {
    pub fn new(
        batch: &'a Batch,
        lighting: Option<&'a Lighting>,
        earlier: &[&'a Picture],
    ) -> Shader<'a> {
        let (paint, baked) = (&batch.paint, batch.baked.as_deref());
        let cel = |lighting: &'a Lighting, surface| Cel {
            lighting,
            surface,
            ray_from_pixel: lighting.camera.ray_from_pixel(),
            baked,
            is_skinned: matches!(paint, Paint::CelSkinned { .. }),
        };
        let coated = |lit: Shader<'a>, lighting: &'a Lighting, surface: &'a CelSurface| {
            let print = match paint {
                Paint::CelPrinted { texture, .. } | Paint::CelSkinned { texture, .. } => {
                    Some(texture.picture())
                }
                _ => None,
            };
            let gathered = batch.gathered.map(|[survey, found]| Gathered {
                survey: earlier[survey as usize],
                found: earlier[found as usize],
                shift: px_per_texel(lighting.camera.size).ilog2(),
                tint: screen::corner_tint(&lighting.look),
            });
            match gathered.is_some()
                || print.is_some()
                || surface.brushwork.strength > 0.0
                || lighting.look.haze_per_m > 0.0
            {
                true => Shader::Coated(
                    Box::new(lit),
                    Coat {
                        cel: cel(lighting, surface),
                        gathered,
                        print,
                    },
                ),
                false => lit,
            }
        };
        match (paint, lighting) {
            (Paint::Solid(color), _) => Shader::Solid(Word::from_le_bytes(color.0)),
            (Paint::VertexColor, _) => Shader::VertexColor,
            (
                Paint::CelFlat { surface, normal }
                | Paint::CelPrinted {
                    surface, normal, ..
                },
                Some(lighting @ Lighting { lights, look, .. }),
            ) => {
                let (light, unlamped) = cel::flat_face(lights, look, surface, *normal);
                let unlamped = Word::from_le_bytes(unlamped.0);
                let lit = match (lights.practicals.is_empty() && baked.is_none())
                    || surface.emissive == 1.0
                {
                    true => Shader::Solid(unlamped),
                    false => Shader::CelFlat {
                        cel: cel(lighting, surface),
                        normal: *normal,
                        light,
                        unlamped: baked.is_none().then_some(unlamped),
                    },
                };
                coated(lit, lighting, surface)
            }
            (Paint::CelSmooth { surface } | Paint::CelSkinned { surface, .. }, Some(lighting)) => {
                coated(Shader::CelSmooth(cel(lighting, surface)), lighting, surface)
            }
            (Paint::Surveyed, _) => Shader::Surveyed,
            (
                &Paint::Searched {
                    survey,
                    occlusion,
                    bounce,
                },
                Some(lighting),
            ) => {
                let bounce = bounce.map(|(reach, lit)| (reach, earlier[lit]));
                Shader::Searched(
                    Survey::new(earlier[survey], &lighting.camera),
                    occlusion,
                    bounce,
                )
            }
            (&Paint::Smoothed { survey, searched }, Some(lighting)) => Shader::Smoothed(
                Survey::new(earlier[survey], &lighting.camera),
                earlier[searched],
            ),
            (
                Paint::Texture {
                    texture,
                    shape,
                    tint,
                },
                _,
            ) => Shader::Texture(texture.picture(), *shape, *tint),
            (
                Paint::Layer {
                    index,
                    opacity,
                    filter,
                },
                _,
            ) => Shader::Layer(earlier[*index], *opacity, *filter),
            (Paint::Card { index, placement }, _) => Shader::Card(earlier[*index], *placement),
            (_, None) => Shader::Solid(0),
        }
    }

    pub fn needs_varyings(&self) -> bool {
        !matches!(
            self,
            Shader::Solid(_)
                | Shader::Layer(..)
                | Shader::Card(..)
                | Shader::Searched(..)
                | Shader::Smoothed(..)
        )
    }
}
