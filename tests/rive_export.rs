//! `reelwright export riv`, which writes a show as a Rive vector animation. Rive's own runtime
//! plays each file, and its pictures are compared with ours.

use crate::outside::{BlurredDifference, RiveFrame, RivePlayback, play_in_rive};
use crate::support::*;
use crate::work_folder::WorkFolder;
use glam::Vec2;
use reelwright_formats::rive::format;
use reelwright_formats::rive::names::Kind;
use serde_json::{Value, json};

const SIZE_PX: [u32; 2] = [640, 360];

/// A lamplit room with a folder, and a porthole that looks out on stars.
fn room_with_porthole() -> Value {
    let wall = |id: &str, position_m: [f32; 3], yaw_deg: f32, params: Value| {
        json!({
            "id": id, "piece": "prim.panel", "positionM": position_m, "sizeM": [8, 3, 0.1],
            "yawDeg": yaw_deg, "color": "#c8d8c0", "params": params
        })
    };
    json!({
        "id": "watch_room", "ceilingM": 3, "backdrop": {"kind": "starfield.v1"},
        "lighting": [{
            "id": "on",
            "practicals": [{"positionM": [1, 2.2, -1], "color": "#ffc070", "energy": 0.5}]
        }],
        "elements": [
            {
                "id": "floor", "piece": "prim.box",
                "positionM": [0, -0.05, 2], "sizeM": [8, 0.1, 8], "color": "#806050"
            },
            wall("back", [0.0, 1.5, -2.0], 0.0, json!({"openingDiameter": 1})),
            wall("left", [-4.0, 1.5, 2.0], 90.0, json!({})),
            wall("right", [4.0, 1.5, 2.0], -90.0, json!({})),
            {
                "id": "port", "piece": "prim.ring",
                "positionM": [0, 1.5, -1.95], "sizeM": [1.2, 1.2, 0.1], "color": "#d0a040",
                "params": {"innerDiameter": 0.96, "rivets": 8}
            },
            {
                "id": "folder", "piece": "prim.box",
                "positionM": [1.2, 0.4, 0.6], "sizeM": [1.6, 0.8, 0.5], "color": "#507090"
            }
        ]
    })
}

/// Eight seconds with two actors: a walk under a moving camera, and then a close-up.
fn dialogue() -> Value {
    let mut job = night_watch();
    job["frames"] = json!("0-191");
    job["documents"]["style"] = json!({"shading": {"rim": 0.2}, "timing": {"characterStep": 2}});
    job["documents"]["sets"] = json!([room_with_porthole()]);

    let scene = scene(&mut job);
    scene.as_object_mut().unwrap().shift_remove("lighting");
    scene["props"] = json!([]);
    scene["actors"] = json!([
        {
            "id": "otto",
            "positionM": [
                {"frame": 0, "value": [-2.4, 0, 0]},
                {"frame": 50, "value": [-0.5, 0, 0]}
            ],
            "speech": [{"startFrame": 56, "text": "I only pressed one button."}],
            "gestures": [{"id": "shrug", "startFrame": 70}]
        },
        {
            "id": "chief", "positionM": [1, 0, -0.3], "facingDeg": -30,
            "speech": [{"startFrame": 140, "text": "Which button was it?"}]
        }
    ]);
    scene["shots"] = json!([
        {"id": "wide", "camera": {
            "positionM": [
                {"frame": 0, "value": [-0.3, 1.4, 5.2]},
                {"frame": 104, "value": [0, 1.4, 4.4]}
            ],
            "lookAtM": [0, 1.1, 0]
        }},
        {
            "id": "close", "startFrame": 104,
            "camera": {"frame": {"subjects": ["actor:chief"], "size": "close"}}
        }
    ]);
    job
}

/// How many objects of one kind a Rive file has.
fn count_records(folder: &WorkFolder, file: &str, kind: Kind) -> usize {
    let records = format::read(&folder.read(file), &mut 0).unwrap();
    records.iter().filter(|record| record.kind == kind).count()
}

fn play_one(folder: &WorkFolder, playback: RivePlayback) -> Vec<RiveFrame> {
    play_in_rive(folder, &[playback]).remove(0)
}

#[track_caller]
fn assert_alike(difference: &BlurredDifference, label: &str) {
    let fraction = difference.fraction_within(8.0);
    assert!(fraction >= 0.97, "{label}: {fraction}");
    assert!(!difference.has_wrong_block(), "{label}");
}

/// Actors cover little of a picture, so the rectangle round each one is checked by itself.
fn assert_actors_alike(difference: &BlurredDifference, inspection: &Value, label: &str) {
    for actor in inspection["actors"].as_array().unwrap() {
        // An actor who is out of the picture has no bounds.
        let Ok(bounds_px) = serde_json::from_value(actor["screenBounds"].clone()) else {
            continue;
        };
        // The fraction is NaN if the bounds hold no pixel.
        let fraction = difference.fraction_within_rect(bounds_px, 16.0);
        assert!(
            fraction >= 0.9 || fraction.is_nan(),
            "{label}: {} {fraction}",
            actor["id"]
        );
    }
}

