//! Builds sets and props from their elements, and turns them into items of a draw list.
//!
//! An *element* is one piece of a set or a prop: a primitive, a glTF model or a scan of Gaussian
//! splats. A list of elements goes through four values, each made from the one before:
//!
//! 1. A [`Layout`] has the geometry of each element, in that element's own space. Elements that
//!    are alike share theirs.
//! 2. A [`Placing`] says where each element is at one moment, and answers questions about space.
//! 3. An [`Assembly`] has the placed solids, and the lines along which they meet. A [`Detail`]
//!    says how finely its meshes are built. A prop is drawn from this.
//! 4. A [`Stage`] adds what only a set has: a backdrop, lighting presets and cast shadows.
//!
//! Lengths are in metres. In the world, +Y is up, and +Z is the front of the set.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod assembly;
mod assets;
mod backdrop;
mod element;
mod geometry;
pub mod kit;
mod layout;
mod lighting;
mod mark;
mod ranges;
mod room;
mod scan;
mod scenery;
mod shadow;
mod solid;
mod stage;
mod surfaces;
#[cfg(test)]
mod testing;

pub use assembly::{Assembly, ExportMesh, GROUND_SHADOW_LAYER, ScreenView};
pub use assets::{Assets, DecalArt};
pub use backdrop::Sky;
pub use element::triangles_under_decals;
pub use geometry::{Aabb, count_crossings};
pub use layout::{
    Detail, HeightField, Layout, Move, Moves, PlacedElement, Placing, Selection, Solidity,
    Viewpoint,
};
pub use lighting::Illumination;
pub use mark::{GrownMark, Mark};
pub use room::{focus_m, middle_m, room_m};
pub use scan::{PlacedScan, Scan, core_bounds};
pub use scenery::{Scenery, SceneryOptions};
pub use shadow::Occluders;
pub use stage::Stage;
pub use surfaces::{GlassSolid, Surface, static_surfaces, surface_names};
