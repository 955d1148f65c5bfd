//! Gestures as actions. One that touches something, or is for two, brings the actor to it first.

use super::planner::Planner;
use crate::actions::order::GestureOrder;
use crate::actions::place::Place;
use crate::actions::reach::{Body, Grasp};
use crate::actions::refusal::{Planned, refuse};
use crate::actions::route::{Block, Culprit, Goal};
use glam::{Vec3, Vec3Swizzles};
use reelwright_motion::scene::{GestureCue, Target};
use reelwright_spec::doc::Hand;
use reelwright_util::math::{lerp, yaw_deg_of};

/// Partners stand apart by this share of the most that their reach allows, and make do with the
/// second. They stand no further apart than the third, in mean arm lengths.
const PARTNER_SHARES: [f32; 2] = [0.72, 1.0];
const PARTNER_ARMS: f32 = 1.7;
/// They stand at least this share of their two radii apart.
const CLOSEST_SHARE: f32 = 0.95;
/// The metres that an actor will walk to be a metre nearer to the right distance.
const DISTANCE_WORTH: f32 = 12.0;
/// A hand touches a taller actor no more than this many arm lengths above its own shoulder.
const HIGHEST_TOUCH_ARMS: f32 = 0.2;
/// It stops this far short of furniture.
const TOUCH_GAP_M: f32 = 0.04;

