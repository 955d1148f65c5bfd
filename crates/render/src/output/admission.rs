//! Decides whether a run may write to its output folder, before it has written anything.
//!
//! Without `--force`, a run replaces only what its own job made, and a draft does not replace
//! finished work.

use super::adoption::{Unowned, presumed_edition, unowned_files};
use super::edition::Edition;
use super::folder::{RESULT_FILE, is_taken, private_files};
use super::journal::{self, Provenance, Role};
use super::owner::Owner;
use super::record::{Record, Run};
use crate::error::Outcome;
use reelwright_compile::Show;
use reelwright_spec::{Code, Diagnostic};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// How a job is related to the one that its output folder belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Owner,
    /// It says the same as the owner from another file, as a farm node's local copy does. It may
    /// add files, but the folder does not become its own, and it clears nothing away.
    Copy,
    /// It is another job, and displaces the owner if there is one.
    Newcomer,
}

/// Leave for one run to write to its folder.
pub struct Admission {
    /// The record before the run.
    pub record: Record,
    pub(super) provenance: Provenance,
    pub(super) standing: Standing,
    /// The edition of the files that were recorded with none.
    pub(super) presumed_edition: Edition,
    pub(super) force: bool,
}

impl Admission {
    /// Refuses, with [`Code::OutputExists`], a run of `show` that would lose something by writing
    /// the files `names`. It writes nothing.
    pub fn ask(show: &Show, names: &[&str], force: bool) -> Outcome<Admission> {
        let folder = &show.output.dir;
        // The files are looked at before the journals. Another run lists a file before it writes
        // it, so any file of its that is seen here is also in the record.
        let mut taken = names.to_vec();
        taken.retain(|name| is_taken(folder, name));
        let record = Record::read(folder);

        let standing = standing(show, &record);
        let admission = Admission {
            provenance: provenance(show, standing, &record),
            presumed_edition: presumed_edition(show, &record),
            record,
            standing,
            force,
        };
        if !force {
            admission.check_owner(show)?;
            admission.check_result()?;
            admission.check_files(&taken)?;
        }
        Ok(admission)
    }

    /// Refuses the run if another job has begun in the folder since the run was admitted. Of two
    /// that begin together, each has its journal before it looks, so at least one sees the other.
    pub(super) fn check_again(&self, show: &Show) -> Outcome<()> {
        let mut paths = private_files(&show.output.dir, journal::EXTENSION);
        let known: BTreeSet<_> = self.record.runs.iter().map(|run| &run.path).collect();
        paths.retain(|path| !self.force && !known.contains(path));

        for path in paths {
            if let Ok(Some(contents)) = journal::read(&path)
                && let Some(theirs) = contents.header.provenance
                && theirs.sequence > self.record.last_sequence()
                && standing_by(show, &theirs) == Standing::Newcomer
            {
                return Err(belongs_to_another(show, &theirs.owner));
            }
        }
        Ok(())
    }

    /// A folder stays its owner's for as long as the owner has a file or a run in it.
    fn check_owner(&self, show: &Show) -> Outcome<()> {
        let record = &self.record;
        if self.standing != Standing::Newcomer {
            return Ok(());
        }
        let Some(latest) = record.latest() else {
            return self.check_owner_by_result(show);
        };

        let is_owners = |name: &&str| record.owners_claims(name).next().is_some();
        let mut names = record.names().filter(is_owners);
        let is_running =
            |run: &Run| !run.is_over && record.owners_provenance(&run.header).is_some();
        if names.any(|name| is_taken(&record.folder, name)) || record.runs.iter().any(is_running) {
            return Err(belongs_to_another(show, &latest.owner));
        }
        Ok(())
    }

    /// A copy of a folder may lack the journals, but its result still names the job.
    fn check_owner_by_result(&self, show: &Show) -> Outcome<()> {
        let Ok(result) = &self.record.result else {
            return Ok(());
        };
        let owner = Owner::of(show);
        let Some(job) = result.job.as_ref().filter(|job| *job != owner.file_name()) else {
            return Ok(());
        };
        let mut files = result.files();
        let has_files = files.any(|(file, _)| is_taken(&show.output.dir, &file.path));
        if has_files && result.job_sha256 != show.job_sha256.to_string() {
            return Err(of_another_job(show, job, job));
        }
        Ok(())
    }

    fn check_result(&self) -> Outcome<()> {
        let record = &self.record;
        match &record.result {
            Err(fault) if fault.may_be_damage() && !record.runs.is_empty() => Ok(()),
            Err(fault) if !fault.is_absent() && is_taken(&record.folder, RESULT_FILE) => {
                Err(not_ours(&record.folder, &[RESULT_FILE]))
            }
            _ => Ok(()),
        }
    }

