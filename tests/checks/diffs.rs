//! `reelwright diff` fails on each way in which two outputs can differ.

use super::jobs::{blue, write_png};
use crate::work_folder::WorkFolder;

#[test]
fn subfolders_are_compared_but_not_the_private_one() {
    let folder = WorkFolder::with_empty_job();
    for (name, level) in [
        ("a/same", 1),
        ("b/same", 1),
        ("a/tall/same", 1),
        ("b/tall/same", 99),
        ("a/wide/deep/lost", 1),
        ("a/.reelwright/bake", 1),
        ("b/tall/.reelwright/bake", 1),
    ] {
        write_png(&folder, &format!("{name}.png"), level);
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.path("a/tall/loop")).unwrap();

    // The second run must not take the first's report for part of the output.
    for _ in 0..2 {
        let run = folder.run("diff a b --report b/report");

        assert_eq!(run.status, 1);
        assert_eq!(
            run.out,
            "tall/same: 2304 of 2304 pixels differ, by up to 98\n\
             wide/deep/lost: `b/wide/deep/lost.png` is missing\n\
             2 of 3 pictures differ; see b/report/report.html\n"
        );
        assert!(folder.path("b/report/tall/same.diff.png").exists());
    }
}

#[test]
fn near_allows_rounding_and_nothing_more() {
    let folder = WorkFolder::with_empty_job();
    write_png(&folder, "a/tall/x.png", 100);

    for (level, exact_status, near_status) in [(100, 0, 0), (102, 1, 0), (103, 1, 1)] {
        write_png(&folder, "b/tall/x.png", level);
        assert_eq!(folder.run("diff a b").status, exact_status);
        assert_eq!(folder.run("diff a b --near").status, near_status);
    }

    folder.write("b/tall/x.png", "damaged");
    assert_eq!(folder.run("diff a b --near").status, 1);
}

#[test]
fn what_cannot_be_compared_does_not_pass() {
    let folder = WorkFolder::with(&blue(2));
    folder.write("a/empty/notes.txt", "");
    write_png(&folder, "b/.reelwright/bake.png", 1);
    folder
        .run("diff a b")
        .assert_refused("neither folder has a PNG");

    // A movie must not be judged by its first frame alone.
    folder.run("render job.json --movie ep.apng").ok();
    folder
        .run("diff out/ep.apng out/frame_000000.png")
        .assert_refused("is an animation");
}
