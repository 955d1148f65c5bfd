//! Colours, as documents write them.

use crate::parse_error::ParseError;
use reelwright_util::Srgba;
use std::fmt;
use std::str::FromStr;

/// A colour. One that is written as `@slot` is looked up in a palette before it is parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub Srgba);

impl Color {
    /// An opaque colour from its digits, as in `0xff8800`.
    pub const fn rgb(hex: u32) -> Color {
        Color(Srgba::rgb(hex))
    }
}

impl FromStr for Color {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Color, ParseError> {
        Srgba::parse(text).map(Color).ok_or_else(|| {
            let forms = "`#rgb`, `#rrggbb`, `#rrggbbaa` or `@slot`";
            ParseError::new(format!("expected a colour ({forms}), found `{text}`"))
        })
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
