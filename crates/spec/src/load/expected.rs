//! Says what was expected in the place of a wrong value, and makes a valid one to stand in for it.
//!
//! A *shape* is the schema's rules for one value, and a *form* is one of the alternative ways to
//! write that value.

use super::shape::{JsonType, Shape};
use serde_json::{Value, json};

/// The values that a shape allows, in words that follow "expected".
pub(super) fn describe(shape: Shape) -> String {
    let mut choices = Vec::new();
    let words: Vec<_> = shape.all_words().map(|word| format!("`{word}`")).collect();
    if !words.is_empty() {
        choices.push(format!("one of {}", words.join(", ")));
    }
    for form in shape.forms().filter(|form| form.words.is_empty()) {
        choices.extend(describe_form(form));
    }
    choices.join(", or ")
}

fn describe_form(form: Shape) -> Option<String> {
    // Text with a syntax of its own says what that is: "A colour: `#rgb`, …".
    if let Some(description) = &form.description
        && form.allows(JsonType::String)
        && (form.format.is_some() || description.starts_with("A path"))
    {
        let (first, rest) = description.trim_end_matches('.').split_at(1);
        return Some(first.to_lowercase() + rest);
    }

    let (min, max) = form.bounds();
    Some(match form.types.first()? {
        JsonType::Integer => format!("a whole number from {min} to {max}"),
        JsonType::Number => format!("a number from {min} to {max}"),
        JsonType::Boolean => "true or false".into(),
        JsonType::String => "text".into(),
        JsonType::Object => "an object".into(),
        JsonType::Array => describe_list(form),
        JsonType::Null => return None,
    })
}

fn describe_list(form: Shape) -> String {
    match (form.unique_key.as_deref(), form.lengths().into_inner()) {
        (Some("frame"), _) => "a list of keys, each with a `frame`".into(),
        (Some("at"), _) => "a list of keys, each with an `at`".into(),
        (_, (min, max)) if min == max => format!("a list of {min} numbers"),
        (_, (0, usize::MAX)) => "a list".into(),
        (_, (0, max)) => format!("a list of at most {max}"),
        (_, (2, 3)) => "a list of 2 or 3 numbers".into(),
        (_, (min, usize::MAX)) => format!("a list of at least {min}"),
        (_, (min, max)) => format!("a list of {min} to {max}"),
    }
}

/// A valid placeholder value. With it substituted for an invalid value, the rest of a job can still
/// be checked.
pub(super) fn stand_in(shape: Shape) -> Value {
    let form = shape.first_form();
    if let Some(text) = form.example.as_ref().or(form.words.first()) {
        return text.as_str().into();
    }

    let (min, max) = form.bounds();
    match form.types.first() {
        Some(JsonType::Integer) => json!(1f64.clamp(min, max) as u64),
        Some(JsonType::Number) => json!(1f64.clamp(min, max)),
        Some(JsonType::Boolean) => json!(false),
        Some(JsonType::Array) => {
            let required_items = 0..*form.lengths().start();
            required_items
                .filter_map(|_| form.items().map(stand_in))
                .collect()
        }
        Some(JsonType::Object) => {
            let required = form.known_keys().filter(|known| known.is_required);
            required
                .map(|known| (known.key, stand_in(known.shape)))
                .collect()
        }
        Some(JsonType::String | JsonType::Null) | None => json!(""),
    }
}
