//! Builds the meshes of one element.
//!
//! All of them are in *element space*, whose origin is at the element's `positionM`, and whose +Z
//! is the element's front.

mod built;
mod decal;
mod model;
mod model_edges;
mod primitive;

pub(crate) use built::BuiltElement;
pub(crate) use decal::{MIN_FACING_COSINE, ProjectedDecal, Rectangle};
pub(crate) use primitive::openings;