    /// A file that any run claims may be replaced even if its bytes have changed, since a damaged
    /// file must be drawn again.
    fn check_files(&self, taken: &[&str]) -> Outcome<()> {
        let record = &self.record;
        let unowned = unowned_files(record);
        let mut strangers = Vec::new();
        for &name in taken {
            if record.claims(name).next().is_none() && !unowned.contains_key(name) {
                strangers.push(name);
            } else if let Some(existing) = self.edition_to_protect(name, &unowned)
                && !self.provenance.edition.may_replace(existing)
            {
                return Err(self.is_finished_work(name, existing));
            }
        }

        if strangers.is_empty() {
            return Ok(());
        }
        Err(not_ours(&record.folder, &strangers))
    }

    /// The edition of a file that a run made, unless it does not matter which edition replaces it.
    fn edition_to_protect(
        &self,
        name: &str,
        unowned: &BTreeMap<&str, Unowned>,
    ) -> Option<&Edition> {
        if !self.provenance.kind.has_frames() {
            return None;
        }
        let Some(claim) = self.record.likeliest_claim(name) else {
            let is_of_unknown_job = !unowned.get(name)?.is_of_displaced_job;
            return is_of_unknown_job.then_some(&self.presumed_edition);
        };

        let made = claim.run.provenance.as_ref()?;
        // Captions are the same at every size.
        let is_captions = claim.entry.role() == Role::Movie && name.ends_with(".vtt");
        let is_unedited = made.written_sha256 == self.provenance.written_sha256;
        (!(is_captions && is_unedited)).then_some(&made.edition)
    }

    fn is_finished_work(&self, name: &str, existing: &Edition) -> Box<Diagnostic> {
        let folder = &self.record.folder;
        let edition = &self.provenance.edition;
        let file = folder.join(name);
        let message = format!(
            "`{}` is of {existing}, and this run is of {edition}",
            file.display()
        );
        let own_folder = folder.join(edition.folder_name());
        exists(message, &use_folder(&own_folder))
    }
}

fn standing(show: &Show, record: &Record) -> Standing {
    match record.latest() {
        Some(latest) => standing_by(show, latest),
        None => Standing::Newcomer,
    }
}

fn standing_by(show: &Show, theirs: &Provenance) -> Standing {
    let owner = Owner::of(show);
    if owner.is_in_same_place(&theirs.owner) {
        return Standing::Owner;
    }

    let says_the_same = theirs.written_sha256 == show.as_written.sha256.to_string()
        && theirs.pattern == show.output.pattern.to_string();
    let has_moved = theirs.owner.find(&show.output.dir).is_none();
    let has_same_name =
        !owner.file_name().is_empty() && owner.file_name() == theirs.owner.file_name();
    if has_moved && (has_same_name || says_the_same) {
        Standing::Owner
    } else if says_the_same {
        Standing::Copy
    } else {
        Standing::Newcomer
    }
}

fn provenance(show: &Show, standing: Standing, record: &Record) -> Provenance {
    let latest = record.latest();
    let last_sequence = record.last_sequence();
    // A newcomer keeps one number before its own for the files that it adopts.
    let owned_since = match latest {
        Some(latest) if standing != Standing::Newcomer => latest.owned_since,
        _ => last_sequence.saturating_add(1),
    };
    let owner = match latest {
        Some(latest) if standing == Standing::Copy => latest.owner.clone(),
        _ => Owner::of(show),
    };
    Provenance {
        owner,
        sequence: last_sequence.max(owned_since).saturating_add(1),
        owned_since,
        written_sha256: show.as_written.sha256.to_string(),
        kind: show.kind,
        edition: Edition::of(show),
        pattern: show.output.pattern.to_string(),
    }
}

fn belongs_to_another(show: &Show, theirs: &Owner) -> Box<Diagnostic> {
    let description = match theirs.find(&show.output.dir) {
        Some(file) => file.to_string_lossy().into(),
        None => theirs.file_name().to_owned(),
    };
    of_another_job(show, &description, theirs.file_name())
}

/// `their_path` and `their_name` are empty if the other job has no file.
fn of_another_job(show: &Show, their_path: &str, their_name: &str) -> Box<Diagnostic> {
    let folder = &show.output.dir;
    let mut message = format!("`{}` holds the output of another job", folder.display());
    if !their_path.is_empty() {
        message += &format!(", `{their_path}`");
    }
    let own_folder = folder.join(Owner::of(show).folder_name(their_name));
    exists(message, &use_folder(&own_folder))
}

fn not_ours(folder: &Path, names: &[&str]) -> Box<Diagnostic> {
    let first = folder.join(names[0]);
    let mut message = format!("`{}` is in the way, and no run wrote it", first.display());
    if names.len() > 1 {
        message += &format!("; the same goes for {} more", names.len() - 1);
    }
    exists(message, "move it, or choose another folder with `--out`")
}

fn use_folder(own_folder: &Path) -> String {
    let own_folder = own_folder.display();
    format!("keep both with `--out {own_folder}`")
}

fn exists(message: String, advice: &str) -> Box<Diagnostic> {
    Diagnostic::new(Code::OutputExists, "/output/dir", message)
        .with_help(format!("{advice}; or replace what is there with `--force`"))
        .into()
}
