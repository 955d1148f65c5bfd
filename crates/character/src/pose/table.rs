//! Keeps a seated actor's hands, and what they hold, on top of the table and out of it.
//!
//! Points are in character space.

use super::hand_goal::{HandGoal, full_reach_m};
use super::input::Input;
use super::side::Side;
use crate::state::HoldState;
use glam::Vec3;
use reelwright_spec::doc::HandShape;
use reelwright_util::math::{ramp, smoothstep};

/// The middle of a hand that lies on the table is this far above it, in hand lengths.
const PALM_ABOVE_HANDS: f32 = 0.22;
/// Where each hand rests, left first: how far out from the middle in arm lengths, and how far past
/// the table's edge in hand lengths.
const RESTS_OUT: [f32; 2] = [0.2, 0.27];
const RESTS_PAST_EDGE: [f32; 2] = [0.75, 0.5];
/// The way that the fingers of a resting hand point, as `[out, up, forward]`.
const RESTING_FINGERS: Vec3 = Vec3::new(-0.45, 0.0, 0.9);
const RESTING_ELBOW: Vec3 = Vec3::new(1.0, -0.5, -0.3);
/// A hand starts to rise this far before the table's edge.
const RISE_BEFORE_EDGE_M: f32 = 0.14;
/// Hands stay in the lap as the way to the table grows over these shares of the arm's reach, or as
/// the table's top comes within these shares of it below the shoulder.
const TOO_FAR: [f32; 2] = [1.0, 1.1];
const TOO_HIGH: [f32; 2] = [0.1, 0.0];

pub struct TableTop {
    height_m: f32,
    edge_ahead_m: f32,
    weight: f32,
}

impl TableTop {
    pub fn of(input: &Input) -> Option<TableTop> {
        let table = input.state.table?;
        Some(TableTop {
            height_m: table.top_y_m - input.state.position_m.y,
            edge_ahead_m: table.edge_ahead_m,
            weight: table.weight,
        })
    }

    fn palm_height_m(&self, input: &Input) -> f32 {
        self.height_m + input.figure.hand_m * PALM_ABOVE_HANDS
    }

    /// Moves `elsewhere` to where a hand lies on the table, straight ahead of the chest.
    pub fn anchor_m(&self, input: &Input, elsewhere_m: Vec3) -> Vec3 {
        let ahead_m = self.edge_ahead_m + input.figure.hand_m * RESTS_PAST_EDGE[0];
        elsewhere_m.lerp(
            Vec3::new(0.0, self.palm_height_m(input), ahead_m),
            self.weight,
        )
    }

    /// Lays a hand that is at rest on the table, if it can reach that with ease.
    pub fn rest(&self, goal: HandGoal, input: &Input, side: Side, shoulder_m: Vec3) -> HandGoal {
        let figure = input.figure;
        let reach_m = full_reach_m(figure);
        let palm_m = side.outward(Vec3::new(
            RESTS_OUT[side as usize] * reach_m,
            self.palm_height_m(input),
            self.edge_ahead_m + RESTS_PAST_EDGE[side as usize] * figure.hand_m,
        ));
        let near = ramp(
            TOO_FAR[1],
            TOO_FAR[0],
            palm_m.distance(shoulder_m) / reach_m,
        );
        let low = ramp(
            TOO_HIGH[1],
            TOO_HIGH[0],
            (shoulder_m.y - self.height_m) / reach_m,
        );
        let on_table = HandGoal {
            palm_m,
            finger_direction: side.outward(RESTING_FINGERS),
            palm_direction: Vec3::NEG_Y,
            elbow_direction: side.outward(RESTING_ELBOW),
            fingers: figure.rig.body.hands[&HandShape::Flat],
            cheat_weight: 0.0,
            ..goal
        };
        goal.toward(on_table, near * low * self.weight)
    }

    /// Raises a hand that would be in the table, or whose prop would. One that is on the lap, under
    /// the table, comes up too, since the way between the two goes through the top.
    pub fn clear(
        &self,
        mut goal: HandGoal,
        input: &Input,
        carried: Option<&HoldState>,
    ) -> HandGoal {
        let grip_height_m = carried.map_or(0.0, |hold| hold.grip_height_m);
        let lowest_m = self.palm_height_m(input).max(self.height_m + grip_height_m);
        let margin_m = carried.map_or(0.0, |hold| input.figure.hand_m / 2.0 + hold.half_width_m);
        let past_edge_m = goal.palm_m.z + margin_m - self.edge_ahead_m;
        let over = smoothstep(-RISE_BEFORE_EDGE_M, 0.0, past_edge_m) * self.weight;
        goal.palm_m.y += (lowest_m - goal.palm_m.y).max(0.0) * over * (1.0 - goal.contact_weight);
        goal
    }
}
