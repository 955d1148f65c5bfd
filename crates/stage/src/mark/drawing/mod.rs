//! Draws each kind of damage mark from its seed, as layers of flat colour.
//!
//! A drawing fits in a circle of radius 1 about the origin, with y up.

mod crack;
mod dent;
mod kinds;
mod layer;
mod scorch;
mod shapes;
mod stain;

pub(super) use kinds::draw;
pub(crate) use layer::Shading;
pub(super) use layer::{Layer, Substrate};
