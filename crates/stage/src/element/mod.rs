//! Builds the meshes of one element, at any level of detail.
//!
//! All of them are in *element space*, whose origin is at the element's `positionM`, and whose +Z
//! is the element's front.

mod built;
mod decal;
mod form;
mod model;
mod model_edges;
mod primitive;
mod shapes;

pub(crate) use built::BuiltElement;
pub(crate) use decal::{MIN_FACING_COSINE, ProjectedDecal, Rectangle};
pub use form::triangles_under_decals;
pub(crate) use form::{Form, Forms, Meshes};
pub(crate) use primitive::openings;
