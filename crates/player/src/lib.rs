//! Turns a frame of a show into a draw list.
//!
//! [`Player::evaluate`] poses the frame's scene, runs the scene's pass graph over it, and adds the
//! transition, the finishing and the overlays. It is a pure function of the show and the frame: the
//! show's cache only saves it from repeating work.
//!
//! The player also makes the pictures that are not frames of the episode: sheets for review, one
//! actor alone, and views of a set for making a scan.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod actor_shade;
mod burn_in;
pub mod capture;
mod empty_set;
mod flatten;
mod frame;
mod graph;
pub mod inspect;
mod lighting;
mod pass_chain;
mod player;
mod review;
mod shot_view;
mod snapshot;
mod solo;
mod sorting;
mod stages;
mod transition;
mod view_layers;

pub use frame::PosedFrame;
pub use player::{Player, WorkCounts};
pub use reelwright_character::model::{Skin, Unexported, Weights};
pub use review::{Angle, Sheet, Subject};
pub use snapshot::{Owner, PosedSkin, Snapshot};
pub use solo::Solo;
