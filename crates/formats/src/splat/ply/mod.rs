//! The PLY format, which holds tables of numbers after a header in text.
//!
//! PLY calls a table an *element*, and a column a *property*. The header names each element and
//! says how many rows it has, and gives each property's name and type. The rows follow, in binary
//! or as text. Properties that are lists, such as the faces of a mesh, are not read.

mod body;
mod element;
mod error;
mod header;
mod property;

pub use error::PlyError;
pub use header::{MAX_HEADER_BYTES, comments};

pub(super) use element::Element;
pub(super) use header::{Header, HeaderWriter, is_ply};
pub(super) use property::{Property, ScalarType, read_vector};
