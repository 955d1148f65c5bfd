//! One run's use of its output folder, from its first line in the record to its `result.json`.

use super::admission::{Admission, Standing};
use super::adoption::{adopt, is_named_by_job};
use super::cleanup::{Cleanup, Coverage, remove_if_intact};
use super::folder::{OutputFolder, RESULT_FILE, has_length, is_intact};
use super::journal::{self, Entry, Journal, RunHeader};
use super::owner::Owner;
use super::record::{Record, Run};
use crate::atomic_file::PendingFile;
use crate::error::Outcome;
use reelwright_compile::Show;
use reelwright_spec::result::{OutputFile, RenderResult, Status};
use reelwright_spec::{Code, Diagnostic};
use std::collections::BTreeSet;
use std::path::Path;

/// Writes a run's files, and keeps the folder's record true. Threads may share it.
pub struct FolderWriter<'a> {
    show: &'a Show,
    admission: &'a Admission,
    coverage: Coverage,
    pub folder: &'a OutputFolder,
    pub header: RunHeader,
    journal: Journal,
}

impl<'a> FolderWriter<'a> {
    /// Starts the journal of a run that has been admitted. `result` is the run's own, so far. Of
    /// its warnings, `load_warnings` are left out of the journal, since every run finds them.
    pub fn begin(
        show: &'a Show,
        admission: &'a Admission,
        folder: &'a OutputFolder,
        result: &RenderResult,
        load_warnings: &[Diagnostic],
    ) -> Outcome<FolderWriter<'a>> {
        let mut scene_warnings = result.warnings.clone();
        scene_warnings.retain(|warning| !load_warnings.contains(warning));
        let header = RunHeader {
            job_sha256: result.job_sha256.clone(),
            engine: result.engine.clone(),
            scene_warnings,
            provenance: Some(admission.provenance.clone()),
        };
        let journal = Journal::begin(folder, &header)?;
        let still_admitted = admission.check_again(show);
        still_admitted.inspect_err(|_| journal::remove(&journal.path))?;

