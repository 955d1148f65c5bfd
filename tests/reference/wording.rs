//! Puts a field's JSON Schema into words, for the "type" and "default" columns of the reference.

use super::schema::{KeyKind, alternatives, description, keyframes, referred_type, words};
use reelwright_spec::limits::MAX_FRAME;
use serde_json::Value;

/// A link to a heading of the same page, by the anchor that GitHub gives it.
pub fn link_to(heading: &str) -> String {
    let anchor = heading.to_lowercase().replace(' ', "-");
    format!("[{heading}](#{anchor})")
}

/// What may be written where this schema applies, such as "list of up to 64 [Decal](#decal)".
pub fn type_of(schema: &Value) -> String {
    if let Some(name) = referred_type(schema) {
        return link_to(name);
    }
    let alternatives = alternatives(schema);
    if let Some((kind, key)) = keyframes(schema) {
        let value = &key["properties"]["value"];
        return match kind {
            KeyKind::Track => format!("track of {}", type_of(value)),
            KeyKind::Curve => format!("curve of {}", type_of(value)),
            KeyKind::Blend => format!("blend keys, or {}", type_of(alternatives[0])),
        };
    }

    let mut choices: Vec<String> = alternatives.into_iter().map(type_of).collect();
    choices.extend(words(schema).map(|word| format!("`{word}`")));
    match choices.as_slice() {
        [] => {}
        [only] => return only.clone(),
        [others @ .., last] => return format!("{} or {last}", others.join(", ")),
    }

    match json_type(schema) {
        "array" => list_type(schema),
        "object" => map_type(schema),
        "string" if description(schema).starts_with("A path") => "path".into(),
        "string" => "text".into(),
        other => format!("{other}{}", range(schema)),
    }
}

/// The schema's JSON type. That of an optional field is a list, with `null` second.
fn json_type(schema: &Value) -> &str {
    let types = &schema["type"];
    let first = types.as_str().or(types[0].as_str());
    first.unwrap_or_else(|| panic!("this schema has no type: {schema}"))
}

/// A number's range, such as " from 0 to 1". It is empty unless both ends are given.
fn range(schema: &Value) -> String {
    let least = &schema["minimum"];
    let most = &schema["maximum"];

    // Every frame has the same limit, which would only clutter the page.
    let is_frame = json_type(schema) == "integer" && *most == MAX_FRAME;
    if least.is_null() || most.is_null() || is_frame {
        return String::new();
    }
    format!(" from {} to {}", literal(least), literal(most))
}

fn list_type(schema: &Value) -> String {
    let least = schema["minItems"].as_u64().unwrap_or(0);
    let count = match schema["maxItems"].as_u64() {
        None => String::new(),
        Some(most) if least == most => format!("{most} "),
        Some(most) if least == 0 => format!("up to {most} "),
        Some(most) => format!("{least} to {most} "),
    };

    let item = &schema["items"];
    if item["type"] == "number" {
        format!("{count}numbers{}", range(item))
    } else if item["type"] == "array" {
        format!("list of {count}({})", type_of(item))
    } else {
        format!("list of {count}{}", type_of(item))
    }
}

/// An object whose values are all of one type. Its keys are fixed words, or the user's own names.
fn map_type(schema: &Value) -> String {
    let Some(members) = schema["properties"].as_object() else {
        return format!(
            "map from names to {}",
            type_of(&schema["additionalProperties"])
        );
    };
    if members.contains_key("extends") {
        return "extension".into();
    }
    let keys: Vec<String> = members.keys().map(|key| format!("`{key}`")).collect();
    let value = members.values().next().unwrap();
    format!("map from {} to {}", keys.join(", "), type_of(value))
}

/// A field's default, as code. It is empty if the default is nothing, or is an object, whose own
/// table gives its defaults.
pub fn default_of(field: &Value) -> String {
    let text = literal(&field["default"]);
    if ["null", "[]", ""].contains(&text.as_str()) || text.contains('{') {
        return String::new();
    }
    format!("`{text}`")
}

/// A value as JSON, but with no quotes round text.
fn literal(value: &Value) -> String {
    match value {
        // These numbers were `f32`s. Printed as `f64`s, 0.1 would be 0.10000000149011612.
        Value::Number(number) => (number.as_f64().unwrap() as f32).to_string(),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(literal).collect();
            format!("[{}]", items.join(", "))
        }
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
