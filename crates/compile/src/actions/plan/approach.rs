//! Brings an actor within reach of a point: it stays where it is if it can, and otherwise gets up,
//! walks and turns.

use super::going::Trip;
use super::planner::Planner;
use crate::actions::reach::{Body, Grasp};
use crate::actions::refusal::{Planned, refuse};
use crate::actions::route::{Culprit, Goal};
use glam::{Vec3, Vec3Swizzles};
use reelwright_spec::doc::Posture;
use reelwright_util::math::yaw_deg_of;
use std::cell::RefCell;
use std::collections::BTreeMap;

/// Someone who is seated reaches no further round than this.
const SEATED_ARC_DEG: f32 = 95.0;
/// A hand is best this many arm lengths ahead, and has too little room at less than the second.
const EASY_REACH_ARMS: f32 = 0.85;
const CRAMPED_REACH_ARMS: f32 = 0.5;
/// The metres that an actor will walk to be a metre nearer to that, and to face the camera.
const EASE_WORTH: f32 = 5.0;
const FRONT_WORTH_M: f32 = 1.2;
/// The line from the shoulder to a point must be clear to within this of the point.
const NEAR_ENOUGH_M: f32 = 0.12;
/// An actor who would fall short, as a child does at a table, may close in by this much more, to
/// this share of its usual clearance. It will walk this far to avoid that.
const CLOSING_IN_M: f32 = 0.16;
const CLOSED_IN_SHARE: f32 = 0.65;
const CLOSING_IN_WORTH_M: f32 = 3.0;
/// The search for a place to stand goes this many of the actor's heights from the point.
const WITHIN_HEIGHTS: f32 = 1.2;

impl Planner<'_> {
    /// Whether an actor who sits or lies can reach a point from there.
    pub fn reaches_seated(&self, actor: usize, grasp: &Grasp, point_m: Vec3) -> bool {
        let local_m = self.in_character_m(actor, point_m);
        self.state.actors[actor].posture == Posture::Sit
            && yaw_deg_of(local_m).abs() < SEATED_ARC_DEG
            && self.body(actor).reaches(grasp, local_m)
    }

    pub fn approach(&mut self, actor: usize, grasp: &Grasp, point_m: Vec3) -> Planned {
        if self.reaches_seated(actor, grasp, point_m) {
            return Ok(());
        }
        self.stand_up(actor)?;
        let trip = self.trip_to_reach(actor, self.feet_m(actor), grasp, point_m, &|_| true)?;
        self.walk(actor, &trip.route_m, trip.end_deg);
        Ok(())
    }

    /// A trip that ends facing a point and within reach of it, at a place that `is_allowed`.
    pub fn trip_to_reach(
        &self,
        actor: usize,
        from_m: Vec3,
        grasp: &Grasp,
        point_m: Vec3,
        is_allowed: &dyn Fn(Vec3) -> bool,
    ) -> Planned<Trip> {
        let figure = self.figure(actor);
        let body = Body::standing(figure);
        let shoulder_m = Vec3::Y * body.pose().shoulder_height_m();
        let space = self.space(actor);

        // By the point's height above the floor, in centimetres.
        let ranges_m = RefCell::new(BTreeMap::new());
        let range_from_m = |stop_m: Vec3| {
            let height_m = point_m.y - stop_m.y;
            *ranges_m
                .borrow_mut()
                .entry((height_m * 100.0).round() as i32)
                .or_insert_with(|| body.range_m(grasp, height_m))
        };
        let wall = RefCell::new(None);
        let penalty_m = |stop_m: Vec3| {
            let offset_m = point_m - stop_m;
            let [nearest_m, furthest_m] = range_from_m(stop_m)?;
            let (direction, distance_m) = offset_m.xz().normalize_and_length();
            let (least_m, best_m) = if figure.has_hands() {
                (
                    nearest_m.max((figure.arm_m * CRAMPED_REACH_ARMS).min(furthest_m / 2.0)),
                    furthest_m.min(nearest_m.max(figure.arm_m * EASY_REACH_ARMS)),
                )
            } else {
                (nearest_m, nearest_m.midpoint(furthest_m))
            };
            let short_m = distance_m - furthest_m;
            let can_close_in = || {
                short_m <= CLOSING_IN_M
                    && space.clearance_m(stop_m.move_towards(point_m.with_y(stop_m.y), short_m))
                        >= space.radius_m * CLOSED_IN_SHARE
            };
            if distance_m < least_m || short_m > 0.0 && !can_close_in() || !is_allowed(stop_m) {
                return None;
            }
            let from_m = stop_m + shoulder_m;
            if let Some(index) = self.wall_between(
                from_m.with_y(from_m.y.max(point_m.y)),
                point_m.move_towards(from_m.with_y(from_m.y.max(point_m.y)), NEAR_ENOUGH_M),
            ) {
                wall.replace(Some(index));
                return None;
            }
            Some(
                f32::from(short_m > 0.0) * CLOSING_IN_WORTH_M
                    + (distance_m - best_m).abs() * EASE_WORTH
                    + (-direction.y).max(0.0) * FRONT_WORTH_M
                    + self.staging_penalty_m(actor, &space, stop_m) / 2.0,
            )
        };
        let goal = Goal::Near {
            centre_m: point_m.xz(),
            within_m: figure.height_m * WITHIN_HEIGHTS,
            penalty_m: &penalty_m,
        };
        let mut route_m = self.route(&space, from_m, &goal).or_else(|refusal| {
            let ranges_m = ranges_m.borrow();
            if !ranges_m.is_empty() && ranges_m.values().all(Option::is_none) {
                return refuse(
                    format!("it is out of reach, {:.2} m up", point_m.y),
                    "put it at a height that this actor can reach",
                );
            }
            let under = space
                .nearest(point_m.with_y(from_m.y))
                .filter(|(distance_m, _)| *distance_m == 0.0);
            let under = under
                .map(|(_, culprit)| culprit)
                .filter(|culprit| matches!(culprit, Culprit::Element(_)))
                .map(|culprit| self.name_of(culprit));
            match (
                wall.take()
                    .map(|index| self.name_of(Culprit::Element(index))),
                under,
            ) {
                (Some(name), _) if Some(name) != under => refuse(
                    format!("`{name}` is in the way"),
                    "`open` that first, or move one of them",
                ),
                (_, Some(name)) => refuse(
                    format!("it is too far in on `{name}` to reach"),
                    "put it nearer the edge, or `open` what it is in",
                ),
                _ => Err(refusal),
            }
        })?;
        let stop_m = route_m[route_m.len() - 1];
        let furthest_m = range_from_m(stop_m).map_or(f32::MAX, |[_, furthest_m]| furthest_m);
        let short_m = stop_m.xz().distance(point_m.xz()) - furthest_m;
        if short_m > 0.0 {
            route_m.push(stop_m.move_towards(point_m.with_y(stop_m.y), short_m));
        }
        let end_deg = Some(yaw_deg_of(point_m - stop_m));
        Ok(Trip { route_m, end_deg })
    }
}
