//! Finds the places on a seat or a bed, and the ways on to each.

use super::planner::Planner;
use crate::actions::reach::Body;
use crate::actions::route::Space;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use reelwright_spec::doc::{Posture, Role};
use reelwright_stage::{Aabb, HeightField};
use reelwright_util::math::{heading, yaw_deg_of};

/// A wide seat has a place for each of these, and at most this many.
const PLACE_WIDTH_M: f32 = 0.58;
const MAX_PLACES: f32 = 40.0;
/// The legs of someone who is about to sit are this far from the seat's edge, or failing that, one
/// of the later distances.
const STANDING_OFF_M: [f32; 5] = [0.13, 0.04, 0.22, 0.36, 0.55];
/// The hips rest at least this far in from the edge.
const MIN_INSET_M: f32 = 0.1;
/// The least clearance that will do where someone stands to sit down.
const TIGHTEST_M: f32 = 0.1;
/// Nobody sits on anything higher than this above the floor beside it.
const HIGHEST_SEAT_M: f32 = 1.2;
/// The head of someone who lies is this far from the end of the bed.
const PILLOW_M: f32 = 0.12;

/// Where an actor can rest. Points and angles are in the space of the element at `index`.
#[derive(Clone, Copy, Debug)]
pub struct SeatPlace {
    pub index: usize,
    pub place_m: Vec3,
    pub facing_deg: f32,
    /// The corners of the top that it is on.
    top_m: (Vec2, Vec2),
}

/// A way on to a place. The actor sits down at the edge, and then swivels to the place.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// In the world.
    pub standing_m: Vec3,
    pub outward_deg: f32,
    /// In the element's space.
    pub edge_m: Vec3,
}

