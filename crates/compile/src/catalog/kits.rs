//! Finds the kits (pieces of furniture) that sets name, and adds their parts to the sets.

use crate::paths;
use reelwright_script::PopulatedSet;
use reelwright_spec::doc::{Documents, Kit};
use reelwright_spec::load::library_kit;
use reelwright_spec::value::Piece;
use reelwright_spec::{Code, Diagnostic, Report, check, limits};
use reelwright_stage::kit;
use std::collections::{BTreeMap, BTreeSet};

/// An element whose kit is unknown is left as it is, for the checks to report.
pub(super) fn build(sets: &mut [PopulatedSet], documents: &Documents, report: &mut Report) {
    let mut kits = BTreeMap::new();
    for (index, kit) in documents.kits.iter().enumerate() {
        check_kit(kit, &format!("{}/{index}", paths::KITS), report);
        kits.insert(kit.id.to_lowercase(), Some(kit.clone()));
    }
    let mut element_count = 0;
    for element in sets.iter().flat_map(|set| &set.description.elements) {
        element_count += 1;
        if let Piece::Kit(id) = &element.piece {
            kits.entry(id.clone()).or_insert_with(|| library_kit(id));
        }
    }
    for set in sets {
        set.is_complete &= build_in(set, &kits, &mut element_count, report).is_some();
    }
}

/// `element_count` is that of the whole job so far.
fn build_in(
    set: &mut PopulatedSet,
    kits: &BTreeMap<String, Option<Kit>>,
    element_count: &mut usize,
    report: &mut Report,
) -> Option<()> {
    let elements = &mut set.description.elements;
    let mut ids: BTreeSet<_> = elements.iter().map(|element| element.id.clone()).collect();
    let mut uses = Vec::new();
    for index in 0..elements.len() {
        let Piece::Kit(id) = &elements[index].piece else {
            continue;
        };
        let Some(kit) = &kits[id] else {
            continue;
        };
        let path = set.element_paths[index].clone();
        *element_count += kit::part_count(&elements[index], kit);
        if *element_count as u64 > limits::ELEMENTS {
            let message = format!(
                "with the parts of this kit, the job has over {} elements",
                limits::ELEMENTS
            );
            report.error(
                Diagnostic::new(Code::TooLarge, path, message)
                    .with_help("use fewer kits, or narrower ones"),
            );
            return None;
        }
        for part in kit::take_apart(&mut elements[index], kit) {
            if !ids.insert(part.id.clone()) {
                let message = format!("this kit has a part `{}`, and so does the set", part.id);
                report.error(
                    Diagnostic::new(Code::Duplicate, format!("{path}/id"), message)
                        .with_help("give one of them another `id`"),
                );
                return None;
            }
            elements.push(part);
            set.element_paths.push(path.clone());
        }
        uses.push((index, kit));
    }
    kit::cut_holes(elements, &uses);
    Some(())
}

fn check_kit(kit: &Kit, path: &str, report: &mut Report) {
    for (index, part) in kit.parts.iter().enumerate() {
        let path = format!("{path}/parts/{index}");
        let element = &part.element;
        check::element(element, true, &path, report);
        if element.is_living() {
            report.no_effect(
                format!("{path}/scripts"),
                "scripts and lifetimes go on the element that uses a kit",
            );
        }
        if element.params.file.is_some() {
            let problem = Diagnostic::new(
                Code::InvalidValue,
                format!("{path}/params/file"),
                "a kit's part cannot be a file",
            );
            report.error(problem.with_help("make it an element of the set"));
        }
        let mut earlier = kit.parts[..index].iter().map(|part| &part.element);
        if let Some(parent) = &element.parent
            && !earlier.any(|other| other.id == *parent && other.params.tilt_deg == 0.0)
        {
            let message = format!("no earlier part that is not tilted has the id `{parent}`");
            report.error(Diagnostic::new(
                Code::UnknownReference,
                format!("{path}/parent"),
                message,
            ));
        }
    }
}
