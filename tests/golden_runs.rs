//! `golden` and `diff`, as a user's CI would run them.

use crate::desk::{Desk, Ran};
use crate::support::*;
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

const ODD: &str = "<img src=x onerror=\"document.title='run'\"> & é";

fn wide_shot(mouth: &str) -> Value {
    let mut job = studio(
        json!([{"id": "plain", "facingDeg": 20, "visemes": [{"frame": 0, "value": "X"}, {"frame": 1, "value": mouth}]}]),
    );
    aim(&mut job, [0.0, 1.4, 5.4], [0.0, 1.1, -0.5], 35.0);
    job["output"] = json!({"movie": "ep.mp4"});
    job
}

#[test]
fn a_missing_golden_fails_and_so_does_one_wrong_mouth_on_either_back_end() {
    let desk = Desk::with(&wide_shot("B"));
    let jobs = json!([{"job": "..\\job.json", "frames": "0-1"}, {"job": "../job.json", "name": "ep", "stills": {"start": 0}, "size": "65x37"}]);
    desk.write(
        "tests/suite.json",
        json!({"size": "640x360", "jobs": jobs}).to_string(),
    );
    let missing = desk.run("golden check tests/suite.json");
    assert!(
        missing.status == 1 && missing.out.matches("is missing").count() == 3,
        "{}{}",
        missing.out,
        missing.err
    );
    assert!(
        desk.path("golden-report/job_0.actual.png").exists()
            && !desk.path("tests/goldens").exists()
    );
    assert_eq!(
        desk.run("golden update tests/suite.json --backend wgpu")
            .status,
        2
    );
    assert!(
        desk.run("golden update tests/suite.json")
            .ok()
            .ends_with("3 of 3 pictures written anew\n")
    );
    assert_eq!(
        desk.files("tests/goldens"),
        ["ep_start.png", "job_0.png", "job_1.png"]
    );
    assert_eq!(
        desk.run("golden update tests/suite.json").ok(),
        "0 of 3 pictures written anew\n"
    );
    for (mouth, status) in [("B", 0), ("G", 1)] {
        desk.write("job.json", wide_shot(mouth).to_string());
        for backend in ["cpu", "wgpu"] {
            let ran = desk.run(&format!(
                "golden check tests/suite.json --backend {backend} --report {mouth}{backend}"
            ));
            assert!(
                ran.status == status && ran.out.starts_with("job_1: ") == (status == 1),
                "{}",
                ran.out
            );
            assert_eq!(
                desk.files(&format!("{mouth}{backend}")).len(),
                2 + 3 * status as usize
            );
        }
    }
    let loose = json!({"size": "640x360", "jobs": jobs, "tolerance": {"wgpu": {"cluster": 36}}});
    desk.write("tests/suite.json", loose.to_string());
    assert_eq!(
        ["wgpu", "cpu"].map(|backend| desk
            .run(&format!(
                "golden check tests/suite.json --backend {backend}"
            ))
            .status),
        [0, 1]
    );
}

#[test]
fn a_bad_suite_is_refused_with_the_place() {
    let desk = Desk::with(&episode(2));
    let faults = [
        (
            json!({"jobs": [{"job": "job.json", "size": "big"}]}),
            "/jobs/0/size",
        ),
        (
            json!({"jobs": [{"job": "job.json"}, {"job": "job.json"}]}),
            "already called `job_0`",
        ),
        (
            json!({"jobs": [{"job": "job.json", "name": "../a"}]}),
            "slashes",
        ),
        (
            json!({"jobs": [{"job": "job.json", "frames": "0-4000000000"}]}),
            "past the end",
        ),
        (
            json!({"jobs": [{"job": "jbo.json"}]}),
            "did you mean `job.json`",
        ),
        (json!({"jobs": []}), "at least 1"),
    ];
    for (suite, said) in faults {
        desk.write("suite.json", suite.to_string());
        let ran = desk.run("golden update suite.json");
        assert!(
            ran.status == 2 && ran.err.contains(said) && !desk.path("goldens").exists(),
            "{}",
            ran.err
        );
    }
}

