//! Compiles a scene's `passes` into [`Step`]s: the nodes of its render graph, sorted topologically.
//!
//! The graph, called the *pass graph*, says how the scene is lit and drawn. Its nodes each perform
//! one [`Op`], and its edges are called *wires*.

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
