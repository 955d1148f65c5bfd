//! Renders a set from all round, as input for fitting a Gaussian splat scan to it.

mod coverage;
mod site;
mod views;

pub use coverage::Unseen;
pub use site::Rig;
pub use views::Capture;
