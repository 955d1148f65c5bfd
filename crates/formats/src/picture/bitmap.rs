//! Decodes PNG, JPEG, WebP and GIF files. The format is told from the bytes, whatever the file's
//! name.
//!
//! In each function, `job_pixels` is the running total of the job's decoded pixels, which has a
//! limit.

use super::animation;
use super::error::PictureError;
use super::header::DeclaredSize;
use super::omission::Omission;
use super::profile::Conversion;
use crate::sequence::Sequence;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use reelwright_draw::Picture;
use reelwright_util::{PremulRgba, SizePx, Srgba};
use std::collections::BTreeSet;
use std::io::Cursor;

/// A PNG that states a gamma near enough to this is taken for sRGB, as its writer meant.
const SRGB_GAMMA: f32 = 2.2;
const GAMMA_TOLERANCE: f32 = 0.1;

/// An image file's pixels, and whatever else it has that they do not show.
#[derive(Debug)]
pub struct DecodedPicture<T = Picture> {
    pub frames: Sequence<T>,
    pub omissions: BTreeSet<Omission>,
}

/// Decodes a bitmap as a viewer shows it: in sRGB, upright, and with all of its frames. A camera
/// stores pixels as its sensor lay, and adds an Exif tag to say which way is up.
///
/// Each frame is passed through `finish`.
pub(crate) fn decode_as_shown<T>(
    bytes: &[u8],
    job_pixels: &mut u64,
    finish: impl Fn(RgbaImage) -> T,
) -> Result<DecodedPicture<T>, PictureError> {
    let size = DeclaredSize::of(bytes);
    size.count(job_pixels)?;
    let (mut decoder, format) = open(bytes)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);

    let mut omissions = BTreeSet::new();
    let conversion = match decoder.icc_profile().ok().flatten() {
        Some(profile) => Conversion::from_icc(&profile).or_else(|| {
            omissions.insert(Omission::ColorProfile);
            None
        }),
        None => png_gamma(bytes).map(Conversion::from_gamma),
    };
    let conversion = conversion.filter(|conversion| !conversion.is_needless());

    let shown = |mut image: RgbaImage| {
        if let Some(conversion) = &conversion {
            conversion.apply(&mut image);
        }
        let mut image = DynamicImage::from(image);
        image.apply_orientation(orientation);
        finish(image.into_rgba8())
    };
    let frames = match size.frames {
        1 => Sequence::still(shown(DynamicImage::from_decoder(decoder)?.into_rgba8())),
        frame_count => animation::decode(bytes, format, frame_count, shown)?,
    };
    Ok(DecodedPicture { frames, omissions })
}

/// The exponent that takes a PNG's values to linear light, if it states one that is not sRGB's.
fn png_gamma(bytes: &[u8]) -> Option<f32> {
    let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let info = reader.info();
    let exponent = 1.0
        / info
            .gama_chunk
            .filter(|_| info.srgb.is_none())?
            .into_value();
    (exponent.is_finite() && (exponent - SRGB_GAMMA).abs() > GAMMA_TOLERANCE).then_some(exponent)
}

/// Decodes a bitmap's first frame as it is stored, for a file whose own format says to ignore any
/// profile and orientation.
pub(crate) fn decode_stored(
    bytes: &[u8],
    job_pixels: &mut u64,
) -> Result<DynamicImage, PictureError> {
    let first_frame = DeclaredSize {
        frames: 1,
        ..DeclaredSize::of(bytes)
    };
    first_frame.count(job_pixels)?;
    Ok(DynamicImage::from_decoder(open(bytes)?.0)?)
}

/// Decodes a photograph whose camera is described in its stored pixels, as Nerfstudio's are.
pub fn decode_stored_picture(bytes: &[u8]) -> Result<Picture, PictureError> {
    Ok(premultiplied(decode_stored(bytes, &mut 0)?.into_rgba8()))
}

/// Decodes a mask as white where it is neither 0 nor clear, and as black elsewhere.
pub fn decode_mask(bytes: &[u8]) -> Result<Picture, PictureError> {
    let image = decode_stored(bytes, &mut 0)?.into_rgba16();
    let pixels = image.pixels().map(|pixel| match pixel.0 {
        [0, 0, 0, _] | [.., 0] => Srgba::BLACK.premultiplied(),
        _ => PremulRgba::WHITE,
    });
    Ok(Picture {
        size: SizePx::new(image.width(), image.height()),
        pixels: pixels.collect(),
    })
}

fn open(bytes: &[u8]) -> Result<(impl ImageDecoder, ImageFormat), PictureError> {
    let format = image::guess_format(bytes).map_err(|_| PictureError::NotABitmap)?;
    if !format.reading_enabled() {
        return Err(PictureError::UnknownFormat);
    }
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    if decoder.total_bytes() == 0 {
        return Err(PictureError::NotABitmap);
    }
    Ok((decoder, format))
}

pub(crate) fn premultiplied(image: RgbaImage) -> Picture {
    let pixels = image.pixels().map(|pixel| Srgba(pixel.0).premultiplied());
    Picture {
        size: SizePx::new(image.width(), image.height()),
        pixels: pixels.collect(),
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use reelwright_spec::limits;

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
        let picture = decode_as_shown(
            &png(&[[255, 0, 255, 51], [255; 4]]),
            &mut total,
            premultiplied,
        );
        let picture = picture.unwrap().frames.into_first();
        let expected = [PremulRgba([51, 0, 51, 51]), PremulRgba::WHITE];
        assert_eq!(picture.pixels, expected);
        assert_eq!(total, 7);
    }

    #[test]
    fn unusable_files_are_refused() {
        let file = png(&[[0; 4]]);
        let error = |bytes: &[u8], mut total| decode_stored(bytes, &mut total).unwrap_err();
        assert!(matches!(error(b"hello", 0), PictureError::NotABitmap));
        assert!(matches!(error(b"II*\0", 0), PictureError::UnknownFormat));
        assert!(matches!(error(&file[..40], 0), PictureError::Bitmap(_)));
        assert!(matches!(
            error(&file, limits::IMAGE_PIXELS[1]),
            PictureError::TooManyPixels { pixels: 1, .. }
        ));
    }
}
