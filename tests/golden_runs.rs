//! `reelwright golden` and `reelwright diff`, as a user's CI would run them.
//!
//! A *golden* is a stored picture that a frame must match, and a *suite* is a file that lists the
//! frames to check. Both commands exit 1 when pictures differ, and 2 when their input is wrong.

use crate::support::*;
use crate::work_folder::{CommandOutput, WorkFolder};
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

/// A file name that would run a script if a report pasted it into HTML unescaped.
const MARKUP_NAME: &str = "<img src=x onerror=\"document.title='run'\"> & é";

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
/// The colour of a large difference in a report's heat map.
const MAGENTA: [u8; 4] = [255, 0, 255, 255];

/// A distant actor whose mouth, a few pixels wide, takes the shape `mouth` at frame 1.
fn wide_shot(mouth: &str) -> Value {
    let mut job = studio(json!([{
        "id": "plain", "facingDeg": 20,
        "visemes": [{"frame": 0, "value": "X"}, {"frame": 1, "value": mouth}]
    }]));
    aim(&mut job, [0.0, 1.4, 5.4], [0.0, 1.1, -0.5], 35.0);
    job["output"] = json!({"movie": "ep.mp4"});
    job
}

#[test]
fn a_missing_golden_fails_and_so_does_one_wrong_mouth_on_either_back_end() {
    let folder = WorkFolder::with(&wide_shot("B"));
    let mut suite = json!({"size": "640x360", "jobs": [
        {"job": "..\\job.json", "frames": "0-1"},
        {"job": "../job.json", "name": "ep", "stills": {"start": 0}, "size": "65x37"}
    ]});
    folder.write("tests/suite.json", suite.to_string());
    let check = |flags: &str| folder.run(&format!("golden check tests/suite.json{flags}"));
    let update = |flags: &str| folder.run(&format!("golden update tests/suite.json{flags}"));

    let missing = check("");
    assert_eq!(missing.status, 1, "{}{}", missing.out, missing.err);
    assert_eq!(
        missing.out.matches("is missing").count(),
        3,
        "{}",
        missing.out
    );
    assert!(folder.path("golden-report/job_0.actual.png").exists());
    assert!(!folder.path("tests/goldens").exists());

    // Only the CPU back end may write goldens.
    assert_eq!(update(" --backend wgpu").status, 2);
    assert!(update("").ok().ends_with("3 of 3 pictures written anew\n"));
    assert_eq!(
        folder.files("tests/goldens"),
        ["ep_start.png", "job_0.png", "job_1.png"]
    );
    assert_eq!(update("").ok(), "0 of 3 pictures written anew\n");

    // A report is two files, and three more for each picture that differs.
    for (mouth, status, report_files) in [("B", 0, 2), ("G", 1, 2 + 3)] {
        folder.write("job.json", wide_shot(mouth).to_string());
        for backend in ["cpu", "wgpu"] {
            let report = format!("{mouth}{backend}");
            let run = check(&format!(" --backend {backend} --report {report}"));

            assert_eq!(run.status, status, "{}", run.out);
            assert_eq!(run.out.starts_with("job_1: "), status == 1, "{}", run.out);
            assert_eq!(folder.files(&report).len(), report_files);
        }
    }

    // A looser tolerance hides the wrong mouth on the GPU. The CPU's check stays exact.
    suite["tolerance"] = json!({"wgpu": {"cluster": 36}});
    folder.write("tests/suite.json", suite.to_string());
    assert_eq!(check(" --backend wgpu").status, 0);
    assert_eq!(check(" --backend cpu").status, 1);
}

#[test]
fn a_bad_suite_is_refused_with_the_place() {
    let folder = WorkFolder::with(&episode(2));
    let cases = [
        (json!([{"job": "job.json", "size": "big"}]), "/jobs/0/size"),
        (
            json!([{"job": "job.json"}, {"job": "job.json"}]),
            "already called `job_0`",
        ),
        (json!([{"job": "job.json", "name": "../a"}]), "slashes"),
        (
            json!([{"job": "job.json", "frames": "0-4000000000"}]),
            "past the end",
        ),
        (json!([{"job": "jbo.json"}]), "did you mean `job.json`"),
        (json!([]), "at least 1"),
    ];

    for (jobs, reason) in cases {
        folder.write("suite.json", json!({"jobs": jobs}).to_string());

        folder
            .run("golden update suite.json")
            .assert_refused(reason);
        assert!(!folder.path("goldens").exists());
    }
}

