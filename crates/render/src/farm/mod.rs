//! Writes jobs for the schedulers of render farms.
//!
//! Each episode is cut into *chunks* of frames. Every chunk is a `reelwright render` into the
//! episode's one shared folder, and a `reelwright merge` follows them all. Nothing here runs those
//! commands: it writes the text that Slurm or Open Job Description needs in order to.

mod openjd;
mod openjd_template;
mod plan;
mod slurm;

pub use openjd::{TemplateError, openjd};
pub use plan::{Episode, Plan};
pub use slurm::slurm;
