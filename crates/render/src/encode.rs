//! Pictures as files want them. A PNG's bytes depend on the pixels alone.

use reelwright_draw::Picture;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::{SizePx, Srgba};
use std::io::Write;

/// Writes `picture` over `samples`: RGB, or RGBA with straight alpha.
pub fn samples(picture: &Picture, transparent: bool, samples: &mut Vec<u8>) {
    if transparent {
        samples.clear();
        samples.extend(picture.pixels.iter().flat_map(|pixel| pixel.straight().0));
    } else {
        samples.resize(picture.pixels.len() * 3, 0);
        for (rgb, pixel) in samples.as_chunks_mut::<3>().0.iter_mut().zip(&picture.pixels) {
            *rgb = [pixel.0[0], pixel.0[1], pixel.0[2]];
        }
    }
}

/// Writes `picture` over `file`. `buffer` is working memory.
pub fn png(picture: &Picture, transparent: bool, buffer: &mut Vec<u8>, file: &mut Vec<u8>) {
    samples(picture, transparent, buffer);
    file.clear();
    let written = png_encoder(file, picture.size, transparent).write_header().and_then(|mut writer| {
        writer.write_image_data(buffer)?;
        writer.finish()
    });
    written.expect("the samples fit the header, and memory takes any write");
}

/// The picture in a PNG that [`png`] made. `name` is for the message.
pub(crate) fn decoded(name: &str, file: &[u8]) -> crate::Outcome<Picture> {
    let unreadable = |error| Diagnostic::new(Code::Unreadable, "/output/dir", format!("cannot read `{name}`: {error}"));
    let image = image::load_from_memory_with_format(file, image::ImageFormat::Png).map_err(unreadable)?.into_rgba8();
    let pixels = image.pixels().map(|pixel| Srgba(pixel.0).premultiplied()).collect();
    Ok(Picture { size: SizePx::new(image.width(), image.height()), pixels })
}

pub(crate) fn png_encoder<W: Write>(file: W, size: SizePx, transparent: bool) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(file, size.width, size.height);
    encoder.set_color(if transparent { png::ColorType::Rgba } else { png::ColorType::Rgb });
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
    let small = image::imageops::resize(&source, size.width, size.height, image::imageops::Triangle);
    Picture { size, pixels: small.pixels().map(|pixel| reelwright_util::PremulRgba(pixel.0)).collect() }
}
