//! An arm or a leg: one tapering shape that bends through its joint, and the clothes along it.

use crate::outfit::Worn;
use crate::pose::Leg;
use crate::{Figure, Pose, Side};
use glam::{Affine3A, Vec3};
use reelwright_spec::doc::GarmentKind;
use reelwright_style::Look;
use reelwright_util::math::{lerp, ramp};
use reelwright_util::{Seed, Srgba};

/// Where the elbow or the knee is along a limb.
pub const JOINT: f32 = 0.5;
/// The fullness of the flesh along a limb, before it is tapered.
pub const FLESH: [(f32, f32); 11] = [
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
pub const FILLET: f32 = 0.13;
/// The length of a cuff and of a rolled one, as shares of the arm.
const CUFF: f32 = 0.065;
const ROLL: f32 = 0.1;
const GLOVE_FROM: f32 = 0.9;
/// Where along the leg a boot starts, and the length of its turn-over and of a trouser's turn-up.
const BOOT_FROM: f32 = 0.76;
const TURN_UP: f32 = 0.05;
/// What a character with nothing on its legs wears.
const UNDERCLOTHES: Srgba = Srgba::rgb(0xece6da);
const PALE_SOLE: Srgba = Srgba::rgb(0xe9dfca);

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
        Sleeve {
            span,
            color,
            pad_m: [pad_m; 2],
            worn: None,
            is_cuff: false,
        }
    }
}

/// What shows of stretches that are listed innermost first, from the top of the limb down.
fn showing<'a>(layers: &[Sleeve<'a>]) -> Vec<Sleeve<'a>> {
    let mut shown: Vec<Sleeve> = Vec::new();
    for layer in layers.iter().filter(|layer| layer.span[1] > layer.span[0]) {
        let rest = |under: &Sleeve<'a>| {
            [
                [under.span[0], under.span[1].min(layer.span[0])],
                [under.span[0].max(layer.span[1]), under.span[1]],
            ]
            .map(|span| Sleeve { span, ..*under })
        };
        shown = shown
            .iter()
            .flat_map(rest)
            .filter(|part| part.span[1] - part.span[0] > 1e-3)
            .chain([*layer])
            .collect();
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
    pub seed: Seed,
}

impl Limb {
    pub fn arm(figure: &Figure, pose: &Pose, look: &Look, side: Side) -> Limb {
        Limb {
            joints_m: pose.arms[side as usize].joints_m,
            radius_m: figure.arm_radius_m(),
            taper: look.limb_taper * 0.8,
            front: pose.trunk.bearing * side.outward(Vec3::new(1.0, 0.3, 0.3)),
            seed: Seed(side as u32).named(&figure.name),
        }
    }

    pub fn leg(figure: &Figure, pose: &Pose, look: &Look, side: Side) -> Limb {
        Limb {
            joints_m: pose.legs[side as usize].joints_m,
            radius_m: figure.leg_radius_m(),
            taper: (look.limb_taper * 1.4).min(0.8),
            front: pose.legs[side as usize].foot * Vec3::new(0.0, 0.4, 1.0),
            seed: Seed(2 + side as u32).named(&figure.name),
        }
    }

    pub fn point_m(&self, at: f32) -> Vec3 {
        let bone = usize::from(at > JOINT);
        let (inward_m, near) = (
            self.joints_m[0] + self.joints_m[2] - 2.0 * self.joints_m[1],
            ramp(FILLET, 0.0, (at - JOINT).abs()),
        );
        self.joints_m[bone].lerp(self.joints_m[bone + 1], at / JOINT - bone as f32)
            + inward_m * FILLET / 2.0 * near * near
    }

    pub fn radius_m(&self, at: f32) -> f32 {
        let next = FLESH
            .partition_point(|flesh| flesh.0 <= at)
            .clamp(1, FLESH.len() - 1);
        let flesh = lerp(
            FLESH[next - 1].1,
            FLESH[next].1,
            ramp(FLESH[next - 1].0, FLESH[next].0, at),
        );
        self.radius_m * flesh * (1.0 - self.taper * at.min(1.0))
    }

