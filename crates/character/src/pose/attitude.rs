//! The *attitude*: the pose that a body holds when nothing else is asked of it. It is the stance of
//! the character's persona, with the pose of its emotion over that or in its place.

use super::controls::Controls;
use super::input::Input;
use super::key_pose::{LedPose, Weights, snapped};
use super::side::Side;
use super::steps::{FootPlace, one_after_the_other};
use crate::acting::{FILM_FRAME_SEC, Feeling, TakeShares};
use glam::{Quat, Vec3};
use reelwright_spec::doc::HandKey;
use reelwright_spec::doc::rig::{EmotionPose, MoodWalk};
use reelwright_util::math::{lerp, ramp, sin_turns};

/// Hands and feet join a pose from this strength. Half of a hand on a hip would be a hand in the
/// air.
const LIMBS_JOIN_FROM: f32 = 0.5;
/// The share of the way that a hand in the air goes at that strength.
const LEAST_HAND_SHARE: f32 = 0.75;
/// The share of an emotion's pose that is left once the body has relaxed.
const RELAXED_SHARE: f32 = 0.6;
/// The time of one bounce, and how far the trunk rocks for each leg length of it.
const BOUNCE_SEC: f64 = 6.0 * FILM_FRAME_SEC as f64;
const BOUNCE_BOW_DEG_PER_LEG: f32 = 90.0;
/// The shrug and the bow in the crouch of a take.
const TAKE_SHRUG: f32 = 0.9;
const TAKE_BOW_DEG: f32 = 8.0;

/// The attitude that is being left, and the one that is being taken up.
pub struct Attitudes<'a> {
    pub ends: [Attitude<'a>; 2],
    /// The share of the way from the first to the second. It overshoots 1 a little.
    pub share: f32,
    time_share: f32,
}

/// A stance and one feeling.
pub struct Attitude<'a> {
    stance: Option<LedPose<'a>>,
    emotion: &'a EmotionPose,
    feeling: Feeling,
    /// The actor's amount of automatic acting.
    amount: f32,
}

