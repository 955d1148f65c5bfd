//! Pictures to and from PNG, resizing, movie encoders and WebVTT captions.
//!
//! All of it works on plain values. What is encoded when, and on which thread, is up to the caller.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

pub mod captions;
pub mod movie;
pub mod png;
pub mod resize;
pub mod samples;
mod ycbcr;
