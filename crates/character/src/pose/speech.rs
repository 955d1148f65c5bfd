//! What talking does to the body: a speaker's pose for each phrase and its nod on the accent, and a
//! listener's nods and tilts.

use super::controls::Controls;
use super::input::Input;
use super::key_pose::{LedPose, Weights, snapped};
use super::side::Side;
use crate::acting::{Phrase, Tone};
use glam::{Quat, Vec3};
use reelwright_spec::doc::HandKey;
use reelwright_util::math::lerp;

/// What the poses and the accents of speech are multiplied by, at a persona's `energy` of 0 and 1.
const VIGOUR: [f32; 2] = [0.75, 1.2];
/// A hand in the air goes this share of the way to a phrase's pose, at the same energies.
const HAND_SHARE: [f32; 2] = [0.8, 1.0];
/// Below this amount of acting, a speaker's hands stay where they are.
const HANDS_JOIN_FROM: f32 = 0.25;
/// A speaker leans back by this share of the way that it leans in.
const LEAN_BACK_SHARE: f32 = 0.7;
/// The share of a listener's nod or tilt that the trunk adds.
const LISTENING_TRUNK_SHARE: f32 = 0.35;

/// The share of the way from the pose of one phrase to that of the next.
pub fn phrase_share(input: &Input) -> f32 {
    snapped(input.state.acting.phrase_t)
}

fn pose_of<'a>(input: &Input<'a>, phrase: Phrase) -> LedPose<'a> {
    LedPose {
        pose: &input.figure.rig.acting.phrases[phrase.pose],
        lead: phrase.lead,
    }
}

/// A hand's key in a phrase, and the share of the way to it that the hand goes.
pub fn hand<'a>(input: &Input<'a>, phrase: Phrase, side: Side) -> Option<(&'a HandKey, f32)> {
    let amount = input.state.acting.amount;
    let key = pose_of(input, phrase)
        .hand(side)
        .filter(|_| amount >= HANDS_JOIN_FROM)?;
    let in_air_share =
        lerp(HAND_SHARE[0], HAND_SHARE[1], input.figure.persona.energy) * amount.sqrt();
    Some((
        key,
        if key.from.is_in_air() {
            in_air_share
        } else {
            1.0
        },
    ))
}

/// Adds the trunk and the head of a speaker or a listener. `pose_weight` scales a phrase's pose.
pub fn add_to(input: &Input, pose_weight: f32, controls: &mut Controls) {
    let acting = &input.state.acting;
    let vigour = lerp(VIGOUR[0], VIGOUR[1], input.figure.persona.energy) * acting.amount;

    let share = phrase_share(input);
    for (phrase, weight) in acting.phrases.into_iter().zip([1.0 - share, share]) {
        if let Some(phrase) = phrase {
            add_phrase(input, phrase, weight * vigour * pose_weight, controls);
        }
    }

    let stress = &input.motion.stress;
    controls.head_deg += stress.head_deg * acting.accent * vigour;
    controls.spine_deg.x += stress.bow_deg * acting.accent * vigour;
    controls.brows += stress.brows * input.state.speaking_intensity * vigour;

    let reaction = Vec3::new(acting.listening_nod, 0.0, acting.listening_tilt);
    let reaction_deg = reaction * input.figure.rig.acting.listening_deg * acting.amount;
    controls.head_deg += reaction_deg;
    controls.spine_deg += reaction_deg * LISTENING_TRUNK_SHARE * pose_weight;
}

fn add_phrase(input: &Input, phrase: Phrase, weight: f32, controls: &mut Controls) {
    let rig = &input.figure.rig.acting;
    let weights = Weights::all(weight);
    pose_of(input, phrase).add_to(input, weights, Quat::IDENTITY, controls);

    let ending = match phrase.tone {
        Tone::Statement => None,
        Tone::Question => Some(&rig.question),
        Tone::Exclamation => Some(&rig.exclamation),
    };
    if let Some(pose) = ending {
        let lead = phrase.lead;
        LedPose { pose, lead }.add_to(input, weights, Quat::IDENTITY, controls);
    }

    // An exclamation has a lean of its own.
    if phrase.tone != Tone::Exclamation {
        let lean = if phrase.leans_in {
            1.0
        } else {
            -LEAN_BACK_SHARE
        };
        controls.bend(phrase.lead.leftward_deg(rig.phrase_lean_deg) * lean * weight);
    }
}

/// A character with no mouth tips its head back as far as the mouth would open.
pub fn add_nod_for_mouth(input: &Input, controls: &mut Controls) {
    /// For each head that the jaw would drop.
    const NOD_DEG_PER_HEAD: f32 = -80.0;
    if input.figure.nods_speech {
        let mouth = &input.figure.rig.face.mouths[&input.state.viseme];
        controls.head_deg.x += mouth.jaw * NOD_DEG_PER_HEAD;
    }
}
