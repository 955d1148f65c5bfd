//! Plane shapes: ovals and their hulls, curves through points, and lines of varying width.

use crate::rig::CurvePoint;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_draw::art::FillRule;
use reelwright_util::math::{direction_deg, lerp};
use reelwright_util::polygon::sides;
use std::sync::LazyLock;

const MOST_DIRECTIONS: usize = 192;
static DIRECTIONS: LazyLock<[Vec2; MOST_DIRECTIONS]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        direction_deg((index as f32 + 0.37) * 360.0 / MOST_DIRECTIONS as f32)
    })
});

/// An ellipse: the shadow of an ellipsoid or of a disc.
#[derive(Clone, Copy, Debug)]
pub struct Oval {
    pub centre: Vec2,
    /// The sum of each radius times its transpose, as `[xx, xy, yy]`.
    spread: [f32; 3],
}

impl Oval {
    pub fn new(centre: Vec2, radii: &[Vec2]) -> Oval {
        let sum = |term: fn(&Vec2) -> f32| radii.iter().map(term).sum();
        Oval {
            centre,
            spread: [sum(|r| r.x * r.x), sum(|r| r.x * r.y), sum(|r| r.y * r.y)],
        }
    }

    /// Its furthest point in a direction.
    pub fn furthest(&self, direction: Vec2) -> Vec2 {
        let [xx, xy, yy] = self.spread;
        let pulled = Vec2::new(
            xx * direction.x + xy * direction.y,
            xy * direction.x + yy * direction.y,
        );
        self.centre + pulled / pulled.dot(direction).max(1e-12).sqrt()
    }

    pub fn moved(&self, shift: Vec2) -> Oval {
        Oval {
            centre: self.centre + shift,
            ..*self
        }
    }

    /// At least its longer radius.
    pub fn reach(&self) -> f32 {
        (self.spread[0] + self.spread[2]).sqrt()
    }
}

/// How finely shapes are cut, which follows from the size that they are shown at.
#[derive(Clone, Copy, Debug)]
pub struct Fineness {
    pub px_per_m: f32,
}

impl Fineness {
    /// The directions that keep a curve of this radius within about a sixth of a pixel.
    fn directions(self, radius_m: f32) -> impl Iterator<Item = Vec2> {
        let wanted = 5.0 * (radius_m * self.px_per_m).sqrt();
        let stride = [16, 12, 8, 6, 4, 3, 2]
            .into_iter()
            .find(|stride| (MOST_DIRECTIONS / stride) as f32 >= wanted)
            .unwrap_or(1);
        DIRECTIONS.iter().step_by(stride).copied()
    }

    /// The convex outline round some ovals, anticlockwise.
    pub fn outline(self, ovals: &[Oval]) -> Vec<Vec2> {
        let radius_m = ovals.iter().map(Oval::reach).fold(0.0, f32::max);
        let furthest = |direction: Vec2| {
            ovals
                .iter()
                .map(|oval| oval.furthest(direction))
                .reduce(|a, b| {
                    if b.dot(direction) > a.dot(direction) {
                        b
                    } else {
                        a
                    }
                })
        };
        let mut points: Vec<_> = self.directions(radius_m).filter_map(furthest).collect();
        let least_m = (0.4 / self.px_per_m).min(radius_m / 16.0);
        points.dedup_by(|a, b| a.distance_squared(*b) < least_m * least_m);
        points
    }

    /// The same for a large, gently curved form, whose facets would show long before its corners did.
    pub fn smooth_hull(self, ovals: &[Oval], corner_m: f32) -> Region {
        let finer = Fineness {
            px_per_m: self.px_per_m * 4.0,
        };
        Region::simple(self.thinned(&rounded(&finer.outline(ovals), corner_m)))
    }

    /// A line without the points that it can lose unseen.
    pub fn thinned(self, line: &[Vec2]) -> Vec<Vec2> {
        const TOLERANCE_PX: f32 = 0.08;
        let (tolerance_m, mut kept, mut anchor) = (
            TOLERANCE_PX / self.px_per_m,
            Vec::with_capacity(line.len()),
            0,
        );
        kept.extend(line.first());
        for index in 1..line.len().saturating_sub(1) {
            let chord = line[index + 1] - line[anchor];
            let strays = |point: &Vec2| {
                let offset = *point - line[anchor];
                let along = (offset.dot(chord) / chord.length_squared().max(1e-20)).clamp(0.0, 1.0);
                offset.distance_squared(chord * along) > tolerance_m * tolerance_m
            };
            if strays(&line[index]) || strays(&line[(anchor + index).div_ceil(2)]) {
                kept.push(line[index]);
                anchor = index;
            }
        }
        kept.extend(line.last().filter(|_| line.len() > 1));
        kept
    }

    pub fn hull(self, ovals: &[Oval]) -> Region {
        Region::simple(self.outline(ovals))
    }

    /// What a shape sweeps as it grows from each oval into the next.
    pub fn sweep(self, ovals: &[Oval]) -> Region {
        if ovals.len() < 3 {
            self.hull(ovals)
        } else {
            Region::union_of(ovals.windows(2).map(|pair| self.hull(pair)))
        }
    }

