//! The output folder, and what runs keep in it beside their pictures.
//!
//! ```text
//! frame_000000.png ...      the pictures
//! result.json               what the last run or merge made
//! .reelwright/run-*.jsonl   one journal for each run: which files it wrote, and of what
//! .reelwright/run-*.bake    saved lightmaps
//! .reelwright/run-*.part    files that are being written
//! ```
//!
//! Any number of runs, on any machines, may share a folder. They take no locks.

mod bake_store;
mod folder;
mod history;
mod journal;
mod verify;

pub use bake_store::BakeStore;
pub use folder::OutputFolder;
pub use history::{History, Record};
pub use journal::{Entry, Journal, RunHeader};
pub use verify::{Verdict, verify};
