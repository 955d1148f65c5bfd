//! Writes the jobs that draw the library's documents. Each document gets a scene of its own, and a
//! contact sheet shows one frame of each.

use reelwright_render::Error;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::load::{library_gesture, library_kit};
use reelwright_spec::{Code, Diagnostic};
use serde_json::{Value, json};

/// The shelves whose documents can be drawn.
pub const PICTURED_SHELVES: [&str; 6] = ["characters", "fx", "gestures", "kits", "props", "sets"];

/// Each scene is this long, and this frame of it is shown.
const SCENE_FRAMES: usize = 48;
const SHOWN_FRAME: usize = 26;
/// The direction from a kit to the camera.
const TOWARD_KIT_CAMERA: [f32; 3] = [0.42, 0.25, 0.87];
const KIT_DISTANCE_EXTENTS: f32 = 1.55;
/// Each of a pair stands the first distance from the middle, or the second for these gestures.
const PAIR_OFFSETS_M: [f32; 2] = [0.42, 0.26];
const CLOSE_GESTURES: [&str; 2] = ["hug", "dance_hold"];
/// Who makes the gestures, and who is their partner.
const MODELS: [&str; 2] = ["juno", "dex"];
/// The prop that each gesture is shown with, if it is not a mug.
const GESTURE_PROPS: [(&str, &str); 10] = [
    ("eat", "apple"),
    ("read", "book"),
    ("phone", "phone"),
    ("text", "phone"),
    ("write", "pen"),
    ("pour", "teapot"),
    ("sniff", "flowers"),
    ("take_photo", "camera"),
    ("sweep", "broom"),
    ("throw", "ball"),
];

/// The text of a job that draws a whole shelf, such as `props`, as a contact sheet, or one
/// document, such as `sets/kitchen`, as a picture.
pub fn picture_job(entry: &str) -> Result<String, Error> {
    let (shelf, name) = entry
        .split_once('/')
        .map_or((entry, None), |(shelf, name)| (shelf, Some(name)));
    if !PICTURED_SHELVES.contains(&shelf) {
        let problem = Diagnostic::new(
            Code::UnknownReference,
            "",
            format!("the library has no pictures of `{shelf}`"),
        );
        return Err(problem.with_help(suggest(shelf, PICTURED_SHELVES)).into());
    }
    let names = match name {
        Some(name) => super::text(entry).map(|_| vec![name])?,
        None => reelwright_library::names(shelf),
    };

    let is_wide = shelf == "sets";
    // Brushwork on a bare floor would only distract from what stands on it.
    let plain_style = json!({
        "extends": "library:primetime",
        "paint": {"surfaces": 0, "backdrop": 0},
        "post": {"vignette": 0},
    });
    let mut documents = json!({
        "style": if is_wide { json!("library:primetime") } else { plain_style },
        "sets": [backdrop("plain", Value::Null)],
        "characters": [], "props": [], "fx": [],
    });
    let scenes: Vec<_> = names
        .iter()
        .map(|name| {
            let mut scene = scene_of(shelf, name, &mut documents);
            scene["id"] = json!(name);
            scene["frames"] = json!(SCENE_FRAMES);
            scene["localFrames"] = json!(true);
            scene["shots"][0]["id"] = json!(shelf);
            scene
        })
        .collect();
    documents["timeline"] = json!({"scenes": scenes});
    Ok(json!({
        "kind": if name.is_some() { "stills" } else { "contact_sheet" },
        "frames": format!("{SHOWN_FRAME}-{}x{SCENE_FRAMES}", names.len() * SCENE_FRAMES - 1),
        "output": {"width": if is_wide { 1280 } else { 720 }, "height": 720},
        "documents": documents,
    })
    .to_string())
}

/// A plain floor, with an element on it unless that is null.
fn backdrop(id: &str, element: Value) -> Value {
    let floor = json!({
        "id": "floor", "piece": "prim.box", "positionM": [0, -0.05, 0], "sizeM": [900, 0.1, 900],
        "color": "#ddd5c4"
    });
    let elements: Vec<_> = [floor, element]
        .into_iter()
        .filter(|element| !element.is_null())
        .collect();
    json!({"id": id, "backdrop": {"kind": "color", "color": "#cfdde0"}, "elements": elements})
}

fn include(documents: &mut Value, list: &str, document: Value) {
    if let Some(list) = documents[list]
        .as_array_mut()
        .filter(|list| !list.contains(&document))
    {
        list.push(document);
    }
}

