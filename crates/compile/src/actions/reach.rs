//! Asks the pose solver what an actor can reach, so that actions and drawings agree.
//!
//! Points are in character space, which has its origin on the floor under the hips and +Z ahead.

use glam::Vec3;
use reelwright_character::state::{GestureState, HoldState};
use reelwright_character::{ActorState, Figure, Pose};
use reelwright_spec::doc::{Gesture, Hand, Posture};
use std::sync::Arc;

/// A hand has arrived if it is this near.
const ARRIVED_M: f32 = 0.005;
/// Distances are tried in steps of this share of the actor's height, up to the whole of it.
const STEP_HEIGHTS: f32 = 0.04;
const STEP_COUNT: u8 = 25;
/// The share of its furthest reach that an action counts on, since moods and idling move a body.
const SAFE_SHARE: f32 = 0.88;

/// How a hand, or an animal's mouth, goes to a point.
#[derive(Clone)]
pub(super) enum Grasp {
    Prop {
        hand: Hand,
        half_width_m: f32,
    },
    Gesture {
        gesture: Arc<Gesture>,
        hand: Hand,
        /// In a gesture for two, the mean length of the partners' arms.
        shared_arm_m: Option<f32>,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Body<'a> {
    pub figure: &'a Figure,
    pub posture: Posture,
    /// The height of its seat.
    pub seat_m: Option<f32>,
}

impl<'a> Body<'a> {
    pub fn standing(figure: &'a Figure) -> Body<'a> {
        Body {
            figure,
            posture: Posture::Stand,
            seat_m: None,
        }
    }

    fn state(self) -> ActorState {
        ActorState {
            posture_a: self.posture,
            posture_b: self.posture,
            seat_a_m: self.seat_m,
            seat_b_m: self.seat_m,
            ..ActorState::at_rest()
        }
    }

    pub fn pose(self) -> Pose {
        Pose::solve(self.figure, &self.state())
    }

    /// Where it has the grip of a prop that it carries.
    pub fn carrying_m(self, hand: Hand, half_width_m: f32) -> Vec3 {
        let mut state = self.state();
        state.holds.push(hold(hand, half_width_m, Vec3::ZERO, 0.0));
        Pose::solve(self.figure, &state).grip_m(self.figure, hand, 0.0)
    }

    fn reaches_exactly(self, grasp: &Grasp, point_m: Vec3) -> bool {
        let mut state = self.state();
        match grasp {
            Grasp::Prop { hand, half_width_m } => {
                state.holds.push(hold(*hand, *half_width_m, point_m, 1.0))
            }
            Grasp::Gesture {
                gesture,
                hand,
                shared_arm_m,
            } => state.gestures.push(GestureState {
                hand: *hand,
                target_m: point_m,
                has_target: true,
                shared_arm_m: *shared_arm_m,
                ..GestureState::untargeted(gesture.clone(), 0.5)
            }),
        }
        Pose::solve(self.figure, &state).reach_shortfall_m() <= ARRIVED_M
    }

    /// Whether it reaches a point with some ease.
    pub fn reaches(self, grasp: &Grasp, point_m: Vec3) -> bool {
        self.reaches_exactly(grasp, point_m)
            && self.reaches_exactly(grasp, (point_m / SAFE_SHARE).with_y(point_m.y))
    }

    /// The least and the greatest distance straight ahead at which it reaches a height with some
    /// ease, if it does at all.
    pub fn range_m(self, grasp: &Grasp, height_m: f32) -> Option<[f32; 2]> {
        let distances_m =
            (1..=STEP_COUNT).map(|step| f32::from(step) * STEP_HEIGHTS * self.length_m());
        let is_reached =
            |ahead_m: &f32| self.reaches_exactly(grasp, Vec3::new(0.0, height_m, *ahead_m));
        let nearest_m = distances_m.clone().find(is_reached)?;
        let furthest_m = distances_m.rev().find(is_reached)?;
        // A hand that is near the floor has only a narrow band, and both of its ends matter.
        let margin_m = (furthest_m * (1.0 - SAFE_SHARE)).min((furthest_m - nearest_m) / 4.0);
        let near_margin_m = if nearest_m > STEP_HEIGHTS * self.length_m() {
            margin_m
        } else {
            0.0
        };
        Some([nearest_m + near_margin_m, furthest_m - margin_m])
    }

    /// An animal is longer than it is tall.
    fn length_m(self) -> f32 {
        self.figure.height_m * if self.figure.has_hands() { 1.0 } else { 1.5 }
    }
}

fn hold(hand: Hand, half_width_m: f32, spot_m: Vec3, reach: f32) -> HoldState {
    HoldState {
        prop: String::new(),
        hand,
        carried: true,
        spot_m,
        reach,
        half_width_m,
        grip_height_m: 0.0,
    }
}
