//! Lays artwork on an element. It is projected square on, so it wraps a curved side and leaves an opening open.

use crate::assets::DecalArt;
use crate::world::Aabb;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Camera, Mesh, MeshBuilder};
use reelwright_spec::doc::{Decal, Face};
use reelwright_util::polygon::{clip_into, sides};
use std::sync::Arc;

/// A face turned further than this from the artwork, as a cosine, would smear it.
const LEAST_FACING: f32 = 0.15;

/// A decal, in its element's frame.
pub(crate) struct Print {
    pub poster: DecalArt,
    pub mesh: Arc<Mesh>,
    /// The top left corner, and the way to each of the next two over the square of its distance.
    corner_m: Vec3,
    per_m: [Vec3; 2],
}

impl Print {
    pub fn uv_of(&self, point_m: Vec3) -> Vec2 {
        self.per_m
            .map(|per_m| per_m.dot(point_m - self.corner_m))
            .into()
    }

    /// Its top left corner, and its top and left sides, in the plane of the largest face that it lies on.
    pub fn rectangle_m(&self) -> Option<(Vec3, [Vec3; 2])> {
        let area = |face: &&reelwright_draw::mesh::Face| {
            sides(self.mesh.corners(face))
                .map(|(a, b)| a.uv.perp_dot(b.uv))
                .sum::<f32>()
                .abs()
        };
        let face = self
            .mesh
            .faces()
            .iter()
            .max_by(|a, b| area(a).total_cmp(&area(b)))?;
        let (on_face_m, beam) = (
            self.mesh.corners(face)[0].position_m,
            self.per_m[0].cross(self.per_m[1]),
        );
        let laid = |way_m: Vec3| way_m - beam * (way_m.dot(face.normal) / beam.dot(face.normal));
        Some((
            on_face_m + laid(self.corner_m - on_face_m),
            self.per_m.map(|per_m| laid(per_m / per_m.length_squared())),
        ))
    }

    /// About how many pixels wide a camera sees it.
    pub fn width_px(&self, world_from_element: &Affine3A, camera: &Camera) -> f32 {
        let to_camera_m =
            camera.position_m - world_from_element.transform_point3(self.mesh.bounding_ball_m().0);
        let normal = world_from_element
            .transform_vector3(self.per_m[1].cross(self.per_m[0]).normalize_or_zero());
        // Seen at a slant it needs less detail one way and not the other, so this lies between the two.
        let squareness = normal.dot(to_camera_m.normalize_or_zero()).abs().sqrt();
        camera.focal_px / self.per_m[0].length() / to_camera_m.length().max(1e-3) * squareness
    }
}

pub(crate) fn print(decal: &Decal, poster: &DecalArt, body: &Mesh, bounds: Aabb) -> Print {
    let (right, down) = match decal.face {
        Face::Front => (Vec3::X, Vec3::NEG_Y),
        Face::Back => (Vec3::NEG_X, Vec3::NEG_Y),
        Face::Left => (Vec3::Z, Vec3::NEG_Y),
        Face::Right => (Vec3::NEG_Z, Vec3::NEG_Y),
        Face::Top => (Vec3::X, Vec3::Z),
        Face::Bottom => (Vec3::X, Vec3::NEG_Z),
    };
    let [x, y, width, height] = decal.rect.unwrap_or([0.0, 0.0, 1.0, 1.0]);
    let face_m = Vec2::from([right, down].map(|axis| axis.dot(bounds.size_m().as_vec3()).abs()));
    let (room_m, middle_m) = (
        Vec2::new(width, height) * face_m,
        (Vec2::new(x + width / 2.0, y + height / 2.0) - 0.5) * face_m,
    );
    let size_m =
        Vec2::new(poster.aspect(), 1.0) * (room_m.x / poster.aspect()).min(room_m.y).max(1e-6);
    let from_centre_m = middle_m - size_m / 2.0;
    let corner_m = bounds.centre_m().as_vec3() + right * from_centre_m.x + down * from_centre_m.y;
    let mut print = Print {
        poster: poster.clone(),
        mesh: Arc::new(MeshBuilder::default().build()),
        corner_m,
        per_m: [right / size_m.x, down / size_m.y],
    };

    let (mut mesh, mut spare) = (MeshBuilder::default(), Vec::new());
    for face in body
        .faces()
        .iter()
        .filter(|face| face.normal.dot(down.cross(right)) > LEAST_FACING)
    {
        let mut corners: Vec<_> = body
            .corners(face)
            .iter()
            .map(|corner| corner.position_m)
            .collect();
        for (axis, edge, inward) in [(0, 0.0, 1.0), (0, 1.0, -1.0), (1, 0.0, 1.0), (1, 1.0, -1.0)] {
            let inside = |point_m: &Vec3| f64::from((print.uv_of(*point_m)[axis] - edge) * inward);
            clip_into(&corners, &mut spare, inside, |a, b, share| {
                a.lerp(b, share as f32)
            });
            std::mem::swap(&mut corners, &mut spare);
        }
        if corners.len() > 2 {
            mesh.face(
                corners.iter().map(|&corner_m| Vertex {
                    uv: print.uv_of(corner_m),
                    ..Vertex::at(corner_m)
                }),
                face.normal,
                false,
            );
        }
    }
    print.mesh = Arc::new(mesh.build());
    print
}
