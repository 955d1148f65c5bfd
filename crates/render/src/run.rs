//! Runs a job to its end, or until it is stopped.

use crate::bakes::Bakes;
use crate::crew::Crew;
use crate::desk::{Desk, Studio};
use crate::folder::Folder;
use crate::journal::{Entry, History, Journal};
use crate::movie::Movie;
use crate::twins::Twins;
use crate::{BUILD, Outcome, Renderer};
use reelwright_light::Workshop;
use reelwright_player::{Player, Subject};
use reelwright_spec::result::{BackendUsed, Engine, OutputFile, RenderResult, StageSec, Status};
use reelwright_spec::{Code, Diagnostic};
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How often a run looks to see if it has been stopped, and how long the frames in flight then have to finish.
const HEED_EVERY: Duration = Duration::from_millis(20);
const GRACE: Duration = Duration::from_millis(300);

/// How to run a job. Nothing here changes a byte of a picture.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct RunOptions<'a> {
    /// By default, one for each CPU that the process is granted.
    pub threads: Option<NonZeroUsize>,
    /// Draws every picture, whatever the folder holds.
    pub force: bool,
    /// Called at the start and after each picture, from any thread.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    /// Set it from anywhere to end the run with the status `interrupted`.
    pub stop: Option<&'a AtomicBool>,
    /// Called as soon as a stopped run has written its result. The run itself returns only when its threads have finished
    /// the pictures that they were on, so a program that must end at once can end here.
    pub stopped: Option<&'a (dyn Fn(&RenderResult) + Sync)>,
}

impl RunOptions<'_> {
    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    /// An error that only serves to get a stopped run's threads out. No result reports it.
    pub(crate) fn heed(&self) -> Outcome<()> {
        if self.is_stopped() {
            Err(Diagnostic::new(Code::Backend, "", "the run was stopped").into())
        } else {
            Ok(())
        }
    }
}

/// How far a run has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The pictures that are written.
    pub done: usize,
    /// The pictures that the run will write.
    pub total: usize,
}

/// The machine failed: the disk, the back end, or the movie's encoder. Or a script did, on a frame that loading had not tried.
#[derive(Debug, thiserror::Error)]
#[error("{}", .problem.message)]
#[non_exhaustive]
pub struct RunError {
    /// What went wrong.
    pub problem: Box<Diagnostic>,
    /// What had been written by then, with the status `failed`.
    pub result: Box<RenderResult>,
}

impl RunError {
    pub(crate) fn new(problem: Box<Diagnostic>, mut result: RenderResult) -> RunError {
        result.status = Status::Failed;
        result.errors.push(*problem.clone());
        RunError {
            problem,
            result: Box::new(result),
        }
    }
}

/// What a run has made so far.
pub(crate) struct Tally<'a> {
    options: &'a RunOptions<'a>,
    total: usize,
    /// By the place in the run: its file if it has one, and whether that was already there.
    made: Mutex<BTreeMap<usize, (Option<Entry>, bool)>>,
    drawn: AtomicUsize,
    stage_sec: Mutex<StageSec>,
}

impl<'a> Tally<'a> {
    pub fn new(options: &'a RunOptions<'a>, total: usize) -> Tally<'a> {
        options
            .progress
            .inspect(|progress| progress(Progress { done: 0, total }));
        Tally {
            options,
            total,
            made: Mutex::default(),
            drawn: AtomicUsize::new(0),
            stage_sec: Mutex::default(),
        }
    }

    pub fn add(&self, index: usize, entry: Option<Entry>, was_kept: bool) {
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        made.insert(index, (entry, was_kept));
        self.options.progress.inspect(|progress| {
            progress(Progress {
                done: made.len(),
                total: self.total,
            })
        });
    }

    /// Does `work`, and charges its time to a stage.
    pub fn timed<T>(&self, stage: fn(&mut StageSec) -> &mut f64, work: impl FnOnce() -> T) -> T {
        let (started, done) = (Instant::now(), work());
        *stage(
            &mut self
                .stage_sec
                .lock()
                .unwrap_or_else(PoisonError::into_inner),
        ) += started.elapsed().as_secs_f64();
        done
    }

    pub fn count_drawing(&self) {
        self.drawn.fetch_add(1, Ordering::Relaxed);
    }

    /// Of twins, the first is the one that is said to be drawn, whichever thread got there first.
    fn outputs(&self) -> Vec<OutputFile> {
        let (made, mut seen) = (
            self.made.lock().unwrap_or_else(PoisonError::into_inner),
            BTreeSet::new(),
        );
        let output = |(entry, was_kept): &(Option<Entry>, bool)| {
            let Entry { mut file, picture } = entry.clone()?;
            file.reused = *was_kept || !self.options.force && !seen.insert(picture);
            Some(file)
        };
        made.values().filter_map(output).collect()
    }
}

/// The movie's files and warnings.
pub(crate) type Extras = (Vec<OutputFile>, Vec<Diagnostic>);

