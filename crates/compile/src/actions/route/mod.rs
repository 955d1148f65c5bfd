//! Finds an actor's way across a set, round the furniture and the other actors.
//!
//! A* finds a path on a grid. That is then pulled straight, and its corners are rounded. Costs are
//! whole millimetres, so that every machine finds the same path.

mod search;
mod smoothing;
mod space;

pub(super) use search::{Goal, find};
pub(super) use space::{Block, Culprit, Space, Terrain};
