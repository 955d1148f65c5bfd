//! Renders a job: opens its back end and its folder, and shares its pictures among threads.

use super::context::{Reuse, RunContext};
use super::duplicates::Duplicates;
use super::picture_worker::PictureWorker;
use super::supervise::supervise;
use super::tally::Tally;
use crate::backend::{BUILD, Renderer};
use crate::budget::Budget;
use crate::error::{Error, Outcome, RunError};
use crate::movie::{FinishedMovie, MovieWriter};
use crate::options::RunOptions;
use crate::output::{BakeStore, History, Journal, OutputFolder, RunHeader};
use crate::workers::Workers;
use reelwright_compile::Scenes;
use reelwright_light::BakeOptions;
use reelwright_player::{Player, Subject};
use reelwright_spec::Diagnostic;
use reelwright_spec::result::{BackendUsed, Engine, RenderResult};
use std::ops::Range;
use std::time::Instant;

/// The most frames that a thread takes at once. More would leave others idle at the end of a run.
const MAX_BATCH_FRAMES: usize = 4;

/// Writes every picture that the job asks for and that its folder lacks, its movie, and its result.
///
/// `warnings` are those that `Show::check` gave for [`Scenes::Asked`], and `budget` is the one
/// that the show was loaded with.
pub fn render(
    player: &Player,
    warnings: &[Diagnostic],
    budget: Budget,
    options: &RunOptions,
) -> Result<RenderResult, Error> {
    let started = Instant::now();
    let show = player.show();
    let load_warnings = show.check(Scenes::None)?;
    let mut scene_warnings = warnings.to_vec();
    scene_warnings.retain(|warning| !load_warnings.contains(warning));

    // A back end that cannot open is reported later, when there is a folder for the failed result.
    let renderer = Renderer::open_for(show);
    let engine = match &renderer {
        Ok(renderer) => renderer.engine(),
        Err(_) => Engine::new(BUILD, BackendUsed::Wgpu, String::new()),
    };
    let mut result = RenderResult::begun(show.kind, show.job_sha256, warnings.to_vec(), engine);
    let header = RunHeader {
        job_sha256: result.job_sha256.clone(),
        engine: result.engine.clone(),
        scene_warnings,
    };

    let cannot_start = |problem| RunError::new(problem, result.clone());
    let folder = OutputFolder::open(&show.output.dir).map_err(cannot_start)?;
    let workers = Workers::new(options.thread_count(show)).map_err(cannot_start)?;
    result.timing.threads = workers.threads();

    let subjects = player.subjects();
    let tally = Tally::new(options, started, subjects.len());
    let render = Render {
        player,
        subjects: &subjects,
        folder: &folder,
        workers: &workers,
        header: &header,
        tally: &tally,
        budget,
    };
    let work = || render.run(renderer.as_ref().map_err(Clone::clone)?);
    Ok(supervise(result, &folder, &tally, work)?)
}

/// A render that has its folder and its threads.
struct Render<'a> {
    player: &'a Player,
    subjects: &'a [(Subject, String)],
    folder: &'a OutputFolder,
    workers: &'a Workers,
    header: &'a RunHeader,
    tally: &'a Tally<'a>,
    budget: Budget,
}

impl Render<'_> {
    fn run(&self, renderer: &Renderer) -> Outcome<FinishedMovie> {
        let show = self.player.show();
        let threads = self.workers.threads();
        let may_reuse = !self.tally.options.force;

        let history = History::read(self.folder, self.subjects.iter().map(|(_, name)| name));
        let journal = Journal::begin(self.folder, self.header)?;
        let bakes = BakeStore::open(self.folder, may_reuse);
        let duplicates = Duplicates::default();

        let made = MovieWriter::make(show, &self.folder.files, threads, |movie| {
            self.make_pictures(&RunContext {
                player: self.player,
                subjects: self.subjects,
                renderer,
                bake_options: BakeOptions {
                    store: Some(&bakes),
                    threads,
                },
                folder: self.folder,
                header: self.header,
                journal: &journal,
                reuse: may_reuse.then_some(Reuse {
                    history: &history,
                    duplicates: &duplicates,
                }),
                movie,
                tally: self.tally,
                threads,
                budget_bytes: self.budget.cache_bytes(),
            })
        });

        // The journal is ended even after a failure, which is then the error to report.
        let ended = journal.end();
        let movie = made?;
        ended?;

        if show.output.png {
            history.remove_replaced_journals();
        }
        Ok(movie)
    }

    fn make_pictures(&self, context: &RunContext) -> Outcome<()> {
        // With batches, a thread could be delegated a duplicate that comes after a frame of its own
        // batch which it has yet to draw. It would then deadlock, waiting to give the duplicate to
        // the movie.
        let may_batch = context.movie.is_none() || context.reuse.is_none();
        let drawing_of = |(subject, _): &(Subject, String)| {
            let frame = subject.frame().filter(|_| may_batch)?;
            Some(self.player.drawing_at(frame))
        };
        let drawings: Vec<Option<u32>> = self.subjects.iter().map(drawing_of).collect();
        let batches = batches(&drawings);

        let new_worker = || PictureWorker::new(context);
        self.workers
            .run_with(batches.len(), new_worker, |worker, batch| {
                let made = self.make_batch(worker, batches[batch].clone());
                if let (Err(_), Some(movie)) = (&made, context.movie) {
                    movie.abort();
                }
                made
            })
    }

    fn make_batch(&self, worker: &mut PictureWorker, indices: Range<usize>) -> Outcome<()> {
        for index in indices {
            self.tally.options.ensure_running()?;
            worker.make(index)?;
        }
        Ok(())
    }
}

/// Splits a run's pictures into the ranges of indices that one thread takes at once.
///
/// Characters are usually animated on twos: each *drawing* of them is shown for two frames.
/// `drawings` identifies the drawing in each picture. Frames that share a drawing go to one thread,
/// which then draws the characters only once.
fn batches(drawings: &[Option<u32>]) -> Vec<Range<usize>> {
    let mut batches = Vec::new();
    let mut start = 0;
    for sharing in drawings.chunk_by(|drawing, next| drawing.is_some() && drawing == next) {
        for batch in sharing.chunks(MAX_BATCH_FRAMES) {
            batches.push(start..start + batch.len());
            start += batch.len();
        }
    }
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_that_share_a_drawing_are_batched_up_to_a_limit() {
        let drawings = [&[None; 2][..], &[Some(2); 2], &[Some(4); 5]].concat();
        assert_eq!(batches(&drawings), [0..1, 1..2, 2..4, 4..8, 8..9]);
    }
}
