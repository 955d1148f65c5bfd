//! Writes files so that each appears under its name whole or not at all.
//!
//! A file is written under a temporary name and then renamed, which is atomic within one file
//! system, NFS included. So a reader never sees half a file, even if the writer is killed or
//! another machine is writing the same name. Every file that a command makes is written this way.

use crate::error::{Outcome, refusal};
use crate::writer_name;
use reelwright_spec::result::OutputFile;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::Digest;
use serde::Serialize;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// The extension of temporary files.
pub const PENDING_EXTENSION: &str = "part";

/// A folder to write files to.
pub struct Destination {
    pub path: PathBuf,
    /// Where files are while they are being written. It must be on the same file system.
    pub staging: PathBuf,
    /// A name of its own, which is the prefix of this writer's temporary files.
    pub writer_name: String,
}

impl Destination {
    /// Makes the folder if need be. Temporary files go in the folder itself, and any that a killed
    /// command left there are removed.
    pub fn create(path: &Path) -> Outcome<Destination> {
        let is_empty = path.as_os_str().is_empty();
        let path = if is_empty { Path::new(".") } else { path };
        std::fs::create_dir_all(path).map_err(|error| unwritable(path, &error))?;
        remove_leftovers(path);

        Ok(Destination {
            path: path.into(),
            staging: path.into(),
            writer_name: writer_name::new(),
        })
    }

    /// Starts the file that is to be called `name`, which is relative to the folder.
    pub fn begin(&self, name: &str) -> Outcome<PendingFile> {
        let final_path = self.path.join(name);
        // `tempfile` would let only the owner read the file. `File` follows the user's umask.
        let file = tempfile::Builder::new()
            .prefix(&format!("{}-", self.writer_name))
            .suffix(&format!(".{PENDING_EXTENSION}"))
            .make_in(&self.staging, |path| File::create_new(path))
            .map_err(|error| unwritable(&final_path, &error))?;
        Ok(PendingFile {
            file,
            name: name.into(),
            final_path,
        })
    }

    /// Writes the whole of the file `name`, atomically.
    pub fn write(&self, name: &str, contents: &[u8]) -> Outcome<()> {
        let mut file = self.begin(name)?;
        file.append(contents)?;
        file.commit()
    }

    /// Writes `value` as indented JSON.
    pub fn write_json(&self, name: &str, value: &impl Serialize) -> Outcome<()> {
        let text = serde_json::to_string_pretty(value).expect("its keys are all text");
        self.write(name, (text + "\n").as_bytes())
    }
}

fn remove_leftovers(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let path = entry.path();
        if has_extension(&path, PENDING_EXTENSION) && writer_name::is_of_dead_writer(&path) {
            // Another command may have removed the file first, and a leftover file does no harm.
            std::fs::remove_file(path).ok();
        }
    }
}

/// A file under a temporary name. It is removed if it is dropped before it is committed.
pub struct PendingFile {
    file: NamedTempFile,
    name: String,
    final_path: PathBuf,
}

impl PendingFile {
    /// The name that it is to have, relative to its folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file's temporary path, for a writer that opens files itself.
    pub fn temporary_path(&self) -> &Path {
        self.file.path()
    }

    pub fn as_file(&self) -> &File {
        self.file.as_file()
    }

    pub fn append(&mut self, bytes: &[u8]) -> Outcome<()> {
        let written = self.file.as_file_mut().write_all(bytes);
        written.map_err(|error| self.unwritable(&error))
    }

    /// The problem to report for a failed write. It names the file that the user asked for.
    pub fn unwritable(&self, error: &io::Error) -> Box<Diagnostic> {
        unwritable(&self.final_path, error)
    }

    /// Gives the file its final name, replacing any file of that name.
    pub fn commit(self) -> Outcome<()> {
        match self.file.persist(&self.final_path) {
            Ok(_) => Ok(()),
            Err(failure) => Err(unwritable(&self.final_path, &failure.error)),
        }
    }

    /// Hashes what has been written, and gives the file's entry for `result.json`.
    pub fn describe(&self) -> Outcome<OutputFile> {
        let hashed = File::open(self.temporary_path()).and_then(Digest::of_stream);
        let (sha256, bytes) = hashed.map_err(|error| self.unwritable(&error))?;
        Ok(OutputFile::hashed(self.name.clone(), None, bytes, sha256))
    }
}

/// Writes one file, making its folder if need be.
pub fn write_file(file: &Path, contents: &[u8]) -> Outcome<()> {
    let folder = file.parent().unwrap_or(Path::new(""));
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    Destination::create(folder)?.write(&name, contents)
}

/// Refuses an `--out` that does not end in one of `extensions`, in any case.
pub fn require_extension(file: &Path, extensions: &[&str]) -> Outcome<()> {
    if extensions.iter().any(|wanted| has_extension(file, wanted)) {
        return Ok(());
    }
    let wanted = extensions.join(" or .");
    let message = format!("expected `{}` to end in .{wanted}", file.display());
    let help = "`--out` names the file, and not a folder";
    Err(refusal(Code::InvalidValue, message, help))
}

pub fn has_extension(file: &Path, wanted: &str) -> bool {
    let extension = file.extension();
    extension.is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// The error for a file or a folder that cannot be written.
pub fn unwritable(path: &Path, error: &io::Error) -> Box<Diagnostic> {
    let message = format!("cannot write `{}`: {error}", path.display());
    Diagnostic::new(Code::Unwritable, "/output/dir", message)
        .with_help("check the folder's permissions and free space, or choose another with `--out`")
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abandoned_write_leaves_the_old_file_and_nothing_else() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = Destination::create(temporary.path()).unwrap();
        folder.write("a.txt", b"old").unwrap();

        let mut pending = folder.begin("a.txt").unwrap();
        pending.append(b"new").unwrap();
        drop(pending);

        assert_eq!(std::fs::read(folder.path.join("a.txt")).unwrap(), b"old");
        assert_eq!(folder.path.read_dir().unwrap().count(), 1);
    }
}
