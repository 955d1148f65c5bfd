//! Gives width to a line on a surface's flat *chart*, so that it looks evenly thick to the viewer.
//!
//! The chart is stretched unevenly over the surface, and the surface is foreshortened where it
//! turns away. A line is cut into short quadrilaterals, and each is widened to undo both.

use crate::model::geometry::Surface;
use glam::{Mat2, Vec2, Vec3};

/// Foreshortening is undone only down to this share, or a line would spread far round the side.
const MIN_FORESHORTENING: f32 = 0.35;

/// The most that the chart's stretching is undone by. Near a pole it has no limit.
const MAX_STRETCH: f32 = 6.0;

/// Each quadrilateral runs past its ends by this share of its width, which fills the joints.
const OVERLAP: f32 = 0.25;

/// The longest quadrilateral, in the surface's cells.
const MAX_LENGTH_CELLS: f32 = 2.0;

/// Strokes lines on one surface for one viewer.
pub struct Stroker<'a> {
    pub surface: &'a Surface,
    pub toward_eye: Vec3,
}

/// Two steps on the chart: one that goes a metre along a line over the surface, and one that seems
/// to the viewer to go a metre across it.
struct LineAxes {
    along: Vec2,
    across: Vec2,
}

impl Stroker<'_> {
    /// Calls `emit` with triangles of the chart that cover a line. `width_m` gives its apparent
    /// width at each share of the way through its points.
    pub fn stroke(
        &self,
        line: &[Vec2],
        width_m: impl Fn(f32) -> f32,
        mut emit: impl FnMut(&[Vec2; 3]),
    ) {
        let columns = self.surface.columns;
        let max_length_m =
            self.surface.chart_scale_m.x * (360.0 * MAX_LENGTH_CELLS) / columns as f32;

        for (index, ends) in line.windows(2).enumerate() {
            let from = ends[0];
            let to = ends[1];
            if from == to {
                continue;
            }
            let count = ((from.distance(to) / max_length_m) as usize + 1).min(2 * columns);

            // The two corners at one end of a quadrilateral, which `overlap` pushes along the line.
            let corners = |step: usize, overlap: f32| {
                let share = step as f32 / count as f32;
                let centre = from.lerp(to, share);
                let width_m = width_m((index as f32 + share) / (line.len() - 1) as f32);
                let LineAxes { along, across } = self.axes(centre, to - from);
                [-0.5, 0.5].map(|side| centre + (along * overlap + across * side) * width_m)
            };
            for step in 0..count {
                let start = corners(step, -OVERLAP);
                let end = corners(step + 1, OVERLAP);
                emit(&[start[0], end[0], end[1]]);
                emit(&[start[0], end[1], start[1]]);
            }
        }
    }

    /// The axes of a line that passes through a point of the chart in a direction on the chart.
    fn axes(&self, chart_m: Vec2, direction: Vec2) -> LineAxes {
        /// Keeps a line that points straight at the viewer from dividing by zero.
        const MIN_SINE: f32 = 1e-3;
        let frame = self.surface.tangent_frame(chart_m);
        let per_x = frame.per_x;
        let per_y = frame.per_y;
        let along = (per_x * direction.x + per_y * direction.y).normalize_or_zero();

        // An area of the surface looks smaller by the cosine of its tilt, and the line looks
        // shorter by the sine of its angle to the line of sight. The rest is lost from its width.
        let area_share = frame.normal.dot(self.toward_eye).abs();
        let length_share = along.cross(self.toward_eye).length().max(MIN_SINE);
        let width_share = (area_share / length_share).clamp(MIN_FORESHORTENING, 1.0);
        let across = per_x.cross(per_y).cross(along).normalize_or_zero() / width_share;

        // The inverse of the surface's metric takes a tangent's dot products with the two axes to
        // its coordinates on the chart.
        let metric = Mat2::from_cols(
            Vec2::new(per_x.dot(per_x), per_x.dot(per_y)),
            Vec2::new(per_x.dot(per_y), per_y.dot(per_y)),
        );
        let inverse_metric = metric.inverse_or_zero();
        let on_chart = |tangent: Vec3| {
            let dots = Vec2::new(tangent.dot(per_x), tangent.dot(per_y));
            (inverse_metric * dots).clamp_length_max(MAX_STRETCH)
        };
        LineAxes {
            along: on_chart(along),
            across: on_chart(across),
        }
    }
}
