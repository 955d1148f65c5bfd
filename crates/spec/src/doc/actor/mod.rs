//! An actor, which is a character's part in one scene, and everything that it can be told to do.

mod action;
mod document;
mod face;
mod hands;
mod movement;
mod speech;

pub use action::*;
pub use document::*;
pub use face::*;
pub use hands::*;
pub use movement::*;
pub use speech::*;
