//! A loft is the surface through a stack of elliptical rings. [`Loft`] adds a viewer to it.
//!
//! A *place* on it is `(degrees round from the front, position along the stack)`. A *view place* is
//! the same with the angle measured from the line of sight, so that the silhouette is at ±90.
//!
//! A true projection would crush everything near the silhouette, where an animator keeps the far
//! eye and a mouth in profile readable. So angles are spread across the shape more evenly than a
//! sine would spread them. What passes out of sight carries on outward, to be clipped.
//!
//! The *card* is the upright plane that the character is drawn on.

use super::projection::Projection;
use crate::design::ellipse::Ellipse;
use crate::design::ring::{self, Ring};
use crate::design::span::Span;
use glam::{Vec2, Vec3};
use reelwright_util::libm;
use reelwright_util::math::{direction_deg, lerp, sin_deg, wrap_deg};

/// How far round from the line of sight the silhouette is.
pub const SILHOUETTE_DEG: f32 = 90.0;
/// How far round marks are followed. By here they are the widest ring's radius past the silhouette.
pub const OVERRUN_DEG: f32 = 125.0;
/// The blend from a sine's spread (0) to an even one (1), in a front view and in a side view.
const EVENNESS: Span = Span::new(0.35, 0.8);

/// A stack of rings, and how one viewer sees it.
#[derive(Clone, Debug)]
pub struct Loft {
    /// At least two, in rising order of position.
    pub rings: Vec<Ring>,
    pub projection: Projection,
    /// The greatest side radius of the rings that it was first made from.
    pub max_half_width_m: f32,
    /// How far round from the front the viewer is, for each ring. They are within half a turn of
    /// the middle ring's, so that they can be interpolated.
    views_deg: Vec<f32>,
    evenness: f32,
}

impl Loft {
    /// The loft through `rings`, as seen through `projection`.
    pub fn new(rings: Vec<Ring>, projection: &Projection) -> Loft {
        let middle = &rings[rings.len() / 2];
        let toward_viewer = projection.toward_viewer(middle.centre_m);
        let view_deg = azimuth_deg(middle, toward_viewer);
        let views_deg = rings
            .iter()
            .map(|ring| view_deg + wrap_deg(azimuth_deg(ring, toward_viewer) - view_deg))
            .collect();

        // The fourth power of the sine stays near 0 until the view is well round to the side.
        let sine_squared = sin_deg(view_deg) * sin_deg(view_deg);
        Loft {
            max_half_width_m: ring::max_half_width_m(&rings),
            rings,
            projection: *projection,
            views_deg,
            evenness: EVENNESS.lerp(sine_squared * sine_squared),
        }
    }

    /// The loft with `pad_m` added to the radii of every ring.
    pub fn padded(&self, pad_m: f32) -> Loft {
        Loft {
            rings: ring::padded(&self.rings, pad_m),
            views_deg: self.views_deg.clone(),
            ..*self
        }
    }

    /// The loft without its rings below `at`. It carries straight on there, as hanging cloth does.
    pub fn hanging_from(&self, at: f32) -> Loft {
        let first = self.rings.partition_point(|ring| ring.at < at);
        let first = first.min(self.rings.len() - 2);
        self.with_rings_where(|index| index >= first)
    }

    /// The loft without the rings between `at` and its last one, which leaves a plain cone there.
    pub fn straightened_above(&self, at: f32) -> Loft {
        let last = self.rings.len() - 1;
        self.with_rings_where(|index| index == 0 || self.rings[index].at <= at || index == last)
    }

    fn with_rings_where(&self, keep: impl Fn(usize) -> bool) -> Loft {
        let (rings, views_deg) = (0..self.rings.len())
            .filter(|&index| keep(index))
            .map(|index| (self.rings[index], self.views_deg[index]))
            .unzip();
        Loft {
            rings,
            views_deg,
            ..*self
        }
    }

    /// How far round from the front the viewer is, at a position along the loft.
    pub fn view_deg(&self, at: f32) -> f32 {
        let (next, share) = ring::locate(&self.rings, at);
        lerp(
            self.views_deg[next - 1],
            self.views_deg[next],
            share.clamp(0.0, 1.0),
        )
    }

