//! Finds a free spot for a prop, on a table or on the floor.

use super::planner::Planner;
use crate::actions::place::Place;
use crate::actions::refusal::{Planned, refuse};
use crate::actions::route::Culprit;
use crate::actions::state::Whereabouts;
use glam::{Quat, Vec3, Vec3Swizzles};
use reelwright_spec::doc::Role;
use reelwright_stage::HeightField;

/// Spots are tried this far apart, and this many each way from the most convenient.
const SPACING_M: f32 = 0.08;
const EACH_WAY: i8 = 12;
/// A prop keeps this far from a top's edge, and from other things.
const EDGE_GAP_M: f32 = 0.05;
const PROP_GAP_M: f32 = 0.04;
/// The top must be within this of its highest point, under all of the prop.
const LEVEL_M: f32 = 0.02;
/// The share of its width that a prop stands on.
const BASE_SHARE: f32 = 0.8;
/// There must be this much room above the prop, for a hand.
const HEADROOM_M: f32 = 0.3;
/// A top that nobody named is between these heights above the acting area.
const TABLE_HEIGHTS_M: [f32; 2] = [0.25, 1.2];
/// No more spots than this are offered, and they are at least this far apart.
const MAX_SPOTS: usize = 14;
const DISTINCT_M: f32 = 0.15;
/// The directions, from straight ahead, in which the floor is tried.
const FLOOR_TURNS_DEG: [f32; 6] = [0.0, -55.0, 55.0, -110.0, 110.0, 180.0];

