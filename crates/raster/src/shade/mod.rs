//! Runs shaders: computes a polygon's colours in a block of 8×8 pixels, two rows at a time.
//!
//! A pixel is shaded once, at its centre, however many of its samples the polygon covers. The
//! formulas of the cel look are in the `style` crate, beside their WGSL versions. This module
//! finds their inputs, and avoids running them where it can.

mod block;
mod cel;
mod effects;
mod interpolator;
mod tile_light;
mod uniform;

pub(crate) use block::shade;
pub(crate) use tile_light::TileLight;