    /// The outlines of the cross-sections at two positions, and of every ring between them.
    pub fn ellipses(&self, from: f32, to: f32) -> Vec<Ellipse> {
        let between = self
            .rings
            .iter()
            .filter(|ring| ring.at > from && ring.at < to);
        [&ring::ring_at(&self.rings, from)]
            .into_iter()
            .chain(between)
            .chain([&ring::ring_at(&self.rings, to)])
            .map(|ring| self.projection.ring(ring))
            .collect()
    }

    /// The outline of each of its rings.
    pub fn ring_ellipses(&self) -> Vec<Ellipse> {
        let rings = self.rings.iter();
        rings.map(|ring| self.projection.ring(ring)).collect()
    }

    /// The view place of a place, within half a turn of the line of sight.
    pub fn view_place(&self, place: Vec2) -> Vec2 {
        place.with_x(wrap_deg(place.x - self.view_deg(place.y)))
    }

    /// The point of character space at which a view place is shown, `lift_m` off the surface.
    pub fn point_m(&self, view_place: Vec2, lift_m: f32) -> Vec3 {
        // The ring's radii toward the viewer and toward the silhouette.
        let ring = ring::ring_at(&self.rings, view_place.y).padded(lift_m);
        let view = direction_deg(self.view_deg(view_place.y));
        let near_m = ring.front_m * view.x + ring.side_m * view.y;
        let across_m = ring.side_m * view.x - ring.front_m * view.y;

        // The point stays on the ring, but at an angle that evens out the spread.
        let visible_deg = view_place.x.clamp(-SILHOUETTE_DEG, SILHOUETTE_DEG);
        let sine = lerp(
            sin_deg(visible_deg),
            visible_deg / SILHOUETTE_DEG,
            self.evenness,
        );
        let cosine = (1.0 - sine * sine).max(0.0).sqrt();

        let outward_m = across_m.normalize_or_zero() * self.max_half_width_m;
        let overrun_m = outward_m * (view_place.x - visible_deg) / (OVERRUN_DEG - SILHOUETTE_DEG);
        ring.centre_m + across_m * sine + near_m * cosine + overrun_m
    }

    /// The same point on the card.
    pub fn card_point(&self, view_place: Vec2, lift_m: f32) -> Vec2 {
        self.projection.point(self.point_m(view_place, lift_m))
    }
}

/// How far round from the front a direction points, once the ring has been scaled to a circle.
fn azimuth_deg(ring: &Ring, direction: Vec3) -> f32 {
    /// Keeps a ring that has closed to a point from dividing by zero.
    const MIN_RADIUS_SQUARED: f32 = 1e-12;
    let along = |radius_m: Vec3| {
        direction.dot(radius_m) / radius_m.length_squared().max(MIN_RADIUS_SQUARED)
    };
    libm::atan2f(along(ring.side_m), along(ring.front_m)).to_degrees()
}

/// A tube 1 m in radius and 1 m high, for tests.
#[cfg(test)]
pub(super) fn unit_cylinder(view_yaw_deg: f32) -> Loft {
    use crate::design::ring::circle;

    let projection = Projection::new(view_yaw_deg, 0.0, 1000.0, 0.0);
    Loft::new(vec![circle(0.0, 1.0), circle(1.0, 1.0)], &projection)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_that_faces_right_is_seen_from_its_own_right() {
        assert!((unit_cylinder(90.0).view_deg(0.5) + 90.0).abs() < 1e-3);
    }

    #[test]
    fn places_reach_the_silhouette_at_a_right_angle_and_then_carry_on_outward() {
        let cylinder = unit_cylinder(0.0);
        let point_m = |angle_deg: f32| cylinder.point_m(Vec2::X * angle_deg, 0.0);
        assert!(point_m(0.0).abs_diff_eq(Vec3::Z, 1e-3));
        assert!(point_m(SILHOUETTE_DEG).abs_diff_eq(Vec3::X, 1e-3));
        assert!(point_m(OVERRUN_DEG).abs_diff_eq(Vec3::X * 2.0, 1e-3));
    }
}
