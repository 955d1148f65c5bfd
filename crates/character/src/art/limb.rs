//! An arm or a leg: one tapering shape that bends through its joint, cut where its clothes begin and end.

use super::canvas::{Canvas, Form, Join, Mark};
use super::loft::{Loft, Ring};
use super::shape::{Oval, arc};
use super::{Lens, cloth};
use crate::outfit::Worn;
use glam::{Vec2, Vec3};

use reelwright_util::math::{lerp, ramp};
use reelwright_util::{Seed, Srgba};

/// Where the elbow or the knee is along a limb.
pub const JOINT: f32 = 0.5;
/// The fullness of the flesh along a limb, before it is tapered.
const FLESH: [(f32, f32); 11] = [
    (0.0, 1.0),
    (0.16, 1.04),
    (0.3, 1.02),
    (0.39, 0.97),
    (0.45, 0.93),
    (JOINT, 0.92),
    (0.55, 0.94),
    (0.61, 1.0),
    (0.7, 1.01),
    (0.85, 0.91),
    (1.0, 0.8),
];
/// The flesh cuts the corner for this far on each side of the joint, so that a bend is a curve.
const FILLET: f32 = 0.13;
/// A hem is a slightly domed disc, so that it is drawn as a curve even from level with it.
const HEM_CURVE: f32 = 0.22;

/// One stretch of a limb in one colour.
#[derive(Clone, Copy)]
pub struct Sleeve<'a> {
    pub span: [f32; 2],
    pub color: Srgba,
    /// How far it stands off the flesh, at the top of the limb and at its end.
    pub pad_m: [f32; 2],
    pub worn: Option<&'a Worn>,
    /// Whether it goes over the next stretch down whichever way the limb points.
    pub is_cuff: bool,
}

impl Sleeve<'_> {
    pub fn plain(span: [f32; 2], color: Srgba, pad_m: f32) -> Sleeve<'static> {
        Sleeve { span, color, pad_m: [pad_m; 2], worn: None, is_cuff: false }
    }
}

/// What shows of stretches that are listed innermost first, from the top of the limb down.
pub fn showing<'a>(layers: &[Sleeve<'a>]) -> Vec<Sleeve<'a>> {
    let mut shown: Vec<Sleeve> = Vec::new();
    for layer in layers.iter().filter(|layer| layer.span[1] > layer.span[0]) {
        let rest = |under: &Sleeve<'a>| {
            [[under.span[0], under.span[1].min(layer.span[0])], [under.span[0].max(layer.span[1]), under.span[1]]]
                .map(|span| Sleeve { span, ..*under })
        };
        shown = shown.iter().flat_map(rest).filter(|part| part.span[1] - part.span[0] > 1e-3).chain([*layer]).collect();
    }
    shown.sort_by(|a, b| a.span[0].total_cmp(&b.span[0]));
    shown
}

pub struct Limb {
    pub joints_m: [Vec3; 3],
    pub radius_m: f32,
    pub taper: f32,
    /// The way its front faces, which patterns are laid out from.
    pub front: Vec3,
    pub lens: Lens,
    pub seed: Seed,
}

impl Limb {
    pub fn point_m(&self, at: f32) -> Vec3 {
        let bone = usize::from(at > JOINT);
        let (inward_m, near) =
            (self.joints_m[0] + self.joints_m[2] - 2.0 * self.joints_m[1], ramp(FILLET, 0.0, (at - JOINT).abs()));
        self.joints_m[bone].lerp(self.joints_m[bone + 1], at / JOINT - bone as f32)
            + inward_m * FILLET / 2.0 * near * near
    }

    pub fn radius_m(&self, at: f32) -> f32 {
        let next = FLESH.partition_point(|flesh| flesh.0 <= at).clamp(1, FLESH.len() - 1);
        let flesh = lerp(FLESH[next - 1].1, FLESH[next].1, ramp(FLESH[next - 1].0, FLESH[next].0, at));
        self.radius_m * flesh * (1.0 - self.taper * at.min(1.0))
    }

    fn along(&self, bone: usize) -> Vec3 {
        (self.joints_m[bone + 1] - self.joints_m[bone]).normalize_or(Vec3::NEG_Y)
    }

    /// How squarely a bone points at the viewer, in -1..1.
    pub fn facing(&self, bone: usize) -> f32 {
        self.along(bone).dot(self.lens.toward(self.joints_m[bone + 1]))
    }

