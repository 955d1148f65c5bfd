//! The `reelwright` command as a script would use it: its files, its output and its exit statuses.
//!
//! Status 2 means that the job or the usage is wrong, and 3 that the machine let the run down.

use crate::support::*;
use crate::work_folder::WorkFolder;
use image::ColorType;
use reelwright::{BackendUsed, RenderResult, Status};
use reelwright_util::Digest;
use serde_json::{Value, json};

/// One actor in a small picture of odd width and height.
fn small_job() -> Value {
    let mut job = studio(json!([{"id": "pip"}]));
    job["output"] = json!({"width": 161, "height": 91});
    job
}

fn frame_numbers(result: &RenderResult) -> Vec<u32> {
    result
        .outputs
        .iter()
        .filter_map(|output| output.frame)
        .collect()
}

#[test]
fn render_writes_the_frames_and_their_hashes_and_leaves_other_files_alone() {
    let folder = WorkFolder::with(&small_job());
    folder.write("out/notes.txt", "mine");

    let result = folder.result("render job.json --frames 7,0-4x2 --backend cpu");

    assert_eq!(
        folder.files("out").join(" "),
        "frame_000000.png frame_000002.png frame_000004.png frame_000007.png notes.txt result.json"
    );
    assert_eq!(folder.result_in("out"), result);
    assert_eq!(result.status, Status::Ok);
    assert_eq!(frame_numbers(&result), [0, 2, 4, 7]);
    for output in &result.outputs {
        let bytes = folder.read(&format!("out/{}", output.path));
        assert_eq!(Digest::of(&bytes).to_string(), output.sha256);
        assert_eq!(bytes.len() as u64, output.bytes);

        let picture = image::load_from_memory(&bytes).unwrap();
        assert_eq!(picture.color(), ColorType::Rgb8);
        assert!(picture.into_rgba8() == draw(&small_job(), output.frame.unwrap()));
    }
}

#[test]
fn hashes_depend_on_the_job_and_not_on_how_it_is_run() {
    let folder = WorkFolder::with(&small_job());

    let whole = folder.result("render job.json --frames 0-5 --threads 2 --backend cpu");
    let part = folder
        .result("render job.json --frames 5 --threads 1 --out elsewhere --force --backend cpu");
    let resized = folder.result("render job.json --frames 5 --size 80x45 --out small");

    assert_eq!(part.job_sha256, whole.job_sha256);
    assert_eq!(part.outputs[0], whole.outputs[5]);
    assert_ne!(resized.job_sha256, whole.job_sha256);
}

#[test]
fn stills_obey_the_pattern_the_transparency_and_the_back_end() {
    let mut job = small_job();
    job["kind"] = json!("stills");
    job["frames"] = json!("3,12");
    job["backend"] = json!("wgpu");
    job["output"]["pattern"] = json!("still.%03d.png");
    job["output"]["transparent"] = json!(true);
    let folder = WorkFolder::with(&job);

    let result = folder.result("render job.json");

    assert_eq!(result.engine.backend, BackendUsed::Wgpu);
    assert_eq!(
        folder.files("out"),
        ["result.json", "still.003.png", "still.012.png"]
    );
    let still = image::open(folder.path("out/still.003.png")).unwrap();
    assert_eq!(still.color(), ColorType::Rgba8);
}

#[test]
fn a_bad_job_exits_2_with_every_problem_and_writes_nothing() {
    let mut job = small_job();
    job["output"]["widht"] = json!(3);
    scene(&mut job)["actors"] = json!([
        {"id": "pip", "posture": "crouh", "gestures": [{"id": "wav", "startFrame": 0}]},
        {"id": "otto", "seed": "x"}
    ]);
    let folder = WorkFolder::with(&job);

    let render = folder.run("render job.json");

    assert_eq!(render.out, "");
    assert_eq!(folder.files("."), ["job.json"]);
    for words in [
        "`width`",
        "`crouch`",
        "`wave`",
        "job.json:",
        "/documents/timeline/scenes/0/actors/1/seed",
    ] {
        render.assert_refused(words);
    }

    let validate = folder.run("validate job.json --json");

    let report: Value = validate.json();
    assert_eq!(validate.status, 2);
    assert_eq!(report["errors"].as_array().unwrap().len(), 4);
    let slip = &report["errors"][0];
    assert_eq!(slip["code"], "field.unknown");
    let line_number = slip["line"].as_u64().unwrap() as usize;
    let job_text = folder.read_text("job.json");
    assert!(
        job_text
            .lines()
            .nth(line_number - 1)
            .unwrap()
            .contains("widht")
    );
}

#[test]
fn bad_usage_exits_2_and_says_how_to_fix_it() {
    let folder = WorkFolder::with(&small_job());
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
        let run = folder.run(arguments);
        run.assert_refused(hint);
        assert_eq!(run.out, "", "{arguments}");
    }
    assert_eq!(folder.files("."), ["job.json"]);
}

#[test]
fn a_warning_is_recorded_and_fails_only_a_strict_run() {
    let mut job = small_job();
    job["colour"] = json!(1);
    let folder = WorkFolder::with(&job);

    assert_eq!(folder.run("render job.json --frames 0 --strict").status, 2);
    assert_eq!(folder.run("validate job.json").status, 0);

    let result = folder.result("render job.json --frames 0");
    assert_eq!(result.warnings[0].path, "/colour");
}