        Ok(FolderWriter {
            show,
            admission,
            coverage: Coverage::of(show),
            folder,
            header,
            journal,
        })
    }

    /// The folder's record as it was before the run.
    pub fn earlier_record(&self) -> &'a Record {
        &self.admission.record
    }

    /// Records that a picture which is already in the folder is right for this run too.
    pub fn keep_picture(&self, entry: &Entry) -> Outcome<()> {
        self.journal.record(entry)
    }

    /// Writes the picture that `entry` describes.
    pub fn write_picture(&self, entry: &Entry, png: &[u8]) -> Outcome<()> {
        let mut file = self.folder.files.begin(&entry.file.path)?;
        file.append(png)?;
        self.journal.record(entry)?;
        file.commit()
    }

    /// Gives a movie and its captions their names, and returns their entries for `result.json`.
    ///
    /// If the movie has no captions, an earlier movie's are removed, or players would show them.
    pub fn commit_movie(
        &self,
        movie: PendingFile,
        captions: Option<PendingFile>,
        captions_name: &str,
    ) -> Outcome<Vec<OutputFile>> {
        // A movie can take hours, and the user may have put a file in its place meanwhile.
        let mut names = vec![movie.name()];
        names.extend(captions.as_ref().map(PendingFile::name));
        Admission::ask(self.show, &names, self.admission.force)?;

        // The movie is committed last, so that a movie in the folder always has its own captions.
        let mut files = Vec::new();
        match captions {
            Some(captions) => files.push(self.commit_movie_file(captions)?),
            None => self.remove_old_captions(captions_name)?,
        }
        files.insert(0, self.commit_movie_file(movie)?);
        Ok(files)
    }

    fn commit_movie_file(&self, file: PendingFile) -> Outcome<OutputFile> {
        let mut entry = Entry {
            file: file.describe()?,
            picture_id: String::new(),
            pose_id: None,
            is_pinned: true,
        };
        if self.admission.standing != Standing::Copy {
            entry.is_pinned = !is_named_by_job(self.show, &entry);
        }
        self.journal.record(&entry)?;
        file.commit()?;
        Ok(entry.file)
    }

    fn remove_old_captions(&self, name: &str) -> Outcome<()> {
        // They may belong to a finished movie of another format, which a draft must leave whole.
        if Admission::ask(self.show, &[name], self.admission.force).is_err() {
            return Ok(());
        }
        remove_if_intact(self.earlier_record(), name)
    }

    /// Ends the run: brings the record up to date, completes `result` from it, and writes it.
    ///
    /// `has_finished` says whether the run got to the end of its work. If a run that seemed to have
    /// succeeded turns out not to have, the result is written as failed and the problem is returned.
    pub fn end(&self, result: &mut RenderResult, has_finished: bool) -> Outcome<()> {
        result.job = Some(Owner::of(self.show).file_name().into());
        let settled = self.settle(result, has_finished);
        let ended = self.journal.end();
        settled.and(ended)
    }

    fn settle(&self, result: &mut RenderResult, has_finished: bool) -> Outcome<()> {
        let record = self.record_after_adoption()?;
        let mut forgotten = BTreeSet::new();
        let mut failure = None;
        if result.status == Status::Ok {
            let tidied = (self.check_rivals(&record, result)).and_then(|()| self.clean(&record));
            match tidied {
                Ok(names) => forgotten = names,
                Err(problem) => {
                    result.fail(&problem);
                    failure = Some(problem);
                }
            }
        }

        self.list_other_files(&record, &forgotten, result);
        if !has_finished {
            self.list_good_files(result);
        }
        let written = self.folder.files.write_json(RESULT_FILE, result);
        if written.is_ok() && result.status == Status::Ok {
            self.prune_journals(&record, &forgotten)?;
        }
        failure.map_or(written, Err)
    }

    fn record_after_adoption(&self) -> Outcome<Record> {
        let record = Record::read(self.folder.path());
        let edition = &self.admission.presumed_edition;
        if adopt(self.show, self.folder, &self.header, edition, &record)? {
            return Ok(Record::read(self.folder.path()));
        }
        Ok(record)
    }

    /// Fails if another version of the job was being rendered at the same time, and has replaced
    /// or removed any of this run's files.
    fn check_rivals(&self, record: &Record, result: &RenderResult) -> Outcome<()> {
        let finished_before = self.journals_over_before();
        let is_rival = |run: &Run| {
            let theirs = &run.header;
            let draws_the_same = theirs.job_sha256 == self.header.job_sha256
                && theirs.engine.draws_as(&self.header.engine);
            !draws_the_same && !finished_before.contains(&*run.path)
        };
        if !record.runs.iter().any(is_rival) {
            return Ok(());
        }

        let mut replaced = result.outputs.iter();
        let Some(file) = replaced.find(|file| !is_intact(&record.folder, file)) else {
            return Ok(());
        };
        let path = record.folder.join(&file.path);
        let message = format!(
            "`{}` was replaced by another version of the job, which was rendered at the same time",
            path.display()
        );
        let help = "render again when the other run has ended, or give each its own `--out`";
        let problem = Diagnostic::new(Code::Mismatch, "/output/dir", message);
        Err(problem.with_help(help).into())
    }

    /// Clears away what the job no longer has, and returns the names that the record is to forget.
    fn clean<'r>(&self, record: &'r Record) -> Outcome<BTreeSet<&'r str>> {
        let cleanup = Cleanup {
            show: self.show,
            admission: self.admission,
            coverage: self.coverage,
            record,
            freshness: &record.freshness(&self.header.job_sha256),
        };
        let own_names = self.own_names(record);
        cleanup.run(record.names().filter(|name| !own_names.contains(name)))
    }

    /// Lists in `result` the recorded files that are not among its own.
    fn list_other_files(
        &self,
        record: &Record,
        forgotten: &BTreeSet<&str>,
        result: &mut RenderResult,
    ) {
        let freshness = record.freshness(&self.header.job_sha256);
        let listed: BTreeSet<&str> = result.outputs.iter().map(|file| &*file.path).collect();
        for name in record.names() {
            let is_wanted = !listed.contains(name) && !forgotten.contains(name);
            let Some(claim) = is_wanted.then(|| record.likeliest_claim(name)).flatten() else {
                continue;
            };
            let mut file = claim.entry.file.clone();
            file.reused = true;
            if !freshness.is_stale(claim) {
                result.other_outputs.push(file);
            } else if has_length(&record.folder, &file) {
                result.stale_outputs.push(file);
            }
        }
    }

    /// Moves the earlier files that are still good into the outputs of a run that did not finish,
    /// so that a program which reads only those does not lose their hashes.
    fn list_good_files(&self, result: &mut RenderResult) {
        // A run that is stopped has no time to hash them.
        let is_good = match result.status {
            Status::Interrupted => has_length,
            _ => is_intact,
        };
        let folder = self.folder.path();
        let good = (result.other_outputs).extract_if(.., |file| is_good(folder, file));
        result.outputs.extend(good);
        (result.outputs).sort_by_key(|file| (file.frame.is_none(), file.frame));
    }

    /// Drops from earlier journals what this run has replaced or forgotten, so that they do not
    /// pile up with each render.
    ///
    /// Only journals that were over before this run began are touched. Otherwise two runs could
    /// each drop the other's claim to one file.
    fn prune_journals(&self, record: &Record, forgotten: &BTreeSet<&str>) -> Outcome<()> {
        let own_names = self.own_names(record);
        let finished_before = self.journals_over_before();
        let is_needed = |entry: &&Entry| {
            let name = entry.file.path.as_str();
            !own_names.contains(name) && !forgotten.contains(name)
        };

        for run in &record.runs {
            let is_adoption = run.header.job_sha256.is_empty();
            if !finished_before.contains(&*run.path) && !is_adoption {
                continue;
            }
            let is_owners = record.owners_provenance(&run.header).is_some();
            let entries = run.entries.iter().filter(|_| is_owners);
            let needed: Vec<&Entry> = entries.filter(is_needed).collect();
            if needed.is_empty() {
                journal::remove(&run.path);
            } else if needed.len() < run.entries.len() && self.coverage != Coverage::Part {
                // A farm's chunks do not rewrite a journal, since each would make a copy of it.
                journal::write_ended(self.folder, &run.header, needed)?;
                journal::remove(&run.path);
            }
        }
        Ok(())
    }

    fn journals_over_before(&self) -> BTreeSet<&Path> {
        let runs = self.earlier_record().runs.iter();
        runs.filter(|run| run.is_over)
            .map(|run| &*run.path)
            .collect()
    }

    /// The names of the files that this run has journalled.
    fn own_names<'r>(&self, record: &'r Record) -> BTreeSet<&'r str> {
        let own_name = self.journal.path.file_name();
        let own_run = (record.runs.iter()).find(|run| run.path.file_name() == own_name);
        let entries = own_run.iter().flat_map(|run| &run.entries);
        entries.map(|entry| entry.file.path.as_str()).collect()
    }
}
