//! A reflection probe: an environment map of all that is seen from one point, stored as a cube map
//! and read with box projection (parallax correction).
//!
//! A cube map alone would show every point near the probe the same view, as if the set were
//! infinitely far off. So a box is fitted to the set, and a ray from a nearby point is followed to
//! that box. The ray then shows what the probe itself sees at that point of the box. That is exact
//! for a room that is a box. *Box space* has its origin at the probe, and is turned about the
//! vertical to suit the walls.

use super::cube_map::CubeMap;
use super::environment::{Environment, is_same_face};
use crate::parallel::map_in_parallel;
use crate::trace::{Hit, LIFT_M};
use glam::{Mat3, Vec2, Vec3};
use reelwright_draw::light::DirectionalLight;
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_util::math::cos_deg;
use reelwright_util::{HeapBytes, libm};

/// The box is fitted to the hits of the rays of a cube map with this many texels a side.
const FITTING_SIDE: usize = 12;
/// A face belongs to a side of the box if the cosine between their normals is above this.
const PARALLEL_COSINE: f32 = 0.95;
/// A side of the box that no face belongs to is this far off.
const OPEN_SIDE_M: f32 = 1000.0;

/// A texel beside an edge is the mean over a square that is this many texels across.
const EDGE_FILTER_TEXELS: f32 = 1.8;

/// The key is seen as a disc of this radius, bright enough to be white in a reflection of 4%.
const GLINT_RADIUS_DEG: f32 = 13.0;
const GLINT_BRIGHTNESS: f32 = 24.0;
/// How far each way the disc's edge is blurred on smooth glass, and how much full roughness adds.
const GLINT_MIN_BLUR_DEG: f32 = 1.0;
const GLINT_ROUGH_BLUR_DEG: f32 = 45.0;

/// The light that comes to the points near one piece of glass, from every direction.
pub struct ReflectionProbe {
    position_m: Vec3,
    bounds: ProjectionBox,
    /// The map's directions are in box space.
    cube_map: CubeMap,
    glint: Glint,
}

impl ReflectionProbe {
    /// Traces what is seen from a point. `side` is the number of texels across a quarter turn, and
    /// `roughness`, from 0 to 1, is that of the glass. The result is the same for any `threads`.
    pub fn new(
        environment: &Environment,
        position_m: Vec3,
        side: usize,
        roughness: f32,
        threads: usize,
    ) -> ReflectionProbe {
        let hits: Vec<_> = CubeMap::directions(FITTING_SIDE)
            .filter_map(|direction| environment.cast(position_m, direction))
            .collect();
        let bounds = ProjectionBox::fitted(&hits, position_m);

        let mut cube_map = trace(
            environment,
            position_m,
            bounds.box_from_world.transpose(),
            side,
            threads,
        );
        if roughness > 0.0 {
            cube_map = cube_map.blurred(roughness);
        }
        ReflectionProbe {
            position_m,
            bounds,
            cube_map,
            glint: Glint::new(environment, roughness),
        }
    }

    /// The light of the set that is seen from a point near the probe, in a unit direction.
    pub(super) fn light(&self, point_m: Vec3, direction: Vec3) -> Vec3 {
        let offset_m = Triple::from(point_m - self.position_m);
        let exit_m = self.bounds.exit_m(offset_m, direction.into());
        self.cube_map.sample(exit_m.into())
    }

    /// The light of the key itself that is seen in a unit direction. Nothing hides it.
    pub(super) fn glint(&self, direction: Vec3) -> Vec3 {
        self.glint.key.color * self.glint.brightness_toward(direction.into())
    }

    /// One channel of the light and the glint together, in each lane.
    #[inline(always)]
    pub(super) fn channel<V: Lanes>(
        &self,
        point_m: Triple<V>,
        direction: Triple<V>,
        channel: usize,
    ) -> V {
        let offset_m = point_m - Triple::splat(point_m.0, self.position_m);
        let exit_m = self.bounds.exit_m(offset_m, direction);
        let glint = self.glint.brightness_toward(direction) * self.glint.key.color[channel];
        self.cube_map.sample_channel(exit_m, channel) + glint
    }
}

