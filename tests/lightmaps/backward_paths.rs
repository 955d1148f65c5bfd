//! The bounced light in an empty room, found by another method than the renderer's. The renderer
//! sends photons out from the lamp, and this follows paths back to it.
//!
//! Walls are numbered in the order +X, -X, +Y, -Y, +Z, -Z. An *albedo* is the share of light that a
//! surface reflects.

use super::rooms::{LAMP_M, LAMP_RADIUS_M, WALL_COLORS};
use crate::support::ROOM_M;
use glam::{DVec3, Vec3};
use reelwright_util::{Seed, Srgba};

/// Random points in the cube from -1 to 1.
struct RandomPoints {
    seed: Seed,
    draws: u32,
}

impl RandomPoints {
    fn in_cube(&mut self) -> Vec3 {
        let first = self.draws;
        self.draws += 3;
        Vec3::from([0, 1, 2].map(|axis| self.seed.at(first + axis).range(-1.0, 1.0)))
    }

    fn on_unit_sphere(&mut self) -> Vec3 {
        loop {
            let point = self.in_cube();
            if point.length() < 1.0 {
                return point.normalize();
            }
        }
    }
}

fn inward_normal(wall: usize) -> Vec3 {
    Vec3::AXES[wall / 2] * [-1.0, 1.0][wall % 2]
}

/// The lamp's direct light on a surface, by the renderer's formula for lamps.
fn direct_light(point_m: Vec3, normal: Vec3) -> f32 {
    let (to_lamp, distance_m) = (LAMP_M - point_m).normalize_and_length();
    (1.0 - distance_m / LAMP_RADIUS_M) * (2.5 * to_lamp.dot(normal)).clamp(0.0, 1.0)
}

/// The mean light that reaches a wall of the empty room after exactly 1, 2 and so on to 6 bounces.
/// It is found without the renderer's tracer, by following paths from the wall back to the lamp.
pub fn light_by_backward_paths(first_wall: usize, path_count: u32) -> [Vec3; 6] {
    let albedos = WALL_COLORS.map(|color| Srgba::parse(color).unwrap().linear());
    let mut sums = [DVec3::ZERO; 6];

    for path in 0..path_count {
        let mut random = RandomPoints {
            seed: Seed(77).at(path),
            draws: 0,
        };
        let first_axis = first_wall / 2;
        let mut normal = inward_normal(first_wall);
        let mut point_m = random.in_cube() * ROOM_M;
        point_m[first_axis] = -normal[first_axis] * ROOM_M[first_axis];
        let mut throughput = Vec3::ONE;

        for sum in &mut sums {
            // A normal plus a point on the unit sphere has the cosine distribution of matt paint.
            let direction = (normal + random.on_unit_sphere()).normalize();
            let distances_m = (ROOM_M * direction.signum() - point_m) / direction;
            let axis = distances_m.min_position();
            let wall = 2 * axis + usize::from(direction[axis] < 0.0);

            point_m += direction * distances_m[axis];
            normal = inward_normal(wall);
            throughput *= albedos[wall];
            *sum += (throughput * direct_light(point_m, normal)).as_dvec3();
        }
    }
    sums.map(|sum| (sum / f64::from(path_count)).as_vec3())
}
