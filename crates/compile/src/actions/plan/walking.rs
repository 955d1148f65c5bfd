//! Times a walk along a route, and a turn on the spot, as a key on every frame.

use super::planner::Planner;
use crate::actions::history::linear_key;
use crate::actions::refusal::{Planned, refuse};
use crate::actions::route::{self, Culprit, Goal, Space};
use crate::facing::Facing;
use glam::{Vec3, Vec3Swizzles};
use reelwright_motion::keys::Key;
use reelwright_motion::scene::GaitSpell;
use reelwright_spec::doc::Gait;
use reelwright_spec::limits::ROUTE_M;
use reelwright_util::Ease;
use reelwright_util::math::{lerp_deg, smoothstep, wrap_deg, yaw_deg_of};
use std::ops::Range;

/// The share of a gait's longest step that an actor takes when it has the time.
const STEP_SHARE: f32 = 0.95;
/// Short legs take quicker steps rather than walk more slowly than this, and this much more for
/// each metre of height.
const SLOWEST_WALK_MPS: f32 = 0.6;
const SLOWEST_WALK_MPS_PER_M: f32 = 0.3;
/// How long it takes to get up to speed, and to stop.
const EASING_SEC: f32 = 0.35;
/// A move that is shorter than this is a step to the side or back, and takes this long.
const SHUFFLE_M: f32 = 0.45;
const SHUFFLE_SEC: f32 = 0.55;
/// A turn takes this long, and a second more for each `TURN_DEG_PER_SEC`.
const TURN_SEC: f32 = 0.22;
const TURN_DEG_PER_SEC: f32 = 400.0;
/// A smaller turn than this is not worth making.
const LEAST_TURN_DEG: f32 = 4.0;
/// An actor makes this much of a turn on the move, over this distance at each end of a walk.
const MOVING_TURN_DEG: f32 = 70.0;
const MOVING_TURN_M: f32 = 0.4;
/// The facing follows the route, and the body's height the floor, over this distance each way.
const HEADING_WINDOW_M: f32 = 0.25;
const GLIDE_WINDOW_M: f32 = 0.15;
const GLIDE_SAMPLES: u8 = 7;
/// An actor waits in steps of this time, for at most that, for another to get out of its way.
const YIELD_STEP_SEC: f32 = 0.25;
const LONGEST_YIELD_SEC: f32 = 20.0;
/// It also keeps out of the way of those who will pass within this time of its arrival.
const LOOK_AHEAD_SEC: f32 = 10.0;
const PASSING_GAP_M: f32 = 0.08;

/// A route, measured along the floor.
struct Path<'a> {
    points_m: &'a [Vec3],
    distances_m: Vec<f32>,
}

impl<'a> Path<'a> {
    fn new(points_m: &'a [Vec3]) -> Path<'a> {
        let mut distances_m = vec![0.0];
        for pair in points_m.windows(2) {
            distances_m
                .push(distances_m[distances_m.len() - 1] + pair[0].xz().distance(pair[1].xz()));
        }
        Path {
            points_m,
            distances_m,
        }
    }

    fn length_m(&self) -> f32 {
        self.distances_m[self.distances_m.len() - 1]
    }

    fn floor_m(&self, along_m: f32) -> Vec3 {
        let next = self
            .distances_m
            .partition_point(|&distance_m| distance_m <= along_m);
        if next == 0 || next == self.points_m.len() {
            return self.points_m[next.saturating_sub(1)];
        }
        let share = (along_m - self.distances_m[next - 1])
            / (self.distances_m[next] - self.distances_m[next - 1]);
        self.points_m[next - 1].lerp(self.points_m[next], share)
    }

    /// Where the body is. It glides up steps, and is on the floor at both ends.
    fn body_m(&self, along_m: f32) -> Vec3 {
        let floor_m = self.floor_m(along_m);
        let window_m = GLIDE_WINDOW_M.min(along_m).min(self.length_m() - along_m);
        let rise_m = |sample: u8| {
            let offset = 2.0 * f32::from(sample) / f32::from(GLIDE_SAMPLES - 1) - 1.0;
            self.floor_m(along_m + offset * window_m).y - floor_m.y
        };
        floor_m + Vec3::Y * (0..GLIDE_SAMPLES).map(rise_m).sum::<f32>() / f32::from(GLIDE_SAMPLES)
    }

    fn heading_deg(&self, along_m: f32) -> f32 {
        yaw_deg_of(
            self.floor_m(along_m + HEADING_WINDOW_M) - self.floor_m(along_m - HEADING_WINDOW_M),
        )
    }
}

/// The share of a walk's length that is done at a share of its time. The speed rises evenly over
/// the share `easing` of the time, and falls so at the end.
fn progress(time: f32, easing: f32) -> f32 {
    let eased = |time: f32| {
        if time < easing {
            time * time / (2.0 * easing)
        } else {
            time - easing / 2.0
        }
    };
    if time <= 0.5 {
        eased(time) / (1.0 - easing)
    } else {
        1.0 - eased(1.0 - time) / (1.0 - easing)
    }
}

fn turn_sec(size_deg: f32) -> f32 {
    TURN_SEC + size_deg.abs() / TURN_DEG_PER_SEC
}

/// Each frame of a span and the one after it, with the share of the span that has passed.
pub(super) fn shares_of(frames: &Range<u32>) -> impl Iterator<Item = (u32, f32)> + use<> {
    let Range { start, end } = *frames;
    (start..=end).map(move |frame| (frame, (frame - start) as f32 / (end - start) as f32))
}

impl Planner<'_> {
    pub fn turn(&mut self, actor: usize, to_deg: f32) {
        let size_deg = wrap_deg(to_deg - self.facing_deg(actor));
        if size_deg.abs() >= LEAST_TURN_DEG {
            let frames = self.spend(turn_sec(size_deg));
            self.turn_over(actor, to_deg, &frames);
        }
    }

