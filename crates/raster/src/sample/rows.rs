//! Loads whole pixels of a picture into a vector, with no interpolation.
//!
//! A *row* here is eight neighbouring pixels, of which the first is in column `x` and row `y`, and
//! a *row pair* is that and the row below. It may lie partly or wholly outside the picture.

use crate::grid::BLOCK_PX;
use crate::pixel::{PackedRgba, packed};
use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u32x8, u32x16};
use glam::{IVec2, IVec4};
use reelwright_draw::Picture;
use reelwright_draw::frame::TargetPlacement;
use reelwright_util::PremulRgba;

/// A row pair of a picture that is transparent outside its edges.
#[inline(always)]
pub(crate) fn read_rows<S: Simd>(simd: S, picture: &Picture, x: i32, y: i32) -> u32x16<S> {
    combined(simd, load(picture, 1, x, y), load(picture, 1, x, y + 1))
}

/// A row pair of a picture, with coordinates clamped to its edges.
#[inline(always)]
pub(crate) fn read_clamped<S: Simd>(simd: S, picture: &Picture, x: i32, y: i32) -> u32x16<S> {
    combined(
        simd,
        load_clamped(picture, x, y),
        load_clamped(picture, x, y + 1),
    )
}

/// A row pair of the layer that `picture` is placed on. It is transparent outside the picture.
#[inline(always)]
pub(crate) fn read_placed<S: Simd>(
    simd: S,
    picture: &Picture,
    placement: TargetPlacement,
    x: i32,
    y: i32,
) -> u32x16<S> {
    let start = IVec2::new(x, y) - placement.origin_px;
    let upper = load(picture, placement.texels_per_px, start.x, start.y);
    let lower = load(picture, placement.texels_per_px, start.x, start.y + 1);
    combined(simd, upper, lower)
}

/// Any sixteen pixels, each given by its index `y × width + x`.
#[inline(always)]
pub(crate) fn gather<S: Simd>(picture: &Picture, indices: i32x16<S>) -> u32x16<S> {
    let pixels: &[PackedRgba] = bytemuck::cast_slice(&picture.pixels);
    let mut gathered = indices.bitcast::<u32x16<S>>().to_array();
    for lane in &mut gathered {
        *lane = pixels[*lane as usize];
    }
    u32x16::simd_from(indices.simd, gathered)
}

type Row = [PackedRgba; BLOCK_PX];

#[inline(always)]
fn combined<S: Simd>(simd: S, upper: Row, lower: Row) -> u32x16<S> {
    u32x8::simd_from(simd, upper).combine(u32x8::simd_from(simd, lower))
}

#[inline(always)]
fn load_clamped(picture: &Picture, x: i32, y: i32) -> Row {
    if holds_columns_from(picture, x) {
        load(picture, 1, x, y.clamp(0, picture.size.height as i32 - 1))
    } else {
        std::array::from_fn(|lane| packed(picture.pixel_clamped(x + lane as i32, y)))
    }
}

/// Whether the eight columns from `x` on are all inside the picture.
#[inline(always)]
fn holds_columns_from(picture: &Picture, x: i32) -> bool {
    (0..=picture.size.width as i32 - BLOCK_PX as i32).contains(&x)
}

/// A row of a picture that is scaled down by `texels_per_px`. Most rows are one plain load.
#[inline(always)]
fn load(picture: &Picture, texels_per_px: u32, x: i32, y: i32) -> Row {
    let holds_row = (0..picture.size.height as i32).contains(&y);
    if texels_per_px == 1 && holds_columns_from(picture, x) && holds_row {
        let start = (y * picture.size.width as i32 + x) as usize;
        let pixels: &[PackedRgba] = bytemuck::cast_slice(&picture.pixels[start..]);
        return pixels.first_chunk().copied().unwrap_or_default();
    }
    load_pixel_by_pixel(picture, texels_per_px as i32, x, y)
}

/// The slow path of [`load`], for a row that is scaled down or is not wholly inside the picture.
fn load_pixel_by_pixel(picture: &Picture, scale: i32, x: i32, y: i32) -> Row {
    let columns = 0..picture.size.width as i32 / scale;
    let rows = 0..picture.size.height as i32 / scale;
    std::array::from_fn(|lane| {
        let x = x + lane as i32;
        if columns.contains(&x) && rows.contains(&y) {
            mean_of_square(picture, IVec2::new(x, y) * scale, scale)
        } else {
            0
        }
    })
}

/// The rounded mean of `side × side` pixels, of which `first` is the top left.
#[inline]
fn mean_of_square(picture: &Picture, first: IVec2, side: i32) -> PackedRgba {
    let mut sum = IVec4::ZERO;
    for y in first.y..first.y + side {
        for x in first.x..first.x + side {
            let PremulRgba(channels) = picture.pixel_clamped(x, y);
            sum += IVec4::from(channels.map(i32::from));
        }
    }
    let count = side * side;
    let mean = (sum + count / 2) / count;
    PackedRgba::from_le_bytes(mean.to_array().map(|channel| channel as u8))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_scenes::reds;
    use fearless_simd::{Level, dispatch};

    #[test]
    fn outside_a_picture_a_row_is_transparent_or_clamped() {
        let picture = reds(&[&[1, 2, 3]]);
        dispatch!(Level::new(), simd => {
            let plain = read_rows(simd, &picture, -2, 0).to_array();
            let clamped = read_clamped(simd, &picture, -2, 5).to_array();
            assert_eq!(plain[..8], [0, 0, 1, 2, 3, 0, 0, 0]);
            assert_eq!(plain[8..], [0; 8]);
            assert_eq!(clamped[..8], [1, 1, 1, 2, 3, 3, 3, 3]);
            assert_eq!(clamped[8..], clamped[..8]);
        });
    }

    #[test]
    fn a_row_inside_a_picture_is_read_as_it_is() {
        let picture = reds(&[&[0; 9], &[1, 2, 3, 4, 5, 6, 7, 8, 9]]);
        let row = dispatch!(Level::new(), simd => read_rows(simd, &picture, 1, 0).to_array());
        assert_eq!(row[8..], [2, 3, 4, 5, 6, 7, 8, 9]);
    }

    #[test]
    fn a_supersampled_picture_is_averaged_and_placed() {
        let picture = reds(&[&[10, 20, 0, 0], &[30, 40, 1, 1]]);
        let placement = TargetPlacement {
            origin_px: IVec2::new(3, 7),
            texels_per_px: 2,
        };
        let row = dispatch!(Level::new(), simd => {
            read_placed(simd, &picture, placement, 0, 7).to_array()
        });
        assert_eq!(row[..8], [0, 0, 0, 25, 1, 0, 0, 0]);
    }
}