    pub fn along(&self, bone: usize) -> Vec3 {
        (self.joints_m[bone + 1] - self.joints_m[bone]).normalize_or(Vec3::NEG_Y)
    }
}

pub fn arm_sleeves(figure: &Figure) -> Vec<Sleeve<'_>> {
    let mut pad_m = 0.0;
    let mut layers = vec![Sleeve::plain([0.0, 1.0], figure.skin, 0.0)];
    for worn in figure.outfit.0.iter().filter(|worn| worn.sleeve > 0.0) {
        let thickness_m = worn.cut.thickness * figure.girth_m;
        pad_m = thickness_m
            .max(pad_m + thickness_m / 4.0)
            .min(figure.arm_radius_m() * 0.4);
        let loose_m = pad_m + figure.arm_radius_m() * 0.14;
        let cloth = Sleeve {
            span: [0.0, worn.sleeve],
            color: worn.color,
            pad_m: [pad_m * 0.6, loose_m],
            worn: Some(worn),
            is_cuff: false,
        };
        let (length, puff_m) = if worn.rolled {
            (ROLL, figure.arm_radius_m() * 0.2)
        } else {
            (CUFF, figure.arm_radius_m() * 0.03)
        };
        let cuff = Sleeve {
            span: [worn.sleeve - length, worn.sleeve],
            color: worn.trim,
            worn: None,
            is_cuff: true,
            ..cloth
        };
        layers.extend([
            cloth,
            Sleeve {
                pad_m: cuff.pad_m.map(|pad_m| pad_m + puff_m),
                ..cuff
            },
        ]);
    }
    if let Some(gloves) = figure.outfit.outermost(|kind| kind == GarmentKind::Gloves) {
        layers.push(Sleeve {
            is_cuff: true,
            ..Sleeve::plain(
                [GLOVE_FROM, 1.0],
                gloves.trim,
                pad_m + figure.arm_radius_m() * 0.26,
            )
        });
    }
    showing(&layers)
}

pub fn leg_sleeves(figure: &Figure) -> Vec<Sleeve<'_>> {
    let radius_m = figure.leg_radius_m();
    let mut layers = vec![
        Sleeve::plain([0.0, 1.0], figure.skin, 0.0),
        Sleeve::plain([0.0, 0.12], UNDERCLOTHES, radius_m * 0.03),
    ];
    for worn in &figure.outfit.0 {
        if worn.kind.has_legs() {
            let pad_m = [worn.cut.thickness * figure.girth_m, radius_m * 0.24];
            let cloth = Sleeve {
                span: [0.0, worn.length],
                color: worn.color,
                pad_m,
                worn: Some(worn),
                is_cuff: false,
            };
            let cuff = Sleeve {
                span: [worn.length - TURN_UP, worn.length],
                color: worn.trim,
                worn: None,
                is_cuff: true,
                ..cloth
            };
            layers.extend([
                cloth,
                Sleeve {
                    pad_m: pad_m.map(|pad_m| pad_m + radius_m * 0.04),
                    ..cuff
                },
            ]);
        } else if worn.kind == GarmentKind::Boots {
            layers.push(Sleeve {
                pad_m: [radius_m * 0.5, radius_m * 0.1],
                ..Sleeve::plain([BOOT_FROM, 1.0], worn.color, 0.0)
            });
            layers.push(Sleeve {
                is_cuff: true,
                ..Sleeve::plain([BOOT_FROM, BOOT_FROM + TURN_UP], worn.trim, radius_m * 0.3)
            });
        }
    }
    showing(&layers)
}

/// Takes foot lengths, from the floor under the ankle, to character space.
pub fn foot_frame(figure: &Figure, leg: &Leg) -> Affine3A {
    let floor_m = leg.joints_m[2] - leg.foot * Vec3::Y * figure.ankle_m;
    Affine3A::from_scale_rotation_translation(Vec3::splat(figure.foot_m), leg.foot, floor_m)
}

pub fn sole_color(shoe: &Worn) -> Srgba {
    if shoe.kind == GarmentKind::Shoes {
        shoe.color.mix(PALE_SOLE, 0.75)
    } else {
        shoe.trim
    }
}
