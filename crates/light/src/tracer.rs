//! Finds what a ray meets.
//!
//! The tree only rules faces out, by boxes with room to spare. Each meeting is worked out here, and a tie goes to the
//! earlier face, so no answer depends on the tree's shape.

use glam::{Vec3, Vec4};
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::ray::{Ray, RayHit};
use reelwright_stage::Surface;
use reelwright_util::math::direction_deg;
use reelwright_util::polygon::sides;
use std::ops::Range;

/// A ray starts this far off the surface that it leaves.
pub(crate) const LIFT_M: f32 = 0.001;
/// A face reaches this far past its edges, so that no ray slips between two.
const OVERLAP_M: f32 = 2e-6;
/// The room in a box, and the further share of its distance from the origin.
const ROOM: [f32; 2] = [2e-4, 1e-5];

/// A convex face, in the world.
pub(crate) struct Facet {
    pub surface: usize,
    pub normal: Vec3,
    pub is_curved: bool,
    /// How far along its normal it is.
    height_m: f32,
    corners: Range<usize>,
    bounds_m: [Vec3; 2],
}

/// Where a ray meets the front of a face.
#[derive(Clone, Copy)]
pub struct Hit {
    pub distance_m: f32,
    pub point_m: Vec3,
    pub normal: Vec3,
    /// Its place among the tracer's surfaces.
    pub surface: usize,
    pub(crate) facet: usize,
}

pub struct Tracer {
    pub surfaces: Vec<Surface>,
    /// Surface by surface, in the order of each mesh's faces.
    pub(crate) facets: Vec<Facet>,
    /// For each corner: its place and its normal, and the plane, facing inward, of the side that starts there.
    corners: Vec<[Vec3; 2]>,
    fences: Vec<Vec4>,
    tree: Option<Bvh2>,
}

impl Tracer {
    pub fn new(surfaces: Vec<Surface>) -> Tracer {
        let (mut facets, mut corners, mut fences) =
            (Vec::new(), Vec::<[Vec3; 2]>::new(), Vec::new());
        for (
            index,
            Surface {
                mesh,
                world_from_mesh,
                ..
            },
        ) in surfaces.iter().enumerate()
        {
            for face in mesh.faces().iter().filter(|face| face.vertices.len() > 2) {
                let Some(normal) = world_from_mesh
                    .transform_vector3(face.normal)
                    .try_normalize()
                else {
                    continue;
                };
                let first = corners.len();
                corners.extend(mesh.corners(face).iter().map(|corner| {
                    [
                        world_from_mesh.transform_point3(corner.position_m),
                        world_from_mesh.transform_vector3(corner.normal),
                    ]
                }));
                fences.extend(sides(&corners[first..]).map(|([from_m, _], [to_m, _])| {
                    let inward = normal.cross(to_m - from_m).normalize_or_zero();
                    inward.extend(inward.dot(from_m))
                }));
                let bound = |pick: fn(Vec3, Vec3) -> Vec3| {
                    corners[first..]
                        .iter()
                        .map(|corner| corner[0])
                        .reduce(pick)
                        .unwrap_or_default()
                };
                let (height_m, bounds_m) = (
                    normal.dot(corners[first][0]),
                    roomy([bound(Vec3::min), bound(Vec3::max)]),
                );
                facets.push(Facet {
                    surface: index,
                    normal,
                    is_curved: face.smooth,
                    height_m,
                    corners: first..corners.len(),
                    bounds_m,
                });
            }
        }
        let boxes: Vec<_> = facets
            .iter()
            .map(|facet| roomy(facet.bounds_m))
            .map(|[min, max]| Aabb {
                min: min.into(),
                max: max.into(),
            })
            .collect();
        let build = || {
            obvhs::bvh2::builder::build_bvh2(
                &boxes,
                obvhs::BvhBuildParams::fast_build(),
                &mut Default::default(),
            )
        };
        Tracer {
            tree: (!boxes.is_empty()).then(build),
            surfaces,
            facets,
            corners,
            fences,
        }
    }

    pub(crate) fn corners_m(&self, facet: &Facet) -> impl Iterator<Item = Vec3> + Clone {
        self.corners[facet.corners.clone()]
            .iter()
            .map(|corner| corner[0])
    }

    /// Whether a point in a face's plane is within it.
    pub(crate) fn holds(&self, facet: &Facet, point_m: Vec3) -> bool {
        let is_boxed =
            point_m.cmpge(facet.bounds_m[0]).all() && point_m.cmple(facet.bounds_m[1]).all();
        is_boxed
            && self.fences[facet.corners.clone()]
                .iter()
                .all(|fence| fence.truncate().dot(point_m) - fence.w >= -OVERLAP_M)
    }

    /// The normal of the curved surface that a facet stands for. The nearer corners count for more.
    pub(crate) fn smooth_normal(&self, facet: &Facet, point_m: Vec3) -> Vec3 {
        let corners = if facet.is_curved {
            &self.corners[facet.corners.clone()]
        } else {
            &[]
        };
        let weighted = corners
            .iter()
            .map(|[corner_m, normal]| *normal / (corner_m.distance(point_m) + OVERLAP_M));
        weighted.sum::<Vec3>().normalize_or(facet.normal)
    }

