//! Geometry that knows nothing of elements: boxes, outlines, and closed meshes with edges to ink.

mod aabb;
mod box_index;
mod ellipsoid;
mod outline;
mod prism;
mod shape;
mod world_face;

pub use aabb::Aabb;
pub(crate) use box_index::BoxIndex;
pub(crate) use ellipsoid::ellipsoid;
pub(crate) use outline::{ellipse, rectangle};
pub(crate) use prism::Prism;
pub(crate) use shape::{MIN_THICKNESS_M, Shape, corner_positions_m};
pub(crate) use world_face::{WorldFace, world_faces};
