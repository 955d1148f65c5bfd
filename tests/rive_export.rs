//! What `export riv` writes, as Rive's own runtime plays it.

use crate::desk::Desk;
use crate::outside::*;
use crate::support::*;
use reelwright_formats::rive::format;
use reelwright_formats::rive::names::Kind;
use serde_json::{Value, json};

const SIZE: [u32; 2] = [640, 360];

/// Eight seconds: a walk under a moving camera, and a close-up.
fn two_hander() -> Value {
    let mut job = night_watch();
    job["documents"]["style"] = json!({"shading": {"rim": 0.2}, "timing": {"characterStep": 2}});
    job["frames"] = json!("0-191");
    let wall = |id: &str, position_m: [f32; 3], yaw_deg: f32, params: Value| {
        json!({"id": id, "piece": "prim.panel", "positionM": position_m, "sizeM": [8, 3, 0.1], "yawDeg": yaw_deg,
            "color": "#c8d8c0", "params": params})
    };
    scene(&mut job)
        .as_object_mut()
        .unwrap()
        .retain(|key, _| key != "lighting");
    job["documents"]["sets"] = json!([{"id": "watch_room", "ceilingM": 3, "backdrop": {"kind": "starfield.v1"},
    "lighting": [{"id": "on", "practicals": [{"positionM": [1, 2.2, -1], "color": "#ffc070", "energy": 0.5}]}],
    "elements": [
        {"id": "floor", "piece": "prim.box", "positionM": [0, -0.05, 2], "sizeM": [8, 0.1, 8], "color": "#806050"},
        wall("back", [0.0, 1.5, -2.0], 0.0, json!({"openingDiameter": 1})),
        wall("left", [-4.0, 1.5, 2.0], 90.0, json!({})), wall("right", [4.0, 1.5, 2.0], -90.0, json!({})),
        {"id": "port", "piece": "prim.ring", "positionM": [0, 1.5, -1.95], "sizeM": [1.2, 1.2, 0.1], "color": "#d0a040",
            "params": {"innerDiameter": 0.96, "rivets": 8}},
        {"id": "desk", "piece": "prim.box", "positionM": [1.2, 0.4, 0.6], "sizeM": [1.6, 0.8, 0.5], "color": "#507090"}
    ]}]);
    scene(&mut job)["props"] = json!([]);
    scene(&mut job)["actors"] = json!([
        {"id": "otto", "positionM": [{"frame": 0, "value": [-2.4, 0, 0]}, {"frame": 50, "value": [-0.5, 0, 0]}],
            "speech": [{"startFrame": 56, "text": "I only pressed one button."}], "gestures": [{"id": "shrug", "startFrame": 70}]},
        {"id": "chief", "positionM": [1, 0, -0.3], "facingDeg": -30, "speech": [{"startFrame": 140, "text": "Which button was it?"}]}
    ]);
    scene(&mut job)["shots"] = json!([
        {"id": "wide", "camera": {"positionM": [{"frame": 0, "value": [-0.3, 1.4, 5.2]}, {"frame": 104, "value": [0, 1.4, 4.4]}], "lookAtM": [0, 1.1, 0]}},
        {"id": "close", "startFrame": 104, "camera": {"frame": {"subjects": ["actor:chief"], "size": "close"}}}
    ]);
    job
}

fn count(desk: &Desk, file: &str, kind: Kind) -> usize {
    format::read(&desk.read(file), &mut 0)
        .unwrap()
        .iter()
        .filter(|record| record.kind == kind)
        .count()
}

