//! Chooses a free place to sit or lie on, and a way to it.

use super::planner::Planner;
use super::seats::{Access, SeatPlace};
use crate::actions::refusal::{Planned, Refusal, refuse};
use crate::actions::route::{Block, Culprit, Goal, Space};
use crate::actions::state::Support;
use glam::{Vec3, Vec3Swizzles};
use reelwright_spec::doc::{Posture, Role};
use reelwright_util::math::heading;

/// A place is taken if someone's hips are within this of it.
pub(super) const TAKEN_WITHIN_M: f32 = 0.45;
/// The metres that an actor will walk for a seat that faces the camera, and to be a metre nearer to
/// the others.
pub(super) const FACING_CAMERA_WORTH_M: f32 = 2.0;
const COMPANY_WORTH: f32 = 1.5;
/// The same, for a seat that does not have its back to them.
const FACING_COMPANY_WORTH_M: f32 = 8.0;
/// A seat is within the first of its table, and within the second of its door.
const AT_TABLE_M: f32 = 0.85;
const BESIDE_DOOR_M: f32 = 0.7;
/// No more routes to seats than this are tried.
const MAX_ATTEMPTS: usize = 12;
pub(super) const NO_ROOM_HELP: &str =
    "leave clear floor in front of it or beside it, and `open` any door that is in the way";

impl Planner<'_> {
    /// The seats that stand at a table or a desk. There are none if the element has a seat of its
    /// own.
    pub fn seats_at(&self, table: usize) -> Vec<usize> {
        let venue = &self.scene.venue;
        let top = venue
            .set
            .parts_for(table, &[Role::Seat, Role::Bed, Role::Top])[0];
        if venue.element(top).role != Some(Role::Top) {
            return Vec::new();
        }
        let outline = Block::of_element(&self.element(top), top);
        let mut seats = venue.with_role(Role::Seat);
        seats.retain(|&seat| {
            outline.distance_m(self.element(seat).top_centre_m().xz()) <= AT_TABLE_M
        });
        seats
    }

    /// The door that shuts a seat in, as in a car.
    pub fn shut_door_of(&self, seat: usize, place_m: Vec3) -> Option<usize> {
        let venue = &self.scene.venue;
        let seat_m = self
            .element(seat)
            .world_from_element
            .transform_point3(place_m)
            .xz();
        let distance_m =
            |&leaf: &usize| Block::of_element(&self.element(leaf), leaf).distance_m(seat_m);
        let family = venue.set.family(venue.whole_of(seat)).into_iter();
        let door = family
            .filter(|leaf| {
                venue.leaves.contains_key(leaf) && !venue.set.family(*leaf).contains(&seat)
            })
            .min_by(|one, other| distance_m(one).total_cmp(&distance_m(other)))?;
        let is_shut =
            venue.element(seat).role == Some(Role::Seat) && !self.state.leaf(door).is_open;
        (is_shut && distance_m(&door) <= BESIDE_DOOR_M).then_some(door)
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

    pub fn place_in_world_m(&self, place: &SeatPlace) -> Vec3 {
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
            let share_a_bed = (posture == state.posture || posture == Posture::Sit)
                && venue.element(index).role == Some(Role::Bed);
            either_lies && !share_a_bed && venue.whole_of(index) == venue.whole_of(place.index)
                || self.position_m(other).xz().distance(point_m.xz()) < TAKEN_WITHIN_M
        })
    }

    pub fn way_to_seat(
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
            help: NO_ROOM_HELP,
        }
    }
}
