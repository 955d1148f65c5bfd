//! The site of a damage mark: the plane that the mark is drawn in, and the faces that it falls on.
//!
//! A *mark* is a crack, scorch, dent or stain on an *element*, which is one object of a set. It is
//! a mesh decal: a flat drawing is laid on the element's faces by orthographic projection along the
//! plane's normal, and is clipped to each face. So it wraps round a curve and stops at an edge.
//!
//! 3D points are in the element's space. 2D points are in the plane, in metres right and up from
//! the middle of the mark.

use crate::element::MIN_FACING_COSINE;
use crate::geometry::{Aabb, BoxIndex};
use crate::solid::Solid;
use glam::{DVec2, DVec3, Vec2, Vec3};
use reelwright_draw::art::FillRule;
use reelwright_draw::tessellate::Tessellator;
use reelwright_draw::{MeshBuilder, Region};
use reelwright_util::HeapBytes;
use reelwright_util::polygon::{intersect_convex, sides, signed_area};

/// A mark is lifted this far off its element, as a margin against z-fighting with the surface.
const LIFT_M: f32 = 0.002;
/// A plane is upright, like a wall, if its normal's cosine to the vertical is less than this.
const UPRIGHT_COSINE: f32 = 0.7;
/// No drawing reaches further from its middle than this many times its radius.
const MAX_REACH_IN_RADII: f32 = 2.0;
/// The tolerance for cutting a window into triangles.
const TESSELLATION_TOLERANCE_M: f32 = 1e-6;

/// The plane that a mark is drawn in, and projected from. `right` and `up` are its unit axes.
pub(super) struct Plane {
    pub centre_m: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    /// Whether the plane is like a wall, not a floor. Then `up` is as near the world's up as it can
    /// be, and drips and soot can follow it.
    pub is_upright: bool,
}

impl Plane {
    /// The plane through `centre_m` with a unit `normal`. `world_up` is in the element's space too.
    pub fn new(centre_m: Vec3, normal: Vec3, world_up: Vec3) -> Plane {
        let is_upright = normal.dot(world_up).abs() < UPRIGHT_COSINE;
        let right = if is_upright {
            world_up.cross(normal)
        } else {
            Vec3::X.reject_from(normal)
        };
        let right = right.normalize_or(normal.any_orthonormal_vector());
        Plane {
            centre_m,
            right,
            up: normal.cross(right),
            is_upright,
        }
    }

    fn normal(&self) -> Vec3 {
        self.right.cross(self.up)
    }

    /// Whether any of a box may be within a distance of the line through the plane's centre, along
    /// its normal.
    fn may_be_near_axis(&self, bounds: Aabb, distance_m: f32) -> bool {
        let offset_m = bounds.centre_m().as_vec3() - self.centre_m;
        let half_size_m = bounds.size_m().as_vec3() / 2.0;
        [self.right, self.up]
            .iter()
            .all(|axis| axis.dot(offset_m).abs() <= distance_m + axis.abs().dot(half_size_m))
    }

    /// Projects a convex face orthographically into this plane.
    fn face(&self, corners_m: &[Vec3], normal: Vec3) -> Face {
        let in_plane_m = |corner_m: &Vec3| {
            let offset_m = *corner_m - self.centre_m;
            Vec2::new(self.right.dot(offset_m), self.up.dot(offset_m)).as_dvec2()
        };
        let mut outline_m: Vec<_> = corners_m.iter().map(in_plane_m).collect();
        make_anticlockwise(&mut outline_m);
        Face {
            outline_m,
            normal,
            corner_m: corners_m[0],
        }
    }

    /// Projects a point of this plane along the plane's normal, on to the plane of `face`.
    fn on_face_m(&self, face: &Face, point_m: DVec2) -> Vec3 {
        let start_m = self.centre_m + self.right * point_m.x as f32 + self.up * point_m.y as f32;
        let distance_m = face.normal.dot(face.corner_m - start_m) / face.normal.dot(self.normal());
        start_m + self.normal() * distance_m
    }
}

/// A convex face that a mark may fall on.
struct Face {
    /// The face's projection into the mark's plane, anticlockwise.
    outline_m: Vec<DVec2>,
    normal: Vec3,
    /// Any corner of the face. With `normal`, it fixes the face's plane.
    corner_m: Vec3,
}

impl Face {
    /// Whether the middle of the mark falls on this face.
    fn is_under_centre(&self) -> bool {
        sides(&self.outline_m).all(|(from_m, to_m)| from_m.perp_dot(to_m) >= 0.0)
    }
}

/// A face that is turned toward a mark, with the range of its corners along the mark's normal.
struct Candidate {
    face: Face,
    lowest_m: f32,
    highest_m: f32,
}

/// Where a mark is on its element.
pub(super) struct Site {
    pub plane: Plane,
    /// Whether the mark is in glass, which cracks in a web and shows a mark from both sides.
    pub is_glass: bool,
    faces: Vec<Face>,
    /// The boxes of the faces' outlines.
    index: BoxIndex,
}

impl Site {
    fn new(plane: Plane, is_glass: bool, faces: Vec<Face>) -> Site {
        let boxes = faces.iter().map(|face| bounds_of(&face.outline_m));
        Site {
            plane,
            is_glass,
            index: BoxIndex::new(boxes.enumerate()),
            faces,
        }
    }

