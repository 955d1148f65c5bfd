//! Draws a cloud of splats with nothing else in the picture, as a fit sees it.
//!
//! Each tile's splats are alpha-blended from near to far, in sRGB-encoded values. A pixel's
//! *transmittance* is the fraction of the background that still shows through it.

use crate::camera::PinholeCamera;
use crate::projection::ProjectedSplat;
use crate::tiles::bins::{BLEND_BATCH, BinnedSplats};
use crate::tiles::footprint::{StripSample, visit_strips};
use crate::tiles::grid::{STRIPS_PER_TILE, TilePixel};
use crate::tiles::transmittance::Transmittance;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use rayon::prelude::*;
use reelwright_draw::Picture;
use reelwright_formats::splat::Cloud;
use reelwright_style::lanes::Triple;
use reelwright_util::PremulRgba;

/// Draws a cloud on a transparent background.
pub fn render_cloud(cloud: &Cloud, camera: &PinholeCamera) -> Picture {
    let binned = bin_cloud(cloud, camera);
    let render = |tile| dispatch!(Level::new(), simd => render_tile(simd, &binned, tile, camera));
    let tiles = 0..binned.grid.tile_count();
    let tiles: Vec<_> = tiles.into_par_iter().map(render).collect();

    let mut picture = Picture::transparent(camera.size);
    for (index, color) in tiles.into_iter().flatten() {
        picture.pixels[index] = color;
    }
    picture
}

/// Projects every splat of a cloud, and sorts them into tiles.
pub(crate) fn bin_cloud(cloud: &Cloud, camera: &PinholeCamera) -> BinnedSplats {
    let project = |index| ProjectedSplat::of(cloud.row(index), camera);
    BinnedSplats::new(camera.size, cloud.count(), project)
}

/// Each of a tile's pixels, with its index in the picture.
#[inline(always)]
fn render_tile<S: Simd>(
    simd: S,
    binned: &BinnedSplats,
    tile: usize,
    camera: &PinholeCamera,
) -> Vec<(usize, PremulRgba)> {
    let blended = BlendedTile::new(simd, binned, tile, camera);
    let pixels = binned.grid.pixels(tile);
    pixels
        .map(|pixel| (pixel.index_in_picture, blended.color_at(pixel)))
        .collect()
}

/// One tile after its splats have been blended, in strips of eight pixels.
pub(crate) struct BlendedTile<S: Simd> {
    /// Red, green and blue, premultiplied by alpha.
    pub colors: [Triple<f32x8<S>>; STRIPS_PER_TILE],
    pub transmittance: Transmittance<S>,
    /// How many of the tile's splats were blended before it became opaque.
    pub splats_used: usize,
}

impl<S: Simd> BlendedTile<S> {
    #[inline(always)]
    pub fn new(simd: S, binned: &BinnedSplats, tile: usize, camera: &PinholeCamera) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        let origin_px = binned.grid.origin_px(tile);
        let mut colors = [Triple(zero, zero, zero); STRIPS_PER_TILE];
        let mut transmittance = Transmittance::clear(simd);
        let mut splats_used = 0;

        let mut batch = Vec::with_capacity(BLEND_BATCH);
        let mut bin = binned.bin(tile);
        while binned.fetch(&mut bin, &mut batch) {
            for splat in &batch {
                visit_strips(
                    simd,
                    splat,
                    origin_px,
                    camera.min_alpha,
                    #[inline(always)]
                    |StripSample { strip, alpha, .. }| {
                        let weight = transmittance.absorb(strip, alpha);
                        colors[strip] = colors[strip] + Triple::weighted(weight, splat.color);
                    },
                );
            }
            splats_used += batch.len();
            if transmittance.is_opaque() {
                break;
            }
        }

        BlendedTile {
            colors,
            transmittance,
            splats_used,
        }
    }

    #[inline(always)]
    fn color_at(&self, TilePixel { strip, lane, .. }: TilePixel) -> PremulRgba {
        let Triple(red, green, blue) = self.colors[strip];
        let alpha = 1.0 - self.transmittance.0[strip][lane];
        rounded_color([red[lane], green[lane], blue[lane], alpha])
    }
}

/// Rounds premultiplied channels in 0..1 to eight bits.
#[inline(always)]
pub(crate) fn rounded_color(channels: [f32; 4]) -> PremulRgba {
    PremulRgba(channels.map(|channel| (channel * 255.0 + 0.5) as u8))
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;
    use reelwright_formats::splat::{Form, dc_coefficient};

    #[test]
    fn the_nearer_splat_is_laid_over_the_farther() {
        // Both are so wide that their alpha is their opacity all over the picture.
        let mut cloud = Cloud::new(0);
        let far_blue = Form::round(Vec3::Z * 6.0, 100.0, 0.5);
        let near_red = Form::round(Vec3::Z * 5.0, 100.0, 0.6);
        cloud.push(far_blue, &[dc_coefficient(Vec3::Z)]);
        cloud.push(near_red, &[dc_coefficient(Vec3::X)]);

        let picture = render_cloud(&cloud, &PinholeCamera::for_tests());

        // Red is 0.6 of 255, blue is 0.4 · 0.5 of it, and alpha is their sum.
        assert_eq!(picture.pixel_clamped(3, 20), PremulRgba([153, 0, 51, 204]));
    }
}
