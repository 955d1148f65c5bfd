//! Scripts that move, change and add the elements of a set: the built-in ones, a job's own, which
//! are written in Rhai, and those that a Rust program registers.
//!
//! There are 24 frames to the second.

use crate::desk::{Desk, hashes};
use crate::support::{
    Probe, actor, add_element, draw, errors_in, inspect, load, load_warned, scene, show, studio,
};
use glam::{Vec3, vec3};
use image::RgbaImage;
use reelwright::script::{Additions, Entity, Outcome, Registry, Script, Tick};
use reelwright::{Backend, Code, Job, Overrides, RunOptions, Severity};
use reelwright_draw::{Pass, Practical};
use reelwright_player::Player;
use serde_json::{Value, json};

/// A job with a red box, called `it`, that is at `[0, 1, 0]` and has these scripts.
fn with_scripts(scripts: Value) -> Value {
    let red_box = json!({
        "id": "it", "piece": "prim.box", "positionM": [0, 1, 0], "sizeM": [0.4, 0.4, 0.4],
        "color": "#f00", "scripts": scripts,
    });
    let mut job = studio(json!([]));
    add_element(&mut job, red_box);
    job
}

/// A job whose box runs this Rhai source, under the name `own`.
fn with_source(source: &str, args: Value) -> Value {
    let mut job = with_scripts(json!([{"name": "own", "args": args}]));
    job["documents"]["scripts"] = json!([{"id": "own", "source": source}]);
    job
}

/// The elements that `inspect` reports.
fn elements(player: &Player, frame: u32) -> Vec<Value> {
    inspect(player, frame)["elements"]
        .as_array()
        .unwrap()
        .clone()
}

/// An element's `positionM`, or the direction of its `front` or its `up`.
fn vector_of(player: &Player, frame: u32, id: &str, field: &str) -> Vec3 {
    let elements = elements(player, frame);
    let element = elements.iter().find(|element| element["id"] == id).unwrap();
    serde_json::from_value(element[field].clone()).unwrap()
}

fn first_lamp(player: &Player, frame: u32) -> Practical {
    for pass in player.evaluate(frame).unwrap().passes {
        if let Pass::View { view, .. } = pass {
            return view.lights.practicals[0];
        }
    }
    panic!("the frame has no view")
}

fn count_differing(first: &RgbaImage, second: &RgbaImage) -> usize {
    let pairs = first.pixels().zip(second.pixels());
    pairs.filter(|(first, second)| first != second).count()
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(
        found.abs_diff_eq(expected, 1e-3),
        "{found} is not {expected}"
    );
}

#[test]
fn each_built_in_motion_is_where_its_formula_says_after_a_second() {
    let path = json!([[0, 0, 0], [2, 0, 0], [2, 0, 2]]);
    let point = json!([-3, 5, 0]);
    let to_camera = vec3(0.0, 0.5, 5.0).normalize();

    for (name, args, field, expected) in [
        ("rotate", json!([90]), "front", Vec3::X),
        ("rotate", json!([90, "z"]), "up", Vec3::NEG_X),
        ("bob", json!([0.5, 0.25]), "positionM", vec3(0.0, 1.5, 0.0)),
        ("orbit", json!([2, 90]), "positionM", vec3(2.0, 1.0, 0.0)),
        ("swing", json!([90, 0.25, "x"]), "up", Vec3::Z),
        ("look_at", json!([point]), "front", vec3(-0.6, 0.8, 0.0)),
        ("look_at", json!([point, false]), "front", Vec3::NEG_X),
        ("look_at", json!(["camera"]), "front", to_camera),
        (
            "follow_path",
            json!([path, 3]),
            "positionM",
            vec3(2.0, 0.0, 1.0),
        ),
        ("follow_path", json!([path, 1]), "front", Vec3::X),
        (
            "follow_path",
            json!([path, 9, false]),
            "positionM",
            vec3(2.0, 0.0, 2.0),
        ),
    ] {
        let player = load(&with_scripts(json!([{"name": name, "args": args}])));

        assert_near(vector_of(&player, 24, "it", field), expected);
    }
}

