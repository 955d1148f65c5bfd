//! Cloth that hangs round both legs of a 3D figure: a skirt, a dress or the tails of a coat. It is
//! one surface with the rest of its garment, and the legs push it out from inside.
//!
//! A *leg share* runs from 0 at the hips to 1 at the ankles. A *position* along the trunk is 0 at
//! the hips and 1 at the neck, and carries on down the skirt as negative numbers. A *place* is an
//! azimuth, in degrees round from the front, and such a position.
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface.

use super::context::BuildContext;
use crate::design::chart::Chart;
use crate::design::curve::{enclosed_by_any, steps};
use crate::design::garment::SEAM_WIDTH;
use crate::design::limb::Limb;
use crate::design::mark::Mark;
use crate::design::ring::{Ring, ring_at, subdivided};
use crate::design::skirt::{self, BELLY, FOLD_START, FOLDS_DEG, HEM_BAND};
use crate::design::span::Span;
use crate::figure::Figure;
use crate::model::geometry::{Ball, Surface, UnrolledChart, between, resampled};
use crate::outfit::WornGarment;
use crate::pose::Side;
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::Seed;
use reelwright_util::math::{cos_deg, lerp, ramp};

/// The leg shares at which the cloth is measured round the legs, from the bottom up. One that is
/// less than the gap above the hem is skipped, since the hem is measured too.
const MEASURED_AT: [f32; 4] = [0.68, 0.44, 0.22, 0.0];
const MIN_GAP_ABOVE_HEM: f32 = 0.08;

/// A leg pushes on the cloth as a row of balls, which divide it into this many segments and run on
/// this leg share past the hem. They are larger than the leg by a share of its radius at the hip.
const LEG_SEGMENTS: usize = 14;
const LEG_PAST_HEM: f32 = 0.04;
const LEG_ROOM: f32 = 0.2;

/// A ball pushes only the cloth that is near it in leg share. It grows from nothing to its full
/// size as the difference falls over this range.
const PUSH_RANGE: Span = Span::new(0.3, 0.12);

/// Cloth wraps a ball out to this share of its radius, which is 45 degrees round it. It then leaves
/// along the tangent, a cone whose tip is about √2 radii from the ball's centre.
const WRAP_LIMIT: f32 = 0.7;
const CONE_TIP: f32 = 1.41;

/// How many soft pleats go round, and their amplitude at the hem as a share of its radius. The
/// phase keeps them from being symmetrical.
const PLEAT_COUNT: f32 = 7.0;
const PLEAT_DEPTH: f32 = 0.035;
const PLEAT_PHASE_DEG: f32 = 40.0;

/// An open front is cut on past the hem by this leg share, so that the cut ends off the cloth.
const OPENING_PAST_HEM: f32 = 0.3;
/// For the same reason, the band at the hem starts this far below it, as a position.
const BAND_PAST_HEM: f32 = 1.0;

/// The leg share down to which closed skirts hide the legs from every side. It is 0 with none.
pub fn hidden_leg_share(figure: &Figure) -> f32 {
    let garments = figure.outfit.garments.iter();
    garments
        .filter(|worn| worn.kind.wraps_legs() && !worn.open)
        .map(|worn| worn.leg_length)
        .fold(0.0, f32::max)
}

fn position_of(figure: &Figure, leg_share: f32) -> f32 {
    -leg_share * figure.leg_m / figure.trunk_m
}

/// The hanging part of one garment.
pub struct Skirt<'a> {
    context: &'a BuildContext<'a>,
    worn: &'a WornGarment,
    /// The position of its hem.
    pub hem_at: f32,
}