impl HeapBytes for ReflectionProbe {
    fn heap_bytes(&self) -> usize {
        self.cube_map.heap_bytes()
    }
}

/// Traces one ray for each texel of a cube map, and more for the texels that are beside an edge.
fn trace(
    environment: &Environment,
    from_m: Vec3,
    world_from_box: Mat3,
    side: usize,
    threads: usize,
) -> CubeMap {
    let direction_of = |index: usize| world_from_box * CubeMap::direction(side, index);
    let hits = for_each_texel(side, threads, |index| {
        environment.cast(from_m, direction_of(index))
    });

    // A face of the cube is 2 across and 1 away, so a texel spans about 2 / side radians.
    let filter_width_rad = EDGE_FILTER_TEXELS * 2.0 / side as f32;
    let light_of_texel = |index: usize| {
        let direction = direction_of(index);
        let hit = hits[index].as_ref();
        let mut neighbours = CubeMap::neighbours(side, index);
        if neighbours.all(|neighbour| is_same_face(hit, hits[neighbour].as_ref())) {
            environment.light_along(direction, hit)
        } else {
            environment.light_across_edge(from_m, direction, filter_width_rad)
        }
    };
    CubeMap {
        side,
        texels: for_each_texel(side, threads, light_of_texel),
    }
}

/// What `make` gives for the index of each texel of a cube map. Threads take a row at a time.
fn for_each_texel<T: Send>(
    side: usize,
    threads: usize,
    make: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let row = |row: usize| Vec::from_iter((row * side..(row + 1) * side).map(&make));
    let rows = map_in_parallel(threads, CubeMap::FACES * side, row);
    let mut texels = Vec::with_capacity(rows.len() * side);
    texels.extend(rows.into_iter().flatten());
    texels
}

/// The key light as a soft disc. It is far brighter and sharper than a cube map could hold.
#[derive(Clone, Copy)]
struct Glint {
    key: DirectionalLight,
    /// The cosines to the key at which the disc starts, and at which it has its full brightness.
    outer_cosine: f32,
    inner_cosine: f32,
    brightness: f32,
}

impl Glint {
    fn new(environment: &Environment, roughness: f32) -> Glint {
        // Blurring spreads the same light over a larger disc.
        let blur_deg = GLINT_MIN_BLUR_DEG + roughness * GLINT_ROUGH_BLUR_DEG;
        let sharp_area = GLINT_RADIUS_DEG * GLINT_RADIUS_DEG;
        let dimming = sharp_area / (sharp_area + blur_deg * blur_deg);
        Glint {
            key: environment.light.lights.key,
            outer_cosine: cos_deg(GLINT_RADIUS_DEG + blur_deg),
            inner_cosine: cos_deg((GLINT_RADIUS_DEG - blur_deg).max(0.0)),
            brightness: GLINT_BRIGHTNESS * dimming * f32::from(environment.shows_key()),
        }
    }

    #[inline(always)]
    fn brightness_toward<V: Lanes>(&self, direction: Triple<V>) -> V {
        let cosine = direction.dot(Triple::splat(direction.0, self.key.toward));
        let per_cosine = 1.0 / (self.inner_cosine - self.outer_cosine);
        ((cosine - self.outer_cosine) * per_cosine).saturate() * self.brightness
    }
}

/// The proxy geometry for parallax correction: all that a probe sees is taken to lie on this box.
struct ProjectionBox {
    /// A rotation about the vertical.
    box_from_world: Mat3,
    /// Its minimum and maximum corners, in box space.
    min_m: Vec3,
    max_m: Vec3,
}

impl ProjectionBox {
    /// The box that is turned as most of the upright faces among some hits are. Each of its sides
    /// is at the median distance of the hits that are parallel to it.
    fn fitted(hits: &[Hit], probe_m: Vec3) -> ProjectionBox {
        let box_from_world = Mat3::from_rotation_y(-yaw_of_walls_rad(hits));
        let distance_to_side_m = |outward: Vec3| {
            let mut distances_m: Vec<_> = (hits.iter())
                .filter(|hit| (box_from_world * hit.normal).dot(outward) < -PARALLEL_COSINE)
                .map(|hit| (box_from_world * (hit.point_m - probe_m)).dot(outward))
                .collect();
            distances_m.sort_by(f32::total_cmp);
            let median_m = distances_m.get(distances_m.len() / 2);
            median_m.map_or(OPEN_SIDE_M, |distance_m| distance_m.max(LIFT_M))
        };

        let min_m = -Vec3::from(Vec3::AXES.map(|axis| distance_to_side_m(-axis)));
        let max_m = Vec3::from(Vec3::AXES.map(distance_to_side_m));
        ProjectionBox {
            box_from_world,
            min_m,
            max_m,
        }
    }

