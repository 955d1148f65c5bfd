//! Turns image files, SVG files and vector paths into artwork that can be laid on a surface, glTF files into
//! triangles, Rive files into art, and splat files into clouds.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod artwork;
pub mod model;
pub mod rive;
pub mod splat;
mod vector;

pub use artwork::Artwork;
pub use vector::Lettering;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader};
use reelwright_draw::Picture;
use reelwright_util::{SizePx, Srgba};

const SVG_NESTING: usize = 256;

/// Why a file is of no use.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("it is not a PNG, JPEG, WebP or SVG file")]
    UnknownFormat,
    #[error("{0}")]
    Image(#[from] image::ImageError),
    #[error("{0}")]
    Svg(#[from] resvg::usvg::Error),
    #[error("it links to `{0}`; embed that image in it instead")]
    Linked(String),
    #[error("it is nested over {SVG_NESTING} deep")]
    TooDeep,
}

/// The pixels that an image file says that it has, or 0.
pub fn declared_pixels(bytes: &[u8]) -> u64 {
    let reader = ImageReader::new(std::io::Cursor::new(bytes))
        .with_guessed_format()
        .ok();
    reader
        .and_then(|reader| reader.into_dimensions().ok())
        .map_or(0, |(width, height)| u64::from(width) * u64::from(height))
}

/// Reads a PNG, JPEG, WebP or SVG file by what it holds, whatever it is called. Text in an SVG is set in `font`.
pub fn picture(bytes: &[u8], font: &'static [u8]) -> Result<Picture, ImportError> {
    let Ok(format) = image::guess_format(bytes) else {
        return if reelwright_util::markup::nested_past(bytes, SVG_NESTING).is_some() {
            Err(ImportError::TooDeep)
        } else if bytes.windows(4).any(|window| window == b"<svg") {
            vector::svg(bytes, font)
        } else {
            Err(ImportError::UnknownFormat)
        };
    };
    // A camera stores its pictures as the sensor lay, and says which way is up.
    let (mut image, orientation) = decoded(bytes, format)?;
    image.apply_orientation(orientation);
    Ok(premultiplied(image))
}

/// An image that another file holds or names. That file counts on the pixels as they are stored, so they are not turned
/// upright. `pixels` counts those that have been decoded so far.
pub fn embedded_picture(bytes: &[u8], pixels: &mut u64) -> Result<Picture, String> {
    let ([each, all], own) = (
        reelwright_spec::limits::IMAGE_PIXELS,
        declared_pixels(bytes),
    );
    *pixels += own;
    if own > each || *pixels > all {
        return Err(format!(
            "it has {own} pixels; the limits are {each} in one image and {all} in all"
        ));
    }
    let format = image::guess_format(bytes).map_err(|_| "it is not a PNG, JPEG or WebP image")?;
    decoded(bytes, format)
        .map(|(image, _)| premultiplied(image))
        .map_err(|error| error.to_string())
}

fn decoded(
    bytes: &[u8],
    format: image::ImageFormat,
) -> Result<(DynamicImage, Orientation), ImportError> {
    if !format.reading_enabled() {
        return Err(ImportError::UnknownFormat);
    }
    let mut decoder =
        ImageReader::with_format(std::io::Cursor::new(bytes), format).into_decoder()?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    Ok((DynamicImage::from_decoder(decoder)?, orientation))
}

fn premultiplied(image: DynamicImage) -> Picture {
    let image = image.into_rgba8();
    let pixels = image
        .pixels()
        .map(|pixel| Srgba(pixel.0).premultiplied())
        .collect();
    Picture {
        size: SizePx::new(image.width(), image.height()),
        pixels,
    }
}
