//! The emitters that make one continuous shape of light, and no particles: a glow, a beam and a
//! shockwave. Each is a gradient, swept along a circle or a line.

mod beam;
mod glow;
mod gradient;
mod shape;
mod shockwave;

pub use beam::draw_beam;
pub use glow::draw_glow;
pub use shape::LightShape;
pub use shockwave::draw_shockwave;
