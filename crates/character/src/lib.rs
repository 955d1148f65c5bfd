//! Characters: from what an actor is doing, to a pose, to a picture.
//!
//! 1. A [`Figure`] is a character resolved against its rig: its measurements, colours and clothes.
//! 2. An [`ActorState`] says what it is doing at one frame. [`footwork`] plans its steps.
//! 3. [`Pose::solve`] makes a [`Pose`] from the two: a tree of named [`Joint`]s, and the channels
//!    of a face. Cameras, props and checks know a body only through its pose.
//! 4. A [`performer::Performer`] shows the pose to a camera, as flat vector [`art`] on a card or as
//!    a 3D [`model`]. A [`sheet`] shows it on a page, for review.
//!
//! A character may bring its own artwork: a layered drawing, which is a [`puppet`], or a rigged
//! model, which is [`skinned`]. Its figure is then measured from that.
//!
//! Poses are in *character space*: metres from the floor under the hips, with +X to the character's
//! left, +Y up and +Z ahead. Even a flat drawing is projected from that 3D pose, so one rig serves
//! every view.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

pub mod acting;
mod animal;
mod appearance;
pub mod art;
mod card;
mod design;
mod figure;
mod fitting;
pub mod footwork;
mod ground;
mod measures;
mod metrics;
pub mod model;
mod names;
mod outfit;
pub mod performer;
pub mod pose;
mod posed;
pub mod puppet;
pub mod recognition;
mod shade;
pub mod sheet;
pub mod skinned;
pub mod state;
#[cfg(test)]
mod testing;
mod viewing;
mod worn_picture;

pub use figure::Figure;
pub use metrics::Metrics;
pub use pose::{Joint, Pose, Side};
pub use state::ActorState;
pub use worn_picture::WornPicture;