    pub fn turn_over(&mut self, actor: usize, to_deg: f32, frames: &Range<u32>) {
        let from_deg = self.facing_deg(actor);
        for (frame, share) in shares_of(frames) {
            self.face(
                actor,
                frame,
                lerp_deg(from_deg, to_deg, smoothstep(0.0, 1.0, share)),
            );
        }
    }

    pub fn face(&mut self, actor: usize, frame: u32, angle_deg: f32) {
        self.keys
            .of(actor)
            .facing
            .insert(frame, Facing::Planned(wrap_deg(angle_deg)));
    }

    /// Moves an actor's feet at once, on the frame `frame`, while that cannot be seen.
    pub fn jump(&mut self, actor: usize, to_m: Vec3, frame: u32) {
        let from_m = self.feet_m(actor);
        let keys = &mut self.keys.of(actor).position_m;
        if let Some(before) = frame.checked_sub(1) {
            keys.insert(
                before,
                Key {
                    ease: Ease::Hold,
                    ..linear_key(before, from_m)
                },
            );
        }
        keys.insert(frame, linear_key(frame, to_m));
    }

    pub fn route(&self, space: &Space, from_m: Vec3, goal: &Goal) -> Planned<Vec<Vec3>> {
        if from_m.xz().distance(goal.centre_m()) > ROUTE_M {
            return refuse(
                format!("it is over {ROUTE_M} m away"),
                "give `positionM` keys for a walk as long as that",
            );
        }
        route::find(space, from_m, goal).or_else(|culprit| match culprit {
            Some(Culprit::Element(index))
                if self.scene.venue.leaves.contains_key(&index)
                    && !self.state.leaf(index).is_open =>
            {
                refuse(
                    format!(
                        "there is no route, since `{}` is shut",
                        self.name_of(Culprit::Element(index))
                    ),
                    "`open` it first",
                )
            }
            Some(culprit) => refuse(
                format!(
                    "there is no route, since `{}` is in the way",
                    self.name_of(culprit)
                ),
                "move one of them, or leave a wider gap",
            ),
            None => refuse(
                "there is no route to it",
                "join the two by steps of at most 26 cm, or by a ramp",
            ),
        })
    }

    fn speed_mps(&self, actor: usize) -> f32 {
        let figure = self.figure(actor);
        let gait = self.manner.gait.unwrap_or(Gait::Walk);
        let stride = figure.rig.motion.stride(gait, false);
        let speed_mps = stride.steps_per_sec
            * stride.step[1]
            * STEP_SHARE
            * figure.leg_m
            * figure.step_scale().max(1.0);
        match gait {
            Gait::Sneak => speed_mps,
            Gait::Walk | Gait::Trot | Gait::Run => {
                speed_mps.max(SLOWEST_WALK_MPS + SLOWEST_WALK_MPS_PER_M * figure.height_m)
            }
        }
    }

    /// Walks a route, and ends facing `end_deg`, or else the way that it was going.
    pub fn walk(&mut self, actor: usize, route_m: &[Vec3], end_deg: Option<f32>) {
        let path = Path::new(route_m);
        self.state.actors[actor].keeps_facing = false;
        if path.length_m() >= SHUFFLE_M {
            self.stride(actor, &path, end_deg);
        } else if path.length_m() > 0.0 {
            let to_deg = end_deg.unwrap_or(self.facing_deg(actor));
            let sec = SHUFFLE_SEC.max(turn_sec(wrap_deg(to_deg - self.facing_deg(actor))));
            let frames = self.travel(actor, &path, sec, 0.5);
            self.turn_over(actor, to_deg, &frames);
        }
        if let Some(end_deg) = end_deg {
            self.turn(actor, end_deg);
        }
    }

