//! The input that every part of a drawing is made from.

use super::projection::Projection;
use crate::figure::Figure;
use crate::pose::Pose;
use crate::state::ActorState;
use reelwright_style::Look;

/// A character in one pose, with the style and the viewpoint to draw it in.
pub struct Subject<'a> {
    pub figure: &'a Figure,
    pub state: &'a ActorState,
    /// The pose that `state` puts `figure` in.
    pub pose: &'a Pose,
    pub look: &'a Look,
    pub projection: Projection,
}
