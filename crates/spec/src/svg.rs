//! SVG path data, read as closed outlines.
//!
//! `svgtypes` only splits the text into commands. Its own conversion of arcs calls the platform's
//! trigonometry, which differs between machines, so the geometry is worked out here.

use crate::parse_error::ParseError;
use glam::DVec2;
use reelwright_util::libm;
use std::f64::consts::TAU;
use std::fmt;
use std::str::FromStr;
use svgtypes::{PathParser, PathSegment};

/// Curves are cut into steps that turn by about this much, so they look as smooth at any scale.
const STEP_RAD: f64 = TAU / 72.0;
const MAX_POINTS: usize = 20_000;
const MAX_COORDINATE: f64 = crate::limits::LARGEST_NUMBER as f64;

/// The outlines of a path. Each is closed, whether or not it ended in `Z`.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    text: String,
    outlines: Vec<Vec<DVec2>>,
}

impl Profile {
    /// Each outline as a polygon, with its curves flattened to line segments.
    pub fn outlines(&self) -> &[Vec<DVec2>] {
        &self.outlines
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl FromStr for Profile {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Profile, ParseError> {
        let mut pen = Pen::default();
        for segment in PathParser::from(text) {
            let segment = segment.map_err(|error| {
                ParseError::new(format!(
                    "this is not SVG path data such as `M0 0 H1 V1 Z`: {error}"
                ))
            })?;
            pen.follow(segment);
            if pen.finished_point_count + pen.points.len() > MAX_POINTS {
                return Err(ParseError::new(format!(
                    "this path needs more than {MAX_POINTS} points; simplify it"
                )));
            }
        }
        pen.finish_outline();

        let is_in_range = |point: &DVec2| point.abs().cmple(DVec2::splat(MAX_COORDINATE)).all();
        if !pen.outlines.iter().flatten().all(is_in_range) {
            return Err(ParseError::new(format!(
                "this path reaches beyond {MAX_COORDINATE}; its units are metres"
            )));
        }
        if pen.outlines.is_empty() {
            return Err(ParseError::new(
                "this path encloses no area; it needs three points that are not in line",
            ));
        }
        Ok(Profile {
            text: text.into(),
            outlines: pen.outlines,
        })
    }
}

/// Follows a path's commands, and cuts its curves into straight lines.
#[derive(Default)]
struct Pen {
    outlines: Vec<Vec<DVec2>>,
    finished_point_count: usize,
    /// The points of the outline that is being drawn.
    points: Vec<DVec2>,
    position: DVec2,
    outline_start: DVec2,
    /// The last control point of the command before. `S` mirrors a cubic's, and `T` a quadratic's.
    cubic_handle: Option<DVec2>,
    quadratic_handle: Option<DVec2>,
}

/// SVG's `A` command. Four arcs of an ellipse join two points, and the two flags choose one.
struct Arc {
    radii: DVec2,
    rotation_deg: f64,
    is_large: bool,
    /// Whether it turns the way that angles increase.
    is_positive: bool,
    end: DVec2,
}

impl Pen {
    fn follow(&mut self, segment: PathSegment) {
        let from = self.position;
        let origin = if segment.is_abs() { DVec2::ZERO } else { from };
        let point = |x: f64, y: f64| DVec2::new(x, y) + origin;
        let mirrored = |handle: Option<DVec2>| 2.0 * from - handle.unwrap_or(from);
        let smooth_cubic_handle = mirrored(self.cubic_handle.take());
        let smooth_quadratic_handle = mirrored(self.quadratic_handle.take());

        match segment {
            PathSegment::MoveTo { x, y, .. } => {
                self.finish_outline();
                self.outline_start = point(x, y);
                self.position = self.outline_start;
            }
            PathSegment::ClosePath { .. } => {
                self.finish_outline();
                self.position = self.outline_start;
            }
            PathSegment::LineTo { x, y, .. } => self.line(point(x, y)),
            PathSegment::HorizontalLineTo { x, .. } => self.line(point(x, 0.0).with_y(from.y)),
            PathSegment::VerticalLineTo { y, .. } => self.line(point(0.0, y).with_x(from.x)),
            PathSegment::CurveTo {
                x1,
                y1,
                x2,
                y2,
                x,
                y,
                ..
            } => self.cubic(point(x1, y1), point(x2, y2), point(x, y)),
            PathSegment::SmoothCurveTo { x2, y2, x, y, .. } => {
                self.cubic(smooth_cubic_handle, point(x2, y2), point(x, y))
            }
            PathSegment::Quadratic { x1, y1, x, y, .. } => {
                self.quadratic(point(x1, y1), point(x, y))
            }
            PathSegment::SmoothQuadratic { x, y, .. } => {
                self.quadratic(smooth_quadratic_handle, point(x, y))
            }
            PathSegment::EllipticalArc {
                rx,
                ry,
                x_axis_rotation,
                large_arc,
                sweep,
                x,
                y,
                ..
            } => self.arc(Arc {
                radii: DVec2::new(rx, ry).abs(),
                rotation_deg: x_axis_rotation,
                is_large: large_arc,
                is_positive: sweep,
                end: point(x, y),
            }),
        }
    }

    fn line(&mut self, end: DVec2) {
        if self.points.is_empty() {
            self.points.push(self.position);
        }
        self.points.push(end);
        self.position = end;
    }

    /// A quadratic is the cubic whose handles are two thirds of the way from each end to the
    /// quadratic's one handle (degree elevation).
    fn quadratic(&mut self, handle: DVec2, end: DVec2) {
        self.cubic(
            self.position.lerp(handle, 2.0 / 3.0),
            end.lerp(handle, 2.0 / 3.0),
            end,
        );
        self.cubic_handle = None;
        self.quadratic_handle = Some(handle);
    }

    fn cubic(&mut self, first_handle: DVec2, second_handle: DVec2, end: DVec2) {
        let start = self.position;

        // A curve turns no more than the polygon of its control points does.
        let mut legs = vec![
            first_handle - start,
            second_handle - first_handle,
            end - second_handle,
        ];
        legs.retain(|leg| *leg != DVec2::ZERO);
        let angle_between =
            |pair: &[DVec2]| libm::atan2(pair[0].perp_dot(pair[1]), pair[0].dot(pair[1])).abs();
        let turn_rad: f64 = legs.windows(2).map(angle_between).sum();

        let step_count = (turn_rad / STEP_RAD).ceil() as u32;
        for step in 1..step_count {
            let t = f64::from(step) / f64::from(step_count);
            let one_minus_t = 1.0 - t;
            let from_handles =
                (first_handle * one_minus_t + second_handle * t) * (3.0 * one_minus_t * t);
            self.line(
                start * (one_minus_t * one_minus_t * one_minus_t)
                    + from_handles
                    + end * (t * t * t),
            );
        }
        self.line(end);
        self.cubic_handle = Some(second_handle);
    }

    /// Flattens an arc, by converting it from endpoint to centre form. Works in the space where the
    /// ellipse is a unit circle, and the chord's middle is the origin.
    fn arc(&mut self, arc: Arc) {
        if arc.radii.min_element() == 0.0 || arc.end == self.position {
            return self.line(arc.end);
        }
        let x_axis = DVec2::from_angle(arc.rotation_deg.to_radians());
        let middle = self.position.midpoint(arc.end);
        let start = x_axis.with_y(-x_axis.y).rotate(self.position - middle) / arc.radii;

        // Radii that are too small to span the chord grow until they do.
        let growth = start.length().max(1.0);
        let start = start / growth;
        let radii = arc.radii * growth;

        // The centre is on the chord's perpendicular, at a distance of 1 from each end.
        let half_chord = start.length().min(1.0);
        let side = if arc.is_large == arc.is_positive {
            1.0
        } else {
            -1.0
        };
        let centre = start.perp() * (side * (1.0 - half_chord * half_chord).sqrt() / half_chord);

        let small_turn_rad = 2.0 * libm::asin(half_chord);
        let size_rad = if arc.is_large {
            TAU - small_turn_rad
        } else {
            small_turn_rad
        };
        let turn_rad = if arc.is_positive { size_rad } else { -size_rad };
        let step_count = (turn_rad.abs() / STEP_RAD).ceil() as u32;
        for step in 1..step_count {
            let angle_rad = turn_rad * f64::from(step) / f64::from(step_count);
            let spoke = DVec2::from_angle(angle_rad).rotate(start - centre);
            self.line(middle + x_axis.rotate((centre + spoke) * radii));
        }
        self.line(arc.end);
    }

    /// An outline whose points are all collinear is dropped.
    fn finish_outline(&mut self) {
        let mut points = std::mem::take(&mut self.points);
        points.dedup();
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        let encloses_area =
            |side: &[DVec2]| (side[0] - points[0]).perp_dot(side[1] - points[0]) != 0.0;
        if points.windows(2).any(encloses_area) {
            self.finished_point_count += points.len();
            self.outlines.push(points);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::polygon::signed_area;
    use std::f64::consts::PI;

    #[test]
    fn areas_match_geometry() {
        let cases = [
            ("m1 1 h2 v3 h-2 z", 6.0),
            ("M1 0 A1 1 0 0 1 0 1 L0 0", PI / 4.0),
            ("M1 0 A1 1 0 1 0 0 1 L0 0", -3.0 * PI / 4.0),
            ("M0 2a2 1 90 100-4 2 1 90 100 4", -2.0 * PI),
            ("M-1 0 A.1 .1 0 0 1 1 0", PI / 2.0),
            ("M0 0 q1 2 2 0", -4.0 / 3.0),
            ("M0 0 Q1 2 2 0 T4 0 V-3 H0", -12.0),
            ("M0 0 C0 1 1 1 1 0 s1 -1 1 0 v-2 H0", -4.0),
        ];
        for (text, expected) in cases {
            let area = signed_area(&text.parse::<Profile>().unwrap().outlines[0]);
            assert!((area / expected - 1.0).abs() < 0.005, "{text}: {area}");
        }
    }

    #[test]
    fn refuses_what_cannot_be_extruded() {
        for bad in ["", "M0 0 L1 1", "M0 0 H1 V", "L1 1", "M0 0 H1e300 V1"] {
            assert!(bad.parse::<Profile>().is_err(), "{bad}");
        }
    }
}
