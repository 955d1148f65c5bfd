//! Values that documents write as text, or in more than one way.

use crate::FrameList;
use crate::cue::Cue;
use crate::diagnostic::suggest;
use crate::movie::MovieName;
use crate::pattern::FilePattern;
use crate::svg::Profile;
use glam::Vec3;
use reelwright_util::{Ease, FrameRate, Srgba};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

/// Whatever JSON a textual value may be written as, as the text that its `FromStr` reads.
#[derive(Deserialize)]
#[serde(untagged)]
enum Written {
    Text(String),
    Number(f64),
    Numbers(Vec<f64>),
}

/// Gives types with `FromStr` and `Display` their JSON form and schema. The schema's `format` is the type's name, by
/// which [`problem_with`] finds the parser again.
macro_rules! textual {
    ($($name:ident => $schema:tt,)*) => {
        $(impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = match Written::deserialize(deserializer)? {
                    Written::Text(text) => text,
                    Written::Number(number) => number.to_string(),
                    Written::Numbers(numbers) => format!("{numbers:?}"),
                };
                text.parse().map_err(D::Error::custom)
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                let mut schema = json_schema!($schema);
                schema.insert("format".into(), stringify!($name).into());
                schema
            }
        })*

        /// Why `value` is not one of the type that a schema's `format` names.
        pub(crate) fn problem_with(format: &str, value: &serde_json::Value) -> Option<String> {
            match format {
                $(stringify!($name) => $name::deserialize(value).err().map(|error| error.to_string()),)*
                _ => None,
            }
        }
    };
}

textual! {
    Color => {
        "description": "A colour: `#rgb`, `#rrggbb`, `#rrggbbaa`, or `@slot` from a palette.",
        "type": "string", "examples": ["#808080"]
    },
    FrameList => {
        "description": "A frame list: `12`, `0-47`, `0..47`, `0-47x2`, or several joined by commas.",
        "type": ["string", "integer"], "examples": ["0"]
    },
    FilePattern => {
        "description": "A PNG file name with `####` or `%04d` for the frame number.", "type": "string"
    },
    MovieName => {
        "description": "A file name that ends in `.mp4`, `.mov`, `.webm`, `.mkv`, `.apng` or `.gif`.", "type": "string"
    },
    EmitterKind => {
        "description": "A kind of emitter: `particles`, `sparks`, `streaks`, `debris`, `confetti`, `rain`, `smoke`, `steam`, `dust`, `bubbles`, `snow`, `glow`, `beam` or `shockwave`.",
        "type": "string"
    },
    Size => { "description": "A width and a height in pixels, such as `640x360`.", "type": "string" },
    Profile => { "description": "SVG path data.", "type": "string" },
    Fps => {
        "description": "Frames per second: a number, or a ratio such as `\"24000/1001\"`.",
        "type": ["number", "string"]
    },
    Easing => {
        "description": "An ease: a name such as `inOutSine`, or `[x1, y1, x2, y2]` as a cubic Bézier.",
        "type": ["string", "array"], "items": {"type": "number"}, "minItems": 4, "maxItems": 4
    },
    Target => {
        "description": "A target: `actor:ID`, `element:ID`, `prop:ID`, `camera`, or `[x, y, z]` in metres.",
        "type": ["string", "array"], "items": {"type": "number"}, "minItems": 3, "maxItems": 3
    },
    Cue => {
        "description": "A cue such as `hello.start` or `hello.end+6`, where `hello` is the id of a line of dialogue.",
        "type": "string"
    },
    Facing => {
        "description": "A facing: degrees, `travel`, or a target (`actor:ID`, `element:ID`, `prop:ID`, `camera`, `[x, y, z]`).",
        "type": ["number", "string", "array"], "items": {"type": "number"}, "minItems": 3, "maxItems": 3
    },
    Piece => {
        "description": "A piece: `prim.box`, `prim.cylinder`, `prim.ring`, `prim.extrude`, `prim.panel`, `prim.sphere`, `mesh.gltf` or `splat.file`.",
        "type": "string", "examples": ["prim.box"]
    },
}