#[test]
fn a_two_hander_plays_as_both_back_ends_draw_it_and_is_small() {
    let (mut job, frames) = (two_hander(), [0, 37, 75, 103, 104, 160, 191]);
    let (desk, player) = (Desk::with(&job), load(&job));
    desk.run("export riv job.json --out ep.riv --strict").ok();
    let zipped: usize = desk
        .shell("gzip -c ep.riv | wc -c")
        .ok()
        .trim()
        .parse()
        .unwrap();
    assert!(
        desk.read("ep.riv").len() < 10_000_000 && zipped < 3_000_000,
        "{} {zipped}",
        desk.read("ep.riv").len()
    );
    let played = play(&desk, &[Screening::of("ep.riv", SIZE, frames)]).remove(0);
    for ((picture, _), frame) in played.iter().zip(frames) {
        for renderer in [&*CPU, &*WGPU] {
            let gaps = Gaps::between(
                picture,
                &draw_on(renderer, &player.evaluate(frame).unwrap()),
            );
            assert!(
                gaps.share(8.0) >= 0.97 && !gaps.has_blot(),
                "frame {frame}: {}",
                gaps.share(8.0)
            );
            for actor in inspect(&player, frame)["actors"].as_array().unwrap() {
                let share = serde_json::from_value(actor["screenBounds"].clone())
                    .map(|bounds| gaps.share_in(bounds, 16.0));
                assert!(
                    !share.as_ref().is_ok_and(|&share| share < 0.9),
                    "frame {frame}: {} {share:?}",
                    actor["id"]
                );
            }
        }
    }
    let mouth = inspect(&player, 160)["actors"][1]["viseme"].clone();
    scene(&mut job)["actors"][1]["visemes"] =
        json!([{"frame": 0, "value": if mouth == "D" { "A" } else { "D" }}]);
    assert!(Gaps::between(&played[5].0, &draw(&job, 160)).has_blot());
}

#[test]
fn a_layer_is_one_shape_with_a_keyed_transform_that_is_right_between_keys() {
    let mut job = studio(json!([]));
    job["frames"] = json!("0-47");
    job["documents"]["timeline"]["overlays"] = json!([
        {"op": "draw", "layer": "title", "text": "Bosco", "rect": [0.1, 0.1, 0.3, 0.2], "sizePx1080": 160},
        {"op": "draw", "layer": "tile", "color": "#d04020", "rect": [0.1, 0.5, 0.1, 0.2]},
        {"op": "animate", "layer": "tile", "frames": 40, "ease": "inOutSine", "to": {"position": [0.7, 0.2], "rotationDeg": 400, "scale": 1.5}}
    ]);
    let (desk, player) = (Desk::with(&job), load(&job));
    desk.run("export riv job.json --out ep.riv").ok();
    assert!(
        count(&desk, "ep.riv", Kind::SHAPE) < 8
            && count(&desk, "ep.riv", Kind::KEYED_PROPERTY) == 5
    );
    let played = play(
        &desk,
        &[Screening {
            nodes: &["tile"],
            ..Screening::of("ep.riv", SIZE, 0..48)
        }],
    )
    .remove(0);
    for (frame, (_, places)) in (0..).zip(&played) {
        let (layer, [x, y, turn_rad, scale]) = (&inspect(&player, frame)["layers"][1], places[0]);
        let number = |value: &Value| value.as_f64().unwrap() as f32;
        let wanted_px = glam::vec2(
            (number(&layer["rect"][0]) + 0.05) * 640.0,
            (number(&layer["rect"][1]) + 0.1) * 360.0,
        );
        let corner_px = 48.0
            * ((turn_rad - number(&layer["rotationDeg"]).to_radians()).abs() * scale
                + (scale - number(&layer["scale"])).abs());
        assert!(
            wanted_px.distance(glam::vec2(x, y)) + corner_px < 0.5,
            "frame {frame}: {places:?}"
        );
    }
    assert!(count(&desk, "ep.riv", Kind::DETACHED_VERTEX) > 20);
    assert!(
        Gaps::between(&played[20].0, &draw(&job, 20)).share_in([64.0, 36.0, 192.0, 72.0], 16.0)
            > 0.99
    );
}

