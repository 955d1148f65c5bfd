//! Sitting, lying, riding and leaning, and getting up again.

use super::planner::Planner;
use super::seats::{Access, SeatPlace};
use crate::actions::order::Place;
use crate::actions::refusal::{Planned, Refusal, refuse};
use crate::actions::route::{Block, Culprit, Goal, Space};
use crate::actions::state::Support;
use crate::facing::Facing;
use glam::{Vec3, Vec3Swizzles};
use reelwright_motion::keys::BlendKey;
use reelwright_motion::scene::{PostureCue, Target};
use reelwright_spec::doc::{Posture, Role};
use reelwright_util::math::{heading, wrap_deg, yaw_deg_of};
use std::ops::Range;

const SIT_SEC: f32 = 0.6;
const SWIVEL_SEC: f32 = 0.5;
const LIE_SEC: f32 = 0.9;
const LEAN_SEC: f32 = 0.4;
/// The pause after the body has come to rest, or the feet have.
const SETTLE_SEC: f32 = 0.25;
/// A place is taken if someone's hips are within this of it.
const TAKEN_WITHIN_M: f32 = 0.45;
/// The metres that an actor will walk for a seat that faces the camera, and to be a metre nearer to
/// the others.
const FACING_CAMERA_WORTH_M: f32 = 2.0;
const COMPANY_WORTH: f32 = 1.5;
/// The same, for a seat that does not have its back to them.
const FACING_COMPANY_WORTH_M: f32 = 8.0;
/// No more routes to seats than this are tried.
const MAX_ATTEMPTS: usize = 12;
/// The hips of someone who leans are about this much further from the thing than the body needs.
const LEANING_GAP_M: [f32; 2] = [0.0, 0.14];
/// Something to lean on reaches this share of the actor's leg, and is this wide.
const LEANABLE_LEGS: f32 = 0.9;
const LEANABLE_WIDTH_M: f64 = 0.5;

