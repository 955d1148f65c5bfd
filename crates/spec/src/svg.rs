//! SVG path data, read as closed outlines.
//!
//! `svgtypes` only splits the text into commands. Its own conversion of arcs calls the platform's trigonometry, so
//! the geometry is worked out here.

use glam::DVec2;
use reelwright_util::libm;
use std::f64::consts::TAU;
use std::fmt;
use std::str::FromStr;
use svgtypes::{PathParser, PathSegment};

/// Curves are cut into steps that turn by about this much, so their facets are as fine at any scale.
const STEP_RAD: f64 = TAU / 72.0;
const MAX_POINTS: usize = 20_000;
const MAX_COORDINATE: f64 = 1e6;

/// The outlines of a path. Each is closed, whether or not it ended in `Z`.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    text: String,
    outlines: Vec<Vec<DVec2>>,
}

impl Profile {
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
    type Err = String;

    fn from_str(text: &str) -> Result<Profile, String> {
        let mut pen = Pen::default();
        for segment in PathParser::from(text) {
            pen.follow(segment.map_err(|error| {
                format!("this is not SVG path data such as `M0 0 H1 V1 Z`: {error}")
            })?);
            if pen.finished_points + pen.points.len() > MAX_POINTS {
                return Err(format!(
                    "this path needs more than {MAX_POINTS} points; simplify it"
                ));
            }
        }
        pen.finish_outline();
        if !pen
            .outlines
            .iter()
            .flatten()
            .all(|point| point.abs().cmple(DVec2::splat(MAX_COORDINATE)).all())
        {
            return Err(format!(
                "this path reaches beyond {MAX_COORDINATE}; its units are metres"
            ));
        }
        if pen.outlines.is_empty() {
            return Err(
                "this path encloses no area; it needs three points that are not in line".into(),
            );
        }
        Ok(Profile {
            text: text.into(),
            outlines: pen.outlines,
        })
    }
}

#[derive(Default)]
struct Pen {
    outlines: Vec<Vec<DVec2>>,
    finished_points: usize,
    points: Vec<DVec2>,
    at: DVec2,
    start: DVec2,
    /// The last handle of the command before, which `S` and `T` mirror if it was of their own kind.
    cubic_handle: Option<DVec2>,
    quadratic_handle: Option<DVec2>,
}

impl Pen {
    fn follow(&mut self, segment: PathSegment) {
        let from = self.at;
        let place =
            |x: f64, y: f64| DVec2::new(x, y) + if segment.is_abs() { DVec2::ZERO } else { from };
        let [cubic_mirror, quadratic_mirror] =
            [self.cubic_handle.take(), self.quadratic_handle.take()]
                .map(|handle| 2.0 * from - handle.unwrap_or(from));
        match segment {
            PathSegment::MoveTo { x, y, .. } => {
                self.finish_outline();
                (self.at, self.start) = (place(x, y), place(x, y));
            }
            PathSegment::ClosePath { .. } => {
                self.finish_outline();
                self.at = self.start;
            }
            PathSegment::LineTo { x, y, .. } => self.line(place(x, y)),
            PathSegment::HorizontalLineTo { x, .. } => self.line(place(x, 0.0).with_y(from.y)),
            PathSegment::VerticalLineTo { y, .. } => self.line(place(0.0, y).with_x(from.x)),
            PathSegment::CurveTo {
                x1,
                y1,
                x2,
                y2,
                x,
                y,
                ..
            } => self.cubic(place(x1, y1), place(x2, y2), place(x, y)),
            PathSegment::SmoothCurveTo { x2, y2, x, y, .. } => {
                self.cubic(cubic_mirror, place(x2, y2), place(x, y))
            }
            PathSegment::Quadratic { x1, y1, x, y, .. } => {
                self.quadratic(place(x1, y1), place(x, y))
            }
            PathSegment::SmoothQuadratic { x, y, .. } => {
                self.quadratic(quadratic_mirror, place(x, y))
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
            } => {
                self.arc(
                    DVec2::new(rx, ry).abs(),
                    x_axis_rotation,
                    large_arc,
                    sweep,
                    place(x, y),
                );
            }
        }
    }

    fn line(&mut self, to: DVec2) {
        if self.points.is_empty() {
            self.points.push(self.at);
        }
        self.points.push(to);
        self.at = to;
    }

    fn quadratic(&mut self, handle: DVec2, to: DVec2) {
        self.cubic(
            self.at.lerp(handle, 2.0 / 3.0),
            to.lerp(handle, 2.0 / 3.0),
            to,
        );
        (self.cubic_handle, self.quadratic_handle) = (None, Some(handle));
    }

    fn cubic(&mut self, b: DVec2, c: DVec2, d: DVec2) {
        let a = self.at;
        // A curve turns no more than the polygon of its handles does.
        let legs: Vec<_> = [b - a, c - b, d - c]
            .into_iter()
            .filter(|leg| *leg != DVec2::ZERO)
            .collect();
        let turn: f64 = legs
            .windows(2)
            .map(|w| libm::atan2(w[0].perp_dot(w[1]), w[0].dot(w[1])).abs())
            .sum();
        let steps = (turn / STEP_RAD).ceil() as u32;
        for t in (1..steps).map(|step| f64::from(step) / f64::from(steps)) {
            let rest = 1.0 - t;
            self.line(
                a * (rest * rest * rest) + (b * rest + c * t) * (3.0 * rest * t) + d * (t * t * t),
            );
        }
        self.line(d);
        self.cubic_handle = Some(c);
    }

    /// Works in the space where the ellipse is a unit circle and the chord's middle is the origin.
    fn arc(&mut self, radii: DVec2, rotation_deg: f64, large: bool, positive: bool, to: DVec2) {
        if radii.min_element() == 0.0 || to == self.at {
            return self.line(to);
        }
        let (axis, middle) = (
            DVec2::from_angle(rotation_deg.to_radians()),
            self.at.midpoint(to),
        );
        let start = axis.with_y(-axis.y).rotate(self.at - middle) / radii;
        // Radii too small to span the chord grow until they do.
        let growth = start.length().max(1.0);
        let (start, radii) = (start / growth, radii * growth);
        let half_chord = start.length().min(1.0);
        let side = if large == positive { 1.0 } else { -1.0 };
        let centre = start.perp() * (side * (1.0 - half_chord * half_chord).sqrt() / half_chord);
        let small_turn = 2.0 * libm::asin(half_chord);
        let turn =
            if large { TAU - small_turn } else { small_turn } * if positive { 1.0 } else { -1.0 };
        let steps = (turn.abs() / STEP_RAD).ceil() as u32;
        for step in 1..steps {
            let spoke =
                DVec2::from_angle(turn * f64::from(step) / f64::from(steps)).rotate(start - centre);
            self.line(middle + axis.rotate((centre + spoke) * radii));
        }
        self.line(to);
    }

    fn finish_outline(&mut self) {
        let mut points = std::mem::take(&mut self.points);
        points.dedup();
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        if points
            .windows(2)
            .any(|pair| (pair[0] - points[0]).perp_dot(pair[1] - points[0]) != 0.0)
        {
            self.finished_points += points.len();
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
