//! Checks a parsed file against its schema, and makes the clean JSON that the types are read from.
//!
//! Serde stops at its first error. This walk goes on: it reports a wrong value, drops it or puts a
//! stand-in in its place, and so finds every problem in one run.
//!
//! Clean JSON has included documents in place, colours in place of palette slots, no unknown keys,
//! and one spelling for what people type in several ways, such as `"24"` for 24.
//!
//! The parsed tree is consumed as the clean one is built, so that a long job is never in memory
//! twice.
//!
//! A *shape* is the schema's rules for one value, and a *form* is one of the alternative ways to
//! write that value. A *place* is the value's position in the job, which gives its JSON Pointer.

use super::expected::{describe, stand_in};
use super::extension;
use super::keys::{self, is_obeyed};
use super::palette::Palettes;
use super::shape::{JsonType, KnownKey, PaletteScope, Shape, Shapes};
use crate::files::{JobFiles, resolve};
use crate::json::{Json, Member, Node};
use crate::pointer::Place;
use crate::source::Source;
use crate::value::Color;
use crate::version::{self, Version};
use crate::{Code, Diagnostic, Report, Severity};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Reads a type from clean JSON.
pub(super) fn typed<T: DeserializeOwned>(clean: Value, report: &mut Report) -> Option<T> {
    let read = serde_json::from_value(clean)
        .map_err(|error| Diagnostic::new(Code::InvalidValue, "", error.to_string()).into());
    report.ok(read)
}

/// One walk over a document. In each method, `place` is the position of the value being checked.
pub(super) struct Walker<'a, 'source> {
    files: &'a mut JobFiles<'source>,
    report: &'a mut Report,
    palettes: Palettes,
    version: Version,
}

impl<'a, 'source> Walker<'a, 'source> {
    pub fn new(files: &'a mut JobFiles<'source>, report: &'a mut Report) -> Self {
        Walker {
            files,
            report,
            palettes: Palettes::default(),
            version: Version::Current,
        }
    }

    /// Starts with a palette that was read earlier.
    pub fn with_palette(mut self, palette: &BTreeMap<String, Color>) -> Self {
        let slots = palette
            .iter()
            .map(|(slot, color)| (slot.clone(), color.to_string()));
        self.palettes.push(slots.collect());
        self
    }

    /// The clean form of a whole document, or `None` if it is not even of the right type.
    pub fn document(mut self, root: Node, shapes: &Shapes) -> Option<Value> {
        self.value(root, shapes.root(), Place::Root)
    }

    /// As [`Walker::document`], for a job or a suite, which states the version of its format.
    pub fn versioned_file(mut self, source: Source, shapes: &Shapes) -> Option<Value> {
        self.withhold_unless_document(&source, shapes.root(), "");
        self.version = version::of(&source.root, self.report)?;
        self.document(source.root, shapes)
    }

    fn withhold_unless_document(&mut self, source: &Source, form: Shape, path: &str) {
        let name = &source.file.name;
        let is_in_job_folder = path.is_empty() || self.files.is_in_job_folder(Path::new(name));
        if source.is_file && !keys::is_document(&source.root, form, is_in_job_folder) {
            let expected = "the kind of document that is expected";
            self.report.withhold(name, path, expected);
        }
    }

    /// The clean form of `node`, or `None` if it is wrong, which is then reported.
    fn value(&mut self, node: Node, shape: Shape, place: Place) -> Option<Value> {
        let cleaned = self.clean(node, shape, place);
        let value = self.report.ok(cleaned);
        if value.is_none() {
            self.report.mark_repaired(&place.pointer());
            if shape.first_form().palette_scope.is_some() {
                self.palettes.mark_incomplete();
            }
        }
        value
    }

