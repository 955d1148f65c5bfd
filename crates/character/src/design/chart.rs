//! Charts: surface parameterisations, for laying out marks (decals) on a stack of elliptical rings.
//!
//! A *place* is a pair of surface coordinates, held in a `Vec2`. Its `x` is the azimuth, in degrees
//! round from the front toward the character's left. Its `y` is the position along the stack, as in
//! [`Ring::at`]. Faces and clothes are designed as places, and a [`Chart`] maps those to the plane
//! that they are painted in.

use super::curve::steps_before_end;
use super::resolution::Resolution;
use super::ring::{self, Ring};
use super::span::Span;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_util::polygon::sides;

/// The azimuths of one whole turn, from the middle of the back round to it again.
pub const FULL_TURN_DEG: Span = Span::new(-180.0, 180.0);
/// The longest straight step that a line on a surface takes, round it and along it.
pub const MAX_STEP: Vec2 = Vec2::new(5.0, 0.035);
/// How far round the side something that was laid out for the front view may reach.
const MAX_FRONT_AZIMUTH_DEG: f32 = 120.0;

/// Maps places to a plane that is measured in metres: a 2D drawing, or a 3D figure's UV space.
///
/// One shape can come out as several, or as none, when it straddles the back or is out of sight.
pub trait Chart {
    /// The stack of rings.
    fn rings(&self) -> &[Ring];

    /// The azimuth that a front view shows at `radii` side radii to the left of the middle.
    fn front_azimuth_deg(&self, radii: f32) -> f32;

    /// How far round from the line of sight a place is. From 90 degrees on, it need not be drawn.
    fn angle_from_view_deg(&self, place: Vec2) -> f32;

    /// Where a place is drawn, or the nearest place to it that is in sight.
    fn visible_point(&self, place: Vec2) -> Vec2;

    /// A polygon that is painted on the surface. It may run past the surface's edge.
    fn polygon(&self, places: &[Vec2]) -> Vec<Vec<Vec2>>;

    /// A polygon that stands `lift_m` off the surface, and so is not clipped by it.
    fn raised_polygon(&self, places: &[Vec2], lift_m: f32) -> Vec<Vec<Vec2>>;

    /// The visible runs of a polyline that stands `lift_m` off the surface.
    fn polyline(&self, places: &[Vec2], lift_m: f32) -> Vec<Vec<Vec2>>;

    /// All that lies below a line which goes right round, from -180 to 180 degrees. Where the line
    /// leaves a silhouette it bends up by `curl`, in the units of [`Ring::at`].
    fn region_below(&self, line: &[Vec2], curl: f32) -> Region;

    /// The outline of the band that goes right round between two positions along the stack.
    fn band(&self, from: f32, to: f32) -> Vec<Vec2>;

    /// A band that reaches hardly further out than its own rings. A collar needs this, or it would
    /// spread over the shoulders.
    fn tight_band(&self, from: f32, to: f32) -> Vec<Vec2>;

    fn ring_at(&self, at: f32) -> Ring {
        ring::ring_at(self.rings(), at)
    }

    /// The positions of the first and the last ring.
    fn extent(&self) -> Span {
        let rings = self.rings();
        Span::new(rings[0].at, rings[rings.len() - 1].at)
    }

    /// The place that a front view shows `across_m` to the character's left of the middle.
    fn place_on_front(&self, across_m: f32, at: f32) -> Vec2 {
        /// Keeps a ring that has closed to a point from dividing by zero.
        const MIN_RADIUS_M: f32 = 1e-6;
        let radius_m = self.ring_at(at).side_m.length().max(MIN_RADIUS_M);
        let azimuth_deg = self
            .front_azimuth_deg(across_m / radius_m)
            .clamp(-MAX_FRONT_AZIMUTH_DEG, MAX_FRONT_AZIMUTH_DEG);
        Vec2::new(azimuth_deg, at)
    }

    /// A round spot that is painted on the surface. One unit of position along is `unit_m` long.
    fn disc(
        &self,
        place: Vec2,
        radius_m: f32,
        unit_m: f32,
        resolution: Resolution,
    ) -> Vec<Vec<Vec2>> {
        let radii = place_radii(radius_m, self.ring_at(place.y).side_m.length(), unit_m);
        self.polygon(&resolution.ellipse(place, radii, radius_m))
    }
}

/// What a length measures as a place: in degrees round a ring (one radian at most), and in units of
/// position along the stack.
pub fn place_radii(length_m: f32, ring_radius_m: f32, unit_m: f32) -> Vec2 {
    let angle_deg = (length_m / ring_radius_m.max(length_m)).to_degrees();
    Vec2::new(angle_deg, length_m / unit_m)
}

/// A line of places cut into steps of at most [`MAX_STEP`], so that it can follow a curved surface.
pub fn in_short_steps(places: &[Vec2], closed: bool) -> Vec<Vec2> {
    /// Bounds the work on one very long side.
    const MAX_SEGMENTS: usize = 80;
    let side_count = places.len().saturating_sub(usize::from(!closed));
    let mut points = Vec::with_capacity(places.len());
    for (from, to) in sides(places).take(side_count) {
        let wanted = ((to - from).abs() / MAX_STEP).max_element().ceil();
        let segments = (wanted as usize).clamp(1, MAX_SEGMENTS);
        points.extend(steps_before_end(segments).map(|share| from.lerp(to, share)));
    }
    if !closed {
        points.extend(places.last());
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_closed_line_is_stepped_back_to_its_start() {
        let line = [Vec2::ZERO, Vec2::X * 2.0 * MAX_STEP.x];
        let step_counts = |closed| -> Vec<f32> {
            let places = in_short_steps(&line, closed);
            places.iter().map(|place| place.x / MAX_STEP.x).collect()
        };
        assert_eq!(step_counts(false), [0.0, 1.0, 2.0]);
        assert_eq!(step_counts(true), [0.0, 1.0, 2.0, 1.0]);
    }
}
