//! Rasterises SVG files with `resvg`.
//!
//! `resvg` takes its trigonometry from the platform, whose last bits differ from one machine to
//! another. So a file is first rewritten as SVG that needs none: arcs, round shapes and cubic curves
//! become quadratic curves, rotations become matrices, and markers are put in their places.

mod decode;
mod element;
mod fonts;
mod markers;
mod omission;
mod outline;
mod rewrite;
mod shapes;
mod style;
mod transform;

pub use decode::{DecodedPicture, decode_picture};
pub use omission::Omission;
