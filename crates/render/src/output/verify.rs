//! Checks that the files in an output folder are still those that its `result.json` lists.
//!
//! It needs neither the job nor the journals, so it works on a copy of the folder, and on a folder
//! that any version wrote.

use super::folder::RESULT_FILE;
use crate::error::{Error, Outcome, refusal};
use reelwright_spec::Code;
use reelwright_spec::result::{RenderResult, Status};
use reelwright_util::Digest;
use serde::Serialize;
use std::fmt::Display;
use std::fs::File;
use std::path::Path;

/// What [`verify`] found.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Verdict {
    /// How the run that wrote the result ended.
    pub run_status: Status,
    /// How many files the result lists.
    pub checked: usize,
    /// The names of those that are gone or cannot be read.
    pub missing: Vec<String>,
    /// The names of those whose bytes have changed.
    pub altered: Vec<String>,
}

impl Verdict {
    /// Whether the run finished, and all its files are as it left them.
    pub fn is_sound(&self) -> bool {
        self.run_status == Status::Ok && self.matching() == self.checked
    }

    /// How many files are as the run left them.
    pub fn matching(&self) -> usize {
        self.checked - self.missing.len() - self.altered.len()
    }
}

/// Hashes every file that a folder's `result.json` lists. It fails only if that cannot be read.
pub fn verify(folder: &Path) -> Result<Verdict, Error> {
    let result = read_result(&folder.join(RESULT_FILE))?;
    let mut verdict = Verdict {
        run_status: result.status,
        checked: result.outputs.len(),
        missing: Vec::new(),
        altered: Vec::new(),
    };

    for output in result.outputs {
        let Some((sha256, bytes)) = hash_and_length(&folder.join(&output.path)) else {
            verdict.missing.push(output.path);
            continue;
        };
        if sha256.to_string() != output.sha256 || bytes != output.bytes {
            verdict.altered.push(output.path);
        }
    }
    Ok(verdict)
}

fn read_result(path: &Path) -> Outcome<RenderResult> {
    let unusable = |code, reason: &dyn Display| {
        let message = format!("cannot use `{}`: {reason}", path.display());
        let help = "name a folder that `render` or `merge` has written to";
        refusal(code, message, help)
    };
    let text = std::fs::read(path).map_err(|error| unusable(Code::Unreadable, &error))?;
    serde_json::from_slice(&text).map_err(|error| unusable(Code::Syntax, &error))
}

fn hash_and_length(path: &Path) -> Option<(Digest, u64)> {
    // Reading a pipe or a device might never end.
    if !path.is_file() {
        return None;
    }
    File::open(path).and_then(Digest::of_stream).ok()
}
