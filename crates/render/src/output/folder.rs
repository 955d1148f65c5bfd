//! A job's output folder, and the ways to look at a file in it.
//!
//! Other runs may be writing to the folder, and the user may keep files in it, so it is never
//! emptied. Reelwright's *private* files, which are journals, bakes and temporary files, go in a
//! subfolder.

use crate::atomic_file::{Destination, PENDING_EXTENSION, PendingFile, unwritable};
use crate::error::Outcome;
use crate::writer_name::{self, PRIVATE_PREFIX};
use reelwright_spec::result::{OutputFile, PRIVATE_DIR};
use reelwright_util::Digest;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const RESULT_FILE: &str = "result.json";

/// A private file that has not been touched for a week cannot belong to a run in progress.
const ABANDONED_AFTER: Duration = Duration::from_secs(7 * 24 * 3600);

/// An output folder, opened for one run.
pub struct OutputFolder {
    pub files: Destination,
}

impl OutputFolder {
    /// Makes the folder if need be, and clears away the temporary files of killed runs.
    pub fn open(path: &Path) -> Outcome<OutputFolder> {
        let mut files = Destination::create(path)?;
        files.staging = path.join(PRIVATE_DIR);
        std::fs::create_dir_all(&files.staging).map_err(|error| unwritable(path, &error))?;

        let folder = OutputFolder { files };
        folder.remove_private(PENDING_EXTENSION, is_abandoned);
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.files.path
    }

    pub fn private_dir(&self) -> &Path {
        &self.files.staging
    }

    /// Starts the private file that is to be called `name`.
    pub fn begin_private(&self, name: &str) -> Outcome<PendingFile> {
        self.files.begin(&format!("{PRIVATE_DIR}/{name}"))
    }

    /// Removes the private files that have an extension and that `is_unwanted` picks.
    pub fn remove_private(&self, extension: &str, is_unwanted: impl Fn(&Path) -> bool) {
        for path in private_files(self.path(), extension) {
            if is_unwanted(&path) {
                // Another run may have removed the file first, and a leftover file does no harm.
                std::fs::remove_file(path).ok();
            }
        }
    }

    /// Removes this run's temporary files, for a run that ends without waiting for its threads.
    pub fn discard_pending(&self) {
        let is_this_runs = |path: &Path| name_starts_with(path, &self.files.writer_name);
        self.remove_private(PENDING_EXTENSION, is_this_runs);
    }

    /// Reads a file into `contents`, and gives its SHA-256 in hexadecimal.
    ///
    /// Returns `None` unless it is a plain file whose length passes `is_expected_length`. That
    /// spares reading a file which cannot match.
    pub fn read_and_hash(
        &self,
        name: &str,
        is_expected_length: impl Fn(u64) -> bool,
        contents: &mut Vec<u8>,
    ) -> Option<String> {
        if !is_expected_length(length_of(self.path(), name)?) {
            return None;
        }

        contents.clear();
        let mut file = File::open(self.path().join(name)).ok()?;
        file.read_to_end(contents).ok()?;
        Some(Digest::of(contents).to_string())
    }

    /// Reads a file into `contents`, and says whether it is still what `file` describes.
    pub fn read_if_unchanged(&self, file: &OutputFile, contents: &mut Vec<u8>) -> bool {
        let sha256 = self.read_and_hash(&file.path, |bytes| bytes == file.bytes, contents);
        sha256.as_ref() == Some(&file.sha256)
    }
}

/// An output folder's private files that have an extension, in order of name.
pub fn private_files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let Ok(entries) = folder.join(PRIVATE_DIR).read_dir() else {
        return Vec::new();
    };
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| name_starts_with(path, PRIVATE_PREFIX));
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    paths
}

/// Whether a private file cannot belong to a run that is still going.
pub fn is_abandoned(path: &Path) -> bool {
    let modified = path.metadata().and_then(|metadata| metadata.modified());
    let is_old = modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER));
    is_old || writer_name::is_of_dead_writer(path)
}

/// Whether a name from a journal or a result can only mean a file directly in the folder. Those
/// files may have come from anywhere, and must not lead a run to remove something outside.
pub fn is_plain_name(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|last| last == name)
}

/// Whether anything at all has this name in the folder, even a link that leads nowhere.
pub fn is_taken(folder: &Path, name: &str) -> bool {
    folder.join(name).symlink_metadata().is_ok()
}

/// The length of a plain file, in bytes. Reading a pipe or a device might never end.
pub fn length_of(folder: &Path, name: &str) -> Option<u64> {
    let metadata = folder.join(name).metadata().ok()?;
    metadata.is_file().then_some(metadata.len())
}

/// The SHA-256 of a plain file of any size, in hexadecimal.
pub fn sha256_of(folder: &Path, name: &str) -> Option<String> {
    length_of(folder, name)?;
    let hashed = File::open(folder.join(name)).and_then(Digest::of_stream);
    hashed.ok().map(|(sha256, _)| sha256.to_string())
}

/// Whether a file still has the length that `file` states.
pub fn has_length(folder: &Path, file: &OutputFile) -> bool {
    length_of(folder, &file.path) == Some(file.bytes)
}

/// Whether a file is still what `file` describes.
pub fn is_intact(folder: &Path, file: &OutputFile) -> bool {
    has_length(folder, file) && sha256_of(folder, &file.path).as_ref() == Some(&file.sha256)
}

fn name_starts_with(path: &Path, prefix: &str) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(prefix.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_discards_its_own_temporary_files_and_not_anothers() {
        let temporary = tempfile::tempdir().unwrap();
        let ours = OutputFolder::open(temporary.path()).unwrap();
        let theirs = OutputFolder::open(temporary.path()).unwrap();
        let our_file = ours.files.begin("a.png").unwrap();
        let their_file = theirs.files.begin("a.png").unwrap();

        ours.discard_pending();
        assert!(!our_file.temporary_path().exists());
        assert!(their_file.temporary_path().exists());
    }

    #[test]
    fn a_plain_name_has_no_folder() {
        assert!(is_plain_name("a b.png"));
        for name in ["", ".", "..", "../a.png", "/a.png", "a/b.png", "a.png/"] {
            assert!(!is_plain_name(name), "{name}");
        }
    }
}
