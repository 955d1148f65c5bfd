//! Compiles the documents that scenes name: sets, characters, rigs, props, gestures and effects.

mod characters;
mod effects;
mod elements;
mod geometry_size;
mod gestures;
mod kits;
mod rigs;
mod scripts;
mod whole;

pub use characters::Character;
pub(crate) use whole::{Catalog, CompiledSet};