#[test]
fn crossing_solids_figures_effects_transitions_glass_and_bakes_play_as_they_are_drawn() {
    let mut crossing = studio(json!([{"id": "plain"}]));
    for (id, yaw_deg, color) in [("a", 40, "#d04020"), ("b", -40, "#2040d0")] {
        add_element(
            &mut crossing,
            json!({"id": id, "piece": "prim.box", "positionM": [0, 0.4, 0], "sizeM": [3, 0.8, 0.1], "yawDeg": yaw_deg, "color": color}),
        );
    }
    let mut baked = crossing.clone();
    scene(&mut baked)["passes"] = json!({"lightmap": {"photons": 20000}});
    add_element(
        &mut baked,
        json!({"id": "ball", "piece": "prim.sphere", "positionM": [1.5, 1.3, 0.5], "glass": {}}),
    );
    let golden = |(name, frame): (&str, u32)| {
        let mut job: Value = serde_json::from_slice(
            &std::fs::read(repository().join(format!("goldens/jobs/{name}.json"))).unwrap(),
        )
        .unwrap();
        job["documents"]["style"] = json!({"post": {"vignette": 0.3}});
        job["output"] = json!({"width": 640, "height": 360});
        (job, frame)
    };
    let goldens = [
        ("figure_postures", 0),
        ("fx_confetti", 24),
        ("fx_smoke", 100),
        ("transition_dissolve", 14),
        ("transition_iris", 14),
        ("transition_fade_out", 14),
    ];
    let jobs: Vec<(Value, u32)> = [(crossing, 0), (baked, 0)]
        .into_iter()
        .chain(goldens.map(golden))
        .collect();
    let (desk, files): (_, Vec<_>) = (
        Desk::with(&json!({})),
        (0..jobs.len())
            .map(|index| format!("{index}.riv"))
            .collect(),
    );
    for ((job, frame), file) in jobs.iter().zip(&files) {
        desk.write("job.json", job.to_string());
        desk.run(&format!(
            "export riv job.json --frames {frame} --out {file}"
        ))
        .ok();
    }
    assert!(
        count(&desk, "0.riv", Kind::IMAGE) == 0 && count(&desk, "1.riv", Kind::IMAGE_ASSET) > 2
    );
    let played = play(
        &desk,
        &files
            .iter()
            .map(|file| Screening::of(file, SIZE, [0]))
            .collect::<Vec<_>>(),
    );
    for (index, ((job, frame), played)) in jobs.iter().zip(played).enumerate() {
        let gaps = Gaps::between(
            &played[0].0,
            &draw_on(&CPU, &load_warned(job).evaluate(*frame).unwrap()),
        );
        assert!(
            gaps.share(8.0) >= 0.97 && !gaps.has_blot(),
            "job {index}: {}",
            gaps.share(8.0)
        );
    }
}

#[test]
fn one_actor_is_whole_and_alone_on_a_clear_artboard() {
    let desk = Desk::with(&two_hander());
    desk.run("export riv job.json --actor otto --frames 20-43 --size 320x320 --out otto.riv")
        .ok();
    for (picture, _) in play(&desk, &[Screening::of("otto.riv", [320, 320], [0, 23])]).remove(0) {
        let drawn: Vec<_> = picture
            .enumerate_pixels()
            .filter(|pixel| pixel.2[3] > 0)
            .collect();
        assert!((5000..30_000).contains(&drawn.len()), "{}", drawn.len());
        assert!(
            drawn
                .iter()
                .all(|&(x, y, _)| x.min(y) > 0 && x.max(y) < 319)
        );
    }
    assert!(
        desk.run("export riv job.json --actor oto --out otto.riv")
            .err
            .contains("did you mean `otto`?")
    );
}

#[test]
fn what_rive_cannot_say_is_named_and_threads_change_no_byte() {
    let mut job = episode(6);
    scene(&mut job)["passes"] = json!({"ssao": {}});
    let desk = Desk::with(&job);
    let report: Value = serde_json::from_str(
        &desk
            .run("export riv job.json --out a.riv --json --threads 1")
            .ok(),
    )
    .unwrap();
    let warnings: Vec<_> = report["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warning| &warning["message"])
        .collect();
    assert_eq!(
        warnings,
        ["in Rive, grain is left out", "in Rive, SSAO is left out"]
    );
    desk.run("export riv job.json --out deep/b.riv --threads 3")
        .ok();
    assert_eq!(desk.read("a.riv"), desk.read("deep/b.riv"));
    for refused in [
        "--out c.riv --strict",
        "--out c.riv --frames 0-4x2",
        "--out job.json",
        "--out c.riv --tolerance 0",
    ] {
        assert_eq!(
            desk.run(&format!("export riv job.json {refused}")).status,
            2,
            "{refused}"
        );
    }
    assert_eq!(desk.files(""), ["a.riv", "deep", "job.json"]);
}
