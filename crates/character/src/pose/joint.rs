//! The names of a body's joints, and the tree that they form.
//!
//! The joints that turn are named as in VRM and Unity's humanoid: each for the bone that starts at
//! it, so that `LowerArm` is at the elbow. A few leaves mark points of contact and never turn.

use super::side::Side;
use glam::{Quat, Vec3};

/// A joint of the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Joint {
    /// The root, between the hip joints.
    Hips,
    /// At the waist.
    Spine,
    Chest,
    /// At the base of the neck.
    Neck,
    /// At the point about which the skull turns on the neck.
    Head,
    /// A leaf, between the eyes.
    Eyes,
    /// At the shoulder.
    UpperArm(Side),
    /// At the elbow.
    LowerArm(Side),
    /// At the wrist.
    Hand(Side),
    /// A leaf, in the middle of the palm.
    Palm(Side),
    /// At the hip joint.
    UpperLeg(Side),
    /// At the knee.
    LowerLeg(Side),
    /// At the ankle.
    Foot(Side),
    /// A leaf, on the sole under the heel.
    Heel(Side),
    /// A leaf, on the sole under the ball of the foot.
    Toes(Side),
}

impl Joint {
    /// Every joint. Each comes after its parent.
    pub const ALL: [Joint; 24] = {
        use Joint::*;
        use Side::{Left, Right};
        [
            Hips,
            Spine,
            Chest,
            Neck,
            Head,
            Eyes,
            UpperArm(Left),
            UpperArm(Right),
            LowerArm(Left),
            LowerArm(Right),
            Hand(Left),
            Hand(Right),
            Palm(Left),
            Palm(Right),
            UpperLeg(Left),
            UpperLeg(Right),
            LowerLeg(Left),
            LowerLeg(Right),
            Foot(Left),
            Foot(Right),
            Heel(Left),
            Heel(Right),
            Toes(Left),
            Toes(Right),
        ]
    };

    /// The joints of an arm, from the trunk outward.
    pub(crate) fn of_arm(side: Side) -> [Joint; 3] {
        [
            Joint::UpperArm(side),
            Joint::LowerArm(side),
            Joint::Hand(side),
        ]
    }

    pub(crate) fn of_leg(side: Side) -> [Joint; 3] {
        [
            Joint::UpperLeg(side),
            Joint::LowerLeg(side),
            Joint::Foot(side),
        ]
    }

    /// Its place in [`Joint::ALL`].
    pub fn index(self) -> usize {
        match self {
            Joint::Hips => 0,
            Joint::Spine => 1,
            Joint::Chest => 2,
            Joint::Neck => 3,
            Joint::Head => 4,
            Joint::Eyes => 5,
            Joint::UpperArm(side) => 6 + side as usize,
            Joint::LowerArm(side) => 8 + side as usize,
            Joint::Hand(side) => 10 + side as usize,
            Joint::Palm(side) => 12 + side as usize,
            Joint::UpperLeg(side) => 14 + side as usize,
            Joint::LowerLeg(side) => 16 + side as usize,
            Joint::Foot(side) => 18 + side as usize,
            Joint::Heel(side) => 20 + side as usize,
            Joint::Toes(side) => 22 + side as usize,
        }
    }

    /// Whether it turns, and is not a leaf.
    pub fn turns(self) -> bool {
        !matches!(
            self,
            Joint::Eyes | Joint::Palm(_) | Joint::Heel(_) | Joint::Toes(_)
        )
    }

    /// Its name as VRM spells it, such as `leftUpperArm`.
    pub fn role(self) -> String {
        let name = format!("{self:?}");
        match name.split_once('(') {
            Some((bone, side)) => format!("{}{bone}", side.trim_end_matches(')').to_lowercase()),
            None => name.to_lowercase(),
        }
    }

    /// The joint that carries it. Only the hips have none.
    pub fn parent(self) -> Option<Joint> {
        Some(match self {
            Joint::Hips => return None,
            Joint::Spine | Joint::UpperLeg(_) => Joint::Hips,
            Joint::Chest => Joint::Spine,
            Joint::Neck | Joint::UpperArm(_) => Joint::Chest,
            Joint::Head => Joint::Neck,
            Joint::Eyes => Joint::Head,
            Joint::LowerArm(side) => Joint::UpperArm(side),
            Joint::Hand(side) => Joint::LowerArm(side),
            Joint::Palm(side) => Joint::Hand(side),
            Joint::LowerLeg(side) => Joint::UpperLeg(side),
            Joint::Foot(side) => Joint::LowerLeg(side),
            Joint::Heel(side) | Joint::Toes(side) => Joint::Foot(side),
        })
    }
}

/// Where a joint is and how it is turned, either in character space or relative to its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointTransform {
    pub position_m: Vec3,
    /// The turn away from the T-pose, in which every joint's rotation is the identity.
    pub rotation: Quat,
}

impl JointTransform {
    pub fn new(position_m: Vec3, rotation: Quat) -> JointTransform {
        JointTransform {
            position_m,
            rotation,
        }
    }

    /// The same transform in the frame of `parent`. Both must be in the same space.
    pub fn relative_to(self, parent: JointTransform) -> JointTransform {
        let undo_parent = parent.rotation.inverse();
        JointTransform {
            position_m: undo_parent * (self.position_m - parent.position_m),
            rotation: undo_parent * self.rotation,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joints_are_listed_by_index_and_after_their_parents() {
        for (index, joint) in Joint::ALL.into_iter().enumerate() {
            assert_eq!(joint.index(), index);
            assert!(joint.parent().is_none_or(|parent| parent.index() < index));
        }
    }

    #[test]
    fn a_point_ahead_of_a_turned_parent_is_on_its_own_z_axis() {
        let facing_x = Quat::from_rotation_y(90_f32.to_radians());
        let parent = JointTransform::new(Vec3::Y, facing_x);
        let child = JointTransform::new(Vec3::new(2.0, 1.0, 0.0), facing_x);

        let local = child.relative_to(parent);
        assert!(local.position_m.abs_diff_eq(Vec3::Z * 2.0, 1e-6));
        assert!(local.rotation.abs_diff_eq(Quat::IDENTITY, 1e-6));
    }
}