impl Planner<'_> {
    pub fn gesture(&mut self, actor: usize, order: &GestureOrder) -> Planned {
        let mut hand = self.manner.hand;
        if order.prop.is_some() || order.gesture.uses_prop {
            hand = Some(self.have_in_hand(actor, order.prop)?.1.hand);
        }
        let mut target = order.target.map(|place| self.target(actor, place));
        match order.target {
            Some(Place::Actor(partner)) if order.gesture.is_paired() => {
                return self.gesture_for_two(actor, partner, order);
            }
            Some(place) if order.gesture.makes_contact() => {
                let free = self
                    .free_hand(actor, None, hand, Hand::Right)
                    .unwrap_or(Hand::Right);
                hand = hand.or(Some(free));
                let grasp = Grasp::Gesture {
                    gesture: order.gesture.clone(),
                    hand: hand.unwrap_or(free),
                    shared_arm_m: None,
                };
                let point_m = self.touching_point_m(actor, place)?;
                self.approach(actor, &grasp, point_m)?;
                target = Some(Target::PointM(point_m));
            }
            _ => {}
        }
        let frames = self.spend(order.gesture.duration_sec);
        let cue = GestureCue {
            origin: self.manner.origin.clone(),
            gesture: order.gesture.clone(),
            frames,
            hand,
            intensity: self.manner.intensity,
            target,
        };
        self.keys.of(actor).gestures.push(cue);
        Ok(())
    }

    /// Where a hand touches something: an actor on the shoulder, and furniture on its near side.
    fn touching_point_m(&mut self, actor: usize, place: Place) -> Planned<Vec3> {
        let here_m = self.position_m(actor);
        let figure = self.figure(actor);
        let shoulder_y_m = here_m.y + Body::standing(figure).pose().shoulder_height_m();
        let highest_m = shoulder_y_m + HIGHEST_TOUCH_ARMS * figure.arm_m;
        Ok(match place {
            Place::Actor(other) => {
                self.require_present(other)?;
                self.wait_until(self.state.actors[other].free_frame);
                let pose = self.body(other).pose();
                let point_m = if self.figure(other).has_hands() {
                    pose.between_shoulders_m()
                } else {
                    pose.character_from_head().transform_point3(Vec3::Y / 2.0)
                };
                let point_m = self.in_world_m(other, point_m);
                let near_side_m = (here_m - point_m).with_y(0.0).normalize_or_zero()
                    * self.scene.radius_m(other)
                    / 2.0;
                (point_m + near_side_m).with_y(point_m.y.min(highest_m))
            }
            Place::Element(index) => {
                let placed = self.element(index);
                let nearest_m = Block::of_element(&placed, index).nearest_m(here_m.xz());
                let y_m =
                    shoulder_y_m.clamp(placed.bounds.min_m.y as f32, placed.bounds.max_m.y as f32);
                nearest_m
                    .move_towards(here_m.xz(), TOUCH_GAP_M)
                    .extend(y_m)
                    .xzy()
            }
            place => self.point_m(actor, place),
        })
    }

    fn gesture_for_two(&mut self, actor: usize, partner: usize, order: &GestureOrder) -> Planned {
        let pair = [actor, partner];
        if let Some(&animal) = pair.iter().find(|&&each| !self.figure(each).has_hands()) {
            return refuse(
                format!("`{}` has no hands", self.scene.actor_id(animal)),
                "use a gesture that touches, such as `pat`",
            );
        }
        self.engage(partner)?;
        self.stand_up(partner)?;
        self.stand_up(actor)?;
        let gestures = [&order.gesture, &order.partners_gesture];
        let [best_m, furthest_m] = self.partner_distances_m(pair, order)?;

        let partner_m = self.position_m(partner);
        let mut space = self.space(actor);
        space
            .blocks
            .retain(|block| block.culprit != Culprit::Actor(partner));
        let closest_m = (space.radius_m + self.scene.radius_m(partner)) * CLOSEST_SHARE;
        space.blocks.push(Block::capsule(
            [partner_m; 2],
            closest_m.min(furthest_m * PARTNER_SHARES[0]) - space.radius_m,
            space.height_m,
            Culprit::Actor(partner),
        ));
        let penalty_m = |stop_m: Vec3| {
            Some(
                (stop_m.distance(partner_m) - best_m).abs() * DISTANCE_WORTH
                    + self.partner_penalty_m(partner, stop_m),
            )
        };
        let route_m = self.route(
            &space,
            self.feet_m(actor),
            &Goal::Near {
                centre_m: partner_m.xz(),
                within_m: furthest_m,
                penalty_m: &penalty_m,
            },
        )?;
        self.walk(
            actor,
            &route_m,
            Some(yaw_deg_of(partner_m - route_m[route_m.len() - 1])),
        );
        let turned_frame = self.turn_meanwhile(partner, self.position_m(actor));
        self.catch_up(turned_frame);

        let frames = self.spend(order.gesture.duration_sec);
        for (side, gesture) in gestures.into_iter().enumerate() {
            let cue = GestureCue {
                origin: self.manner.origin.clone(),
                gesture: gesture.clone(),
                frames: frames.clone(),
                hand: self.manner.hand,
                intensity: self.manner.intensity,
                target: Some(Target::Actor(pair[1 - side])),
            };
            self.keys.of(pair[side]).gestures.push(cue);
        }
        let state = &mut self.state.actors[partner];
        state.free_frame = frames.end;
        state.joined = Some((actor, frames));
        self.step_back(actor, partner);
        Ok(())
    }

    /// How far apart two partners are best, and can be at most.
    fn partner_distances_m(&self, pair: [usize; 2], order: &GestureOrder) -> Planned<[f32; 2]> {
        let bodies = pair.map(|actor| Body::standing(self.figure(actor)));
        let share = bodies[0].figure.meeting_share(bodies[1].figure);
        let arm_m = lerp(bodies[0].figure.arm_m, bodies[1].figure.arm_m, share);
        let shoulders_m = bodies
            .each_ref()
            .map(|body| body.pose().shoulder_height_m());
        let height_m = lerp(shoulders_m[0], shoulders_m[1], share);
        let mean_arm_m = bodies[0].figure.arm_m.midpoint(bodies[1].figure.arm_m);
        let mut furthest_m = f32::MAX;
        let parts = [
            (&order.gesture, share),
            (&order.partners_gesture, 1.0 - share),
        ];
        for (body, (gesture, share)) in bodies.into_iter().zip(parts) {
            let grasp = Grasp::Gesture {
                gesture: gesture.clone(),
                hand: Hand::Right,
                shared_arm_m: Some(arm_m),
            };
            let Some([_, reach_m]) = body.range_m(&grasp, height_m) else {
                return refuse(
                    "the two are too different in height",
                    "choose another gesture",
                );
            };
            furthest_m = furthest_m.min(reach_m / share);
        }
        Ok([
            (furthest_m * PARTNER_SHARES[0]).min(mean_arm_m * PARTNER_ARMS),
            furthest_m * PARTNER_SHARES[1],
        ])
    }
}
