//! What a block of 8×8 pixels shows while its tile is being drawn.
//!
//! A block has no colour buffer or depth buffer for its 256 samples. It is a short list of
//! *fragments*, each of which is a mask of samples with one depth plane and one source of colour.
//! Most blocks show only one or two polygons, so this is far less to read and write.
//!
//! Depth is reversed: 0 is infinitely far, and greater is nearer.

use crate::block_plane::BlockPlane;
use crate::mask::{self, ALL_SAMPLES, Mask, StoredMask};
use crate::pixel::PackedRgba;
use fearless_simd::prelude::*;
use fearless_simd::u8x32;

/// Where a fragment's colours come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fill {
    Color(PackedRgba),
    /// The polygon with this index. Shading it is put off until its colours are needed, by when it
    /// may be hidden.
    Deferred(u32),
    /// The block of pixels that the tile's compositor stores under this index. No other fragment
    /// has the same index, so the pixels can be changed in place.
    Stored(u32),
}

/// Some of a block's samples, and what they show. It is aligned to fill one cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Fragment {
    pub mask: StoredMask,
    pub depth: BlockPlane,
    /// A lower bound on the depth of the fragment's samples.
    pub min_depth: f32,
    pub fill: Fill,
}

impl Fragment {
    /// A fragment that is infinitely far away.
    #[inline(always)]
    fn without_depth(mask: StoredMask, fill: Fill) -> Fragment {
        Fragment {
            mask,
            depth: BlockPlane::default(),
            min_depth: 0.0,
            fill,
        }
    }
}

/// The fragments and the clips of one block.
#[derive(Clone, Default)]
pub(crate) struct Block {
    /// Every sample is in exactly one fragment.
    pub fragments: Vec<Fragment>,
    /// The clip stack: the samples that are inside one clip path, those inside two nested clip
    /// paths, and so on.
    clips: Vec<StoredMask>,
}

impl Block {
    /// Leaves nothing in the block but a background.
    #[inline(always)]
    pub fn clear(&mut self, background: PackedRgba) {
        let background = Fragment::without_depth(ALL_SAMPLES, Fill::Color(background));
        self.fragments.clear();
        self.fragments.push(background);
        self.clips.clear();
    }

    /// The samples of `mask` at which `depth` is at least as near as what is already there.
    #[inline(always)]
    pub fn depth_test<S: Simd>(&self, mask: Mask<S>, depth: BlockPlane) -> Mask<S> {
        let simd = mask.simd;
        let mut passed = u8x32::splat(simd, 0);
        for fragment in &self.fragments {
            let overlap = mask & mask::load(simd, fragment.mask);
            if !mask::is_empty(overlap) {
                passed |= overlap & depth.samples_at_least(simd, fragment.depth);
            }
        }
        passed
    }

    /// Adds `new`, and removes its samples from the other fragments. Returns the block's new
    /// minimum depth.
    #[inline(always)]
    pub fn cover<S: Simd>(&mut self, simd: S, new: Fragment) -> f32 {
        let uncovered = !mask::load(simd, new.mask);
        let mut min_depth = new.min_depth;

        let mut index = 0;
        while let Some(fragment) = self.fragments.get_mut(index) {
            let remaining = mask::load(simd, fragment.mask) & uncovered;
            if mask::is_empty(remaining) {
                self.fragments.swap_remove(index);
            } else {
                remaining.store_array(&mut fragment.mask);
                if fragment.min_depth < min_depth {
                    min_depth = fragment.min_depth;
                }
                index += 1;
            }
        }

        self.fragments.push(new);
        min_depth
    }

    /// As [`Block::cover`], in a layer that has no depth. There, all the samples of one colour can
    /// be one fragment, which keeps the list short.
    #[inline(always)]
    pub fn cover_without_depth<S: Simd>(&mut self, mut mask: Mask<S>, fill: Fill) {
        let simd = mask.simd;
        if let Some(alike) = self.fragments.iter().find(|other| other.fill == fill) {
            mask |= mask::load(simd, alike.mask);
        }
        self.cover(simd, Fragment::without_depth(mask.to_array(), fill));
    }

