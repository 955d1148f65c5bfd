//! Finds what a ray hits among the solids of a set.
//!
//! A bounding volume hierarchy (BVH) only rules facets out, by boxes that have room to spare. Every
//! hit is worked out by this crate's own arithmetic, and a tie goes to the earlier facet. So no
//! answer depends on the shape of the hierarchy, which may differ from machine to machine.

use super::facets::{Facet, Facets, padded};
use glam::Vec3;
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::builder::build_bvh2;
use obvhs::ray::{Ray, RayHit};
use reelwright_stage::Surface;
use reelwright_util::HeapBytes;

/// A ray should start this far off the surface that it leaves, so as not to hit that again.
pub(crate) const LIFT_M: f32 = 0.001;

/// What the hierarchy's callbacks give back for a facet that is not hit.
const MISS: f32 = f32::INFINITY;

/// Where a ray hits the front of a face.
#[derive(Clone, Copy)]
pub struct Hit {
    pub distance_m: f32,
    pub point_m: Vec3,
    /// The normal of the flat face, even if that stands for a curve.
    pub normal: Vec3,
    /// The index of the solid among the tracer's surfaces.
    pub surface: usize,
    /// The index of the face among the tracer's facets.
    pub(crate) facet: usize,
}

/// Solids, arranged for tracing rays against them. Every ray's direction must be of unit length.
pub struct Tracer {
    pub surfaces: Vec<Surface>,
    pub(crate) facets: Facets,
    /// `None` if there are no facets.
    bvh: Option<Bvh2>,
}

impl Tracer {
    /// Places the solids' faces in the world, and builds the BVH over them.
    pub fn new(surfaces: Vec<Surface>) -> Tracer {
        let facets = Facets::new(&surfaces);

        // A hit must be within its facet's box. These are padded again, to hold all of that.
        let boxes: Vec<_> = (facets.all.iter())
            .map(|facet| padded(facet.bounds_m))
            .map(|(min_m, max_m)| Aabb {
                min: min_m.into(),
                max: max_m.into(),
            })
            .collect();
        let bvh = (!boxes.is_empty()).then(|| {
            build_bvh2(
                &boxes,
                BvhBuildParams::fast_build(),
                &mut Default::default(),
            )
        });
        Tracer {
            surfaces,
            facets,
            bvh,
        }
    }

    /// The first face that a ray hits from the front, within `reach_m`.
    pub fn first_hit(&self, from_m: Vec3, direction: Vec3, reach_m: f32) -> Option<Hit> {
        let bvh = self.bvh.as_ref()?;
        let ray = Ray::new(from_m.into(), direction.into(), 0.0, reach_m);

        let mut nearest_m = reach_m;
        let mut nearest_facet = usize::MAX;
        bvh.ray_traverse(ray, &mut RayHit::none(), |_, leaf| {
            let index = bvh.primitive_indices[leaf] as usize;
            let facet = &self.facets.all[index];
            if is_facing(facet, direction)
                && let Some(distance_m) =
                    self.facets.crossing_m(facet, from_m, direction, nearest_m)
                && (distance_m, index) < (nearest_m, nearest_facet)
            {
                nearest_m = distance_m;
                nearest_facet = index;
                return distance_m;
            }
            MISS
        });

        let facet = self.facets.all.get(nearest_facet)?;
        Some(Hit {
            distance_m: nearest_m,
            point_m: from_m + direction * nearest_m,
            normal: facet.normal,
            surface: facet.surface,
            facet: nearest_facet,
        })
    }

    /// Whether a ray hits the front of any surface within `reach_m`. Only surfaces whose index
    /// passes `blocks` count.
    pub fn is_blocked(
        &self,
        from_m: Vec3,
        direction: Vec3,
        reach_m: f32,
        blocks: impl Fn(usize) -> bool,
    ) -> bool {
        let Some(bvh) = &self.bvh else {
            return false;
        };
        let ray = Ray::new(from_m.into(), direction.into(), 0.0, reach_m);
        let misses_all = bvh.ray_traverse_miss(ray, |_, leaf| {
            let facet = &self.facets.all[bvh.primitive_indices[leaf] as usize];
            let is_hit = is_facing(facet, direction)
                && blocks(facet.surface)
                && self
                    .facets
                    .crossing_m(facet, from_m, direction, reach_m)
                    .is_some();
            if is_hit { 0.0 } else { MISS }
        });
        !misses_all
    }

