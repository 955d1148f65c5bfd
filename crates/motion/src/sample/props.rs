//! Where props are on a frame, and how they move the hands that hold them.
//!
//! A *hold* is a range of frames on which an actor carries a prop. A hold's *reach* is a blend
//! weight: 1 with the hand at the place of the pick-up or the put-down, and 0 far from both in
//! time.

use super::sampler::Sampler;
use crate::plan::{Carry, REACH_SEC};
use crate::scene::Hold;
use crate::scene::Placement;
use glam::Quat;
use glam::Vec3;
use reelwright_character::state::HoldState;
use reelwright_character::{ActorState, Pose};
use reelwright_util::math::lerp_deg;
use reelwright_util::math::smoothstep;

/// Keeps the reach of a one-frame hold from taking no time at all.
const SHORTEST_REACH_SEC: f32 = 1e-3;
/// How long the arm takes over the swing that throws a prop.
const THROW_SEC: f32 = 0.2;
pub const GRAVITY_MPS2: f32 = 9.8;

/// Where a prop is on one frame.
#[derive(Clone, Copy)]
pub enum PropLocation<'a> {
    /// In a hand. [`Sampler::placement_in_hand`] says where that is.
    Held(&'a Carry),
    /// Standing somewhere, or in the air.
    Resting(Placement),
}

impl<'a> Sampler<'a> {
    pub fn prop_location(&self, prop: usize, frame: u32) -> PropLocation<'a> {
        let carries = &self.plan.carries;
        let own = &self.plan.carries_by_prop[prop];
        let begun = own.partition_point(|&index| carries[index].hold.first_frame <= frame);
        match own[..begun].last().map(|&index| &carries[index]) {
            Some(carry) if frame <= carry.hold.last_frame => PropLocation::Held(carry),
            Some(carry) => PropLocation::Resting(self.after_release(carry, frame)),
            None => PropLocation::Resting(self.scene.props[prop].start),
        }
    }

    /// A prop that is dropped or thrown follows a parabola.
    fn after_release(&self, carry: &Carry, frame: u32) -> Placement {
        let since_frames = frame - carry.hold.last_frame;
        let Some(flight) = carry
            .hold
            .flight
            .filter(|flight| since_frames < flight.length_frames)
        else {
            return carry.to;
        };
        let elapsed_sec = self.scene.seconds_in(since_frames);
        let length_sec = self.scene.seconds_in(flight.length_frames);
        let on_line_m = flight
            .from_m
            .lerp(carry.to.base_m, elapsed_sec / length_sec);
        let above_line_m = GRAVITY_MPS2 / 2.0 * elapsed_sec * (length_sec - elapsed_sec);
        Placement {
            base_m: on_line_m + Vec3::Y * above_line_m,
            ..carry.to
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
            tilt: tilt_in_hand(carry, state, pose),
        };
        let at_origin = self.turned_to_spot(at_origin, carry, state.anim_frame, reach);
        Placement {
            base_m: hand_m - at_origin.to_world_m(placed.prop.grip_m),
            ..at_origin
        }
    }

    /// As `reach` rises, turns a carried prop to how it stands where it is picked up or put down.
    fn turned_to_spot(
        &self,
        carried: Placement,
        carry: &Carry,
        frame: u32,
        reach: f32,
    ) -> Placement {
        if reach == 0.0 {
            return carried;
        }
        let spot = if is_putting_down(&carry.hold, frame) {
            carry.to
        } else {
            carry.from
        };
        Placement {
            yaw_deg: lerp_deg(carried.yaw_deg, spot.yaw_deg, reach),
            tilt: carried.tilt.lerp(Quat::IDENTITY, reach),
            ..carried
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

        let is_thrown = hold.flight.is_some_and(|flight| flight.is_thrown);
        let (placement, reach) = if is_putting_down(hold, frame) {
            let reach_sec = if is_thrown && carried {
                reach_sec.min(THROW_SEC)
            } else {
                reach_sec
            };
            (
                carry.released(),
                smoothstep(reach_sec, 0.0, since_put_down_sec.abs()),
            )
        } else {
            let reach = smoothstep(reach_sec, 0.0, since_pick_up_sec.abs());
            (carry.from, reach * f32::from(hold.is_picked_up))
        };
        let placed = &scene.props[hold.prop];
        (carried || reach > 0.0).then(|| HoldState {
            prop: placed.id.clone(),
            hand: hold.hand,
            carried,
            spot_m: placement.to_world_m(placed.prop.grip_m),
            reach,
            half_width_m: placed.prop.half_width_m,
            grip_height_m: placed.prop.grip_m.y,
        })
    }
}

/// The hand reaches for whichever end of a hold is nearer in time.
fn is_putting_down(hold: &Hold, frame: u32) -> bool {
    frame > hold.last_frame || frame.abs_diff(hold.last_frame) < frame.abs_diff(hold.first_frame)
}

/// The rotation in the world that tips a carried prop from upright.
fn tilt_in_hand(carry: &Carry, state: &ActorState, pose: &Pose) -> Quat {
    let tilt = pose.prop_turn(carry.hold.hand) * carry.tilt_in_hand;
    if tilt == Quat::IDENTITY {
        return tilt;
    }
    let facing = Quat::from_rotation_y(state.facing_deg.to_radians());
    facing * tilt * facing.inverse()
}
