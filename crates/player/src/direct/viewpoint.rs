//! Where a camera that points one way must stand to hold its subjects.
//!
//! With the direction and the lens fixed, each thing to be kept in frame bounds the camera's place by four planes. So
//! the nearest distance, and the room to slide sideways and up, have closed forms.

use super::smoothed;
use super::subject::Subject;
use glam::{Mat3, Vec2, Vec3};
use reelwright_util::math::heading;

/// What must be kept stays within this share of the frame.
const SAFE: f32 = 0.96;
/// From the middle, as shares of half the frame: the upper third, and the room that is left for a look.
const EYE_LINE: f32 = 1.0 / 3.0;
const LOOK_ROOM: f32 = 0.5;
const MOST_LOOK_ROOM: f32 = 0.3;
/// Small figures with their eyes on the upper third would leave the frame mostly floor, so feet come at least this low.
const HIGHEST_FLOOR: f32 = 0.6;
const LEAST_RANGE_M: f32 = 0.12;

/// A direction to look in, and a lens. Its own space has x to the right, y up and z away from the camera.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub world_from_own: Mat3,
    /// Half the frame's width and height, at a distance of 1.
    pub spread: Vec2,
}

/// The subjects that set a shot's size and height: its people, if it has any.
pub fn leading(subjects: &[Subject]) -> impl Iterator<Item = &Subject> {
    let has_people = subjects.iter().any(|subject| subject.actor.is_some());
    subjects
        .iter()
        .filter(move |subject| subject.actor.is_some() == has_people)
}

impl Viewpoint {
    /// `bearing_deg` and `rise_deg` are those of the camera, from its subject.
    pub fn new(bearing_deg: f32, rise_deg: f32, spread: Vec2) -> Viewpoint {
        let forward = -heading(bearing_deg, rise_deg);
        let right = forward.cross(Vec3::Y).normalize();
        Viewpoint {
            world_from_own: Mat3::from_cols(right, right.cross(forward), forward),
            spread,
        }
    }

    pub fn own(&self, point_m: Vec3) -> Vec3 {
        self.world_from_own.transpose() * point_m
    }

    /// The height of frame that a subject asks for. A whole figure is foreshortened from above, and needs less.
    pub fn frame_m(&self, subject: &Subject) -> f32 {
        subject.frame_m
            * if subject.floor_m.is_some() {
                self.world_from_own.y_axis.y
            } else {
                1.0
            }
    }

    /// Where a camera at `camera_m` shows a point, from -1 to 1 each way, and how far off the point is.
    pub fn shows(&self, camera_m: Vec3, point_m: Vec3) -> (Vec2, f32) {
        let seen = self.own(point_m - camera_m);
        (seen.truncate() / self.spread / seen.z.max(1e-3), seen.z)
    }

