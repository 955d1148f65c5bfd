//! Converts a picture's premultiplied pixels to the interleaved 8-bit samples that files store:
//! RGB, or RGBA with straight alpha.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};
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
    if has_alpha {
        let (outputs, _) = samples.as_chunks_mut();
        for (rgba, pixel) in outputs.iter_mut().zip(pixels) {
            *rgba = pixel.straight().0;
        }
        return;
    }

    // A shuffle picks the RGB bytes out of eight pixels, and each store's last 8 bytes are replaced
    // by the next. So the last three pixels, at least, are left for the loop below, which keeps
    // that padding inside the buffer.
    let drop_alpha = u8x32::simd_from(simd, std::array::from_fn(|lane| (lane * 4 / 3 % 32) as u8));
    let vector_count = pixels.len().saturating_sub(3) / 8;
    let (vectors, _) = bytemuck::cast_slice::<_, u8>(pixels).as_chunks::<32>();
    for (index, vector) in vectors[..vector_count].iter().enumerate() {
        let packed = u8x32::simd_from(simd, *vector).swizzle_dyn(drop_alpha);
        packed.store_slice(&mut samples[24 * index..][..32]);
    }

    let (outputs, _) = samples.as_chunks_mut();
    for (rgb, &PremulRgba([r, g, b, _])) in outputs.iter_mut().zip(pixels).skip(8 * vector_count) {
        *rgb = [r, g, b];
    }
}
