//! The documents that users write, and the one door through which they are read.
//!
//! The types in [`doc`] are the single source of the formats: the JSON Schemas are generated from them, and
//! [`load`] checks files against those schemas. Doc comments on them are therefore written for users.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

pub mod audio;
pub mod cue;
pub mod curve;
pub mod diagnostic;
pub mod doc;
pub mod frame_list;
pub mod graph;
pub mod json;
pub mod limits;
pub mod lip_sync;
pub mod load;
pub mod lut;
pub mod model_file;
pub mod movie;
pub mod nerfstudio;
pub mod pattern;
pub mod result;
pub mod schema;
pub mod spelling;
pub mod subtitles;
pub mod suite;
pub mod svg;
pub mod track;
pub mod value;

pub use diagnostic::{Code, Diagnostic, Diagnostics, Severity};
pub use frame_list::FrameList;
pub use load::{Draft, LoadedJob, Overrides};
pub use movie::MovieName;
