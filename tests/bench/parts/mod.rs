//! The groups of benchmarks that can be run by name. Each has a `run`, which prints its figures.

pub mod cast;
pub mod changes;
pub mod directing;
pub mod fit;
pub mod growth;
pub mod light;
pub mod limits;
pub mod memory;
pub mod peer;
pub mod runs;
pub mod scripts;
pub mod splats;
