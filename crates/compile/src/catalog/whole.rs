//! The catalog: a job's sets, characters, props, gestures and effects, compiled and indexed by id.
//!
//! Sets and props are made of *elements*: single objects, such as a wall or a lamp. Each `path` is
//! the JSON Pointer at which an error is reported.

use super::characters::{self, Character};
use super::effects::Effects;
use super::gestures::Gestures;
use super::kits;
use super::{elements, geometry_size, scripts};
use crate::assets::{self, CastFiles, ElementList};
use crate::ids::Ids;
use crate::paths;

use reelwright_motion::scene::{Prop, Set};
use reelwright_script::{PopulatedSet, Registry};
use reelwright_spec::doc::{self, Documents};
use reelwright_spec::files::JobFiles;
use reelwright_spec::{Report, check};
use reelwright_text::FontList;
use reelwright_util::Cache;
use std::sync::Arc;

/// Everything that a scene can name. Each list keeps the order of the job's documents.
pub(crate) struct Catalog {
    pub sets: Vec<CompiledSet>,
    pub characters: Vec<Character>,
    pub props: Vec<CompiledProp>,
    pub gestures: Gestures,
    pub effects: Effects,
    pub fonts: FontList,
    set_ids: Ids,
    character_ids: Ids,
    prop_ids: Ids,
}

/// A set, with the ids of its elements and of its lighting presets.
pub(crate) struct CompiledSet {
    pub set: Arc<Set>,
    pub elements: Ids,
    pub presets: Ids,
    pub marks: Ids,
}

pub(crate) struct CompiledProp {
    pub element_count: usize,
    /// `None` if the job has an error, since a cycle of parents would make the prop unbuildable.
    pub built: Option<Arc<Prop>>,
}

impl Catalog {
    /// Runs the sets' scripts, checks every document, and loads the files that elements name.
    pub fn new(
        documents: &Documents,
        registry: &Registry,
        files: &mut JobFiles,
        cache: &Cache,
        report: &mut Report,
    ) -> Catalog {
        let mut populated_sets = scripts::populate_sets(documents, registry, files, report);
        kits::build(&mut populated_sets, documents, report);
        let mut lists = Vec::new();
        let mut element_ids = Vec::new();
        for (index, populated) in populated_sets.iter().enumerate() {
            let list = ElementList {
                elements: &populated.description.elements,
                paths: &populated.element_paths,
            };
            element_ids.push(check_set(
                populated,
                list,
                &format!("{}/{index}", paths::SETS),
                report,
            ));
            lists.push(list);
        }
        let prop_paths: Vec<_> = documents
            .props
            .iter()
            .enumerate()
            .map(prop_element_paths)
            .collect();
        for (index, (prop, paths)) in documents.props.iter().zip(&prop_paths).enumerate() {
            let list = ElementList {
                elements: &prop.elements,
                paths,
            };
            check_prop(list, &format!("{}/{index}/elements", paths::PROPS), report);
            lists.push(list);
        }

        let fonts = assets::load_fonts(&documents.fonts, files, report);
        let mut set_assets = assets::load(&lists, &fonts, files, cache, report);
        for (list, assets) in lists.iter().zip(&set_assets) {
            geometry_size::check(*list, assets, report);
        }
        let prop_assets = set_assets.split_off(populated_sets.len());
        let mut sets = Vec::new();
        for (index, ((populated, assets), elements)) in populated_sets
            .into_iter()
            .zip(set_assets)
            .zip(element_ids)
            .enumerate()
        {
            let preset_ids = populated
                .description
                .lighting
                .iter()
                .map(|preset| &preset.id);
            sets.push(CompiledSet {
                presets: Ids::new(
                    "lighting preset",
                    &format!("{}/{index}/lighting", paths::SETS),
                    preset_ids,
                    report,
                ),
                marks: Ids::new(
                    "mark",
                    &format!("{}/{index}/marks", paths::SETS),
                    populated.description.marks.iter().map(|mark| &mark.id),
                    report,
                ),
                elements,
                set: Arc::new(Set::new(populated.description, assets, populated.system)),
            });
        }
        let mut props = Vec::new();
        for (prop, assets) in documents.props.iter().zip(&prop_assets) {
            props.push(CompiledProp {
                element_count: prop.elements.len(),
                built: (!report.has_errors()).then(|| Arc::new(Prop::new(prop, assets))),
            });
        }

        check::effects(&documents.fx, paths::EFFECTS, report);
        let own_gestures = documents.gestures.iter().map(|gesture| gesture.id.as_str());
        let gesture_ids = own_gestures.chain(reelwright_library::names("gestures"));
        let mut cast_files = CastFiles::new(files, cache, fonts.files(), gesture_ids.collect());
        let characters = characters::compile(documents, &mut cast_files, report);
        Catalog {
            fonts,
            sets,
            characters,
            props,
            gestures: Gestures::new(&documents.gestures),
            effects: Effects::new(&documents.fx),
            set_ids: Ids::new(
                "set",
                paths::SETS,
                documents.sets.iter().map(|set| &set.id),
                report,
            ),
            character_ids: Ids::new(
                "character",
                paths::CHARACTERS,
                documents.characters.iter().map(|character| &character.id),
                report,
            ),
            prop_ids: Ids::new(
                "prop",
                paths::PROPS,
                documents.props.iter().map(|prop| &prop.id),
                report,
            ),
        }
    }

    pub fn set(&self, id: &str, path: &str, report: &mut Report) -> Option<&CompiledSet> {
        Some(&self.sets[self.set_ids.find(id, path, report)?])
    }

    pub fn prop(&self, id: &str, path: &str, report: &mut Report) -> Option<&CompiledProp> {
        Some(&self.props[self.prop_ids.find(id, path, report)?])
    }

    pub fn character(&self, id: &str, path: &str, report: &mut Report) -> Option<&Character> {
        Some(&self.characters[self.character_ids.find(id, path, report)?])
    }
}

/// Checks a set, with the elements that its scripts added, and returns the ids of all of them.
fn check_set(populated: &PopulatedSet, list: ElementList, path: &str, report: &mut Report) -> Ids {
    check::set(&populated.description, path, report);
    for (index, (element, path)) in list.with_paths().enumerate() {
        check::element(element, index < populated.written_count, path, report);
    }

    let mut ids = element_ids(list, &format!("{path}/elements"), report);
    if !populated.is_complete {
        ids.mark_incomplete();
    }
    elements::check_parents(list, &ids, report);
    elements::check_lamp_parents(&populated.description, &ids, path, report);
    ids
}

fn check_prop(list: ElementList, list_path: &str, report: &mut Report) {
    for (element, path) in list.with_paths() {
        check::prop_element(element, path, report);
    }
    let ids = element_ids(list, list_path, report);
    elements::check_parents(list, &ids, report);
}

fn element_ids(list: ElementList, list_path: &str, report: &Report) -> Ids {
    Ids::new(
        "element",
        list_path,
        list.elements.iter().map(|element| &element.id),
        report,
    )
}

fn prop_element_paths((index, prop): (usize, &doc::Prop)) -> Vec<String> {
    let path_of = |element| format!("{}/{index}/elements/{element}", paths::PROPS);
    (0..prop.elements.len()).map(path_of).collect()
}
