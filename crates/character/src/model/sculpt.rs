//! A figure as meshes that can be seen from any side, for other programs to light.

use super::cover::{Corner, Cover, Facet};
use super::{Piece, Sitting};
use crate::design::curve::brush_stroke;
use crate::design::curve::ribbon;
use crate::design::mark::Mark;
use crate::design::pen::Pen;
use crate::performer::Posed;
use glam::{Vec2, Vec3};
use reelwright_draw::art::FillRule;
use reelwright_draw::mesh::Vertex;
use reelwright_draw::tessellate::Tessellator;
use reelwright_draw::{Mesh, MeshBuilder};
use reelwright_style::Look;
use reelwright_util::Srgba;

/// The size at which it is built, as a card of it would be in a full shot.
const PX_PER_M: f32 = 240.0;
/// Other programs have no depth layers, so the first mark stands this far off its surface, and each next one so much more.
const MARK_LIFT_M: [f32; 2] = [0.0004, 0.000_06];

/// Each of its surfaces, by the name of its part, in character space. Their corners have the colours, in no light.
pub fn sculpt(
    Posed {
        figure,
        state,
        pose,
    }: Posed,
    look: &Look,
) -> Vec<(String, Mesh)> {
    let pen = Pen::new(look, PX_PER_M, figure.height_m, state);
    // Seen from straight ahead of it, a head is the same shape wherever it turns.
    let toward_eye = pose.head.transform_vector3(Vec3::Z).normalize_or(Vec3::Z);
    let carved = |piece: &Piece| {
        let mut carver = Carver {
            pen,
            mesh: MeshBuilder::default(),
            cutter: Tessellator::default(),
            ground: piece.color,
            lift_m: 0.0,
        };
        let whole = Cover::whole(&piece.surface, Vec3::ZERO, |_| Vec2::ZERO);
        let trimmed = piece
            .trim
            .as_ref()
            .map(|trim| whole.within(&carver.triangles(trim.outlines()), true));
        let cover = trimmed.as_ref().unwrap_or(&whole);
        cover
            .facets()
            .for_each(|(facet, corners)| carver.add(facet, corners, piece.color));
        carver.lift_m = MARK_LIFT_M[0];
        carver.marks(cover, &piece.marks);
        carver.marks(cover, &piece.features);
        (
            format!("{:?}", piece.part)
                .replace('(', " ")
                .replace(')', ""),
            carver.mesh.build(),
        )
    };
    Sitting {
        figure,
        state,
        pose,
        pen,
        toward_eye,
        toward_caster: Vec3::Y,
    }
    .build()
    .iter()
    .map(carved)
    .collect()
}

struct Carver {
    pen: Pen,
    mesh: MeshBuilder,
    cutter: Tessellator,
    /// What a mark that is seen through is mixed with.
    ground: Srgba,
    lift_m: f32,
}

impl Carver {
    fn triangles(&mut self, outlines: &[Vec<Vec2>]) -> Vec<[Vec2; 3]> {
        let thinned: Vec<_> = outlines
            .iter()
            .map(|outline| self.pen.resolution.simplified(outline))
            .collect();
        self.cutter
            .triangles(&thinned, FillRule::NonZero, 0.001 / PX_PER_M)
            .collect()
    }

    fn add(&mut self, facet: &Facet, corners: &[Corner], color: Srgba) {
        let vertex = |corner: &Corner| Vertex {
            normal: corner.normal,
            color: self
                .ground
                .mix(color, color.alpha())
                .opaque()
                .premultiplied(),
            ..Vertex::at(corner.point_m + corner.normal * self.lift_m)
        };
        self.mesh
            .face(corners.iter().map(vertex), facet.normal, true);
    }

    fn patch(&mut self, cover: &Cover, outline: Vec<Vec2>, color: Srgba) {
        self.lift_m += MARK_LIFT_M[1];
        for triangle in self.triangles(&[outline]) {
            cover.cut(&triangle, true, |facet, corners| {
                self.add(facet, corners, color)
            });
        }
    }

    fn marks(&mut self, cover: &Cover, marks: &[Mark]) {
        for mark in marks {
            match mark {
                Mark::Line { points: line, .. }
                | Mark::Brush { points: line, .. }
                | Mark::Outlined {
                    outline: line,
                    color: _,
                } if line.len() < 2 => {}
                Mark::Fill { outline, color } => self.patch(cover, outline.clone(), *color),
                Mark::Outlined { outline, color } => {
                    let (line, width_m) =
                        ([outline, &outline[..2]].concat(), 1.6 * self.pen.width_m);
                    self.patch(cover, ribbon(&line, |_| width_m), self.pen.ink(*color));
                    self.patch(cover, outline.clone(), *color);
                }
                Mark::Line {
                    points: line,
                    width_m,
                    color,
                } => self.patch(cover, ribbon(line, |_| *width_m), *color),
                Mark::Brush {
                    points: line,
                    width_m,
                    color,
                } => self.patch(cover, brush_stroke(line, *width_m), *color),
                Mark::Clipped { outline, marks } => {
                    let inside = cover.within(&self.triangles(std::slice::from_ref(outline)), true);
                    self.marks(&inside, marks);
                }
            }
        }
    }
}
