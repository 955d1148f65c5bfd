//! Fits a rig's head and trunk to one character's features, such as its chin and its shoulders.
//!
//! Lengths on the head are in heads, the height from chin to crown.

use reelwright_spec::doc::Character;
use reelwright_spec::doc::rig::{Physique, RigBody, RigHead};
use reelwright_util::math::{eased_through, lerp, ramp, smoothstep};

/// By default the eyes are lowered by up to this much, as the height in heads falls over this
/// range.
const INFANT_EYE_LINE: f32 = -0.09;
const INFANT_HEADS_TALL: [f32; 2] = [3.5, 2.3];
/// The shares of a change in the eye line that the nose and the mouth follow.
const NOSE_FOLLOWS_EYES: f32 = 0.65;
const MOUTH_FOLLOWS_EYES: f32 = 0.3;
/// The share of a change in the size of the eyes that the distance between them follows.
const SPACING_FOLLOWS_SIZE: f32 = 0.55;
/// A chin reshapes the skull more and more between these heights.
const CHIN_HEIGHTS: [f32; 2] = [-0.22, -0.47];
/// The share of a change in `shoulders` that each place along the trunk takes. The hips narrow as
/// the shoulders widen, and the neck keeps its size.
const SHOULDER_SHARES: [[f32; 2]; 4] = [[0.1, -0.25], [0.75, 0.65], [0.89, 0.65], [1.0, 0.0]];
/// The share of that change that the arms' thickness takes.
const ARM_SHARE: f32 = 0.35;

/// The rig's head, with this character's eyes and chin.
pub fn head(rig: &RigHead, character: &Character) -> RigHead {
    let features = &character.head;
    let mut head = rig.clone();

    let [older, younger] = INFANT_HEADS_TALL;
    let infant_rise = INFANT_EYE_LINE * ramp(older, younger, character.body.heads_tall);
    let rise = features.eye_line.unwrap_or(infant_rise);
    head.eye_line += rise;
    head.nose_line += rise * NOSE_FOLLOWS_EYES;
    head.mouth_line += rise * MOUTH_FOLLOWS_EYES;

    for eye in head.eyes.values_mut() {
        eye.radii *= features.eye_size;
        eye.lash *= features.eye_size;
        eye.apart *= lerp(1.0, features.eye_size, SPACING_FOLLOWS_SIZE);
    }

    let chin = rig.chins[&features.chin];
    for (index, section) in head.sections.iter_mut().enumerate() {
        let share = smoothstep(CHIN_HEIGHTS[0], CHIN_HEIGHTS[1], section.height);
        section.forward += chin.forward * share;
        for half_widths in head.shapes.values_mut() {
            half_widths[index] *= lerp(1.0, chin.width, share);
        }
    }
    head
}

/// The rig's widths for this character's build and shoulders.
pub fn physique(rig: &RigBody, character: &Character) -> Physique {
    let mut physique = rig.builds[&character.body.build].clone();
    let change = character.body.shoulders - 1.0;
    for (section, station) in physique.trunk.iter_mut().zip(&rig.stations) {
        section.x *= 1.0 + change * eased_through(&SHOULDER_SHARES, station.at);
    }
    physique.arm_radius *= 1.0 + change * ARM_SHARE;
    physique
}
