//! Text that has been *shaped*: its glyphs are chosen and spaced, with kerning and ligatures. It
//! can then be broken into lines of any width.

use crate::font_list::{FontList, UNITS_PER_EM};
use crate::line::GlyphLine;
use parley::{Layout, OverflowWrap};
use unicode_normalization::UnicodeNormalization;

/// Text in Unicode's composed form (NFC), with `\n` for each line ending and a space for each tab.
pub fn normalized(text: &str) -> String {
    let plain = |letter| match letter {
        '\t' => ' ',
        '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        other => other,
    };
    text.replace("\r\n", "\n").nfc().map(plain).collect()
}

/// Each paragraph has the direction of its own first letter.
pub struct ShapedText {
    /// `None` for a paragraph that is empty.
    paragraphs: Vec<Option<Layout<()>>>,
}

/// The text between two places where Unicode's rules (UAX #14) let a line break.
pub struct Word {
    /// With the spaces or the line ending that follow it.
    pub text: String,
    pub width_em: f32,
    /// The width of those spaces, which may hang past the end of a line.
    pub space_em: f32,
}

impl FontList {
    pub fn shape(&self, text: &str) -> ShapedText {
        let shape = |paragraph: &str| {
            (!paragraph.is_empty()).then(|| self.layout(paragraph, OverflowWrap::BreakWord))
        };
        ShapedText {
            paragraphs: normalized(text).lines().map(shape).collect(),
        }
    }

    /// The words of a text. Blank lines are left out.
    pub fn words(&self, text: &str) -> Vec<Word> {
        let mut words: Vec<Word> = Vec::new();
        for paragraph in normalized(text).lines().filter(|line| !line.is_empty()) {
            // With no room at all, each word gets a line of its own.
            let mut layout = self.layout(paragraph, OverflowWrap::Normal);
            layout.break_all_lines(Some(0.0));
            for line in layout.lines() {
                let metrics = line.metrics();
                words.push(Word {
                    text: paragraph.get(line.text_range()).unwrap_or_default().into(),
                    width_em: (metrics.advance - metrics.hanging_advance) / UNITS_PER_EM,
                    space_em: metrics.hanging_advance / UNITS_PER_EM,
                });
            }
            if let Some(last) = words.last_mut() {
                last.text.push('\n');
            }
        }
        words
    }
}

impl ShapedText {
    /// The width below which a word would be broken.
    pub fn widest_word_em(&self) -> f32 {
        let paragraphs = self.paragraphs.iter().flatten();
        let widths = paragraphs.map(|layout| layout.calculate_content_widths().min);
        widths.fold(0.0, f32::max) / UNITS_PER_EM
    }

    /// Breaks it into lines no wider than `width_em`, and returns how many there are. A word that
    /// is too wide for a line of its own is broken between letters.
    pub fn wrap(&mut self, width_em: f32) -> usize {
        let mut line_count = 0;
        for paragraph in &mut self.paragraphs {
            line_count += paragraph.as_mut().map_or(1, |layout| {
                layout.break_all_lines(Some(width_em * UNITS_PER_EM));
                layout.len()
            });
        }
        line_count
    }

    /// Its lines, when it is wrapped to `width_em`.
    pub fn into_lines(mut self, width_em: f32) -> Vec<GlyphLine> {
        self.wrap(width_em);
        let mut lines = Vec::new();
        for paragraph in &self.paragraphs {
            let Some(layout) = paragraph else {
                lines.push(GlyphLine::default());
                continue;
            };
            lines.extend(
                layout
                    .lines()
                    .map(|line| GlyphLine::new(&line, layout.is_rtl())),
            );
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape_line;

    /// Wraps `text` to a width that just holds `widest`.
    fn assert_wraps(text: &str, widest: &str, expected: &[&str]) {
        let shaped = FontList::bundled().shape(text);
        let lines = shaped.into_lines(shape_line(widest).width_em + 0.05);
        assert_eq!(lines.len(), expected.len());
        for (line, expected) in lines.iter().zip(expected) {
            assert!(line.path() == shape_line(expected).path, "{expected}");
        }
    }

    #[test]
    fn lines_break_at_spaces() {
        let expected = ["one two", "one two", "one"];
        assert_wraps("one two one two one", "one two", &expected);
    }

    #[test]
    fn lines_always_break_at_newlines() {
        assert_wraps("one\r\n\ntwo", "one two", &["one", "", "two"]);
    }

    #[test]
    fn a_long_word_breaks_between_letters_and_keeps_their_accents() {
        assert_wraps("e\u{301}e\u{301}e", "ee", &["éé", "e"]);
    }

    #[test]
    fn a_wrapped_line_keeps_the_direction_of_its_paragraph() {
        assert_wraps("שלום Otto!", "Otto! ", &["שלום", "!Otto"]);
    }

    #[test]
    fn words_keep_their_spaces_and_line_endings() {
        let fonts = FontList::bundled();
        let words = fonts.words("a well-kept\n\nlamp");
        let texts = Vec::from_iter(words.iter().map(|word| &word.text));
        assert_eq!(texts, ["a ", "well-", "kept\n", "lamp\n"]);
        assert_eq!(words[3].width_em, fonts.shape("a lamp").widest_word_em());
    }
}
