//! Applies screen light (ambient occlusion and bounced light) to a polygon's pixels.
//!
//! Screen light is computed at a lower resolution than the view, so it is interpolated bilinearly
//! between texels. Each texel is also weighted by how near its depth is to the polygon's plane,
//! which keeps the light of one surface off another at their silhouette ("bilateral upsampling").

use super::texel::{self, CHANNELS, OCCLUSION};
use crate::block_plane::BlockPlane;
use crate::grid::BLOCK_PX;
use crate::pixel::{
    ALPHA, ALPHA_BITS, BlockPixels, centres_x, centres_y, channel, lane_columns, pack, rgb,
    round_to_byte,
};
use crate::sample::read_clamped;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, u32x16};
use glam::{IVec2, Vec3};
use reelwright_draw::{CelSurface, Picture};
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_style::{depth_normals, screen_light};
use std::ops::Range;

/// For each of a block's eight columns of pixels, the weighted sum of each channel over one row of
/// texels. After the channels, at `WEIGHT`, is the sum of the weights.
type RowSums<S> = [f32x8<S>; CHANNELS + 1];
const WEIGHT: usize = CHANNELS;
/// The most rows of texels that a block reads, rounded up to a whole number of pairs.
const MAX_TEXEL_ROWS: usize = BLOCK_PX + 2;

/// The screen light of one view.
pub(crate) struct Upsampler<'a> {
    /// The distance and the normal of the surface in each texel.
    pub depth_normals: &'a Picture,
    pub screen_light: &'a Picture,
    /// A texel spans `1 << scale_log2` pixels of the view each way.
    pub scale_log2: u32,
    /// What a fully occluded colour is multiplied by.
    pub occluded_tint: Vec3,
}

impl Upsampler<'_> {
    /// Prepares for the block of 8×8 pixels at `corner_px`, in which a polygon has this plane of
    /// `1/w`: one over its distance along the line of sight.
    #[inline(always)]
    pub fn over_block(&self, corner_px: IVec2, inverse_w: BlockPlane) -> BlockUpsampler<'_> {
        let first_column = self.texel_before(corner_px.x);
        let last_column = self.texel_before(corner_px.x + BLOCK_PX as i32 - 1) + 1;
        BlockUpsampler {
            view: self,
            corner_px,
            inverse_w,
            first_column,
            // At a scale of 1 this counts nine texels, but the ninth has no weight.
            column_count: ((last_column - first_column + 1) as usize).min(BLOCK_PX),
        }
    }

    /// Along either axis, the last texel whose centre is not past the centre of a pixel. That is
    /// `⌊(px + ½) / scale − ½⌋`, here with both parts of the fraction doubled.
    #[inline(always)]
    fn texel_before(&self, px: i32) -> i32 {
        (2 * px + 1 - (1 << self.scale_log2)) >> (self.scale_log2 + 1)
    }
}

/// The screen light over one polygon in one block.
pub(crate) struct BlockUpsampler<'a> {
    view: &'a Upsampler<'a>,
    corner_px: IVec2,
    inverse_w: BlockPlane,
    /// The columns of texels that the block reads.
    first_column: i32,
    column_count: usize,
}

