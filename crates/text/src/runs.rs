//! Splits a line into *runs*, each of one direction and one script, since the shaper takes only
//! one of each at a time. Their order comes from Unicode's bidirectional algorithm (UAX #9).

use std::ops::Range;
use unicode_bidi::{Direction, ParagraphBidiInfo, get_base_direction};
use unicode_script::{Script, UnicodeScript};

/// These are not drawn, and count as a letter of their direction.
const LEFT_TO_RIGHT_MARK: char = '\u{200e}';
const RIGHT_TO_LEFT_MARK: char = '\u{200f}';

pub struct Run<'a> {
    pub text: &'a str,
    pub is_right_to_left: bool,
}

/// The runs of a line, from left to right. The line has the direction of its first letter.
pub fn in_visual_order(line: &str) -> Vec<Run<'_>> {
    if line.is_ascii() {
        return vec![Run {
            text: line,
            is_right_to_left: false,
        }];
    }

    let (levels, spans) = ParagraphBidiInfo::new(line, None).visual_runs(0..line.len());
    let mut runs = Vec::new();
    for span in spans {
        let is_right_to_left = levels[span.start].is_rtl();
        let text = &line[span];
        let mut parts = script_spans(text);
        if is_right_to_left {
            parts.reverse();
        }
        runs.extend(parts.into_iter().map(|part| Run {
            text: &text[part],
            is_right_to_left,
        }));
    }
    runs
}

/// Spaces, digits, punctuation and accents go with the script before them.
fn script_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut start = 0;
    let mut current = None;
    for (offset, letter) in text.char_indices() {
        let script = letter.script();
        if matches!(script, Script::Common | Script::Inherited | Script::Unknown) {
            continue;
        }
        if current.replace(script).is_some_and(|last| last != script) {
            spans.push(start..offset);
            start = offset;
        }
    }
    spans.push(start..text.len());
    spans
}

/// Gives each of a paragraph's lines the direction of the paragraph, so that it can be shaped alone.
pub fn keep_direction(paragraph: &str, lines: &mut [String]) {
    let is_right_to_left = |text: &str| get_base_direction(text) == Direction::Rtl;
    let mark = if is_right_to_left(paragraph) {
        RIGHT_TO_LEFT_MARK
    } else {
        LEFT_TO_RIGHT_MARK
    };
    for line in lines {
        if is_right_to_left(line) != (mark == RIGHT_TO_LEFT_MARK) {
            line.insert(0, mark);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(line: &str) -> Vec<&str> {
        Vec::from_iter(in_visual_order(line).iter().map(|run| run.text))
    }

    #[test]
    fn a_number_after_hebrew_is_a_run_of_its_own_on_the_left() {
        let runs = in_visual_order("שלום 123");
        let described = runs.iter().map(|run| (run.text, run.is_right_to_left));
        assert_eq!(Vec::from_iter(described), [("123", false), ("שלום ", true)]);
    }

    #[test]
    fn each_script_has_its_own_run() {
        assert_eq!(texts("Tea, चाय!"), ["Tea, ", "चाय!"]);
        assert_eq!(texts("תה شاي"), ["شاي", "תה "]);
    }

    #[test]
    fn a_wrapped_line_keeps_the_direction_of_its_paragraph() {
        let mut lines = ["שלום".into(), "Otto!".into()];
        keep_direction("שלום Otto!", &mut lines);
        assert_eq!(lines[0], "שלום");
        assert_eq!(texts(&lines[1]), ["!", "Otto", "\u{200f}"]);
    }
}
