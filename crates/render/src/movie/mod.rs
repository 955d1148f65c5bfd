//! A job's movie: its soundtrack, its captions, and the queue in front of its encoder.

mod soundtrack;
mod writer;

pub use writer::{MovieWriter, file_names};
