//! The draw list: all that a frame shows, with nothing left of sets, characters or timelines.
//!
//! A [`Frame`] speaks two vocabularies, vector [`art`] and 3D [`mesh`]es. [`lower`] turns both into the one thing that
//! back ends know, triangles on the pixel grid.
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
pub mod nib;
pub mod path;
pub mod picture;
pub mod region;
pub mod tessellate;

pub use camera::Camera;
pub use frame::{Blend, Depth, Frame, Item, ItemId, Material, Pass, Post, TargetName, View};
pub use light::{Brushwork, CelLook, CelSurface, Lights, Practical};
pub use mesh::{Mesh, MeshBuilder};
pub use path::Path;
pub use picture::{Picture, Texture};
pub use region::Region;
