//! The arms and legs of a 3D figure. Each is one tube that bends through its joint, cut into a
//! piece for each *sleeve*: a stretch of one colour, whether cloth, a cuff or bare skin.
//!
//! A position along a limb runs from 0 at the shoulder or the hip, through 0.5 at the joint, to 1
//! at the wrist or the ankle. A *place* is an azimuth round the limb, in degrees, and a position.
//!
//! A [`Piece`] is one single-coloured surface of the figure. A [`Mark`] is a decal: a flat shape or
//! line that is painted on a surface.

use super::context::BuildContext;
use super::skirt::hidden_leg_share;
use crate::design::chart::{Chart, FULL_TURN_DEG};
use crate::design::curve::{quadratic_bezier, steps};
use crate::design::fabric;
use crate::design::limb::{Bone, JOINT, Limb};
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::sleeves::{self, Sleeve};
use crate::design::span::Span;
use crate::model::geometry::{Ball, Caps, Surface, UnrolledChart, between, capped, swept};
use crate::model::piece::Piece;
use crate::pose::Side;
use glam::Vec2;
use reelwright_util::{Srgba, libm};

/// How much further round a limb the main light reaches, as a cosine.
const LIGHT_WRAP: f32 = 0.12;

/// The fewest and the most rows of facets along a limb.
const MIN_ROWS: f32 = 16.0;
const MAX_ROWS: f32 = 44.0;
/// Rings crowd toward the joint, where the bend is. Their distance from it is scaled by this, from
/// the joint out to the limb's ends.
const RING_SPREAD: Span = Span::new(0.55, 1.0);

/// A sleeve runs on this far into its neighbours, so that no gap opens between them.
const OVERLAP: f32 = 0.02;

/// The heights of the domes that close a limb's top and its far end, and a cuff, in radii.
const TOP_CAP: f32 = 1.0;
const END_CAP: f32 = 0.8;
const CUFF_CAPS: Caps = Caps::both(0.12);

/// A leg under a closed skirt is built from this far above the hem, and is in the skirt's shadow to
/// this far below it.
const BUILT_ABOVE_HEM: f32 = 0.08;
const SHADED_BELOW_HEM: f32 = 0.09;
/// Scales the distance from that shadow's edge, so that it varies about as fast as a cosine does.
const HEM_SHADOW_FALLOFF: f32 = 12.0;

/// A joint goes from straight to fully bent as the cosine between its bones falls over this range.
const BEND_COSINE: Span = Span::new(0.9, 0.2);
/// Cloth creases once the joint is more bent than this.
const MIN_CREASED_BEND: f32 = 0.35;
/// A crease at a full bend, as a quadratic Bézier curve of places, measured from inside the joint.
const CREASE: [Vec2; 3] = [
    Vec2::new(10.0, 0.0),
    Vec2::new(60.0, 0.005),
    Vec2::new(95.0, 0.04),
];
const CREASE_SEGMENTS: usize = 6;
/// The scale of each copy of [`CREASE`]. Two run round each side, and fan out down and up the limb.
const CREASE_SCALES: [Vec2; 4] = [
    Vec2::new(1.0, 1.0),
    Vec2::new(1.0, -0.5),
    Vec2::new(-1.0, 1.0),
    Vec2::new(-1.0, -0.5),
];

/// A ball for each ring of a limb's tube.
pub fn centre_line(context: &BuildContext, limb: &Limb) -> Vec<Ball> {
    let bone_m = limb.joints_m[0].distance(limb.joints_m[1]);
    let facet_width_m = context.resolution().chord_m(limb.top_radius_m);
    let rows = (bone_m / facet_width_m).clamp(MIN_ROWS, MAX_ROWS) as usize;

    let mut balls = Vec::with_capacity(rows + 1);
    for share in steps(rows) {
        let from_joint = (2.0 * share - 1.0).abs();
        let at = JOINT + (share - JOINT) * RING_SPREAD.lerp(from_joint);
        balls.push(Ball {
            at,
            centre_m: limb.point_m(at),
            radius_m: limb.radius_m(at),
        });
    }
    balls
}

/// The pieces of an arm whose tube follows `centre_line`.
pub fn arm_pieces(
    context: &BuildContext,
    arm: &Limb,
    centre_line: &[Ball],
    side: Side,
) -> Vec<Piece> {
    let tube = Tube::new(context, arm, centre_line, 0.0);
    tube.pieces(
        &sleeves::on_arm(context.figure),
        Part::UpperArm(side),
        Part::Forearm(side),
    )
}

