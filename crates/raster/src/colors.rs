//! Gives the pieces in a tile their colours: shades them, blends them, and averages them into pixels.

use crate::block::{Block, Fill, Patch, Piece, Word};
use crate::mask::{BLOCK_PX, LINES_PER_PX, Mask, StoredMask, counts, is_empty, rows_of};
use crate::pixel::{self, ALTERNATE_BYTES};
use crate::screen::keep_first_samples;
use crate::setup::Setup;
use crate::shade::shade;
use crate::shader::Shader;
use crate::tile::TILE_PX;
use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x16, u32x8};
use glam::IVec2;
use reelwright_draw::lower::Layer;
use reelwright_draw::{Blend, Practical};

#[derive(Default)]
pub(crate) struct Colors {
    /// The lamps that may reach anything in the tile.
    lamps: Vec<Practical>,
    patches: Vec<Patch>,
}

impl Colors {
    pub fn begin(&mut self, layer: &Layer, tile_corner_px: IVec2) {
        self.lamps.clear();
        self.patches.clear();
        if let Some(lighting) = &layer.lighting {
            let (min_px, max_px) = (
                tile_corner_px.as_vec2(),
                tile_corner_px.as_vec2() + TILE_PX as f32,
            );
            let reaches = |lamp: &&Practical| {
                lighting
                    .camera
                    .may_show_ball_within(lamp.position_m, lamp.radius_m, min_px, max_px)
            };
            self.lamps
                .extend(lighting.lights.practicals.iter().filter(reaches));
        }
    }

    /// A shader's one colour over the tile, if it has only one.
    #[inline(always)]
    pub fn constant(&self, shader: &Shader) -> Option<Word> {
        match shader {
            Shader::Solid(word) => Some(*word),
            Shader::CelFlat { unlamped, .. } if self.lamps.is_empty() => *unlamped,
            _ => None,
        }
    }

    #[inline(always)]
    fn keep(&mut self, patch: Patch) -> Fill {
        self.patches.push(patch);
        Fill::Patch(self.patches.len() as u32 - 1)
    }

    /// The samples of `mask` that a card covers, and its colours there. Its alpha is the number that it covers.
    #[inline(always)]
    pub fn card<S: Simd>(
        &mut self,
        setup: &Setup,
        polygon: u32,
        corner_px: IVec2,
        mask: Mask<S>,
    ) -> (Mask<S>, Fill) {
        let (simd, mut patch) = (mask.simd, Patch::default());
        shade(
            simd,
            setup,
            polygon,
            &self.lamps,
            corner_px,
            0..BLOCK_PX,
            &mut patch,
        );
        let (first, mut differences) = (patch[0][0], u32x8::splat(simd, 0));
        for row in patch {
            differences |= u32x8::simd_from(simd, row) ^ first;
        }
        if differences.simd_eq(0).all_true() && matches!(first >> 24, 0 | 255) {
            return (mask & (first >> 24) as u8, Fill::Color(first));
        }
        let mut covered = StoredMask::default();
        for (row, lines) in patch
            .iter_mut()
            .zip(covered.as_chunks_mut::<LINES_PER_PX>().0)
        {
            let words = u32x8::simd_from(simd, *row);
            let count = ((words >> 24) + 32) >> 6;
            for (sample, line) in lines.iter_mut().enumerate() {
                *line = count.simd_gt(sample as u32).to_bitmask() as u8;
            }
            pixel::without_alpha(words).store_array(row);
        }
        (mask & u8x32::simd_from(simd, covered), self.keep(patch))
    }

