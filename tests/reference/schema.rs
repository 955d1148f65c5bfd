//! Reads the keywords of a JSON Schema that the reference page needs.

use serde_json::Value;

/// The items of a keyword that holds a list. There are none if the keyword is absent.
pub fn list<'a>(schema: &'a Value, keyword: &str) -> &'a [Value] {
    schema[keyword].as_array().map_or(&[], Vec::as_slice)
}

/// The name of the type that the schema refers to, if it is a reference.
pub fn referred_type(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix("#/$defs/")
}

/// The names of the types that are referred to anywhere in a schema, in order of appearance.
pub fn mentioned_types(schema: &Value) -> Vec<&str> {
    if let Some(name) = referred_type(schema) {
        return vec![name];
    }
    match schema {
        Value::Array(items) => items.iter().flat_map(mentioned_types).collect(),
        Value::Object(members) => members
            .iter()
            .filter(|(keyword, _)| *keyword != "$defs")
            .flat_map(|(_, value)| mentioned_types(value))
            .collect(),
        _ => Vec::new(),
    }
}

/// The ways in which a value may be written, if there are several. `null` is left out, because it
/// is how a schema marks every optional field.
pub fn alternatives(schema: &Value) -> Vec<&Value> {
    let listed = list(schema, "anyOf").iter().chain(list(schema, "oneOf"));
    listed.filter(|form| form["type"] != "null").collect()
}

/// The words that a schema allows, if it is an enumeration or a constant.
pub fn words(schema: &Value) -> impl Iterator<Item = &str> {
    let values = list(schema, "enum").iter().chain(schema.get("const"));
    values.filter_map(Value::as_str)
}

/// The description, on one line. It keeps the line breaks of the doc comment that it came from,
/// and those would end a row of a Markdown table.
pub fn description(schema: &Value) -> String {
    let text = schema["description"].as_str().unwrap_or_default();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The kinds of keyframe list that a field may take in place of one plain value.
#[derive(Clone, Copy, PartialEq)]
pub enum KeyKind {
    /// Keys at frames, which ease from one value to the next.
    Track,
    /// Keys at frames, each of which starts a change from whatever came before.
    Blend,
    /// Keys at fractions of a particle's life.
    Curve,
}

/// If a field takes either a plain value or a list of keys: their kind, and the schema of one key.
pub fn keyframes(field: &Value) -> Option<(KeyKind, &Value)> {
    alternatives(field).into_iter().find_map(|alternative| {
        let key = &alternative["items"];
        let kind = match alternative["x-unique"].as_str()? {
            "at" => KeyKind::Curve,
            "frame" if key["properties"]["blendFrames"].is_null() => KeyKind::Track,
            "frame" => KeyKind::Blend,
            _ => return None,
        };
        Some((kind, key))
    })
}
