//! Draws polygons, lines and bands that lie on a [`Loft`], as they appear on the card.
//!
//! They arrive as *places*: `(degrees round from the front, position along the loft)`. Each is cut
//! into short steps, turned into *view places* (whose angle is from the line of sight), clipped
//! near the silhouette, and projected.
//!
//! The *card* is the upright plane that the character is drawn on. A [`Loft`] is the surface
//! through a stack of elliptical cross-sections.

use super::loft::{Loft, OVERRUN_DEG, SILHOUETTE_DEG};
use crate::design::chart::{Chart, MAX_STEP, in_short_steps};
use crate::design::curve::{enclosed_by, polygon_between, quadratic_bezier, steps};
use crate::design::ring::Ring;
use crate::design::span::Span;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_util::math::lerp;
use reelwright_util::polygon::clip_into;

/// A shape is tried a turn to each side as well, since it may straddle the back.
const TURNS_DEG: [f32; 3] = [-360.0, 0.0, 360.0];
/// The angles that are in sight.
const VISIBLE_DEG: Span = Span::new(-SILHOUETTE_DEG, SILHOUETTE_DEG);
/// The azimuth that one side radius across the front view is given. It undoes the loft's spread
/// near the middle of the front.
const DEG_PER_RADIUS: f32 = 68.0;
/// How many line segments the visible edge of a band is cut into.
const BAND_SEGMENTS: usize = 30;
/// The share of the full overrun that a tight band has on the widest ring.
const TIGHT_BAND_OVERRUN: f32 = 0.4;

/// Past the silhouette, the edge of [`Chart::region_below`] curves out and up, runs on level, and
/// then drops. These are the curve's control point, its end and the corner, in widest radii out.
const CURL_CONTROL_OUT: f32 = 0.26;
const CURL_END_OUT: f32 = 0.3;
const CORNER_OUT: f32 = 1.6;
const CURL_SEGMENTS: usize = 10;
/// The position that it drops to, and the least that it drops.
const FAR_BELOW: f32 = -2.6;
const MIN_DROP: f32 = 0.2;

impl Chart for Loft {
    fn rings(&self) -> &[Ring] {
        &self.rings
    }

    fn front_azimuth_deg(&self, radii: f32) -> f32 {
        radii * DEG_PER_RADIUS
    }

    fn angle_from_view_deg(&self, place: Vec2) -> f32 {
        self.view_place(place).x
    }

    fn visible_point(&self, place: Vec2) -> Vec2 {
        let angle_deg = self.angle_from_view_deg(place);
        let visible = place.with_x(place.x - angle_deg + clamp_to_visible(angle_deg));
        self.card_point(self.view_place(visible), 0.0)
    }

    fn polygon(&self, places: &[Vec2]) -> Vec<Vec<Vec2>> {
        self.clipped_polygon(places, 0.0, OVERRUN_DEG)
    }

    fn raised_polygon(&self, places: &[Vec2], lift_m: f32) -> Vec<Vec<Vec2>> {
        self.clipped_polygon(places, lift_m, SILHOUETTE_DEG)
    }

    fn polyline(&self, places: &[Vec2], lift_m: f32) -> Vec<Vec<Vec2>> {
        // A run keeps one step past the silhouette, and that step is pulled back on to it.
        let is_hidden = |place: &Vec2| place.x.abs() > SILHOUETTE_DEG + MAX_STEP.x;
        let drawn = |place: &Vec2| self.card_point(place.with_x(clamp_to_visible(place.x)), lift_m);

        let mut runs = Vec::new();
        for line in self.copies_in_view(in_short_steps(places, false), SILHOUETTE_DEG) {
            for run in line.split(is_hidden).filter(|run| run.len() > 1) {
                runs.push(run.iter().map(drawn).collect());
            }
        }
        runs
    }

