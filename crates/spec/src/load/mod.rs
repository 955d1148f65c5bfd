//! Parses a job or a suite into its typed documents.
//!
//! A file is read in three steps. Its text is parsed to a tree that remembers where each value
//! stands. The tree is walked beside the generated schema, which reports every wrong value, reads
//! included documents and gives *clean JSON*. Serde then reads the types from that.

mod element;
mod expected;
mod extension;
mod job;
mod keys;
mod library;
mod palette;
mod shape;
mod size;
mod suite;
mod walk;

pub use element::element;
pub use job::{JobInput, WrittenJob, job};
pub use library::{library_effect, library_gesture, library_kit};
pub use suite::{suite, suite_from};
