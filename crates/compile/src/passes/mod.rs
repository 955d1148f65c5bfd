//! Turns a scene's passes into [`Step`]s: its nodes, in an order in which each follows its inputs.

mod advice;
mod node;
mod op;
mod plan;
mod shorthand;
mod step;
mod wiring;

pub use op::{Op, Wire};
pub(crate) use plan::plan;
pub use step::Step;
pub use wiring::Input;
