//! Gives the fragments in a tile their colours, and blends new colours over them.
//!
//! A *fragment* is a set of samples in one block of 8×8 pixels. Shading is deferred: an opaque
//! fragment holds only the index of its polygon, until something is blended over it. The colours
//! are then kept as one colour if they can be, and otherwise as a block of pixels that is stored
//! here. A *lamp*, or `Practical`, is a point light.

use crate::blend::blend;
use crate::block::{Block, Fill, Fragment};
use crate::grid::{LINES_PER_PX, ROW_PAIRS};
use crate::mask::{self, Mask, StoredMask};
use crate::pixel::{BlockPixels, PackedRgba, made_opaque};
use crate::setup::LayerSetup;
use crate::shade::{TileLight, shade};
use crate::shader::Shader;
use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use glam::IVec2;
use reelwright_draw::Blend;
use reelwright_draw::lower::Layer;
use std::ops::Range;

/// The most memory for stored pixels that a thread keeps from one tile to the next.
const MAX_KEPT_BYTES: usize = 1 << 20;

/// The lamps and the stored pixels of the tile that is being drawn.
#[derive(Default)]
pub(crate) struct Compositor {
    light: TileLight,
    /// What each [`Fill::Stored`] refers to.
    stored: Vec<BlockPixels>,
}

/// What is being blended over a block.
struct Source<'a> {
    mode: Blend,
    pixels: &'a BlockPixels,
    /// The colour of all those pixels, if they are known to have only one.
    color: Option<PackedRgba>,
}

impl Compositor {
    /// Finds the lamps for the tile whose top left corner is `corner_px`.
    pub fn begin_tile(&mut self, layer: &Layer, corner_px: IVec2) {
        self.light.begin_tile(layer, corner_px);
    }

    /// Drops the tile's stored pixels.
    pub fn end_tile(&mut self) {
        self.stored.clear();
        self.stored
            .shrink_to(MAX_KEPT_BYTES / size_of::<BlockPixels>());
    }

    /// A shader's colour, if that is constant over the tile.
    #[inline(always)]
    pub fn uniform_color(&self, shader: &Shader) -> Option<PackedRgba> {
        match *shader {
            Shader::Solid(color) => Some(color),
            Shader::CelFlat {
                color_without_lamps,
                ..
            } if self.light.lamps.is_empty() => color_without_lamps,
            _ => None,
        }
    }

    /// Writes a fill's colours to at least these row `pairs` of `pixels`, for the block at `corner_px`.
    /// If the fill is known to be one colour there, that colour is also returned.
    #[inline(always)]
    pub fn read_fill<S: Simd>(
        &self,
        simd: S,
        setup: &LayerSetup,
        fill: Fill,
        corner_px: IVec2,
        pairs: Range<usize>,
        pixels: &mut BlockPixels,
    ) -> Option<PackedRgba> {
        let color = match fill {
            Fill::Color(color) => Some(color),
            Fill::Deferred(polygon) => {
                shade(simd, setup, polygon, &self.light, corner_px, pairs, pixels)
            }
            Fill::Stored(index) => {
                *pixels = self.stored[index as usize];
                None
            }
        };
        if let Some(color) = color {
            *pixels = BlockPixels::solid(color);
        }
        color
    }

    /// Shades a polygon, and turns each pixel's alpha into a number of covered samples. Returns the
    /// samples of `mask` that are covered, and their colours at full opacity.
    ///
    /// This lets a drawing with antialiased edges write depth as an opaque polygon does.
    #[inline(always)]
    pub fn alpha_to_coverage<S: Simd>(
        &mut self,
        setup: &LayerSetup,
        polygon: u32,
        corner_px: IVec2,
        mask: Mask<S>,
    ) -> (Mask<S>, Fill) {
        let simd = mask.simd;
        let mut pixels = BlockPixels::default();
        shade(
            simd,
            setup,
            polygon,
            &self.light,
            corner_px,
            0..ROW_PAIRS,
            &mut pixels,
        );

        // Most blocks of a drawing are empty or of one flat colour. An alpha of 0 or 255 is then
        // also the byte of the mask for every line.
        let first_alpha = (pixels.rows()[0][0] >> 24) as u8;
        if is_one_color(simd, &pixels) && matches!(first_alpha, 0 | 255) {
            return (mask & first_alpha, Fill::Color(pixels.rows()[0][0]));
        }

        let mut covered = StoredMask::default();
        let (lines_by_pair, _) = covered.as_chunks_mut::<{ 2 * LINES_PER_PX }>();
        for (pair, lines) in lines_by_pair.iter_mut().enumerate() {
            let colors = pixels.load(simd, pair);
            // Alpha, rounded to the nearest quarter of 256.
            let sample_counts = ((colors >> 24) + 32) >> 6;
            for sample in 0..LINES_PER_PX {
                let is_covered = sample_counts.simd_gt(sample as u32).to_bitmask() as u16;
                [lines[sample], lines[LINES_PER_PX + sample]] = is_covered.to_le_bytes();
            }
            pixels.store(pair, made_opaque(colors));
        }
        (mask & mask::load(simd, covered), self.store(pixels))
    }

