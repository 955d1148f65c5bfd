//! Reads a glTF 2 model, in its rest pose, as coloured triangles in one space.
//!
//! Loading takes two steps, since this crate opens no files: [`links`] lists the other files that a
//! model needs, and [`Model::decode`] takes them all.
//!
//! Only the `gltf` crate's JSON types are used. Its readers, and its own validation, panic on an
//! index that is out of range.

mod atlas;
mod buffers;
mod decode;
mod error;
mod file;
mod json;
mod material;
mod mesh;
mod nodes;
mod omission;
mod part;
pub mod rigged;
mod sampler;
mod surface;
#[cfg(test)]
mod tests;
mod tiles;
mod vertices;

pub use decode::Model;
pub use error::{AccessorError, ModelError};
pub use file::{Link, ModelFile, links};
pub use omission::Omission;
pub use part::{ModelPart, ModelTexture};