fn shot_of(subjects: Value, size: &str, from_deg: i32, above_deg: i32) -> Value {
    json!([
        {
            "camera": {
                "frame": {
                    "subjects": subjects, "size": size, "fromDeg": from_deg, "aboveDeg": above_deg
                }
            }
        }
    ])
}

/// Adds what the scene needs to `documents`.
fn scene_of(shelf: &str, name: &str, documents: &mut Value) -> Value {
    match shelf {
        "gestures" => return gesture_scene(name, documents),
        "kits" => return kit_scene(name, documents),
        _ => include(documents, shelf, json!(format!("library:{name}"))),
    }
    match shelf {
        "sets" => {
            json!({
                "set": name,
                "shots": [
                    {"camera": {"positionM": [0, 1.7, 4.4], "lookAtM": [0, 1.3, 0], "lensMm": 20}}
                ]
            })
        }
        "characters" => {
            json!({
                "set": "plain", "actors": [{"id": name, "facingDeg": 25}],
                "shots": shot_of(json!([format!("actor:{name}")]), "full", 0, 4)
            })
        }
        "props" => {
            json!({
                "set": "plain", "props": [{"id": name}],
                "shots": shot_of(json!([format!("prop:{name}")]), "close", 55, 25)
            })
        }
        _ => {
            let id = reelwright_spec::load::library_effect(name)
                .map(|effect| format!("fx.{}", effect.id));
            json!({
                "set": "plain",
                "fx": [{"effect": id, "startFrame": SHOWN_FRAME / 2, "positionM": [0, 1, 0]}],
                "shots": [{"camera": {"positionM": [0, 1.8, 7], "lookAtM": [0, 1.6, 0]}}]
            })
        }
    }
}

fn kit_scene(name: &str, documents: &mut Value) -> Value {
    let id = format!("kit.{name}");
    include(
        documents,
        "sets",
        backdrop(&id, json!({"id": "it", "piece": id})),
    );
    let size_m = library_kit(name)
        .map(|kit| kit.size_m.0)
        .unwrap_or_default();
    // The camera backs off until the kit's greatest extent fits the picture.
    let distance_m = KIT_DISTANCE_EXTENTS * size_m.max_element() + size_m.z / 2.0;
    let middle_m = [0.0, size_m.y / 2.0, 0.0];
    let position_m = [0, 1, 2].map(|axis| middle_m[axis] + TOWARD_KIT_CAMERA[axis] * distance_m);
    json!({
        "set": id,
        "shots": [{"camera": {"positionM": position_m, "lookAtM": middle_m, "lensMm": 40}}]
    })
}

fn gesture_scene(name: &str, documents: &mut Value) -> Value {
    let [model, partner] = MODELS;
    let gesture = library_gesture(name);
    let cue = |id: &str, target: Value| {
        json!([
            {
                "id": id, "startFrame": 0, "frames": SCENE_FRAMES, "target": target,
                "allow": ["gesture.out_of_reach"]
            }
        ])
    };
    let mut scene = json!({
        "set": "plain",
        "actors": [{"id": model, "facingDeg": 30, "gestures": cue(name, Value::Null)}]
    });
    let mut subjects = vec![format!("actor:{model}")];
    include(documents, "characters", json!(format!("library:{model}")));

    if let Some(gesture) = gesture.as_ref().filter(|gesture| gesture.is_paired()) {
        include(documents, "characters", json!(format!("library:{partner}")));
        subjects.push(format!("actor:{partner}"));
        let offset_m = PAIR_OFFSETS_M[usize::from(CLOSE_GESTURES.contains(&name))];
        let partners_gesture = gesture.partner_gesture.as_deref().unwrap_or(name);
        scene["actors"] = json!([
            {
                "id": model, "positionM": [-offset_m, 0, 0], "facingDeg": 90,
                "gestures": cue(name, json!(subjects[1]))
            },
            {
                "id": partner, "positionM": [offset_m, 0, 0], "facingDeg": -90,
                "gestures": cue(partners_gesture, json!(subjects[0]))
            },
        ]);
    } else if gesture.is_some_and(|gesture| gesture.uses_prop) {
        let prop = GESTURE_PROPS
            .iter()
            .find(|(gesture, _)| *gesture == name)
            .map_or("mug", |(_, prop)| prop);
        include(documents, "props", json!(format!("library:{prop}")));
        scene["props"] = json!([{"id": prop, "heldBy": model}]);
    }
    scene["shots"] = shot_of(json!(subjects), "full", 0, 4);
    scene
}