impl Planner<'_> {
    pub fn take_posture(
        &mut self,
        actor: usize,
        posture: Posture,
        support: Option<Support>,
        frames: &Range<u32>,
    ) {
        let (seat, place_m) = match support {
            Some(Support::Element { index, place_m }) => {
                (Some(Target::Element(index)), Some(place_m))
            }
            Some(Support::Floor) if self.figure(actor).has_hands() => {
                (Some(Target::PointM(self.feet_m(actor))), None)
            }
            Some(Support::Floor) | None => (None, None),
        };
        let to = PostureCue {
            posture,
            seat,
            place_m,
        };
        self.keys.of(actor).posture.push(BlendKey {
            frame: frames.start,
            blend_frames: frames.len() as u32,
            to,
        });
        self.state.actors[actor].posture = posture;
        self.state.actors[actor].support = support;
    }

    fn change_posture(
        &mut self,
        actor: usize,
        posture: Posture,
        support: Option<Support>,
        sec: f32,
    ) -> Range<u32> {
        let frames = self.spend(sec);
        self.take_posture(actor, posture, support, &frames);
        frames
    }

    /// Gets an actor on to its feet, if it is not on them.
    pub fn stand_up(&mut self, actor: usize) -> Planned {
        self.push_chair_back(actor);
        let state = &self.state.actors[actor];
        match (state.posture, state.support) {
            (Posture::Stand, None) => return Ok(()),
            (posture, Some(Support::Element { index, place_m })) => {
                self.move_to_edge(actor, posture, &self.present_place(actor, index, place_m))?
            }
            (Posture::Lie, support) if self.figure(actor).has_hands() => {
                self.change_posture(actor, Posture::Sit, support, SIT_SEC);
            }
            _ => {}
        }
        let sec = if self.state.actors[actor].support.is_some() {
            SIT_SEC
        } else {
            LEAN_SEC
        };
        self.change_posture(actor, Posture::Stand, None, sec);
        Ok(())
    }

    /// Brings a resting actor to sit at the edge, with its feet where it can stand.
    fn move_to_edge(&mut self, actor: usize, posture: Posture, place: &SeatPlace) -> Planned {
        let space = self.space(actor);
        let mut accesses = self.accesses(actor, &space, place, posture);
        let feet_m = self.feet_m(actor);
        accesses.sort_by_key(|access| access.standing_m.distance(feet_m) > TAKEN_WITHIN_M / 2.0);
        let Some(access) = accesses.first() else {
            let seat = self.name_of(Culprit::Element(place.index));
            return refuse(
                format!("there is no room to get off `{seat}`"),
                "leave clear floor in front of it or beside it, and `open` any door that is in the way",
            );
        };
        let support = |place_m| {
            Some(Support::Element {
                index: place.index,
                place_m,
            })
        };

        if access.standing_m.distance(feet_m) > f32::EPSILON {
            // The hips are fixed to their place first, so that they do not follow the feet.
            let frames = self.spend(0.0);
            self.take_posture(actor, posture, support(place.place_m), &frames);
            self.jump(actor, access.standing_m, frames.end);
        }
        if posture == Posture::Lie && self.figure(actor).has_hands()
            || self.needs_swivel(access, self.facing_deg(actor))
        {
            let frames = self.change_posture(
                actor,
                Posture::Sit,
                support(access.edge_m),
                if posture == Posture::Lie {
                    LIE_SEC
                } else {
                    SWIVEL_SEC
                },
            );
            self.turn_over(actor, access.outward_deg, &frames);
        }
        self.face(actor, self.now(), self.facing_deg(actor));
        Ok(())
    }

    fn needs_swivel(&self, access: &Access, facing_deg: f32) -> bool {
        wrap_deg(access.outward_deg - facing_deg).abs() > 45.0
    }

    /// `posture` is `Sit` or `Lie`.
    pub fn rest(&mut self, actor: usize, posture: Posture, on: Option<Place>) -> Planned {
        let parts = match on {
            Some(Place::Element(index)) => vec![index],
            None if self.figure(actor).has_hands() => self.furniture_for(posture),
            _ => Vec::new(),
        };
        let state = &self.state.actors[actor];
        let venue = &self.scene.venue;
        let is_there = match state.support {
            Some(Support::Element { index, .. }) => {
                on.is_none()
                    || parts
                        .iter()
                        .any(|&whole| venue.set.family(whole).contains(&index))
            }
            Some(Support::Floor) => on.is_none(),
            None => false,
        };
        if is_there && state.posture == posture {
            return Ok(());
        }
        if parts.is_empty() {
            return self.rest_on_floor(actor, posture, on);
        }

        self.stand_up(actor)?;
        let space = self.space(actor);
        let (place, access, route_m) = self.way_to_seat(actor, &space, posture, &parts)?;
        self.sit_down(actor, posture, &place, &access, &route_m);
        Ok(())
    }

    fn furniture_for(&self, posture: Posture) -> Vec<usize> {
        self.scene.venue.with_role(if posture == Posture::Lie {
            Role::Bed
        } else {
            Role::Seat
        })
    }

    fn rest_on_floor(&mut self, actor: usize, posture: Posture, on: Option<Place>) -> Planned {
        if let Some(place) = on {
            self.go(actor, place)?;
        } else if self.state.actors[actor]
            .support
            .is_some_and(|support| !matches!(support, Support::Floor))
        {
            self.stand_up(actor)?;
        }
        if posture == Posture::Lie && self.figure(actor).has_hands() {
            self.make_room_to_lie(actor)?;
            if self.state.actors[actor].posture != Posture::Sit {
                self.change_posture(actor, Posture::Sit, Some(Support::Floor), LIE_SEC);
            }
        }
        self.change_posture(
            actor,
            posture,
            Some(Support::Floor),
            if self.figure(actor).has_hands() {
                LIE_SEC
            } else {
                SIT_SEC
            },
        );
        self.spend(SETTLE_SEC);
        Ok(())
    }

    /// Takes an actor to where it can lie at full length, across the picture.
    fn make_room_to_lie(&mut self, actor: usize) -> Planned {
        let figure = self.figure(actor);
        let space = self.space(actor);
        let facing_deg = 90_f32.copysign(self.facing_deg(actor));
        let feet_m = self.feet_m(actor);
        let along_m = [
            figure.leg_m - figure.height_m,
            (figure.leg_m - figure.height_m) / 2.0,
            figure.leg_m / 2.0,
            figure.leg_m,
        ];
        let penalty_m = |stop_m: Vec3| {
            let has_room = along_m.iter().all(|along_m| {
                space.grid_clearance_m(stop_m + heading(facing_deg, 0.0) * along_m)
                    >= space.radius_m
            });
            has_room.then_some(0.0)
        };
        let route_m = self.route(
            &space,
            feet_m,
            &Goal::Near {
                centre_m: feet_m.xz(),
                within_m: 2.0 * figure.height_m,
                penalty_m: &penalty_m,
            },
        )?;
        if route_m.len() > 1 {
            self.stand_up(actor)?;
        }
        self.walk(actor, &route_m, Some(facing_deg));
        Ok(())
    }

    /// The places on some furniture that nobody has taken, the best first.
    pub fn free_places(
        &self,
        actor: usize,
        space: &Space,
        posture: Posture,
        furniture: &[usize],
        from_m: Vec3,
    ) -> Planned<Vec<SeatPlace>> {
        let set = &self.scene.venue.set;
        let mut places = Vec::new();
        for &whole in furniture {
            if posture == Posture::Lie {
                places.extend(
                    self.lying_places(actor, &set.parts_for(whole, &[Role::Bed, Role::Seat])),
                );
            } else {
                let parts = set
                    .parts_for(whole, &[Role::Seat, Role::Bed, Role::Top])
                    .into_iter();
                places.extend(parts.flat_map(|part| self.sitting_places(actor, space, part)));
            }
        }

        let mut taken = None;
        places.retain(|place| {
            let occupant = self.occupant_of(actor, place, posture);
            taken = taken.or(occupant.map(|occupant| (occupant, place.index)));
            occupant.is_none()
        });
        if let Some((occupant, index)) = taken.filter(|_| places.is_empty()) {
            let seat = self.name_of(Culprit::Element(index));
            return refuse(
                format!("`{seat}` is taken by `{}`", self.scene.actor_id(occupant)),
                "choose another place, or have that actor `stand` and `go` first",
            );
        }

        let cost_m = |place: &SeatPlace| {
            let point_m = self.place_in_world_m(place);
            let company_m = self
                .nearest_other(actor, point_m)
                .map_or(self.scene.venue.centre_m, |other| self.position_m(other));
            let forward = heading(self.world_deg(place.index, place.facing_deg), 0.0);
            let turned_away = 1.0 - forward.z;
            let back_turned =
                (-forward.dot((company_m - point_m).with_y(0.0).normalize_or_zero())).max(0.0);
            point_m.distance(from_m)
                + point_m.distance(company_m) * COMPANY_WORTH
                + back_turned * FACING_COMPANY_WORTH_M
                + turned_away * FACING_CAMERA_WORTH_M
        };
        let mut ranked: Vec<_> = places
            .into_iter()
            .map(|place| (cost_m(&place), place))
            .collect();
        ranked.sort_by(|(one_m, _), (other_m, _)| one_m.total_cmp(other_m));
        Ok(ranked.into_iter().map(|(_, place)| place).collect())
    }

    fn place_in_world_m(&self, place: &SeatPlace) -> Vec3 {
        self.element(place.index)
            .world_from_element
            .transform_point3(place.place_m)
    }

    /// Someone who lies on a sofa takes all of it.
    fn occupant_of(&self, actor: usize, place: &SeatPlace, posture: Posture) -> Option<usize> {
        let venue = &self.scene.venue;
        let point_m = self.place_in_world_m(place);
        self.others(actor).find(|&other| {
            let state = &self.state.actors[other];
            let Some(Support::Element { index, .. }) = state.support else {
                return false;
            };
            let either_lies = posture == Posture::Lie || state.posture == Posture::Lie;
            let share_a_bed =
                posture == state.posture && venue.element(index).role == Some(Role::Bed);
            either_lies && !share_a_bed && venue.whole_of(index) == venue.whole_of(place.index)
                || self.position_m(other).xz().distance(point_m.xz()) < TAKEN_WITHIN_M
        })
    }

    fn way_to_seat(
        &self,
        actor: usize,
        space: &Space,
        posture: Posture,
        furniture: &[usize],
    ) -> Planned<(SeatPlace, Access, Vec<Vec3>)> {
        let from_m = self.feet_m(actor);
        let places = self.free_places(actor, space, posture, furniture, from_m)?;
        let ways = places.iter().flat_map(|place| {
            self.accesses(actor, space, place, posture)
                .into_iter()
                .take(2)
                .map(move |access| (place, access))
        });
        let mut first_refusal = None;
        for (place, access) in ways.take(MAX_ATTEMPTS) {
            match self.route(space, from_m, &Goal::At(access.standing_m)) {
                Ok(route_m) => return Ok((*place, access, route_m)),
                Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
            }
        }
        Err(first_refusal.unwrap_or_else(|| self.no_room_at(space, &places[0])))
    }

    pub fn no_room_at(&self, space: &Space, place: &SeatPlace) -> Refusal {
        let forward = heading(self.world_deg(place.index, place.facing_deg), 0.0);
        let front_m = (self.place_in_world_m(place) + forward * TAKEN_WITHIN_M).with_y(0.0);
        let seat = self.name_of(Culprit::Element(place.index));
        let obstacle = space
            .nearest(front_m)
            .map(|(_, culprit)| self.name_of(culprit))
            .filter(|name| *name != seat);
        Refusal {
            reason: match obstacle {
                Some(name) => format!("`{name}` leaves no room to get on to `{seat}`"),
                None => format!("`{seat}` is too high, or has no floor beside it"),
            },
            help: "leave clear floor in front of it or beside it, and `open` any door that is in the way",
        }
    }

    fn sit_down(
        &mut self,
        actor: usize,
        posture: Posture,
        place: &SeatPlace,
        access: &Access,
        route_m: &[Vec3],
    ) {
        let support = |place_m| {
            Some(Support::Element {
                index: place.index,
                place_m,
            })
        };
        let facing_deg = self.world_deg(place.index, place.facing_deg);
        if !self.figure(actor).has_hands() {
            // An animal hops up head first, and turns round as it lands.
            self.walk(actor, route_m, Some(access.outward_deg + 180.0));
            let frames = self.change_posture(actor, posture, support(place.place_m), SIT_SEC);
            self.turn_over(actor, facing_deg, &frames);
        } else {
            self.walk(actor, route_m, Some(access.outward_deg));
            self.spend(SETTLE_SEC);
            let must_swivel = posture == Posture::Lie || self.needs_swivel(access, facing_deg);
            self.change_posture(
                actor,
                Posture::Sit,
                support(if must_swivel {
                    access.edge_m
                } else {
                    place.place_m
                }),
                SIT_SEC,
            );
            if must_swivel {
                let frames = self.change_posture(
                    actor,
                    posture,
                    support(place.place_m),
                    if posture == Posture::Lie {
                        LIE_SEC
                    } else {
                        SWIVEL_SEC
                    },
                );
                self.turn_over(actor, facing_deg, &frames);
            }
        }
        self.pull_chair_in(actor);
        self.follow_seat(actor, place, self.now());
        self.spend(SETTLE_SEC);
    }

    /// From a frame on, an actor turns as a seat that moves does.
    fn follow_seat(&mut self, actor: usize, place: &SeatPlace, frame: u32) {
        if self.scene.is_moving(place.index) {
            self.keys
                .of(actor)
                .facing
                .insert(frame, Facing::Riding(place.index, place.facing_deg));
        }
    }

    /// Has an actor open the scene on a seat or a bed.
    pub fn start_resting(
        &mut self,
        actor: usize,
        posture: Posture,
        furniture: &[usize],
    ) -> Planned {
        let space = self.space(actor);
        let places =
            self.free_places(actor, &space, posture, furniture, self.scene.venue.centre_m)?;
        let with_access = places.iter().find_map(|place| {
            Some((
                place,
                self.accesses(actor, &space, place, posture)
                    .first()?
                    .standing_m,
            ))
        });
        // A seat that is shut in, as in a car, can still be sat on from the start.
        let (place, feet_m) =
            with_access.unwrap_or((&places[0], self.place_in_world_m(&places[0]).with_y(0.0)));
        self.jump(actor, feet_m, 0);
        self.face(actor, 0, self.world_deg(place.index, place.facing_deg));
        self.follow_seat(actor, place, 0);
        self.take_posture(
            actor,
            posture,
            Some(Support::Element {
                index: place.index,
                place_m: place.place_m,
            }),
            &(0..0),
        );
        self.start_pulled_in(actor);
        Ok(())
    }

    pub fn lean(&mut self, actor: usize, on: Option<usize>) -> Planned {
        self.stand_up(actor)?;
        let feet_m = self.feet_m(actor);
        let space = self.space(actor);
        let Some(index) = on.or_else(|| self.nearest_to_lean_on(actor)) else {
            return refuse("there is nothing to lean on", "name an element in `on`");
        };
        let thing = Block::of_element(&self.element(index), index);
        let away_deg = |stop_m: Vec3| {
            yaw_deg_of(
                (stop_m.xz() - thing.nearest_m(stop_m.xz()))
                    .extend(0.0)
                    .xzy(),
            )
        };
        let penalty_m = |stop_m: Vec3| {
            let gap_m = thing.distance_m(stop_m.xz()) - space.radius_m;
            let turned_away = 1.0 - heading(away_deg(stop_m), 0.0).z;
            (LEANING_GAP_M[0]..=LEANING_GAP_M[1])
                .contains(&gap_m)
                .then(|| {
                    turned_away * FACING_CAMERA_WORTH_M
                        + self.staging_penalty_m(actor, &space, stop_m)
                })
        };
        let within_m = thing.reach_m() + space.radius_m + LEANING_GAP_M[1];
        let route_m = self.route(
            &space,
            feet_m,
            &Goal::Near {
                centre_m: thing.centre_m(),
                within_m,
                penalty_m: &penalty_m,
            },
        )?;
        self.walk(actor, &route_m, Some(away_deg(route_m[route_m.len() - 1])));
        self.spend(SETTLE_SEC);
        self.change_posture(actor, Posture::Lean, None, LEAN_SEC);
        Ok(())
    }

    fn nearest_to_lean_on(&self, actor: usize) -> Option<usize> {
        let feet_m = self.feet_m(actor);
        let hips_y_m = f64::from(feet_m.y + self.figure(actor).leg_m * LEANABLE_LEGS);
        let venue = &self.scene.venue;
        let is_leanable = |&index: &usize| {
            let bounds = venue.at_rest.nth(index).bounds;
            let is_firm = venue.solidity(index) != reelwright_stage::Solidity::Absent
                && !venue.leaves.contains_key(&index);
            is_firm
                && bounds.min_m.y < hips_y_m
                && bounds.max_m.y > hips_y_m
                && bounds.size_m().xz().max_element() > LEANABLE_WIDTH_M
        };
        let distance_m = |&index: &usize| {
            Block::of_element(venue.at_rest.nth(index), index).distance_m(feet_m.xz())
        };
        (0..venue.at_rest.element_count())
            .filter(is_leanable)
            .min_by(|one, other| distance_m(one).total_cmp(&distance_m(other)))
    }
}