impl Planner<'_> {
    /// The points at which a prop's base can stand on a place, or else on any table, the nearest to
    /// `near_m` first. There is at least one.
    pub fn spots_for(&self, prop: usize, on: Option<Place>, near_m: Vec3) -> Planned<Vec<Vec3>> {
        let venue = &self.scene.venue;
        let tops = match on {
            Some(Place::Element(index)) => venue
                .set
                .parts_for(index, &[Role::Top, Role::Seat, Role::Bed, Role::Floor]),
            Some(Place::Prop(under)) => {
                return self.top_of_prop_m(prop, under).map(|top_m| vec![top_m]);
            }
            Some(place) => return Ok(vec![self.surface_under_m(self.point_m(0, place))]),
            None => {
                let heights_m =
                    venue.centre_m.y + TABLE_HEIGHTS_M[0]..venue.centre_m.y + TABLE_HEIGHTS_M[1];
                let mut tops = venue.with_role(Role::Top);
                tops.retain(|&top| heights_m.contains(&self.element(top).top_centre_m().y));
                tops
            }
        };
        let mut candidates: Vec<_> = tops
            .iter()
            .flat_map(|&top| {
                self.grid_on_m(top, prop, near_m)
                    .map(move |spot_m| (spot_m, top))
            })
            .collect();
        candidates.sort_by(|(one_m, _), (other_m, _)| {
            one_m
                .xz()
                .distance_squared(near_m.xz())
                .total_cmp(&other_m.xz().distance_squared(near_m.xz()))
        });

        let mut spots_m: Vec<Vec3> = Vec::new();
        for (spot_m, top) in candidates {
            if spots_m.len() < MAX_SPOTS
                && spots_m
                    .iter()
                    .all(|found_m| found_m.distance(spot_m) > DISTINCT_M)
            {
                spots_m.extend(self.if_free_m(prop, spot_m, top));
            }
        }
        match tops.first() {
            _ if !spots_m.is_empty() => Ok(spots_m),
            Some(&top) => refuse(
                format!(
                    "there is no room on `{}`",
                    self.name_of(Culprit::Element(top))
                ),
                "choose another place",
            ),
            None => refuse(
                "the set has no element whose `role` is `top`",
                "name an element or a mark in `on`",
            ),
        }
    }

    /// A point of the floor beside an actor, ahead of it if there is room.
    pub fn free_floor_m(&self, actor: usize) -> Vec3 {
        let space = self.space(actor);
        let feet_m = self.feet_m(actor);
        let ahead_m = self.point_m(actor, Place::Floor) - feet_m;
        let spots_m = FLOOR_TURNS_DEG.map(|turn_deg| {
            space.floor_m(feet_m + Quat::from_rotation_y(turn_deg.to_radians()) * ahead_m)
        });
        spots_m
            .into_iter()
            .find(|&spot_m| space.is_free(spot_m))
            .unwrap_or(feet_m)
    }

    fn top_of_prop_m(&self, prop: usize, under: usize) -> Planned<Vec3> {
        match &self.state.props[under] {
            Whereabouts::Resting { placement, .. } if under != prop => {
                Ok(placement.to_world_m(self.scene.props[under].top_m))
            }
            _ => refuse(
                format!("`{}` is being held", self.scene.prop_id(under)),
                "`put` that down first",
            ),
        }
    }

    /// Where something that is let go at a point comes to rest.
    pub fn surface_under_m(&self, point_m: Vec3) -> Vec3 {
        let floor_m = point_m.with_y(self.scene.terrain.field.floor_under_m(point_m));
        let from_m = point_m.with_y(point_m.y.max(floor_m.y) + LEVEL_M);
        let hit = self
            .scene
            .venue
            .at_rest
            .first_hit(from_m, floor_m.with_y(floor_m.y - HeightField::STEP_M));
        let is_firm =
            |&(index, _): &(usize, Vec3)| self.scene.venue.element(index).role != Some(Role::Soft);
        hit.filter(is_firm).map_or(floor_m, |(_, hit_m)| hit_m)
    }

    fn grid_on_m(&self, top: usize, prop: usize, near_m: Vec3) -> impl Iterator<Item = Vec3> {
        let placed = self.element(top);
        let inset_m = self.scene.props[prop].half_width_m + EDGE_GAP_M;
        let nearest_m = placed.nearest_on_top_m(near_m, inset_m);
        let steps = || (-EACH_WAY..=EACH_WAY).map(|step| f32::from(step) * SPACING_M);
        let offsets_m =
            steps().flat_map(move |x_m| steps().map(move |z_m| Vec3::new(x_m, 0.0, z_m)));
        offsets_m.filter_map(move |offset_m| {
            let spot_m = nearest_m + placed.world_from_element.transform_vector3(offset_m);
            Some(spot_m).filter(|&spot_m| {
                placed.nearest_on_top_m(spot_m, inset_m).distance(spot_m) < LEVEL_M
            })
        })
    }

    /// The spot, if no other prop is there, and nothing but `top` is under the prop.
    fn if_free_m(&self, prop: usize, spot_m: Vec3, top: usize) -> Option<Vec3> {
        let scene = self.scene;
        let own = &scene.props[prop];
        let is_crowded = self.state.props.iter().enumerate().any(|(other, place)| {
            let gap_m = own.half_width_m + scene.props[other].half_width_m + PROP_GAP_M;
            match place {
                Whereabouts::Resting { placement, .. } if other != prop => {
                    placement.base_m.distance(spot_m) < gap_m
                }
                _ => false,
            }
        });
        if scene.is_moving(top) {
            return Some(spot_m).filter(|_| !is_crowded);
        }
        let hit_at = |offset_m: Vec3| {
            let point_m = spot_m + offset_m * own.half_width_m * BASE_SHARE;
            scene.venue.at_rest.first_hit(
                point_m + Vec3::Y * (own.top_m.y + HEADROOM_M),
                point_m - Vec3::Y * LEVEL_M,
            )
        };
        // A prop lies on top of anything soft, such as a blanket or a cloth.
        let (index, hit_m) = hit_at(Vec3::ZERO)?;
        let spot_m = if scene.venue.element(index).role == Some(Role::Soft) {
            hit_m
        } else {
            spot_m
        };
        let is_level = |offset_m| {
            hit_at(offset_m).is_some_and(|(_, hit_m)| (hit_m.y - spot_m.y).abs() <= LEVEL_M)
        };
        let is_clear = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .into_iter()
            .all(is_level);
        (!is_crowded && is_clear).then_some(spot_m)
    }
}
