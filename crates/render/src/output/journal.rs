//! A run's *journal*: whose run it was, which files it wrote, and what each one shows.
//!
//! Each run appends to a journal of its own, one line of JSON at a time, so that runs need no file
//! locks. A file is listed before it takes its name, so that even a killed run leaves no file that
//! would later be taken for the user's.

use super::edition::Edition;
use super::folder::{OutputFolder, is_plain_name};
use super::owner::Owner;
use crate::atomic_file::unwritable;
use crate::error::Outcome;
use crate::lock::lock;
use crate::writer_name;
use reelwright_spec::Diagnostic;
use reelwright_spec::doc::JobKind;
use reelwright_spec::result::{Engine, OutputFile};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub const EXTENSION: &str = "jsonl";

/// One line of a journal.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Line {
    /// The first line.
    Begun(Box<RunHeader>),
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
    /// The journals of release 0.1.0 have none.
    #[serde(default)]
    pub provenance: Option<Provenance>,
}

/// Whose a run was, and what it was asked to make.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Provenance {
    /// The job that the folder belonged to during the run.
    pub owner: Owner,
    /// A logical clock: higher than that of every run in the folder when this one began. The
    /// machines of a farm need not agree on the time.
    pub sequence: u64,
    /// The sequence number at which the folder became the owner's.
    pub owned_since: u64,
    /// The job's hash before the caller's overrides, which changes only when the job is edited.
    pub written_sha256: String,
    pub kind: JobKind,
    pub edition: Edition,
    /// The names of the frames.
    pub pattern: String,
}

/// A file, and what it is a picture of.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub file: OutputFile,
    /// A digest of the draw list and of how the picture is stored, in hexadecimal. It is empty for
    /// a movie, and for a file that was adopted.
    #[serde(rename = "picture")]
    pub picture_id: String,
    /// A frame's [pose id](crate::subject::pose_id), if it has one, in hexadecimal.
    #[serde(default, rename = "pose", skip_serializing_if = "Option::is_none")]
    pub pose_id: Option<String>,
    /// Whether the file's name is not one of the job's own, as with `--movie take1.mp4`. Such a
    /// file may be the only copy of an earlier version, and is never cleared away as stale.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_pinned: bool,
}

/// What an output file is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Frame(u32),
    /// A contact sheet, a model sheet or a view of a set.
    Preview,
    /// A movie or its captions.
    Movie,
}

impl Entry {
    pub fn role(&self) -> Role {
        match self.file.frame {
            Some(frame) => Role::Frame(frame),
            None if self.file.path.ends_with(".png") => Role::Preview,
            None => Role::Movie,
        }
    }
}

/// The journal of the run in progress. Threads may share it.
pub struct Journal {
    pub path: PathBuf,
    /// `None` once the journal has ended.
    file: Mutex<Option<File>>,
}

impl Journal {
    /// Creates the run's journal, and writes its header.
    pub fn begin(folder: &OutputFolder, header: &RunHeader) -> Outcome<Journal> {
        let name = format!("{}.{EXTENSION}", folder.files.writer_name);
        let path = folder.private_dir().join(name);
        let file = File::create_new(&path).map_err(|error| unwritable(&path, &error))?;

        let file = Mutex::new(Some(file));
        let journal = Journal { path, file };
        let begun = journal.append(&Line::Begun(header.clone().into()));
        begun.inspect_err(|_| remove(&journal.path))?;
        Ok(journal)
    }

    /// Adds a line for a file that the run has kept, or is about to give its name.
    pub fn record(&self, entry: &Entry) -> Outcome<()> {
        self.append(&Line::Wrote(entry.clone()))
    }

    /// Marks the run as over. A thread that is still drawing can then record, and so write, nothing.
    pub fn end(&self) -> Outcome<()> {
        self.append(&Line::Ended)
    }

    fn append(&self, line: &Line) -> Outcome<()> {
        let text = line.to_text();
        let mut file = lock(&self.file);
        let written = match file.as_mut() {
            Some(file) => file.write_all(text.as_bytes()),
            None => Err(io::Error::other("the run has ended")),
        };
        if matches!(line, Line::Ended) {
            *file = None;
        }
        written.map_err(|error| unwritable(&self.path, &error))
    }
}

impl Line {
    fn to_text(&self) -> String {
        serde_json::to_string(self).expect("its keys are all text") + "\n"
    }
}

/// A journal as it was read.
pub struct Contents {
    pub header: RunHeader,
    pub entries: Vec<Entry>,
    pub has_ended: bool,
}

/// Reads a journal. A file that does not begin with a header gives `None`.
///
/// A line that cannot be parsed is skipped. It was cut short by a kill, or is of a later version.
pub fn read(path: &Path) -> io::Result<Option<Contents>> {
    // Reading a pipe or a device might never end.
    if !path.metadata()?.is_file() {
        return Ok(None);
    }
    let mut lines = BufReader::new(File::open(path)?)
        .split(b'\n')
        .map_while(Result::ok)
        .filter_map(|line| serde_json::from_slice(&line).ok());
    let Some(Line::Begun(header)) = lines.next() else {
        return Ok(None);
    };

    let mut contents = Contents {
        header: *header,
        entries: Vec::new(),
        has_ended: false,
    };
    for line in lines {
        match line {
            Line::Wrote(entry) if is_plain_name(&entry.file.path) => contents.entries.push(entry),
            Line::Ended => contents.has_ended = true,
            Line::Wrote(_) | Line::Begun(_) => {}
        }
    }
    Ok(Some(contents))
}

/// Writes a journal that is already over, all at once and under a new name.
pub fn write_ended<'a>(
    folder: &OutputFolder,
    header: &RunHeader,
    entries: impl IntoIterator<Item = &'a Entry>,
) -> Outcome<()> {
    let mut text = Line::Begun(header.clone().into()).to_text();
    for entry in entries {
        text += &Line::Wrote(entry.clone()).to_text();
    }
    text += &Line::Ended.to_text();

    let mut file = folder.begin_private(&format!("{}.{EXTENSION}", writer_name::new()))?;
    file.append(text.as_bytes())?;
    file.commit()
}

pub fn remove(path: &Path) {
    // Another run may have removed the journal first, and a leftover journal does no harm.
    std::fs::remove_file(path).ok();
}
