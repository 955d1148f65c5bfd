//! Blends one tile's splats into *slices*: layers that are divided at given depths, called *cuts*.
//!
//! A splat's *weight* in a pixel is its alpha times the transmittance in front of it. Weights are
//! found in the order of the splats' centres, as they were when the scan was fitted. Each pixel of
//! a splat then goes to the slice that its own depth falls in, so that a wide splat on a floor does
//! not pass in front of a foot. Laid over one another, the slices come to the same colour however
//! they are cut, so no seam shows between tiles.
//!
//! *Inverse depth* is one over the distance in metres along the line of sight. Pixels are worked on
//! in *strips* of eight, one in each lane of a SIMD vector.

use super::cuts::DepthCuts;
use super::shadow::Shadows;
use crate::camera::PinholeCamera;
use crate::projection::ProjectedSplat;
use crate::tiles::bins::{BLEND_BATCH, BinnedSplats};
use crate::tiles::footprint::{StripSample, visit_strips};
use crate::tiles::grid::{LANES, PIXELS_PER_TILE, STRIPS_PER_TILE, TILE_PX};
use crate::tiles::transmittance::Transmittance;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{Vec2, Vec3};
use reelwright_style::lanes::Lanes;
use reelwright_util::PremulRgba;
use std::sync::Arc;

/// A scanned surface is a little thick. Splats' inverse depths are multiplied by this before they
/// are compared with the cuts, so that what stands on such a surface is not partly buried.
const DEPTH_BIAS: f32 = 0.985;

/// A splat's plane is followed only to within this factor of the depth of its centre.
const MAX_DEPTH_FACTOR: f32 = 2.0;

/// Guards the divisions by a pixel's alpha or transmittance.
const MIN_DIVISOR: f32 = 1e-6;

const CLEAR_TILE: [PremulRgba; PIXELS_PER_TILE] = [PremulRgba::CLEAR; PIXELS_PER_TILE];

/// The splats of one tile that lie between two cuts.
#[derive(Clone)]
pub(super) struct Slice {
    /// Where it is to be drawn.
    pub inverse_depth: f32,
    /// How many of the view's transparent items must be drawn before it.
    pub transparent_items_behind: usize,
    pub pixels: Arc<[PremulRgba; PIXELS_PER_TILE]>,
}

/// A tile's slices, from near to far. Those with nothing on them are left out.
pub(super) fn blend(
    binned: &BinnedSplats,
    tile: usize,
    camera: &PinholeCamera,
    cuts: &DepthCuts,
    shadows: &Shadows,
) -> Vec<Slice> {
    if binned.bin(tile).next().is_none() {
        return Vec::new();
    }
    dispatch!(Level::new(), simd => {
        let mut blender = Blender::new(simd, binned.grid.origin_px(tile), cuts);
        blender.add_bin(binned, tile, camera.min_alpha);
        if !shadows.is_empty() {
            blender.apply_shadows(shadows);
        }
        blender.slices()
    })
}

/// For one strip of one slice, the sums of weight times red, green and blue, and of weight.
type StripSums<S> = [f32x8<S>; 4];

/// The running sums of one tile.
struct Blender<'a, S: Simd> {
    simd: S,
    /// The tile's top left corner.
    origin_px: Vec2,
    cuts: &'a DepthCuts,
    sums_by_slice: Vec<[StripSums<S>; STRIPS_PER_TILE]>,
    transmittance: Transmittance<S>,
    /// The sum of weight times inverse depth, from which shadows find each pixel's mean depth.
    weighted_inverse_depth: [f32x8<S>; STRIPS_PER_TILE],
}

