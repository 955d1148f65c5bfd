//! *Sprites*: the small drawings that particles are shown as.
//!
//! Each is built from polygons for every frame, so it is sharp at any size, and is lit, outlined
//! and hazed in the same style as the rest of the picture.

mod bubble;
mod choose;
mod cost;
mod lobed;
mod outlined;
mod palette;
mod paper;
mod pebble;
mod snowflake;
mod streak;

pub use choose::draw_particle;
pub use cost::spare_points_of;
