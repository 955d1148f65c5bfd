//! Works out a paint's colour for a row of eight pixels.

use crate::block::{BLOCK_PX, Word};
use crate::pixel::{centres, channel, pack};
use crate::setup::{LocalPlane, Varyings};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};
use glam::{IVec2, Mat3, Vec2, Vec3, Vec4};
use reelwright_draw::art::GradientShape;
use reelwright_draw::frame::Placement;
use reelwright_draw::lower::{Lighting, Paint};
use reelwright_draw::{CelSurface, Picture, Practical};
use reelwright_style::cel::{self, Normal};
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
    /// A flat face's light, and the picture that is multiplied by it.
    Printed(Box<Shader<'a>>, &'a Picture),
    Texture(&'a Picture, GradientShape),
    Layer(&'a Picture, f32),
    Card(&'a Picture, Placement),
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
                let lit = match lights.practicals.is_empty() {
                    true => Shader::Solid(unlamped),
                    false => {
                        Shader::CelFlat { cel: cel(lighting, surface), normal: *normal, light: light.into(), unlamped }
                    }
                };
                match paint {
                    Paint::CelPrinted { texture, .. } => Shader::Printed(Box::new(lit), texture.picture()),
                    _ => lit,
                }
            }
            (Paint::CelSmooth { surface }, Some(lighting)) => Shader::CelSmooth(cel(lighting, surface)),
            (Paint::CelFlat { .. } | Paint::CelPrinted { .. } | Paint::CelSmooth { .. }, None) => Shader::Solid(0),
            (Paint::Texture { texture, shape }, _) => Shader::Texture(texture.picture(), *shape),
            (Paint::Layer { index, opacity }, _) => Shader::Layer(&earlier[*index], *opacity),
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
    pub fn throughout<S: Simd>(&self, simd: S) -> Option<Word> {
        let (cel, normal, light) = match self.shader {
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

    /// The premultiplied colours of one row.
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, row: usize) -> u32x8<S> {
        let (shader, print) = match self.shader {
            Shader::Printed(lit, picture) => (&**lit, Some(picture)),
            plain => (plain, None),
        };
        let words = self.row_of(shader, simd, row);
        let Some(picture) = print else { return words };
        let (weight, [u, v]) =
            (along(simd, self.values[2], row), [along(simd, self.values[0], row), along(simd, self.values[1], row)]);
        let texels =
            u32x8::simd_from(simd, sample_texture(picture, GradientShape::Linear, *(u / weight), *(v / weight)));
        let light =
            Triple(channel(words, 0), channel(words, 1), channel(words, 2)).scaled(u.filled(1.0 / (255.0 * 255.0)));
        pack(
            light * Triple(channel(texels, 0), channel(texels, 1), channel(texels, 2)),
            channel(texels, 3) * (1.0 / 255.0),
        )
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
            Shader::Printed(..) => u32x8::splat(simd, 0),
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
            Shader::Layer(picture, opacity) => {
                let placement = Placement { origin_px: IVec2::ZERO, texels_per_px: 1 };
                let (words, scale) =
                    (u32x8::simd_from(simd, fetch(picture, placement, x, y)), like.filled(opacity / 255.0));
                pack(
                    Triple(channel(words, 0), channel(words, 1), channel(words, 2)).scaled(scale),
                    channel(words, 3) * scale,
                )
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
    let color = Triple(channel(words, 0), channel(words, 1), channel(words, 2));
    pack(color.scaled(one / channel(words, 3).at_least(1.0)), one)
}

/// The pixels of `picture` under the row that starts at `x`, `y`. It is clear outside itself.
#[inline(always)]
fn fetch(picture: &Picture, placement: Placement, x: i32, y: i32) -> [Word; BLOCK_PX] {
    let (x, y) = (x - placement.origin_px.x, y - placement.origin_px.y);
    let (width, height) = (picture.size.width as i32, picture.size.height as i32);
    if placement.texels_per_px == 1 && (0..=width - BLOCK_PX as i32).contains(&x) && (0..height).contains(&y) {
        let words: &[Word] = bytemuck::cast_slice(&picture.pixels[(y * width + x) as usize..]);
        return words.first_chunk().copied().unwrap_or_default();
    }
    fetch_averaged(picture, placement.texels_per_px as i32, x, y)
}

fn fetch_averaged(picture: &Picture, scale: i32, x: i32, y: i32) -> [Word; BLOCK_PX] {
    let (columns, rows) = (0..picture.size.width as i32 / scale, 0..picture.size.height as i32 / scale);
    std::array::from_fn(|column| {
        let x = x + column as i32;
        if !columns.contains(&x) || !rows.contains(&y) {
            return 0;
        }
        let texels =
            (0..scale * scale).map(|index| picture.clamped(x * scale + index % scale, y * scale + index / scale));
        let sum: glam::IVec4 = texels.map(|texel| glam::IVec4::from(texel.0.map(i32::from))).sum();
        Word::from_le_bytes(((sum + scale * scale / 2) / (scale * scale)).to_array().map(|mean| mean as u8))
    })
}

fn sample_texture(picture: &Picture, shape: GradientShape, u: [f32; BLOCK_PX], v: [f32; BLOCK_PX]) -> [Word; BLOCK_PX] {
    let size = Vec2::new(picture.size.width as f32, picture.size.height as f32);
    std::array::from_fn(|column| {
        let uv = Vec2::new(u[column], v[column]);
        let uv = if shape == GradientShape::Radial { Vec2::new(uv.length(), 0.0) } else { uv };
        let texel = Vec2::new(uv.x.saturate(), uv.y.saturate()) * size - 0.5;
        let (first, share) = (texel.floor().as_ivec2(), texel - texel.floor());
        let read = |x, y| Vec4::from(picture.clamped(first.x + x, first.y + y).0.map(f32::from));
        let color = read(0, 0).lerp(read(1, 0), share.x).lerp(read(0, 1).lerp(read(1, 1), share.x), share.y);
        Word::from_le_bytes((color.min(Vec4::splat(color.w)) + 0.5).to_array().map(|channel| channel as u8))
    })
}
