//! What baked light does to a picture, and how runs share it.
//!
//! A *bake* traces the light in a set once, and keeps it in a lightmap for every frame to use. A
//! *chunk* is a run that renders only some of a job's frames.

use super::rooms::lamplight;
use crate::support::{CPU, add_element, aim, closed_room, draw, draw_on, load, pixel_at, scene};
use crate::work_folder::{WorkFolder, hashes};
use glam::Vec3;
use serde_json::{Value, json};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

/// A grey room, with a block between the lamp and the middle of the far wall.
fn room_with_block(passes: Value) -> Value {
    let block = json!({
        "id": "post", "piece": "prim.box",
        "positionM": [0.35, 0.25, -0.9], "sizeM": [0.3, 0.3, 0.1],
    });
    let mut job = closed_room(["#c0c0c0"; 6], 0.0, 0.0, lamplight());
    add_element(&mut job, block);
    scene(&mut job)["passes"] = passes;
    aim(&mut job, [-1.2, 0.0, 1.2], [0.0, 0.0, -1.5], 24.0);
    job
}

/// How much darker the far wall is where the block's shadow would fall than it is below that.
fn shadow_depth(job: &Value) -> i32 {
    let frame = load(job).evaluate(0).unwrap();
    let picture = draw_on(&CPU, &frame);
    let green_at = |height_m: f32| pixel_at(&picture, &frame, Vec3::new(0.0, height_m, -1.5))[1];
    green_at(-0.6) - green_at(0.0)
}

#[test]
fn a_lamp_casts_a_shadow_where_it_should_and_a_moving_one_stays_live() {
    assert!(shadow_depth(&room_with_block(json!({}))) <= 0);

    let mut job =
        room_with_block(json!({"lightmap": {"photons": 20_000, "smooth": true, "cavity": 0}}));
    let depth = shadow_depth(&job);
    assert!(depth > 15, "{depth}");

    // A lamp on a scripted element is left out of the bake, and lights each frame anew.
    let hook = json!({
        "id": "hook", "piece": "prim.box", "sizeM": [0.01, 0.01, 0.01],
        "scripts": [{"name": "flicker"}],
    });
    add_element(&mut job, hook);
    job["documents"]["sets"][0]["lighting"][0]["practicals"][0]["parent"] = json!("hook");
    assert!(shadow_depth(&job) <= 0);

    let player = load(&job);
    let [first, later] = [0, 8].map(|frame| draw_on(&CPU, &player.evaluate(frame).unwrap()));
    assert!(first != later);
    assert_eq!(player.work_counts().bakes, 1);
}

/// How much of the picture is in its ten commonest levels of green, in per cent.
fn percent_in_ten_tones(is_smooth: bool) -> u32 {
    let lightmap = json!({"photons": 1, "bounces": 0, "cavity": 0, "smooth": is_smooth});
    let picture = draw(&room_with_block(json!({"lightmap": lightmap})), 0);

    let mut histogram = [0; 256];
    for pixel in picture.pixels() {
        histogram[usize::from(pixel[1])] += 1;
    }
    histogram.sort_unstable();
    histogram.iter().rev().take(10).sum::<u32>() * 100 / (640 * 360)
}

#[test]
fn bands_give_a_few_tones_and_smooth_gives_many() {
    let [banded, smooth] = [false, true].map(percent_in_ten_tones);

    assert!(banded > 65, "{banded}");
    assert!(smooth < 45, "{smooth}");
}

/// The bakes that have been saved in the default output folder.
fn bake_files(folder: &WorkFolder) -> Vec<PathBuf> {
    let entries = folder.path("out/.reelwright").read_dir().unwrap();
    entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "bake"))
        .collect()
}

#[test]
fn chunks_share_a_bake_on_disk_and_a_damaged_one_is_made_again() {
    let mut job =
        room_with_block(json!({"lightInFlight": {}, "lightmap": {"photons": 5000, "texelM": 0.2}}));
    job["output"] = json!({"width": 96, "height": 54});
    let folder = WorkFolder::with(&job);
    let render = |flags: &str| {
        let result = folder.result(&format!("render job.json --backend cpu {flags}"));
        hashes(&result)
    };

    render("--frames 10");
    let files = bake_files(&folder);
    let [file] = &files[..] else {
        panic!("{files:?}")
    };

    // A bake that was made again would be a new file, which would not have this second link.
    std::fs::hard_link(file, folder.path("first")).unwrap();
    let is_the_first_bake = || file.metadata().unwrap().nlink() == 2;
    assert_eq!(render("--frames 20"), render("--frames 20 --out clean"));
    assert!(is_the_first_bake());

    let whole = std::fs::read(file).unwrap();
    let mut damaged = whole.clone();
    damaged[whole.len() / 2] ^= 64;
    std::fs::write(file, damaged).unwrap();
    assert_eq!(render("--frames 30"), render("--frames 30 --out other"));
    assert!(!is_the_first_bake());
    assert!(std::fs::read(file).unwrap() == whole);

    // A changed set has a bake of its own.
    job["documents"]["sets"][0]["elements"][0]["color"] = json!("#f00");
    folder.write("job.json", job.to_string());
    render("--frames 10");
    assert_eq!(bake_files(&folder).len(), 2);
}
