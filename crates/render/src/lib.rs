//! The runner: everything between a loaded job and the files that a command writes.
//!
//! A job is compiled to a `Show`. A `Player` evaluates the show to a *draw list* (a `Frame`) for
//! each picture, and a back end turns that list into pixels.
//!
//! | module       | does                                                                        |
//! | ------------ | --------------------------------------------------------------------------- |
//! | `run`        | [`render`] shares a job's pictures among threads; [`merge`] joins such runs |
//! | `output`     | the output folder: its record, saved bakes, `result.json` and [`verify`]    |
//! | `movie`      | feeds frames to a movie's encoder in order, with its sound and captions     |
//! | [`farm`]     | writes jobs for Slurm and Open Job Description                              |
//! | [`compare`]  | compares pictures, and reports the differences                              |
//! | [`golden`]   | checks a suite's pictures against their references                          |
//! | [`export`]   | runs an export to Rive or glTF                                              |
//! | [`splat`]    | captures a set as photographs, and fits Gaussian splats to photographs      |
//!
//! This crate decides what is done when, and on which thread. Encoding, mixing and fitting are left
//! to the crates `media`, `sound`, `export` and `splat`.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod atomic_file;
mod backend;
mod budget;
pub mod compare;
mod error;
pub mod export;
pub mod farm;
pub mod golden;
mod lock;
mod machine;
mod movie;
mod options;
mod output;
mod run;
pub mod splat;
mod subject;
mod workers;
mod writer_name;

pub use backend::{BUILD, Renderer, Retained};
pub use budget::Budget;
pub use error::{Error, RunError};
pub use machine::Machine;
pub use options::{Progress, RunOptions};
pub use output::{Verdict, verify};
pub use run::{check_folder, merge, render};
pub use workers::Workers;
