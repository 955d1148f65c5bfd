//! A *figure* is a character resolved against its rig: its measurements in metres, its colours and
//! its clothes. It does not change from frame to frame.
//!
//! The rig gives widths in *girths*. A girth is the geometric mean of the head's height and the
//! rest of the height, so that one width suits both a big-headed child and a lanky adult. A *place
//! along the trunk* is 0 at the hips and 1 at the base of the neck.

use crate::animal::Quadruped;
use crate::appearance::{Appearance, Loaded};
use crate::fitting;
use crate::outfit::Outfit;
use crate::puppet::Puppet;
use crate::skinned::Skinned;
use crate::worn_picture::WornPicture;
use glam::Vec3;
use reelwright_spec::doc::rig::DrawnAs;
use reelwright_spec::doc::rig::{Physique, Rig, RigHead};
use reelwright_spec::doc::{Character, GarmentKind, Head, Persona};
use reelwright_spec::doc::{Garment, Hair};
use reelwright_spec::value::Color;
use reelwright_util::Digest;
use reelwright_util::Srgba;
use reelwright_util::math::{lerp, ramp};
use std::sync::Arc;

/// The height, in heads, at and below which a character has the proportions of a toddler.
const TODDLER_HEADS_TALL: f32 = 2.5;
/// The height, in heads, at and above which it has those of a lanky adult.
const ADULT_HEADS_TALL: f32 = 6.0;
/// What the rig's neck length is multiplied by for a toddler, and for a lanky adult.
const TODDLER_NECK_SCALE: f32 = 0.5;
const ADULT_NECK_SCALE: f32 = 1.3;
/// The height of the ankle joint, in foot lengths.
const ANKLE_HEIGHT_FOOT_LENGTHS: f32 = 0.3;
/// How far the shoulder joint lies inside the trunk's side, in arm radii.
const SHOULDER_INSET_RADII: f32 = 0.3;
/// The neck radius, in girths, that the rig's necklines and collars are drawn to fit.
const PATTERN_NECK_RADIUS: f32 = 0.074;
/// The place along the trunk above which garments widen to fit the neck.
const COLLAR_FIT_FROM: f32 = 0.7;

/// The height of a character that does not give one.
pub(crate) const DEFAULT_HEIGHT_M: f32 = 1.7;

/// A character, ready to pose and draw.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The label on its model sheet.
    pub name: String,
    pub rig: Arc<Rig>,
    /// From the floor to the top of the skull, standing straight.
    pub height_m: f32,
    /// From chin to crown.
    pub head_m: f32,
    /// The unit of the rig's widths.
    pub girth_m: f32,
    /// The height of the hips over straight legs.
    pub leg_m: f32,
    /// From the hips to the base of the neck.
    pub trunk_m: f32,
    /// From the base of the neck to the chin.
    pub neck_m: f32,
    /// From shoulder to wrist.
    pub arm_m: f32,
    /// The length of a hand.
    pub hand_m: f32,
    /// The length of a foot.
    pub foot_m: f32,
    /// The height of the ankle joint above the sole.
    pub ankle_m: f32,
    /// How far the back is bowed, from 0 to 1.
    pub hunch: f32,
    pub persona: Persona,
    /// The rig's widths for this character's build.
    pub(crate) physique: Physique,
    pub(crate) head: Head,
    /// The rig's head, fitted to this character's features.
    pub(crate) skull: RigHead,
    pub(crate) outfit: Outfit,
    pub(crate) skin: Srgba,
    pub(crate) hair: Srgba,
    pub(crate) iris: Srgba,
    /// The place of the shoulder joints along the trunk.
    pub(crate) shoulders_at: f32,
    /// How far each shoulder joint, and each hip joint, is from the spine.
    pub(crate) shoulder_out_m: f32,
    pub(crate) hip_out_m: f32,
    pub(crate) pictures: Vec<WornPicture>,
    pub(crate) appearance: Appearance,
    /// Its body, if it walks on four legs.
    pub(crate) quadruped: Option<Quadruped>,
    /// Whether it has no mouth to move, and nods its speech instead.
    pub(crate) nods_speech: bool,
}

