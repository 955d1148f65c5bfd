//! What all the scenes of an episode share.

use reelwright_spec::doc::Stepping;
use reelwright_util::{FrameRate, SizePx};

/// The parts of the timeline, the style and the output that decide how things move.
#[derive(Clone, Debug)]
pub struct Settings {
    pub rate: FrameRate,
    /// For how many frames each pose of the actors, the camera and the effects is held.
    pub steps: Stepping,
    /// Scales the squash and stretch of a landing.
    pub squash: f32,
    /// The picture's size. Its shape decides how much a lens takes in.
    pub size: SizePx,
}
