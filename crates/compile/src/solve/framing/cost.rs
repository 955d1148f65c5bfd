//! The cost function of automatic framing: how bad a candidate camera is on one frame. A cost of
//! about 1 is a small blemish.
//!
//! Lengths in `_HEADS` are multiples of the height of the actor's head.

use super::subject::{Subject, leading};
use super::viewpoint::{MIN_DEPTH_M, Viewpoint};
use crate::framing::Framing;
use crate::solve::sight::{Obstacle, Obstacles, face_points_m};
use glam::{Vec2, Vec3};
use reelwright_motion::sample::Body;
use reelwright_motion::scene::{Set, Target};
use reelwright_spec::doc::ShotSize;
use reelwright_stage::Placing;
use std::sync::Arc;

/// The cost of breaking a hard rule, such as hiding a face.
pub(super) const FAULT: f32 = 100.0;
/// A candidate is judged on at most this many frames.
pub(super) const PROBE_COUNT: usize = 7;

/// The ideal angle between a lone actor's face and the camera: a three-quarter view.
const THREE_QUARTER_DEG: f32 = 30.0;
/// For each kind of subject, how far its front may turn away for free, and the further turn that
/// costs 1.
const SINGLE_TOLERANCE_DEG: f32 = 18.0;
const OBJECT_TOLERANCE_DEG: f32 = 30.0;
const GROUP_FREE_DEG: f32 = 60.0;
const GROUP_TOLERANCE_DEG: f32 = 30.0;
const WIDE_FREE_DEG: f32 = 90.0;
const WIDE_TOLERANCE_DEG: f32 = 90.0;

/// The cost of a frame that is twice as large as was asked for.
const TOO_LOOSE: f32 = 1.5;
/// A chosen shot costs more again from this multiple of its size on, where its actors are too small
/// to act.
const SMALL_FROM: f32 = 1.4;
const SMALL_TOLERANCE: f32 = 0.16;
/// The cost of a bystander in frame, who counts if nearer than this multiple of the subject's
/// depth.
const BYSTANDER: f32 = 2.5;
const BYSTANDER_DEPTH_RATIO: f32 = 1.2;
const BYSTANDER_HALF_WIDTH_HEADS: f32 = 1.8;
/// The further cost of one who is nearer than this fraction of it in a single, and so is the
/// largest thing in the frame.
const LOOMING_BYSTANDER: f32 = 9.0;
const LOOMING_DEPTH_RATIO: f32 = 0.85;
/// The further cost of any such bystander, in a single that must be clean.
const BYSTANDER_IN_SINGLE: f32 = 14.0;
/// The cost of one whose head is above this place in the frame, and so is cut off, as an adult's is
/// beside a child.
const HEADLESS_BYSTANDER: f32 = 14.0;
const HEADLESS_FROM: f32 = 0.8;
/// The cost of the set's hiding the face of someone who is coming in or going out, as a door must.
const HIDDEN_BY_DOOR: f32 = 1.5;
/// The cost of hiding that face in any other way, or one of a group who does not speak.
const HIDDEN_EXTRA: f32 = 7.0;

/// The cost of looking straight along someone who lies down, whose card would then be turned across
/// the bed. There is none until the view is this much along them, or if their hips are more than
/// this many half frames from the middle.
const END_ON: f32 = 24.0;
const END_ON_FROM_SHARE: f32 = 0.4;
const END_ON_HALF_FRAMES: f32 = 1.4;

/// In an over-the-shoulder shot, the near head's centre belongs between this fraction of the way
/// out from the middle and the frame's edge, less a little of its own width.
const SHOULDER_MIN_OFFSET: f32 = 0.6;
const SHOULDER_INSET_HALF_WIDTHS: f32 = 0.1;
const SHOULDER_INNER_TOLERANCE: f32 = 0.2;
const SHOULDER_OUTER_TOLERANCE: f32 = 0.08;
/// Nearer than this fraction of the subject's depth, the near head starts to fill the frame.
const SHOULDER_MIN_DEPTH_RATIO: f32 = 0.62;
const SHOULDER_DEPTH_TOLERANCE: f32 = 0.06;

