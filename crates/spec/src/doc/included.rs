//! The schema of a document that may stand in a file of its own.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use std::borrow::Cow;
use std::marker::PhantomData;

/// The schema of a document that may be written in place or named. The loader puts the named one in its place.
pub(super) struct Included<T>(PhantomData<T>);

impl<T: JsonSchema> JsonSchema for Included<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Included{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let name = T::schema_name().to_lowercase();
        json_schema!({
            "anyOf": [generator.subschema_for::<T>(), {"type": "string", "description": "A path, or `library:NAME`."}],
            "x-library": if name == "fx" { name } else { format!("{name}s") },
        })
    }
}
