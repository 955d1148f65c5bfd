//! A document's generated JSON Schema, compiled into a form that is fast to validate against.
//!
//! A large job has a million values, and each is checked against the schema. So the schema is first
//! read into [`Shapes`], where every keyword is a struct field, and needs no lookup by name.
//!
//! A *shape* is the rules for one value. Its *forms* are the alternatives (`anyOf` or `oneOf`) in
//! which the value may be written, and its *words* are the strings of an `enum` or a `const`.

use crate::json::{Json, Node};
use crate::limits::LARGEST_NUMBER;
use serde_json::Value;
use std::collections::BTreeMap;
use std::ops::{Deref, RangeInclusive};

/// One of JSON Schema's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum JsonType {
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

/// Who can use the colours of an object's `palette`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PaletteScope {
    /// The object itself, as with a character.
    Own,
    /// The whole job, as with the style.
    Job,
}

/// Every shape of one schema. They refer to one another by index, since a type may hold itself.
pub(super) struct Shapes(Vec<Rules>);

/// What a schema says about one value.
#[derive(Default)]
pub(super) struct Rules {
    pub types: Vec<JsonType>,
    /// The words of an enumeration.
    pub words: Vec<String>,
    /// The name of the type, if it is parsed from text, as a colour is.
    pub format: Option<String>,
    pub description: Option<String>,
    pub example: Option<String>,
    /// If a document may be included here, the library's folder for that kind of document.
    pub library_shelf: Option<String>,
    pub palette_scope: Option<PaletteScope>,
    /// The key whose value must be unique among a list's items.
    pub unique_key: Option<String>,
    minimum: Option<f64>,
    maximum: Option<f64>,
    min_items: Option<u64>,
    max_items: Option<u64>,
    members: Vec<MemberRule>,
    items: Option<usize>,
    map_values: Option<usize>,
    /// The ways in which the value may be written, with nested choices flattened.
    forms: Vec<usize>,
}

struct MemberRule {
    key: String,
    is_required: bool,
    shape: usize,
}

/// A key that an object may have.
#[derive(Clone, Copy)]
pub(super) struct KnownKey<'a> {
    pub key: &'a str,
    pub is_required: bool,
    pub shape: Shape<'a>,
}

/// The rules for one value, with the means to reach those for the values inside it.
#[derive(Clone, Copy)]
pub(super) struct Shape<'a> {
    all: &'a [Rules],
    rules: &'a Rules,
}

impl Shapes {
    pub fn of<T: schemars::JsonSchema>() -> Shapes {
        let schema = schemars::schema_for!(T);
        let mut reader = SchemaReader {
            root: schema.as_value(),
            rules: Vec::new(),
            index_by_reference: BTreeMap::new(),
        };
        reader.read_reference("#");

        // A choice may be among other choices, and refer to rules that were read after its own.
        let mut rules = reader.rules;
        for index in 0..rules.len() {
            rules[index].forms = plain_forms(index, &rules);
        }
        Shapes(rules)
    }

    pub fn root(&self) -> Shape<'_> {
        Shape {
            all: &self.0,
            rules: &self.0[0],
        }
    }
}

/// The forms of some rules that are not themselves choices.
fn plain_forms(index: usize, rules: &[Rules]) -> Vec<usize> {
    let forms = &rules[index].forms;
    if *forms == [index] {
        return vec![index];
    }
    forms
        .iter()
        .flat_map(|&form| plain_forms(form, rules))
        .collect()
}

struct SchemaReader<'a> {
    root: &'a Value,
    rules: Vec<Rules>,
    index_by_reference: BTreeMap<&'a str, usize>,
}

impl<'a> SchemaReader<'a> {
    /// Reads a part of the schema, and returns the index of its rules.
    fn read(&mut self, schema: &'a Value) -> usize {
        if let Some(reference) = schema["$ref"].as_str() {
            return self.read_reference(reference);
        }
        let index = self.reserve();
        self.rules[index] = self.rules_of(schema, index);
        index
    }

    /// A reference is a JSON Pointer after a `#`. Each is read once.
    fn read_reference(&mut self, reference: &'a str) -> usize {
        if let Some(&index) = self.index_by_reference.get(reference) {
            return index;
        }
        let index = self.reserve();
        self.index_by_reference.insert(reference, index);
        let schema = self
            .root
            .pointer(&reference[1..])
            .expect("a generated schema has no broken reference");
        self.rules[index] = self.rules_of(schema, index);
        index
    }

    fn reserve(&mut self) -> usize {
        self.rules.push(Rules::default());
        self.rules.len() - 1
    }

