//! Opening and closing things.
//!
//! A *leaf* is an element that opens. The *inside* of a door is the side that the acting area is
//! on.

use super::going::Trip;
use super::planner::Planner;
use super::walking::shares_of;
use crate::actions::reach::{Body, Grasp};
use crate::actions::refusal::{Planned, refuse};
use crate::actions::route::{Block, Goal};
use crate::actions::state::Support;
use glam::{Vec3, Vec3Swizzles};
use reelwright_motion::scene::{GestureCue, Target};
use reelwright_spec::doc::{Hand, Role};
use reelwright_util::math::{smoothstep, yaw_deg_of};
use std::ops::Range;

pub(super) const SWING_SEC: f32 = 0.6;
/// A hand takes this long to get to a handle, and stays out for this long after.
const TO_HANDLE_SEC: f32 = 0.4;
const AFTER_HANDLE_SEC: f32 = 0.45;
/// A leaf with no handle is taken this far from its free edge, at about this height.
pub(super) const HANDLE_INSET_M: f32 = 0.08;
const HANDLE_HEIGHT_M: f32 = 1.0;
/// A hand goes to a door between these heights, in arm lengths from the shoulder.
const HAND_HEIGHTS_ARMS: [f32; 2] = [-0.7, 0.35];
/// An actor stands this much further from a leaf's swing than its body needs.
const SWING_GAP_M: f32 = 0.05;
/// A route from a door starts this far inside it.
pub(super) const INSIDE_M: f32 = 0.45;

/// A leaf's geometry in the world, as it is when shut.
pub(super) struct Leaf {
    pub index: usize,
    /// The middle of its foot.
    pub threshold_m: Vec3,
    /// The direction out of its inner face.
    pub inward: Vec3,
    pub width_m: f32,
    handle_m: Vec3,
    /// Its footprints when it is half open and when it is open.
    sweep: [Block; 2],
    pub swings_inward: bool,
}

