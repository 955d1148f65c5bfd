//! Mistakes that `validate` must refuse, and their near neighbours that it must not.

use super::jobs::{job_with, small_job};
use crate::support::{Probe, errors_in, load, load_warned, scene, try_load};
use crate::work_folder::WorkFolder;
use reelwright::{Code, Overrides, Status};
use reelwright_spec::limits;
use serde_json::{Value, json};

fn error_codes(job: &Value) -> Vec<Code> {
    errors_in(job).iter().map(|error| error.code).collect()
}

fn with_elements(elements: Value) -> Value {
    job_with(|job| job["documents"]["sets"][0]["elements"] = elements)
}

#[test]
fn validate_fails_for_each_class_of_mistake() {
    let in_scene = |key: &str, value: Value| job_with(|job| scene(job)[key] = value);
    let own_parent = json!([{"id": "a", "piece": "prim.box", "parent": "a"}]);
    let no_hook = json!([{"id": "a", "source": "fn helper() {}"}]);
    let speech = json!([{"startFrame": 0, "frames": 2}]);
    let far_speaker = json!([{"id": "pip", "positionM": [9, 0, 0], "speech": speech}]);
    let cases = [
        ("file.unreadable", in_scene("audio", json!([{"file": "a"}]))),
        (
            "file.syntax",
            in_scene("audio", json!([{"file": "job.json"}])),
        ),
        ("job.schema_version", json!({"schemaVersion": "2.0"})),
        ("field.missing", in_scene("shots", json!([{}]))),
        ("field.unknown", in_scene("actros", json!([]))),
        ("value.invalid", in_scene("localFrames", json!(3))),
        (
            "value.duplicate",
            in_scene("actors", json!([{"id": "pip"}, {"id": "pip"}])),
        ),
        ("reference.unknown", in_scene("set", json!("nowhere"))),
        (
            "reference.unknown",
            in_scene("fx", json!([{"effect": "fx.absent"}])),
        ),
        ("reference.cycle", with_elements(own_parent)),
        (
            "script.failed",
            job_with(|job| job["documents"]["scripts"] = no_hook),
        ),
    ];
    let warned_cases = [
        ("field.unknown", in_scene("producer", json!("Pip"))),
        (
            "field.no_effect",
            in_scene("fx", json!([{"effect": "sparks.v1", "startFrame": 2}])),
        ),
        (
            "staging.speaker_off_screen",
            in_scene("actors", far_speaker),
        ),
    ];

    let folder = WorkFolder::with(&small_job());
    folder.run("validate job.json --strict").ok();
    for (code, job) in cases {
        folder.write("job.json", job.to_string());
        folder.run("validate job.json").assert_refused(code);
    }
    for (code, job) in warned_cases {
        folder.write("job.json", job.to_string());
        folder.run("validate job.json").ok();
        folder
            .run("validate job.json --strict")
            .assert_refused(code);
    }
}

#[test]
fn a_slip_of_a_key_is_an_error_in_any_document_and_another_key_is_a_warning() {
    for (object, key, meant) in [
        ("/output", "widht", "width"),
        ("/output", "hieghtt", "height"),
        ("/documents/sets/0", "element", "elements"),
        ("/documents/timeline", "duration_frames", "durationFrames"),
        ("/documents/timeline/scenes/0/shots/0", "camra", "camera"),
    ] {
        let job = job_with(|job| job.pointer_mut(object).unwrap()[key] = json!(1));
        let error = &errors_in(&job)[0];
        assert_eq!(error.path, format!("{object}/{key}"));
        assert!(error.help.as_ref().unwrap().contains(&format!("`{meant}`")));
    }

    for key in ["by", "foo", "producer"] {
        let job = job_with(|job| job["documents"]["timeline"][key] = json!(1));
        assert_eq!(load_warned(&job).warnings()[0].code, Code::UnknownField);
    }
    load(&job_with(|job| job["output"]["note"] = json!("wide")));
}

#[test]
fn a_newer_version_is_read_only_if_all_of_its_keys_are_known() {
    load(&job_with(|job| job["schemaVersion"] = json!("1.1")));

    let mut job = job_with(|job| job["schemaVersion"] = json!("1.7"));
    assert_eq!(load_warned(&job).warnings()[0].code, Code::SchemaVersion);
    scene(&mut job)["weather"] = json!("fog");
    assert_eq!(error_codes(&job), [Code::UnknownField]);
}

#[test]
fn transparent_frames_need_a_movie_that_keeps_alpha() {
    let mut job = job_with(|job| job["output"]["movie"] = json!("ep.mp4"));
    job["variants"] = json!({"clear": {"output": {"transparent": true}}});
    let mut as_variant = Overrides::default();
    as_variant.variant = Some("clear".into());
    assert!(try_load(&job, &as_variant).is_err());

    job["output"]["transparent"] = json!(true);
    assert_eq!(error_codes(&job), [Code::InvalidValue]);

    job["output"]["movie"] = json!("ep.mov");
    load(&job);
    let mut by_flag = Overrides::default();
    by_flag.movie = "ep.mp4".parse().ok();
    assert!(try_load(&job, &by_flag).is_err());
}

#[test]
fn particles_may_come_to_their_limit_and_no_further() {
    for (key, life_sec) in [("burst", 3), ("rate", 1)] {
        let with_count = |count: f32| {
            let emitter = json!({"kind": "smoke", key: count, "lifeSec": life_sec});
            let effect = json!({"id": "cloud", "durationSec": 2, "emitters": [emitter]});
            job_with(|job| job["documents"]["fx"] = json!([effect]))
        };
        load(&with_count(limits::EFFECT_PARTICLES));
        let one_more = with_count(limits::EFFECT_PARTICLES + 1.0);
        assert_eq!(error_codes(&one_more), [Code::TooLarge]);
    }
}

#[test]
fn only_the_first_of_thousands_of_unknown_names_get_advice() {
    const COUNT: usize = 3000;
    let element = |index| {
        let parent = format!("shelf{index}");
        json!({"id": format!("crate{index}"), "piece": "prim.box", "parent": parent})
    };
    let errors = errors_in(&with_elements((0..COUNT).map(element).collect()));

    let advised = errors.iter().filter(|error| error.help.is_some()).count();
    assert!(errors[0].help.is_some());
    assert!(advised < 100, "{advised}");
    let unlisted = format!("and {} more, not listed", COUNT - (errors.len() - 1));
    assert_eq!(errors.last().unwrap().message, unlisted);
}

#[test]
fn a_script_that_fails_on_one_frame_of_many_fails_before_anything_is_written() {
    let source = "fn on_update(time, args) { if time > 0.33 && time < 0.34 { throw \"late\"; } }";
    let scripted = json!([{"id": "a", "piece": "prim.box", "scripts": [{"name": "own"}]}]);
    let mut job = with_elements(scripted);
    job["documents"]["scripts"] = json!([{"id": "own", "source": source}]);
    job["documents"]["timeline"]["durationFrames"] = json!(60_000);
    let folder = WorkFolder::with(&job);

    for command in ["validate", "render", "render --frames 7-9 --threads 3"] {
        let printed = folder.run(&format!("{command} job.json"));
        printed.assert_refused("late (updating `a` at 0.333 s)");
    }
    assert!(!folder.path("out").exists());
    assert_eq!(
        folder.result("render job.json --frames 0").status,
        Status::Ok
    );
}
