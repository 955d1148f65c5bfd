//! The bare trunk and neck of a 3D figure, and the shading that its clothes share with them.
//!
//! A position along the trunk is 0 at the hips and 1 at the base of the neck. A *girth* is the unit
//! of the body's widths. Every layer on the trunk shares one *chart*: its surface laid flat.
//!
//! A [`Piece`] is one single-coloured surface of the figure.

use super::context::BuildContext;
use super::skirt::hidden_leg_share;
use crate::design::chart::Chart;
use crate::design::curve::steps;
use crate::design::part::Part;
use crate::design::picture;
use crate::design::ring::{Ring, padded};
use crate::design::sections::{self, NECK_TOP};
use crate::design::sleeves;
use crate::design::span::Span;
use crate::figure::Figure;
use crate::model::geometry::{
    Ball, Caps, GridPoint, PAST_END, Surface, UnrolledChart, between, capped, resampled, swept,
};
use crate::model::piece::Piece;
use glam::Vec3;
use reelwright_util::Srgba;
use reelwright_util::math::{lerp, ramp};

/// Bare skin starts at this position, and a top that is tucked in ends here.
pub const WAISTBAND: f32 = 0.15;
/// Under a closed top, only the skin from here up can show.
const CHEST: f32 = 0.6;
const COLLARBONES: f32 = 0.96;
/// Positions carry on up the neck, to where it enters the skull.
pub const NECK: Span = Span::new(1.0, 1.4);
const NECK_RINGS: usize = 6;

/// A trimmed surface runs on this far past its hem, for the ink line there to lie on.
pub const HEM_MARGIN: f32 = 0.05;

/// The skin is sunk by this many girths, so that it never shows through thin cloth.
const SKIN_INSET: f32 = 0.004;

/// A low dome closes the trunk between the legs.
const CROTCH_CAPS: Caps = Caps {
    start: Some(0.15),
    end: None,
};

/// The slope of the shoulders starts this far above the collarbones, and is at least twice as long.
const SLOPE_HALF_LENGTH: f32 = 0.02;
/// There it has this share of the trunk's width at the collarbones.
const SLOPE_TOP_WIDTH: f32 = 0.85;
/// It ends on top of the arm: this far out from the shoulder joint, and this far up, in arm radii.
const SLOPE_END_OUT: f32 = 0.55;
const SLOPE_END_UP: f32 = 0.9;

/// The share of a normal's lean up or down the spine that shading keeps, from the middle of the
/// trunk to its ends; and the positions over which it comes to count in full at each end.
const LEAN_KEPT: Span = Span::new(0.45, 1.0);
const TOWARD_SHOULDERS: Span = Span::new(0.7, 0.9);
const TOWARD_CROTCH: Span = Span::new(0.0, -0.2);

/// The ball that casts the head's shadow on the neck and the chest, in heads from the middle of
/// the skull.
const JAW_CENTRE: Vec3 = Vec3::new(0.0, -0.16, 0.0);
const JAW_RADIUS: f32 = 0.46;
/// Scales the distance from that shadow, so that it varies about as fast as a cosine does.
const JAW_SHADOW_FALLOFF: f32 = 4.0;

/// The surface of the bare trunk, from which its skin and its garments are made.
pub struct Trunk<'a> {
    pub context: &'a BuildContext<'a>,
    /// The bare body, from the crotch to the base of the neck.
    pub body: UnrolledChart,
}

impl<'a> Trunk<'a> {
    pub fn new(context: &'a BuildContext<'a>) -> Trunk<'a> {
        let figure = context.figure;
        let mut rings = sections::trunk(figure, &context.pose.trunk);
        slope_shoulders(figure, &mut rings);