/// The camera keeps this far off the floor, and under the ceiling.
const CLEARANCE_M: f32 = 0.1;
/// The cost of a hidden chest, in a medium or wider shot.
const HIDDEN_CHEST: f32 = 1.0;
const CHOSEN_HIDDEN_CHEST: f32 = 5.0;
/// Points round the edge of the frame, at which the picture is checked for clutter and for void.
const EDGE_POINTS: [Vec2; 8] = [
    Vec2::new(-0.95, -0.9),
    Vec2::new(-0.95, 0.0),
    Vec2::new(-0.95, 0.9),
    Vec2::new(0.0, 0.9),
    Vec2::new(0.95, 0.9),
    Vec2::new(0.95, 0.0),
    Vec2::new(0.95, -0.9),
    Vec2::new(0.0, -0.9),
];
/// The cost of an edge point that shows something nearer than this fraction of the subject's depth.
const CLUTTER: f32 = 0.8;
const CLUTTER_DEPTH_RATIO: f32 = 0.55;
/// The cost of an edge point that looks past the outside of a room. It is higher in a chosen shot,
/// which can leave someone out instead.
const VOID: f32 = 1.2;
const CHOSEN_VOID: f32 = 7.0;
/// The cost of each of these heights in the middle of a tall or square frame that shows the
/// ceiling.
const CEILING: f32 = 5.0;
const CEILING_HEIGHTS: [f32; 3] = [0.66, 0.56, 0.46];

/// The scene on one of the frames that candidates are judged on.
pub(super) struct Probe<'a> {
    pub subjects: &'a [Subject],
    pub bodies: Vec<Body>,
    /// The set's elements, in their places on that frame.
    pub placing: Arc<Placing>,
    /// The actors who are coming in or going out, and are not speaking.
    pub passing: Vec<usize>,
    /// The people who are lying down.
    pub lying: Vec<usize>,
}

/// The inside of an interior set. Its open side faces +Z.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub min_m: Vec3,
    pub max_m: Vec3,
}

/// What candidates are judged against.
pub(super) struct Judge<'a> {
    pub framing: &'a Framing,
    pub set: &'a Set,
    pub room: Option<Room>,
    /// The subjects of a chosen group shot who say nothing in it.
    pub extras: Vec<usize>,
}

pub(super) fn squared(value: f32) -> f32 {
    value * value
}

/// A one-sided quadratic penalty: 0 while `excess` is negative, and 1 when it equals `tolerance`.
fn excess_cost(excess: f32, tolerance: f32) -> f32 {
    squared(excess.max(0.0) / tolerance)
}

