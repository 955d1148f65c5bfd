//! Sets: primitives, parenting, backdrops, lighting presets and the shadows of the key light.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod assembly;
mod backdrop;
mod contact;
mod decal;
mod layout;
mod lighting;
mod piece;
mod shadow;
mod solid;
mod stage;
mod world;

pub use assembly::Assembly;
pub use layout::{Gallery, Layout, Move, Moves, PlacedElement, Placing};
pub use lighting::Illumination;
pub use stage::{GROUND_SHADOW_LAYER, Scenery, Stage, room_m};
pub use world::Aabb;