    fn region_below(&self, line: &[Vec2], curl: f32) -> Region {
        let Some(visible) = self.visible_stretch(line) else {
            return Region::default();
        };
        let mut outline = self.beyond_silhouette(visible[0], curl);
        outline.reverse();
        outline.extend(self.card_points(&in_short_steps(&visible, false), 0.0));
        outline.extend(self.beyond_silhouette(visible[visible.len() - 1], curl));
        enclosed_by(outline)
    }

    fn band(&self, from: f32, to: f32) -> Vec<Vec2> {
        self.band_reaching(from, to, OVERRUN_DEG)
    }

    fn tight_band(&self, from: f32, to: f32) -> Vec<Vec2> {
        // The overrun is measured by the widest ring, so a narrow ring must take far less of it.
        let width = self.ring_at(from).side_m.length() / self.max_half_width_m;
        let overrun = width * width * width * TIGHT_BAND_OVERRUN;
        self.band_reaching(from, to, lerp(SILHOUETTE_DEG, OVERRUN_DEG, overrun))
    }
}

impl Loft {
    fn card_points(&self, view_places: &[Vec2], lift_m: f32) -> Vec<Vec2> {
        let places = view_places.iter();
        places
            .map(|&place| self.card_point(place, lift_m))
            .collect()
    }

    /// A shape as view places, once for each turn in which it comes within `limit_deg` of the line
    /// of sight.
    fn copies_in_view(&self, mut places: Vec<Vec2>, limit_deg: f32) -> Vec<Vec<Vec2>> {
        let mut min_deg = f32::MAX;
        let mut max_deg = f32::MIN;
        for place in &mut places {
            place.x -= self.view_deg(place.y);
            min_deg = min_deg.min(place.x);
            max_deg = max_deg.max(place.x);
        }
        TURNS_DEG
            .into_iter()
            .filter(|turn_deg| min_deg + turn_deg < limit_deg && max_deg + turn_deg > -limit_deg)
            .map(|turn_deg| {
                places
                    .iter()
                    .map(|place| place + Vec2::X * turn_deg)
                    .collect()
            })
            .collect()
    }

    /// The pieces of a polygon that lie within `limit_deg` of the line of sight, on the card.
    fn clipped_polygon(&self, places: &[Vec2], lift_m: f32, limit_deg: f32) -> Vec<Vec<Vec2>> {
        let inside_right = |place: &Vec2| f64::from(limit_deg - place.x);
        let inside_left = |place: &Vec2| f64::from(limit_deg + place.x);
        let between = |from: Vec2, to: Vec2, share: f64| from.lerp(to, share as f32);

        let mut outlines = Vec::new();
        for mut polygon in self.copies_in_view(in_short_steps(places, true), limit_deg) {
            let mut half_clipped = Vec::new();
            clip_into(&polygon, &mut half_clipped, inside_right, between);
            clip_into(&half_clipped, &mut polygon, inside_left, between);

            // The cut runs along the silhouette, and needs short steps to follow its curve.
            let polygon = in_short_steps(&polygon, true);
            if polygon.len() > 2 {
                outlines.push(self.card_points(&polygon, lift_m));
            }
        }
        outlines
    }

    /// The outline of a band that runs to `reach_deg` on each side of the line of sight.
    fn band_reaching(&self, from: f32, to: f32, reach_deg: f32) -> Vec<Vec2> {
        let edge = |at: f32| -> Vec<Vec2> {
            let visible_deg = steps(BAND_SEGMENTS).map(|share| VISIBLE_DEG.lerp(share));
            let angles_deg = [-reach_deg]
                .into_iter()
                .chain(visible_deg)
                .chain([reach_deg]);
            angles_deg
                .map(|angle_deg| Vec2::new(angle_deg, at))
                .collect()
        };
        self.card_points(&polygon_between(&edge(from), &edge(to)), 0.0)
    }

