//! Draws an arm or a leg, cut where its clothes begin and end.

use super::Lens;
use super::canvas::{Canvas, Form, Join};
use super::loft::Loft;
use crate::design::chart::Ring;
use crate::design::cloth;
use crate::design::limb::{FILLET, FLESH, JOINT, Limb, Sleeve};
use crate::design::pen::Mark;
use crate::design::shape::{Oval, arc};
use glam::Vec2;
use reelwright_util::Srgba;
use reelwright_util::math::{lerp, ramp};

/// A hem is a slightly domed disc, so that it is drawn as a curve even from level with it.
const HEM_CURVE: f32 = 0.22;

impl Limb {
    /// How squarely a bone points at the viewer, in -1..1.
    pub(super) fn facing(&self, bone: usize, lens: &Lens) -> f32 {
        self.along(bone).dot(lens.toward(self.joints_m[bone + 1]))
    }

    /// The part of a stretch that lies on one bone.
    fn loft(&self, sleeve: &Sleeve, bone: usize, lens: &Lens) -> Option<Loft> {
        let (from, to) = if bone == 0 {
            (sleeve.span[0], sleeve.span[1].min(JOINT))
        } else {
            (sleeve.span[0].max(JOINT), sleeve.span[1])
        };
        let along = self.along(bone);
        let front = self
            .front
            .reject_from_normalized(along)
            .normalize_or(along.any_orthonormal_vector());
        let ring = |at: f32| {
            let radius_m = self.radius_m(at) + lerp(sleeve.pad_m[0], sleeve.pad_m[1], at);
            let to_hem = sleeve
                .span
                .into_iter()
                .filter(|end| *end > 0.0)
                .map(|end| (end - at).abs())
                .fold(1.0, f32::min);
            let swell =
                if at == 0.0 || at == JOINT || ((at - JOINT).abs() < FILLET && to_hem > FILLET) {
                    1.0
                } else {
                    HEM_CURVE
                };
            Ring {
                at,
                centre_m: self.point_m(at),
                side_m: front.cross(along) * radius_m,
                front_m: front * radius_m,
                swell_m: along * radius_m * swell,
            }
        };
        let between = FLESH
            .iter()
            .map(|flesh| flesh.0)
            .filter(|&at| at > from && at < to);
        (to > from).then(|| {
            Loft::new(
                [from]
                    .into_iter()
                    .chain(between)
                    .chain([to])
                    .map(ring)
                    .collect(),
                lens,
            )
        })
    }

    /// The forms on each bone, in the order in which they are painted.
    pub(super) fn forms<'a>(
        &self,
        sleeves: &[Sleeve<'a>],
        lens: &Lens,
        canvas: &Canvas,
    ) -> [Vec<Form>; 2] {
        /// Past this a limb points so far at the viewer that each stretch covers the hem above it.
        const END_ON: f32 = 0.45;
        let mut halves: [Vec<(Sleeve, Form)>; 2] = [0, 1].map(|bone| {
            let form = |sleeve: &Sleeve<'a>| {
                let loft = self.loft(sleeve, bone, lens)?;
                let ovals: Vec<Oval> = loft.rings.iter().map(|ring| ring.oval(lens)).collect();
                let mut form = Form::new(
                    canvas.pen.fine.hull(&ovals),
                    sleeve.color,
                    self.radius_m(0.25 + 0.5 * bone as f32) * 1.25,
                );
                // It is shaded as if it ran the whole limb, or each hem would have a crescent of its own.
                let whole = [0, 1].into_iter().filter_map(|bone| {
                    self.loft(
                        &Sleeve {
                            span: [0.0, 1.2],
                            ..*sleeve
                        },
                        bone,
                        lens,
                    )
                });
                form.kin.extend(whole.map(|whole| {
                    canvas.pen.fine.hull(
                        &whole.ovals(whole.rings[0].at, whole.rings[whole.rings.len() - 1].at),
                    )
                }));
                let length_m = 2.0 * self.joints_m[0].distance(self.joints_m[1]);
                if let Some(worn) = sleeve.worn {
                    form.marks = cloth::weave(
                        worn,
                        &loft,
                        length_m,
                        self.seed.at(bone as u32),
                        &canvas.pen,
                    );
                }
                Some((*sleeve, form))
            };
            sleeves.iter().filter_map(form).collect()
        });
        if let [[.., (_, upper)], [(sleeve, lower), ..]] = halves.each_mut().map(Vec::as_mut_slice)
        {
            let (joint, radius_m) = (
                lens.point(self.point_m(JOINT)),
                self.radius_m(JOINT) + sleeve.pad_m[0].max(sleeve.pad_m[1]),
            );
            let radius_m = lens.ball(self.joints_m[1], radius_m).reach() * 0.78;
            upper.joins.push(Join {
                into: lower.region.clone(),
                centre: joint,
                radius_m,
            });
            lower.joins.push(Join {
                into: upper.region.clone(),
                centre: joint,
                radius_m,
            });
            if sleeve.worn.is_some() {
                let creases = self.creases(radius_m, lens, canvas, sleeve.color);
                upper.marks.extend(creases.clone());
                lower.marks.extend(creases);
            }
        }
        let mut bone = 0..;
        halves.map(|mut half| {
            if self.facing(bone.next().unwrap_or(0), lens) < END_ON {
                half.reverse();
                half.sort_by_key(|(sleeve, _)| sleeve.is_cuff);
            }
            half.into_iter().map(|(_, form)| form).collect()
        })
    }

    /// The fold that cloth makes inside a bent joint.
    fn creases(&self, radius_m: f32, lens: &Lens, canvas: &Canvas, color: Srgba) -> Vec<Mark> {
        let [top, joint, end] = self.joints_m.map(|joint_m| lens.point(joint_m));
        let (up, down) = (
            (top - joint).normalize_or_zero(),
            (end - joint).normalize_or_zero(),
        );
        let (inward, bent) = (
            (up + down).normalize_or(Vec2::X),
            ramp(-0.97, -0.5, up.dot(down)),
        );
        let start = joint + inward * radius_m * 1.05;
        let fold = |lean: f32| {
            let tip = start + (-inward + (up - down) * lean) * radius_m * bent * 0.85;
            Mark::Fold(
                arc(
                    start,
                    start.midpoint(tip) + (up - down) * lean * radius_m * 0.15,
                    tip,
                    6,
                ),
                canvas.pen.width_m,
                canvas.ink(color),
            )
        };
        if bent > 0.2 {
            vec![fold(0.3), fold(-0.15)]
        } else {
            Vec::new()
        }
    }
}
