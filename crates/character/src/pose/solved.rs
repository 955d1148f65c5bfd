//! A solved [`Pose`], and the landmarks on it that cameras, props and checks ask for.
//!
//! All is in character space: metres from the floor under the hips, with +X to the character's
//! left, +Y up and +Z ahead. Pairs are listed left first.

use super::arms::Arm;
use super::face::Face;
use super::joint::Joint;
use super::legs::Leg;
use super::side::Side;
use super::skeleton::Skeleton;
use super::trunk::Trunk;
use crate::figure::Figure;
use glam::{Affine3A, Vec3};
use glam::{Mat3, Quat};
use reelwright_spec::doc::Hand;
use reelwright_spec::doc::rig::Fingers;

/// A hand counts as meant to touch something when its `contact_weight` is above this.
const TOUCHING_CONTACT_WEIGHT: f32 = 0.8;

/// A body at one frame: its joints, the shapes of its hands, and the channels of its face.
///
/// That is all that a *drawer* (a way of showing a pose) needs. The two built-in drawers also read
/// the solver's own record of the trunk and the limbs, which stays inside this crate.
#[derive(Clone, Debug)]
pub struct Pose {
    pub(super) skeleton: Skeleton,
    pub(crate) face: Face,
    pub(crate) trunk: Trunk,
    /// See [`Pose::character_from_head`].
    pub(crate) head: Affine3A,
    pub(crate) arms: [Arm; 2],
    pub(crate) legs: [Leg; 2],
    /// 0 is upright, and 1 is flat on the back.
    pub(crate) lying_weight: f32,
    /// The height of what the body lies on.
    pub(crate) bed_m: f32,
    /// How far hems trail from where they would hang.
    pub(crate) trail_m: Vec3,
    /// The same for the middle and the tip of loose hair.
    pub(crate) hair_trail_m: [Vec3; 2],
    /// How far a hat has jumped off the head, in heads.
    pub(crate) hat_lift: f32,
    /// An animal carries props in its mouth.
    pub(crate) mouth_grip: Option<MouthGrip>,
    /// How much a gesture or a prop has taken each hand over, from 0 to 1.
    pub(crate) busy_hands: [f32; 2],
    /// How much each hand turns a prop that it holds, from 0 to 1.
    pub(crate) turning_hands: [f32; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct MouthGrip {
    pub at_m: Vec3,
    /// The offset to a prop that the mouth is reaching for, and cannot get to.
    pub shortfall_m: Vec3,
}

impl Pose {
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    pub fn face(&self) -> &Face {
        &self.face
    }

    /// The shape of one hand.
    pub fn fingers(&self, side: Side) -> &Fingers {
        &self.arms[side as usize].fingers
    }

    /// Where a joint is.
    pub fn joint_m(&self, joint: Joint) -> Vec3 {
        self.skeleton.position_m(joint)
    }

    /// Takes head space to character space. Head space has its origin in the middle of the head,
    /// and its unit is the height from chin to crown.
    pub fn character_from_head(&self) -> Affine3A {
        self.head
    }

    /// The point between the eyes.
    pub fn eye_m(&self) -> Vec3 {
        self.joint_m(Joint::Eyes)
    }

    /// The base of the neck.
    pub fn neck_m(&self) -> Vec3 {
        self.joint_m(Joint::Neck)
    }

    /// The point between the hip joints.
    pub fn hips_m(&self) -> Vec3 {
        self.joint_m(Joint::Hips)
    }

    /// The middle of each palm.
    pub fn palms_m(&self) -> [Vec3; 2] {
        self.pair_m(Joint::Palm)
    }

    /// The middle of each sole.
    pub fn soles_m(&self) -> [Vec3; 2] {
        Side::BOTH.map(|side| {
            let heel_m = self.joint_m(Joint::Heel(side));
            heel_m.midpoint(self.joint_m(Joint::Toes(side)))
        })
    }

    /// The distance between the shoulder joints.
    pub fn shoulder_width_m(&self) -> f32 {
        let [left_m, right_m] = self.pair_m(Joint::UpperArm);
        left_m.distance(right_m)
    }

    /// The point between the shoulder joints.
    pub fn between_shoulders_m(&self) -> Vec3 {
        let [left_m, right_m] = self.pair_m(Joint::UpperArm);
        left_m.midpoint(right_m)
    }

    /// The height of the point between the shoulder joints.
    pub fn shoulder_height_m(&self) -> f32 {
        self.between_shoulders_m().y
    }

    /// The elbows, the palms and the balls of the feet: the points that stick out furthest.
    pub fn extremities_m(&self) -> impl Iterator<Item = Vec3> + use<> {
        let pairs_m = [Joint::LowerArm, Joint::Palm, Joint::Toes].map(|joint| self.pair_m(joint));
        pairs_m.into_iter().flatten()
    }

    /// The longest distance by which a hand misses something that it is meant to touch, or 0.
    pub fn reach_shortfall_m(&self) -> f32 {
        (self.arms.iter())
            .filter(|arm| arm.contact_weight > TOUCHING_CONTACT_WEIGHT)
            .map(|arm| arm.shortfall_m.length())
            .chain(self.mouth_grip.map(|grip| grip.shortfall_m.length()))
            .fold(0.0, f32::max)
    }

    /// Where the grip of a prop is, when it is carried in `hand`. `reach` is 1 at the moment when
    /// it is picked up or put down, and 0 while it is only carried.
    pub fn grip_m(&self, figure: &Figure, hand: Hand, reach: f32) -> Vec3 {
        if let Some(grip) = self.mouth_grip {
            return grip.at_m + grip.shortfall_m;
        }
        let sides = || Side::BOTH.into_iter().filter(|side| side.is_in(hand));
        let grips_m = sides().map(|side| self.arms[side as usize].grip_m(figure, reach));
        grips_m.sum::<Vec3>() / sides().count() as f32
    }

    /// How a prop in `hand` is turned from the way that it is carried. It is only carried while
    /// the fingers point ahead and the thumb up, or while no gesture moves the hand.
    pub fn prop_turn(&self, hand: Hand) -> Quat {
        let side = Side::leading(hand);
        let weight = self.turning_hands[side as usize];
        if weight == 0.0 {
            return Quat::IDENTITY;
        }
        let axes = self.arms[side as usize].hand;
        let turned = Mat3::from_cols(axes.z_axis * -side.sign(), axes.x_axis, axes.y_axis);
        let turn = Quat::IDENTITY.lerp(Quat::from_mat3(&turned), weight);
        match hand {
            // Two hands can only tip it, between them.
            Hand::Both => Quat::from_xyzw(turn.x, 0.0, 0.0, turn.w + f32::EPSILON).normalize(),
            Hand::Left | Hand::Right => turn,
        }
    }

    /// The middle of what holds a prop for this side.
    pub(crate) fn holder_m(&self, side: Side) -> Vec3 {
        self.mouth_grip
            .map_or(self.arms[side as usize].palm_m, |grip| grip.at_m)
    }

    /// The same pose with its head where its hat is, if that has jumped off.
    pub(crate) fn under_lifted_hat(&self) -> Option<Pose> {
        (self.hat_lift > 0.0).then(|| Pose {
            head: self.head * Affine3A::from_translation(Vec3::Y * self.hat_lift),
            ..self.clone()
        })
    }

    fn pair_m(&self, joint_on: fn(Side) -> Joint) -> [Vec3; 2] {
        Side::BOTH.map(|side| self.joint_m(joint_on(side)))
    }
}
