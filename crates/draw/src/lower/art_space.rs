//! Takes the paths of vector art from a group's own coordinates to pixels.

use super::clip::Frustum;
use crate::art::{Art, Group};
use crate::path::Contour;
use glam::{DMat3, DVec3, Mat3, Vec2};
use reelwright_util::polygon::clip_into;

/// How far a drawn curve may stray from the true one.
pub(super) const CURVE_TOLERANCE_PX: f32 = 0.12;

/// The coordinate space of a group, and how it lies on the target.
#[derive(Clone, Copy)]
pub(super) struct ArtSpace {
    /// Takes `(x, y, 1)` in this space to `(x·w, y·w, w)` in pixels.
    pub target_from_local: DMat3,
    /// About how many pixels one unit covers, in the direction in which it covers most.
    px_per_unit: f32,
}

impl ArtSpace {
    /// The space that a drawing's root group is placed in.
    pub fn of(art: &Art) -> ArtSpace {
        ArtSpace {
            target_from_local: art.target_from_art.as_dmat3(),
            px_per_unit: art.px_per_unit,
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
        }
    }

    /// A contour as a polyline of projected points, each `(x·w, y·w, w)`.
    pub fn project(self, contour: &Contour) -> Vec<DVec3> {
        let tolerance = CURVE_TOLERANCE_PX / self.px_per_unit.max(f32::MIN_POSITIVE);
        let points = contour.flattened(tolerance).into_iter();
        points
            .map(|point| self.target_from_local * point.as_dvec2().extend(1.0))
            .collect()
    }

    /// A contour as a polygon in pixels, clipped to a frustum.
    pub fn clipped_polygon(self, contour: &Contour, frustum: &Frustum) -> Vec<Vec2> {
        let mut points = self.project(contour);
        let mut scratch = Vec::new();
        for plane in &frustum.planes {
            if !points.iter().all(|&point| plane.contains(point)) {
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
