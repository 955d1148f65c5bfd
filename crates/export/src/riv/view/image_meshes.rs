//! Lays images on the polygons of a 3D view, as Rive's meshes of textured triangles.
//!
//! Rive's texture mapping is affine, with no perspective correction. So polygons are cut into
//! cells small enough that the difference does not show. A *patch* is what shows of one polygon,
//! and a *uv* is a pair of texture coordinates, each from 0 to 1.

use super::patch::Patch;
use crate::riv::geometry::convex::{Polygon, grid_cells};
use crate::riv::image::ImageSource;
use crate::riv::paint::{ImageMesh, Paint};
use crate::riv::shape::Shape;
use crate::riv::tolerance::Tolerance;
use glam::{DVec2, Vec2, Vec4};
use reelwright_draw::{ItemId, Path};
use reelwright_util::Digest;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Rive's indices have 16 bits, so a mesh with more vertices than this takes no more cells.
const MAX_VERTICES: usize = 60_000;

/// Limits on the side of a cell.
const MIN_CELL_PX: u16 = 8;
const MAX_CELL_PX: u16 = 1 << 14;

/// A uv is rounded to this many steps, so that it stays the same from frame to frame.
const UV_STEPS: f32 = 8192.0;

/// Two corners share a vertex if their positions and their uvs round to the same multiples of
/// these.
const WELD_STEPS_PER_PX: f32 = 64.0;
const WELD_STEPS_PER_UV: f32 = 2048.0;

/// The meshes of one item, grouped by their images.
pub(super) struct ImageMeshes {
    tolerance: Tolerance,
    meshes_by_image: BTreeMap<Digest, Vec<MeshBuilder>>,
}

impl ImageMeshes {
    pub fn new(tolerance: Tolerance) -> ImageMeshes {
        ImageMeshes {
            tolerance,
            meshes_by_image: BTreeMap::new(),
        }
    }

    /// Lays an image on a convex piece of a patch. `uv_at` gives the uv of a point on the screen.
    pub fn add(
        &mut self,
        image: &ImageSource,
        opacity: f32,
        patch: &Patch,
        piece: &Polygon,
        uv_at: impl Fn(DVec2) -> Vec2,
    ) {
        let cells = grid_cells(piece, cell_size_px(patch, self.tolerance));
        let meshes = self.meshes_by_image.entry(image.digest).or_default();
        for cell in cells.iter().flatten() {
            match meshes.last_mut() {
                Some(mesh) if mesh.points_px.len() <= MAX_VERTICES => mesh.add_cell(cell, &uv_at),
                _ => {
                    let mut mesh = MeshBuilder::new(image.clone(), opacity);
                    mesh.add_cell(cell, &uv_at);
                    meshes.push(mesh);
                }
            }
        }
    }

    /// One shape for each mesh.
    pub fn into_shapes(self, id: ItemId) -> Vec<Shape> {
        let meshes = self.meshes_by_image.into_values().flatten();
        meshes.map(|mesh| mesh.into_shape(id)).collect()
    }
}

/// The side of a cell within which a patch's perspective can be ignored.
fn cell_size_px(patch: &Patch, tolerance: Tolerance) -> f64 {
    // Let q be one over the depth. Across a cell of side s it changes by s · slope, and a linear
    // mapping misplaces the cell's middle by about s² · slope / 4q. This s makes that half the
    // tolerance where q is least.
    let inverse_depths = patch.corners.iter().map(|corner| corner.inverse_w);
    let min_inverse_depth = inverse_depths.map(f64::from).fold(f64::MAX, f64::min);
    let side_px =
        (2.0 * f64::from(tolerance.px) * min_inverse_depth / patch.inverse_w.slope()).sqrt();
    f64::from((side_px as u16).clamp(MIN_CELL_PX, MAX_CELL_PX))
}

struct MeshBuilder {
    image: ImageSource,
    opacity: f32,
    points_px: Vec<Vec2>,
    mesh: ImageMesh,
    /// Each vertex's index, by its rounded position and uv.
    index_by_key: BTreeMap<[i32; 4], u32>,
}

impl MeshBuilder {
    fn new(image: ImageSource, opacity: f32) -> MeshBuilder {
        MeshBuilder {
            image,
            opacity,
            points_px: Vec::new(),
            mesh: ImageMesh::default(),
            index_by_key: BTreeMap::new(),
        }
    }

    /// Adds a convex polygon as a fan of triangles.
    fn add_cell(&mut self, cell: &Polygon, uv_at: impl Fn(DVec2) -> Vec2) {
        let vertex = |&point_px: &DVec2| self.vertex(point_px.as_vec2(), uv_at(point_px));
        let ring: Vec<_> = cell.iter().map(vertex).collect();
        for i in 2..ring.len() {
            self.mesh.indices.extend([ring[0], ring[i - 1], ring[i]]);
        }
    }

    /// The index of the vertex for a corner, which is added unless it can be welded to an existing
    /// vertex.
    fn vertex(&mut self, point_px: Vec2, uv: Vec2) -> u32 {
        let uv = (uv * UV_STEPS).round() / UV_STEPS;
        let in_steps = Vec4::from((point_px * WELD_STEPS_PER_PX, uv * WELD_STEPS_PER_UV));
        let key = in_steps.round().as_ivec4().to_array();

        *self.index_by_key.entry(key).or_insert_with(|| {
            self.points_px.push(point_px);
            self.mesh.uvs.push(uv.clamp(Vec2::ZERO, Vec2::ONE));
            self.points_px.len() as u32 - 1
        })
    }

    fn into_shape(self, id: ItemId) -> Shape {
        let paint = Paint::Image {
            source: self.image,
            opacity: self.opacity,
            mesh: Some(Arc::new(self.mesh)),
        };
        Shape::new(id, Path::polyline(self.points_px), vec![paint])
    }
}
