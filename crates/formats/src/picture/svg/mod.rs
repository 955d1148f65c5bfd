//! Rasterises SVG files with `resvg`.
//!
//! `resvg` takes its trigonometry from the platform, whose last bits differ from one machine to
//! another. So a file is first rewritten as SVG that needs none: arcs, round shapes and cubic
//! curves become quadratic curves, rotations become matrices, and markers are put in their places.

mod css_color;
mod decode;
mod element;
mod fonts;
pub mod layers;
mod markers;
mod naming;
mod outline;
mod rewrite;
mod shapes;
mod style;
mod transform;
mod undrawn;

pub use decode::decode_picture;
pub use fonts::FontFile;
