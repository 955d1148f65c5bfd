//! Makes the forms of an arm or a leg: one for each stretch of skin or cloth on each of its bones.
//!
//! A position along a limb runs from 0 at the shoulder or the hip, through 0.5 at the elbow or the
//! knee, to 1 at the wrist or the ankle. Forms are on the card, in metres.
//!
//! The *card* is the upright plane that the character is drawn on. A [`Form`] is one flat shape
//! with its ink line, its shadow and its marks (decals). A [`Loft`] is the surface through a stack
//! of elliptical cross-sections.

use super::form::Form;
use super::loft::Loft;
use super::projection::Projection;
use crate::design::chart::Chart;
use crate::design::curve::quadratic_bezier;
use crate::design::fabric;
use crate::design::limb::{Bone, FILLET, JOINT, Limb, PROFILE};
use crate::design::mark::Mark;
use crate::design::pen::Pen;
use crate::design::ring::Ring;
use crate::design::sleeves::Sleeve;
use crate::design::span::Span;
use glam::Vec2;
use reelwright_util::Srgba;

/// Past this [`DrawnLimb::facing`], a bone is seen so nearly end-on that what is further down the
/// limb covers what is above it.
pub const END_ON: f32 = 0.45;
/// A limb's roundness (which sets the width of its shadow), as a multiple of its radius.
pub const ROUNDNESS: f32 = 1.25;
/// A hem is a disc domed by this share of its radius, so that even from the side it is a curve.
const HEM_DOME: f32 = 0.22;
/// Every stretch is shaded as if it had this span, or each hem would have a shadow of its own.
const SHADED_SPAN: Span = Span::new(0.0, 1.2);
/// The radius of the gap in the line at the joint, as a share of the joint's drawn radius.
const JOINT_GAP: f32 = 0.78;

/// Creases grow from 0 to 1 over this range of the cosine of the angle inside the joint.
const CREASE_GROWTH: Span = Span::new(-0.95, -0.55);
/// Creases are drawn once their growth exceeds this.
const MIN_CREASE: f32 = 0.2;
/// How far inside the bend they start, and their full length, in radii of the gap at the joint.
const CREASE_START: f32 = 1.05;
const CREASE_LENGTH: f32 = 0.85;
/// How far each of the two leans toward the upper bone, and how much it bows the same way.
const CREASE_LEANS: [f32; 2] = [0.3, -0.15];
const CREASE_BOW: f32 = 0.15;
const CREASE_SEGMENTS: usize = 6;
/// Each has a triangle of shade, whose base is this wide in the same radii.
const CREASE_SHADE_WIDTH: f32 = 0.26;
const CREASE_SHADE_OPACITY: f32 = 0.2;

/// A limb as the viewer sees it.
pub struct DrawnLimb<'a> {
    pub limb: Limb,
    pub projection: &'a Projection,
    pub pen: Pen,
}

/// The part of a sleeve that lies on one bone.
struct Piece<'a> {
    sleeve: &'a Sleeve<'a>,
    form: Form,
}

