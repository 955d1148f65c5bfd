//! Works out a paint's colour for a row of eight pixels.

use crate::block::{BLOCK_PX, Word};
use crate::fetch::{fetch, filtered, sample_texture};
use crate::pixel::{centres, channel, colors_of, pack};
use crate::setup::{LocalPlane, Varyings};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};
use glam::{Mat3, Vec2, Vec3};
use reelwright_draw::art::{Filter, GradientShape};
use reelwright_draw::frame::Placement;
use reelwright_draw::lower::{Lighting, Paint};
use reelwright_draw::{Brushwork, CelSurface, Picture, Practical};
use reelwright_style::cel::{self, Normal};
use reelwright_style::coat;
use reelwright_style::lanes::{Lanes, Triple};

/// Past a sliver's edge `1/w` can run to zero, and distances to infinity.
const LEAST_INVERSE_W: f32 = 1e-7;

/// A paint, with all that does not change from pixel to pixel worked out.
pub(crate) enum Shader<'a> {
    Solid(Word),
    VertexColor,
    /// `unlamped` is its colour wherever no lamp reaches.
    CelFlat {
        cel: Cel<'a>,
        normal: Vec3,
        light: Vec3,
        unlamped: Word,
    },
    CelSmooth(Cel<'a>),
    /// A lit surface, and what is laid over it.
    Coated(Box<Shader<'a>>, Coat<'a>),
    Texture(&'a Picture, GradientShape),
    Layer(&'a Picture, f32, Filter),
    Card(&'a Picture, Placement),
}

/// A picture that the light is multiplied by, the surface's brushwork and the look's haze, each if there is any.
pub(crate) struct Coat<'a> {
    cel: Cel<'a>,
    print: Option<&'a Picture>,
}

pub(crate) struct Cel<'a> {
    lighting: &'a Lighting,
    surface: &'a CelSurface,
    ray_from_pixel: Mat3,
}

impl<'a> Shader<'a> {
    pub fn new(paint: &'a Paint, lighting: Option<&'a Lighting>, earlier: &'a [Picture]) -> Shader<'a> {
        let cel = |lighting: &'a Lighting, surface| Cel {
            lighting,
            surface,
            ray_from_pixel: lighting.camera.ray_from_pixel(),
        };
        let coated = |lit: Shader<'a>, lighting: &'a Lighting, surface: &'a CelSurface| {
            let print = if let Paint::CelPrinted { texture, .. } = paint { Some(texture.picture()) } else { None };
            match print.is_some() || surface.brushwork.strength > 0.0 || lighting.look.haze_per_m > 0.0 {
                true => Shader::Coated(Box::new(lit), Coat { cel: cel(lighting, surface), print }),
                false => lit,
            }
        };
        match (paint, lighting) {
            (Paint::Solid(color), _) => Shader::Solid(Word::from_le_bytes(color.0)),
            (Paint::VertexColor, _) => Shader::VertexColor,
            (
                Paint::CelFlat { surface, normal } | Paint::CelPrinted { surface, normal, .. },
                Some(lighting @ Lighting { lights, look, .. }),
            ) => {
                let flat = Normal::flat(*normal);
                let light = cel::distant_light(
                    lights,
                    look,
                    cel::key_level(lights, look, surface, flat),
                    cel::fill_level(lights, flat),
                );
                let color =
                    Vec3::from(cel::color(surface, light, Triple(0.0, 0.0, 0.0))).min(Vec3::splat(surface.opacity));
                let unlamped =
                    Word::from_le_bytes(color.extend(surface.opacity).to_array().map(|c| (c * 255.0 + 0.5) as u8));
                let lit = match lights.practicals.is_empty() || surface.emissive == 1.0 {
                    true => Shader::Solid(unlamped),
                    false => {
                        Shader::CelFlat { cel: cel(lighting, surface), normal: *normal, light: light.into(), unlamped }
                    }
                };
                coated(lit, lighting, surface)
            }
            (Paint::CelSmooth { surface }, Some(lighting)) => {
                coated(Shader::CelSmooth(cel(lighting, surface)), lighting, surface)
            }
            (Paint::CelFlat { .. } | Paint::CelPrinted { .. } | Paint::CelSmooth { .. }, None) => Shader::Solid(0),
            (Paint::Texture { texture, shape }, _) => Shader::Texture(texture.picture(), *shape),
            (Paint::Layer { index, opacity, filter }, _) => Shader::Layer(&earlier[*index], *opacity, *filter),
            (Paint::Card { index, placement }, _) => Shader::Card(&earlier[*index], *placement),
        }
    }

    pub fn needs_varyings(&self) -> bool {
        !matches!(self, Shader::Solid(_) | Shader::Layer(..) | Shader::Card(..))
    }

    /// Its one colour over a tile that `lamps` reach, if it has only one.
    #[inline(always)]
    pub fn constant(&self, lamps: &[Practical]) -> Option<Word> {
        match self {
            Shader::Solid(word) => Some(*word),
            Shader::CelFlat { unlamped, .. } if lamps.is_empty() => Some(*unlamped),
            _ => None,
        }
    }
}

