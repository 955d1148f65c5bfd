//! Wraps text to a width by greedy line breaking, putting as many words on each line as will fit.

use crate::font::Font;
use crate::runs;
use std::collections::BTreeMap;
use unicode_linebreak::{BreakOpportunity, linebreaks};
use unicode_segmentation::UnicodeSegmentation;

impl Font {
    /// Breaks text into lines no wider than `width_em`, where Unicode's rules (UAX #14) allow.
    ///
    /// A word that is too wide for a line of its own is broken between letters.
    pub fn wrap(&self, text: &str, width_em: f32) -> Vec<String> {
        let mut breaker = LineBreaker {
            font: self,
            max_width_em: width_em,
            widths_em: BTreeMap::new(),
            lines: Vec::new(),
            current: String::new(),
            current_width_em: 0.0,
        };
        let mut word_start = 0;
        let mut paragraph_start = 0;
        let mut first_line = 0;
        for (word_end, opportunity) in linebreaks(text) {
            breaker.add_word(&text[word_start..word_end]);
            if opportunity == BreakOpportunity::Mandatory {
                breaker.end_line();
                let paragraph = &text[paragraph_start..word_end];
                runs::keep_direction(paragraph, &mut breaker.lines[first_line..]);
                paragraph_start = word_end;
                first_line = breaker.lines.len();
            }
            word_start = word_end;
        }
        breaker.lines
    }
}

struct LineBreaker<'a> {
    font: &'a Font,
    max_width_em: f32,
    /// The pieces that have been measured. Most of them come again.
    widths_em: BTreeMap<&'a str, f32>,
    lines: Vec<String>,
    /// The text of the line that is being filled.
    current: String,
    /// The sum of its pieces' widths, which ignores any kerning between them.
    current_width_em: f32,
}

impl<'a> LineBreaker<'a> {
    /// Adds the text between two places where a line may break, with its trailing spaces.
    fn add_word(&mut self, word: &'a str) {
        if self.width_em(word.trim_end()) > self.max_width_em {
            for letter in word.graphemes(true) {
                self.add_unbroken(letter);
            }
        } else {
            self.add_unbroken(word);
        }
    }

    fn add_unbroken(&mut self, piece: &'a str) {
        // Trailing spaces may hang past the end of a line.
        let (visible, spaces) = piece.split_at(piece.trim_end().len());
        let visible_em = self.width_em(visible);
        let overflows = self.current_width_em + visible_em > self.max_width_em;
        if overflows && !visible.is_empty() && !self.current.is_empty() {
            self.end_line();
        }
        self.current += piece;
        self.current_width_em += visible_em + self.width_em(spaces);
    }

    fn end_line(&mut self) {
        self.lines.push(self.current.trim_end().to_owned());
        self.current.clear();
        self.current_width_em = 0.0;
    }

    fn width_em(&mut self, piece: &'a str) -> f32 {
        let known = self.widths_em.entry(piece);
        *known.or_insert_with(|| self.font.width_em(piece))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Wraps `text` to a width that just holds `widest`.
    fn assert_wraps(text: &str, widest: &str, expected: &[&str]) {
        let font = Font::bundled();
        assert_eq!(font.wrap(text, font.width_em(widest) + 0.05), expected);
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
        assert_wraps("e\u{301}e\u{301}e", "ee", &["e\u{301}e\u{301}", "e"]);
    }
}
