//! Builds the solids of an element that is a glTF model, one for each of the model's parts.
//!
//! An *element* is one object of a set or a prop. The model is scaled to fit the element's box,
//! centred in it, and stood on its floor.

use super::model_edges::{self, Triangle, WELD_FRACTION};
use crate::geometry::{Aabb, MIN_THICKNESS_M};
use crate::solid::{Solid, SolidTexture};
use glam::{Affine3A, Vec3};
use reelwright_draw::MeshBuilder;
use reelwright_draw::mesh::Vertex;
use reelwright_formats::model::{Model, ModelPart, ModelTexture};
use reelwright_spec::doc::{Element, ModelFit};
use reelwright_util::Srgba;
use std::sync::Arc;

/// The test for convexity takes quadratic time, so a part with more triangles is not tested.
const MAX_TRIANGLES_TO_TEST: usize = 2000;
/// Keeps the scale finite for a model that has almost no size.
const MAX_SCALE: f32 = 1e12;
/// Keeps a texture's width finite for a part that uses only one point of it.
const MIN_UV_AREA: f32 = 1e-12;
/// A triangle is shaded as part of a curve if a corner's normal is this far from its own.
const SMOOTH_NORMAL_GAP: f32 = 0.01;

/// A model, with the scale and the place that it has in its element.
pub(super) struct FittedModel {
    pub model: Arc<Model>,
    fit: Fit,
}

impl FittedModel {
    pub fn new(element: &Element, model: Arc<Model>) -> FittedModel {
        let triangles = model.parts.iter().flat_map(|part| &part.triangles);
        let positions = triangles.flatten().map(|corner| corner.position_m);
        let fit = Fit::new(
            Aabb::around(positions).unwrap_or_default(),
            element.size_m().max(Vec3::splat(MIN_THICKNESS_M)),
            element.params.fit.unwrap_or_default(),
        );
        FittedModel { model, fit }
    }

    /// A solid for each part, in the element's space and in the colour that the file gives it.
    pub fn solids(&self) -> impl Iterator<Item = Solid> {
        (self.model.parts.iter()).map(|part| build_part(part, &self.fit))
    }

    /// The box round its solids, in another space.
    pub fn bounds(&self, world_from_element: Affine3A) -> Option<Aabb> {
        let corners_m = self.triangles().flat_map(|(corners_m, _)| corners_m);
        Aabb::around(corners_m.map(|corner_m| world_from_element.transform_point3(corner_m)))
    }

    /// The corners and the normal of each triangle that has some area, in the element's space.
    pub fn triangles(&self) -> impl Iterator<Item = ([Vec3; 3], Vec3)> {
        let in_file = self.model.parts.iter().flat_map(|part| &part.triangles);
        in_file.filter_map(|corners| {
            let corners_m = corners.map(|corner| self.fit.position_m(corner.position_m));
            Some((corners_m, Triangle::new(&corners_m.map(Vertex::at))?.normal))
        })
    }
}

/// The faces of all of a model's solids, as one solid.
pub(super) fn merged(solids: &[(usize, Solid)]) -> Solid {
    if let [(_, only)] = solids {
        return only.clone();
    }
    let mut whole = MeshBuilder::default();
    for (_, Solid { mesh, .. }) in solids {
        for face in mesh.faces() {
            whole.face(mesh.corners(face).iter().copied(), face.normal, face.smooth);
        }
    }
    Solid::plain(Arc::new(whole.build()), Srgba::WHITE)
}

/// Takes a model from the space of its file to the space of its element.
struct Fit {
    /// The middle of the model in its file.
    file_centre: Vec3,
    scale: Vec3,
    /// The largest scale, the same on every axis, at which the model is within the box.
    uniform_scale: f32,
    /// The size of the model once it is scaled.
    size_m: Vec3,
    box_height_m: f32,
}

impl Fit {
    fn new(file_bounds: Aabb, box_m: Vec3, mode: ModelFit) -> Fit {
        let file_size = file_bounds.size_m().as_vec3();
        let filling_scale = box_m / file_size;

        // A flat model has no size along one axis, so that axis cannot decide its scale.
        let has_size = file_size.cmpgt(Vec3::splat(file_size.max_element() * WELD_FRACTION));
        let limits = Vec3::select(has_size, filling_scale, Vec3::MAX);
        let uniform_scale = limits.min_element().min(MAX_SCALE);
        let scale = match mode {
            ModelFit::Contain => Vec3::splat(uniform_scale),
            ModelFit::Stretch => Vec3::select(
                has_size,
                filling_scale.min(Vec3::splat(MAX_SCALE)),
                Vec3::splat(uniform_scale),
            ),
        };

        Fit {
            file_centre: file_bounds.centre_m().as_vec3(),
            scale,
            uniform_scale,
            size_m: file_size * scale,
            box_height_m: box_m.y,
        }
    }

    fn position_m(&self, in_file: Vec3) -> Vec3 {
        let to_floor_m = Vec3::Y * (self.size_m.y - self.box_height_m) / 2.0;
        (in_file - self.file_centre) * self.scale + to_floor_m
    }

