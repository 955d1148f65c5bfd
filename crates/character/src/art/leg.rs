//! Draws both legs, and the seat of the trousers that joins them.
//!
//! A position along a leg is 0 at the hip, 0.5 at the knee and 1 at the ankle. A *depth* is a
//! distance toward the viewer, by which the parts within one [`Layer`] are sorted. A bone's
//! *facing* is the cosine between it and the way to the viewer.
//!
//! A [`Form`] is one flat shape with its ink line, its shadow and its marks (decals).
//!
//! A *girth* is the unit of the body's widths.

use super::canvas::{Canvas, Layer};
use super::foot::{self, ANKLE_GAP};
use super::form::Form;
use super::limb::{DrawnLimb, END_ON, ROUNDNESS};
use super::subject::Subject;
use super::trunk::DrawnTrunk;
use crate::design::fabric;
use crate::design::limb::{Bone, JOINT, Limb};
use crate::design::part::Part;
use crate::design::pen::Pen;
use crate::design::sleeves::{self, Sleeve};
use crate::design::span::Span;
use crate::pose::Side;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::Seed;

/// The stretch of the trunk that is drawn as the seat. The hips are at 0 and the neck at 1.
const SEAT: Span = Span::new(-0.2, 0.2);
/// The radius of the gap in the line between a thigh and the seat, in drawn radii of the hip.
const HIP_GAP: f32 = 0.95;
/// How far a hem stands off the thighs and off the shins, for its shadow, in girths.
const THIGH_SHADOW_GAP: f32 = 0.04;
const SHIN_SHADOW_GAP: f32 = 0.06;

/// A leg takes the depth of the point that is this share of the way down its thigh.
const DEPTH_MEASURED_AT: f32 = 0.3;
/// A thigh with more than this facing has its knee in front of the trunk.
const KNEE_FORWARD_FACING: f32 = 0.35;
/// A thigh that is nearer than this to straight down stays behind any skirt, however short.
const HANGING_THIGH_COSINE: f32 = 0.55;
/// A forward thigh is drawn again over the trunk from this position on.
const KNEE_FROM: f32 = 0.26;
/// The radius of the gap in the line where that copy starts, in leg radii.
const KNEE_GAP: f32 = 2.0;
/// A shin goes behind its thigh when the knee is this far behind the hip, in leg lengths.
const KNEE_BEHIND: f32 = 0.1;
/// A shin also goes behind when it is folded under a forward knee, with less than this facing.
const SHIN_FOLDED_FACING: f32 = -0.5;
/// Steps in depth that only settle the order of a shin and its thigh, and of a foot and its shin.
const SHIN_TIE_BREAK_M: f32 = 1e-3;
const FOOT_TIE_BREAK_M: f32 = 1e-4;

/// Paints each leg from the thigh to the foot, and then the seat.
pub fn draw(subject: &Subject, trunk: &DrawnTrunk, canvas: &mut Canvas) {
    let figure = subject.figure;
    let sleeves = sleeves::on_leg(figure);
    let mut seat = seat(subject, trunk, &sleeves[0], &canvas.pen);
    let hem_shadow = canvas.cast_shadow(&trunk.overhang, figure.girth_m * THIGH_SHADOW_GAP);
    seat.cast_shadows.push(hem_shadow);

    let legs = Side::BOTH.map(|side| Leg::new(subject, side, trunk, &sleeves, canvas.pen));
    for leg in &legs {
        let [thigh, shin] = leg.drawn.forms(&sleeves);
        canvas.is_in_shadow = subject.is_far_side(leg.side);
        leg.paint_thigh(thigh, &mut seat, canvas);
        if leg.is_knee_forward() {
            leg.paint_knee(canvas);
        }
        leg.paint_foot_and_shin(shin, canvas);
    }
    canvas.is_in_shadow = false;

    // The seat covers both thighs from the front or the back, but not the near one from the side.
    let depth_m = legs[0].depth_m.midpoint(legs[1].depth_m) + figure.hip_out_m / 2.0;
    canvas.begin(Part::Pelvis, Layer::Legs, depth_m);
    canvas.paint(&seat);
}

/// The bottom of the trunk, dressed as the top of the legs is.
fn seat(subject: &Subject, trunk: &DrawnTrunk, top_sleeve: &Sleeve, pen: &Pen) -> Form {
    let figure = subject.figure;
    let loft = trunk.loft.padded(top_sleeve.pad_m.from);
    let region = pen.resolution.hull(&loft.ellipses(SEAT.from, SEAT.to));
    let mut seat = Form::new(region, top_sleeve.color, figure.leg_radius_m() * ROUNDNESS);
    if let Some(trousers) = figure.outfit.outermost(GarmentKind::has_legs) {
        seat.marks = fabric::marks(
            trousers,
            &loft.hanging_from(0.0),
            figure.trunk_m,
            Seed(0),
            pen,
        );
    }
    seat
}

struct Leg<'a> {
    subject: &'a Subject<'a>,
    side: Side,
    trunk: &'a DrawnTrunk,
    sleeves: &'a [Sleeve<'a>],
    drawn: DrawnLimb<'a>,
    depth_m: f32,
}

