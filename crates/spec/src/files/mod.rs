//! All reading of a job's files goes through this module.
//!
//! A [`FileSource`] is where bytes come from: the [`Disk`], or [`Memory`] for tests. [`JobFiles`]
//! wraps a source while one job loads. It applies `--root` and the size limits, hashes the
//! contents, and lists every file. Nothing reads a job's files after loading, so what was hashed is
//! what is drawn and heard.

mod confinement;
mod job_files;
mod kind;
mod root;
mod source;

pub use confinement::Confinement;
pub use job_files::{JobFiles, ListedFile, resolve, unreadable};
pub use kind::FileKind;
pub use root::real_path;
pub use source::{Disk, FileSource, Memory, OpenFile, Special};
