//! Lowers a [`Frame`](crate::Frame) to [`Layer`]s of convex polygons on the pixel grid.
//!
//! Projection, culling, clipping, snapping, depth bias, ink and tessellation all happen here, once,
//! for both back ends. The CPU and the GPU then start from the same integer corners, so they cover
//! the same samples.
//!
//! [`lower`] is the entry point. Each pass becomes a layer; a layer holds [`Batch`]es of polygons
//! that share a [`Paint`]; and a polygon is a list of [`Corner`]s.

mod art;
mod art_space;
mod builder;
mod clip;
mod corner;
mod digest;
mod faces;
mod ink;
mod layer;
mod paint;
mod passes;
mod plane;
mod polygon;
mod screen_light;
mod stroke;
mod view;

pub use corner::{Corner, SUBPIXELS, SURVEY_SAMPLE_PX};
pub use layer::{Batch, Layer, Lighting};
pub use paint::{ClipStep, Paint, State};
pub use passes::lower;
pub use plane::{Plane, PlaneFit};
pub use polygon::{triangles, turn, zigzag};
pub use view::item_alone;
