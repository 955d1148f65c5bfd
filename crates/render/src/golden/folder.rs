//! A folder of goldens as one suite sees it: which files are the suite's to replace, and which of
//! them are *obsolete*, because their job no longer draws them.

use super::record::{Golden, Origin, Record, path_from, pixels_sha256};
use crate::atomic_file::unwritable;
use crate::compare::open;
use crate::error::Outcome;
use reelwright_media::png::encode_compact;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub fn file_name(golden_name: &str) -> String {
    format!("{golden_name}.png")
}

/// What one entry of a suite draws.
pub struct Drawn {
    /// The job's file.
    pub job: PathBuf,
    /// The entry's name.
    pub entry: String,
    /// The name of each of its goldens.
    pub names: Vec<String>,
    /// Whether those are every frame of an episode.
    pub is_whole_episode: bool,
}

pub struct GoldenFolder<'a> {
    path: &'a Path,
    /// The suite's file, from the folder.
    suite: String,
    entries: Vec<(Origin, &'a Drawn)>,
    drawn_names: BTreeSet<&'a str>,
    /// `None` if the suite has never been updated, or only by a release that kept no record.
    own_record: Option<Record>,
    other_records: Vec<Record>,
}

impl<'a> GoldenFolder<'a> {
    /// Reads the folder's records, and finds the suite's own.
    pub fn open(path: &'a Path, suite_file: &Path, drawn: &'a [Drawn]) -> Outcome<Self> {
        let suite = path_from(path, suite_file);
        let names = drawn.iter().flat_map(|entry| &entry.names);
        let drawn_names: BTreeSet<&str> = names.map(String::as_str).collect();

        // A suite that has been renamed or moved takes over the record that it had.
        let is_left_behind = |record: &Record| {
            let mut recorded = record.goldens.keys();
            !path.join(&record.suite).exists()
                && recorded.any(|name| drawn_names.contains(name.as_str()))
        };
        let mut records = Record::read_all(path)?;
        let own_index = records.iter().position(|record| record.suite == suite);
        let own_index = own_index.or_else(|| records.iter().position(is_left_behind));

        let with_origin = |entry: &'a Drawn| {
            let origin = Origin {
                job: path_from(path, &entry.job),
                entry: entry.entry.clone(),
            };
            (origin, entry)
        };
        Ok(GoldenFolder {
            path,
            suite,
            entries: drawn.iter().map(with_origin).collect(),
            drawn_names,
            own_record: own_index.map(|index| records.remove(index)),
            other_records: records,
        })
    }

    /// The file of the golden with this name.
    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(file_name(name))
    }

    /// The names of the goldens that a job in the suite once drew, and no longer does.
    ///
    /// A file whose pixels have changed since it was recorded is now the user's. The goldens of a
    /// job that has left the suite are not the suite's to judge.
    pub fn obsolete(&self) -> Vec<String> {
        let Some(record) = &self.own_record else {
            return self.frames_past_the_end();
        };
        let mut names = Vec::new();
        for (name, golden) in &record.goldens {
            // A record may have been edited, and its names must not lead out of the folder.
            let is_plain = !name.contains(['/', '\\']);
            if is_plain
                && self.is_unclaimed(name)
                && self.is_listed(&golden.origin)
                && open(&self.file(name))
                    .is_ok_and(|now| pixels_sha256(&now) == golden.pixels_sha256)
            {
                names.push(name.clone());
            }
        }
        names
    }

    /// With no record, the only goldens that are surely obsolete are those that carry on, frame by
    /// frame, from the end of an episode.
    fn frames_past_the_end(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (_, drawn) in self
            .entries
            .iter()
            .filter(|(_, drawn)| drawn.is_whole_episode)
        {
            let numbered = (0u32..).map(|frame| format!("{}_{frame}", drawn.entry));
            let further = numbered.skip_while(|name| self.drawn_names.contains(name.as_str()));
            let is_golden = |name: &String| self.is_unclaimed(name) && self.has_our_bytes(name);
            names.extend(further.take_while(is_golden));
        }
        names
    }

    /// Whether the suite may write a golden that it draws, over whatever has its name.
    pub fn may_replace(&self, name: &str, entry_index: usize) -> bool {
        let is_recorded = |record: &Record| record.goldens.contains_key(name);
        if self.own_record.as_ref().is_some_and(is_recorded)
            || self.file(name).symlink_metadata().is_err()
        {
            return true;
        }
        // Two suites may share a golden, if both draw it from one job.
        let (origin, _) = &self.entries[entry_index];
        match self.claims_on(name).next() {
            Some(golden) => golden.origin.job == origin.job,
            None => self.has_our_bytes(name),
        }
    }

    pub fn remove(&self, name: &str) -> Outcome<()> {
        let file = self.file(name);
        std::fs::remove_file(&file).map_err(|error| unwritable(&file, &error))
    }

    /// Records the suite's goldens. `hashes` has the [`pixels_sha256`] of each, in order.
    pub fn record(&self, hashes: Vec<String>) -> Outcome<()> {
        // The goldens of a job that has left the suite stay in the record, in case it comes back.
        let mut goldens = BTreeMap::new();
        for (name, golden) in self.own_record.iter().flat_map(|record| &record.goldens) {
            if !self.is_listed(&golden.origin) && self.file(name).exists() {
                goldens.insert(name.clone(), golden.clone());
            }
        }

        let mut hashes = hashes.into_iter();
        for (origin, drawn) in &self.entries {
            for (name, pixels_sha256) in drawn.names.iter().zip(&mut hashes) {
                let origin = origin.clone();
                goldens.insert(
                    name.clone(),
                    Golden {
                        origin,
                        pixels_sha256,
                    },
                );
            }
        }

        let suite = self.suite.clone();
        let record = Record { suite, goldens };
        if self.own_record.as_ref() != Some(&record) {
            record.write(self.path)?;
        }
        match &self.own_record {
            Some(earlier) if earlier.suite != self.suite => earlier.remove(self.path),
            _ => Ok(()),
        }
    }

    /// Whether the suite still has this job, or an entry of this name.
    fn is_listed(&self, origin: &Origin) -> bool {
        let mut listed = self.entries.iter().map(|(listed, _)| listed);
        listed.any(|listed| listed.job == origin.job || listed.entry == origin.entry)
    }

    /// Whether neither this suite nor any other draws a golden of this name.
    fn is_unclaimed(&self, name: &str) -> bool {
        !self.drawn_names.contains(name) && self.claims_on(name).next().is_none()
    }

    fn claims_on(&self, name: &str) -> impl Iterator<Item = &Golden> {
        let records = self.other_records.iter();
        records.filter_map(move |record| record.goldens.get(name))
    }

    /// Whether a file has exactly the bytes that `golden update` would write for its pixels. No
    /// other program's PNG does, so this tells a golden that is in no record.
    fn has_our_bytes(&self, name: &str) -> bool {
        let file = self.file(name);
        let is_encoding_of = |picture| std::fs::read(&file).ok() == Some(encode_compact(&picture));
        file.is_file() && open(&file).is_ok_and(is_encoding_of)
    }
}
