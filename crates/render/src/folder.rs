//! The output folder. Other runs may be writing to it, so a file appears under its name whole or not at all.

use reelwright_spec::result::{OutputFile, RenderResult};
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::Digest;
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::NamedTempFile;

pub const RESULT: &str = "result.json";
/// Journals, bakes and temporary files are kept in here, and nothing outside it is ever removed.
const OWN: &str = ".reelwright";
const PART: &str = "part";
/// A file of a run's own that has been left alone for this long has no run behind it.
const ABANDONED_AFTER: Duration = Duration::from_secs(7 * 24 * 3600);

pub struct Folder {
    path: PathBuf,
    /// Where the temporary files go.
    pub own: PathBuf,
    /// A random name, which starts those of this run's own files.
    pub run_name: String,
}

/// A file under a temporary name. It is removed when dropped.
pub struct Part {
    file: NamedTempFile,
    name: String,
    destination: PathBuf,
}

impl Folder {
    /// A folder for runs to write to.
    pub fn for_runs(path: &Path) -> Result<Folder, Box<Diagnostic>> {
        let folder = Folder {
            own: path.join(OWN),
            ..Folder::create(path)?
        };
        std::fs::create_dir_all(&folder.own).map_err(|error| unwritable(path, &error))?;
        folder.remove_parts(is_abandoned);
        Ok(folder)
    }

    /// A folder with no journals.
    pub fn create(path: &Path) -> Result<Folder, Box<Diagnostic>> {
        let path = if path.as_os_str().is_empty() {
            Path::new(".")
        } else {
            path
        };
        std::fs::create_dir_all(path).map_err(|error| unwritable(path, &error))?;
        let run_name = format!(
            "run-{:016x}",
            std::hash::RandomState::new().hash_one(std::process::id())
        );
        Ok(Folder {
            path: path.into(),
            own: path.into(),
            run_name,
        })
    }

    /// The files that runs keep for themselves, with one ending.
    pub fn own_files(&self, ending: &str) -> Vec<PathBuf> {
        let paths = self
            .own
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let is_own = |path: &PathBuf| {
            path.file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"run-"))
        };
        let mut paths: Vec<_> = paths
            .filter(is_own)
            .filter(|path| path.extension().is_some_and(|own| own == ending))
            .collect();
        paths.sort();
        paths
    }

    fn remove_parts(&self, is_wanted: impl Fn(&Path) -> bool) {
        // Another run may be doing the same, and a part that stays does no harm.
        self.own_files(PART)
            .iter()
            .filter(|path| is_wanted(path))
            .for_each(|path| _ = std::fs::remove_file(path));
    }

    /// Removes what this run has in flight, when it is stopped without waiting for its threads.
    pub fn drop_parts(&self) {
        self.remove_parts(|path| {
            path.file_name()
                .is_some_and(|name| name.to_string_lossy().starts_with(&self.run_name))
        });
    }

    /// Starts the file that is to be called `name`.
    pub fn begin(&self, name: &str) -> Result<Part, Box<Diagnostic>> {
        let (destination, prefix, suffix) = (
            self.path.join(name),
            format!("{}-", self.run_name),
            format!(".{PART}"),
        );
        // Made with `File`, so that it gets the permissions that the user's umask asks for.
        let open = |temporary: &Path| File::create_new(temporary);
        let file = tempfile::Builder::new()
            .prefix(&prefix)
            .suffix(&suffix)
            .make_in(&self.own, open);
        Ok(Part {
            file: file.map_err(|error| unwritable(&destination, &error))?,
            name: name.into(),
            destination,
        })
    }

    /// Reads a plain file over `contents` if it has one of some lengths, and gives its SHA-256.
    pub fn read(
        &self,
        name: &str,
        is_length: impl Fn(u64) -> bool,
        contents: &mut Vec<u8>,
    ) -> Option<String> {
        let path = self.path.join(name);
        path.metadata()
            .ok()
            .filter(|found| found.is_file() && is_length(found.len()))?;
        contents.clear();
        File::open(path)
            .and_then(|mut file| file.read_to_end(contents))
            .ok()?;
        Some(Digest::of(contents).to_string())
    }

    pub fn write_result(&self, result: &RenderResult) -> Result<(), Box<Diagnostic>> {
        let text =
            serde_json::to_string_pretty(result).expect("a result has only text for keys") + "\n";
        self.write(RESULT, text.as_bytes())
    }

    /// Writes a file among those that runs keep for themselves.
    pub fn write_own(&self, name: &str, pieces: &[&[u8]]) -> Result<(), Box<Diagnostic>> {
        Part {
            destination: self.own.join(name),
            ..self.begin(name)?
        }
        .fill(pieces)
    }

    pub fn write(&self, name: &str, contents: &[u8]) -> Result<(), Box<Diagnostic>> {
        self.begin(name)?.fill(&[contents])
    }
}

impl Part {
    /// Where it is for now.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn reopen(&self) -> io::Result<File> {
        self.file.reopen()
    }

    pub fn unwritable(&self, error: &io::Error) -> Box<Diagnostic> {
        unwritable(&self.destination, error)
    }

    fn fill(mut self, pieces: &[&[u8]]) -> Result<(), Box<Diagnostic>> {
        let written = pieces
            .iter()
            .try_for_each(|piece| self.file.as_file_mut().write_all(piece));
        written.map_err(|error| self.unwritable(&error))?;
        self.rename()
    }

    fn rename(self) -> Result<(), Box<Diagnostic>> {
        self.file
            .persist(&self.destination)
            .map(drop)
            .map_err(|failure| unwritable(&self.destination, &failure.error))
    }

    /// Gives it its name, and says what it holds.
    pub fn finish(self) -> Result<OutputFile, Box<Diagnostic>> {
        let (sha256, bytes) = File::open(self.path())
            .and_then(Digest::of_stream)
            .map_err(|error| self.unwritable(&error))?;
        let output = OutputFile::hashed(self.name.clone(), None, bytes, sha256);
        self.rename().map(|()| output)
    }
}

pub fn is_abandoned(path: &Path) -> bool {
    let age = path
        .metadata()
        .and_then(|found| found.modified())
        .ok()
        .and_then(|time| time.elapsed().ok());
    age.is_some_and(|age| age > ABANDONED_AFTER)
}

pub fn unwritable(path: &Path, error: &io::Error) -> Box<Diagnostic> {
    let problem = Diagnostic::new(
        Code::Unwritable,
        "/output/dir",
        format!("cannot write `{}`: {error}", path.display()),
    );
    problem
        .with_help("check the folder's permissions and free space, or choose another with `--out`")
        .into()
}
