//! The loaded job, which is the entry point for most of the public API.

use reelwright_compile::Recognition;
use reelwright_compile::{Scenes, Show};
use reelwright_player::Player;
use reelwright_render::export::{Exported, Format};
use reelwright_render::{Budget, Error, RunOptions, Workers};
use reelwright_script::Registry;
use reelwright_spec::doc::Backend;
use reelwright_spec::files::Disk;
use reelwright_spec::load::JobInput;
use reelwright_spec::result::RenderResult;
use reelwright_spec::{Code, Diagnostic, Diagnostics, Overrides};
use serde::Serialize;
use std::path::Path;
use std::sync::OnceLock;

/// A job that has loaded with no errors. Threads may share it.
///
/// Loading reads and checks every file, but does not *solve* the scenes, which means playing them
/// through to run their scripts and to place their cameras. Each is solved when it is first needed,
/// so a few frames of a long episode cost only their own scenes. [`Job::check`] solves them ahead.
pub struct Job {
    player: Player,
    budget: Budget,
    /// The warnings, or the errors, from solving the scenes of the job's frames.
    asked_scenes: OnceLock<Result<Vec<Diagnostic>, Diagnostics>>,
    /// The thread pool for work on single frames. A run has threads of its own.
    workers: OnceLock<Result<Workers, Box<Diagnostic>>>,
}

/// What was recognised in one character's file.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct CastReport<'a> {
    /// The character's id.
    pub character: &'a str,
    /// Its parts, what it lacks, and its licence.
    #[serde(flatten)]
    pub recognition: &'a Recognition,
}

impl Job {
    /// Loads a job file and all that it names. The error has every problem, not just the first.
    pub fn load(file: impl AsRef<Path>, overrides: &Overrides) -> Result<Job, Error> {
        Job::load_with_scripts(file, overrides, &Registry::default())
    }

    /// As [`Job::load`], for a job that may name the program's own scripts.
    pub fn load_with_scripts(
        file: impl AsRef<Path>,
        overrides: &Overrides,
        scripts: &Registry,
    ) -> Result<Job, Error> {
        Job::compile(JobInput::File(file.as_ref()), overrides, scripts)
    }

    /// Loads a job from its text. Relative paths in it resolve against `folder`.
    pub fn from_json(
        text: &str,
        folder: impl AsRef<Path>,
        overrides: &Overrides,
    ) -> Result<Job, Error> {
        Job::from_json_with_scripts(text, folder, overrides, &Registry::default())
    }

    /// As [`Job::from_json`], for a job that may name the program's own scripts.
    pub fn from_json_with_scripts(
        text: &str,
        folder: impl AsRef<Path>,
        overrides: &Overrides,
        scripts: &Registry,
    ) -> Result<Job, Error> {
        let folder = folder.as_ref();
        Job::compile(JobInput::Text { text, folder }, overrides, scripts)
    }

    fn compile(input: JobInput, overrides: &Overrides, scripts: &Registry) -> Result<Job, Error> {
        let show = reelwright_compile::load(input, overrides, scripts, &Disk)?;
        Ok(Job {
            player: Player::new(show),
            budget: Budget::of(overrides),
            asked_scenes: OnceLock::new(),
            workers: OnceLock::new(),
        })
    }

    /// Solves some of the scenes, and gives their warnings together with those of loading. It fails
    /// if a script fails.
    pub fn check(&self, scenes: Scenes) -> Result<Vec<Diagnostic>, Error> {
        Ok(match scenes {
            Scenes::Asked => self.asked_scenes().clone()?,
            _ => self.show().check(scenes)?,
        })
    }

    /// Problems that do not stop the job from rendering. The first call solves the scenes of its
    /// frames.
    pub fn warnings(&self) -> &[Diagnostic] {
        match self.asked_scenes() {
            Ok(warnings) => warnings,
            Err(problems) => &problems.warnings,
        }
    }