#[test]
fn scripts_act_in_turn_on_what_the_tracks_give_and_may_watch_one_another() {
    let mut job = with_scripts(json!([
        {"name": "bob", "args": [0.5, 0.25]},
        {"name": "look_at", "args": ["element:eye"]},
    ]));
    scene(&mut job)["elements"] = json!({"it": {"positionM": [3, 3.3, 0]}});
    let base = json!({"id": "base", "piece": "prim.box", "yawDeg": 70});
    let eye = json!({
        "id": "eye", "piece": "prim.box", "sizeM": [0, 0, 0], "parent": "base",
        "scripts": [{"name": "look_at", "args": ["element:it"]}],
    });
    add_element(&mut job, base);
    add_element(&mut job, eye);

    let player = load(&job);

    assert_near(
        vector_of(&player, 24, "it", "positionM"),
        vec3(3.0, 3.8, 0.0),
    );
    // The eye looks at the top of the box, which is a little higher when the box is tilted.
    let gaze = vector_of(&player, 24, "eye", "front");
    assert!(gaze.abs_diff_eq(vec3(0.6, 0.8, 0.0), 0.02), "{gaze}");
}

/// The positions of some of the fifty scattered motes.
fn motes_m(player: &Player) -> Vec<Vec3> {
    (0..50)
        .step_by(7)
        .map(|index| vector_of(player, 0, &format!("mote.{index}"), "positionM"))
        .collect()
}

#[test]
fn generators_add_elements_that_have_scripts_and_can_be_named() {
    let arm = json!({
        "id": "arm", "piece": "prim.box", "scripts": [{"name": "rotate", "args": [0]}],
    });
    let post = json!({
        "id": "post", "piece": "prim.box",
        "scripts": [{"name": "ring", "args": [4, 1], "element": arm}],
    });
    let mote = json!({
        "id": "mote", "piece": "prim.box", "sizeM": [0.1, 0.1, 0.1],
        "scripts": [{"name": "bob", "args": [0, 1]}],
    });
    let mut job = studio(json!([{"id": "plain", "look": "element:post.2.arm.1"}]));
    job["documents"]["sets"][0]["scripts"] = json!([
        {"name": "grid", "args": [3, 2, 10], "element": post},
        {"name": "scatter", "args": [50, 4, 2, 1], "staggerSec": 1, "element": mote},
    ]);

    let player = load(&job);

    assert_eq!(elements(&player, 0).len(), 6 + 6 * 4 + 50);
    assert_near(
        vector_of(&player, 0, "post.2.arm.1", "positionM"),
        vec3(11.0, 0.0, -5.0),
    );
    assert_near(vector_of(&player, 0, "post.2.arm.1", "front"), Vec3::X);
    assert_near(actor(&player, 0, 0).0.look_target_m, vec3(11.0, 0.5, -5.0));

    let scattered_m = motes_m(&player);
    for mote_m in &scattered_m {
        let from_middle_m = (mote_m - Vec3::Y / 2.0).abs();
        assert!(from_middle_m.cmple(vec3(2.0, 0.5, 1.0)).all(), "{mote_m}");
    }

    // The timeline's seed alone decides where they fall.
    assert_eq!(motes_m(&load(&job)), scattered_m);
    job["documents"]["timeline"]["seed"] = json!(5);
    assert_ne!(motes_m(&load(&job)), scattered_m);
}

/// A job whose box has these scripts, carries a lamp, a glow and a stain, and is watched.
fn with_attachments(scripts: Value) -> Value {
    let lamp = json!({"positionM": [0, 0, 0.5], "parent": "it", "radiusM": 2});
    let mut job = with_scripts(scripts);
    job["documents"]["sets"][0]["lighting"] = json!([{"id": "lit", "practicals": [lamp]}]);
    job["documents"]["fx"] =
        json!([{"id": "halo", "loop": true, "emitters": [{"kind": "glow", "sizeM": 0.3}]}]);

    let scene = scene(&mut job);
    scene["fx"] = json!([{"effect": "fx.halo", "parent": "it", "positionM": [0, 0.5, 0]}]);
    scene["damage"] = json!([{"kind": "stain", "element": "it", "sizeM": 0.3, "spotM": [0, 0]}]);
    scene["actors"] = json!([{"id": "plain", "positionM": [-1.5, 0, 0], "look": "element:it"}]);
    job
}

