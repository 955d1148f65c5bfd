//! Writes and reads PNG files.

mod deflate;
mod huffman;
mod stock;
mod writer;

pub use stock::{decode, encode_compact};
pub use writer::PngWriter;
