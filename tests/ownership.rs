//! An output folder belongs to one job. No run replaces another job's files, the user's files or
//! finished work, unless it has `--force`.
#![cfg(unix)]

use crate::folder_jobs::*;
use crate::support::*;
use crate::work_folder::{WorkFolder, hashes, signal, wait_until};
use reelwright::{Code, Error, Job, Overrides, RenderResult, RunOptions, Status};
use serde_json::{Value, json};

#[test]
fn a_second_job_is_refused_and_told_which_folder_to_use() {
    let folder = FIRST_CUT.rendered();
    let first = files_in(&folder, "out");
    RED_CUT.save_as(&folder, "ep2.json");
    RED_CUT.save_as(&folder, "next/job.json");

    assert_kept_from(&folder, "render ep2.json").assert_says("`--out out/ep2`");
    assert_kept_from(&folder, "render next/job.json --out out").assert_says("`--out out/next`");
    assert_kept_from(&folder, "render ep2.json --no-png --movie other.gif");
    assert_kept_from(&folder, "preview contact_sheet ep2.json");
    assert_kept_from(&folder, "merge ep2.json");
    let piped = folder.shell(r#"cat ep2.json | "$0" render /dev/stdin --out out"#);
    piped.assert_refused("another job");

    folder.result("render ep2.json --out out/ep2");
    assert!(files_in(&folder, "out") == first);

    // With the first job's file gone, its frames are all the more worth keeping.
    folder.shell("rm job.json").ok();
    assert_kept_from(&folder, "render ep2.json");
    folder.shell("rm -r out/.reelwright").ok();
    assert_kept_from(&folder, "render ep2.json");
}

#[test]
fn force_or_an_emptied_folder_lets_another_job_in() {
    let folder = FIRST_CUT.rendered();
    let shorter = Cut {
        frames: 2,
        movie: "ep2.apng",
        ..RED_CUT
    };
    shorter.save_as(&folder, "ep2.json");
    let first_movie = folder.read("out/ep.apng");

    folder.result("render ep2.json --force");
    folder.result("render ep2.json");

    assert_eq!(folder.read("out/ep.apng"), first_movie);
    folder.run("verify out").ok();
    folder.shell("rm out/ep.apng").ok();
    assert_clean(&folder, "ep2.json");
    assert_kept_from(&folder, "render job.json");

    folder.shell("rm out/*").ok();
    folder.result("render job.json");
    assert_clean(&folder, "job.json");
}

#[test]
fn an_edited_job_redraws_in_place_wherever_things_have_moved() {
    for (moves, job, out) in [
        ("true", "show/job.json", "show/out"),
        ("mv show moved", "moved/job.json", "moved/out"),
        ("cp -r show copy", "copy/job.json", "copy/out"),
        ("mv show/out frames", "show/job.json", "frames"),
        ("mv show/out o; mv show s", "s/job.json", "o"),
        ("ln -s show link", "link/job.json", "show/out"),
        ("rm -r show/out/.reelwright", "show/job.json", "show/out"),
    ] {
        let folder = WorkFolder::with_empty_job();
        folder.shell("rm job.json").ok();
        FIRST_CUT.save_as(&folder, "show/job.json");
        folder.result("render show/job.json");
        folder.shell(moves).ok();
        RED_CUT.save_as(&folder, job);

        let result = folder.result(&format!("render {job} --out {out}"));

        assert_eq!(result.timing.drawn, 4, "{moves}");
        folder.run(&format!("verify {out}")).ok();
    }
}

#[test]
fn a_renamed_job_keeps_its_folder_and_a_copy_only_shares_it() {
    let folder = FIRST_CUT.rendered();
    folder.shell("mv job.json pilot.json").ok();
    assert_eq!(folder.result("render pilot.json").timing.drawn, 0);

    let other_movie = Cut {
        movie: "copy.apng",
        ..FIRST_CUT
    };
    other_movie.save_as(&folder, "copy.json");
    assert_eq!(folder.result("render copy.json").timing.drawn, 0);
    assert!(folder.path("out/ep.apng").exists());

    RED_CUT.save_as(&folder, "copy.json");
    assert_kept_from(&folder, "render copy.json");
    RED_CUT.save_as(&folder, "pilot.json");
    folder.result("render pilot.json");
    assert!(folder.path("out/copy.apng").exists());
}

#[test]
fn jobs_given_as_text_are_told_apart_by_their_timelines_id() {
    let folder = WorkFolder::with_empty_job();
    let run = |cut: &Cut, id: &str| {
        let mut job = cut.job();
        job["documents"]["timeline"]["id"] = json!(id);
        let job = Job::from_json(&job.to_string(), folder.path(""), &Overrides::default());
        job.unwrap().run(&RunOptions::default())
    };

    run(&FIRST_CUT, "pilot").unwrap();
    assert_eq!(run(&RED_CUT, "pilot").unwrap().timing.drawn, 4);
    let Err(Error::BadJob(problems)) = run(&FIRST_CUT, "sequel") else {
        panic!("the sequel replaced the pilot");
    };
    assert_eq!(problems.errors[0].code, Code::OutputExists);
}

#[test]
fn a_draft_or_a_variant_does_not_replace_finished_work() {
    let folder = FIRST_CUT.rendered();
    let finished = files_in(&folder, "out");
    for flags in [
        "--size 32x18",
        "--size 128x72",
        "--burn-in",
        "--burn-in --frames 2",
        "--size 32x18 --no-png",
        "--variant tall --out out",
    ] {
        assert_kept_from(&folder, &format!("render job.json {flags}"));
    }

    // These replace nothing, and so clear nothing away.
    folder.result("render job.json --size 32x18 --no-png --movie draft.gif");
    folder.result("preview contact_sheet job.json --size 320x180");
    folder.run("verify out").ok();
    folder.shell("rm out/draft.gif out/contact_sheet.png").ok();
    assert!(files_in(&folder, "out") == finished);

    folder.result("render job.json --size 32x18 --burn-in --force");
    folder.result("render job.json --size 16x10");
    folder.result("render job.json");
    assert_clean(&folder, "job.json");
}

#[test]
fn a_master_or_a_variant_is_finished_work_too() {
    for (first, second) in [
        ("--size 128x72", "--size 32x18"),
        ("--variant tall", "--threads 1"),
    ] {
        let folder = WorkFolder::with(&FIRST_CUT.job());
        folder.result(&format!("render job.json --out out {first}"));
        assert_kept_from(&folder, &format!("render job.json --out out {second}"));

        RED_CUT.save_as(&folder, "job.json");
        folder.result(&format!("render job.json --out out {first}"));
    }
}

#[test]
fn a_variant_with_names_of_its_own_shares_the_folder() {
    let mut job = FIRST_CUT.job();
    job["variants"]["tall"]["output"] =
        json!({"dir": "out", "width": 36, "pattern": "tall_#.png", "movie": "tall.apng"});
    let folder = WorkFolder::with(&job);

    for flags in ["", " --variant tall", ""] {
        folder.result(&format!("render job.json{flags}"));
    }

    let verified = folder.run("verify out").ok();
    assert_eq!(verified, "10 of 10 files match result.json\n");
}

#[test]
fn a_file_that_no_run_wrote_is_replaced_only_by_force() {
    let with_line = Cut {
        has_line: true,
        ..FIRST_CUT
    };
    for name in ["ep.apng", "ep.vtt", "frame_3.png", "result.json"] {
        let folder = WorkFolder::with(&with_line.job());
        folder.write(&format!("out/{name}"), "mine");

        assert_kept_from(&folder, "render job.json").assert_says(name);

        folder.result("render job.json --force");
        assert_clean(&folder, "job.json");
    }

    let folder = WorkFolder::with(&FIRST_CUT.job());
    folder.result("render job.json --no-movie");
    folder.write("out/ep.apng", "mine");
    folder.write("out/contact_sheet.png", "mine");
    assert_kept_from(&folder, "merge job.json");
    assert_kept_from(&folder, "preview contact_sheet job.json");
    folder.write("out/result.json", r#"{"mine": true}"#);
    assert_kept_from(&folder, "render job.json --no-movie");
}

#[test]
fn a_job_that_is_called_result_json_does_not_replace_itself() {
    let mut job = FIRST_CUT.job();
    job["output"]["dir"] = json!(".");
    let folder = WorkFolder::with_empty_job();
    folder.write("out/result.json", job.to_string());

    assert_kept_from(&folder, "render out/result.json");
}

#[test]
fn damaged_files_of_an_earlier_run_are_made_again() {
    let folder = FIRST_CUT.rendered();
    let damage = "truncate -s 20 out/ep.apng out/result.json; echo junk > out/frame_1.png";
    folder.shell(damage).ok();

    assert_eq!(folder.result("render job.json").timing.drawn, 1);
    assert_clean(&folder, "job.json");
}

#[test]
fn a_failed_run_keeps_the_hashes_of_the_files_that_are_still_good() {
    let folder = WorkFolder::with(&episode(4));
    let render = "render job.json --movie ep.mkv";
    let mut good = hashes(&folder.result(render));

    assert_eq!(folder.run_with_path(render, &folder.path("")).status, 3);
    let failed = folder.result_in("out");
    assert_eq!(failed.status, Status::Failed);
    assert_eq!(hashes(&failed), good);

    let (name, _) = good.remove(1);
    let mut altered = folder.read(&format!("out/{name}"));
    altered[100] ^= 1;
    folder.write(&format!("out/{name}"), altered);
    folder.run_with_path(render, &folder.path(""));
    assert_eq!(hashes(&folder.result_in("out")), good);
}

#[test]
fn one_folder_under_two_names_is_one_folder() {
    for (dir, links) in [
        ("x/../out", "true"),
        ("link", "ln -s out link"),
        ("link", "mkdir out; ln -s out link"),
        ("here/out", "ln -s . here"),
    ] {
        let folder = WorkFolder::with(&FIRST_CUT.job());
        let mut second = RED_CUT.job();
        second["output"]["dir"] = json!(dir);
        folder.write("two.json", second.to_string());
        folder.shell(links).ok();

        let batch = folder.run("render job.json two.json");

        batch.assert_refused("would both write to");
        assert!(folder.files("out").is_empty());
    }
}

#[test]
fn a_batch_checks_every_folder_first_and_lists_every_job_that_ran() {
    let folder = WorkFolder::with(&FIRST_CUT.job());
    RED_CUT.save_as(&folder, "two.json");
    let render = "render job.json two.json --out out --json";

    folder.write("out/two/ep.apng", "mine");
    assert_eq!(folder.run(render).status, 2);
    assert_eq!(folder.files("out"), ["two"]);

    folder.shell("rm -r out/two; touch out/two").ok();
    let batch = folder.run(render);
    let results: Vec<RenderResult> = batch.json();
    assert_eq!(batch.status, 3);
    assert_eq!(results[0], folder.result_in("out/job"));
    assert_eq!(results[1].errors[0].code, Code::Unwritable);
}

/// A long job, whose run can be caught in the middle.
fn long_job(grain: f32) -> Value {
    let mut job = episode(600);
    job["documents"]["style"]["post"]["grain"] = json!(grain);
    job
}

#[test]
fn a_run_whose_files_another_version_has_replaced_fails() {
    let folder = WorkFolder::with(&long_job(0.1));
    let mut overtaken = folder.start("render job.json --threads 1");
    wait_until("frames", || folder.files("out").len() > 2);
    signal("STOP", overtaken.id());

    folder.write("job.json", long_job(0.2).to_string());
    folder.write("two.json", long_job(0.3).to_string());
    let second_job = folder.run("render two.json --frames 599");
    let edit = folder.run("render job.json --frames 0-1");
    signal("CONT", overtaken.id());

    assert_eq!(overtaken.wait().unwrap().code(), Some(3));
    assert_eq!(folder.result_in("out").errors[0].code, Code::Mismatch);
    second_job.assert_refused("another job");
    edit.ok();
    assert_eq!(folder.run("verify out").status, 1);
}

#[test]
fn of_two_jobs_that_start_together_at_most_one_writes() {
    for _ in 0..8 {
        let folder = WorkFolder::with(&FIRST_CUT.job());
        RED_CUT.save_as(&folder, "two.json");

        let runs = ["job.json", "two.json"].map(|job| folder.start(&format!("render {job}")));
        match runs.map(|mut run| run.wait().unwrap().code().unwrap()) {
            [0, 2] => assert_clean(&folder, "job.json"),
            [2, 0] => assert_clean(&folder, "two.json"),
            statuses => {
                assert_eq!(statuses, [2, 2]);
                assert!(folder.files("out").is_empty());
            }
        }
    }
}

#[test]
fn an_export_replaces_only_an_earlier_export() {
    for (format, name) in [("riv", "a.riv"), ("gltf", "a.glb"), ("gltf", "a.gltf")] {
        let folder = WorkFolder::with(&episode(1));
        let file = format!("out/{name}");
        let export = format!("export {format} job.json --out {file}");
        for users_file in [
            &b"RIVE\x07\0\0\0"[..],
            br#"{"asset":{"version":"2.0"}}"#,
            b"",
        ] {
            folder.write(&file, users_file);
            assert_kept_from(&folder, &export);
        }

        folder.run(&format!("{export} --force")).ok();
        let first = folder.read(&file);
        folder.write("job.json", episode(2).to_string());
        folder.run(&format!("{export} --size 64x64")).ok();
        assert_ne!(folder.read(&file), first);
    }
}

#[test]
fn a_capture_replaces_no_photograph() {
    let folder = WorkFolder::with(&night_watch());
    folder.write("out/images/frame_00003.png", "mine");

    assert_kept_from(
        &folder,
        "splat capture job.json --views 4 --size 16x9 --out out",
    );
}
