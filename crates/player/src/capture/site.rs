//! Places the cameras of a capture: a group of renders from which a Gaussian splat scan is fitted.

use glam::Vec3;
use reelwright_draw::Camera;
use reelwright_light::Tracer;
use reelwright_spec::doc::Set;
use reelwright_stage::{Placing, Selection, room_m, static_surfaces};
use reelwright_util::math::{heading, sphere_point};
use reelwright_util::{Seed, SizePx};

/// How cameras stand in a room, and round any other set. They stand at various distances, so that
/// neighbours see round things.
const INSIDE: Spacing = Spacing {
    lens_mm: 20.0,
    nearest: 0.45,
    farthest: 0.85,
};
const OUTSIDE: Spacing = Spacing {
    lens_mm: 28.0,
    nearest: 1.3,
    farthest: 2.1,
};
const RING_ELEVATION_DEG: f32 = 30.0;
/// Over a ground, the least height of the unit vector from the site's middle to a camera.
const MIN_RISE_FRACTION: f32 = 0.05;
/// A camera tries a few places to have this fraction of its distance clear ahead of it.
const CLEAR_FRACTION: f32 = 0.25;
const MAX_ATTEMPTS: u32 = 12;
const MIN_HALF_SIZE_M: f32 = 0.01;

struct Spacing {
    lens_mm: f32,
    /// Distances from the middle: in a room, as fractions of the way to its walls, and outside, as
    /// multiples of the site's radius.
    nearest: f32,
    farthest: f32,
}

/// How the cameras are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rig {
    /// They look from every direction. Over a ground, they form a dome.
    Sphere,
    /// They form one circle at one height, and look a little down.
    Ring,
}

/// The part of a set that a capture is of.
pub(super) struct Site {
    pub placing: Placing,
    pub tracer: Tracer,
    pub middle_m: Vec3,
    half_size_m: Vec3,
    is_room: bool,
    has_ground: bool,
}

impl Site {
    pub fn new(set: &Set, placing: Placing) -> Site {
        let room_m = room_m(set, &placing);
        let without_ground_m = placing.bounds_without_ground_m();
        let whole_m = placing
            .bounds()
            .map(|bounds| (bounds.min_m.as_vec3(), bounds.max_m.as_vec3()));
        let (min_m, max_m) = room_m
            .or(without_ground_m)
            .unwrap_or((-Vec3::ONE, Vec3::ONE));
        Site {
            tracer: Tracer::new(static_surfaces(set, &placing, &Selection::default())),
            placing,
            middle_m: min_m.midpoint(max_m),
            half_size_m: ((max_m - min_m) / 2.0).max(Vec3::splat(MIN_HALF_SIZE_M)),
            is_room: room_m.is_some(),
            has_ground: room_m.is_none() && whole_m != without_ground_m,
        }
    }

    pub fn radius_m(&self) -> f32 {
        self.half_size_m.length()
    }

    /// Each camera stands in some direction from the middle, and looks the opposite way.
    pub fn cameras(&self, rig: Rig, count: usize, size: SizePx) -> Vec<Camera> {
        let mut cameras = Vec::new();
        for index in 0..count {
            let outward = self.direction(rig, index, count);
            let place_for = |attempt| self.place_m(rig, outward, Seed(index as u32), attempt);
            let is_clear = |&place_m: &Vec3| {
                let clear_m = place_m.distance(self.middle_m) * CLEAR_FRACTION;
                self.placing.around(place_m).is_none()
                    && self.tracer.first_hit(place_m, -outward, clear_m).is_none()
            };
            let place_m = (0..MAX_ATTEMPTS)
                .map(place_for)
                .find(is_clear)
                .unwrap_or(place_for(0));
            cameras.push(Camera::looking_at(
                place_m,
                place_m - outward,
                0.0,
                self.spacing().lens_mm,
                size,
            ));
        }
        cameras
    }

    fn spacing(&self) -> Spacing {
        if self.is_room { INSIDE } else { OUTSIDE }
    }

    fn direction(&self, rig: Rig, index: usize, count: usize) -> Vec3 {
        let direction = match rig {
            Rig::Ring => heading(360.0 * index as f32 / count as f32, RING_ELEVATION_DEG),
            // The first half of a sphere's points are its upper half.
            Rig::Sphere if self.has_ground => sphere_point(index, 2 * count),
            Rig::Sphere => sphere_point(index, count),
        };
        if self.has_ground {
            direction
                .with_y(direction.y.max(MIN_RISE_FRACTION))
                .normalize()
        } else {
            direction
        }
    }

    fn place_m(&self, rig: Rig, outward: Vec3, seed: Seed, attempt: u32) -> Vec3 {
        let Spacing {
            nearest, farthest, ..
        } = self.spacing();
        let distance_scale = seed.at(attempt).range(nearest, farthest);
        // A ring's camera leaves its circle only if it must, and always keeps its height.
        let axis_scales = match rig {
            Rig::Sphere => Vec3::splat(distance_scale),
            Rig::Ring if attempt == 0 => Vec3::splat(farthest),
            Rig::Ring => Vec3::splat(distance_scale).with_y(farthest),
        };
        let radii_m = if self.is_room {
            self.half_size_m
        } else {
            Vec3::splat(self.radius_m())
        };
        self.middle_m + outward * radii_m * axis_scales
    }
}
