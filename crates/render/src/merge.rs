//! Makes one result, and the movie, from the runs that have shared a folder.

use crate::crew::Crew;
use crate::folder::Folder;
use crate::journal::{Entry, History, PastRun};
use crate::movie::Movie;
use crate::run::{Tally, supervise, with_movie};
use crate::{BUILD, RunError, RunOptions, encode};
use reelwright_player::{Player, Subject};
use reelwright_spec::result::{BackendUsed, Engine, RenderResult, Status};
use reelwright_spec::{Code, Diagnostic, FrameList};
use std::sync::OnceLock;
use std::time::Instant;

#[derive(Debug)]
pub enum MergeError {
    /// The folder holds parts that do not belong together. Nothing was written.
    Refused(Box<Diagnostic>),
    Run(RunError),
}

/// The records that are true of one file.
type Records<'a> = Vec<(&'a PastRun, &'a Entry)>;

/// If frames are missing, the result has the status `failed` and names them.
pub fn merge(player: &Player, options: &RunOptions) -> Result<RenderResult, MergeError> {
    let (started, job, subjects) = (Instant::now(), player.job().job(), player.subjects());
    if !job.kind.has_frames() {
        let problem = Diagnostic::new(
            Code::InvalidValue,
            "/kind",
            "only frames and stills can be merged",
        );
        return Err(MergeError::Refused(problem.into()));
    }
    let mut begun = RenderResult::begun(
        player.job(),
        Engine::new(BUILD, BackendUsed::Cpu, String::new()),
    );
    let (folder, crew) = match (
        Folder::for_runs(&job.output.dir),
        Crew::new(options.threads),
    ) {
        (Ok(folder), Ok(crew)) => (folder, crew),
        (Err(problem), _) | (_, Err(problem)) => {
            return Err(MergeError::Run(RunError::new(problem, begun)));
        }
    };
    let history = History::read(&folder, subjects.iter().map(|subject| &subject.1));
    let found: Vec<OnceLock<Records>> = subjects.iter().map(|_| OnceLock::new()).collect();
    // This fails only if the run is stopped, which is seen to below.
    _ = crew.share(subjects.len(), || {
        let (mut file, found, history, folder, subjects) =
            (Vec::new(), &found, &history, &folder, &subjects);
        move |index| {
            options.heed().map(|()| {
                _ = found[index].set(history.confirmed(folder, &subjects[index].1, &mut file))
            })
        }
    });
    let found: Vec<_> = found
        .into_iter()
        .map(|records| records.into_inner().unwrap_or_default())
        .collect();
    let (engine, entries) =
        choose(&subjects, &found, &begun.job_sha256).map_err(MergeError::Refused)?;
    (begun.engine, begun.timing.threads) =
        (engine.cloned().unwrap_or(begun.engine), crew.threads());
    let missing = subjects
        .iter()
        .zip(&entries)
        .filter(|(_, entry)| entry.is_none())
        .filter_map(|(subject, _)| subject.0.frame());
    if let Some(frames) = FrameList::of(missing).filter(|_| !options.is_stopped()) {
        let problem = Diagnostic::new(
            Code::MissingOutput,
            "/frames",
            format!("these frames are missing or altered: {frames}"),
        );
        begun
            .errors
            .push(problem.with_help("render them with `--frames`, and merge again"));
        (begun.status, begun.missing_frames) = (Status::Failed, Some(frames.to_string()));
    }

    let tally = Tally::new(options, subjects.len());
    let list = |index: usize| {
        entries[index]
            .into_iter()
            .for_each(|entry| tally.add(index, Some(entry.clone()), true))
    };
    let work = || {
        options.heed()?;
        if begun.missing_frames.is_some() {
            (0..entries.len()).for_each(list);
            return Ok(Default::default());
        }
        with_movie(player, &folder, |movie| {
            let add = |index: usize, file: &mut Vec<u8>, samples: &mut Vec<u8>| {
                options.heed()?;
                if let Some((movie, Entry { file: known, .. })) = movie.zip(entries[index]) {
                    if folder
                        .read(&known.path, |bytes| bytes == known.bytes, file)
                        .as_ref()
                        != Some(&known.sha256)
                    {
                        let message = format!("`{}` changed while it was being merged", known.path);
                        return Err(Diagnostic::new(Code::Mismatch, "/output/dir", message).into());
                    }
                    movie.add(index, &encode::decoded(&known.path, file)?, samples)?;
                }
                list(index);
                Ok(())
            };
            crew.share(entries.len(), || {
                let (mut file, mut samples, add) = (Vec::new(), Vec::new(), &add);
                move |index| {
                    add(index, &mut file, &mut samples)
                        .inspect_err(|_| movie.into_iter().for_each(Movie::give_up))
                }
            })
        })
    };
    supervise(&begun, started, &folder, &tally, work).map_err(MergeError::Run)
}

/// The engine that drew the most of the job, and each file's record from it. A file that is whole, but that only another
/// job or engine vouches for, is an error.
fn choose<'a>(
    subjects: &[(Subject, String)],
    found: &[Records<'a>],
    job_sha256: &str,
) -> crate::Outcome<(Option<&'a Engine>, Vec<Option<&'a Entry>>)> {
    let own = |index: usize| {
        let is_own = move |(run, entry): &&(&PastRun, &Entry)| {
            run.job_sha256 == job_sha256 && entry.file.frame == subjects[index].0.frame()
        };
        found[index].iter().filter(is_own)
    };
    let from = |index: usize, engine: &Engine| {
        own(index)
            .find(|(run, _)| run.engine.draws_as(engine))
            .map(|record| record.1)
    };
    let mut engines: Vec<&Engine> = Vec::new();
    for (run, _) in (0..found.len()).flat_map(own) {
        engines.extend(
            engines
                .iter()
                .all(|engine| !engine.draws_as(&run.engine))
                .then_some(&run.engine),
        );
    }
    let engine = engines.into_iter().max_by_key(|engine| {
        (0..found.len())
            .filter_map(|index| from(index, engine))
            .count()
    });
    let entries: Vec<_> = (0..found.len()).map(|index| from(index, engine?)).collect();
    let strays: Vec<_> = (0..found.len())
        .filter(|&index| entries[index].is_none() && !found[index].is_empty())
        .collect();
    let Some(frames) = FrameList::of(strays.iter().filter_map(|&index| subjects[index].0.frame()))
    else {
        return Ok((engine, entries));
    };
    let name = |engine: &Engine| {
        format!(
            "{:?} on {}, build {:.12}",
            engine.backend, engine.adapter, engine.build
        )
        .to_lowercase()
    };
    let cause = match own(strays[0]).next().zip(engine) {
        Some(((run, _), engine)) => {
            format!(
                "by another back end or build ({}) than the rest ({})",
                name(&run.engine),
                name(engine)
            )
        }
        None => "for another job: its documents, size, variant or burn-in differ".into(),
    };
    let problem = Diagnostic::new(
        Code::Mismatch,
        "/output/dir",
        format!("frames {frames} were rendered {cause}"),
    );
    Err(problem
        .with_help("give `merge` the flags that the runs had, or render those frames again")
        .into())
}
