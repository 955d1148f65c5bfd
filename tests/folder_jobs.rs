//! The small job that the tests of output folders render, and a way to see what a folder holds.

use crate::support::*;
use crate::work_folder::{CommandOutput, WorkFolder};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// One version of a job that is quick to draw, and whose movie needs no ffmpeg.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cut {
    pub color: &'static str,
    pub frames: u32,
    pub pattern: &'static str,
    pub movie: &'static str,
    /// With a line of dialogue, the movie has captions.
    pub has_line: bool,
}

pub const FIRST_CUT: Cut = Cut {
    color: "#204060",
    frames: 4,
    pattern: "frame_#.png",
    movie: "ep.apng",
    has_line: false,
};

pub const RED_CUT: Cut = Cut {
    color: "#c02010",
    ..FIRST_CUT
};

impl Cut {
    pub fn job(&self) -> Value {
        let mut job = episode(self.frames);
        job["output"] =
            json!({"width": 64, "height": 36, "pattern": self.pattern, "movie": self.movie});
        job["variants"] = json!({"tall": {"output": {"width": 36, "height": 64}}});
        job["documents"]["sets"][0] =
            json!({"id": "studio", "backdrop": {"kind": "color", "color": self.color}});
        if self.has_line {
            let speech = json!([{"startFrame": 0, "frames": 2, "text": "Hi"}]);
            scene(&mut job)["actors"] = json!([{"id": "pip", "speech": speech}]);
        }
        job
    }

    pub fn save_as(&self, folder: &WorkFolder, name: &str) {
        folder.write(name, self.job().to_string());
    }

    /// A folder with this cut as `job.json`, rendered into `out`.
    pub fn rendered(&self) -> WorkFolder {
        let folder = WorkFolder::with(&self.job());
        folder.result("render job.json");
        folder
    }
}

/// Files' contents by their names.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The files directly in an output folder, without `result.json`, which differs with each run.
pub fn files_in(folder: &WorkFolder, output_folder: &str) -> Files {
    let mut files = Files::new();
    for name in folder.files(output_folder) {
        let path = format!("{output_folder}/{name}");
        if name != "result.json" && folder.path(&path).is_file() {
            files.insert(name, folder.read(&path));
        }
    }
    files
}

/// Runs a command that must be refused with `output.exists`, and must leave `out` as it was.
#[track_caller]
pub fn assert_kept_from(folder: &WorkFolder, arguments: &str) -> CommandOutput {
    let everything = || {
        folder
            .shell("find out -type f | sort | xargs sha256sum")
            .ok()
    };
    let before = everything();

    let run = folder.run(arguments);

    run.assert_refused("output.exists");
    assert_eq!(everything(), before, "{arguments}");
    run
}

/// Asserts that `out` holds just what a render of `job` into an empty folder makes, and verifies.
#[track_caller]
pub fn assert_clean(folder: &WorkFolder, job: &str) {
    folder.shell("rm -rf clean").ok();
    folder.result(&format!("render {job} --out clean"));
    assert_eq!(folder.files("out"), folder.files("clean"));
    assert!(files_in(folder, "out") == files_in(folder, "clean"));
    folder.run("verify out").ok();
}

/// What `verify` says is wrong with `out`, one line to a file. It must exit with 1.
#[track_caller]
pub fn faults_in_out(folder: &WorkFolder) -> Vec<String> {
    let verify = folder.run("verify out");
    assert_eq!(verify.status, 1, "{}{}", verify.out, verify.err);
    let faults = verify.out.lines().filter(|line| line.contains(": "));
    faults.map(String::from).collect()
}