    /// The part of a stretch that lies on one bone.
    fn loft(&self, sleeve: &Sleeve, bone: usize) -> Option<Loft> {
        let (from, to) = if bone == 0 {
            (sleeve.span[0], sleeve.span[1].min(JOINT))
        } else {
            (sleeve.span[0].max(JOINT), sleeve.span[1])
        };
        let along = self.along(bone);
        let front = self.front.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
        let ring = |at: f32| {
            let radius_m = self.radius_m(at) + lerp(sleeve.pad_m[0], sleeve.pad_m[1], at);
            let to_hem =
                sleeve.span.into_iter().filter(|end| *end > 0.0).map(|end| (end - at).abs()).fold(1.0, f32::min);
            let swell = if at == 0.0 || at == JOINT || ((at - JOINT).abs() < FILLET && to_hem > FILLET) {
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
        let between = FLESH.iter().map(|flesh| flesh.0).filter(|&at| at > from && at < to);
        (to > from).then(|| Loft::new([from].into_iter().chain(between).chain([to]).map(ring).collect(), &self.lens))
    }

    /// The forms on each bone, in the order in which they are painted.
    pub fn forms<'a>(&self, sleeves: &[Sleeve<'a>], canvas: &Canvas) -> [Vec<Form>; 2] {
        /// Past this a limb points so far at the viewer that each stretch covers the hem above it.
        const END_ON: f32 = 0.45;
        let mut halves: [Vec<(Sleeve, Form)>; 2] = [0, 1].map(|bone| {
            let form = |sleeve: &Sleeve<'a>| {
                let loft = self.loft(sleeve, bone)?;
                let ovals: Vec<Oval> = loft.rings.iter().map(|ring| ring.oval(&self.lens)).collect();
                let mut form =
                    Form::new(canvas.fine.hull(&ovals), sleeve.color, self.radius_m(0.25 + 0.5 * bone as f32) * 1.25);
                // It is shaded as if it ran the whole limb, or each hem would have a crescent of its own.
                let whole =
                    [0, 1].into_iter().filter_map(|bone| self.loft(&Sleeve { span: [0.0, 1.2], ..*sleeve }, bone));
                form.kin.extend(whole.map(|whole| {
                    canvas.fine.hull(&whole.ovals(whole.rings[0].at, whole.rings[whole.rings.len() - 1].at))
                }));
                let length_m = 2.0 * self.joints_m[0].distance(self.joints_m[1]);
                if let Some(worn) = sleeve.worn {
                    form.marks = cloth::weave(worn, &loft, length_m, self.seed.at(bone as u32), canvas);
                }
                Some((*sleeve, form))
            };
            sleeves.iter().filter_map(form).collect()
        });
        if let [[.., (_, upper)], [(sleeve, lower), ..]] = halves.each_mut().map(Vec::as_mut_slice) {
            let (joint, radius_m) =
                (self.lens.point(self.point_m(JOINT)), self.radius_m(JOINT) + sleeve.pad_m[0].max(sleeve.pad_m[1]));
            let radius_m = self.lens.ball(self.joints_m[1], radius_m).reach() * 0.78;
            upper.joins.push(Join { into: lower.region.clone(), centre: joint, radius_m });
            lower.joins.push(Join { into: upper.region.clone(), centre: joint, radius_m });
            if sleeve.worn.is_some() {
                let creases = self.creases(radius_m, canvas, sleeve.color);
                upper.marks.extend(creases.clone());
                lower.marks.extend(creases);
            }
        }
        let mut bone = 0..;
        halves.map(|mut half| {
            if self.facing(bone.next().unwrap_or(0)) < END_ON {
                half.reverse();
                half.sort_by_key(|(sleeve, _)| sleeve.is_cuff);
            }
            half.into_iter().map(|(_, form)| form).collect()
        })
    }

    /// The fold that cloth makes inside a bent joint.
    fn creases(&self, radius_m: f32, canvas: &Canvas, color: Srgba) -> Vec<Mark> {
        let [top, joint, end] = self.joints_m.map(|joint_m| self.lens.point(joint_m));
        let (up, down) = ((top - joint).normalize_or_zero(), (end - joint).normalize_or_zero());
        let (inward, bent) = ((up + down).normalize_or(Vec2::X), ramp(-0.97, -0.5, up.dot(down)));
        let start = joint + inward * radius_m * 1.05;
        let fold = |lean: f32| {
            let tip = start + (-inward + (up - down) * lean) * radius_m * bent * 0.85;
            Mark::Fold(
                arc(start, start.midpoint(tip) + (up - down) * lean * radius_m * 0.15, tip, 6),
                canvas.pen_m,
                canvas.ink(color),
            )
        };
        if bent > 0.2 { vec![fold(0.3), fold(-0.15)] } else { Vec::new() }
    }
}
