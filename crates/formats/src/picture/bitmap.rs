//! Decodes PNG, JPEG and WebP files. The format is told from the bytes, whatever the file's name.

use super::error::PictureError;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use reelwright_draw::Picture;
use reelwright_spec::limits;
use reelwright_util::{SizePx, Srgba};
use std::io::Cursor;

/// The number of pixels that a bitmap's header declares, or 0 if it has no such header.
pub fn declared_pixels(bytes: &[u8]) -> u64 {
    let Ok(reader) = ImageReader::new(Cursor::new(bytes)).with_guessed_format() else {
        return 0;
    };
    match reader.into_dimensions() {
        Ok((width, height)) => u64::from(width) * u64::from(height),
        Err(_) => 0,
    }
}

/// Decodes a bitmap that another file holds or names, such as a model's texture.
///
/// That file's coordinates refer to the pixels as they are stored, so any EXIF orientation is
/// ignored. `pixels` is the running total of the job's decoded pixels, which has a limit.
pub fn decode_embedded_picture(bytes: &[u8], pixels: &mut u64) -> Result<Picture, PictureError> {
    let [max_each, max_all] = limits::IMAGE_PIXELS;
    let declared = declared_pixels(bytes);
    *pixels += declared;
    if declared > max_each || *pixels > max_all {
        return Err(PictureError::TooManyPixels {
            pixels: declared,
            max_each,
            max_all,
        });
    }

    let format = image::guess_format(bytes).map_err(|_| PictureError::NotABitmap)?;
    let (image, _) = decode(bytes, format)?;
    Ok(premultiplied(image))
}

/// Decodes a bitmap and turns it upright. A camera stores pixels as its sensor lay, and adds an
/// EXIF tag to say which way is up.
#[cfg(feature = "svg")]
pub(super) fn decode_upright(bytes: &[u8], format: ImageFormat) -> Result<Picture, PictureError> {
    let (mut image, orientation) = decode(bytes, format)?;
    image.apply_orientation(orientation);
    Ok(premultiplied(image))
}

fn decode(bytes: &[u8], format: ImageFormat) -> Result<(DynamicImage, Orientation), PictureError> {
    if !format.reading_enabled() {
        return Err(PictureError::UnknownFormat);
    }
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    Ok((DynamicImage::from_decoder(decoder)?, orientation))
}

fn premultiplied(image: DynamicImage) -> Picture {
    let image = image.into_rgba8();
    let pixels = image.pixels().map(|pixel| Srgba(pixel.0).premultiplied());
    Picture {
        size: SizePx::new(image.width(), image.height()),
        pixels: pixels.collect(),
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use reelwright_util::PremulRgba;

    /// A PNG file of one row of pixels, with straight alpha.
    pub fn png(row: &[[u8; 4]]) -> Vec<u8> {
        let image = image::RgbaImage::from_vec(row.len() as u32, 1, row.concat()).unwrap();
        let mut file = Cursor::new(Vec::new());
        image.write_to(&mut file, ImageFormat::Png).unwrap();
        file.into_inner()
    }

    #[test]
    fn pixels_are_premultiplied_and_counted() {
        let mut total = 5;
        let picture =
            decode_embedded_picture(&png(&[[255, 0, 255, 51], [255; 4]]), &mut total).unwrap();
        let expected = [PremulRgba([51, 0, 51, 51]), PremulRgba::WHITE];
        assert_eq!(picture.pixels, expected);
        assert_eq!(total, 7);
    }

    #[test]
    fn unusable_files_are_refused() {
        let file = png(&[[0; 4]]);
        let error =
            |bytes: &[u8], mut total| decode_embedded_picture(bytes, &mut total).unwrap_err();
        assert!(matches!(error(b"hello", 0), PictureError::NotABitmap));
        assert!(matches!(error(b"GIF89a", 0), PictureError::UnknownFormat));
        assert!(matches!(error(&file[..40], 0), PictureError::Bitmap(_)));
        assert!(matches!(
            error(&file, limits::IMAGE_PIXELS[1]),
            PictureError::TooManyPixels { pixels: 1, .. }
        ));
    }
}
