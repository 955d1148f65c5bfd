//! The outlines of the trunk, or of one layer of clothing on it, and where it runs into the limbs.
//!
//! A position along the trunk is 0 at the hips and 1 at the base of the neck. A *girth* is the unit
//! of the body's widths. Regions are on the card, in metres.
//!
//! The *card* is the upright plane that the character is drawn on. A [`Form`] is one flat shape
//! with its ink line, its shadow and its marks (decals). A [`Loft`] is the surface through a stack
//! of elliptical cross-sections.

use super::form::Form;
use super::loft::Loft;
use super::subject::Subject;
use crate::design::chart::Chart;
use crate::design::curve::{enclosed_by, polygon_between, steps};
use crate::design::ellipse::Ellipse;
use crate::design::resolution::Resolution;
use crate::design::sleeves::{MAX_ARM_PAD, SHOULDER_PAD_SHARE};
use crate::design::span::Span;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_util::math::eased_through;

/// The trunk may be hollow at the waist and at the neck, so it is drawn as three convex pieces.
/// These are the positions at which they meet, and how far each runs past that.
const WAIST: f32 = 0.32;
const WAIST_OVERLAP: f32 = 0.1;
const NECK: f32 = 0.98;
const NECK_OVERLAP: f32 = 0.005;
/// How much the corners of each piece are rounded, in girths.
const CORNER_RADIUS: f32 = 0.03;

/// The stretch of the trunk that slopes out to the shoulders.
const YOKE: Span = Span::new(0.8, 0.965);
/// The stretch that the trunk's shadow is drawn from, and the rounding of its corners in girths.
const BULK: Span = Span::new(-0.3, 1.0);
const BULK_CORNER_RADIUS: f32 = 0.1;
/// A band is cut from a stretch that runs this far past each of its edges.
const BAND_MARGIN: f32 = 0.04;

/// The share of the trunk's width that is in shadow, as `[position, share]`.
const SHADOW_WIDTHS: [[f32; 2]; 5] = [
    [-0.05, 0.3],
    [0.24, 0.2],
    [0.5, 0.35],
    [0.74, 0.21],
    [0.98, 0.12],
];
const SHADOW_SEGMENTS: usize = 28;
/// The shadow runs this far past the trunk's side, in girths, so as to cover any garment.
const SHADOW_OVERRUN: f32 = 0.3;
/// It grows to its full width as the light's sideways component rises over this range.
const FULL_SIDE_LIGHT: Span = Span::new(0.0, 0.6);

/// The radius of the gap in the line at a shoulder, as a share of the arm's drawn radius.
const SHOULDER_GAP: f32 = 0.95;
/// The most that it can be, as a share of the upper arm's drawn length.
const MAX_SHOULDER_GAP: f32 = 0.45;
/// The radius of the gap in the line at the hips, as a multiple of their half width.
const HIP_GAP: f32 = 1.5;
/// Trousers run into this share of each thigh, whose radius with its cloth is this many leg radii.
const THIGH_SHARE: f32 = 0.3;
const THIGH_RADIUS: f32 = 1.08;

/// The skin of the trunk, or one garment's surface over it.
pub struct TrunkShape<'a> {
    pub subject: &'a Subject<'a>,
    pub resolution: Resolution,
    pub loft: &'a Loft,
    /// How far this layer stands off the body. The loft's rings already include it.
    pub pad_m: f32,
}