    /// Whether a point is in the shadow of the key light, which is infinitely far off.
    pub(crate) fn is_shaded_from_key(&self, point_m: Vec3, toward_key: Vec3) -> bool {
        self.is_blocked(point_m, toward_key, f32::MAX, |index| {
            self.surfaces[index].blocks_key
        })
    }

    /// The indices of the solids that a point is inside. They are those that a ray from it, in any
    /// direction, leaves more often than it enters.
    pub(crate) fn solids_around(&self, point_m: Vec3, direction: Vec3) -> Vec<usize> {
        let Some(bvh) = &self.bvh else {
            return Vec::new();
        };

        // Each crossing is its solid's index, with 1 for going out or -1 for going in.
        let mut crossings = Vec::new();
        bvh.ray_traverse_anyhit(Ray::new_inf(point_m.into(), direction.into()), |_, leaf| {
            let facet = &self.facets.all[bvh.primitive_indices[leaf] as usize];
            if self.surfaces[facet.surface].closed
                && self
                    .facets
                    .crossing_m(facet, point_m, direction, f32::MAX)
                    .is_some()
            {
                let exits = if facet.normal.dot(direction) > 0.0 {
                    1
                } else {
                    -1
                };
                crossings.push((facet.surface, exits));
            }
        });

        crossings.sort_unstable();
        crossings
            .chunk_by(|(solid, _), (next_solid, _)| solid == next_solid)
            .filter(|of_solid| of_solid.iter().map(|(_, exits)| exits).sum::<i32>() > 0)
            .map(|of_solid| of_solid[0].0)
            .collect()
    }
}

/// The surfaces' meshes are not counted, since they are the set's.
impl HeapBytes for Tracer {
    fn heap_bytes(&self) -> usize {
        let bvh_bytes = self.bvh.as_ref().map_or(0, |bvh| {
            size_of_val(bvh.nodes.as_slice()) + size_of_val(bvh.primitive_indices.as_slice())
        });
        size_of_val(self.surfaces.as_slice()) + self.facets.heap_bytes() + bvh_bytes
    }
}

/// Whether a ray in this direction would meet the front of a facet.
fn is_facing(facet: &Facet, direction: Vec3) -> bool {
    facet.normal.dot(direction) < 0.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::cube_at;

    #[test]
    fn a_ray_hits_the_nearest_front_within_its_reach() {
        let tracer = Tracer::new(vec![cube_at(Vec3::X * 10.0), cube_at(Vec3::X * 5.0)]);
        let hit = tracer.first_hit(Vec3::ZERO, Vec3::X, 100.0).unwrap();
        assert_eq!(
            (hit.surface, hit.distance_m, hit.normal),
            (1, 4.0, Vec3::NEG_X)
        );
        assert!(tracer.first_hit(Vec3::ZERO, Vec3::X, 3.9).is_none());

        // From inside the nearer cube, only the backs of its faces are in the way.
        assert_eq!(
            tracer
                .first_hit(Vec3::X * 5.0, Vec3::X, 100.0)
                .unwrap()
                .surface,
            0
        );
        assert!(!tracer.is_blocked(Vec3::ZERO, Vec3::X, 8.0, |surface| surface == 0));
    }

    #[test]
    fn a_tie_goes_to_the_earlier_solid() {
        let tracer = Tracer::new(vec![cube_at(Vec3::X * 5.0); 20]);
        assert_eq!(
            tracer
                .first_hit(Vec3::ZERO, Vec3::X, 100.0)
                .unwrap()
                .surface,
            0
        );
    }

    #[test]
    fn a_point_is_inside_only_the_solids_that_hold_it() {
        let centres_m = [0.0, 1.5, 5.0].map(|x| Vec3::X * x);
        let tracer = Tracer::new(centres_m.map(cube_at).into());
        assert_eq!(tracer.solids_around(Vec3::X * 0.75, Vec3::X), [0, 1]);
    }
}