#[test]
fn a_dialogue_plays_as_both_back_ends_draw_it_and_is_small() {
    let mut job = dialogue();
    let folder = WorkFolder::with(&job);
    let player = load(&job);

    folder.run("export riv job.json --out ep.riv --strict").ok();

    let file_bytes = folder.read("ep.riv").len();
    let printed = folder.shell("gzip -c ep.riv | wc -c").ok();
    let gzipped_bytes: usize = printed.trim().parse().unwrap();
    assert!(file_bytes < 10_000_000, "{file_bytes}");
    assert!(gzipped_bytes < 3_000_000, "{gzipped_bytes}");

    let frames = [0, 37, 75, 103, 104, 160, 191];
    let played = play_one(&folder, RivePlayback::new("ep.riv", SIZE_PX, frames));
    for (theirs, frame) in played.iter().zip(frames) {
        let label = format!("frame {frame}");
        for renderer in [&*CPU, &*WGPU] {
            let ours = draw_on(renderer, &player.evaluate(frame).unwrap());
            let difference = BlurredDifference::between(&theirs.picture, &ours);
            assert_alike(&difference, &label);
            assert_actors_alike(&difference, &inspect(&player, frame), &label);
        }
    }

    // The comparison is strict enough to notice one wrong mouth shape.
    let mouth = &inspect(&player, 160)["actors"][1]["viseme"];
    let wrong_mouth = if mouth == "D" { "A" } else { "D" };
    scene(&mut job)["actors"][1]["visemes"] = json!([{"frame": 0, "value": wrong_mouth}]);
    let difference = BlurredDifference::between(&played[5].picture, &draw(&job, 160));
    assert!(difference.has_wrong_block());
}

#[test]
fn a_layer_is_one_shape_with_a_keyed_transform_that_is_right_between_keys() {
    /// The distance from the middle of the layer `tile` to its corners.
    const TILE_RADIUS_PX: f32 = 48.0;

    let mut job = studio(json!([]));
    job["frames"] = json!("0-47");
    job["documents"]["timeline"]["overlays"] = json!([
        {
            "op": "draw", "layer": "title", "text": "Bosco",
            "rect": [0.1, 0.1, 0.3, 0.2], "sizePx1080": 160
        },
        {"op": "draw", "layer": "tile", "color": "#d04020", "rect": [0.1, 0.5, 0.1, 0.2]},
        {
            "op": "animate", "layer": "tile", "frames": 40, "ease": "inOutSine",
            "to": {"position": [0.7, 0.2], "rotationDeg": 400, "scale": 1.5}
        }
    ]);
    let folder = WorkFolder::with(&job);
    let player = load(&job);

    folder.run("export riv job.json --out ep.riv").ok();

    // The five properties are x, y, rotation, and the scale along each axis.
    assert!(count_records(&folder, "ep.riv", Kind::SHAPE) < 8);
    assert_eq!(count_records(&folder, "ep.riv", Kind::KEYED_PROPERTY), 5);

    let mut playback = RivePlayback::new("ep.riv", SIZE_PX, 0..48);
    playback.nodes = &["tile"];
    let played = play_one(&folder, playback);
    let number = |value: &Value| value.as_f64().unwrap() as f32;
    for (frame, theirs) in (0..).zip(&played) {
        let [x_px, y_px, rotation_rad, scale] = theirs.transforms[0];
        let tile = &inspect(&player, frame)["layers"][1];
        let middle_px = Vec2::new(
            (number(&tile["rect"][0]) + 0.05) * 640.0,
            (number(&tile["rect"][1]) + 0.1) * 360.0,
        );

        // The sum bounds how far any corner of the tile is from where it should be.
        let position_error_px = middle_px.distance(Vec2::new(x_px, y_px));
        let rotation_error_rad = (rotation_rad - number(&tile["rotationDeg"]).to_radians()).abs();
        let scale_error = (scale - number(&tile["scale"])).abs();
        let corner_error_px = TILE_RADIUS_PX * (rotation_error_rad * scale + scale_error);
        assert!(
            position_error_px + corner_error_px < 0.5,
            "frame {frame}: {:?}",
            theirs.transforms
        );
    }

    // The title is exported as the curves of its letters.
    assert!(count_records(&folder, "ep.riv", Kind::DETACHED_VERTEX) > 20);
    let difference = BlurredDifference::between(&played[20].picture, &draw(&job, 20));
    assert!(difference.fraction_within_rect([64.0, 36.0, 192.0, 72.0], 16.0) > 0.99);
}

