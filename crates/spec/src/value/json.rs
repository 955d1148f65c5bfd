//! The JSON forms and the schemas of the values that are parsed from text.

use super::reference::Reference;
use super::target::{Facing, Target};
use super::{
    color::Color, easing::Easing, emitter_kind::EmitterKind, fps::Fps, piece::Piece, size::Size,
};
use crate::cue::Cue;
use crate::frame_list::FrameList;
use crate::movie::MovieName;
use crate::parse_error::ParseError;
use crate::pattern::FilePattern;
use crate::svg::Profile;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use std::borrow::Cow;

/// The JSON that such a value may be written as.
#[derive(Deserialize)]
#[serde(untagged)]
enum Written {
    Text(String),
    Number(f64),
    Numbers(Vec<f64>),
}

impl Written {
    /// The text that the value's `FromStr` reads.
    fn into_text(self) -> String {
        match self {
            Written::Text(text) => text,
            Written::Number(number) => number.to_string(),
            Written::Numbers(numbers) => format!("{numbers:?}"),
        }
    }
}

/// Implements `Serialize`, `Deserialize` and `JsonSchema` for types that have `FromStr` and
/// `Display`.
///
/// Each schema's `format` is the type's name, by which [`check_format`] finds the parser again.
macro_rules! parsed_from_text {
    ($($name:ident => $schema:tt,)*) => {
        $(impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = Written::deserialize(deserializer)?.into_text();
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

        /// Checks that a value is of the type that a schema's `format` names.
        pub(crate) fn check_format(
            format: &str,
            value: &serde_json::Value,
        ) -> Result<(), ParseError> {
            let text = || match Written::deserialize(value) {
                Ok(written) => Ok(written.into_text()),
                Err(error) => Err(ParseError::new(error.to_string())),
            };
            match format {
                $(stringify!($name) => text()?.parse::<$name>().map(drop),)*
                _ => Ok(()),
            }
        }
    };
}

parsed_from_text! {
    Color => {
        "description": "A colour: `#rgb`, `#rrggbb`, `#rrggbbaa`, or `@slot` from a palette.",
        "type": "string",
        "examples": ["#808080"]
    },
    FrameList => {
        "description": "A frame list: `12`, `0-47`, `0..47`, `0-47x2`, or several joined by \
                        commas.",
        "type": ["string", "integer"],
        "examples": ["0"]
    },
    FilePattern => {
        "description": "A PNG file name with `####` or `%04d` for the frame number.",
        "type": "string"
    },
    MovieName => {
        "description": "A file name that ends in `.mp4`, `.mov`, `.webm`, `.mkv`, `.apng` or \
                        `.gif`.",
        "type": "string"
    },
    EmitterKind => {
        "description": "A kind of emitter: `particles`, `sparks`, `streaks`, `debris`, \
                        `confetti`, `rain`, `smoke`, `steam`, `dust`, `bubbles`, `snow`, `glow`, \
                        `beam` or `shockwave`.",
        "type": "string"
    },
    Size => {
        "description": "A width and a height in pixels, such as `640x360`.",
        "type": "string"
    },
    Profile => {
        "description": "SVG path data.",
        "type": "string"
    },
    Fps => {
        "description": "Frames per second: a number, or a ratio such as `\"24000/1001\"`.",
        "type": ["number", "string"]
    },
    Easing => {
        "description": "An ease: a name such as `inOutSine`, or `[x1, y1, x2, y2]` as a cubic \
                        Bézier.",
        "type": ["string", "array"],
        "items": {"type": "number"}, "minItems": 4, "maxItems": 4
    },
    Target => {
        "description": "A target: `actor:ID`, `element:ID`, `prop:ID`, `mark:ID`, `camera`, or \
                        `[x, y, z]` in metres.",
        "type": ["string", "array"],
        "items": {"type": "number"}, "minItems": 3, "maxItems": 3,
        "examples": ["camera"]
    },
    Reference => {
        "description": "A name: the id of an actor, a prop, a mark or an element; a target such as \
                        `mark:ID` or `[x, y, z]`; or, for a turn, degrees.",
        "type": ["string", "number", "array"],
        "items": {"type": "number"}, "minItems": 3, "maxItems": 3
    },
    Cue => {
        "description": "A cue such as `hello.start` or `hello.end+6`, where `hello` is the id of \
                        a line of dialogue or of an action.",
        "type": "string"
    },
    Facing => {
        "description": "A facing: degrees, `travel`, or a target (`actor:ID`, `element:ID`, \
                        `prop:ID`, `mark:ID`, `camera`, `[x, y, z]`).",
        "type": ["number", "string", "array"],
        "items": {"type": "number"}, "minItems": 3, "maxItems": 3
    },
    Piece => {
        "description": "A piece: `prim.box`, `prim.cylinder`, `prim.ring`, `prim.extrude`, \
                        `prim.panel`, `prim.sphere`, `prim.group`, `mesh.gltf`, `splat.file`, or \
                        a kit such as `kit.chair`.",
        "type": "string",
        "examples": ["prim.box"]
    },
}
