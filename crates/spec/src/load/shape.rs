//! Answers questions about a generated JSON Schema: what may stand at one place in a document.

use crate::json::{Json, Node};
use serde_json::{Value, json};
use std::ops::RangeInclusive;

/// Bounds any number that has no range of its own. It keeps sums and squares far inside an `f32`.
const MAX_MAGNITUDE: f64 = crate::limits::LARGEST_NUMBER as f64;

/// The part of a schema that describes one value, with any `$ref` already followed.
#[derive(Clone, Copy)]
pub(super) struct Shape<'a> {
    /// The whole schema, which references point into.
    root: &'a Value,
    own: &'a Value,
}

impl<'a> Shape<'a> {
    pub fn root(schema: &'a schemars::Schema) -> Shape<'a> {
        let root = schema.as_value();
        Shape { root, own: root }
    }

    fn follow(self, subschema: &'a Value) -> Shape<'a> {
        let reference = subschema["$ref"].as_str();
        let name = reference.and_then(|to| to.strip_prefix("#/$defs/"));
        let own = match (reference, name) {
            (_, Some(name)) => &self.root["$defs"][name],
            // A type that holds itself, as an element does through its scripts, refers to the root.
            (Some(_), None) => self.root,
            (None, None) => subschema,
        };
        Shape { own, ..self }
    }

    /// The value of a keyword that holds text.
    pub fn text(self, keyword: &str) -> Option<&'a str> {
        self.own[keyword].as_str()
    }

    fn list(self, keyword: &str) -> &'a [Value] {
        self.own[keyword].as_array().map_or(&[], Vec::as_slice)
    }

    /// The values of a keyword that holds one text or a list of them.
    fn texts(self, keyword: &str) -> impl Iterator<Item = &'a str> {
        let listed = self.list(keyword).iter().filter_map(Value::as_str);
        self.text(keyword).into_iter().chain(listed)
    }

    /// Whether it allows a JSON Schema type, such as `"string"`.
    pub fn allows(self, json_type: &str) -> bool {
        self.texts("type").any(|allowed| allowed == json_type)
    }

    pub fn is_numeric(self) -> bool {
        self.allows("number") || self.allows("integer")
    }

    /// The keys that an object may have, in the order of the Rust type's fields.
    pub fn keys(self) -> impl Iterator<Item = &'a str> {
        let properties = self.own["properties"].as_object().into_iter().flatten();
        properties.map(|(key, _)| key.as_str())
    }

    /// The shape of an object's member, if the object may have it.
    pub fn member(self, key: &str) -> Option<Shape<'a>> {
        Some(self.follow(self.own["properties"].get(key)?))
    }

    pub fn requires(self, key: &str) -> bool {
        self.texts("required").any(|required| required == key)
    }

    /// The shape of a list's items.
    pub fn items(self) -> Option<Shape<'a>> {
        self.subschema("items")
    }

    /// The shape of the values of an object whose keys are the user's to choose.
    pub fn map_values(self) -> Option<Shape<'a>> {
        self.subschema("additionalProperties")
    }

    fn subschema(self, keyword: &str) -> Option<Shape<'a>> {
        let subschema = self.own.get(keyword)?;
        subschema.is_object().then(|| self.follow(subschema))
    }

    /// The ways in which the value may be written, with nested choices spread out. There is always
    /// at least one.
    pub fn forms(self) -> Vec<Shape<'a>> {
        let choices = self.list("anyOf").iter().chain(self.list("oneOf"));
        let forms: Vec<_> = choices
            .flat_map(|choice| self.follow(choice).forms())
            .collect();
        if forms.is_empty() { vec![self] } else { forms }
    }

    /// The words of an enumeration.
    pub fn words(self) -> impl Iterator<Item = &'a str> {
        self.texts("enum").chain(self.text("const"))
    }

    /// Whether `node` looks like an attempt at this form, right or wrong.
    pub fn suits(self, node: &Node) -> bool {
        match &node.json {
            Json::Null => self.allows("null"),
            Json::Bool(_) => self.allows("boolean"),
            Json::Number(_) => self.is_numeric(),
            Json::Text(_) => self.allows("string") && self.words().next().is_none(),
            Json::Object(_) => self.allows("object"),
            // A list of keys and a bare `[x, y, z]` are told apart by the first item.
            Json::Array(items) => {
                let wants_objects = self.items().is_some_and(|item| item.allows("object"));
                let agrees = |first: &Node| matches!(first.json, Json::Object(_)) == wants_objects;
                self.allows("array") && items.first().is_none_or(agrees)
            }
        }
    }

    /// The least and the greatest that a number may be.
    pub fn bounds(self) -> (f64, f64) {
        let largest = if self.allows("integer") {
            f64::from(u32::MAX)
        } else {
            MAX_MAGNITUDE
        };
        let least = self.own["minimum"].as_f64().unwrap_or(-largest);
        let most = self.own["maximum"].as_f64().unwrap_or(largest);
        (least, most)
    }

    /// The numbers of items that a list may have.
    pub fn lengths(self) -> RangeInclusive<usize> {
        let count = |keyword| self.own[keyword].as_u64().map(|count| count as usize);
        count("minItems").unwrap_or(0)..=count("maxItems").unwrap_or(usize::MAX)
    }

    /// What may stand here, in words that follow "expected".
    pub fn describe(self) -> String {
        let mut words = Vec::new();
        let mut choices = Vec::new();
        for form in self.forms() {
            if form.words().next().is_some() {
                words.extend(form.words().map(|word| format!("`{word}`")));
            } else {
                choices.extend(form.describe_form());
            }
        }
        if !words.is_empty() {
            choices.insert(0, format!("one of {}", words.join(", ")));
        }
        choices.join(", or ")
    }

    fn describe_form(self) -> Option<String> {
        // Text with a syntax of its own says what that is: "A colour: `#rgb`, …".
        if let Some(description) = self.text("description")
            && self.allows("string")
            && (self.text("format").is_some() || description.starts_with("A path"))
        {
            let (first, rest) = description.trim_end_matches('.').split_at(1);
            return Some(first.to_lowercase() + rest);
        }

        let (least, most) = self.bounds();
        Some(match self.texts("type").next()? {
            "integer" => format!("a whole number from {least} to {most}"),
            "number" => format!("a number from {least} to {most}"),
            "boolean" => "true or false".into(),
            "string" => "text".into(),
            "object" => "an object".into(),
            "array" => self.describe_list(),
            _ => return None,
        })
    }

    fn describe_list(self) -> String {
        match (self.text("x-unique"), self.lengths().into_inner()) {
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

    /// Some valid value, to stand in for a wrong one so that the rest can still be checked.
    pub fn stand_in(self) -> Value {
        let form = self.forms()[0];
        if let Some(word) = form.texts("examples").chain(form.words()).next() {
            return word.into();
        }

        let (least, most) = form.bounds();
        match form.texts("type").next() {
            Some("integer") => json!(1f64.clamp(least, most) as u64),
            Some("number") => json!(1f64.clamp(least, most)),
            Some("boolean") => json!(false),
            Some("array") => (0..*form.lengths().start())
                .filter_map(|_| Some(form.items()?.stand_in()))
                .collect(),
            Some("object") => form
                .texts("required")
                .filter_map(|key| Some((key, form.member(key)?.stand_in())))
                .collect(),
            _ => json!(""),
        }
    }
}
