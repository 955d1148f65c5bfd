//! Values that change over time, as lists of keys in frame order.

use crate::cue::Moment;
use crate::value::{Easing, MAX_FRAME, Xyz};
use glam::Vec3;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Deserialize)]
#[serde(untagged)]
enum KeysOrBare<K, B> {
    Keys(Vec<K>),
    Bare(B),
}

fn keys_or_bare_schema(key: Schema, bare: Schema, least_keys: usize) -> Schema {
    json_schema!({"anyOf": [bare, {"type": "array", "items": key, "minItems": least_keys, "x-unique": "frame"}]})
}

/// A value at a frame.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Key<T> {
    #[schemars(with = "Moment")]
    pub frame: u32,
    pub value: T,
    /// How the value travels to the next key.
    #[serde(default)]
    pub ease: Easing,
}

/// Keys that are interpolated. There is always at least one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "KeysOrBare<Key<T>, T>")]
pub struct Track<T>(Vec<Key<T>>);

impl<T> Track<T> {
    /// A value that holds throughout.
    pub fn constant(value: T) -> Track<T> {
        Track(vec![Key {
            frame: 0,
            value,
            ease: Easing::default(),
        }])
    }

    /// There must be at least one key. They may be in any order.
    pub(crate) fn of_keys(mut keys: Vec<Key<T>>) -> Track<T> {
        keys.sort_by_key(|key| key.frame);
        Track(keys)
    }

    /// A straight line through a value for each frame from `first`, with no key where nothing changes.
    pub fn sampled(first: u32, values: Vec<T>) -> Option<Track<T>>
    where
        T: PartialEq,
    {
        let is_held = |index: usize| {
            index > 0
                && values[index - 1] == values[index]
                && values
                    .get(index + 1)
                    .is_none_or(|next| *next == values[index])
        };
        let held: Vec<_> = (0..values.len()).map(is_held).collect();
        let keys = values
            .into_iter()
            .zip(first..)
            .zip(held)
            .filter(|(_, held)| !held);
        let keys: Vec<_> = keys
            .map(|((value, frame), _)| Key {
                frame,
                value,
                ease: Easing::default(),
            })
            .collect();
        (!keys.is_empty()).then_some(Track(keys))
    }

    pub fn keys(&self) -> &[Key<T>] {
        &self.0
    }

    /// The values on either side of `frame`, and the eased share of the way between them.
    pub fn span_at(&self, frame: u32) -> (&T, &T, f32) {
        let next = self.0.partition_point(|key| key.frame <= frame);
        let from = &self.0[next.saturating_sub(1)];
        match self.0.get(next) {
            Some(to) if next > 0 => {
                let share = (frame - from.frame) as f32 / (to.frame - from.frame) as f32;
                (&from.value, &to.value, from.ease.0.apply(share))
            }
            _ => (&from.value, &from.value, 0.0),
        }
    }

    /// The value of the key in force at `frame`, for values that cannot be mixed.
    pub fn held_at(&self, frame: u32) -> &T {
        self.span_at(frame).0
    }
}

impl Track<Xyz> {
    pub fn point_at(&self, frame: u32) -> Vec3 {
        let (from, to, share) = self.span_at(frame);
        if from.0 == to.0 {
            from.0
        } else {
            from.0.lerp(to.0, share)
        }
    }
}

impl Track<f32> {
    pub fn number_at(&self, frame: u32) -> f32 {
        let (from, to, share) = self.span_at(frame);
        reelwright_util::math::lerp(*from, *to, share)
    }
}

impl<T> From<KeysOrBare<Key<T>, T>> for Track<T> {
    fn from(written: KeysOrBare<Key<T>, T>) -> Track<T> {
        match written {
            KeysOrBare::Bare(value) => Track::constant(value),
            KeysOrBare::Keys(keys) => Track::of_keys(keys),
        }
    }
}

impl<T: JsonSchema> JsonSchema for Track<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Track_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        keys_or_bare_schema(
            generator.subschema_for::<Key<T>>(),
            generator.subschema_for::<T>(),
            1,
        )
    }
}

/// What a blend key says. Its main field can be written alone, in place of the whole list.
pub trait Blended: From<Self::Bare> {
    type Bare: JsonSchema + DeserializeOwned;
}

/// A change that starts at a frame and takes some frames.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(inline)]
pub struct BlendKey<T> {
    #[schemars(with = "Moment")]
    pub frame: u32,
    /// How long the change takes. The first key does not blend.
    #[serde(default = "default_blend_frames")]
    #[schemars(range(max = MAX_FRAME))]
    pub blend_frames: u32,
    #[serde(flatten)]
    pub to: T,
    /// Its place in the list as written, for messages.
    #[serde(skip)]
    pub written_index: usize,
}

fn default_blend_frames() -> u32 {
    6
}

/// Blend keys. There may be none.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "KeysOrBare<BlendKey<T>, T::Bare>")]
pub struct Blends<T: Blended>(Vec<BlendKey<T>>);

impl<T: Blended> Blends<T> {
    pub fn keys(&self) -> &[BlendKey<T>] {
        &self.0
    }
}

impl<T: Blended> Default for Blends<T> {
    fn default() -> Blends<T> {
        Blends(Vec::new())
    }
}

impl<T: Blended> From<KeysOrBare<BlendKey<T>, T::Bare>> for Blends<T> {
    fn from(written: KeysOrBare<BlendKey<T>, T::Bare>) -> Blends<T> {
        let mut keys = match written {
            KeysOrBare::Bare(value) => vec![BlendKey {
                frame: 0,
                blend_frames: 0,
                to: value.into(),
                written_index: 0,
            }],
            KeysOrBare::Keys(keys) => keys,
        };
        keys.iter_mut()
            .enumerate()
            .for_each(|(index, key)| key.written_index = index);
        keys.sort_by_key(|key| key.frame);
        Blends(keys)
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
        keys_or_bare_schema(
            generator.subschema_for::<BlendKey<T>>(),
            generator.subschema_for::<T::Bare>(),
            0,
        )
    }
}
