//! Turns one frame's draw list into a flat list of the shapes that Rive can draw.
//!
//! A draw list has passes that draw on offscreen targets, and groups that fade as a whole. Rive has
//! neither. So a target's shapes are listed wherever the target is read, and a group's transform,
//! clip and opacity are passed down to each shape in it.

mod art_space;
mod frame;
mod group_opacity;
mod shape_list;

pub use frame::FlatFrame;
