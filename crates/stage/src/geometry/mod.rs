//! Geometry that knows nothing of elements: boxes, outlines, and closed meshes with edges to ink.

mod aabb;
mod box_index;
mod crossings;
mod ellipsoid;
mod level;
mod neighbours;
mod outline;
mod prism;
mod section;
mod shape;
mod world_face;

pub use aabb::Aabb;
pub(crate) use box_index::BoxIndex;
pub use crossings::count_crossings;
pub(crate) use ellipsoid::Ellipsoid;
pub(crate) use level::Level;
pub(crate) use neighbours::Search;
pub(crate) use outline::{ellipse, rectangle};
pub(crate) use prism::Prism;
pub(crate) use shape::{MIN_THICKNESS_M, Shape, corner_positions_m};
pub(crate) use world_face::{WorldFace, face_bounds};
