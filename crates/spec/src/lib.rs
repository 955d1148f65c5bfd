//! The documents that users write, and how they are read.
//!
//! The types in [`doc`] are the single source of the formats. The JSON Schemas and the manual's
//! reference page are generated from them, so their doc comments are written for users. They hold
//! only what a file holds, and nothing changes them after parsing.
//!
//! [`load`] checks a file against its schema and parses it. [`check`] finds the faults that a
//! schema cannot express but that need only the text. Every file is read through [`files`].
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

pub mod check;
mod code;
pub mod cue;
pub mod curve;
pub mod diagnostic;
pub mod doc;
pub mod files;
pub mod frame_list;
pub mod json;
mod json_size;
pub mod limits;
pub mod load;
pub mod movie;
mod overrides;
mod parse_error;
pub mod pattern;
pub mod pointer;
pub mod printable;
mod report;
pub mod result;
pub mod schema;
mod source;
mod suggest;
pub mod suite;
pub mod svg;
pub mod track;
pub mod value;
mod version;

pub use code::Code;
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use frame_list::FrameList;
pub use movie::MovieName;
pub use overrides::Overrides;
pub use parse_error::ParseError;
pub use report::Report;
pub use version::SCHEMA_VERSION;
