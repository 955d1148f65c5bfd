//! Cuts the key light's shadows out of the geometry.
//!
//! A shadow is a polygon laid on the face that it falls on, and shaded without the key. Its edge is exact at any
//! distance, is antialiased like every other edge, and asks nothing of a back end. Seen from the light, a shadow is
//! just the overlap of a lit face with the part of a caster that is in front of that face's plane.

use crate::assembly::Part;
use crate::layout::PlacedElement;
use crate::world::{Aabb, BoxIndex, WorldFace};
use glam::{DMat2, DMat3, DVec2, DVec3, Vec2, Vec3};
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Mesh, MeshBuilder};
use reelwright_style::cel::TERMINATOR;
use reelwright_util::polygon::{clip_into, convex_hull, intersect_convex, sides, signed_area};

/// A caster must stand this far off a face to shade it, or rounding would let a face shade its own neighbours.
const CLEARANCE_M: f64 = 2e-5;
/// The shadow of a thing that is clear of a face spreads by this much. That closes the hairlines of light between
/// neighbouring shadows, which would crawl as the camera moved.
const SPREAD_M: f64 = 0.002;
const LEAST_AREA_M2: f64 = 1e-9;
/// A patch is dropped if it lies inside one of this many larger ones on the same face.
const COVER_TRIES: usize = 8;

/// Things that block the light, as the light sees them: x and y across its beam, and z toward it.
pub(crate) struct Casters {
    light_from_world: DMat3,
    casters: Vec<Caster>,
    index: BoxIndex,
    bounds: Option<Aabb>,
}

/// Polygons whose shadow is convex however a plane cuts them: one polygon, or the lit side of a convex solid.
struct Caster {
    polygons: Vec<Vec<DVec3>>,
    /// Of each of those, and of all.
    polygon_bounds: Vec<Aabb>,
    bounds: Aabb,
    outline: Vec<DVec2>,
    /// The convex part that it is the whole of, and so cannot shade.
    convex_part: Option<usize>,
}

impl Casters {
    pub fn of_parts(parts: &[Part], toward_light: Vec3) -> Casters {
        let mut groups = Vec::new();
        for (index, part) in parts
            .iter()
            .enumerate()
            .filter(|(_, part)| part.casts_shadow)
        {
            let faces = part.faces();
            let lit = faces
                .iter()
                .filter(|face| face.normal.dot(toward_light.as_dvec3()) > 0.0);
            let lit = lit.map(|face| face.corners_m.to_vec());
            if part.convex {
                groups.push((lit.collect(), Some(index)));
            } else {
                groups.extend(lit.map(|polygon| (vec![polygon], None)));
            }
        }
        Casters::new(groups, toward_light)
    }

    /// Casters that are flat, convex polygons.
    pub fn of_polygons(polygons_m: &[Vec<Vec3>], toward_light: Vec3) -> Casters {
        let group = |polygon: &Vec<Vec3>| {
            (
                vec![polygon.iter().map(|corner| corner.as_dvec3()).collect()],
                None,
            )
        };
        Casters::new(polygons_m.iter().map(group).collect(), toward_light)
    }

    fn new(groups: Vec<(Vec<Vec<DVec3>>, Option<usize>)>, toward_light: Vec3) -> Casters {
        let toward = toward_light.as_dvec3().normalize_or(DVec3::Y);
        let across = toward.any_orthonormal_vector();
        let light_from_world = DMat3::from_cols(across, toward.cross(across), toward).transpose();
        let (mut casters, mut boxes) = (Vec::new(), Vec::new());
        for (mut polygons, convex_part) in groups {
            polygons
                .iter_mut()
                .flatten()
                .for_each(|corner| *corner = light_from_world * *corner);
            let corners = || polygons.iter().flatten().copied();
            let Some(bounds) = Aabb::around(corners()) else {
                continue;
            };
            boxes.push((casters.len(), bounds.grown(SPREAD_M)));
            casters.push(Caster {
                outline: spread(&convex_hull(corners().map(DVec3::truncate).collect())),
                polygon_bounds: polygons
                    .iter()
                    .map(|polygon| Aabb::around(polygon.iter().copied()).unwrap_or(bounds))
                    .collect(),
                bounds,
                polygons,
                convex_part,
            });
        }
        let bounds = boxes.iter().map(|(_, aabb)| *aabb).reduce(Aabb::union);
        Casters {
            light_from_world,
            casters,
            index: BoxIndex::new(boxes),
            bounds,
        }
    }

