//! Searches the grid for the cheapest way to a goal.

use super::smoothing;
use super::space::{Culprit, GRID_M, Node, Space};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use pathfinding::directed::astar::astar;
use reelwright_stage::HeightField;

/// The search goes at most this far out of its way.
const MAX_DETOUR_M: f32 = 8.0;
/// What a metre costs more if it brushes past something, and a metre of climbing or descent.
const BRUSHING_COST: f32 = 1.5;
const CLIMBING_COST: f32 = 4.0;
/// An estimate that is a little too high finds a path far sooner, and smoothing hides the rest.
const HEURISTIC_WEIGHT: f32 = 1.15;
/// Staying put is worth this much against a better place to stand.
const STAYING_WORTH_M: f32 = 0.7;
/// Within this distance of an end of its route that is in a tight spot, such as between a chair and
/// a table, an actor may squeeze past with as little clearance as that has.
const SQUEEZE_M: f32 = 0.7;
const SQUEEZE_SLACK_M: f32 = 0.03;
/// With less clearance than this, a step of the grid could pass through a wall.
const LEAST_CLEARANCE_M: f32 = 0.075;

const STEPS: [IVec2; 8] = [
    IVec2::X,
    IVec2::NEG_X,
    IVec2::Y,
    IVec2::NEG_Y,
    IVec2::ONE,
    IVec2::NEG_ONE,
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
];

pub enum Goal<'a> {
    /// A point on the floor.
    At(Vec3),
    /// The best point of the floor within some distance of `centre_m`.
    Near {
        centre_m: Vec2,
        within_m: f32,
        /// How many metres it is worth walking to avoid stopping at a point, if that will do at
        /// all.
        penalty_m: &'a dyn Fn(Vec3) -> Option<f32>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stop {
    Start,
    At(Node),
    End,
}

/// A search between two ends.
struct Search<'a> {
    space: &'a Space<'a>,
    start_m: Vec3,
    goal: &'a Goal<'a>,
    /// Each end that is in a tight spot, with the clearance that will do near it.
    tight_ends_m: Vec<(Vec2, f32)>,
    min_m: Vec2,
    max_m: Vec2,
}

/// The points of a smooth path, a few centimetres apart. It has only `start_m` if that will do.
///
/// If there is no way, the error is what stands in it, if anything does.
pub fn find(space: &Space, start_m: Vec3, goal: &Goal) -> Result<Vec<Vec3>, Option<Culprit>> {
    let search = Search::new(space, start_m, goal);
    let mut nearest_m = start_m;
    let successors = |&stop: &Stop| {
        if let Stop::At(node) = stop
            && search.remaining_m(node.point_m()) < search.remaining_m(nearest_m)
        {
            nearest_m = node.point_m();
        }
        search.successors(stop)
    };
    let heuristic = |&stop: &Stop| match stop {
        Stop::At(node) => cost_of(search.remaining_m(node.point_m()) * HEURISTIC_WEIGHT),
        Stop::Start | Stop::End => 0,
    };
    let Some((stops, _)) = astar(&Stop::Start, successors, heuristic, |&stop| {
        stop == Stop::End
    }) else {
        return Err(search.culprit_beyond(nearest_m));
    };

    let mut path_m = vec![start_m];
    path_m.extend(stops.iter().filter_map(|stop| match stop {
        Stop::At(node) => Some(node.point_m()),
        _ => None,
    }));
    if let Goal::At(end_m) = goal {
        path_m.push(*end_m);
    }
    Ok(smoothing::smoothed(space, &path_m, |point_m| {
        search.needed_m(point_m)
    }))
}

fn cost_of(distance_m: f32) -> u32 {
    (distance_m * 1000.0) as u32
}

impl Goal<'_> {
    pub fn centre_m(&self) -> Vec2 {
        match self {
            Goal::At(end_m) => end_m.xz(),
            Goal::Near { centre_m, .. } => *centre_m,
        }
    }

    fn within_m(&self) -> f32 {
        match self {
            Goal::At(_) => GRID_M,
            Goal::Near { within_m, .. } => *within_m,
        }
    }
}

