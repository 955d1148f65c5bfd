//! Effects, such as smoke, sparks and beams, and the events by which a scene plays them.

mod document;
mod event;

pub use document::*;
pub use event::*;
