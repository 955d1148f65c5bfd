//! Decodes the frames of an animated GIF, WebP or PNG file, timed as a web browser times them.

use super::error::PictureError;
use crate::sequence::Sequence;
use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::LoopCount;
use image::{AnimationDecoder, Frames, ImageFormat, RgbaImage};
use std::io::Cursor;

/// Many files give no delay, and count on browsers, which show a frame that has no more than the
/// first of these for the second.
const UNSTATED_DELAY_SEC: f64 = 0.01;
const DEFAULT_DELAY_SEC: f64 = 0.1;

/// Passes each frame through `finish` as it comes. One more than `frame_count` is tried, since
/// counting stops at damage, which is to be reported.
pub(super) fn decode<T>(
    bytes: &[u8],
    format: ImageFormat,
    frame_count: u64,
    finish: impl Fn(RgbaImage) -> T,
) -> Result<Sequence<T>, PictureError> {
    let file = Cursor::new(bytes);
    let (frames, plays) = match format {
        ImageFormat::Png => frames_and_plays(PngDecoder::new(file)?.apng()?),
        ImageFormat::WebP => frames_and_plays(WebPDecoder::new(file)?),
        _ => (GifDecoder::new(file)?.into_frames(), gif_plays(bytes)),
    };

    let mut timed = Vec::new();
    for frame in frames.take(frame_count as usize + 1) {
        let frame = frame?;
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        let mut delay_sec = f64::from(numerator) / f64::from(denominator.max(1)) / 1000.0;
        if delay_sec <= UNSTATED_DELAY_SEC {
            delay_sec = DEFAULT_DELAY_SEC;
        }
        timed.push((finish(frame.into_buffer()), delay_sec));
    }
    Sequence::new(timed, plays).ok_or(PictureError::NotABitmap)
}

fn frames_and_plays<'a>(decoder: impl AnimationDecoder<'a>) -> (Frames<'a>, Option<u32>) {
    let plays = match decoder.loop_count() {
        LoopCount::Infinite => None,
        LoopCount::Finite(count) => Some(count.get()),
    };
    (decoder.into_frames(), plays)
}

/// A GIF counts its repeats, and one with no count plays once. `image` would loop that for ever.
fn gif_plays(bytes: &[u8]) -> Option<u32> {
    match gif::Decoder::new(bytes).ok()?.repeat() {
        gif::Repeat::Infinite => None,
        gif::Repeat::Finite(repeats) => Some(u32::from(repeats) + 1),
    }
}