impl BlockUpsampler<'_> {
    /// Darkens some row pairs of a surface's lit colours by their occlusion, and adds bounced light.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        simd: S,
        surface: &CelSurface,
        pairs: Range<usize>,
        pixels: &mut BlockPixels,
    ) {
        let mut all_bits = u32x16::splat(simd, 0);
        for row in self.texel_rows(&pairs).step_by(2) {
            all_bits |= read_clamped(simd, self.view.screen_light, self.first_column, row);
        }
        let is_read = lane_columns(simd).simd_lt(self.column_count as i32);
        let all_bits = is_read.select(all_bits, u32x16::splat(simd, 0));

        if texel::has_bounce(all_bits) {
            self.apply_channels::<S, 0>(simd, surface, pairs, pixels);
        } else if texel::has_anything(all_bits) {
            self.apply_channels::<S, OCCLUSION>(simd, surface, pairs, pixels);
        }
    }

    /// The rows of texels that some row pairs of pixels lie between.
    #[inline(always)]
    fn texel_rows(&self, pairs: &Range<usize>) -> Range<i32> {
        let first_y = self.corner_px.y + 2 * pairs.start as i32;
        let last_y = self.corner_px.y + 2 * pairs.end as i32 - 1;
        self.view.texel_before(first_y)..self.view.texel_before(last_y) + 2
    }

    /// Applies the channels from `FIRST_CHANNEL` on, given that those before it are all 0.
    #[inline(always)]
    fn apply_channels<S: Simd, const FIRST_CHANNEL: usize>(
        &self,
        simd: S,
        surface: &CelSurface,
        pairs: Range<usize>,
        pixels: &mut BlockPixels,
    ) {
        let view = self.view;
        let unit_per_byte = f32x16::splat(simd, 1.0 / 255.0);
        let texels_per_px = 1.0 / (1 << view.scale_log2) as f32;

        let rows = self.texel_rows(&pairs);
        let mut sums = [[f32x8::splat(simd, 0.0); CHANNELS + 1]; MAX_TEXEL_ROWS];
        for (row, two_rows) in rows.clone().step_by(2).zip(sums.as_chunks_mut().0) {
            self.write_row_sums::<S, FIRST_CHANNEL>(simd, row, two_rows);
        }

        for pair in pairs {
            // Each row of pixels lies between two rows of texels.
            let y = self.corner_px.y + 2 * pair as i32;
            let [first, second] = [y, y + 1].map(|y| (view.texel_before(y) - rows.start) as usize);
            let from_centre = centres_y(simd, y) * texels_per_px - 0.5;
            let lower_weight = from_centre - from_centre.floor();
            let mut light = [f32x16::splat(simd, 0.0); CHANNELS + 1];
            for (index, value) in light.iter_mut().enumerate().skip(FIRST_CHANNEL) {
                let upper = sums[first][index].combine(sums[second][index]);
                let lower = sums[first + 1][index].combine(sums[second + 1][index]);
                *value = upper + (lower - upper) * lower_weight;
            }

            let scale = unit_per_byte / light[WEIGHT];
            let occlusion = light[OCCLUSION] * scale;
            let lit = pixels.load(simd, pair);
            let color =
                screen_light::apply_occlusion(rgb(lit), surface, view.occluded_tint, occlusion);
            let result = if FIRST_CHANNEL == OCCLUSION {
                with_darker_color(lit, color)
            } else {
                let bounce = Triple(light[0], light[1], light[2]).scaled(scale);
                let color =
                    screen_light::apply_bounce(color.scaled(unit_per_byte), surface, bounce);
                pack(color, channel(lit, ALPHA) * unit_per_byte)
            };
            pixels.store(pair, result);
        }
    }

    /// Interpolates two rows of texels, from `row` down, across the block's columns of pixels.
    #[inline(always)]
    fn write_row_sums<S: Simd, const FIRST_CHANNEL: usize>(
        &self,
        simd: S,
        row: i32,
        sums: &mut [RowSums<S>; 2],
    ) {
        let view = self.view;

        // Here each lane is a texel.
        let depth_weights = self.depth_weights(simd, row);
        let texels = read_clamped(simd, view.screen_light, self.first_column, row);
        let mut weighted = [depth_weights.to_array(); CHANNELS + 1];
        for (index, values) in weighted[..CHANNELS]
            .iter_mut()
            .enumerate()
            .skip(FIRST_CHANNEL)
        {
            (channel(texels, index as u32) * depth_weights).store_array(values);
        }

        // From here each lane is a pixel. A texel's bilinear weight falls from 1 at its own centre
        // to 0 at the centres of its neighbours.
        let texels_per_px = 1.0 / (1 << view.scale_log2) as f32;
        let (pixel_centres, _) = (centres_x(simd, self.corner_px.x) * texels_per_px).split();
        let from_first_texel = pixel_centres - (self.first_column as f32 + 0.5);
        for column in 0..self.column_count {
            let distance = (from_first_texel - column as f32).magnitude();
            let weight = (distance.filled(1.0) - distance).at_least(0.0);
            for (index, values) in weighted.iter().enumerate().skip(FIRST_CHANNEL) {
                sums[0][index] += weight * values[column];
                sums[1][index] += weight * values[BLOCK_PX + column];
            }
        }
    }

    /// How much each texel of two rows counts, by how near its surface is to the polygon's plane.
    #[inline(always)]
    fn depth_weights<S: Simd>(&self, simd: S, row: i32) -> f32x16<S> {
        let buffer = self.view.depth_normals;
        let px_per_texel = (1 << self.view.scale_log2) as f32;

        // The centres of the texels that are really read, in pixels from the block's corner.
        let x = clamped_centres(centres_x(simd, self.first_column), buffer.size.width);
        let y = clamped_centres(centres_y(simd, row), buffer.size.height);
        let x = x * px_per_texel - self.corner_px.x as f32;
        let y = y * px_per_texel - self.corner_px.y as f32;

        let texels = read_clamped(simd, buffer, self.first_column, row);
        screen_light::upsample_weight(
            depth_normals::unpack_inverse_w(texels),
            self.inverse_w.at(x, y),
        )
    }
}

/// The nearest centres on an axis of `count` texels.
#[inline(always)]
fn clamped_centres<S: Simd>(centres: f32x16<S>, count: u32) -> f32x16<S> {
    centres
        .at_least(0.5)
        .at_most(centres.filled(count as f32 - 0.5))
}

/// Replaces the pixels' colour with one in 0..255 that is no brighter, and so needs no clamping.
#[inline(always)]
fn with_darker_color<S: Simd>(pixels: u32x16<S>, color: Triple<f32x16<S>>) -> u32x16<S> {
    let red = round_to_byte(color.0);
    let green = round_to_byte(color.1);
    let blue = round_to_byte(color.2);
    red | green << 8 | blue << 16 | pixels & ALPHA_BITS
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::SizePx;

    #[test]
    fn a_pixel_finds_the_texel_whose_centre_is_before_its_own() {
        let picture = Picture::transparent(SizePx::new(1, 1));
        let texels_before = |scale_log2| {
            let upsampler = Upsampler {
                depth_normals: &picture,
                screen_light: &picture,
                scale_log2,
                occluded_tint: Vec3::ZERO,
            };
            [0, 1, 2, 5, 6].map(|px| upsampler.texel_before(px))
        };
        assert_eq!(texels_before(0), [0, 1, 2, 5, 6]);
        // With four pixels to a texel, the texels' centres are at 2 and 6.
        assert_eq!(texels_before(2), [-1, -1, 0, 0, 1]);
    }
}
