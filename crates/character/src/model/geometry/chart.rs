//! A stack of rings, slit down the back and laid flat. This *chart* is a UV space, in which
//! the marks (decals) on a 3D figure are laid out.
//!
//! A *place* is a pair of surface coordinates: the azimuth, in degrees round from the front toward
//! the character's left, and the position along the stack. The chart is simply places scaled to
//! metres, so unlike a 2D drawing's it does not depend on where the viewer is.

use super::stack::max_radius_m;
use crate::design::chart::{Chart, FULL_TURN_DEG, in_short_steps};
use crate::design::curve::enclosed_by;
use crate::design::resolution::Resolution;
use crate::design::ring::Ring;
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_util::libm;
use reelwright_util::math::direction_deg;

/// A shape that goes right round runs on to this azimuth, so that the line along its ends falls off
/// the surface and is not drawn.
const PAST_SLIT_DEG: f32 = 200.0;

/// A position that is past the end of any stack. Its negative is before the start of any.
pub const PAST_END: f32 = 8.0;

/// A stack of rings, and the scale of its cylindrical unwrapping.
#[derive(Clone)]
pub struct UnrolledChart {
    pub rings: Vec<Ring>,
    /// The length on the chart of one degree round, and of one unit of position along.
    pub scale_m: Vec2,
    /// How many facets go round the surface.
    pub columns: usize,
}

impl UnrolledChart {
    /// A chart that is true to scale round the widest ring. A unit of position is `unit_m` long.
    pub fn new(rings: Vec<Ring>, unit_m: f32, resolution: Resolution) -> UnrolledChart {
        let radius_m = max_radius_m(&rings);
        UnrolledChart {
            rings,
            // An arc of one degree is the radius times π / 180.
            scale_m: Vec2::new(radius_m.to_radians(), unit_m),
            columns: resolution.columns(radius_m),
        }
    }

    /// Another layer on the same chart, such as a shirt over the skin. It has the same columns, so
    /// its facets are parallel to these and even a thin layer never dips into the one under it.
    pub fn with_rings(&self, rings: Vec<Ring>) -> UnrolledChart {
        UnrolledChart {
            rings,
            scale_m: self.scale_m,
            columns: self.columns,
        }
    }

    /// The point in character space that is `lift_m` off the surface at a place.
    pub fn point_m(&self, place: Vec2, lift_m: f32) -> Vec3 {
        let ring = self.ring_at(place.y).padded(lift_m);
        ring.point_m(direction_deg(place.x))
    }

    /// All of the chart between two positions along the stack.
    pub fn region_between(&self, from: f32, to: f32) -> Region {
        Region::from_simple_outline(self.band(from, to))
    }

    /// The whole chart.
    pub fn region(&self) -> Region {
        self.region_between(-PAST_END, PAST_END)
    }

    /// All that lies above a line of places which goes right round.
    pub fn region_above(&self, line: &[Vec2]) -> Region {
        self.region().difference(&self.region_below(line, 0.0))
    }

    /// A shape on the chart. One that crosses the slit comes out twice, once on each side.
    fn wrapped_copies(&self, places: &[Vec2]) -> Vec<Vec<Vec2>> {
        let mut copies = Vec::new();
        for shift_deg in [0.0, -360.0, 360.0] {
            let azimuths_deg = || places.iter().map(|place| place.x + shift_deg);
            if azimuths_deg().any(|azimuth_deg| azimuth_deg < FULL_TURN_DEG.to)
                && azimuths_deg().any(|azimuth_deg| azimuth_deg > FULL_TURN_DEG.from)
            {
                let on_chart = |&place: &Vec2| (place + Vec2::X * shift_deg) * self.scale_m;
                copies.push(places.iter().map(on_chart).collect());
            }
        }
        copies
    }
}

/// Every place is in sight, and marks lie flat on the surface, so lifts and curls are ignored.
impl Chart for UnrolledChart {
    fn rings(&self) -> &[Ring] {
        &self.rings
    }

    fn front_azimuth_deg(&self, radii: f32) -> f32 {
        // The exact answer is the arcsine, which steepens without limit at the silhouette. So from
        // a little short of it, the azimuth grows at an even rate and carries on round the side.
        const EVEN_FROM_RADII: f32 = 0.85;
        const DEG_PER_RADIUS: f32 = 100.0;
        let exact_part = radii.clamp(-EVEN_FROM_RADII, EVEN_FROM_RADII);
        libm::asinf(exact_part).to_degrees() + (radii - exact_part) * DEG_PER_RADIUS
    }

    fn angle_from_view_deg(&self, _place: Vec2) -> f32 {
        0.0
    }

    fn visible_point(&self, place: Vec2) -> Vec2 {
        place * self.scale_m
    }

    fn polygon(&self, places: &[Vec2]) -> Vec<Vec<Vec2>> {
        self.wrapped_copies(places)
    }

    fn raised_polygon(&self, places: &[Vec2], _lift_m: f32) -> Vec<Vec<Vec2>> {
        self.wrapped_copies(places)
    }

    fn polyline(&self, places: &[Vec2], _lift_m: f32) -> Vec<Vec<Vec2>> {
        self.wrapped_copies(&in_short_steps(places, false))
    }

    fn region_below(&self, line: &[Vec2], _curl: f32) -> Region {
        let start = line[0].with_x(-PAST_SLIT_DEG);
        let end = line[line.len() - 1].with_x(PAST_SLIT_DEG);
        let way_back = [end, end.with_y(-PAST_END), start.with_y(-PAST_END), start];
        let places = line.iter().chain(&way_back);
        enclosed_by(places.map(|place| place * self.scale_m).collect())
    }

    fn band(&self, from: f32, to: f32) -> Vec<Vec2> {
        let corners = [
            Vec2::new(-PAST_SLIT_DEG, from),
            Vec2::new(PAST_SLIT_DEG, from),
            Vec2::new(PAST_SLIT_DEG, to),
            Vec2::new(-PAST_SLIT_DEG, to),
        ];
        corners.map(|place| place * self.scale_m).into()
    }

    fn tight_band(&self, from: f32, to: f32) -> Vec<Vec2> {
        self.band(from, to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::geometry::stack::cylinder;

    fn chart() -> UnrolledChart {
        UnrolledChart::new(cylinder(), 1.0, Resolution { px_per_m: 100.0 })
    }

    #[test]
    fn a_place_on_the_front_is_where_a_front_view_shows_it() {
        let place = chart().place_on_front(0.5, 1.0);
        assert!((place.x - 30.0).abs() < 1e-3);
        assert!((chart().point_m(place, 0.0).x - 0.5).abs() < 1e-5);
    }

    #[test]
    fn only_a_shape_that_crosses_the_back_is_drawn_twice() {
        let copies = |to_deg| chart().polygon(&[Vec2::X * 170.0, Vec2::new(to_deg, 1.0)]);
        assert_eq!(copies(175.0).len(), 1);
        assert_eq!(copies(190.0).len(), 2);
    }
}
