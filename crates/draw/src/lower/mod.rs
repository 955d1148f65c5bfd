//! *Lowers* a [`Frame`](crate::Frame) to [`Layer`]s of simple polygons on the pixel grid, much as a
//! compiler lowers a program to simpler instructions.
//!
//! Projection, culling, clipping, snapping, depth bias, ink and tessellation all happen here, once,
//! for both back ends. The CPU and the GPU then start from the same integer corners, so they cover
//! the same samples.
//!
//! [`lower`] is the entry point. Each pass becomes a layer; a layer holds [`Batch`]es of polygons
//! that share a [`Paint`]; and a polygon is a list of [`Corner`]s.

mod art;
mod art_space;
mod atlas;
mod builder;
mod clip;
mod corner;
mod digest;
mod faces;
mod fill;
mod ink;
mod layer;
mod paint;
mod passes;
mod plane;
mod polygon;
mod screen_light;
mod strips;
mod stroke;
mod view;

pub use corner::{Corner, FIRST_SAMPLE_PX, SAMPLE_X_BY_ROW_PX, SUBPIXELS};
pub use layer::{Batch, Layer, Lighting};
pub use paint::{ClipStep, DrawState, Paint};
pub use passes::{SpareCorners, lower, lower_reusing};
pub use plane::{Plane, PlaneFit};
pub use polygon::{doubled_area, flattened_corners, strip_indices, triangle_indices, triangles};
pub use view::lower_item;