impl Planner<'_> {
    /// How far in from the edge an actor sits, so that its feet stay where it stood.
    fn inset_m(&self, actor: usize, seat_m: f32) -> f32 {
        let figure = self.figure(actor);
        if !figure.has_hands() {
            return figure.height_m;
        }
        let ahead_m = |body: Body| {
            body.pose()
                .soles_m()
                .iter()
                .map(|sole_m| sole_m.z / 2.0)
                .sum::<f32>()
        };
        let seated = Body {
            figure,
            posture: Posture::Sit,
            seat_m: Some(seat_m),
        };
        (ahead_m(seated) - ahead_m(Body::standing(figure)) - STANDING_OFF_M[0]).max(MIN_INSET_M)
    }

    fn seat_height_m(&self, space: &Space, index: usize) -> f32 {
        let top_m = self.element(index).top_centre_m();
        top_m.y - floor_beneath_m(space, top_m).y
    }

    /// The places to sit on an element. A `seat` is sat on along its front, and anything else along
    /// any side.
    pub fn sitting_places(&self, actor: usize, space: &Space, index: usize) -> Vec<SeatPlace> {
        let (min_m, max_m) = self.element(index).own_bounds.min_max_m();
        let half_m = (max_m - min_m) / 2.0;
        let inset_m = self.inset_m(actor, self.seat_height_m(space, index));
        let has_front = self.scene.venue.element(index).role == Some(Role::Seat)
            || half_m.x.max(half_m.z) < PLACE_WIDTH_M;
        let sides_deg: &[f32] = if has_front {
            &[0.0]
        } else {
            &[0.0, 90.0, -90.0, 180.0]
        };

        let mut places = Vec::new();
        for &facing_deg in sides_deg {
            let forward = heading(facing_deg, 0.0);
            let across = heading(facing_deg + 90.0, 0.0);
            let width_m = 2.0 * across.abs().dot(half_m);
            let count = (width_m / PLACE_WIDTH_M).floor().clamp(1.0, MAX_PLACES);
            let edge_m = min_m.midpoint(max_m).with_y(max_m.y)
                + forward * (forward.abs().dot(half_m) - inset_m).max(0.0);
            for number in 0..count as usize {
                let place_m = edge_m + across * width_m * ((number as f32 + 0.5) / count - 0.5);
                places.push(SeatPlace {
                    index,
                    place_m,
                    facing_deg,
                    top_m: (min_m.xz(), max_m.xz()),
                });
            }
        }
        places
    }

    /// The places to lie on the top that some parts make together, along its length.
    pub fn lying_places(&self, actor: usize, parts: &[usize]) -> Vec<SeatPlace> {
        let index = parts[0];
        let (min_m, max_m) = self.joint_box_m(parts);
        let size_m = max_m - min_m;
        let is_lengthwise =
            self.scene.venue.element(index).role == Some(Role::Bed) || size_m.z >= size_m.x;
        let facing_deg = if is_lengthwise { 0.0 } else { 90.0 };
        let forward = heading(facing_deg, 0.0);
        let across = heading(facing_deg + 90.0, 0.0);

        let figure = self.figure(actor);
        let half_length_m = forward.abs().dot(size_m) / 2.0;
        let from_middle_m = if figure.has_hands() {
            (figure.height_m - figure.leg_m + PILLOW_M - half_length_m).min(half_length_m / 2.0)
        } else {
            0.0
        };
        let hips_m = min_m.midpoint(max_m).with_y(max_m.y) + forward * from_middle_m;
        let width_m = across.abs().dot(size_m);
        let offsets: &[f32] = if width_m > 2.0 * PLACE_WIDTH_M {
            &[-0.25, 0.25]
        } else {
            &[0.0]
        };
        let place = |offset: &f32| SeatPlace {
            index,
            place_m: hips_m + across * width_m * offset,
            facing_deg,
            top_m: (min_m.xz(), max_m.xz()),
        };
        offsets.iter().map(place).collect()
    }

    /// The box round some elements, in the space of the first.
    fn joint_box_m(&self, parts: &[usize]) -> (Vec3, Vec3) {
        let first_from_world = self.element(parts[0]).world_from_element.inverse();
        let corners_m = parts.iter().flat_map(|&part| {
            let placed = self.element(part);
            let first_from_part: Affine3A = first_from_world * placed.world_from_element;
            placed
                .own_bounds
                .corners_m()
                .map(|corner_m| first_from_part.transform_point3(corner_m.as_vec3()))
        });
        Aabb::around(corners_m).unwrap_or_default().min_max_m()
    }

    /// The place that an actor is on, so that it can find its way off.
    pub fn present_place(&self, actor: usize, index: usize, place_m: Vec3) -> SeatPlace {
        let placed = self.element(index);
        let (min_m, max_m) = placed.own_bounds.min_max_m();
        let forward = placed
            .world_from_element
            .inverse()
            .transform_vector3(heading(self.facing_deg(actor), 0.0));
        let facing_deg = (yaw_deg_of(forward) / 90.0).round() * 90.0;
        SeatPlace {
            index,
            place_m,
            facing_deg,
            top_m: (min_m.xz().min(place_m.xz()), max_m.xz().max(place_m.xz())),
        }
    }

    pub fn world_deg(&self, index: usize, angle_deg: f32) -> f32 {
        yaw_deg_of(
            self.element(index)
                .world_from_element
                .transform_vector3(heading(angle_deg, 0.0)),
        )
    }

    /// The ways on to a place that have room to stand, the most natural first.
    pub fn accesses(
        &self,
        actor: usize,
        space: &Space,
        place: &SeatPlace,
        posture: Posture,
    ) -> Vec<Access> {
        // Of its two sides, the one toward the middle of the set comes first.
        let left = heading(self.world_deg(place.index, place.facing_deg + 90.0), 0.0);
        let inward_deg = 90_f32.copysign(
            left.dot(self.scene.venue.centre_m - self.element(place.index).top_centre_m()),
        );
        let turns_deg = &match posture {
            Posture::Lie => [inward_deg, -inward_deg, 0.0],
            _ => [0.0, inward_deg, -inward_deg],
        };
        let inset_m = self.inset_m(actor, self.seat_height_m(space, place.index));
        let world_from_element = self.element(place.index).world_from_element;
        let figure = self.figure(actor);
        let length_m = if figure.has_hands() {
            0.0
        } else {
            figure.height_m / 3.0
        };

        let mut accesses = Vec::new();
        for spare_m in STANDING_OFF_M {
            for turn_deg in turns_deg {
                let outward = heading(place.facing_deg + turn_deg, 0.0);
                let corner_m =
                    Vec2::select(outward.xz().cmpgt(Vec2::ZERO), place.top_m.1, place.top_m.0);
                let to_edge_m = (corner_m - place.place_m.xz()).dot(outward.xz());
                let is_over_other_places =
                    posture != Posture::Lie && *turn_deg != 0.0 && to_edge_m > PLACE_WIDTH_M;
                // Long legs stand further off a seat that is too shallow for them.
                let lacking_m = if figure.has_hands() {
                    (inset_m - to_edge_m).max(0.0)
                } else {
                    0.0
                };
                let off_m = spare_m + lacking_m;
                let beside_m = world_from_element
                    .transform_point3(place.place_m + outward * (to_edge_m + off_m + length_m));
                let standing_m = floor_beneath_m(space, beside_m);
                let edge_m = place.place_m + outward * (to_edge_m - inset_m).max(0.0);
                let above_m = Vec3::Y * TIGHTEST_M;
                if !is_over_other_places
                    && beside_m.y - standing_m.y <= HIGHEST_SEAT_M
                    && space.clearance_m(standing_m) >= TIGHTEST_M
                    && space.is_in_room(standing_m)
                    && self
                        .wall_between(
                            beside_m + above_m,
                            world_from_element.transform_point3(edge_m) + above_m,
                        )
                        .is_none()
                {
                    accesses.push(Access {
                        standing_m,
                        outward_deg: self.world_deg(place.index, place.facing_deg + turn_deg),
                        edge_m,
                    });
                }
            }
        }
        accesses
    }
}

/// The floor under a point at the height of a seat. The seat's own top does not count.
fn floor_beneath_m(space: &Space, point_m: Vec3) -> Vec3 {
    let floor_m = space.floor_m(point_m - Vec3::Y * (HeightField::STEP_M + MIN_INSET_M));
    floor_m.with_y(floor_m.y.max(point_m.y.min(0.0)))
}
