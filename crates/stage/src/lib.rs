//! Sets: primitives, parenting, backdrops, damage marks, lighting presets and the shadows of the key light.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod assembly;
mod backdrop;
mod brushed;
mod contact;
mod decal;
mod layout;
mod lighting;
mod mark;
mod piece;
mod shadow;
mod solid;
mod stage;
mod still;
mod world;

pub use assembly::Assembly;
pub use backdrop::Sky;
pub use layout::{Gallery, Layout, Move, Moves, PlacedElement, Placing, Selection};
pub use lighting::Illumination;
pub use mark::{GrownMark, Mark};
pub use stage::{Dressing, GROUND_SHADOW_LAYER, Scenery, Stage, middle_m, room_m};
pub use still::{Glazing, Surface, focus_m, still_surfaces};
pub use world::Aabb;
