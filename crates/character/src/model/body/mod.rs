//! Builds the pieces of a 3D figure round one pose: its head, trunk and limbs, and what it wears.
//!
//! Pieces are in character space. Their shapes come from the rig and from `design`, which the 2D
//! drawing of the character shares. The constants here are those that only the 3D figure needs.

mod arm_clearance;
mod beard;
mod build;
mod clothes;
mod context;
mod eyewear;
mod face;
mod foot;
mod hair;
mod hand;
mod hat;
mod head;
mod limb;
mod moustache;
mod skirt;
mod trunk;
mod tufts;

pub use build::build_pieces;
pub use context::BuildContext;
