//! Paints the pieces of a 3D figure for one viewer, as polygons of flat colour.
//!
//! Cel shading has hard edges, so nothing is left for a shader to do: each facet is cut wherever
//! its colour changes, at the edge of a mark, a band of light or a highlight. [`items`] is the
//! entry point.

mod bands;
mod batches;
mod figure;
mod light;
mod line;
mod painter;
mod silhouette;
mod skinned;
mod smear;
mod view;

pub use batches::Placement;
pub use figure::items;
pub use light::Lighting;
