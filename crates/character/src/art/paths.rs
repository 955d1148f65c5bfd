//! Turns polygons and [`Mark`]s into the paths and nodes of the draw list.
//!
//! Every point of a drawing passes through here. That is what makes fills, clips and lines *boil*
//! (wobble from one drawing to the next) together. Points are on the card, in metres.
//!
//! The *card* is the upright plane that the character is drawn on.
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface.

use super::picture::picture_nodes;
use crate::design::curve::brush_stroke;
use crate::design::mark::{Mark, OUTLINE_WIDTH};
use crate::design::pen::Pen;
use crate::design::shading::toned;
use glam::{Vec2, Vec3};
use reelwright_draw::art::{Group, Node};
use reelwright_draw::path::{Contour, Knot};
use reelwright_draw::{ItemId, Path};
use reelwright_util::Srgba;
use reelwright_util::polygon::sides;
use std::slice;

/// The path round some polygons. Any with no area is left out, such as a lid that is wide open or
/// a shape that has turned edge-on.
pub fn closed_path(pen: &Pen, outlines: &[Vec<Vec2>]) -> Path {
    let contours = outlines
        .iter()
        .map(|outline| contour(pen, outline, true))
        .filter(|contour| has_area(&contour.knots, pen.resolution.px_per_m))
        .collect();
    Path { contours }
}

/// The path along some polylines.
pub fn open_path(pen: &Pen, lines: &[Vec<Vec2>]) -> Path {
    let contours = lines.iter().map(|line| contour(pen, line, false)).collect();
    Path { contours }
}

fn contour(pen: &Pen, points_m: &[Vec2], closed: bool) -> Contour {
    // The boil bends straight sides, so a boiling line needs all of its points.
    let knots = if pen.boils() {
        let boiled = |&point_m: &Vec2| Knot::corner(point_m + pen.boil_offset_m(point_m));
        points_m.iter().map(boiled).collect()
    } else {
        let simplified = pen.resolution.simplified(points_m);
        simplified.into_iter().map(Knot::corner).collect()
    };
    Contour { knots, closed }
}

fn has_area(knots: &[Knot], px_per_m: f32) -> bool {
    const MIN_AREA_PX2: f32 = 0.01;
    // The shoelace formula, about the first point so as to keep precision.
    let doubled_area_m2: f32 = sides(knots)
        .map(|(from, to)| (from.point - knots[0].point).perp_dot(to.point - knots[0].point))
        .sum();
    doubled_area_m2.abs() * px_per_m * px_per_m > 2.0 * MIN_AREA_PX2
}

/// Makes the nodes of marks, as they look in one light.
pub struct MarkPainter<'a> {
    pub pen: &'a Pen,
    /// The id for groups that only clip.
    pub id: ItemId,
    /// The light that every colour is multiplied by, in linear RGB.
    pub tone: Vec3,
}

impl MarkPainter<'_> {
    pub fn nodes(&self, marks: &[Mark]) -> Vec<Node> {
        let mut nodes = Vec::with_capacity(marks.len());
        for mark in marks.iter().filter(|mark| has_enough_points(mark)) {
            match mark {
                Mark::Fill { outline, color } => nodes.push(self.fill(outline, *color)),
                Mark::Outlined { outline, color } => {
                    let path = closed_path(self.pen, slice::from_ref(outline));
                    let width_m = OUTLINE_WIDTH * self.pen.width_m;
                    nodes.push(self.stroke(path.clone(), width_m, self.pen.ink(*color)));
                    nodes.push(Node::fill(path, toned(*color, self.tone)));
                }
                Mark::Line {
                    points,
                    width_m,
                    color,
                } => {
                    let path = open_path(self.pen, slice::from_ref(points));
                    nodes.push(self.stroke(path, *width_m, *color));
                }
                Mark::Brush {
                    points,
                    width_m,
                    color,
                } => {
                    nodes.push(self.fill(&brush_stroke(points, *width_m), *color));
                }
                Mark::Picture { texture, triangles } => {
                    let tint = toned(Srgba::WHITE, self.tone);
                    nodes.extend(picture_nodes(
                        self.id,
                        texture,
                        triangles,
                        tint,
                        self.pen.resolution.px_per_m,
                    ));
                }
                Mark::Clipped { outline, marks } => {
                    let clip = closed_path(self.pen, slice::from_ref(outline));
                    nodes.push(self.clipped(clip, marks));
                }
            }
        }
        nodes
    }

    /// A group that shows marks only inside `clip`.
    pub fn clipped(&self, clip: Path, marks: &[Mark]) -> Node {
        Node::Group(Group {
            clip: Some(clip),
            ..Group::new(self.id, self.nodes(marks))
        })
    }

    fn fill(&self, outline: &Vec<Vec2>, color: Srgba) -> Node {
        let path = closed_path(self.pen, slice::from_ref(outline));
        Node::fill(path, toned(color, self.tone))
    }

    fn stroke(&self, path: Path, width_m: f32, color: Srgba) -> Node {
        Node::Stroke {
            path,
            width_px: width_m * self.pen.resolution.px_per_m,
            color: toned(color, self.tone),
        }
    }
}

/// A mark that has turned out of sight is left with no points.
fn has_enough_points(mark: &Mark) -> bool {
    match mark {
        Mark::Fill { outline, .. }
        | Mark::Outlined { outline, .. }
        | Mark::Clipped { outline, .. } => outline.len() >= 3,
        Mark::Line { points, .. } | Mark::Brush { points, .. } => points.len() >= 2,
        Mark::Picture { triangles, .. } => !triangles.is_empty(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangle_has_area_until_it_is_flattened() {
        let knots = |apex: Vec2| [Vec2::ZERO, Vec2::X, apex].map(Knot::corner);
        assert!(has_area(&knots(Vec2::Y), 1.0));
        assert!(!has_area(&knots(Vec2::X * 2.0), 1000.0));
    }
}
