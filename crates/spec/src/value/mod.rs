//! Values that have a syntax of their own, such as colours, targets and frame rates.
//!
//! Each is read by its `FromStr` and written by its `Display`. The `json` module derives its JSON
//! form and its schema from those.

mod color;
mod easing;
mod emitter_kind;
mod fps;
mod json;
mod numbers;
mod piece;
mod reference;
mod size;
mod target;

pub use color::Color;
pub use easing::Easing;
pub use emitter_kind::EmitterKind;
pub use fps::Fps;
pub(crate) use json::check_format;
pub use numbers::Xyz;
pub use piece::Piece;
pub use reference::Reference;
pub use size::Size;
pub use target::{Facing, Target};
