//! Builds *kits*: pieces of furniture that a set names as `kit.ID`.
//!
//! An element that names a kit becomes a group, and the kit's parts become its children.

mod holes;
mod parts;
mod stretch;

pub use holes::cut_holes;
pub use parts::{part_count, take_apart};
