//! The joints of a posed body: where each is, and how it is turned.
//!
//! Rotations are measured from a *T-pose*, as a VRM model's are. In it the body stands straight and
//! faces +Z, with its feet pointing ahead and its arms straight out along X, palms down. A model
//! with a skeleton of its own can therefore copy [`Skeleton::local`]'s rotations bone by bone,
//! whatever its proportions.

use super::joint::{Joint, JointTransform};
use glam::{Quat, Vec3};

/// A transform for every [`Joint`].
#[derive(Clone, Debug)]
pub struct Skeleton {
    /// In character space, in the order of [`Joint::ALL`].
    joints: [JointTransform; Joint::ALL.len()],
}

impl Skeleton {
    /// `transform_of` gives each joint's transform in character space.
    pub(super) fn from_fn(transform_of: impl FnMut(Joint) -> JointTransform) -> Skeleton {
        Skeleton {
            joints: Joint::ALL.map(transform_of),
        }
    }

    /// Where a joint is, in character space.
    pub fn position_m(&self, joint: Joint) -> Vec3 {
        self.joints[joint.index()].position_m
    }

    /// How a joint is turned, in character space.
    pub fn rotation(&self, joint: Joint) -> Quat {
        self.joints[joint.index()].rotation
    }

    /// A joint in the frame of its parent. The root is in character space.
    ///
    /// The bones of the limbs keep their lengths, unless a key stretches an arm. The shoulders, the
    /// hip joints and the head may shift a little on their parents, as in a shrug.
    pub fn local(&self, joint: Joint) -> JointTransform {
        let own = self.joints[joint.index()];
        match joint.parent() {
            Some(parent) => own.relative_to(self.joints[parent.index()]),
            None => own,
        }
    }
}
