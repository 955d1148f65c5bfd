//! Reads the `result.json` that an earlier run left in an output folder.
//!
//! Only the fields that describe the folder are read, so that the result of any release will do.

use super::folder::{RESULT_FILE, is_plain_name};
use reelwright_spec::result::{OutputFile, Status};
use serde::Deserialize;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Part of a [`reelwright_spec::result::RenderResult`].
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedResult {
    pub status: Status,
    pub job: Option<String>,
    pub job_sha256: String,
    pub outputs: Vec<OutputFile>,
    #[serde(default)]
    pub other_outputs: Vec<OutputFile>,
    #[serde(default)]
    pub stale_outputs: Vec<OutputFile>,
}

/// Why a folder has no result to go by.
#[derive(Debug, thiserror::Error)]
pub enum NoResult {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    Malformed(#[from] serde_json::Error),
}

impl NoResult {
    pub fn is_absent(&self) -> bool {
        let NoResult::Unreadable(error) = self else {
            return false;
        };
        matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
    }

    /// Whether the file may be a result that was cut short or corrupted. Sound JSON of another
    /// shape is somebody else's.
    pub fn may_be_damage(&self) -> bool {
        matches!(self, NoResult::Malformed(error) if !error.is_data())
    }
}

impl SavedResult {
    pub fn read(folder: &Path) -> Result<SavedResult, NoResult> {
        let path = folder.join(RESULT_FILE);
        // Reading a pipe or a device might never end.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a plain file").into());
        }
        Ok(serde_json::from_slice(&std::fs::read(path)?)?)
    }

    /// Every file of the folder that it lists, and whether as stale.
    pub fn files(&self) -> impl Iterator<Item = (&OutputFile, bool)> {
        let current = self.outputs.iter().chain(&self.other_outputs);
        let stale = self.stale_outputs.iter().map(|file| (file, true));
        let files = current.map(|file| (file, false)).chain(stale);
        files.filter(|(file, _)| is_plain_name(&file.path))
    }
}
