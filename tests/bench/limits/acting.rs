//! Jobs with many actors, or with long lists of what an actor does.

use super::base::{self, list, place_in_square, with_documents, with_in_scene};
use super::case::{Bound, Case, Target};
use reelwright_spec::limits;
use serde_json::{Value, json};

/// The length of each list of cues, and the frames from one cue to the next.
const CUES: u64 = 20_000;
const CUE_FRAMES: u64 = 4;

const SCENE_FRAMES: u64 = 720;
const LINE_FRAMES: u64 = 60;

/// So many frames of a figure come to a little under [`limits::EXPORT_BYTES`].
const EXPORT_FRAMES: u64 = 13_500;

/// Makes the cue with some index in a list.
type Cue = fn(u64) -> Value;

pub fn cases() -> Vec<Case> {
    let actors = limits::ACTORS as u64;
    let cue_lists: [(&str, &str, Cue); 8] = [
        ("gestures", "gestures", pointing),
        ("lines", "speech", line),
        ("holds", "holds", hold),
        ("floats", "floats", float),
        ("gaits", "gaits", gait),
        ("facings", "facingDeg", facing),
        ("turns", "positionM", zigzag),
        ("mess", "mess", mess),
    ];
    let mut cases = vec![
        Case::new("actors", actors, "actors", |count| crowd(count, "otto")).limit(),
        Case::new("figures", limits::FIGURES as u64, "actors", |count| {
            crowd(count, "figure")
        })
        .limit(),
        Case::new("acting", limits::ACTOR_FRAMES, "frames", acting).limit(),
        Case::new("rigs", limits::RIGS as u64, "rigs", rigs).limit(),
        Case::new(
            "cues-at-once",
            limits::CUES_AT_ONCE,
            "gestures",
            gestures_at_once,
        )
        .limit(),
        Case::new("actions", limits::ACTIONS as u64, "actions", pacing).limit(),
        Case::new("shots", 2000, "shots", shots),
        Case::new("episode-10", 10, "minutes", episode).within(Target::Growth(2.0)),
        Case::new("episode-20", 20, "minutes", episode).within(Target::Growth(2.0)),
        Case::new("export", EXPORT_FRAMES, "frames", export)
            .bounded(Bound::LateLimit)
            .run_as(&["export", "gltf", "--out", "scene.glb"]),
    ];
    for (name, key, cue) in cue_lists {
        cases.push(Case::new(name, CUES, "in a list", move |count| {
            busy_actor(count, key, cue)
        }));
    }
    cases
}

/// A scene of some length, whose actors may be the card `otto` or the 3D `figure`.
fn job_of_actors(actors: Value, frames: u64) -> Value {
    let figure = json!({"id": "figure", "rig": {"template": "biped_3d.v1"}});
    let job = with_documents(base::job(), "characters", json!(["library:otto", figure]));
    with_in_scene(
        with_in_scene(job, "actors", actors),
        "frames",
        frames.into(),
    )
}

/// Every actor is in the picture, and has a line.
fn crowd(count: u64, character: &str) -> Value {
    let actors = list(count, |index| {
        json!({
            "id": format!("a{index}"), "character": character,
            "positionM": place_in_square(index, count),
            "speech": [{"startFrame": index % 24, "frames": 24, "text": "Hooray!"}]
        })
    });
    job_of_actors(actors, 48)
}

/// Actors who walk for the whole of a long scene. One more frame of acting adds an actor.
fn acting(actor_frames: u64) -> Value {
    let frames = actor_frames.min(limits::ACTOR_FRAMES) / 8;
    let actors = list(actor_frames.div_ceil(frames), |index| {
        let path = json!([
            {"frame": 0, "value": [index, 0, 0]},
            {"frame": frames, "value": [index, 0, frames / 24]}
        ]);
        json!({"id": format!("a{index}"), "character": "otto", "positionM": path})
    });
    job_of_actors(actors, frames)
}

/// One actor, who walks to and fro.
fn pacing(count: u64) -> Value {
    let actions = list(
        count,
        |index| json!({"do": "go", "to": [index % 2, 0, 0], "frames": 4 * CUE_FRAMES}),
    );
    job_of_actors(
        json!([{"id": "otto", "actions": actions}]),
        count * 4 * CUE_FRAMES,
    )
}

fn rigs(count: u64) -> Value {
    let rigs = list(
        count,
        |index| json!({"id": format!("r{index}"), "base": "biped_toon.v1"}),
    );
    with_documents(base::job(), "rigs", rigs)
}

fn gestures_at_once(count: u64) -> Value {
    let cues = list(count, |_| pointing(0));
    job_of_actors(json!([{"id": "otto", "gestures": cues}]), CUE_FRAMES)
}

