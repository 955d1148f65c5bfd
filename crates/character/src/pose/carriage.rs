//! How the body is carried: the sum of posture, gait, idling and mood, before any limb is solved.

use super::Side;
use crate::rig::{Expression, MOTION, Stance};
use crate::{ActorState, Figure};
use glam::{Quat, Vec3};
use reelwright_spec::doc::{Gait, Posture};
use reelwright_util::Seed;
use reelwright_util::math::{lerp, ramp, sin_turns, smoothstep};

/// Angles are `[bow, turn left, lean left]`.
#[derive(Clone, Debug)]
pub struct Carriage {
    pub hips_m: Vec3,
    pub pelvis_deg: Vec3,
    pub spine_deg: Vec3,
    pub head_deg: Vec3,
    /// The whole trunk's lean toward something out of reach.
    pub tip: Quat,
    /// What "up" is to the head and the hands. It lies down with the body.
    pub upright: Quat,
    pub shrug: f32,
    pub brows: f32,
    pub lids: f32,
    /// The chest's swell, as a share of its depth.
    pub breath: f32,
    /// As `[out, up, forward]` from under the hip joint.
    pub feet_m: [Vec3; 2],
    pub toe_out_deg: [f32; 2],
    pub toe_up_deg: f32,
    pub bed_m: f32,
    /// How much of its weight is on its feet.
    pub standing: f32,
}

impl Carriage {
    pub fn of_posture(figure: &Figure, state: &ActorState) -> Carriage {
        let from = Carriage::of_stance(figure, state.posture_a, state.seat_a_m);
        let to = Carriage::of_stance(figure, state.posture_b, state.seat_b_m);
        let share = state.posture_t;
        // Anyone bows to keep their balance as they sit down or get up.
        let effort_deg =
            55.0 * (to.hips_m.y - from.hips_m.y).abs() / figure.leg_m * share * (1.0 - share) * 2.0;
        Carriage {
            hips_m: from.hips_m.lerp(to.hips_m, share),
            pelvis_deg: from.pelvis_deg.lerp(to.pelvis_deg, share),
            spine_deg: from.spine_deg.lerp(to.spine_deg, share) + Vec3::X * effort_deg,
            head_deg: from.head_deg.lerp(to.head_deg, share),
            upright: Quat::from_rotation_x(
                -state.share_of(Posture::Lie) * std::f32::consts::FRAC_PI_2,
            ),
            feet_m: [0, 1].map(|foot| from.feet_m[foot].lerp(to.feet_m[foot], share)),
            toe_out_deg: [0, 1]
                .map(|foot| lerp(from.toe_out_deg[foot], to.toe_out_deg[foot], share)),
            toe_up_deg: lerp(from.toe_up_deg, to.toe_up_deg, share),
            bed_m: lerp(from.bed_m, to.bed_m, share),
            standing: lerp(from.standing, to.standing, share),
            ..from
        }
    }

    fn of_stance(figure: &Figure, posture: Posture, seat_m: Option<f32>) -> Carriage {
        /// How far a full hunch sinks the hips, in legs.
        const HUNCH_SINK: f32 = 0.03;
        let Stance {
            hips,
            pelvis_deg,
            spine_deg,
            head_deg,
            feet,
            toe_out_deg,
            toe_up_deg,
            ..
        } = MOTION.postures[&posture];
        let (mut hips_m, mut feet_m) = (hips * figure.leg_m, feet.map(|foot| foot * figure.leg_m));
        let mut bed_m = 0.0;
        match (posture, seat_m) {
            (Posture::Lie, _) => {
                bed_m = seat_m.unwrap_or(0.0);
                hips_m.y = bed_m + figure.section_m(0.0).y;
                feet_m.iter_mut().for_each(|foot| foot.y += bed_m);
            }
            (Posture::Sit, _) | (_, Some(_)) => {
                hips_m.y = seat_m.map_or(hips_m.y, |seat_m| seat_m + figure.leg_radius_m() * 0.8);
                seat_feet(figure, hips_m.y, &mut feet_m);
            }
            _ => hips_m.y -= figure.hunch * HUNCH_SINK * figure.leg_m,
        }
        let standing =
            f32::from(seat_m.is_none() && !matches!(posture, Posture::Sit | Posture::Lie));
        let (tip, upright) = (Quat::IDENTITY, Quat::IDENTITY);
        let (shrug, brows, breath) = (0.0, 0.0, 0.0);
        Carriage {
            hips_m,
            pelvis_deg,
            spine_deg,
            head_deg,
            tip,
            upright,
            shrug,
            brows,
            lids: 0.0,
            breath,
            feet_m,
            toe_out_deg,
            toe_up_deg,
            bed_m,
            standing,
        }
    }

