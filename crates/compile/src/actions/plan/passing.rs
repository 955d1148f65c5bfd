//! Passing a prop from one actor to another, and throwing it.

use super::planner::Planner;
use crate::actions::place::Place;
use crate::actions::reach::{Body, Grasp};
use crate::actions::refusal::{Planned, refuse};
use crate::actions::route::{Culprit, Goal};
use crate::actions::state::Holding;
use glam::{Vec3, Vec3Swizzles};
use reelwright_character::Side;
use reelwright_motion::plan::REACH_SEC;
use reelwright_motion::sample::GRAVITY_MPS2;
use reelwright_motion::scene::{Flight, GestureCue, Target};
use reelwright_spec::doc::{Hand, Posture};
use reelwright_util::math::yaw_deg_of;

/// The two look at each other for this long before their hands set off.
const OFFER_SEC: f32 = 0.35;
/// Their hands meet at one of these shares of the way from the lower chest to the higher, and this
/// many arm lengths below the shoulders. The first that both reach is taken.
const HEIGHT_SHARES: [f32; 4] = [0.5, 0.25, 0.0, 0.8];
const BELOW_SHOULDER_ARMS: f32 = 0.35;
/// They are best this share of their two reaches apart, and at least this far beyond touching.
const EASY_SHARE: f32 = 0.62;
const MIN_GAP_M: f32 = 0.25;
/// The metres that an actor will walk to be a metre nearer to that.
const EASE_WORTH: f32 = 5.0;
/// Someone who is seated takes nothing from further round than this.
const SEATED_ARC_DEG: f32 = 80.0;

/// The wind-up of a throw, and how long the arm goes on after it lets go.
const WIND_UP_SEC: f32 = 1.1;
const FOLLOW_THROUGH_SEC: f32 = 0.25;
/// Where a prop leaves the hand, and where one is caught, as `[out, up, forward]` in arm lengths
/// from between the shoulders.
const RELEASE_ARMS: Vec3 = Vec3::new(0.35, 0.25, 0.75);
const CATCH_ARMS: Vec3 = Vec3::new(0.2, -0.15, 0.75);
/// A flight takes this long, and this much more for each metre. One that would hit something is
/// lengthened by each of these factors in turn, which lofts it.
const FLIGHT_SEC: f32 = 0.35;
const FLIGHT_SEC_PER_M: f32 = 0.08;
const LOFTS: [f32; 4] = [1.0, 1.3, 0.7, 1.7];
const FLIGHT_SEGMENTS: u8 = 8;

/// Where two actors' hands can meet.
struct Meeting {
    y_m: f32,
    /// The least and the most that the giver reaches at that height, and the same for the taker.
    ranges_m: [[f32; 2]; 2],
}

impl Meeting {
    fn point_m(&self, giver_m: Vec3, taker_m: Vec3) -> Vec3 {
        let [[givers_least_m, givers_most_m], [takers_least_m, _]] = self.ranges_m;
        let apart_m = giver_m.xz().distance(taker_m.xz());
        // An animal's mouth is a long way ahead of its hips, and cannot come much nearer.
        let from_giver_m = (apart_m * givers_most_m / self.span_m())
            .max(givers_least_m)
            .min(apart_m - takers_least_m);
        giver_m
            .move_towards(taker_m.with_y(giver_m.y), from_giver_m)
            .with_y(self.y_m)
    }

    fn span_m(&self) -> f32 {
        self.ranges_m[0][1] + self.ranges_m[1][1]
    }
}

