//! Turns a stroked path into an outline that can be filled.
//!
//! [`Node::Stroke`](crate::art::Node::Stroke) draws only round lines of one colour and of a fixed
//! width in pixels. This module serves all other strokes: those that scale with their transform,
//! have sharp corners, or take a gradient. Lengths are in the path's own units.

use crate::path::{Contour, Path};
use glam::Vec2;

/// A mitre longer than this many stroke widths becomes a bevel. It is SVG's default.
const MITRE_LIMIT: f32 = 4.0;

/// The finest tolerance, in stroke widths. It bounds the number of points in a round join.
const MIN_TOLERANCE_WIDTHS: f32 = 1e-4;

/// Enough to meet that tolerance. Without a limit, an arc whose numbers overflow or underflow would
/// be halved for ever.
const MAX_ARC_HALVINGS: u32 = 6;

/// A sum of two normals that is shorter than this, in stroke widths, may be mostly rounding error.
const MIN_NORMAL_SUM_WIDTHS: f32 = 1e-4;

/// Neighbouring points are merged when they are nearer than the tolerance divided by this, since
/// the direction between them would be mostly rounding error.
const MERGE_DIVISOR: f32 = 16.0;

/// The shape of an open stroke's ends, as in SVG.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cap {
    Butt,
    Round,
    Square,
}

/// The shape of the outside of a stroke's corners, as in SVG.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    Mitre,
    Round,
    Bevel,
}

/// The width of a stroke, and the shapes of its ends and corners.
#[derive(Clone, Copy, Debug)]
pub struct StrokeStyle {
    pub width: f32,
    pub cap: Cap,
    pub join: Join,
}

impl StrokeStyle {
    /// A stroke with round caps and joins.
    pub fn round(width: f32) -> StrokeStyle {
        StrokeStyle {
            width,
            cap: Cap::Round,
            join: Join::Round,
        }
    }

    /// The outline of a stroke along `path`, to within `tolerance`. It may cross itself, and must
    /// be filled by the non-zero rule.
    pub fn outline(&self, path: &Path, tolerance: f32) -> Path {
        let mut outline = Path::default();
        if self.width > 0.0 {
            let stroker = Stroker {
                cap: self.cap,
                join: self.join,
                half_width: self.width / 2.0,
                tolerance: tolerance.max(self.width * MIN_TOLERANCE_WIDTHS),
            };
            for contour in &path.contours {
                stroker.stroke(contour, &mut outline);
            }
        }
        outline
    }
}

/// Offsets polylines by half of a stroke's width.
///
/// A "normal" here is at right angles to a segment, and is half a width long. An "offset" is a
/// point of the outline, measured from the point of the polyline that it belongs to.
struct Stroker {
    cap: Cap,
    join: Join,
    half_width: f32,
    tolerance: f32,
}

impl Stroker {
    /// Adds the outline of one contour to `outline`.
    fn stroke(&self, contour: &Contour, outline: &mut Path) {
        let mut line = self.distinct_points(contour);
        if line.len() < 2 {
            return;
        }

        // Walking the same side in the opposite direction gives the other side.
        let one_side = self.side(&line, contour.closed);
        line.reverse();
        let other_side = self.side(&line, contour.closed);

        if contour.closed {
            outline.contours.push(Contour::straight(one_side, true));
            outline.contours.push(Contour::straight(other_side, true));
        } else {
            let both_sides = one_side.into_iter().chain(other_side);
            outline.contours.push(Contour::straight(both_sides, true));
        }
    }

    /// The contour as a polyline whose segments are all long enough to have a direction.
    fn distinct_points(&self, contour: &Contour) -> Vec<Vec2> {
        let merge_distance = self.tolerance / MERGE_DIVISOR;
        let mut line = contour.flattened(self.tolerance);
        line.dedup_by(|a, b| a.distance(*b) < merge_distance);
        if contour.closed
            && let [first, .., last] = line[..]
            && first.distance(last) < merge_distance
        {
            line.pop();
        }
        line
    }

    /// The outline along one side of a polyline. If the line is open, this ends with its cap.
    fn side(&self, line: &[Vec2], closed: bool) -> Vec<Vec2> {
        let count = line.len();
        let mut side = Vec::new();
        for (index, &point) in line.iter().enumerate() {
            let arriving = point - line[(index + count - 1) % count];
            let leaving = line[(index + 1) % count] - point;

            let offsets = if !closed && index == 0 {
                vec![self.normal(leaving)]
            } else if !closed && index + 1 == count {
                self.cap_offsets(self.normal(arriving))
            } else {
                self.join_offsets(arriving, leaving)
            };
            side.extend(offsets.into_iter().map(|offset| point + offset));
        }
        side
    }

    fn normal(&self, segment: Vec2) -> Vec2 {
        segment.normalize_or(Vec2::X).perp() * self.half_width
    }

    /// The cap after a segment with this normal, up to where the other side starts.
    fn cap_offsets(&self, normal: Vec2) -> Vec<Vec2> {
        let ahead = -normal.perp();
        let mut offsets = Vec::new();
        match self.cap {
            Cap::Butt => offsets.push(normal),
            Cap::Square => offsets.extend([normal + ahead, ahead - normal]),
            Cap::Round => {
                self.push_arc(normal, ahead, 0, &mut offsets);
                self.push_arc(ahead, -normal, 0, &mut offsets);
            }
        }
        offsets
    }

