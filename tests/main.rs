//! The tests that cross crates. They are one program, so that they link once and share one graphics device.

mod acting;
mod back_ends;
mod cameras;
mod command_line;
mod cues;
mod desk;
mod effects;
mod figures;
mod finish;
mod golden_episode;
mod goldens;
mod lip_sync;
mod marks;
mod movies;
mod moving_set;
mod purity;
mod random;
mod reference;
mod rig;
mod schemas;
mod shows;
mod staging;
mod support;
mod timeline;
mod transitions;
mod warnings;
