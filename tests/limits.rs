//! A job that is past a size limit is refused before the memory that it asks for is allocated.
#![cfg(target_os = "linux")]

use crate::support::*;
use crate::work_folder::WorkFolder;
use reelwright_util::math::direction_deg;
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
        "particles at once; the limit is 100000",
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

/// Makes a file that starts with `start`, and goes on with zeros that take no room on the disk.
fn write_sparse(folder: &WorkFolder, name: &str, start: &str, bytes: u64) {
    folder.write(name, start);
    let file = File::options().write(true).open(folder.path(name)).unwrap();
    file.set_len(bytes).unwrap();
}

#[test]
fn scans_or_sounds_that_are_too_large_together_are_not_read() {
    let scans = folder_with_edit(|job| {
        let scan = |file| json!({"id": file, "piece": "splat.file", "params": {"file": file}});
        *set_elements(job) = vec![scan("a.splat"), scan("b.splat")];
    });
    for name in ["a.splat", "b.splat"] {
        write_sparse(&scans, name, "", 32 * 5_000_001);
    }
    assert_refused(&scans, "10000002 splats; the limit is 10000000");

    let sounds = folder_with_edit(|job| {
        job["output"]["movie"] = json!("episode.mkv");
        scene(job)["audio"] = json!([{"file": "a.wav"}, {"file": "a.wav"}, {"file": "b.wav"}]);
    });
    for name in ["a.wav", "b.wav"] {
        write_sparse(&sounds, name, "RIFF", (1 << 30) + 1);
    }
    assert_refused(&sounds, "2147483650 bytes of sound to mix");
}

#[test]
fn geometry_that_would_multiply_as_it_is_built() {
    // Each side of a star of 1,001 points crosses nearly all the others.
    let corner = |index: u32| direction_deg(index as f32 * 500.0 / 1001.0 * 360.0);
    let corners = (0..1001).map(corner).map(|at| format!("{} {}", at.x, at.y));
    let profile = format!("M{}Z", Vec::from_iter(corners).join("L"));
    let star = json!({"id": "star", "piece": "prim.extrude", "params": {"profile": profile}});
    let scribble = folder_with_edit(|job| add_element(job, star));
    assert_refused(&scribble, "outlines cross here more often than the limit");

    let stains = folder_with_edit(|job| {
        add_element(job, json!({"id": "ball", "piece": "prim.sphere"}));
        let stain = |seed| json!({"kind": "stain", "element": "ball", "sizeM": 2, "seed": seed});
        scene(job)["damage"] = array_of(1000, stain);
    });
    assert_refused(&stains, "faces under marks; the limit is 500000");
}

#[test]
fn too_many_gestures_figures_or_words_at_once() {
    let waves = folder_with_edit(|job| {
        let wave = |_| json!({"id": "wave", "startFrame": 0, "frames": 9});
        scene(job)["actors"] = json!([{"id": "pip", "gestures": array_of(101, wave)}]);
    });
    assert_refused(&waves, "101 of them at once; the limit is 100");

    let figures = folder_with_edit(|job| {
        job["documents"]["characters"] = json!([{"id": "a", "rig": {"template": "biped_3d.v1"}}]);
        let figure = |index: u32| json!({"id": index.to_string(), "character": "a"});
        scene(job)["actors"] = array_of(251, figure);
    });
    assert_refused(&figures, "251 3D figures in one scene");

    let titles = folder_with_edit(|job| {
        let text = "word ".repeat(4000);
        let title = |index: u32| json!({"op": "draw", "layer": index.to_string(), "text": text});
        scene(job)["overlays"] = array_of(11, title);
    });
    assert_refused(
        &titles,
        "more bytes of text at once than the limit of 200000",
    );
}
