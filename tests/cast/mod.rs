//! Characters that are not the rig's own people: puppets, rigged models and animals. Also what
//! people wear.

mod animals;
mod every_rig;
mod models;
mod outfits;
mod puppets;
#[path = "../bench/jobs/rivet.rs"]
mod rivet;
mod stage;
