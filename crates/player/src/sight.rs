//! Who can be seen from where. Shots are chosen by it, and checked by it.

use crate::scene::Playing;
use glam::{Vec3, Vec3Swizzles};
use reelwright_character::Pose;
use reelwright_stage::Placing;

/// A card is drawn in front of anything that is no further in front of it than this.
const CARD_BIAS_M: f32 = 0.2;
/// A camera within this of the line between two people, as a sine, is on neither side of it.
const ON_THE_LINE: f32 = 0.08;

/// An actor at one frame, as a few points in the world.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub visible: bool,
    pub eye_m: Vec3,
    pub head_m: Vec3,
    pub head_size_m: f32,
    /// The way the face points, and the way the crown does.
    pub forward: Vec3,
    pub up: Vec3,
    pub neck_m: Vec3,
    pub hips_m: Vec3,
    pub feet_m: [Vec3; 2],
    pub half_width_m: f32,
}

impl Body {
    /// The eyes, the cheeks and the mouth, as a viewer at `eye_m` would look for them.
    pub fn face_m(&self, eye_m: Vec3) -> [Vec3; 4] {
        let middle_m = self.head_m.midpoint(self.eye_m);
        let across_m =
            (eye_m - middle_m).cross(self.up).normalize_or_zero() * self.head_size_m * 0.28;
        [
            self.eye_m,
            middle_m + across_m,
            middle_m - across_m,
            self.eye_m - self.up * self.head_size_m * 0.3,
        ]
    }

    /// Whether it stands between a viewer and a point.
    pub fn hides(&self, eye_m: Vec3, point_m: Vec3) -> bool {
        let (way, range_m) = (point_m - eye_m).normalize_and_length();
        let trunk =
            [0.0, 0.4, 0.75].map(|up| (self.hips_m.lerp(self.neck_m, up), self.half_width_m));
        let crosses = |(centre_m, radius_m): (Vec3, f32)| {
            let along_m = (centre_m - eye_m).dot(way);
            along_m > 0.0
                && along_m < range_m - radius_m / 2.0
                && (eye_m + way * along_m).distance(centre_m) < radius_m
        };
        self.visible
            && trunk
                .into_iter()
                .chain([(self.head_m, self.head_size_m * 0.65)])
                .any(crosses)
    }
}

/// What is in the way.
pub enum Obstacle<'a> {
    Element(&'a str),
    Actor(usize),
}

/// What stops a viewer at `eye_m` seeing a point, which is on the actor `own` if it is on any.
pub fn obstacle<'a>(
    placing: &'a Placing,
    bodies: &[Body],
    own: Option<usize>,
    eye_m: Vec3,
    point_m: Vec3,
) -> Option<Obstacle<'a>> {
    let element = placing
        .obstruction(eye_m, point_m.move_towards(eye_m, CARD_BIAS_M))
        .map(|hit| Obstacle::Element(hit.0));
    element.or_else(|| {
        (0..bodies.len())
            .find(|&index| Some(index) != own && bodies[index].hides(eye_m, point_m))
            .map(Obstacle::Actor)
    })
}

/// Which side of the line between two people a camera is on, as 1 or -1, unless it is on the line.
pub fn side_of_line([first, second]: [&Body; 2], camera_m: Vec3) -> Option<f32> {
    let (line, to_camera) = (
        (second.hips_m - first.hips_m).xz(),
        (camera_m - first.hips_m.midpoint(second.hips_m)).xz(),
    );
    let sine = line
        .normalize_or_zero()
        .perp_dot(to_camera.normalize_or_zero());
    (first.visible && second.visible && sine.abs() > ON_THE_LINE).then(|| sine.signum())
}

impl Playing<'_> {
    pub fn body(&self, index: usize, frame: u32) -> Body {
        let (figure, state) = (self.figure(index), self.state(index, frame));
        let (pose, world) = (Pose::solve(figure, &state), state.world_from_character());
        let head = world * pose.head;
        Body {
            visible: state.visible,
            eye_m: world.transform_point3(pose.eye_m()),
            head_m: head.translation.into(),
            head_size_m: figure.head_m,
            forward: head.transform_vector3(Vec3::Z).normalize(),
            up: head.transform_vector3(Vec3::Y).normalize(),
            neck_m: world.transform_point3(pose.trunk.neck_m),
            hips_m: world.transform_point3(pose.trunk.hips_m()),
            feet_m: pose
                .legs
                .map(|leg| world.transform_point3(leg.heel_m.midpoint(leg.ball_m))),
            half_width_m: pose.trunk.shoulders_m[0].distance(pose.trunk.shoulders_m[1]) / 2.0,
        }
    }

    pub fn bodies(&self, frame: u32) -> Vec<Body> {
        (0..self.scene.actors.len())
            .map(|index| self.body(index, frame))
            .collect()
    }

    /// The two actors who are talking at about a frame: the one who speaks last, and the other who spoke before or next.
    pub fn speakers(&self, frame: u32) -> Option<[usize; 2]> {
        let lines = self
            .scene
            .actors
            .iter()
            .enumerate()
            .flat_map(|(index, actor)| {
                actor
                    .speech
                    .iter()
                    .map(move |line| (line.start_frame, index))
            });
        let mut lines: Vec<_> = lines.collect();
        lines.sort_unstable();
        let now = lines
            .partition_point(|line| self.seconds(frame, line.0) < 0.5)
            .saturating_sub(1);
        let speaker = lines.get(now)?.1;
        let other = lines[..now]
            .iter()
            .rev()
            .chain(&lines[now..])
            .find(|line| line.1 != speaker)?
            .1;
        Some([speaker.min(other), speaker.max(other)])
    }
}