#[test]
fn a_scripted_element_takes_its_shadow_marks_lamps_effects_and_watchers_with_it() {
    let scripted = with_attachments(json!([{"name": "orbit", "args": [1, 90]}]));
    let unmoved = with_attachments(json!([]));
    let mut moved_by_track = unmoved.clone();
    scene(&mut moved_by_track)["elements"] = json!({"it": {"positionM": [1, 1, 0]}});

    let player = load(&scripted);
    assert_near(first_lamp(&player, 24).position_m, vec3(1.0, 1.0, 0.5));
    assert_near(actor(&player, 0, 24).0.look_target_m, vec3(1.0, 1.2, 0.0));

    let expected = draw(&moved_by_track, 24);
    assert!(count_differing(&draw(&scripted, 24), &expected) < 20);
    assert!(count_differing(&draw(&unmoved, 24), &expected) > 2000);
}

#[test]
fn flicker_dims_an_element_and_its_lamp() {
    let mut job = with_scripts(json!([{"name": "flicker", "args": [0.6]}]));
    job["documents"]["sets"][0]["lighting"] =
        json!([{"id": "lit", "practicals": [{"positionM": [0, 0, 0], "parent": "it"}]}]);
    let player = load(&job);

    let mut levels: Vec<_> = (0..48)
        .map(|frame| (first_lamp(&player, frame).color.x, frame))
        .collect();
    levels.sort_by(|(first, _), (second, _)| first.total_cmp(second));
    let (dimmest, dimmest_frame) = levels[0];
    let (brightest, brightest_frame) = levels[47];

    assert!(dimmest >= 0.4 && brightest <= 1.0, "{levels:?}");
    assert!(brightest - dimmest > 0.3, "{levels:?}");
    let red_of_box = |frame| draw(&job, frame)[(320, 180)][0];
    assert!(red_of_box(dimmest_frame) + 20 < red_of_box(brightest_frame));
}

#[test]
fn the_lighthouses_beam_turns_with_its_lens() {
    let turning = show("lighthouse");
    let set_text = reelwright_library::text("sets", "lighthouse").unwrap();
    let mut set: Value = serde_json::from_str(set_text).unwrap();
    for element in set["elements"].as_array_mut().unwrap() {
        element["scripts"] = json!([]);
    }
    let mut stopped = turning.clone();
    stopped["documents"]["sets"][0] = set;

    assert_near(vector_of(&load(&turning), 60, "lens", "front"), Vec3::X);
    assert!(count_differing(&draw(&stopped, 24), &draw(&turning, 24)) > 2000);
}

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

    let player = load(&with_source(source, json!(["camera"])));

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

#[test]
fn a_script_reaches_nothing_outside_and_is_stopped_with_its_line() {
    let copies_for_ever = "let list = []; list.pad(4000, [1]); loop { let copy = list; }";
    for (statement, line, words) in [
        ("loop { }", 2, "endless loop"),
        (copies_for_ever, 2, "endless loop"),
        ("let text = `a`; loop { text += text; }", 2, "too large"),
        ("let list = [1]; loop { list += list; }", 2, "too large"),
        ("deeper(0);", 3, "tack overflow"),
        ("timestamp();", 2, "not found"),
        ("sleep(9);", 2, "not found"),
        ("rand();", 2, "not found"),
        ("open_file(`Cargo.toml`);", 2, "not found"),
        ("import `other` as other;", 2, "import"),
        ("eval(`1`);", 2, "eval"),
        ("let a = 2.0 ** 0.5;", 2, "pow(a, b)"),
        ("this.yaw = this.yaw + 1;", 2, "yaw"),
        ("add(#{});", 2, "only `on_scene_load`"),
        ("let = 3;", 2, "variable"),
    ] {
        // The statement is on line 2, and the function that calls itself is on line 3.
        let recursion = "fn deeper(n) { deeper(n + 1) }";
        let source = format!("fn on_update(time, args) {{\n{statement}\n}} {recursion}");

        let errors = errors_in(&with_source(&source, json!([])));

        let [error] = &errors[..] else {
            panic!("{statement}: {errors:?}")
        };
        assert!(
            error.message.starts_with(&format!("line {line} ")),
            "{statement}: {error:?}"
        );
        assert!(error.message.contains(words), "{statement}: {error:?}");
        assert_eq!(error.code, Code::Script);
        assert_eq!(error.path, "/documents/scripts/0/source");
    }
}

/// Checks that a job has just one error, whose path ends with `place`, and which has `words` in it
/// when it is printed.
#[track_caller]
fn assert_refused(job: &Value, place: &str, words: &str) {
    let errors = errors_in(job);

    let [error] = &errors[..] else {
        panic!("{words}: {errors:?}")
    };
    assert!(error.path.ends_with(place), "{error:?}");
    let printed = error.render(Severity::Error, false);
    assert!(printed.contains(words), "{words}: {error:?}");
}

