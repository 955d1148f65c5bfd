//! Writes jobs for the schedulers of render farms.
//!
//! Each episode is cut into *chunks* of frames. Every chunk is a `reelwright render` into the
//! episode's one shared folder, and a `reelwright merge` follows them all. This module does not run
//! those commands. It writes them as a job for Slurm or Open Job Description.

mod openjd;
mod openjd_template;
mod plan;
mod slurm;

pub use openjd::{TemplateError, openjd};
pub use plan::{Episode, Plan};
pub use slurm::slurm;
