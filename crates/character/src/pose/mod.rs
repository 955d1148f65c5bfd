//! Turns an actor's state into a [`Pose`]: a tree of named joints, and the channels of a face.
//!
//! All is in *character space*: metres from the floor under the hips, with +X to the character's
//! left, +Y up and +Z ahead. A triple of angles is `[bow, turn left, lean left]`, in degrees.
//!
//! [`Pose::solve`] works in two stages, and `solve.rs` shows their order.
//!
//! 1. The posture, the gait, gestures, the look, idling and the automatic acting each add to one
//!    set of *controls*, such as the place of the hips and the bend of the spine.
//! 2. The trunk and the head follow from the controls. The arms and the legs are then bent by
//!    inverse kinematics (IK), so that the hands and the feet land where they are wanted.

mod anchors;
mod arms;
mod attitude;
mod cheat;
mod controls;
mod face;
mod geometry;
mod gesture;
mod hand_goal;
mod hands;
mod input;
mod joint;
mod key_pose;
mod layers;
mod legs;
mod look;
mod quadruped;
mod reach;
mod side;
mod skeleton;
mod solve;
mod solved;
mod speech;
mod steps;
mod table;
#[cfg(test)]
mod tests;
mod trunk;

pub use face::Face;
pub use joint::{Joint, JointTransform};
pub use side::Side;
pub use skeleton::Skeleton;
pub use solved::Pose;

pub(crate) use arms::Arm;
pub(crate) use geometry::TwoBones;
pub(crate) use gesture::is_smeared;
pub(crate) use hand_goal::WRIST_TO_PALM_HANDS;
pub(crate) use legs::Leg;
pub(crate) use trunk::Trunk;
