//! The entry point of shading: chooses how a polygon's colours in a block are found.
//!
//! It tries the cheapest way first: one colour for the whole polygon, then one colour for a
//! quarter of the tile or for the block of 8×8 pixels, and only then a colour for each pixel.

use super::cel::CelShading;
use super::interpolator::Interpolator;
use super::tile_light::{QUARTER_PX, TileLight};
use super::{effects, uniform};
use crate::grid::BLOCK_PX;
use crate::pixel::{ALPHA, BlockPixels, PackedRgba, centres_x, centres_y, channel, pack, rgb};
use crate::sample::{read_filtered, read_placed, read_rows, sample_texture};
use crate::setup::LayerSetup;
use crate::shader::Shader;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use glam::{IVec2, Vec4};
use reelwright_draw::Practical;
use reelwright_draw::art::Filter;
use reelwright_draw::lower::FIRST_SAMPLE_PX;
use reelwright_style::depth_normals;
use reelwright_style::lanes::Triple;
use std::ops::Range;

/// The width over which the border between two bands of light is antialiased.
const BAND_BORDER_PX: f32 = 1.0;

/// Shades a polygon in some row pairs of the block at `corner_px`.
///
/// If all those pixels are found to have one colour, that colour is returned and `pixels` is left
/// alone. Otherwise at least those rows of `pixels` are written. Colours are premultiplied.
///
/// It is kept out of line because it is large, and is called from several places.
#[inline(never)]
pub(crate) fn shade<S: Simd>(
    simd: S,
    setup: &LayerSetup,
    polygon_index: u32,
    light: &TileLight,
    corner_px: IVec2,
    pairs: Range<usize>,
    pixels: &mut BlockPixels,
) -> Option<PackedRgba> {
    simd.vectorize(
        #[inline(always)]
        || {
            let polygon = &setup.polygons[polygon_index as usize];
            let varyings = &setup.varyings[polygon.varyings as usize];
            let (base, effects) = match &setup.shaders[polygon.batch as usize] {
                Shader::WithEffects { base, effects } => (&**base, Some(effects)),
                shader => (shader, None),
            };

            let lamps = &light.lamps;
            let mut color = uniform::polygon_color(simd, base, varyings, lamps);
            let may_probe = uniform::can_be_probed(base);
            // The facets of a curved surface are too small, and too unlike, to share a probe.
            if color.is_none() && may_probe && matches!(base, Shader::CelFlat { .. }) {
                color = light.color_in_quarter(polygon_index, corner_px, |quarter_px| {
                    let planes = Interpolator::new(varyings, quarter_px);
                    uniform::square_color(simd, base, &planes, QUARTER_PX, lamps)
                });
            }
            if color.is_some() && effects.is_none() {
                return color;
            }

            // Probing a block costs more than shading one row pair of it.
            let planes = Interpolator::new(varyings, corner_px);
            if color.is_none() && may_probe && pairs.len() > 2 {
                color = uniform::square_color(simd, base, &planes, BLOCK_PX, lamps);
            }
            match color {
                Some(_) if effects.is_none() => return color,
                Some(color) => *pixels = BlockPixels::solid(color),
                None => shade_pairs(simd, base, &planes, lamps, pairs.clone(), pixels),
            }

            if let Some(effects) = effects {
                effects::apply(simd, effects, &planes, pairs, pixels);
            }
            None
        },
    )
}

