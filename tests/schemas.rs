//! The published schemas and the library keep step with the document types.

use crate::support::*;
use reelwright::SchemaName;
use reelwright_library::{names, text};
use serde_json::{Value, json};

#[test]
fn the_schemas_folder_is_what_the_types_generate() {
    for schema in SchemaName::ALL {
        let path = repository().join(format!("schemas/{}.schema.json", schema.name()));
        if updating() {
            std::fs::write(&path, schema.to_json()).unwrap();
        }
        assert!(
            std::fs::read_to_string(&path).ok() == Some(schema.to_json()),
            "{} is stale: test with REELWRIGHT_UPDATE=1",
            path.display()
        );
    }
}

#[test]
fn every_library_document_loads_without_a_warning_under_its_own_id() {
    let shelf = |shelf: &str| -> Value {
        names(shelf)
            .iter()
            .map(|name| json!(format!("library:{name}")))
            .collect()
    };
    for style in shelf("styles").as_array().unwrap() {
        let mut job = night_watch();
        job["documents"]["style"] = style.clone();
        ["sets", "characters", "props", "gestures", "fx"]
            .into_iter()
            .for_each(|name| job["documents"][name] = shelf(name));
        load(&job);
    }
    for shelf in ["styles", "sets", "characters", "props", "gestures", "fx"] {
        for name in names(shelf) {
            assert_eq!(
                serde_json::from_str::<Value>(text(shelf, name).unwrap()).unwrap()["id"],
                name
            );
        }
    }
    assert!(
        names("gestures").len() >= 24 && names("characters").len() >= 8 && names("fx").len() >= 10
    );
}