    fn apply(&self, corner: Vertex) -> Vertex {
        Vertex {
            position_m: self.position_m(corner.position_m),
            // Normals scale inversely. The uniform factor only keeps the numbers near 1.
            normal: (corner.normal / self.scale * self.uniform_scale).normalize_or_zero(),
            ..corner
        }
    }
}

/// Fits one part of a model to its element, and finds the edges to outline.
fn build_part(part: &ModelPart, fit: &Fit) -> Solid {
    let size_m = fit.size_m.max_element();
    let fitted: Vec<[Vertex; 3]> = (part.triangles.iter())
        .map(|corners| corners.map(|corner| fit.apply(corner)))
        .collect();
    let triangles: Vec<_> = fitted.iter().filter_map(Triangle::new).collect();

    let mut mesh = MeshBuilder::default();
    let is_closed = model_edges::add_edges(&triangles, part.two_sided, size_m, &mut mesh);
    // The inside of a closed part is never seen, so it needs no back faces.
    let needs_backs = part.two_sided && !is_closed;
    for triangle in &triangles {
        let is_smooth = is_smooth(triangle);
        mesh.face(*triangle.corners, triangle.normal, is_smooth);
        if needs_backs {
            let reversed = triangle.corners.iter().rev();
            let corners = reversed.map(|corner| Vertex {
                normal: -corner.normal,
                ..*corner
            });
            mesh.face(corners, -triangle.normal, is_smooth);
        }
    }

    let convex = is_closed
        && triangles.len() <= MAX_TRIANGLES_TO_TEST
        && is_convex(&triangles, fitted.as_flattened(), size_m * WELD_FRACTION);
    // A leaf is often a texture with holes, on a plain quad. Ink would outline the quad.
    let takes_ink = part.texture.as_ref().is_none_or(|image| image.is_opaque);
    Solid {
        convex,
        ink_width_scale: f32::from(takes_ink),
        emissive: part.emissive,
        texture: part
            .texture
            .clone()
            .map(|image| Arc::new(measured(image, &fitted))),
        ..Solid::plain(Arc::new(mesh.build()), part.color)
    }
}

/// Whether the file gives the triangle's corners normals, and they differ from its own.
fn is_smooth(triangle: &Triangle) -> bool {
    let normals = triangle.corners.map(|corner| corner.normal);
    let differs = |normal: &Vec3| normal.distance(triangle.normal) > SMOOTH_NORMAL_GAP;
    !normals.contains(&Vec3::ZERO) && normals.iter().any(differs)
}

/// A closed mesh is convex if none of its corners is in front of any of its faces.
fn is_convex(triangles: &[Triangle], corners: &[Vertex], tolerance_m: f32) -> bool {
    triangles.iter().all(|triangle| {
        let origin_m = triangle.corners[0].position_m;
        let height_m = |corner: &Vertex| triangle.normal.dot(corner.position_m - origin_m);
        corners.iter().all(|corner| height_m(corner) <= tolerance_m)
    })
}

/// Finds how wide an image is on the triangles that it covers.
///
/// The whole image has an area of 1 in texture coordinates. So the triangles' area in metres, over
/// their area in those coordinates, is the whole image's area, which is its width² / aspect.
fn measured(image: ModelTexture, triangles: &[[Vertex; 3]]) -> SolidTexture {
    let doubled_area_m2: f32 = (triangles.iter())
        .map(|corners| model_edges::doubled_area_m2(corners).length())
        .sum();
    let doubled_uv_area: f32 = (triangles.iter())
        .map(|[first, second, third]| (second.uv - first.uv).perp_dot(third.uv - first.uv).abs())
        .sum();

    let image_area_m2 = doubled_area_m2 / doubled_uv_area.max(MIN_UV_AREA);
    SolidTexture {
        width_m: (image_area_m2 * image.artwork.aspect).sqrt(),
        image,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec3;

    /// Where the minimum and maximum corners of a model go, in a box 2 m each way.
    fn fitted_corners_m(file_size: Vec3, mode: ModelFit) -> [Vec3; 2] {
        let file_bounds = Aabb::from_min_max((Vec3::ZERO, file_size));
        let fit = Fit::new(file_bounds, Vec3::splat(2.0), mode);
        [Vec3::ZERO, file_size].map(|corner| fit.apply(Vertex::at(corner)).position_m)
    }

    #[test]
    fn a_contained_model_keeps_its_proportions_and_stands_on_the_floor() {
        let corners_m = fitted_corners_m(vec3(8.0, 2.0, 4.0), ModelFit::Contain);
        assert_eq!(corners_m, [vec3(-1.0, -1.0, -0.5), vec3(1.0, -0.5, 0.5)]);
    }

    #[test]
    fn a_stretched_model_fills_its_box_but_a_flat_one_stays_flat() {
        let corners_m = fitted_corners_m(vec3(8.0, 2.0, 0.0), ModelFit::Stretch);
        assert_eq!(corners_m, [vec3(-1.0, -1.0, 0.0), vec3(1.0, 1.0, 0.0)]);
    }
}
