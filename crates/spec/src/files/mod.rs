//! The one door through which a job's files are read.
//!
//! A [`FileSource`] is where bytes come from: the [`Disk`], or [`Memory`] for tests. [`JobFiles`]
//! stands in front of it while one job loads. It applies the size limits, hashes what it hands out,
//! and lists every file. Nothing reads a job's files after loading, so what was hashed is what is
//! drawn and heard.

mod job_files;
mod source;

pub use job_files::{FileKind, JobFiles, ListedFile, resolve, unreadable};
pub use source::{Disk, FileSource, Memory};
