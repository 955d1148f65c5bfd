//! Turns text into vector paths.
//!
//! `parley` does the layout: the bidirectional order, runs of one script, the choice of a font for
//! each letter, shaping and line breaking. It is given only the fonts of a [`FontList`], and never
//! those of the machine. Lengths are in *ems*, where one em is the font size.
//!
//! The bundled fonts are in `font/`, each beside its licence.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod coverage;
mod font;
mod font_list;
mod line;
mod outline;
mod shaped;

pub use coverage::Shortfall;
pub use font::{Font, FontError};
pub use font_list::FontList;
pub use line::{GlyphLine, Line, shape_line};
pub use shaped::{ShapedText, Word, normalized};
