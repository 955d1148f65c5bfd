//! Which files `golden check` and `golden update` take for a suite's own, and which suites and
//! pictures they refuse.

use super::jobs::{approved, blue, red, write_png, write_suite};
use crate::support::{add_element, scene};
use crate::work_folder::WorkFolder;
use serde_json::{Value, json};

/// Asserts that a check fails on exactly these goldens, and that an update removes only them.
#[track_caller]
fn assert_obsolete(folder: &WorkFolder, names: &[&str]) {
    let check = folder.run("golden check suite.json --json");
    let cases: Vec<Value> = check.json();
    let obsolete = cases.iter().filter(|case| case["obsolete"] == true);
    let found: Vec<_> = obsolete
        .map(|case| case["name"].as_str().unwrap())
        .collect();
    assert_eq!(found, names);
    assert_eq!(check.status, 1);

    let before = folder.files("goldens");
    folder.run("golden update suite.json").ok();
    let after = folder.files("goldens");
    let removed = before.iter().filter(|file| !after.contains(file));
    let removed: Vec<_> = removed.map(|file| file.trim_end_matches(".png")).collect();
    assert_eq!(removed, names);
    folder.run("golden check suite.json").ok();
}

#[test]
fn an_episode_that_loses_its_end_fails_and_no_one_elses_file_is_removed() {
    let folder = approved(&blue(4), json!([{"job": "job.json"}]));
    let other_suite = json!({"jobs": [{"job": "job.json", "stills": {"start": 0}}]});
    folder.write("other.json", other_suite.to_string());
    folder.run("golden update other.json").ok();
    write_png(&folder, "goldens/job_4.png", 9);
    folder.write("goldens/job_kept.png", folder.read("goldens/job_3.png"));

    folder.write("job.json", blue(2).to_string());

    let printed = folder.run("golden check suite.json").out;
    assert!(
        printed.contains("job_3.png` is no longer drawn"),
        "{printed}"
    );
    assert_obsolete(&folder, &["job_2", "job_3"]);
    folder.run("golden check other.json").ok();
}

#[test]
fn a_renamed_still_a_removed_variant_and_a_lost_sheet_leave_obsolete_goldens() {
    let mut job = blue(2);
    job["variants"] = json!({"tall": {"output": {"width": 36, "height": 64}}});
    let main = json!({"job": "job.json", "stills": {"first": 0, "last": 1}});
    let tall = json!({"job": "job.json", "name": "phone", "variant": "tall", "frames": 0});
    let folder = approved(&job, json!([main, tall]));

    write_suite(&folder, json!([main]));
    assert_obsolete(&folder, &["phone"]);
    write_suite(
        &folder,
        json!([{"job": "job.json", "stills": {"opening": 0}}]),
    );
    assert_obsolete(&folder, &["job_first", "job_last"]);

    let mut views = blue(1);
    views["kind"] = json!("set_views");
    views["documents"]["sets"][0]["lighting"] = json!([{"id": "day"}, {"id": "night"}]);
    let folder = approved(&views, json!([{"job": "job.json"}]));
    views["documents"]["sets"][0]["lighting"] = json!([{"id": "day"}]);
    folder.write("job.json", views.to_string());
    assert_obsolete(&folder, &["job_set_void_front_night"]);
}

#[test]
fn a_golden_stays_if_another_suite_has_it_or_the_user_has_changed_it_or_its_job_has_left() {
    let entries = json!([{"job": "job.json"}, {"job": "job.json", "name": "x", "frames": 0}]);
    let folder = approved(&blue(5), entries);
    folder.write("red.json", red(1).to_string());
    write_suite(&folder, json!([{"job": "job.json"}, {"job": "red.json"}]));
    assert_obsolete(&folder, &["x"]);
    let other_suite = json!({"jobs": [{"job": "job.json", "frames": "0,4"}]});
    folder.write("other.json", other_suite.to_string());
    folder.run("golden update other.json").ok();
    write_png(&folder, "goldens/job_3.png", 9);
    // Compressing a golden in another way does not make it the user's.
    let recompressed = folder.path("goldens/job_2.png");
    let pixels = image::open(&recompressed).unwrap().into_rgb8();
    pixels.save(recompressed).unwrap();

    write_suite(&folder, json!([{"job": "job.json", "frames": "0-1"}]));

    assert_obsolete(&folder, &["job_2"]);
}

#[test]
fn a_suite_that_is_renamed_still_knows_its_goldens() {
    let folder = WorkFolder::with(&blue(2));
    folder.write(
        "old.json",
        r#"{"jobs": [{"job": "job.json", "stills": {"a": 0, "b": 1}}]}"#,
    );
    folder.run("golden update old.json").ok();

    std::fs::remove_file(folder.path("old.json")).unwrap();
    write_suite(&folder, json!([{"job": "job.json", "stills": {"a": 0}}]));

    assert_obsolete(&folder, &["job_b"]);
    assert_eq!(folder.files("goldens/.reelwright").len(), 1);
}