impl<'a> Skirt<'a> {
    pub fn new(context: &'a BuildContext<'a>, worn: &'a WornGarment) -> Skirt<'a> {
        Skirt {
            context,
            worn,
            hem_at: position_of(context.figure, worn.leg_length),
        }
    }

    /// The body's rings, with the skirt's in place of those below the belly. They are wide enough
    /// to go over `inner_rings`, which may be those of another skirt.
    pub fn rings(&self, body: &UnrolledChart, inner_rings: &[Ring]) -> Vec<Ring> {
        let length = self.worn.leg_length;
        let mut measured = vec![self.ring(body, inner_rings, length)];
        for leg_share in MEASURED_AT {
            if leg_share < length - MIN_GAP_ABOVE_HEM {
                measured.push(self.ring(body, inner_rings, leg_share));
            }
        }
        measured.push(body.ring_at(BELLY));

        let mut rings = resampled(&subdivided(&measured), self.context.resolution());
        let above_belly = between(&body.rings, BELLY, body.extent().to);
        rings.extend(&above_belly[1..]);
        rings
    }

    fn ring(&self, body: &UnrolledChart, inner_rings: &[Ring], leg_share: f32) -> Ring {
        let BuildContext { figure, pose, .. } = *self.context;
        let own = skirt::ring(figure, pose, self.worn, body, leg_share);
        let at = position_of(figure, leg_share);
        let inner = ring_at(inner_rings, at.max(inner_rings[0].at));
        Ring {
            at,
            side_m: own.side_m.clamp_length_min(inner.side_m.length()),
            front_m: own.front_m.clamp_length_min(inner.front_m.length()),
            ..own
        }
    }

    /// The surface of the whole garment, which stands `pad_m` off the body. Below the belly it is
    /// pushed out by the legs, and pleated.
    pub fn surface(&self, chart: &UnrolledChart, pad_m: f32) -> Surface {
        let balls = self.leg_balls(pad_m);
        let ankles_at = position_of(self.context.figure, 1.0);

        Surface::displaced(chart, |place, centre_m, point_m| {
            let at = place.y;
            if at >= BELLY {
                return point_m;
            }

            let (outward, radius_m) = (point_m - centre_m).normalize_and_length();
            let leg_share = at / ankles_at;
            let clear_of_legs_m = balls
                .iter()
                .map(|ball| distance_to_clear_m(ball, leg_share, centre_m, outward))
                .fold(radius_m, f32::max);
            let pushed_m = lerp(radius_m, clear_of_legs_m, ramp(BELLY, 0.0, at));

            // Pleats only stand outward, so that they never cut into a leg.
            let wave = 1.0 + cos_deg(PLEAT_COUNT * place.x + PLEAT_PHASE_DEG);
            let pleat = PLEAT_DEPTH * ramp(0.0, self.hem_at, at) * wave;
            centre_m + outward * pushed_m * (1.0 + pleat)
        })
    }

    /// Balls along both legs. The position of each is a leg share.
    fn leg_balls(&self, pad_m: f32) -> Vec<Ball> {
        let BuildContext { figure, pose, .. } = *self.context;
        let mut balls = Vec::new();
        for side in Side::BOTH {
            let leg = Limb::leg(figure, pose, &self.context.pen.look, side);
            for share in steps(LEG_SEGMENTS) {
                let at = share * (self.worn.leg_length + LEG_PAST_HEM);
                balls.push(Ball {
                    at,
                    centre_m: leg.point_m(at),
                    radius_m: leg.radius_m(at) + leg.top_radius_m * LEG_ROOM + pad_m,
                });
            }
        }
        balls
    }

    /// What an open front takes out of the skirt. `bodice` is the garment's chart above the hips.
    pub fn opening(&self, bodice: &UnrolledChart) -> Region {
        if !self.worn.open {
            return enclosed_by_any(Vec::new());
        }
        let figure = self.context.figure;
        let gap_deg = skirt::gap_deg(figure, self.worn, bodice);
        let bottom = position_of(figure, self.worn.leg_length + OPENING_PAST_HEM);
        enclosed_by_any(bodice.polygon(&[
            Vec2::new(gap_deg.from, 0.0),
            Vec2::new(gap_deg.to, bottom),
            Vec2::new(-gap_deg.to, bottom),
            Vec2::new(-gap_deg.from, 0.0),
        ]))
    }

    /// Its folds, the band at its hem, and the seam down the front of a closed coat.
    pub fn marks(&self, chart: &UnrolledChart, seed: Seed) -> Vec<Mark> {
        let figure = self.context.figure;
        let pen = &self.context.pen;
        let ink = pen.ink(self.worn.color);
        let hem_at = self.hem_at;

        let mut marks = Vec::new();
        for (index, azimuth_deg) in (0..).zip(FOLDS_DEG) {
            let start_at = hem_at * FOLD_START.random(seed.at(index));
            let fold = [
                Vec2::new(azimuth_deg, start_at),
                Vec2::new(azimuth_deg, hem_at),
            ];
            for line in chart.polyline(&fold, 0.0) {
                marks.push(Mark::brush(line, pen.width_m, ink));
            }
        }

        let band_top = hem_at + HEM_BAND * figure.girth_m / figure.trunk_m;
        marks.push(Mark::outlined(
            chart.band(hem_at - BAND_PAST_HEM, band_top),
            self.worn.trim,
        ));

        if self.worn.kind == GarmentKind::Coat && !self.worn.open {
            for line in chart.polyline(&[Vec2::ZERO, Vec2::Y * hem_at], 0.0) {
                marks.push(Mark::line(line, pen.width_m * SEAM_WIDTH, ink));
            }
        }
        marks
    }
}

/// How far from `centre_m`, in the direction `outward`, the cloth at a leg share must be to pass
/// outside one ball of a leg.
fn distance_to_clear_m(ball: &Ball, leg_share: f32, centre_m: Vec3, outward: Vec3) -> f32 {
    let radius_m = ball.radius_m * PUSH_RANGE.ramp((ball.at - leg_share).abs());
    if radius_m <= 0.0 {
        return 0.0;
    }

    let to_ball_m = ball.centre_m - centre_m;
    let aside_m = to_ball_m.reject_from_normalized(outward).length();
    // With the ball alone, the cloth would drop in a step from the side of a knee.
    let past_centre_m = if aside_m < WRAP_LIMIT * radius_m {
        (radius_m * radius_m - aside_m * aside_m).sqrt()
    } else {
        CONE_TIP * radius_m - aside_m
    };
    to_ball_m.dot(outward) + past_centre_m
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_knee_pushes_only_the_cloth_that_is_level_with_it() {
        let knee = Ball {
            at: 0.5,
            centre_m: 2.0 * Vec3::Z,
            radius_m: 1.0,
        };
        assert_eq!(distance_to_clear_m(&knee, 0.5, Vec3::ZERO, Vec3::Z), 3.0);
        assert_eq!(distance_to_clear_m(&knee, 0.0, Vec3::ZERO, Vec3::Z), 0.0);
        assert!(distance_to_clear_m(&knee, 0.5, Vec3::ZERO, Vec3::X) < 0.0);
    }
}
