//! The output folder. Other runs may be writing to it, so a file appears under its name whole or not at all.

use reelwright_spec::result::OutputFile;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::Digest;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

pub struct Folder<'a>(&'a Path);

/// A file under a temporary name. It is removed when dropped.
pub struct Part {
    file: NamedTempFile,
    name: String,
    destination: PathBuf,
}

impl Folder<'_> {
    pub fn create(path: &Path) -> Result<Folder<'_>, Box<Diagnostic>> {
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        std::fs::create_dir_all(path).map(|()| Folder(path)).map_err(|error| unwritable(path, &error))
    }

    /// Starts the file that is to be called `name`.
    pub fn begin(&self, name: &str) -> Result<Part, Box<Diagnostic>> {
        let destination = self.0.join(name);
        // Made with `File`, so that it gets the permissions that the user's umask asks for.
        let open = |temporary: &Path| File::create_new(temporary);
        let file = tempfile::Builder::new().prefix(".reelwright-").suffix(".part").make_in(self.0, open);
        Ok(Part { file: file.map_err(|error| unwritable(&destination, &error))?, name: name.into(), destination })
    }

    pub fn write(&self, name: &str, contents: &[u8]) -> Result<(), Box<Diagnostic>> {
        let mut part = self.begin(name)?;
        part.file.as_file_mut().write_all(contents).map_err(|error| part.unwritable(&error))?;
        part.rename()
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

    fn rename(self) -> Result<(), Box<Diagnostic>> {
        self.file.persist(&self.destination).map(drop).map_err(|failure| unwritable(&self.destination, &failure.error))
    }

    /// Gives it its name, and says what it holds.
    pub fn finish(self) -> Result<OutputFile, Box<Diagnostic>> {
        let (sha256, bytes) =
            File::open(self.path()).and_then(Digest::of_stream).map_err(|error| self.unwritable(&error))?;
        let output = OutputFile::hashed(self.name.clone(), None, bytes, sha256);
        self.rename().map(|()| output)
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Box<Diagnostic> {
    let problem =
        Diagnostic::new(Code::Unwritable, "/output/dir", format!("cannot write `{}`: {error}", path.display()));
    problem.with_help("check the folder's permissions and free space, or choose another with `--out`").into()
}
