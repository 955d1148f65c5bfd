//! Turns a 3D figure into meshes with vertex colours, for other programs to light and to view from
//! any side. The meshes are in character space, and have no shading and no silhouette lines.
//!
//! *Marks* are decals, such as eyes and seams. They become thin layers of faces that float just
//! over the surface.
//!
//! A [`Piece`] is one single-coloured surface of the figure.

use crate::design::curve::{brush_stroke, ribbon};
use crate::design::mark::{Mark, OUTLINE_WIDTH};
use crate::design::part::Part;
use crate::design::pen::Pen;
use crate::model::body::{BuildContext, build_pieces};
use crate::model::geometry::{Corner, Facet, Facets, Illumination, Triangulator, Visibility};
use crate::model::piece::Piece;
use crate::posed::Posed;
use glam::{Vec2, Vec3};
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Mesh, MeshBuilder};
use reelwright_style::Look;
use reelwright_util::Srgba;

/// The resolution at which the figure is built, which is about that of a full-length shot.
const PX_PER_M: f32 = 240.0;

/// Coplanar faces would z-fight in other programs. So marks stand this far off the
/// surface, and each stands a step further out than the one before.
const MARK_LIFT_M: f32 = 0.0004;
const MARK_LIFT_STEP_M: f32 = 0.000_06;

/// One piece of a figure.
pub struct PieceMeshes {
    pub part: Part,
    pub surface: Mesh,
    pub marks: Mesh,
}

/// The meshes of those pieces of a posed figure whose parts are wanted.
pub fn piece_meshes(
    posed: Posed,
    look: &Look,
    is_wanted: impl Fn(Part) -> bool,
) -> Vec<PieceMeshes> {
    let pen = Pen::new(look, PX_PER_M, posed.figure.height_m, posed.state);
    // Features shift toward the viewer. With the viewer straight ahead of the face, they do not.
    let face_forward = posed.pose.head.transform_vector3(Vec3::Z);
    let context = BuildContext::new(posed, pen, face_forward.normalize_or(Vec3::Z), Vec3::Y);

    build_pieces(&context)
        .iter()
        .filter(|piece| is_wanted(piece.part))
        .map(|piece| meshes_of(piece, &pen))
        .collect()
}

fn meshes_of(piece: &Piece, pen: &Pen) -> PieceMeshes {
    let mut writer = MeshWriter {
        pen,
        mesh: MeshBuilder::default(),
        triangulator: Triangulator::new(pen.resolution),
        base_color: piece.color,
        lift_m: 0.0,
    };

    // Facets are kept whichever way they face, so any viewpoint will do.
    let whole = Facets::of_surface(&piece.surface, Vec3::ZERO, |_| Illumination::default());
    let trimmed = piece.trim(&whole, &mut writer.triangulator);
    let facets = trimmed.as_ref().unwrap_or(&whole);
    for (facet, corners) in facets.iter() {
        writer.add_face(facet, corners, piece.color);
    }

    let surface = std::mem::take(&mut writer.mesh).build();
    writer.lift_m = MARK_LIFT_M;
    writer.add_marks(facets, &piece.marks);
    writer.add_marks(facets, &piece.unshaded_marks);
    PieceMeshes {
        part: piece.part,
        surface,
        marks: writer.mesh.build(),
    }
}

/// Builds the mesh of one piece.
struct MeshWriter<'a> {
    pen: &'a Pen,
    mesh: MeshBuilder,
    triangulator: Triangulator,
    /// The piece's own colour. Translucent marks are mixed with it, so that the mesh is opaque.
    base_color: Srgba,
    /// How far off the surface the next face is put.
    lift_m: f32,
}

impl MeshWriter<'_> {
    fn add_marks(&mut self, facets: &Facets, marks: &[Mark]) {
        for mark in marks {
            match mark {
                // A line needs two points to have a direction.
                Mark::Line { points, .. } | Mark::Brush { points, .. } if points.len() < 2 => {}
                Mark::Outlined { outline, .. } if outline.len() < 2 => {}

                // A mesh of vertex colours cannot hold a picture.
                Mark::Picture { .. } => {}
                Mark::Fill { outline, color } => self.add_polygon(facets, outline.clone(), *color),
                Mark::Outlined { outline, color } => self.add_outlined(facets, outline, *color),
                Mark::Line {
                    points,
                    width_m,
                    color,
                } => self.add_polygon(facets, ribbon(points, |_| *width_m), *color),
                Mark::Brush {
                    points,
                    width_m,
                    color,
                } => self.add_polygon(facets, brush_stroke(points, *width_m), *color),
                Mark::Clipped { outline, marks } => {
                    let triangles = self.triangulator.triangles(std::slice::from_ref(outline));
                    self.add_marks(&facets.within(&triangles, Visibility::FrontAndBack), marks);
                }
            }
        }
    }

    fn add_outlined(&mut self, facets: &Facets, outline: &[Vec2], color: Srgba) {
        // Going over the first side twice leaves no notch where the line closes.
        let line = [outline, &outline[..2]].concat();
        let width_m = OUTLINE_WIDTH * self.pen.width_m;
        self.add_polygon(facets, ribbon(&line, |_| width_m), self.pen.ink(color));
        self.add_polygon(facets, outline.to_vec(), color);
    }

    /// Lays a polygon of the surface's flat chart over the facets, above all earlier ones.
    fn add_polygon(&mut self, facets: &Facets, outline: Vec<Vec2>, color: Srgba) {
        self.lift_m += MARK_LIFT_STEP_M;
        for triangle in self.triangulator.triangles(&[outline]) {
            facets.clip(&triangle, Visibility::FrontAndBack, |facet, corners| {
                self.add_face(facet, corners, color);
            });
        }
    }

    fn add_face(&mut self, facet: &Facet, corners: &[Corner], color: Srgba) {
        let color = self.base_color.mix(color, color.alpha()).opaque();
        let vertices = corners.iter().map(|corner| Vertex {
            normal: corner.normal,
            color: color.premultiplied(),
            ..Vertex::at(corner.position_m + corner.normal * self.lift_m)
        });
        self.mesh.face(vertices, facet.normal, true);
    }
}
