//! Reads and writes the bytes of Rive's runtime format, version 7.
//!
//! A file is a header and then a flat list of objects. Each object is stored as a [`Record`]: the
//! number of its kind, then pairs of a key and a value, and then a zero. This module knows nothing
//! of what the objects mean.

mod error;
mod read;
mod record;
mod write;

pub use error::{FieldError, FormatError};
pub(super) use read::Reader;
pub use read::read;
pub use record::{Field, Record};
pub use write::{header, write_whole};
