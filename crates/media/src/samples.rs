//! Converts a picture's premultiplied pixels to the interleaved 8-bit samples that files store:
//! RGB, or RGBA with straight alpha.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};
use image::RgbaImage;
use reelwright_draw::Picture;
use reelwright_util::PremulRgba;

/// The samples in a pixel.
pub(crate) fn channel_count(has_alpha: bool) -> usize {
    if has_alpha { 4 } else { 3 }
}

/// Replaces the contents of `samples` with those of `picture`.
pub(crate) fn convert(picture: &Picture, has_alpha: bool, samples: &mut Vec<u8>) {
    samples.resize(picture.pixels.len() * channel_count(has_alpha), 0);
    dispatch!(Level::new(), simd => convert_pixels(simd, &picture.pixels, has_alpha, samples));
}

/// `picture` with straight alpha.
pub fn to_rgba_image(picture: &Picture) -> RgbaImage {
    let mut samples = Vec::new();
    convert(picture, true, &mut samples);
    RgbaImage::from_raw(picture.size.width, picture.size.height, samples)
        .expect("there are four samples to a pixel")
}

/// Converts `pixels` into `samples`, which must be of exactly the length that they need.
#[inline(always)]
pub(crate) fn convert_pixels<S: Simd>(
    simd: S,
    pixels: &[PremulRgba],
    has_alpha: bool,
    samples: &mut [u8],
) {
    /// Picks the RGB bytes out of four RGBA pixels. The last four lanes are padding.
    const DROP_ALPHA: [u8; 16] = [0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0];

    if has_alpha {
        let (outputs, _) = samples.as_chunks_mut();
        for (rgba, pixel) in outputs.iter_mut().zip(pixels) {
            *rgba = pixel.straight().0;
        }
        return;
    }

    // Each store writes 16 bytes, of which the next store replaces the last 4. So the last two
    // pixels, at least, are left for the loop below, which keeps the padding inside the buffer.
    let quad_count = pixels.len().saturating_sub(2) / 4;
    let (quads, _) = bytemuck::cast_slice::<_, u8>(pixels).as_chunks::<16>();
    let shuffle = u8x16::simd_from(simd, DROP_ALPHA);
    for (index, quad) in quads[..quad_count].iter().enumerate() {
        let packed = u8x16::simd_from(simd, *quad).swizzle_dyn_within_blocks(shuffle);
        packed.store_slice(&mut samples[12 * index..][..16]);
    }

    let (outputs, _) = samples.as_chunks_mut();
    for (rgb, &PremulRgba([r, g, b, _])) in outputs.iter_mut().zip(pixels).skip(4 * quad_count) {
        *rgb = [r, g, b];
    }
}