impl<'a> Attitudes<'a> {
    pub fn new(input: &Input<'a>) -> Attitudes<'a> {
        let acting = &input.state.acting;
        let rig = &input.figure.rig.acting;
        let energy = input.figure.persona.energy;
        let stance = (rig.stances.iter()).rfind(|stance| stance.from_energy <= energy);
        let attitude = |feeling: Feeling| Attitude {
            stance: stance.map(|stance| LedPose {
                pose: &stance.pose,
                lead: acting.stance_lead,
            }),
            emotion: &rig.emotions[&feeling.emotion],
            feeling,
            amount: acting.amount,
        };
        Attitudes {
            ends: acting.feelings.map(attitude),
            share: snapped(acting.feeling_t),
            time_share: acting.feeling_t,
        }
    }

    /// Adds the trunk, the hips and the head, scaled by `weight`.
    pub fn add_to(&self, input: &Input, weight: f32, controls: &mut Controls) {
        self.ends[0].add_to(input, weight * (1.0 - self.share), controls);
        self.ends[1].add_to(input, weight * self.share, controls);

        let take = TakeShares::of(&input.state.acting);
        let drop_m = input.figure.rig.acting.take.crouch * input.figure.height_m;
        controls.hips_m.y -= drop_m * take.crouch * controls.standing_weight;
        controls.bend(Vec3::X * TAKE_BOW_DEG * take.crouch * weight);
        controls.shrug += TAKE_SHRUG * take.crouch;
        controls.lids += f32::from(take.crouch > 0.5);
    }

    pub fn feet(&self) -> [FootPlace; 2] {
        let [from, to] = self.ends.each_ref().map(Attitude::feet);
        one_after_the_other(from, to, self.time_share)
    }

    /// A number that each attitude has, blended between the two.
    fn blend(&self, value: impl Fn(&Attitude<'a>) -> f32) -> f32 {
        let [from, to] = self.ends.each_ref().map(value);
        lerp(from, to, self.share.min(1.0))
    }

    /// How far something is true of the two attitudes, from 0 to 1.
    pub fn share_of(&self, is_true: fn(&Attitude<'a>) -> bool) -> f32 {
        self.blend(|end| f32::from(is_true(end)))
    }

    /// What the feelings multiply one part of a walk by.
    pub fn in_walk(&self, part: fn(&MoodWalk) -> f32) -> f32 {
        self.blend(|end| lerp(1.0, part(&end.emotion.walk), end.strength()))
    }
}

impl<'a> Attitude<'a> {
    fn strength(&self) -> f32 {
        self.feeling.intensity * self.amount
    }

    fn relaxed_strength(&self) -> f32 {
        self.strength() * lerp(1.0, RELAXED_SHARE, self.feeling.relaxed)
    }

    fn emotion_pose(&self) -> LedPose<'a> {
        LedPose {
            pose: &self.emotion.pose,
            lead: self.feeling.lead,
        }
    }

    /// Whether the emotion takes the hands and the feet over from the stance.
    pub fn has_emotions_limbs(&self) -> bool {
        self.strength() >= LIMBS_JOIN_FROM && self.emotion_pose().moves_hands()
    }

    /// Whether the hands stay as they are while the actor speaks.
    pub fn keeps_hands(&self) -> bool {
        self.has_emotions_limbs() && self.emotion.keeps_hands
    }

    pub fn needs_both_hands(&self) -> bool {
        self.has_emotions_limbs() && self.emotion.needs_both_hands
    }

    pub fn clenches(&self) -> bool {
        self.has_emotions_limbs() && self.emotion.clenches
    }

    /// The pose that has the limbs, and its strength.
    fn limbs(&self) -> Option<(LedPose<'a>, f32)> {
        if self.has_emotions_limbs() {
            return Some((self.emotion_pose(), self.strength()));
        }
        let stance = self.stance.filter(|_| self.amount >= LIMBS_JOIN_FROM)?;
        Some((stance, self.amount))
    }

    /// A hand's key, and the share of the way to it that the hand goes.
    pub fn hand(&self, side: Side) -> Option<(&'a HandKey, f32)> {
        let (pose, mut strength) = self.limbs()?;
        if self.has_emotions_limbs() {
            strength = self.relaxed_strength();
        }
        let key = pose.hand(side)?;
        let in_air_share = lerp(LEAST_HAND_SHARE, 1.0, ramp(LIMBS_JOIN_FROM, 1.0, strength));
        Some((
            key,
            if key.from.is_in_air() {
                in_air_share
            } else {
                1.0
            },
        ))
    }

    /// The feet do not relax with the rest, since they would slide.
    fn feet(&self) -> [FootPlace; 2] {
        let Some((LedPose { pose, lead }, strength)) = self.limbs() else {
            return Default::default();
        };
        Side::BOTH.map(|side| {
            let key = if side == lead {
                pose.foot
            } else {
                pose.other_foot
            };
            FootPlace::of(&key.unwrap_or_default(), strength)
        })
    }

    fn add_to(&self, input: &Input, weight: f32, controls: &mut Controls) {
        let strength = self.relaxed_strength();
        let emotion = self.emotion_pose();
        emotion.add_to(
            input,
            Weights::all(strength * weight),
            Quat::IDENTITY,
            controls,
        );

        if let Some(stance) = self.stance.filter(|_| !self.has_emotions_limbs()) {
            stance.add_to(
                input,
                Weights::all(self.amount * weight),
                Quat::IDENTITY,
                controls,
            );
        }

        let cycles = (input.state.time_sec / BOUNCE_SEC).fract() as f32;
        let bounce = sin_turns(cycles) * self.emotion.bounce * strength * weight;
        controls.hips_m.y -= bounce * input.figure.leg_m * controls.standing_weight;
        controls.spine_deg.x += bounce * BOUNCE_BOW_DEG_PER_LEG;
    }
}
