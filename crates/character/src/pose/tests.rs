//! Checks that every setting in a rig's `motion` reaches the pose.

use crate::acting::Acting;
use crate::figure::Figure;
use crate::footwork::{Journey, Waypoint};
use crate::pose::Pose;
use crate::state::{ActorState, GAITS, GestureState, HoldState};
use glam::Vec3;
use reelwright_spec::doc::{Gait, Hand, Posture, Rig};
use reelwright_spec::load::library_gesture;
use serde_json::{Value, json};
use std::sync::Arc;

/// Stepping, at several moments of a journey that turns on the spot and then speeds up.
fn stepping_states(figure: &Figure, gait: Option<Gait>, posture: Posture) -> Vec<ActorState> {
    let waypoint = |frame: u32| {
        let travel_sec = frame.saturating_sub(12) as f32 / 12.0;
        Waypoint {
            floor_offset_m: 0.0,
            position_m: Vec3::Z * 0.1 * travel_sec * travel_sec * travel_sec,
            facing_deg: 25.0 * frame.min(12) as f32,
            gait,
            crouched: posture == Posture::Crouch,
            mood: Default::default(),
        }
    };
    let path: Vec<_> = (0..60).map(waypoint).collect();
    let journey = Journey::plan(figure, &path, 12.0);

    let state_at = |frame: u32| {
        let footing = journey.at(frame).unwrap();
        ActorState {
            position_m: path[frame as usize].position_m,
            posture_a: posture,
            gait_phase: footing.cycles,
            gait_weights: footing.weights,
            feet: Some(footing.feet),
            ..ActorState::at_rest()
        }
    };
    (30..58).step_by(3).map(state_at).collect()
}

/// Looking at a point while idling, speaking and floating.
fn looking_state(target_m: Vec3) -> ActorState {
    ActorState {
        time_sec: 20.9,
        look_target_m: target_m,
        look_weight: 1.0,
        look_head_share: 1.0,
        look_body_share: 1.0,
        gaze_target_m: -target_m,
        gaze_weight: 0.5,
        breath_phase: 0.2,
        breath_amplitude: 1.0,
        speaking_intensity: 1.0,
        float_weight: 0.5,
        acting: Acting {
            amount: 1.0,
            accent: 1.0,
            stopping: 1.0,
            ..Acting::default()
        },
        ..ActorState::at_rest()
    }
}

/// Reaching for a far point with a gesture.
fn gesturing_state(phase: f32) -> ActorState {
    let keys = json!([{"at": 0, "hand": {"from": "target"}}]);
    let gesture = json!({"id": "touch", "durationSec": 4, "keys": keys});
    let touch = GestureState {
        target_m: Vec3::new(0.0, 0.3, 2.0),
        has_target: true,
        ..GestureState::untargeted(Arc::new(serde_json::from_value(gesture).unwrap()), phase)
    };
    let shrug = GestureState::untargeted(library_gesture("shrug").unwrap().into(), phase);
    ActorState {
        gestures: vec![shrug, touch],
        acting: Acting::feeling(Default::default()),
        ..ActorState::at_rest()
    }
}

/// Putting a prop down far off, and below the floor.
fn stooping_state() -> ActorState {
    let hold = HoldState {
        prop: "mug".into(),
        hand: Hand::Left,
        carried: true,
        spot_m: Vec3::new(0.0, -1.0, 2.0),
        reach: 0.9,
        half_width_m: 0.05,
        grip_height_m: 0.07,
    };
    ActorState {
        holds: vec![hold],
        ..ActorState::at_rest()
    }
}

/// The joints and the faces of poses that between them use all of a rig's motion.
fn sample_poses(rig: Rig) -> Vec<Vec3> {
    let character = json!({"id": "restless", "persona": {"fidget": 1}});
    let figure = Figure::new(&serde_json::from_value(character).unwrap(), Arc::new(rig));

    let mut states = vec![stooping_state()];
    states.extend([0.02, 0.08, 0.5, 0.95].map(gesturing_state));
    states.extend([Vec3::new(1.0, 1.8, 2.0), Vec3::new(1.0, 9.0, -1.0)].map(looking_state));
    states.extend(stepping_states(&figure, None, Posture::Stand));
    states.extend(stepping_states(&figure, None, Posture::Crouch));
    for gait in GAITS {
        states.extend(stepping_states(&figure, Some(gait), Posture::Stand));
    }
    for &posture_a in figure.rig.motion.postures.keys() {
        states.push(ActorState {
            posture_a,
            ..ActorState::at_rest()
        });
    }

    let mut values = Vec::new();
    for state in &states {
        let pose = Pose::solve(&figure, state);
        let scalars = Vec3::new(pose.face.expression.brow_lift, pose.trunk.breath, 0.0);
        values.extend([scalars, pose.face.gaze, pose.trail_m, pose.eye_m()]);
        values.extend(pose.extremities_m());
        values.extend(pose.arms.map(|arm| arm.hand.z_axis));
    }
    values
}

/// Adds the JSON Pointer of each number, and of each list of numbers, that is inside `value`.
fn find_numbers(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::Number(_) | Value::Array(_) => found.push(pointer),
        Value::Object(members) => {
            for (key, member) in members {
                find_numbers(member, format!("{pointer}/{key}"), found);
            }
        }
        _ => {}
    }
}

fn change(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                change(item);
            }
        }
        number => *number = json!(number.as_f64().unwrap() * 0.7 + 0.01),
    }
}

#[test]
fn every_number_in_a_rigs_motion_changes_some_pose() {
    let rig = Rig::library(Rig::DEFAULT_ID).unwrap();
    let motion = serde_json::to_value(&rig.motion).unwrap();
    let unchanged = sample_poses(rig.clone());
    let mut pointers = Vec::new();
    find_numbers(&motion, String::new(), &mut pointers);

    pointers.retain(|pointer| {
        let mut changed = motion.clone();
        change(changed.pointer_mut(pointer).unwrap());
        let motion = serde_json::from_value(changed).unwrap();
        unchanged
            == sample_poses(Rig {
                motion,
                ..rig.clone()
            })
    });
    assert_eq!(pointers, [""; 0]);
}
