//! Breaks text into lines.

use crate::{Font, Line};
use unicode_linebreak::{BreakOpportunity, linebreaks};
use unicode_segmentation::UnicodeSegmentation;

impl Font {
    /// Lines no wider than `width_em`, broken where Unicode allows. A word that is too long is broken between letters.
    pub fn wrapped(&self, text: &str, width_em: f32) -> Vec<Line> {
        let (mut lines, mut start, mut pieces_from, mut so_far_em) = (Vec::new(), 0, 0, 0.0);
        let mut end_line = |start: &mut usize, end: usize| {
            lines.push(self.line(text[std::mem::replace(start, end)..end].trim_end()))
        };
        for (end, kind) in linebreaks(text) {
            let word = &text[pieces_from..end];
            let pieces = if self.line(word.trim_end()).width_em > width_em {
                word.graphemes(true).collect()
            } else {
                vec![word]
            };
            for piece in pieces {
                let inked = piece.trim_end();
                let inked_em = self.line(inked).width_em;
                if pieces_from > start && !inked.is_empty() && so_far_em + inked_em > width_em {
                    end_line(&mut start, pieces_from);
                    so_far_em = 0.0;
                }
                so_far_em += inked_em + self.line(&piece[inked.len()..]).width_em;
                pieces_from += piece.len();
            }
            if kind == BreakOpportunity::Mandatory {
                end_line(&mut start, end);
                so_far_em = 0.0;
            }
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_spaces_at_newlines_and_last_of_all_within_words() {
        let font = Font::bundled();
        let wraps_as = |text: &str, width_em: f32, expected: &[&str]| {
            let found: Vec<_> = font
                .wrapped(text, width_em)
                .into_iter()
                .map(|line| line.path)
                .collect();
            assert!(
                found
                    == expected
                        .iter()
                        .map(|text| font.line(text).path)
                        .collect::<Vec<_>>(),
                "{text}"
            );
        };
        let width_em = font.line("one two").width_em + 0.05;
        wraps_as(
            "one two one two one",
            width_em,
            &["one two", "one two", "one"],
        );
        wraps_as("one\r\n\ntwo", width_em, &["one", "", "two"]);
        wraps_as(
            "e\u{301}e\u{301}e",
            font.line("ee").width_em + 0.05,
            &["éé", "e"],
        );
    }
}