    pub fn add_gait(&mut self, figure: &Figure, state: &ActorState) {
        /// How far the hips twist and roll with each step, and sway over the planted foot (in legs).
        const TWIST_DEG: f32 = 9.0;
        const ROLL_DEG: f32 = 3.0;
        const SWAY: f32 = 0.02;
        /// The part of a step, after the body passes over the foot, at which a walk and a run are highest.
        const WALK_TOP: f32 = 0.12;
        const RUN_TOP: f32 = 0.55;
        let vigour =
            lerp(0.6, 1.4, figure.persona.energy) * state.share_of(Posture::Stand).max(0.3);
        let (left_leads, over_left) = (
            sin_turns(state.gait_phase),
            -sin_turns(state.gait_phase + 0.25),
        );
        for gait in [Gait::Walk, Gait::Run, Gait::Sneak] {
            let (stride, weight) = (
                &MOTION.gaits[&gait],
                state.gait_weights[gait as usize] * self.standing,
            );
            let height = sin_turns(
                2.0 * state.gait_phase + 0.25 - if gait == Gait::Run { RUN_TOP } else { WALK_TOP },
            );
            let upright = weight * state.share_of(Posture::Stand);
            self.hips_m += Vec3::new(
                over_left * SWAY * weight,
                (height * stride.bounce * vigour - stride.sink) * upright,
                0.0,
            ) * figure.leg_m;
            let swing_deg =
                Vec3::new(0.0, -left_leads * TWIST_DEG, -over_left * ROLL_DEG) * weight * vigour;
            self.pelvis_deg += swing_deg + Vec3::X * stride.bow_deg * upright / 2.0;
            self.spine_deg += Vec3::X * stride.bow_deg * upright / 2.0 - swing_deg * 1.7;
        }
    }

    /// Breath, the weight on one leg, and the small shifts of someone who is waiting.
    pub fn add_idling(&mut self, figure: &Figure, state: &ActorState) {
        /// How far the hips move over the supporting leg, in legs, and how far they tilt.
        const WEIGHT_SHIFT: f32 = 0.055;
        const HIP_TILT_DEG: f32 = 6.0;
        const HEAD_DRIFT_DEG: Vec3 = Vec3::new(4.0, 7.0, 5.0);
        const BREATH_SWELL: f32 = 0.035;
        let (seed, fidget) = (Seed(state.seed).named("idling"), figure.persona.fidget);
        let still = (1.0 - state.gait_weights.iter().sum::<f32>()) * (1.0 - state.float_weight);
        // The weight starts on the right leg, and crosses over only when the noise runs high.
        let urge = seed
            .at(0)
            .noise(state.time_sec * f64::from(0.15 + 0.35 * fidget))
            * ramp(0.0, 2.0, state.time_sec as f32);
        let on_left = lerp(
            -1.0,
            0.7,
            smoothstep(0.75 - fidget, 1.1 - fidget, urge * ramp(0.0, 0.1, fidget)),
        );
        let settled = on_left * still * self.standing * state.share_of(Posture::Stand);
        self.hips_m.x += settled * WEIGHT_SHIFT * figure.leg_m;
        self.pelvis_deg.z -= settled * HIP_TILT_DEG;
        self.spine_deg.z += settled * HIP_TILT_DEG * 1.6;
        let drift = Vec3::from([1, 2, 3].map(|axis| seed.at(axis).noise(state.time_sec * 0.45)));
        self.head_deg += drift * HEAD_DRIFT_DEG * fidget * ramp(0.0, 1.0, state.time_sec as f32)
            - Vec3::Z * settled * 2.5;
        let inhaled = sin_turns(state.breath_phase) * state.breath_amplitude;
        self.breath = inhaled * BREATH_SWELL;
        self.shrug += inhaled * 0.05;
        self.spine_deg.x -= inhaled * 0.7;
    }

    /// What an expression, a stressed syllable and a float do to the body.
    pub fn add_mood(&mut self, figure: &Figure, state: &ActorState, expression: &Expression) {
        const STRESS_NOD_DEG: Vec3 = Vec3::new(-6.0, 0.0, 2.5);
        /// Where the feet dangle in a float, in legs.
        const DANGLE: [Vec3; 2] = [Vec3::new(0.0, 0.2, -0.16), Vec3::new(0.0, 0.04, 0.02)];
        let stress = state.speaking_intensity * lerp(0.5, 1.5, figure.persona.energy);
        self.head_deg +=
            Vec3::new(expression.nod_deg, 0.0, expression.tilt_deg) + STRESS_NOD_DEG * stress;
        self.spine_deg.x += expression.bow_deg + 1.5 * stress;
        self.shrug += expression.shrug;
        self.brows += 0.45 * stress;
        for side in Side::BOTH {
            self.feet_m[side as usize] +=
                DANGLE[side as usize] * figure.leg_m * state.float_weight * self.standing;
        }
        self.toe_up_deg -= 35.0 * state.float_weight * self.standing;
    }
}

/// Puts the feet under the knees: stretched out from a low seat, and dangling from a high one.
fn seat_feet(figure: &Figure, hips_m: f32, feet_m: &mut [Vec3; 2]) {
    let (bone_m, drop_m) = (figure.leg_bone_m(), hips_m - figure.ankle_m);
    for foot in feet_m {
        foot.y = (drop_m - bone_m * 1.2).max(0.0);
        foot.z += bone_m * lerp(1.75, 0.92, ramp(0.0, bone_m, drop_m));
    }
}
