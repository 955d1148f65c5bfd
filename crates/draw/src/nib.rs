//! The outline of a stroke, for strokes that art cannot draw itself: those that scale, or have corners or a gradient.

use crate::Path;
use glam::Vec2;

/// A mitre longer than this many widths is cut off.
const MITRE_LIMIT: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cap {
    Butt,
    Round,
    Square,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    Mitre,
    Round,
    Bevel,
}

#[derive(Clone, Copy, Debug)]
pub struct Nib {
    pub width: f32,
    pub cap: Cap,
    pub join: Join,
}

impl Nib {
    pub fn round(width: f32) -> Nib {
        Nib {
            width,
            cap: Cap::Round,
            join: Join::Round,
        }
    }

    /// What it covers along a path, to be filled by the non-zero rule.
    pub fn outline(&self, path: &Path, tolerance: f32) -> Path {
        let (mut outline, tolerance) = (Path::default(), tolerance.max(self.width * 1e-4));
        for contour in path.contours.iter().filter(|_| self.width > 0.0) {
            let mut line = contour.flattened(tolerance);
            line.dedup_by(|a, b| a.distance(*b) < tolerance / 16.0);
            if contour.closed
                && line.len() > 1
                && line[0].distance(line[line.len() - 1]) < tolerance / 16.0
            {
                line.pop();
            }
            if line.len() < 2 {
                continue;
            }
            let back: Vec<_> = line.iter().rev().copied().collect();
            let sides = [line, back].map(|line| self.side(&line, contour.closed, tolerance));
            let loops = if contour.closed {
                sides.into()
            } else {
                vec![sides.concat()]
            };
            outline.contours.extend(
                loops
                    .into_iter()
                    .flat_map(|points| Path::polygon(points).contours),
            );
        }
        outline
    }

    /// One side of a line, and if it is open the cap that it ends in.
    fn side(&self, line: &[Vec2], closed: bool, tolerance: f32) -> Vec<Vec2> {
        let (half, count, mut side) = (self.width / 2.0, line.len(), Vec::new());
        let step = |from: usize| line[(from + 1) % count] - line[from % count];
        let out_of = |step: Vec2| step.normalize_or(Vec2::X).perp() * half;
        for (index, &point) in line.iter().enumerate() {
            let (arriving, leaving) = (step(index + count - 1), step(index));
            let (before, after) = (out_of(arriving), out_of(leaving));
            let ahead = -before.perp();
            let mitre = (before + after) / (1.0 + before.dot(after) / (half * half));
            let shortest = arriving.length().min(leaving.length());
            let ways = match (self.join, self.cap) {
                _ if !closed && index == 0 => vec![after],
                (_, Cap::Butt) if !closed && index + 1 == count => vec![before],
                (_, Cap::Square) if !closed && index + 1 == count => {
                    vec![before + ahead, ahead - before]
                }
                _ if !closed && index + 1 == count => [
                    arc(before, ahead, tolerance),
                    arc(ahead, -before, tolerance),
                ]
                .concat(),
                _ if mitre.length() - half <= tolerance
                    && mitre.distance(before) <= shortest / 2.0 =>
                {
                    vec![mitre]
                }
                // Going by way of the corner itself keeps the inside of a tight bend filled.
                _ if before.perp_dot(after) > 0.0 => vec![before, Vec2::ZERO, after],
                (Join::Mitre, _) if mitre.length() <= MITRE_LIMIT * half => vec![mitre],
                (Join::Round, _) => {
                    let middle = (before + after).normalize_or(ahead / half) * half;
                    [
                        arc(before, middle, tolerance),
                        arc(middle, after, tolerance),
                        vec![after],
                    ]
                    .concat()
                }
                _ => vec![before, after],
            };
            side.extend(ways.into_iter().map(|way| point + way));
        }
        side
    }
}

/// Radii from one up to another that is at most a right angle from it, which is left out.
fn arc(from: Vec2, to: Vec2, tolerance: f32) -> Vec<Vec2> {
    if from.distance_squared(to) > 8.0 * from.length() * tolerance {
        let middle = (from + to).normalize() * from.length();
        return [arc(from, middle, tolerance), arc(middle, to, tolerance)].concat();
    }
    vec![from]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Region;
    use crate::art::FillRule;
    use std::f32::consts::PI;

    #[test]
    fn a_bent_line_has_the_area_of_its_caps_and_its_join() {
        let bent = Path::polyline([Vec2::ZERO, Vec2::X * 10.0, Vec2::splat(10.0)]);
        let cases = [
            (Cap::Butt, Join::Mitre, 40.0),
            (Cap::Square, Join::Bevel, 43.5),
            (Cap::Round, Join::Round, 39.0 + 1.25 * PI),
        ];
        for (cap, join, area) in cases {
            let outline = Nib {
                width: 2.0,
                cap,
                join,
            }
            .outline(&bent, 0.001)
            .flattened(1.0);
            assert!(
                (Region::enclosed(&outline, FillRule::NonZero).area() - area).abs() < 0.01,
                "{cap:?}"
            );
        }
    }
}
