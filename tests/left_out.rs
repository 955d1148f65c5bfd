//! Whatever a job or one of its files has, and a picture or an export does not show, is named in a
//! warning.

use crate::outside::load_at;
use crate::support::{Probe, add_element, episode, load_warned, scene};
use crate::work_folder::WorkFolder;
use reelwright::{Code, Diagnostic};
use serde_json::{Value, json};

/// The warnings of a job that names one file.
fn warnings_with(job: &Value, name: &str, contents: &str) -> Vec<Diagnostic> {
    let folder = WorkFolder::with_empty_job();
    folder.write(name, contents);
    load_at(&folder, job).unwrap().warnings()
}

#[test]
fn the_styles_of_a_subtitle_file_are_named_by_their_line() {
    let mut job = episode(1);
    scene(&mut job)["overlays"] = json!([{"op": "draw", "layer": "words", "subtitles": "a.srt"}]);
    let file = "1\n00:00:00,000 --> 00:00:01,000\n<sighs>\n{\\an8}Up here";

    let warnings = warnings_with(&job, "a.srt", file);

    assert_eq!(warnings.len(), 1);
    assert_eq!(warnings[0].code, Code::Unsupported);
    assert!(warnings[0].message.contains("a.srt`, from line 4,"));
}

#[test]
fn what_an_svg_has_and_its_picture_lacks_is_named_on_a_layer_and_on_a_decal() {
    let file = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">
        <text y="5" font-family="Futura">Tea<animate attributeName="x" to="5"/></text></svg>"#;
    let mut on_layer = episode(1);
    scene(&mut on_layer)["overlays"] = json!([{"op": "draw", "layer": "sign", "image": "a.svg"}]);
    let mut on_decal = episode(1);
    let sign = json!({"id": "sign", "piece": "prim.box", "decals": [{"image": "a.svg"}]});
    add_element(&mut on_decal, sign);

    for job in [on_layer, on_decal] {
        let warnings = warnings_with(&job, "a.svg", file);
        let expected = [
            "in `a.svg`, animation is left out",
            "in `a.svg`, text in \"Futura\" is set in the built-in font",
        ];
        let messages = warnings.iter().map(|warning| &warning.message);
        assert_eq!(Vec::from_iter(messages), expected);
    }
}

#[test]
fn a_garment_that_a_later_one_replaces_is_named() {
    let kinds = ["cap", "shoes", "shirt", "sweater", "boots", "helmet"];
    let costume = kinds.map(|kind| json!({"kind": kind}));
    let mut job = episode(1);
    job["documents"]["characters"] = json!([{"id": "a", "costume": costume}]);

    let warnings = load_warned(&job).warnings();

    let paths: Vec<_> = warnings.iter().map(|warning| &warning.path).collect();
    let expected = [0, 1].map(|index| format!("/documents/characters/0/costume/{index}"));
    assert_eq!(paths, expected.each_ref());
}

#[test]
fn a_gltf_export_names_fades_and_lamps_that_flicker() {
    let mut job = episode(4);
    let bulb = json!({
        "id": "bulb", "piece": "prim.box", "sizeM": [1, 1, 1], "scripts": [{"name": "flicker"}],
    });
    add_element(&mut job, bulb);
    job["documents"]["sets"][0]["lighting"] =
        json!([{"id": "on", "practicals": [{"parent": "bulb", "positionM": [0, 1, 0]}]}]);
    scene(&mut job)["shots"][0]["out"] = json!({"kind": "fade", "frames": 2});

    let output = WorkFolder::with(&job).run("export gltf job.json --out a.glb");

    output.assert_says("changes of lighting");
    output.assert_says("transitions and fades");
}
