//! Coverage masks: sets of the samples in one block of 8×8 pixels.
//!
//! A block has 32 horizontal lines of 8 samples, four lines to each row of pixels. That is 256
//! samples, so a mask fills a 256-bit vector. It has a byte for each line from the top, and the lowest
//! bit of that byte is the leftmost column.

use crate::grid::{BLOCK_LINES, BLOCK_PX, LINES_PER_PX, ROW_PAIRS};
use crate::pixel::lane_columns;
use fearless_simd::prelude::*;
use fearless_simd::{i8x32, i32x16, u8x32, u16x32, u32x8, u32x16, u64x4};
use std::ops::Range;

/// A mask in a vector register.
pub(crate) type Mask<S> = u8x32<S>;

/// A mask in memory, whose type does not depend on the instruction set.
pub(crate) type StoredMask = [u8; BLOCK_LINES];

pub(crate) const ALL_SAMPLES: StoredMask = [u8::MAX; BLOCK_LINES];

/// Entry `n` is the byte for columns `n` and up, so entry 8 is empty. A byte shuffle looks only
/// within its own 16-byte half of a vector, so the table is in both halves.
const FROM_COLUMN_TABLE: [u8; 32] = {
    let mut table = [0; 32];
    let mut column = 0;
    while column < BLOCK_PX {
        table[column] = u8::MAX << column;
        table[16 + column] = u8::MAX << column;
        column += 1;
    }
    table
};

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, mask: StoredMask) -> Mask<S> {
    u8x32::simd_from(simd, mask)
}

#[inline(always)]
pub(crate) fn is_empty<S: Simd>(mask: Mask<S>) -> bool {
    mask.simd_eq(0).all_true()
}

/// The row pairs from the first that has a sample in `mask` to the last that has one.
#[inline(always)]
pub(crate) fn touched_pairs<S: Simd>(mask: Mask<S>) -> Range<usize> {
    // A row pair's eight lines make one 64-bit lane.
    let pair_bits = mask.bitcast::<u64x4<S>>().simd_ne(0).to_bitmask();
    let first = (pair_bits.trailing_zeros() as usize).min(ROW_PAIRS);
    let end = (u64::BITS - pair_bits.leading_zeros()) as usize;
    first..end.min(ROW_PAIRS)
}

/// The numbers of a block's lines.
#[inline(always)]
pub(crate) fn line_indices<S: Simd>(simd: S) -> u8x32<S> {
    u8x32::simd_from(simd, std::array::from_fn(|line| line as u8))
}

/// Packs a column number for each of a block's lines into bytes, clamping it to 0..=127.
#[inline(always)]
pub(crate) fn columns_as_bytes<S: Simd>([upper, lower]: [i32x16<S>; 2]) -> u8x32<S> {
    let (upper, lower) = upper.saturating_narrow(lower).split();
    let bytes: i8x32<S> = upper.saturating_narrow(lower);
    bytes.max(0).bitcast()
}

/// Given a column for each line, the samples in that column and to the right of it.
#[inline(always)]
pub(crate) fn from_columns<S: Simd>(first_columns: u8x32<S>) -> Mask<S> {
    let table = u8x32::simd_from(first_columns.simd, FROM_COLUMN_TABLE);
    table.swizzle_dyn_within_blocks(first_columns.min(BLOCK_PX as u8))
}

/// How many samples of a mask each pixel of a row pair has.
///
/// Each pixel's count fills two 16-bit lanes, so that it can multiply two channels at once.
#[inline(always)]
pub(crate) fn sample_counts<S: Simd>(simd: S, mask: &StoredMask, pair: usize) -> u16x32<S> {
    const LOWEST_BIT_OF_EACH_BYTE: u32 = 0x0101_0101;

    let (rows, _) = mask.as_chunks::<LINES_PER_PX>();
    let upper = u32x8::splat(simd, u32::from_le_bytes(rows[2 * pair]));
    let lower = u32x8::splat(simd, u32::from_le_bytes(rows[2 * pair + 1]));
    // Shifting each lane by its column brings that pixel's samples to the bottom of the four bytes.
    let columns = lane_columns(simd).bitcast::<u32x16<S>>();
    let samples = (upper.combine(lower) >> columns) & LOWEST_BIT_OF_EACH_BYTE;
    // Adding the lane's halves to each other leaves the same two sums of two in each half.
    let sums = (samples + (samples << 16 | samples >> 16)).bitcast::<u16x32<S>>();
    (sums + (sums << 8)) >> 8
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};

    fn pairs_with_lines(lines: &[usize]) -> Range<usize> {
        let mut mask = StoredMask::default();
        for &line in lines {
            mask[line] = 1;
        }
        dispatch!(Level::new(), simd => touched_pairs(load(simd, mask)))
    }

    #[test]
    fn touched_pairs_run_from_the_first_line_to_the_last() {
        assert_eq!(pairs_with_lines(&[9, 20]), 1..3);
        assert_eq!(pairs_with_lines(&[0, 31]), 0..4);
        assert!(pairs_with_lines(&[]).is_empty());
    }

    #[test]
    fn columns_outside_the_block_give_full_or_empty_lines() {
        let mask = dispatch!(Level::new(), simd => {
            let columns = i32x16::from_fn(simd, |line| [-70_000, -1, 0, 1, 7, 8, 200, 70_000][line % 8]);
            from_columns(columns_as_bytes([columns; 2])).to_array()
        });
        for lines in mask.chunks(8) {
            assert_eq!(lines, [0xff, 0xff, 0xff, 0xfe, 0x80, 0, 0, 0]);
        }
    }

    #[test]
    fn samples_are_counted_for_each_pixel() {
        let mut mask = StoredMask::default();
        mask[12..16].copy_from_slice(&[0b0001, 0b0011, 0b0111, 0b1111]);
        let counts = dispatch!(Level::new(), simd => sample_counts(simd, &mask, 1).to_array());
        assert_eq!(counts[..16], [0; 16]);
        assert_eq!(counts[16..26], [4, 4, 3, 3, 2, 2, 1, 1, 0, 0]);
    }
}
