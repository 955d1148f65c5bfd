//! A run's *journal*: the list of the files that it has written, and of what each one shows.
//!
//! Journals are what let a later run keep files, and a merge join several runs. Each run appends to
//! a journal of its own, one line of JSON at a time, so that runs need no file locks and a killed
//! run loses at most its last line.

use super::folder::OutputFolder;
use crate::atomic_file::unwritable;
use crate::error::Outcome;
use crate::lock::lock;
use reelwright_spec::Diagnostic;
use reelwright_spec::result::{Engine, OutputFile};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub const EXTENSION: &str = "jsonl";

/// One line of a journal.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Line {
    /// The first line.
    Begun(RunHeader),
    Wrote(Entry),
    /// The last line, unless the run was killed.
    Ended,
}

/// What is true of all the files of one run.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunHeader {
    pub job_sha256: String,
    pub engine: Engine,
    /// The warnings from *solving* the run's scenes (playing their scripts and placing their
    /// cameras), so that a merge need not solve them again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scene_warnings: Vec<Diagnostic>,
}

/// A file, and what it is a picture of.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub file: OutputFile,
    /// A SHA-256 of the draw list and of how the picture is stored, in hexadecimal.
    #[serde(rename = "picture")]
    pub picture_id: String,
}

/// The journal of the run in progress. Threads may share it.
pub struct Journal {
    path: PathBuf,
    file: Mutex<File>,
}

impl Journal {
    /// Creates the run's journal, and writes its header.
    pub fn begin(folder: &OutputFolder, header: &RunHeader) -> Outcome<Journal> {
        let name = format!("{}.{EXTENSION}", folder.files.writer_name);
        let path = folder.private_dir().join(name);
        let file = File::create_new(&path).map_err(|error| unwritable(&path, &error))?;

        let file = Mutex::new(file);
        let journal = Journal { path, file };
        journal.append(&Line::Begun(header.clone()))?;
        Ok(journal)
    }

    /// Adds a line for a file that the run has written or kept.
    pub fn record(&self, entry: &Entry) -> Outcome<()> {
        self.append(&Line::Wrote(entry.clone()))
    }

    /// Marks the run as over.
    pub fn end(&self) -> Outcome<()> {
        self.append(&Line::Ended)
    }

    fn append(&self, line: &Line) -> Outcome<()> {
        let text = serde_json::to_string(line).expect("its keys are all text") + "\n";
        let written = lock(&self.file).write_all(text.as_bytes());
        written.map_err(|error| unwritable(&self.path, &error))
    }
}

/// A journal's header and its other lines, if it can be opened and begins with a header.
///
/// A line that cannot be parsed is skipped. It was cut short by a kill, or is of a later version.
pub fn read(path: &Path) -> Option<(RunHeader, impl Iterator<Item = Line> + use<>)> {
    let mut lines = BufReader::new(File::open(path).ok()?)
        .split(b'\n')
        .map_while(Result::ok)
        .filter_map(|line| serde_json::from_slice(&line).ok());
    match lines.next()? {
        Line::Begun(header) => Some((header, lines)),
        _ => None,
    }
}
