//! A job's own scripts, which are written in Rhai, and those that a Rust program registers.
//!
//! A script is a set of *hooks*: functions that are called when its element is made, when its scene
//! is loaded, on each frame, and when the element's life ends. There are 24 frames to the second.

use super::jobs::{assert_near, elements, vector_of, with_scripts, with_source};
use crate::support::{load, load_warned, show};
use crate::work_folder::{WorkFolder, hashes};
use glam::{Vec3, vec3};
use reelwright::script::{Additions, Entity, Outcome, Registry, Script, Tick};
use reelwright::{Backend, Job, Overrides, RunOptions};
use reelwright_player::Player;
use serde_json::{Value, json};

fn visible_ids(player: &Player, frame: u32) -> Value {
    elements(player, frame)
        .iter()
        .filter(|element| element["visible"] == true)
        .map(|element| element["id"].clone())
        .collect()
}

#[test]
fn a_jobs_own_script_has_all_four_hooks() {
    let source = "
        const RISE = 2;
        fn on_create(args) {
            this.positionM[0] = args[0];
            this.bornSec = 1;
            this.lifeSec = 2;
        }
        fn on_scene_load(args) {
            add(#{
                id: `hat`, piece: `prim.box`, positionM: [0, 1, 0],
                scripts: [#{name: `rotate`, args: [90]}]
            });
        }
        fn on_update(time, args) {
            this.positionM[1] += RISE * time * sin(PI() / 2);
        }
        fn on_destroy(args) {
            add(#{
                id: `${this.id}.ash`, piece: `prim.box`, positionM: this.positionM, lifeSec: 0.5
            });
        }";

    let player = load(&with_source(source, json!([4])));

    assert_eq!(visible_ids(&player, 23), json!([]));
    assert_eq!(visible_ids(&player, 24), json!(["hat", "it"]));
    assert_eq!(visible_ids(&player, 71), json!(["hat", "it"]));
    assert_eq!(visible_ids(&player, 72), json!(["it.ash"]));
    assert_eq!(visible_ids(&player, 84), json!([]));
    assert_near(
        vector_of(&player, 48, "hat", "positionM"),
        vec3(4.0, 4.0, 0.0),
    );
    assert_near(vector_of(&player, 48, "hat", "front"), Vec3::X);
    assert_near(
        vector_of(&player, 72, "it.ash", "positionM"),
        vec3(4.0, 5.0, 0.0),
    );
}

#[test]
fn a_target_among_a_scripts_arguments_arrives_as_its_position() {
    let source = "fn on_update(time, args) { this.positionM = args[0]; }";

    let player = load_warned(&with_source(source, json!(["camera"])));

    assert_near(
        vector_of(&player, 0, "it", "positionM"),
        vec3(0.0, 1.5, 5.0),
    );
}

#[test]
fn a_late_frame_alone_is_that_frame_in_sequence() {
    let tries_to_keep_state = "
        let calls = 0;
        fn on_update(time, args) {
            calls += 1;
            this.yawDeg += 10 * calls + 50 * noise(time) + random(3);
        }";
    let own = with_source(tries_to_keep_state, json!([]));

    for job in [own, show("fireworks"), show("carousel")] {
        let in_sequence = load(&job);
        for frame in 30..40 {
            in_sequence.evaluate(frame).unwrap();
        }

        let alone = load(&job).evaluate(40).unwrap();

        assert_eq!(in_sequence.evaluate(40).unwrap().digest(), alone.digest());
    }
}

/// A script in Rust. It adds a ball, and lifts its own element to a share of the camera's height.
struct Lift {
    share: f32,
}

impl Script for Lift {
    fn on_scene_load(&self, additions: &mut Additions) -> Outcome {
        additions.add(r#"{"id": "added", "piece": "prim.sphere", "scripts": [{"name": "bob"}]}"#)
    }

    fn on_update(&self, entity: &mut Entity, tick: &Tick) -> Outcome {
        entity.position_m[1] = self.share * tick.target_m("camera")?[1];
        Ok(())
    }
}

#[test]
fn a_program_can_register_scripts_and_changing_one_redraws_its_frames() {
    let folder = WorkFolder::with(&with_scripts(json!([{"name": "lift"}])));
    let mut overrides = Overrides::default();
    overrides.frames = Some("0".parse().unwrap());
    overrides.backend = Some(Backend::Cpu);
    let render_with_share = |share: f32| {
        let mut scripts = Registry::default();
        scripts.register("lift", move |_| Ok(Lift { share }));
        let job = Job::load_with_scripts(folder.path("job.json"), &overrides, &scripts).unwrap();
        assert!(job.inspect(0).unwrap().contains("added"));
        job.run(&RunOptions::default()).unwrap()
    };

    let first = render_with_share(1.0);
    let repeated = render_with_share(1.0);
    let changed = render_with_share(0.5);

    assert!(!first.outputs[0].reused);
    assert!(repeated.outputs[0].reused);
    assert!(!changed.outputs[0].reused);
    assert_ne!(hashes(&first), hashes(&changed));
}