#[test]
fn mistakes_are_named_where_they_are_written() {
    let job = with_scripts(json!([{"name": "rotat"}]));
    assert_refused(&job, "scripts/0/name", "`rotate`");

    let job = with_scripts(json!([{"name": "bob", "args": [1, "fast"]}]));
    assert_refused(&job, "scripts/0/args", "argument 2, `hz`");

    let job = with_scripts(json!([{"name": "bob", "args": [1, 2, 3]}]));
    assert_refused(&job, "scripts/0/args", "[heightM, hz]");

    let job = with_scripts(json!([{"name": "look_at", "args": ["actor:nobody"]}]));
    assert_refused(&job, "scripts/0", "no `actor:nobody`");

    let job = with_scripts(json!([{"name": "grid", "args": [100000, 100000]}]));
    assert_refused(&job, "scripts/0", "limit of 50000");

    let no_profile = json!({"id": "a", "piece": "prim.extrude"});
    let job = with_scripts(json!([{"name": "grid", "element": no_profile}]));
    assert_refused(&job, "scripts/0/element", "params.profile");

    // A set has nothing to rotate.
    let mut job = with_scripts(json!([]));
    job["documents"]["sets"][0]["scripts"] = json!([{"name": "rotate"}]);
    assert_eq!(load_warned(&job).warnings()[0].code, Code::NoEffect);
}

#[test]
fn mistakes_in_a_jobs_own_script_are_named_where_they_are_written() {
    let running = |source: &str| with_source(source, json!([]));

    let job = running("fn on_updat(time, args) {}");
    assert_refused(&job, "source", "`on_update`");

    let job = running("fn on_update(time) {}");
    assert_refused(&job, "source", "on_update(time, args)");

    let job = running("fn on_update(time, args) { this.yawDeg = sqrt(-1); }");
    assert_refused(&job, "scripts/0", "no number");

    let job = running("fn on_update(time, args) { this.positionM[0] = 1e30; }");
    assert_refused(&job, "scripts/0", "`positionM`");

    let job = running("fn on_scene_load(args) { add(#{id: `a`, piece: `prim.bx`}); }");
    assert_refused(&job, "scripts/0", "`prim.box`");

    let job = running("fn on_scene_load(args) { add(#{id: `it`, piece: `prim.box`}); }");
    assert_refused(&job, "scripts/0", "already has");

    let adds_itself = "fn on_scene_load(args) { \
        add(#{id: `a${random(0)}`, piece: `prim.box`, scripts: [#{name: `own`}]}); }";
    assert_refused(&running(adds_itself), "scripts/0", "times over");
}

#[test]
fn a_fault_on_a_frame_that_loading_did_not_try_exits_2_with_the_files_line() {
    // The scene is too long for loading to try every frame.
    let mut job = with_scripts(json!([{"name": "own"}]));
    job["documents"]["scripts"] = json!([{"id": "own", "file": "own.rhai"}]);
    job["documents"]["timeline"]["durationFrames"] = json!(40_000);
    let hangs_on_frame_25 =
        "fn on_update(time, args) {\n    while to_int(round(time * 24)) == 25 { }\n}\n";
    let desk = Desk::with(&job);
    desk.write("own.rhai", hangs_on_frame_25);

    let sound_frame = desk.result("render job.json --frames 24 --backend cpu");
    let failed = desk.shell("\"$0\" render job.json --frames 25 --backend cpu; echo $?");

    assert_eq!(failed.out, "2\n", "{}", failed.err);
    assert!(failed.err.contains("own.rhai:2"), "{}", failed.err);
    assert!(failed.err.contains("endless loop"), "{}", failed.err);

    // The script's file counts toward the job's hash.
    desk.write("own.rhai", "fn on_update(time, args) { this.yawDeg = 30; }");
    let mended = desk.result("render job.json --frames 25 --backend cpu");
    assert_ne!(mended.job_sha256, sound_frame.job_sha256);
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
    let desk = Desk::with(&with_scripts(json!([{"name": "lift"}])));
    let mut overrides = Overrides::default();
    overrides.frames = Some("0".parse().unwrap());
    overrides.backend = Some(Backend::Cpu);
    let render_with_share = |share: f32| {
        let mut scripts = Registry::default();
        scripts.register("lift", move |_| Ok(Lift { share }));
        let job = Job::load_with_scripts(desk.path("job.json"), &overrides, &scripts).unwrap();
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