    fn rules_of(&mut self, schema: &'a Value, index: usize) -> Rules {
        let text = |keyword: &str| schema[keyword].as_str().map(String::from);
        let mut members = Vec::new();
        for (key, member) in schema["properties"].as_object().into_iter().flatten() {
            members.push(MemberRule {
                key: key.clone(),
                is_required: one_or_many(&schema["required"])
                    .iter()
                    .any(|required| required == key),
                shape: self.read(member),
            });
        }
        let choices = one_or_many(&schema["anyOf"])
            .iter()
            .chain(one_or_many(&schema["oneOf"]));
        let mut forms: Vec<_> = choices.map(|choice| self.read(choice)).collect();
        if forms.is_empty() {
            forms.push(index);
        }

        let words = one_or_many(&schema["enum"])
            .iter()
            .chain(one_or_many(&schema["const"]));
        let types = one_or_many(&schema["type"]).iter();
        let mut read_if_given = |inner: &'a Value| inner.is_object().then(|| self.read(inner));
        Rules {
            types: types
                .filter_map(|name| serde_json::from_value(name.clone()).ok())
                .collect(),
            words: words.filter_map(Value::as_str).map(String::from).collect(),
            format: text("format"),
            description: text("description"),
            example: schema["examples"][0].as_str().map(String::from),
            library_shelf: text("x-library"),
            palette_scope: schema["x-palette"].as_str().map(|scope| {
                if scope == "own" {
                    PaletteScope::Own
                } else {
                    PaletteScope::Job
                }
            }),
            unique_key: text("x-unique"),
            minimum: schema["minimum"].as_f64(),
            maximum: schema["maximum"].as_f64(),
            min_items: schema["minItems"].as_u64(),
            max_items: schema["maxItems"].as_u64(),
            members,
            items: read_if_given(&schema["items"]),
            map_values: read_if_given(&schema["additionalProperties"]),
            forms,
        }
    }
}

/// The values of a keyword that may hold one, a list, or none.
fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Array(values) => values,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

impl Deref for Shape<'_> {
    type Target = Rules;

    fn deref(&self) -> &Rules {
        self.rules
    }
}

impl<'a> Shape<'a> {
    fn at(self, index: usize) -> Shape<'a> {
        Shape {
            rules: &self.all[index],
            ..self
        }
    }

    pub fn allows(self, json_type: JsonType) -> bool {
        self.types.contains(&json_type)
    }

    pub fn is_numeric(self) -> bool {
        self.allows(JsonType::Number) || self.allows(JsonType::Integer)
    }

    /// The keys that an object may have, in the order of the Rust type's fields.
    pub fn known_keys(self) -> impl Iterator<Item = KnownKey<'a>> {
        self.rules.members.iter().map(move |member| KnownKey {
            key: &member.key,
            is_required: member.is_required,
            shape: self.at(member.shape),
        })
    }

    /// The shape of a list's items.
    pub fn items(self) -> Option<Shape<'a>> {
        self.rules.items.map(|index| self.at(index))
    }

    /// The shape of the values of an object whose keys are the user's to choose.
    pub fn map_values(self) -> Option<Shape<'a>> {
        self.rules.map_values.map(|index| self.at(index))
    }

    /// The ways in which the value may be written. There is always at least one.
    pub fn forms(self) -> impl Iterator<Item = Shape<'a>> {
        self.rules.forms.iter().map(move |&index| self.at(index))
    }

    pub fn first_form(self) -> Shape<'a> {
        self.at(self.rules.forms[0])
    }

    /// The words that the value may be, in any of its forms.
    pub fn all_words(self) -> impl Iterator<Item = &'a str> {
        self.forms()
            .flat_map(|form| &form.rules.words)
            .map(String::as_str)
    }

    /// Whether `node` looks like an attempt at this form, right or wrong.
    pub fn suits(self, node: &Node) -> bool {
        match &node.json {
            Json::Null => self.allows(JsonType::Null),
            Json::Bool(_) => self.allows(JsonType::Boolean),
            Json::Number(_) => self.is_numeric(),
            Json::Text(_) => self.allows(JsonType::String) && self.words.is_empty(),
            Json::Object(_) => self.allows(JsonType::Object),
            // A list of keys and a bare `[x, y, z]` are told apart by the first item.
            Json::Array(items) => {
                let wants_objects = self
                    .items()
                    .is_some_and(|item| item.allows(JsonType::Object));
                let agrees = |first: &Node| matches!(first.json, Json::Object(_)) == wants_objects;
                self.allows(JsonType::Array) && items.first().is_none_or(agrees)
            }
        }
    }

    /// The minimum and the maximum of a number.
    pub fn bounds(self) -> (f64, f64) {
        let largest = if self.allows(JsonType::Integer) {
            u32::MAX.into()
        } else {
            f64::from(LARGEST_NUMBER)
        };
        (
            self.minimum.unwrap_or(-largest),
            self.maximum.unwrap_or(largest),
        )
    }

    /// The numbers of items that a list may have.
    pub fn lengths(self) -> RangeInclusive<usize> {
        self.min_items.unwrap_or(0) as usize..=self.max_items.map_or(usize::MAX, |max| max as usize)
    }
}
