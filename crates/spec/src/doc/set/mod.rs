//! A set, which is a place where scenes happen, with its elements and its lighting.

mod document;
mod element;
mod lighting;

pub use document::*;
pub use element::*;
pub use lighting::*;
