//! A job's own rigs, in `documents.rigs`: how they are named, what they change, and their faults.

use crate::support::{CPU, draw, draw_on, errors_in, studio, try_load_in};
use image::RgbaImage;
use reelwright::Overrides;
use serde_json::{Value, json};

const CARD: &str = "biped_toon.v1";
const FIGURE: &str = "biped_3d.v1";

/// A job with these rigs, whose one actor uses the rig `template`.
fn job(rigs: Value, template: &str) -> Value {
    let mut job = studio(json!([{"id": "ann", "character": "ann"}]));
    job["documents"]["characters"] = json!([{"id": "ann", "rig": {"template": template}}]);
    job["documents"]["rigs"] = rigs;
    job
}

fn picture(rigs: Value, template: &str) -> RgbaImage {
    draw(&job(rigs, template), 0)
}

fn long_armed(id: &str, base: &str) -> Value {
    json!({"id": id, "base": base, "body": {"armShare": 0.5}})
}

#[test]
fn a_copy_of_a_library_rig_changes_nothing() {
    for id in [CARD, FIGURE] {
        let stock = picture(json!([]), id);
        let text = reelwright_library::text("rigs", id).unwrap();
        let mut copy: Value = serde_json::from_str(text).unwrap();
        copy["id"] = json!("copy");

        assert!(picture(json!([copy]), "copy") == stock);
        assert!(picture(json!([format!("library:{id}")]), id) == stock);
        assert!(picture(json!([]), &id.to_uppercase()) == stock);
    }
}

#[test]
fn a_jobs_own_rig_changes_only_the_characters_that_name_it() {
    for base in [CARD, FIGURE] {
        let stock = picture(json!([]), base);
        let rigs = json!([long_armed("ape", base)]);

        assert!(picture(rigs.clone(), "ape") != stock);
        assert!(picture(rigs, base) == stock);
    }
}

#[test]
fn a_rig_with_the_id_of_the_librarys_takes_its_place() {
    let replacing = picture(json!([long_armed(CARD, CARD)]), CARD);

    assert!(replacing == picture(json!([long_armed("ape", CARD)]), "ape"));
}

#[test]
fn a_rig_may_be_in_a_file_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let rig = long_armed("ape", CARD);
    std::fs::write(folder.path().join("ape.json"), rig.to_string()).unwrap();

    let including = job(json!(["ape.json"]), "ape");
    let player = try_load_in(folder.path(), &including, &Overrides::default()).unwrap();
    assert!(draw_on(&CPU, &player.evaluate(0).unwrap()) == picture(json!([rig]), "ape"));
}

#[test]
fn a_misspelt_rig_is_an_error_that_suggests_the_right_one() {
    let errors = errors_in(&job(json!([long_armed("gorilla", CARD)]), "gorila"));

    assert_eq!(errors.len(), 1);
    assert_eq!(errors[0].path, "/documents/characters/0/rig/template");
    assert!(errors[0].help.as_ref().unwrap().contains("`gorilla`"));
}

#[test]
fn each_fault_in_a_rig_is_one_error_at_its_own_place() {
    let rig = json!({
        "id": "broken",
        "base": "quadruped",
        "body": {"armShare": 9},
        "head": {"shapes": {"oval": [0.1, 0.4, 0.1]}},
        "motion": {"gaits": {"walk": {"step": [0.7, 0.2]}}},
    });
    let errors = errors_in(&job(json!([rig]), "broken"));

    let mut paths: Vec<_> = errors.iter().map(|error| error.path.as_str()).collect();
    paths.sort_unstable();
    let expected = [
        "/documents/rigs/0/base",
        "/documents/rigs/0/body/armShare",
        "/documents/rigs/0/head/shapes/oval",
        "/documents/rigs/0/motion/gaits/walk/step",
    ];
    assert_eq!(paths, expected);
}
