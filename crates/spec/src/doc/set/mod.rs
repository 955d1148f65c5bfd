//! A set, which is a place where scenes happen, with its elements and its lighting.

mod backdrop;
mod document;
mod element;
mod kit;
mod lighting;

pub use backdrop::*;
pub use document::*;
pub use element::*;
pub use kit::*;
pub use lighting::*;
