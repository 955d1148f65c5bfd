//! Computes the shadows that fall on one *part*, a solid or decal of a set, by polygon clipping.
//! They come out as polygons on the part's faces.
//!
//! The work is in *light space*, whose x and y run across the light's beam and whose z runs toward
//! the light. Seen from the light, a shadow on a face is just the overlap of that face with the
//! part of a caster that is in front of the face's plane. Each such overlap is a *patch*.

use super::casters::{Casters, search_above};
use crate::assembly::Part;
use crate::geometry::{Aabb, Search, WorldFace};
use glam::{DMat2, DVec2, DVec3, Vec3};
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Mesh, MeshBuilder};
use reelwright_style::cel::TERMINATOR;
use reelwright_util::polygon::{clip_to_convex, sides, signed_area};

/// A caster must stand this far off a face to shade it. Otherwise rounding would let a face shade
/// its neighbours in the same plane.
const CLEARANCE_M: f64 = 2e-5;
/// Smaller patches are only rounding.
const MIN_AREA_M2: f64 = 1e-9;
/// A patch is dropped if it is inside one of this many of the largest on the same face.
const COVERING_CANDIDATES: usize = 8;
/// A corner on the very side of a larger patch counts as inside it.
const COVERING_TOLERANCE_M2: f64 = 1e-12;
/// A face whose cosine to the light is below this is too nearly edge on to project a shadow on to.
const MIN_FACING_COSINE: f64 = 0.01;
/// A face needs no shadow if all its cosines to the light are below this fraction of the one at
/// which the shader starts to light it.
const TERMINATOR_FRACTION: f64 = 0.9;

/// The budget for cutting that each face and caster adds, in the units of `Caster::cost_on`.
const BUDGET_PER_FACE: usize = 24;
const BUDGET_PER_CASTER: usize = 16;
const MAX_BUDGET: usize = 32_000_000;
/// A model's triangles cast shadows one by one, so each layer of them over a face is a dozen casters.
const MODEL_FACE_WEIGHT: usize = 4;
/// A round solid's shadow costs one more unit to cut for about this many of its faces.
const FACES_PER_WEIGHT: usize = 128;
/// If more pairs of a face and a caster than this are cut, each face keeps only its largest patches,
/// so that there are about this many. It never keeps fewer than the minimum.
const MAX_PATCHES: usize = 2_000_000;
const MIN_PATCHES_PER_FACE: usize = 6;

/// A face that the light would reach if nothing were in the way.
struct LitFace {
    /// The index of its part, and its index in that part's mesh.
    part: usize,
    face: usize,
    corner_count: usize,
}

impl Casters {
    /// The shadows on those of some parts that have any, each as the part's index and a mesh in the
    /// world. `base_budget` is the work that may be done beyond what the parts' faces allow for.
    pub fn shadows_on(&self, parts: &[Part], base_budget: usize) -> Vec<(usize, Mesh)> {
        let faces = self.faces_with_casters(parts, base_budget);
        let pair_count: usize = faces.iter().map(|(_, casters)| casters.len()).sum();

        let mut shadows = Vec::new();
        for of_part in faces.chunk_by(|(one, _), (next, _)| one.part == next.part) {
            let index = of_part[0].0.part;
            let mut mesh = MeshBuilder::default();
            for (lit, casters) in of_part {
                let share = casters.len() * MAX_PATCHES / pair_count;
                let max_patches = share.max(MIN_PATCHES_PER_FACE);
                if let Some(face) = parts[index].face(lit.face) {
                    Receiver::new(&face, self).cut(&parts[index], casters, max_patches, &mut mesh);
                }
            }
            if !mesh.is_empty() {
                shadows.push((index, mesh.build()));
            }
        }
        shadows
    }

    /// Each face of some parts that may be in shadow, with the indices of the casters over it.
    fn faces_with_casters(&self, parts: &[Part], base_budget: usize) -> Vec<(LitFace, Vec<u32>)> {
        let toward_light = self.light_from_world.row(2);
        let mut faces = Vec::new();
        let mut searches = Vec::new();
        let mut budget = base_budget;
        for (index, part) in parts.iter().enumerate() {
            if !(part.is_in_view && part.is_opaque() && part.takes_light() && self.may_shade(part))
            {
                continue;
            }
            let weight = face_weight(part);
            for face in part
                .faces_toward(toward_light)
                .filter(|face| self.may_be_lit(face))
            {
                searches.push(self.search_for(&face).weighted(weight));
                faces.push(LitFace {
                    part: index,
                    face: face.index as usize,
                    corner_count: face.corners_m.len(),
                });
            }
            budget += BUDGET_PER_FACE * weight * part.face_count();
        }
        // A bare floor has few faces, but needs the shadow of everything that is over it.
        budget += BUDGET_PER_CASTER * self.casters.len();

        let cost = |face: usize, caster: usize| {
            let lit = &faces[face];
            let caster = &self.casters[caster];
            (caster.may_shade(&parts[lit.part], toward_light))
                .then(|| caster.cost_on(lit.corner_count))
        };
        let lists = self
            .index
            .neighbours(&searches, budget.min(MAX_BUDGET), cost);
        let pairs = faces.into_iter().zip(lists);
        pairs.filter(|(_, casters)| !casters.is_empty()).collect()
    }