impl Judge<'_> {
    /// Whether it is a close single that was asked for, and that has a free choice of direction. A
    /// chosen one can become a two-shot instead.
    pub fn must_be_clean(&self) -> bool {
        let framing = self.framing;
        matches!(framing.subjects[..], [Target::Actor(_)])
            && framing.size > ShotSize::Medium
            && framing.over.is_none()
            && framing.from_deg.is_none()
            && !framing.is_chosen
    }

    /// How badly the subjects are turned from the camera.
    pub fn turned_away(&self, view: &Viewpoint, probe: &Probe) -> f32 {
        let toward_camera = -view.forward();
        let cost_of = |subject: &Subject| {
            let angle = subject
                .forward
                .map_or(0.0, |forward| forward.angle_between(toward_camera));
            let angle_deg = angle.to_degrees();
            if self.framing.size == ShotSize::Wide
                || subject
                    .actor
                    .is_some_and(|actor| probe.passing.contains(&actor))
            {
                excess_cost(angle_deg - WIDE_FREE_DEG, WIDE_TOLERANCE_DEG)
            } else if probe.subjects.len() > 1 {
                excess_cost(angle_deg - GROUP_FREE_DEG, GROUP_TOLERANCE_DEG)
            } else if subject.actor.is_some() {
                squared((angle_deg - THREE_QUARTER_DEG) / SINGLE_TOLERANCE_DEG)
            } else {
                squared(angle_deg / OBJECT_TOLERANCE_DEG)
            }
        };
        probe.subjects.iter().map(cost_of).sum::<f32>() / probe.subjects.len() as f32
    }

    /// The cost of a frame looser than the size asked for, of a badly placed shoulder in an
    /// over-the-shoulder shot, and of bystanders in frame.
    pub fn composition(&self, view: &Viewpoint, probe: &Probe, camera_m: Vec3) -> f32 {
        let depth_m = |subject: &Subject| view.project(camera_m, subject.anchor_m).depth_m;
        let looseness = |subject: &Subject| {
            2.0 * view.tan_half_fov.y * depth_m(subject) / view.frame_height_m(subject)
        };
        let least_looseness = leading(probe.subjects)
            .map(looseness)
            .fold(f32::MAX, f32::min);
        let mut cost = TOO_LOOSE * (least_looseness - 1.0).max(0.0);
        if self.framing.is_chosen && self.framing.size <= ShotSize::Full {
            cost += excess_cost(least_looseness - SMALL_FROM, SMALL_TOLERANCE).min(FAULT / 4.0);
        }

        let subject_depth_m = depth_m(&probe.subjects[0]);
        for (actor, body) in probe.bodies.iter().enumerate() {
            if !body.visible {
                continue;
            }
            if probe.lying.contains(&actor) {
                cost += end_on_cost(view, body, camera_m);
            }
            let head = view.project(camera_m, body.head_m);
            let offset = head.in_frame.x.abs();
            let half_width =
                body.head_size_m * 0.5 / view.tan_half_fov.x / head.depth_m.max(MIN_DEPTH_M);

            if Some(actor) == self.framing.over {
                let overhang = offset - 1.0 + half_width * SHOULDER_INSET_HALF_WIDTHS;
                cost += excess_cost(overhang, SHOULDER_OUTER_TOLERANCE)
                    + excess_cost(SHOULDER_MIN_OFFSET - offset, SHOULDER_INNER_TOLERANCE);

                let depth_ratio = head.depth_m / subject_depth_m;
                let behind_subject = if depth_ratio >= 1.0 { FAULT } else { 0.0 };
                cost += excess_cost(
                    SHOULDER_MIN_DEPTH_RATIO - depth_ratio,
                    SHOULDER_DEPTH_TOLERANCE,
                ) + behind_subject;
                continue;
            }

            let is_subject = probe
                .subjects
                .iter()
                .any(|subject| subject.actor == Some(actor));
            let is_near =
                head.depth_m > 0.0 && head.depth_m < subject_depth_m * BYSTANDER_DEPTH_RATIO;
            let is_in_frame = offset - half_width * BYSTANDER_HALF_WIDTH_HEADS < 1.0;
            let is_headless = head.depth_m > 0.0 && offset < 1.0 && head.in_frame.y > HEADLESS_FROM;
            if self.framing.is_chosen
                && !is_subject
                && is_headless
                && probe.subjects[0].actor.is_some()
            {
                cost += HEADLESS_BYSTANDER;
            }
            if !is_subject && is_near && is_in_frame && self.framing.size > ShotSize::Wide {
                cost += BYSTANDER;
                let looms = head.depth_m < subject_depth_m * LOOMING_DEPTH_RATIO
                    && self.framing.size > ShotSize::Full;
                cost += LOOMING_BYSTANDER * f32::from(looms);
                cost += BYSTANDER_IN_SINGLE * f32::from(self.must_be_clean());
            }
        }
        cost
    }

    /// The cost of occlusion: hidden subjects, a camera inside something, and clutter or void at
    /// the frame's edges.
    pub fn sight_lines(&self, view: &Viewpoint, probe: &Probe, camera_m: Vec3) -> f32 {
        if !self.has_room_for_camera(probe, camera_m) {
            // One such frame is a whole fault, though each frame's cost is averaged.
            return FAULT * PROBE_COUNT as f32;
        }

        let obstacles = Obstacles {
            placing: &probe.placing,
            bodies: &probe.bodies,
        };
        let mut cost = 0.0;
        for (subject, &target) in probe.subjects.iter().zip(&self.framing.subjects) {
            let obstacle_to = |point_m| obstacles.between(camera_m, point_m, subject.actor);
            let Some(actor) = subject.actor else {
                if obstacle_to(subject.anchor_m)
                    .is_some_and(|found| !self.is_part_of(&found, target, probe))
                {
                    cost += FAULT;
                }
                continue;
            };

            let body = &probe.bodies[actor];
            let is_passing = probe.passing.contains(&actor);
            for obstacle in face_points_m(body, camera_m)
                .into_iter()
                .filter_map(obstacle_to)
            {
                cost += match obstacle {
                    Obstacle::Element(_) if is_passing => HIDDEN_BY_DOOR,
                    _ if is_passing || self.extras.contains(&actor) => HIDDEN_EXTRA,
                    _ => FAULT,
                } / 2.0;
            }
            let chest_m = body.neck_m.midpoint(body.hips_m);
            if self.framing.size <= ShotSize::Medium && obstacle_to(chest_m).is_some() {
                let is_chosen_freely = self.framing.is_chosen && !is_passing;
                cost += if is_chosen_freely {
                    CHOSEN_HIDDEN_CHEST
                } else {
                    HIDDEN_CHEST
                };
            }
        }

        let subject_depth_m = view.project(camera_m, probe.subjects[0].anchor_m).depth_m;
        for point in EDGE_POINTS {
            let direction = view.world_from_view * (point * view.tan_half_fov).extend(1.0);
            let near_m = camera_m + direction * subject_depth_m * CLUTTER_DEPTH_RATIO;
            if probe.placing.obstruction(camera_m, near_m).is_some() {
                cost += CLUTTER;
            }
            if self
                .room
                .is_some_and(|room| looks_past(room, camera_m, direction))
            {
                cost += if self.framing.is_chosen {
                    CHOSEN_VOID
                } else {
                    VOID
                };
            }
        }
        let is_tall = view.tan_half_fov.y >= view.tan_half_fov.x;
        if let Some(room) = self.room.filter(|_| is_tall) {
            let directions = CEILING_HEIGHTS.map(|height| {
                view.world_from_view * Vec3::new(0.0, height * view.tan_half_fov.y, 1.0)
            });
            cost += CEILING
                * directions
                    .into_iter()
                    .filter(|&direction| meets_ceiling(room, camera_m, direction))
                    .count() as f32;
        }
        cost
    }

    fn has_room_for_camera(&self, probe: &Probe, camera_m: Vec3) -> bool {
        let foot_heights_m = probe.bodies.iter().map(|body| body.feet_m[0].y);
        let floor_m = foot_heights_m.reduce(f32::min).unwrap_or(f32::MIN);
        let is_in_floor = camera_m.y < floor_m + CLEARANCE_M;
        let is_in_ceiling = (self.room).is_some_and(|room| {
            camera_m.y > room.max_m.y - CLEARANCE_M && camera_m.z < room.max_m.z
        });
        !is_in_floor && !is_in_ceiling && probe.placing.around(camera_m).is_none()
    }

    /// Whether the obstacle belongs to the target element. An element's own surface lies between
    /// the camera and its middle, and does not count as hiding it.
    fn is_part_of(&self, obstacle: &Obstacle, target: Target, probe: &Probe) -> bool {
        match (obstacle, target) {
            (Obstacle::Element(id), Target::Element(index)) => {
                probe.placing.is_part_of(id, self.set.element_id(index))
            }
            _ => false,
        }
    }
}

