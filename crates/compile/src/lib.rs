//! Compiles a job's JSON documents into a [`Show`], from which any frame can be drawn.
//!
//! The work has two parts. [`load`] does all that is quick, for the whole job: it reads files, lets
//! scripts add their elements, turns cues (times such as `hello.end+2`) into frames and ids into
//! indices, and reports every error. Solving a scene means playing it through, to choose facings
//! and cameras. A show does that when the scene is first asked for, so a run that renders a few
//! frames pays only for their scenes.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod actions;
mod assets;
mod catalog;
mod check;
mod coverage;
mod damage;
mod episode;
mod facing;
mod frames;
mod framing;
mod grade;
mod ids;
mod load;
mod named_files;
mod names;
mod output;
mod output_folder;
mod overlay_ops;
pub mod passes;
mod paths;
mod scene;
mod script_trial;
mod shot_list;
mod show;
mod solve;
mod sound;
mod timing;
mod variant_cameras;

pub use catalog::Character;
pub use check::Scenes;
pub use frames::past_the_end;
pub use load::load;
pub use reelwright_character::recognition::{LicenceTerm, Recognition};
pub use show::{AsWritten, Show, SolvedScene, SpokenLine};