    /// Blends a fill over the samples of `mask`, which keep their depths. A fragment that is only
    /// partly under the mask is split in two.
    ///
    /// It is kept out of line because it is large, and is called from several places.
    #[inline(never)]
    pub fn blend<S: Simd>(
        &mut self,
        setup: &LayerSetup,
        block: &mut Block,
        corner_px: IVec2,
        mask: Mask<S>,
        fill: Fill,
        mode: Blend,
    ) {
        let simd = mask.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                let mut pixels = BlockPixels::default();
                let pairs = mask::touched_pairs(mask);
                let color = self.read_fill(simd, setup, fill, corner_px, pairs, &mut pixels);
                let source = Source {
                    mode,
                    pixels: &pixels,
                    color,
                };
                self.blend_over_fragments(setup, block, corner_px, mask, &source);
            },
        );
    }

    /// Blends `source` over the part of each fragment that is under `mask`.
    #[inline(always)]
    fn blend_over_fragments<S: Simd>(
        &mut self,
        setup: &LayerSetup,
        block: &mut Block,
        corner_px: IVec2,
        mask: Mask<S>,
        source: &Source,
    ) {
        // Fragments that are split off are pushed past the end of this range.
        for index in 0..block.fragments.len() {
            let samples = mask::load(mask.simd, block.fragments[index].mask);
            let inside = samples & mask;
            if mask::is_empty(inside) {
                continue;
            }

            let mut backdrop = block.fragments[index];
            if let Fill::Deferred(polygon) = backdrop.fill {
                backdrop.fill = self.shade_now(setup, polygon, corner_px, samples);
            }

            let outside = samples & !mask;
            if !mask::is_empty(outside) {
                block.fragments.push(Fragment {
                    mask: outside.to_array(),
                    ..backdrop
                });
                // Blending changes stored pixels in place, so each part needs its own.
                if let Fill::Stored(shared) = backdrop.fill {
                    backdrop.fill = self.store(self.stored[shared as usize]);
                }
            }

            block.fragments[index] = Fragment {
                mask: inside.to_array(),
                fill: self.blended(source, backdrop.fill, inside),
                ..backdrop
            };
        }
    }

    /// The colours of a polygon at some samples, as a fill that is not deferred.
    #[inline(always)]
    fn shade_now<S: Simd>(
        &mut self,
        setup: &LayerSetup,
        polygon: u32,
        corner_px: IVec2,
        mask: Mask<S>,
    ) -> Fill {
        let pairs = mask::touched_pairs(mask);
        let mut pixels = BlockPixels::default();
        match shade(
            mask.simd,
            setup,
            polygon,
            &self.light,
            corner_px,
            pairs,
            &mut pixels,
        ) {
            Some(color) => Fill::Color(color),
            None => self.store(pixels),
        }
    }

    /// The fill that shows `source` over `backdrop`, which must not be deferred, within `mask`.
    #[inline(always)]
    fn blended<S: Simd>(&mut self, source: &Source, backdrop: Fill, mask: Mask<S>) -> Fill {
        let simd = mask.simd;
        let fill = match (source.color, backdrop) {
            (Some(over), Fill::Color(under)) => {
                let over = u32x16::splat(simd, over);
                return Fill::Color(blend(source.mode, over, u32x16::splat(simd, under))[0]);
            }
            (None, Fill::Color(under)) => self.store(BlockPixels::solid(under)),
            _ => backdrop,
        };

        if let Fill::Stored(index) = fill {
            let pixels = &mut self.stored[index as usize];
            for pair in mask::touched_pairs(mask) {
                let over = source.pixels.load(simd, pair);
                pixels.store(pair, blend(source.mode, over, pixels.load(simd, pair)));
            }
        }
        fill
    }

    #[inline(always)]
    fn store(&mut self, pixels: BlockPixels) -> Fill {
        self.stored.push(pixels);
        Fill::Stored(self.stored.len() as u32 - 1)
    }
}

