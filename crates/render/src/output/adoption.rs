//! Takes over the files that runs made in a folder before it was the present job's.
//!
//! Such files are *unowned*. They are from release 0.1.0, which did not record whose a folder was;
//! from a job that `--force` has displaced; or listed only by `result.json`, in a folder that has
//! lost its journals. Adopting them adds them to the owner's part of the record, so that they are
//! verified, replaced and cleared away like its other files.

use super::edition::Edition;
use super::folder::OutputFolder;
use super::journal::{self, Entry, Role, RunHeader};
use super::movie_names;
use super::record::Record;
use crate::error::Outcome;
use reelwright_compile::Show;
use reelwright_spec::result::OutputFile;
use reelwright_util::SizePx;
use std::collections::BTreeMap;

/// A file that a run made, as it was recorded before the folder was the owner's.
pub struct Unowned<'a> {
    pub file: &'a OutputFile,
    pub is_of_displaced_job: bool,
    /// Whether it was out of date already when `result.json` was written.
    pub was_stale: bool,
}

/// The unowned files by name, even those that the owner has since replaced.
pub fn unowned_files(record: &Record) -> BTreeMap<&str, Unowned<'_>> {
    let result = record.result.as_ref().ok();
    let mut files = BTreeMap::new();
    for (file, was_stale) in result.iter().flat_map(|result| result.files()) {
        let unowned = Unowned {
            file,
            is_of_displaced_job: false,
            was_stale,
        };
        files.insert(file.path.as_str(), unowned);
    }

    for name in record.names() {
        let mut claims = record.claims(name);
        let Some(claim) = claims.find(|claim| record.owners_provenance(claim.run).is_none()) else {
            continue;
        };
        let is_of_displaced_job = claim.run.provenance.is_some();
        if !is_of_displaced_job && files.contains_key(name) {
            continue;
        }

        // The journals of release 0.1.0 have no order, so the result picks among their claims.
        let last_job = result.map(|result| &result.job_sha256);
        let current = (record.claims(name)).find(|claim| Some(&claim.run.job_sha256) == last_job);
        let current = current.filter(|_| !is_of_displaced_job);
        let unowned = Unowned {
            file: &current.unwrap_or(claim).entry.file,
            is_of_displaced_job,
            was_stale: current.is_none(),
        };
        files.insert(name, unowned);
    }
    files
}

/// The edition of the unowned files, from the size of one of their frames.
pub fn presumed_edition(show: &Show, record: &Record) -> Edition {
    let size_of = |unowned: &Unowned| {
        let path = record.folder.join(&unowned.file.path);
        let is_frame = unowned.file.frame.is_some() && path.is_file();
        is_frame.then(|| image::image_dimensions(path).ok())?
    };
    let size = match unadopted_files(record).iter().find_map(size_of) {
        Some((width, height)) => SizePx::new(width, height),
        None => show.as_written.output.size(),
    };
    Edition::presumed(show, size)
}

/// The unowned files that the owner has neither replaced nor adopted.
pub fn unadopted_files(record: &Record) -> Vec<Unowned<'_>> {
    let mut files = unowned_files(record);
    files.retain(|name, _| record.owners_claims(name).next().is_none());
    files.into_values().collect()
}

/// Journals the unadopted files as the owner's, and says whether there were any.
///
/// `header` is that of the run which has just worked, and `record` must be from after its work.
pub fn adopt(
    show: &Show,
    folder: &OutputFolder,
    header: &RunHeader,
    edition: &Edition,
    record: &Record,
) -> Outcome<bool> {
    let unadopted = unadopted_files(record);
    if unadopted.is_empty() {
        return Ok(false);
    }

    let is_edited = has_been_edited(header, record);
    let mut entries_by_staleness: BTreeMap<bool, Vec<Entry>> = BTreeMap::new();
    for unowned in unadopted {
        let mut entry = Entry {
            file: unowned.file.clone(),
            picture_id: String::new(),
            pose_id: None,
            is_pinned: false,
        };
        entry.is_pinned = !is_named_by_job(show, &entry);
        // What is left of another job under names of its own becomes the user's.
        if entry.is_pinned && unowned.is_of_displaced_job && entry.role() != Role::Preview {
            continue;
        }
        let is_stale = is_edited || unowned.was_stale;
        entries_by_staleness
            .entry(is_stale)
            .or_default()
            .push(entry);
    }

    for (is_stale, entries) in &entries_by_staleness {
        let mut header = header.clone();
        // With no hash of the job, no run takes an adopted frame for one that it would draw.
        header.job_sha256.clear();
        header.scene_warnings.clear();
        if let Some(provenance) = &mut header.provenance {
            provenance.sequence = provenance.owned_since;
            provenance.edition = edition.clone();
            if *is_stale {
                provenance.written_sha256.clear();
            }
        }
        journal::write_ended(folder, &header, entries)?;
    }
    Ok(true)
}

/// Whether there is any sign that the job has changed since its unowned files were made.
fn has_been_edited(header: &RunHeader, record: &Record) -> bool {
    if let Ok(result) = &record.result
        && result.job.is_some()
    {
        return result.job_sha256 != header.job_sha256;
    }

    // Release 0.1.0 hashed jobs in another way, so only a file that came out differently tells.
    let mut unowned = unowned_files(record).into_iter();
    unowned.any(|(name, unowned)| {
        let Some(claim) = record.owners_claims(name).next() else {
            return false;
        };
        let is_comparable = !unowned.was_stale && claim.entry.role() != Role::Preview;
        is_comparable && claim.entry.file.sha256 != unowned.file.sha256
    })
}

/// Whether a file has a name that the job itself gives to a frame or a movie.
pub fn is_named_by_job(show: &Show, entry: &Entry) -> bool {
    let output = &show.as_written.output;
    let name = &entry.file.path;
    match (entry.role(), &output.movie) {
        (Role::Frame(frame), _) => *name == output.pattern.name(frame),
        (Role::Movie, Some(movie)) => movie_names::is_file_of(movie, name),
        _ => false,
    }
}
