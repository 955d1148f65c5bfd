//! The text of an overlay layer: a title, or subtitles that change with time.
//!
//! A title is treated as one subtitle that never ends. Layout is done in *ems*, the font's size.

mod content;
mod fit;
mod font_loader;
mod parts;
mod text_box;

pub use content::Text;
pub use font_loader::FontLoader;