impl<'a> Search<'a> {
    fn new(space: &'a Space<'a>, start_m: Vec3, goal: &'a Goal<'a>) -> Search<'a> {
        let mut tight_ends_m = Vec::new();
        let exact_end_m = match goal {
            Goal::At(end_m) => Some(*end_m),
            Goal::Near { .. } => None,
        };
        for end_m in exact_end_m.into_iter().chain([start_m]) {
            let clearance_m = space.clearance_m(end_m);
            // Someone who has been put inside something must still be able to walk out of it.
            let least_m = if end_m == start_m && clearance_m < LEAST_CLEARANCE_M {
                0.0
            } else {
                LEAST_CLEARANCE_M
            };
            if clearance_m < space.radius_m + SQUEEZE_SLACK_M {
                tight_ends_m.push((end_m.xz(), (clearance_m - SQUEEZE_SLACK_M).max(least_m)));
            }
        }

        let mut min_m = start_m.xz().min(goal.centre_m() - goal.within_m()) - MAX_DETOUR_M;
        let mut max_m = start_m.xz().max(goal.centre_m() + goal.within_m()) + MAX_DETOUR_M;
        if let Some((mut room_min_m, mut room_max_m)) = space.room_m {
            // A route leaves a room only on the side of an end that is outside it.
            for end_m in [start_m.xz(), goal.centre_m()] {
                room_min_m = Vec2::select(end_m.cmplt(room_min_m), min_m, room_min_m);
                room_max_m = Vec2::select(end_m.cmpgt(room_max_m), max_m, room_max_m);
            }
            min_m = min_m.max(room_min_m);
            max_m = max_m.min(room_max_m);
        }
        Search {
            space,
            start_m,
            goal,
            tight_ends_m,
            min_m,
            max_m,
        }
    }

    /// The least clearance that will do at a point.
    fn needed_m(&self, point_m: Vec3) -> f32 {
        let near = self
            .tight_ends_m
            .iter()
            .filter(|(end_m, _)| end_m.distance(point_m.xz()) < SQUEEZE_M);
        near.map(|(_, needed_m)| *needed_m)
            .fold(self.space.radius_m, f32::min)
    }

    fn remaining_m(&self, point_m: Vec3) -> f32 {
        (point_m.xz().distance(self.goal.centre_m()) - self.goal.within_m()).max(0.0)
    }

    /// The cost of stopping at a point, if it will do.
    fn stopping_cost_m(&self, point_m: Vec3) -> Option<f32> {
        if self.remaining_m(point_m) > 0.0 {
            return None;
        }
        match self.goal {
            Goal::At(end_m) => Some(point_m.distance(*end_m))
                .filter(|_| (point_m.y - end_m.y).abs() <= HeightField::STEP_M),
            Goal::Near { penalty_m, .. } => penalty_m(point_m),
        }
    }

    fn successors(&self, stop: Stop) -> Vec<(Stop, u32)> {
        let (node, from_m) = match stop {
            Stop::At(node) => (node, node.point_m()),
            Stop::Start | Stop::End => (Node::nearest(self.start_m), self.start_m),
        };
        let mut successors = Vec::with_capacity(STEPS.len() + 1);
        let is_start = stop == Stop::Start;
        let may_stop = is_start
            || matches!(self.goal, Goal::At(_))
            || self.space.node_clearance_m(node) >= self.space.radius_m;
        if may_stop && let Some(cost_m) = self.stopping_cost_m(from_m) {
            successors.push((
                Stop::End,
                cost_of(cost_m - STAYING_WORTH_M * f32::from(is_start)),
            ));
        }

        for step in STEPS.into_iter().chain(is_start.then_some(IVec2::ZERO)) {
            let Some(next) = self.space.step_to_node(node, node.cell + step) else {
                continue;
            };
            let to_m = next.point_m();
            if to_m.xz().clamp(self.min_m, self.max_m) != to_m.xz() {
                continue;
            }
            let clearance_m = self.space.node_clearance_m(next);
            if clearance_m >= self.needed_m(to_m) {
                let brushing = 1.0 - clearance_m / HeightField::FAR_M;
                let cost_m = from_m.distance(to_m) * (1.0 + brushing * brushing * BRUSHING_COST)
                    + (to_m.y - from_m.y).abs() * CLIMBING_COST;
                successors.push((Stop::At(next), cost_of(cost_m)));
            }
        }
        successors
    }

    /// What stops the way on to the goal, from the nearest point that could be reached.
    fn culprit_beyond(&self, nearest_m: Vec3) -> Option<Culprit> {
        let onward_m =
            (self.goal.centre_m() - nearest_m.xz()).clamp_length_max(self.space.radius_m);
        let (_, culprit) = self
            .space
            .nearest(nearest_m + Vec3::new(onward_m.x, 0.0, onward_m.y))?;
        Some(culprit)
    }
}
