//! Hands each verb to the steps that do it.

use super::going::opened_to_camera_deg;
use super::planner::Planner;
use crate::actions::order::Order;
use crate::actions::place::Place;
use crate::actions::refusal::Planned;
use reelwright_spec::doc::Posture;
use reelwright_util::math::yaw_deg_of;

const WAIT_SEC: f32 = 1.0;
/// Someone who is seated turns only the head to anything within this angle, and for this long.
const SEATED_TURN_DEG: f32 = 100.0;
const SEATED_TURN_SEC: f32 = 0.5;
const SEATED_LOOK_SEC: f32 = 2.5;

impl Planner<'_> {
    /// `has_next_move` says whether the actor's next action takes it somewhere straight away.
    pub fn perform(&mut self, actor: usize, order: &Order, has_next_move: bool) -> Planned {
        if order.moves_body() && !matches!(order, Order::Enter { .. }) {
            self.require_present(actor)?;
            // This cuts short any turn toward a speaker.
            if self.state.actors[actor].support.is_none() {
                self.face(actor, self.now(), self.facing_deg(actor));
            }
        }
        match *order {
            Order::Wait | Order::Say { .. } => {
                self.spend(WAIT_SEC);
            }
            Order::Go { to } => self.go(actor, to)?,
            Order::Enter { by, to } => self.enter(actor, by, to, has_next_move)?,
            Order::Exit { by, to } => self.exit(actor, by, to)?,
            Order::Sit { on } => self.rest(actor, Posture::Sit, on)?,
            Order::Ride { on } => self.rest(actor, Posture::Sit, Some(Place::Element(on)))?,
            Order::Lie { on } => self.rest(actor, Posture::Lie, on)?,
            Order::Lean { on } => self.lean(actor, on)?,
            Order::Stand => self.stand_up(actor)?,
            Order::Turn { to } => self.turn_to(actor, to)?,
            Order::Take { prop } => {
                self.have_in_hand(actor, Some(prop))?;
            }
            Order::Put { prop, on } => self.put(actor, prop, on)?,
            Order::Drop { prop } => self.drop_prop(actor, prop)?,
            Order::Give { prop, to } => self.give(actor, prop, to)?,
            Order::Throw { prop, to } => self.throw(actor, prop, to)?,
            Order::Open { element } => self.open_or_close(actor, element, true)?,
            Order::Close { element } => self.open_or_close(actor, element, false)?,
            Order::Gesture(ref order) => self.gesture(actor, order)?,
        }
        Ok(())
    }

    fn turn_to(&mut self, actor: usize, to: Place) -> Planned {
        let point_m = self.point_m(actor, to);
        let is_in_view = yaw_deg_of(self.in_character_m(actor, point_m)).abs() < SEATED_TURN_DEG;
        if self.state.actors[actor].posture == Posture::Sit && is_in_view {
            self.glance(actor, self.target(actor, to), self.span(SEATED_LOOK_SEC));
            self.spend(SEATED_TURN_SEC);
            return Ok(());
        }
        self.stand_up(actor)?;
        let bearing_deg = yaw_deg_of(point_m - self.position_m(actor));
        let is_to_actor = matches!(to, Place::Actor(_));
        self.turn(
            actor,
            match to {
                Place::Deg(angle_deg) => angle_deg,
                Place::Actor(_) => opened_to_camera_deg(bearing_deg),
                _ => bearing_deg,
            },
        );
        self.state.actors[actor].keeps_facing = !is_to_actor;
        Ok(())
    }
}