impl Figure {
    /// Measures `character` on `rig`, which must have passed [`reelwright_spec::check::rig`].
    pub fn new(character: &Character, rig: Arc<Rig>) -> Figure {
        let body = &rig.body;
        let physique = fitting::physique(body, character);
        let heads_tall = character.body.heads_tall;

        let height_m = character
            .body
            .height_cm
            .map_or(DEFAULT_HEIGHT_M, |cm| cm / 100.0);
        let head_m = height_m / heads_tall;
        let below_chin_m = height_m - head_m;
        let girth_m = (below_chin_m * head_m).sqrt();

        // The legs and the neck grow faster than the rest, and the trunk takes what they leave.
        let maturity = ramp(TODDLER_HEADS_TALL, ADULT_HEADS_TALL, heads_tall);
        let leg_m = below_chin_m * lerp(body.leg_share[0], body.leg_share[1], maturity);
        let neck_scale = lerp(TODDLER_NECK_SCALE, ADULT_NECK_SCALE, maturity);
        let neck_m = physique.neck_length * girth_m * neck_scale;

        let color = |slot: &str, default: Color| {
            let chosen = character.palette.get(slot).unwrap_or(&default);
            chosen.0.opaque()
        };
        let mut figure = Figure {
            name: character.name.as_ref().unwrap_or(&character.id).clone(),
            height_m,
            head_m,
            girth_m,
            leg_m,
            trunk_m: below_chin_m - leg_m - neck_m,
            neck_m,
            arm_m: below_chin_m * body.arm_share,
            hand_m: girth_m * body.hand,
            foot_m: girth_m * body.foot,
            ankle_m: girth_m * body.foot * ANKLE_HEIGHT_FOOT_LENGTHS,
            hunch: character.body.hunch,
            persona: character.persona.clone(),
            physique,
            head: character.head.clone(),
            skull: fitting::head(&rig.head, character),
            outfit: Outfit::new(&character.costume, &rig.wardrobe),
            skin: color("skin", body.skin),
            hair: color("hair", body.hair),
            iris: color("iris", body.iris),
            shoulders_at: body.shoulders_at,
            shoulder_out_m: 0.0,
            hip_out_m: 0.0,
            pictures: Vec::new(),
            appearance: Appearance::Designed,
            quadruped: None,
            nods_speech: false,
            rig: rig.clone(),
        };
        let chest_m = figure.section_m(figure.shoulders_at).x;
        figure.shoulder_out_m = chest_m - figure.arm_radius_m() * SHOULDER_INSET_RADII;
        // The outside of the thigh is flush with the hip.
        figure.hip_out_m = figure.section_m(0.0).x - figure.leg_radius_m();
        if let Some(design) = &rig.quadruped {
            figure.stand_on_four_legs(Quadruped::designed(character, design));
        }
        figure
    }

    /// The same character, measured from a layered drawing and drawn with it. `digest` covers all
    /// that the puppet was made from.
    pub fn with_puppet(mut self, puppet: Puppet, digest: Digest) -> Figure {
        self.undress();
        self.quadruped = None;
        self.fit_to(&puppet.measures);
        self.nods_speech = !puppet.has_mouth();
        self.appearance = Appearance::Puppet(Loaded::new(puppet, digest));
        self
    }

    /// The same for a rigged model. If that has four legs, the figure's rig must too.
    pub fn with_model(mut self, model: Skinned, digest: Digest) -> Figure {
        self.undress();
        model.fit(&mut self);
        self.nods_speech = !model.has_mouth();
        self.appearance = Appearance::Skinned(Loaded::new(model, digest));
        self
    }

    /// The same character in a costume, with the pictures that go with it.
    pub fn wearing(&self, costume: &[Garment], pictures: Vec<WornPicture>) -> Figure {
        let mut figure = self.clone();
        if self.wears_costume() {
            figure.outfit = Outfit::new(costume, &self.rig.wardrobe);
            figure.pictures = pictures;
        }
        figure
    }

    /// Whether it is a person who is built from the rig, and so has the rig's hair and clothes.
    pub fn wears_costume(&self) -> bool {
        matches!(self.appearance, Appearance::Designed) && self.quadruped.is_none()
    }

    pub fn wears_pictures(&self) -> bool {
        !self.pictures.is_empty()
    }

    pub(crate) fn undress(&mut self) {
        self.outfit.garments.clear();
        self.head.hair = Hair::Bald;
    }

    /// Whether it is drawn as a solid, and not on a card.
    pub fn is_solid(&self) -> bool {
        match self.appearance {
            Appearance::Designed => {
                self.rig.drawn_as == DrawnAs::Figure && self.quadruped.is_none()
            }
            Appearance::Puppet(_) => false,
            Appearance::Skinned(_) => true,
        }
    }

    /// How many times too short its legs are to be an ordinary share of its height.
    pub fn leg_shortness(&self) -> f32 {
        const ORDINARY_LEG_SHARE: f32 = 0.4;
        ORDINARY_LEG_SHARE * self.height_m / self.leg_m
    }