    /// A shadow with pieces missing shows most on a large face, such as a floor. So importance is
    /// the square of the area, by which one such face outweighs thousands of slivers.
    fn search_for(&self, face: &WorldFace) -> Search {
        let corners_m = face.corners_m.iter();
        let bounds = Aabb::around(corners_m.map(|&corner_m| self.light_from_world * corner_m));
        let bounds = bounds.unwrap_or_default();
        let doubled_m2 = sides(&face.corners_m)
            .map(|(from_m, to_m)| (from_m - face.corners_m[0]).cross(to_m - face.corners_m[0]));
        let area_m2 = doubled_m2.sum::<DVec3>().dot(self.light_from_world.row(2)) / 2.0;
        search_above(bounds).with_importance(area_m2 * area_m2)
    }

    /// Whether any of a face would get the light if nothing were in the way.
    fn may_be_lit(&self, face: &WorldFace) -> bool {
        let cosine = |normal: &DVec3| (self.light_from_world * *normal).z;
        let face_cosine = cosine(&face.normal);
        let best_cosine = face
            .corner_normals
            .iter()
            .map(cosine)
            .fold(face_cosine, f64::max);
        face_cosine > MIN_FACING_COSINE && best_cosine > f64::from(TERMINATOR) * TERMINATOR_FRACTION
    }
}

/// How many times the least budget each face of a part needs, if it is among others of its kind.
fn face_weight(part: &Part) -> usize {
    if part.solid.convex {
        1 + part.face_count() / FACES_PER_WEIGHT
    } else if part.is_of_model {
        MODEL_FACE_WEIGHT
    } else {
        1
    }
}

/// The shadow of one caster on one face, as the light sees it. It is convex and anticlockwise.
struct Patch {
    outline_m: Vec<DVec2>,
    area_m2: f64,
}

/// A face that shadows may fall on, in light space.
struct Receiver<'a> {
    face: &'a WorldFace,
    casters: &'a Casters,
    corners_m: Vec<DVec3>,
    /// The same corners without their z.
    outline_m: Vec<DVec2>,
    normal: DVec3,
}

impl<'a> Receiver<'a> {
    fn new(face: &'a WorldFace, casters: &'a Casters) -> Receiver<'a> {
        let light_from_world = casters.light_from_world;
        let corners_m: Vec<_> = face
            .corners_m
            .iter()
            .map(|&corner_m| light_from_world * corner_m)
            .collect();
        Receiver {
            face,
            casters,
            outline_m: corners_m
                .iter()
                .map(|corner_m| corner_m.truncate())
                .collect(),
            corners_m,
            normal: light_from_world * face.normal,
        }
    }

    /// Adds the largest patches that some casters throw on it to a mesh. It is a face of `part`.
    fn cut(&self, part: &Part, casters: &[u32], max_patches: usize, mesh: &mut MeshBuilder) {
        let face = self.face;
        let mesh_from_world = part.assembly_from_mesh.inverse();
        let vertex = |&point_m: &DVec2| {
            let position_m = self.in_world_m(point_m);
            Vertex {
                normal: self.smooth_normal(point_m),
                uv: part.uv_at(face, mesh_from_world.transform_point3(position_m)),
                ..Vertex::at(position_m)
            }
        };

        let is_smooth = !face.corner_normals.is_empty();
        for patch_m in uncovered(&self.patches(casters)).take(max_patches) {
            mesh.face(patch_m.iter().map(vertex), face.normal.as_vec3(), is_smooth);
        }
    }

    /// The patches that the casters with these indices throw on it, the largest first.
    fn patches(&self, casters: &[u32]) -> Vec<Patch> {
        let bounds = Aabb::around(self.corners_m.iter().copied()).unwrap_or_default();
        let origin_m = self.corners_m[0];
        let height_m = |point_m: &DVec3| self.normal.dot(*point_m - origin_m) - CLEARANCE_M;

        let toward_light = self.casters.light_from_world.row(2);

        let mut patches = Vec::new();
        let mut outline_m = Vec::new();
        let mut scratch_m = Vec::new();
        let mut overlap_m2 = |shadow_m: &[DVec2], outline_m: &mut Vec<DVec2>| {
            shadow_m.clone_into(outline_m);
            clip_to_convex(outline_m, &self.outline_m, &mut scratch_m);
            signed_area(outline_m)
        };
        for &index in casters {
            let caster = &self.casters.casters[index as usize];
            let mut area_m2 = overlap_m2(caster.outline_m(), &mut outline_m);
            if area_m2 > MIN_AREA_M2 && !caster.is_clear_above(self.face.bounds, toward_light) {
                area_m2 = overlap_m2(&caster.outline_above_m(height_m, bounds), &mut outline_m);
            }
            if area_m2 > MIN_AREA_M2 {
                let outline_m = outline_m.clone();
                patches.push(Patch { outline_m, area_m2 });
            }
        }
        patches.sort_by(|one, other| other.area_m2.total_cmp(&one.area_m2));
        patches
    }

    /// The point of the face that the light sees at some x and y.
    fn in_world_m(&self, point_m: DVec2) -> Vec3 {
        let offset_m = point_m - self.outline_m[0];
        let z = self.corners_m[0].z - self.normal.truncate().dot(offset_m) / self.normal.z;
        (self.casters.light_from_world.transpose() * point_m.extend(z)).as_vec3()
    }

    /// If the face is a facet of a curved surface, that surface's normal at a point. It is
    /// interpolated barycentrically from the facet's first three corners, and is in the world.
    fn smooth_normal(&self, point_m: DVec2) -> Vec3 {
        let Some(normals) = self.face.corner_normals.first_chunk::<3>() else {
            return Vec3::ZERO;
        };
        let origin_m = self.outline_m[0];
        let axes = DMat2::from_cols(self.outline_m[1] - origin_m, self.outline_m[2] - origin_m);
        let weights = if axes.determinant() == 0.0 {
            DVec2::ZERO
        } else {
            axes.inverse() * (point_m - origin_m)
        };

        let toward_second = (normals[1] - normals[0]) * weights.x;
        let toward_third = (normals[2] - normals[0]) * weights.y;
        (normals[0] + toward_second + toward_third).as_vec3()
    }
}