/// The pieces of as much of a leg as can be seen below a skirt.
pub fn leg_pieces(context: &BuildContext, leg: &Limb, side: Side) -> Vec<Piece> {
    let hem = hidden_leg_share(context.figure);
    let tube = Tube::new(
        context,
        leg,
        &centre_line(context, leg),
        hem - BUILT_ABOVE_HEM,
    );
    let pieces = tube.pieces(
        &sleeves::on_leg(context.figure),
        Part::Thigh(side),
        Part::Shin(side),
    );
    if hem <= 0.0 {
        return pieces;
    }

    let in_skirt_shadow = |mut piece: Piece| {
        piece.surface = piece.surface.with_light_limit(|point| {
            HEM_SHADOW_FALLOFF * (point.place.y - hem - SHADED_BELOW_HEM)
        });
        piece
    };
    pieces.into_iter().map(in_skirt_shadow).collect()
}

/// A bare limb, which its sleeves are fitted to.
struct Tube<'a> {
    context: &'a BuildContext<'a>,
    limb: &'a Limb,
    bare: UnrolledChart,
    /// The limb is hidden above this position.
    shown_from: f32,
}

impl<'a> Tube<'a> {
    fn new(
        context: &'a BuildContext<'a>,
        limb: &'a Limb,
        centre_line: &[Ball],
        shown_from: f32,
    ) -> Tube<'a> {
        let rings = swept(centre_line, limb.front);
        Tube {
            context,
            limb,
            bare: UnrolledChart::new(rings, limb.length_m(), context.resolution()),
            shown_from,
        }
    }

    /// A sleeve belongs to the part, `upper` or `lower`, in which it starts.
    fn pieces(&self, sleeves: &[Sleeve], upper: Part, lower: Part) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for sleeve in sleeves {
            if sleeve.span.to > self.shown_from + OVERLAP {
                let part = if sleeve.span.from >= JOINT {
                    lower
                } else {
                    upper
                };
                let chart = self.sleeve_chart(sleeve);
                pieces.push(Piece {
                    marks: self.sleeve_marks(sleeve, &chart),
                    light_wrap: LIGHT_WRAP,
                    ..Piece::new(part, Surface::tube(&chart), sleeve.color)
                });
            }
        }
        pieces
    }

    fn sleeve_chart(&self, sleeve: &Sleeve) -> UnrolledChart {
        let Span { from, to } = sleeve.span;
        let overlap = if sleeve.is_cuff { 0.0 } else { OVERLAP };
        let start = (from - overlap).max(self.shown_from).max(0.0);
        let mut rings = between(&self.bare.rings, start, (to + overlap).min(1.0));
        for ring in &mut rings {
            *ring = ring.padded(sleeve.pad_m.lerp(ring.at));
        }

        let caps = if sleeve.is_cuff {
            CUFF_CAPS
        } else {
            Caps {
                start: (from == 0.0 && self.shown_from <= 0.0).then_some(TOP_CAP),
                end: (to >= 1.0).then_some(END_CAP),
            }
        };
        let rings = capped(rings, caps, self.limb.length_m(), self.context.resolution());
        self.bare.with_rings(rings)
    }

    /// The cloth's pattern and creases, and the line round each edge of a cuff.
    fn sleeve_marks(&self, sleeve: &Sleeve, chart: &UnrolledChart) -> Vec<Mark> {
        let pen = &self.context.pen;
        let mut marks = Vec::new();
        if let Some(worn) = sleeve.garment {
            marks.extend(fabric::marks(
                worn,
                chart,
                self.limb.length_m(),
                self.limb.seed,
                pen,
            ));
            marks.extend(self.creases(chart, pen.ink(worn.color)));
        }

        if sleeve.is_cuff && pen.contour_px > 0.0 {
            for at in sleeve.span.ends() {
                let edge = FULL_TURN_DEG
                    .ends()
                    .map(|azimuth_deg| Vec2::new(azimuth_deg, at));
                for line in chart.polyline(&edge, 0.0) {
                    marks.push(Mark::line(line, pen.width_m, pen.ink(sleeve.color)));
                }
            }
        }
        marks
    }

    /// The folds that cloth makes inside a bent joint. They lengthen as it bends further.
    fn creases(&self, chart: &UnrolledChart, ink: Srgba) -> Vec<Mark> {
        let upper = self.limb.direction(Bone::Upper);
        let lower = self.limb.direction(Bone::Lower);
        let bend = BEND_COSINE.ramp(upper.dot(lower));
        if bend <= MIN_CREASED_BEND {
            return Vec::new();
        }

        let ring = chart.ring_at(JOINT);
        let inward = lower - upper;
        let inward_rad = libm::atan2f(inward.dot(ring.side_m), inward.dot(ring.front_m));
        let inside = Vec2::new(inward_rad.to_degrees(), JOINT);

        let mut marks = Vec::new();
        for scale in CREASE_SCALES {
            let curve = CREASE.map(|offset| inside + offset * scale * Vec2::new(bend, 1.0));
            for line in chart.polyline(&quadratic_bezier(curve, CREASE_SEGMENTS), 0.0) {
                marks.push(Mark::brush(line, self.context.pen.width_m, ink));
            }
        }
        marks
    }
}
