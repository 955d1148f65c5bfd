//! Reads the generated schema: what may stand at a place, in words and by example.

use super::source::{Json, Node};
use serde_json::{Value, json};

/// The size of any number that has no range of its own. It keeps sums and squares far inside an `f32`.
const MAX_MAGNITUDE: f64 = 1e6;

/// One subschema, with references already followed.
#[derive(Clone, Copy)]
pub(super) struct Shape<'a> {
    root: &'a Value,
    own: &'a Value,
}

impl<'a> Shape<'a> {
    pub fn root(root: &'a Value) -> Shape<'a> {
        Shape { root, own: root }
    }

    fn of(self, schema: &'a Value) -> Shape<'a> {
        let target = schema["$ref"]
            .as_str()
            .and_then(|to| self.root.pointer(to.trim_start_matches('#')));
        Shape {
            root: self.root,
            own: target.unwrap_or(schema),
        }
    }

    pub fn text(self, keyword: &str) -> Option<&'a str> {
        self.own[keyword].as_str()
    }

    fn list(self, keyword: &str) -> &'a [Value] {
        self.own[keyword].as_array().map_or(&[], Vec::as_slice)
    }

    pub fn texts(self, keyword: &str) -> impl Iterator<Item = &'a str> {
        self.text(keyword)
            .into_iter()
            .chain(self.list(keyword).iter().filter_map(Value::as_str))
    }

    pub fn allows(self, json_type: &str) -> bool {
        self.texts("type").any(|allowed| allowed == json_type)
    }

    pub fn properties(self) -> impl Iterator<Item = (&'a str, Shape<'a>)> {
        self.own["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .map(move |(key, schema)| (key.as_str(), self.of(schema)))
    }

    pub fn has_property(self, key: &str) -> bool {
        self.own["properties"].get(key).is_some()
    }

    /// The shape under `items` or `additionalProperties`.
    pub fn inner(self, keyword: &str) -> Option<Shape<'a>> {
        self.own
            .get(keyword)
            .filter(|schema| schema.is_object())
            .map(|schema| self.of(schema))
    }

    /// The ways in which the value may be written, with nested choices spread out.
    pub fn forms(self) -> Vec<Shape<'a>> {
        let choices = self.list("anyOf").iter().chain(self.list("oneOf"));
        let forms: Vec<_> = choices.flat_map(|choice| self.of(choice).forms()).collect();
        if forms.is_empty() { vec![self] } else { forms }
    }

    /// The words of an enumeration.
    pub fn words(self) -> impl Iterator<Item = &'a str> {
        self.texts("enum").chain(self.text("const"))
    }

    /// Whether `node` looks like an attempt at this form.
    pub fn suits(self, node: &Node) -> bool {
        match &node.json {
            Json::Null => self.allows("null"),
            Json::Bool(_) => self.allows("boolean"),
            Json::Number(_) => self.is_numeric(),
            Json::Text(_) => self.allows("string") && self.words().next().is_none(),
            Json::Object(_) => self.allows("object"),
            Json::Array(items) => {
                let holds_objects = self
                    .inner("items")
                    .is_some_and(|item| item.allows("object"));
                self.allows("array")
                    && items
                        .first()
                        .is_none_or(|first| matches!(first.json, Json::Object(_)) == holds_objects)
            }
        }
    }

    pub fn is_numeric(self) -> bool {
        self.allows("number") || self.allows("integer")
    }

    pub fn range(self) -> (f64, f64) {
        let largest = if self.allows("integer") {
            f64::from(u32::MAX)
        } else {
            MAX_MAGNITUDE
        };
        (
            self.own["minimum"].as_f64().unwrap_or(-largest),
            self.own["maximum"].as_f64().unwrap_or(largest),
        )
    }

    pub fn length_range(self) -> (usize, usize) {
        let count = |keyword| self.own[keyword].as_u64().map(|count| count as usize);
        (
            count("minItems").unwrap_or(0),
            count("maxItems").unwrap_or(usize::MAX),
        )
    }

    /// What may stand here, to follow "expected".
    pub fn describe(self) -> String {
        let forms = self.forms();
        let words: Vec<_> = forms
            .iter()
            .flat_map(|form| form.words())
            .map(|word| format!("`{word}`"))
            .collect();
        let others = forms
            .iter()
            .filter(|form| form.words().next().is_none())
            .filter_map(|form| form.describe_form());
        let words = (!words.is_empty()).then(|| format!("one of {}", words.join(", ")));
        words
            .into_iter()
            .chain(others)
            .collect::<Vec<_>>()
            .join(", or ")
    }

    fn describe_form(self) -> Option<String> {
        if let Some(description) = self.text("description").filter(|_| self.allows("string"))
            && (self.text("format").is_some() || description.starts_with("A path"))
        {
            let (first, rest) = description.trim_end_matches('.').split_at(1);
            return Some(first.to_lowercase() + rest);
        }
        let (least, most) = self.range();
        Some(match self.texts("type").next()? {
            "integer" => format!("a whole number from {least} to {most}"),
            "number" => format!("a number from {least} to {most}"),
            "boolean" => "true or false".into(),
            "string" => "text".into(),
            "object" => "an object".into(),
            "array" if self.text("x-unique") == Some("frame") => {
                "a list of keys, each with a `frame`".into()
            }
            "array" if self.text("x-unique") == Some("at") => {
                "a list of keys, each with an `at`".into()
            }
            "array" => match self.length_range() {
                (least, most) if least == most => format!("a list of {least} numbers"),
                (0, usize::MAX) => "a list".into(),
                (0, most) => format!("a list of at most {most}"),
                (2, 3) => "a list of 2 or 3 numbers".into(),
                (least, usize::MAX) => format!("a list of at least {least}"),
                (least, most) => format!("a list of {least} to {most}"),
            },
            _ => return None,
        })
    }

    /// Some valid value, to stand in for a wrong one so that the rest of the job can still be checked.
    pub fn stand_in(self) -> Value {
        let form = self.forms()[0];
        if let Some(word) = form.texts("examples").chain(form.words()).next() {
            return word.into();
        }
        let (least, most) = form.range();
        match form.texts("type").next() {
            Some("integer") => json!(1f64.clamp(least, most) as u64),
            Some("number") => json!(1f64.clamp(least, most)),
            Some("boolean") => json!(false),
            Some("array") => (0..form.length_range().0)
                .filter_map(|_| form.inner("items").map(Shape::stand_in))
                .collect(),
            Some("object") => {
                let required = form
                    .properties()
                    .filter(|(key, _)| form.texts("required").any(|needed| needed == *key));
                required
                    .map(|(key, shape)| (key, shape.stand_in()))
                    .collect()
            }
            _ => json!(""),
        }
    }
}
