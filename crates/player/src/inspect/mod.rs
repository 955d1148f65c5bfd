//! Describes what a frame is made of. The types here are the JSON that `reelwright inspect` prints.

mod cast;
mod passes;
mod timing;
mod whole;

pub use whole::Inspection;
