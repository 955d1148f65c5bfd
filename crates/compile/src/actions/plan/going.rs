//! Chooses where an actor stops when it goes to a mark, to another actor or to a piece of the set.
//!
//! Sets are seen from +Z. *Upstage* is away from there, and *downstage* toward it.

use super::planner::Planner;
use crate::actions::place::Place;
use crate::actions::refusal::{Planned, refuse};
use crate::actions::route::{Block, Culprit, Goal, Space};
use crate::actions::state::Whereabouts;
use glam::{Vec3, Vec3Swizzles};
use reelwright_spec::doc::Posture;
use reelwright_stage::HeightField;
use reelwright_util::math::{heading, wrap_deg, yaw_deg_of};

/// People talk from this far apart, as a share of their mean height, within these limits.
const TALKING_HEIGHTS: f32 = 0.78;
const TALKING_LIMITS_M: [f32; 2] = [0.95, 1.5];
/// They make do with anything between these shares of that.
const TALKING_SHARES: [f32; 2] = [0.75, 2.2];
/// The metres that an actor will walk to be a metre nearer to the right distance, and a metre less
/// upstage or downstage of its partner.
const DISTANCE_WORTH: f32 = 5.0;
const DEPTH_WORTH: f32 = 2.5;
/// The same, to get in front of a partner who is seated, and out of line with anyone else.
const IN_FRONT_WORTH_M: f32 = 3.0;
const UNMASKED_WORTH_M: f32 = 4.0;
/// Someone hides another if they are less than this far apart across the picture.
const MASKING_WIDTH_M: f32 = 0.75;
/// The same as those worths, for room to move.
const ROOM_WORTH_M: f32 = 1.5;
/// How far from furniture an actor stops, and how far from a mark that someone else is on.
const BESIDE_M: [f32; 2] = [0.45, 1.2];
const OFF_MARK_M: f32 = 1.5;
/// The shortest and the longest step back.
const STEP_BACK_M: [f32; 2] = [0.15, 0.42];
/// A body is turned toward the camera by this share of the angle, up to a limit.
const OPENING_SHARE: f32 = 0.33;
const MAX_OPENING_DEG: f32 = 35.0;

/// The facing of someone who attends to what lies at a bearing, and stays open to the camera.
pub fn opened_to_camera_deg(bearing_deg: f32) -> f32 {
    let bearing_deg = wrap_deg(bearing_deg);
    bearing_deg - (bearing_deg * OPENING_SHARE).clamp(-MAX_OPENING_DEG, MAX_OPENING_DEG)
}

/// A route, and the way to face at its end.
pub struct Trip {
    pub route_m: Vec<Vec3>,
    pub end_deg: Option<f32>,
}

impl Trip {
    pub fn end_m(&self) -> Vec3 {
        self.route_m[self.route_m.len() - 1]
    }

    /// A route that ends attending to a point.
    fn facing(route_m: Vec<Vec3>, point_m: Vec3) -> Trip {
        let bearing_deg = yaw_deg_of(point_m - route_m[route_m.len() - 1]);
        Trip {
            route_m,
            end_deg: Some(opened_to_camera_deg(bearing_deg)),
        }
    }
}

