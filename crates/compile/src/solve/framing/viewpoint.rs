//! Solves for the position of a camera whose direction and lens are fixed, so that its subjects
//! stay in frame.
//!
//! Each bounding sphere to be kept in frame limits the camera's position by the four side planes of
//! the view frustum. So the nearest distance, and the room to slide sideways and up, have closed
//! forms.
//!
//! *View space* has the world's origin, with x to the camera's right, y up and z away from it.

use std::cmp::Ordering;

use super::subject::{Subject, leading};
use crate::solve::smoothing::smoothed;
use glam::{Mat3, Vec2, Vec3};
use reelwright_util::math::heading;

/// The safe area: subjects stay within this fraction of the frame.
const SAFE_FRACTION: f32 = 0.96;
/// Each pass of smoothing may use this much more of the frame than the pass before.
const SAFE_FRACTION_STEP: f32 = 0.02;
/// Places in the frame, measured from its middle as fractions of half of it. Eyes go on the upper
/// third.
const EYE_LINE: f32 = 1.0 / 3.0;
/// The room that is left in front of a face that is in profile, and the most that any face gets.
const LOOK_ROOM: f32 = 0.5;
const MAX_LOOK_ROOM: f32 = 0.3;
/// Feet come at least this low. Small figures with their eyes on the upper third would otherwise
/// leave the frame mostly floor.
const HIGHEST_FLOOR: f32 = 0.6;
/// Indoors that would leave a square or a tall frame mostly ceiling, so there they may come higher.
const HIGHEST_FLOOR_SQUARE: f32 = 0.42;
const HIGHEST_FLOOR_TALL: f32 = 0.0;
/// The camera stays this far from anything that it keeps in frame.
const MIN_RANGE_M: f32 = 0.12;
/// Stops a division by zero for a point that is level with the camera.
pub(super) const MIN_DEPTH_M: f32 = 1e-3;
/// In half-frames. A subject may stray twice as far across the frame as up it before that shows.
const STRAY_HALF_FRAMES: Vec2 = Vec2::new(4.0, 2.0);

/// A direction to look in, and a lens.
#[derive(Clone, Copy)]
pub(super) struct Viewpoint {
    pub world_from_view: Mat3,
    /// The tangent of half the field of view, across and up.
    pub tan_half_fov: Vec2,
    /// The share of the usual room that one actor gets to look into. Below 0 the room is behind
    /// them.
    pub look_room_share: f32,
    highest_floor: f32,
}

/// Where a point appears.
#[derive(Clone, Copy)]
pub(super) struct Projected {
    /// Normalised device coordinates: from -1 to 1 across the frame, and up it.
    pub in_frame: Vec2,
    pub depth_m: f32,
}

impl Viewpoint {
    /// `bearing_deg` and `rise_deg` are the camera's azimuth and elevation, as seen from its
    /// subject.
    pub fn new(bearing_deg: f32, rise_deg: f32, tan_half_fov: Vec2, is_indoors: bool) -> Viewpoint {
        let highest_floor = match tan_half_fov.y.total_cmp(&tan_half_fov.x) {
            Ordering::Greater if is_indoors => HIGHEST_FLOOR_TALL,
            Ordering::Equal if is_indoors => HIGHEST_FLOOR_SQUARE,
            _ => HIGHEST_FLOOR,
        };
        let forward = -heading(bearing_deg, rise_deg);
        let right = forward.cross(Vec3::Y).normalize();
        Viewpoint {
            world_from_view: Mat3::from_cols(right, right.cross(forward), forward),
            tan_half_fov,
            look_room_share: 1.0,
            highest_floor,
        }
    }

    pub fn forward(&self) -> Vec3 {
        self.world_from_view.z_axis
    }

    fn in_view(&self, in_world: Vec3) -> Vec3 {
        self.world_from_view.transpose() * in_world
    }