        let rings = resampled(&rings, context.resolution());
        Trunk {
            context,
            body: UnrolledChart::new(rings, figure.trunk_m, context.resolution()),
        }
    }

    /// As much of the trunk's skin as could show, and the neck.
    pub fn skin(&self) -> Piece {
        let figure = self.context.figure;
        let from = if figure.outfit.has_closed_top() {
            CHEST
        } else {
            WAISTBAND
        };
        let bare = between(&self.body.rings, from, NECK.from);

        let mut rings = padded(&bare, -figure.girth_m * SKIN_INSET);
        rings.extend(self.neck_rings());
        Piece {
            marks: picture::on_trunk(
                figure,
                self.context.state,
                None,
                &self.body,
                &self.context.pen,
            ),
            ..self.piece(
                Part::Trunk,
                Surface::lofted(&self.body.with_rings(rings)),
                figure.skin,
            )
        }
    }

    /// The trunk below the waist, in the colour of the thighs. It is left out if trousers or a
    /// closed skirt cover it.
    pub fn pelvis(&self) -> Option<Piece> {
        let figure = self.context.figure;
        if !self.shows_crotch() || figure.outfit.on_trunk().any(|worn| worn.kind.has_legs()) {
            return None;
        }

        let rings = self.closed_at_crotch(&self.body.rings, WAISTBAND + 2.0 * HEM_MARGIN);
        let chart = self.body.with_rings(rings);
        let color = sleeves::on_leg(figure)[0].color;
        Some(Piece {
            kept_region: Some(chart.region_between(-PAST_END, WAISTBAND + HEM_MARGIN)),
            ..self.piece(Part::Pelvis, Surface::lofted(&chart), color)
        })
    }

    /// Whether no closed skirt hides the bottom of the trunk.
    pub fn shows_crotch(&self) -> bool {
        hidden_leg_share(self.context.figure) == 0.0
    }

    /// A layer's rings up to the position `top`, with the bottom closed.
    pub fn closed_at_crotch(&self, rings: &[Ring], top: f32) -> Vec<Ring> {
        let lower = between(rings, rings[0].at, top);
        capped(
            lower,
            CROTCH_CAPS,
            self.context.figure.trunk_m,
            self.context.resolution(),
        )
    }

    /// A piece that is shaded as part of the trunk.
    pub fn piece(&self, part: Part, surface: Surface, color: Srgba) -> Piece {
        let surface = surface
            .with_shading_normals(|point| self.barrel_normal(point))
            .with_light_limit(|point| self.clearance_from_head_shadow(point));
        Piece::new(part, surface, color)
    }

    fn neck_rings(&self) -> Vec<Ring> {
        let BuildContext { figure, pose, .. } = *self.context;
        let base = self.body.ring_at(NECK.from);
        let top_m = pose.head.transform_point3(NECK_TOP);
        let ball = |share| Ball {
            at: NECK.lerp(share),
            centre_m: base.centre_m.lerp(top_m, share),
            radius_m: figure.physique.neck_radius * figure.girth_m,
        };
        let balls: Vec<_> = steps(NECK_RINGS).skip(1).map(ball).collect();

        // The rings of a rising tube run the other way round from the trunk's.
        let mut rings = swept(&balls, base.front_m);
        for ring in &mut rings {
            ring.side_m = -ring.side_m;
        }
        rings
    }

    /// The trunk is shaded much as a barrel, or each dip in its profile would have its own shadow.
    fn barrel_normal(&self, point: &GridPoint) -> Vec3 {
        let trunk = &self.context.pose.trunk;
        let spine = (trunk.neck_m - trunk.hips_m()).normalize_or(Vec3::Y);
        let at = point.place.y;
        let near_end = TOWARD_SHOULDERS
            .smoothstep(at)
            .max(TOWARD_CROTCH.smoothstep(at));
        point.normal - spine * point.normal.dot(spine) * (1.0 - LEAN_KEPT.lerp(near_end))
    }

    /// Negative where the ray from a point to the light passes through the jaw.
    fn clearance_from_head_shadow(&self, point: &GridPoint) -> f32 {
        let context = self.context;
        let toward_light = context.toward_shadow_light;
        let to_jaw_m = context.pose.head.transform_point3(JAW_CENTRE) - point.position_m;
        let nearest_on_ray_m = toward_light * to_jaw_m.dot(toward_light).max(0.0);
        let miss = to_jaw_m.distance(nearest_on_ray_m) / context.figure.head_m;
        JAW_SHADOW_FALLOFF * (miss - JAW_RADIUS)
    }
}

/// Widens the top rings to fill the hollow over each collarbone, so that one line runs from the
/// neck out over the arm.
fn slope_shoulders(figure: &Figure, rings: &mut [Ring]) {
    let shoulders_at = figure.rig.body.shoulders_at;
    let arm_radius_m = figure.arm_radius_m();

    let top_at = COLLARBONES + SLOPE_HALF_LENGTH;
    let top_width_m = figure.section_m(COLLARBONES).x * SLOPE_TOP_WIDTH;
    let over_arm_at = shoulders_at + arm_radius_m * SLOPE_END_UP / figure.trunk_m;
    let end_at = over_arm_at.min(COLLARBONES - SLOPE_HALF_LENGTH);
    let end_width_m = figure.shoulder_out_m + arm_radius_m * SLOPE_END_OUT;

    for ring in rings {
        if ring.at > shoulders_at && ring.at < top_at {
            let half_width_m = lerp(top_width_m, end_width_m, ramp(top_at, end_at, ring.at));
            ring.side_m = ring.side_m.clamp_length_min(half_width_m);
        }
    }
}