/// A shader at one block of one triangle.
pub(crate) struct BlockShader<'a> {
    shader: &'a Shader<'a>,
    lamps: &'a [Practical],
    corner_px: [i32; 2],
    inverse_w: LocalPlane,
    values: [LocalPlane; 4],
}

impl<'a> BlockShader<'a> {
    #[inline(always)]
    pub fn new(shader: &'a Shader, varyings: &Varyings, lamps: &'a [Practical], corner_px: [i32; 2]) -> Self {
        let values = varyings.values.each_ref().map(|plane| plane.at(corner_px));
        BlockShader { shader, lamps, corner_px, inverse_w: varyings.inverse_w.at(corner_px), values }
    }

    /// The block's one colour, if it is a flat face that lies wholly within one step of each lamp's pool. That is judged
    /// at its corners and the middles of its sides, since pools are far wider than blocks.
    #[inline(always)]
    fn throughout<S: Simd>(&self, shader: &Shader, simd: S) -> Option<Word> {
        let (cel, normal, light) = match shader {
            &Shader::CelFlat { unlamped, .. } if self.lamps.is_empty() => return Some(unlamped),
            Shader::CelFlat { cel, normal, light, .. } => (cel, normal, light),
            &Shader::Solid(word) => return Some(word),
            _ => return None,
        };
        let x = f32x8::simd_from(simd, [0.5, 4.0, 7.5, 0.5, 7.5, 0.5, 4.0, 7.5]);
        let y = f32x8::simd_from(simd, [0.5, 0.5, 0.5, 4.0, 4.0, 7.5, 7.5, 7.5]);
        let inverse_w = x * self.inverse_w.per_x + y * self.inverse_w.per_y + self.inverse_w.at_corner;
        let matrix = cel.ray_from_pixel;
        let ray = Triple::weighted(x + self.corner_px[0] as f32, matrix.x_axis)
            + Triple::weighted(y + self.corner_px[1] as f32, matrix.y_axis);
        let position_m =
            cel.position_m(ray + Triple::splat(x, matrix.z_axis), x.filled(1.0) / inverse_w.at_least(LEAST_INVERSE_W));
        let (light, _) = self.with_lamps(Triple::splat(x, *light), position_m, Triple::splat(x, *normal));
        let words = pack(cel::color(cel.surface, light, Triple::splat(x, Vec3::ZERO)), x.filled(cel.surface.opacity));
        let level = inverse_w.simd_gt(inverse_w[0] * 0.9) & inverse_w.simd_lt(inverse_w[0] * 1.1);
        (words.simd_eq(words[0]) & level).all_true().then_some(words[0])
    }

    /// The premultiplied colours of the rows whose bits are set.
    #[inline(always)]
    pub fn rows<S: Simd>(&self, simd: S, rows: u8) -> [[Word; BLOCK_PX]; BLOCK_PX] {
        let (lit, coat) = match self.shader {
            Shader::Coated(lit, coat) => (&**lit, Some(coat)),
            plain => (plain, None),
        };
        let same = self.throughout(lit, simd);
        let mut colors = [[same.unwrap_or(0); BLOCK_PX]; BLOCK_PX];
        if same.is_some() && coat.is_none() {
            return colors;
        }
        for (row, colors) in colors.iter_mut().enumerate() {
            if rows >> row & 1 == 1 {
                let words = if let Some(word) = same { u32x8::splat(simd, word) } else { self.row_of(lit, simd, row) };
                if let Some(coat) = coat { self.coated(coat, words, row) } else { words }.store_array(colors);
            }
        }
        colors
    }

    #[inline(always)]
    fn coated<S: Simd>(&self, Coat { cel, print }: &Coat, words: u32x8<S>, row: usize) -> u32x8<S> {
        let (simd, Lighting { camera, look, .. }) = (words.simd, cel.lighting);
        let to_unit = f32x8::splat(simd, 1.0 / 255.0);
        let (mut color, mut alpha) = (colors_of(words).scaled(to_unit), channel(words, 3) * to_unit);
        if let Some(picture) = print {
            let [u, v, weight] =
                [along(simd, self.values[0], row), along(simd, self.values[1], row), along(simd, self.values[2], row)];
            let texels =
                u32x8::simd_from(simd, sample_texture(picture, GradientShape::Linear, *(u / weight), *(v / weight)));
            (color, alpha) = (color * colors_of(texels).scaled(to_unit), channel(texels, 3) * to_unit);
        }
        let w = alpha.filled(1.0) / along(simd, self.inverse_w, row).at_least(LEAST_INVERSE_W);
        let offset_m = cel.ray(simd, self.corner_px[0], self.corner_px[1] + row as i32).scaled(w);
        let Brushwork { strength, axes, offset } = cel.surface.brushwork;
        if strength > 0.0 {
            let at_eye = offset + Vec2::new(axes[0].dot(camera.position_m), axes[1].dot(camera.position_m));
            let along = offset_m.dot(Triple::splat(w, axes[0])) + at_eye.x;
            let across = offset_m.dot(Triple::splat(w, axes[1])) + at_eye.y;
            color =
                color.scaled(coat::brushwork(strength, along, across, w * (1.0 / (camera.focal_px * look.stroke_m))));
        }
        if look.haze_per_m > 0.0 {
            let hidden = coat::haze(offset_m.dot(offset_m).root() * look.haze_per_m);
            color = color + (Triple::weighted(alpha, look.haze_color) - color).scaled(hidden);
        }
        pack(color, alpha)
    }

