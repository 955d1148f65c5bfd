//! Replaces a colour written as `@slot` with the colour that a palette gives that slot.
//!
//! A *slot* is a named colour in a palette.

use crate::diagnostic::Adviser;
use crate::json::{Json, Node};
use crate::pointer::Place;
use crate::{Code, Diagnostic};
use reelwright_util::Srgba;
use std::collections::BTreeMap;

/// Stands in for a colour whose fault is reported somewhere else.
const STAND_IN: &str = "#000";

/// The palettes that are in force at one place in a job: the style's, and then a character's.
#[derive(Default)]
pub(super) struct Palettes {
    /// The innermost is last. Each gives its slots' colours as they were written.
    stack: Vec<BTreeMap<String, String>>,
    /// Whether a palette could not be read, so that an unknown slot need not be a mistake.
    is_incomplete: bool,
}

impl Palettes {
    pub fn push(&mut self, slots: BTreeMap<String, String>) {
        self.stack.push(slots);
    }

    /// Pushes a document's `palette` object, or an empty palette if the document has none.
    pub fn push_written(&mut self, palette: Option<&Node>) {
        let mut slots = BTreeMap::new();
        match palette.map(|node| &node.json) {
            Some(Json::Object(members)) => {
                for member in members {
                    let color = match &member.value.json {
                        Json::Text(text) => text.clone(),
                        _ => String::new(),
                    };
                    slots.insert(member.key.clone(), color);
                }
            }
            Some(Json::Null) | None => {}
            Some(_) => self.mark_incomplete(),
        }
        self.push(slots);
    }

    pub fn pop(&mut self) {
        self.stack.pop();
    }

    pub fn mark_incomplete(&mut self) {
        self.is_incomplete = true;
    }

    /// Resolves `written`, a colour or an `@slot`, to a colour. A slot may name another slot.
    pub fn resolve<'a>(
        &'a self,
        written: &'a str,
        place: Place,
        adviser: &mut Adviser,
    ) -> Result<&'a str, Box<Diagnostic>> {
        let mut followed: Vec<&str> = Vec::new();
        let mut color = written;

        while let Some(slot) = color.strip_prefix('@') {
            // A slot that names itself means the slot of that name in the next palette out.
            let visits = followed.iter().filter(|earlier| **earlier == slot).count();
            let mut definitions = self.stack.iter().rev().filter_map(|slots| slots.get(slot));
            color = match definitions.nth(visits) {
                Some(next) => next,
                None if visits > 0 => {
                    let chain = followed.join(" → @");
                    let message = format!("these slots name one another: @{chain} → @{slot}");
                    return Err(Diagnostic::new(Code::Cycle, place.pointer(), message).into());
                }
                None if self.is_incomplete => return Ok(STAND_IN),
                None => return Err(self.unknown_slot(slot, &place.pointer(), adviser).into()),
            };
            followed.push(slot);
        }

        // A slot's own bad colour is reported where the slot is written, and not at each use.
        if !followed.is_empty() && Srgba::parse(color).is_none() {
            return Ok(STAND_IN);
        }
        Ok(color)
    }

    fn unknown_slot(&self, slot: &str, path: &str, adviser: &mut Adviser) -> Diagnostic {
        let known = self.stack.iter().flat_map(BTreeMap::keys);
        let advice = adviser.suggest(&format!("@{slot}"), || known.map(|slot| format!("@{slot}")));
        let message = format!("no palette has the slot `{slot}`");
        Diagnostic::new(Code::UnknownReference, path, message).with_advice(advice)
    }
}
