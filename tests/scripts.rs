//! Script components: the built-in ones, a job's own and a program's.

use crate::desk::{Desk, hashes};
use crate::support::*;
use glam::{Vec3, vec3};
use reelwright::script::{Additions, Entity, Outcome, Registry, Script, Tick};
use reelwright::{Code, Job, Overrides, RunOptions};
use reelwright_draw::{Pass, View};
use reelwright_player::Player;
use serde_json::{Value, json};

/// A box called `it` at `[0, 1, 0]`, with these scripts.
fn with(scripts: Value) -> Value {
    let mut job = studio(json!([]));
    add_element(
        &mut job,
        json!({"id": "it", "piece": "prim.box", "positionM": [0, 1, 0], "sizeM": [0.4, 0.4, 0.4], "color": "#f00", "scripts": scripts}),
    );
    job
}

fn running(source: &str, args: Value) -> Value {
    let mut job = with(json!([{"name": "own", "args": args}]));
    job["documents"]["scripts"] = json!([{"id": "own", "source": source}]);
    job
}

fn elements(player: &Player, frame: u32) -> Vec<Value> {
    inspect(player, frame)["elements"]
        .as_array()
        .unwrap()
        .clone()
}

fn vector(player: &Player, frame: u32, id: &str, key: &str) -> Vec3 {
    serde_json::from_value(
        elements(player, frame)
            .iter()
            .find(|element| element["id"] == id)
            .unwrap()[key]
            .clone(),
    )
    .unwrap()
}

fn view(player: &Player, frame: u32) -> View {
    let passes = player.evaluate(frame).unwrap().passes;
    passes
        .into_iter()
        .find_map(|pass| {
            if let Pass::View { view, .. } = pass {
                Some(view)
            } else {
                None
            }
        })
        .unwrap()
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
    for (name, args, key, expected) in [
        ("rotate", json!([90]), "front", Vec3::X),
        ("rotate", json!([90, "z"]), "up", Vec3::NEG_X),
        ("bob", json!([0.5, 0.25]), "positionM", vec3(0.0, 1.5, 0.0)),
        ("orbit", json!([2, 90]), "positionM", vec3(2.0, 1.0, 0.0)),
        ("swing", json!([90, 0.25, "x"]), "up", Vec3::Z),
        (
            "look_at",
            json!([[-3, 5, 0]]),
            "front",
            vec3(-0.6, 0.8, 0.0),
        ),
        ("look_at", json!([[-3, 5, 0], false]), "front", Vec3::NEG_X),
        (
            "look_at",
            json!(["camera"]),
            "front",
            vec3(0.0, 0.5, 5.0).normalize(),
        ),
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
        assert_near(
            vector(
                &load(&with(json!([{"name": name, "args": args}]))),
                24,
                "it",
                key,
            ),
            expected,
        );
    }
}

#[test]
fn scripts_act_in_turn_on_what_the_tracks_give_and_may_watch_one_another() {
    let mut job = with(
        json!([{"name": "bob", "args": [0.5, 0.25]}, {"name": "look_at", "args": ["element:eye"]}]),
    );
    scene(&mut job)["elements"] = json!({"it": {"positionM": [3, 3.3, 0]}});
    add_element(
        &mut job,
        json!({"id": "base", "piece": "prim.box", "yawDeg": 70}),
    );
    add_element(
        &mut job,
        json!({"id": "eye", "piece": "prim.box", "sizeM": [0, 0, 0], "parent": "base", "scripts": [{"name": "look_at", "args": ["element:it"]}]}),
    );
    let player = load(&job);
    assert_near(vector(&player, 24, "it", "positionM"), vec3(3.0, 3.8, 0.0));
    // The top of a tilted box is a little higher than that of a level one.
    assert!(vector(&player, 24, "eye", "front").abs_diff_eq(vec3(0.6, 0.8, 0.0), 0.02));
}

