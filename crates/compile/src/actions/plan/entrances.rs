//! Coming in and going out, by a door or a mark.

use super::doors::{HANDLE_INSET_M, INSIDE_M, Leaf, SWING_SEC};
use super::going::Trip;
use super::planner::Planner;
use crate::actions::place::Place;
use crate::actions::refusal::{Planned, refuse};
use crate::actions::route::{Culprit, Goal};
use glam::Vec3;
use reelwright_motion::scene::Target;
use reelwright_spec::doc::Role;
use reelwright_util::math::yaw_deg_of;

/// An actor waits this far outside a door's swing.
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

/// A way in and out.
enum Way {
    Door(Leaf),
    /// With the index of the mark, if it is one.
    Point(Vec3, Option<usize>),
}

impl Planner<'_> {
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
