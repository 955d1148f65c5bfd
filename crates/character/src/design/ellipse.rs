//! Ellipses in a plane, in a form that makes the convex hull of several easy to find.

use glam::Vec2;

/// An ellipse: the projection of an ellipsoid or of a disc.
///
/// It is stored as the symmetric matrix `M = Σ r rᵀ`, summed over the projected radii `r`. Its
/// furthest point in a direction `d` (its support point) is then `centre + M d / √(dᵀ M d)`.
#[derive(Clone, Copy, Debug)]
pub struct Ellipse {
    pub centre: Vec2,
    xx: f32,
    xy: f32,
    yy: f32,
}

impl Ellipse {
    /// `radii` are the projections of two or three perpendicular radii.
    pub fn new(centre: Vec2, radii: &[Vec2]) -> Ellipse {
        Ellipse {
            centre,
            xx: radii.iter().map(|radius| radius.x * radius.x).sum(),
            xy: radii.iter().map(|radius| radius.x * radius.y).sum(),
            yy: radii.iter().map(|radius| radius.y * radius.y).sum(),
        }
    }

    /// Its furthest point in a direction.
    pub fn furthest(&self, direction: Vec2) -> Vec2 {
        /// Keeps an ellipse that has collapsed to a line from dividing by zero.
        const MIN_EXTENT_SQUARED: f32 = 1e-12;
        let mapped = Vec2::new(
            self.xx * direction.x + self.xy * direction.y,
            self.xy * direction.x + self.yy * direction.y,
        );
        self.centre + mapped / mapped.dot(direction).max(MIN_EXTENT_SQUARED).sqrt()
    }

    pub fn translated(&self, shift: Vec2) -> Ellipse {
        Ellipse {
            centre: self.centre + shift,
            ..*self
        }
    }

    /// An upper bound on its longer radius: `√(a² + b²)` for radii `a` and `b`.
    pub fn bounding_radius(&self) -> f32 {
        (self.xx + self.yy).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_furthest_points_along_the_axes_are_the_ends_of_the_radii() {
        let ellipse = Ellipse::new(Vec2::ONE, &[Vec2::X * 3.0, Vec2::Y * 4.0]);
        assert_eq!(ellipse.furthest(Vec2::X), Vec2::new(4.0, 1.0));
        assert_eq!(ellipse.furthest(Vec2::NEG_Y), Vec2::new(1.0, -3.0));
        assert_eq!(ellipse.bounding_radius(), 5.0);
    }
}
