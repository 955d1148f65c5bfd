//! Solves a pose from an actor's state: posture, gait, gestures, look, breath and blink, expression, and then mouth.

mod arms;
mod carriage;
mod face;
mod gesture;
mod legs;
mod look;
mod reach;
mod trunk;

pub(crate) use arms::PALM;
pub use face::Face;
pub use trunk::Trunk;

use crate::rig::{Fingers, HEAD};
use crate::{ActorState, Figure};
use carriage::Carriage;
use glam::{Affine3A, EulerRot, Mat3, Quat, Vec3};
use reelwright_spec::doc::{Hand, Posture};
use reelwright_util::math::sin_turns;

/// One side of the body. Pairs of limbs are listed left first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    /// Which way along X it lies.
    pub fn sign(self) -> f32 {
        if self == Side::Left { 1.0 } else { -1.0 }
    }

    /// Takes `[out, up, forward]` to character space.
    pub fn outward(self, vector: Vec3) -> Vec3 {
        vector.with_x(vector.x * self.sign())
    }

    pub fn is_in(self, hand: Hand) -> bool {
        hand == Hand::Both || (hand == Hand::Left) == (self == Side::Left)
    }
}

/// A body in character space.
#[derive(Clone, Debug)]
pub struct Pose {
    pub trunk: Trunk,
    /// Takes head space, in heads, to character space.
    pub head: Affine3A,
    pub arms: [Arm; 2],
    pub legs: [Leg; 2],
    pub face: Face,
    /// 0 is upright and 1 flat on the back.
    pub lying: f32,
    /// The height of what it lies on.
    pub bed_m: f32,
    /// How far hair and hems hang back.
    pub trail_m: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub struct Arm {
    /// Shoulder, elbow and wrist.
    pub joints_m: [Vec3; 3],
    /// Its columns point toward the thumb, along the fingers and out of the palm.
    pub hand: Mat3,
    pub fingers: Fingers,
    pub palm_m: Vec3,
    /// From the palm to where it was meant to be.
    pub shortfall_m: Vec3,
    /// How much it is trying to touch a target, in 0..1.
    pub contact: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Leg {
    /// Hip, knee and ankle.
    pub joints_m: [Vec3; 3],
    pub foot: Quat,
    /// The two points of the sole that it rolls on.
    pub heel_m: Vec3,
    pub ball_m: Vec3,
}

impl Pose {
    pub fn solve(figure: &Figure, state: &ActorState) -> Pose {
        /// How far a stride swings hair and hems, in legs.
        const GAIT_SWAY: f32 = 0.035;
        let character_from_world = state.world_from_character().inverse();
        let mut carriage = Carriage::of_posture(figure, state);
        carriage.add_gait(figure, state);
        let gestures: Vec<_> = state.gestures.iter().map(gesture::Playing::new).collect();
        gestures
            .iter()
            .for_each(|playing| playing.move_body(&mut carriage, &character_from_world));
        look::turn_body(state, &character_from_world, &mut carriage);
        carriage.add_idling(figure, state);
        let expression = face::expression(state);
        carriage.add_mood(figure, state, &expression);

        let feet = legs::place_feet(figure, state, &carriage);
        let hands = arms::Hands {
            figure,
            state,
            gestures: &gestures,
            character_from_world,
        };
        reach::lean_in(&hands, &mut carriage);
        legs::lower_hips(figure, &feet, &mut carriage);
        let trunk = Trunk::new(figure, &carriage);
        let head = look::place_head(figure, state, &character_from_world, &carriage, &trunk);
        let pace: f32 = state.gait_weights.iter().sum();
        let sway = Vec3::new(
            sin_turns(state.gait_phase - 0.15),
            sin_turns(2.0 * state.gait_phase - 0.3) / 2.0,
            0.0,
        );
        Pose {
            arms: Side::BOTH.map(|side| hands.arm(side, &carriage, &trunk, &head)),
            legs: Side::BOTH.map(|side| legs::leg(figure, side, &feet[side as usize], &carriage)),
            face: Face::new(
                state,
                expression,
                &carriage,
                look::gaze(figure, state, &character_from_world, &head),
            ),
            lying: state.share_of(Posture::Lie),
            bed_m: carriage.bed_m,
            trail_m: character_from_world.transform_vector3(state.trail_m)
                + sway * pace * GAIT_SWAY * figure.leg_m,
            trunk,
            head,
        }
    }

    /// The point between the eyes.
    pub fn eye_m(&self) -> Vec3 {
        eye_m(&self.head)
    }

    /// Takes head space, whose unit is the height of the head, to character space.
    pub fn character_from_head(&self) -> Affine3A {
        self.head
    }

    /// The base of the neck.
    pub fn neck_m(&self) -> Vec3 {
        self.trunk.neck_m
    }

    /// The point between the hip joints.
    pub fn hips_m(&self) -> Vec3 {
        self.trunk.hips_m()
    }

    /// The middle of each sole, left first.
    pub fn soles_m(&self) -> [Vec3; 2] {
        self.legs.map(|leg| leg.heel_m.midpoint(leg.ball_m))
    }

    /// The middle of each palm, left first.
    pub fn palms_m(&self) -> [Vec3; 2] {
        self.arms.map(|arm| arm.palm_m)
    }

    /// The distance between the shoulder joints.
    pub fn shoulder_width_m(&self) -> f32 {
        let [left_m, right_m] = self.trunk.shoulders_m;
        left_m.distance(right_m)
    }

    /// The height of the point between the shoulder joints.
    pub fn shoulder_height_m(&self) -> f32 {
        let [left_m, right_m] = self.trunk.shoulders_m;
        left_m.midpoint(right_m).y
    }

    /// The elbows, the palms and the balls of the feet: the points that stick out furthest.
    pub fn extremities_m(&self) -> impl Iterator<Item = Vec3> + use<> {
        let on_arms = self.arms.map(|arm| [arm.joints_m[1], arm.palm_m]);
        let on_legs = self.legs.map(|leg| leg.ball_m);
        on_arms.into_iter().flatten().chain(on_legs)
    }

    /// The longest distance by which a hand misses something that it is meant to touch, or 0.
    pub fn reach_shortfall_m(&self) -> f32 {
        let touching = self.arms.iter().filter(|arm| arm.contact > 0.8);
        touching
            .map(|arm| arm.shortfall_m.length())
            .fold(0.0, f32::max)
    }

    /// Where a prop that is carried in `hand` has its grip. `reach` is 1 at the moment of picking
    /// it up or putting it down, and 0 while it is only carried.
    pub fn grip_m(&self, figure: &Figure, hand: Hand, reach: f32) -> Vec3 {
        let grip_of = |side: Side| {
            let arm = &self.arms[side as usize];
            let nestled_m = (arm.hand.y_axis + arm.hand.z_axis * 0.6) * figure.hand_m * 0.42;
            arm.palm_m + nestled_m.lerp(arm.shortfall_m, reach)
        };
        let sides = || Side::BOTH.into_iter().filter(|side| side.is_in(hand));
        sides().map(grip_of).sum::<Vec3>() / sides().count() as f32
    }
}

fn eye_m(head: &Affine3A) -> Vec3 {
    /// How far the face is ahead of the middle of the head, in heads.
    const FACE_FORWARD: f32 = 0.4;
    head.transform_point3(Vec3::new(0.0, HEAD.eye_line, FACE_FORWARD))
}

/// The rotation `[bow, turn left, lean left]`.
fn turned(angles_deg: Vec3) -> Quat {
    Quat::from_euler(
        EulerRot::YXZ,
        angles_deg.y.to_radians(),
        angles_deg.x.to_radians(),
        -angles_deg.z.to_radians(),
    )
}

/// The middle and the end of two bones that reach from `root` toward `goal`, with the joint bent toward `pole`.
fn two_bone(root: Vec3, goal: Vec3, lengths: [f32; 2], pole: Vec3) -> [Vec3; 2] {
    let [first, second] = lengths;
    let along = (goal - root).normalize_or(Vec3::NEG_Y);
    let span = goal
        .distance(root)
        .clamp((first - second).abs() + first * 0.01, first + second);
    let to_joint = (span * span + first * first - second * second) / (2.0 * span);
    let aside = pole
        .reject_from_normalized(along)
        .normalize_or(along.any_orthonormal_vector());
    [
        root + along * to_joint + aside * (first * first - to_joint * to_joint).max(0.0).sqrt(),
        root + along * span,
    ]
}
