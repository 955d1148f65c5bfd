//! Splits a text file into lines that remember where they were, so that errors can point at them.

use std::ops::Range;

/// One line of a file.
pub(crate) struct Line<'a> {
    /// Its text, with the character that ends it.
    pub text: &'a str,
    /// Its bytes in the file.
    pub span: Range<usize>,
}

/// The lines of `text`, each of which ends at any one of `endings`.
pub(crate) fn lines<'a>(text: &'a str, endings: &'a [char]) -> impl Iterator<Item = Line<'a>> {
    let mut end = 0;
    text.split_inclusive(endings).map(move |text| {
        let start = end;
        end += text.len();
        Line {
            text,
            span: start..end,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_count_bytes_and_cover_the_whole_text() {
        let spans: Vec<_> = lines("é\nab\rc", &['\n', '\r'])
            .map(|line| line.span)
            .collect();
        assert_eq!(spans, [0..3, 3..6, 6..7]);
    }
}
