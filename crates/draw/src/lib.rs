//! The draw list: all that one frame shows, with nothing left of sets, characters or timelines.
//!
//! A [`Frame`] is a list of passes, which draw either vector [`art`] or 3D [`mesh`]es. Its
//! [digest](Frame::digest) tells whether two frames look the same without drawing them. [`lower`]
//! turns a frame into the one thing that back ends know: simple polygons on the pixel grid.
//!
//! # Spaces and units
//!
//! - World space is right-handed with +Y up, and is measured in metres (names end in `_m`).
//! - Pixel coordinates (`_px`) run right and down from the top left corner of a picture, so the
//!   centre of the first pixel is at (0.5, 0.5).
//! - A transform named `a_from_b` takes a point in space `b` to space `a`.
//! - `w` is a point's distance from the camera along the line of sight, in metres.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

pub mod art;
pub mod camera;
mod digest;
pub mod frame;
mod heap_bytes;
pub mod indirect;
pub mod light;
pub mod lower;
pub mod mesh;
pub mod path;
pub mod picture;
pub mod region;
pub mod stroke;
pub mod tessellate;

pub use camera::Camera;
pub use frame::{Blend, Depth, Frame, Item, ItemId, Material, Pass, Post, TargetName, View};
pub use light::{Brushwork, CelLook, CelSurface, Lights, Practical};
pub use mesh::{Mesh, MeshBuilder};
pub use path::Path;
pub use picture::{Picture, Texture};
pub use region::Region;
