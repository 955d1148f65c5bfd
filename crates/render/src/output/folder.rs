//! A job's output folder.
//!
//! Other runs may be writing to it, and the user may keep files in it, so it is never emptied.
//! Reelwright's *private* files, which are journals, bakes and temporary files, go in a subfolder.
//! Only those are ever removed.

use crate::atomic_file::{Destination, PENDING_EXTENSION, PRIVATE_PREFIX, unwritable};
use crate::error::Outcome;
use reelwright_spec::result::{OutputFile, RenderResult};
use reelwright_util::Digest;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const RESULT_FILE: &str = "result.json";
pub const PRIVATE_DIR: &str = ".reelwright";

/// A private file that has not been touched for a week cannot belong to a run in progress.
const ABANDONED_AFTER: Duration = Duration::from_secs(7 * 24 * 3600);

/// An output folder, opened for one run.
pub struct OutputFolder {
    pub files: Destination,
}

impl OutputFolder {
    /// Makes the folder if need be, and clears away temporary files that killed runs left long ago.
    pub fn open(path: &Path) -> Outcome<OutputFolder> {
        let mut files = Destination::create(path)?;
        files.staging = path.join(PRIVATE_DIR);
        std::fs::create_dir_all(&files.staging).map_err(|error| unwritable(path, &error))?;

        let folder = OutputFolder { files };
        folder.remove_private(PENDING_EXTENSION, is_abandoned);
        Ok(folder)
    }

    pub fn private_dir(&self) -> &Path {
        &self.files.staging
    }

    /// The private files that have an extension, in order of name.
    pub fn private_files(&self, extension: &str) -> Vec<PathBuf> {
        let Ok(entries) = self.private_dir().read_dir() else {
            return Vec::new();
        };
        let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| name_starts_with(path, PRIVATE_PREFIX));
        paths.retain(|path| path.extension().is_some_and(|found| found == extension));
        paths.sort();
        paths
    }

    /// Removes the private files that have an extension and that `is_unwanted` picks.
    pub fn remove_private(&self, extension: &str, is_unwanted: impl Fn(&Path) -> bool) {
        for path in self.private_files(extension) {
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
        let path = self.files.path.join(name);
        let metadata = path.metadata().ok()?;
        if !metadata.is_file() || !is_expected_length(metadata.len()) {
            return None;
        }

        contents.clear();
        File::open(path).ok()?.read_to_end(contents).ok()?;
        Some(Digest::of(contents).to_string())
    }

    /// Reads a file into `contents`, and says whether it is still what `file` describes.
    pub fn read_if_unchanged(&self, file: &OutputFile, contents: &mut Vec<u8>) -> bool {
        let sha256 = self.read_and_hash(&file.path, |bytes| bytes == file.bytes, contents);
        sha256.as_ref() == Some(&file.sha256)
    }

    pub fn write_result(&self, result: &RenderResult) -> Outcome<()> {
        self.files.write_json(RESULT_FILE, result)
    }
}

/// Whether a private file is too old to belong to a run that is still going.
pub fn is_abandoned(path: &Path) -> bool {
    let modified = path.metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER))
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
}
