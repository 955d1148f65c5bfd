//! The tests that cross crates. They are one program, so that they link once and share one graphics device.

mod acting;
mod back_ends;
mod cameras;
mod command_line;
mod cues;
mod goldens;
mod lip_sync;
mod moving_set;
mod purity;
mod random;
mod rig;
mod schemas;
mod staging;
mod support;
mod timeline;
mod warnings;
