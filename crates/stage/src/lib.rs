//! Sets: primitives, parenting, backdrops, lighting presets and the shadows of the key light.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod assembly;
mod backdrop;
mod contact;
mod lighting;
mod piece;
mod shadow;
mod solid;
mod stage;
mod world;

pub use assembly::{Assembly, PlacedElement};
pub use lighting::Illumination;
pub use stage::{GROUND_SHADOW_LAYER, Scenery, Stage};
pub use world::Aabb;