    /// The join between two segments, each given as the vector from its start to its end.
    fn join_offsets(&self, arriving: Vec2, leaving: Vec2) -> Vec<Vec2> {
        let half_width = self.half_width;
        let before = self.normal(arriving);
        let after = self.normal(leaving);
        // The two offset lines meet on the bisector of their normals, at (a + b) / (1 + cos θ).
        // Where the line doubles back the normals cancel, and those lines never meet.
        let sum = before + after;
        let doubles_back = sum.length() < MIN_NORMAL_SUM_WIDTHS * 2.0 * half_width;
        let mitre = if doubles_back {
            Vec2::INFINITY
        } else {
            sum / (1.0 + before.dot(after) / (half_width * half_width))
        };

        // At a slight bend every kind of join looks like a mitre, which needs only one point. But
        // that point must not run past the middle of either segment.
        let shorter_length = arriving.length().min(leaving.length());
        if mitre.length() - half_width <= self.tolerance
            && mitre.distance(before) <= shorter_length / 2.0
        {
            return vec![mitre];
        }

        // On the inside of a tight bend, going by way of the corner itself keeps the stroke filled.
        if before.perp_dot(after) > 0.0 {
            return vec![before, Vec2::ZERO, after];
        }

        match self.join {
            Join::Mitre if mitre.length() <= MITRE_LIMIT * half_width => vec![mitre],
            Join::Mitre | Join::Bevel => vec![before, after],
            Join::Round => {
                let middle = if doubles_back {
                    -before.perp()
                } else {
                    sum.normalize_or_zero() * half_width
                };
                let mut offsets = Vec::new();
                self.push_arc(before, middle, 0, &mut offsets);
                self.push_arc(middle, after, 0, &mut offsets);
                offsets.push(after);
                offsets
            }
        }
    }

    /// Adds the points of an arc of at most a right angle, including `from` but not `to`.
    ///
    /// The arc is halved until it is round enough, which needs no trigonometry. A chord of length
    /// `c` strays from a circle of radius `r` by about `c² / 8r`.
    fn push_arc(&self, from: Vec2, to: Vec2, halvings: u32, offsets: &mut Vec<Vec2>) {
        let radius = from.length();
        let is_coarse = from.distance_squared(to) > 8.0 * radius * self.tolerance;
        if is_coarse && halvings < MAX_ARC_HALVINGS {
            let middle = (from + to).normalize() * radius;
            self.push_arc(from, middle, halvings + 1, offsets);
            self.push_arc(middle, to, halvings + 1, offsets);
        } else {
            offsets.push(from);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::path::FillRule;
    use crate::region::Region;
    use reelwright_util::math::direction_deg;
    use std::f32::consts::PI;

    /// The area of a stroke 2 units wide.
    fn stroked_area(path: &Path, cap: Cap, join: Join) -> f32 {
        let style = StrokeStyle {
            width: 2.0,
            cap,
            join,
        };
        let outline = style.outline(path, 0.001).flattened(1.0);
        Region::from_outlines(&outline, FillRule::NonZero).area()
    }

    #[test]
    fn a_bent_line_has_the_area_of_its_caps_and_its_join() {
        let bent = Path::polyline([Vec2::ZERO, Vec2::X * 10.0, Vec2::splat(10.0)]);
        // The two segments alone cover 39.
        let cases = [
            (Cap::Butt, Join::Mitre, 39.0 + 1.0),
            (Cap::Square, Join::Bevel, 39.0 + 4.0 + 0.5),
            (Cap::Round, Join::Round, 39.0 + PI + PI / 4.0),
        ];
        for (cap, join, expected) in cases {
            let area = stroked_area(&bent, cap, join);
            assert!((area - expected).abs() < 0.01, "{cap:?}: {area}");
        }
    }

    #[test]
    fn a_line_that_doubles_back_is_round_where_it_turns() {
        for degrees in 0..360 {
            let direction = direction_deg(degrees as f32);
            let line = Path::polyline([0.0, 10.0, 3.7].map(|distance| direction * distance));

            let area = stroked_area(&line, Cap::Round, Join::Round);

            assert!((area - (20.0 + PI)).abs() < 0.01, "{degrees}: {area}");
        }
    }

    #[test]
    fn a_round_cap_has_few_points_at_any_width() {
        let line = Path::polyline([Vec2::ZERO, Vec2::X * 1e19]);

        for exponent in -45..=38 {
            let width = format!("1e{exponent}").parse::<f32>().unwrap();
            for width in [width, width * 3.0] {
                let outline = StrokeStyle::round(width).outline(&line, 0.0);
                let point_count: usize = outline.contours.iter().map(|c| c.knots.len()).sum();
                assert!(point_count <= 4 * 64 + 2, "{width}");
            }
        }
    }

    #[test]
    fn a_closed_square_makes_a_frame() {
        let square = Path::rectangle(Vec2::ZERO, Vec2::splat(10.0));
        let area = stroked_area(&square, Cap::Butt, Join::Mitre);
        assert_eq!(area, 12.0 * 12.0 - 8.0 * 8.0);
    }
}
