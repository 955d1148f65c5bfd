//! Reads a glTF 2 or VRM file as a character: its skeleton, its skinned vertices, its morph
//! targets and its animations.

mod clip;
mod data;
mod decode;
mod geometry;
mod lenient;
mod vrm;

pub use clip::{Channel, Clip, Property};
pub use data::{Bone, Face, Morph, Node, RiggedModel, RiggedPart, SkinVertex, Triangle};
pub use decode::decode;
pub use vrm::{Expression, Licence, Override, Vrm};
