//! Prepares the images that overlay layers show: decodes the file, crops it to the op's
//! `sourceRect`, removes its `chromaKey` colour, and enforces the job's limits on pixels.

use crate::chroma_key;
use crate::image::Image;
use crate::op::TimedOp;
use glam::Vec2;
use reelwright_draw::Picture;
use reelwright_formats::{Artwork, DeclaredSize, Sequence};
use reelwright_spec::doc::ImageFit;
use reelwright_spec::{Code, Diagnostic, limits};
use reelwright_text::FontList;
use reelwright_util::{Blob, Cache, Digest, Digester, FrameRate, SizePx};
use std::collections::{BTreeMap, BTreeSet};

/// An image is kept at up to this many times the frame's longer side, so that it stays sharp when
/// its layer is scaled up.
const MAX_SIDE_IN_FRAMES: u32 = 2;

const MAX_PIXELS_IN_ONE: u64 = limits::IMAGE_PIXELS[0];
const MAX_PIXELS_IN_ALL: u64 = limits::IMAGE_PIXELS[1];

/// Loads the images of one job's overlays.
pub struct ImageLoader {
    max_side_px: u32,
    rate: FrameRate,
    /// For any text in an SVG.
    fonts: FontList,
    /// Where the smaller mipmap levels go.
    cache: Cache,
    /// By [`image_key`], so that layers which show the same pixels share them.
    loaded: BTreeMap<Digest, Image>,
    /// The last file cropped, by its digest. The cells of a sprite sheet are usually drawn one
    /// after another, and this saves decoding the sheet for each.
    last_decoded: Option<(Digest, Sequence<Picture>)>,
    /// The pixels in `loaded`, after cropping.
    total_pixels: u64,
}

impl ImageLoader {
    pub fn new(
        frame_size: SizePx,
        rate: FrameRate,
        fonts: &FontList,
        cache: &Cache,
    ) -> ImageLoader {
        ImageLoader {
            max_side_px: MAX_SIDE_IN_FRAMES * frame_size.width.max(frame_size.height),
            rate,
            fonts: fonts.clone(),
            cache: cache.clone(),
            loaded: BTreeMap::new(),
            last_decoded: None,
            total_pixels: 0,
        }
    }

