//! What a bitmap file says of its size, which is checked before any pixel is decoded.

use super::error::PictureError;
use image::{ImageFormat, ImageReader};
use reelwright_spec::limits;
use reelwright_util::SizePx;
use std::io::Cursor;

#[derive(Clone, Copy)]
pub struct DeclaredSize {
    /// Those of one frame.
    pub pixels: u64,
    /// 1 for a still image.
    pub frames: u64,
}

impl DeclaredSize {
    /// A file with no bitmap's header, such as SVG, has no pixels.
    pub fn of(bytes: &[u8]) -> DeclaredSize {
        DeclaredSize {
            pixels: declared_dimensions(bytes).map_or(0, |size| size.area() as u64),
            frames: frame_count(bytes).unwrap_or(1).max(1),
        }
    }

    /// What it counts for against a job's limit.
    pub fn total_pixels(self) -> u64 {
        match self.frames {
            1 => self.pixels,
            frames => frames.saturating_mul(self.pixels.max(limits::MIN_FRAME_PIXELS)),
        }
    }

    /// Adds it to a job's running total of pixels, and checks the limits.
    pub(crate) fn count(self, job_pixels: &mut u64) -> Result<(), PictureError> {
        let [max_each, max_all] = limits::IMAGE_PIXELS;
        *job_pixels = job_pixels.saturating_add(self.total_pixels());
        if self.pixels > max_each || *job_pixels > max_all {
            return Err(PictureError::TooManyPixels {
                pixels: self.total_pixels(),
                max_each,
                max_all,
            });
        }
        Ok(())
    }
}

/// The width and the height in a bitmap's header. The start of the file is enough.
pub fn declared_dimensions(bytes: &[u8]) -> Option<SizePx> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    let (width, height) = reader.ok()?.into_dimensions().ok()?;
    Some(SizePx::new(width, height))
}

fn frame_count(bytes: &[u8]) -> Option<u64> {
    match image::guess_format(bytes).ok()? {
        ImageFormat::Png => {
            let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
            Some(reader.info().animation_control?.num_frames.into())
        }
        ImageFormat::WebP => {
            let decoder = image_webp::WebPDecoder::new(Cursor::new(bytes)).ok()?;
            Some(decoder.num_frames().into())
        }
        ImageFormat::Gif => {
            let mut options = gif::DecodeOptions::new();
            options.skip_frame_decoding(true);
            let frames = options.read_info(bytes).ok()?.into_iter();
            Some(frames.take_while(Result::is_ok).count() as u64)
        }
        _ => None,
    }
}
