//! Titles, flashes, images and subtitles, drawn over the finished picture.
//!
//! A timeline describes them as *ops* (`draw`, `set`, `animate`, `erase` and `clear`), each of
//! which changes a list of named *layers* on one frame. The ops are replayed once, when the job
//! loads, to find when each layer exists and how its values move. A frame only looks that up, so a
//! late frame costs no more than an early one.
//!
//! Start at [`Overlays`].
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod chroma_key;
mod content;
mod image;
mod image_loader;
mod layer;
mod op;
mod overlays;
mod replay;
mod rive;
mod text;
mod tween;

pub use op::TimedOp;
pub use overlays::{LayerReport, Overlays};
