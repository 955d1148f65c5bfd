//! Tests of runs that share an output folder, through the public API.

use crate::{Code, Job, OutputFile, Overrides, RenderResult, RunOptions, compare};
use serde_json::json;
use std::path::Path;

/// Two scenes of two frames. Each has a dent that misses its wall, which only solving it can find.
fn job(folder: &Path, change: impl FnOnce(&mut Overrides)) -> Job {
    let scene = |id: &str, start_frame: u32| {
        json!({
            "id": id, "set": "yard", "startFrame": start_frame, "shots": [{"id": id}],
            "damage": [{"kind": "dent", "element": "wall", "spotM": [9, 0]}],
        })
    };
    let wall = json!({"id": "wall", "piece": "prim.panel", "sizeM": [4, 2, 0.1]});
    let written = json!({
        "output": {"dir": ".", "width": 32, "height": 18},
        "documents": {
            "sets": [{"id": "yard", "elements": [wall]}],
            "timeline": {"durationFrames": 4, "scenes": [scene("one", 0), scene("two", 2)]},
        },
    });

    let mut overrides = Overrides::default();
    change(&mut overrides);
    Job::from_json(&written.to_string(), folder, &overrides).unwrap()
}

fn render(folder: &Path, frames: &str) -> RenderResult {
    let job = job(folder, |overrides| overrides.frames = frames.parse().ok());
    job.run(&RunOptions::default()).unwrap()
}

#[test]
fn a_chunk_warns_of_its_own_scenes_and_a_merge_of_each_scene_once() {
    let folder = tempfile::tempdir().unwrap();
    let chunks = ["3", "1-2", "0"].map(|frames| render(folder.path(), frames));
    assert_eq!(chunks.map(|result| result.warnings.len()), [1, 2, 1]);

    let whole = job(folder.path(), |_| {});
    let merged = whole.merge(&RunOptions::default()).unwrap();
    assert_eq!(merged.warnings, whole.warnings());
    assert_eq!(merged.warnings[1].code, Code::MarkOffElement);
}

#[test]
fn turning_the_cache_off_changes_no_byte() {
    let outputs_with = |cache_mb| {
        let folder = tempfile::tempdir().unwrap();
        let job = job(folder.path(), |overrides| overrides.cache_mb = cache_mb);
        job.run(&RunOptions::default()).unwrap().outputs
    };
    assert_eq!(outputs_with(Some(0)), outputs_with(None));
}

/// Writes a frame, a result and a journal as version 0.1.0 did, with its own hash of the job.
fn write_as_first_release(folder: &Path) {
    let contents = b"an older build's frame";
    let file = OutputFile::drawn("frame_000000.png".into(), Some(0), contents);
    std::fs::write(folder.join(&file.path), contents).unwrap();

    let job_sha256 = "1".repeat(64);
    let engine = json!({"version": "0.1.0", "build": "older", "backend": "cpu", "adapter": "avx2"});
    let result = json!({
        "schemaVersion": "1.0", "status": "ok", "kind": "frames", "jobSha256": job_sha256,
        "engine": engine, "outputs": [file], "warnings": [], "errors": [],
        "timing": {"totalSec": 0.5, "threads": 2, "drawn": 1},
    });
    std::fs::write(folder.join("result.json"), result.to_string()).unwrap();

    let begun = json!({"begun": {"jobSha256": job_sha256, "engine": engine}});
    let wrote = json!({"wrote": {"file": file, "picture": "2".repeat(64)}});
    let journal = format!("{begun}\n{wrote}\n\"ended\"\n");
    std::fs::create_dir(folder.join(".reelwright")).unwrap();
    std::fs::write(folder.join(".reelwright/run-0.jsonl"), journal).unwrap();
}

#[test]
fn a_folder_from_the_first_release_is_verified_and_rendered_into_without_force() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    write_as_first_release(folder);
    assert!(compare::verify(folder).unwrap().is_sound());

    let result = render(folder, "0");
    assert_eq!(result.outputs[0].path, "frame_000000.png");
    assert!(!result.outputs[0].reused);
    assert!(compare::verify(folder).unwrap().is_sound());

    // The old journal was understood, or it would not have been cleared away.
    assert!(!folder.join(".reelwright/run-0.jsonl").exists());
}