fn numbers<const N: usize>(text: &str) -> Option<[f32; N]> {
    let items = text.strip_prefix('[')?.strip_suffix(']')?.split(',');
    let numbers = items.map(|item| {
        item.trim()
            .parse()
            .ok()
            .filter(|number: &f32| number.abs() <= 1e6)
    });
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// A colour. Palette slots are replaced by their colours while a job loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub Srgba);

impl Color {
    pub const fn rgb(hex: u32) -> Color {
        Color(Srgba::rgb(hex))
    }
}

impl FromStr for Color {
    type Err = String;

    fn from_str(text: &str) -> Result<Color, String> {
        let expected = || {
            format!("expected a colour (`#rgb`, `#rrggbb`, `#rrggbbaa` or `@slot`), found `{text}`")
        };
        Srgba::parse(text).map(Color).ok_or_else(expected)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A width and a height in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(pub u32, pub u32);

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Size, String> {
        let read = |(width, height): (&str, &str)| {
            Some(Size(
                width.trim().parse().ok()?,
                height.trim().parse().ok()?,
            ))
        };
        text.split_once(['x', 'X', '×'])
            .and_then(read)
            .ok_or("expected a width and a height in pixels, such as 1920x1080".into())
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.0, self.1)
    }
}

/// A frame rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fps(pub FrameRate);

impl FromStr for Fps {
    type Err = String;

    fn from_str(text: &str) -> Result<Fps, String> {
        let from_ratio = |(frames, seconds): (&str, &str)| {
            Some((frames.trim().parse().ok()?, seconds.trim().parse().ok()?))
        };
        let from_decimal = |hz: f64| {
            // 23.976, 29.97 and 59.94 are the customary roundings of 24, 30 and 60 over 1.001.
            let whole = hz.round();
            let broadcast = [24.0, 30.0, 48.0, 60.0, 120.0].contains(&whole)
                && (hz - whole / 1.001).abs() < 0.005;
            if broadcast {
                (whole as u32 * 1000, 1001)
            } else {
                ((hz * 1000.0).round() as u32, 1000)
            }
        };
        match text
            .split_once('/')
            .map_or_else(|| text.trim().parse().ok().map(from_decimal), from_ratio)
        {
            Some((frames, seconds)) if seconds > 0 && (1..=1000).contains(&(frames / seconds)) => {
                let (frames, seconds) = if frames % seconds == 0 {
                    (frames / seconds, 1)
                } else {
                    (frames, seconds)
                };
                Ok(Fps(FrameRate { frames, seconds }))
            }
            _ => Err(format!(
                "expected a rate from 1 to 1000, such as 24 or \"24000/1001\", found `{text}`"
            )),
        }
    }
}

impl fmt::Display for Fps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.0.frames, self.0.seconds)
    }
}

/// A key's ease.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Easing(pub Ease);

impl FromStr for Easing {
    type Err = String;

    fn from_str(text: &str) -> Result<Easing, String> {
        match numbers(text) {
            Some(points @ [0.0..=1.0, _, 0.0..=1.0, _]) => Ok(Easing(Ease::Bezier(points))),
            Some(_) => Err("a Bézier ease `[x1, y1, x2, y2]` needs both x from 0 to 1".into()),
            None => Ease::named()
                .find(|(name, _)| name.eq_ignore_ascii_case(text))
                .map(|(_, ease)| Easing(ease))
                .ok_or_else(|| {
                    format!(
                        "unknown ease `{text}`\n{}",
                        suggest(text, Ease::named().map(|(name, _)| name))
                    )
                }),
        }
    }
}

impl fmt::Display for Easing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Ease::Bezier(points) => write!(f, "{points:?}"),
            ease => Ease::named()
                .filter(|named| named.1 == ease)
                .try_for_each(|(name, _)| f.write_str(&name)),
        }
    }
}

/// Something to look at, point at or sit on.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// An actor's eyes.
    Actor(String),
    /// The centre of an element's top.
    Element(String),
    /// A prop in the scene.
    Prop(String),
    Camera,
    PointM(Vec3),
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Target, String> {
        let (kind, id) = text.split_once(':').unwrap_or((text, ""));
        match (kind.to_lowercase().as_str(), id.trim().to_owned()) {
            ("camera", id) if id.is_empty() => Ok(Target::Camera),
            ("actor", id) => Ok(Target::Actor(id)),
            ("element", id) => Ok(Target::Element(id)),
            ("prop", id) => Ok(Target::Prop(id)),
            _ => numbers(text).map(|point| Target::PointM(point.into())).ok_or_else(|| {
                format!(
                    "expected a target (`actor:ID`, `element:ID`, `prop:ID`, `camera` or `[x, y, z]`), found `{text}`"
                )
            }),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Target::Actor(id) => write!(f, "actor:{id}"),
            Target::Element(id) => write!(f, "element:{id}"),
            Target::Prop(id) => write!(f, "prop:{id}"),
            Target::Camera => f.write_str("camera"),
            Target::PointM(point) => write!(f, "{:?}", point.to_array()),
        }
    }
}