impl DrawnLimb<'_> {
    /// The cosine between a bone and the way to the viewer: 1 when it points straight at them.
    pub fn facing(&self, bone: Bone) -> f32 {
        let end_m = self.limb.joints_m[bone as usize + 1];
        self.limb
            .direction(bone)
            .dot(self.projection.toward_viewer(end_m))
    }

    /// The forms on the upper and on the lower bone, each in the order in which they are painted.
    /// `sleeves` run from the top of the limb down.
    pub fn forms(&self, sleeves: &[Sleeve]) -> [Vec<Form>; 2] {
        let [mut upper, mut lower] = Bone::BOTH.map(|bone| {
            let pieces = sleeves.iter().filter_map(|sleeve| self.piece(sleeve, bone));
            pieces.collect::<Vec<_>>()
        });
        if let (Some(above), Some(below)) = (upper.last_mut(), lower.first_mut()) {
            self.join(&mut above.form, below);
        }
        [
            self.in_painting_order(upper, Bone::Upper),
            self.in_painting_order(lower, Bone::Lower),
        ]
    }

    fn piece<'a>(&self, sleeve: &'a Sleeve<'a>, bone: Bone) -> Option<Piece<'a>> {
        let resolution = self.pen.resolution;
        let loft = self.loft(sleeve, bone)?;
        let middle_of_bone = (bone as usize as f32 + 0.5) * JOINT;
        let roundness_m = self.limb.radius_m(middle_of_bone) * ROUNDNESS;
        let mut form = Form::new(
            resolution.hull(&loft.ring_ellipses()),
            sleeve.color,
            roundness_m,
        );

        let full_length = Sleeve {
            span: SHADED_SPAN,
            ..*sleeve
        };
        for half in Bone::BOTH
            .iter()
            .filter_map(|&bone| self.loft(&full_length, bone))
        {
            let Span { from, to } = half.extent();
            form.shaded_with
                .push(resolution.hull(&half.ellipses(from, to)));
        }

        if let Some(worn) = sleeve.garment {
            let seed = self.limb.seed.at(bone as u32);
            form.marks = fabric::marks(worn, &loft, self.limb.length_m(), seed, &self.pen);
        }
        Some(Piece { sleeve, form })
    }

    /// The surface of the part of a sleeve that lies on one bone, if any does.
    fn loft(&self, sleeve: &Sleeve, bone: Bone) -> Option<Loft> {
        let Span { from, to } = match bone {
            Bone::Upper => Span::new(sleeve.span.from, sleeve.span.to.min(JOINT)),
            Bone::Lower => Span::new(sleeve.span.from.max(JOINT), sleeve.span.to),
        };
        if to <= from {
            return None;
        }

        let along = self.limb.direction(bone);
        let front = self.limb.front.reject_from_normalized(along);
        let front = front.normalize_or(along.any_orthonormal_vector());
        let between = PROFILE
            .iter()
            .map(|&(at, _)| at)
            .filter(|&at| at > from && at < to);

        let mut rings = Vec::new();
        for at in [from].into_iter().chain(between).chain([to]) {
            let radius_m = self.limb.radius_m(at) + sleeve.pad_m.lerp(at);
            rings.push(Ring {
                at,
                centre_m: self.limb.point_m(at),
                side_m: front.cross(along) * radius_m,
                front_m: front * radius_m,
                axial_m: along * radius_m * dome(sleeve.span, at),
            });
        }
        Some(Loft::new(rings, self.projection))
    }

    /// Runs the forms on each side of the joint into one another, with creases if they are cloth.
    fn join(&self, above: &mut Form, below: &mut Piece) {
        let pad_m = below.sleeve.pad_m.from.max(below.sleeve.pad_m.to);
        let joint = self
            .projection
            .ball(self.limb.joints_m[1], self.limb.radius_m(JOINT) + pad_m);
        let gap_m = joint.bounding_radius() * JOINT_GAP;
        let centre_m = self.projection.point(self.limb.point_m(JOINT));
        above.join(below.form.region.clone(), centre_m, gap_m);
        below.form.join(above.region.clone(), centre_m, gap_m);

        if below.sleeve.garment.is_some() {
            let creases = self.creases(gap_m, self.pen.ink(below.sleeve.color));
            above.marks.extend(creases.clone());
            below.form.marks.extend(creases);
        }
    }

    /// The folds that cloth makes inside a bent joint.
    fn creases(&self, radius_m: f32, ink: Srgba) -> Vec<Mark> {
        let [top_m, joint_m, end_m] = self.limb.joints_m.map(|at_m| self.projection.point(at_m));
        let up = (top_m - joint_m).normalize_or_zero();
        let down = (end_m - joint_m).normalize_or_zero();
        let inward = (up + down).normalize_or(Vec2::X);
        let growth = CREASE_GROWTH.ramp(up.dot(down));

        let mut marks = Vec::new();
        if growth > MIN_CREASE {
            let start_m = joint_m + inward * radius_m * CREASE_START;
            for lean in CREASE_LEANS {
                let sideways = (up - down) * lean;
                let tip_m = start_m + (-inward + sideways) * radius_m * growth * CREASE_LENGTH;
                let control_m = start_m.midpoint(tip_m) + sideways * radius_m * CREASE_BOW;
                let line = quadratic_bezier([start_m, control_m, tip_m], CREASE_SEGMENTS);
                let base_m = start_m
                    + (up - down).normalize_or_zero()
                        * radius_m
                        * CREASE_SHADE_WIDTH.copysign(lean);
                let shade = [&line[..], &[base_m]].concat();
                marks.push(Mark::fill(shade, ink.faded(CREASE_SHADE_OPACITY)));
                marks.push(Mark::brush(line, self.pen.width_m, ink));
            }
        }
        marks
    }

    /// From the side, each piece overlaps the next one down, and cuffs overlap everything.
    fn in_painting_order(&self, mut pieces: Vec<Piece>, bone: Bone) -> Vec<Form> {
        if self.facing(bone) < END_ON {
            pieces.reverse();
            pieces.sort_by_key(|piece| piece.sleeve.is_cuff);
        }
        pieces.into_iter().map(|piece| piece.form).collect()
    }
}

/// The axial radius of a sleeve's ring, as a share of its width. Rings are whole balls at the top
/// of the limb and round its joint, but flat near a hem, which a ball would bulge past.
fn dome(sleeve: Span, at: f32) -> f32 {
    let is_clear_of_hem = |end: f32| end <= 0.0 || (end - at).abs() > FILLET;
    let is_in_bend = (at - JOINT).abs() < FILLET && sleeve.ends().into_iter().all(is_clear_of_hem);
    if at == 0.0 || at == JOINT || is_in_bend {
        1.0
    } else {
        HEM_DOME
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_in_the_bend_is_a_ball_unless_a_hem_is_near() {
        assert_eq!(dome(Span::new(0.0, 1.0), 0.45), 1.0);
        assert_eq!(dome(Span::new(0.0, 0.48), 0.45), HEM_DOME);
    }
}
