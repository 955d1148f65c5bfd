//! Converts a picture to Y′CbCr 4:2:0, which is what the encoders of H.264 and VP9 take.
//!
//! ffmpeg can do this, but takes many times as long, and has to be sent twice as many bytes. The
//! matrix is that of BT.709, in the "limited" range of levels. There is one sample of *chroma* (Cb
//! and Cr) for each 2×2 pixels. It is level with their left column and halfway between their rows,
//! which is where players expect it.

use fearless_simd::{Level, dispatch};
use reelwright_draw::Picture;
use reelwright_util::PremulRgba;

/// The weights of red, green and blue are fractions of `1 << WEIGHT_BITS`. Those of luma sum to
/// 219/255, and those of each chroma run from −112/255 to 112/255 and sum to 0.
const WEIGHT_BITS: u32 = 16;
const LUMA_WEIGHTS: [i32; 3] = [11966, 40254, 4064];
const CB_WEIGHTS: [i32; 3] = [-6596, -22188, 28784];
const CR_WEIGHTS: [i32; 3] = [28784, -26145, -2639];
/// The luma of black, and the chroma of any grey.
const BLACK_LUMA: i32 = 16;
const GREY_CHROMA: i32 = 128;
/// A chroma sample sums two rows of three pixels, whose middle one counts twice: 2³ in all.
const CHROMA_FILTER_BITS: u32 = 3;

/// Replaces the contents of `planes` with the picture's Y′, then its Cb, then its Cr.
pub(crate) fn convert(picture: &Picture, planes: &mut Vec<u8>) {
    let width = picture.size.width as usize;
    let chroma_width = width.div_ceil(2);
    let chroma_length = chroma_width * (picture.size.height as usize).div_ceil(2);
    planes.resize(picture.pixels.len() + 2 * chroma_length, 0);
    let (luma, chroma) = planes.split_at_mut(picture.pixels.len());
    let (cb, cr) = chroma.split_at_mut(chroma_length);

    let level = Level::new();
    let mut columns = vec![[0; 2]; 2 * chroma_width + 2];
    let row_pairs = picture
        .pixels
        .chunks(2 * width)
        .zip(luma.chunks_mut(2 * width));
    let chroma_rows = cb.chunks_mut(chroma_width).zip(cr.chunks_mut(chroma_width));
    for ((pixels, luma), (cb, cr)) in row_pairs.zip(chroma_rows) {
        // The compiler vectorises these loops, with whatever instructions the CPU has.
        dispatch!(level, _ => {
            write_luma(pixels, luma);
            // A last row that has no partner stands in for it too.
            sum_columns(&pixels[..width], &pixels[pixels.len() - width..], &mut columns);
            write_chroma(&columns, cb, cr);
        });
    }
}

#[inline(always)]
fn channels(PremulRgba(bytes): PremulRgba) -> [i32; 3] {
    let word = i32::from_le_bytes(bytes);
    [word & 0xff, word >> 8 & 0xff, word >> 16 & 0xff]
}

#[inline(always)]
fn weighted(weights: [i32; 3], [red, green, blue]: [i32; 3]) -> i32 {
    weights[0] * red + weights[1] * green + weights[2] * blue
}

/// Rounds a number with this many bits of fraction, and adds `zero_level` to it.
#[inline(always)]
fn level(number: i32, fraction_bits: u32, zero_level: i32) -> u8 {
    (((number + (1 << (fraction_bits - 1))) >> fraction_bits) + zero_level) as u8
}

#[inline(always)]
fn write_luma(pixels: &[PremulRgba], luma: &mut [u8]) {
    for (luma, &pixel) in luma.iter_mut().zip(pixels) {
        *luma = level(
            weighted(LUMA_WEIGHTS, channels(pixel)),
            WEIGHT_BITS,
            BLACK_LUMA,
        );
    }
}

/// Writes the Cb and the Cr of each column of two rows, summed. The first and the last column are
/// repeated beyond the ends, so a column's sums are one place further on than its number.
#[inline(always)]
fn sum_columns(upper: &[PremulRgba], lower: &[PremulRgba], columns: &mut [[i32; 2]]) {
    for ((sums, &upper), &lower) in columns[1..].iter_mut().zip(upper).zip(lower) {
        let [upper, lower] = [channels(upper), channels(lower)];
        let both = [
            upper[0] + lower[0],
            upper[1] + lower[1],
            upper[2] + lower[2],
        ];
        *sums = [weighted(CB_WEIGHTS, both), weighted(CR_WEIGHTS, both)];
    }
    columns[0] = columns[1];
    columns[upper.len() + 1] = columns[upper.len()];
}

#[inline(always)]
fn write_chroma(columns: &[[i32; 2]], cb: &mut [u8], cr: &mut [u8]) {
    let (pairs, _) = columns.as_chunks::<2>();
    let windows = pairs.iter().zip(&pairs[1..]);
    for ((cb, cr), ([left, middle], [right, _])) in cb.iter_mut().zip(cr).zip(windows) {
        let filtered = |chroma: usize| left[chroma] + 2 * middle[chroma] + right[chroma];
        *cb = level(filtered(0), WEIGHT_BITS + CHROMA_FILTER_BITS, GREY_CHROMA);
        *cr = level(filtered(1), WEIGHT_BITS + CHROMA_FILTER_BITS, GREY_CHROMA);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::{SizePx, Srgba};

    fn planes_of(width: u32, colors: &[u32]) -> Vec<u8> {
        let pixels = colors.iter().map(|&hex| Srgba::rgb(hex).premultiplied());
        let picture = Picture {
            size: SizePx::new(width, colors.len() as u32 / width),
            pixels: pixels.collect(),
        };
        let mut planes = Vec::new();
        convert(&picture, &mut planes);
        planes
    }

    #[test]
    fn colour_bars_have_their_standard_levels() {
        let bars = [
            (0xffffff, [235, 128, 128]),
            (0x000000, [16, 128, 128]),
            (0xff0000, [63, 102, 240]),
            (0x00ff00, [173, 42, 26]),
            (0x0000ff, [32, 240, 118]),
            (0xffff00, [219, 16, 138]),
        ];
        for (color, levels) in bars {
            assert_eq!(planes_of(1, &[color]), levels, "{color:06x}");
        }
    }

    #[test]
    fn chroma_is_centred_on_the_even_columns() {
        // Blue adds 112 to Cb. A sample takes half of its own column, and a quarter of each beside.
        let cb_of = |colors: &[u32]| planes_of(5, colors)[5..8].to_vec();
        assert_eq!(cb_of(&[0, 0, 0xff, 0, 0]), [128, 184, 128]);
        assert_eq!(cb_of(&[0, 0xff, 0, 0, 0]), [156, 156, 128]);
        assert_eq!(cb_of(&[0, 0, 0, 0, 0xff]), [128, 128, 212]);
    }

    #[test]
    fn chroma_is_the_mean_of_two_rows() {
        assert_eq!(
            planes_of(1, &[0xff, 0, 0xff]),
            [32, 16, 32, 184, 240, 123, 118]
        );
    }
}
