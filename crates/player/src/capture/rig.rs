//! Where the cameras of a capture stand.

use glam::Vec3;
use reelwright_draw::Camera;
use reelwright_light::Tracer;
use reelwright_spec::doc::Set;
use reelwright_stage::{Placing, room_m};
use reelwright_util::math::{heading, sphere_point};
use reelwright_util::{Seed, SizePx};

const INSIDE_LENS_MM: f32 = 20.0;
const OUTSIDE_LENS_MM: f32 = 28.0;
const RING_ELEVATION_DEG: f32 = 30.0;
/// In a room, as shares of the way from its middle to its walls. They differ, so that neighbours see round things.
const INSIDE_REACH: [f32; 2] = [0.45, 0.85];
/// Outside, as multiples of the radius of what stands there.
const OUTSIDE_REACH: [f32; 2] = [1.3, 2.1];
/// Outside, no camera is nearer to the ground than this share of its distance.
const LEAST_RISE: f32 = 0.05;
/// A camera moves to have this share of its distance clear ahead of it, and gives up after so many tries.
const CLEAR_SHARE: f32 = 0.25;
const TRIES: u32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rig {
    /// Looks in every direction. Where there is a ground outside, it is a dome.
    Sphere,
    /// One circle at one height, looking a little down.
    Ring,
}

/// The part of a set that a capture is of.
pub(super) struct Site {
    pub middle_m: Vec3,
    pub half_m: Vec3,
    pub is_room: bool,
    has_ground: bool,
}

impl Site {
    pub fn new(set: &Set, placing: &Placing) -> Site {
        let (room_m, standing_m) = (room_m(set, placing), placing.bounds_of_note_m());
        let (low_m, high_m) = room_m.or(standing_m).unwrap_or((-Vec3::ONE, Vec3::ONE));
        let all_m = placing
            .bounds()
            .map(|bounds| (bounds.min_m.as_vec3(), bounds.max_m.as_vec3()));
        let (half_m, has_ground) = (
            ((high_m - low_m) / 2.0).max(Vec3::splat(0.01)),
            room_m.is_none() && all_m != standing_m,
        );
        Site {
            middle_m: low_m.midpoint(high_m),
            half_m,
            is_room: room_m.is_some(),
            has_ground,
        }
    }

    /// Each looks back across the middle, the opposite way to the one in which it stands.
    pub fn cameras(
        &self,
        rig: Rig,
        count: usize,
        size: SizePx,
        placing: &Placing,
        tracer: &Tracer,
    ) -> Vec<Camera> {
        let ([least, most], radii_m, lens_mm) = match self.is_room {
            true => (INSIDE_REACH, self.half_m, INSIDE_LENS_MM),
            false => (
                OUTSIDE_REACH,
                Vec3::splat(self.half_m.length()),
                OUTSIDE_LENS_MM,
            ),
        };
        let camera = |number: usize| {
            let way = match rig {
                Rig::Ring => heading(360.0 * number as f32 / count as f32, RING_ELEVATION_DEG),
                Rig::Sphere if self.has_ground => sphere_point(number, 2 * count),
                Rig::Sphere => sphere_point(number, count),
            };
            let way = if self.has_ground {
                way.with_y(way.y.max(LEAST_RISE)).normalize()
            } else {
                way
            };
            let place_m = |attempt: u32| {
                let reach = Seed(number as u32).at(attempt).range(least, most);
                let ring = Vec3::splat(if attempt == 0 { most } else { reach }).with_y(most);
                self.middle_m
                    + way
                        * radii_m
                        * if rig == Rig::Ring {
                            ring
                        } else {
                            Vec3::splat(reach)
                        }
            };
            let is_clear = |&place_m: &Vec3| {
                let clear_m = place_m.distance(self.middle_m) * CLEAR_SHARE;
                placing.around(place_m).is_none() && tracer.first(place_m, -way, clear_m).is_none()
            };
            let place_m = (0..TRIES).map(place_m).find(is_clear).unwrap_or(place_m(0));
            Camera::aimed(place_m, place_m - way, 0.0, lens_mm, size)
        };
        (0..count).map(camera).collect()
    }
}
