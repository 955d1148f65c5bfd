//! The names of movie files.

use crate::parse_error::ParseError;
use crate::printable::{UNPRINTABLE_NAME, is_unprintable};
use std::fmt;
use std::str::FromStr;

/// A kind of movie file, which its name's ending chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Mp4,
    Mov,
    Webm,
    Mkv,
    Apng,
    Gif,
}

const ENDINGS: [(&str, Container); 6] = [
    ("mp4", Container::Mp4),
    ("mov", Container::Mov),
    ("webm", Container::Webm),
    ("mkv", Container::Mkv),
    ("apng", Container::Apng),
    ("gif", Container::Gif),
];

impl Container {
    pub fn has_sound(self) -> bool {
        !matches!(self, Container::Apng | Container::Gif)
    }

    pub fn has_alpha(self) -> bool {
        self != Container::Mp4
    }

    /// Whether its codec stores one colour for each block of 2×2 pixels.
    pub fn needs_even_size(self) -> bool {
        matches!(self, Container::Mp4 | Container::Webm)
    }
}

/// The name of a movie file in the output folder, such as `ep.mp4`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MovieName {
    stem: String,
    ending: String,
    container: Container,
}

impl MovieName {
    #[doc(hidden)]
    pub fn container(&self) -> Container {
        self.container
    }

    /// The names of the movie and of its subtitles, with `part` after the stem.
    #[doc(hidden)]
    pub fn files(&self, part: &str) -> [String; 2] {
        [self.ending.as_str(), "vtt"].map(|ending| format!("{}{part}.{ending}", self.stem))
    }
}

impl FromStr for MovieName {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<MovieName, ParseError> {
        let refuse = |fault: &str| Err(ParseError::new(format!("the movie `{text}` {fault}")));
        if text.contains(is_unprintable) {
            return refuse(UNPRINTABLE_NAME);
        }
        if text.contains(['/', '\\']) {
            return refuse("must be a file name with no folder; the folder goes in `dir`");
        }
        let (stem, ending) = text.rsplit_once('.').unwrap_or((text, ""));
        match ENDINGS
            .into_iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(ending))
        {
            Some((_, container)) if !stem.is_empty() => Ok(MovieName {
                stem: stem.into(),
                ending: ending.into(),
                container,
            }),
            _ => {
                refuse("must be a name and then `.mp4`, `.mov`, `.webm`, `.mkv`, `.apng` or `.gif`")
            }
        }
    }
}

impl fmt::Display for MovieName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.stem, self.ending)
    }
}