#[test]
fn generators_add_elements_that_have_scripts_and_can_be_named() {
    let mut job = studio(json!([{"id": "plain", "look": "element:post.2.arm.1"}]));
    let arms = json!({"name": "ring", "args": [4, 1], "element": {"id": "arm", "piece": "prim.box", "scripts": [{"name": "rotate", "args": [0]}]}});
    job["documents"]["sets"][0]["scripts"] = json!([
        {"name": "grid", "args": [3, 2, 10], "element": {"id": "post", "piece": "prim.box", "scripts": [arms]}},
        {"name": "scatter", "args": [50, 4, 2, 1], "staggerSec": 1, "element": {"id": "mote", "piece": "prim.box", "sizeM": [0.1, 0.1, 0.1],
            "scripts": [{"name": "bob", "args": [0, 1]}]}}]);
    let player = load(&job);
    assert_eq!(elements(&player, 0).len(), 6 + 6 * 4 + 50);
    assert_near(
        vector(&player, 0, "post.2.arm.1", "positionM"),
        vec3(11.0, 0.0, -5.0),
    );
    assert_near(vector(&player, 0, "post.2.arm.1", "front"), Vec3::X);
    assert_near(actor(&player, 0, 0).0.look_target_m, vec3(11.0, 0.5, -5.0));
    let motes = |player: &Player| {
        (0..50)
            .step_by(7)
            .map(|index| vector(player, 0, &format!("mote.{index}"), "positionM"))
            .collect::<Vec<_>>()
    };
    assert!(motes(&player).iter().all(|mote| {
        (mote - Vec3::Y / 2.0)
            .abs()
            .cmple(vec3(2.0, 0.5, 1.0))
            .all()
    }));
    assert_eq!(motes(&player), motes(&load(&job)));
    job["documents"]["timeline"]["seed"] = json!(5);
    assert_ne!(motes(&player), motes(&load(&job)));
}

#[test]
fn a_scripted_element_takes_its_shadow_marks_lamps_effects_and_watchers_with_it() {
    let dress = |mut job: Value| {
        job["documents"]["sets"][0]["lighting"] = json!([{"id": "lit", "practicals": [{"positionM": [0, 0, 0.5], "parent": "it", "radiusM": 2}]}]);
        job["documents"]["fx"] =
            json!([{"id": "halo", "loop": true, "emitters": [{"kind": "glow", "sizeM": 0.3}]}]);
        scene(&mut job)["fx"] =
            json!([{"effect": "fx.halo", "parent": "it", "positionM": [0, 0.5, 0]}]);
        scene(&mut job)["damage"] =
            json!([{"kind": "stain", "element": "it", "sizeM": 0.3, "spotM": [0, 0]}]);
        scene(&mut job)["actors"] =
            json!([{"id": "plain", "positionM": [-1.5, 0, 0], "look": "element:it"}]);
        job
    };
    let (scripted, mut tracked) = (
        dress(with(json!([{"name": "orbit", "args": [1, 90]}]))),
        dress(with(json!([]))),
    );
    scene(&mut tracked)["elements"] = json!({"it": {"positionM": [1, 1, 0]}});
    let (player, still) = (load(&scripted), draw(&tracked, 24));
    assert_near(
        view(&player, 24).lights.practicals[0].position_m,
        vec3(1.0, 1.0, 0.5),
    );
    assert_near(actor(&player, 0, 24).0.look_target_m, vec3(1.0, 1.2, 0.0));
    let differing = |job: &Value| {
        draw(job, 24)
            .pixels()
            .zip(still.pixels())
            .filter(|(a, b)| a != b)
            .count()
    };
    assert!(differing(&scripted) < 20 && differing(&dress(with(json!([])))) > 2000);
}

#[test]
fn flicker_dims_an_element_and_its_lamp() {
    let mut job = with(json!([{"name": "flicker", "args": [0.6]}]));
    job["documents"]["sets"][0]["lighting"] =
        json!([{"id": "lit", "practicals": [{"positionM": [0, 0, 0], "parent": "it"}]}]);
    let player = load(&job);
    let mut levels: Vec<_> = (0..48)
        .map(|frame| (view(&player, frame).lights.practicals[0].color.x, frame))
        .collect();
    levels.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (dimmest, brightest) = (levels[0], levels[47]);
    assert!(
        dimmest.0 >= 0.4 && brightest.0 <= 1.0 && brightest.0 - dimmest.0 > 0.3,
        "{levels:?}"
    );
    assert!(draw(&job, dimmest.1)[(320, 180)][0] + 20 < draw(&job, brightest.1)[(320, 180)][0]);
}

#[test]
fn the_lighthouses_beam_turns_with_its_lens() {
    let player = load(&show("lighthouse"));
    assert_near(vector(&player, 60, "lens", "front"), Vec3::X);
    let mut stopped = show("lighthouse");
    let mut set: Value =
        serde_json::from_str(reelwright_library::text("sets", "lighthouse").unwrap()).unwrap();
    set["elements"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|element| element["scripts"] = json!([]));
    stopped["documents"]["sets"][0] = set;
    assert!(
        draw(&stopped, 24)
            .pixels()
            .zip(draw(&show("lighthouse"), 24).pixels())
            .filter(|(a, b)| a != b)
            .count()
            > 2000
    );
}

