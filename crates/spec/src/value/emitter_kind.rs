//! The kinds of emitter that an effect can have.

use crate::parse_error::ParseError;
use std::fmt;
use std::str::FromStr;

/// What an emitter makes.
///
/// All but the last four give off particles, and differ only in their default sprite and colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EmitterKind {
    Particles,
    Sparks,
    Streaks,
    Debris,
    Confetti,
    Rain,
    Smoke,
    Steam,
    Dust,
    Bubbles,
    Snow,
    Glow,
    Beam,
    Shockwave,
    /// A kind that this version does not draw, by its name. It is left out, with a warning.
    Unknown(String),
}

const NAMES: [(&str, EmitterKind); 14] = [
    ("particles", EmitterKind::Particles),
    ("sparks", EmitterKind::Sparks),
    ("streaks", EmitterKind::Streaks),
    ("debris", EmitterKind::Debris),
    ("confetti", EmitterKind::Confetti),
    ("rain", EmitterKind::Rain),
    ("smoke", EmitterKind::Smoke),
    ("steam", EmitterKind::Steam),
    ("dust", EmitterKind::Dust),
    ("bubbles", EmitterKind::Bubbles),
    ("snow", EmitterKind::Snow),
    ("glow", EmitterKind::Glow),
    ("beam", EmitterKind::Beam),
    ("shockwave", EmitterKind::Shockwave),
];

impl EmitterKind {
    /// The names of the kinds that are drawn.
    pub fn names() -> [&'static str; 14] {
        NAMES.map(|(name, _)| name)
    }

    pub fn has_particles(&self) -> bool {
        !matches!(
            self,
            EmitterKind::Glow
                | EmitterKind::Beam
                | EmitterKind::Shockwave
                | EmitterKind::Unknown(_)
        )
    }
}

impl FromStr for EmitterKind {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<EmitterKind, ParseError> {
        let known = NAMES
            .into_iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text));
        Ok(known.map_or(EmitterKind::Unknown(text.into()), |(_, kind)| kind))
    }
}

impl fmt::Display for EmitterKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let EmitterKind::Unknown(name) = self {
            return f.write_str(name);
        }
        let (name, _) = NAMES
            .into_iter()
            .find(|(_, kind)| kind == self)
            .ok_or(fmt::Error)?;
        f.write_str(name)
    }
}