impl Planner<'_> {
    pub fn go(&mut self, actor: usize, to: Place) -> Planned {
        self.stand_up(actor)?;
        let trip = self.trip(actor, self.feet_m(actor), to)?;
        self.walk(actor, &trip.route_m, trip.end_deg);
        match to {
            Place::Actor(other) => self.attend(other, actor),
            Place::Mark(mark) => {
                self.state.actors[actor].keeps_facing = self.scene.venue.set.description.marks[mark]
                    .facing_deg
                    .is_some_and(|angle_deg| wrap_deg(angle_deg).abs() < 90.0)
            }
            _ => {}
        }
        Ok(())
    }

    pub fn trip(&self, actor: usize, from_m: Vec3, to: Place) -> Planned<Trip> {
        let space = self.space(actor);
        match to {
            Place::Actor(other) => self.trip_to_actor(actor, &space, from_m, other),
            Place::Element(index) => self.trip_beside(
                actor,
                &space,
                from_m,
                Block::of_element(&self.element(index), index),
            ),
            Place::Prop(prop) => match &self.state.props[prop] {
                Whereabouts::Held(holding) if holding.actor == actor => Ok(Trip {
                    route_m: vec![from_m],
                    end_deg: None,
                }),
                Whereabouts::Held(holding) => {
                    self.trip_to_actor(actor, &space, from_m, holding.actor)
                }
                Whereabouts::Resting { placement, .. } => self.trip_beside(
                    actor,
                    &space,
                    from_m,
                    Block::capsule([placement.base_m; 2], 0.0, 0.0, Culprit::Prop(prop)),
                ),
            },
            Place::Mark(_) | Place::PointM(_) | Place::Floor | Place::Camera | Place::Deg(_) => {
                let route_m =
                    self.route_to_point(actor, &space, from_m, self.point_m(actor, to))?;
                let marked_deg = match to {
                    Place::Mark(mark) => self.scene.venue.set.description.marks[mark].facing_deg,
                    _ => None,
                };
                let end_m = route_m[route_m.len() - 1];
                let company_deg = || {
                    self.nearest_other(actor, end_m).map_or(0.0, |other| {
                        opened_to_camera_deg(yaw_deg_of(self.position_m(other) - end_m))
                    })
                };
                let end_deg = marked_deg.or_else(|| matches!(to, Place::Mark(_)).then(company_deg));
                Ok(Trip { route_m, end_deg })
            }
        }
    }

    pub fn nearest_other(&self, actor: usize, point_m: Vec3) -> Option<usize> {
        let distance_m = |other: usize| self.position_m(other).distance(point_m);
        self.others(actor)
            .min_by(|&one, &other| distance_m(one).total_cmp(&distance_m(other)))
    }

    /// If someone is on the point already, the route ends beside them.
    pub fn route_to_point(
        &self,
        actor: usize,
        space: &Space,
        from_m: Vec3,
        point_m: Vec3,
    ) -> Planned<Vec<Vec3>> {
        let floor_m = space.floor_m(point_m);
        match space.nearest(floor_m) {
            Some((distance_m, culprit @ Culprit::Element(_)))
                if distance_m < space.radius_m / 2.0 =>
            {
                refuse(
                    format!("`{}` stands there", self.name_of(culprit)),
                    "choose a place that is clear of it",
                )
            }
            Some((distance_m, Culprit::Actor(_) | Culprit::Prop(_)))
                if distance_m < space.radius_m =>
            {
                let penalty_m = |stop_m: Vec3| {
                    Some(
                        stop_m.distance(floor_m) * DISTANCE_WORTH
                            + self.staging_penalty_m(actor, space, stop_m),
                    )
                };
                self.route(
                    space,
                    from_m,
                    &Goal::Near {
                        centre_m: floor_m.xz(),
                        within_m: OFF_MARK_M,
                        penalty_m: &penalty_m,
                    },
                )
            }
            _ => self.route(space, from_m, &Goal::At(floor_m)),
        }
    }

    /// Goes to a good place to stand near a point, which may itself be inside something.
    pub fn go_near(&mut self, actor: usize, point_m: Vec3) -> Planned {
        let space = self.space(actor);
        let penalty_m = |stop_m: Vec3| {
            Some(
                stop_m.distance(point_m) * DISTANCE_WORTH
                    + self.staging_penalty_m(actor, &space, stop_m),
            )
        };
        let route_m = self.route(
            &space,
            self.feet_m(actor),
            &Goal::Near {
                centre_m: point_m.xz(),
                within_m: 2.0 * OFF_MARK_M,
                penalty_m: &penalty_m,
            },
        )?;
        self.walk(actor, &route_m, Some(0.0));
        Ok(())
    }

    pub fn talking_distance_m(&self, actor: usize, other: usize) -> f32 {
        let mean_height_m = self
            .figure(actor)
            .height_m
            .midpoint(self.figure(other).height_m);
        (mean_height_m * TALKING_HEIGHTS).clamp(TALKING_LIMITS_M[0], TALKING_LIMITS_M[1])
    }

    /// Takes a step back toward talking distance, if the actor stands and there is room behind it.
    pub fn step_back(&mut self, actor: usize, from: usize) {
        let feet_m = self.feet_m(actor);
        let (away, distance_m) = (feet_m - self.position_m(from))
            .with_y(0.0)
            .normalize_and_length();
        let step_m = (self.talking_distance_m(actor, from) - distance_m).min(STEP_BACK_M[1]);
        let space = self.space(actor);
        let to_m = feet_m + away * step_m;
        let has_room =
            space.floor_m(to_m).y == feet_m.y && space.is_free(to_m) && space.is_in_room(to_m);
        if self.state.actors[actor].posture == Posture::Stand
            && step_m >= STEP_BACK_M[0]
            && has_room
        {
            self.walk(
                actor,
                &[feet_m, to_m],
                Some(opened_to_camera_deg(yaw_deg_of(-away))),
            );
        }
    }

    fn trip_to_actor(
        &self,
        actor: usize,
        space: &Space,
        from_m: Vec3,
        other: usize,
    ) -> Planned<Trip> {
        self.require_present(other)?;
        let other_m = self.position_m(other);
        let wanted_m = self.talking_distance_m(actor, other);
        let penalty_m = |stop_m: Vec3| {
            let distance_m = stop_m.distance(other_m);
            let is_near_enough = distance_m >= wanted_m * TALKING_SHARES[0];
            let penalty_m = || {
                (distance_m - wanted_m).abs() * DISTANCE_WORTH
                    + self.partner_penalty_m(other, stop_m)
                    + self.staging_penalty_m(actor, space, stop_m)
            };
            is_near_enough.then(penalty_m)
        };
        let goal = Goal::Near {
            centre_m: other_m.xz(),
            within_m: wanted_m * TALKING_SHARES[1],
            penalty_m: &penalty_m,
        };
        Ok(Trip::facing(self.route(space, from_m, &goal)?, other_m))
    }

    fn trip_beside(
        &self,
        actor: usize,
        space: &Space,
        from_m: Vec3,
        thing: Block,
    ) -> Planned<Trip> {
        let penalty_m = |stop_m: Vec3| {
            let distance_m = thing.distance_m(stop_m.xz());
            let penalty_m = || {
                (distance_m - BESIDE_M[0]).abs() * DISTANCE_WORTH
                    + self.staging_penalty_m(actor, space, stop_m)
            };
            (distance_m <= BESIDE_M[1]).then(penalty_m)
        };
        let goal = Goal::Near {
            centre_m: thing.centre_m(),
            within_m: thing.reach_m() + BESIDE_M[1],
            penalty_m: &penalty_m,
        };
        let route_m = self.route(space, from_m, &goal)?;
        Ok(Trip::facing(route_m, thing.centre_m().extend(0.0).xzy()))
    }

    /// Two who have to do with each other stand side by side in the picture, and one who is seated
    /// is approached from the front.
    pub fn partner_penalty_m(&self, partner: usize, stop_m: Vec3) -> f32 {
        let offset_m = stop_m - self.position_m(partner);
        let ahead = offset_m
            .normalize_or_zero()
            .dot(heading(self.facing_deg(partner), 0.0));
        let is_seated = self.state.actors[partner].support.is_some();
        offset_m.z.abs() * DEPTH_WORTH
            + (0.3 - ahead).max(0.0) * IN_FRONT_WORTH_M * f32::from(is_seated)
    }

    /// The penalty for stopping in a cramped place, or in line with someone as the camera sees
    /// them.
    pub fn staging_penalty_m(&self, actor: usize, space: &Space, stop_m: Vec3) -> f32 {
        let masking =
            |other: usize| 1.0 - (self.position_m(other).x - stop_m.x).abs() / MASKING_WIDTH_M;
        let cramping = 1.0 - space.grid_clearance_m(stop_m) / HeightField::FAR_M;
        self.others(actor).map(masking).fold(0.0, f32::max) * UNMASKED_WORTH_M
            + cramping * ROOM_WORTH_M
    }

    /// Has an actor who is at leisure turn to another. It takes none of the action's time, and the
    /// actor's next action may cut it short.
    pub fn attend(&mut self, actor: usize, other: usize) {
        let state = &self.state.actors[actor];
        let written = &self.scene.written.actors[actor];
        let is_at_leisure = state.posture == Posture::Stand
            && state.free_frame <= self.now()
            && !state.keeps_facing;
        let is_keyed = written.facing_deg.is_some()
            || matches!(
                written.position_m,
                Some(reelwright_spec::track::Track::Keys(_))
            );
        if is_at_leisure && !is_keyed && written.acting > 0.0 {
            let bearing_deg = yaw_deg_of(self.position_m(other) - self.position_m(actor));
            self.meanwhile(|planner| planner.turn(actor, opened_to_camera_deg(bearing_deg)));
        }
    }
}