fn save(desk: &Desk, name: &str, picture: &RgbaImage) {
    desk.write(name, "");
    picture.save(desk.path(name)).unwrap();
}

#[test]
fn diff_counts_alpha_sizes_and_files_that_only_one_folder_has() {
    let (desk, black) = (
        Desk::with(&json!({})),
        RgbaImage::from_pixel(40, 40, Rgba([0, 0, 0, 255])),
    );
    let mut faint = black.clone();
    faint[(3, 3)][3] = 254;
    for (name, picture) in [
        ("a/same", &black),
        ("b/same", &black),
        ("a/alpha", &black),
        ("b/alpha", &faint),
        ("a/gone", &black),
        ("b/new", &black),
    ] {
        save(&desk, &format!("{name}.png"), picture);
    }
    save(&desk, "small.png", &RgbaImage::new(4, 4));
    let lines = [
        "a/same.png b/same.png",
        "a/alpha.png b/alpha.png",
        "a/alpha.png b/alpha.png --near",
        "a/same.png small.png",
        "a job.json",
        "job.json small.png",
    ];
    assert_eq!(
        lines.map(|line| desk.run(&format!("diff {line}")).status),
        [0, 1, 0, 1, 2, 2]
    );
    let ran = desk.run("diff a b");
    let faults = "alpha: 1 of 1600 pixels differ, by up to 1\ngone: `b/gone.png` is missing\nnew: `a/new.png` is missing\n";
    assert_eq!(
        (ran.status, ran.out),
        (1, format!("{faults}3 of 4 pictures differ\n"))
    );
}

#[test]
fn the_report_stands_alone_keeps_names_as_text_and_shows_each_view_in_a_browser() {
    let (desk, [red, green]) = (Desk::with(&json!({})), [[255, 0, 0, 255], [0, 255, 0, 255]]);
    for (folder, color) in [("a", red), ("b", green)] {
        save(
            &desk,
            &format!("{folder}/{ODD}.png"),
            &RgbaImage::from_pixel(64, 16, Rgba(color)),
        );
        save(&desk, &format!("{folder}/same.png"), &RgbaImage::new(4, 4));
    }
    assert_eq!(desk.run("diff a b --report report").status, 1);
    let xml = String::from_utf8(desk.read("report/junit.xml")).unwrap();
    let junit = roxmltree::Document::parse(&xml).unwrap();
    let cases: Vec<_> = junit
        .descendants()
        .filter(|node| node.has_tag_name("testcase"))
        .map(|case| (case.attribute("name").unwrap(), case.has_children()))
        .collect();
    assert_eq!(cases, [(ODD, true), ("same", false)]);

    desk.write("alone/page.html", desk.read("report/report.html"));
    let browse = |view: &str| {
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update \
            --disable-sync --user-data-dir=profile --window-size=800,600 --screenshot=shot.png --dump-dom";
        let is_root = Ran::of(desk.command("id").arg("-u")).ok() == "0\n";
        let address = format!("file://{}{view}", desk.path("alone/page.html").display());
        let page = Ran::of(
            desk.command("chromium")
                .args(flags.split_whitespace())
                .args(is_root.then_some("--no-sandbox"))
                .arg(address),
        )
        .ok();
        assert!(
            page.contains("<title>b against a</title>")
                && page.contains("&lt;img src=x")
                && page.matches("<img").count() == 3,
            "{page}"
        );
        let shot = image::open(desk.path("shot.png")).unwrap().into_rgba8();
        [red, green, [255, 0, 255, 255]]
            .map(|color| shot.pixels().filter(|pixel| pixel.0 == color).count() > 10_000)
    };
    assert_eq!(
        [browse(""), browse("#heat")],
        [[true, true, false], [false, false, true]]
    );
    assert!(matches!(
        browse("#flicker"),
        [true, false, false] | [false, true, false]
    ));
}
