//! Writes one scene as glTF 2.0: its set, props and figures, its lights, a camera for each shot,
//! and one animation.
//!
//! Whatever keeps its shape is one node, with a keyed transform. A figure has no skin or skeleton,
//! so a part that bends gets a node for each shape that it takes. glTF has no way to hide a node,
//! so one that is out of use is scaled to nothing.
//!
//! Both glTF and Reelwright measure in metres, with y up, so positions are written as they are.

mod animation;
mod builder;
mod cameras;
mod geometry;
mod lights;
mod materials;
mod parts;
mod rigid_motion;
mod schema;
mod skins;
mod writer;

pub use builder::Container;
pub(crate) use schema::json_signature;
pub use writer::GltfWriter;
