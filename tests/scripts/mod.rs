//! Scripts that move, change and add the elements of a set: the built-in ones, a job's own, and
//! those that a Rust program registers.

mod built_in;
mod custom;
mod errors;
mod jobs;
