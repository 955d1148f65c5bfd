//! Script components. A set's elements are entities, and this system runs the scripts that they carry.
//!
//! A script is a function of an element's rest state and the time, never of the last frame, so any frame can be worked
//! out alone. All that adds or removes elements runs once, when the job loads.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API, and `reelwright::script` is the public part of this.

mod args;
mod embedded;
mod generators;
pub mod hooks;
mod motions;
mod populate;
mod registry;
mod sandbox;
mod system;
mod watchdog;

pub use populate::populate;
pub use registry::Registry;
pub use system::{Scripted, System};
