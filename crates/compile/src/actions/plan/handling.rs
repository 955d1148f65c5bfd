//! Taking a prop, putting it down and dropping it.

use super::planner::Planner;
use crate::actions::place::Place;
use crate::actions::reach::Grasp;
use crate::actions::refusal::{Planned, refuse};
use crate::actions::state::{Holding, Whereabouts};
use glam::Vec3;
use reelwright_character::Side;
use reelwright_motion::plan::REACH_SEC;
use reelwright_motion::sample::GRAVITY_MPS2;
use reelwright_motion::scene::{Flight, Hold, Placement, Target};
use reelwright_spec::doc::{Hand, Posture};
use reelwright_util::math::yaw_deg_of;

/// The eyes are on a prop this long before the hand sets off for it.
pub(super) const LOOK_FIRST_SEC: f32 = 0.3;
/// A seated actor likes a prop to be this many arm lengths out to the side, and ahead.
const SEATED_SPOT_ARMS: Vec3 = Vec3::new(0.55, 0.0, 1.0);
/// It keeps a prop further out than this, or further ahead, if it can, since its hands rest there.
const RESTING_HANDS_ARMS: Vec3 = Vec3::new(0.42, 0.0, 1.0);
/// A prop is dropped from this many arm lengths further out than it is carried, and from at least
/// this high above what it lands on.
const DROP_AHEAD_ARMS: f32 = 0.2;
const MIN_FALL_M: f32 = 0.08;

