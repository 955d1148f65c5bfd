//! PNG and movie writers.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.
