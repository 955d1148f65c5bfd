//! Keeps a stretch of a path.

use super::names::{Key, choice};
use super::pose::Pose;
use glam::Vec2;
use reelwright_draw::Path;

/// A contour as straight sides. A closed one ends where it starts.
struct Measured {
    points: Vec<Vec2>,
    /// How far along it each point is.
    distances: Vec<f32>,
    length: f32,
    closed: bool,
}

impl Measured {
    fn between(&self, from: f32, to: f32) -> Vec<Vec2> {
        let at = |distance: f32| {
            let next = self
                .distances
                .partition_point(|&passed| passed < distance)
                .clamp(1, self.points.len() - 1);
            let share = reelwright_util::math::ramp(
                self.distances[next - 1],
                self.distances[next],
                distance,
            );
            self.points[next - 1].lerp(self.points[next], share)
        };
        let inner = self
            .points
            .iter()
            .zip(&self.distances)
            .filter(|(_, passed)| from < **passed && **passed < to);
        [at(from)]
            .into_iter()
            .chain(inner.map(|(point, _)| *point))
            .chain([at(to)])
            .collect()
    }
}

pub(super) fn trimmed(pose: &Pose, trim: usize, path: &Path, tolerance: f32) -> Path {
    let measured = path.contours.iter().map(|contour| {
        let mut points = contour.flattened(tolerance);
        points.extend(points.first().copied().filter(|_| contour.closed));
        let (mut distances, mut length) = (vec![0.0], 0.0);
        for pair in points.windows(2) {
            length += pair[0].distance(pair[1]);
            distances.push(length);
        }
        Measured {
            points,
            distances,
            length,
            closed: contour.closed,
        }
    });
    let measured: Vec<_> = measured
        .filter(|contour| contour.length > 0.0 && contour.length.is_finite())
        .collect();
    let ends = pose.pair(trim, [Key::TRIM_START, Key::TRIM_END], 0.0);
    let from = (ends.min_element() + pose.number(trim, Key::TRIM_OFFSET, 0.0)).rem_euclid(1.0);
    let to = from + (ends.x - ends.y).abs().min(1.0);
    let each_alone = pose.whole(trim, Key::TRIM_MODE, 0) == choice::TRIM_EACH;
    let (all_length, mut passed, mut kept) = (
        measured.iter().map(|contour| contour.length).sum(),
        0.0,
        Path::default(),
    );
    for contour in &measured {
        let (whole_length, start): (f32, f32) = if each_alone {
            (contour.length, 0.0)
        } else {
            (all_length, passed)
        };
        passed += contour.length;
        // A stretch that runs past the end goes on from the beginning.
        let [first, wrapped] = [(from, to), (0.0, to - 1.0)].map(|(from, to)| {
            let [from, to] =
                [from, to].map(|share| (share * whole_length - start).max(0.0).min(contour.length));
            (from < to).then_some((from, to))
        });
        let lines = match (first, wrapped) {
            _ if ends.distance(Vec2::Y) == 0.0 && contour.closed => {
                kept.contours
                    .extend(Path::polygon(contour.points.iter().copied()).contours);
                continue;
            }
            (Some(first), Some(wrapped))
                if contour.closed && first.1 == contour.length && wrapped.0 == 0.0 =>
            {
                vec![
                    [
                        contour.between(first.0, first.1),
                        contour.between(wrapped.0, wrapped.1),
                    ]
                    .concat(),
                ]
            }
            _ => [first, wrapped]
                .into_iter()
                .flatten()
                .map(|(from, to)| contour.between(from, to))
                .collect(),
        };
        kept.contours.extend(
            lines
                .into_iter()
                .flat_map(|line| Path::polyline(line).contours),
        );
    }
    kept
}
