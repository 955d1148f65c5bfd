//! The shapes that a 3D figure is made of. Nothing here knows of bodies or clothes.
//!
//! Nearly every shape starts as a *stack* of elliptical rings. A [`Surface`] is a grid of points
//! through such a stack. An [`UnrolledChart`] is the same surface laid flat, where marks such as
//! eyes and seams are designed. [`Facets`] are the surface's triangles, and carry those marks back
//! into space.

mod chart;
mod ellipsoids;
mod facets;
mod normals;
mod stack;
mod surface;
mod triangulate;

pub use chart::{PAST_END, UnrolledChart};
pub use ellipsoids::rings_round_ellipsoids;
pub use facets::{Corner, Facet, Facets, Illumination, Visibility};
pub use stack::{Ball, Caps, between, capped, resampled, swept};
pub use surface::{GridPoint, Surface};
pub use triangulate::Triangulator;
