//! A job that is past a size limit is refused before the memory that it asks for is allocated.
#![cfg(target_os = "linux")]

use crate::support::*;
use crate::work_folder::WorkFolder;
use serde_json::{Value, json};
use std::fs::File;
use std::io::Cursor;

/// Asserts that `job.json` is refused for `reason` by a process that may use only 200 MB.
#[track_caller]
fn assert_refused(folder: &WorkFolder, reason: &str) {
    let run = folder.shell("ulimit -d 200000; \"$0\" validate job.json");
    run.assert_refused(reason);
}

/// A folder with a small, valid job to which `edit` has been applied.
fn folder_with_edit(edit: impl FnOnce(&mut Value)) -> WorkFolder {
    let mut job = episode(10);
    edit(&mut job);

    // Written compactly, so that indentation does not count towards the limit on bytes.
    let folder = WorkFolder::with_empty_job();
    folder.write("job.json", job.to_string());
    folder
}

/// A JSON array of `count` items, each made from its index.
fn array_of(count: u32, item: impl Fn(u32) -> Value) -> Value {
    (0..count).map(item).collect()
}

fn boxes(count: u32) -> Value {
    array_of(
        count,
        |index| json!({"id": index.to_string(), "piece": "prim.box"}),
    )
}

#[test]
fn a_document_that_is_too_long_too_deep_or_too_full() {
    let folder = WorkFolder::with_empty_job();
    let sparse_file = File::create(folder.path("job.json")).unwrap();
    sparse_file.set_len(4 << 30).unwrap();
    assert_refused(&folder, "past the limit of 33554432 bytes");

    folder.write("job.json", "[".repeat(1_000_000));
    assert_refused(&folder, "nested over 64 deep");

    let zeros = "0,".repeat(10_000_000);
    folder.write("job.json", format!("{{\"note\": [{zeros}0]}}"));
    assert_refused(&folder, "values; the limit is 1000000");

    let crowded = folder_with_edit(|job| job["documents"]["sets"][0]["elements"] = boxes(50_001));
    assert_refused(&crowded, "50001 elements; the limit");

    let endless = folder_with_edit(|job| job["documents"]["style"] = json!("/dev/zero"));
    assert_refused(&endless, "past the limit");

    let too_wide = folder_with_edit(|job| job["output"]["width"] = json!(8193));
    assert_refused(&too_wide, "from 1 to 8192");
}

#[test]
fn small_files_that_come_to_too_much_when_spread_out() {
    let sets = folder_with_edit(|job| job["documents"]["sets"] = json!(vec!["set.json"; 5000]));
    let set = json!({"id": "s", "elements": boxes(1000)});
    sets.write("set.json", set.to_string());
    assert_refused(&sets, "elements; the limit is 50000");

    // Each copy of the scene is a tenth of the limit on values, so the tenth copy passes it.
    let scenes = folder_with_edit(|job| job["documents"]["timeline"] = json!("timeline.json"));
    let timeline = json!({"scenes": vec!["scene.json"; 2000]});
    scenes.write("timeline.json", timeline.to_string());
    scenes.write("scene.json", json!({"note": vec![0; 100_000]}).to_string());
    assert_refused(&scenes, "/documents/timeline/scenes/9");

    let props = folder_with_edit(|job| {
        job["documents"]["props"] = json!([{"id": "heap", "elements": boxes(500)}]);
        scene(job)["props"] = array_of(
            1000,
            |index| json!({"id": index.to_string(), "prop": "heap"}),
        );
    });
    assert_refused(&props, "500001 elements in one scene");
}

/// A job with a thousand bursts of 19,000 particles, which start `interval_frames` apart.
fn folder_with_bursts(interval_frames: u32) -> WorkFolder {
    let burst = |index: u32| json!({"effect": "fx.a", "startFrame": index * interval_frames});
    folder_with_edit(|job| {
        job["documents"]["fx"] = json!([{"id": "a", "emitters": [{"burst": 19_000}]}]);
        scene(job)["fx"] = array_of(1000, burst);
    })
}

#[test]
fn too_many_particles_or_frames() {
    assert_refused(
        &folder_with_bursts(0),
        "particles at once; the limit is 200000",
    );
    folder_with_bursts(100).run("validate job.json").ok();

    let too_long = folder_with_edit(|job| {
        job["documents"]["timeline"]["durationFrames"] = json!(4_000_000_000u32);
    });
    assert_refused(&too_long, "to 1000000");

    let five_actors = folder_with_edit(|job| {
        job["documents"]["timeline"]["durationFrames"] = json!(1_000_000);
        scene(job)["actors"] = array_of(
            5,
            |index| json!({"id": index.to_string(), "character": "pip"}),
        );
    });
    assert_refused(&five_actors, "5000000 frames of acting");

    let long_range = folder_with_edit(|job| job["frames"] = json!("0-4000000000"));
    assert_refused(&long_range, "past the end");
}

#[test]
fn an_image_or_a_cue_file_that_would_unpack_to_too_much() {
    let decal = folder_with_edit(|job| set_elements(job)[0]["decals"] = json!([{"image": "art"}]));
    let mut png = Cursor::new(Vec::new());
    let black = image::GrayImage::new(9000, 9000);
    black.write_to(&mut png, image::ImageFormat::Png).unwrap();
    decal.write("art", png.into_inner());
    assert_refused(&decal, "81000000 pixels in one image");

    decal.write("art", format!("<svg>{}", "<g>".repeat(100_000)));
    assert_refused(&decal, "nested over 256 deep");

    let speech = folder_with_edit(|job| {
        scene(job)["actors"] =
            json!([{"id": "pip", "speech": [{"startFrame": 0, "lipSync": "cues"}]}]);
    });
    speech.write("cues", "<a>".repeat(100_000));
    assert_refused(&speech, "nested over 64 deep");

    speech.write("cues", "0.0\tA\n".repeat(200_000));
    assert_refused(&speech, "past the limit of 1048576 bytes");
}
