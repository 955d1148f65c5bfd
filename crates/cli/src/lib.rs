//! A headless renderer for cel-shaded cartoon episodes.
//!
//! Load a [`Job`], then draw one frame in memory or run all of it to a folder:
//!
//! ```
//! use reelwright::{Backend, Job, Overrides, Renderer};
//!
//! let text = r##"{
//!   "output": {"width": 64, "height": 36},
//!   "documents": {
//!     "sets": [{"id": "void", "backdrop": {"kind": "color", "color": "#204060"}}],
//!     "timeline": {"durationFrames": 1, "scenes": [{"id": "one", "set": "void", "shots": [{"id": "wide"}]}]}
//!   }
//! }"##;
//! let job = Job::from_json(text, ".", &Overrides::default())?;
//! let image = Renderer::open(Backend::Cpu)?.render_frame(&job, 0)?;
//! assert_eq!(image.rgba[..4], [0x20, 0x40, 0x60, 0xff]);
//! # Ok::<(), reelwright::Error>(())
//! ```

#![warn(missing_docs)]

pub use reelwright_render::{Progress, RunError, RunOptions};
pub use reelwright_spec::doc::{Backend, JobKind};
pub use reelwright_spec::result::{
    BackendUsed, Engine, OutputFile, RenderResult, StageSec, Status, Timing,
};
pub use reelwright_spec::schema::SchemaName;
pub use reelwright_spec::{
    Code, Diagnostic, Diagnostics, FrameList, MovieName, Overrides, Severity,
};

/// Scripts written in Rust, for a job's sets and elements to name.
///
/// ```
/// use reelwright::script::{Arg, Entity, Outcome, Registry, Script, Tick};
/// use reelwright::{Job, Overrides};
///
/// struct Rise(f32);
///
/// impl Script for Rise {
///     fn on_update(&self, entity: &mut Entity, tick: &Tick) -> Outcome {
///         entity.position_m[1] += self.0 * tick.time_sec() as f32;
///         Ok(())
///     }
/// }
///
/// let mut scripts = Registry::default();
/// scripts.register("rise", |args| match args {
///     [Arg::Number(speed_mps)] => Ok(Rise(*speed_mps as f32)),
///     _ => Err("expected [speedMps]".into()),
/// });
/// let text = r#"{"documents": {
///   "sets": [{"id": "sky", "elements": [{"id": "balloon", "piece": "prim.sphere", "scripts": [{"name": "rise", "args": [0.75]}]}]}],
///   "timeline": {"durationFrames": 48, "scenes": [{"id": "one", "set": "sky", "shots": [{"id": "wide"}]}]}
/// }}"#;
/// let job = Job::from_json_with_scripts(text, ".", &Overrides::default(), &scripts)?;
/// assert!(job.inspect(24)?.contains("0.75"));
/// # Ok::<(), reelwright::Error>(())
/// ```
pub mod script {
    pub use reelwright_script::Registry;
    pub use reelwright_script::hooks::{
        Additions, Arg, Entity, Outcome, Script, ScriptError, Tick,
    };
}

use reelwright_draw::Picture;
use reelwright_player::Player;
use reelwright_render::MergeError;
use reelwright_script::Registry;
use reelwright_spec::Draft;

use std::path::Path;

/// Why something could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The job, or what was asked of it, is wrong. Nothing was written.
    #[error("{}", .0.render(false))]
    BadJob(Diagnostics),
    /// The back end could not start, or failed while drawing.
    #[error("{}", .0.message)]
    Backend(Box<Diagnostic>),
    /// A run failed part of the way through.
    #[error(transparent)]
    Run(#[from] RunError),
}

/// A job with no errors, ready to render. Threads may share it.
pub struct Job(Player);

impl Job {
    /// Loads a job file and all that it names. The error has every problem, not just the first.
    pub fn load(file: impl AsRef<Path>, overrides: &Overrides) -> Result<Job, Error> {
        Job::load_with_scripts(file, overrides, &Registry::default())
    }

    /// The same, for a job that may name the program's own scripts.
    pub fn load_with_scripts(
        file: impl AsRef<Path>,
        overrides: &Overrides,
        scripts: &Registry,
    ) -> Result<Job, Error> {
        Job::of(Draft::from_file(file.as_ref(), overrides), scripts)
    }

    /// Loads a job from its text. Relative paths in it resolve against `folder`.
    pub fn from_json(
        text: &str,
        folder: impl AsRef<Path>,
        overrides: &Overrides,
    ) -> Result<Job, Error> {
        Job::from_json_with_scripts(text, folder, overrides, &Registry::default())
    }

