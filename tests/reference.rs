//! Generates `docs/reference.md` from the JSON Schemas, and checks that the committed page matches.
//!
//! The schemas come from the document types, and their descriptions from those types' doc comments.
//! So the page cannot miss a field or go stale. Test with `REELWRIGHT_UPDATE=1` to rewrite it.

mod chapters;
mod page;
mod schema;
mod wording;

use crate::support::{repository, updating};
use reelwright::SchemaName;
use serde_json::{Map, Value};

/// The schema of every named type in a job, a result or a suite. A job holds every other kind of
/// document, so these three cover them all.
fn all_types() -> Map<String, Value> {
    let mut types = Map::new();
    for name in [SchemaName::Job, SchemaName::Result, SchemaName::Suite] {
        let root: Value = serde_json::from_str(&name.to_json()).unwrap();
        for (name, schema) in root["$defs"].as_object().unwrap() {
            let earlier = types.entry(name).or_insert_with(|| schema.clone());
            assert_eq!(earlier, schema, "two types are called `{name}`");
        }
        let title = root["title"].as_str().unwrap().to_owned();
        types.insert(title, root);
    }
    types
}

#[test]
fn the_reference_describes_every_field_as_the_schemas_have_it() {
    let types = all_types();
    let page = page::write(&types);

    let path = repository().join("docs/reference.md");
    if updating() {
        std::fs::write(&path, &page.markdown).unwrap();
    }

    let undescribed = page.undescribed.join(" ");
    assert!(
        undescribed.is_empty(),
        "give a doc comment to: {undescribed}"
    );
    assert!(
        std::fs::read_to_string(&path).ok() == Some(page.markdown),
        "the reference is stale: test with REELWRIGHT_UPDATE=1"
    );
}

#[test]
fn every_type_is_in_exactly_one_chapter() {
    let types = all_types();

    let mut placed = chapters::types_by_chapter(&types).concat();
    placed.sort_unstable();
    let mut all: Vec<&str> = types.keys().map(String::as_str).collect();
    all.sort_unstable();
    assert_eq!(placed, all);
}
