//! Particle effects, such as sparks, smoke and snow, and shapes of light, such as glows and beams.
//!
//! Nothing is simulated step by step. A particle's state is a closed-form function of its seed and
//! of the time since its birth. So nothing is kept between frames, frames can be drawn in any
//! order, and a late one costs what an early one does.
//!
//! An *effect* is a document that lists *emitters*, and an [`Event`] is one playing of it. Start at
//! [`Event::draw`] for what it shows, and [`Event::flashes`] for the light that it casts.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod billboard;
mod color;
mod detail;
mod draw;
mod event;
mod flash;
mod flight;
mod light_shape;
mod outline;
mod particle;
mod scatter;
mod sprite;

pub use billboard::{Drawn, Viewer};
pub use detail::Detail;
pub use event::Event;
pub use particle::Particle;
