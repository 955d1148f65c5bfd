//! The input that every part of a drawing is made from.

use super::projection::Projection;
use crate::figure::Figure;
use crate::pose::{Pose, Side};
use crate::state::ActorState;
use glam::Vec3;
use reelwright_style::Look;

/// The trunk is seen from the side once the sine of the angle from its front is above this.
const SIDE_VIEW_SINE: f32 = 0.9;

/// A character in one pose, with the style and the viewpoint to draw it in.
pub struct Subject<'a> {
    pub figure: &'a Figure,
    pub state: &'a ActorState,
    /// The pose that `state` puts `figure` in.
    pub pose: &'a Pose,
    pub look: &'a Look,
    pub projection: Projection,
}

impl Subject<'_> {
    /// Whether the limbs of one side are on the far side of a body that is seen from the side.
    pub(super) fn is_far_side(&self, side: Side) -> bool {
        let trunk = &self.pose.trunk;
        let toward_viewer = self.projection.toward_viewer(trunk.hips_m()).with_y(0.0);
        let outward = trunk.bearing * side.outward(Vec3::X);
        outward.dot(toward_viewer.normalize_or_zero()) < -SIDE_VIEW_SINE
    }
}