/// Two boards that cross in an X round an actor, so that no order of whole shapes draws them right.
fn crossing_solids() -> Value {
    let mut job = studio(json!([{"id": "plain"}]));
    for (id, yaw_deg, color) in [("a", 40, "#d04020"), ("b", -40, "#2040d0")] {
        let board = json!({
            "id": id, "piece": "prim.box", "positionM": [0, 0.4, 0], "sizeM": [3, 0.8, 0.1],
            "yawDeg": yaw_deg, "color": color
        });
        add_element(&mut job, board);
    }
    job
}

/// Adds the two things that can be exported only as images: a lightmap and glass.
fn with_lightmap_and_glass(mut job: Value) -> Value {
    scene(&mut job)["passes"] = json!({"lightmap": {"photons": 20000}});
    let ball =
        json!({"id": "ball", "piece": "prim.sphere", "positionM": [1.5, 1.3, 0.5], "glass": {}});
    add_element(&mut job, ball);
    job
}

/// One of the jobs in `goldens/jobs`, in a style that Rive can express.
fn golden_job(name: &str) -> Value {
    let path = repository().join(format!("goldens/jobs/{name}.json"));
    let mut job: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    job["documents"]["style"] = json!({"post": {"vignette": 0.3}});
    job["output"] = json!({"width": 640, "height": 360});
    job
}

#[test]
fn crossing_solids_figures_effects_transitions_glass_and_bakes_play_as_they_are_drawn() {
    let cases = [
        ("0.riv", crossing_solids(), 0),
        ("1.riv", with_lightmap_and_glass(crossing_solids()), 0),
        ("2.riv", golden_job("figure_postures"), 0),
        ("3.riv", golden_job("fx_confetti"), 24),
        ("4.riv", golden_job("fx_smoke"), 100),
        ("5.riv", golden_job("transition_dissolve"), 14),
        ("6.riv", golden_job("transition_iris"), 14),
        ("7.riv", golden_job("transition_fade_out"), 14),
    ];
    let folder = WorkFolder::with_empty_job();

    let mut playbacks = Vec::new();
    for (file, job, frame) in &cases {
        folder.write("job.json", job.to_string());
        folder
            .run(&format!(
                "export riv job.json --frames {frame} --out {file}"
            ))
            .ok();
        playbacks.push(RivePlayback::new(file, SIZE_PX, [0]));
    }

    assert_eq!(count_records(&folder, "0.riv", Kind::IMAGE), 0);
    assert!(count_records(&folder, "1.riv", Kind::IMAGE_ASSET) > 2);
    for ((file, job, frame), played) in cases.iter().zip(play_in_rive(&folder, &playbacks)) {
        let ours = draw_on(&CPU, &load_warned(job).evaluate(*frame).unwrap());
        assert_alike(&BlurredDifference::between(&played[0].picture, &ours), file);
    }
}

#[test]
fn one_actor_is_whole_and_alone_on_a_clear_artboard() {
    let folder = WorkFolder::with(&dialogue());

    let export = "export riv job.json --actor otto --frames 20-43 --size 320x320 --out otto.riv";
    folder.run(export).ok();

    for frame in play_one(&folder, RivePlayback::new("otto.riv", [320, 320], [0, 23])) {
        let pixels = frame.picture.enumerate_pixels();
        let covered: Vec<_> = pixels.filter(|(_, _, color)| color[3] > 0).collect();
        assert!((5000..30_000).contains(&covered.len()), "{}", covered.len());
        for (x, y, _) in covered {
            assert!(x.min(y) > 0 && x.max(y) < 319, "the actor touches the edge");
        }
    }

    let misspelt = folder.run("export riv job.json --actor oto --out otto.riv");
    misspelt.assert_says("did you mean `otto`?");
}

#[test]
fn what_rive_cannot_say_is_named_and_threads_change_no_byte() {
    let mut job = episode(6);
    scene(&mut job)["passes"] = json!({"ssao": {}});
    let folder = WorkFolder::with(&job);

    let printed = folder
        .run("export riv job.json --out a.riv --json --threads 1")
        .ok();
    folder
        .run("export riv job.json --out deep/b.riv --threads 3")
        .ok();

    let report: Value = serde_json::from_str(&printed).unwrap();
    let warnings = report["warnings"].as_array().unwrap();
    let messages: Vec<_> = warnings.iter().map(|warning| &warning["message"]).collect();
    assert_eq!(
        messages,
        ["in Rive, grain is left out", "in Rive, SSAO is left out"]
    );
    assert_eq!(folder.read("a.riv"), folder.read("deep/b.riv"));

    for flags in [
        "--out c.riv --strict",
        "--out c.riv --frames 0-4x2",
        "--out job.json",
        "--out c.riv --tolerance 0",
    ] {
        let run = folder.run(&format!("export riv job.json {flags}"));
        assert_eq!(run.status, 2, "{flags}");
    }
    assert_eq!(folder.files(""), ["a.riv", "deep", "job.json"]);
}