impl Planner<'_> {
    /// Waits for another actor to finish what it is doing, and gets it up if it is lying down.
    pub fn engage(&mut self, other: usize) -> Planned {
        self.require_present(other)?;
        self.wait_until(self.state.actors[other].free_frame);
        self.face(other, self.now(), self.facing_deg(other));
        let is_ready = match self.state.actors[other].posture {
            Posture::Stand => true,
            Posture::Sit => self.figure(other).has_hands(),
            Posture::Crouch | Posture::Lean | Posture::Lie => false,
        };
        if is_ready {
            Ok(())
        } else {
            self.stand_up(other)
        }
    }

    /// Turns an actor who stands to face a point, in none of the action's time. Returns the frame
    /// on which it has.
    pub fn turn_meanwhile(&mut self, actor: usize, point_m: Vec3) -> u32 {
        let bearing_deg = yaw_deg_of(point_m - self.position_m(actor));
        let is_standing = self.state.actors[actor].posture == Posture::Stand;
        let ((), end_frame) = self.meanwhile(|planner| {
            if is_standing {
                planner.turn(actor, bearing_deg)
            }
        });
        end_frame
    }

    fn is_within_arc(&self, actor: usize, point_m: Vec3) -> bool {
        self.state.actors[actor].posture == Posture::Stand
            || yaw_deg_of(self.in_character_m(actor, point_m)).abs() < SEATED_ARC_DEG
    }

    pub fn give(&mut self, giver: usize, prop: Option<usize>, taker: usize) -> Planned {
        let (prop, holding) = self.have_in_hand(giver, prop)?;
        self.engage(taker)?;
        let other_side = if holding.hand == Hand::Right {
            Hand::Left
        } else {
            Hand::Right
        };
        let hand = self.free_hand(taker, Some(prop), None, other_side)?;
        let grasps = [self.grasp(prop, holding.hand), self.grasp(prop, hand)];
        let grip_m = match self.meet([giver, taker], &grasps) {
            // Someone who cannot be reached on a seat gets up.
            Err(_) if self.state.actors[taker].posture == Posture::Sit => {
                self.stand_up(taker)?;
                self.meet([giver, taker], &grasps)?
            }
            met => met?,
        };

        let offer = self.spend(OFFER_SEC);
        let last_frame = self.spend(REACH_SEC).end;
        let base_m = grip_m
            - self
                .as_released(prop, &holding, Vec3::ZERO)
                .to_world_m(self.scene.props[prop].grip_m);
        self.end_hold(prop, &holding, last_frame, base_m, None)?;
        self.begin_hold(taker, prop, hand, last_frame + 1);
        let end_frame = self.spend(REACH_SEC).end;
        self.glance(giver, Target::Actor(taker), offer.start..end_frame);
        self.glance(taker, Target::Actor(giver), offer.start..offer.end);
        self.glance(taker, Target::PointM(grip_m), offer.end..end_frame);
        self.state.actors[taker].free_frame = end_frame;
        self.step_back(giver, taker);
        Ok(())
    }

    fn meetings(&self, pair: [usize; 2], grasps: &[Grasp; 2]) -> impl Iterator<Item = Meeting> {
        let bodies = pair.map(|actor| self.body(actor));
        let floor_y_m = self.feet_m(pair[1]).y;
        let chest_m = |body: Body| match body.figure.has_hands() {
            true => body.pose().shoulder_height_m() - body.figure.arm_m * BELOW_SHOULDER_ARMS,
            false => body.carrying_m(Hand::Right, 0.0).y,
        };
        let [one_m, other_m] = bodies.map(chest_m);
        HEIGHT_SHARES.into_iter().filter_map(move |share| {
            let height_m = one_m.min(other_m) + (one_m - other_m).abs() * share;
            let [giver_m, taker_m] =
                [0, 1].map(|side| bodies[side].range_m(&grasps[side], height_m));
            Some(Meeting {
                y_m: floor_y_m + height_m,
                ranges_m: [giver_m?, taker_m?],
            })
        })
    }

    /// Whether the hands can meet, with the giver's hips over `giver_m`.
    fn can_meet(&self, taker: usize, meeting: &Meeting, giver_m: Vec3) -> bool {
        let taker_m = self.position_m(taker);
        let under_hands_m = |hips_m: Vec3| hips_m.with_y(meeting.y_m - MIN_GAP_M / 4.0);
        (meeting.ranges_m[0][0] + meeting.ranges_m[1][0]..=meeting.span_m())
            .contains(&giver_m.distance(taker_m))
            && self.is_within_arc(taker, giver_m)
            && self
                .wall_between(under_hands_m(giver_m), under_hands_m(taker_m))
                .is_none()
    }

    /// Brings the giver to the taker, turns the two to each other, and returns where their hands
    /// meet.
    fn meet(&mut self, [giver, taker]: [usize; 2], grasps: &[Grasp; 2]) -> Planned<Vec3> {
        let taker_m = self.position_m(taker);
        let giver_m = self.position_m(giver);
        let is_seated =
            self.state.actors[giver].posture == Posture::Sit && self.is_within_arc(giver, taker_m);
        let from_seat = is_seated
            .then(|| {
                self.meetings([giver, taker], grasps)
                    .find(|meeting| self.can_meet(taker, meeting, giver_m))
            })
            .flatten();
        let meeting = match from_seat {
            Some(meeting) => meeting,
            None => self.walk_to_meet([giver, taker], grasps)?,
        };
        let turned_frame = self.turn_meanwhile(taker, self.position_m(giver));
        self.catch_up(turned_frame);
        Ok(meeting.point_m(self.position_m(giver), taker_m))
    }

    fn walk_to_meet(
        &mut self,
        [giver, taker]: [usize; 2],
        grasps: &[Grasp; 2],
    ) -> Planned<Meeting> {
        self.stand_up(giver)?;
        let taker_m = self.position_m(taker);
        let space = self.space(giver);
        let least_m = self.scene.radius_m(giver) + self.scene.radius_m(taker) + MIN_GAP_M;
        let mut found = refuse(
            "the two cannot reach the same height",
            "`put` it down for the other to `take`",
        );
        for meeting in self.meetings([giver, taker], grasps) {
            let best_m = (meeting.span_m() * EASY_SHARE).max(least_m);
            let penalty_m = |stop_m: Vec3| {
                let distance_m = stop_m.distance(taker_m);
                let penalty_m = || {
                    (distance_m - best_m).abs() * EASE_WORTH + self.partner_penalty_m(taker, stop_m)
                };
                (distance_m >= least_m.min(meeting.span_m() * EASY_SHARE)
                    && self.can_meet(taker, &meeting, stop_m))
                .then(penalty_m)
            };
            let goal = Goal::Near {
                centre_m: taker_m.xz(),
                within_m: meeting.span_m(),
                penalty_m: &penalty_m,
            };
            found = self
                .route(&space, self.feet_m(giver), &goal)
                .map(|route_m| (route_m, meeting));
            if found.is_ok() {
                break;
            }
        }
        let (route_m, meeting) = found?;
        self.walk(
            giver,
            &route_m,
            Some(yaw_deg_of(taker_m - route_m[route_m.len() - 1])),
        );
        Ok(meeting)
    }

    pub fn throw(&mut self, actor: usize, prop: Option<usize>, to: Place) -> Planned {
        if !self.figure(actor).has_hands() {
            return refuse("it has no hands", "use `drop` or `give`");
        }
        let (prop, holding) = self.have_in_hand(actor, prop)?;
        let catcher = match to {
            Place::Actor(catcher) => Some(catcher),
            _ => None,
        };
        if let Some(catcher) = catcher {
            self.engage(catcher)?;
        }
        let aim_m = self.point_m(actor, to);
        if self.state.actors[actor].posture != Posture::Sit || !self.is_within_arc(actor, aim_m) {
            self.stand_up(actor)?;
        }
        let turned_frame = self.turn_meanwhile(actor, aim_m);
        let catch = catcher
            .map(|catcher| self.ready_to_catch(catcher, prop, actor))
            .transpose()?;
        self.catch_up(turned_frame);

        let to_grip_m = self
            .as_released(prop, &holding, Vec3::ZERO)
            .to_world_m(self.scene.props[prop].grip_m);
        let from_m = self.by_shoulder_m(actor, holding.hand, RELEASE_ARMS) - to_grip_m;
        let to_m = match catch {
            Some((_, grip_m)) => grip_m - to_grip_m,
            None => self.spots_for(prop, Some(to), aim_m)?[0],
        };
        let flight_sec = self.clear_flight_sec(
            from_m + to_grip_m,
            to_m + Vec3::Y * self.scene.props[prop].top_m.y,
        )?;
        let landing_frame = self.wind_up_and_release(prop, &holding, [from_m, to_m], flight_sec)?;

        if let Some((catcher, (hand, _))) = catcher.zip(catch) {
            self.glance(catcher, Target::Actor(actor), turned_frame..landing_frame);
            self.begin_hold(catcher, prop, hand, landing_frame);
            self.state.actors[catcher].free_frame = self.spend(REACH_SEC).end;
        }
        Ok(())
    }

    /// A point at `[out, up, forward]` in arm lengths from between an actor's shoulders.
    fn by_shoulder_m(&self, actor: usize, hand: Hand, offset: Vec3) -> Vec3 {
        let offset = if hand == Hand::Both {
            offset.with_x(0.0)
        } else {
            Side::leading(hand).outward(offset)
        };
        self.in_world_m(
            actor,
            self.body(actor).pose().between_shoulders_m() + offset * self.figure(actor).arm_m,
        )
    }

    /// Turns the catcher, and returns the hand that it catches with and where that will be.
    fn ready_to_catch(
        &mut self,
        catcher: usize,
        prop: usize,
        thrower: usize,
    ) -> Planned<(Hand, Vec3)> {
        let hand = self.free_hand(catcher, Some(prop), None, Hand::Right)?;
        let thrower_m = self.position_m(thrower);
        if !self.is_within_arc(catcher, thrower_m) {
            self.stand_up(catcher)?;
        }
        self.turn_meanwhile(catcher, thrower_m);
        let grip_m = match self.figure(catcher).has_hands() {
            true => self.by_shoulder_m(catcher, hand, CATCH_ARMS),
            false => self.in_world_m(
                catcher,
                self.body(catcher)
                    .carrying_m(hand, self.scene.props[prop].half_width_m),
            ),
        };
        Ok((hand, grip_m))
    }

    /// How long a flight between two points takes, if it is to hit nothing.
    fn clear_flight_sec(&self, from_m: Vec3, to_m: Vec3) -> Planned<f32> {
        let natural_sec = FLIGHT_SEC + from_m.distance(to_m) * FLIGHT_SEC_PER_M;
        let obstacle_in = |length_sec: f32| {
            let at_m = |segment: u8| {
                let share = f32::from(segment) / f32::from(FLIGHT_SEGMENTS);
                from_m.lerp(to_m, share)
                    + Vec3::Y * GRAVITY_MPS2 / 2.0 * length_sec * length_sec * share * (1.0 - share)
            };
            (0..FLIGHT_SEGMENTS)
                .find_map(|segment| self.wall_between(at_m(segment), at_m(segment + 1)))
        };
        let clear_sec = LOFTS
            .map(|loft| natural_sec * loft)
            .into_iter()
            .find(|&length_sec| obstacle_in(length_sec).is_none());
        match (clear_sec, obstacle_in(natural_sec)) {
            (None, Some(index)) => refuse(
                format!("`{}` is in the way", self.name_of(Culprit::Element(index))),
                "`go` to where the way is clear first",
            ),
            _ => Ok(clear_sec.unwrap_or(natural_sec)),
        }
    }

    /// Returns the frame on which the prop arrives.
    fn wind_up_and_release(
        &mut self,
        prop: usize,
        holding: &Holding,
        [from_m, to_m]: [Vec3; 2],
        flight_sec: f32,
    ) -> Planned<u32> {
        let wind_up = self.spend(WIND_UP_SEC);
        let frames = wind_up.start..self.span(FOLLOW_THROUGH_SEC).end;
        let cue = GestureCue {
            origin: self.manner.origin.clone(),
            gesture: self.scene.gestures.throw.clone(),
            frames,
            hand: Some(holding.hand),
            intensity: 1.0,
            target: None,
        };
        self.keys.of(holding.actor).gestures.push(cue);

        // Gravity keeps its own time, whatever the action's pace.
        let length_frames = self.scene.frames_in(flight_sec).max(1);
        self.end_hold(
            prop,
            holding,
            wind_up.end,
            to_m,
            Some(Flight {
                from_m,
                length_frames,
                is_thrown: true,
            }),
        )?;
        let landing_frame = wind_up.end + length_frames;
        self.glance(
            holding.actor,
            Target::PointM(to_m),
            wind_up.start..landing_frame,
        );
        self.wait_until(landing_frame);
        Ok(landing_frame)
    }
}
