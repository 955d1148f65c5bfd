//! Runs a scene's pass graph (its render graph). Every view is made this way: a scene with no
//! `passes` gets a default graph.
//!
//! Nodes pass along *geometry*, which is some of the set and the light given to it so far, and
//! *layers*, which are lists of things to draw. The output node flattens its layers into one view.

mod cast;
mod geometry;
mod glass;
mod layer;
mod lightmap;
mod props;
mod run;
mod scenery;

pub(crate) use cast::figure_digest;
pub(crate) use cast::{Actors, draw as draw_cast, write_digest as write_cast_digest};
pub(crate) use glass::{GlassLight, StillSet};
pub(crate) use layer::Layer;
pub(crate) use props::{LooseProps, placement_of};
pub(crate) use run::run;
