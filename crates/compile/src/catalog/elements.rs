//! Checks the parent links among the elements (single objects) of a set or a prop.

use crate::assets::ElementList;
use crate::ids::Ids;
use reelwright_spec::doc::Set;
use reelwright_spec::{Code, Diagnostic, Report};

/// Checks that every parent exists, and that the parent links form no cycle.
pub(super) fn check_parents(list: ElementList, ids: &Ids, report: &mut Report) {
    let mut parents = Vec::new();
    for (element, path) in list.with_paths() {
        let parent_id = element.parent.as_ref();
        parents.push(parent_id.and_then(|id| ids.find(id, &format!("{path}/parent"), report)));
    }

    let mut is_visited = vec![false; parents.len()];
    for start in 0..parents.len() {
        let mut chain = Vec::new();
        let mut next = Some(start);
        while let Some(index) = next.filter(|&index| !is_visited[index]) {
            is_visited[index] = true;
            chain.push(index);
            next = parents[index];
        }
        if let Some(cycle_start) = chain.iter().position(|&index| Some(index) == next) {
            report.error(cycle_error(&chain[cycle_start..], list));
        }
    }
}

fn cycle_error(cycle: &[usize], list: ElementList) -> Diagnostic {
    let round_trip = cycle.iter().chain(&cycle[..1]);
    let ids: Vec<_> = round_trip
        .map(|&index| list.elements[index].id.as_str())
        .collect();
    let message = format!("these elements are their own parents: {}", ids.join(" → "));
    let path = format!("{}/parent", list.paths[cycle[0]]);
    Diagnostic::new(Code::Cycle, path, message).with_help("remove one `parent`")
}

/// Checks that each lamp's `parent` names an element of the set.
pub(super) fn check_lamp_parents(set: &Set, ids: &Ids, set_path: &str, report: &mut Report) {
    for (preset_index, preset) in set.lighting.iter().enumerate() {
        for (index, lamp) in preset.practicals.iter().enumerate() {
            if let Some(parent) = &lamp.parent {
                let path = format!("{set_path}/lighting/{preset_index}/practicals/{index}/parent");
                ids.find(parent, &path, report);
            }
        }
    }
}
