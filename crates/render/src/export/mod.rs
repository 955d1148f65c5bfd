//! Runs an export: a range of frames as a Rive animation, or one scene as glTF.
//!
//! The file formats belong to the crate `reelwright_export`. This module checks what was asked for,
//! evaluates the frames in parallel, and hands them to that crate's writers in order.

mod frames;
mod gltf;
mod request;
mod rive;
mod run;

pub use request::{Exported, Format, RiveOptions};
pub use run::export;
