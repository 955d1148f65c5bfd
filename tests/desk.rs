//! A folder in which to run the `reelwright` command.

use reelwright::RenderResult;
use serde_json::Value;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub struct Desk(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_reelwright");

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        let output = command.output().unwrap_or_else(|error| {
            panic!("{command:?}: {error}; `.ci/test` installs what tests need")
        });
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        Ran {
            status: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// What it printed, if it went well.
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}{}", self.out, self.err);
        self.out
    }
}

impl Desk {
    /// A folder that holds `job.json`.
    pub fn with(job: &Value) -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        desk.write("job.json", format!("{job:#}"));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Any program, to be run in the folder.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0);
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(self.command(PROGRAM).args(arguments.split(' ')))
    }

    /// Runs it where other programs are found only on `path`.
    pub fn run_with_path(&self, arguments: &str, path: &Path) -> Ran {
        Ran::of(
            self.command(PROGRAM)
                .args(arguments.split(' '))
                .env("PATH", path),
        )
    }

    /// Runs a line of shell, in which `$0` is the program.
    pub fn shell(&self, line: &str) -> Ran {
        Ran::of(self.command("bash").args(["-c", line, PROGRAM]))
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.command(PROGRAM)
            .args(arguments.split(' '))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    }

    /// What is in a folder, but for the one that runs keep their journals in.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let names = self
            .path(folder)
            .read_dir()
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.filter(|name| name != ".reelwright").collect();
        names.sort();
        names
    }

    pub fn temporaries(&self, folder: &str) -> usize {
        self.files(&format!("{folder}/.reelwright"))
            .iter()
            .filter(|name| name.ends_with(".part"))
            .count()
    }

    pub fn result(&self, arguments: &str) -> RenderResult {
        serde_json::from_str(&self.run(&format!("{arguments} --json")).ok()).unwrap()
    }

    pub fn result_in(&self, folder: &str) -> RenderResult {
        serde_json::from_slice(&self.read(&format!("{folder}/result.json"))).unwrap()
    }
}

pub fn hashes(result: &RenderResult) -> Vec<(String, String)> {
    result
        .outputs
        .iter()
        .map(|output| (output.path.clone(), output.sha256.clone()))
        .collect()
}

/// The limit is only there to end a test that would otherwise hang.
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < Duration::from_secs(300),
            "still waiting for {what}"
        );
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn signal(name: &str, process: u32) {
    Ran::of(Command::new("bash").args(["-c", &format!("kill -{name} {process}")])).ok();
}
