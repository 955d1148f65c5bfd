//! Checks a tree against the schema, and makes from it the clean JSON that the types are read from.
//!
//! Serde stops at its first error. This walk goes on: it reports a wrong value, drops it or puts a stand-in in its
//! place, and so finds every problem in one run. It also reads included documents and replaces palette slots.

use super::report::{Report, below};
use super::shape::Shape;
use super::source::{Json, Member, Node, Source, resolve_path};
use crate::diagnostic::suggest;
use crate::{Code, Diagnostic, Severity};
use serde_json::{Map, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Keys that any object may carry.
const IGNORED_KEYS: [&str; 2] = ["note", "$schema"];

pub(super) struct Walker<'a> {
    pub report: &'a mut Report,
    /// The palettes in force, innermost last.
    pub palettes: Vec<BTreeMap<String, String>>,
    /// Whether a palette could not be read, so that an unknown slot may not be the author's mistake.
    pub palette_lost: bool,
}

impl Walker<'_> {
    /// The clean form of `node`, or nothing if it is wrong.
    pub fn value(&mut self, node: &Node, shape: Shape, path: &str) -> Option<Value> {
        let value = self
            .attempt(node, shape, path)
            .map_err(|problem| self.report.error(*problem))
            .ok();
        if value.is_none() {
            self.report.mark_repaired(path);
            self.palette_lost |= shape.forms()[0].text("x-palette").is_some();
        }
        value
    }

    fn attempt(&mut self, node: &Node, shape: Shape, path: &str) -> Result<Value, Box<Diagnostic>> {
        let forms = shape.forms();
        let invalid = |message: String| Diagnostic::new(Code::InvalidValue, path, message);
        let unexpected = || {
            invalid(format!(
                "expected {}, found {}",
                shape.describe(),
                node.describe()
            ))
        };
        let words = || forms.iter().flat_map(|form| form.words());
        if let Json::Text(text) = &node.json {
            if let Some(shelf) = shape.text("x-library") {
                let source = self.include(text, shelf, path)?;
                return self.attempt(&source.root, forms[0], path);
            } else if let Some(word) = words().find(|word| word.eq_ignore_ascii_case(text)) {
                return Ok(word.into());
            }
        }
        let form = forms.iter().copied().find(|form| form.suits(node));
        let value = match (&node.json, form) {
            (Json::Null, Some(_)) => Value::Null,
            (Json::Bool(value), Some(_)) => (*value).into(),
            (Json::Number(value), Some(form)) => number(*value, form).ok_or_else(unexpected)?,
            (Json::Text(text), Some(form)) if form.text("format") == Some("Color") => {
                self.color(text, path)?.into()
            }
            (Json::Text(text), Some(_)) => text.as_str().into(),
            (Json::Text(text), None)
                if forms.iter().any(|form| form.allows("boolean"))
                    && text.to_lowercase().parse::<bool>().is_ok() =>
            {
                text.eq_ignore_ascii_case("true").into()
            }
            (Json::Text(text), None) if words().next().is_some() => {
                let advice = Some(suggest(text, words())).filter(|advice| advice.ends_with('?'));
                return Err(advice
                    .into_iter()
                    .fold(unexpected(), Diagnostic::with_help)
                    .into());
            }
            (Json::Text(text), None) => {
                let form = forms.iter().find(|form| form.is_numeric());
                text.trim()
                    .parse()
                    .ok()
                    .zip(form)
                    .and_then(|(value, form)| number(value, *form))
                    .ok_or_else(unexpected)?
            }
            (Json::Object(members), Some(form)) => self.object(members, form, path),
            (Json::Array(items), _) => {
                let form = form.or_else(|| forms.iter().copied().find(|form| form.allows("array")));
                let fits = |form: &Shape| {
                    (form.length_range().0..=form.length_range().1).contains(&items.len())
                };
                self.array(items, form.filter(fits).ok_or_else(unexpected)?, path)
            }
            (_, None) => return Err(unexpected().into()),
        };
        let format = form.and_then(|form| form.text("format"));
        let Some(problem) = format.and_then(|format| crate::value::problem_with(format, &value))
        else {
            return Ok(value);
        };
        Err(Box::new(match problem.rsplit_once('\n') {
            Some((message, help)) => invalid(message.into()).with_help(help),
            None => invalid(problem),
        }))
    }

    fn include(
        &mut self,
        written: &str,
        shelf: &str,
        path: &str,
    ) -> Result<Arc<Source>, Box<Diagnostic>> {
        let folder = self
            .report
            .source_of(path)
            .map(|(_, source)| source.folder.clone())
            .unwrap_or_default();
        let source = if let Some(name) = written.strip_prefix("library:") {
            let text = reelwright_library::text(shelf, name).ok_or_else(|| {
                Diagnostic::new(
                    Code::UnknownReference,
                    path,
                    format!("the library's {shelf} do not include `{name}`"),
                )
                .with_help(suggest(name, reelwright_library::names(shelf)))
            })?;
            Source::parse(written.into(), folder, text.into(), path)?
        } else {
            let file = resolve_path(&folder, written);
            let chain = self.report.files_holding(path);
            let real = |name: &str| std::fs::canonicalize(name).ok();
            if let Some(first) = chain
                .iter()
                .position(|name| real(name).is_some() && real(name) == file.canonicalize().ok())
            {
                let message = format!(
                    "these files include one another: {} → {written}",
                    chain[first..].join(" → ")
                );
                return Err(Diagnostic::new(Code::Cycle, path, message)
                    .with_help("name another file here")
                    .into());
            }
            Source::open(&file, path)?
        };
        let source = Arc::new(source);
        self.report.add_source(path, source.clone());
        Ok(source)
    }

    fn color(&self, text: &str, path: &str) -> Result<String, Box<Diagnostic>> {
        let mut seen = Vec::new();
        let mut text = text;
        while let Some(slot) = text.strip_prefix('@') {
            // A slot that names itself means the slot of that name in the palette outside it.
            let visits = seen.iter().filter(|earlier| **earlier == slot).count();
            match self
                .palettes
                .iter()
                .rev()
                .filter_map(|palette| palette.get(slot))
                .nth(visits)
            {
                Some(next) => text = next,
                None if visits > 0 => {
                    let chain = format!("@{} → @{slot}", seen.join(" → @"));
                    return Err(Diagnostic::new(
                        Code::Cycle,
                        path,
                        format!("these slots name one another: {chain}"),
                    )
                    .into());
                }
                None if self.palette_lost => return Ok("#000".into()),
                None => {
                    let slots = self
                        .palettes
                        .iter()
                        .flat_map(BTreeMap::keys)
                        .map(|slot| format!("@{slot}"));
                    let message = format!("no palette has the slot `{slot}`");
                    return Err(Diagnostic::new(Code::UnknownReference, path, message)
                        .with_help(suggest(text, slots))
                        .into());
                }
            }
            seen.push(slot);
        }
        // A slot's own bad colour is reported where the slot is written, not at each use.
        let bad_slot = !seen.is_empty() && reelwright_util::Srgba::parse(text).is_none();
        Ok(if bad_slot { "#000" } else { text }.into())
    }

    fn array(&mut self, items: &[Node], form: Shape, path: &str) -> Value {
        let Some(item_shape) = form.inner("items") else {
            return Value::Null;
        };
        let mut first_with = BTreeMap::new();
        let mut values = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            let item_path = below(path, index);
            let value = self
                .value(item, item_shape, &item_path)
                .unwrap_or_else(|| item_shape.stand_in());
            if let Some(key) = form.text("x-unique")
                && !self.report.is_replaced(&below(&item_path, key))
                && let first = *first_with.entry(value[key].to_string()).or_insert(index)
                && first != index
            {
                let message = format!(
                    "item {first} of this list already has the {key} {}",
                    value[key]
                );
                let problem = Diagnostic::new(Code::Duplicate, below(&item_path, key), message);
                self.report
                    .error(problem.with_help(format!("give each its own {key}, or remove one")));
            }
            values.push(value);
        }
        values.into()
    }

    fn object(&mut self, members: &[Member], form: Shape, path: &str) -> Value {
        self.check_keys(members, form, path);
        let member = |key: &str| {
            members
                .iter()
                .find(|member| member.key == key)
                .map(|member| &member.value)
        };
        if form.text("x-palette").is_some() {
            self.push_palette(member("palette"));
        }
        let mut clean = Map::new();
        for (key, shape) in form.properties() {
            let required = form.texts("required").any(|needed| needed == key);
            let value = match member(key) {
                Some(Node {
                    json: Json::Null, ..
                }) if !required => None,
                Some(node) => self.value(node, shape, &below(path, key)),
                None if required => {
                    let problem = Diagnostic::new(
                        Code::MissingField,
                        path,
                        format!("the key `{key}` is missing"),
                    );
                    self.report
                        .error(problem.with_help(format!("add `{key}`: {}", shape.describe())));
                    self.report.mark_repaired(&below(path, key));
                    None
                }
                None => None,
            };
            clean.extend(
                value
                    .or_else(|| required.then(|| shape.stand_in()))
                    .map(|value| (key.to_owned(), value)),
            );
        }
        if let Some(shape) = form.inner("additionalProperties") {
            for Member { key, value, .. } in members
                .iter()
                .filter(|member| !IGNORED_KEYS.contains(&member.key.as_str()))
            {
                clean.extend(
                    self.value(value, shape, &below(path, key))
                        .map(|value| (key.clone(), value)),
                );
            }
        }
        if form.text("x-palette") == Some("own") {
            self.palettes.pop();
        }
        clean.into()
    }

    fn push_palette(&mut self, palette: Option<&Node>) {
        let slots = match palette.map(|node| &node.json) {
            Some(Json::Object(slots)) => &slots[..],
            Some(Json::Null) | None => &[],
            Some(_) => {
                self.palette_lost = true;
                &[]
            }
        };
        let text_of = |node: &Node| {
            if let Json::Text(text) = &node.json {
                text.clone()
            } else {
                String::new()
            }
        };
        self.palettes.push(
            slots
                .iter()
                .map(|slot| (slot.key.clone(), text_of(&slot.value)))
                .collect(),
        );
    }

    fn check_keys(&mut self, members: &[Member], form: Shape, path: &str) {
        let any_key = form.inner("additionalProperties").is_some();
        let mut seen = BTreeSet::new();
        for Member { key, key_span, .. } in members
            .iter()
            .filter(|member| !IGNORED_KEYS.contains(&member.key.as_str()))
        {
            let problem = |code, message: String| Diagnostic::new(code, below(path, key), message);
            let (severity, problem) = if !seen.insert(key) {
                (
                    Severity::Error,
                    problem(Code::Duplicate, format!("the key `{key}` is given twice"))
                        .with_help("remove one"),
                )
            } else if any_key || form.has_property(key) {
                continue;
            } else {
                let help = suggest(key, form.properties().map(|(known, _)| known));
                (
                    Severity::Warning,
                    problem(
                        Code::UnknownField,
                        format!("unknown key `{key}`; it is ignored"),
                    )
                    .with_help(help),
                )
            };
            self.report.add(severity, problem, Some(key_span.clone()));
        }
    }
}

fn number(value: f64, form: Shape) -> Option<Value> {
    let (least, most) = form.range();
    // Bounds were written as `f32`, so 0.7 must pass a bound of 0.699999988.
    let in_range = (least as f32..=most as f32).contains(&(value as f32));
    match form.allows("number") {
        true => in_range.then(|| value.into()),
        false => {
            (value.fract() == 0.0 && (least..=most).contains(&value)).then(|| (value as i64).into())
        }
    }
}