/// Draws and writes all that the job asks for.
pub fn run(player: &Player, options: &RunOptions) -> Result<RenderResult, RunError> {
    let (started, job, subjects) = (Instant::now(), player.job().job(), player.subjects());
    let renderer = Renderer::open(job.backend);
    let engine = renderer.as_ref().map_or(
        Engine::new(BUILD, BackendUsed::Wgpu, String::new()),
        Renderer::engine,
    );
    let mut begun = RenderResult::begun(player.job(), engine);
    let (folder, crew) = match (
        Folder::for_runs(&job.output.dir),
        Crew::new(options.threads),
    ) {
        (Ok(folder), Ok(crew)) => (folder, crew),
        (Err(problem), _) | (_, Err(problem)) => return Err(RunError::new(problem, begun)),
    };
    begun.timing.threads = crew.threads();
    let tally = Tally::new(options, subjects.len());
    let work = || {
        let renderer = renderer.as_ref().map_err(Clone::clone)?;
        let (history, twins) = (
            History::read(&folder, subjects.iter().map(|subject| &subject.1)),
            Twins::default(),
        );
        let (journal, reuse) = (
            Journal::begin(&folder, &begun)?,
            (!options.force).then_some((&history, &twins)),
        );
        let bakes = Bakes::new(&folder, !options.force);
        let made = with_movie(player, &folder, |movie| {
            let studio = Studio {
                player,
                renderer,
                folder: &folder,
                workshop: Workshop {
                    store: Some(&bakes),
                    threads: NonZeroUsize::new(crew.threads()),
                },
                subjects: &subjects,
                begun: &begun,
                journal: &journal,
                reuse,
                movie,
                tally: &tally,
            };
            // A thread that had promised a twin to a movie would wait there for a frame that it had itself yet to draw.
            let turns = &turns(player, &subjects, movie.is_none() || reuse.is_none());
            crew.share(turns.len(), || {
                let mut desk = Desk::new(&studio);
                move |turn| {
                    let made = turns[turn]
                        .clone()
                        .try_for_each(|index| options.heed().and_then(|()| desk.make(index)));
                    made.inspect_err(|_| movie.into_iter().for_each(Movie::give_up))
                }
            })
        });
        let ended = journal.end();
        let extras = made?;
        ended?;
        if job.output.png {
            history.prune();
        }
        Ok(extras)
    };
    supervise(&begun, started, &folder, &tally, work)
}

/// The places in a run that a thread takes at once. Frames that hold one drawing of the cast are quicker on one thread.
fn turns(player: &Player, subjects: &[(Subject, String)], may_group: bool) -> Vec<Range<usize>> {
    const LONGEST: usize = 4;
    let drawing = |subject: &(Subject, String)| {
        subject
            .0
            .frame()
            .filter(|_| may_group)
            .map(|frame| player.drawing_at(frame))
    };
    let holds = subjects
        .chunk_by(|a, b| drawing(a).is_some() && drawing(a) == drawing(b))
        .flat_map(|hold| hold.chunks(LONGEST));
    holds
        .scan(0, |next, hold| {
            Some(std::mem::replace(next, *next + hold.len())..*next)
        })
        .collect()
}

/// Has `fill` give the job's movie its frames, if there is one.
pub(crate) fn with_movie(
    player: &Player,
    folder: &Folder,
    fill: impl FnOnce(Option<&Movie>) -> Outcome<()>,
) -> Outcome<Extras> {
    let job = player.job().job();
    let Some(name) = job.output.movie.as_ref().filter(|_| job.kind.has_frames()) else {
        return fill(None).map(|()| Extras::default());
    };
    let mut movie = Movie::begin(name, job, &player.job().frames(), folder)?;
    fill(Some(&movie))?;
    let warnings = std::mem::take(&mut movie.warnings);
    Ok((movie.finish(folder)?, warnings))
}

/// Does `work` on another thread, so that this one is free to write the result the moment that the run is stopped.
pub(crate) fn supervise(
    begun: &RenderResult,
    started: Instant,
    folder: &Folder,
    tally: &Tally,
    work: impl FnOnce() -> Outcome<Extras> + Send,
) -> Result<RenderResult, RunError> {
    let (options, (sender, receiver)) = (tally.options, mpsc::channel());
    std::thread::scope(|scope| {
        scope.spawn(move || sender.send(work()));
        let ended = loop {
            let is_stopped = options.is_stopped();
            match receiver.recv_timeout(if is_stopped { GRACE } else { HEED_EVERY }) {
                Err(RecvTimeoutError::Timeout) if !is_stopped => {}
                // A panic, which the scope passes on.
                Err(RecvTimeoutError::Disconnected) => {
                    break Some(Err(
                        Diagnostic::new(Code::Backend, "", "a thread crashed").into()
                    ));
                }
                // A terminal's Ctrl-C kills ffmpeg too, which is then no failure of the machine.
                ended => {
                    break ended
                        .ok()
                        .filter(|ended| ended.is_ok() || !options.is_stopped());
                }
            }
        };
        let mut result = begun.clone();
        (result.outputs, result.timing.drawn) =
            (tally.outputs(), tally.drawn.load(Ordering::Relaxed));
        result.timing.stage_sec = *tally
            .stage_sec
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        result.timing.total_sec = started.elapsed().as_secs_f64();
        match ended {
            Some(Ok((outputs, warnings))) => {
                result.outputs.extend(outputs);
                result.warnings.extend(warnings);
            }
            Some(Err(problem)) => {
                let failure = RunError::new(problem, result);
                // If this cannot be written either, the first failure is still the one to report.
                _ = folder.write_result(&failure.result);
                return Err(failure);
            }
            None => result.status = Status::Interrupted,
        }
        folder
            .write_result(&result)
            .map_err(|problem| RunError::new(problem, result.clone()))?;
        if result.status == Status::Interrupted {
            folder.drop_parts();
            options.stopped.inspect(|stopped| stopped(&result));
        }
        Ok(result)
    })
}