    fn stride(&mut self, actor: usize, path: &Path, end_deg: Option<f32>) {
        let length_m = path.length_m();
        let moving_turn_deg = |from_deg: f32, to_deg: f32| {
            wrap_deg(to_deg - from_deg).clamp(-MOVING_TURN_DEG, MOVING_TURN_DEG)
        };
        let first_deg = path.heading_deg(0.0);
        self.turn(
            actor,
            first_deg + moving_turn_deg(first_deg, self.facing_deg(actor)),
        );
        let start_offset_deg = wrap_deg(self.facing_deg(actor) - first_deg);
        let end_offset_deg = end_deg.map_or(0.0, |end_deg| {
            moving_turn_deg(path.heading_deg(length_m), end_deg)
        });

        let sec = (length_m / self.speed_mps(actor) + EASING_SEC).max(2.0 * EASING_SEC);
        let easing = EASING_SEC / sec;
        let frames = self.travel(actor, path, sec, easing);
        for (frame, time) in shares_of(&frames) {
            let along_m = progress(time, easing) * length_m;
            // The root turns the body early, while it is still slow.
            let offset_deg = start_offset_deg
                * smoothstep(1.0, 0.0, (along_m / MOVING_TURN_M).sqrt())
                + end_offset_deg
                    * smoothstep(
                        1.0,
                        0.0,
                        ((length_m - along_m).max(0.0) / MOVING_TURN_M).sqrt(),
                    );
            self.face(actor, frame, path.heading_deg(along_m) + offset_deg);
        }

        // A walk that is hurried to fit its `frames` takes the gait that its speed needs.
        if let Some(gait) = self
            .manner
            .gait
            .or((self.manner.pace >= 1.0).then_some(Gait::Walk))
        {
            self.keys.of(actor).gaits.push(GaitSpell { gait, frames });
        }
    }

    /// Adds the position keys of a move, once nobody will be in its way, and returns its frames.
    fn travel(&mut self, actor: usize, path: &Path, sec: f32, easing: f32) -> Range<u32> {
        let along_m = |time: f32| progress(time, easing) * path.length_m();
        let steps_m: Vec<_> = shares_of(&self.span(sec))
            .map(|(_, time)| path.floor_m(along_m(time)))
            .collect();
        self.wait_until(self.first_clear_frame(actor, &steps_m));

        let frames = self.spend(sec);
        let keys = self.keys.of(actor);
        for (frame, time) in shares_of(&frames) {
            let body_m = path.body_m(along_m(time));
            keys.position_m.insert(frame, linear_key(frame, body_m));
            keys.floor_offset_m
                .insert(frame, path.floor_m(along_m(time)).y - body_m.y);
        }
        frames
    }

    /// The first frame on which an actor can set off through `steps_m`, a point for each frame,
    /// without meeting anyone whose own walk is planned already.
    fn first_clear_frame(&self, actor: usize, steps_m: &[Vec3]) -> u32 {
        let scene = self.scene;
        let now = self.now();
        let movers: Vec<_> = (0..scene.histories.len())
            .filter(|&other| other != actor && scene.histories[other].last_move_frame() > now)
            .collect();
        let step_frames = scene.frames_in(YIELD_STEP_SEC).max(1) as usize;
        let mut starts = (now..now + scene.frames_in(LONGEST_YIELD_SEC)).step_by(step_frames);
        starts
            .find(|&start| {
                !movers
                    .iter()
                    .any(|&other| self.meets(actor, other, steps_m, start))
            })
            .unwrap_or(now)
    }

    fn meets(&self, actor: usize, other: usize, steps_m: &[Vec3], start_frame: u32) -> bool {
        let scene = self.scene;
        let history = &scene.histories[other];
        let gap_m = scene.radius_m(actor) + scene.radius_m(other) + PASSING_GAP_M;
        let arrival_frame = start_frame + steps_m.len() as u32;
        let end_frame =
            (history.last_move_frame() + 1).min(arrival_frame + scene.frames_in(LOOK_AHEAD_SEC));
        // Two who are close to begin with may part.
        let gap_m = gap_m
            .min(history.position_m(self.now()).distance(steps_m[0]) - f32::EPSILON)
            .max(gap_m / 2.0);
        (start_frame..end_frame).any(|frame| {
            let own_m = steps_m[((frame - start_frame) as usize).min(steps_m.len() - 1)];
            history.position_m(frame).distance(own_m) < gap_m && history.is_visible(frame)
        })
    }
}