    /// A site on an element's main mesh, `body`, using the faces that are turned toward the plane.
    /// Faces more than `radius_m` above or below the surface at the mark's centre are left out, so
    /// that a mark on a shelf misses the floor.
    pub fn on_body(plane: Plane, body: &Solid, radius_m: f32, is_glass: bool) -> Site {
        let normal = plane.normal();
        let reach_m = MAX_REACH_IN_RADII * radius_m;
        let near = body.candidate_faces(|bounds| plane.may_be_near_axis(bounds, reach_m));
        let mut candidates = Vec::new();
        for face in near
            .into_iter()
            .map(|index| &body.mesh.faces()[index])
            .filter(|face| face.normal.dot(normal) > MIN_FACING_COSINE)
        {
            let corners_m: Vec<_> = body
                .mesh
                .corners(face)
                .iter()
                .map(|corner| corner.position_m)
                .collect();
            let heights_m = corners_m.iter().map(|corner_m| corner_m.dot(normal));
            candidates.push(Candidate {
                face: plane.face(&corners_m, face.normal),
                lowest_m: heights_m.clone().fold(f32::MAX, f32::min),
                highest_m: heights_m.fold(f32::MIN, f32::max),
            });
        }

        let centre_height_m = (candidates.iter())
            .filter(|candidate| candidate.face.is_under_centre())
            .map(|candidate| plane.on_face_m(&candidate.face, DVec2::ZERO).dot(normal))
            .reduce(f32::max);
        if let Some(height_m) = centre_height_m {
            candidates.retain(|candidate| {
                candidate.lowest_m <= height_m + radius_m
                    && candidate.highest_m >= height_m - radius_m
            });
        }

        let faces = candidates
            .into_iter()
            .map(|candidate| candidate.face)
            .collect();
        Site::new(plane, is_glass, faces)
    }

    /// A site on an invisible pane of glass across an opening, which is in the element's XY plane.
    pub fn in_window(plane: Plane, opening: &Region) -> Site {
        let mut tessellator = Tessellator::default();
        let faces = tessellator
            .triangles(
                opening.outlines(),
                FillRule::NonZero,
                TESSELLATION_TOLERANCE_M,
            )
            .map(|triangle_m| triangle_m.map(|corner_m| corner_m.extend(plane.centre_m.z)))
            .map(|corners_m| plane.face(&corners_m, plane.normal()))
            .collect();
        Site::new(plane, true, faces)
    }

    /// How many of its faces are within a square of this width, in its middle.
    pub fn face_count_within(&self, width_m: f32) -> usize {
        let square = Aabb::at(DVec3::ZERO).grown(f64::from(width_m) / 2.0);
        self.index.touching(square).len()
    }

    /// The site with only the faces that may be under some points of the plane.
    pub fn cropped_to(mut self, points_m: impl Iterator<Item = Vec2>) -> Site {
        let bounds = Aabb::around(points_m.map(|point_m| point_m.extend(0.0))).unwrap_or_default();
        self.faces
            .retain(|face| bounds_of(&face.outline_m).touches(bounds));
        self.faces.shrink_to_fit();
        Site::new(self.plane, self.is_glass, self.faces)
    }

    /// Clips one triangle of the drawing to each of the site's faces, projects the pieces on to
    /// those faces, and adds them to `mesh`.
    pub fn project(&self, triangle_m: [Vec2; 3], mesh: &mut MeshBuilder) {
        let mut triangle_m = triangle_m.map(|corner_m| corner_m.as_dvec2());
        make_anticlockwise(&mut triangle_m);

        let lift_m = self.plane.normal() * LIFT_M;
        for index in self.index.touching(bounds_of(&triangle_m)) {
            let face = &self.faces[index];
            let overlap_m = intersect_convex(&triangle_m, &face.outline_m);
            if overlap_m.len() > 2 {
                let on_face_m = |&point_m: &DVec2| self.plane.on_face_m(face, point_m) + lift_m;
                mesh.flat_face(overlap_m.iter().map(on_face_m), face.normal);
            }
        }
    }
}

impl HeapBytes for Site {
    fn heap_bytes(&self) -> usize {
        let face_bytes = |face: &Face| size_of::<Face>() + size_of_val(face.outline_m.as_slice());
        self.faces.iter().map(face_bytes).sum()
    }
}

fn make_anticlockwise(outline_m: &mut [DVec2]) {
    if signed_area(outline_m) < 0.0 {
        outline_m.reverse();
    }
}

/// The bounding box of some points of the plane. It has no depth.
fn bounds_of(points_m: &[DVec2]) -> Aabb {
    Aabb::around(points_m.iter().map(|point_m| point_m.extend(0.0))).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{area_m2, assert_near};
    use glam::vec3;
    use reelwright_util::Srgba;

    #[test]
    fn a_triangle_is_stretched_over_a_slope_and_misses_a_face_far_behind() {
        let square = [(-2.0, -2.0), (2.0, -2.0), (2.0, 2.0), (-2.0, 2.0)];
        let mut body = MeshBuilder::default();
        body.flat_face(
            square.map(|(x, y)| vec3(x, y, -x)),
            vec3(1.0, 0.0, 1.0).normalize(),
        );
        body.flat_face(square.map(|(x, y)| vec3(x, y, -5.0)), Vec3::Z);
        let plane = Plane::new(Vec3::Z * 2.0, Vec3::Z, Vec3::Y);

        let mut mesh = MeshBuilder::default();
        let body = Solid::plain(body.build().into(), Srgba::WHITE);
        let site = Site::on_body(plane, &body, 1.0, false);
        site.project([Vec2::ZERO, Vec2::Y, Vec2::X], &mut mesh);
        assert_near(area_m2(&mesh.build()), 0.5 * std::f32::consts::SQRT_2, 1e-5);
    }
}
