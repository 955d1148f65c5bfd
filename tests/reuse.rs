//! A run draws only what it must, and its files are those of a clean run.

use crate::desk::{Desk, hashes};
use crate::support::*;
use reelwright::RenderResult;
use serde_json::{Value, json};

fn drawn(result: &RenderResult) -> Vec<u32> {
    let frames: Vec<_> = result
        .outputs
        .iter()
        .filter(|output| !output.reused)
        .filter_map(|output| output.frame)
        .collect();
    assert_eq!(
        frames.len(),
        result.timing.drawn,
        "what is said to be reused was not drawn"
    );
    frames
}

fn assert_clean(desk: &Desk, result: &RenderResult, flags: &str) {
    assert_eq!(
        hashes(result),
        hashes(&desk.result(&format!("render job.json --out clean --force{flags}")))
    );
    desk.run("verify out").ok();
}

#[test]
fn an_empty_cut_altered_stale_or_missing_file_is_drawn_again_and_no_other() {
    let desk = Desk::with(&episode(8));
    let first = desk.result("render job.json");
    assert_eq!(
        (
            drawn(&first).len(),
            drawn(&desk.result("render job.json")).len()
        ),
        (8, 0)
    );
    let name = |frame: u32| format!("out/frame_00000{frame}.png");
    let mut altered = desk.read(&name(3));
    altered[100] ^= 1;
    desk.write(&name(1), "");
    desk.write(&name(2), &desk.read(&name(2))[..500]);
    desk.write(&name(3), altered);
    desk.write(&name(4), desk.read(&name(5)));
    std::fs::remove_file(desk.path(&name(6))).unwrap();
    let second = desk.result("render job.json");
    assert_eq!(
        (drawn(&second), hashes(&second)),
        (vec![1, 2, 3, 4, 6], hashes(&first))
    );
    assert_eq!(drawn(&desk.result("render job.json --force")).len(), 8);
    assert_eq!(
        desk.files("out/.reelwright").len(),
        1,
        "journals that say nothing more are not kept"
    );
}

#[test]
fn frames_of_another_size_back_end_or_build_are_not_kept() {
    let desk = Desk::with(&episode(2));
    for flags in [
        "",
        " --size 64x36",
        " --size 64x36 --backend wgpu",
        " --size 64x36",
        " --size 64x36 --burn-in",
        "",
    ] {
        assert_eq!(
            drawn(&desk.result(&format!("render job.json{flags}"))),
            [0, 1],
            "{flags}"
        );
    }
    let journal = format!("out/.reelwright/{}", desk.files("out/.reelwright")[0]);
    desk.write(
        &journal,
        String::from_utf8(desk.read(&journal))
            .unwrap()
            .replace(reelwright_render::BUILD, "older"),
    );
    assert_eq!(drawn(&desk.result("render job.json")), [0, 1]);
    let mut clear = episode(2);
    clear["output"]["transparent"] = json!(true);
    desk.write("job.json", clear.to_string());
    assert_eq!(drawn(&desk.result("render job.json")), [0, 1]);
}

fn talk(second_line: &str) -> Value {
    let mut job = episode(60);
    job["documents"]["style"] = json!({});
    scene(&mut job)["actors"] = json!([{"id": "pip", "speech": [
        {"startFrame": 4, "frames": 12, "lipSync": "one.tsv"}, {"startFrame": 36, "frames": 12, "text": second_line}]}]);
    aim(&mut job, [0.0, 1.0, 1.0], [0.0, 1.0, 0.0], 35.0);
    job
}

#[test]
fn an_edit_to_one_line_or_one_cue_file_draws_just_the_frames_that_it_changes() {
    let desk = Desk::with(&talk("Hello"));
    desk.write("one.tsv", "0.0\tD\n0.25\tF\n0.5\tX\n");
    let mut before = desk.result("render job.json");
    for (file, contents, line) in [
        ("job.json", talk("Oops, bye").to_string(), 30..56),
        ("one.tsv", "0.0\tD\n0.25\tB\n0.5\tX\n".into(), 0..24),
    ] {
        desk.write(file, contents);
        let after = desk.result("render job.json");
        let changed = (0..60).filter(|&frame| {
            before.outputs[frame as usize].sha256 != after.outputs[frame as usize].sha256
        });
        let (changed, drawn): (Vec<u32>, _) = (changed.collect(), drawn(&after));
        assert!(
            changed.len() > 3 && changed.iter().all(|frame| drawn.contains(frame)),
            "{changed:?} {drawn:?}"
        );
        assert!(
            drawn.iter().all(|frame| line.contains(frame)) && after.job_sha256 != before.job_sha256,
            "{drawn:?}"
        );
        assert_clean(&desk, &after, "");
        before = after;
    }
}

#[test]
fn identical_frames_are_drawn_once_wherever_they_fall() {
    let mut job = episode(40);
    job["documents"]["style"] = json!({});
    let shot = |index: u32| json!({"id": format!("s{index}"), "startFrame": index * 5, "camera": {"positionM": [0, 1 + index % 2, 5]}});
    scene(&mut job)["shots"] = (0..8).map(shot).collect();
    for threads in [1, 4] {
        let desk = Desk::with(&job);
        let result = desk.result(&format!(
            "render job.json --threads {threads} --movie ep.apng"
        ));
        assert_eq!(drawn(&result), [0, 5]);
        assert_clean(&desk, &result, " --movie ep.apng");
        let alone = desk.result(&format!(
            "render job.json --threads {threads} --movie ep.apng --no-png --out alone"
        ));
        assert!(alone.timing.drawn <= 8 * threads && alone.outputs[0] == result.outputs[40]);
    }
}

#[test]
fn a_movie_made_from_kept_frames_is_the_same_movie() {
    for (transparent, movie) in [(false, "ep.gif"), (true, "ep.apng"), (true, "ep.mkv")] {
        let mut job = talk("Hi");
        (job["output"]["transparent"], job["documents"]["sets"][0]) =
            (json!(transparent), json!({"id": "studio"}));
        let (desk, flags) = (Desk::with(&job), format!(" --frames 0-9 --movie {movie}"));
        desk.write("one.tsv", "0.0\tD\n0.5\tX\n");
        desk.result("render job.json --frames 0-9x3");
        let result = desk.result(&format!("render job.json{flags}"));
        assert_eq!(drawn(&result), [1, 2, 4, 5, 7, 8]);
        assert_clean(&desk, &result, &flags);
    }
}
