//! The output folder, and what runs keep in it beside their pictures.
//!
//! ```text
//! frame_000000.png ...      the pictures
//! result.json               what the last run or merge made, and what else the folder holds
//! .reelwright/run-*.jsonl   one journal for each run: whose it was, and which files it wrote
//! .reelwright/run-*.bake    saved lightmaps
//! .reelwright/run-*.part    files that are being written
//! ```
//!
//! Any number of runs, on any machines, may share a folder. They take no locks.
//!
//! The journals together are the folder's [`Record`]. A run uses it through a [`FolderWriter`]:
//!
//! | step          | module      | does                                                       |
//! | ------------- | ----------- | ---------------------------------------------------------- |
//! | before        | `admission` | refuses to replace another job's files, or the user's      |
//! | while running | `journal`   | lists each file before the file takes its name             |
//! | after         | `adoption`  | takes over the files of an older release or a former owner |
//! | after         | `cleanup`   | removes the job's own files that the job no longer has     |

mod admission;
mod adoption;
mod bake_store;
mod cleanup;
mod edition;
mod folder;
mod journal;
pub mod movie_names;
mod owner;
mod record;
mod saved_result;
mod verify;
mod writer;

pub use admission::Admission;
pub use bake_store::BakeStore;
pub use edition::Edition;
pub use folder::OutputFolder;
pub use journal::Entry;
#[cfg(test)]
pub use journal::RunHeader;
pub use record::{Claim, Record};
pub use verify::{Verdict, verify};
pub use writer::FolderWriter;