fn end_on_cost(view: &Viewpoint, body: &Body, camera_m: Vec3) -> f32 {
    let trunk = (body.neck_m - body.hips_m).normalize_or(Vec3::Y);
    let hips = view.project(camera_m, body.hips_m);
    if hips.depth_m <= 0.0 || hips.in_frame.x.abs() > END_ON_HALF_FRAMES {
        return 0.0;
    }
    let along_share = trunk
        .dot((body.hips_m - camera_m).with_y(0.0).normalize_or_zero())
        .abs();
    END_ON * excess_cost(along_share - END_ON_FROM_SHARE, 1.0 - END_ON_FROM_SHARE)
}

/// Whether a ray reaches the height of the ceiling before it has passed the back wall or a side
/// one.
fn meets_ceiling(room: Room, camera_m: Vec3, direction: Vec3) -> bool {
    let level_m = camera_m + direction * (room.max_m.y - camera_m.y) / direction.y;
    direction.y > 0.0
        && level_m.z > room.min_m.z
        && (room.min_m.x..room.max_m.x).contains(&level_m.x)
}

/// Whether a ray from a camera outside a room misses the room's open side.
fn looks_past(room: Room, camera_m: Vec3, direction: Vec3) -> bool {
    /// A ray that runs along the open side, or away from it, is taken to meet it far off.
    const MIN_APPROACH: f32 = 1e-3;
    let is_outside = camera_m.cmplt(room.min_m).any() || camera_m.cmpgt(room.max_m).any();
    if !is_outside {
        return false;
    }
    let entry_m =
        camera_m + direction * (room.max_m.z - camera_m.z) / direction.z.min(-MIN_APPROACH);
    let is_beside_room = camera_m.z < room.max_m.z;
    is_beside_room
        || entry_m.cmplt(room.min_m).any()
        || entry_m.truncate().cmpgt(room.max_m.truncate()).any()
}
