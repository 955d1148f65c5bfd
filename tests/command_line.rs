//! The `reelwright` command, as a script would use it.

use crate::desk::Desk;
use crate::support::*;
use reelwright::{RenderResult, Status};
use reelwright_util::Digest;
use serde_json::{Value, json};

fn small() -> Value {
    let mut job = studio(json!([{"id": "pip"}]));
    job["output"] = json!({"width": 161, "height": 91});
    job
}

#[test]
fn render_writes_the_frames_and_their_hashes_and_leaves_other_files_alone() {
    let desk = Desk::with(&small());
    std::fs::create_dir(desk.path("out")).unwrap();
    std::fs::write(desk.path("out/notes.txt"), "mine").unwrap();
    let result = desk.result("render job.json --frames 7,0-4x2 --backend cpu");
    assert_eq!(
        desk.files("out").join(" "),
        "frame_000000.png frame_000002.png frame_000004.png frame_000007.png notes.txt result.json"
    );
    assert_eq!(
        serde_json::from_slice::<RenderResult>(
            &std::fs::read(desk.path("out/result.json")).unwrap()
        )
        .unwrap(),
        result
    );
    assert_eq!(
        (
            result.status,
            result
                .outputs
                .iter()
                .flat_map(|output| output.frame)
                .collect::<Vec<_>>()
        ),
        (Status::Ok, vec![0, 2, 4, 7])
    );
    for output in &result.outputs {
        let bytes = std::fs::read(desk.path("out").join(&output.path)).unwrap();
        assert_eq!(
            (Digest::of(&bytes).to_string(), bytes.len() as u64),
            (output.sha256.clone(), output.bytes)
        );
        let picture = image::load_from_memory(&bytes).unwrap();
        assert!(
            picture.color() == image::ColorType::Rgb8
                && picture.into_rgba8() == draw(&small(), output.frame.unwrap())
        );
    }
}

#[test]
fn hashes_depend_on_the_job_and_not_on_how_it_is_run() {
    let desk = Desk::with(&small());
    let whole = desk.result("render job.json --frames 0-5 --threads 2 --backend cpu");
    let part =
        desk.result("render job.json --frames 5 --threads 1 --out elsewhere --force --backend cpu");
    assert_eq!(
        (&part.job_sha256, &part.outputs[0]),
        (&whole.job_sha256, &whole.outputs[5])
    );
    assert_ne!(
        desk.result("render job.json --frames 5 --size 80x45")
            .job_sha256,
        whole.job_sha256
    );
}

#[test]
fn stills_obey_the_pattern_the_transparency_and_the_back_end() {
    let mut job = small();
    (job["kind"], job["frames"], job["backend"]) = (json!("stills"), json!("3,12"), json!("wgpu"));
    (job["output"]["pattern"], job["output"]["transparent"]) =
        (json!("still.%03d.png"), json!(true));
    let desk = Desk::with(&job);
    assert_eq!(
        desk.result("render job.json").engine.backend,
        reelwright::BackendUsed::Wgpu
    );
    assert_eq!(
        desk.files("out"),
        ["result.json", "still.003.png", "still.012.png"]
    );
    assert_eq!(
        image::open(desk.path("out/still.003.png")).unwrap().color(),
        image::ColorType::Rgba8
    );
}

#[test]
fn a_bad_job_exits_2_with_every_problem_and_writes_nothing() {
    let mut job = small();
    job["output"]["widht"] = json!(3);
    scene(&mut job)["actors"] = json!([{"id": "pip", "posture": "crouh", "gestures": [{"id": "wav",
        "startFrame": 0}]}, {"id": "otto", "seed": "x"}]);
    let desk = Desk::with(&job);
    let ran = desk.run("render job.json");
    assert_eq!(
        (ran.status, ran.out.as_str(), desk.files(".")),
        (2, "", vec!["job.json".into()])
    );
    [
        "`width`",
        "`crouch`",
        "`wave`",
        "job.json:",
        "/documents/timeline/scenes/0/actors/1/seed",
    ]
    .iter()
    .for_each(|text| assert!(ran.err.contains(text), "{text}: {}", ran.err));

    let ran = desk.run("validate job.json --json");
    let verdict: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(
        (
            ran.status,
            verdict["errors"].as_array().unwrap().len(),
            &verdict["warnings"][0]["code"]
        ),
        (2, 3, &json!("field.unknown"))
    );
    let line = verdict["warnings"][0]["line"].as_u64().unwrap() as usize;
    assert!(
        format!("{job:#}")
            .lines()
            .nth(line - 1)
            .unwrap()
            .contains("widht")
    );
}

#[test]
fn bad_usage_exits_2_and_says_how_to_fix_it() {
    let desk = Desk::with(&small());
    let cases = [
        ("render job.json --frames 0-47:2", "x2"),
        ("render job.json --frames 240", "0-239"),
        ("render job.json --size 0x0", "from 1 to"),
        ("render job.json --threads 0", "1..="),
        ("render jobs.json", "job.json"),
        ("inspect job.json --frame 999", "0-239"),
        ("schema jobb", "job"),
        ("library characters/oto", "characters/otto"),
    ];
    for (arguments, hint) in cases {
        let ran = desk.run(arguments);
        assert!(
            ran.status == 2 && ran.err.contains(hint) && ran.out.is_empty(),
            "{arguments}: {}",
            ran.err
        );
    }
    assert_eq!(desk.files("."), ["job.json"]);
}

#[test]
fn a_warning_is_recorded_and_fails_only_a_strict_run() {
    let mut job = small();
    job["colour"] = json!(1);
    let desk = Desk::with(&job);
    assert_eq!(
        (
            desk.run("render job.json --frames 0 --strict").status,
            desk.run("validate job.json").status
        ),
        (2, 0)
    );
    assert_eq!(
        desk.result("render job.json --frames 0").warnings[0].path,
        "/colour"
    );
}

