//! The golden frames of the cold open, and of each transition, effect, mark and finish.

use crate::support::*;
use reelwright_draw::Frame;
use reelwright_player::{Angle, Sheet};
use serde_json::{Value, json};

/// Each is a scene, a shot, and a frame counted from the shot's start, so that a retimed line moves none of them.
pub const COLD_OPEN: [(&str, &str, u32); 10] = [
    ("space", "lighthouse", 70),
    ("bridge", "watch", 60),
    ("bridge", "when", 20),
    ("bridge", "window", 40),
    ("strike", "meteor", 28),
    ("alarm", "jolt", 12),
    ("engines", "wreck", 31),
    ("engines", "kettle", 28),
    ("engines", "news", 10),
    ("tag", "tea_time", 30),
];

pub fn frame_of(player: &reelwright_player::Player, (scene, shot, offset): (&str, &str, u32)) -> u32 {
    let timeline = &player.job().job().documents.timeline;
    let scene = timeline.scenes.iter().find(|known| known.id == scene).unwrap();
    let mut frames = timeline.frames_of_shot(scene, scene.shots.iter().find(|known| known.id == shot).unwrap());
    frames.nth(offset as usize).expect("the frame is within its shot")
}

fn small(mut job: Value) -> Value {
    job["output"] = json!({"width": 480, "height": 270});
    job
}

fn transition(kind: &str) -> Frame {
    let mut job = small(studio(
        json!([{"id": "pip", "facingDeg": 20}, {"id": "otto", "positionM": [9, 0, 0], "facingDeg": -20}]),
    ));
    aim(&mut job, [0.0, 1.0, 3.0], [0.0, 0.7, 0.0], 35.0);
    add_element(
        &mut job,
        json!({"id": "wall", "piece": "prim.box", "positionM": [9, 2, -1], "sizeM": [8, 4, 0.1], "color": "#4a6a96"}),
    );
    let camera = json!({"positionM": [9, 1.5, 2], "lookAtM": [9, 1.5, 0]});
    let next = match kind {
        "fade_out" => json!({"id": "next", "startFrame": 10, "out": {"kind": "fade", "frames": 8}, "camera": camera}),
        "smash_cut" => json!({"id": "next", "startFrame": 14, "in": {"kind": kind}, "camera": camera}),
        _ => json!({"id": "next", "startFrame": 10, "in": {"kind": kind, "frames": 8}, "camera": camera}),
    };
    scene(&mut job)["shots"].as_array_mut().unwrap().push(next);
    job["documents"]["timeline"]["durationFrames"] = json!(18);
    load(&job).evaluate(14)
}

fn effect(id: &str) -> Frame {
    let (frame, position_m) = match id {
        "sparks.v1" | "blast" => (5, json!([0, 1, 0])),
        "dust" | "debris" => (10, json!([0, 0.1, 0])),
        "confetti" => (24, json!([0, 0.1, 0])),
        "meteor" => (20, json!([{"frame": 0, "value": [4, 3, 0]}, {"frame": 30, "value": [-2.4, 0, 0]}])),
        "ray" => (8, json!([-1, 1, 0])),
        "searchlight" => (20, json!([0, 1.4, -2])),
        _ => (100, json!([0, 0.05, 0])),
    };
    let mut job = small(studio(json!([{"id": "pip", "positionM": [-1.6, 0, 0], "facingDeg": 40}])));
    let set = &mut job["documents"]["sets"][0];
    (set["backdrop"]["color"], set["elements"][0]["color"]) = (json!("#3f5478"), json!("#8a8070"));
    job["documents"]["fx"] = json!([format!("library:{id}")]);
    scene(&mut job)["fx"] =
        json!([{"effect": if id == "sparks.v1" { id.into() } else { format!("fx.{id}") }, "positionM": position_m}]);
    aim(&mut job, [0.0, 1.3, 5.0], [0.0, 1.1, 0.0], 38.0);
    load(&job).evaluate(frame)
}

