//! The JSON Schemas in `schemas/` and the documents in `library/` keep step with the Rust types
//! that documents are read into.

use crate::support::*;
use reelwright::SchemaName;
use reelwright_library::{names, text};
use serde_json::{Value, json};

/// The kinds of library document of which a job takes a list, under a field of the same name.
const LISTED_KINDS: [&str; 5] = ["sets", "characters", "props", "gestures", "fx"];

#[test]
fn the_schemas_folder_is_what_the_types_generate() {
    for schema in SchemaName::ALL {
        let path = repository().join(format!("schemas/{}.schema.json", schema.name()));
        if updating() {
            std::fs::write(&path, schema.to_json()).unwrap();
        }

        let published = std::fs::read_to_string(&path).ok();
        assert!(
            published == Some(schema.to_json()),
            "{} is stale: test with REELWRIGHT_UPDATE=1",
            path.display()
        );
    }
}

/// A `library:` reference to each of the library's documents of one kind.
fn references_to(kind: &str) -> Vec<String> {
    names(kind)
        .iter()
        .map(|name| format!("library:{name}"))
        .collect()
}

#[test]
fn every_library_document_loads_without_a_warning_under_its_own_id() {
    // A job has one style, so each style gets a job, with all of the other documents in it.
    for style in references_to("styles") {
        let mut job = night_watch();
        job["documents"]["style"] = json!(style);
        for kind in LISTED_KINDS {
            job["documents"][kind] = json!(references_to(kind));
        }
        load(&job);
    }

    for kind in ["styles"].into_iter().chain(LISTED_KINDS) {
        for name in names(kind) {
            let document: Value = serde_json::from_str(text(kind, name).unwrap()).unwrap();
            assert_eq!(document["id"], name);
        }
    }

    assert!(names("gestures").len() >= 24);
    assert!(names("characters").len() >= 8);
    assert!(names("fx").len() >= 10);
}
