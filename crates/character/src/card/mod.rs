//! Shows a character in the 3D set as a flat drawing on a *card*: a camera-facing billboard.
//!
//! The drawing is rendered into offscreen targets that line up with the frame's pixels. The card is
//! then drawn in the main pass as a mesh that copies from them, so that the set can hide it.

mod billboard;
mod placement;
mod show;
mod targets;

pub use placement::Card;
