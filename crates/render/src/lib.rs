//! The job runner: picks a back end, shares the frames among threads, and writes the PNGs, the movie and `result.json`.
//! It also merges and checks what runs have written, and writes the scripts that spread them over a farm.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod backend;
mod bakes;
pub mod compare;
mod crew;
mod desk;
pub mod encode;
pub mod export;
pub mod farm;
mod folder;
pub mod golden;
mod journal;
mod merge;
mod movie;
mod png;
mod run;
pub mod splat;
mod twins;
pub mod verify;

pub use backend::{BUILD, Machine, Renderer};
pub use merge::{MergeError, merge};
pub use run::{Progress, RunError, RunOptions, run};

type Outcome<T> = Result<T, Box<reelwright_spec::Diagnostic>>;