#[test]
fn goldens_with_no_record_are_taken_over_and_a_lost_end_is_still_found() {
    let folder = approved(&blue(4), json!([{"job": "job.json"}]));
    std::fs::remove_dir_all(folder.path("goldens/.reelwright")).unwrap();
    write_png(&folder, "goldens/job_4.png", 9);

    folder.write("job.json", red(2).to_string());

    assert_obsolete(&folder, &["job_2", "job_3"]);
}

#[test]
fn an_update_replaces_a_damaged_golden_but_not_a_file_of_the_users_or_of_another_job() {
    let folder = WorkFolder::with(&blue(2));
    write_suite(&folder, json!([{"job": "job.json"}]));
    write_png(&folder, "goldens/job_1.png", 9);
    let users_file = folder.read("goldens/job_1.png");

    folder
        .run("golden update suite.json")
        .assert_refused("output.exists");
    assert_eq!(folder.files("goldens"), ["job_1.png"]);
    assert_eq!(folder.read("goldens/job_1.png"), users_file);

    folder.run("golden update suite.json --force").ok();
    folder.write("goldens/job_1.png", "damaged");
    assert_eq!(folder.run("golden check suite.json").status, 1);
    folder.run("golden update suite.json").ok();

    folder.write("red.json", red(2).to_string());
    folder.write(
        "other.json",
        r#"{"jobs": [{"job": "red.json", "name": "job"}]}"#,
    );
    folder
        .run("golden update other.json")
        .assert_refused("output.exists");
    folder.run("golden check suite.json").ok();
}

#[test]
fn a_suite_that_would_check_less_than_it_says_is_refused() {
    let folder = WorkFolder::with(&blue(4));
    let mut views = blue(1);
    views["kind"] = json!("set_views");
    folder.write("views.json", views.to_string());

    for (entry, reason) in [
        (
            json!({"job": "job.json", "frames": 0, "still": {"end": 3}}),
            "`still`",
        ),
        (
            json!({"job": "job.json", "frames": 0, "pictures": {"end": 3}}),
            "`pictures`",
        ),
        (json!({"job": "job.json", "only": ["4"]}), "no picture `4`"),
        (json!({"job": "views.json", "frames": 0}), "has no `frames`"),
    ] {
        write_suite(&folder, json!([entry]));
        for action in ["update", "check"] {
            folder
                .run(&format!("golden {action} suite.json"))
                .assert_refused(reason);
        }
    }
    assert!(!folder.path("goldens").exists());
}

#[test]
fn an_update_refuses_placeholders() {
    // This is a character for private use, which no font has.
    const UNDRAWABLE: &str = "\u{f8e0}";

    let mut kit_piece = blue(1);
    kit_piece["documents"]["sets"][0]["elements"] = json!([]);
    add_element(
        &mut kit_piece,
        json!({"id": "door", "piece": "kit.airlock"}),
    );
    let mut title = blue(1);
    title["documents"]["timeline"]["overlays"] =
        json!([{"op": "draw", "frame": 0, "layer": "title", "text": UNDRAWABLE}]);
    let mut burnt_in = blue(1);
    scene(&mut burnt_in)["id"] = json!(UNDRAWABLE);
    let sheet = json!({
        "kind": "model_sheet",
        "documents": {"characters": [{"id": "cat", "name": UNDRAWABLE}]}
    });

    for (job, code) in [
        (kit_piece, "set.unsupported_piece"),
        (title, "text.missing_glyph"),
        (burnt_in, "text.missing_glyph"),
        (sheet, "text.missing_glyph"),
    ] {
        let folder = WorkFolder::with(&job);
        write_suite(&folder, json!([{"job": "job.json", "burnIn": true}]));

        let update = folder.run("golden update suite.json --force");

        update.assert_refused(&format!("error[{code}]"));
        assert!(!folder.path("goldens").exists());
    }
}

#[test]
fn a_root_confines_a_suites_jobs_and_its_goldens() {
    let folder = WorkFolder::with(&blue(1));
    folder.write("show/job.json", blue(1).to_string());
    for (goldens, job) in [("../goldens", "job.json"), ("goldens", "../job.json")] {
        let suite = json!({"goldens": goldens, "jobs": [{"job": job}]});
        folder.write("show/suite.json", suite.to_string());

        let update = folder.run("golden update show/suite.json --root show");

        update.assert_refused("outside the root");
    }
}
