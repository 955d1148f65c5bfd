//! Plans where the feet land along a path, so that a planted foot stays put at any speed.
//!
//! A *journey* is one unbroken movement. Its *progress* is counted in steps, and grows with
//! distance and with turning rather than with time. [`Journey::plan`] lays out all of its steps
//! once, and [`Journey::at`] then gives the feet at any frame, in any order.

mod journey;
mod plan;

pub use journey::{Footing, Journey};
pub use plan::Waypoint;