/// Shades every pixel of some row pairs. Each kind of shader has its own loop, so that the compiler can
/// hoist the loop's invariants.
#[inline(always)]
fn shade_pairs<S: Simd>(
    simd: S,
    shader: &Shader,
    planes: &Interpolator,
    lamps: &[Practical],
    pairs: Range<usize>,
    pixels: &mut BlockPixels,
) {
    let x = centres_x(simd, 0);
    let [left, top] = planes.corner_px.to_array();

    // Stores the value of an expression in each row pair. The expression is given y twice: at the
    // pixels' centres within the block, and as the number of the upper row within the layer.
    macro_rules! for_each_pair {
        (|$y:pat_param, $layer_row:pat_param| $colors:expr) => {
            for pair in pairs {
                let $y = centres_y(simd, 2 * pair as i32);
                let $layer_row = top + 2 * pair as i32;
                pixels.store(pair, $colors);
            }
        };
    }

    match *shader {
        // A solid shader always has one colour, and the caller has taken any effects off.
        Shader::Solid(_) | Shader::WithEffects { .. } => {}
        Shader::CelFlat {
            ref cel,
            normal,
            distant_light,
            ..
        } => {
            let shading = CelShading::new(cel, planes, lamps);
            for_each_pair!(|y, _| shading.flat(normal, distant_light, x, y));
        }
        Shader::CelSmooth(ref cel) => {
            let shading = CelShading::new(cel, planes, lamps);
            for_each_pair!(|y, _| shading.curved(BAND_BORDER_PX, x, y));
        }
        Shader::VertexColor => for_each_pair!(|y, _| vertex_colors(planes, x, y)),
        Shader::Texture {
            picture,
            shape,
            tint,
        } => {
            let tint_per_byte = Vec4::from(tint.unit()) / 255.0;
            for_each_pair!(|y, _| {
                let texels = sample_texture(picture, shape, planes.triple_over_w(x, y));
                tinted(texels, tint_per_byte)
            });
        }
        Shader::Layer {
            picture,
            opacity: 1.0,
            filter: Filter::None,
        } => for_each_pair!(|_, row| read_rows(simd, picture, left, row)),
        Shader::Layer {
            picture,
            opacity,
            filter,
        } => {
            let scale = f32x16::splat(simd, opacity / 255.0);
            for_each_pair!(|_, row| {
                let (color, alpha) = read_filtered(simd, picture, filter, left, row);
                pack(color.scaled(scale), alpha * scale)
            });
        }
        Shader::Card { picture, placement } => {
            for_each_pair!(|_, row| read_placed(simd, picture, placement, left, row));
        }
        Shader::DepthNormals => for_each_pair!(|y, _| depth_normal_texels(planes, x, y)),
        Shader::ScreenLightSearch(ref search) => {
            for_each_pair!(|_, row| search.rows(simd, IVec2::new(left, row)));
        }
        Shader::ScreenLightBlur(ref blur) => blur.block(simd, planes.corner_px, pixels),
    }
}

/// The colours that are interpolated between a polygon's corners, corrected for perspective.
#[inline(always)]
fn vertex_colors<S: Simd>(planes: &Interpolator, x: f32x16<S>, y: f32x16<S>) -> u32x16<S> {
    let w = planes.w(x, y);
    let color = planes.triple_over_w(x, y).scaled(w);
    pack(color, planes.varyings[3].at(x, y) * w)
}

/// Multiplies texels by a colour that has already been divided by 255.
#[inline(always)]
fn tinted<S: Simd>(texels: u32x16<S>, tint_per_byte: Vec4) -> u32x16<S> {
    let alpha = channel(texels, ALPHA) * tint_per_byte.w;
    let color = rgb(texels) * Triple::splat(alpha, tint_per_byte.truncate());
    pack(color, alpha)
}

/// The packed distance and normal for the pixels with these centres. They are taken at each pixel's
/// first sample, since that is the one that a depth-normal buffer keeps.
#[inline(always)]
fn depth_normal_texels<S: Simd>(planes: &Interpolator, x: f32x16<S>, y: f32x16<S>) -> u32x16<S> {
    let x = x + (FIRST_SAMPLE_PX.x - 0.5);
    let y = y + (FIRST_SAMPLE_PX.y - 0.5);
    depth_normals::pack_texel(planes.inverse_w.at(x, y), planes.triple_over_w(x, y))
}

#[cfg(test)]
mod tests {
    use crate::test_scenes::*;
    use glam::Vec3;
    use reelwright_draw::{CelSurface, Material, Practical};
    use reelwright_util::{PremulRgba, SizePx, Srgba};

    #[test]
    fn vertex_colours_are_interpolated_at_the_centres_of_pixels() {
        let black = Srgba::BLACK.premultiplied();
        let white = PremulRgba::WHITE;
        let picture = draw(&view_frame(vec![colored_wall([
            black, white, white, black,
        ])]));
        for x in 0..SIZE.width {
            let expected = ((x as f32 + 0.5) / SIZE.width as f32 * 255.0).round() as u8;
            assert_eq!(pixel(&picture, x, 9), [expected, expected, expected, 255]);
        }
    }

    #[test]
    fn a_lamp_lights_nothing_beyond_its_radius() {
        let surface = CelSurface {
            emissive: 0.0,
            ..CelSurface::unlit(Srgba::WHITE)
        };
        let mut view = view_of(vec![wall(2.0, Material::Cel(surface))]);
        view.camera.size = SizePx::new(64, 64);
        view.camera.focal_px = 32.0;
        let without_lamp = draw_view(view.clone());

        // The wall is 4 m across, so this lamp reaches less than 16 pixels from its centre.
        view.lights.practicals.push(Practical {
            position_m: Vec3::new(0.0, 0.0, -1.8),
            radius_m: 1.0,
            color: Vec3::ONE,
            unbaked_share: 1.0,
        });
        let with_lamp = draw_view(view);

        assert!(pixel(&with_lamp, 32, 32)[0] > pixel(&without_lamp, 32, 32)[0]);
        assert_eq!(pixel(&with_lamp, 48, 32), pixel(&without_lamp, 48, 32));
    }
}
