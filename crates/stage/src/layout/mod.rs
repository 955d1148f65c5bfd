//! Elements that are built once, and then placed as often as they move.
//!
//! A [`Layout`] is slow to make and never changes. A [`Placing`] of it is cheap.

mod hierarchy;
mod placed;
mod placing;
mod segments;
mod selection;

pub use hierarchy::Layout;
pub(crate) use placed::ViewPlane;
pub use placed::{Move, Moves, PlacedElement};
pub use placing::Placing;
pub use selection::Selection;
