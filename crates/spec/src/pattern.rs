//! The names of frame files.

use crate::parse_error::ParseError;
use crate::printable::{UNPRINTABLE_NAME, is_unprintable};
use std::fmt;
use std::str::FromStr;

/// A file name with one placeholder for the frame number: a run of `#`, or `%04d`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FilePattern {
    before: String,
    digits: usize,
    after: String,
}

impl FilePattern {
    /// The name of this frame's file.
    pub fn name(&self, frame: u32) -> String {
        format!(
            "{}{frame:0digits$}{}",
            self.before,
            self.after,
            digits = self.digits
        )
    }
}

impl Default for FilePattern {
    fn default() -> FilePattern {
        FilePattern {
            before: "frame_".into(),
            digits: 6,
            after: ".png".into(),
        }
    }
}

impl FilePattern {
    /// Splits a name round its first placeholder, if it has one.
    fn split(text: &str) -> Option<FilePattern> {
        for (start, mark) in text.match_indices(['#', '%']) {
            let place = if mark == "#" {
                read_hashes(&text[start..])
            } else {
                read_printf(&text[start..])
            };
            if let Some((digits, after)) = place {
                return Some(FilePattern {
                    before: text[..start].into(),
                    digits,
                    after: after.into(),
                });
            }
        }
        None
    }
}

/// Reads a placeholder such as `####` from the start of some text, and gives its digits and the
/// rest.
fn read_hashes(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches('#');
    Some((text.len() - rest.len(), rest))
}

/// As [`read_hashes`], for `%04d` or `%d`. Any other `%` is only a character of the name.
fn read_printf(text: &str) -> Option<(usize, &str)> {
    let (width, rest) = text.strip_prefix('%')?.split_once('d')?;
    let digits = if width.is_empty() {
        1
    } else {
        width.parse::<u8>().ok()?
    };
    Some((digits.into(), rest))
}

impl FromStr for FilePattern {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<FilePattern, ParseError> {
        let refuse = |fault: &str| Err(ParseError::new(format!("the pattern `{text}` {fault}")));
        if text.contains(is_unprintable) {
            return refuse(UNPRINTABLE_NAME);
        }
        if text.contains(['/', '\\']) {
            return refuse("must be a file name with no folder; the folder goes in `dir`");
        }
        if !text.to_lowercase().ends_with(".png") {
            return refuse("must end in `.png`");
        }
        let Some(pattern) = FilePattern::split(text) else {
            return refuse("needs a place for the frame number, such as `####` or `%04d`");
        };
        if FilePattern::split(&pattern.after).is_some() {
            return refuse("has two places for the frame number; keep one");
        }
        Ok(pattern)
    }
}

impl fmt::Display for FilePattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}{}",
            self.before,
            "#".repeat(self.digits.max(1)),
            self.after
        )
    }
}

#[cfg(test)]
mod tests {
    use super::FilePattern;

    #[test]
    fn both_spellings_pad_the_number() {
        let name = |pattern: &str| {
            pattern
                .parse::<FilePattern>()
                .map(|pattern| pattern.name(123))
        };
        assert_eq!(name("a_#####.png").unwrap(), "a_00123.png");
        assert_eq!(name("100%_%04d.png").unwrap(), "100%_0123.png");
        assert_eq!(name("%d.png").unwrap(), "123.png");
        for bad in ["a.png", "../##.png", "#_#.png", "##.jpg"] {
            assert!(name(bad).is_err(), "{bad}");
        }
    }
}
