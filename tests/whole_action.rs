//! A scene's default length, its automatic framing and its staging warnings take in all that
//! happens in it: walks after the last line, and elements that scripts move.

use crate::support::{Probe, add_element, inspect, load, load_warned, scene, studio};
use reelwright::Code;
use serde_json::{Value, json};

/// The length of a scene whose one line lasts 10 frames, and whose actor has these positions.
fn default_length_frames(positions_m: Value) -> u32 {
    let line = json!({"id": "bye", "startFrame": 0, "frames": 10, "text": "Bye."});
    let mut job = studio(json!([{"id": "pip", "speech": [line], "positionM": positions_m}]));
    job["documents"]["timeline"]["durationFrames"] = Value::Null;
    load(&job).show().duration_frames
}

#[test]
fn a_scene_with_no_length_lasts_until_its_last_walk_ends() {
    let key = |frame: Value, x_m: f32| json!({"frame": frame, "value": [x_m, 0, 0]});
    let start = key(json!(0), 0.0);

    assert_eq!(
        default_length_frames(json!([start, key(json!(15), 0.3)])),
        22
    );
    assert_eq!(
        default_length_frames(json!([start, key(json!(99), 0.0)])),
        22
    );
    assert_eq!(
        default_length_frames(json!([key(json!(60), 2.0), start])),
        60
    );
    assert_eq!(
        default_length_frames(json!([start, key(json!("bye.end+72"), 2.0)])),
        82
    );
}

/// Adds a wall that is written at one x, and that a script holds at another.
fn add_moved_wall(job: &mut Value, written_x_m: f32, scripted_x_m: f32, z_m: f32) {
    let source = "fn on_update(time, args) { this.positionM[0] = args[0]; }";
    job["documents"]["scripts"] = json!([{"id": "hold", "source": source}]);
    let wall = json!({
        "id": "wall", "piece": "prim.box", "positionM": [written_x_m, 1.5, z_m],
        "sizeM": [1, 3, 0.4], "scripts": [{"name": "hold", "args": [scripted_x_m]}],
    });
    add_element(job, wall);
}

#[test]
fn an_actor_walks_through_an_element_where_its_script_has_put_it() {
    let codes = |written_x_m, scripted_x_m| -> Vec<Code> {
        let walk = json!([{"frame": 0, "value": [-2, 0, 0]}, {"frame": 96, "value": [2, 0, 0]}]);
        let mut job = studio(json!([{"id": "pip", "positionM": walk}]));
        add_moved_wall(&mut job, written_x_m, scripted_x_m, 0.0);
        let warnings = load_warned(&job).warnings();
        warnings.iter().map(|warning| warning.code).collect()
    };

    assert_eq!(codes(9.0, 0.0), [Code::ThroughElement]);
    assert_eq!(codes(0.0, 9.0), []);
}

#[test]
fn a_camera_is_framed_round_an_element_where_its_script_has_put_it() {
    let camera = |written_x_m, scripted_x_m| {
        let mut job = studio(json!([{"id": "pip"}]));
        scene(&mut job)["shots"][0]["camera"] = json!({"frame": {"subjects": ["actor:pip"]}});
        add_moved_wall(&mut job, written_x_m, scripted_x_m, 0.7);
        inspect(&load(&job), 0)["camera"].take()
    };

    assert_eq!(camera(9.0, 0.0), camera(0.0, 0.0));
    assert_ne!(camera(9.0, 0.0), camera(9.0, 9.0));
}
