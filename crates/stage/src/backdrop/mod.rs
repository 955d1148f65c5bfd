//! What lies beyond a set: one colour, a sky with clouds, or a field of stars.
//!
//! A backdrop is made of meshes on a huge sphere. The sphere travels with the camera, so it seems
//! infinitely far off.

mod clouds;
mod paint;
mod patches;
mod sky;
mod sphere;
mod stars;

pub(crate) use patches::Backdrop;
pub use sky::Sky;
