//! A stack of rings slit down the back and laid flat: the chart on which a figure's marks are made, whoever sees it.

use super::rings::widest_m;
use crate::design::chart::Chart;
use crate::design::chart::in_short_steps;
use crate::design::resolution::Resolution;
use crate::design::ring::Ring;
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_draw::art::FillRule;
use reelwright_util::libm;
use reelwright_util::math::direction_deg;

/// What goes right round runs on to here, so that its ends are off the surface and take no line.
const PAST_THE_SLIT_DEG: f32 = 200.0;
/// A place along that is past either end of any surface.
pub const BEYOND: f32 = 8.0;

#[derive(Clone)]
pub struct Unrolled {
    pub rings: Vec<Ring>,
    /// The metres of chart to a degree round, and to a unit of place along.
    pub scale_m: Vec2,
    /// How many facets its surface has round it.
    pub columns: usize,
}

impl Unrolled {
    pub fn new(rings: Vec<Ring>, unit_m: f32, fine: Resolution) -> Unrolled {
        let radius_m = widest_m(&rings);
        Unrolled {
            rings,
            scale_m: Vec2::new(radius_m.to_radians(), unit_m),
            columns: fine.columns(radius_m),
        }
    }

    /// Other rings on the same chart. Their facets lie parallel to these, so a thin layer never dips into the one under it.
    pub fn through(&self, rings: Vec<Ring>) -> Unrolled {
        Unrolled {
            rings,
            scale_m: self.scale_m,
            columns: self.columns,
        }
    }

    /// The point at a place, when it stands `lift_m` off the surface.
    pub fn point_m(&self, place: Vec2, lift_m: f32) -> Vec3 {
        let (ring, turn) = (self.ring_at(place.y).padded(lift_m), direction_deg(place.x));
        ring.centre_m + ring.front_m * turn.x + ring.side_m * turn.y
    }

    /// All of the chart between two places along it.
    pub fn stretch(&self, from: f32, to: f32) -> Region {
        Region::simple(self.band(from, to))
    }

    /// A copy of some places for each turn in which they touch the chart.
    fn turns(&self, places: &[Vec2]) -> Vec<Vec<Vec2>> {
        let touches = |shift: &f32| {
            places.iter().any(|place| place.x + shift < 180.0)
                && places.iter().any(|place| place.x + shift > -180.0)
        };
        let shifted = |shift: f32| {
            places
                .iter()
                .map(|place| (*place + Vec2::X * shift) * self.scale_m)
                .collect()
        };
        [0.0, -360.0, 360.0]
            .into_iter()
            .filter(touches)
            .map(shifted)
            .collect()
    }
}

impl Chart for Unrolled {
    fn rings(&self) -> &[Ring] {
        &self.rings
    }

    fn front_azimuth_deg(&self, share: f32) -> f32 {
        /// Past this share of the radius, what is laid out for the front carries on round the side at an even rate.
        const EVEN_FROM: f32 = 0.85;
        const DEG_PER_RADIUS: f32 = 100.0;
        let within = share.clamp(-EVEN_FROM, EVEN_FROM);
        libm::asinf(within).to_degrees() + (share - within) * DEG_PER_RADIUS
    }

    fn angle_from_view_deg(&self, _place: Vec2) -> f32 {
        0.0
    }

    fn visible_point(&self, place: Vec2) -> Vec2 {
        place * self.scale_m
    }

    fn polygon(&self, places: &[Vec2]) -> Vec<Vec<Vec2>> {
        self.turns(places)
    }

    fn raised_polygon(&self, places: &[Vec2], _lift_m: f32) -> Vec<Vec<Vec2>> {
        self.turns(places)
    }

    fn polyline(&self, places: &[Vec2], _lift_m: f32) -> Vec<Vec<Vec2>> {
        self.turns(&in_short_steps(places, false))
    }

    fn region_below(&self, line: &[Vec2], _curl: f32) -> Region {
        let (first, last) = (
            line[0].with_x(-PAST_THE_SLIT_DEG),
            line[line.len() - 1].with_x(PAST_THE_SLIT_DEG),
        );
        let outline =
            line.iter()
                .copied()
                .chain([last, last.with_y(-BEYOND), first.with_y(-BEYOND), first]);
        Region::enclosed(
            &[outline.map(|place| place * self.scale_m).collect()],
            FillRule::NonZero,
        )
    }

    fn band(&self, from: f32, to: f32) -> Vec<Vec2> {
        let corners = [(-1.0, from), (1.0, from), (1.0, to), (-1.0, to)];
        corners
            .map(|(side, at)| Vec2::new(side * PAST_THE_SLIT_DEG, at) * self.scale_m)
            .into()
    }

    fn tight_band(&self, from: f32, to: f32) -> Vec<Vec2> {
        self.band(from, to)
    }
}
