//! Clears away what a job no longer has, once all of it has been rendered: frames past its end or
//! under an old pattern, and movies and captions from before an edit.
//!
//! A file is removed only if the owner's journal vouches for it and its bytes have not changed.
//! Any other file is *released*: it stays, as the user's, and the record forgets it.

use super::admission::{Admission, Standing};
use super::adoption::is_named_by_job;
use super::folder::{has_length, is_intact};
use super::journal::Role;
use super::record::{Claim, Freshness, Record};
use crate::atomic_file::unwritable;
use crate::error::Outcome;
use reelwright_compile::Show;
use reelwright_spec::doc::JobKind;
use std::collections::BTreeSet;
use std::io::ErrorKind;

/// How much of a job a run makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    /// Every frame of the episode, or every picture of a preview.
    Whole,
    /// Every frame that a job of `stills` lists.
    AllStills,
    Part,
}

impl Coverage {
    pub fn of(show: &Show) -> Coverage {
        if !show.kind.has_frames() || show.frames().len() == show.duration_frames as usize {
            Coverage::Whole
        } else if show.kind == JobKind::Stills && show.as_written.has_own_frames {
            Coverage::AllStills
        } else {
            Coverage::Part
        }
    }
}

/// The cleanup after one run that has finished.
pub struct Cleanup<'a> {
    pub show: &'a Show,
    pub admission: &'a Admission,
    pub coverage: Coverage,
    /// The record with the run's own files in it.
    pub record: &'a Record,
    pub freshness: &'a Freshness<'a>,
}

impl Cleanup<'_> {
    /// Removes or releases the unwanted files among `names`, and returns their names.
    pub fn run<'a>(&self, names: impl Iterator<Item = &'a str>) -> Outcome<BTreeSet<&'a str>> {
        let mut forgotten = BTreeSet::new();
        if self.coverage == Coverage::Part || self.admission.standing == Standing::Copy {
            return Ok(forgotten);
        }
        for name in names {
            let Some(claim) = self.record.likeliest_claim(name) else {
                continue;
            };
            if !self.is_in_scope(claim) {
                continue;
            }
            if self.is_unwanted(claim) {
                remove_if_intact(self.record, name)?;
                forgotten.insert(name);
            } else if !has_length(&self.record.folder, &claim.entry.file) {
                forgotten.insert(name);
            }
        }
        Ok(forgotten)
    }

    /// Whether the run has made all that the job has of a file's kind. With `--no-png`, for
    /// example, the frames are left as they are.
    fn is_in_scope(&self, claim: Claim) -> bool {
        let Show { output, kind, .. } = self.show;
        let written = &self.show.as_written.output;
        match claim.entry.role() {
            Role::Preview => true,
            _ if !kind.has_frames() => false,
            Role::Frame(_) => output.png || !written.png,
            Role::Movie => output.movie == written.movie || written.movie.is_none(),
        }
    }

    fn is_unwanted(&self, claim: Claim) -> bool {
        let ours = &self.admission.provenance;
        let Some(made) = &claim.run.provenance else {
            return false;
        };
        // A run that began after this one knows better what the job has.
        if claim.entry.is_pinned || made.sequence >= ours.sequence {
            return false;
        }

        let is_own_variant = made.edition.variant == ours.edition.variant;
        let is_replaced = is_own_variant && !is_named_by_job(self.show, claim.entry);
        let is_past_end = match claim.entry.role() {
            Role::Preview => return is_own_variant && made.kind == ours.kind,
            Role::Frame(frame) => is_own_variant && frame >= self.show.duration_frames,
            Role::Movie => false,
        };
        // A few stills do not stand for a whole episode's frames.
        let is_covered = self.coverage == Coverage::Whole || made.kind == JobKind::Stills;
        let may_remove = self.admission.force || ours.edition.may_replace(&made.edition);
        let is_outdated = is_replaced || is_past_end || self.freshness.is_stale(claim);
        is_covered && may_remove && is_outdated
    }
}

/// Removes a file, if its bytes are those that one of the owner's runs wrote.
pub fn remove_if_intact(record: &Record, name: &str) -> Outcome<()> {
    let mut claims = record.owners_claims(name);
    if !claims.any(|claim| is_intact(&record.folder, &claim.entry.file)) {
        return Ok(());
    }
    let path = record.folder.join(name);
    match std::fs::remove_file(&path) {
        // Another run may have removed it first.
        Err(error) if error.kind() != ErrorKind::NotFound => Err(unwritable(&path, &error)),
        _ => Ok(()),
    }
}
