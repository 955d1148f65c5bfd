//! The job runner: picks a back end, shares the frames among threads, and writes the PNGs, the movie and `result.json`.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod backend;
pub mod compare;
pub mod encode;
mod folder;
mod movie;
mod run;

pub use backend::{Machine, Renderer};
pub use run::{Progress, RunError, run};
