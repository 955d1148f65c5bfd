//! Decides which parts of a drawing are in front. They keep the order in which they were drawn,
//! until a turn or a reach would make that wrong.

use super::stance::{PosedLimb, Stance};
use crate::puppet::parts::Part;
use crate::puppet::role::{Limb, LimbKind};

/// From this sine of a turn, the limbs on one side are behind those on the other.
const MIN_TURN: f32 = 0.3;
/// A hand is clear of the trunk's middle when it is this far from it, in half widths of the trunk.
const MIN_HAND_DEPTH: f32 = 0.25;

impl Stance<'_> {
    fn is_far(&self, limb: Limb) -> bool {
        let depth_m = |limb| self.limb(limb).map(|posed: &PosedLimb| posed.root_depth_m);
        self.turn.abs() > MIN_TURN
            && depth_m(limb).is_some()
            && depth_m(limb) < depth_m(limb.opposite())
    }

    /// Whether the outer half of an arm is in front of the body.
    pub fn reaches_in_front(&self, limb: Limb) -> bool {
        let min_depth_m = self.view.joints.half_width_m * MIN_HAND_DEPTH;
        let is_ahead = self
            .limb(limb)
            .is_some_and(|it| it.outer_depth_m > min_depth_m);
        limb.kind == LimbKind::Arm && is_ahead
    }

    /// Sorts parts from the back to the front.
    pub fn sort(&self, parts: &mut [&Part]) {
        let first_order = |kind: LimbKind| {
            let is_of_kind = |part: &&&Part| part.segment.limb().is_some_and(|it| it.kind == kind);
            parts.iter().filter(is_of_kind).map(|part| part.order).min()
        };
        let first_leg = first_order(LimbKind::Leg).unwrap_or_default();
        parts.sort_by_key(
            |part| match part.segment.limb().filter(|it| self.is_far(*it)) {
                Some(Limb {
                    kind: LimbKind::Arm,
                    ..
                }) => (0, 0, part.order),
                Some(Limb {
                    kind: LimbKind::Leg,
                    ..
                }) => (first_leg, 1, part.order),
                None => (part.order, 2, part.order),
            },
        );
    }
}
