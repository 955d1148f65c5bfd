//! Turns the light on a set's texels into the bytes of its lightmap's texture, the *atlas*.
//!
//! A texel's red, green and blue hold the square root of its light, as a fraction of the brightest
//! that a lightmap can hold. That spends the 256 levels much as the eye does. A texel's alpha is an
//! ambient occlusion factor, 1 in the open and less in a hollow. It dims the key and fill lights,
//! which the shader adds afterwards.

use super::atlas::{columns_in, rows_in};
use super::irradiance::Irradiance;
use super::texel::Texel;
use glam::{Vec2, Vec3, Vec4};
use reelwright_draw::indirect::Chart;
use reelwright_draw::{Picture, Texture};
use reelwright_spec::doc;
use reelwright_style::lightmap::BRIGHTEST;
use reelwright_util::math::lerp;
use reelwright_util::{PremulRgba, SizePx};
use std::ops::RangeInclusive;

/// Light above this fraction of the ceiling is eased toward the ceiling.
const SHOULDER_FRACTION: f32 = 0.5;
/// A hollow darkens the key and the fill by this fraction of how much it darkens the baked light.
const CAVITY_FRACTION_OF_KEY: f32 = 0.75;
/// The order in which the texels of a 4 by 4 square round up, row by row (Bayer's matrix).
const DITHER_RANKS: [u8; 16] = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];

/// How light is made into a texture.
pub(super) struct Encoder<'a> {
    /// Light that is added to every texel.
    pub ambient: Vec3,
    /// The limit that tone mapping eases bright light toward.
    pub ceiling: f32,
    pub settings: &'a doc::Lightmap,
}

impl Encoder<'_> {
    /// The atlas for a set whose texels have these lights.
    pub fn encode(&self, irradiance: &Irradiance, lights: &[Vec3]) -> Texture {
        let far_corners = irradiance
            .charts()
            .map(|(chart, _)| chart.origin + chart.last);
        let last = far_corners.fold(Vec2::ZERO, Vec2::max).as_uvec2();
        let mut atlas = Picture::transparent(SizePx::new(last.x + 1, last.y + 1));

        let mut first_texel = 0;
        for (chart, texels) in irradiance.charts() {
            let blurred = blurred(chart, texels, &lights[first_texel..]);
            for (index, texel) in texels.iter().enumerate() {
                let x = chart.origin.x as usize + index % columns_in(chart);
                let y = chart.origin.y as usize + index / columns_in(chart);
                let shown = blurred[texel.stand_in as usize - first_texel];
                atlas.pixels[y * atlas.size.width as usize + x] =
                    self.pixel(shown.truncate(), shown.w, dither(x, y));
            }
            first_texel += texels.len();
        }
        Texture::new(atlas)
    }

    fn pixel(&self, light: Vec3, openness: f32, dither: f32) -> PremulRgba {
        let darkening = self.settings.cavity * (1.0 - openness * openness);
        let exposed = (light + self.ambient) * (1.0 - darkening) * self.settings.exposure;
        let color = (tone_mapped(exposed, self.ceiling) / BRIGHTEST).map(f32::sqrt);
        let channels = color.extend(1.0 - darkening * CAVITY_FRACTION_OF_KEY);

        // Light that is drawn in steps hides the rounding anyway, and a dither would fray the
        // steps.
        let dither = if self.settings.smooth { dither } else { 0.0 };
        PremulRgba(
            (channels * 255.0 + 0.5 + dither)
                .to_array()
                .map(|level| level as u8),
        )
    }
}

/// The light and the openness of each texel of a chart, as the mean by area over it and its eight
/// neighbours. That takes the stairs out of a shadow's edge, and the noise out of the openness.
fn blurred(chart: &Chart, texels: &[Texel], lights: &[Vec3]) -> Vec<Vec4> {
    let columns = columns_in(chart);
    let mean_round = |centre: usize| {
        let mut sum = Vec4::ZERO;
        let mut area_m2 = 0.0;
        for row in blur_range(centre / columns, rows_in(chart)) {
            for column in blur_range(centre % columns, columns) {
                let index = row * columns + column;
                sum += lights[index].extend(texels[index].openness) * texels[index].area_m2;
                area_m2 += texels[index].area_m2;
            }
        }
        if area_m2 > 0.0 {
            sum / area_m2
        } else {
            Vec3::ZERO.extend(1.0)
        }
    };
    (0..texels.len()).map(mean_round).collect()
}

/// The rows or columns, out of `count`, that are averaged for one of them. On a border there is no
/// outer neighbour to balance the inner one, and a lopsided mean would flatten a small chart.
fn blur_range(index: usize, count: usize) -> RangeInclusive<usize> {
    if index == 0 || index + 1 == count {
        index..=index
    } else {
        index - 1..=index + 1
    }
}

/// Tone mapping with a Reinhard shoulder: eases bright light toward a ceiling. All channels are
/// scaled alike, so that it keeps its hue.
///
/// Above the shoulder, an excess `e` becomes `h e / (h + e)`, where `h` is the headroom. That has a
/// slope of 1 at the shoulder, and tends to `h`.
fn tone_mapped(light: Vec3, ceiling: f32) -> Vec3 {
    let peak = light.max_element();
    let shoulder = ceiling * SHOULDER_FRACTION;
    let headroom = ceiling - shoulder;
    let excess = peak - shoulder;
    if excess > 0.0 {
        light * ((shoulder + headroom * excess / (headroom + excess)) / peak)
    } else {
        light
    }
}

/// An ordered dither. It is less than half a level either way, and sums to 0 over any 4 by 4
/// square.
fn dither(x: usize, y: usize) -> f32 {
    (f32::from(DITHER_RANKS[y % 4 * 4 + x % 4]) - 7.5) / 16.0
}

/// The atlas whose light is `fraction` of the way from that of one atlas to that of another. Both
/// must have the same charts.
pub fn blend_atlases(from: &Texture, to: &Texture, fraction: f32) -> Texture {
    // The levels are square roots of light, and it is the light that is blended.
    let squared = |level: u8| f32::from(level) * f32::from(level);
    let blend_level =
        |from: u8, to: u8| (lerp(squared(from), squared(to), fraction).sqrt() + 0.5) as u8;
    let blend_pixel = |(from, to): (&PremulRgba, &PremulRgba)| {
        PremulRgba(std::array::from_fn(|channel| {
            blend_level(from.0[channel], to.0[channel])
        }))
    };

    let pairs = from.picture().pixels.iter().zip(&to.picture().pixels);
    Texture::new(Picture {
        size: from.picture().size,
        pixels: pairs.map(blend_pixel).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dither_adds_nothing_over_a_square() {
        let square = (0..16).map(|index| dither(5 + index % 4, 2 + index / 4));
        assert_eq!(square.sum::<f32>(), 0.0);
    }

    #[test]
    fn the_tone_curve_always_rises_and_never_passes_its_ceiling() {
        let mapped = |light: f32| tone_mapped(Vec3::splat(light), 1.5).x;
        assert!((0..999).all(|step| mapped(step as f32 / 50.0) < mapped((step + 1) as f32 / 50.0)));
        assert_eq!(mapped(0.7), 0.7);
        assert!(mapped(1e4) <= 1.5);
    }

    #[test]
    fn a_quarter_of_the_light_is_half_the_level() {
        let grey = |level: u8| {
            Texture::new(Picture {
                size: SizePx::new(1, 1),
                pixels: vec![PremulRgba([level; 4])],
            })
        };
        let blended = blend_atlases(&grey(0), &grey(200), 0.25);
        assert_eq!(blended.picture().pixels, [PremulRgba([100; 4])]);
    }
}