    /// The same, for a job that may name the program's own scripts.
    pub fn from_json_with_scripts(
        text: &str,
        folder: impl AsRef<Path>,
        overrides: &Overrides,
        scripts: &Registry,
    ) -> Result<Job, Error> {
        Job::of(
            Draft::from_text("job", folder.as_ref(), text.into(), overrides),
            scripts,
        )
    }

    fn of(draft: Result<Draft, Diagnostics>, scripts: &Registry) -> Result<Job, Error> {
        draft
            .and_then(|draft| Player::with_scripts(draft, scripts))
            .map(Job)
            .map_err(Error::BadJob)
    }

    /// Problems that do not stop it rendering.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.0.job().warnings()
    }

    /// The length of the episode; 0 for a job with no timeline.
    pub fn duration_frames(&self) -> u32 {
        let timeline = &self.0.job().job().documents.timeline;
        if timeline.is_absent() {
            0
        } else {
            timeline.duration_frames
        }
    }

    /// The folder that [`Job::run`] writes to.
    pub fn out_dir(&self) -> &Path {
        &self.0.job().job().output.dir
    }

    /// The frames that [`Job::run`] writes, in rising order; none for a job of sheets or views.
    pub fn frames(&self) -> Vec<u32> {
        if self.0.job().job().kind.has_frames() {
            self.0.job().frames()
        } else {
            Vec::new()
        }
    }

    /// The back end that the job asks for.
    pub fn backend(&self) -> Backend {
        self.0.job().job().backend
    }

    /// Writes every picture that the job asks for and that its folder does not have, its movie, and `result.json`.
    pub fn run(&self, options: &RunOptions) -> Result<RenderResult, Error> {
        Ok(reelwright_render::run(&self.0, options)?)
    }

    /// Writes one `result.json`, and the movie, from the runs that have shared the job's folder. If frames are missing, the
    /// result has the status `failed` and lists them. Parts of another job, back end or build are an [`Error::BadJob`].
    pub fn merge(&self, options: &RunOptions) -> Result<RenderResult, Error> {
        reelwright_render::merge(&self.0, options).map_err(|error| match error {
            MergeError::Refused(problem) => Error::BadJob((*problem).into()),
            MergeError::Run(failure) => Error::Run(failure),
        })
    }

    /// What `reelwright inspect` prints for a frame, as JSON text.
    pub fn inspect(&self, frame: u32) -> Result<String, Error> {
        self.require(frame)?;
        Ok(serde_json::to_string_pretty(
            &self
                .0
                .inspect(frame)
                .map_err(|fault| Error::BadJob((*fault).into()))?,
        )
        .expect("an inspection has only text for keys"))
    }

    fn require(&self, frame: u32) -> Result<(), Error> {
        let problem = match self.duration_frames() {
            0 => Diagnostic::new(
                Code::MissingField,
                "/documents",
                "this job has no `timeline`, and so no frames",
            ),
            duration if frame >= duration => reelwright_spec::load::past_the_end(frame, duration),
            _ => return Ok(()),
        };
        Err(Error::BadJob(problem.into()))
    }
}

/// An open back end, for drawing frames in memory. Threads may share it.
pub struct Renderer(reelwright_render::Renderer);

/// A drawn frame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Rows from the top, four bytes a pixel: sRGB, and straight alpha.
    pub rgba: Vec<u8>,
}

impl Renderer {
    /// Opens a back end. Only [`Backend::Wgpu`] can fail.
    pub fn open(backend: Backend) -> Result<Renderer, Error> {
        reelwright_render::Renderer::open(backend)
            .map(Renderer)
            .map_err(Error::Backend)
    }

    /// Draws any frame of the job's episode.
    pub fn render_frame(&self, job: &Job, frame: u32) -> Result<Image, Error> {
        job.require(frame)?;
        let mut picture = Picture::clear(job.0.job().job().output.size());
        self.0
            .draw(
                &job.0
                    .evaluate(frame)
                    .map_err(|fault| Error::BadJob((*fault).into()))?,
                &mut picture,
            )
            .map_err(Error::Backend)?;
        let rgba = picture
            .pixels
            .iter()
            .flat_map(|pixel| pixel.straight().0)
            .collect();
        Ok(Image {
            width: picture.size.width,
            height: picture.size.height,
            rgba,
        })
    }
}
