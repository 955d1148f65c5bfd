//! Opening and closing things, and coming in and going out.
//!
//! A *leaf* is an element that opens. The *inside* of a door is the side that the acting area is on.

use super::going::Trip;
use super::planner::Planner;
use super::walking::shares_of;
use crate::actions::order::Place;
use crate::actions::reach::{Body, Grasp};
use crate::actions::refusal::{Planned, refuse};
use crate::actions::route::{Block, Culprit, Goal};
use glam::{Vec3, Vec3Swizzles};
use reelwright_motion::scene::{GestureCue, Target};
use reelwright_spec::doc::{Hand, Role};
use reelwright_util::math::{smoothstep, yaw_deg_of};
use std::ops::Range;

const SWING_SEC: f32 = 0.6;
/// A hand takes this long to get to a handle, and stays out for this long after.
const TO_HANDLE_SEC: f32 = 0.4;
const AFTER_HANDLE_SEC: f32 = 0.45;
/// A leaf with no handle is taken this far from its free edge, at about this height.
const HANDLE_INSET_M: f32 = 0.08;
const HANDLE_HEIGHT_M: f32 = 1.0;
/// A hand goes to a door between these heights, in arm lengths from the shoulder.
const HAND_HEIGHTS_ARMS: [f32; 2] = [-0.7, 0.35];
/// An actor stands this much further from a leaf's swing than its body needs.
const SWING_GAP_M: f32 = 0.05;
/// A route from a door starts this far inside it, and an actor waits this far outside the swing.
const INSIDE_M: f32 = 0.45;
const OUTSIDE_M: f32 = 0.3;
/// The next actor comes in by a mark this long after the one before.
const SINGLE_FILE_SEC: f32 = 1.2;
/// In a set with no door and no entrance, the ways in are this far to each side of the middle, or
/// this far in from the front corners of a room.
const WINGS_M: f32 = 5.0;
const FRONT_CORNER_M: f32 = 0.6;
/// The others look at someone who comes in or goes out for this long.
const NOTICE_SEC: f32 = 1.6;
/// A door is preferred to a mark that is up to this much nearer.
const DOOR_WORTH_M: f32 = 2.0;

/// A leaf's geometry in the world, as it is when shut.
struct Leaf {
    index: usize,
    /// The middle of its foot.
    threshold_m: Vec3,
    /// The direction out of its inner face.
    inward: Vec3,
    width_m: f32,
    handle_m: Vec3,
    /// Its footprints when it is half open and when it is open.
    sweep: [Block; 2],
    swings_inward: bool,
}

/// A way in and out.
enum Way {
    Door(Leaf),
    /// With the index of the mark, if it is one.
    Point(Vec3, Option<usize>),
}

