//! Runs the scripts that a set and its elements (single objects, such as a lamp) carry.
//!
//! A script is a function of an element's rest state and the time, and never of the last frame, so
//! any frame can be worked out alone. Whatever adds elements runs once, when the job loads:
//! [`Scripts`] knows every script by name, and a [`Populator`] runs them on each set. That leaves a
//! [`System`], which gives each scripted element's state at any time.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API, and `reelwright::script` is
//! the public part of this.

mod built_in;
mod component;
pub mod hooks;
mod populate;
mod registry;
mod rhai_script;
mod scripts;
mod source;
mod system;

pub use hooks::MissingTarget;
pub use populate::{PopulatedSet, Populator};
pub use registry::Registry;
pub use scripts::Scripts;
pub use source::{Source, SourceForm};
pub use system::{Scripted, System};
