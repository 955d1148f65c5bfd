//! Picture sizes, written as `1920x1080`.

use crate::parse_error::ParseError;
use std::fmt;
use std::str::FromStr;

/// A width and a height in pixels. Whoever uses it checks that they are in range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(pub u32, pub u32);

impl FromStr for Size {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Size, ParseError> {
        if let Some((width, height)) = text.split_once(['x', 'X', '×'])
            && let (Ok(width), Ok(height)) = (width.trim().parse(), height.trim().parse())
        {
            return Ok(Size(width, height));
        }
        Err(ParseError::new(
            "expected a width and a height in pixels, such as 1920x1080",
        ))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.0, self.1)
    }
}
