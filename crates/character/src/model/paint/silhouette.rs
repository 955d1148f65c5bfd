//! The ink line round a piece of a 3D figure, in character space.
//!
//! The line is a ribbon that stands out from the piece wherever its smooth surface turns away from
//! the viewer. The ribbon leans back as it goes out, so the depth test trims it. It is full width
//! against the background, thinner over another part of the body, and tapers to nothing where the
//! piece runs into another. That is why no line crosses a shoulder or a wrist.

use super::batches::{Batches, Layer};
use super::view::View;
use crate::design::pen::INNER_LINE;
use crate::model::geometry::{Corner, Facets};
use crate::posed::Posed;
use glam::Vec3;
use reelwright_util::PremulRgba;
use reelwright_util::polygon::sides;

/// One point of the ribbon's cross-section.
struct ProfilePoint {
    /// How far out from the silhouette it is, in line widths.
    out: f32,
    /// How far away from the viewer it is pushed, in girths (the unit of the body's widths).
    back: f32,
}

/// The ribbon starts inside the piece, stays nearly flat for the width of an inner line, and then
/// leans steeply back.
const PROFILE: [ProfilePoint; 3] = [
    ProfilePoint {
        out: -0.5,
        back: 0.0,
    },
    ProfilePoint {
        out: INNER_LINE,
        back: 0.016,
    },
    ProfilePoint {
        out: 1.0,
        back: 0.3,
    },
];

/// The line under a foot would be hidden by the floor, so it slides toward the viewer until it is
/// this high. It slides by at most this many girths.
const FLOOR_CLEARANCE_M: f32 = 0.008;
const MAX_SLIDE: f32 = 0.3;

/// The limits on a point's depth as a multiple of the head's, and on the head's own depth.
const MIN_DEPTH_RATIO: f32 = 0.05;
const MAX_DEPTH_RATIO: f32 = 2.0;
const MIN_HEAD_DEPTH_M: f32 = 0.05;

/// Draws the silhouettes of one figure for one viewer.
pub struct Silhouette {
    view: View,
    head_m: Vec3,
    floor_y_m: f32,
    girth_m: f32,
}

impl Silhouette {
    pub fn new(posed: Posed, view: View) -> Silhouette {
        Silhouette {
            view,
            head_m: posed.pose.head.translation.into(),
            floor_y_m: posed.pose.bed_m - posed.state.lift_m.y,
            girth_m: posed.figure.girth_m,
        }
    }

    /// Paints the line round some facets. It has the width `width_m` at the depth of the head.
    pub fn paint(&self, facets: &Facets, width_m: f32, color: PremulRgba, batches: &mut Batches) {
        for (_, corners) in facets.iter() {
            let mut crossings = sides(corners).filter_map(|(from, to)| self.crossing(from, to));
            let Some((start, end)) = crossings.next().zip(crossings.next()) else {
                continue;
            };

            self.paint_edge([start, end], width_m, color, batches);
        }
    }

    /// Paints one straight piece of the line.
    pub fn paint_edge(
        &self,
        ends: [Corner; 2],
        width_m: f32,
        color: PremulRgba,
        batches: &mut Batches,
    ) {
        let [start_m, end_m] = ends.map(|end| self.cross_section_m(&end, width_m));
        for inner in 0..PROFILE.len() - 1 {
            let quad_m = [
                start_m[inner],
                end_m[inner],
                end_m[inner + 1],
                start_m[inner + 1],
            ];
            batches.add(color, Layer::Solid, self.view.toward_eye, quad_m);
        }
    }

    /// The point at which the smooth surface turns away along one side of a facet, if it does.
    fn crossing(&self, from: Corner, to: Corner) -> Option<Corner> {
        // Interpolating from the visible end gives the same point for both facets that share the
        // side, so the ribbon has no cracks.
        let facing = |corner: &Corner| corner.normal.dot(self.view.eye_m - corner.position_m);
        let (visible, hidden) = if facing(&from) > 0.0 {
            (from, to)
        } else {
            (to, from)
        };
        let toward = facing(&visible);
        let away = facing(&hidden);
        (toward > 0.0 && away <= 0.0)
            .then(|| visible.lerp(hidden, f64::from(toward / (toward - away))))
    }

    /// The ribbon's profile at one point of the silhouette.
    fn cross_section_m(&self, corner: &Corner, width_m: f32) -> [Vec3; 3] {
        let sight = (corner.position_m - self.view.eye_m).normalize_or_zero();
        let outward = corner
            .normal
            .reject_from_normalized(sight)
            .normalize_or_zero();
        // Scaling by depth keeps the width the same on screen, even on a hand held to the camera.
        let depth_ratio = self.depth_ratio(corner.position_m);
        // What is truly under the floor stays hidden.
        let is_above_floor = corner.position_m.y > self.floor_y_m - FLOOR_CLEARANCE_M;
        let max_slide_m = if is_above_floor {
            MAX_SLIDE * self.girth_m
        } else {
            0.0
        };

        PROFILE.map(|ProfilePoint { out, back }| {
            let point_m = corner.position_m + outward * out * width_m * depth_ratio;
            self.pushed_back_m(point_m, back * self.girth_m, max_slide_m)
        })
    }

    fn depth_ratio(&self, point_m: Vec3) -> f32 {
        let View {
            eye_m, toward_eye, ..
        } = self.view;
        let depth_m = |point_m: Vec3| eye_m.dot(toward_eye) - point_m.dot(toward_eye);
        let ratio = depth_m(point_m) / depth_m(self.head_m).max(MIN_HEAD_DEPTH_M);
        ratio.clamp(MIN_DEPTH_RATIO, MAX_DEPTH_RATIO)
    }

    /// Moves a point away along its line of sight, but not into the floor. If it is already too
    /// low, it comes toward the viewer by up to `max_slide_m`.
    fn pushed_back_m(&self, point_m: Vec3, distance_m: f32, max_slide_m: f32) -> Vec3 {
        let sight = (point_m - self.view.eye_m).normalize_or_zero();
        let to_floor_m = if sight.y < 0.0 {
            (self.floor_y_m + FLOOR_CLEARANCE_M - point_m.y) / sight.y
        } else {
            f32::MAX
        };
        point_m + sight * distance_m.min(to_floor_m.max(-max_slide_m))
    }
}
