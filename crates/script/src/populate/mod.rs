//! Runs the hooks that belong to loading, which may add elements to a set.

mod job;
mod set;

pub use job::Populator;
pub use set::PopulatedSet;