    fn clean(&mut self, node: Node, shape: Shape, place: Place) -> Result<Value, Box<Diagnostic>> {
        if let Some(shelf) = &shape.library_shelf
            && node.child(extension::KEY).is_some()
        {
            return self.extended(node, shape.first_form(), shelf, place);
        }
        if let Json::Text(text) = &node.json {
            if let Some(shelf) = &shape.library_shelf {
                let path = place.pointer();
                let source = self.include(text, shelf, &path)?;
                self.withhold_unless_document(&source, shape.first_form(), &path);
                if source.root.child(extension::KEY).is_some() {
                    return self.extended(source.root, shape.first_form(), shelf, place);
                }
                return self.clean(source.root, shape.first_form(), place);
            }
            if let Some(word) = shape
                .all_words()
                .find(|word| word.eq_ignore_ascii_case(text))
            {
                return Ok(word.into());
            }
        }

        let form = shape.forms().find(|form| form.suits(&node));
        let unexpected = |json: &Json| {
            let message = format!("expected {}, found {}", describe(shape), json.describe());
            Diagnostic::new(Code::InvalidValue, place.pointer(), message)
        };
        let value = match (node.json, form) {
            (Json::Null, Some(_)) => Value::Null,
            (Json::Bool(value), Some(_)) => value.into(),
            (json @ Json::Number(value), Some(form)) => {
                number(value, form).ok_or_else(|| unexpected(&json))?
            }
            (Json::Text(text), Some(form)) if form.format.as_deref() == Some("Color") => {
                let adviser = &mut self.report.adviser;
                self.palettes.resolve(&text, place, adviser)?.into()
            }
            (Json::Text(text), Some(_)) => text.into(),
            (ref json @ Json::Text(ref text), None) => unquoted(text, shape).ok_or_else(|| {
                let adviser = &mut self.report.adviser;
                unexpected(json).with_advice(adviser.did_you_mean(text, || shape.all_words()))
            })?,
            (Json::Object(members), Some(form)) => self.object(members, form, place),
            (Json::Array(items), _) => {
                // If the items suit no form, each is reported against the first form that is a
                // list.
                let form = form.or_else(|| shape.forms().find(|form| form.allows(JsonType::Array)));
                match form.filter(|form| form.lengths().contains(&items.len())) {
                    Some(form) => self.array(items, form, place),
                    None => return Err(unexpected(&Json::Array(items)).into()),
                }
            }
            (json, None) => return Err(unexpected(&json).into()),
        };

        if let Some(format) = form.as_ref().and_then(|form| form.format.as_ref()) {
            check_syntax(format, &value, place)?;
        }
        Ok(value)
    }

    /// The clean form of a document that `extends` one of the library's.
    fn extended(
        &mut self,
        written: Node,
        form: Shape,
        shelf: &str,
        place: Place,
    ) -> Result<Value, Box<Diagnostic>> {
        let key_path = Place::Member(&place, extension::KEY).pointer();
        let name = match written.child(extension::KEY).map(|node| &node.json) {
            Some(Json::Text(text)) => text.strip_prefix("library:"),
            _ => None,
        };
        let Some(name) = name else {
            let problem = Diagnostic::new(Code::InvalidValue, key_path, "expected `library:NAME`");
            return Err(problem
                .with_help("only the library's documents can be extended")
                .into());
        };
        let base = crate::json::parse(name, self.library_text(shelf, name, &key_path)?)?;
        let merged = extension::merged(base, written, &place.pointer(), self.report);
        self.clean(merged, form, place)
    }

