//! Characters: from an [`ActorState`] to a [`Pose`], and from a pose to a drawing on a card or to a 3D [`model`].
//!
//! Poses are solved in *character space*: metres from the floor under the hips, with +X to the character's left, +Y up
//! and +Z ahead. Drawings project that pose, so one rig serves every view.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

pub mod art;
mod card;
mod design;
mod figure;
pub mod footwork;
mod ground;
mod metrics;
pub mod model;
mod outfit;
pub mod performer;
pub mod pose;
pub mod rig;
pub mod sheet;
pub mod state;
#[cfg(test)]
mod testing;

pub use figure::Figure;
pub use metrics::Metrics;
pub use pose::{Pose, Side};
pub use state::ActorState;
