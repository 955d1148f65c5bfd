//! Frames that must not change by one pixel. `REELWRIGHT_UPDATE=1` writes them anew: look at each before you commit it.

use crate::figures::in_3d;
use crate::golden_episode::frame_of;
use crate::random;
use crate::support::*;
use image::RgbaImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use reelwright_draw::Frame;
use reelwright_player::Sheet;
use reelwright_render::compare::Difference;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Actors side by side, seen from far off.
fn row(actors: Vec<Value>, gap_m: f32, middle_m: f32) -> Value {
    let count = actors.len() as f32;
    let placed = actors.into_iter().zip(0..).map(|(mut actor, index)| {
        actor["id"] = json!(format!("a{index}"));
        actor["positionM"] = json!([(index as f32 - (count - 1.0) / 2.0) * gap_m, 0, 0]);
        actor
    });
    let mut job = studio(placed.collect());
    aim(&mut job, [0.0, middle_m + 0.8, 12.0], [0.0, middle_m, 0.0], 36.0 * 12.0 / (gap_m * count));
    job
}

fn pieces() -> Value {
    let mut job = studio(json!([]));
    job["documents"]["style"] = json!({"shading": {"bands": 3}});
    job["documents"]["sets"][0]["backdrop"] = json!({"kind": "sky.v1", "seed": 2});
    let keyhole = "M0 0 h.8 v.5 a.4 .4 0 0 1 -.8 0 z m.4 .3 c.2 0 .2 .35 0 .35 s-.2 -.35 0 -.35 z";
    let elements = [
        json!({"piece": "prim.box", "yawDeg": 30, "sizeM": [0.7, 0.9, 0.5], "params": {"tiltDeg": -12}}),
        json!({"piece": "prim.cylinder", "yawDeg": 40, "sizeM": [0.7, 0.9, 0.7], "params": {"axis": "z"}}),
        json!({"piece": "prim.ring", "sizeM": [0.9, 0.9, 0.15], "params": {"rivets": 10, "innerDiameter": 0.55}}),
        json!({"piece": "prim.extrude", "yawDeg": 65, "sizeM": [0.3, 0.9, 0.8], "trim": "#e8c050", "params": {"profile": keyhole}}),
        json!({"piece": "prim.panel", "yawDeg": -25, "sizeM": [0.9, 0.9, 0.1], "params": {"openingWidth": 0.5, "openingHeight": 0.4}}),
        json!({"piece": "prim.sphere", "sizeM": [0.9, 0.9, 0.9], "opacity": 0.6}),
    ];
    let colors = ["#d0604a", "#5a9ac8", "#d8b050", "#6aa878", "#b08ac8", "#60c8d0"];
    for ((mut element, color), index) in elements.into_iter().zip(colors).zip(0..) {
        let height_m = if element["piece"] == "prim.extrude" { 0.0 } else { 0.45 };
        (element["id"], element["color"]) = (json!(format!("e{index}")), json!(color));
        element["positionM"] = json!([index as f32 * 1.1 - 2.75, height_m, 0]);
        add_element(&mut job, element);
    }
    aim(&mut job, [0.5, 1.9, 6.5], [0.0, 0.9, 0.0], 34.0);
    job
}

/// Made once, for the tests of both back ends.
pub static FRAMES: LazyLock<Vec<(String, Frame)>> =
    LazyLock::new(|| [cast_and_sets(), figures(), crate::golden_episode::frames()].concat());

fn cast_and_sets() -> Vec<(String, Frame)> {
    let watch = load(&night_watch());
    let mut frames: Vec<_> =
        [24, 70, 115, 176, 240].map(|frame| (format!("night_watch_{frame}"), watch.evaluate(frame))).into();
    let mut add = |name: &str, job: &Value, frame: u32| frames.push((name.into(), load(job).evaluate(frame)));
    add("pieces", &pieces(), 0);
    let mut interview = show("interview");
    for frame in [66, 130, 190, 250, 370] {
        add(&format!("interview_{frame}"), &interview, frame);
    }
    interview["output"] = json!({"width": 360, "height": 640, "burnIn": true});
    add("interview_tall", &interview, 250);
    for style in ["storybook", "cutout"] {
        let mut job = night_watch();
        job["documents"]["style"] = json!(format!("library:{style}"));
        add(style, &job, 70);
    }
    let postures = [("juno", "sit", 40), ("mabel", "crouch", -30), ("dex", "lean", 20), ("suki", "lie", 70)];
    let postures =
        postures.map(|(character, posture, yaw)| json!({"character": character, "posture": posture, "facingDeg": yaw}));
    add("postures", &row(postures.into(), 1.4, 0.85), 0);
    let gestures = [("bruno", "thumbs_up"), ("pip", "cover_eyes"), ("wren", "shrug"), ("fenwick", "think")];
    let gestures = gestures.map(
        |(character, id)| json!({"character": character, "facingDeg": 15, "gestures": [{"id": id, "startFrame": 0}]}),
    );
    add("gestures", &row(gestures.into(), 1.3, 1.0), 16);
    let messes = [("soot", 0.9), ("sand", 0.5), ("cream", 0.9)].map(|(kind, cover)| {
        json!({"character": "plain", "expression": "surprised", "mess": [{"frame": 0, "kind": kind, "cover": cover,
            "blendFrames": 0}]})
    });
    add("mess", &row(messes.into(), 0.5, 1.45), 0);
    let mut clear = row(
        vec![json!({"character": "juno", "facingDeg": 140}), json!({"character": "otto", "facingDeg": -90})],
        2.0,
        1.0,
    );
    (clear["output"]["transparent"], clear["documents"]["sets"][0]) = (json!(true), json!({"id": "studio"}));
    add("transparent", &clear, 0);

    let sheets = |characters: Value, [width, height]: [u32; 2]| {
        load(
            &json!({"kind": "model_sheet", "output": {"width": width, "height": height}, "documents": {"characters": characters}}),
        )
    };
    frames.push(("model_sheet".into(), sheets(json!(["library:chief"]), [1280, 720]).evaluate_sheet(Sheet::Model(0))));
    frames.push((
        "random_line_up".into(),
        sheets((0..24).map(random::character).collect(), [1920, 1080]).evaluate_sheet(Sheet::LineUp),
    ));
    frames
}

