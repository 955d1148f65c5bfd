//! Shadow casters: the things that block a distant light, arranged for finding their shadows.
//!
//! All points here are in *light space*, in metres. Its x and y run across the light's beam, and z
//! runs toward the light. So dropping z gives a thing's outline as the light sees it, and a caster
//! shades whatever is within that outline and has a lower z.

use crate::assembly::Part;
use crate::geometry::{Aabb, BoxIndex, Search};
use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3};
use reelwright_draw::ItemId;
use reelwright_util::polygon::{clip_into, convex_hull, sides};
use std::borrow::Cow;
use std::ops::ControlFlow;

/// The shadow of a caster that is clear of a face is spread outward by this much. That closes the
/// hairlines of light between neighbouring shadows, which would crawl as the camera moved.
const SPREAD_M: f64 = 0.002;

/// Clipping one small polygon to another costs as much as this many tests of a corner against a
/// side, or of one box against another.
const TESTS_PER_CLIP: usize = 64;

/// Everything that blocks one light.
pub(crate) struct Casters {
    pub(super) light_from_world: DMat3,
    pub(super) casters: Vec<Caster>,
    /// The casters' boxes, with their spread.
    pub(super) index: BoxIndex,
}

impl Casters {
    /// The casters for those of a set's solids (its *parts*) that cast shadows.
    pub fn of_parts(parts: &[Part], toward_light: Vec3) -> Casters {
        let light_from_world = light_from_world(toward_light);
        let mut casters = Vec::new();
        for part in parts.iter().filter(|part| part.casts_shadow) {
            // The lit side of a closed solid has the same outline as the whole of it.
            let lit_polygons_m = (part.faces_toward(toward_light.as_dvec3())).map(|face| {
                let corners_m = face.corners_m.iter();
                Vec::from_iter(corners_m.map(|&corner_m| light_from_world * corner_m))
            });

            if part.solid.convex {
                casters.extend(Caster::new(
                    lit_polygons_m.collect(),
                    Some((part.id, part.bounds)),
                ));
            } else {
                casters.extend(lit_polygons_m.filter_map(Caster::of_polygon));
            }
        }
        Casters::new(casters, light_from_world)
    }

    /// The casters for flat, convex polygons in the world.
    pub fn of_polygons(polygons_m: &[Vec<Vec3>], toward_light: Vec3) -> Casters {
        let light_from_world = light_from_world(toward_light);
        let in_light_space_m = |corner_m: &Vec3| light_from_world * corner_m.as_dvec3();
        let casters = (polygons_m.iter())
            .map(|polygon_m| polygon_m.iter().map(in_light_space_m).collect())
            .filter_map(Caster::of_polygon);
        Casters::new(casters.collect(), light_from_world)
    }

    fn new(casters: Vec<Caster>, light_from_world: DMat3) -> Casters {
        let boxes = casters.iter().map(|caster| caster.bounds.grown(SPREAD_M));
        Casters {
            light_from_world,
            index: BoxIndex::new(boxes.enumerate()),
            casters,
        }
    }

