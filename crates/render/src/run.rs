//! Runs a job to its end.

use crate::folder::Folder;
use crate::{Renderer, encode};
use reelwright_draw::Picture;
use reelwright_player::{Player, Sheet};
use reelwright_spec::doc::JobKind;
use reelwright_spec::result::{OutputFile, RenderResult, Status};
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::SizePx;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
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

/// The machine failed: the disk, or the back end.
#[derive(Debug, thiserror::Error)]
#[error("{}", .problem.message)]
#[non_exhaustive]
pub struct RunError {
    /// What went wrong.
    pub problem: Box<Diagnostic>,
    /// What had been written by then, with the status `failed`.
    pub result: Box<RenderResult>,
}

#[derive(Clone, Copy)]
enum Subject {
    Frame(u32),
    Sheet(Sheet),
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
        (Ok(renderer), Ok(folder)) => draw_all(player, renderer, folder, threads, progress, &mut result.outputs).err(),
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
    outputs: &mut Vec<OutputFile>,
) -> Result<(), Box<Diagnostic>> {
    let job = player.job().job();
    let subjects: Vec<_> = match job.kind {
        JobKind::ModelSheet => {
            player.sheets().into_iter().map(|(sheet, name)| (Subject::Sheet(sheet), Some(name))).collect()
        }
        _ => player.job().frames().into_iter().map(|frame| (Subject::Frame(frame), None)).collect(),
    };
    let threads = threads.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| {
        Diagnostic::new(Code::Backend, "", format!("cannot start {threads} threads: {error}"))
            .with_help("lower `--threads`")
    })?;
    let (next, failure, written) = (AtomicUsize::new(0), OnceLock::new(), Mutex::new(Vec::new()));
    progress(Progress { done: 0, total: subjects.len() });
    pool.broadcast(|_| {
        let (mut picture, mut samples, mut file) = (Picture::clear(SizePx::new(0, 0)), Vec::new(), Vec::new());
        while failure.get().is_none() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some((subject, name)) = subjects.get(index) else { break };
            let (list, frame) = match *subject {
                Subject::Frame(frame) => (player.evaluate(frame), Some(frame)),
                Subject::Sheet(sheet) => (player.evaluate_sheet(sheet), None),
            };
            let name = name.clone().unwrap_or_else(|| job.output.pattern.name(frame.unwrap_or(0)));
            let outcome = renderer.draw(&list, &mut picture).and_then(|()| {
                encode::png(&picture, job.output.transparent, &mut samples, &mut file);
                folder.write(&name, &file)
            });
            if let Err(problem) = outcome {
                _ = failure.set(problem);
                break;
            }
            let output = OutputFile::drawn(name, frame, &file);
            let mut written = written.lock().unwrap_or_else(PoisonError::into_inner);
            written.push((index, output));
            progress(Progress { done: written.len(), total: subjects.len() });
        }
    });
    let mut written = written.into_inner().unwrap_or_else(PoisonError::into_inner);
    written.sort_by_key(|output| output.0);
    outputs.extend(written.into_iter().map(|output| output.1));
    failure.into_inner().map_or(Ok(()), Err)
}
