//! Adds a key pose to the body's controls. Gestures, stances, emotions and phrases all pose the
//! trunk this way.
//!
//! A key pose is written for a *leading* side, and is mirrored as needed.

use super::controls::Controls;
use super::input::Input;
use super::side::Side;
use glam::{Quat, Vec3};
use reelwright_spec::doc::{HandKey, KeyPose};
use reelwright_util::math::eased_through;

/// How far the hips shift against each degree of the trunk's bend, as a share of their height.
const HIP_SHIFT_PER_DEG: f32 = 0.003;
/// The shares of the trunk's bow, turn and lean that the pelvis adds.
const PELVIS_SHARES: Vec3 = Vec3::new(0.15, 0.25, -0.3);
/// The keys of a move from one held pose to the next, as `[share of the time, share of the way]`.
const SNAP: [[f32; 2]; 3] = [[0.0, 0.0], [0.62, 1.07], [1.0, 1.0]];

/// How much of a key pose each part of the body takes.
#[derive(Clone, Copy)]
pub struct Weights {
    pub hips: f32,
    /// For the spine, the head, the shoulders and the brows.
    pub trunk: f32,
    /// For the eyelids and the expression.
    pub face: f32,
}

impl Weights {
    pub fn all(weight: f32) -> Weights {
        Weights {
            hips: weight,
            trunk: weight,
            face: weight,
        }
    }

    pub fn scaled(self, scale: f32) -> Weights {
        Weights {
            hips: self.hips * scale,
            trunk: self.trunk * scale,
            face: self.face * scale,
        }
    }
}

/// A key pose, with the side that leads it.
#[derive(Clone, Copy)]
pub struct LedPose<'a> {
    pub pose: &'a KeyPose,
    pub lead: Side,
}

impl<'a> LedPose<'a> {
    pub fn hand(self, side: Side) -> Option<&'a HandKey> {
        if side == self.lead {
            self.pose.hand.as_ref()
        } else {
            self.pose.other_hand.as_ref()
        }
    }

    pub fn moves_hands(self) -> bool {
        self.pose.hand.is_some() || self.pose.other_hand.is_some()
    }

    /// Adds all of it but the hands and the feet. `heading` turns the way that the hips go.
    pub fn add_to(self, input: &Input, weights: Weights, heading: Quat, controls: &mut Controls) {
        let LedPose { pose, lead } = self;
        let hips_m = heading * lead.outward(pose.hips.0) * input.figure.leg_m;
        let at_rest_weight = input.footwork_weight() * (1.0 - input.state.gait_share());
        controls.hips_m += hips_m * weights.hips * at_rest_weight;

        controls.bend(lead.leftward_deg(pose.torso_deg.0) * weights.trunk);
        controls.head_deg += lead.leftward_deg(pose.head_deg.0) * weights.trunk;
        controls.shrug += pose.shrug * weights.trunk;
        controls.brows += pose.brows * weights.trunk;
        controls.lids += pose.lids * weights.face;
        if let Some(cue) = &pose.expression {
            let full = &input.figure.rig.face.expressions[&cue.value];
            controls.expression = controls.expression.plus(full, cue.intensity * weights.face);
        }
    }
}

impl Controls {
    /// Bends the trunk. The hips go against the bend to keep the balance, which curves the whole
    /// body.
    pub fn bend(&mut self, bend_deg: Vec3) {
        let tilt_deg = Vec3::new(bend_deg.z, 0.0, bend_deg.x);
        self.hips_m -= tilt_deg * HIP_SHIFT_PER_DEG * self.hips_m.y * self.standing_weight;
        self.pelvis_deg += bend_deg * PELVIS_SHARES * self.standing_weight;
        self.spine_deg += bend_deg;
    }
}

/// The share of the way to a new pose at a share of the move's time. The body goes quickly, passes
/// the pose a little, and settles.
pub fn snapped(time_share: f32) -> f32 {
    eased_through(&SNAP, time_share)
}