impl Planner<'_> {
    pub(super) fn leaf(&self, index: usize) -> Leaf {
        let venue = &self.scene.venue;
        let shut = self.element(index);
        let to_world_m = |point_m| shut.world_from_element.transform_point3(point_m);
        let (min_m, max_m) = shut.own_bounds.min_max_m();
        let middle_m = min_m.midpoint(max_m);
        let threshold_m = to_world_m(middle_m.with_y(min_m.y));
        // A leaf in the side of something, as a car's door is, faces away from that thing's middle.
        let size_m = max_m - min_m;
        let whole_m = self.element(venue.whole_of(index)).top_centre_m();
        let own_front = if size_m.z > size_m.x && venue.leaves[&index].yaw_deg != 0.0 {
            Vec3::X
                * -shut
                    .world_from_element
                    .inverse()
                    .transform_point3(whole_m)
                    .x
                    .signum()
        } else {
            Vec3::Z
        };
        let front = shut
            .world_from_element
            .transform_vector3(own_front)
            .with_y(0.0)
            .normalize_or(Vec3::Z);
        let is_door =
            venue.element(index).role == Some(Role::Door) || venue.whole_of(index) == index;
        let faces_out =
            is_door && venue.room_m.is_some() && front.dot(venue.centre_m - threshold_m) < 0.0;
        let inward = if faces_out { -front } else { front };

        let from_hinge = if venue.element(index).pivot_m.0.x > 0.0 {
            -1.0
        } else {
            1.0
        };
        let edge_m =
            middle_m + Vec3::X * from_hinge * ((max_m.x - min_m.x) / 2.0 - HANDLE_INSET_M).max(0.0);
        let handle = venue.set.parts_for(index, &[Role::Handle])[0];
        let handle_m =
            if handle == index {
                to_world_m(edge_m.with_y(
                    (min_m.y + HANDLE_HEIGHT_M).min(middle_m.y.max(max_m.y - HANDLE_INSET_M)),
                ))
            } else {
                self.element(handle).bounds.centre_m().as_vec3()
            };
        // A handle may go right through its door, and is taken on the inner side.
        let handle_m =
            handle_m + inward * (HANDLE_INSET_M - inward.dot(handle_m - threshold_m)).max(0.0);

        let sweep = [0.5, 1.0].map(|share| {
            let mut open = shut.clone();
            open.world_from_element *= venue.shut_from_open(index, share);
            Block::of_element(&open, index)
        });
        let swings_inward =
            (sweep[1].centre_m() - threshold_m.xz()).dot(inward.xz()) > HANDLE_INSET_M;
        Leaf {
            index,
            threshold_m,
            inward,
            width_m: size_m.dot(own_front.cross(Vec3::Y).abs()),
            handle_m,
            sweep,
            swings_inward,
        }
    }

    /// The leaf of an element that is nearest to a point, among those that `is_wanted`.
    pub(super) fn leaf_of(
        &self,
        element: usize,
        near_m: Vec3,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Option<Leaf> {
        let venue = &self.scene.venue;
        let leaves = venue
            .set
            .family(element)
            .into_iter()
            .filter(|index| venue.leaves.contains_key(index) && is_wanted(*index));
        leaves.map(|index| self.leaf(index)).min_by(|one, other| {
            one.handle_m
                .distance(near_m)
                .total_cmp(&other.handle_m.distance(near_m))
        })
    }

    pub(super) fn no_leaf<T>(&self, element: usize) -> Planned<T> {
        refuse(
            format!(
                "`{}` has no part that opens",
                self.scene.venue.set.element_id(element)
            ),
            "give it `opens`, or a `pivotM` at its hinge",
        )
    }

    pub(super) fn swing(&mut self, leaf: &Leaf, to_open: bool, frames: &Range<u32>) {
        let venue = &self.scene.venue;
        let opens = venue.leaves[&leaf.index];
        let keys = self.keys.elements.entry(leaf.index).or_default();
        for (frame, time) in shares_of(frames) {
            let eased = smoothstep(0.0, 1.0, time);
            let (position_m, yaw_deg) =
                venue.opened(leaf.index, if to_open { eased } else { 1.0 - eased });
            keys.yaw_deg
                .extend((opens.yaw_deg != 0.0).then_some((frame, yaw_deg)));
            keys.position_m
                .extend((opens.slide_m.0 != Vec3::ZERO).then_some((frame, position_m)));
        }
        let state = self.state.leaves.entry(leaf.index).or_default();
        state.is_open = to_open;
        state.free_frame = frames.end;
    }

    /// The hand that works a leaf, and the point that it goes to.
    fn handhold(&self, actor: usize, leaf: &Leaf) -> Option<(Grasp, Hand, Vec3)> {
        let figure = self.figure(actor);
        let hand = self
            .free_hand(actor, None, None, Hand::Right)
            .ok()
            .filter(|_| figure.has_hands())?;
        let shoulder_y_m = self
            .scene
            .terrain
            .field
            .floor_under_m(leaf.threshold_m + leaf.inward * INSIDE_M)
            + Body::standing(figure).pose().shoulder_height_m();
        let [lowest_m, highest_m] =
            HAND_HEIGHTS_ARMS.map(|arms| shoulder_y_m + arms * figure.arm_m);
        let grasp = Grasp::Gesture {
            gesture: self.scene.gestures.reach.clone(),
            hand,
            shared_arm_m: None,
        };
        Some((
            grasp,
            hand,
            leaf.handle_m
                .with_y(leaf.handle_m.y.clamp(lowest_m, highest_m)),
        ))
    }

    /// A trip to where an actor can work a leaf, clear of its swing. An actor who cannot get a hand
    /// to it stands as near as it can.
    pub(super) fn trip_to_leaf(&self, actor: usize, from_m: Vec3, leaf: &Leaf) -> Planned<Trip> {
        let needed_m = self.scene.radius_m(actor) + SWING_GAP_M;
        let is_allowed = |stop_m: Vec3| {
            leaf.inward.dot(stop_m - leaf.threshold_m) >= needed_m
                && leaf
                    .sweep
                    .iter()
                    .all(|block| block.distance_m(stop_m.xz()) >= needed_m)
        };
        if let Some((grasp, _, point_m)) = self.handhold(actor, leaf)
            && let Ok(trip) = self.trip_to_reach(actor, from_m, &grasp, point_m, &is_allowed)
        {
            return Ok(trip);
        }
        let penalty_m = |stop_m: Vec3| {
            is_allowed(stop_m).then(|| 3.0 * stop_m.xz().distance(leaf.handle_m.xz()))
        };
        let goal = Goal::Near {
            centre_m: leaf.handle_m.xz(),
            within_m: leaf.width_m + 2.0 * INSIDE_M,
            penalty_m: &penalty_m,
        };
        let route_m = self.route(&self.space(actor), from_m, &goal)?;
        let end_deg = Some(yaw_deg_of(leaf.handle_m - route_m[route_m.len() - 1]));
        Ok(Trip { route_m, end_deg })
    }

    /// Opens or shuts a leaf that an actor stands at. Its hand is on the handle while the leaf is
    /// shut.
    pub(super) fn work(&mut self, actor: usize, leaf: &Leaf, to_open: bool) {
        let handhold = self.handhold(actor, leaf).filter(|(grasp, _, point_m)| {
            self.body(actor)
                .reaches(grasp, self.in_character_m(actor, *point_m))
        });
        let start_frame = self.now();
        let frames = if to_open {
            self.spend(TO_HANDLE_SEC);
            let end_frame = self.span(AFTER_HANDLE_SEC).end;
            let swing = self.spend(SWING_SEC);
            self.swing(leaf, true, &swing);
            start_frame..end_frame
        } else {
            let swing = self.spend(SWING_SEC);
            self.swing(leaf, false, &swing);
            start_frame..self.spend(AFTER_HANDLE_SEC).end
        };
        if let Some((_, hand, point_m)) = handhold {
            let gesture = self.scene.gestures.reach.clone();
            let cue = GestureCue {
                origin: self.manner.origin.clone(),
                gesture,
                frames,
                hand: Some(hand),
                intensity: 1.0,
                target: Some(Target::PointM(point_m)),
            };
            self.keys.of(actor).gestures.push(cue);
        }
    }

    pub fn open_or_close(&mut self, actor: usize, element: usize, to_open: bool) -> Planned {
        let near_m = self.position_m(actor);
        let Some(leaf) = self.leaf_of(element, near_m, |index| {
            self.state.leaf(index).is_open != to_open
        }) else {
            return match self.leaf_of(element, near_m, |_| true) {
                Some(_) => refuse(
                    if to_open {
                        "it is open already"
                    } else {
                        "it is shut already"
                    },
                    "remove this action",
                ),
                None => self.no_leaf(element),
            };
        };
        if self.figure(actor).has_hands() {
            self.free_hand(actor, None, None, Hand::Right)?;
        }
        // Someone in a car works its door from the seat.
        let venue = &self.scene.venue;
        let is_aboard = match self.state.actors[actor].support {
            Some(Support::Element { index, .. }) => {
                venue.whole_of(index) == venue.whole_of(leaf.index)
            }
            _ => false,
        };
        if !is_aboard {
            self.stand_up(actor)?;
            let trip = self.trip_to_leaf(actor, self.feet_m(actor), &leaf)?;
            self.walk(actor, &trip.route_m, trip.end_deg);
        }
        self.wait_until(self.state.leaf(leaf.index).free_frame);
        self.work(actor, &leaf, to_open);
        Ok(())
    }
}
