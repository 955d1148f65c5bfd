//! Lays a decal, which is a picture or lettering, on one side of an element.
//!
//! An *element* is one object of a set or a prop. The picture is laid on the side by orthographic
//! projection, and the element's faces are clipped to it. So the decal wraps round a curve, and
//! leaves an opening open. Points are in the element's own space. *UV* coordinates run across the
//! picture, from (0, 0) at its top left to (1, 1) at its bottom right.

use crate::assets::DecalArt;
use crate::geometry::Aabb;
use crate::solid::Solid;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_draw::mesh::{Face, Vertex};
use reelwright_draw::{Camera, Mesh, MeshBuilder};
use reelwright_spec::doc::{self, Decal};
use reelwright_util::polygon::{clip_into, sides};
use std::sync::Arc;

/// A face takes a projected picture only if the cosine between their normals is above this. A face
/// that is turned further away would smear the picture.
pub(crate) const MIN_FACING_COSINE: f32 = 0.15;

/// Lower limits on two divisors: the picture's height, and its distance from the camera.
const MIN_HEIGHT_M: f32 = 1e-6;
const MIN_CAMERA_DISTANCE_M: f32 = 1e-3;

/// A decal as it lies on its element.
pub(crate) struct ProjectedDecal {
    pub art: DecalArt,
    /// The parts of the element's faces that the picture covers, with their UV coordinates.
    pub mesh: Arc<Mesh>,
    pub(super) projection: Projection,
}

/// A rectangle in space.
pub(crate) struct Rectangle {
    pub top_left_m: Vec3,
    /// From that corner to the top right one, and to the bottom left one.
    pub across_m: Vec3,
    pub down_m: Vec3,
}

impl Rectangle {
    /// The same rectangle in another space.
    pub fn transformed(&self, new_from_old: Affine3A) -> Rectangle {
        Rectangle {
            top_left_m: new_from_old.transform_point3(self.top_left_m),
            across_m: new_from_old.transform_vector3(self.across_m),
            down_m: new_from_old.transform_vector3(self.down_m),
        }
    }
}

impl ProjectedDecal {
    pub fn uv_of(&self, point_m: Vec3) -> Vec2 {
        self.projection.uv_of(point_m)
    }

    /// The whole picture as it falls on the plane of the face that has most of it.
    pub fn rectangle(&self) -> Option<Rectangle> {
        let uv_area = |face: &Face| {
            let doubled_areas =
                sides(self.mesh.corners(face)).map(|(from, to)| from.uv.perp_dot(to.uv));
            doubled_areas.sum::<f32>().abs()
        };
        let faces = self.mesh.faces().iter();
        let face = faces.max_by(|one, other| uv_area(one).total_cmp(&uv_area(other)))?;
        let on_face_m = self.mesh.corners(face)[0].position_m;

        // A vector slides along the line of projection until it is parallel to the face.
        let Projection {
            top_left_m,
            u_per_m,
            v_per_m,
            ..
        } = self.projection;
        let line = u_per_m.cross(v_per_m);
        let in_plane_m =
            |vector_m: Vec3| vector_m - line * (vector_m.dot(face.normal) / line.dot(face.normal));
        Some(Rectangle {
            top_left_m: on_face_m + in_plane_m(top_left_m - on_face_m),
            across_m: in_plane_m(u_per_m / u_per_m.length_squared()),
            down_m: in_plane_m(v_per_m / v_per_m.length_squared()),
        })
    }

    /// About how many pixels wide the picture must be for a camera to see all the detail it can.
    pub fn width_px(&self, world_from_element: &Affine3A, camera: &Camera) -> f32 {
        let Projection {
            u_per_m, v_per_m, ..
        } = self.projection;
        let (centre_m, _) = self.mesh.bounding_ball_m();
        let to_camera_m = camera.position_m - world_from_element.transform_point3(centre_m);
        let distance_m = to_camera_m.length().max(MIN_CAMERA_DISTANCE_M);

        // At a slant the picture shrinks by the cosine one way, and not at all the other way. The
        // square root is the geometric mean of the two.
        let own_normal = v_per_m.cross(u_per_m).normalize_or_zero();
        let normal = world_from_element.transform_vector3(own_normal);
        let foreshortening = normal.dot(to_camera_m.normalize_or_zero()).abs().sqrt();
        camera.focal_px / u_per_m.length() / distance_m * foreshortening
    }
}

/// The orthographic projection from points of the element to UV coordinates.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    top_left_m: Vec3,
    /// The gradients of u and of v.
    u_per_m: Vec3,
    v_per_m: Vec3,
    /// The unit normal of the picture, on the side that it is read from.
    normal: Vec3,
}

/// The directions that are right and down for someone who looks at one side of an element.
fn right_and_down(side: doc::Face) -> (Vec3, Vec3) {
    match side {
        doc::Face::Front => (Vec3::X, Vec3::NEG_Y),
        doc::Face::Back => (Vec3::NEG_X, Vec3::NEG_Y),
        doc::Face::Left => (Vec3::Z, Vec3::NEG_Y),
        doc::Face::Right => (Vec3::NEG_Z, Vec3::NEG_Y),
        doc::Face::Top => (Vec3::X, Vec3::Z),
        doc::Face::Bottom => (Vec3::X, Vec3::NEG_Z),
    }
}

