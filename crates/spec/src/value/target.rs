//! Names for things in a scene, such as `actor:otto`, and the facings that use them.

use super::numbers::{parse_list, parse_number};
use crate::parse_error::ParseError;
use glam::Vec3;
use std::fmt;
use std::str::FromStr;

const TARGET_FORMS: &str =
    "a target (`actor:ID`, `element:ID`, `prop:ID`, `mark:ID`, `camera` or `[x, y, z]`)";

/// Something to look at, point at or sit on. Each id is looked up when the job is compiled.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// An actor's eyes.
    Actor(String),
    /// The centre of an element's top.
    Element(String),
    /// A prop in the scene.
    Prop(String),
    /// A named place on the floor of the set.
    Mark(String),
    /// The camera of whichever shot is showing.
    Camera,
    /// A point in the world.
    PointM(Vec3),
}

impl FromStr for Target {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Target, ParseError> {
        if let Some(point_m) = parse_list(text) {
            return Ok(Target::PointM(point_m.into()));
        }
        let (kind, id) = text.split_once(':').unwrap_or((text, ""));
        let id = id.trim().to_owned();
        match kind.to_lowercase().as_str() {
            "actor" => Ok(Target::Actor(id)),
            "element" => Ok(Target::Element(id)),
            "prop" => Ok(Target::Prop(id)),
            "mark" => Ok(Target::Mark(id)),
            "camera" if id.is_empty() => Ok(Target::Camera),
            _ => Err(ParseError::new(format!(
                "expected {TARGET_FORMS}, found `{text}`"
            ))),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Target::Actor(id) => write!(f, "actor:{id}"),
            Target::Element(id) => write!(f, "element:{id}"),
            Target::Prop(id) => write!(f, "prop:{id}"),
            Target::Mark(id) => write!(f, "mark:{id}"),
            Target::Camera => f.write_str("camera"),
            Target::PointM(point_m) => write!(f, "{:?}", point_m.to_array()),
        }
    }
}

/// Which way an actor faces.
#[derive(Clone, Debug, PartialEq)]
pub enum Facing {
    /// 0 faces +Z and 90 faces +X.
    Deg(f32),
    /// The way that it goes.
    Travel,
    Toward(Target),
}

impl FromStr for Facing {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Facing, ParseError> {
        if let Some(angle_deg) = parse_number(text) {
            return Ok(Facing::Deg(angle_deg));
        }
        if text.eq_ignore_ascii_case("travel") {
            return Ok(Facing::Travel);
        }
        text.parse().map(Facing::Toward).map_err(|_| {
            ParseError::new(format!(
                "expected degrees, `travel` or {TARGET_FORMS}, found `{text}`"
            ))
        })
    }
}

impl fmt::Display for Facing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Facing::Deg(angle_deg) => write!(f, "{angle_deg}"),
            Facing::Travel => f.write_str("travel"),
            Facing::Toward(target) => target.fmt(f),
        }
    }
}
