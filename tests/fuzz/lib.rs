//! Fuzz targets for the parsers that are Reelwright's own. `tests/fuzz/run` runs them.
//!
//! A [`Target`] gives one input to a parser, and uses what comes out as the renderer would. An
//! input may be refused. It may not cause a panic, a hang, or the use of gigabytes of memory.

mod json_mutation;
mod random;
mod rive_files;
mod rive_mutation;
mod target;
mod targets;

pub use target::Target;
pub use targets::TARGETS;