    /// An ellipse in any plane, cut as finely as one of radius `size_m` needs.
    pub fn ellipse(self, centre: Vec2, radii: Vec2, size_m: f32) -> Vec<Vec2> {
        self.directions(size_m)
            .map(|direction| centre + direction * radii)
            .collect()
    }

    /// How many facets go round a surface of this radius.
    pub fn columns(self, radius_m: f32) -> usize {
        (2.2 * (radius_m * self.px_per_m).sqrt()).clamp(4.0, 48.0) as usize * 2
    }

    /// The width of each of them.
    pub fn chord_m(self, radius_m: f32) -> f32 {
        std::f32::consts::TAU * radius_m / self.columns(radius_m) as f32
    }

    /// How many pieces to cut a gentle curve of about this length into.
    pub fn pieces(self, length_m: f32) -> usize {
        (length_m * self.px_per_m).sqrt().clamp(2.0, 24.0) as usize + 1
    }

    /// A Catmull-Rom curve through points that are about `spacing_m` apart.
    pub fn curve(self, points: &[CurvePoint], closed: bool, spacing_m: f32) -> Vec<Vec2> {
        let (count, pieces) = (points.len() as isize, self.pieces(spacing_m));
        let point = |index: isize| {
            points[if closed {
                index.rem_euclid(count)
            } else {
                index.clamp(0, count - 1)
            } as usize]
        };
        let at = |index: isize| Vec2::new(point(index).0, point(index).1);
        let handle = |index: isize| (at(index + 1) - at(index - 1)) / 6.0 * point(index).2;
        let mut curve = Vec::new();
        for index in 0..count - isize::from(!closed) {
            let [a, b, c, d] = [
                at(index),
                at(index) + handle(index),
                at(index + 1) - handle(index + 1),
                at(index + 1),
            ];
            curve.extend(shares(pieces).take(pieces).map(|t| {
                let middle = b.lerp(c, t);
                a.lerp(b, t)
                    .lerp(middle, t)
                    .lerp(middle.lerp(c.lerp(d, t), t), t)
            }));
        }
        curve.extend((!closed).then(|| at(count - 1)));
        curve
    }
}

/// From 0 to 1 in equal steps, with both ends.
pub fn shares(pieces: usize) -> impl DoubleEndedIterator<Item = f32> + Clone {
    (0..=pieces).map(move |index| index as f32 / pieces as f32)
}

/// The parabola from `from` to `to` that is pulled toward `control`.
pub fn arc(from: Vec2, control: Vec2, to: Vec2, pieces: usize) -> Vec<Vec2> {
    shares(pieces)
        .map(|t| from.lerp(control, t).lerp(control.lerp(to, t), t))
        .collect()
}

/// The inside of an outline that may cross itself.
pub fn inside(outline: Vec<Vec2>) -> Region {
    Region::enclosed(&[outline], FillRule::NonZero)
}

/// An outline with its corners cut away, twice over, by at most `reach`.
fn rounded(outline: &[Vec2], reach: f32) -> Vec<Vec2> {
    let cut = |outline: &[Vec2], reach: f32| -> Vec<Vec2> {
        let ends = |(a, b): (Vec2, Vec2)| {
            let step = ((b - a) / 4.0).clamp_length_max(reach);
            [a + step, b - step]
        };
        sides(outline).flat_map(ends).collect()
    };
    cut(&cut(outline, reach), reach / 2.0)
}

/// The outline of a line whose width at each point is `width(index)`.
pub fn ribbon(line: &[Vec2], width: impl Fn(usize) -> f32) -> Vec<Vec2> {
    let side = |index: usize| {
        let along = line[(index + 1).min(line.len() - 1)] - line[index.saturating_sub(1)];
        along.normalize_or_zero().perp() * width(index) / 2.0
    };
    let (left, right): (Vec<_>, Vec<_>) = (0..line.len())
        .map(|index| (line[index] + side(index), line[index] - side(index)))
        .unzip();
    right.into_iter().chain(left.into_iter().rev()).collect()
}

/// The outline of a brush stroke, which thins toward both ends.
pub fn brush_stroke(line: &[Vec2], width: f32) -> Vec<Vec2> {
    const END_WIDTH: f32 = 0.12;
    ribbon(line, |index| {
        let t = index as f32 / (line.len() - 1).max(1) as f32;
        width * lerp(END_WIDTH, 1.0, (4.0 * t * (1.0 - t)).sqrt())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hull_of_two_circles_is_a_capsule() {
        let capsule = Fineness { px_per_m: 500.0 }
            .hull(&[Vec2::ZERO, Vec2::X * 3.0].map(|centre| Oval::new(centre, &Vec2::AXES)));
        assert!((capsule.area() - (6.0 + std::f32::consts::PI)).abs() < 0.01);
    }

    #[test]
    fn a_curve_passes_through_its_points() {
        let points = [
            CurvePoint(0.0, 0.0, 1.0),
            CurvePoint(1.0, 2.0, 1.0),
            CurvePoint(3.0, 0.0, 0.0),
        ];
        let curve = Fineness { px_per_m: 100.0 }.curve(&points, false, 1.0);
        assert!(
            points
                .iter()
                .all(|point| curve.contains(&Vec2::new(point.0, point.1)))
        );
    }
}