    /// How far along a ray it crosses a face, from either side.
    fn crossing_m(&self, facet: &Facet, from_m: Vec3, way: Vec3, reach_m: f32) -> Option<f32> {
        let distance_m = (facet.height_m - facet.normal.dot(from_m)) / facet.normal.dot(way);
        (distance_m > 0.0 && distance_m <= reach_m && self.holds(facet, from_m + way * distance_m))
            .then_some(distance_m)
    }

    /// The first front of a face along a unit direction.
    pub fn first(&self, from_m: Vec3, way: Vec3, reach_m: f32) -> Option<Hit> {
        let (tree, mut best) = (self.tree.as_ref()?, (reach_m, usize::MAX));
        tree.ray_traverse(
            Ray::new(from_m.into(), way.into(), 0.0, reach_m),
            &mut RayHit::none(),
            |_, leaf| {
                let index = tree.primitive_indices[leaf] as usize;
                let facet = Some(&self.facets[index]).filter(|facet| facet.normal.dot(way) < 0.0);
                let found = facet.and_then(|facet| self.crossing_m(facet, from_m, way, best.0));
                found
                    .filter(|&distance_m| (distance_m, index) < best)
                    .inspect(|&distance_m| best = (distance_m, index))
                    .unwrap_or(f32::INFINITY)
            },
        );
        let (distance_m, facet) = (best.0, self.facets.get(best.1)?);
        Some(Hit {
            distance_m,
            point_m: from_m + way * distance_m,
            normal: facet.normal,
            surface: facet.surface,
            facet: best.1,
        })
    }

    /// Whether a ray meets the front of any surface that `blocks`.
    pub fn is_blocked(
        &self,
        from_m: Vec3,
        way: Vec3,
        reach_m: f32,
        blocks: impl Fn(usize) -> bool,
    ) -> bool {
        self.tree.as_ref().is_some_and(|tree| {
            !tree.ray_traverse_miss(
                Ray::new(from_m.into(), way.into(), 0.0, reach_m),
                |_, leaf| {
                    let facet = &self.facets[tree.primitive_indices[leaf] as usize];
                    let meets = facet.normal.dot(way) < 0.0
                        && blocks(facet.surface)
                        && self.crossing_m(facet, from_m, way, reach_m).is_some();
                    if meets { 0.0 } else { f32::INFINITY }
                },
            )
        })
    }

    /// The solids that a point is inside: those that a ray from it leaves more often than it enters.
    pub(crate) fn solids_around(&self, point_m: Vec3, way: Vec3) -> Vec<usize> {
        let (Some(tree), mut crossings) = (&self.tree, Vec::new()) else {
            return Vec::new();
        };
        tree.ray_traverse_anyhit(Ray::new_inf(point_m.into(), way.into()), |_, leaf| {
            let facet = &self.facets[tree.primitive_indices[leaf] as usize];
            if self.surfaces[facet.surface].closed {
                let distance_m = self.crossing_m(facet, point_m, way, f32::MAX);
                crossings.extend(distance_m.map(|_| {
                    (
                        facet.surface,
                        if facet.normal.dot(way) > 0.0 { 1 } else { -1 },
                    )
                }));
            }
        });
        crossings.sort_unstable();
        let by_solid = crossings.chunk_by(|a, b| a.0 == b.0);
        by_solid
            .filter(|own| own.iter().map(|crossing| crossing.1).sum::<i32>() > 0)
            .map(|own| own[0].0)
            .collect()
    }
}

fn roomy([low_m, high_m]: [Vec3; 2]) -> [Vec3; 2] {
    let room_m = ROOM[0] + ROOM[1] * low_m.abs().max(high_m.abs()).max_element();
    [low_m - room_m, high_m + room_m]
}

/// The direction, of those that a matt surface throws light in, for two numbers that are uniform in 0..1.
pub(crate) fn scattered(normal: Vec3, [height, turn]: [f32; 2]) -> Vec3 {
    let ((across, along), level) = (
        normal.any_orthonormal_pair(),
        direction_deg(turn * 360.0) * height.sqrt(),
    );
    across * level.x + along * level.y + normal * (1.0 - height).sqrt()
}

/// Points that fill the unit square evenly, however many are taken (Roberts's R2 sequence).
pub(crate) fn spaced(number: u32) -> [f32; 2] {
    [0xc13f_a9a9_u32, 0x91e1_0da5].map(|step| {
        (step.wrapping_mul(number).wrapping_add(1 << 31) >> 8) as f32 / (1 << 24) as f32
    })
}

impl reelwright_util::HeapBytes for Tracer {
    fn heap_bytes(&self) -> usize {
        3 * size_of_val(self.facets.as_slice())
            + size_of_val(self.corners.as_slice())
            + size_of_val(self.fences.as_slice())
    }
}
