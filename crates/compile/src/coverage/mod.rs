//! Chooses a scene's shots, as an editor would. *Coverage* is the film word for that.
//!
//! It reads only the scene's keys, so it serves hand-written scenes as it does actions. Every
//! choice depends on what happens within a few seconds of it, and on seeds that come from the
//! words. So an edit to one line changes only the shots near it.

mod cuts;
mod events;
mod setups;

use crate::framing::Framing;
use reelwright_motion::Scene;
use std::ops::Range;

/// The shots that cover some frames of a scene, in order.
pub(crate) fn choose(scene: &Scene, frames: &Range<u32>) -> Vec<(Range<u32>, Framing)> {
    let events = events::Events::new(scene);
    setups::choose(&events, &cuts::choose(&events, frames), frames.end)
}
