//! Rive's *trim path* effect, which keeps only a part of a path's length.
//!
//! Animating it makes a stroke draw itself, or a dash run round an outline. The part that is kept
//! may run past the end of the path, and then goes on from its start.

use super::names::{Key, choice};
use super::pose::Pose;
use glam::Vec2;
use reelwright_draw::Path;
use reelwright_draw::path::Contour;
use reelwright_util::math::ramp;
use std::ops::Range;

pub(super) struct Trim {
    /// The ends of the part that is kept, in either order, as fractions of the path's length.
    start: f32,
    end: f32,
    /// Slides that part along the path.
    offset: f32,
    /// Whether each contour is trimmed alone, rather than all of them as one long path.
    is_per_contour: bool,
}

impl Trim {
    pub fn new(pose: &Pose, trim: usize) -> Trim {
        Trim {
            start: pose.number(trim, Key::TRIM_START, 0.0),
            end: pose.number(trim, Key::TRIM_END, 0.0),
            offset: pose.number(trim, Key::TRIM_OFFSET, 0.0),
            is_per_contour: pose.whole(trim, Key::TRIM_MODE, 0) == choice::TRIM_EACH,
        }
    }

    /// What is kept of a path, as straight segments that stay within `tolerance` of its curves.
    pub fn apply(&self, path: &Path, tolerance: f32) -> Path {
        let polylines: Vec<_> = path
            .contours
            .iter()
            .map(|contour| Polyline::new(contour, tolerance))
            .filter(|polyline| polyline.length > 0.0 && polyline.length.is_finite())
            .collect();
        let total_length: f32 = polylines.iter().map(|polyline| polyline.length).sum();

        let mut contours = Vec::new();
        let mut length_before = 0.0;
        for polyline in &polylines {
            contours.extend(if self.is_per_contour {
                self.kept_parts(polyline, polyline.length, 0.0)
            } else {
                self.kept_parts(polyline, total_length, length_before)
            });
            length_before += polyline.length;
        }
        Path { contours }
    }

    /// What is kept of a polyline that starts `length_before` along a path of `path_length`.
    fn kept_parts(
        &self,
        polyline: &Polyline,
        path_length: f32,
        length_before: f32,
    ) -> Vec<Contour> {
        // A loop that is kept whole stays closed, so that its stroke has a join and no caps.
        let ends = Vec2::new(self.start, self.end);
        if polyline.is_closed && ends.distance(Vec2::new(0.0, 1.0)) == 0.0 {
            return Path::polygon(polyline.points.iter().copied()).contours;
        }

        let distance_at = |fraction: f32| {
            let distance = fraction * path_length - length_before;
            distance.max(0.0).min(polyline.length)
        };
        let from = (ends.min_element() + self.offset).rem_euclid(1.0);
        let to = from + (self.start - self.end).abs().min(1.0);
        let first = distance_at(from)..distance_at(to);
        let wrapped = distance_at(0.0)..distance_at(to - 1.0);

        // On a loop, a part that runs over the end and one that starts there are one line.
        let are_joined = polyline.is_closed && first.end == polyline.length && wrapped.start == 0.0;
        let mut lines: Vec<_> = [first, wrapped]
            .into_iter()
            .filter(|part| !part.is_empty())
            .map(|part| polyline.points_within(part))
            .collect();
        if are_joined && lines.len() == 2 {
            lines = vec![lines.concat()];
        }
        lines
            .into_iter()
            .flat_map(|line| Path::polyline(line).contours)
            .collect()
    }
}

/// A contour as straight segments, measured. A closed one repeats its first point at the end.
struct Polyline {
    points: Vec<Vec2>,
    /// How far along the line each point is.
    distances: Vec<f32>,
    length: f32,
    is_closed: bool,
}

impl Polyline {
    fn new(contour: &Contour, tolerance: f32) -> Polyline {
        let mut points = contour.flattened(tolerance);
        if contour.closed {
            points.extend(points.first().copied());
        }

        let mut length = 0.0;
        let mut distances = vec![0.0];
        for segment in points.windows(2) {
            length += segment[0].distance(segment[1]);
            distances.push(length);
        }
        Polyline {
            points,
            distances,
            length,
            is_closed: contour.closed,
        }
    }

    fn point_at(&self, distance: f32) -> Vec2 {
        let next = self.distances.partition_point(|&passed| passed < distance);
        let next = next.clamp(1, self.points.len() - 1);
        let fraction = ramp(self.distances[next - 1], self.distances[next], distance);
        self.points[next - 1].lerp(self.points[next], fraction)
    }

    /// The points of the part of the line that lies between two distances along it.
    fn points_within(&self, part: Range<f32>) -> Vec<Vec2> {
        let mut points = vec![self.point_at(part.start)];
        for (&point, &distance) in self.points.iter().zip(&self.distances) {
            if part.start < distance && distance < part.end {
                points.push(point);
            }
        }
        points.push(self.point_at(part.end));
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_quarter(offset: f32, is_per_contour: bool) -> Trim {
        Trim {
            start: 0.0,
            end: 0.25,
            offset,
            is_per_contour,
        }
    }

    /// The first and the last point of each contour that is kept.
    fn kept_ends(trim: Trim, path: &Path) -> Vec<[[f32; 2]; 2]> {
        let lines = trim.apply(path, 0.1).flattened(0.1);
        let ends = |line: &Vec<Vec2>| [line[0].into(), line[line.len() - 1].into()];
        lines.iter().map(ends).collect()
    }

    #[test]
    fn contours_are_trimmed_in_sequence_or_each_alone() {
        let line = |y| Path::polyline([Vec2::new(0.0, y), Vec2::new(8.0, y)]).contours;
        let path = Path {
            contours: [line(0.0), line(1.0)].concat(),
        };
        assert_eq!(
            kept_ends(first_quarter(0.0, false), &path),
            [[[0.0, 0.0], [4.0, 0.0]]]
        );
        assert_eq!(
            kept_ends(first_quarter(0.0, true), &path),
            [[[0.0, 0.0], [2.0, 0.0]], [[0.0, 1.0], [2.0, 1.0]]]
        );
    }

    #[test]
    fn a_part_that_passes_the_end_of_a_loop_is_one_line() {
        let square = Path::polygon([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]);
        assert_eq!(
            kept_ends(first_quarter(0.875, false), &square),
            [[[0.0, 0.5], [0.5, 0.0]]]
        );
    }
}
