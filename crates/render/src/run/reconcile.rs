//! Decides, for a merge, which run's journal claim to use for each frame in a folder.
//!
//! The frames of one episode must all come from the same job and from one *engine*, which is a
//! build and a back end, or the picture could jump where two chunks meet.

use crate::error::Outcome;
use crate::output::Claim;
use reelwright_spec::result::Engine;
use reelwright_spec::{Code, Diagnostic, FrameList};

/// A frame that the job asks for, and what the journals say of its file.
pub struct FoundFrame<'a> {
    pub frame: u32,
    /// Whether any journal's claim matches the file's bytes.
    pub is_intact: bool,
    /// Those of the matching claims by which the file shows this frame of this job.
    pub claims: Vec<Claim<'a>>,
}

/// The frames that belong together.
pub struct Reconciled<'a> {
    /// The engine that drew the most of them, if there are any.
    pub engine: Option<&'a Engine>,
    /// For each frame that was asked for, its claim; `None` if its file is missing or altered.
    pub claims: Vec<Option<Claim<'a>>>,
}

impl<'a> FoundFrame<'a> {
    fn claim_from(&self, engine: &Engine) -> Option<Claim<'a>> {
        let mut claims = self.claims.iter().copied();
        claims.find(|claim| claim.run.engine.draws_as(engine))
    }
}

/// Picks for each frame a claim from this job and from the commonest engine. It fails if some file
/// is intact, but is recorded only by another job or another engine.
pub fn reconcile<'a>(found: &[FoundFrame<'a>]) -> Outcome<Reconciled<'a>> {
    let engine = commonest_engine(found);

    let mut claims = Vec::new();
    let mut foreign = Vec::new();
    for frame in found {
        let claim = engine.and_then(|engine| frame.claim_from(engine));
        if claim.is_none() && frame.is_intact {
            foreign.push(frame);
        }
        claims.push(claim);
    }

    let Some(frames) = FrameList::of(foreign.iter().map(|found| found.frame)) else {
        return Ok(Reconciled { engine, claims });
    };
    let cause = match (foreign[0].claims.first(), engine) {
        (Some(claim), Some(engine)) => format!(
            "by another back end or build ({}) than the rest ({})",
            describe(&claim.run.engine),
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
fn commonest_engine<'a>(found: &[FoundFrame<'a>]) -> Option<&'a Engine> {
    let mut engines: Vec<&Engine> = Vec::new();
    for claim in found.iter().flat_map(|frame| &frame.claims) {
        let engine = &claim.run.engine;
        if !engines.iter().any(|known| known.draws_as(engine)) {
            engines.push(engine);
        }
    }

    engines.into_iter().max_by_key(|engine| {
        let claim_of = |frame: &FoundFrame<'a>| frame.claim_from(engine);
        found.iter().filter_map(claim_of).count()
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
            let claims = journal.iter().map(|(run, entry)| Claim { run, entry });
            let ours = claims.filter(|claim| claim.run.job_sha256 == "ours");
            found.push(FoundFrame {
                frame,
                is_intact: journal.is_some(),
                claims: ours.collect(),
            });
        }
        let reconciled = reconcile(&found)?;
        Ok(reconciled.claims.iter().map(Option::is_some).collect())
    }

    fn journal(frame: u32, job: &str, build: &str) -> (RunHeader, Entry) {
        let header = RunHeader {
            job_sha256: job.into(),
            engine: Engine::new(build, BackendUsed::Cpu, "sse2".into()),
            scene_warnings: Vec::new(),
            provenance: None,
        };
        let entry = Entry {
            file: OutputFile::drawn(String::new(), Some(frame), b""),
            picture_id: String::new(),
            pose_id: None,
            is_pinned: false,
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
