//! A temporary folder in which a test runs the `reelwright` command, and what the command printed.

use reelwright::RenderResult;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// The path of the `reelwright` program that Cargo built for these tests.
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_reelwright");

/// The exit status and the text of a command that has ended.
pub struct CommandOutput {
    /// The exit status, or -1 if a signal ended the command.
    pub status: i32,
    /// Standard output.
    pub out: String,
    /// Standard error.
    pub err: String,
}

impl CommandOutput {
    /// Runs a command to its end.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| {
            panic!("{command:?}: {error}; `.ci/test` installs what tests need")
        });
        Self {
            status: output.status.code().unwrap_or(-1),
            out: String::from_utf8_lossy(&output.stdout).into_owned(),
            err: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Asserts that the command succeeded, and returns its standard output.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}{}", self.out, self.err);
        self.out
    }

    /// Parses standard output as JSON, whatever the exit status was.
    #[track_caller]
    pub fn json<T: DeserializeOwned>(&self) -> T {
        serde_json::from_str(&self.out).unwrap()
    }

    /// Asserts that standard error contains `words`.
    #[track_caller]
    pub fn assert_says(&self, words: &str) {
        assert!(
            self.err.contains(words),
            "no {words:?} in {:.2000}",
            self.err
        );
    }

    /// Asserts that the command refused its input (exit status 2) with `words` in the message.
    #[track_caller]
    pub fn assert_refused(&self, words: &str) {
        assert_eq!(self.status, 2, "expected {words:?}: {:.2000}", self.err);
        self.assert_says(words);
    }
}

/// A temporary folder, removed on drop. Its methods take paths relative to it, and the
/// `arguments` of `reelwright` as one string, which they split at each space.
pub struct WorkFolder(tempfile::TempDir);

impl WorkFolder {
    /// A folder that holds `job` as `job.json`, pretty-printed.
    pub fn with(job: &Value) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("job.json", format!("{job:#}"));
        folder
    }

    /// A folder whose `job.json` is `{}`, for a test that writes its own files.
    pub fn with_empty_job() -> Self {
        Self::with(&json!({}))
    }

    /// The absolute path of a file in the folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, making the folders above it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Prepares to run any program in the folder.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0);
        command
    }

    fn reelwright(&self, arguments: &str) -> Command {
        let mut command = self.command(PROGRAM);
        command.args(arguments.split(' '));
        command
    }

    /// Runs `reelwright` to its end.
    pub fn run(&self, arguments: &str) -> CommandOutput {
        CommandOutput::of(&mut self.reelwright(arguments))
    }

    /// Runs `reelwright` with `path` as its whole `PATH`.
    pub fn run_with_path(&self, arguments: &str, path: &Path) -> CommandOutput {
        CommandOutput::of(self.reelwright(arguments).env("PATH", path))
    }

    /// Runs a bash script, in which `$0` is `reelwright`.
    pub fn shell(&self, script: &str) -> CommandOutput {
        CommandOutput::of(self.command("bash").args(["-c", script, PROGRAM]))
    }

    /// Starts `reelwright` in the background, discarding what it prints.
    pub fn start(&self, arguments: &str) -> Child {
        let mut command = self.reelwright(arguments);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command.spawn().unwrap()
    }

    /// The sorted names in a subfolder; none if it does not exist. `.reelwright`, where renders
    /// keep their journals and half-written files, is left out.
    pub fn files(&self, subfolder: &str) -> Vec<String> {
        let Ok(entries) = self.path(subfolder).read_dir() else {
            return Vec::new();
        };
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .filter(|name| name != ".reelwright")
            .collect();
        names.sort();
        names
    }

    /// How many half-written (`.part`) files are left in an output folder.
    pub fn temporaries(&self, output_folder: &str) -> usize {
        let names = self.files(&format!("{output_folder}/.reelwright"));
        names.iter().filter(|name| name.ends_with(".part")).count()
    }

    /// Runs a command that must succeed with `--json`, and parses the result that it prints.
    #[track_caller]
    pub fn result(&self, arguments: &str) -> RenderResult {
        let printed = self.run(&format!("{arguments} --json")).ok();
        serde_json::from_str(&printed).unwrap()
    }

    /// Reads the `result.json` of an output folder.
    pub fn result_in(&self, output_folder: &str) -> RenderResult {
        serde_json::from_slice(&self.read(&format!("{output_folder}/result.json"))).unwrap()
    }
}

/// The path and the SHA-256 of each file that a render wrote.
pub fn hashes(result: &RenderResult) -> Vec<(String, String)> {
    let outputs = result.outputs.iter();
    outputs
        .map(|output| (output.path.clone(), output.sha256.clone()))
        .collect()
}

/// Polls until `condition` holds. The time limit only ends a test that would otherwise hang.
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    const TIME_LIMIT: Duration = Duration::from_secs(300);

    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < TIME_LIMIT, "still waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Sends a process the signal with this name, such as `TERM`.
pub fn signal(name: &str, process_id: u32) {
    let script = format!("kill -{name} {process_id}");
    CommandOutput::of(Command::new("bash").args(["-c", &script])).ok();
}
