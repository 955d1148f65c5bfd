//! Rive animations played inside a show, as an overlay layer or on a screen in a set. Our pictures
//! are compared with those of Rive's own runtime.

use crate::outside::{BlurredDifference, RivePlayback, damaged, load_at, play_in_rive};
use crate::rive_files::{ARTBOARD, RiveBuilder, every_feature, feathers, fields};
use crate::support::*;
use crate::work_folder::WorkFolder;
use reelwright::Code;
use reelwright_formats::rive::format::{Field, Record};
use reelwright_formats::rive::names::{Key, Kind};
use serde_json::{Value, json};

const SIZE_PX: [u32; 2] = [400, 200];
/// The frame of the show at which [`job_with_layer`] starts to play its file.
const LAYER_START_FRAME: u32 = 4;

/// A job of the artboard's size, with one overlay operation.
fn job_with_overlay(operation: Value) -> Value {
    let mut job = studio(json!([]));
    job["output"] = json!({"width": SIZE_PX[0], "height": SIZE_PX[1]});
    job["documents"]["timeline"]["overlays"] = json!([operation]);
    job
}

/// A job that plays a Rive file over its whole picture.
fn job_with_layer(file: &str) -> Value {
    job_with_overlay(
        json!({"op": "draw", "layer": "title", "frame": LAYER_START_FRAME, "rive": file}),
    )
}

#[test]
fn a_layer_plays_as_in_rives_own_runtime_on_both_back_ends() {
    let folder = WorkFolder::with_empty_job();
    folder.write("all.riv", every_feature().to_bytes());
    folder.write("soft.riv", feathers().to_bytes());
    let frames: [u32; 5] = [0, 5, 9, 14, 41];
    let playbacks = [
        RivePlayback {
            times_sec: frames.map(|frame| f64::from(frame) / 24.0).into(),
            ..RivePlayback::new("all.riv", SIZE_PX, [])
        },
        RivePlayback {
            has_feathers: true,
            ..RivePlayback::new("soft.riv", SIZE_PX, [0])
        },
    ];

    for (playback, played) in playbacks.iter().zip(play_in_rive(&folder, &playbacks)) {
        let file = playback.file;
        let player = load_at(&folder, &job_with_layer(file)).unwrap();
        assert_eq!(player.warnings(), []);

        for (theirs, frame) in played.iter().zip(frames) {
            for renderer in [&*CPU, &*WGPU] {
                let ours = draw_on(
                    renderer,
                    &player.evaluate(LAYER_START_FRAME + frame).unwrap(),
                );

                let difference = BlurredDifference::between(&theirs.picture, &ours);
                let fraction = difference.fraction_within(8.0);
                assert!(fraction > 0.98, "{file} at {frame}: {fraction}");
                assert!(!difference.has_wrong_block(), "{file} at {frame}");
            }
        }
    }
}

#[test]
fn a_screen_seen_square_on_is_the_layer_and_is_hidden_like_any_decal() {
    let folder = WorkFolder::with_empty_job();
    folder.write("all.riv", every_feature().to_bytes());
    let layer_player = load_at(&folder, &job_with_layer("all.riv")).unwrap();
    let as_layer = draw_on(&CPU, &layer_player.evaluate(LAYER_START_FRAME + 9).unwrap());

    // The screen exactly fills the view, and a magenta post stands before its right side.
    let mut job = job_with_overlay(json!({"op": "clear"}));
    let screen = json!({
        "id": "tv", "piece": "prim.box", "positionM": [0, 2, -0.5], "sizeM": [4, 2, 1],
        "decals": [{"rive": "all.riv"}]
    });
    let post = json!({
        "id": "post", "piece": "prim.box", "positionM": [1.2, 2, 1], "sizeM": [0.4, 4, 0.01],
        "color": "#ff00ff", "emissive": true
    });
    set_elements(&mut job).extend([screen, post]);
    aim(&mut job, [0.0, 2.0, 4.0], [0.0, 2.0, 0.0], 36.0);

    for renderer in [&*CPU, &*WGPU] {
        let player = load_at(&folder, &job).unwrap();
        let on_screen = draw_on(renderer, &player.evaluate(9).unwrap());

        let difference = BlurredDifference::between(&on_screen, &as_layer);
        let left_of_post_px = [4.0, 4.0, 320.0, 192.0];
        assert!(difference.fraction_within_rect(left_of_post_px, 4.0) > 0.995);
        assert_eq!(on_screen[(360, 150)].0, [255, 0, 255, 255]);
    }
}

#[test]
fn what_is_not_played_is_named_and_a_wrong_name_is_an_error() {
    const TEXT: Kind = Kind(134);

    let mut rive = RiveBuilder::new();
    rive.add(ARTBOARD, TEXT, fields![]);
    rive.animation.push(Record::new(Kind::STATE_MACHINE));
    let folder = WorkFolder::with_empty_job();
    folder.write("a.riv", rive.to_bytes());

    let player = load_at(&folder, &job_with_layer("a.riv")).unwrap();
    assert_eq!(
        player.warnings()[0].message,
        "`a.riv` is played without its state machines, text"
    );

    let misspelt = job_with_overlay(json!({
        "op": "draw", "layer": "title", "rive": "a.riv", "artboard": "main", "animation": "idel"
    }));
    let problems = load_at(&folder, &misspelt).err().unwrap();
    let error = &problems.errors[0];
    assert_eq!(error.path, "/documents/timeline/overlays/0/animation");
    assert_eq!(error.help.as_deref(), Some("did you mean `idle`?"));
}

#[test]
fn a_damaged_file_is_refused_or_drawn() {
    let folder = WorkFolder::with_empty_job();
    let mut job = job_with_layer("a.riv");
    job["output"] = json!({"width": 48, "height": 27});
    job["documents"]["characters"] = json!([]);
    // The PNG is left out, or most of the damage would fall on it.
    let mut without_image = every_feature();
    without_image.assets.clear();
    let originals = [without_image.to_bytes(), feathers().to_bytes()];

    let mut refused_count = 0;
    for file in originals.iter().flat_map(|original| damaged(original, 200)) {
        folder.write("a.riv", file);
        match load_at(&folder, &job) {
            Ok(player) => {
                draw_on(&CPU, &player.evaluate(11).unwrap());
            }
            Err(problems) => {
                assert_eq!(problems.errors[0].code, Code::Syntax);
                assert_eq!(
                    problems.errors[0].path,
                    "/documents/timeline/overlays/0/rive"
                );
                refused_count += 1;
            }
        }
    }
    assert!((100..380).contains(&refused_count), "{refused_count}");

    // This file is small and well formed, but would take far too long to draw.
    let mut costly = RiveBuilder::new();
    let star = costly.shape(ARTBOARD, 0, Kind::STAR, fields![POINTS = u32::MAX]);
    for _ in 0..20_000 {
        costly.add(star, Kind::STROKE, fields![]);
    }
    folder.write("a.riv", costly.to_bytes());
    let problems = load_at(&folder, &job).err().unwrap();
    assert!(problems.errors[0].message.contains("the limit is 10000000"));
}