impl TrunkShape<'_> {
    /// The outline of the stretch between two positions.
    pub fn silhouette(&self, from: f32, to: f32) -> Region {
        let pieces = [
            Span::new(from, to.min(WAIST + WAIST_OVERLAP)),
            Span::new(from.max(WAIST - WAIST_OVERLAP), to.min(NECK + NECK_OVERLAP)),
            Span::new(from.max(NECK - NECK_OVERLAP), to),
        ];
        let corner_m = self.subject.figure.girth_m * CORNER_RADIUS;
        let hulls = pieces
            .into_iter()
            .filter(|piece| piece.to > piece.from)
            .map(|piece| self.loft.ellipses(piece.from, piece.to))
            .map(|ellipses| self.resolution.smooth_hull(&ellipses, corner_m));
        Region::union_of(hulls)
    }

    /// The near side of the stretch between two positions, as with a belt or a waistband, whose far
    /// rim is hidden by the body. Its lower edge is `overrun` further down than `from`.
    pub fn near_side(&self, from: f32, to: f32, overrun: f32) -> Region {
        let around = self.silhouette(from - BAND_MARGIN, to + BAND_MARGIN);
        around.intersection(&enclosed_by(self.loft.band(from - overrun, to)))
    }

    /// The slope from the neck out over each shoulder, so that an arm does not start as a ball.
    pub fn yoke(&self) -> Region {
        let arm_radius_m = self.subject.figure.arm_radius_m();
        let sleeve_pad_m = self.pad_m.min(arm_radius_m * MAX_ARM_PAD) * SHOULDER_PAD_SHARE;
        let ellipses = self.with_shoulders(YOKE, arm_radius_m + sleeve_pad_m);
        self.resolution.hull(&ellipses)
    }

    /// One convex shape round the trunk and the shoulders. Shading with it gives one simple shadow.
    pub fn bulk(&self) -> Region {
        let figure = self.subject.figure;
        let ellipses = self.with_shoulders(BULK, figure.arm_radius_m() + self.pad_m / 2.0);
        self.resolution
            .smooth_hull(&ellipses, figure.girth_m * BULK_CORNER_RADIUS)
    }

    fn with_shoulders(&self, stretch: Span, shoulder_radius_m: f32) -> Vec<Ellipse> {
        let shoulders_m = self.subject.pose.trunk.shoulders_m;
        let balls =
            shoulders_m.map(|joint_m| self.subject.projection.ball(joint_m, shoulder_radius_m));
        [&balls[..], &self.loft.ellipses(stretch.from, stretch.to)].concat()
    }

    /// The trunk's one shape of shadow. Its edge follows the spine, and curves in under the chest
    /// and out over the belly. `toward_key` is the way to the light on the card.
    pub fn core_shadow(&self, toward_key: Vec2) -> Region {
        let Subject {
            figure,
            pose,
            projection,
            ..
        } = self.subject;
        let spine = projection.point(pose.trunk.neck_m) - projection.point(pose.trunk.hips_m());
        let across = spine.normalize_or(Vec2::Y).perp();
        let sideways = across.dot(toward_key);
        let toward_light = across * 1_f32.copysign(sideways);
        let strength = FULL_SIDE_LIGHT.ramp(sideways.abs());

        let mut edge = Vec::new();
        let mut outside = Vec::new();
        for share in steps(SHADOW_SEGMENTS) {
            let at = BULK.lerp(share);
            let section = projection.ring(&self.loft.ring_at(at));
            let dark_m = section.furthest(-toward_light);
            let width = eased_through(&SHADOW_WIDTHS, at) * strength;
            edge.push(dark_m.lerp(section.furthest(toward_light), width));
            outside.push(dark_m - toward_light * figure.girth_m * SHADOW_OVERRUN);
        }
        enclosed_by(polygon_between(&edge, &outside))
    }

    /// Runs a top into its sleeves with no line, whichever of them is in front.
    pub fn join_to_arms(&self, top: &mut Form) {
        let radius_m = self.subject.figure.arm_radius_m();
        for arm in &self.subject.pose.arms {
            let shoulder = self.subject.projection.ball(arm.joints_m[0], radius_m);
            let elbow = self.subject.projection.ball(arm.joints_m[1], radius_m);
            let upper_arm = self.resolution.hull(&[shoulder, elbow]);
            let gap_m = shoulder.bounding_radius() * SHOULDER_GAP;
            let gap_m = short_of_elbow_m(gap_m, shoulder.centre, elbow.centre);
            top.join(upper_arm, shoulder.centre, gap_m);
        }
    }

    /// Runs trousers into their legs, with no hem at the hips.
    pub fn join_to_legs(&self, trousers: &mut Form) {
        let Subject { figure, pose, .. } = self.subject;
        let projection = &self.subject.projection;
        let radius_m = figure.leg_radius_m() * THIGH_RADIUS;
        let mut balls = Vec::new();
        for leg in &pose.legs {
            let [hip_m, knee_m, _] = leg.joints_m;
            balls.push(projection.ball(hip_m, radius_m));
            balls.push(projection.ball(hip_m.lerp(knee_m, THIGH_SHARE), radius_m));
        }

        let lap = self.resolution.hull(&balls);
        let gap_m = figure.section_m(0.0).x * HIP_GAP;
        trousers.merge_with(&lap, projection.point(pose.trunk.hips_m()), gap_m);
    }
}

/// Limits the gap in the line at a shoulder, so that a short or foreshortened arm keeps its
/// outline.
pub fn short_of_elbow_m(gap_m: f32, shoulder: Vec2, elbow: Vec2) -> f32 {
    gap_m.min(shoulder.distance(elbow) * MAX_SHOULDER_GAP)
}