/// The outlines of patches, which are sorted from the largest, without those that add nothing.
fn uncovered(patches: &[Patch]) -> impl Iterator<Item = &[DVec2]> {
    patches.iter().enumerate().filter_map(|(index, patch)| {
        let larger = &patches[..index.min(COVERING_CANDIDATES)];
        let is_covered = larger
            .iter()
            .any(|other| covers(&other.outline_m, &patch.outline_m));
        (!is_covered).then_some(patch.outline_m.as_slice())
    })
}

/// Whether all of some points are inside a convex, anticlockwise outline.
fn covers(outline_m: &[DVec2], points_m: &[DVec2]) -> bool {
    sides(outline_m).all(|(from_m, to_m)| {
        let leftward_m2 = |point_m: DVec2| (to_m - from_m).perp_dot(point_m - from_m);
        points_m
            .iter()
            .all(|&point_m| leftward_m2(point_m) >= -COVERING_TOLERANCE_M2)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{area_m2, assembly, assert_near, at_rest, block, set};
    use serde_json::Value;

    /// The area in shadow on each of a floor, whose top is at 0, and some things over it.
    fn shadow_areas_m2(things: &[Value], toward_light: Vec3) -> Vec<f32> {
        let floor = block("floor", [0.0, -0.5, 0.0], [20.0, 1.0, 20.0]);
        let placing = at_rest(&set(&[&[floor], things].concat()));
        let solids = assembly(&placing).solids;

        let casters = Casters::of_parts(&solids, toward_light.normalize());
        let mut areas_m2 = vec![0.0; solids.len()];
        for (index, mesh) in casters.shadows_on(&solids, 0) {
            areas_m2[index] = area_m2(&mesh);
        }
        areas_m2
    }

    #[test]
    fn a_cube_in_light_at_45_degrees_casts_twice_its_area_and_none_on_itself() {
        let cube = block("cube", [0.0, 2.0, 0.0], [1.0; 3]);
        let areas_m2 = shadow_areas_m2(&[cube], Vec3::X + Vec3::Y);
        assert_near(areas_m2[0], 2.0, 0.02);
        assert_eq!(areas_m2[1], 0.0);
    }

    #[test]
    fn only_what_is_above_the_floor_shades_it() {
        let half_buried = block("post", [0.0; 3], [1.0, 4.0, 1.0]);
        let areas_m2 = shadow_areas_m2(&[half_buried], Vec3::X + Vec3::Y);
        // It is the post's own footprint, and a strip as long as the post is high above the floor.
        assert_near(areas_m2[0], 1.0 + 2.0, 0.02);
    }

    #[test]
    fn a_shadow_inside_another_is_not_drawn_twice() {
        let roof = block("roof", [0.0, 3.0, 0.0], [3.0, 0.1, 3.0]);
        let cube = block("cube", [0.0, 1.0, 0.0], [1.0; 3]);
        let areas_m2 = shadow_areas_m2(&[roof, cube], Vec3::Y);
        assert_near(areas_m2[0], 9.0, 0.03);
        assert_near(areas_m2[2], 1.0, 1e-4);
    }
}