    /// The height of frame that a subject asks for. A whole figure that is seen from above is
    /// foreshortened, and needs less.
    pub fn frame_height_m(&self, subject: &Subject) -> f32 {
        match subject.floor_m {
            Some(_) => subject.frame_height_m * self.world_from_view.y_axis.y,
            None => subject.frame_height_m,
        }
    }

    pub fn project(&self, camera_m: Vec3, point_m: Vec3) -> Projected {
        let offset_m = self.in_view(point_m - camera_m);
        Projected {
            in_frame: offset_m.truncate() / self.tan_half_fov / offset_m.z.max(MIN_DEPTH_M),
            depth_m: offset_m.z,
        }
    }

    /// The camera's place in the world on each frame, given each frame's subjects.
    ///
    /// It stands still if one place is within `leeway`, as a fraction of the frame, of the best
    /// place for every frame. Otherwise it travels, smoothed over `radius_frames` each way.
    pub fn path_m(&self, frames: &[&[Subject]], leeway: f32, radius_frames: usize) -> Vec<Vec3> {
        let still_m = self.best_place_m(frames);
        let mut best_m = Vec::with_capacity(frames.len());
        let mut slack_m = Vec::with_capacity(frames.len());
        for &subjects in frames {
            let place_m = self.best_place_m(&[subjects]);
            let range_m = (self.in_view(subjects[0].anchor_m).z - place_m.z).max(0.0);
            best_m.push(place_m);
            slack_m.push((self.tan_half_fov * STRAY_HALF_FRAMES).extend(1.0) * range_m * leeway);
        }

        let mut path_m = best_m.clone();
        let is_near_still =
            |index: usize| (still_m - best_m[index]).abs().cmple(slack_m[index]).all();
        if (0..frames.len()).all(is_near_still) {
            path_m.fill(still_m);
        } else if radius_frames > 0 {
            // Smoothing makes the camera lag, so each pass is pulled back to hold its subjects.
            // Later passes smooth less and allow more, so that the last has little to correct.
            let passes = [
                (radius_frames, SAFE_FRACTION - SAFE_FRACTION_STEP),
                (radius_frames / 2, SAFE_FRACTION),
                (radius_frames / 3, SAFE_FRACTION + SAFE_FRACTION_STEP),
            ];
            for (radius_frames, safe_fraction) in passes {
                path_m = smoothed(&path_m, radius_frames);
                for (index, place_m) in path_m.iter_mut().enumerate() {
                    let near_best_m = place_m.clamp(
                        best_m[index] - slack_m[index],
                        best_m[index] + slack_m[index],
                    );
                    *place_m = self.nearest_holding_m(near_best_m, &[frames[index]], safe_fraction);
                }
            }
        }
        path_m
            .into_iter()
            .map(|place_m| self.world_from_view * place_m)
            .collect()
    }

    /// The place in view space that composes the subjects best over some frames.
    fn best_place_m(&self, frames: &[&[Subject]]) -> Vec3 {
        let wanted_z_m = mean_over(frames, |subjects| self.z_for_size_m(subjects));
        let z_m = self
            .nearest_holding_m(Vec3::Z * wanted_z_m, frames, SAFE_FRACTION)
            .z;
        let x_m = mean_over(frames, |subjects| self.best_x_m(subjects, z_m));
        let y_m = mean_over(frames, |subjects| self.best_y_m(subjects, z_m));
        self.nearest_holding_m(Vec3::new(x_m, y_m, z_m), frames, SAFE_FRACTION)
    }

    /// The depth from which every leading subject is no larger than the size asked for.
    fn z_for_size_m(&self, subjects: &[Subject]) -> f32 {
        let z_for = |subject: &Subject| {
            self.in_view(subject.anchor_m).z
                - self.frame_height_m(subject) / (2.0 * self.tan_half_fov.y)
        };
        leading(subjects).map(z_for).fold(f32::MAX, f32::min)
    }