fn mark(name: &str) -> Frame {
    let mut job = small(studio(json!([])));
    job["documents"]["sets"][0]["backdrop"] = json!({"kind": "starfield.v1"});
    let opening = if name == "glass" { json!({"openingDiameter": 1.2}) } else { json!({}) };
    add_element(
        &mut job,
        json!({"id": "wall", "piece": "prim.panel", "positionM": [0, 1, -1], "sizeM": [5, 2, 0.1], "color": "#9bbdb8", "params": opening}),
    );
    add_element(
        &mut job,
        json!({"id": "drum", "piece": "prim.cylinder", "positionM": [1.25, 0.45, -0.4], "sizeM": [0.7, 0.9, 0.7], "color": "#c06a50"}),
    );
    let kind = if name == "glass" { "crack" } else { name };
    let on = |element: &str, size_m: f32, seed: u32| json!({"kind": kind, "element": element, "sizeM": size_m, "seed": seed});
    scene(&mut job)["damage"] = json!([on("wall", 1.3, 1), on("drum", 0.6, 2), on("floor", 0.9, 3)]);
    scene(&mut job)["damage"][2]["spotM"] = json!([-0.9, 0, -0.4]);
    aim(&mut job, [0.0, 1.3, 3.0], [0.0, 0.75, -1.0], 34.0);
    load(&job).evaluate(0)
}

/// A street of houses that runs into the distance.
fn finish(style: Value) -> Frame {
    let mut job = small(studio(
        json!([{"id": "suki", "positionM": [-0.6, 0, 1], "facingDeg": 25}, {"id": "bruno", "positionM": [0, 0, -12]}]),
    ));
    (job["documents"]["style"], job["documents"]["sets"][0]["backdrop"]) =
        (style, json!({"kind": "sky.v1", "seed": 2}));
    job["documents"]["sets"][0]["elements"][0]["sizeM"] = json!([200, 0.1, 200]);
    for (index, color) in ["#d9806a", "#e8c070", "#7aa8c8"].into_iter().cycle().take(8).enumerate() {
        let position_m = [if index % 2 == 0 { 3.4 } else { -4.0 }, 1.4, -1.0 - 4.0 * index as f32];
        add_element(
            &mut job,
            json!({"id": format!("house{index}"), "piece": "prim.box", "positionM": position_m, "sizeM": [3, 2.8, 3], "color": color}),
        );
    }
    add_element(
        &mut job,
        json!({"id": "pane", "piece": "prim.panel", "positionM": [0.7, 0.6, 0.5], "sizeM": [1.2, 1.2, 0.03], "color": "#70d0e0", "opacity": 0.4}),
    );
    load(&job).evaluate(3)
}

pub fn frames() -> Vec<(String, Frame)> {
    let (open, mut frames) = (load(&show("lighthouse")), Vec::new());
    frames.extend(COLD_OPEN.map(|place| (format!("lighthouse_{}", place.1), open.evaluate(frame_of(&open, place)))));
    frames.push(("set_view".into(), open.evaluate_sheet(Sheet::SetView { set: 2, preset: 0, angle: Angle::Left })));
    let kinds = ["dissolve", "dip_to_black", "wipe", "iris", "whip", "smash_cut", "fade_out"];
    frames.extend(kinds.map(|kind| (format!("transition_{kind}"), transition(kind))));
    frames.extend(
        reelwright_library::names("fx").into_iter().map(|id| (format!("fx_{}", id.replace(".v1", "")), effect(id))),
    );
    frames.extend(["crack", "glass", "scorch", "dent", "stain"].map(|name| (format!("mark_{name}"), mark(name))));
    let grade = json!({"exposure": -0.2, "lift": [0.06, 0.02, 0.1], "gain": [1, 0.94, 0.8], "saturation": 0.6});
    let styles = [
        ("paint", json!({"paint": {"surfaces": 1, "backdrop": 1}})),
        ("haze", json!({"atmosphere": {"densityPerM": 0.06}})),
        (
            "film",
            json!({"post": {"grade": grade, "weavePx1080": 3, "chromaticAberrationPx1080": 7, "grain": 0.05, "vignette": 0.3}}),
        ),
    ];
    frames.extend(styles.map(|(name, style)| (format!("finish_{name}"), finish(style))));
    frames
}
