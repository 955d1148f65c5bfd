//! Applies the post effects to a finished picture, one row at a time: the colour grade, then the
//! vignette, then film grain. Their formulas are in the `style` crate. Alpha is never changed.

use crate::grid::LANES;
use crate::pixel::{ALPHA, ALPHA_BITS, PackedRgba, channel, lane_indices, packed, round_to_byte};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use reelwright_draw::frame::Grain;
use reelwright_draw::{Picture, Post};
use reelwright_style::{grade, post};
use reelwright_util::{PremulRgba, SizePx};

/// Applies `effects` to row `y` of a picture of this size. The pixels are read from `source` if
/// there is one, and otherwise from `row` itself.
#[inline(always)]
pub(crate) fn apply_to_row<S: Simd>(
    simd: S,
    effects: &Post,
    size: SizePx,
    y: usize,
    mut source: Option<&[PackedRgba]>,
    row: &mut [PackedRgba],
) {
    if let Some(table) = &effects.grade {
        if let Some(source) = source.take() {
            row.copy_from_slice(source);
        }
        apply_grade(table.picture(), row);
    }

    let effects = RowEffects::new(effects, size, y);
    let remainder_x = row.len() - row.len() % LANES;
    let remainder_length = row.len() - remainder_x;
    let (vectors, _) = row.as_chunks_mut::<LANES>();
    let sources = source.map(|source| source.as_chunks::<LANES>().0);
    for (index, vector) in vectors.iter_mut().enumerate() {
        // Reading new memory before writing it would have the system map each page twice.
        let pixels = match sources {
            Some(sources) => sources[index],
            None => *vector,
        };
        effects
            .applied(simd, index * LANES, pixels)
            .store_array(vector);
    }

    // The last few pixels are padded to a whole vector, so that they go through the same code.
    if remainder_length > 0 {
        let mut padded = [0; LANES];
        padded[..remainder_length].copy_from_slice(&source.unwrap_or(row)[remainder_x..]);
        let finished = effects.applied(simd, remainder_x, padded).to_array();
        row[remainder_x..].copy_from_slice(&finished[..remainder_length]);
    }
}

/// Looks each pixel up in a colour grade's look-up table (LUT).
fn apply_grade(table: &Picture, row: &mut [PackedRgba]) {
    // Most pixels of a cartoon equal the pixel to their left, so the last look-up is memoised. A
    // transparent pixel is graded to itself, which gives the first input and output.
    let mut last_input = 0;
    let mut last_output = 0;
    for pixel in row {
        if *pixel != last_input {
            last_input = *pixel;
            last_output = packed(grade::graded(table, PremulRgba(pixel.to_le_bytes())));
        }
        *pixel = last_output;
    }
}

/// The vignette and the grain along one row.
struct RowEffects {
    vignette: f32,
    grain: Option<Grain>,
    row: u32,
    /// These two are fractions of the picture's size, and `y` is from its centre.
    x_per_column: f32,
    y: f32,
}

impl RowEffects {
    #[inline(always)]
    fn new(effects: &Post, size: SizePx, row: usize) -> RowEffects {
        RowEffects {
            vignette: effects.vignette,
            grain: effects.grain,
            row: row as u32,
            x_per_column: 1.0 / size.width as f32,
            y: (row as f32 + 0.5) * (1.0 / size.height as f32) - 0.5,
        }
    }

    /// Some neighbouring pixels, after both effects.
    #[inline(always)]
    fn applied<S: Simd>(
        &self,
        simd: S,
        first_column: usize,
        pixels: [PackedRgba; LANES],
    ) -> u32x16<S> {
        let pixels = u32x16::simd_from(simd, pixels);
        let columns = lane_indices(simd) + first_column as i32;
        let x = (columns.to_float::<f32x16<S>>() + 0.5) * self.x_per_column - 0.5;
        let factors = post::vignette(self.vignette, x, self.y);
        let mut result = pixels & ALPHA_BITS;

        let Some(grain) = self.grain else {
            // A vignette only darkens, so the result needs no clamping.
            for index in 0..ALPHA {
                result |= round_to_byte(channel(pixels, index) * factors) << (8 * index);
            }
            return result;
        };

        let alpha = channel(pixels, ALPHA);
        let cells_x = columns.bitcast::<u32x16<S>>() >> grain.cell_shift;
        let random_bits = post::grain_bits(cells_x, self.row >> grain.cell_shift, grain.seed.0);
        let noise = post::grain(grain.amount, random_bits.bitcast::<i32x16<S>>().to_float());
        for index in 0..ALPHA {
            let value = post::channel(channel(pixels, index), alpha, factors, noise);
            result |= round_to_byte(value) << (8 * index);
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};
    use reelwright_util::Seed;

    const GREY: PackedRgba = 0xff_c8_c8_c8;

    /// The first channel of a picture that is one row of a colour, after these effects.
    fn finished(color: PackedRgba, width: u32, vignette: f32, grain: Option<Grain>) -> Vec<u8> {
        let effects = Post {
            grade: None,
            vignette,
            grain,
        };
        let size = SizePx::new(width, 1);
        let mut row = vec![color; width as usize];
        dispatch!(Level::new(), simd => apply_to_row(simd, &effects, size, 0, None, &mut row));

        assert!(row.iter().all(|pixel| (pixel ^ color) & ALPHA_BITS == 0));
        row.into_iter().map(|pixel| pixel as u8).collect()
    }

    fn grain(cell_shift: u32) -> Option<Grain> {
        Some(Grain {
            amount: 0.2,
            cell_shift,
            seed: Seed(1),
        })
    }

    #[test]
    fn a_vignette_darkens_with_the_square_of_the_distance_from_the_centre() {
        // Each is 200 × (1 − 2x²). Thirty pixels fill one vector and a part of another.
        let every_third = finished(GREY, 30, 1.0, None).into_iter().skip(1).step_by(3);
        assert!(every_third.eq([119, 151, 175, 191, 199, 199, 191, 175, 151, 119]));
    }

    #[test]
    fn grain_stays_within_its_amount_and_fills_its_cells() {
        let levels = finished(GREY, 100, 0.0, grain(1));
        assert!(levels.iter().all(|level| level.abs_diff(200) <= 26));
        assert!(levels.iter().any(|level| level.abs_diff(200) > 13));
        assert!(levels.chunks(2).all(|cell| cell[0] == cell[1]));
    }

    #[test]
    fn a_transparent_pixel_takes_no_grain() {
        assert_eq!(finished(0, 9, 0.5, grain(0)), [0; 9]);
    }
}
