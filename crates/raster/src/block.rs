//! A block of 8×8 pixels, as the few pieces of polygon that show in it.

use crate::mask::{BLOCK_PX, LocalPlane, Mask, StoredMask, WHOLE, is_empty};
use fearless_simd::prelude::*;
use fearless_simd::u8x32;

/// A premultiplied colour, with red in its low byte.
pub(crate) type Word = u32;
/// A colour for each of a block's pixels.
pub(crate) type Patch = [[Word; BLOCK_PX]; BLOCK_PX];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fill {
    Color(Word),
    /// The polygon with this number, which is shaded only if it still shows when its colours are wanted.
    Unshaded(u32),
    /// The tile's patch with this number. No other piece has it.
    Patch(u32),
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Piece {
    pub mask: StoredMask,
    pub depth: LocalPlane,
    /// None of its samples is further off than this.
    pub furthest: f32,
    pub fill: Fill,
}

impl Piece {
    /// One that is infinitely far off.
    #[inline(always)]
    pub fn backmost(mask: StoredMask, fill: Fill) -> Piece {
        Piece {
            mask,
            depth: LocalPlane::default(),
            furthest: 0.0,
            fill,
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Block {
    /// Every sample is in exactly one of these.
    pub pieces: Vec<Piece>,
    /// The samples inside one clip, inside two, and so on.
    clips: Vec<StoredMask>,
}

impl Block {
    #[inline(always)]
    pub fn clear(&mut self, background: Word) {
        self.pieces.clear();
        self.pieces
            .push(Piece::backmost(WHOLE, Fill::Color(background)));
        self.clips.clear();
    }

    /// The samples of `mask` at which `depth` is at least as near as what is there.
    #[inline(always)]
    pub fn in_front<S: Simd>(&self, mask: Mask<S>, depth: LocalPlane) -> Mask<S> {
        let mut won = u8x32::splat(mask.simd, 0);
        for piece in &self.pieces {
            let contested = mask & u8x32::simd_from(mask.simd, piece.mask);
            if !is_empty(contested) {
                won |= contested & depth.at_least(mask.simd, piece.depth);
            }
        }
        won
    }

    /// Puts `new` in place of what its samples had, and gives the furthest depth that is left.
    #[inline(always)]
    pub fn cover<S: Simd>(&mut self, simd: S, new: Piece) -> f32 {
        let (others, mut furthest, mut index) =
            (!u8x32::simd_from(simd, new.mask), new.furthest, 0);
        while let Some(piece) = self.pieces.get_mut(index) {
            let left = u8x32::simd_from(simd, piece.mask) & others;
            if is_empty(left) {
                self.pieces.swap_remove(index);
            } else {
                left.store_array(&mut piece.mask);
                furthest = if piece.furthest < furthest {
                    piece.furthest
                } else {
                    furthest
                };
                index += 1;
            }
        }
        self.pieces.push(new);
        furthest
    }

    /// Gives the depth of `new`, and not its fill, to the pieces that lie within it. None may lie partly within.
    #[inline(always)]
    pub fn move_to_depth<S: Simd>(&mut self, simd: S, new: Piece) -> f32 {
        for piece in &mut self.pieces {
            if !is_empty(u8x32::simd_from(simd, piece.mask) & u8x32::simd_from(simd, new.mask)) {
                (piece.depth, piece.furthest) = (new.depth, new.furthest);
            }
        }
        self.pieces
            .iter()
            .map(|piece| piece.furthest)
            .fold(1.0, f32::min)
    }

    /// As `cover`, where there is no depth, so that all of one colour can be one piece.
    #[inline(always)]
    pub fn cover_flat<S: Simd>(&mut self, mut mask: Mask<S>, fill: Fill) {
        if let Some(like) = self.pieces.iter().find(|piece| piece.fill == fill) {
            mask |= u8x32::simd_from(mask.simd, like.mask);
        }
        self.cover(mask.simd, Piece::backmost(mask.to_array(), fill));
    }

    /// The samples of `mask` that are inside this many clips.
    #[inline(always)]
    pub fn clipped<S: Simd>(&self, mask: Mask<S>, level: u8) -> Mask<S> {
        let Some(index) = usize::from(level).checked_sub(1) else {
            return mask;
        };
        mask & u8x32::simd_from(
            mask.simd,
            self.clips.get(index).copied().unwrap_or_default(),
        )
    }

    /// Takes samples that are inside `level` clips into one more.
    #[inline(always)]
    pub fn enter<S: Simd>(&mut self, mask: Mask<S>, level: u8) {
        let index = usize::from(level);
        self.clips
            .resize(self.clips.len().max(index + 1), StoredMask::default());
        (mask | u8x32::simd_from(mask.simd, self.clips[index])).store_array(&mut self.clips[index]);
    }

    /// Takes all samples out of the innermost of `level` clips.
    #[inline(always)]
    pub fn leave(&mut self, level: u8) {
        self.clips.truncate(usize::from(level).saturating_sub(1));
    }
}
