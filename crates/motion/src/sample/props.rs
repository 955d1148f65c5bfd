//! Where props are on a frame, and how they move the hands that hold them.
//!
//! A *hold* is a range of frames on which an actor carries a prop. A hold's *reach* is a blend
//! weight: 1 with the hand at the place of the pick-up or the put-down, and 0 far from both in
//! time.

use super::sampler::Sampler;
use crate::plan::{Carry, REACH_SEC};
use crate::scene::Placement;
use glam::Vec3;
use reelwright_character::state::HoldState;
use reelwright_character::{ActorState, Pose};
use reelwright_util::math::smoothstep;

/// Keeps the reach of a one-frame hold from taking no time at all.
const SHORTEST_REACH_SEC: f32 = 1e-3;

/// Where a prop is on one frame.
#[derive(Clone, Copy)]
pub enum PropLocation<'a> {
    /// In a hand. [`Sampler::placement_in_hand`] says where that is.
    Held(&'a Carry),
    Resting(Placement),
}

impl<'a> Sampler<'a> {
    pub fn prop_location(&self, prop: usize, frame: u32) -> PropLocation<'a> {
        let carries = &self.plan.carries;
        let own = &self.plan.carries_by_prop[prop];
        let begun = own.partition_point(|&index| carries[index].hold.first_frame <= frame);
        match own[..begun].last().map(|&index| &carries[index]) {
            Some(carry) if frame <= carry.hold.last_frame => PropLocation::Held(carry),
            Some(carry) => PropLocation::Resting(carry.to),
            None => PropLocation::Resting(self.scene.props[prop].start),
        }
    }

    /// Where a carried prop is, given its carrier's state and pose.
    ///
    /// `to_world_m` takes a point of the pose to the world. The caller supplies it, because an
    /// actor drawn as a flat billboard shows a hand at another depth than a 3D figure does.
    pub fn placement_in_hand(
        &self,
        carry: &Carry,
        state: &ActorState,
        pose: &Pose,
        to_world_m: impl Fn(Vec3) -> Vec3,
    ) -> Placement {
        let placed = &self.scene.props[carry.hold.prop];
        let mut holds = state.holds.iter();
        let hold = holds.find(|hold| hold.carried && hold.prop == placed.id);
        let reach = hold.map_or(0.0, |hold| hold.reach);

        let figure = &self.scene.actors[carry.actor].figure;
        let hand_m = to_world_m(pose.grip_m(figure, carry.hold.hand, reach));
        let at_origin = Placement {
            base_m: Vec3::ZERO,
            yaw_deg: carry.yaw_in_hand_deg + state.facing_deg,
        };
        Placement {
            base_m: hand_m - at_origin.to_world_m(placed.prop.grip_m),
            ..at_origin
        }
    }

    /// The holds that move an actor's hands on a frame.
    pub(super) fn hold_states(&self, actor: usize, frame: u32) -> Vec<HoldState> {
        self.plan.cues[actor]
            .carries_near(frame)
            .filter_map(|index| self.hold_state(&self.plan.carries[index], frame))
            .collect()
    }

    fn hold_state(&self, carry: &Carry, frame: u32) -> Option<HoldState> {
        let scene = self.scene;
        let hold = &carry.hold;
        let since_pick_up_sec = scene.seconds_between(hold.first_frame, frame);
        let since_put_down_sec = scene.seconds_between(hold.last_frame, frame);
        let carried = since_pick_up_sec >= 0.0 && since_put_down_sec <= 0.0;

        // In a short hold, the reach back and the reach out again share the time between them.
        let reach_sec = if carried {
            let length_sec = scene.seconds_between(hold.first_frame, hold.last_frame);
            REACH_SEC.min(length_sec / 2.0).max(SHORTEST_REACH_SEC)
        } else {
            REACH_SEC
        };

        // The hand reaches for whichever end of the carry is nearer in time.
        let is_putting_down =
            since_put_down_sec > 0.0 || since_put_down_sec.abs() < since_pick_up_sec.abs();
        let (placement, since_sec) = if is_putting_down {
            (carry.to, since_put_down_sec)
        } else {
            (carry.from, since_pick_up_sec)
        };
        let reach = smoothstep(reach_sec, 0.0, since_sec.abs());

        let placed = &scene.props[hold.prop];
        (carried || reach > 0.0).then(|| HoldState {
            prop: placed.id.clone(),
            hand: hold.hand,
            carried,
            spot_m: placement.to_world_m(placed.prop.grip_m),
            reach,
            half_width_m: placed.prop.half_width_m,
        })
    }
}
