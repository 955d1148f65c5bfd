//! The work that is left to the `image` crate's PNG codec: reading, and compressing well.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageError, ImageFormat, RgbaImage};
use reelwright_draw::Picture;
use reelwright_util::{SizePx, Srgba};

/// The picture in a PNG file.
pub fn decode(file: &[u8]) -> Result<Picture, ImageError> {
    let image = image::load_from_memory_with_format(file, ImageFormat::Png)?.into_rgba8();
    let pixels = image.pixels().map(|pixel| Srgba(pixel.0).premultiplied());
    Ok(Picture {
        size: SizePx::new(image.width(), image.height()),
        pixels: pixels.collect(),
    })
}

/// A PNG that is slow to make but small, for pictures that are kept for long, such as goldens
/// (approved reference frames).
pub fn encode_compact(image: &RgbaImage) -> Vec<u8> {
    let mut file = Vec::new();
    let encoder =
        PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::Adaptive);
    image
        .write_with_encoder(encoder)
        .expect("writing to memory cannot fail");
    file
}