    /// Lays a fill on the samples of `mask`. A piece that is only partly under it is parted in two.
    #[inline(never)]
    pub fn blend<S: Simd>(
        &mut self,
        setup: &Setup,
        block: &mut Block,
        corner_px: IVec2,
        mask: Mask<S>,
        (fill, mode): (Fill, Blend),
    ) {
        let simd = mask.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                let mut source = Patch::default();
                let color = match fill {
                    Fill::Color(word) => Some(word),
                    Fill::Unshaded(polygon) => shade(
                        simd,
                        setup,
                        polygon,
                        &self.lamps,
                        corner_px,
                        rows_of(mask),
                        &mut source,
                    ),
                    Fill::Patch(number) => {
                        source = self.patches[number as usize];
                        None
                    }
                };
                color.inspect(|&word| source = [[word; BLOCK_PX]; BLOCK_PX]);
                for index in 0..block.pieces.len() {
                    let own = u8x32::simd_from(simd, block.pieces[index].mask);
                    if is_empty(own & mask) {
                        continue;
                    }
                    let mut under = Piece {
                        mask: (own & mask).to_array(),
                        ..block.pieces[index]
                    };
                    if let Fill::Unshaded(polygon) = under.fill {
                        let mut patch = Patch::default();
                        let even = shade(
                            simd,
                            setup,
                            polygon,
                            &self.lamps,
                            corner_px,
                            rows_of(own),
                            &mut patch,
                        );
                        under.fill = even.map_or_else(|| self.keep(patch), Fill::Color);
                    }
                    let is_parted = !is_empty(own & !mask);
                    if is_parted {
                        block.pieces.push(Piece {
                            mask: (own & !mask).to_array(),
                            ..under
                        });
                    }
                    under.fill = match (under.fill, color) {
                        (Fill::Color(beneath), Some(word)) => Fill::Color(
                            pixel::blend(
                                mode,
                                u32x8::splat(simd, word),
                                u32x8::splat(simd, beneath),
                            )[0],
                        ),
                        (Fill::Color(beneath), None) => self.keep([[beneath; BLOCK_PX]; BLOCK_PX]),
                        (Fill::Patch(number), _) if is_parted => {
                            self.keep(self.patches[number as usize])
                        }
                        (other, _) => other,
                    };
                    if let Fill::Patch(number) = under.fill {
                        let patch = &mut self.patches[number as usize];
                        for row in rows_of(own & mask) {
                            pixel::blend(
                                mode,
                                u32x8::simd_from(simd, source[row]),
                                u32x8::simd_from(simd, patch[row]),
                            )
                            .store_array(&mut patch[row]);
                        }
                    }
                    block.pieces[index] = under;
                }
            },
        );
    }

    /// Writes the mean of each pixel's samples over `pixels`, or for a survey the first of them.
    #[inline(always)]
    pub fn resolve<S: Simd>(
        &self,
        simd: S,
        setup: &Setup,
        block: &Block,
        corner_px: IVec2,
        pixels: &mut Patch,
    ) {
        /// Half of the divisor, which rounds the mean.
        const HALF: u16 = LINES_PER_PX as u16 / 2;
        let mut sums = [[u16x16::splat(simd, HALF); 2]; BLOCK_PX];
        let mut firsts = Patch::default();
        for piece in &block.pieces {
            let rows = rows_of(u8x32::simd_from(simd, piece.mask));
            let even = match piece.fill {
                Fill::Color(word) => Some(word),
                Fill::Unshaded(polygon) => shade(
                    simd,
                    setup,
                    polygon,
                    &self.lamps,
                    corner_px,
                    rows.clone(),
                    pixels,
                ),
                Fill::Patch(number) => {
                    *pixels = self.patches[number as usize];
                    None
                }
            };
            even.inspect(|&word| *pixels = [[word; BLOCK_PX]; BLOCK_PX]);
            if block.pieces.len() == 1 {
                return;
            }
            if setup.layer.is_survey {
                keep_first_samples(
                    &mut firsts,
                    pixels,
                    piece.mask.into_iter().step_by(LINES_PER_PX),
                );
                continue;
            }
            // Rows outside the piece hold whatever was there, and count for nothing.
            for ((sums, words), lines) in
                sums.iter_mut().zip(&*pixels).zip(piece.mask.as_chunks().0)
            {
                let (words, counts) = (u32x8::simd_from(simd, *words), counts(simd, *lines));
                sums[0] += (words & ALTERNATE_BYTES).bitcast::<u16x16<S>>() * counts;
                sums[1] += (words.bitcast::<u16x16<S>>() >> 8) * counts;
            }
        }
        if setup.layer.is_survey {
            return *pixels = firsts;
        }
        for ([even, odd], row) in sums.into_iter().zip(pixels) {
            (even >> 2 | (odd >> 2) << 8)
                .bitcast::<u32x8<S>>()
                .store_array(row);
        }
    }
}
