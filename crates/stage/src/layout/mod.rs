//! Elements that are built once, and then placed as often as they move.
//!
//! A [`Layout`] never changes, and a [`Placing`] of it is cheap. A [`Detail`] says how finely each
//! placed element is to be built.

mod detail;
mod frustum;
mod height_field;
mod hierarchy;
mod placed;
mod placing;
mod segments;
mod selection;

pub(crate) use detail::Need;
pub use detail::{Detail, Viewpoint};
pub use height_field::{HeightField, Solidity};
pub use hierarchy::Layout;
pub(crate) use placed::ViewPlane;
pub use placed::{Move, Moves, PlacedElement};
pub use placing::Placing;
pub use selection::Selection;