#[inline(always)]
fn is_one_color<S: Simd>(simd: S, pixels: &BlockPixels) -> bool {
    let mut differences = u32x16::splat(simd, 0);
    for pair in 0..ROW_PAIRS {
        differences |= pixels.load(simd, pair) ^ pixels.rows()[0][0];
    }
    differences.simd_eq(0).all_true()
}

#[cfg(test)]
mod tests {
    use crate::test_scenes::*;
    use glam::IVec2;
    use reelwright_draw::art::{Group, Node};
    use reelwright_draw::frame::TargetPlacement;
    use reelwright_draw::{ItemId, Material, TargetName};
    use reelwright_util::Srgba;

    const HALF_WHITE: Srgba = Srgba([255, 255, 255, 128]);

    #[test]
    fn a_translucent_shape_is_blended_over_each_colour_beneath_it() {
        let picture = draw_art(vec![
            stripe(0.0, 2.0, RED),
            stripe(2.0, 4.0, BLUE),
            stripe(1.0, 5.0, HALF_WHITE),
        ]);
        assert_eq!(pixel(&picture, 0, 0), [255, 0, 0, 255]);
        assert_eq!(pixel(&picture, 1, 0), [255, 128, 128, 255]);
        assert_eq!(pixel(&picture, 2, 0), [128, 128, 255, 255]);
        assert_eq!(pixel(&picture, 4, 0), [128; 4]);
    }

    #[test]
    fn overlapping_shapes_are_blended_twice_unless_their_group_is_faded_as_one() {
        let two = |color| vec![stripe(0.0, 4.0, color), stripe(0.0, 4.0, color)];
        assert_eq!(pixel(&draw_art(two(HALF_WHITE)), 1, 1), [192; 4]);

        let faded = Group {
            opacity: 0.5,
            ..Group::new(ItemId::named("group"), two(Srgba::WHITE))
        };
        assert_eq!(pixel(&draw_art(vec![Node::Group(faded)]), 1, 1), [128; 4]);
    }

    #[test]
    fn blending_over_part_of_a_gradient_leaves_the_rest_of_its_block() {
        let plain = draw_art(vec![grey_ramp()]);
        let covered = draw_art(vec![grey_ramp(), stripe(0.0, 2.0, HALF_WHITE)]);
        let twice = draw_art(vec![
            grey_ramp(),
            stripe(0.0, 4.0, HALF_WHITE),
            stripe(2.0, 4.0, HALF_WHITE),
        ]);
        assert_eq!(pixel(&covered, 3, 0), pixel(&plain, 3, 0));
        assert_ne!(pixel(&covered, 1, 0), pixel(&plain, 1, 0));
        assert_eq!(pixel(&twice, 1, 0), pixel(&covered, 1, 0));
    }

    #[test]
    fn a_half_transparent_card_hides_half_of_what_is_drawn_behind_it() {
        let card = Material::Card {
            target: TargetName::Page,
            placement: TargetPlacement {
                origin_px: IVec2::ZERO,
                texels_per_px: 1,
            },
        };
        let mut frame = art_frame(SIZE, vec![stripe(0.0, 4.0, HALF_WHITE)]);
        let view = view_frame(vec![wall(1.0, card), wall(2.0, unlit(BLUE))]);
        frame.passes.extend(view.passes);

        let picture = draw(&frame);
        assert_eq!(pixel(&picture, 1, 1), [128, 128, 255, 255]);
        assert_eq!(pixel(&picture, 20, 1), [0, 0, 255, 255]);
    }
}