    /// The shadows on each part that has any, in world space. `are_casters` if these are the parts that it was made of.
    pub fn shadows_on(
        &self,
        parts: &[Part],
        are_casters: bool,
        elements: &[PlacedElement],
    ) -> Vec<(usize, Mesh)> {
        let on_part = |(index, part): (usize, &Part)| {
            let radius_m = part.bounds.size_m().length() / 2.0;
            let centre = self.light_from_world * part.bounds.centre_m();
            if !self.bounds?.touches(beam_to(
                Aabb {
                    min_m: centre,
                    max_m: centre,
                }
                .grown(radius_m),
            )) {
                return None;
            }
            let mut builder = MeshBuilder::default();
            let element_from_world = elements[part.element].world_from_element.inverse();
            let uv_of = |face: &WorldFace, point_m: Vec3| {
                let own_m = || element_from_world.transform_point3(point_m);
                match (&part.print, &part.skin) {
                    (Some(print), _) => print.uv_of(own_m()),
                    (_, Some(_)) => uv_on(
                        part.mesh.corners(&part.mesh.faces()[face.number as usize]),
                        own_m(),
                    ),
                    _ => Vec2::ZERO,
                }
            };
            let own = are_casters.then_some(index);
            part.faces()
                .iter()
                .filter(|face| self.may_light(face))
                .for_each(|face| {
                    self.shade(face, own, |point_m| uv_of(face, point_m), &mut builder)
                });
            (!builder.is_empty()).then(|| (index, builder.build()))
        };
        parts
            .iter()
            .enumerate()
            .filter(|(_, part)| part.is_opaque() && part.emissive < 1.0)
            .filter_map(on_part)
            .collect()
    }

    fn may_light(&self, face: &WorldFace) -> bool {
        let facing = |normal: &DVec3| (self.light_from_world * *normal).z;
        let most = face
            .corner_normals
            .iter()
            .map(facing)
            .fold(facing(&face.normal), f64::max);
        facing(&face.normal) > 0.01 && most > f64::from(TERMINATOR) * 0.9
    }

    fn shade(
        &self,
        face: &WorldFace,
        part: Option<usize>,
        uv_of: impl Fn(Vec3) -> Vec2,
        builder: &mut MeshBuilder,
    ) {
        let corners: Vec<_> = face
            .corners_m
            .iter()
            .map(|&corner| self.light_from_world * corner)
            .collect();
        let Some(bounds) = Aabb::around(corners.iter().copied()) else {
            return;
        };
        let (window, normal): (Vec<_>, _) = (
            corners.iter().map(|c| c.truncate()).collect(),
            self.light_from_world * face.normal,
        );
        let height = |point: &DVec3| normal.dot(*point - corners[0]) - CLEARANCE_M;
        let candidates = self
            .index
            .touching(beam_to(bounds))
            .into_iter()
            .map(|number| &self.casters[number]);
        let mut patches: Vec<_> = candidates
            .filter(|caster| part.is_none() || caster.convex_part != part)
            .map(|caster| intersect_convex(&caster.outline_above(height, bounds), &window))
            .map(|patch| (signed_area(&patch), patch))
            .filter(|(area, _)| *area > LEAST_AREA_M2)
            .collect();
        patches.sort_by(|a, b| b.0.total_cmp(&a.0));
        let world_from_light = self.light_from_world.transpose();
        let vertex = |point: &DVec2| {
            let z = corners[0].z - normal.truncate().dot(*point - window[0]) / normal.z;
            let point_m = (world_from_light * point.extend(z)).as_vec3();
            Vertex {
                normal: smooth_normal(face, &window, *point),
                uv: uv_of(point_m),
                ..Vertex::at(point_m)
            }
        };
        for (index, (_, patch)) in patches.iter().enumerate() {
            if !patches[..index.min(COVER_TRIES)]
                .iter()
                .any(|(_, larger)| covers(larger, patch))
            {
                builder.face(
                    patch.iter().map(vertex),
                    face.normal.as_vec3(),
                    !face.corner_normals.is_empty(),
                );
            }
        }
    }
}