impl Projection {
    /// The picture keeps its aspect, and is as large as fits in the middle of the decal's `rect`.
    /// `bounds` is the box round the element.
    pub fn new(decal: &Decal, aspect: f32, bounds: Aabb) -> Projection {
        let (right, down) = right_and_down(decal.face);
        let body_m = bounds.size_m().as_vec3();
        let side_m = Vec2::new(right.dot(body_m).abs(), down.dot(body_m).abs());

        // The rectangle is given in fractions of the side, from its top left.
        let [x, y, width, height] = decal.rect.unwrap_or([0.0, 0.0, 1.0, 1.0]);
        let rect_size_m = Vec2::new(width, height) * side_m;
        let rect_centre_m = (Vec2::new(x + width / 2.0, y + height / 2.0) - 0.5) * side_m;

        let height_m = (rect_size_m.x / aspect)
            .min(rect_size_m.y)
            .max(MIN_HEIGHT_M);
        let size_m = Vec2::new(aspect, 1.0) * height_m;
        let offset_m = rect_centre_m - size_m / 2.0;
        Projection {
            top_left_m: bounds.centre_m().as_vec3() + right * offset_m.x + down * offset_m.y,
            u_per_m: right / size_m.x,
            v_per_m: down / size_m.y,
            normal: down.cross(right),
        }
    }

    fn uv_of(&self, point_m: Vec3) -> Vec2 {
        let offset_m = point_m - self.top_left_m;
        Vec2::new(self.u_per_m.dot(offset_m), self.v_per_m.dot(offset_m))
    }

    /// The longer of the picture's sides.
    pub fn size_m(&self) -> f32 {
        1.0 / self.u_per_m.length().min(self.v_per_m.length())
    }

    /// Whether the picture may fall on something within a box. Its sides follow the element's axes,
    /// so two opposite corners of the box have the extremes of u and of v.
    fn may_cover(&self, bounds: Aabb) -> bool {
        let (min_m, max_m) = bounds.min_max_m();
        let [one, other] = [min_m, max_m].map(|corner_m| self.uv_of(corner_m));
        one.min(other).max_element() <= 1.0 && one.max(other).min_element() >= 0.0
    }

    /// Whether the picture may fall on a face with this normal and this box.
    pub fn may_fall_on(&self, normal: Vec3, bounds: Aabb) -> bool {
        normal.dot(self.normal) > MIN_FACING_COSINE && self.may_cover(bounds)
    }

    /// The parts of a body's faces that the picture falls on.
    pub fn cut_from(&self, solid: &Solid) -> Mesh {
        let body = &solid.mesh;
        let mut mesh = MeshBuilder::default();
        for index in solid.candidate_faces(|bounds| self.may_cover(bounds)) {
            let face = &body.faces()[index];
            if face.normal.dot(self.normal) > MIN_FACING_COSINE {
                let corners_m = body.corners(face).iter().map(|corner| corner.position_m);
                let kept_m = self.clipped_to_picture(corners_m.collect());
                if kept_m.len() > 2 {
                    let vertices = kept_m.into_iter().map(|corner_m| self.vertex(corner_m));
                    mesh.face(vertices, face.normal, false);
                }
            }
        }
        mesh.build()
    }

    fn vertex(&self, point_m: Vec3) -> Vertex {
        Vertex {
            uv: self.uv_of(point_m),
            ..Vertex::at(point_m)
        }
    }

    /// The part of a convex polygon where both u and v are from 0 to 1.
    fn clipped_to_picture(&self, mut polygon_m: Vec<Vec3>) -> Vec<Vec3> {
        let mut kept_m = Vec::new();
        for axis in 0..2 {
            for (limit, inward) in [(0.0, 1.0), (1.0, -1.0)] {
                let depth = |point_m: &Vec3| (self.uv_of(*point_m)[axis] - limit) * inward;
                clip_into(
                    &polygon_m,
                    &mut kept_m,
                    |point_m| depth(point_m).into(),
                    |from, to, fraction| from.lerp(to, fraction as f32),
                );
                std::mem::swap(&mut polygon_m, &mut kept_m);
            }
        }
        polygon_m
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Level, Prism, rectangle};
    use crate::testing::{area_m2, assert_near};
    use glam::vec3;
    use reelwright_util::Srgba;
    use serde_json::{from_value, json};

    /// A picture twice as wide as it is high, on one side of a cube 2 m across.
    fn on_cube(side: &str) -> Projection {
        let decal = from_value(json!({"text": "EXIT", "face": side})).unwrap();
        Projection::new(&decal, 2.0, Aabb::from_min_max((Vec3::NEG_ONE, Vec3::ONE)))
    }

    #[test]
    fn a_picture_keeps_its_aspect_and_is_centred() {
        assert_eq!(on_cube("front").uv_of(vec3(-1.0, 0.5, 1.0)), Vec2::ZERO);
        assert_eq!(on_cube("front").uv_of(vec3(1.0, -0.5, 1.0)), Vec2::ONE);
    }

    #[test]
    fn a_picture_on_the_back_is_not_mirrored() {
        assert_eq!(on_cube("back").uv_of(vec3(1.0, 0.5, -1.0)), Vec2::ZERO);
    }

    #[test]
    fn it_covers_only_its_own_side_and_leaves_a_hole_open() {
        let hole = rectangle(Vec2::ZERO, Vec2::splat(0.5));
        let section = rectangle(Vec2::ZERO, Vec2::splat(2.0)).difference(&hole);
        let body = Prism::new(section, 2.0).build(Level::FULL).mesh;
        let body = Solid::plain(body.into(), Srgba::WHITE);
        assert_near(area_m2(&on_cube("front").cut_from(&body)), 2.0 - 0.25, 1e-4);
    }
}
