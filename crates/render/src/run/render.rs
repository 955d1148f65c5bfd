//! Renders a job: opens its back end and its folder, and shares its pictures among threads.

use super::context::RunContext;
use super::duplicates::Duplicates;
use super::picture_worker::PictureWorker;
use super::supervise::supervise;
use super::tally::Tally;
use crate::backend::{BUILD, Renderer};
use crate::budget::Budget;
use crate::error::{Error, Outcome};
use crate::movie::{self, MovieWriter};
use crate::options::RunOptions;
use crate::output::{Admission, BakeStore, FolderWriter, OutputFolder};
use crate::workers::Workers;
use reelwright_compile::{Scenes, Show};
use reelwright_light::BakeOptions;
use reelwright_player::{Player, Subject};
use reelwright_spec::Diagnostic;
use reelwright_spec::result::{BackendUsed, Engine, OutputFile, RenderResult};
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

    let subjects = player.subjects();
    let admission = admit(show, &subjects, options)?;

    // A back end that cannot open is reported later, when there is a folder for the failed result.
    let renderer = Renderer::open_for(show);
    let engine = match &renderer {
        Ok(renderer) => renderer.engine(),
        Err(_) => Engine::new(BUILD, BackendUsed::Wgpu, String::new()),
    };
    let mut result = RenderResult::begun(show.kind, show.job_sha256, warnings.to_vec(), engine);

    let cannot_start = |problem| Error::at_start(problem, &result);
    let folder = OutputFolder::open(&show.output.dir).map_err(cannot_start)?;
    let workers = Workers::new(options.thread_count(show)).map_err(cannot_start)?;
    let writer = FolderWriter::begin(show, &admission, &folder, &result, &load_warnings)
        .map_err(cannot_start)?;
    result.timing.threads = workers.threads();

    let tally = Tally::new(options, started, subjects.len());
    let render = Render {
        player,
        subjects: &subjects,
        writer: &writer,
        workers: &workers,
        tally: &tally,
        budget,
    };
    let work = || render.run(renderer.as_ref().map_err(Clone::clone)?);
    Ok(supervise(result, &writer, &tally, work)?)
}

/// Fails as [`render`] would if the job's folder holds something that it must not replace. It
/// writes nothing.
pub fn check_folder(player: &Player, options: &RunOptions) -> Result<(), Error> {
    admit(player.show(), &player.subjects(), options)?;
    Ok(())
}

fn admit(show: &Show, subjects: &[(Subject, String)], options: &RunOptions) -> Outcome<Admission> {
    let movie_names = movie::file_names(show);
    let mut names: Vec<&str> = movie_names.iter().map(String::as_str).collect();
    if show.output.png || movie_names.is_empty() {
        names.extend(subjects.iter().map(|(_, name)| name.as_str()));
    }
    Admission::ask(show, &names, options.force)
}

/// A render that has its folder and its threads.
struct Render<'a> {
    player: &'a Player,
    subjects: &'a [(Subject, String)],
    writer: &'a FolderWriter<'a>,
    workers: &'a Workers,
    tally: &'a Tally<'a>,
    budget: Budget,
}

impl Render<'_> {
    fn run(&self, renderer: &Renderer) -> Outcome<Vec<OutputFile>> {
        let show = self.player.show();
        let threads = self.workers.threads();
        let may_reuse = !self.tally.options.force;

        let bakes = BakeStore::open(self.writer.folder, may_reuse);
        let duplicates = Duplicates::default();

        MovieWriter::make(show, self.writer, threads, |movie| {
            self.make_pictures(&RunContext {
                player: self.player,
                subjects: self.subjects,
                renderer,
                bake_options: BakeOptions {
                    store: Some(&bakes),
                    threads,
                },
                writer: self.writer,
                duplicates: may_reuse.then_some(&duplicates),
                movie,
                tally: self.tally,
                threads,
                budget_bytes: self.budget.cache_bytes(),
            })
        })
    }

    fn make_pictures(&self, context: &RunContext) -> Outcome<()> {
        let drawing_of =
            |(subject, _): &(Subject, String)| Some(self.player.drawing_at(subject.frame()?));
        let drawings: Vec<Option<u32>> = self.subjects.iter().map(drawing_of).collect();
        let batches = batches(&drawings);

        // The other threads must not be left waiting for a frame that will never come.
        let abort_movie_on_failure = |outcome: Outcome<()>| {
            if let (Err(_), Some(movie)) = (&outcome, context.movie) {
                movie.abort();
            }
            outcome
        };
        self.workers.run_and_finish(
            batches.len(),
            || PictureWorker::new(context),
            |worker, batch| {
                let made = self.make_batch(worker, batches[batch].clone(), context.movie);
                abort_movie_on_failure(made)
            },
            |worker| abort_movie_on_failure(worker.flush()),
        )
    }

    fn make_batch(
        &self,
        worker: &mut PictureWorker,
        indices: Range<usize>,
        movie: Option<&MovieWriter>,
    ) -> Outcome<()> {
        if let Some(movie) = movie
            && !movie.is_near(indices.start)
        {
            worker.flush()?;
            movie.wait_until_near(indices.start);
        }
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
