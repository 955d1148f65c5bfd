//! Vector paths made of lines and cubic Béziers.

use glam::Vec2;

/// A point on a path, with the handles of the curves that reach and leave it.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Knot {
    pub handle_in: Vec2,
    pub point: Vec2,
    pub handle_out: Vec2,
}

impl Knot {
    /// A knot with no handles. Between two of them the path is straight.
    pub fn corner(point: Vec2) -> Knot {
        Knot {
            handle_in: point,
            point,
            handle_out: point,
        }
    }
}

/// One connected run of a path.
#[derive(Clone, Debug, PartialEq)]
pub struct Contour {
    pub knots: Vec<Knot>,
    pub closed: bool,
}

/// Any number of contours.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub contours: Vec<Contour>,
}

impl Path {
    /// A closed path with straight sides.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Path {
        Contour {
            knots: points.into_iter().map(Knot::corner).collect(),
            closed: true,
        }
        .into()
    }

    /// An open path with straight sides.
    pub fn polyline(points: impl IntoIterator<Item = Vec2>) -> Path {
        Contour {
            knots: points.into_iter().map(Knot::corner).collect(),
            closed: false,
        }
        .into()
    }

    /// The upright rectangle with these opposite corners.
    pub fn rectangle(a: Vec2, b: Vec2) -> Path {
        Path::polygon([a, Vec2::new(b.x, a.y), b, Vec2::new(a.x, b.y)])
    }

    /// The ellipse with these two conjugate radii.
    pub fn ellipse(centre: Vec2, first: Vec2, second: Vec2) -> Path {
        /// The handle length at which a cubic passes through the middle of a quarter circle.
        const HANDLE: f32 = 0.552_284_8;
        let knots = [
            (first, second),
            (second, -first),
            (-first, -second),
            (-second, first),
        ]
        .map(|(out, along)| Knot {
            handle_in: centre + out - along * HANDLE,
            point: centre + out,
            handle_out: centre + out + along * HANDLE,
        });
        Contour {
            knots: knots.into(),
            closed: true,
        }
        .into()
    }

    pub fn circle(centre: Vec2, radius: f32) -> Path {
        Path::ellipse(centre, Vec2::X * radius, Vec2::Y * radius)
    }

    /// The same path with every point and handle moved by `place`.
    pub fn mapped(self, place: impl Fn(Vec2) -> Vec2) -> Path {
        Path {
            contours: self
                .contours
                .into_iter()
                .map(|contour| contour.mapped(&place))
                .collect(),
        }
    }

    /// The least and the greatest coordinates of its points and handles.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        let knots = self.contours.iter().flat_map(|contour| &contour.knots);
        let points = knots.flat_map(|knot| [knot.handle_in, knot.point, knot.handle_out]);
        points
            .map(|point| (point, point))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    pub fn flattened(&self, tolerance: f32) -> Vec<Vec<Vec2>> {
        self.contours
            .iter()
            .map(|contour| contour.flattened(tolerance))
            .collect()
    }
}

impl From<Contour> for Path {
    fn from(contour: Contour) -> Path {
        Path {
            contours: vec![contour],
        }
    }
}

impl Contour {
    pub fn mapped(mut self, place: impl Fn(Vec2) -> Vec2) -> Contour {
        for knot in &mut self.knots {
            *knot = Knot {
                handle_in: place(knot.handle_in),
                point: place(knot.point),
                handle_out: place(knot.handle_out),
            };
        }
        self
    }

    pub fn reversed(self) -> Contour {
        let turned = |knot: &Knot| Knot {
            handle_in: knot.handle_out,
            handle_out: knot.handle_in,
            ..*knot
        };
        Contour {
            knots: self.knots.iter().rev().map(turned).collect(),
            ..self
        }
    }

    /// Points along the contour, whose chords stay within `tolerance` of it. A closed one does not repeat its start.
    pub fn flattened(&self, tolerance: f32) -> Vec<Vec2> {
        /// Bounds the work on a curve that is mostly far outside the picture.
        const MAX_STEPS: f32 = 64.0;
        let mut points = Vec::with_capacity(self.knots.len() * 4);
        let spans = self.knots.len().saturating_sub(usize::from(!self.closed));
        for (from, to) in reelwright_util::polygon::sides(&self.knots).take(spans) {
            points.push(from.point);
            let [a, b, c, d] = [from.point, from.handle_out, to.handle_in, to.point];
            if a == b && c == d {
                continue;
            }
            // Wang's bound on the number of equal steps.
            let bend = (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
            let steps = (0.75 * bend / tolerance)
                .sqrt()
                .ceil()
                .clamp(1.0, MAX_STEPS);
            points.extend((1..steps as u32).map(|step| {
                let (t, rest) = (step as f32 / steps, 1.0 - step as f32 / steps);
                a * (rest * rest * rest) + (b * rest + c * t) * (3.0 * rest * t) + d * (t * t * t)
            }));
        }
        points.extend(
            self.knots
                .last()
                .filter(|_| !self.closed)
                .map(|knot| knot.point),
        );
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flattened_circle_keeps_within_its_tolerance() {
        let points = Path::circle(Vec2::ZERO, 100.0).contours[0].flattened(0.1);
        for (a, b) in reelwright_util::polygon::sides(&points) {
            assert!((a.midpoint(b).length() - 100.0).abs() < 0.13);
        }
    }
}
