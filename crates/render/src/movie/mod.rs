//! A job's movie: its name, its soundtrack, its captions, and the queue in front of its encoder.

mod naming;
mod soundtrack;
mod writer;

pub use writer::{FinishedMovie, MovieWriter};