    /// What steps in leg lengths are multiplied by. Short legs must step further to be seen to, and
    /// long ones would sprawl.
    pub fn step_scale(&self) -> f32 {
        const LIMITS: [f32; 2] = [0.62, 1.25];
        let shortness = self.leg_shortness();
        (shortness * shortness).clamp(LIMITS[0], LIMITS[1])
    }

    /// Half the width of the body, with the arms.
    pub fn half_width_m(&self) -> f32 {
        (self.shoulder_out_m + self.arm_radius_m()).max(self.hip_out_m + self.leg_radius_m())
    }

    /// How far from this figure's shoulders to a partner's their hands meet, from 0 to 1. The one
    /// with the longer arms does most of the reaching, as an adult does for a child.
    pub fn meeting_share(&self, partner: &Figure) -> f32 {
        let [own_m2, partners_m2] = [self, partner].map(|figure| figure.arm_m * figure.arm_m);
        own_m2 / (own_m2 + partners_m2)
    }

    pub fn has_hands(&self) -> bool {
        self.quadruped.is_none()
    }

    /// The length of the thigh, which is also that of the shin.
    pub fn leg_bone_m(&self) -> f32 {
        (self.leg_m - self.ankle_m) / 2.0
    }

    /// Whether it has hair or a hem that swings as it moves.
    pub fn has_loose_parts(&self) -> bool {
        let hair = &self.rig.hair[&self.head.hair];
        let mut locks = hair.tufts.iter().chain(&hair.tails);
        hair.hangs
            || locks.any(|lock| lock.sway > 0.0)
            || self.outfit.outermost(GarmentKind::has_skirt).is_some()
    }

    /// The trunk's cross-section at a place along it: its half width (x), its half depth (y), and
    /// how far its middle is ahead of the spine (z).
    pub(crate) fn section_m(&self, at: f32) -> Vec3 {
        let stations = &self.rig.body.stations;
        let above = stations
            .partition_point(|station| station.at <= at)
            .clamp(1, stations.len() - 1);

        let share = ramp(stations[above - 1].at, stations[above].at, at);
        self.physique.trunk[above - 1].lerp(self.physique.trunk[above], share) * self.girth_m
    }

    /// The unit of widths on a garment, at a place along the trunk. It is a girth, but changes
    /// toward the collar so that one neckline fits both thick and thin necks.
    pub(crate) fn cut_unit_m(&self, at: f32) -> f32 {
        let scale_at_collar = self.physique.neck_radius / PATTERN_NECK_RADIUS;
        self.girth_m * lerp(1.0, scale_at_collar, ramp(COLLAR_FIT_FROM, 1.0, at))
    }

    /// The colour of its gloves, or else of its skin.
    pub(crate) fn hand_color(&self) -> Srgba {
        self.outfit
            .outermost(|kind| kind == GarmentKind::Gloves)
            .map_or(self.skin, |gloves| gloves.color)
    }

    /// The radius of an arm at the shoulder.
    pub(crate) fn arm_radius_m(&self) -> f32 {
        self.physique.arm_radius * self.girth_m
    }

    /// The radius of a leg at the hip.
    pub(crate) fn leg_radius_m(&self) -> f32 {
        self.physique.leg_radius * self.girth_m
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn five_heads_tall() -> Figure {
        let character = json!({"id": "tall", "body": {"heightCm": 200, "headsTall": 5}});
        let rig = Rig::library(Rig::DEFAULT_ID).unwrap();
        Figure::new(&serde_json::from_value(character).unwrap(), Arc::new(rig))
    }

    #[test]
    fn the_parts_add_up_to_the_height() {
        let figure = five_heads_tall();

        let total_m = figure.leg_m + figure.trunk_m + figure.neck_m + figure.head_m;
        assert!((total_m - 2.0).abs() < 1e-6);
        assert!((figure.head_m - 0.4).abs() < 1e-6);
        // The geometric mean of 0.4 and 1.6.
        assert!((figure.girth_m - 0.8).abs() < 1e-6);
    }

    #[test]
    fn cross_sections_are_interpolated_between_stations() {
        let figure = five_heads_tall();
        let stations = &figure.rig.body.stations;
        let rows = &figure.physique.trunk;

        let halfway_m = figure.section_m(stations[3].at.midpoint(stations[4].at));
        assert!(halfway_m.abs_diff_eq(rows[3].midpoint(rows[4]) * figure.girth_m, 1e-6));
        assert_eq!(figure.section_m(-9.0), rows[0] * figure.girth_m);
    }
}