/// Which way an actor faces.
#[derive(Clone, Debug, PartialEq)]
pub enum Facing {
    Deg(f32),
    /// The way it goes.
    Travel,
    Toward(Target),
}

impl FromStr for Facing {
    type Err = String;

    fn from_str(text: &str) -> Result<Facing, String> {
        match text.trim().parse::<f32>() {
            Ok(angle_deg) if angle_deg.abs() <= 1e6 => Ok(Facing::Deg(angle_deg)),
            _ if text.eq_ignore_ascii_case("travel") => Ok(Facing::Travel),
            _ => text.parse().map(Facing::Toward).map_err(|problem| {
                problem.replacen("expected", "expected degrees, `travel` or", 1)
            }),
        }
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

/// The shape of an element.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Box,
    Cylinder,
    Ring,
    Extrude,
    Panel,
    Sphere,
    Model,
    Scan,
    /// A piece of the format that this version cannot build, by name.
    Placeholder(String),
}

const PIECES: [(&str, Piece); 8] = [
    ("prim.box", Piece::Box),
    ("prim.cylinder", Piece::Cylinder),
    ("prim.ring", Piece::Ring),
    ("prim.extrude", Piece::Extrude),
    ("prim.panel", Piece::Panel),
    ("prim.sphere", Piece::Sphere),
    ("mesh.gltf", Piece::Model),
    ("splat.file", Piece::Scan),
];

impl FromStr for Piece {
    type Err = String;

    fn from_str(text: &str) -> Result<Piece, String> {
        let name = text.to_lowercase();
        if name.starts_with("kit.") {
            return Ok(Piece::Placeholder(text.into()));
        }
        let unknown = || {
            format!(
                "unknown piece `{text}`\n{}",
                suggest(text, PIECES.map(|(name, _)| name))
            )
        };
        PIECES
            .into_iter()
            .find(|known| known.0 == name)
            .map(|(_, piece)| piece)
            .ok_or_else(unknown)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Piece::Placeholder(name) => f.write_str(name),
            _ => PIECES
                .iter()
                .filter(|known| known.1 == *self)
                .try_for_each(|(name, _)| f.write_str(name)),
        }
    }
}

/// What an emitter makes. The kinds of particle differ only in the sprite and the colour that they have by default.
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
    /// One that this version does not draw, by name.
    Unknown(String),
}

impl EmitterKind {
    fn known() -> [EmitterKind; 14] {
        use EmitterKind::*;
        [
            Particles, Sparks, Streaks, Debris, Confetti, Rain, Smoke, Steam, Dust, Bubbles, Snow,
            Glow, Beam, Shockwave,
        ]
    }

    pub fn names() -> [String; 14] {
        EmitterKind::known().map(|kind| kind.to_string())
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
    type Err = String;

    fn from_str(text: &str) -> Result<EmitterKind, String> {
        let known = EmitterKind::known()
            .into_iter()
            .find(|kind| kind.to_string().eq_ignore_ascii_case(text));
        Ok(known.unwrap_or(EmitterKind::Unknown(text.into())))
    }
}

impl fmt::Display for EmitterKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            EmitterKind::Unknown(name) => f.write_str(name),
            known => f.write_str(&format!("{known:?}").to_lowercase()),
        }
    }
}

/// A point or an offset, `[x, y, z]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Xyz(#[schemars(with = "[f32; 3]")] pub Vec3);

impl Xyz {
    pub const fn new(x: f32, y: f32, z: f32) -> Xyz {
        Xyz(Vec3::new(x, y, z))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn broadcast_rates_are_exact() {
        let rate = |text: &str| text.parse::<Fps>().map(|fps| (fps.0.frames, fps.0.seconds));
        assert_eq!(rate("24"), Ok((24, 1)));
        assert_eq!(rate("29.97"), Ok((30_000, 1001)));
        assert_eq!(rate("23.98"), rate("24000/1001"));
        assert_eq!(rate("12.5"), Ok((12_500, 1000)));
        for bad in ["0", "24/0", "-24", "NaN", "1e99", "fast"] {
            assert!(rate(bad).is_err(), "{bad}");
        }
    }
}
