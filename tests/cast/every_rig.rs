//! What every kind of rig does, from the same timeline.

use super::stage::{Stage, differing_pixels, picture};
use crate::support::{actor, in_world, load, scene, show};
use crate::work_folder::WorkFolder;
use serde_json::json;

const ONE_OF_EACH: [&str; 4] = ["tess", "rivet", "dog", "cat"];

#[test]
fn each_kind_of_direction_shows_on_each_rig() {
    let directions = [
        json!({"positionM": [{"frame": 0, "value": [-0.5, 0, 0]}, {"frame": 40, "value": [0.5, 0, 0]}]}),
        json!({"posture": "sit"}),
        json!({"posture": "lie"}),
        json!({"look": [{"frame": 0, "target": [3, 0.5, 1]}]}),
        json!({"expression": "angry"}),
        json!({"gestures": [{"id": "wave", "startFrame": 0}]}),
        json!({"visemes": [{"frame": 0, "value": "D"}]}),
        json!({"facingDeg": 90}),
    ];
    for name in ONE_OF_EACH {
        let stage = || Stage::of_library(name).looking_at([0.0, 0.7, 0.0], 1.7);
        let still = stage().draw(20);
        for direction in &directions {
            let changed = differing_pixels(&still, &stage().acting(direction.clone()).draw(20));
            assert!(changed > 30, "{name}: {direction} changes {changed} pixels");
        }
    }
}

#[test]
fn a_close_up_has_the_eyes_of_each_rig_in_its_upper_part() {
    for name in ONE_OF_EACH {
        let mut stage = Stage::of_library(name);
        let camera = json!({"frame": {"subjects": ["actor:me"], "size": "close"}});
        scene(&mut stage.job)["shots"][0]["camera"] = camera;
        let player = stage.load();

        let (state, pose) = actor(&player, 0, 0);
        let camera = player.snapshot(0).unwrap().camera;
        let eyes = camera.pixel_of(in_world(&state, pose.eye_m())).unwrap() / 400.0;
        assert!(
            (0.25..0.75).contains(&eyes.x) && (0.15..0.55).contains(&eyes.y),
            "{name}: {eyes}"
        );
    }
}

#[test]
fn the_company_passes_a_ball_with_no_warning_and_in_any_order_of_frames() {
    let mut job = show("company");
    job["output"] = json!({"width": 480, "height": 270});
    let frames = [10, 83, 84, 141, 200];

    let forward = load(&job);
    let pictures = frames.map(|frame| picture(&forward, frame));

    let backward = load(&job);
    for (frame, expected) in frames.into_iter().zip(pictures).rev() {
        assert!(picture(&backward, frame) == expected, "frame {frame}");
    }
}

#[test]
fn every_rig_has_a_model_sheet() {
    let characters = ONE_OF_EACH.map(|name| format!("library:{name}"));
    let folder = WorkFolder::with(&json!({"documents": {"characters": characters}}));

    folder
        .run("preview model_sheet job.json --size 640x360")
        .ok();

    let sheets = ONE_OF_EACH.map(|name| folder.read(&format!("out/model_sheet_{name}.png")));
    assert!(sheets.iter().all(|sheet| sheet.len() > 40_000));
}

#[test]
fn a_field_that_a_rig_has_no_use_for_is_warned_of() {
    let puppet = json!({"template": "puppet.v1", "file": "library:tess.svg"});
    let cases = [
        (
            json!({"rig": puppet, "costume": [{"kind": "cape"}]}),
            "/costume",
        ),
        (json!({"rig": puppet, "head": {"hair": "bun"}}), "/head"),
        (json!({"rig": {"file": "me.svg"}}), "/rig/file"),
        (
            json!({"rig": {"template": "quadruped_toon.v1"}, "head": {"hair": "bun"}}),
            "/head/hair",
        ),
        (json!({"animal": {"ears": "long"}}), "/animal"),
    ];
    for (character, field) in cases {
        let warnings = Stage::new(character)
            .load()
            .show()
            .check(reelwright::Scenes::All)
            .unwrap();

        let paths = Vec::from_iter(warnings.iter().map(|warning| warning.path.as_str()));
        assert_eq!(paths, [format!("/documents/characters/0{field}")]);
    }
    let error = Stage::new(json!({"rig": {"template": "model.v1"}})).only_error();
    assert_eq!(error.message, "the rig `model.v1` needs a `file`");
}
