//! Applies effects to the colours of a surface that is already lit, in one block of 8×8 pixels.
//!
//! In order, they are screen light (ambient occlusion and bounced light), brushwork (a procedural
//! texture of brush strokes), the surface's own texture, and haze (distance fog). All work on
//! encoded sRGB. Each step is done for all the rows before the next, so that the CPU can overlap
//! the rows.

use super::interpolator::Interpolator;
use crate::grid::ROW_PAIRS;
use crate::pixel::{ALPHA, BlockPixels, centres_x, centres_y, channel, pack, rgb};
use crate::sample::sample_texture;
use crate::shader::{CelInputs, SurfaceEffects};
use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Vec2;
use reelwright_draw::art::GradientShape;
use reelwright_draw::lower::Lighting;
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_style::{brushwork, haze};
use std::ops::Range;

/// Applies a surface's effects to some row pairs of `pixels`.
#[inline(always)]
pub(super) fn apply<S: Simd>(
    simd: S,
    effects: &SurfaceEffects,
    planes: &Interpolator,
    pairs: Range<usize>,
    pixels: &mut BlockPixels,
) {
    let cel = &effects.cel;
    let look = &cel.lighting.look;
    let brush_strength = cel.surface.brushwork.strength;

    if let Some(upsampler) = &effects.screen_light {
        let block = upsampler.over_block(planes.corner_px, planes.inverse_w);
        block.apply(simd, cel.surface, pairs.clone(), pixels);
        if brush_strength == 0.0 && effects.texture.is_none() && look.haze_per_m == 0.0 {
            return;
        }
    }

    let mut brush_factors = [f32x16::splat(simd, 1.0); ROW_PAIRS];
    if brush_strength > 0.0 {
        write_brush_factors(simd, cel, planes, pairs.clone(), &mut brush_factors);
    }

    let unit_per_byte = f32x16::splat(simd, 1.0 / 255.0);
    let x = centres_x(simd, 0);
    for pair in pairs {
        let y = centres_y(simd, 2 * pair as i32);
        let lit = pixels.load(simd, pair);
        let mut color = rgb(lit).scaled(brush_factors[pair] * unit_per_byte);
        let mut alpha = channel(lit, ALPHA) * unit_per_byte;

        if let Some(texture) = effects.texture {
            let u_over_w = planes.varyings[0].at(x, y);
            let v_over_w = planes.varyings[1].at(x, y);
            let coordinates = Triple(u_over_w, v_over_w, planes.inverse_w.at(x, y));
            let texels = sample_texture(texture, GradientShape::Linear, coordinates);
            color = color * rgb(texels).scaled(unit_per_byte);
            alpha = alpha * channel(texels, ALPHA) * unit_per_byte;
        }

        if look.haze_per_m > 0.0 {
            let offset_m = planes.offset_m(cel.ray_from_pixel, x, y);
            let distance_m = offset_m.dot(offset_m).root();
            let haze_weight = haze::haze(distance_m * look.haze_per_m);
            let haze_color = Triple::weighted(alpha, look.haze_color);
            color = color + (haze_color - color).scaled(haze_weight);
        }

        pixels.store(pair, pack(color, alpha));
    }
}

/// Where a row pair of pixels falls on the texture of brush strokes, in lengths of a stroke.
#[derive(Clone, Copy)]
struct StrokeCoordinates<S: Simd> {
    along: f32x16<S>,
    across: f32x16<S>,
    /// The size of a pixel there, by which detail finer than a pixel is faded out.
    per_px: f32x16<S>,
}

/// Writes the factor by which brushwork lightens or darkens each pixel of some row pairs.
#[inline(always)]
fn write_brush_factors<S: Simd>(
    simd: S,
    cel: &CelInputs,
    planes: &Interpolator,
    pairs: Range<usize>,
    factors: &mut [f32x16<S>; ROW_PAIRS],
) {
    let Lighting { camera, look, .. } = cel.lighting;
    let brushwork = cel.surface.brushwork;

    // Each coordinate is linear in world space, so it is its value at the camera plus its change
    // along the ray.
    let camera_along_axes = brushwork.axes.map(|axis| axis.dot(camera.position_m));
    let at_camera = brushwork.offset + Vec2::from(camera_along_axes);
    let along_per_m = planes.ray_along(cel.ray_from_pixel, brushwork.axes[0]);
    let across_per_m = planes.ray_along(cel.ray_from_pixel, brushwork.axes[1]);
    let per_px_at_one_metre = 1.0 / (camera.focal_px * look.stroke_m);

    let x = centres_x(simd, 0);
    let unset = StrokeCoordinates {
        along: x,
        across: x,
        per_px: x,
    };
    let mut coordinates = [unset; ROW_PAIRS];
    for pair in pairs.clone() {
        let y = centres_y(simd, 2 * pair as i32);
        let w = planes.w(x, y);
        coordinates[pair] = StrokeCoordinates {
            along: along_per_m.at(x, y) * w + at_camera.x,
            across: across_per_m.at(x, y) * w + at_camera.y,
            per_px: w * per_px_at_one_metre,
        };
    }

    // The broad noise goes in `factors` first, since the fine noise is computed from it.
    for pair in pairs.clone() {
        factors[pair] = brushwork::wash(coordinates[pair].along, coordinates[pair].across);
    }
    for pair in pairs {
        let StrokeCoordinates {
            along,
            across,
            per_px,
        } = coordinates[pair];
        factors[pair] =
            brushwork::brushwork(brushwork.strength, factors[pair], along, across, per_px);
    }
}

#[cfg(test)]
mod tests {
    use crate::test_scenes::*;
    use glam::Vec3;
    use reelwright_draw::{CelSurface, Material, Picture, Texture};
    use reelwright_util::{PremulRgba, SizePx, Srgba};

    #[test]
    fn haze_hides_a_surface_exponentially_with_distance() {
        let black = Material::Cel(CelSurface::unlit(Srgba::BLACK));
        let mut view = view_of(vec![wall(4.0, black)]);
        view.look.haze_color = Vec3::ONE;
        view.look.haze_per_m = 0.25;

        // At the centre, haze hides 1 − 1/e of the wall, which is 161 of 255.
        let [level, ..] = pixel(&draw_view(view), 16, 16);
        assert!(level.abs_diff(161) <= 5, "{level}");
    }

    #[test]
    fn a_decal_multiplies_the_lit_colour_by_its_texture() {
        let texture = Texture::new(Picture {
            size: SizePx::new(1, 1),
            pixels: vec![PremulRgba([10, 20, 30, 255])],
        });
        let decal = Material::Decal {
            surface: CelSurface::unlit(Srgba::rgb(0xff00ff)),
            texture: texture.into(),
        };
        let frame = view_frame(vec![wall(1.0, decal)]);
        assert_eq!(pixel(&draw(&frame), 5, 5), [10, 0, 30, 255]);
    }
}
