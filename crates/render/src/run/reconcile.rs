//! Decides, for a merge, which run's journal record to use for each frame in a folder.
//!
//! The frames of one episode must all come from the same job and from one *engine*, which is a
//! build and a back end, or the picture could jump where two chunks meet.

use crate::error::Outcome;
use crate::output::Record;
use reelwright_spec::result::Engine;
use reelwright_spec::{Code, Diagnostic, FrameList};

/// A frame that the job asks for, and the journal records that match its file's bytes.
pub struct FoundFrame<'a> {
    pub frame: u32,
    pub records: Vec<Record<'a>>,
}

/// The frames that belong together.
pub struct Reconciled<'a> {
    /// The engine that drew the most of them, if there are any.
    pub engine: Option<&'a Engine>,
    /// For each frame that was asked for, its record; `None` if its file is missing or altered.
    pub records: Vec<Option<Record<'a>>>,
}

impl<'a> FoundFrame<'a> {
    /// The records that say that the file is this frame of this job.
    fn records_of(&self, job_sha256: &str) -> impl Iterator<Item = Record<'a>> {
        self.records.iter().copied().filter(move |record| {
            record.run.job_sha256 == job_sha256 && record.entry.file.frame == Some(self.frame)
        })
    }

    fn record_from(&self, job_sha256: &str, engine: &Engine) -> Option<Record<'a>> {
        let mut records = self.records_of(job_sha256);
        records.find(|record| record.run.engine.draws_as(engine))
    }
}

/// Picks for each frame a record from this job and from the commonest engine. It fails if some file
/// is intact, but is recorded only by another job or another engine.
pub fn reconcile<'a>(found: &[FoundFrame<'a>], job_sha256: &str) -> Outcome<Reconciled<'a>> {
    let engine = commonest_engine(found, job_sha256);

    let mut records = Vec::new();
    let mut foreign = Vec::new();
    for frame in found {
        let record = engine.and_then(|engine| frame.record_from(job_sha256, engine));
        if record.is_none() && !frame.records.is_empty() {
            foreign.push(frame);
        }
        records.push(record);
    }

    let Some(frames) = FrameList::of(foreign.iter().map(|found| found.frame)) else {
        return Ok(Reconciled { engine, records });
    };
    let cause = match (foreign[0].records_of(job_sha256).next(), engine) {
        (Some(record), Some(engine)) => format!(
            "by another back end or build ({}) than the rest ({})",
            describe(&record.run.engine),
            describe(engine)
        ),
        _ => "for another job: its documents, size, variant or burn-in differ".into(),
    };
    let message = format!("frames {frames} were rendered {cause}");
    let help = "give `merge` the flags that the runs had, or render those frames again";
    let problem = Diagnostic::new(Code::Mismatch, "/output/dir", message);
    Err(problem.with_help(help).into())
}

/// The engine that drew the most frames of this job.
fn commonest_engine<'a>(found: &[FoundFrame<'a>], job_sha256: &str) -> Option<&'a Engine> {
    let mut engines: Vec<&Engine> = Vec::new();
    for record in found.iter().flat_map(|frame| frame.records_of(job_sha256)) {
        let engine = &record.run.engine;
        if !engines.iter().any(|known| known.draws_as(engine)) {
            engines.push(engine);
        }
    }

    engines.into_iter().max_by_key(|engine| {
        let record_of = |frame: &FoundFrame<'a>| frame.record_from(job_sha256, engine);
        found.iter().filter_map(record_of).count()
    })
}

fn describe(engine: &Engine) -> String {
    let Engine {
        backend,
        adapter,
        build,
        ..
    } = engine;
    format!("{backend:?} on {adapter}, build {build:.12}").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::{Entry, RunHeader};
    use reelwright_spec::result::{BackendUsed, OutputFile};

    /// Reconciles frames 0, 1, 2... for the job `ours`. Each is missing, or was rendered for some
    /// job by some build. It gives whether each frame was accepted.
    fn accepted(frames: &[Option<(&str, &str)>]) -> Outcome<Vec<bool>> {
        let mut journals = Vec::new();
        for (frame, made_by) in (0..).zip(frames) {
            journals.push(made_by.map(|(job, build)| journal(frame, job, build)));
        }
        let mut found = Vec::new();
        for (frame, journal) in (0..).zip(&journals) {
            let records = journal.iter().map(|(run, entry)| Record { run, entry });
            let records = records.collect();
            found.push(FoundFrame { frame, records });
        }
        let reconciled = reconcile(&found, "ours")?;
        Ok(reconciled.records.iter().map(Option::is_some).collect())
    }

    fn journal(frame: u32, job: &str, build: &str) -> (RunHeader, Entry) {
        let header = RunHeader {
            job_sha256: job.into(),
            engine: Engine::new(build, BackendUsed::Cpu, "sse2".into()),
            scene_warnings: Vec::new(),
        };
        let entry = Entry {
            file: OutputFile::drawn(String::new(), Some(frame), b""),
            picture_id: String::new(),
        };
        (header, entry)
    }

    #[test]
    fn a_missing_frame_is_no_mismatch() {
        let frames = [Some(("ours", "new")), None];
        assert_eq!(accepted(&frames).unwrap(), [true, false]);
    }

    #[test]
    fn the_frames_that_differ_from_most_are_named() {
        let usual = Some(("ours", "new"));
        let message_with = |odd| accepted(&[Some(odd), usual, usual]).unwrap_err().message;
        assert!(message_with(("ours", "old")).starts_with("frames 0 were rendered by another"));
        assert!(message_with(("theirs", "new")).starts_with("frames 0 were rendered for another"));
    }
}
