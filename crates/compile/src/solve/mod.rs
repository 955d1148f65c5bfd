//! Turns a scene's shorthand (goals such as "face that actor" or "frame these two") into plain
//! keys, and checks its staging.
//!
//! Facing a target and framing a subject both need the scene to be played through, which takes
//! time in proportion to its length. So a scene is solved only when something asks for it.

mod camera;
mod facing;
mod framing;
mod ink;
mod samples;
mod sight;
mod smoothing;
mod staging;
mod whole;

pub(crate) use staging::check as check_staging;
pub(crate) use whole::{Solution, solve, try_scripts};
