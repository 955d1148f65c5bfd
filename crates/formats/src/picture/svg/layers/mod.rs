//! Reads an SVG file as a tree of named layers of vector art, hidden ones included.
//!
//! Every transform is applied, so all is in the space of the picture, but with y up.

mod convert;
mod raster;
mod tree;

pub use convert::decode;
pub use tree::{Clip, Content, Image, Layer, LayeredDrawing, Paint, Shape, Stroke};
