//! A faulty script is stopped, and the error says where it is written.

use super::jobs::{with_scripts, with_source};
use crate::support::{Probe, errors_in, load_warned};
use crate::work_folder::WorkFolder;
use reelwright::{Code, Severity};
use serde_json::{Value, json};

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
    assert_refused(&job, "scripts/0", "`this.yawDeg` that is not a number");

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
fn a_fault_on_one_frame_stops_only_a_run_of_that_frame_and_gives_the_files_line() {
    // The scene is so long that the sample of its frames which is always tried misses the fault.
    let mut job = with_scripts(json!([{"name": "own"}]));
    job["documents"]["scripts"] = json!([{"id": "own", "file": "own.rhai"}]);
    job["documents"]["timeline"]["durationFrames"] = json!(40_000);
    let hangs_on_frame_25 =
        "fn on_update(time, args) {\n    while to_int(round(time * 24)) == 25 { }\n}\n";
    let folder = WorkFolder::with(&job);
    folder.write("own.rhai", hangs_on_frame_25);

    let sound_frame = folder.result("render job.json --frames 24 --backend cpu");
    let failed = folder.shell("\"$0\" render job.json --frames 25 --backend cpu; echo $?");

    assert_eq!(failed.out, "2\n", "{}", failed.err);
    assert!(failed.err.contains("own.rhai:2"), "{}", failed.err);
    assert!(failed.err.contains("endless loop"), "{}", failed.err);

    // The script's file counts toward the job's hash.
    folder.write("own.rhai", "fn on_update(time, args) { this.yawDeg = 30; }");
    let mended = folder.result("render job.json --frames 25 --backend cpu");
    assert_ne!(mended.job_sha256, sound_frame.job_sha256);
}
