//! Pictures as files want them.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};
use reelwright_draw::Picture;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::{PremulRgba, SizePx, Srgba};
use std::io::Write;

/// Writes `picture` over `samples`: RGB, or RGBA with straight alpha.
pub fn samples(picture: &Picture, transparent: bool, samples: &mut Vec<u8>) {
    samples.resize(picture.pixels.len() * if transparent { 4 } else { 3 }, 0);
    dispatch!(Level::new(), simd => row_samples(simd, &picture.pixels, transparent, samples));
}

/// The same for some pixels, into just the room that they take.
#[inline(always)]
pub(crate) fn row_samples<S: Simd>(
    simd: S,
    pixels: &[PremulRgba],
    transparent: bool,
    samples: &mut [u8],
) {
    const WITHOUT_ALPHA: [u8; 16] = [0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0];
    if transparent {
        return samples
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(pixels)
            .for_each(|(rgba, pixel)| *rgba = pixel.straight().0);
    }
    // Four pixels at a time. Each store runs over into the next four's room, so the last few are done singly.
    let fours = pixels.len().saturating_sub(2) / 4;
    for (index, four) in bytemuck::cast_slice::<_, u8>(pixels).as_chunks::<16>().0[..fours]
        .iter()
        .enumerate()
    {
        let packed = u8x16::simd_from(simd, *four)
            .swizzle_dyn_within_blocks(u8x16::simd_from(simd, WITHOUT_ALPHA));
        packed.store_slice(&mut samples[12 * index..][..16]);
    }
    for (rgb, pixel) in samples
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(pixels)
        .skip(4 * fours)
    {
        *rgb = [pixel.0[0], pixel.0[1], pixel.0[2]];
    }
}

/// The picture in a PNG that a run wrote. `name` is for the message.
pub(crate) fn decoded(name: &str, file: &[u8]) -> crate::Outcome<Picture> {
    let unreadable = |error| {
        Diagnostic::new(
            Code::Unreadable,
            "/output/dir",
            format!("cannot read `{name}`: {error}"),
        )
    };
    let image = image::load_from_memory_with_format(file, image::ImageFormat::Png)
        .map_err(unreadable)?
        .into_rgba8();
    let pixels = image
        .pixels()
        .map(|pixel| Srgba(pixel.0).premultiplied())
        .collect();
    Ok(Picture {
        size: SizePx::new(image.width(), image.height()),
        pixels,
    })
}

/// The stock encoder, which animated PNGs need.
pub(crate) fn png_encoder<W: Write>(
    file: W,
    size: SizePx,
    transparent: bool,
) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(file, size.width, size.height);
    encoder.set_color(if transparent {
        png::ColorType::Rgba
    } else {
        png::ColorType::Rgb
    });
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_deflate_compression(png::DeflateCompression::FdeflateUltraFast);
    encoder.set_filter(png::Filter::Up);
    encoder
}

/// `picture` at another size. The triangle filter takes only plain arithmetic, which every machine does alike.
pub(crate) fn resized(picture: &Picture, size: SizePx) -> Picture {
    let source = image::RgbaImage::from_fn(picture.size.width, picture.size.height, |x, y| {
        picture.clamped(x as i32, y as i32).0.into()
    });
    let small =
        image::imageops::resize(&source, size.width, size.height, image::imageops::Triangle);
    Picture {
        size,
        pixels: small
            .pixels()
            .map(|pixel| reelwright_util::PremulRgba(pixel.0))
            .collect(),
    }
}