fn save(folder: &WorkFolder, name: &str, picture: &RgbaImage) {
    let path = folder.path(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    picture.save(path).unwrap();
}

#[test]
fn diff_counts_alpha_sizes_and_files_that_only_one_folder_has() {
    let folder = WorkFolder::with_empty_job();
    let black = RgbaImage::from_pixel(40, 40, Rgba([0, 0, 0, 255]));
    for name in ["a/same", "b/same", "a/alpha", "a/gone", "b/new"] {
        save(&folder, &format!("{name}.png"), &black);
    }
    let mut nearly_black = black.clone();
    nearly_black[(3, 3)] = Rgba([0, 0, 0, 254]);
    save(&folder, "b/alpha.png", &nearly_black);
    save(&folder, "small.png", &RgbaImage::new(4, 4));

    for (command, status) in [
        ("diff a/same.png b/same.png", 0),
        ("diff a/alpha.png b/alpha.png", 1),
        ("diff a/alpha.png b/alpha.png --near", 0),
        ("diff a/same.png small.png", 1),
        ("diff a job.json", 2),
        ("diff job.json small.png", 2),
    ] {
        assert_eq!(folder.run(command).status, status, "{command}");
    }

    let run = folder.run("diff a b");
    assert_eq!(run.status, 1);
    assert_eq!(
        run.out,
        "alpha: 1 of 1600 pixels differ, by up to 1\n\
         gone: `b/gone.png` is missing\n\
         new: `a/new.png` is missing\n\
         3 of 4 pictures differ\n"
    );
}

/// Opens `alone/page.html` in Chromium at a URL fragment, and asserts that [`MARKUP_NAME`] stayed
/// text. Returns which of red, green and magenta cover much of the window.
fn colors_in_browser(folder: &WorkFolder, fragment: &str) -> Vec<[u8; 4]> {
    let flags = "--headless --disable-gpu --disable-quic --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync \
        --user-data-dir=profile --window-size=800,600 --screenshot=shot.png --dump-dom";
    let mut chromium = folder.command("chromium");
    chromium.args(flags.split_whitespace());
    let is_root = CommandOutput::of(folder.command("id").arg("-u")).ok() == "0\n";
    if is_root {
        chromium.arg("--no-sandbox");
    }
    let url = format!(
        "file://{}{fragment}",
        folder.path("alone/page.html").display()
    );

    let page = CommandOutput::of(chromium.arg(url)).ok();

    assert!(page.contains("<title>b against a</title>"), "{page}");
    assert!(page.contains("&lt;img src=x"), "{page}");
    assert_eq!(page.matches("<img").count(), 3, "{page}");

    let screenshot = image::open(folder.path("shot.png")).unwrap().into_rgba8();
    let area_px = |color| screenshot.pixels().filter(|pixel| pixel.0 == color).count();
    [RED, GREEN, MAGENTA]
        .into_iter()
        .filter(|&color| area_px(color) > 10_000)
        .collect()
}

#[test]
fn the_report_stands_alone_keeps_names_as_text_and_shows_each_view_in_a_browser() {
    let folder = WorkFolder::with_empty_job();
    for (side, color) in [("a", RED), ("b", GREEN)] {
        let picture = RgbaImage::from_pixel(64, 16, Rgba(color));
        save(&folder, &format!("{side}/{MARKUP_NAME}.png"), &picture);
        save(&folder, &format!("{side}/same.png"), &RgbaImage::new(4, 4));
    }

    assert_eq!(folder.run("diff a b --report report").status, 1);

    // In JUnit's format, only a test case that failed has children.
    let xml = folder.read_text("report/junit.xml");
    let junit = roxmltree::Document::parse(&xml).unwrap();
    let cases: Vec<_> = junit
        .descendants()
        .filter(|node| node.has_tag_name("testcase"))
        .map(|case| (case.attribute("name").unwrap(), case.has_children()))
        .collect();
    assert_eq!(cases, [(MARKUP_NAME, true), ("same", false)]);

    // The page is copied away from the report's other files, which it must not need.
    folder.write("alone/page.html", folder.read("report/report.html"));
    assert_eq!(colors_in_browser(&folder, ""), [RED, GREEN]);
    assert_eq!(colors_in_browser(&folder, "#heat"), [MAGENTA]);
    let flicker = colors_in_browser(&folder, "#flicker");
    assert!(flicker == [RED] || flicker == [GREEN], "{flicker:?}");
}