#[test]
fn a_malformed_cue_file_is_refused_with_its_line() {
    let mut job = small();
    scene(&mut job)["actors"][0]["speech"] = json!([{"startFrame": 0, "lipSync": "line.tsv"}]);
    let desk = Desk::with(&job);
    std::fs::write(desk.path("line.tsv"), "0.00\tA\n0.10\tB\n0.20\tQ\n").unwrap();
    let ran = desk.run("render job.json");
    assert!(
        ran.status == 2 && ran.err.contains("line.tsv:3"),
        "{}",
        ran.err
    );
}

#[test]
fn a_file_that_cannot_be_written_exits_3_and_leaves_no_part_of_itself() {
    let desk = Desk::with(&small());
    assert_eq!(
        desk.run("render job.json --frames 0 --out job.json/out")
            .status,
        3
    );
    std::fs::create_dir_all(desk.path("out/frame_000001.png")).unwrap();
    let ran = desk.run("render job.json --frames 0-9 --threads 1 --json");
    let result: RenderResult = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(
        (ran.status, result.status, result.outputs.len()),
        (3, Status::Failed, 1)
    );
    assert_eq!(
        desk.files("out"),
        ["frame_000000.png", "frame_000001.png", "result.json"]
    );
    assert_eq!(desk.temporaries("out"), 0);
}

#[test]
fn progress_in_a_log_is_plain_lines_on_standard_error() {
    let ran = Desk::with(&small()).run("render job.json --frames 0-2 --backend cpu");
    assert!(
        ran.err.contains("3/3")
            && ran.err.contains("frames/s")
            && !ran.err.contains(['\r', '\u{1b}'])
            && ran.out.lines().count() == 1
    );
}

#[test]
fn model_sheets_have_safe_and_distinct_names() {
    let characters = json!([{"id": "../a b", "name": "<Zoë & 田中>"}, {"id": "../a?b"}]);
    let desk = Desk::with(
        &json!({"output": {"width": 320, "height": 180}, "documents": {"characters": characters}}),
    );
    desk.result("preview model_sheet job.json --out sheets");
    assert_eq!(
        desk.files("sheets"),
        [
            "line_up.png",
            "model_sheet____a_b.1.png",
            "model_sheet____a_b.png",
            "result.json"
        ]
    );
}

#[test]
fn the_commands_that_only_print_do_so() {
    let desk = Desk::with(&small());
    let json = |arguments: &str| serde_json::from_str::<Value>(&desk.run(arguments).out).unwrap();
    assert_eq!(
        json("inspect job.json --frame 3 --size 640x360")["actors"][0]["id"],
        "pip"
    );
    assert_eq!(
        [
            &json("schema job")["title"],
            &json("library characters/otto")["id"]
        ],
        ["RenderJob", "otto"]
    );
    assert!(
        desk.run("library").out.contains("gestures/wave\n")
            && desk.run("doctor").out.contains("auto: ")
    );
    assert!(
        ["", "render ", "merge ", "farm ", "golden "]
            .iter()
            .all(|command| desk
                .run(&format!("{command}--help"))
                .ok()
                .contains("Example"))
    );
    assert!(["zsh", "fish", "powershell"].iter().all(|shell| {
        desk.run(&format!("completions {shell}"))
            .ok()
            .contains("burn-in")
    }));
    let complete = "source <(\"$0\" completions bash); COMP_WORDS=(reelwright ver); COMP_CWORD=1; _reelwright reelwright ver reelwright; echo $COMPREPLY";
    assert_eq!(desk.shell(complete).ok(), "verify\n");
}

#[test]
fn a_scene_a_shot_or_a_variant_can_be_rendered_alone_and_burnt_in() {
    let mut job = small();
    let scene = |id: &str| {
        json!({"id": id, "set": "studio", "frames": 6, "localFrames": true,
        "shots": [{"id": "wide"}, {"id": "close", "startFrame": 4}]})
    };
    job["documents"]["timeline"] = json!({"scenes": [scene("one"), scene("two")]});
    job["variants"] = json!({"tall": {"output": {"width": 45, "height": 80}}});
    let desk = Desk::with(&job);
    let frames = |flags: &str| {
        desk.result(&format!("render job.json {flags}"))
            .outputs
            .iter()
            .flat_map(|output| output.frame)
            .collect::<Vec<_>>()
    };
    assert_eq!(frames("--scene two --frames 0-8"), [6, 7, 8]);
    assert_eq!(
        [frames("--shot close"), frames("--scene one --shot close")],
        [vec![4, 5, 10, 11], vec![4, 5]]
    );
    frames("--frames 0 --variant tall");
    assert_eq!(
        image::image_dimensions(desk.path("out/tall/frame_000000.png")).unwrap(),
        (45, 80)
    );
    let hashes = |flags: &str| {
        desk.result(&format!("render job.json --frames 0-1 {flags}"))
            .outputs
            .into_iter()
            .map(|output| output.sha256)
            .collect::<Vec<_>>()
    };
    let (plain, burnt) = (hashes("--force"), hashes("--burn-in"));
    assert!(plain[0] == plain[1] && burnt[0] != burnt[1]);
    for (flags, hint) in [
        ("--scene tow", "`two`"),
        ("--shot clse", "`close`"),
        ("--variant tal", "`tall`"),
        ("--scene two --frames 0", "6-9"),
    ] {
        let ran = desk.run(&format!("render job.json {flags}"));
        assert!(
            ran.status == 2 && ran.err.contains(hint),
            "{flags}: {}",
            ran.err
        );
    }
}