impl Planner<'_> {
    pub fn grasp(&self, prop: usize, hand: Hand) -> Grasp {
        Grasp::Prop {
            hand,
            half_width_m: self.scene.props[prop].half_width_m,
        }
    }

    /// The hand with which an actor can take a prop: the one `asked` for, or else any that is free.
    pub fn free_hand(
        &self,
        actor: usize,
        prop: Option<usize>,
        asked: Option<Hand>,
        preferred: Hand,
    ) -> Planned<Hand> {
        let has_hands = self.figure(actor).has_hands();
        let in_use = |hand: Hand| {
            self.state.held_by(actor).find(|(_, holding)| {
                !has_hands
                    || Side::BOTH
                        .into_iter()
                        .any(|side| side.is_in(hand) && side.is_in(holding.hand))
            })
        };
        let props_own = prop.and_then(|prop| self.scene.props[prop].hand);
        let choices = match asked.or(props_own.filter(|hand| *hand == Hand::Both)) {
            Some(hand) => vec![hand],
            None => vec![props_own.unwrap_or(preferred), Hand::Right, Hand::Left],
        };
        if let Some(&hand) = choices.iter().find(|&&hand| in_use(hand).is_none()) {
            return Ok(hand);
        }
        let held: Vec<_> = self
            .state
            .held_by(actor)
            .map(|(prop, _)| format!("`{}`", self.scene.prop_id(prop)))
            .collect();
        let lack = if has_hands {
            "no free hand"
        } else {
            "its mouth full"
        };
        refuse(
            format!(
                "`{}` has {lack}, since it holds {}",
                self.scene.actor_id(actor),
                held.join(" and ")
            ),
            "`put` something down first",
        )
    }

    /// Has an actor hold a prop, or else the one that it took last. It takes the prop if need be.
    pub fn have_in_hand(&mut self, actor: usize, prop: Option<usize>) -> Planned<(usize, Holding)> {
        let asked = self.manner.hand;
        let held = self
            .state
            .held_by(actor)
            .filter(|(_, holding)| asked.is_none_or(|hand| hand == holding.hand));
        let latest = held
            .max_by_key(|(_, holding)| holding.first_frame)
            .map(|(prop, _)| prop);
        let Some(prop) = prop.or(latest) else {
            return refuse("it holds nothing", "name a `prop`");
        };
        match self.state.props[prop].clone() {
            Whereabouts::Held(holding) if holding.actor == actor => Ok((prop, holding)),
            Whereabouts::Held(holding) => refuse(
                format!(
                    "`{}` is held by `{}`",
                    self.scene.prop_id(prop),
                    self.scene.actor_id(holding.actor)
                ),
                "have that actor `give` it, or `put` it down first",
            ),
            Whereabouts::Resting {
                placement,
                since_frame,
            } => Ok((prop, self.pick_up(actor, prop, placement, since_frame)?)),
        }
    }

    fn pick_up(
        &mut self,
        actor: usize,
        prop: usize,
        placement: Placement,
        since_frame: u32,
    ) -> Planned<Holding> {
        let grip_m = placement.to_world_m(self.scene.props[prop].grip_m);
        let is_seated = self.state.actors[actor].posture == Posture::Sit;
        let is_to_the_left = is_seated && yaw_deg_of(self.in_character_m(actor, grip_m)) > 15.0;
        let hand = self.free_hand(
            actor,
            Some(prop),
            self.manner.hand,
            if is_to_the_left {
                Hand::Left
            } else {
                Hand::Right
            },
        )?;
        self.approach(actor, &self.grasp(prop, hand), grip_m)?;
        self.wait_until(since_frame);

        let look_frames = self.spend(LOOK_FIRST_SEC);
        let first_frame = self.spend(REACH_SEC).end;
        self.glance(
            actor,
            Target::PointM(grip_m),
            look_frames.start..first_frame + look_frames.len() as u32 / 2,
        );
        self.spend(REACH_SEC);
        Ok(self.begin_hold(actor, prop, hand, first_frame))
    }

    pub fn begin_hold(
        &mut self,
        actor: usize,
        prop: usize,
        hand: Hand,
        first_frame: u32,
    ) -> Holding {
        let yaw_deg = match &self.state.props[prop] {
            Whereabouts::Resting { placement, .. } => placement.yaw_deg,
            Whereabouts::Held(_) => 0.0,
        };
        let holding = Holding {
            actor,
            hand,
            first_frame,
            is_picked_up: true,
            yaw_offset_deg: yaw_deg - self.facing_deg(actor),
            origin: Some(self.manner.origin.clone()),
        };
        self.state.props[prop] = Whereabouts::Held(holding.clone());
        holding
    }

    /// How a prop will stand at a point, if its holder lets go of it there, facing as it now does.
    pub fn as_released(&self, prop: usize, holding: &Holding, base_m: Vec3) -> Placement {
        let carry_deg = self.scene.props[prop].carry_deg_in(holding.hand);
        let yaw_in_hand_deg = carry_deg.map_or(holding.yaw_offset_deg, |angles_deg| angles_deg.y);
        Placement::upright(base_m, yaw_in_hand_deg + self.facing_deg(holding.actor))
    }

    /// The hand lets go of a prop after `last_frame`.
    pub fn end_hold(
        &mut self,
        prop: usize,
        holding: &Holding,
        last_frame: u32,
        base_m: Vec3,
        flight: Option<Flight>,
    ) -> Planned {
        let Some(mut hold) = holding.until(prop, last_frame) else {
            return refuse(
                format!(
                    "`{}` is held by an entry in `holds`",
                    self.scene.prop_id(prop)
                ),
                "use `take` in place of that",
            );
        };
        hold.origin.allow.extend(&self.manner.origin.allow);
        let hold = Hold {
            release_to: Some(Target::PointM(base_m)),
            flight,
            ..hold
        };
        self.keys.of(holding.actor).holds.push(hold);
        let since_frame = last_frame + flight.map_or(1, |flight| flight.length_frames);
        self.state.props[prop] = Whereabouts::Resting {
            placement: self.as_released(prop, holding, base_m),
            since_frame,
        };
        Ok(())
    }

    pub fn put(&mut self, actor: usize, prop: Option<usize>, on: Option<Place>) -> Planned {
        let (prop, holding) = self.have_in_hand(actor, prop)?;
        let grasp = self.grasp(prop, holding.hand);
        let side = Side::leading(holding.hand);
        let handy_m = self.in_world_m(
            actor,
            side.outward(SEATED_SPOT_ARMS) * self.figure(actor).arm_m,
        );
        let spots_m = match on {
            Some(Place::Floor) => vec![self.free_floor_m(actor)],
            _ => self.spots_for(prop, on, handy_m)?,
        };
        let up_to_grip_m = Vec3::Y * self.scene.props[prop].grip_m.y;

        let is_under_hands = |spot_m: &&Vec3| {
            let margin_m = self.scene.props[prop].half_width_m;
            let local =
                (self.in_character_m(actor, **spot_m).abs() - margin_m) / self.figure(actor).arm_m;
            local.x < RESTING_HANDS_ARMS.x && local.z < RESTING_HANDS_ARMS.z
        };
        let in_reach_m = spots_m
            .iter()
            .filter(|&&spot_m| self.reaches_seated(actor, &grasp, spot_m + up_to_grip_m))
            .min_by_key(is_under_hands);
        let spot_m = match in_reach_m {
            Some(&spot_m) => spot_m,
            None => self.go_to_any(actor, &grasp, &spots_m, up_to_grip_m)?,
        };
        let look_frames = self.spend(LOOK_FIRST_SEC / 2.0);
        let last_frame = self.spend(REACH_SEC).end;
        self.glance(actor, Target::PointM(spot_m), look_frames.start..last_frame);
        self.spend(REACH_SEC);
        self.end_hold(prop, &holding, last_frame, spot_m, None)
    }

    /// Walks within reach of the first spot that can be reached, and returns it.
    fn go_to_any(
        &mut self,
        actor: usize,
        grasp: &Grasp,
        spots_m: &[Vec3],
        up_to_grip_m: Vec3,
    ) -> Planned<Vec3> {
        self.stand_up(actor)?;
        let trip_to = |spot_m: Vec3| {
            Ok((
                spot_m,
                self.trip_to_reach(
                    actor,
                    self.feet_m(actor),
                    grasp,
                    spot_m + up_to_grip_m,
                    &|_| true,
                )?,
            ))
        };
        let found: Planned<_> = trip_to(spots_m[0]);
        let (spot_m, trip) = found.or_else(|refusal| {
            spots_m[1..]
                .iter()
                .find_map(|&spot_m| trip_to(spot_m).ok())
                .ok_or(refusal)
        })?;
        self.walk(actor, &trip.route_m, trip.end_deg);
        Ok(spot_m)
    }

    pub fn drop_prop(&mut self, actor: usize, prop: Option<usize>) -> Planned {
        let (prop, holding) = self.have_in_hand(actor, prop)?;
        let built = &self.scene.props[prop];
        let figure = self.figure(actor);
        let ahead_m = Vec3::Z * figure.arm_m * DROP_AHEAD_ARMS * f32::from(figure.has_hands());
        let grip_m = self.in_world_m(
            actor,
            self.body(actor)
                .carrying_m(holding.hand, built.half_width_m)
                + ahead_m,
        );
        let base_m = grip_m
            - self
                .as_released(prop, &holding, Vec3::ZERO)
                .to_world_m(built.grip_m);

        // A seated actor's hand may have been raised over a table.
        let shoulder_y_m = self.position_m(actor).y + self.body(actor).pose().shoulder_height_m();
        let to_m = self.surface_under_m(base_m.with_y(shoulder_y_m.max(base_m.y)));
        let from_m = base_m.with_y(base_m.y.max(to_m.y + MIN_FALL_M));
        let fall_sec = (2.0 * (from_m.y - to_m.y) / GRAVITY_MPS2).sqrt();

        let last_frame = self.spend(REACH_SEC / 2.0).end;
        let length_frames = self.scene.frames_in(fall_sec).max(1);
        self.end_hold(
            prop,
            &holding,
            last_frame,
            to_m,
            Some(Flight {
                from_m,
                length_frames,
                is_thrown: false,
            }),
        )?;
        let after = self.spend(fall_sec + LOOK_FIRST_SEC);
        self.glance(actor, Target::PointM(to_m), after);
        Ok(())
    }
}
