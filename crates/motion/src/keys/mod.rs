//! Values that change over time, as lists of keys in frame order.

mod blends;
mod step;
mod track;

pub use blends::{Blend, BlendKey, Blends};
pub use step::stepped;
pub use track::{Key, Span, Track};
