//! Bilinear sampling of textures and lightmaps, at sixteen points at a time.
//!
//! Each point takes a weighted mean of the four texels whose centres surround it. Those four are
//! always listed as top left, top right, bottom left, bottom right.

use super::rows::gather;
use crate::pixel::{channel, pack, packed};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use reelwright_draw::Picture;
use reelwright_draw::art::GradientShape;
use reelwright_draw::indirect::Chart;
use reelwright_style::lanes::{Lanes, Triple};

/// Samples a texture at the homogeneous coordinates `(u·q, v·q, q)`.
///
/// `u` and `v` run from 0 to 1 across the texture, and are clamped to it. A radial gradient's
/// texture is one texel high, and is sampled at the distance of `(u, v)` from the origin.
#[inline(always)]
pub(crate) fn sample_texture<S: Simd>(
    texture: &Picture,
    shape: GradientShape,
    Triple(uq, vq, q): Triple<f32x16<S>>,
) -> u32x16<S> {
    let mut u = uq / q;
    let mut v = vq / q;
    if shape == GradientShape::Radial {
        u = (u * u + v * v).root();
        v = q.filled(0.0);
    }

    let (columns, right_weight) = neighbours(u, texture.size.width);
    let (rows, bottom_weight) = neighbours(v, texture.size.height);
    let mut texels = [u32x16::splat(q.simd, 0); 4];
    for (corner, texel) in texels.iter_mut().enumerate() {
        let indices = rows[corner / 2] * texture.size.width as i32 + columns[corner % 2];
        *texel = gather(texture, indices);
        // A gradient is one texel high, so the lower two texels are the upper two again.
        if corner == 1 && texture.size.height == 1 {
            texels = [texels[0], texels[1], texels[0], texels[1]];
            break;
        }
    }

    // Cartoon textures are mostly flat colour, which needs no interpolation.
    let differences = (texels[0] ^ texels[1]) | (texels[0] ^ texels[2]) | (texels[0] ^ texels[3]);
    if differences.simd_eq(0).all_true() {
        return texels[0];
    }
    let (color, alpha) = interpolate(texels, right_weight, bottom_weight);
    pack(color, alpha)
}

/// Samples one chart of a lightmap, at a column and a row that are counted from the centre of the
/// chart's first texel. Returns the colour and the alpha in 0..1.
///
/// The point is clamped to the chart, so that no light leaks in from the next chart in the atlas.
#[inline(always)]
pub(crate) fn sample_lightmap<S: Simd>(
    atlas: &Picture,
    chart: &Chart,
    column: f32x16<S>,
    row: f32x16<S>,
) -> (Triple<f32x16<S>>, f32x16<S>) {
    let column = column.at_least(0.0).at_most(column.filled(chart.last.x));
    let row = row.at_least(0.0).at_most(row.filled(chart.last.y));
    let left = column.floor().at_most(column.filled(chart.last.x - 1.0));
    let top = row.floor().at_most(row.filled(chart.last.y - 1.0));

    let width = atlas.size.width as i32;
    let atlas_column = (left + chart.origin.x).to_int::<i32x16<S>>();
    let atlas_row = (top + chart.origin.y).to_int::<i32x16<S>>();
    let indices = atlas_row * width + atlas_column;

    // A lightmap's texels are large on the screen, so all sixteen points often share the same four.
    let shares_texels = indices.simd_eq(indices[0]).all_true();
    let mut texels = [u32x16::splat(row.simd, 0); 4];
    for (texel, step) in texels.iter_mut().zip([0, 1, width, width + 1]) {
        *texel = if shares_texels {
            let shared = atlas.pixels[(indices[0] + step) as usize];
            u32x16::splat(row.simd, packed(shared))
        } else {
            gather(atlas, indices + step)
        };
    }
    interpolate(texels, column - left, row - top)
}

/// Along an axis of `count` texels, the two on either side of a coordinate in 0..1, and the weight
/// of the second.
#[inline(always)]
fn neighbours<S: Simd>(coordinate: f32x16<S>, count: u32) -> ([i32x16<S>; 2], f32x16<S>) {
    let from_first_centre = coordinate.saturate() * count as f32 - 0.5;
    let before = from_first_centre.floor().to_int::<i32x16<S>>();
    let texels = [before.max(0), (before + 1).min(count as i32 - 1)];
    (texels, from_first_centre - from_first_centre.floor())
}

/// The colour and the alpha, in 0..1, at a point among four texels.
#[inline(always)]
fn interpolate<S: Simd>(
    texels: [u32x16<S>; 4],
    right_weight: f32x16<S>,
    bottom_weight: f32x16<S>,
) -> (Triple<f32x16<S>>, f32x16<S>) {
    let mut channels = [right_weight; 4];
    for (index, result) in (0..).zip(&mut channels) {
        let top_left = channel(texels[0], index);
        let top_right = channel(texels[1], index);
        let bottom_left = channel(texels[2], index);
        let bottom_right = channel(texels[3], index);

        let top = top_left + (top_right - top_left) * right_weight;
        let bottom = bottom_left + (bottom_right - bottom_left) * right_weight;
        *result = (top + (bottom - top) * bottom_weight) * (1.0 / 255.0);
    }
    let [red, green, blue, alpha] = channels;
    (Triple(red, green, blue), alpha)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_scenes::reds;
    use fearless_simd::{Level, dispatch};
    use glam::{Vec2, Vec3};

    /// The red at some homogeneous coordinates of an opaque texture.
    fn red_at(rows: &[&[u8]], shape: GradientShape, coordinates: [f32; 3]) -> u8 {
        let mut texture = reds(rows);
        for texel in &mut texture.pixels {
            texel.0[3] = 255;
        }
        dispatch!(Level::new(), simd => {
            let point = Triple::splat(f32x16::splat(simd, 0.0), Vec3::from(coordinates));
            sample_texture(&texture, shape, point)[0] as u8
        })
    }

    #[test]
    fn a_texture_is_interpolated_between_centres_and_clamped_beyond_them() {
        let red = |point| red_at(&[&[0, 100], &[60, 200]], GradientShape::Linear, point);
        assert_eq!(red([0.75, 0.25, 1.0]), 100);
        assert_eq!(red([0.5, 0.5, 1.0]), 90);
        assert_eq!(red([1.0, 1.0, 2.0]), 90);
        assert_eq!(red([-3.0, 9.0, 1.0]), 60);
    }

    #[test]
    fn a_radial_gradient_is_read_at_the_distance_from_its_centre() {
        let red = red_at(&[&[0, 100]], GradientShape::Radial, [-0.3, 0.4, 1.0]);
        assert_eq!(red, 50);
    }

    #[test]
    fn a_chart_takes_nothing_from_its_neighbours() {
        let atlas = reds(&[&[255, 0, 102, 255], &[255, 0, 102, 255]]);
        let chart = Chart {
            origin: Vec2::X,
            last: Vec2::ONE,
            ..Chart::default()
        };
        let reds = dispatch!(Level::new(), simd => {
            let columns = f32x16::from_fn(simd, |lane| [-5.0, 0.5, 5.0][lane % 3]);
            let (color, _) = sample_lightmap(&atlas, &chart, columns, columns);
            color.0.to_array()
        });
        assert!(Vec3::from_slice(&reds).abs_diff_eq(Vec3::new(0.0, 0.2, 0.4), 1e-6));
    }
}
