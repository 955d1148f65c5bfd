//! Applies the post effects to a finished picture, one row at a time: the colour grade, then the
//! vignette, then film grain. Their formulas are in the `style` crate. Alpha is never changed.

use crate::pixel::{ALPHA, ALPHA_BITS, PackedRgba, channel, lane_indices, packed, round_to_byte};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};
use reelwright_draw::frame::Grain;
use reelwright_draw::{Picture, Post};
use reelwright_style::{grade, post};
use reelwright_util::{PremulRgba, SizePx};

/// The number of pixels in a vector.
const LANES: usize = 8;

/// Applies `effects` to `row`, which is row `y` of a picture of this size.
#[inline(always)]
pub(crate) fn apply_to_row<S: Simd>(
    simd: S,
    effects: &Post,
    size: SizePx,
    y: usize,
    row: &mut [PackedRgba],
) {
    if let Some(table) = &effects.grade {
        apply_grade(table.picture(), row);
    }

    // The last few pixels are padded to a whole vector, so that they go through the same code.
    let (vectors, remainder) = row.as_chunks_mut::<LANES>();
    let remainder_x = LANES * vectors.len();
    let mut padded = [[0; LANES]];
    padded[0][..remainder.len()].copy_from_slice(remainder);

    let vignette = RowVignette::new(effects.vignette, size, y);
    for (vectors, first_x) in [(vectors, 0), (&mut padded[..], remainder_x)] {
        let columns = lane_indices(simd) + first_x as i32;
        match effects.grain {
            None => apply_vignette(&vignette, columns, vectors),
            Some(grain) => apply_vignette_and_grain(&vignette, grain, columns, y, vectors),
        }
    }
    remainder.copy_from_slice(&padded[0][..remainder.len()]);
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

/// The vignette along one row. Positions are fractions of the picture's size, from its centre.
struct RowVignette {
    strength: f32,
    x_per_column: f32,
    y: f32,
}

impl RowVignette {
    #[inline(always)]
    fn new(strength: f32, size: SizePx, row: usize) -> RowVignette {
        RowVignette {
            strength,
            x_per_column: 1.0 / size.width as f32,
            y: (row as f32 + 0.5) * (1.0 / size.height as f32) - 0.5,
        }
    }

    /// What the pixels in these columns are multiplied by.
    #[inline(always)]
    fn factors<S: Simd>(&self, columns: i32x8<S>) -> f32x8<S> {
        let x = (columns.to_float::<f32x8<S>>() + 0.5) * self.x_per_column - 0.5;
        post::vignette(self.strength, x, self.y)
    }
}

/// Applies the vignette alone. `columns` are those of the first vector of pixels.
#[inline(always)]
fn apply_vignette<S: Simd>(
    vignette: &RowVignette,
    mut columns: i32x8<S>,
    vectors: &mut [[PackedRgba; LANES]],
) {
    for vector in vectors {
        let pixels = u32x8::simd_from(columns.simd, *vector);
        let factors = vignette.factors(columns);

        // A vignette only darkens, so the result needs no clamping.
        let mut result = pixels & ALPHA_BITS;
        for index in 0..ALPHA {
            result |= round_to_byte(channel(pixels, index) * factors) << (8 * index);
        }
        result.store_array(vector);
        columns += LANES as i32;
    }
}

/// Applies both effects to a part of row `y`. `columns` are those of the first vector of pixels.
#[inline(always)]
fn apply_vignette_and_grain<S: Simd>(
    vignette: &RowVignette,
    grain: Grain,
    mut columns: i32x8<S>,
    y: usize,
    vectors: &mut [[PackedRgba; LANES]],
) {
    let cell_y = y as u32 >> grain.cell_shift;
    for vector in vectors {
        let pixels = u32x8::simd_from(columns.simd, *vector);
        let alpha = channel(pixels, ALPHA);
        let factors = vignette.factors(columns);

        let cells_x = columns.bitcast::<u32x8<S>>() >> grain.cell_shift;
        let random_bits = post::grain_bits(cells_x, cell_y, grain.seed.0);
        let noise = post::grain(grain.amount, random_bits.bitcast::<i32x8<S>>().to_float());

        let mut result = pixels & ALPHA_BITS;
        for index in 0..ALPHA {
            let value = post::channel(channel(pixels, index), alpha, factors, noise);
            result |= round_to_byte(value) << (8 * index);
        }
        result.store_array(vector);
        columns += LANES as i32;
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
        dispatch!(Level::new(), simd => apply_to_row(simd, &effects, size, 0, &mut row));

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
        // Each is 200 × (1 − 2x²). Ten pixels fill one vector and a part of another.
        let expected = [119, 151, 175, 191, 199, 199, 191, 175, 151, 119];
        assert_eq!(finished(GREY, 10, 1.0, None), expected);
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
