//! Reads the *journals* in an output folder, in which earlier runs list the files that they wrote.
//!
//! A journal's line is only a claim, since the file may have been edited or replaced. It is
//! *confirmed* if the file's bytes still have the SHA-256 that the line states.

use super::folder::{OutputFolder, is_abandoned};
use super::journal::{self, Entry, Line, RunHeader};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// One run's claim about one file.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub run: &'a RunHeader,
    pub entry: &'a Entry,
}

/// The records of the files that one job would write.
pub struct History {
    runs: Vec<RunHeader>,
    /// By the file's name: each entry for it, with the index of its run.
    entries: BTreeMap<String, Vec<(usize, Entry)>>,
    /// The journals of runs that are over, and that wrote no file but these.
    replaceable_journals: Vec<PathBuf>,
}

impl History {
    /// Reads every journal in the folder, keeping only the entries for the files in `names`.
    pub fn read<'a>(folder: &OutputFolder, names: impl Iterator<Item = &'a String>) -> History {
        let mut history = History {
            runs: Vec::new(),
            entries: names.map(|name| (name.clone(), Vec::new())).collect(),
            replaceable_journals: Vec::new(),
        };
        for path in folder.private_files(journal::EXTENSION) {
            history.add_journal(path);
        }
        history
    }

    fn add_journal(&mut self, path: PathBuf) {
        let Some((header, lines)) = journal::read(&path) else {
            return;
        };
        let run_index = self.runs.len();
        self.runs.push(header);

        let mut is_over = is_abandoned(&path);
        let mut has_other_files = false;
        for line in lines {
            match line {
                Line::Wrote(entry) => match self.entries.get_mut(&entry.file.path) {
                    Some(entries) => entries.push((run_index, entry)),
                    None => has_other_files = true,
                },
                Line::Ended => is_over = true,
                Line::Begun(_) => {}
            }
        }

        if is_over && !has_other_files {
            self.replaceable_journals.push(path);
        }
    }

    /// The records whose SHA-256 matches a file's present bytes. If there are any, the file's bytes
    /// are left in `contents`.
    pub fn confirmed(
        &self,
        folder: &OutputFolder,
        name: &str,
        contents: &mut Vec<u8>,
    ) -> Vec<Record<'_>> {
        let entries = self.entries.get(name).map_or(&[][..], Vec::as_slice);
        let is_claimed_length = |bytes| entries.iter().any(|(_, entry)| entry.file.bytes == bytes);
        let Some(sha256) = folder.read_and_hash(name, is_claimed_length, contents) else {
            return Vec::new();
        };

        let mut records = Vec::new();
        for (run_index, entry) in entries {
            if entry.file.sha256 == sha256 {
                let run = &self.runs[*run_index];
                records.push(Record { run, entry });
            }
        }
        records
    }

    /// Removes the journals of ended runs that list only this job's files. Call this once the
    /// present run has recorded all those files in its own journal. Without it, journals would pile
    /// up with each render.
    pub fn remove_replaced_journals(&self) {
        for path in &self.replaceable_journals {
            // Another run may have removed the journal first, and a leftover journal does no harm.
            std::fs::remove_file(path).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::journal::Journal;
    use reelwright_spec::result::{BackendUsed, Engine, OutputFile};

    #[test]
    fn a_record_is_confirmed_until_its_file_changes() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = OutputFolder::open(temporary.path()).unwrap();
        let name = String::from("a.png");
        let header = RunHeader {
            job_sha256: "job".into(),
            engine: Engine::new("build", BackendUsed::Cpu, String::new()),
            scene_warnings: Vec::new(),
        };
        let entry = Entry {
            file: OutputFile::drawn(name.clone(), Some(0), b"first"),
            picture_id: "picture".into(),
        };
        let journal = Journal::begin(&folder, &header).unwrap();
        journal.record(&entry).unwrap();

        let history = History::read(&folder, [&name].into_iter());
        let count_with = |contents: &[u8]| {
            folder.files.write(&name, contents).unwrap();
            history.confirmed(&folder, &name, &mut Vec::new()).len()
        };
        assert_eq!(count_with(b"first"), 1);
        assert_eq!(count_with(b"other"), 0);
    }
}
