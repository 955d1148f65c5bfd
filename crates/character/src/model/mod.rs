//! Draws a character as a cel-shaded 3D figure, for the rig `biped_3d.v1`.
//!
//! There is no skinned mesh. The figure is built afresh round each pose, only as finely as its size
//! on screen needs, in *character space*: metres from the floor under the hips, with +X to the
//! character's left, +Y up and +Z ahead.
//!
//! 1. `body` builds a list of *pieces*, such as the skull, a sleeve or a finger. Each is a grid of
//!    points from `geometry`, with the same *marks* (decals such as eyes and seams) that a 2D
//!    drawing of the character has.
//! 2. `paint` cuts each piece along the edges of its marks and its shadows, and adds its ink line.
//!    What comes out is polygons of flat colour, so a back end needs no shader for figures.
//!
//! [`Model`] does both for one actor and one camera. `export` gives the pieces as plain meshes.

mod actor;
mod body;
mod export;
mod geometry;
mod paint;
mod piece;
mod shadow;

pub use actor::Model;
pub use export::{Bone, BoneMesh, Skin, SkinMesh, Unexported, Weights};
pub(crate) use paint::{Lighting, Placement, items};
