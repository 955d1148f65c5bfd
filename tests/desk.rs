//! A folder in which to run the `reelwright` command.

use reelwright::RenderResult;
use serde_json::Value;
use std::path::{Path, PathBuf};

pub struct Desk(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    /// A folder that holds `job.json`.
    pub fn with(job: &Value) -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        std::fs::write(desk.path("job.json"), format!("{job:#}")).unwrap();
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.run_with_path(arguments, std::env::var_os("PATH").unwrap_or_default().as_ref())
    }

    /// Runs it where other programs are found only on `path`.
    pub fn run_with_path(&self, arguments: &str, path: &Path) -> Ran {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_reelwright"));
        let output = command.args(arguments.split(' ')).env("PATH", path).current_dir(&self.0).output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    pub fn files(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<_> = self
            .path(folder)
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn result(&self, arguments: &str) -> RenderResult {
        let ran = self.run(&format!("{arguments} --json"));
        assert_eq!(ran.status, 0, "{}", ran.err);
        serde_json::from_str(&ran.out).unwrap()
    }
}
