//! Checks all the files in an output folder against its record and its `result.json`.
//!
//! It does not need the job. It can do without the journals too, so it works on a copy of the
//! folder, and on a folder that any release wrote.

use super::adoption::unadopted_files;
use super::folder::{RESULT_FILE, is_plain_name, sha256_of};
use super::journal::Role;
use super::record::{Claim, Freshness, Record};
use super::saved_result::{NoResult, SavedResult};
use crate::error::{Error, refusal};
use reelwright_spec::result::{OutputFile, Status};
use reelwright_spec::{Code, Diagnostic};
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::Path;

/// What [`verify`] found.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Verdict {
    /// How the last run in the folder ended. One that was killed, or is still going, counts as
    /// interrupted.
    pub run_status: Status,
    /// How many files the folder should hold, with any that are stale.
    pub checked: usize,
    /// The names of those that are gone or cannot be read.
    pub missing: Vec<String>,
    /// The names of those whose bytes have changed.
    pub altered: Vec<String>,
    /// The names of those that were made before the job was last edited, or at another size than
    /// the latest frames.
    pub stale: Vec<String>,
}

/// What became of one file.
#[derive(Clone, Copy)]
enum Finding {
    Matching,
    Missing,
    Altered,
    Stale,
}

impl Verdict {
    /// Whether the last run finished, and all the files are up to date and as runs left them.
    pub fn is_sound(&self) -> bool {
        self.run_status == Status::Ok && self.matching() == self.checked
    }

    /// How many files are up to date and as runs left them.
    pub fn matching(&self) -> usize {
        self.checked - self.missing.len() - self.altered.len() - self.stale.len()
    }

    fn add(&mut self, name: &str, finding: Finding) {
        self.checked += 1;
        let names = match finding {
            Finding::Matching => return,
            Finding::Missing => &mut self.missing,
            Finding::Altered => &mut self.altered,
            Finding::Stale => &mut self.stale,
        };
        names.push(name.into());
    }
}

/// Hashes every file that runs have made in a folder. It fails only if the folder's `result.json`
/// cannot be read.
pub fn verify(folder: &Path) -> Result<Verdict, Error> {
    let record = Record::read(folder);
    let result = (record.result.as_ref()).map_err(|fault| unusable(folder, fault))?;
    let mut verdict = Verdict {
        run_status: run_status(&record, result),
        checked: 0,
        missing: Vec::new(),
        altered: Vec::new(),
        stale: Vec::new(),
    };

    let mut judged = BTreeSet::new();
    for file in &result.outputs {
        judged.insert(file.path.as_str());
        verdict.add(
            &file.path,
            judge(folder, &[file], &[]).unwrap_or(Finding::Missing),
        );
    }

    let freshness = record.freshness(&result.job_sha256);
    for name in record.names().filter(|name| !judged.contains(name)) {
        if let Some(finding) = judge_claims(&record, &freshness, name) {
            verdict.add(name, finding);
        }
    }

    for unowned in unadopted_files(&record) {
        let file = unowned.file;
        let is_listed_stale = result.stale_outputs.contains(file);
        let finding = match unowned.was_stale {
            _ if judged.contains(file.path.as_str()) => None,
            false => judge(folder, &[file], &[]),
            true if is_listed_stale => judge(folder, &[], &[file]),
            // An older journal's file may be another job's, which the user keeps here.
            true => None,
        };
        if let Some(finding) = finding {
            verdict.add(&file.path, finding);
        }
    }
    Ok(verdict)
}

fn run_status(record: &Record, result: &SavedResult) -> Status {
    match result.status {
        Status::Ok if record.has_unfinished_run() => Status::Interrupted,
        status => status,
    }
}

fn judge_claims(record: &Record, freshness: &Freshness, name: &str) -> Option<Finding> {
    let mut current = Vec::new();
    let mut stale = Vec::new();
    for claim @ Claim { entry, .. } in record.owners_claims(name) {
        if !freshness.is_stale(claim) {
            current.push(&entry.file);
        } else if entry.role() != Role::Preview {
            // A preview is no part of the episode, and an old one misleads nobody who ships it.
            stale.push(&entry.file);
        }
    }
    judge(&record.folder, &current, &stale)
}

/// Judges one file by what it may rightly be, and by what it once was. A stale file that has since
/// been removed or changed is no longer the folder's concern, and gives `None`.
fn judge(folder: &Path, current: &[&OutputFile], stale: &[&OutputFile]) -> Option<Finding> {
    let name = &current.first().or(stale.first())?.path;
    let sha256 = is_plain_name(name)
        .then(|| sha256_of(folder, name))
        .flatten();
    let matches = |file: &&OutputFile| sha256.as_ref() == Some(&file.sha256);

    if current.iter().any(matches) {
        Some(Finding::Matching)
    } else if current.is_empty() {
        stale.iter().any(matches).then_some(Finding::Stale)
    } else if sha256.is_some() {
        Some(Finding::Altered)
    } else {
        Some(Finding::Missing)
    }
}

fn unusable(folder: &Path, fault: &NoResult) -> Box<Diagnostic> {
    let code = match fault {
        NoResult::Unreadable(_) => Code::Unreadable,
        NoResult::Malformed(_) => Code::Syntax,
    };
    let message = format!(
        "cannot use `{}`: {fault}",
        folder.join(RESULT_FILE).display()
    );
    let help = "name a folder that `render` or `merge` has written to";
    refusal(code, message, help)
}
