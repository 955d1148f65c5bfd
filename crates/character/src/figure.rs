//! A character resolved against the rig: its measurements in metres, its colours and its clothes.

use crate::outfit::Outfit;
use crate::rig::{BODY, Physique};
use glam::Vec3;
use reelwright_spec::doc::{Character, GarmentKind, Head, Persona, RigTemplate};
use reelwright_util::Srgba;
use reelwright_util::math::{lerp, ramp};

/// The heights, in heads, between which the legs grow from a toddler's share to a lanky adult's.
const LEG_GROWTH_HEADS: [f32; 2] = [2.5, 6.0];
/// The ankle's height, in foot lengths.
const ANKLE: f32 = 0.3;

/// A character, ready to pose and draw.
#[derive(Clone, Debug)]
pub struct Figure {
    pub name: String,
    pub(crate) template: RigTemplate,
    pub height_m: f32,
    /// From chin to crown.
    pub head_m: f32,
    /// The unit of widths.
    pub girth_m: f32,
    /// The height of the hips over straight legs.
    pub leg_m: f32,
    /// From the hips to the base of the neck.
    pub trunk_m: f32,
    /// From the base of the neck to the chin.
    pub neck_m: f32,
    /// From shoulder to wrist.
    pub arm_m: f32,
    pub hand_m: f32,
    pub foot_m: f32,
    pub ankle_m: f32,
    pub hunch: f32,
    pub persona: Persona,
    pub(crate) physique: &'static Physique,
    pub(crate) head: Head,
    pub(crate) outfit: Outfit,
    pub(crate) skin: Srgba,
    pub(crate) hair: Srgba,
    pub(crate) iris: Srgba,
}

impl Figure {
    pub fn new(character: &Character) -> Figure {
        let physique = &BODY.builds[&character.body.build];
        let height_m = character.body.height_cm / 100.0;
        let head_m = height_m / character.body.heads_tall;
        let below_chin_m = height_m - head_m;
        let girth_m = (below_chin_m * head_m).sqrt();
        let grown = ramp(
            LEG_GROWTH_HEADS[0],
            LEG_GROWTH_HEADS[1],
            character.body.heads_tall,
        );
        let leg_m = below_chin_m * lerp(BODY.leg_share[0], BODY.leg_share[1], grown);
        let neck_m = physique.neck_length * girth_m * lerp(0.5, 1.3, grown);
        let color = |slot: &str, default: Srgba| {
            character
                .palette
                .get(slot)
                .map_or(default, |color| color.0.opaque())
        };
        Figure {
            name: character.name.clone().unwrap_or(character.id.clone()),
            template: character.rig.template,
            height_m,
            head_m,
            girth_m,
            leg_m,
            trunk_m: below_chin_m - leg_m - neck_m,
            neck_m,
            arm_m: below_chin_m * BODY.arm_share,
            hand_m: girth_m * BODY.hand,
            foot_m: girth_m * BODY.foot,
            ankle_m: girth_m * BODY.foot * ANKLE,
            hunch: character.body.hunch,
            persona: character.persona.clone(),
            physique,
            head: character.head.clone(),
            outfit: Outfit::new(&character.costume),
            skin: color("skin", BODY.skin.0),
            hair: color("hair", BODY.hair.0),
            iris: color("iris", BODY.iris.0),
        }
    }

    /// The length of the thigh, and of the shin.
    pub fn leg_bone_m(&self) -> f32 {
        (self.leg_m - self.ankle_m) / 2.0
    }

    /// The trunk's half width, half depth and forward offset at a place along it.
    pub(crate) fn section_m(&self, at: f32) -> Vec3 {
        let next = BODY
            .sections
            .partition_point(|section| section.0 <= at)
            .clamp(1, BODY.sections.len() - 1);
        let share = ramp(BODY.sections[next - 1].0, BODY.sections[next].0, at);
        self.physique.trunk[next - 1].lerp(self.physique.trunk[next], share) * self.girth_m
    }

    /// The unit that garments are cut across in: a girth, but growing toward the collar to fit a thick neck.
    pub(crate) fn cut_unit_m(&self, at: f32) -> f32 {
        const CUT_FOR_NECK: f32 = 0.074;
        self.girth_m
            * lerp(
                1.0,
                self.physique.neck_radius / CUT_FOR_NECK,
                ramp(0.7, 1.0, at),
            )
    }

    pub(crate) fn hand_color(&self) -> Srgba {
        self.outfit
            .outermost(|kind| kind == GarmentKind::Gloves)
            .map_or(self.skin, |gloves| gloves.color)
    }

    pub(crate) fn arm_radius_m(&self) -> f32 {
        self.physique.arm_radius * self.girth_m
    }

    pub(crate) fn leg_radius_m(&self) -> f32 {
        self.physique.leg_radius * self.girth_m
    }

    /// How far each shoulder joint is from the spine.
    pub(crate) fn shoulder_out_m(&self) -> f32 {
        self.section_m(BODY.shoulders_at).x - self.arm_radius_m() * 0.3
    }

    /// How far each hip joint is from the spine. The thigh's outer edge carries on the line of the hip.
    pub(crate) fn hip_out_m(&self) -> f32 {
        self.section_m(0.0).x - self.leg_radius_m()
    }
}
