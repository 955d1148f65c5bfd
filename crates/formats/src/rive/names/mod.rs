//! Names for the numbers by which Rive's format identifies things: the [`Kind`] of each object,
//! the [`Key`] of each of its fields, and the values of the fields that are a [`choice`].

pub mod choice;
mod key;
mod kind;
mod storage;

pub use key::Key;
pub use kind::Kind;
pub(super) use storage::Storage;
