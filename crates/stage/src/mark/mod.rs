//! Damage marks. Each is drawn once, at its largest, and shows as far from its spot as it has grown.

mod drawing;
mod spot;

use crate::layout::Placing;
use drawing::Ground;
use glam::{DVec2, Vec2, Vec3};
use reelwright_draw::art::FillRule;
use reelwright_draw::tessellate::Tessellator;
use reelwright_draw::{Mesh, MeshBuilder, Region};
use reelwright_spec::doc::Damage;
use reelwright_style::Look;
use reelwright_util::polygon::{intersect_convex, signed_area};
use reelwright_util::{HeapBytes, Srgba};
use spot::Spot;
use std::sync::Arc;

/// A mark lies this far off its element.
const LIFT_M: f32 = 0.002;

/// How a part of a mark takes the light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Coat {
    /// It darkens what is beneath, and so keeps that surface's light and shadows.
    Glaze(Srgba),
    /// It is lit and shadowed as a surface is, and is this far emissive.
    Paint(Srgba, f32),
}

/// A mark, in its element's frame.
pub struct Mark {
    element: String,
    spot: Spot,
    /// In metres across and up from the spot.
    drawing: Vec<(Region, Coat)>,
    largest_m: f32,
    whole: Vec<(Arc<Mesh>, Coat)>,
}

/// A mark as far as it has grown.
pub struct GrownMark<'a> {
    pub(crate) element: &'a str,
    pub(crate) coats: Vec<(Arc<Mesh>, Coat)>,
    /// Whether it can be seen from behind, as one in glass can.
    pub(crate) two_sided: bool,
    pub(crate) is_grown: bool,
}

impl Mark {
    /// `at_rest` is the set as it is built, and `middle_m` the middle of its stage. None if it has no such element.
    pub fn new(
        damage: &Damage,
        largest_m: f32,
        at_rest: &Placing,
        middle_m: Vec3,
        look: &Look,
    ) -> Option<Mark> {
        let (element, spot) = spot::find(damage, at_rest, middle_m, largest_m / 2.0)?;
        let ground = Ground {
            color: element.color.0.opaque(),
            ink: look.ink(element.color.0),
            upright: spot.upright,
            glass: spot.glass,
        };
        let scaled =
            |(region, coat): (Region, Coat)| (region.mapped(|point| point * largest_m / 2.0), coat);
        let drawing = drawing::draw(damage, &ground)
            .into_iter()
            .map(scaled)
            .collect();
        let mut mark = Mark {
            element: element.id.clone(),
            spot,
            drawing,
            largest_m,
            whole: Vec::new(),
        };
        mark.whole = mark.laid(None);
        Some(mark)
    }

    /// Whether none of it falls on its element.
    pub fn misses(&self) -> bool {
        self.largest_m > 0.0 && self.whole.is_empty()
    }

    pub fn grown_to(&self, size_m: f32) -> GrownMark<'_> {
        let coats = match size_m {
            ..=0.0 => Vec::new(),
            _ if size_m >= self.largest_m => self.whole.clone(),
            _ => self.laid(Some(&crate::solid::ellipse(
                Vec2::ZERO,
                Vec2::splat(size_m),
            ))),
        };
        GrownMark {
            element: &self.element,
            coats,
            two_sided: self.spot.glass,
            is_grown: size_m >= self.largest_m,
        }
    }

    /// Projects the drawing square on to the spot's faces, so that it wraps a curve and stops at an edge.
    fn laid(&self, reach: Option<&Region>) -> Vec<(Arc<Mesh>, Coat)> {
        let mut cutter = Tessellator::default();
        let mut lay = |(region, coat): &(Region, Coat)| {
            let (region, mut mesh) = (
                reach.map_or_else(|| region.clone(), |reach| region.within(reach)),
                MeshBuilder::default(),
            );
            for triangle in
                cutter.triangles(region.outlines(), FillRule::NonZero, self.largest_m * 1e-6)
            {
                let mut triangle = triangle.map(|corner| corner.as_dvec2());
                if signed_area(&triangle) < 0.0 {
                    triangle.reverse();
                }
                let (least, most) = (
                    triangle.into_iter().fold(DVec2::MAX, DVec2::min),
                    triangle.into_iter().fold(DVec2::MIN, DVec2::max),
                );
                for face in self.spot.faces.iter().filter(|face| {
                    face.bounds_m[0].cmple(most).all() && face.bounds_m[1].cmpge(least).all()
                }) {
                    let piece = intersect_convex(&triangle, &face.outline_m);
                    if piece.len() > 2 {
                        mesh.flat_face(
                            piece.iter().map(|&point| {
                                self.spot.on_face_m(face, point) + self.spot.normal() * LIFT_M
                            }),
                            face.normal,
                        );
                    }
                }
            }
            (!mesh.is_empty()).then(|| (Arc::new(mesh.build()), *coat))
        };
        self.drawing.iter().filter_map(&mut lay).collect()
    }
}

impl HeapBytes for Mark {
    fn heap_bytes(&self) -> usize {
        self.whole.iter().map(|(mesh, _)| mesh.heap_bytes()).sum()
    }
}
