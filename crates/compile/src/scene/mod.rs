//! Turns a scene as it was written into a [`SceneDraft`]: frames are numbers, and ids are indices.
//!
//! This is quick, and finds every error that a scene can have apart from a script's. It is done for
//! all scenes when a job loads.

mod actor;
mod automatic;
mod camera;
mod cut_off;
mod draft;
mod events;
mod gestures;
mod planned;
mod scope;
mod shots;
mod sitting;
mod size;
mod starts;
mod whole;

pub(crate) use draft::{CameraDraft, SceneDraft};
pub(crate) use scope::{Episode, VariantCamera};
pub(crate) use whole::draft_all;
