//! Measures JSON text without parsing it, so that an oversized job is refused before it takes any
//! memory.

use crate::{Code, Diagnostic, limits};

/// The totals, over one or more documents, of each quantity that has a limit.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    bytes: u64,
    values: u64,
    /// Elements of sets and props, each of which has the key `piece`.
    elements: u64,
    includes: u64,
}

/// Lists and objects are nested past the limit. The parser recurses, and would run out of stack.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TooDeep {
    /// The byte offset of the first bracket past the limit.
    pub offset: usize,
}

impl Counts {
    /// Skims some text, which need not be well formed.
    pub fn of(text: &str) -> Result<Counts, TooDeep> {
        let mut counts = Counts {
            bytes: text.len() as u64,
            values: 1,
            ..Counts::default()
        };
        let mut depth = 0usize;
        let mut offset = 0;
        // Every value but the root is the first thing after an opening bracket or a comma.
        let mut is_value_next = false;

        while offset < text.len() {
            let rest = &text.as_bytes()[offset..];
            let is_blank = rest[0].is_ascii_whitespace() || rest[0] == b'/';
            if !is_blank {
                let is_closer = matches!(rest[0], b']' | b'}');
                counts.values += u64::from(is_value_next && !is_closer);
                is_value_next = matches!(rest[0], b'[' | b'{' | b',');
            }

            offset += match rest {
                [b'"', inside @ ..] => {
                    counts.elements += u64::from(inside.starts_with(b"piece\""));
                    1 + string_bytes(inside)
                }
                [b'/', b'/', ..] => comment_bytes(&text[offset..], "\n"),
                [b'/', b'*', ..] => comment_bytes(&text[offset..], "*/"),
                [b'[' | b'{', ..] if depth == limits::NESTING => return Err(TooDeep { offset }),
                [b'[' | b'{', ..] => {
                    depth += 1;
                    1
                }
                [b']' | b'}', ..] => {
                    depth = depth.saturating_sub(1);
                    1
                }
                _ => 1,
            };
        }
        Ok(counts)
    }

    /// Adds a document that this one includes.
    pub fn include(&mut self, other: Counts) {
        self.bytes += other.bytes;
        self.values += other.values;
        self.elements += other.elements;
        self.includes += 1;
    }

    /// The error for the first limit that is passed, placed at the JSON Pointer `path`.
    pub fn past_limit(&self, path: &str) -> Option<Diagnostic> {
        let limits = [
            (self.bytes, limits::TEXT_BYTES, "bytes of text"),
            (self.values, limits::VALUES, "values"),
            (self.elements, limits::ELEMENTS, "elements"),
            (self.includes, limits::INCLUDES, "included documents"),
        ];
        let (count, limit, noun) = limits.into_iter().find(|(count, limit, _)| count > limit)?;
        let message = format!("this brings the job to {count} {noun}; the limit is {limit}");
        let problem = Diagnostic::new(Code::TooLarge, path, message);
        Some(problem.with_help("split the episode into several jobs"))
    }
}

/// The length of a string, from after its opening quote to the end of its closing one.
fn string_bytes(inside: &[u8]) -> usize {
    let mut length = 0;
    while let Some(&byte) = inside.get(length) {
        match byte {
            b'"' => return length + 1,
            b'\\' => length += 2,
            _ => length += 1,
        }
    }
    inside.len()
}

/// The length of the comment that starts `text` and is closed by `end`.
fn comment_bytes(text: &str, end: &str) -> usize {
    const OPENER_BYTES: usize = 2;
    match text[OPENER_BYTES..].find(end) {
        Some(inside) => OPENER_BYTES + inside + end.len(),
        None => text.len(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_in_strings_and_comments_is_not_counted() {
        let text = r#"{"a[,\\": [1, "\",{"], /* [[, */ "piece": 2} // é,,"#;
        let counts = Counts::of(text).unwrap();
        assert_eq!(counts.values, 5);
        assert_eq!(counts.elements, 1);
    }

    #[test]
    fn an_empty_list_and_a_trailing_comma_add_no_value() {
        assert_eq!(Counts::of("[[], { }, 1, /**/ ]").unwrap().values, 4);
    }

    #[test]
    fn nesting_is_refused_at_the_bracket_that_passes_the_limit() {
        let counts = Counts::of(&"[".repeat(100));
        assert_eq!(counts.err(), Some(TooDeep { offset: 64 }));
    }
}