    /// The image that a `draw` op shows.
    pub fn load(
        &mut self,
        op: &TimedOp,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Image, Box<Diagnostic>> {
        let file = op.file.clone().unwrap_or_else(|| Blob::new(Vec::new()));
        let key = image_key(op, &file);
        if !self.loaded.contains_key(&key) {
            let image = self.prepare(op, &file, warnings)?;
            self.loaded.insert(key, image);
        }

        Ok(Image {
            fit: op.written.content.fit.unwrap_or_default(),
            start_frame: op.frame,
            ..self.loaded[&key].clone()
        })
    }

    fn prepare(
        &mut self,
        op: &TimedOp,
        file: &Blob,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Image, Box<Diagnostic>> {
        // Another file's picture is dropped first, so that two are never in memory together.
        let known = self
            .last_decoded
            .take()
            .filter(|(digest, _)| *digest == file.digest());
        let mut frames = match known {
            Some((_, whole)) => whole,
            None => decode_file(op, file, &self.fonts, warnings)?,
        };
        if let Some(rect) = op.written.content.source_rect {
            let (_, whole) = self.last_decoded.insert((file.digest(), frames));
            let cropped = whole.try_map(|picture| crop(picture, rect));
            frames = cropped.ok_or_else(|| bad_source_rect(op, whole.first().size))?;
        }

        let size = DeclaredSize {
            pixels: frames.first().size.area() as u64,
            frames: frames.frame_count() as u64,
        };
        self.total_pixels += size.total_pixels();
        check_limit(op, self.total_pixels, MAX_PIXELS_IN_ALL, "of overlays")?;

        let mut is_opaque = true;
        let frames = frames.map(|mut picture| {
            if let Some(key) = op.written.content.chroma_key {
                chroma_key::remove_backing(&mut picture, &key.settings());
            }
            is_opaque &= picture.is_opaque();
            Artwork::from_picture_within(picture, self.max_side_px, &self.cache)
        });
        Ok(Image {
            frames: frames.into(),
            start_frame: op.frame,
            rate: self.rate,
            is_opaque,
            fit: ImageFit::default(),
        })
    }
}

fn decode_file(
    op: &TimedOp,
    file: &Blob,
    fonts: &FontList,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Sequence<Picture>, Box<Diagnostic>> {
    let name = op.written.content.image.as_deref().unwrap_or_default();
    let decoded = reelwright_formats::decode_picture(file, &fonts.files()).map_err(|error| {
        op.problem(
            Code::Syntax,
            "image",
            format!("cannot use `{name}`: {error}"),
        )
    })?;

    let path = format!("{}/image", op.path);
    warnings.extend(
        decoded
            .omissions
            .iter()
            .map(|omission| omission.warning(name, &path)),
    );
    Ok(decoded.frames)
}

/// Checks the limits from the headers of the ops' files, before any of them is decoded. An SVG
/// declares no pixels, and is counted once it has been drawn.
pub fn check_declared_pixels(ops: &[TimedOp]) -> Result<(), Box<Diagnostic>> {
    let mut counted = BTreeSet::new();
    let mut total_pixels = 0;
    for op in ops {
        let (Some(_), Some(file)) = (&op.written.content.image, &op.file) else {
            continue;
        };
        if !counted.insert(image_key(op, file)) {
            continue;
        }
        let mut size = DeclaredSize::of(file);
        check_limit(op, size.pixels, MAX_PIXELS_IN_ONE, "in one image")?;
        check_limit(
            op,
            size.total_pixels(),
            MAX_PIXELS_IN_ALL,
            "in one animation",
        )?;

        if let Some(rect) = op.written.content.source_rect {
            size.pixels = cropped_pixels(size.pixels, rect);
        }
        total_pixels += size.total_pixels();
        check_limit(op, total_pixels, MAX_PIXELS_IN_ALL, "of overlays")?;
    }
    Ok(())
}

/// About how many of an image's pixels [`crop`] keeps.
fn cropped_pixels(whole_pixels: u64, rect: [f32; 4]) -> u64 {
    let [_, _, width, height] = rect.map(f64::from);
    let pixels_per_unit = if is_in_fractions(rect) {
        whole_pixels
    } else {
        1
    };
    whole_pixels.min((width * height * pixels_per_unit as f64) as u64)
}

fn is_in_fractions(rect: [f32; 4]) -> bool {
    rect.iter().all(|number| *number <= 1.0)
}

/// A digest of everything that decides an image's pixels.
fn image_key(op: &TimedOp, file: &Blob) -> Digest {
    let written = &op.written.content;
    let mut digester = Digester::default();
    digester.value(file.digest().0);
    digester.list(written.source_rect.as_slice());
    if let Some(key) = written.chroma_key {
        let settings = key.settings();
        digester.value(settings.color.0.0);
        digester.value([settings.tolerance, settings.softness]);
    }
    digester.finish()
}

/// `scope` completes the message, and says what the pixels were counted over.
fn check_limit(op: &TimedOp, pixels: u64, limit: u64, scope: &str) -> Result<(), Box<Diagnostic>> {
    if pixels <= limit {
        return Ok(());
    }

    let message = format!("this comes to {pixels} pixels {scope}; the limit is {limit}");
    let error = op
        .problem(Code::TooLarge, "image", message)
        .with_help("use fewer images, or smaller ones");
    Err(error.into())
}

fn bad_source_rect(op: &TimedOp, SizePx { width, height }: SizePx) -> Diagnostic {
    let message = format!("expected a part of the image, which is {width}×{height} pixels");
    op.problem(Code::InvalidValue, "sourceRect", message)
        .with_help("give `[x, y, width, height]`, all as shares of it or all in pixels")
}

/// Copies out `[x, y, width, height]`, which is in fractions of the picture unless a number is over
/// 1, and then in pixels. Returns `None` if it is empty or leaves the picture.
///
/// Cropping before any filtering keeps a sprite sheet's neighbouring cells from bleeding in.
fn crop(whole: &Picture, rect: [f32; 4]) -> Option<Picture> {
    let whole_px = Vec2::new(whole.size.width as f32, whole.size.height as f32);
    let px_per_unit = if is_in_fractions(rect) {
        whole_px
    } else {
        Vec2::ONE
    };

    let [left, top, width, height] = rect;
    let min = (Vec2::new(left, top) * px_per_unit).round();
    let max = (Vec2::new(left + width, top + height) * px_per_unit).round();
    let is_valid = min.min_element() >= 0.0 && min.cmplt(max).all() && max.cmple(whole_px).all();
    if !is_valid {
        return None;
    }

    let min = min.as_ivec2();
    let max = max.as_ivec2();
    let size = SizePx::new((max.x - min.x) as u32, (max.y - min.y) as u32);
    let mut pixels = Vec::with_capacity(size.area());
    for y in min.y..max.y {
        pixels.extend((min.x..max.x).map(|x| whole.pixel_clamped(x, y)));
    }
    Some(Picture { size, pixels })
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::PremulRgba;

    /// Crops a picture of 4×2 pixels that are numbered in reading order.
    fn cropped_numbers(rect: [f32; 4]) -> Option<Vec<u8>> {
        let whole = Picture {
            size: SizePx::new(4, 2),
            pixels: (0..8).map(|number| PremulRgba([number; 4])).collect(),
        };
        let part = crop(&whole, rect)?;
        Some(part.pixels.iter().map(|pixel| pixel.0[0]).collect())
    }

    #[test]
    fn a_source_rectangle_is_in_fractions_or_in_pixels() {
        assert_eq!(cropped_numbers([0.5, 0.5, 0.5, 0.5]), Some(vec![6, 7]));
        assert_eq!(cropped_numbers([2.0, 1.0, 2.0, 1.0]), Some(vec![6, 7]));
    }

    #[test]
    fn a_source_rectangle_that_is_empty_or_outside_is_refused() {
        assert_eq!(cropped_numbers([2.0, 0.0, 0.0, 1.0]), None);
        assert_eq!(cropped_numbers([3.0, 0.0, 2.0, 1.0]), None);
    }
}
