//! An output folder's *record*: which job it belongs to, and which files in it runs have made.
//!
//! The record is the union of the folder's journals. A journal's line is only a *claim*, since the
//! file may have been edited or replaced. It is *confirmed* if the file's bytes still have the
//! SHA-256 that the line states.
//!
//! A claim is the *owner's* if it was made since the folder became the present job's. The others
//! are from a job that `--force` has since displaced, or from release 0.1.0.

use super::folder::{OutputFolder, has_length, is_abandoned, private_files};
use super::journal::{self, Entry, Provenance, Role, RunHeader};
use super::saved_result::{NoResult, SavedResult};
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// How often the journals are read afresh because another run removed one meanwhile.
const MAX_READS: usize = 8;

/// One journal.
pub struct Run {
    pub path: PathBuf,
    pub header: RunHeader,
    pub entries: Vec<Entry>,
    /// Whether the run got to its end, well or badly, and was not killed.
    pub has_ended: bool,
    /// Whether the run is known to write nothing more.
    pub is_over: bool,
}

impl Run {
    fn sequence(&self) -> u64 {
        let provenance = self.header.provenance.as_ref();
        provenance.map_or(0, |provenance| provenance.sequence)
    }
}

/// One run's claim about one file.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub run: &'a RunHeader,
    pub entry: &'a Entry,
}

/// What the journals and the result in a folder said at one moment.
pub struct Record {
    pub folder: PathBuf,
    /// From the earliest to the latest.
    pub runs: Vec<Run>,
    pub result: Result<SavedResult, NoResult>,
    /// By the file's name: the indices of each run and entry that claim it, the latest first.
    claims: BTreeMap<String, Vec<(usize, usize)>>,
}

impl Record {
    /// Reads a folder's record, and writes nothing. A folder that is not there has an empty one.
    pub fn read(folder: &Path) -> Record {
        // The result is read first, so that the journal of the run that wrote it is read too.
        let result = SavedResult::read(folder);
        let mut runs = read_runs(folder);
        runs.sort_by_key(Run::sequence);

        let mut claims: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for (run_index, run) in runs.iter().enumerate().rev() {
            for (entry_index, entry) in run.entries.iter().enumerate() {
                let of_file = claims.entry(entry.file.path.clone()).or_default();
                of_file.push((run_index, entry_index));
            }
        }
        Record {
            folder: folder.into(),
            runs,
            result,
            claims,
        }
    }

    /// The provenance of the latest run, which says whose the folder is.
    pub fn latest(&self) -> Option<&Provenance> {
        self.runs.last()?.header.provenance.as_ref()
    }

    pub fn last_sequence(&self) -> u64 {
        self.runs.last().map_or(0, Run::sequence)
    }

