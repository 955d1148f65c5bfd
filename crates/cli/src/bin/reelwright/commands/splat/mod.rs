//! The `splat` commands. Gaussian splats are soft ellipsoids that are fitted to photographs of a
//! place, so that it can be drawn from new angles.

mod capture;
mod command;
mod info;
mod train;

pub use command::SplatCommand;
