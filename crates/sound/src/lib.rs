//! The sound mix, and mouth shapes from text.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.