    /// Half of the frame's width and height at a subject, for a camera at this depth.
    fn half_frame_m(&self, subject: &Subject, camera_z_m: f32) -> Vec2 {
        self.tan_half_fov * (self.in_view(subject.anchor_m).z - camera_z_m)
    }

    /// A group is centred. One actor is given room to look into.
    fn best_x_m(&self, subjects: &[Subject], camera_z_m: f32) -> f32 {
        if let [only] = subjects {
            let gaze = only.forward.filter(|_| only.actor.is_some());
            let sideways = gaze.map_or(0.0, |forward| self.in_view(forward).x);
            let look_room = (sideways * LOOK_ROOM).clamp(-MAX_LOOK_ROOM, MAX_LOOK_ROOM);
            return self.in_view(only.anchor_m).x
                + look_room * self.look_room_share * self.half_frame_m(only, camera_z_m).x;
        }
        let places_m = subjects
            .iter()
            .map(|subject| self.in_view(subject.anchor_m).x);
        let left_m = places_m.clone().fold(f32::MAX, f32::min);
        let right_m = places_m.fold(f32::MIN, f32::max);
        left_m.midpoint(right_m)
    }

    /// The highest eyes go on the eye line, unless that would show too much floor.
    fn best_y_m(&self, subjects: &[Subject], camera_z_m: f32) -> f32 {
        let half_height_m = |subject: &Subject| self.half_frame_m(subject, camera_z_m).y;
        let y_for_anchor = |subject: &Subject| {
            let line = if subject.actor.is_some() {
                EYE_LINE
            } else {
                0.0
            };
            self.in_view(subject.anchor_m).y - half_height_m(subject) * line
        };
        let y_for_floor = |subject: &Subject| {
            Some(self.in_view(subject.floor_m?).y + half_height_m(subject) * self.highest_floor)
        };
        let lowest_for_floor_m = subjects.iter().filter_map(y_for_floor).reduce(f32::min);
        leading(subjects)
            .map(y_for_anchor)
            .chain(lowest_for_floor_m)
            .fold(f32::MIN, f32::max)
    }

    /// The position nearest to `wanted_m` that keeps every subject within `safe_fraction` of the
    /// frame. Both positions are in view space.
    fn nearest_holding_m(&self, wanted_m: Vec3, frames: &[&[Subject]], safe_fraction: f32) -> Vec3 {
        let tan_half_fov = self.tan_half_fov * safe_fraction;
        let balls = frames
            .iter()
            .copied()
            .flatten()
            .flat_map(|subject| &subject.kept);

        let mut z_m = wanted_m.z;
        for ball in balls.clone() {
            z_m = z_m.min(self.in_view(ball.centre_m).z - ball.radius_m - MIN_RANGE_M);
        }

        // A ball touches a side of the frame when its centre is this many radii across from it.
        let secant = (tan_half_fov * tan_half_fov + 1.0).map(f32::sqrt);
        let mut min_m = Vec2::MIN;
        let mut max_m = Vec2::MAX;
        for ball in balls {
            let centre_m = self.in_view(ball.centre_m);
            let room_m = tan_half_fov * (centre_m.z - z_m) - ball.radius_m * secant;
            min_m = min_m.max(centre_m.truncate() - room_m);
            max_m = max_m.min(centre_m.truncate() + room_m);
        }

        // If the bounds cross, the camera backs away until they meet.
        let back_m = ((min_m - max_m) / (2.0 * tan_half_fov))
            .max_element()
            .max(0.0);
        let across_m = wanted_m
            .truncate()
            .max(min_m - tan_half_fov * back_m)
            .min(max_m + tan_half_fov * back_m);
        across_m.extend(z_m - back_m)
    }
}

fn mean_over(frames: &[&[Subject]], value_of: impl Fn(&[Subject]) -> f32) -> f32 {
    frames
        .iter()
        .map(|subjects| value_of(subjects))
        .sum::<f32>()
        / frames.len() as f32
}