    /// What was recognised in each character that is a drawing or a model of its own.
    pub fn cast(&self) -> Vec<CastReport<'_>> {
        let characters = self.show().characters.iter();
        let reports = characters.filter_map(|character| {
            Some(CastReport {
                character: &character.id,
                recognition: character.recognition.as_ref()?,
            })
        });
        reports.collect()
    }

    /// The length of the episode; 0 for a job with no timeline.
    pub fn duration_frames(&self) -> u32 {
        let show = self.show();
        if show.has_timeline() {
            show.duration_frames
        } else {
            0
        }
    }

    /// The folder that [`Job::run`] writes to.
    pub fn out_dir(&self) -> &Path {
        &self.show().output.dir
    }

    /// The frames that [`Job::run`] writes, in rising order; none for a job of sheets or views.
    pub fn frames(&self) -> Vec<u32> {
        let show = self.show();
        if show.kind.has_frames() {
            show.frames()
        } else {
            Vec::new()
        }
    }

    /// The back end that the job asks for; by default [`Backend::Cpu`].
    pub fn backend(&self) -> Backend {
        self.show().backend.unwrap_or_default()
    }

    /// Whether the job or its overrides name a back end.
    pub fn has_chosen_backend(&self) -> bool {
        self.show().backend.is_some()
    }

    /// Writes every picture that the job asks for and that its folder does not have, its movie, and
    /// `result.json`. The scenes of its frames are solved first, before anything is written.
    ///
    /// A run of the whole episode also removes the job's own files that the job no longer has.
    pub fn run(&self, options: &RunOptions) -> Result<RenderResult, Error> {
        self.check_out_dir()?;
        let warnings = self.check(Scenes::Asked)?;
        reelwright_render::render(&self.player, &warnings, self.budget, options)
    }

    /// Fails as [`Job::run`] would if the folder holds what the run must not replace: another job's
    /// output, finished work under a draft, or a file that no run wrote. It writes nothing.
    pub fn check_folder(&self, options: &RunOptions) -> Result<(), Error> {
        self.check_out_dir()?;
        reelwright_render::check_folder(&self.player, options)
    }

    /// Writes one `result.json`, and the movie, from the runs that have shared the job's folder.
    /// Unless the job has been edited since, it solves no scene: the result has the warnings that
    /// those runs found.
    ///
    /// If frames are missing, the result has the status `failed` and lists them. Frames of another
    /// job, back end or build are an [`Error::BadJob`].
    pub fn merge(&self, options: &RunOptions) -> Result<RenderResult, Error> {
        self.check_out_dir()?;
        reelwright_render::merge(&self.player, options)
    }

    /// Exports the job's frames, which must have no gaps. The extension of `file` must suit the
    /// format. Nothing is written until [`Exported::write`] is called.
    pub fn export(
        &self,
        format: &Format,
        file: impl AsRef<Path>,
        options: &RunOptions,
    ) -> Result<Exported, Error> {
        reelwright_render::export::export(&self.player, format, file.as_ref(), options)
    }

    /// What `reelwright inspect` prints for a frame, as JSON text.
    pub fn inspect(&self, frame: u32) -> Result<String, Error> {
        let inspection = self.with_frame(frame, |player| Ok(player.inspect(frame)?))?;
        Ok(serde_json::to_string_pretty(&inspection).expect("its keys are all text"))
    }

    /// What `reelwright shots` prints, as JSON text: by scene id, the shots of each scene that has
    /// automatic ones. With `scene`, it is that scene's list alone.
    pub fn shots(&self, scene: Option<&str>) -> Result<String, Error> {
        crate::shot_list::to_json(self.show(), scene)
    }

    /// Checks that the episode has `frame`, and does `work` on the job's own threads.
    pub(crate) fn with_frame<'a, T: Send>(
        &'a self,
        frame: u32,
        work: impl FnOnce(&'a Player) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let duration_frames = self.duration_frames();
        if duration_frames == 0 {
            let message = "this job has no `timeline`, and so no frames";
            return Err(Diagnostic::new(Code::MissingField, "/documents", message).into());
        }
        if frame >= duration_frames {
            return Err(reelwright_compile::past_the_end(frame, duration_frames).into());
        }

        let threads = self.show().threads;
        let workers = self.workers.get_or_init(|| Workers::new(threads));
        let workers = workers.as_ref().map_err(Clone::clone)?;
        workers.install(|| work(&self.player))
    }

    /// Fails if [`Job::out_dir`] is outside the root. Running and merging check this too.
    pub fn check_out_dir(&self) -> Result<(), Error> {
        match &self.show().folder_refusal {
            Some(problem) => Err(problem.clone().into()),
            None => Ok(()),
        }
    }

    fn asked_scenes(&self) -> &Result<Vec<Diagnostic>, Diagnostics> {
        let check = || self.show().check(Scenes::Asked);
        self.asked_scenes.get_or_init(check)
    }

    fn show(&self) -> &Show {
        self.player.show()
    }
}
