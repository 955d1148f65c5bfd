//! Placed elements as solids in one space, which can be drawn or exported.
//!
//! An [`Assembly`] is the whole of a prop, or all of a set but its backdrop and its lighting.

mod contact;
mod depth_layers;
mod export;
mod items;
mod join;
mod part;
mod parts;
mod screen;
mod shell;

pub use depth_layers::GROUND_SHADOW_LAYER;
pub(crate) use depth_layers::{DECAL_DEPTH, shadow_depth};
pub use export::ExportMesh;
pub(crate) use items::PartItem;
pub(crate) use part::Part;
pub use parts::Assembly;
pub(crate) use parts::Mobility;
pub use screen::ScreenView;
pub(crate) use shell::{CEILING_NORMAL, set_id};
