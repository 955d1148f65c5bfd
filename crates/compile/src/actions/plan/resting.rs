//! Sitting, lying and riding, and getting up again.

use super::planner::Planner;
use super::seat_choice::{NO_ROOM_HELP, TAKEN_WITHIN_M};
use super::seats::{Access, SeatPlace};
use crate::actions::place::Place;
use crate::actions::refusal::{Planned, refuse};
use crate::actions::route::{Culprit, Goal};
use crate::actions::state::Support;
use crate::facing::Facing;
use glam::{Vec3, Vec3Swizzles};
use reelwright_motion::keys::BlendKey;
use reelwright_motion::scene::{PostureCue, Target};
use reelwright_spec::doc::{Posture, Role};
use reelwright_util::math::{heading, wrap_deg};
use std::ops::Range;

const SIT_SEC: f32 = 0.6;
const SWIVEL_SEC: f32 = 0.5;
/// An actor swivels on a seat that it gets on to from further round than this.
const SWIVEL_FROM_DEG: f32 = 45.0;
const LIE_SEC: f32 = 0.9;
pub(super) const LEAN_SEC: f32 = 0.4;
/// The pause after the body has come to rest, or the feet have.
pub(super) const SETTLE_SEC: f32 = 0.25;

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

    pub fn change_posture(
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
        let door = match self.state.actors[actor].support {
            Some(Support::Element { index, place_m }) => self.shut_door_of(index, place_m),
            _ => None,
        };
        let Some(door) = door else {
            return self.rise(actor);
        };
        self.open_or_close(actor, door, true)?;
        self.rise(actor)?;
        self.open_or_close(actor, door, false)
    }

    fn rise(&mut self, actor: usize) -> Planned {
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
                NO_ROOM_HELP,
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
        wrap_deg(access.outward_deg - facing_deg).abs() > SWIVEL_FROM_DEG
    }

    /// `posture` is `Sit` or `Lie`.
    pub fn rest(&mut self, actor: usize, posture: Posture, on: Option<Place>) -> Planned {
        let parts = match on {
            Some(Place::Element(index)) if posture == Posture::Sit => Some(self.seats_at(index))
                .filter(|seats| !seats.is_empty())
                .unwrap_or(vec![index]),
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
            Some(Support::Floor) => matches!(on, None | Some(Place::Floor)),
            None => false,
        };
        if is_there && state.posture == posture {
            return Ok(());
        }
        if parts.is_empty() {
            return self.rest_on_floor(actor, posture, on.filter(|&on| on != Place::Floor));
        }

        self.stand_up(actor)?;
        let space = self.space(actor);
        match self.way_to_seat(actor, &space, posture, &parts) {
            Ok((place, access, route_m)) => {
                self.sit_down(actor, posture, &place, &access, &route_m)
            }
            Err(refusal) => {
                // A kit lists its seats in the order in which they fill, as a car's do from the
                // front.
                let places =
                    self.free_places(actor, &space, posture, &parts, self.feet_m(actor))?;
                let shut_in = places.iter().filter_map(|place| {
                    Some((place.index, self.shut_door_of(place.index, place.place_m)?))
                });
                let (seat, door) = shut_in.min().ok_or(refusal)?;
                self.open_or_close(actor, door, true)?;
                let (place, access, route_m) =
                    self.way_to_seat(actor, &self.space(actor), posture, &[seat])?;
                self.sit_down(actor, posture, &place, &access, &route_m);
                self.open_or_close(actor, door, false)?;
            }
        }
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
}