    /// A run's provenance, if the run was the present owner's.
    pub fn owners_provenance<'a>(&self, run: &'a RunHeader) -> Option<&'a Provenance> {
        let provenance = run.provenance.as_ref()?;
        (provenance.sequence >= self.latest()?.owned_since).then_some(provenance)
    }

    /// Whether the latest run, or one that began together with it, was killed or is still going.
    pub fn has_unfinished_run(&self) -> bool {
        let Some(latest) = self.latest() else {
            return false;
        };
        let mut runs = self.runs.iter();
        runs.any(|run| run.sequence() == latest.sequence && !run.has_ended)
    }

    /// The names of all the files that any journal claims.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.claims.keys().map(String::as_str)
    }

    /// The claims about one file, the latest first.
    pub fn claims<'a>(&'a self, name: &str) -> impl Iterator<Item = Claim<'a>> + use<'a> {
        let indices = self.claims.get(name).into_iter().flatten();
        indices.map(|&(run_index, entry_index)| {
            let run = &self.runs[run_index];
            Claim {
                run: &run.header,
                entry: &run.entries[entry_index],
            }
        })
    }

    /// The owner's claims about one file, the latest first.
    pub fn owners_claims<'a>(&'a self, name: &str) -> impl Iterator<Item = Claim<'a>> + use<'a> {
        let claims = self.claims(name);
        claims.filter(|claim| self.owners_provenance(claim.run).is_some())
    }

    /// The owner's latest claim that has the file's present length. The very latest may be from a
    /// run that was killed before it wrote the file.
    pub fn present_claim(&self, name: &str) -> Option<Claim<'_>> {
        let fits = |claim: &Claim| has_length(&self.folder, &claim.entry.file);
        self.owners_claims(name).find(fits)
    }

    /// As [`Record::present_claim`], or the owner's latest claim if the file is damaged or gone.
    pub fn likeliest_claim(&self, name: &str) -> Option<Claim<'_>> {
        let present = self.present_claim(name);
        present.or_else(|| self.owners_claims(name).next())
    }

    /// The claims whose SHA-256 matches a file's present bytes. If there are any, the file's bytes
    /// are left in `contents`.
    pub fn confirmed(
        &self,
        folder: &OutputFolder,
        name: &str,
        contents: &mut Vec<u8>,
    ) -> Vec<Claim<'_>> {
        let mut claims: Vec<Claim> = self.claims(name).collect();
        let is_claimed_length = |bytes| claims.iter().any(|claim| claim.entry.file.bytes == bytes);
        let sha256 = folder.read_and_hash(name, is_claimed_length, contents);
        claims.retain(|claim| sha256.as_ref() == Some(&claim.entry.file.sha256));
        claims
    }

    /// What is up to date, if the run with the hash `job_sha256` shows how the job now stands.
    pub fn freshness(&self, job_sha256: &str) -> Freshness<'_> {
        let mut freshness = Freshness::default();
        let mut reference = None;
        for run in &self.runs {
            let Some(provenance) = self.owners_provenance(&run.header) else {
                continue;
            };
            if run.header.job_sha256 == job_sha256 {
                reference = Some(provenance);
            }
            freshness.note_job(provenance);
            if (run.entries.iter()).any(|entry| matches!(entry.role(), Role::Frame(_))) {
                (freshness.latest_frames).insert(&provenance.pattern, provenance);
            }
        }
        // Of two runs at once, the one that began first may have ended last.
        if let Some(reference) = reference {
            freshness.note_job(reference);
        }
        freshness
    }
}

fn read_runs(folder: &Path) -> Vec<Run> {
    let mut runs = Vec::new();
    for _ in 0..MAX_READS {
        runs.clear();
        // A journal is removed only when another has its claims, but that other may have been read
        // before it had them.
        let mut has_lost_one = false;
        for path in private_files(folder, journal::EXTENSION) {
            // This is asked first, since a run may write more and then die.
            let is_abandoned = is_abandoned(&path);
            match journal::read(&path) {
                Ok(Some(contents)) => runs.push(Run {
                    path,
                    header: contents.header,
                    entries: contents.entries,
                    has_ended: contents.has_ended,
                    is_over: contents.has_ended || is_abandoned,
                }),
                Ok(None) => {}
                Err(error) => has_lost_one |= error.kind() == ErrorKind::NotFound,
            }
        }
        if !has_lost_one {
            break;
        }
    }
    runs
}

/// Tells which claims are *stale*: made before the job was last edited, or in another edition than
/// the frames that came after them.
#[derive(Default)]
pub struct Freshness<'a> {
    /// The job's present hash, by variant. Variants with names of their own may share a folder.
    written_sha256: BTreeMap<&'a Option<String>, &'a str>,
    /// The last run to write frames, by the frames' pattern.
    latest_frames: BTreeMap<&'a str, &'a Provenance>,
}

impl<'a> Freshness<'a> {
    fn note_job(&mut self, provenance: &'a Provenance) {
        let variant = &provenance.edition.variant;
        (self.written_sha256).insert(variant, &provenance.written_sha256);
    }

    pub fn is_stale(&self, claim: Claim) -> bool {
        let Some(made) = &claim.run.provenance else {
            return false;
        };
        let present_sha256 = self.written_sha256.get(&made.edition.variant);
        if present_sha256 != Some(&made.written_sha256.as_str()) {
            return true;
        }

        let Some(frames) = self.latest_frames.get(made.pattern.as_str()) else {
            return false;
        };
        let goes_with_frames = match claim.entry.role() {
            Role::Frame(_) => true,
            Role::Movie => !claim.entry.is_pinned && made.edition.variant == frames.edition.variant,
            Role::Preview => false,
        };
        goes_with_frames
            && frames.sequence >= made.sequence
            && !frames.edition.looks_like(&made.edition)
    }
}
