//! Sets: primitives, models and scans, parenting, backdrops, damage marks, lighting presets and the shadows of the key light.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod assembly;
mod assets;
mod backdrop;
mod brushed;
mod contact;
mod decal;
mod exhibit;
mod layout;
mod lighting;
mod mark;
mod model;
mod piece;
mod scan;
mod screen;
mod shadow;
mod solid;
mod stage;
mod still;
mod world;

pub use assembly::Assembly;
pub use assets::{Assets, DecalArt};
pub use backdrop::Sky;
pub use exhibit::Exhibit;
pub use layout::{Layout, Move, Moves, PlacedElement, Placing, Selection};
pub use lighting::Illumination;
pub use mark::{GrownMark, Mark};
pub use scan::{PlacedScan, Scan, core_of};
pub use screen::Showing;
pub use stage::{Dressing, GROUND_SHADOW_LAYER, Scenery, Stage, middle_m, room_m};
pub use still::{Glazing, Surface, focus_m, still_surfaces, surface_names};
pub use world::Aabb;
