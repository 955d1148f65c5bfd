//! Says what was expected in the place of a wrong value, and makes a valid one to stand in for it.

use super::shape::{JsonType, Shape};
use serde_json::{Value, json};

/// What may stand at a place, in words that follow "expected".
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

    let (least, most) = form.bounds();
    Some(match form.types.first()? {
        JsonType::Integer => format!("a whole number from {least} to {most}"),
        JsonType::Number => format!("a number from {least} to {most}"),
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
        (_, (least, most)) if least == most => format!("a list of {least} numbers"),
        (_, (0, usize::MAX)) => "a list".into(),
        (_, (0, most)) => format!("a list of at most {most}"),
        (_, (2, 3)) => "a list of 2 or 3 numbers".into(),
        (_, (least, usize::MAX)) => format!("a list of at least {least}"),
        (_, (least, most)) => format!("a list of {least} to {most}"),
    }
}

/// Some valid value. With it in the place of a wrong one, the rest of a job can still be checked.
pub(super) fn stand_in(shape: Shape) -> Value {
    let form = shape.first_form();
    if let Some(text) = form.example.as_ref().or(form.words.first()) {
        return text.as_str().into();
    }

    let (least, most) = form.bounds();
    match form.types.first() {
        Some(JsonType::Integer) => json!(1f64.clamp(least, most) as u64),
        Some(JsonType::Number) => json!(1f64.clamp(least, most)),
        Some(JsonType::Boolean) => json!(false),
        Some(JsonType::Array) => {
            let least_items = 0..*form.lengths().start();
            least_items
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
