//! Runs a job to its end.

use crate::folder::Folder;
use crate::movie::Movie;
use crate::{Renderer, encode};
use reelwright_draw::Picture;
use reelwright_player::{Player, Subject};
use reelwright_spec::result::{OutputFile, RenderResult, Status};
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::SizePx;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Barrier, Mutex, OnceLock, PoisonError};
use std::time::Instant;

/// How far a run has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The pictures that are written.
    pub done: usize,
    /// The pictures that the run will write.
    pub total: usize,
}

/// The machine failed: the disk, the back end, or the movie's encoder.
#[derive(Debug, thiserror::Error)]
#[error("{}", .problem.message)]
#[non_exhaustive]
pub struct RunError {
    /// What went wrong.
    pub problem: Box<Diagnostic>,
    /// What had been written by then, with the status `failed`.
    pub result: Box<RenderResult>,
}

/// Draws and writes all that the job asks for, on `threads` threads or else on every core.
pub fn run(
    player: &Player,
    threads: Option<NonZeroUsize>,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<RenderResult, RunError> {
    let (started, job) = (Instant::now(), player.job().job());
    let renderer = Renderer::open(job.backend);
    let (backend, adapter) =
        renderer.as_ref().map_or((reelwright_spec::result::BackendUsed::Wgpu, String::new()), Renderer::identity);
    let mut result = RenderResult::begun(player.job(), backend, adapter);
    let folder = Folder::create(&job.output.dir);
    let mut problem = match (&renderer, &folder) {
        (Ok(renderer), Ok(folder)) => draw_all(player, renderer, folder, threads, progress, &mut result).err(),
        (Err(problem), _) | (_, Err(problem)) => Some(problem.clone()),
    };
    let fail = |result: &mut RenderResult, problem: &Diagnostic| {
        result.status = Status::Failed;
        result.errors.push(problem.clone());
    };
    problem.iter().for_each(|problem| fail(&mut result, problem));
    result.timing.total_sec = started.elapsed().as_secs_f64();
    let text = serde_json::to_string_pretty(&result).expect("a result has only text for keys") + "\n";
    if let Some(Err(unwritten)) = folder.ok().map(|folder| folder.write("result.json", text.as_bytes())) {
        fail(&mut result, &unwritten);
        problem.get_or_insert(unwritten);
    }
    match problem {
        Some(problem) => Err(RunError { problem, result: Box::new(result) }),
        None => Ok(result),
    }
}

/// Each thread takes the next picture and sees it through to its file. One that runs out of pictures helps the others
/// with their tiles, so a single still uses every core too.
fn draw_all(
    player: &Player,
    renderer: &Renderer,
    folder: &Folder,
    threads: Option<NonZeroUsize>,
    progress: &(dyn Fn(Progress) + Sync),
    result: &mut RenderResult,
) -> Result<(), Box<Diagnostic>> {
    let (job, subjects) = (player.job().job(), player.subjects());
    let threads = threads.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| {
        Diagnostic::new(Code::Backend, "", format!("cannot start {threads} threads: {error}"))
            .with_help("lower `--threads`")
    })?;
    let name = job.output.movie.as_ref().filter(|_| job.kind.has_frames());
    let movie = name.map(|name| Movie::begin(name, job, &player.job().frames(), folder)).transpose()?;
    result.warnings.extend(movie.iter().flat_map(|movie| movie.warnings.clone()));
    let (next, failure, written) = (AtomicUsize::new(0), OnceLock::new(), Mutex::new(Vec::new()));
    // A thread that had not begun could begin in the middle of another's tile, and then wait on that one's frame.
    let all_begun = Barrier::new(threads);
    progress(Progress { done: 0, total: subjects.len() });
    pool.broadcast(|_| {
        all_begun.wait();
        let mut desk = Desk {
            player,
            renderer,
            folder,
            movie: movie.as_ref(),
            picture: Picture::clear(SizePx::new(0, 0)),
            samples: Vec::new(),
            file: Vec::new(),
        };
        while failure.get().is_none() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some((subject, name)) = subjects.get(index) else { break };
            let mut output = None;
            let outcome = desk.make(index, subject, name, &mut output);
            let mut written = written.lock().unwrap_or_else(PoisonError::into_inner);
            written.push((index, output));
            match outcome {
                Ok(()) => progress(Progress { done: written.len(), total: subjects.len() }),
                Err(problem) => {
                    _ = failure.set(problem);
                    movie.iter().for_each(Movie::give_up);
                }
            }
        }
    });
    let mut written = written.into_inner().unwrap_or_else(PoisonError::into_inner);
    written.sort_by_key(|output| output.0);
    result.outputs.extend(written.into_iter().filter_map(|output| output.1));
    failure.into_inner().map_or(Ok(()), Err)?;
    result.outputs.extend(movie.map_or(Ok(Vec::new()), |movie| movie.finish(folder))?);
    Ok(())
}

/// One thread's work, and the memory that it uses again for each picture.
struct Desk<'a> {
    player: &'a Player,
    renderer: &'a Renderer,
    folder: &'a Folder<'a>,
    movie: Option<&'a Movie>,
    picture: Picture,
    samples: Vec<u8>,
    file: Vec<u8>,
}

impl Desk<'_> {
    /// `output` is set as soon as there is a PNG, since the movie may yet fail.
    fn make(
        &mut self,
        index: usize,
        subject: &Subject,
        name: &str,
        output: &mut Option<OutputFile>,
    ) -> Result<(), Box<Diagnostic>> {
        let (player, wanted) = (self.player, &self.player.job().job().output);
        let (list, frame) = match subject {
            &Subject::Frame(frame) => (player.evaluate(frame), Some(frame)),
            &Subject::Sheet(sheet) => (player.evaluate_sheet(sheet), None),
            Subject::Thumbnails(frames) => {
                let thumbnail = |&frame: &u32| {
                    let drawn = self.renderer.draw(&player.evaluate(frame), &mut self.picture);
                    drawn.map(|()| (frame, encode::resized(&self.picture, player.thumbnail_size())))
                };
                (player.contact_sheet(frames.iter().map(thumbnail).collect::<Result<_, _>>()?), None)
            }
        };
        self.renderer.draw(&list, &mut self.picture)?;
        if wanted.png || self.movie.is_none() {
            encode::png(&self.picture, wanted.transparent, &mut self.samples, &mut self.file);
            self.folder.write(name, &self.file)?;
            *output = Some(OutputFile::drawn(name.into(), frame, &self.file));
        }
        self.movie.map_or(Ok(()), |movie| movie.add(index, &self.picture, &mut self.samples))
    }
}

/// A panic must end the run, and not leave the other threads waiting for this one's frame.
impl Drop for Desk<'_> {
    fn drop(&mut self) {
        self.movie.filter(|_| std::thread::panicking()).into_iter().for_each(Movie::give_up);
    }
}