#[test]
fn a_malformed_cue_file_is_refused_with_its_line() {
    let mut job = small_job();
    scene(&mut job)["actors"][0]["speech"] = json!([{"startFrame": 0, "lipSync": "line.tsv"}]);
    let folder = WorkFolder::with(&job);
    // `Q` is not a mouth shape.
    folder.write("line.tsv", "0.00\tA\n0.10\tB\n0.20\tQ\n");

    folder.run("render job.json").assert_refused("line.tsv:3");
}

#[test]
fn a_file_that_cannot_be_written_exits_3_and_leaves_no_part_of_itself() {
    let folder = WorkFolder::with(&small_job());
    let inside_a_file = folder.run("render job.json --frames 0 --out job.json/out");
    assert_eq!(inside_a_file.status, 3);

    // A folder stands where the second frame should go.
    std::fs::create_dir_all(folder.path("out/frame_000001.png")).unwrap();
    let run = folder.run("render job.json --frames 0-9 --threads 1 --force --json");

    let result: RenderResult = run.json();
    assert_eq!(run.status, 3);
    assert_eq!(result.status, Status::Failed);
    assert_eq!(result.outputs.len(), 1);
    assert_eq!(
        folder.files("out"),
        ["frame_000000.png", "frame_000001.png", "result.json"]
    );
    assert_eq!(folder.temporaries("out"), 0);
}

#[test]
fn progress_in_a_log_is_plain_lines_on_standard_error() {
    let folder = WorkFolder::with(&small_job());

    let run = folder.run("render job.json --frames 0-2 --backend cpu");

    run.assert_says("3/3");
    run.assert_says("frames/s");
    assert!(
        !run.err.contains(['\r', '\u{1b}']),
        "no terminal control codes"
    );
    assert_eq!(run.out.lines().count(), 1);
}

#[test]
fn model_sheets_have_safe_and_distinct_names() {
    let folder = WorkFolder::with(&json!({
        "output": {"width": 320, "height": 180},
        "documents": {"characters": [{"id": "../a b", "name": "<Zoë & 田中>"}, {"id": "../a?b"}]}
    }));

    folder.result("preview model_sheet job.json --out sheets");

    assert_eq!(
        folder.files("sheets"),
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
    let folder = WorkFolder::with(&small_job());
    let printed_json = |arguments: &str| folder.run(arguments).json::<Value>();

    let inspection = printed_json("inspect job.json --frame 3 --size 640x360");
    assert_eq!(inspection["actors"][0]["id"], "pip");
    assert_eq!(printed_json("schema job")["title"], "RenderJob");
    assert_eq!(printed_json("library characters/otto")["id"], "otto");
    assert!(folder.run("library").out.contains("gestures/wave\n"));
    assert!(folder.run("doctor").out.contains("auto: "));

    for command in ["", "render ", "merge ", "farm ", "golden "] {
        let help = folder.run(&format!("{command}--help")).ok();
        assert!(help.contains("Example"), "{command}");
    }
    for shell in ["zsh", "fish", "powershell"] {
        let completions = folder.run(&format!("completions {shell}")).ok();
        assert!(completions.contains("burn-in"), "{shell}");
    }

    // This is what bash does when Tab is pressed after `reelwright ver`.
    let press_tab = r#"
        source <("$0" completions bash)
        COMP_WORDS=(reelwright ver); COMP_CWORD=1
        _reelwright reelwright ver reelwright
        echo $COMPREPLY"#;
    assert_eq!(folder.shell(press_tab).ok(), "verify\n");
}

/// A scene of six frames, of which the last two are the shot `close`.
fn scene_of_two_shots(id: &str) -> Value {
    json!({
        "id": id, "set": "studio", "frames": 6, "localFrames": true,
        "shots": [{"id": "wide"}, {"id": "close", "startFrame": 4}]
    })
}

#[test]
fn a_scene_a_shot_or_a_variant_can_be_rendered_alone_and_burnt_in() {
    let mut job = small_job();
    job["documents"]["timeline"] =
        json!({"scenes": [scene_of_two_shots("one"), scene_of_two_shots("two")]});
    job["variants"] = json!({"tall": {"output": {"width": 45, "height": 80}}});
    let folder = WorkFolder::with(&job);
    let render = |flags: &str| folder.result(&format!("render job.json {flags}"));

    assert_eq!(
        frame_numbers(&render("--scene two --frames 0-8")),
        [6, 7, 8]
    );
    assert_eq!(frame_numbers(&render("--shot close")), [4, 5, 10, 11]);
    assert_eq!(frame_numbers(&render("--scene one --shot close")), [4, 5]);

    render("--frames 0 --variant tall");
    let size = image::image_dimensions(folder.path("out/tall/frame_000000.png")).unwrap();
    assert_eq!(size, (45, 80));

    // Nothing moves, so two frames differ only once their numbers are burnt in.
    let plain = render("--frames 0-1 --force").outputs;
    let burnt_in = render("--frames 0-1 --burn-in --out draft").outputs;
    assert_eq!(plain[0].sha256, plain[1].sha256);
    assert_ne!(burnt_in[0].sha256, burnt_in[1].sha256);

    for (flags, hint) in [
        ("--scene tow", "`two`"),
        ("--shot clse", "`close`"),
        ("--variant tal", "`tall`"),
        ("--scene two --frames 0", "6-9"),
    ] {
        folder
            .run(&format!("render job.json {flags}"))
            .assert_refused(hint);
    }
}
