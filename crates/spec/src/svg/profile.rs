//! SVG path data, read as the closed outlines of an extrusion.

use super::path_data::{self, Arc, Segment};
use crate::parse_error::ParseError;
use glam::DVec2;
use reelwright_util::libm;
use std::f64::consts::TAU;
use std::fmt;
use std::str::FromStr;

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
    /// The path data as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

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
        for segment in path_data::segments(text) {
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
}

impl Pen {
    fn follow(&mut self, segment: Segment) {
        match segment {
            Segment::Move(point) | Segment::Close(point) => {
                self.finish_outline();
                self.position = point;
            }
            Segment::Line(end) => self.line(end),
            Segment::Cubic(points) => self.cubic(points),
            Segment::Arc(arc) => self.arc(&arc),
        }
    }

    fn line(&mut self, end: DVec2) {
        if self.points.is_empty() {
            self.points.push(self.position);
        }
        self.points.push(end);
        self.position = end;
    }

    fn cubic(&mut self, [start, first_handle, second_handle, end]: [DVec2; 4]) {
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
    }

    fn arc(&mut self, arc: &Arc) {
        let step_count = (arc.turn_rad.abs() / STEP_RAD).ceil() as u32;
        for step in 1..step_count {
            let angle_rad = arc.turn_rad * f64::from(step) / f64::from(step_count);
            self.line(arc.point(angle_rad, 1.0));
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
