//! The two ways of writing a value that changes over time.
//!
//! A [`Track`] has keys with values, and eases between them. [`Blends`] has keys that each start a
//! change from whatever came before. Either may be written as one bare value, which holds
//! throughout. Keys stay here in the order in which they were written, and their frames may still
//! be cues (moments of a line of dialogue, such as `hello.end`).

use crate::cue::{Cue, Moment};
use crate::limits::MAX_FRAME;
use crate::value::Easing;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// A value at a frame.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Key<T> {
    #[schemars(with = "Moment")]
    pub frame: Cue,
    pub value: T,
    /// How the value travels to the next key.
    #[serde(default)]
    pub ease: Easing,
}

/// One or more keys that are interpolated, or a value that holds throughout.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Track<T> {
    Keys(Vec<Key<T>>),
    Bare(T),
}

impl<T: JsonSchema> JsonSchema for Track<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Track_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let key = generator.subschema_for::<Key<T>>();
        keys_or_bare(key, generator.subschema_for::<T>(), 1)
    }
}

/// What a blend key changes to. Its main field can be written alone, in place of the whole list.
pub trait Blended: From<Self::Bare> {
    /// The type of the main field.
    type Bare: Clone + std::fmt::Debug + JsonSchema + Serialize + DeserializeOwned;
}

/// A change that starts at a frame and takes some frames.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(inline)]
pub struct BlendKey<T> {
    #[schemars(with = "Moment")]
    pub frame: Cue,
    /// How long the change takes. The first key does not blend.
    #[serde(default = "default_blend_frames")]
    #[schemars(range(max = MAX_FRAME))]
    pub blend_frames: u32,
    #[serde(flatten)]
    pub to: T,
}

fn default_blend_frames() -> u32 {
    6
}

/// Any number of blend keys, or a value that holds throughout.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Blends<T: Blended> {
    Keys(Vec<BlendKey<T>>),
    Bare(T::Bare),
}

impl<T: Blended> Blends<T> {
    pub fn is_empty(&self) -> bool {
        matches!(self, Blends::Keys(keys) if keys.is_empty())
    }
}

impl<T: Blended> Default for Blends<T> {
    fn default() -> Blends<T> {
        Blends::Keys(Vec::new())
    }
}

impl<T: Blended + JsonSchema> JsonSchema for Blends<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Blends_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let key = generator.subschema_for::<BlendKey<T>>();
        keys_or_bare(key, generator.subschema_for::<T::Bare>(), 0)
    }
}

fn keys_or_bare(key: Schema, bare: Schema, min_keys: usize) -> Schema {
    json_schema!({"anyOf": [
        bare,
        {"type": "array", "items": key, "minItems": min_keys, "x-unique": "frame"},
    ]})
}
