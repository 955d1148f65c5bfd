//! Merges a document that `extends` one of the library's over that document.
//!
//! Objects are merged key by key. At the top level, lists whose items have ids are merged id by id.
//! Any other value replaces the library's.

use crate::json::{Json, Member, Node};
use crate::{Code, Diagnostic, Report, pointer};

pub(super) const KEY: &str = "extends";
/// An item that has this key with the value `true` takes the library's item out of its list.
const REMOVE_KEY: &str = "remove";

/// `path` is the JSON Pointer of the document. `report` is told where each item was written.
pub(super) fn merged(base: Node, written: Node, path: &str, report: &mut Report) -> Node {
    let (Json::Object(mut members), Json::Object(changes)) = (base.json, written.json) else {
        unreachable!("a library document and its extension are objects");
    };
    let mut changed_keys = Vec::new();
    for change in changes.into_iter().filter(|change| change.key != KEY) {
        // A key that is given twice stays so, and is reported later.
        let is_first = !changed_keys.contains(&change.key);
        changed_keys.push(change.key.clone());
        let index = members.iter().position(|member| member.key == change.key);
        let Some(old) = index
            .filter(|_| is_first)
            .map(|index| members.remove(index))
        else {
            members.push(change);
            continue;
        };
        let json = match (old.value.json, change.value.json) {
            (Json::Array(items), Json::Array(changes))
                if have_ids(&items) && have_ids(&changes) =>
            {
                let list = List {
                    document_path: path,
                    path: pointer::child(path, &change.key),
                };
                Json::Array(list.merged(items, changes, report))
            }
            (old, new) => overlaid(old, new),
        };
        members.push(Member {
            value: Node {
                json,
                span: change.value.span,
            },
            ..change
        });
    }
    Node {
        span: written.span,
        json: Json::Object(members),
    }
}

fn overlaid(old: Json, new: Json) -> Json {
    match (old, new) {
        (Json::Object(mut members), Json::Object(mut changes)) => {
            for change in &mut changes {
                if let Some(index) = members.iter().position(|member| member.key == change.key) {
                    let new = std::mem::replace(&mut change.value.json, Json::Null);
                    change.value.json = overlaid(members.remove(index).value.json, new);
                }
            }
            members.extend(changes);
            Json::Object(members)
        }
        (_, new) => new,
    }
}

fn id_of(item: &Node) -> Option<&str> {
    match &item.child("id")?.json {
        Json::Text(id) => Some(id),
        _ => None,
    }
}

fn have_ids(items: &[Node]) -> bool {
    !items.is_empty() && items.iter().all(|item| id_of(item).is_some())
}

struct List<'a> {
    document_path: &'a str,
    path: String,
}

impl List<'_> {
    /// The library's items keep their order, and new ones follow them.
    fn merged(&self, items: Vec<Node>, changes: Vec<Node>, report: &mut Report) -> Vec<Node> {
        // Each item is paired with its index in the written list, if it is in that.
        let mut merged: Vec<_> = items.into_iter().map(|item| (item, None)).collect();
        let mut added = Vec::new();
        for (written_index, mut change) in changes.into_iter().enumerate() {
            let is_unchanged_match = |(item, index): &(Node, Option<usize>)| {
                index.is_none() && id_of(item) == id_of(&change)
            };
            let found = merged.iter().position(is_unchanged_match);
            match (found, take_removal(&mut change)) {
                (Some(index), true) => remove_with_children(&mut merged, index),
                (Some(index), false) => {
                    let (old, _) = merged.remove(index);
                    change.json = overlaid(old.json, change.json);
                    merged.insert(index, (change, Some(written_index)));
                }
                (None, true) => {
                    let id = id_of(&change).unwrap_or_default();
                    let message = format!("the library's document has no `{id}` to remove");
                    let path = format!("{}/{written_index}/id", self.path);
                    let known = || merged.iter().filter_map(|(item, _)| id_of(item));
                    report.unknown_name(
                        Diagnostic::new(Code::UnknownReference, path, message),
                        id,
                        known,
                    );
                }
                (None, false) => added.push((change, Some(written_index))),
            }
        }
        merged.extend(added);

        for (index, (_, written_index)) in merged.iter().enumerate() {
            let written_path = match written_index {
                Some(written_index) => format!("{}/{written_index}", self.path),
                None => format!("{}/{KEY}", self.document_path),
            };
            report.note_written_at(format!("{}/{index}", self.path), written_path);
        }
        merged.into_iter().map(|(item, _)| item).collect()
    }
}

/// An element takes with it those of the library's that are attached to it.
fn remove_with_children(items: &mut Vec<(Node, Option<usize>)>, index: usize) {
    let (removed, _) = items.remove(index);
    let is_child = |(item, _): &(Node, Option<usize>)| {
        let parent = item.child("parent").map(|parent| &parent.json);
        matches!(parent, Some(Json::Text(id)) if Some(id.as_str()) == id_of(&removed))
    };
    while let Some(child) = items.iter().position(is_child) {
        remove_with_children(items, child);
    }
}

/// Whether an item asks for a removal. The key that says so is taken out of it.
fn take_removal(item: &mut Node) -> bool {
    let Some(&Json::Bool(is_removed)) = item.child(REMOVE_KEY).map(|flag| &flag.json) else {
        return false;
    };
    if let Json::Object(members) = &mut item.json {
        members.retain(|member| member.key != REMOVE_KEY);
    }
    is_removed
}
