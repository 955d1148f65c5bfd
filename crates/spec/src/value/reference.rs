//! What an action names: a target, a bare id, or an angle.

use super::numbers::parse_number;
use super::target::Target;
use crate::ParseError;
use std::fmt;
use std::str::FromStr;

/// A [`Target`], whose kind may be left out.
#[derive(Clone, Debug, PartialEq)]
pub enum Reference {
    Target(Target),
    /// The id of an actor, a prop, a mark or an element.
    Id(String),
    /// A direction, for a turn. 0 faces +Z and 90 faces +X.
    Deg(f32),
}

impl FromStr for Reference {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Reference, ParseError> {
        if let Some(angle_deg) = parse_number(text) {
            return Ok(Reference::Deg(angle_deg));
        }
        if text.contains([':', '[']) || text.eq_ignore_ascii_case("camera") {
            return text.parse().map(Reference::Target);
        }
        Ok(Reference::Id(text.trim().into()))
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reference::Target(target) => target.fmt(f),
            Reference::Id(id) => f.write_str(id),
            Reference::Deg(angle_deg) => write!(f, "{angle_deg}"),
        }
    }
}
