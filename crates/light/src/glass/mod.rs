//! Glass, solved on the CPU for one point of view and drawn as textures.
//!
//! What is round a piece of glass is traced once, into a [`ReflectionProbe`]. Each time the camera
//! moves, [`draw`] makes new textures from that. A sphere is solved as a solid ball that refracts,
//! and anything else as a thin pane that only tints and reflects.

mod ball;
mod ball_paths;
mod color;
mod cube_map;
mod environment;
mod fresnel;
mod pane;
mod probe;
mod solid;

pub use ball_paths::{Path, Paths, paths, radiance};
pub use environment::Environment;
pub use probe::ReflectionProbe;
pub use solid::{draw, probe_m};
