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
//!     "timeline": {
//!       "durationFrames": 1,
//!       "scenes": [{"id": "one", "set": "void", "shots": [{"id": "wide"}]}]
//!     }
//!   }
//! }"##;
//! let job = Job::from_json(text, ".", &Overrides::default())?;
//! let image = Renderer::open(Backend::Cpu)?.render_frame(&job, 0)?;
//! assert_eq!(image.rgba[..4], [0x20, 0x40, 0x60, 0xff]);
//! # Ok::<(), reelwright::Error>(())
//! ```
//!
//! The `reelwright` program uses only this API, so a program can do whatever a command does:
//!
//! | command                      | from Rust                                              |
//! | ---------------------------- | ------------------------------------------------------ |
//! | `render`, `preview`, `merge` | [`Job::run`], [`Job::merge`]; [`Batch`] for many jobs  |
//! | `validate`, `inspect`        | [`Job::check`], [`Job::inspect`]                       |
//! | `shots`                      | [`Job::shots`]                                         |
//! | `export`                     | [`Job::export`]                                        |
//! | `verify`, `diff`, `golden`   | [`compare`]                                            |
//! | `splat`, `farm`              | [`splat`], [`farm`]                                    |
//! | `init`, `library`            | [`library`]                                            |
//! | `schema`, `doctor`           | [`SchemaName`], [`Machine`]                            |

#![warn(missing_docs)]

mod batch;
mod job;
pub mod library;
mod renderer;
mod shot_list;
#[cfg(test)]
mod tests;

pub use batch::Batch;
pub use job::{CastReport, Job};
pub use renderer::{Image, Renderer};

pub use reelwright_compile::{LicenceTerm, Recognition, Scenes};
pub use reelwright_render::{BUILD, Budget, Error, Machine, Progress, RunError, RunOptions};
pub use reelwright_spec::doc::{Backend, JobKind};
#[doc(hidden)]
pub use reelwright_spec::printable;
pub use reelwright_spec::result::{
    BackendUsed, Engine, OutputFile, RenderResult, StageSec, Status, Timing,
};
pub use reelwright_spec::schema::SchemaName;
pub use reelwright_spec::value::Size;
pub use reelwright_spec::{
    Code, Diagnostic, Diagnostics, FrameList, MovieName, Overrides, ParseError, Severity,
};

/// Checks output: a folder against its `result.json`, two sets of pictures against each other, and
/// a suite's pictures against their *goldens*, the references that were once found right.
pub mod compare {
    pub use reelwright_render::compare::{Case, Report, diff};
    pub use reelwright_render::golden::Goldens;
    pub use reelwright_render::{Verdict, verify};
    pub use reelwright_spec::suite::Tolerance;
}

/// What [`Job::export`] takes and gives.
pub mod export {
    pub use reelwright_render::export::{Exported, Format, RiveOptions};
}

/// Writes jobs for render farms that run Slurm or Open Job Description.
pub mod farm {
    pub use reelwright_render::farm::{Episode, Plan, TemplateError, openjd, slurm};
}

/// Gaussian splats: photograph a set, fit splats to photographs, and describe a file of splats.
pub mod splat {
    pub use reelwright_render::splat::{
        Bounds, CameraRig, CaptureOptions, Captured, CloudStatistics, Encoding, Info, Record,
        Scores, Settings, Shape, Step, Trained, Training, capture, info,
    };

    /// The most splats that a fit may be allowed to grow to. Training keeps three more copies of
    /// each splat's numbers, for its gradient and the optimiser, so this is a quarter of the limit.
    pub const MAX_FIT_SPLATS: u32 = reelwright_spec::limits::SPLATS as u32 / 4;
}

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
///   "sets": [{"id": "sky", "elements": [
///     {"id": "balloon", "piece": "prim.sphere", "scripts": [{"name": "rise", "args": [0.75]}]}
///   ]}],
///   "timeline": {
///     "durationFrames": 48,
///     "scenes": [{"id": "one", "set": "sky", "shots": [{"id": "wide"}]}]
///   }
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