impl<'a> Leg<'a> {
    fn new(
        subject: &'a Subject<'a>,
        side: Side,
        trunk: &'a DrawnTrunk,
        sleeves: &'a [Sleeve<'a>],
        pen: Pen,
    ) -> Leg<'a> {
        let projection = &subject.projection;
        let limb = Limb::leg(subject.figure, subject.pose, subject.look, side);
        let [hip_m, knee_m, _] = limb.joints_m;
        Leg {
            subject,
            side,
            trunk,
            sleeves,
            drawn: DrawnLimb {
                limb,
                projection,
                pen,
            },
            depth_m: projection.depth_m(hip_m.lerp(knee_m, DEPTH_MEASURED_AT)),
        }
    }

    /// Whether the knee comes in front of the trunk, as it does in a seated front view.
    fn is_knee_forward(&self) -> bool {
        let hangs = self.drawn.limb.direction(Bone::Upper).y < -HANGING_THIGH_COSINE;
        let hidden_to = self.trunk.legs_hidden_to;
        let is_under_skirt = hidden_to >= JOINT || (hidden_to > 0.0 && hangs);
        self.drawn.facing(Bone::Upper) > KNEE_FORWARD_FACING && !is_under_skirt
    }

    /// Paints the thigh, and makes it one shape with the seat round the hip.
    fn paint_thigh(&self, forms: Vec<Form>, seat: &mut Form, canvas: &mut Canvas) {
        let DrawnLimb {
            limb, projection, ..
        } = &self.drawn;
        let hip = projection.ball(limb.joints_m[0], limb.top_radius_m);
        let gap_m = hip.bounding_radius() * HIP_GAP;

        canvas.begin(Part::Thigh(self.side), Layer::Legs, self.depth_m);
        for mut form in forms {
            form.cast_shadows.clone_from(&seat.cast_shadows);
            if form.region.contains(hip.centre) {
                form.merge_with(&seat.region, hip.centre, gap_m);
                seat.merge_with(&form.region, hip.centre, gap_m);
            }
            canvas.paint(&form);
        }
    }

    /// Paints the lower part of the thigh again, over the trunk.
    fn paint_knee(&self, canvas: &mut Canvas) {
        let DrawnLimb {
            limb,
            projection,
            pen,
        } = &self.drawn;
        let from = self.trunk.legs_hidden_to.max(KNEE_FROM);
        let mut sleeves = self.sleeves.to_vec();
        sleeves.retain(|sleeve| sleeve.span.to > from);
        for sleeve in &mut sleeves {
            sleeve.span.from = sleeve.span.from.max(from);
        }
        let [forms, _] = self.drawn.forms(&sleeves);
        let ends = [0.0, JOINT].map(|at| projection.ball(limb.point_m(at), limb.radius_m(at)));
        let whole_thigh = pen.resolution.hull(&ends);

        canvas.begin(Part::Knee(self.side), Layer::Lap, self.depth_m);
        for mut form in forms {
            form.shaded_with.push(whole_thigh.clone());
            // Unless the copy starts at a skirt's hem, its edge is inked only against the trunk.
            if self.trunk.legs_hidden_to == 0.0 && form.color == sleeves[0].color {
                form.join(
                    whole_thigh.difference(&self.trunk.region),
                    projection.point(limb.point_m(from)),
                    limb.top_radius_m * KNEE_GAP,
                );
            }
            canvas.paint(&form);
        }
    }

    fn paint_foot_and_shin(&self, shin: Vec<Form>, canvas: &mut Canvas) {
        let figure = self.subject.figure;
        let DrawnLimb {
            limb, projection, ..
        } = &self.drawn;
        let layer = if self.is_knee_forward() {
            Layer::Lap
        } else {
            Layer::Legs
        };
        let shin_depth_m = self.shin_depth_m();
        let foot_depth_m = if self.drawn.facing(Bone::Lower) > END_ON {
            shin_depth_m + FOOT_TIE_BREAK_M
        } else {
            shin_depth_m - FOOT_TIE_BREAK_M
        };

        // The foot can run on from whatever ends the leg, unless that is trouser cloth.
        let at_ankle = self.sleeves.last().filter(|last| last.garment.is_none());
        let ankle = at_ankle.and_then(|last| shin.iter().find(|form| form.color == last.color));
        canvas.begin(Part::Foot(self.side), layer, foot_depth_m);
        let foot = foot::paint(self.subject, self.side, limb.radius_m(1.0), ankle, canvas);

        canvas.begin(Part::Shin(self.side), layer, shin_depth_m);
        for mut form in shin {
            if form.color == foot.color {
                let ankle_m = projection.point(limb.joints_m[2]);
                form.merge_with(&foot.region, ankle_m, figure.foot_m * ANKLE_GAP);
            }
            if self.trunk.legs_hidden_to > 0.0 {
                let gap_m = figure.girth_m * SHIN_SHADOW_GAP;
                form.cast_shadows
                    .push(canvas.cast_shadow(&self.trunk.overhang, gap_m));
            }
            canvas.paint(&form);
        }
    }

    /// Just in front of the thigh, or just behind it.
    fn shin_depth_m(&self) -> f32 {
        let DrawnLimb {
            limb, projection, ..
        } = &self.drawn;
        let [hip_depth_m, knee_depth_m, _] = limb.joints_m.map(|at_m| projection.depth_m(at_m));
        let is_knee_behind = knee_depth_m - hip_depth_m < -self.subject.figure.leg_m * KNEE_BEHIND;
        let is_folded_under =
            self.is_knee_forward() && self.drawn.facing(Bone::Lower) < SHIN_FOLDED_FACING;
        if is_knee_behind || is_folded_under {
            self.depth_m - SHIN_TIE_BREAK_M
        } else {
            self.depth_m + SHIN_TIE_BREAK_M
        }
    }
}