    fn library_text(
        &mut self,
        shelf: &str,
        name: &str,
        path: &str,
    ) -> Result<&'static str, Box<Diagnostic>> {
        reelwright_library::text(shelf, name).ok_or_else(|| {
            let message = format!("the library's {shelf} do not include `{name}`");
            let problem = Diagnostic::new(Code::UnknownReference, path, message);
            let names = || reelwright_library::names(shelf);
            problem
                .with_advice(self.report.adviser.suggest(name, names))
                .into()
        })
    }

    /// Parses the document that is named in place of an inline one.
    fn include(
        &mut self,
        written: &str,
        shelf: &str,
        path: &str,
    ) -> Result<Source, Box<Diagnostic>> {
        let folder = self.report.folder_of(path);
        let source = if let Some(name) = written.strip_prefix("library:") {
            let text = self.library_text(shelf, name, path)?;
            Source::parse(written, &folder, text.into(), path)?
        } else {
            let file = resolve(&folder, written);
            self.check_no_cycle(&file, written, path)?;
            Source::open(&file, path, self.files)?
        };

        self.report.add_source(path, source.file.clone());
        Ok(source)
    }

    fn check_no_cycle(
        &self,
        file: &Path,
        written: &str,
        path: &str,
    ) -> Result<(), Box<Diagnostic>> {
        let holders = self.report.sources_holding(path);
        let mut chain: Vec<&str> = holders.map(|(_, source)| source.name.as_str()).collect();
        chain.reverse();

        let is_file = |name: &&str| self.files.is_same_file(Path::new(name), file);
        let Some(first) = chain.iter().position(is_file) else {
            return Ok(());
        };
        let cycle = chain[first..].join(" → ");
        let message = format!("these files include one another: {cycle} → {written}");
        let problem = Diagnostic::new(Code::Cycle, path, message);
        Err(problem.with_help("name another file here").into())
    }

    /// A wrong item gets a stand-in, so that the others keep their indices in later messages.
    fn array(&mut self, items: Vec<Node>, form: Shape, place: Place) -> Value {
        let Some(item_shape) = form.items() else {
            return Value::Null;
        };
        let mut values = Vec::with_capacity(items.len());
        for (index, item) in items.into_iter().enumerate() {
            let value = self.value(item, item_shape, Place::Item(&place, index));
            values.push(value.unwrap_or_else(|| stand_in(item_shape)));
        }

        // A frame may be a cue, such as `hello.end`, so frames are compared later, once cues are
        // resolved to numbers.
        if let Some(key) = form.unique_key.as_ref().filter(|key| *key != "frame") {
            self.check_unique(&values, key, place);
        }
        values.into()
    }

    /// Reports each item of a list whose member `key` is the same as an earlier item's.
    fn check_unique(&mut self, items: &[Value], key: &str, place: Place) {
        let mut first_with = BTreeMap::new();
        for (index, item) in items.iter().enumerate() {
            let key_path = || Place::Member(&Place::Item(&place, index), key).pointer();
            if self.report.has_repairs() && self.report.is_within_repair(&key_path()) {
                continue;
            }
            let value = &item[key];
            let first = *first_with.entry(value.to_string()).or_insert(index);
            if first != index {
                let message = format!("item {first} of this list already has the {key} {value}");
                let help = format!("give each its own {key}, or remove one");
                let problem = Diagnostic::new(Code::Duplicate, key_path(), message);
                self.report.error(problem.with_help(help));
            }
        }
    }

    fn object(&mut self, mut members: Vec<Member>, form: Shape, place: Place) -> Value {
        self.check_keys(&members, form, place);
        if form.palette_scope.is_some() {
            let palette = members.iter().find(|member| member.key == "palette");
            self.palettes
                .push_written(palette.map(|member| &member.value));
        }

        // Members are walked in the schema's order, which puts the style and its palette first.
        let mut clean = Map::with_capacity(members.len());
        for known in form.known_keys() {
            let index = members.iter().position(|member| member.key == known.key);
            let node = index.map(|index| members.remove(index).value);
            if let Some(value) = self.member(known, node, place) {
                clean.insert(known.key.into(), value);
            }
        }
        if let Some(shape) = form.map_values() {
            for Member { key, value, .. } in members.into_iter().filter(is_obeyed) {
                if let Some(value) = self.value(value, shape, Place::Member(&place, &key)) {
                    clean.insert(key, value);
                }
            }
        }

        if form.palette_scope == Some(PaletteScope::Own) {
            self.palettes.pop();
        }
        clean.into()
    }

    /// The clean value of one of an object's known keys, or `None` to leave it to its default.
    fn member(
        &mut self,
        known: KnownKey,
        node: Option<Node>,
        object_place: Place,
    ) -> Option<Value> {
        let KnownKey {
            key,
            is_required,
            shape,
        } = known;
        let place = Place::Member(&object_place, key);
        if !is_required {
            let node = node.filter(|node| !matches!(node.json, Json::Null))?;
            return self.value(node, shape, place);
        }

        let value = match node {
            Some(node) => self.value(node, shape, place),
            None => {
                let message = format!("the key `{key}` is missing");
                let help = format!("add `{key}`: {}", describe(shape));
                let problem = Diagnostic::new(Code::MissingField, object_place.pointer(), message);
                self.report.error(problem.with_help(help));
                self.report.mark_repaired(&place.pointer());
                None
            }
        };
        Some(value.unwrap_or_else(|| stand_in(shape)))
    }

    /// Reports keys that are given twice, and keys that the format does not have.
    fn check_keys(&mut self, members: &[Member], form: Shape, place: Place) {
        let takes_any_key = form.map_values().is_some();
        let mut seen = BTreeSet::new();
        for member in members.iter().filter(|member| is_obeyed(member)) {
            let key = &member.key;
            let path = || Place::Member(&place, key).pointer();
            if !seen.insert(key) {
                let message = format!("the key `{key}` is given twice");
                let problem = Diagnostic::new(Code::Duplicate, path(), message);
                let span = Some(member.key_span.clone());
                self.report
                    .add(Severity::Error, problem.with_help("remove one"), span);
            } else if !takes_any_key && form.known_keys().all(|known| known.key != key) {
                keys::report_unknown(member, form, self.version, path(), self.report);
            }
        }
    }
}

/// A boolean or a number that was written in quotes, as spreadsheets and templates write them.
fn unquoted(text: &str, shape: Shape) -> Option<Value> {
    if shape.forms().any(|form| form.allows(JsonType::Boolean))
        && let Ok(boolean) = text.to_lowercase().parse::<bool>()
    {
        return Some(boolean.into());
    }
    let form = shape.forms().find(|form| form.is_numeric())?;
    number(text.trim().parse().ok()?, form)
}

/// The clean form of a number, if it is in range.
fn number(value: f64, form: Shape) -> Option<Value> {
    let (min, max) = form.bounds();
    if form.allows(JsonType::Number) {
        // Bounds were written as `f32`, so 0.7 must pass a bound of 0.699999988.
        let is_in_range = (min as f32..=max as f32).contains(&(value as f32));
        is_in_range.then(|| value.into())
    } else {
        let is_valid = value.fract() == 0.0 && (min..=max).contains(&value);
        is_valid.then(|| (value as i64).into())
    }
}

/// Checks a value that has a syntax of its own, such as a colour or a cue, by parsing it.
fn check_syntax(format: &str, value: &Value, place: Place) -> Result<(), Box<Diagnostic>> {
    let Err(error) = crate::value::check_format(format, value) else {
        return Ok(());
    };
    let mut problem = Diagnostic::new(Code::InvalidValue, place.pointer(), error.message);
    problem.help = error.help;
    Err(problem.into())
}
