//! Photographs a set from all round, as one would for making a scan of it.

mod coverage;
mod site;
mod views;

pub use coverage::Unseen;
pub use site::Rig;
pub use views::Capture;
