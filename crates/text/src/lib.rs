//! Turns text into vector paths: shaping, glyph outlines and line breaking.
//!
//! Lengths are in *ems*, where one em is the font size. The bundled font is Comic Neue Bold, under
//! the licence beside it in `font/`.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod font;
mod outline;
mod runs;
mod wrap;

pub use font::{BUNDLED_FONT, Font, Line, shape_line};
