//! Places a camera so that it holds some subjects at a given shot size.
//!
//! Many directions and lenses are tried. For each, a [`viewpoint::Viewpoint`] works out where the
//! camera must stand, and [`cost`] says how much is wrong with the picture. The cheapest is taken.

mod cost;
mod fallback;
mod search;
mod shot;
mod sizes;
mod subject;
mod viewpoint;

pub(super) use fallback::solve;
pub(super) use shot::Picture;
