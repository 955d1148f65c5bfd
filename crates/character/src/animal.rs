//! The measurements and the colours of a character that walks on four legs.
//!
//! Its character space starts on the floor under the middle of its body, so that it turns about
//! that point.

use crate::figure::Figure;
use glam::Vec3;
use reelwright_spec::doc::rig::RigQuadruped;
use reelwright_spec::doc::{Animal, Build, Character};
use reelwright_spec::value::Color;
use reelwright_util::Srgba;

/// The height of an animal that does not give one.
pub const DEFAULT_HEIGHT_M: f32 = 0.65;
/// The height of the wrists and the ankles, and the length of a paw, in radii of a leg.
const ANKLE_RADII: f32 = 0.95;
const PAW_RADII: f32 = 2.6;
/// How far each leg is from the spine, in radii of the chest.
const LEG_OUT: f32 = 0.58;
/// The part of the muzzle that is drawn over a prop, in heads.
const GRIP_RADIUS: f32 = 0.7;
/// How far a head and a tail reach past the joints of the legs, in heads.
const OVERHANG: f32 = 2.0;
/// What each build multiplies the radii of the chest, the waist and the haunches by.
const SLIM_BULK: Vec3 = Vec3::new(0.86, 0.8, 0.88);
const STOCKY_BULK: Vec3 = Vec3::new(1.22, 1.15, 1.08);
const ROUND_BULK: Vec3 = Vec3::new(1.18, 1.55, 1.3);

#[derive(Clone, Debug)]
pub struct Quadruped {
    pub head_m: f32,
    /// The heights of the hip joints and of the shoulder joints.
    pub heights_m: [f32; 2],
    /// How far the shoulders are ahead of the hips.
    pub body_m: f32,
    /// From between the shoulders to the middle of the head.
    pub head_offset_m: Vec3,
    /// Where a prop is carried, in head space.
    pub mouth: Vec3,
    /// Of the chest, the waist and the haunches.
    pub radii_m: [f32; 3],
    pub leg_radius_m: f32,
    /// An animal that is drawn from a file has none.
    pub coat: Option<Coat>,
}

/// How a designed animal looks.
#[derive(Clone, Debug)]
pub struct Coat {
    pub animal: Animal,
    pub fur: Srgba,
    pub pale: Srgba,
    pub dark: Srgba,
    pub nose: Srgba,
    pub collar: Srgba,
}

impl Quadruped {
    pub fn designed(character: &Character, rig: &RigQuadruped) -> Quadruped {
        let animal = &character.animal;
        let height_m = character
            .body
            .height_cm
            .map_or(DEFAULT_HEIGHT_M, |cm| cm / 100.0);
        // The rig is measured in heads of the usual size.
        let leg = rig.leg * animal.legs;
        let head_offset = rig.head_at * (1.0 + animal.head_size) / 2.0;
        let unit_m = height_m / (leg + head_offset.y.max(0.0) + animal.head_size / 2.0);
        let bulk = match character.body.build {
            Build::Slim => SLIM_BULK,
            Build::Average => Vec3::ONE,
            Build::Stocky => STOCKY_BULK,
            Build::Round => ROUND_BULK,
        };
        let color =
            |slot: &str, default: Color| character.palette.get(slot).unwrap_or(&default).0.opaque();
        let tip = rig.muzzles[&animal.muzzle].tip;
        Quadruped {
            head_m: unit_m * animal.head_size,
            heights_m: [unit_m * leg; 2],
            body_m: unit_m * rig.body * animal.length,
            head_offset_m: head_offset * unit_m,
            mouth: tip.centre.with_x(0.0) - Vec3::Y * tip.radii.y,
            radii_m: (Vec3::from(rig.trunk) * bulk * unit_m).into(),
            leg_radius_m: rig.leg_radius * bulk.x * unit_m,
            coat: Some(Coat {
                animal: animal.clone(),
                fur: color("fur", rig.colors.fur),
                pale: color("pale", rig.colors.pale),
                dark: color("dark", rig.colors.dark),
                nose: color("nose", rig.colors.nose),
                collar: color("collar", rig.colors.collar),
            }),
        }
    }

    /// About from its nose to its tail.
    pub fn full_length_m(&self) -> f32 {
        self.body_m + self.head_m * OVERHANG
    }
}

impl Figure {
    /// Gives the figure the measurements that cameras, shadows and steps go by.
    pub(crate) fn stand_on_four_legs(&mut self, body: Quadruped) {
        self.undress();
        let [chest_m, ..] = body.radii_m;
        self.leg_m = body.heights_m[1];
        self.head_m = body.head_m;
        self.height_m = self.leg_m + (body.head_offset_m.y + body.head_m / 2.0).max(chest_m);
        self.girth_m = body.head_m;
        self.trunk_m = chest_m;
        self.neck_m = 0.0;
        self.arm_m = self.leg_m;
        self.hand_m = body.head_m * GRIP_RADIUS;
        self.foot_m = body.leg_radius_m * PAW_RADII;
        self.ankle_m = body.leg_radius_m * ANKLE_RADII;
        self.shoulder_out_m = chest_m * LEG_OUT;
        self.hip_out_m = chest_m * LEG_OUT;
        self.physique
            .trunk
            .fill(Vec3::new(chest_m, chest_m, 0.0) / self.girth_m);
        self.physique.arm_radius = body.leg_radius_m / self.girth_m;
        self.physique.leg_radius = body.leg_radius_m / self.girth_m;
        if let Some(coat) = &body.coat {
            self.skin = coat.fur;
            self.hair = coat.dark;
        }
        self.quadruped = Some(body);
    }
}