fn figures() -> Vec<(String, Frame)> {
    let player = load(&show("figures"));
    let shots =
        [("bridge", "helm", 30), ("bridge", "close", 14), ("engines", "walk", 40), ("engines", "workbench", 24)];
    let mut frames: Vec<_> =
        shots.map(|shot| (format!("figure_{}", shot.1), player.evaluate(frame_of(&player, shot)))).into();
    let mut cold_open = show("lighthouse");
    cold_open["documents"]["characters"][1] = in_3d("otto");
    let player = load(&cold_open);
    frames.push(("figure_sooty".into(), player.evaluate(frame_of(&player, ("engines", "stars", 20)))));
    let postures = [("chief", "sit", 40), ("wren", "crouch", -50), ("fenwick", "lean", 20), ("suki", "lie", 70)];
    let mut job = row(
        postures.map(|(who, posture, yaw)| json!({"character": who, "posture": posture, "facingDeg": yaw})).into(),
        1.4,
        0.85,
    );
    job["documents"]["characters"] = postures.map(|posture| in_3d(posture.0)).into();
    job["documents"]["style"] = json!({"shading": {"bands": 3}, "shadow": {"ground": "projected"}});
    frames.push(("figure_postures".into(), load(&job).evaluate(0)));
    let sheets = |characters: Vec<Value>| {
        load(
            &json!({"kind": "model_sheet", "output": {"width": 1280, "height": 720}, "documents": {"characters": characters}}),
        )
    };
    frames.push(("figure_model_sheet".into(), sheets(vec![in_3d("otto")]).evaluate_sheet(Sheet::Model(0))));
    let mut cast: Vec<_> = (0..24).map(random::character).collect();
    cast.iter_mut().for_each(|character| character["rig"] = json!({"template": "biped_3d.v1"}));
    frames.push(("figure_line_up".into(), sheets(cast).evaluate_sheet(Sheet::LineUp)));
    frames
}

fn save(picture: &RgbaImage, path: &Path) {
    let encoder =
        PngEncoder::new_with_quality(std::fs::File::create(path).unwrap(), CompressionType::Best, FilterType::Adaptive);
    picture.write_with_encoder(encoder).unwrap();
}

/// Saves what was drawn, and where it differs, and returns the folder.
pub fn keep_evidence(name: &str, drawn: &RgbaImage, difference: Option<RgbaImage>) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("differences");
    std::fs::create_dir_all(&folder).unwrap();
    save(drawn, &folder.join(format!("{name}.png")));
    difference.iter().for_each(|difference| save(difference, &folder.join(format!("{name}.diff.png"))));
    folder
}

#[test]
fn frames_match_their_goldens() {
    let mut failures = Vec::new();
    for (name, frame) in FRAMES.iter() {
        let (drawn, path) = (draw_on(&CPU, frame), repository().join(format!("goldens/{name}.png")));
        let golden = image::open(&path).ok().map(|golden| golden.into_rgba8());
        if golden.as_ref() == Some(&drawn) {
        } else if updating() {
            save(&drawn, &path);
        } else {
            let difference = golden
                .and_then(|golden| Difference::between(&golden, &drawn))
                .map(|difference| difference.over(&drawn));
            failures.push(keep_evidence(name, &drawn, difference).join(format!("{name}.png")));
        }
    }
    assert!(
        failures.is_empty(),
        "these differ from their goldens, or have none; a .diff.png shows where: {failures:#?}"
    );
}
