//! Vector art: an ordered tree of groups, shapes and images, much like an SVG document.

mod brush;
mod tree;

pub use crate::path::FillRule;
pub(crate) use brush::gradient_color;
pub use brush::{Brush, GradientShape};
pub use tree::{Art, Filter, Group, Node};