impl Caster {
    /// The outline of the part of it where `height` is positive. It is right only across the beam to `window`.
    fn outline_above(&self, height: impl Fn(&DVec3) -> f64 + Copy, window: Aabb) -> Vec<DVec2> {
        let is_above = |corner: &DVec3| height(corner) >= 0.0;
        if self.bounds.corners_m().iter().all(is_above)
            || self.polygons.iter().flatten().all(is_above)
        {
            return self.outline.clone();
        }
        let (mut points, mut kept) = (Vec::new(), Vec::new());
        // Where two balls meet, each of a thousand facets would otherwise look at all of the other's.
        let beam = beam_to(window).grown(SPREAD_M);
        for (polygon, _) in self
            .polygons
            .iter()
            .zip(&self.polygon_bounds)
            .filter(|(_, bounds)| bounds.touches(beam))
        {
            clip_into(polygon, &mut kept, height, DVec3::lerp);
            points.extend(kept.iter().map(|corner| corner.truncate()));
        }
        convex_hull(points)
    }
}

/// The place on a texture of a point of a triangle.
fn uv_on(corners: &[Vertex], point_m: Vec3) -> Vec2 {
    let [a, b, c, ..] = corners else {
        return Vec2::ZERO;
    };
    let [to_b, to_c, to_point] =
        [b.position_m, c.position_m, point_m].map(|end_m| (end_m - a.position_m).as_dvec3());
    let per_area = to_b.cross(to_c) / to_b.cross(to_c).length_squared();
    a.uv + (b.uv - a.uv) * to_point.cross(to_c).dot(per_area) as f32
        + (c.uv - a.uv) * to_b.cross(to_point).dot(per_area) as f32
}

fn spread(outline: &[DVec2]) -> Vec<DVec2> {
    let normals: Vec<_> = sides(outline)
        .map(|(a, b)| -(b - a).normalize_or_zero().perp())
        .collect();
    let outward = |index: usize| {
        (normals[(index + normals.len() - 1) % normals.len()] + normals[index]).normalize_or_zero()
    };
    convex_hull(
        outline
            .iter()
            .enumerate()
            .map(|(index, &corner)| corner + outward(index) * SPREAD_M)
            .collect(),
    )
}

/// All the space between a box and the light.
fn beam_to(bounds: Aabb) -> Aabb {
    Aabb {
        max_m: bounds.max_m.with_z(f64::from(f32::MAX)),
        ..bounds
    }
}

fn covers(larger: &[DVec2], patch: &[DVec2]) -> bool {
    sides(larger).all(|(a, b)| {
        patch
            .iter()
            .all(|&point| (b - a).perp_dot(point - a) >= -1e-12)
    })
}

/// The curved surface's normal at a point of a facet, from the facet's first three corners.
fn smooth_normal(face: &WorldFace, window: &[DVec2], point: DVec2) -> Vec3 {
    let (&[a, b, c, ..], &[at_a, at_b, at_c, ..]) = (window, &face.corner_normals[..]) else {
        return Vec3::ZERO;
    };
    let sides = DMat2::from_cols(b - a, c - a);
    let weights = if sides.determinant() == 0.0 {
        DVec2::ZERO
    } else {
        sides.inverse() * (point - a)
    };
    (at_a + (at_b - at_a) * weights.x + (at_c - at_a) * weights.y).as_vec3()
}