    /// Where a ray leaves the box, in box space. It starts at `offset_m` from the probe, and both
    /// that and its direction are along the world's axes.
    #[inline(always)]
    fn exit_m<V: Lanes>(&self, offset_m: Triple<V>, direction: Triple<V>) -> Triple<V> {
        let offset_m = offset_m.transformed(&self.box_from_world);
        let direction = direction.transformed(&self.box_from_world);
        let (x_m, x_distance_m) = self.exit_along(0, offset_m.0, direction.0);
        let (y_m, y_distance_m) = self.exit_along(1, offset_m.1, direction.1);
        let (z_m, z_distance_m) = self.exit_along(2, offset_m.2, direction.2);
        let distance_m = x_distance_m.at_most(y_distance_m).at_most(z_distance_m);
        Triple(x_m, y_m, z_m) + direction.scaled(distance_m)
    }

    /// For one axis: a ray's start, brought inside the box, and how far the ray goes to a side.
    #[inline(always)]
    fn exit_along<V: Lanes>(&self, axis: usize, start_m: V, slope: V) -> (V, V) {
        /// Keeps the division finite for a ray that is parallel to a side.
        const MIN_SLOPE: f32 = 1e-9;

        let max_m = start_m.filled(self.max_m[axis]);
        let start_m = start_m.at_least(self.min_m[axis]).at_most(max_m);
        let gap_m =
            (slope.filled(0.0)).if_below(slope, max_m - start_m, start_m - self.min_m[axis]);
        (start_m, gap_m / slope.magnitude().at_least(MIN_SLOPE))
    }
}

/// The mean angle about the vertical of the upright faces among some hits, within a quarter turn.
///
/// The four walls of a room are a quarter turn apart, so four times their angles are all the same.
/// Raising a normal's horizontal part to the fourth power, as a complex number, multiplies its
/// angle by four. It also leaves floors and ceilings with no weight.
fn yaw_of_walls_rad(hits: &[Hit]) -> f32 {
    let fourth_power = |hit: &Hit| {
        let level = Vec2::new(hit.normal.z, hit.normal.x);
        let squared = level.rotate(level);
        squared.rotate(squared)
    };
    let sum: Vec2 = hits.iter().map(fourth_power).sum();
    libm::atan2f(sum.y, sum.x) / 4.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec3;

    #[test]
    fn the_box_fits_a_turned_room_and_is_open_where_that_has_no_ceiling() {
        let world_from_room = Mat3::from_rotation_y(0.3);
        let wall = |point_m: Vec3| Hit {
            distance_m: point_m.length(),
            point_m: world_from_room * point_m,
            normal: world_from_room * -point_m.normalize(),
            surface: 0,
            facet: 0,
        };
        let walls_m = [
            Vec3::X * 2.0,
            Vec3::X * -3.0,
            Vec3::NEG_Y,
            Vec3::Z * 4.0,
            Vec3::Z * -5.0,
        ];

        let bounds = ProjectionBox::fitted(&walls_m.map(wall), Vec3::ZERO);
        assert!(bounds.min_m.abs_diff_eq(vec3(-3.0, -1.0, -5.0), 1e-4));
        assert!(bounds.max_m.abs_diff_eq(vec3(2.0, OPEN_SIDE_M, 4.0), 1e-4));

        let [offset_m, direction] = [Vec3::X, Vec3::Z].map(|axis| (world_from_room * axis).into());
        let exit_m = Vec3::from(bounds.exit_m(offset_m, direction));
        assert!(exit_m.abs_diff_eq(vec3(1.0, 0.0, 4.0), 1e-4));
    }
}
