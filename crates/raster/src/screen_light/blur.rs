//! Removes the noise from screen light (ambient occlusion and bounced light) with a bilateral blur.
//!
//! The noise repeats every 4×4 texels, so a mean over exactly that area cancels it. To stay centred
//! on a texel, the mean is over 5×5 with half weights on the border. A neighbour is also weighted
//! by how surely it is on the same surface, so that light does not spread across silhouettes.

use super::depth_normals::DepthNormals;
use super::texel::{self, CHANNELS, OCCLUSION};
use crate::grid::{BLOCK_PX, ROW_PAIRS};
use crate::pixel::{BlockPixels, channel};
use crate::sample::read_clamped;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use glam::IVec2;
use reelwright_draw::Picture;
use reelwright_style::lanes::Triple;
use reelwright_style::screen_light;
use std::ops::Range;

/// How many texels the blur reaches each way, and its weights along either axis.
const RADIUS: i32 = 2;
const KERNEL: [f32; 5] = [0.5, 1.0, 1.0, 1.0, 0.5];

/// The upper row of each row pair that a block of 8×8 texels reads, counted from its top.
const ROWS_READ: Range<i32> = -RADIUS..BLOCK_PX as i32 + RADIUS - 1;

/// The shader that blurs noisy screen light.
pub(crate) struct Blur<'a> {
    pub depth_normals: DepthNormals<'a>,
    pub noisy: &'a Picture,
}

/// One row pair of the block that is being blurred: the surface that it shows, and its sums so far.
#[derive(Clone, Copy)]
struct BlurredPair<S: Simd> {
    offset_m: Triple<f32x16<S>>,
    inverse_w: f32x16<S>,
    normal: Triple<f32x16<S>>,
    sums: [f32x16<S>; CHANNELS],
    total_weight: f32x16<S>,
}

impl Blur<'_> {
    /// Writes the blurred texels of the block whose top left texel is `corner`.
    #[inline(always)]
    pub fn block<S: Simd>(&self, simd: S, corner: IVec2, output: &mut BlockPixels) {
        // Two overlapping reads of eight texels cover the twelve columns that the block reads.
        let mut all_bits = u32x16::splat(simd, 0);
        for row in ROWS_READ {
            for offset in [-RADIUS, RADIUS] {
                all_bits |= read_clamped(simd, self.noisy, corner.x + offset, corner.y + row);
            }
        }

        if !texel::has_anything(all_bits) {
            *output = BlockPixels::default();
        } else if texel::has_bounce(all_bits) {
            self.blur_channels::<S, 0>(simd, corner, output);
        } else {
            self.blur_channels::<S, OCCLUSION>(simd, corner, output);
        }
    }

    /// Blurs the channels from `FIRST_CHANNEL` on, and sets those before it to 0.
    #[inline(always)]
    fn blur_channels<S: Simd, const FIRST_CHANNEL: usize>(
        &self,
        simd: S,
        corner: IVec2,
        output: &mut BlockPixels,
    ) {
        let mut pairs = self.start_pairs(simd, corner);

        // Each run of neighbours is decoded once, and is added to all the row pairs that it is near.
        for source_row in ROWS_READ {
            let y = corner.y + source_row;
            for (x, column_weight) in (corner.x - RADIUS..).zip(KERNEL) {
                let neighbours = self.depth_normals.rows(simd, x, y);
                let normal = neighbours.normal();
                let noisy = unpack(read_clamped(simd, self.noisy, x, y));
                for (index, pair) in (0..).zip(&mut pairs) {
                    let place_in_kernel = source_row - 2 * index + RADIUS;
                    let Some(row_weight) = KERNEL.get(place_in_kernel as usize) else {
                        continue;
                    };
                    let same_surface = screen_light::blur_weight(
                        neighbours.offset_m - pair.offset_m,
                        pair.inverse_w,
                        [pair.normal, normal],
                    );
                    let weight = same_surface * (column_weight * row_weight);
                    let sums = &mut pair.sums[FIRST_CHANNEL..];
                    for (sum, &value) in sums.iter_mut().zip(&noisy[FIRST_CHANNEL..]) {
                        *sum += value * weight;
                    }
                    pair.total_weight += weight;
                }
            }
        }

        for (index, pair) in pairs.iter().enumerate() {
            let mut means = pair.sums;
            for mean in &mut means {
                *mean /= pair.total_weight;
            }
            output.store(index, texel::pack(means));
        }
    }

    /// The row pairs of a block, with nothing summed yet.
    #[inline(always)]
    fn start_pairs<S: Simd>(&self, simd: S, corner: IVec2) -> [BlurredPair<S>; ROW_PAIRS] {
        let zero = f32x16::splat(simd, 0.0);
        let blank = BlurredPair {
            offset_m: Triple(zero, zero, zero),
            inverse_w: zero,
            normal: Triple(zero, zero, zero),
            sums: [zero; CHANNELS],
            total_weight: zero,
        };

        let mut pairs = [blank; ROW_PAIRS];
        for (index, pair) in (0..).zip(&mut pairs) {
            let points = self
                .depth_normals
                .rows(simd, corner.x, corner.y + 2 * index);
            pair.offset_m = points.offset_m;
            pair.inverse_w = points.inverse_w;
            pair.normal = points.normal();
        }
        pairs
    }
}

#[inline(always)]
fn unpack<S: Simd>(texels: u32x16<S>) -> [f32x16<S>; CHANNELS] {
    [
        channel(texels, 0),
        channel(texels, 1),
        channel(texels, 2),
        channel(texels, 3),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_scenes::{RED, SIZE, draw, unlit, view_of, wall};
    use fearless_simd::{Level, dispatch};
    use reelwright_draw::{Frame, Pass, TargetName};
    use reelwright_util::PremulRgba;

    #[test]
    fn on_a_plane_a_pattern_that_repeats_every_four_texels_becomes_its_mean() {
        let view = view_of(vec![wall(2.0, unlit(RED))]);
        let camera = view.camera;
        let target = TargetName::Stage;
        let depth_normals = draw(&Frame {
            passes: vec![Pass::DepthNormals { target, view }],
        });

        // The sixteen values are 0, 2, … 30, and their mean is 15.
        let mut noisy = Picture::transparent(SIZE);
        for (index, texel) in noisy.pixels.iter_mut().enumerate() {
            let row = index / SIZE.width as usize;
            let value = 2 * (index % 4 + 4 * (row % 4)) as u8;
            *texel = PremulRgba([0, 0, 0, value]);
        }

        let blur = Blur {
            depth_normals: DepthNormals::new(&depth_normals, &camera),
            noisy: &noisy,
        };
        let mut blurred = BlockPixels::default();
        dispatch!(Level::new(), simd => blur.block(simd, IVec2::splat(8), &mut blurred));
        assert_eq!(blurred, BlockPixels::solid(15 << 24));
    }
}