    /// Writes the depth of `new` to the samples in its mask, and keeps their colours. Returns the
    /// block's new minimum depth.
    ///
    /// Each fragment must be wholly inside `new` or wholly outside it, as it is after blending.
    #[inline(always)]
    pub fn write_depth<S: Simd>(&mut self, simd: S, new: Fragment) -> f32 {
        for fragment in &mut self.fragments {
            if !mask::is_empty(mask::load(simd, fragment.mask) & mask::load(simd, new.mask)) {
                fragment.depth = new.depth;
                fragment.min_depth = new.min_depth;
            }
        }
        let min_depths = self.fragments.iter().map(|fragment| fragment.min_depth);
        min_depths.fold(1.0, f32::min)
    }

    /// The samples of `mask` that are inside `clip_level` nested clips.
    #[inline(always)]
    pub fn clipped<S: Simd>(&self, mask: Mask<S>, clip_level: u8) -> Mask<S> {
        let Some(index) = usize::from(clip_level).checked_sub(1) else {
            return mask;
        };
        // A clip that does not touch this block has no entry.
        let inside = self.clips.get(index).copied().unwrap_or_default();
        mask & mask::load(mask.simd, inside)
    }

    /// Adds the samples of `mask` to the clip that is nested within `clip_level` others.
    #[inline(always)]
    pub fn enter_clip<S: Simd>(&mut self, mask: Mask<S>, clip_level: u8) {
        let index = usize::from(clip_level);
        let clip_count = self.clips.len().max(index + 1);
        self.clips.resize(clip_count, StoredMask::default());

        let inside = mask | mask::load(mask.simd, self.clips[index]);
        inside.store_array(&mut self.clips[index]);
    }

    /// Pops the innermost of `clip_level` clips.
    #[inline(always)]
    pub fn leave_clip(&mut self, clip_level: u8) {
        let outer_count = usize::from(clip_level).saturating_sub(1);
        self.clips.truncate(outer_count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};

    const LEFT_HALF: StoredMask = [0x0f; 32];
    const RIGHT_HALF: StoredMask = [0xf0; 32];

    fn empty_block() -> Block {
        let mut block = Block::default();
        block.clear(0);
        block
    }

    fn at_depth(mask: StoredMask, depth: f32) -> Fragment {
        Fragment {
            mask,
            depth: BlockPlane {
                at_corner: depth,
                ..BlockPlane::default()
            },
            min_depth: depth,
            fill: Fill::Color(1),
        }
    }

    #[test]
    fn the_background_is_dropped_once_it_is_wholly_covered() {
        let mut block = empty_block();
        dispatch!(Level::new(), simd => {
            assert_eq!(block.cover(simd, at_depth(LEFT_HALF, 0.5)), 0.0);
            assert_eq!(block.cover(simd, at_depth(RIGHT_HALF, 0.25)), 0.25);
        });
        assert_eq!(block.fragments.len(), 2);
    }

    #[test]
    fn the_depth_test_fails_only_behind_a_nearer_fragment() {
        let mut block = empty_block();
        let behind = at_depth(ALL_SAMPLES, 0.25);
        let passed = dispatch!(Level::new(), simd => {
            block.cover(simd, at_depth(LEFT_HALF, 0.5));
            block.depth_test(mask::load(simd, behind.mask), behind.depth).to_array()
        });
        assert_eq!(passed, RIGHT_HALF);
    }

    #[test]
    fn without_depth_fragments_of_one_colour_merge() {
        let mut block = empty_block();
        dispatch!(Level::new(), simd => {
            block.cover_without_depth(mask::load(simd, LEFT_HALF), Fill::Color(1));
            block.cover_without_depth(mask::load(simd, RIGHT_HALF), Fill::Color(1));
        });
        assert_eq!(block.fragments.len(), 1);
    }

    #[test]
    fn a_clip_limits_its_own_level_until_it_is_left() {
        let mut block = empty_block();
        dispatch!(Level::new(), simd => {
            let all = mask::load(simd, ALL_SAMPLES);
            block.enter_clip(mask::load(simd, LEFT_HALF), 0);
            assert_eq!(block.clipped(all, 0).to_array(), ALL_SAMPLES);
            assert_eq!(block.clipped(all, 1).to_array(), LEFT_HALF);

            block.leave_clip(1);
            assert!(mask::is_empty(block.clipped(all, 1)));
        });
    }
}