impl<'a, S: Simd> Blender<'a, S> {
    #[inline(always)]
    fn new(simd: S, origin_px: Vec2, cuts: &'a DepthCuts) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        Blender {
            simd,
            origin_px,
            cuts,
            sums_by_slice: vec![[[zero; 4]; STRIPS_PER_TILE]; cuts.inverse_depths.len() + 1],
            transmittance: Transmittance::clear(simd),
            weighted_inverse_depth: [zero; STRIPS_PER_TILE],
        }
    }

    /// Adds the tile's splats from near to far, until it is opaque.
    #[inline(always)]
    fn add_bin(&mut self, binned: &BinnedSplats, tile: usize, min_alpha: f32) {
        let mut batch = Vec::with_capacity(BLEND_BATCH);
        let mut bin = binned.bin(tile);
        while binned.fetch(&mut bin, &mut batch) {
            for splat in &batch {
                self.add_splat(splat, min_alpha);
            }
            if self.transmittance.is_opaque() {
                break;
            }
        }
    }

    #[inline(always)]
    fn add_splat(&mut self, splat: &ProjectedSplat, min_alpha: f32) {
        let zero = f32x8::splat(self.simd, 0.0);
        let cuts = &self.cuts.inverse_depths[..];
        let sums_by_slice = &mut self.sums_by_slice[..];
        let farthest = splat.inverse_depth / MAX_DEPTH_FACTOR;
        let nearest = splat.inverse_depth * MAX_DEPTH_FACTOR;
        let per_px = splat.inverse_depth_per_px;

        // The splat's plane crosses only some of the slices within this tile, and usually just one.
        let half_tile_px = TILE_PX as f32 / 2.0;
        let to_tile_centre_px = self.origin_px + half_tile_px - splat.centre_px;
        let at_tile_centre = splat.inverse_depth + per_px.dot(to_tile_centre_px);
        let change_to_corner = per_px.abs().element_sum() * half_tile_px;
        let slice_at = |inverse_depth: f32| {
            let biased = inverse_depth.max(farthest).min(nearest) * DEPTH_BIAS;
            cuts.partition_point(|&cut| cut > biased)
        };
        let first_slice = slice_at(at_tile_centre + change_to_corner);
        let last_slice = slice_at(at_tile_centre - change_to_corner);

        visit_strips(
            self.simd,
            splat,
            self.origin_px,
            min_alpha,
            #[inline(always)]
            |sample: StripSample<S>| {
                let strip = sample.strip;
                let mut weight = self.transmittance.absorb(strip, sample.alpha);
                let on_plane =
                    sample.x_px * per_px.x + (splat.inverse_depth + sample.y_px * per_px.y);
                let inverse_depth = on_plane.max(farthest).min(nearest);
                self.weighted_inverse_depth[strip] += weight * inverse_depth;

                // Each pixel gives all its weight to the first slice whose far cut is behind it.
                for slice in first_slice..last_slice {
                    let cut = zero.filled(cuts[slice]);
                    let taken = (inverse_depth * DEPTH_BIAS).if_below(cut, zero, weight);
                    add_color(&mut sums_by_slice[slice][strip], taken, splat.color);
                    weight -= taken;
                }
                add_color(&mut sums_by_slice[last_slice][strip], weight, splat.color);
            },
        );
    }

    /// Darkens, in every slice, each pixel whose mean depth puts it in shadow.
    #[inline(always)]
    fn apply_shadows(&mut self, shadows: &Shadows) {
        let mut mean_inverse_depths = [[0.0; LANES]; STRIPS_PER_TILE];
        for (strip, mean) in mean_inverse_depths.iter_mut().enumerate() {
            let alpha = -self.transmittance.0[strip] + 1.0;
            *mean = (self.weighted_inverse_depth[strip] / alpha.at_least(MIN_DIVISOR)).to_array();
        }

        for (pixel, tint) in shadows.on_tile(self.origin_px, mean_inverse_depths.as_flattened()) {
            for sums in &mut self.sums_by_slice {
                for channel in 0..3 {
                    sums[pixel / LANES][channel][pixel % LANES] *= tint[channel];
                }
            }
        }
    }

    /// Turns the sums into pictures.
    #[inline(always)]
    fn slices(&self) -> Vec<Slice> {
        let mut transmittance = [f32x8::splat(self.simd, 1.0); STRIPS_PER_TILE];
        let mut slices = Vec::new();
        for (index, sums) in self.sums_by_slice.iter().enumerate() {
            let mut pixels = CLEAR_TILE;
            for (strip, pixels) in pixels.chunks_exact_mut(LANES).enumerate() {
                write_strip(&sums[strip], &mut transmittance[strip], pixels);
            }

            if pixels != CLEAR_TILE {
                let inverse_depth = self.cuts.middle_of(index);
                slices.push(Slice {
                    inverse_depth,
                    transparent_items_behind: self.cuts.transparent_items_behind(inverse_depth),
                    pixels: pixels.into(),
                });
            }
        }
        slices
    }
}

#[inline(always)]
fn add_color<S: Simd>(sums: &mut StripSums<S>, weight: f32x8<S>, color: Vec3) {
    *sums = [
        sums[0] + weight * color.x,
        sums[1] + weight * color.y,
        sums[2] + weight * color.z,
        sums[3] + weight,
    ];
}

/// Writes one strip of a slice. `transmittance` is that of the slices in front, and is updated.
#[inline(always)]
fn write_strip<S: Simd>(
    sums: &StripSums<S>,
    transmittance: &mut f32x8<S>,
    pixels: &mut [PremulRgba],
) {
    let [red, green, blue, weight] = *sums;
    if weight.simd_eq(0.0).all_true() {
        return;
    }

    // The sums already allow for what is in front. A back end will multiply by that transmittance
    // again when it lays the nearer slices over this one, so it is divided out here.
    let gain = transmittance.filled(255.0) / transmittance.at_least(MIN_DIVISOR);
    *transmittance -= weight;

    let levels = [red * gain, green * gain, blue * gain, weight * gain];
    for (lane, pixel) in pixels.iter_mut().enumerate() {
        *pixel = PremulRgba([0, 1, 2, 3].map(|channel| (levels[channel][lane] + 0.5) as u8));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::bin_cloud;
    use reelwright_formats::splat::{Cloud, Form, dc_coefficient};

    #[test]
    fn a_cut_between_two_splats_gives_each_its_own_slice_and_its_own_alpha() {
        // Both are so wide that their alpha is their opacity all over the picture.
        let mut cloud = Cloud::new(0);
        let near_red = Form::round(Vec3::Z * 2.0, 100.0, 0.6);
        let far_blue = Form::round(Vec3::Z * 8.0, 100.0, 0.4);
        cloud.push(near_red, &[dc_coefficient(Vec3::X)]);
        cloud.push(far_blue, &[dc_coefficient(Vec3::Z)]);
        let camera = PinholeCamera::for_tests();
        let mut cuts = DepthCuts::default();
        cuts.inverse_depths.push(1.0 / 4.0);

        let binned = bin_cloud(&cloud, &camera);
        let slices = blend(&binned, 0, &camera, &cuts, &Shadows::new(&[], &camera));

        let colors: Vec<_> = slices.iter().map(|slice| slice.pixels[0].0).collect();
        assert_eq!(colors, [[153, 0, 0, 153], [0, 0, 102, 102]]);
    }
}
