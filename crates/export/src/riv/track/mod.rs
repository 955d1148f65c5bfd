//! Follows shapes from frame to frame.
//!
//! Each frame is flattened by itself, but a Rive file is small only if its objects last. A *track*
//! is a series of shapes on consecutive frames that one object can play, by keyframes alone. The
//! [`Tracker`] pairs each new shape with a track from the frame before (`matching`), or else starts
//! a new one (`history`).

mod history;
mod matching;
mod tracker;

pub(super) use history::{Sample, Track};
pub(super) use tracker::Tracker;
