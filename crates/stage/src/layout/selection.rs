//! Chooses some of a set's elements by the `only` and `except` lists of a render pass.
//!
//! An *element* is one object of the set. Naming an element names its descendants too. Where the
//! lists disagree about an element, the one that names its nearest ancestor decides, and `except`
//! wins a tie.

use super::hierarchy::Layout;
use super::placed::PlacedElement;
use reelwright_spec::doc::Filter;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Some of a layout's elements. The default is all of them.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// By element index. The list may be empty if no element is left out.
    is_left_out: Arc<[bool]>,
    /// Whether an interior's ceiling and fourth wall are left out. They have no ids to be named by.
    omits_shell: bool,
}

impl Selection {
    pub(crate) fn has(&self, element: &PlacedElement) -> bool {
        match element.index {
            Some(index) => self.is_left_out.get(index) != Some(&true),
            None => !self.omits_shell,
        }
    }
}

impl Layout {
    /// The elements that a filter lets through.
    pub fn select(&self, filter: &Filter) -> Selection {
        let omits_unnamed = filter.only.is_some();
        if !omits_unnamed && filter.except.is_empty() {
            return Selection::default();
        }

        let included: BTreeSet<_> = filter.only.iter().flatten().map(String::as_str).collect();
        let excluded: BTreeSet<_> = filter.except.iter().map(String::as_str).collect();
        let mut is_left_out = vec![omits_unnamed; self.elements.len()];
        for index in self.parents_first() {
            let id = self.id_of(index);
            if included.contains(id) || excluded.contains(id) {
                is_left_out[index] = excluded.contains(id);
            } else if let Some(parent) = self.parent_of(index) {
                is_left_out[index] = is_left_out[parent];
            }
        }
        Selection {
            is_left_out: is_left_out.into(),
            omits_shell: omits_unnamed,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{at_rest, block, set, with};
    use serde_json::{Value, from_value, json};

    /// Whether a filter has each of a table, the tray on it, the cup on that, and a chair.
    fn chosen(filter: Value) -> [bool; 4] {
        let cube = |id| block(id, [0.0; 3], [1.0; 3]);
        let tray = with(cube("tray"), "parent", "table");
        let cup = with(cube("cup"), "parent", "tray");
        let placing = at_rest(&set(&[cube("table"), tray, cup, cube("chair")]));
        let selection = placing.layout.select(&from_value(filter).unwrap());
        std::array::from_fn(|index| selection.has(&placing.elements[index]))
    }

    #[test]
    fn the_nearest_named_ancestor_decides() {
        assert_eq!(chosen(json!({})), [true; 4]);
        assert_eq!(
            chosen(json!({"except": ["tray"]})),
            [true, false, false, true]
        );
        let both = json!({"only": ["table", "cup"], "except": ["tray"]});
        assert_eq!(chosen(both), [true, false, true, false]);
    }
}
