//! Colour lookup tables (LUTs), read from `.cube` files.

mod cube_file;
mod table;

pub use cube_file::parse;
pub use table::{Lut, Table};
