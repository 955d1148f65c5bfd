//! Takes the paths of vector art from a group's own coordinates to pixels.

use super::clip::Frustum;
use crate::art::{Art, Group, Node};
use crate::path::{Contour, bounds_of};
use glam::{DMat3, DVec3, Mat3, Vec2};
use reelwright_util::polygon::{clip_into, simplified};

/// How far a drawn curve may stray from the true one.
const CURVE_TOLERANCE_PX: f32 = 0.12;

/// A drawing with more knots of text than this, which is some pages, is *crowded*. Its memory
/// follows its polygons, so its small contours lose the corners that hardly show.
const MAX_UNCROWDED_KNOTS: usize = 100_000;
/// A path with more contours than this is taken for text. A sheet of many characters has as many
/// knots as a crowded drawing, but only a few contours in each path, and keeps all its detail.
const MAX_DRAWN_CONTOURS: usize = 100;
/// How far that may move a side, however crowded the drawing is.
const MAX_SIMPLIFYING_PX: f32 = 0.5;
/// Any glyph has fewer points than this. Simplifying a longer contour could take quadratic time.
const MAX_SIMPLIFIED_POINTS: usize = 256;
/// A contour may stray by at most this fraction of its size, so that a tiny one keeps its shape.
const MAX_SIMPLIFYING_FRACTION: f32 = 0.1;

/// The coordinate space of a group, and how it lies on the target.
#[derive(Clone, Copy)]
pub(super) struct ArtSpace {
    /// Takes `(x, y, 1)` in this space to `(x·w, y·w, w)` in pixels.
    pub target_from_local: DMat3,
    /// About how many pixels one unit covers, in the direction in which it covers most.
    px_per_unit: f32,
    /// How far simplifying may move a side, if the drawing is crowded.
    simplifying_px: Option<f32>,
}

impl ArtSpace {
    /// The space that a drawing's root group is placed in.
    pub fn of(art: &Art) -> ArtSpace {
        let crowding = text_knot_count(&art.root) as f32 / MAX_UNCROWDED_KNOTS as f32;
        let simplifying_px = (CURVE_TOLERANCE_PX * crowding.sqrt()).min(MAX_SIMPLIFYING_PX);
        ArtSpace {
            target_from_local: art.target_from_art.as_dmat3(),
            px_per_unit: art.px_per_unit,
            simplifying_px: (crowding > 1.0).then_some(simplifying_px),
        }
    }

    /// The space inside a group that is placed in this one.
    pub fn inside(self, group: &Group) -> ArtSpace {
        let linear = group.parent_from_group.matrix2;
        let scale = linear.x_axis.length().max(linear.y_axis.length());
        ArtSpace {
            target_from_local: self.target_from_local
                * Mat3::from(group.parent_from_group).as_dmat3(),
            px_per_unit: self.px_per_unit * scale,
            ..self
        }
    }

    /// How far a line's round joins and caps may stray from the true ones.
    pub fn join_tolerance_px(self) -> f32 {
        self.simplifying_px.unwrap_or(CURVE_TOLERANCE_PX)
    }

    /// A contour as a polyline of projected points, each `(x·w, y·w, w)`.
    pub fn project(self, contour: &Contour) -> Vec<DVec3> {
        let px_per_unit = self.px_per_unit.max(f32::MIN_POSITIVE);
        let mut points = contour.flattened(CURVE_TOLERANCE_PX / px_per_unit);
        if let Some(simplifying_px) = self.simplifying_px
            && points.len() <= MAX_SIMPLIFIED_POINTS
            && let Some((min, max)) = bounds_of(points.iter().copied())
        {
            let most = MAX_SIMPLIFYING_FRACTION * (max - min).max_element();
            points = simplified(
                points,
                contour.closed,
                most.min(simplifying_px / px_per_unit),
            );
        }
        points
            .into_iter()
            .map(|point| self.target_from_local * point.as_dvec2().extend(1.0))
            .collect()
    }

    /// A contour as a polygon in pixels, clipped to a frustum.
    pub fn clipped_polygon(self, contour: &Contour, frustum: &Frustum) -> Vec<Vec2> {
        let mut points = self.project(contour);
        let mut scratch = Vec::new();
        if !points.iter().all(|&point| frustum.contains(point)) {
            for plane in &frustum.planes {
                let distance = |&point: &DVec3| plane.signed_distance(point);
                clip_into(&points, &mut scratch, distance, DVec3::lerp);
                std::mem::swap(&mut points, &mut scratch);
            }
        }
        points
            .into_iter()
            .map(|point| (point.truncate() / point.z).as_vec2())
            .collect()
    }
}

fn text_knot_count(group: &Group) -> usize {
    let of_node = |node: &Node| match node {
        Node::Group(group) => text_knot_count(group),
        Node::Fill { path, .. } | Node::Stroke { path, .. }
            if path.contours.len() > MAX_DRAWN_CONTOURS =>
        {
            path.contours.iter().map(|each| each.knots.len()).sum()
        }
        _ => 0,
    };
    group.nodes.iter().map(of_node).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ItemId, Path};
    use reelwright_util::math::direction_deg;
    use reelwright_util::{SizePx, Srgba};

    #[test]
    fn only_a_crowded_drawing_loses_corners() {
        let corners = (0..100).map(|step| 2.0 * direction_deg(3.6 * step as f32));
        let dot = Path::polygon(corners);
        let corners_among = |(paths, dots_in_each): (usize, usize)| {
            let mut path = Path::default();
            path.contours.resize(dots_in_each, dot.contours[0].clone());
            let nodes = vec![Node::fill(path, Srgba::WHITE); paths];
            let art = Art::in_pixels(ItemId(0), SizePx::new(9, 9), nodes);
            ArtSpace::of(&art).project(&dot.contours[0]).len()
        };
        assert_eq!(
            [(1, 1000), (2000, 1), (1, 2000)].map(corners_among),
            [100, 100, 8]
        );
    }
}
