//! A job past a limit is refused before what it asks for is allocated.
#![cfg(target_os = "linux")]

use crate::desk::Desk;
use crate::support::*;
use serde_json::{Value, json};

/// Validates with 200 MB to do it in.
fn assert_refused(desk: &Desk, said: &str) {
    let ran = desk.shell("ulimit -d 200000; \"$0\" validate job.json");
    assert!(
        ran.status == 2 && ran.err.contains(said),
        "{said}: {} {:.600}",
        ran.status,
        ran.err
    );
}

fn changed(change: impl FnOnce(&mut Value)) -> Desk {
    let mut job = episode(10);
    change(&mut job);
    let desk = Desk::with(&json!({}));
    desk.write("job.json", job.to_string());
    desk
}

fn boxes(count: usize) -> Value {
    (0..count)
        .map(|index| json!({"id": index.to_string(), "piece": "prim.box"}))
        .collect()
}

#[test]
fn a_document_that_is_too_long_too_deep_or_too_full() {
    let desk = Desk::with(&json!({}));
    std::fs::File::create(desk.path("job.json"))
        .unwrap()
        .set_len(4 << 30)
        .unwrap();
    assert_refused(&desk, "past the limit of 33554432 bytes");
    desk.write("job.json", "[".repeat(1_000_000));
    assert_refused(&desk, "nested over 64 deep");
    desk.write(
        "job.json",
        format!("{{\"note\": [{}0]}}", "0,".repeat(10_000_000)),
    );
    assert_refused(&desk, "values; the limit is 1000000");
    assert_refused(
        &changed(|job| job["documents"]["sets"][0]["elements"] = boxes(50_001)),
        "50001 elements; the limit",
    );
    assert_refused(
        &changed(|job| job["documents"]["style"] = json!("/dev/zero")),
        "past the limit",
    );
    assert_refused(
        &changed(|job| job["output"]["width"] = json!(8193)),
        "from 1 to 8192",
    );
}

#[test]
fn small_files_that_come_to_too_much_when_spread_out() {
    let desk = changed(|job| job["documents"]["sets"] = json!(vec!["set.json"; 5000]));
    desk.write(
        "set.json",
        json!({"id": "s", "elements": boxes(1000)}).to_string(),
    );
    assert_refused(&desk, "elements; the limit is 50000");
    let desk = changed(|job| job["documents"]["timeline"] = json!("timeline.json"));
    desk.write(
        "timeline.json",
        json!({"scenes": vec!["scene.json"; 2000]}).to_string(),
    );
    desk.write("scene.json", json!({"note": vec![0; 100_000]}).to_string());
    assert_refused(&desk, "/documents/timeline/scenes/9");
    let props = changed(|job| {
        job["documents"]["props"] = json!([{"id": "heap", "elements": boxes(500)}]);
        scene(job)["props"] = (0..1000)
            .map(|index| json!({"id": index.to_string(), "prop": "heap"}))
            .collect();
    });
    assert_refused(&props, "500001 elements in one scene");
}

#[test]
fn too_many_particles_or_frames() {
    let played = |start_of: fn(u32) -> u32| {
        changed(|job| {
            job["documents"]["fx"] = json!([{"id": "a", "emitters": [{"burst": 19_000}]}]);
            scene(job)["fx"] = (0..1000)
                .map(|index| json!({"effect": "fx.a", "startFrame": start_of(index)}))
                .collect();
        })
    };
    assert_refused(&played(|_| 0), "particles at once; the limit is 200000");
    played(|index| index * 100).run("validate job.json").ok();
    assert_refused(
        &changed(|job| job["documents"]["timeline"]["durationFrames"] = json!(4_000_000_000u32)),
        "to 1000000",
    );
    let crowd = changed(|job| {
        job["documents"]["timeline"]["durationFrames"] = json!(1_000_000);
        scene(job)["actors"] = (0..5)
            .map(|index| json!({"id": index.to_string(), "character": "pip"}))
            .collect();
    });
    assert_refused(&crowd, "5000000 frames of acting");
    assert_refused(
        &changed(|job| job["frames"] = json!("0-4000000000")),
        "past the end",
    );
}

#[test]
fn an_image_or_a_cue_file_that_would_unpack_to_too_much() {
    let desk = changed(|job| {
        job["documents"]["sets"][0]["elements"][0]["decals"] = json!([{"image": "art"}])
    });
    let mut png = Vec::new();
    image::GrayImage::new(9000, 9000)
        .write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png)
        .unwrap();
    desk.write("art", png);
    assert_refused(&desk, "81000000 pixels in one image");
    desk.write("art", format!("<svg>{}", "<g>".repeat(100_000)));
    assert_refused(&desk, "nested over 256 deep");
    let desk = changed(|job| {
        scene(job)["actors"] =
            json!([{"id": "pip", "speech": [{"startFrame": 0, "lipSync": "cues"}]}])
    });
    desk.write("cues", "<a>".repeat(100_000));
    assert_refused(&desk, "nested over 64 deep");
    desk.write("cues", "0.0\tA\n".repeat(200_000));
    assert_refused(&desk, "past the limit of 1048576 bytes");
}
