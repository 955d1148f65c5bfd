//! Shrinks text until no word has to be broken and its lines stay in the frame.
//!
//! Lengths here are in ems of the text's full size.

use reelwright_text::{GlyphLine, ShapedText};
use reelwright_util::HeapBytes;
use std::ops::RangeInclusive;

/// Each halves the uncertainty in how far tall text must shrink.
const BISECTION_STEPS: u32 = 8;
/// A shrunk word is this fraction of the width that it may have, so that rounding cannot break it.
const WORD_FILL: f32 = 0.999;

/// The room that some text has.
#[derive(Clone, Copy)]
pub struct Room {
    /// The width at which lines wrap.
    pub width_em: f32,
    /// The most that one word may have, which is no more than that.
    pub word_em: f32,
    /// The most height that it may have.
    pub height_em: f32,
    /// Text that has to shrink at all goes on until it is within this height, if it can.
    pub preferred_height_em: f32,
    /// From one baseline to the next.
    pub line_spacing_em: f32,
    /// Text is never shrunk to less than this fraction of its size.
    pub min_scale: f32,
}

/// Text in lines, at the size at which it is drawn.
pub struct FittedText {
    pub lines: Vec<GlyphLine>,
    /// The fraction of its full size.
    pub scale: f32,
    /// False if even at its smallest it breaks a word, or is too tall.
    pub fits: bool,
}

impl FittedText {
    pub fn new(mut text: ShapedText, room: Room) -> FittedText {
        let widest_em = text.widest_word_em();
        let word_scale = if widest_em > room.word_em {
            WORD_FILL * room.word_em / widest_em
        } else {
            1.0
        };
        let mut height_em = |scale: f32| {
            let line_count = text.wrap(room.width_em / scale) as f32;
            ((line_count - 1.0) * room.line_spacing_em + 1.0) * scale
        };

        let mut scale = word_scale.max(room.min_scale);
        let mut fits = word_scale >= room.min_scale;
        if scale < 1.0 || height_em(scale) > room.height_em {
            let least_em = height_em(room.min_scale);
            let mut targets = [room.preferred_height_em, room.height_em].into_iter();
            match targets.find(|&target_em| least_em <= target_em) {
                Some(target_em) => {
                    scale = largest_in(room.min_scale..=scale, |scale| {
                        height_em(scale) <= target_em
                    })
                }
                // Shrinking would make it hard to read, and would not bring it all into view.
                None => fits = false,
            }
        }

        FittedText {
            lines: text.into_lines(room.width_em / scale),
            scale,
            fits,
        }
    }
}

/// About the largest scale that fits, by bisection. The smallest must fit.
fn largest_in(scales: RangeInclusive<f32>, mut fits: impl FnMut(f32) -> bool) -> f32 {
    let (mut fitting, mut too_large) = scales.into_inner();
    if fits(too_large) {
        return too_large;
    }
    for _ in 0..BISECTION_STEPS {
        let middle = (fitting + too_large) / 2.0;
        if fits(middle) {
            fitting = middle;
        } else {
            too_large = middle;
        }
    }
    fitting
}

impl HeapBytes for FittedText {
    fn heap_bytes(&self) -> usize {
        self.lines.heap_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_text::FontList;

    fn fitted(text: &str, width_em: f32, height_em: f32) -> FittedText {
        let room = Room {
            width_em,
            word_em: width_em,
            height_em,
            preferred_height_em: height_em,
            line_spacing_em: 1.0,
            min_scale: 0.2,
        };
        FittedText::new(FontList::bundled().shape(text), room)
    }

    #[test]
    fn text_that_fits_keeps_its_size() {
        assert_eq!(fitted("The Lighthouse", 5.0, 2.0).scale, 1.0);
    }

    #[test]
    fn a_wide_word_shrinks_to_the_width() {
        let text = fitted("Lighthouse", 2.0, 9.0);
        assert_eq!(text.lines.len(), 1);
        assert!((1.99..=2.0).contains(&(text.lines[0].width_em * text.scale)));
    }

    #[test]
    fn tall_text_shrinks_to_the_height() {
        let text = fitted("a\nb\nc\nd", 9.0, 2.0);
        assert!(text.fits && (0.49..=0.5).contains(&text.scale));
    }

    #[test]
    fn past_the_smallest_size_a_word_is_broken() {
        let text = fitted("Lighthouse", 0.5, 99.0);
        assert!(!text.fits && text.scale == 0.2 && text.lines.len() > 1);
    }
}