#[test]
fn a_jobs_own_script_has_all_four_hooks() {
    let source = "const RISE = 2;
        fn on_create(args) { this.positionM[0] = args[0]; this.bornSec = 1; this.lifeSec = 2; }
        fn on_scene_load(args) { add(#{id: `hat`, piece: `prim.box`, positionM: [0, 1, 0], scripts: [#{name: `rotate`, args: [90]}]}); }
        fn on_update(time, args) { this.positionM[1] += RISE * time * sin(PI() / 2); }
        fn on_destroy(args) { add(#{id: `${this.id}.ash`, piece: `prim.box`, positionM: this.positionM, lifeSec: 0.5}); }";
    let player = load(&running(source, json!([4])));
    let seen = |frame| {
        elements(&player, frame)
            .iter()
            .filter(|element| element["visible"] == true)
            .map(|element| element["id"].clone())
            .collect::<Value>()
    };
    assert_eq!(
        json!([23, 24, 71, 72, 84].map(seen)),
        json!([[], ["hat", "it"], ["hat", "it"], ["it.ash"], []])
    );
    assert_near(vector(&player, 48, "hat", "positionM"), vec3(4.0, 4.0, 0.0));
    assert_near(vector(&player, 48, "hat", "front"), Vec3::X);
    assert_near(
        vector(&player, 72, "it.ash", "positionM"),
        vec3(4.0, 5.0, 0.0),
    );
    let follower = running(
        "fn on_update(time, args) { this.positionM = args[0]; }",
        json!(["camera"]),
    );
    assert_near(
        vector(&load(&follower), 0, "it", "positionM"),
        vec3(0.0, 1.5, 5.0),
    );
}

#[test]
fn a_late_frame_alone_is_that_frame_in_sequence() {
    let stateful = "let calls = 0; fn on_update(time, args) { calls += 1; this.yawDeg += 10 * calls + 50 * noise(time) + random(3); }";
    for job in [
        running(stateful, json!([])),
        show("fireworks"),
        show("carousel"),
    ] {
        let playing = load(&job);
        (30..40).for_each(|frame| _ = playing.evaluate(frame));
        assert_eq!(
            playing.evaluate(40).unwrap().digest(),
            load(&job).evaluate(40).unwrap().digest()
        );
    }
}

#[test]
fn a_script_reaches_nothing_outside_and_is_stopped_with_its_line() {
    for (line, said) in [
        ("loop { }", "endless loop"),
        (
            "let list = []; list.pad(4000, [1]); loop { let copy = list; }",
            "endless loop",
        ),
        ("let text = `a`; loop { text += text; }", "too large"),
        ("let list = [1]; loop { list += list; }", "too large"),
        ("deeper(0);", "tack overflow"),
        ("timestamp();", "not found"),
        ("sleep(9);", "not found"),
        ("rand();", "not found"),
        ("open_file(`Cargo.toml`);", "not found"),
        ("import `other` as other;", "import"),
        ("eval(`1`);", "eval"),
        ("let a = 2.0 ** 0.5;", "pow(a, b)"),
        ("this.yaw = this.yaw + 1;", "yaw"),
        ("add(#{});", "only `on_scene_load`"),
        ("let = 3;", "variable"),
    ] {
        let errors = errors_in(&running(
            &format!("fn on_update(time, args) {{\n{line}\n}} fn deeper(n) {{ deeper(n + 1) }}"),
            json!([]),
        ));
        let (error, line_number) = (&errors[0], if said == "tack overflow" { 3 } else { 2 });
        assert!(
            errors.len() == 1
                && error.message.starts_with(&format!("line {line_number} "))
                && error.message.contains(said),
            "{line}: {errors:?}"
        );
        assert_eq!(
            (error.code, error.path.as_str()),
            (Code::Script, "/documents/scripts/0/source")
        );
    }
}

#[test]
fn mistakes_are_named_where_they_are_written() {
    let in_hook = |hook: &str| running(hook, json!([]));
    for (job, key, said) in [
        (
            with(json!([{"name": "rotat"}])),
            "scripts/0/name",
            "`rotate`",
        ),
        (
            with(json!([{"name": "bob", "args": [1, "fast"]}])),
            "scripts/0/args",
            "argument 2, `hz`",
        ),
        (
            with(json!([{"name": "bob", "args": [1, 2, 3]}])),
            "scripts/0/args",
            "[heightM, hz]",
        ),
        (
            with(json!([{"name": "look_at", "args": ["actor:nobody"]}])),
            "scripts/0",
            "no `actor:nobody`",
        ),
        (
            with(json!([{"name": "grid", "args": [100000, 100000]}])),
            "scripts/0",
            "limit of 50000",
        ),
        (
            with(json!([{"name": "grid", "element": {"id": "a", "piece": "prim.extrude"}}])),
            "scripts/0/element",
            "params.profile",
        ),
        (
            in_hook("fn on_updat(time, args) {}"),
            "source",
            "`on_update`",
        ),
        (
            in_hook("fn on_update(time) {}"),
            "source",
            "on_update(time, args)",
        ),
        (
            in_hook("fn on_update(time, args) { this.yawDeg = sqrt(-1); }"),
            "scripts/0",
            "no number",
        ),
        (
            in_hook("fn on_update(time, args) { this.positionM[0] = 1e30; }"),
            "scripts/0",
            "`positionM`",
        ),
        (
            in_hook("fn on_scene_load(args) { add(#{id: `a`, piece: `prim.bx`}); }"),
            "scripts/0",
            "`prim.box`",
        ),
        (
            in_hook("fn on_scene_load(args) { add(#{id: `it`, piece: `prim.box`}); }"),
            "scripts/0",
            "already has",
        ),
        (
            in_hook(
                "fn on_scene_load(args) { add(#{id: `a${random(0)}`, piece: `prim.box`, scripts: [#{name: `own`}]}); }",
            ),
            "scripts/0",
            "times over",
        ),
    ] {
        let errors = errors_in(&job);
        let told = errors[0].render(reelwright::Severity::Error, false);
        assert!(
            errors.len() == 1 && errors[0].path.ends_with(key) && told.contains(said),
            "{said}: {errors:?}"
        );
    }
    let mut idle = with(json!([]));
    idle["documents"]["sets"][0]["scripts"] = json!([{"name": "rotate"}]);
    assert_eq!(load_warned(&idle).warnings()[0].code, Code::NoEffect);
}

#[test]
fn a_fault_on_a_frame_that_loading_did_not_try_exits_2_with_the_files_line() {
    let mut job = with(json!([{"name": "own"}]));
    (
        job["documents"]["scripts"],
        job["documents"]["timeline"]["durationFrames"],
    ) = (json!([{"id": "own", "file": "own.rhai"}]), json!(40_000));
    let desk = Desk::with(&job);
    desk.write(
        "own.rhai",
        "fn on_update(time, args) {\n    while to_int(round(time * 24)) == 25 { }\n}\n",
    );
    let before = desk
        .result("render job.json --frames 24 --backend cpu")
        .job_sha256;
    let ran = desk.shell("\"$0\" render job.json --frames 25 --backend cpu; echo $?");
    assert!(
        ran.out == "2\n" && ran.err.contains("own.rhai:2") && ran.err.contains("endless loop"),
        "{}{}",
        ran.out,
        ran.err
    );
    desk.write("own.rhai", "fn on_update(time, args) { this.yawDeg = 30; }");
    assert_ne!(
        desk.result("render job.json --frames 25 --backend cpu")
            .job_sha256,
        before
    );
}

#[test]
fn a_program_can_register_scripts_and_changing_one_redraws_its_frames() {
    struct Lift(f32);
    impl Script for Lift {
        fn on_scene_load(&self, additions: &mut Additions) -> Outcome {
            additions
                .add(r#"{"id": "added", "piece": "prim.sphere", "scripts": [{"name": "bob"}]}"#)
        }

        fn on_update(&self, entity: &mut Entity, tick: &Tick) -> Outcome {
            entity.position_m[1] = self.0 * tick.target_m("camera")?[1];
            Ok(())
        }
    }
    let (desk, mut overrides) = (
        Desk::with(&with(json!([{"name": "lift"}]))),
        Overrides::default(),
    );
    (overrides.frames, overrides.backend) =
        (Some("0".parse().unwrap()), Some(reelwright::Backend::Cpu));
    let results = [1.0, 1.0, 0.5].map(|share| {
        let mut scripts = Registry::default();
        scripts.register("lift", move |_| Ok(Lift(share)));
        let job = Job::load_with_scripts(desk.path("job.json"), &overrides, &scripts).unwrap();
        assert!(job.inspect(0).unwrap().contains("added"));
        job.run(&RunOptions::default()).unwrap()
    });
    assert_eq!(
        results.each_ref().map(|result| result.outputs[0].reused),
        [false, true, false]
    );
    assert_ne!(hashes(&results[0]), hashes(&results[2]));
}
