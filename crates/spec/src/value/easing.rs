//! Eases, written as a name or as the control points of a Bézier curve.

use super::numbers::parse_list;
use crate::parse_error::ParseError;
use crate::suggest::suggest;
use reelwright_util::Ease;
use std::fmt;
use std::str::FromStr;

/// How a value travels from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Easing(pub Ease);

impl FromStr for Easing {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Easing, ParseError> {
        if let Some(points @ [x1, _, x2, _]) = parse_list(text) {
            // Otherwise the curve could double back in time.
            if !(0.0..=1.0).contains(&x1) || !(0.0..=1.0).contains(&x2) {
                return Err(ParseError::new(
                    "a Bézier ease `[x1, y1, x2, y2]` needs both x from 0 to 1",
                ));
            }
            return Ok(Easing(Ease::Bezier(points)));
        }

        if let Some((_, ease)) = Ease::named().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Ok(Easing(ease));
        }
        let names = Ease::named().map(|(name, _)| name);
        Err(ParseError::new(format!("unknown ease `{text}`")).with_help(suggest(text, names)))
    }
}

impl fmt::Display for Easing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Ease::Bezier(points) = self.0 {
            return write!(f, "{points:?}");
        }
        let (name, _) = Ease::named()
            .find(|&(_, ease)| ease == self.0)
            .ok_or(fmt::Error)?;
        f.write_str(&name)
    }
}
