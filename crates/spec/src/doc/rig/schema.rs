//! Pieces of JSON Schema that the parts of a rig share.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value};
use std::borrow::Cow;

/// Marks an object whose keys may all be left out, because the rig's base supplies them.
///
/// Serde's defaults are removed too. They are not what a missing key means here.
pub fn inherits_keys(schema: &mut Schema) {
    schema.remove("required");

    let Some(properties) = schema.get_mut("properties").and_then(Value::as_object_mut) else {
        return;
    };
    for property in properties.values_mut().filter_map(Value::as_object_mut) {
        property.shift_remove("default");
    }
}

/// The schema of an object that may have a `V` under each word of the enumeration `K`.
///
/// Schemars' own schema for such a map accepts any key once the words have doc comments.
pub fn keyed_by<K: JsonSchema, V: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    let keys = K::json_schema(generator);
    let value = generator.subschema_for::<V>();

    let properties: Map<String, Value> = words(keys.as_value())
        .into_iter()
        .map(|word| (word.to_owned(), value.clone().to_value()))
        .collect();
    json_schema!({"type": "object", "properties": properties, "additionalProperties": false})
}

/// The words that the schema of an enumeration allows.
fn words(schema: &Value) -> Vec<&str> {
    let list = |keyword: &str| schema[keyword].as_array().into_iter().flatten();

    let mut found: Vec<&str> = list("enum").filter_map(Value::as_str).collect();
    found.extend(schema["const"].as_str());
    found.extend(list("oneOf").flat_map(words));
    found
}

/// Declares stand-ins that give a range to numbers which an attribute cannot reach, because they
/// are inside a list of lists or a map.
macro_rules! ranged {
    ($($(#[$doc:meta])* $name:ident => $schema:tt,)*) => {$(
        $(#[$doc])*
        pub enum $name {}

        impl JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

ranged! {
    /// A share of a whole.
    Share => {"type": "number", "minimum": 0, "maximum": 1},
    /// A length of cloth down a leg, which must leave room for a hem.
    LegShare => {"type": "number", "minimum": 0.15, "maximum": 1},
    /// A point or a direction near the body.
    Offset => {
        "type": "array", "minItems": 3, "maxItems": 3,
        "items": {"type": "number", "minimum": -2, "maximum": 2}
    },
    /// Three angles in degrees.
    Angles => {
        "type": "array", "minItems": 3, "maxItems": 3,
        "items": {"type": "number", "minimum": -180, "maximum": 180}
    },
    /// One row of a table of cross-sections.
    SectionRow => {
        "type": "array", "minItems": 3, "maxItems": 3,
        "items": {"type": "number", "minimum": -1, "maximum": 1}
    },
    /// Half the width of each cross-section of a head.
    HalfWidths => {
        "type": "array", "minItems": 3, "maxItems": 64,
        "items": {"type": "number", "minimum": 0.01, "maximum": 1}
    },
    /// A point of a spline, with or without its smoothness.
    SplineRow => {
        "type": "array", "minItems": 2, "maxItems": 3,
        "items": {"type": "number", "minimum": -180, "maximum": 180}
    },
}

/// Stands in for a list of `MIN` to `MAX` items, where an attribute cannot reach the list.
pub struct ListOf<T, const MIN: usize, const MAX: usize>(std::marker::PhantomData<T>);

impl<T: JsonSchema, const MIN: usize, const MAX: usize> JsonSchema for ListOf<T, MIN, MAX> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("ListOf{MIN}To{MAX}{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let items = generator.subschema_for::<T>();
        json_schema!({"type": "array", "items": items, "minItems": MIN, "maxItems": MAX})
    }
}

/// A spline of at least `MIN` points.
pub type Spline<const MIN: usize> = ListOf<SplineRow, MIN, 64>;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doc::Viseme;

    #[test]
    fn a_map_keyed_by_documented_words_lists_them() {
        let schema = keyed_by::<Viseme, Share>(&mut SchemaGenerator::default());

        let properties = schema.as_value()["properties"].as_object().unwrap();
        let keys: String = properties.keys().map(String::as_str).collect();
        assert_eq!(keys, "ABCDEFGHX");
    }
}
