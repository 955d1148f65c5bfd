//! Actors belong to the set: its shadows and each other's fall on them, and their arms go round one
//! another.

use crate::support::{
    CPU, WGPU, actor, add_element, aim, draw_on, in_world, load, pixel_at, scene, studio,
};
use glam::Vec3;
use reelwright_render::Renderer;
use serde_json::{Value, json};

const RED: &str = "#d02020";
const BLUE: &str = "#2020d0";

/// A job on a bare floor, lit from the front and 20° up, with `red` and `blue` to cast.
fn lit_from_the_front(rig: &str, actors: Value) -> Value {
    let dressed = |id: &str, color: &str| {
        json!({"id": id, "rig": {"template": rig}, "costume": [
            {"kind": "trousers", "color": color},
            {"kind": "sweater", "color": color, "trim": color},
            {"kind": "gloves", "color": color},
        ]})
    };
    let mut job = studio(actors);
    let documents = &mut job["documents"];
    documents["characters"] = json!([dressed("red", RED), dressed("blue", BLUE)]);
    documents["style"] = json!({"post": {"grain": 0, "vignette": 0}});
    documents["sets"][0]["lighting"] =
        json!([{"id": "day", "key": {"direction": [0.5, -0.34, -0.8]}}]);
    aim(&mut job, [0.0, 1.0, 8.0], [0.0, 1.0, 0.0], 70.0);
    job
}

fn color_at(renderer: &Renderer, job: &Value, point_m: Vec3) -> [i32; 4] {
    let frame = load(job).evaluate(30).unwrap();
    pixel_at(&draw_on(renderer, &frame), &frame, point_m)
}

#[test]
fn a_wall_shades_an_actor_up_to_the_height_of_its_shadow() {
    for rig in ["biped_toon.v1", "biped_3d.v1"] {
        let open = lit_from_the_front(rig, json!([{"id": "red", "acting": 0}]));
        // The wall is out of the line of sight. Its top throws a shadow 0.95 m up the actor.
        let mut walled = open.clone();
        let wall = json!({"id": "wall", "piece": "prim.box", "positionM": [-1.25, 0.9, 2], "sizeM": [1.2, 1.8, 0.05]});
        add_element(&mut walled, wall);

        for renderer in [&*CPU, &*WGPU] {
            let darkening = |point_m| {
                color_at(renderer, &open, point_m)[0] - color_at(renderer, &walled, point_m)[0]
            };
            assert!(darkening(Vec3::new(-0.11, 0.6, 0.0)) > 15, "{rig}");
            assert_eq!(darkening(Vec3::new(-0.09, 1.12, 0.0)), 0, "{rig}");
        }
    }
}

#[test]
fn one_actor_shades_another() {
    for rig in ["biped_toon.v1", "biped_3d.v1"] {
        let alone = lit_from_the_front(rig, json!([{"id": "red", "acting": 0}]));
        let mut joined = alone.clone();
        let other = json!({"id": "blue", "acting": 0, "positionM": [-0.65, 0, 0.95]});
        scene(&mut joined)["actors"]
            .as_array_mut()
            .unwrap()
            .push(other);

        let thigh_m = Vec3::new(-0.11, 0.6, 0.0);
        assert!(
            color_at(&CPU, &alone, thigh_m)[0] - color_at(&CPU, &joined, thigh_m)[0] > 15,
            "{rig}"
        );
    }
}

#[test]
fn in_a_hug_each_card_has_an_arm_over_the_other_whichever_is_nearer() {
    for nearer_m in [-0.03, 0.03] {
        let hugging = |id: &str, other: &str, sign: f32| {
            let hug = json!({"id": "hug", "startFrame": 0, "target": format!("actor:{other}")});
            json!({
                "id": id, "positionM": [0.2 * sign, 0, nearer_m * sign], "facingDeg": -90.0 * sign,
                "gestures": [hug],
            })
        };
        let actors = json!([hugging("red", "blue", -1.0), hugging("blue", "red", 1.0)]);
        let job = lit_from_the_front("biped_toon.v1", actors);
        let player = load(&job);

        let [red_hand, blue_hand] = [0, 1].map(|index| {
            let (state, pose) = actor(&player, index, 30);
            let palms_m = pose.palms_m().map(|palm_m| in_world(&state, palm_m));
            let near_m = if palms_m[0].z > palms_m[1].z {
                palms_m[0]
            } else {
                palms_m[1]
            };
            color_at(&CPU, &job, near_m)
        });
        assert!(
            red_hand[0] > red_hand[2] && blue_hand[2] > blue_hand[0],
            "{red_hand:?} {blue_hand:?}"
        );
    }
}