/// One actor, whose list `key` has `count` cues one after another. The actor walks all the while,
/// and points on every cue, so that the list is read on many frames.
fn busy_actor(count: u64, key: &str, cue: Cue) -> Value {
    let frames = count * CUE_FRAMES;
    let mut actor = json!({
        "id": "otto",
        "positionM": [{"frame": 0, "value": [0, 0, 0]}, {"frame": frames, "value": [0, 0, count / 6]}],
        "gestures": list(count, pointing)
    });
    actor[key] = list(count, cue);
    let job = with_documents(
        job_of_actors(json!([actor]), frames),
        "props",
        json!(["library:mug"]),
    );
    with_in_scene(job, "props", json!([{"id": "mug"}]))
}

/// The fields, with the start and the length of the cue at `index`.
fn timed(index: u64, mut fields: Value) -> Value {
    fields["startFrame"] = (index * CUE_FRAMES).into();
    fields["frames"] = (CUE_FRAMES - 1).into();
    fields
}

fn pointing(index: u64) -> Value {
    timed(index, json!({"id": "point", "target": [3, 1, 2]}))
}

fn line(index: u64) -> Value {
    timed(index, json!({"text": "Oh"}))
}

fn hold(index: u64) -> Value {
    timed(
        index,
        json!({"prop": "mug", "allow": ["gesture.out_of_reach"]}),
    )
}

fn float(index: u64) -> Value {
    timed(index, json!({"heightM": 0.2}))
}

fn gait(index: u64) -> Value {
    timed(index, json!({"id": "run"}))
}

fn facing(index: u64) -> Value {
    let value = if index.is_multiple_of(2) {
        json!("camera")
    } else {
        json!(90)
    };
    json!({"frame": index * CUE_FRAMES, "value": value})
}

/// Each leg of the path is a sharp turn, and every third is a jump.
fn zigzag(index: u64) -> Value {
    let ease = if index.is_multiple_of(3) {
        "hold"
    } else {
        "linear"
    };
    json!({"frame": index * CUE_FRAMES, "value": [0.2 * (index % 2) as f64, 0, 0], "ease": ease})
}

fn mess(index: u64) -> Value {
    json!({"frame": index * CUE_FRAMES, "cover": 0.5})
}

/// Actors who speak by turns, with a gesture and an automatically framed shot for each line.
fn conversation(id: &str, actor_count: u64, line_count: u64, line_frames: u64) -> Value {
    let actors = list(actor_count, |actor| {
        let starts = (actor..line_count)
            .step_by(actor_count as usize)
            .map(|line| line * line_frames);
        let line =
            |start| json!({"startFrame": start, "frames": line_frames, "text": "Is it tea?"});
        json!({
            "id": format!("a{actor}"), "character": "otto",
            "positionM": [actor as f64 * 0.8 - 1.2, 0, 1.5],
            "speech": Value::from_iter(starts.clone().map(line)),
            "gestures": Value::from_iter(starts.map(|start| json!({"id": "nod", "startFrame": start})))
        })
    });
    let shots = list(line_count, |line| {
        let framing = json!({"subjects": [format!("actor:a{}", line % actor_count)]});
        json!({"id": format!("s{line}"), "startFrame": line * line_frames, "camera": {"frame": framing}})
    });
    json!({
        "id": id, "set": "watch_room", "localFrames": true, "frames": line_count * line_frames,
        "actors": actors, "shots": shots
    })
}

fn job_of_conversations(scenes: Value) -> Value {
    let mut job = with_documents(base::job(), "characters", json!(["library:otto"]));
    job["documents"]["timeline"]["scenes"] = scenes;
    with_documents(job, "sets", json!(["library:watch_room"]))
}

fn shots(count: u64) -> Value {
    job_of_conversations(json!([conversation("talk", 2, count, CUE_FRAMES)]))
}

/// Scenes of half a minute, with four actors in each.
fn episode(minutes: u64) -> Value {
    let scene = |index| {
        conversation(
            &format!("s{index}"),
            4,
            SCENE_FRAMES / LINE_FRAMES,
            LINE_FRAMES,
        )
    };
    job_of_conversations(list(2 * minutes, scene))
}

/// A figure's face is exported anew for each of its shapes.
fn export(frames: u64) -> Value {
    const EMOTIONS: [&str; 3] = ["laughing", "afraid", "angry"];
    let key = |index: u64| {
        let intensity = 0.3 + 0.7 * (index as f64 * std::f64::consts::SQRT_2).fract();
        json!({"frame": 4 * index, "value": EMOTIONS[index as usize % 3], "intensity": intensity})
    };
    job_of_actors(
        json!([{"id": "figure", "expression": list(frames / 4, key)}]),
        frames,
    )
}
