//! Rewrites path data with lines and quadratic Bézier curves alone.
//!
//! Cubic curves are replaced as well as arcs, because `tiny-skia` solves cubic equations by
//! trigonometry when it strokes a cubic, or clips one to the picture.

use glam::DVec2;
use reelwright_spec::svg::path_data::{self, Arc, Segment};
use reelwright_util::libm;
use std::f64::consts::TAU;

/// An arc is cut into pieces that turn by at most this. Each then strays from a circle by 1/27,000
/// of its radius.
const MAX_TURN_RAD: f64 = TAU / 24.0;
/// A cubic may stray by this fraction of the size of its path.
const TOLERANCE: f64 = 5e-5;
/// `n` quadratics stray from a cubic by about this times its third difference, divided by `n³`.
const ERROR_PER_THIRD_DIFFERENCE: f64 = 0.1;
/// With fewer than two, a cubic's direction could not be kept at both of its ends.
const MIN_QUADRATICS: f64 = 2.0;
const MAX_QUADRATICS: f64 = 32.0;

/// A point at which two of the original segments meet, and the path's unit directions there.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub point: DVec2,
    pub arriving: Option<DVec2>,
    pub leaving: Option<DVec2>,
}

#[derive(Default)]
pub(super) struct Outline {
    pub path_data: String,
    pub vertices: Vec<Vertex>,
    pub has_curves: bool,
    /// The index of the vertex at which the latest subpath starts.
    subpath_start: usize,
}

impl Outline {
    /// As in any SVG reader, path data counts up to its first mistake.
    pub fn of(text: &str) -> Outline {
        let segments: Vec<Segment> = path_data::segments(text).map_while(Result::ok).collect();
        let tolerance = TOLERANCE * size_of(&segments);

        let mut outline = Outline::default();
        for segment in segments {
            match segment {
                Segment::Move(point) => outline.start_subpath(point),
                Segment::Line(end) => {
                    outline.write('L', &[end]);
                    outline.add_vertex(&[end]);
                }
                Segment::Cubic(points) => outline.add_curve(&cubic_spline(points, tolerance)),
                Segment::Arc(arc) => outline.add_curve(&arc_spline(&arc)),
                Segment::Close(start) => outline.close_subpath(start),
            }
        }
        outline
    }

    fn start_subpath(&mut self, point: DVec2) {
        self.write('M', &[point]);
        self.subpath_start = self.vertices.len();
        self.vertices.push(Vertex {
            point,
            arriving: None,
            leaving: None,
        });
    }

    fn close_subpath(&mut self, start: DVec2) {
        self.write('Z', &[]);
        self.add_vertex(&[start]);
        if let Some([first, .., last]) = self.vertices.get_mut(self.subpath_start..) {
            first.arriving = last.arriving;
            last.leaving = first.leaving;
        }
    }

    /// `spline` has the control point and the end of each quadratic in turn.
    fn add_curve(&mut self, spline: &[DVec2]) {
        self.has_curves = true;
        self.write('Q', spline);
        self.add_vertex(spline);
    }

    /// Adds the vertex at the last of `points`, which the path reaches by way of the others.
    fn add_vertex(&mut self, points: &[DVec2]) {
        let Some((previous, &end)) = self.vertices.last_mut().zip(points.last()) else {
            return;
        };
        let start = previous.point;
        let leaving = points.iter().find_map(|&to| (to - start).try_normalize());
        let mut backwards = points.iter().rev().chain([&start]);
        let arriving = backwards.find_map(|&from| (end - from).try_normalize());

        // A segment of no length keeps the direction that the path had.
        previous.leaving = leaving.or(previous.leaving);
        let arriving = arriving.or(previous.arriving);
        self.vertices.push(Vertex {
            point: end,
            arriving,
            leaving: None,
        });
    }

    fn write(&mut self, command: char, points: &[DVec2]) {
        self.path_data.push(command);
        for point in points {
            // `usvg` keeps single precision, so more digits would only take memory.
            let point = point.as_vec2();
            self.path_data += &format!("{} {} ", point.x, point.y);
        }
    }
}

/// The longer side of a box round the segments' ends and control points.
fn size_of(segments: &[Segment]) -> f64 {
    let mut min = DVec2::INFINITY;
    let mut max = DVec2::NEG_INFINITY;
    for segment in segments {
        let points = match *segment {
            Segment::Cubic(points) => points,
            _ => [segment.end(); 4],
        };
        min = points.into_iter().fold(min, DVec2::min);
        max = points.into_iter().fold(max, DVec2::max);
    }
    (max - min).max_element()
}

/// Each piece's control point is where the tangents at its ends cross.
fn arc_spline(arc: &Arc) -> Vec<DVec2> {
    let count = (arc.turn_rad.abs() / MAX_TURN_RAD).ceil().max(1.0);
    let step_rad = arc.turn_rad / count;
    let control_radius_factor = 1.0 / libm::cos(step_rad / 2.0);

    let mut spline = Vec::new();
    for index in 0..count as u32 {
        let start_rad = step_rad * f64::from(index);
        if index > 0 {
            spline.push(arc.point(start_rad, 1.0));
        }
        spline.push(arc.point(start_rad + step_rad / 2.0, control_radius_factor));
    }
    spline.push(arc.end);
    spline
}

/// Approximates a cubic as font tools do for TrueType. It is cut into equal pieces, each piece gets
/// one control point, and the curves meet half way between those, so that the joints are smooth.
fn cubic_spline(cubic: [DVec2; 4], tolerance: f64) -> Vec<DVec2> {
    let [start, first_handle, second_handle, end] = cubic;
    let third_difference = (end - start + 3.0 * (first_handle - second_handle)).length();
    let needed = libm::cbrt(ERROR_PER_THIRD_DIFFERENCE * third_difference / tolerance);
    // A path of no size needs 0/0, which `max` passes over.
    let count = needed.ceil().max(MIN_QUADRATICS);
    let count = count.min(MAX_QUADRATICS);

    let mut spline: Vec<DVec2> = Vec::new();
    for index in 0..count as u32 {
        // A quadratic's control point is half of its derivative away from either end. The two
        // estimates are mixed so that the first and the last keep the cubic's own directions.
        let index = f64::from(index);
        let from_start = along_tangent(cubic, index / count, 0.5 / count);
        let from_end = along_tangent(cubic, (index + 1.0) / count, -0.5 / count);
        let control = from_start.lerp(from_end, index / (count - 1.0));

        if let Some(&previous_control) = spline.last() {
            spline.push(previous_control.midpoint(control));
        }
        spline.push(control);
    }
    spline.push(end);
    spline
}

/// A cubic's point at `t`, plus `step` times its derivative there, by de Casteljau's algorithm.
fn along_tangent([a, b, c, d]: [DVec2; 4], t: f64, step: f64) -> DVec2 {
    let middle = b.lerp(c, t);
    let before = a.lerp(b, t).lerp(middle, t);
    let after = middle.lerp(c.lerp(d, t), t);
    before.lerp(after, t) + 3.0 * step * (after - before)
}
