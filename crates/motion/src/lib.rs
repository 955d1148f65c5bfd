//! Says who stands where on a frame, in what pose, holding what.
//!
//! A [`Scene`] holds plain keys: its frames are numbers, its references are resolved, and it has no
//! shorthand left. A [`Plan`] holds what must be worked out for the whole scene at once, such as
//! footsteps. A [`Sampler`] reads the two at any frame. Choosing cameras, checking staging and
//! drawing all read a scene through it, and so they agree.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod elements;
pub mod keys;
pub mod plan;
pub mod sample;
pub mod scene;

pub use elements::{place_element, try_scripts};
pub use plan::Plan;
pub use sample::Sampler;
pub use scene::Scene;