    /// The view places of a line that goes right round, from one silhouette to the other. It is
    /// `None` for a line that does not cross both.
    fn visible_stretch(&self, line: &[Vec2]) -> Option<Vec<Vec2>> {
        // The line's first point is the same place as its last, a turn earlier.
        let one_turn = line.get(1..)?;
        let mut places = Vec::with_capacity(TURNS_DEG.len() * one_turn.len());
        for turn_deg in TURNS_DEG {
            for place in one_turn {
                places.push(place.with_x(place.x + turn_deg - self.view_deg(place.y)));
            }
        }

        // These two are the nearest places outside each silhouette.
        let before = places.iter().rposition(|place| place.x < -SILHOUETTE_DEG)?;
        let mut onward = places[before..].iter();
        let after = before + onward.position(|place| place.x > SILHOUETTE_DEG)?;

        let mut visible = vec![crossing(
            places[before],
            places[before + 1],
            -SILHOUETTE_DEG,
        )];
        visible.extend(&places[before + 1..after]);
        visible.push(crossing(places[after - 1], places[after], SILHOUETTE_DEG));
        Some(visible)
    }

    /// How the edge of a region carries on from `end`, a view place on the silhouette. It curls up
    /// by `curl`, so that what is above the edge tapers into the loft, and then boxes in all below.
    fn beyond_silhouette(&self, end: Vec2, curl: f32) -> Vec<Vec2> {
        let centre_m = |at_end: &Ring| self.projection.point(at_end.centre_m);
        let axis_m = centre_m(&self.rings[self.rings.len() - 1]) - centre_m(&self.rings[0]);
        let up_m = axis_m / self.extent().length();
        let right_m = -up_m.normalize_or(Vec2::Y).perp() * self.max_half_width_m;
        let out_m = right_m * end.x.signum();

        let start_m = self.card_point(end, 0.0);
        let curve = [
            start_m,
            start_m + out_m * CURL_CONTROL_OUT,
            start_m + out_m * CURL_END_OUT + up_m * curl,
        ];
        let corner_m = start_m + out_m * CORNER_OUT + up_m * curl;
        let drop_m = up_m * (FAR_BELOW - curl - end.y.max(FAR_BELOW + MIN_DROP));

        let mut edge = quadratic_bezier(curve, CURL_SEGMENTS);
        edge.extend([corner_m, corner_m + drop_m]);
        edge
    }
}

fn clamp_to_visible(angle_deg: f32) -> f32 {
    angle_deg.clamp(VISIBLE_DEG.from, VISIBLE_DEG.to)
}

/// Where the step between two places crosses an angle.
fn crossing(from: Vec2, to: Vec2, angle_deg: f32) -> Vec2 {
    let share = (angle_deg - from.x) / (to.x - from.x);
    from.lerp(to, share).with_x(angle_deg)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::art::loft::unit_cylinder;

    #[test]
    fn a_badge_on_the_front_cannot_be_seen_from_behind() {
        let badge = [
            Vec2::new(-10.0, 0.4),
            Vec2::new(10.0, 0.4),
            Vec2::new(0.0, 0.6),
        ];
        assert_eq!(unit_cylinder(0.0).polygon(&badge).len(), 1);
        assert!(unit_cylinder(180.0).polygon(&badge).is_empty());
    }

    #[test]
    fn the_region_below_a_level_line_is_the_same_from_any_side() {
        let line: Vec<_> = steps(12)
            .map(|share| Vec2::new(lerp(-180.0, 180.0, share), 0.5))
            .collect();
        for view_yaw_deg in [0.0, 100.0, 180.0] {
            let below = unit_cylinder(view_yaw_deg).region_below(&line, 0.0);
            assert!(below.contains(Vec2::Y * 0.4) && !below.contains(Vec2::Y * 0.6));
        }
    }

    #[test]
    fn nothing_is_below_an_empty_line() {
        assert!(unit_cylinder(0.0).region_below(&[], 0.0).is_empty());
    }
}
