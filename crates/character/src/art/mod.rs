//! Draws a posed character as 2D vector art. Start reading at [`draw`].
//!
//! No view has artwork of its own. Every shape is the outline of simple solids on the posed
//! skeleton, and every mark is wrapped round a surface, so the front, the profile, the back and all
//! the views between come from the same data.
//!
//! The art lies on the *card*: an upright plane through the character that faces the viewer. It is
//! measured in metres from the floor under the hips, with x to the viewer's right and y up. Other
//! units (heads, girths, pen widths) are defined in the `design` module.

mod animal;
mod arm;
mod canvas;
mod drawing;
mod ear;
mod eyewear;
mod facial_hair;
mod foot;
mod form;
mod hair;
mod hand;
mod hat;
mod head;
mod ink;
mod leg;
mod lighting;
mod limb;
mod loft;
mod loft_chart;
mod nose;
mod outlines;
mod paths;
mod picture;
mod projection;
mod skirt;
mod skull;
mod solids;
mod subject;
mod trunk;
mod trunk_shape;
mod tuft;

pub use crate::design::part::Part;
pub use drawing::{Drawing, ReachingArm, draw};
pub use lighting::Lighting;
pub use projection::Projection;
pub use subject::Subject;

pub(crate) use canvas::RIM_WIDTH;
pub(crate) use form::Form;
pub(crate) use picture::picture_nodes;