impl Planner<'_> {
    fn leaf(&self, index: usize) -> Leaf {
        let venue = &self.scene.venue;
        let shut = self.element(index);
        let to_world_m = |point_m| shut.world_from_element.transform_point3(point_m);
        let (min_m, max_m) = shut.own_bounds.min_max_m();
        let middle_m = min_m.midpoint(max_m);
        let threshold_m = to_world_m(middle_m.with_y(min_m.y));
        let front = shut
            .world_from_element
            .transform_vector3(Vec3::Z)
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
            width_m: max_m.x - min_m.x,
            handle_m,
            sweep,
            swings_inward,
        }
    }

    /// The leaf of an element that is nearest to a point, among those that `is_wanted`.
    fn leaf_of(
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

    fn no_leaf<T>(&self, element: usize) -> Planned<T> {
        refuse(
            format!(
                "`{}` has no part that opens",
                self.scene.venue.set.element_id(element)
            ),
            "give it `opens`, or a `pivotM` at its hinge",
        )
    }

    fn swing(&mut self, leaf: &Leaf, to_open: bool, frames: &Range<u32>) {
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
    fn trip_to_leaf(&self, actor: usize, from_m: Vec3, leaf: &Leaf) -> Planned<Trip> {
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

    /// Opens or shuts a leaf that an actor stands at. Its hand is on the handle while the leaf is shut.
    fn work(&mut self, actor: usize, leaf: &Leaf, to_open: bool) {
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
        let is_aboard = matches!(self.state.actors[actor].support, Some(crate::actions::state::Support::Element { index, .. }) if venue.whole_of(index) == venue.whole_of(leaf.index));
        if !is_aboard {
            self.stand_up(actor)?;
            let trip = self.trip_to_leaf(actor, self.feet_m(actor), &leaf)?;
            self.walk(actor, &trip.route_m, trip.end_deg);
        }
        self.wait_until(self.state.leaf(leaf.index).free_frame);
        self.work(actor, &leaf, to_open);
        Ok(())
    }

    /// The way that is named, or else every way, the nearest to a point first.
    fn ways(&self, actor: usize, by: Option<Place>, near_m: Vec3) -> Planned<Vec<Way>> {
        let venue = &self.scene.venue;
        match by {
            Some(Place::Element(element)) => {
                let is_door = |index: usize| venue.element(index).role == Some(Role::Door);
                let leaf = self
                    .leaf_of(element, near_m, is_door)
                    .or_else(|| self.leaf_of(element, near_m, |_| true));
                return leaf
                    .map_or_else(|| self.no_leaf(element), |leaf| Ok(vec![Way::Door(leaf)]));
            }
            Some(Place::Mark(mark)) => {
                return Ok(vec![Way::Point(
                    self.point_m(actor, Place::Mark(mark)),
                    Some(mark),
                )]);
            }
            Some(place) => return Ok(vec![Way::Point(self.point_m(actor, place), None)]),
            None => {}
        }

        let mut ways: Vec<_> = venue
            .with_role(Role::Door)
            .into_iter()
            .map(|index| Way::Door(self.leaf(index)))
            .collect();
        let entrances = venue
            .set
            .description
            .marks
            .iter()
            .enumerate()
            .filter(|(_, mark)| mark.entrance);
        ways.extend(entrances.map(|(index, mark)| Way::Point(mark.position_m.0, Some(index))));
        if ways.is_empty() {
            let wings_m = match venue.room_m {
                Some((min_m, max_m)) => [min_m.x + FRONT_CORNER_M, max_m.x - FRONT_CORNER_M]
                    .map(|x_m| Vec3::new(x_m, venue.centre_m.y, max_m.y - FRONT_CORNER_M)),
                None => [-WINGS_M, WINGS_M].map(|x_m| venue.centre_m + Vec3::X * x_m),
            };
            ways.extend(wings_m.map(|point_m| Way::Point(point_m, None)));
        }
        let cost_m = |way: &Way| match way {
            Way::Door(leaf) => leaf.threshold_m.distance(near_m) - DOOR_WORTH_M,
            Way::Point(point_m, _) => point_m.distance(near_m),
        };
        ways.sort_by(|one, other| cost_m(one).total_cmp(&cost_m(other)));
        Ok(ways)
    }

    /// The points of the floor just outside a door, and just inside it.
    fn passage_m(&self, actor: usize, leaf: &Leaf) -> Planned<[Vec3; 2]> {
        let field = &self.scene.terrain.field;
        let on_floor_m = |point_m: Vec3| point_m.with_y(field.floor_under_m(point_m));
        let inside_m = on_floor_m(leaf.threshold_m + leaf.inward * INSIDE_M);
        let beyond_m = OUTSIDE_M
            + if leaf.swings_inward {
                OUTSIDE_M
            } else {
                leaf.width_m
            };
        let outside_m = (leaf.threshold_m - leaf.inward * beyond_m)
            .with_y(inside_m.y.max(on_floor_m(leaf.threshold_m).y));

        let waist_m = Vec3::Y * self.figure(actor).leg_m;
        let just_outside_m = leaf.threshold_m - leaf.inward * HANDLE_INSET_M;
        let venue = &self.scene.venue;
        let hit = venue.at_rest.first_hit(
            outside_m + waist_m,
            just_outside_m.with_y(outside_m.y) + waist_m,
        );
        match hit.filter(|(index, _)| !venue.set.family(leaf.index).contains(index)) {
            Some((index, _)) => refuse(
                format!(
                    "`{}` is in the way behind the door",
                    self.name_of(Culprit::Element(index))
                ),
                "give the wall a hole, and leave clear floor beyond it",
            ),
            None => Ok([outside_m, inside_m]),
        }
    }

    fn be_noticed(&mut self, actor: usize) {
        let frames = self.now()..self.now() + self.scene.frames_in(NOTICE_SEC);
        for other in self.others(actor).collect::<Vec<_>>() {
            let written = &self.scene.written.actors[other];
            if written.acting > 0.0
                && written.look.is_empty()
                && self.state.actors[other].free_frame <= frames.start
            {
                self.glance(other, Target::Actor(actor), frames.clone());
            }
        }
    }

    /// With no `to`, the actor goes on to the others, unless it `has_next_move`.
    pub fn enter(
        &mut self,
        actor: usize,
        by: Option<Place>,
        to: Option<Place>,
        has_next_move: bool,
    ) -> Planned {
        if self.is_present(actor) {
            return refuse(
                "it is on the set already",
                "have it `exit` first, or use `go`",
            );
        }
        let centre_m = self.scene.venue.centre_m;
        let near_m = to.map_or(centre_m, |to| self.point_m(actor, to));
        let way = self.ways(actor, by, near_m)?.swap_remove(0);
        let is_door = matches!(way, Way::Door(_));
        match way {
            Way::Door(leaf) => self.come_through(actor, &leaf)?,
            Way::Point(point_m, mark) => self.appear_at(actor, point_m, mark, near_m),
        }
        match to {
            Some(to) => self.go(actor, to),
            None if has_next_move && is_door => Ok(()),
            None => match self.nearest_other(actor, self.feet_m(actor)) {
                Some(other) => self.go(actor, Place::Actor(other)),
                None => self.go_near(actor, centre_m),
            },
        }
    }

    fn appear(&mut self, actor: usize, point_m: Vec3, facing_deg: f32) {
        let now = self.now();
        self.jump(actor, point_m, now);
        self.face(actor, now, facing_deg);
        self.keys.of(actor).visible.insert(now, true);
    }

    fn appear_at(&mut self, actor: usize, point_m: Vec3, mark: Option<usize>, toward_m: Vec3) {
        self.wait_until(
            self.state
                .entrance_free_frames
                .get(&mark)
                .copied()
                .unwrap_or(0),
        );
        self.state
            .entrance_free_frames
            .insert(mark, self.now() + self.scene.frames_in(SINGLE_FILE_SEC));
        self.appear(
            actor,
            self.space(actor).floor_m(point_m),
            yaw_deg_of(toward_m - point_m),
        );
        self.be_noticed(actor);
    }

    fn come_through(&mut self, actor: usize, leaf: &Leaf) -> Planned {
        let [outside_m, inside_m] = self.passage_m(actor, leaf)?;
        self.wait_until(self.state.leaf(leaf.index).free_frame);
        self.appear(actor, outside_m, yaw_deg_of(leaf.inward));
        let was_open = self.state.leaf(leaf.index).is_open;
        if !was_open {
            self.swing(leaf, true, &self.span(SWING_SEC));
            self.spend(if leaf.swings_inward {
                SWING_SEC / 2.0
            } else {
                SWING_SEC
            });
        }
        self.be_noticed(actor);

        let mut trip = self.trip_to_leaf(actor, inside_m, leaf)?;
        trip.route_m.insert(0, outside_m);
        self.walk(actor, &trip.route_m, trip.end_deg.filter(|_| !was_open));
        if !was_open {
            self.work(actor, leaf, false);
        }
        // Whoever is next waits for this actor to step away.
        self.state.leaves.entry(leaf.index).or_default().free_frame =
            self.now() + self.scene.frames_in(SINGLE_FILE_SEC);
        Ok(())
    }

    pub fn exit(&mut self, actor: usize, by: Option<Place>, to: Option<Place>) -> Planned {
        self.stand_up(actor)?;
        let from_m = self.feet_m(actor);
        let ways = self.ways(actor, by.or(to), from_m)?;
        let trip_to = |way: &Way| match way {
            Way::Door(leaf) => self
                .passage_m(actor, leaf)
                .and_then(|_| self.trip_to_leaf(actor, from_m, leaf)),
            Way::Point(point_m, _) => self
                .route_to_point(actor, &self.space(actor), from_m, *point_m)
                .map(|route_m| Trip {
                    route_m,
                    end_deg: None,
                }),
        };
        let first = trip_to(&ways[0]).map(|trip| (&ways[0], trip));
        let (way, trip) = first.or_else(|refusal| {
            ways[1..]
                .iter()
                .find_map(|way| Some((way, trip_to(way).ok()?)))
                .ok_or(refusal)
        })?;

        self.be_noticed(actor);
        self.walk(actor, &trip.route_m, trip.end_deg);
        if let Way::Door(leaf) = way {
            self.go_through(actor, leaf)?;
        }
        if let Some(to) = to.filter(|_| by.is_some()) {
            self.go(actor, to)?;
        }
        let now = self.now();
        self.keys.of(actor).visible.insert(now, false);
        Ok(())
    }

    fn go_through(&mut self, actor: usize, leaf: &Leaf) -> Planned {
        let [outside_m, inside_m] = self.passage_m(actor, leaf)?;
        self.wait_until(self.state.leaf(leaf.index).free_frame);
        if !self.state.leaf(leaf.index).is_open {
            self.work(actor, leaf, true);
        }
        let doorway_m = inside_m.lerp(leaf.threshold_m.with_y(inside_m.y), 0.5);
        let mut route_m =
            self.route(&self.space(actor), self.feet_m(actor), &Goal::At(doorway_m))?;
        route_m.push(outside_m);
        self.walk(actor, &route_m, None);
        let swing = self.spend(SWING_SEC);
        self.swing(leaf, false, &swing);
        Ok(())
    }
}