    /// The nearest place to `wanted` that holds all that must be kept. Both are in its own space.
    fn holding<'a>(
        &self,
        wanted: Vec3,
        subjects: impl Iterator<Item = &'a Subject> + Clone,
        safe: f32,
    ) -> Vec3 {
        let (spread, balls) = (self.spread * safe, || {
            subjects
                .clone()
                .flat_map(|subject| &subject.keep_m)
                .map(|(centre_m, radius_m)| (self.own(*centre_m), *radius_m))
        });
        let depth = balls()
            .map(|(centre, radius)| centre.z - radius - LEAST_RANGE_M)
            .fold(wanted.z, f32::min);
        let (mut least, mut most) = (Vec2::MIN, Vec2::MAX);
        for (centre, radius) in balls() {
            let room =
                spread * (centre.z - depth) - radius * (spread * spread + 1.0).map(f32::sqrt);
            (least, most) = (
                least.max(centre.truncate() - room),
                most.min(centre.truncate() + room),
            );
        }
        let back = ((least - most) / (2.0 * spread)).max_element().max(0.0);
        wanted
            .truncate()
            .max(least - spread * back)
            .min(most + spread * back)
            .extend(depth - back)
    }

    /// The place, in its own space, that composes the subjects best over some frames.
    fn composing(&self, frames: &[&[Subject]]) -> Vec3 {
        let all = || frames.iter().flat_map(|subjects| subjects.iter());
        let mean = |value: &dyn Fn(&[Subject]) -> f32| {
            frames.iter().map(|subjects| value(subjects)).sum::<f32>() / frames.len() as f32
        };
        let sized = |subject: &Subject| {
            self.own(subject.anchor_m).z - self.frame_m(subject) / (2.0 * self.spread.y)
        };
        let depth = self
            .holding(
                Vec3::Z * mean(&|subjects| leading(subjects).map(sized).fold(f32::MAX, f32::min)),
                all(),
                SAFE,
            )
            .z;
        let half = |subject: &Subject| self.spread * (self.own(subject.anchor_m).z - depth);
        let across = mean(&|subjects| match subjects {
            [only] => {
                let looks = only
                    .forward
                    .filter(|_| only.actor.is_some())
                    .map_or(0.0, |forward| self.own(forward).x);
                self.own(only.anchor_m).x
                    + (looks * LOOK_ROOM).clamp(-MOST_LOOK_ROOM, MOST_LOOK_ROOM) * half(only).x
            }
            _ => {
                let places = || subjects.iter().map(|subject| self.own(subject.anchor_m).x);
                places()
                    .fold(f32::MAX, f32::min)
                    .midpoint(places().fold(f32::MIN, f32::max))
            }
        });
        let height = mean(&|subjects| {
            let lined_up = |subject: &Subject| {
                self.own(subject.anchor_m).y
                    - half(subject).y
                        * if subject.actor.is_some() {
                            EYE_LINE
                        } else {
                            0.0
                        }
            };
            let grounded = subjects
                .iter()
                .filter_map(|subject| {
                    Some(self.own(subject.floor_m?).y + half(subject).y * HIGHEST_FLOOR)
                })
                .reduce(f32::min);
            leading(subjects)
                .map(lined_up)
                .chain(grounded)
                .fold(f32::MIN, f32::max)
        });
        self.holding(Vec3::new(across, height, depth), all(), SAFE)
    }

    /// The camera's place in the world on each frame. It stands still if one place is within `leeway`, as a share of
    /// the frame, of the best for every frame; otherwise it travels, smoothed over `reach` frames each way.
    pub fn path_m(&self, frames: &[&[Subject]], leeway: f32, reach: usize) -> Vec<Vec3> {
        let (still, mut path) = (
            self.composing(frames),
            frames
                .iter()
                .map(|subjects| self.composing(&[subjects]))
                .collect::<Vec<_>>(),
        );
        // A subject may stray twice as far across the frame as up it before that shows.
        let scale = |best: &Vec3, subjects: &[Subject]| {
            (self.spread * Vec2::new(4.0, 2.0)).extend(1.0)
                * (self.own(subjects[0].anchor_m).z - best.z).max(0.0)
        };
        let is_near = |(best, subjects): (&Vec3, &&[Subject])| {
            (still - *best)
                .abs()
                .cmple(scale(best, subjects) * leeway)
                .all()
        };
        if path.iter().zip(frames).all(is_near) {
            path.fill(still);
        } else if reach > 0 {
            // Smoothing may lag the best place only by so much. Each pass is held to a wider frame than the one before, so
            // that the last has little left to correct.
            let best = path.clone();
            for (reach, safe) in [
                (reach, SAFE - 0.02),
                (reach / 2, SAFE),
                (reach / 3, SAFE + 0.02),
            ] {
                let held = |((place, best), subjects): ((Vec3, &Vec3), &&[Subject])| {
                    let slack = scale(best, subjects) * leeway;
                    self.holding(
                        place.clamp(*best - slack, *best + slack),
                        subjects.iter(),
                        safe,
                    )
                };
                path = smoothed(&path, reach)
                    .into_iter()
                    .zip(&best)
                    .zip(frames)
                    .map(held)
                    .collect();
            }
        }
        path.into_iter()
            .map(|place| self.world_from_own * place)
            .collect()
    }
}
