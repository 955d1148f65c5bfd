//! The names of frame files.

use std::fmt;
use std::str::FromStr;

/// A file name with one place for the frame number: a run of `#`, or `%04d`.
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

/// The text before the first place for a number, its number of digits, and the text after it.
fn split(text: &str) -> Option<(&str, usize, &str)> {
    text.match_indices(['#', '%']).find_map(|(at, mark)| {
        let (before, rest) = (&text[..at], &text[at + 1..]);
        if mark == "#" {
            let after = rest.trim_start_matches('#');
            return Some((before, text.len() - at - after.len(), after));
        }
        let (width, after) = rest.split_once('d')?;
        let digits = if width.is_empty() {
            1
        } else {
            width.parse::<u8>().ok()?
        };
        Some((before, digits.into(), after))
    })
}

impl FromStr for FilePattern {
    type Err = String;

    fn from_str(text: &str) -> Result<FilePattern, String> {
        let problem = match split(text) {
            _ if text.contains(['/', '\\', '\0']) => {
                "must be a file name with no folder; the folder goes in `dir`"
            }
            _ if !text.to_lowercase().ends_with(".png") => "must end in `.png`",
            None => "needs a place for the frame number, such as `####` or `%04d`",
            Some((_, _, after)) if split(after).is_some() => {
                "has two places for the frame number; keep one"
            }
            Some((before, digits, after)) => {
                return Ok(FilePattern {
                    before: before.into(),
                    digits,
                    after: after.into(),
                });
            }
        };
        Err(format!("the pattern `{text}` {problem}"))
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