    /// A quick test of whether any caster could shade a part.
    pub(super) fn may_shade(&self, part: &Part) -> bool {
        let bounds = (part.bounds).transformed(&DAffine3::from_mat3(self.light_from_world));
        let toward_light = self.light_from_world.row(2);
        let search = self.index.try_each_touching(beam_to(bounds), |index| {
            if !self.casters[index].may_shade(part, toward_light) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        search.is_break()
    }
}

/// The search for the casters whose boxes are between a box and the light.
pub(super) fn search_above(receiver: Aabb) -> Search {
    Search::new(receiver, beam_to(receiver))
}

fn light_from_world(toward_light: Vec3) -> DMat3 {
    let z_axis = toward_light.as_dvec3().normalize_or(DVec3::Y);
    let x_axis = z_axis.any_orthonormal_vector();
    DMat3::from_cols(x_axis, z_axis.cross(x_axis), z_axis).transpose()
}

/// A box, and all the space between it and the light.
pub(super) fn beam_to(bounds: Aabb) -> Aabb {
    Aabb {
        max_m: bounds.max_m.with_z(f32::MAX.into()),
        ..bounds
    }
}

/// Polygons whose shadow is convex however a plane cuts them: either a single convex polygon, or
/// the lit side of a convex solid.
pub(super) struct Caster {
    polygons_m: Vec<Vec<DVec3>>,
    /// The bounding box of each polygon, and of all the polygons together.
    polygon_bounds: Vec<Aabb>,
    bounds: Aabb,
    /// The convex hull of the polygons as the light sees them, already spread.
    outline_m: Vec<DVec2>,
    /// If the caster is a whole convex solid, that solid's id and its box in the world.
    convex_part: Option<(ItemId, Aabb)>,
}

impl Caster {
    /// `None` if there are no corners.
    fn new(polygons_m: Vec<Vec<DVec3>>, convex_part: Option<(ItemId, Aabb)>) -> Option<Caster> {
        let corners_m = || polygons_m.iter().flatten().copied();
        let bounds = Aabb::around(corners_m())?;
        let bounds_of = |polygon_m: &Vec<DVec3>| Aabb::around(polygon_m.iter().copied());
        let polygon_bounds = polygons_m
            .iter()
            .map(|each| bounds_of(each).unwrap_or(bounds));
        Some(Caster {
            outline_m: spread(&convex_hull(corners_m().map(DVec3::truncate).collect())),
            polygon_bounds: polygon_bounds.collect(),
            bounds,
            polygons_m,
            convex_part,
        })
    }

    fn of_polygon(polygon_m: Vec<DVec3>) -> Option<Caster> {
        Caster::new(vec![polygon_m], None)
    }

    /// The work of cutting its shadow on a face with this many corners. It is 1 for two quads.
    pub fn cost_on(&self, face_corners: usize) -> usize {
        1 + (self.outline_m.len() * face_corners + self.polygons_m.len()) / TESTS_PER_CLIP
    }

    /// Whether it is anything but the part itself, which is convex, or a solid behind the part.
    pub fn may_shade(&self, part: &Part, toward_light: DVec3) -> bool {
        self.convex_part.is_none_or(|(id, bounds)| {
            id != part.id && !is_clear_of(part.bounds, bounds, -toward_light)
        })
    }

    /// Whether all of it that is over a box of the world is nearer the light than that box.
    pub fn is_clear_above(&self, receiver: Aabb, toward_light: DVec3) -> bool {
        (self.convex_part).is_some_and(|(_, bounds)| is_clear_of(receiver, bounds, toward_light))
    }

    /// Its whole outline.
    pub fn outline_m(&self) -> &[DVec2] {
        &self.outline_m
    }

    /// The outline of the part of the caster that is above a plane, where `height_m` is not
    /// negative. The outline can be relied on only within the beam to the box `receiver`.
    pub fn outline_above_m(
        &self,
        height_m: impl Fn(&DVec3) -> f64 + Copy,
        receiver: Aabb,
    ) -> Cow<'_, [DVec2]> {
        // The box is tried first, since it has only eight corners.
        let is_above = |corner_m: &DVec3| height_m(corner_m) >= 0.0;
        let box_corners_m = self.bounds.corners_m();
        if !box_corners_m.iter().any(is_above) {
            return Cow::Borrowed(&[]);
        }
        if box_corners_m.iter().all(is_above) || self.polygons_m.iter().flatten().all(is_above) {
            return Cow::Borrowed(&self.outline_m);
        }

        // Polygons outside the beam are skipped. Where two balls meet, each of a thousand facets of
        // one would otherwise clip all the facets of the other.
        let beam = beam_to(receiver).grown(SPREAD_M);
        let mut points_m = Vec::new();
        let mut kept_m = Vec::new();
        for (polygon_m, bounds) in self.polygons_m.iter().zip(&self.polygon_bounds) {
            if bounds.touches(beam) {
                clip_into(polygon_m, &mut kept_m, height_m, DVec3::lerp);
                points_m.extend(kept_m.iter().map(|corner_m| corner_m.truncate()));
            }
        }
        convex_hull(points_m).into()
    }
}

/// Whether a gap parts two boxes of the world, which a ray in some direction could cross only from
/// the first to the second. Which is in front is then known with no clipping.
fn is_clear_of(first: Aabb, second: Aabb, direction: DVec3) -> bool {
    let is_past_max = (second.min_m - first.max_m).cmpgt(DVec3::splat(SPREAD_M));
    let is_past_min = (first.min_m - second.max_m).cmpgt(DVec3::splat(SPREAD_M));
    (is_past_max & direction.cmpgt(DVec3::ZERO) | is_past_min & direction.cmplt(DVec3::ZERO)).any()
}

/// A convex, anticlockwise outline, with each corner moved outward by the spread.
fn spread(outline_m: &[DVec2]) -> Vec<DVec2> {
    let normals: Vec<_> = sides(outline_m)
        .map(|(from_m, to_m)| -(to_m - from_m).normalize_or_zero().perp())
        .collect();
    let moved_m = |index: usize| {
        let previous = (index + normals.len() - 1) % normals.len();
        let outward = (normals[previous] + normals[index]).normalize_or_zero();
        outline_m[index] + outward * SPREAD_M
    };
    convex_hull((0..outline_m.len()).map(moved_m).collect())
}
