//! The schema of a document that may be written in place, as a file's path, or as `library:NAME`.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use std::borrow::Cow;
use std::marker::PhantomData;

/// Stands in for `T` in `#[schemars(with)]`. The loader replaces a path or a library name with the
/// document that it names, so the field itself only ever holds a `T`.
pub(super) struct Included<T>(PhantomData<T>);

impl<T: JsonSchema> JsonSchema for Included<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Included{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        // The library's folders are named for what they hold, in the plural.
        let name = T::schema_name().to_lowercase();
        let library_folder = if name == "fx" { name } else { name + "s" };

        json_schema!({
            "anyOf": [
                generator.subschema_for::<T>(),
                {"type": "string", "description": "A path, or `library:NAME`."},
                {
                    "type": "object",
                    "description": "A library document with some fields changed.",
                    "properties": {"extends": {"type": "string"}},
                    "required": ["extends"],
                },
            ],
            "x-library": library_folder,
        })
    }
}