    #[inline(always)]
    fn row_of<S: Simd>(&self, shader: &Shader, simd: S, row: usize) -> u32x8<S> {
        let [a, b, c, d] = self.values;
        let varying = Triple(along(simd, a, row), along(simd, b, row), along(simd, c, row));
        let like = varying.0;
        let w = like.filled(1.0) / along(simd, self.inverse_w, row).at_least(LEAST_INVERSE_W);
        let [x, y] = [self.corner_px[0], self.corner_px[1] + row as i32];
        match shader {
            Shader::Solid(word) => u32x8::splat(simd, *word),
            Shader::Coated(..) => u32x8::splat(simd, 0),
            Shader::VertexColor => pack(varying.scaled(w), along(simd, d, row) * w),
            Shader::CelFlat { cel, normal, light, unlamped } => {
                let (position_m, normal) = (cel.position_m(cel.ray(simd, x, y), w), Triple::splat(like, *normal));
                let (light, levels) = self.with_lamps(Triple::splat(like, *light), position_m, normal);
                if levels.simd_eq(0.0).all_true() {
                    return u32x8::splat(simd, *unlamped);
                }
                pack(cel::color(cel.surface, light, Triple::splat(like, Vec3::ZERO)), like.filled(cel.surface.opacity))
            }
            Shader::CelSmooth(cel) => {
                let Lighting { lights, look, .. } = cel.lighting;
                let per_x = Triple::splat(like, Vec3::new(a.per_x, b.per_x, c.per_x));
                let normal = Normal::curved(varying, per_x, Triple::splat(like, Vec3::new(a.per_y, b.per_y, c.per_y)));
                let (key, ray) = (cel::key_level(lights, look, cel.surface, normal), cel.ray(simd, x, y));
                let light = cel::distant_light(lights, look, key, cel::fill_level(lights, normal));
                let (light, _) = self.with_lamps(light, cel.position_m(ray, w), normal.unit);
                let sheen = cel::sheen(lights, look, normal, ray.scaled(-ray.inverse_length()), key);
                pack(cel::color(cel.surface, light, sheen), like.filled(cel.surface.opacity))
            }
            Shader::Texture(picture, shape) => {
                let uv = [varying.0 / varying.2, varying.1 / varying.2];
                u32x8::simd_from(simd, sample_texture(picture, *shape, *uv[0], *uv[1]))
            }
            Shader::Layer(picture, opacity, filter) => {
                let ((color, alpha), scale) = (filtered(simd, picture, *filter, x, y), like.filled(opacity / 255.0));
                pack(color.scaled(scale), alpha * scale)
            }
            Shader::Card(picture, placement) => u32x8::simd_from(simd, fetch(picture, *placement, x, y)),
        }
    }

    /// `light` with the lamps' pools added, and the sum of their levels.
    #[inline(always)]
    fn with_lamps<V: Lanes>(&self, mut light: Triple<V>, position_m: Triple<V>, normal: Triple<V>) -> (Triple<V>, V) {
        let mut levels = normal.0.filled(0.0);
        for lamp in self.lamps {
            let level = cel::pool_level(lamp, position_m, normal);
            (light, levels) = (light + Triple::weighted(level, lamp.color), levels + level);
        }
        (light, levels)
    }
}

impl Cel<'_> {
    #[inline(always)]
    fn ray<S: Simd>(&self, simd: S, x: i32, y: i32) -> Triple<f32x8<S>> {
        let (across, matrix) = (centres(simd, x), self.ray_from_pixel);
        Triple::weighted(across, matrix.x_axis)
            + Triple::splat(across, matrix.y_axis * (y as f32 + 0.5) + matrix.z_axis)
    }

    #[inline(always)]
    fn position_m<V: Lanes>(&self, ray: Triple<V>, w: V) -> Triple<V> {
        ray.scaled(w) + Triple::splat(w, self.lighting.camera.position_m)
    }
}

/// A plane at the centres of a row's pixels.
#[inline(always)]
fn along<S: Simd>(simd: S, plane: LocalPlane, row: usize) -> f32x8<S> {
    centres(simd, 0) * plane.per_x + (plane.at_corner + plane.per_y * (row as f32 + 0.5))
}

/// A card's colours at full alpha. Its own alpha has become the number of samples that it covers.
#[inline(always)]
pub(crate) fn without_alpha<S: Simd>(words: u32x8<S>) -> u32x8<S> {
    if words.simd_ge(0xff00_0000).all_true() {
        return words;
    }
    let one = f32x8::splat(words.simd, 1.0);
    pack(colors_of(words).scaled(one / channel(words, 3).at_least(1.0)), one)
}
