//! SVG path data: its segments, and the outlines of an extrusion that are made from them.

pub mod path_data;
mod profile;

pub use profile::Profile;
