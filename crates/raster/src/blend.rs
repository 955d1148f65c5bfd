//! The arithmetic of the blend modes, in 8-bit integers on sixteen pixels at a time.

use fearless_simd::prelude::*;
use fearless_simd::{u16x32, u32x16};
use reelwright_draw::Blend;

/// Blends `source` over `backdrop`. Both are premultiplied, with alpha in the highest byte.
///
/// Every mode is `added + backdrop × kept / 255`, for some `added` and `kept` that depend only on
/// the source. [`Blend`] gives the formulas.
#[inline(always)]
pub(crate) fn blend<S: Simd>(mode: Blend, source: u32x16<S>, backdrop: u32x16<S>) -> u32x16<S> {
    let zero = u16x32::splat(source.simd, 0);
    let full = u16x32::splat(source.simd, 255);

    // `255 − alpha`, in both 16-bit halves of each pixel.
    let transparency = !source >> 24;
    let transparency = (transparency | transparency << 16).bitcast::<u16x32<S>>();

    // A product of two bytes needs 16 bits, so red and blue are done first, then green and alpha.
    let mut result = zero;
    for shift in [0, 8] {
        let channels = (source.bitcast::<u16x32<S>>() >> shift) & full;
        let (added, kept) = match mode {
            Blend::Opaque => return source,
            Blend::Alpha => (channels, transparency),
            Blend::Add => (channels, full),
            Blend::Multiply => (zero, channels + transparency),
            Blend::Screen => (channels, full - channels),
        };
        let beneath = (backdrop.bitcast::<u16x32<S>>() >> shift) & full;
        result |= (added + divided_by_255(beneath * kept)).min(full) << shift;
    }
    result.bitcast()
}

/// Divides a product of two bytes by 255, rounding to the nearest. Since `1/255` is close to
/// `(1 + 1/256) / 256`, two shifts give the exact result.
#[inline(always)]
fn divided_by_255<S: Simd>(product: u16x32<S>) -> u16x32<S> {
    let biased = product + 128;
    (biased + (biased >> 8)) >> 8
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};

    fn blend_one(mode: Blend, source: [u8; 4], backdrop: [u8; 4]) -> [u8; 4] {
        dispatch!(Level::new(), simd => {
            let source = u32x16::splat(simd, u32::from_le_bytes(source));
            let backdrop = u32x16::splat(simd, u32::from_le_bytes(backdrop));
            blend(mode, source, backdrop)[0].to_le_bytes()
        })
    }

    #[test]
    fn each_mode_follows_its_formula() {
        // In fifths, the source is (2, 1, 0) with an alpha of 3.
        let source = [102, 51, 0, 153];
        let backdrop = [200, 100, 50, 255];
        let cases = [
            (Blend::Opaque, source),
            (Blend::Alpha, [102 + 80, 51 + 40, 20, 255]),
            (Blend::Add, [255, 151, 50, 255]),
            (Blend::Multiply, [160, 60, 20, 255]),
            (Blend::Screen, [102 + 120, 51 + 80, 50, 255]),
        ];
        for (mode, expected) in cases {
            assert_eq!(blend_one(mode, source, backdrop), expected, "{mode:?}");
        }
    }

    #[test]
    fn multiplying_leaves_a_transparent_pixel_transparent() {
        assert_eq!(blend_one(Blend::Multiply, [9, 9, 9, 200], [0; 4]), [0; 4]);
    }

    #[test]
    fn division_is_exact_for_every_product_of_bytes() {
        for product in 0..=255 * 255 {
            let quotient =
                dispatch!(Level::new(), simd => divided_by_255(u16x32::splat(simd, product))[0]);
            assert_eq!(quotient, (product + 127) / 255);
        }
    }
}
