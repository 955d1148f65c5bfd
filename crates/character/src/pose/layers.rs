//! The automatic layers of motion: the gait, idling, the mood and the dangle of floating feet.
//! Each adds to the body's [`Controls`].
//!
//! The rig says how large each movement is. The constants here say how one movement carries over
//! into the rest of the body. A triple of angles is `[bow, turn left, lean left]`.

use super::controls::Controls;
use super::input::Input;
use crate::state::GAITS;
use glam::Vec3;
use reelwright_spec::doc::Posture;
use reelwright_spec::doc::rig::Expression;
use reelwright_util::Seed;
use reelwright_util::math::{lerp, ramp, sin_turns, smoothstep};

/// What a gait's bounce and twist are multiplied by, at a persona's `energy` of 0 and of 1.
const GAIT_VIGOUR: [f32; 2] = [0.6, 1.4];
/// The share of the gait's vigour that is kept in a posture other than standing.
const MIN_VIGOUR_SHARE: f32 = 0.3;
/// The spine twists against the hips by this multiple, so that the shoulders swing the other way.
const COUNTER_TWIST: f32 = 1.7;

/// The frequency of the noise that shifts the body's weight from leg to leg: at a persona's
/// `fidget` of 0, and what a `fidget` of 1 adds.
const SHIFT_HZ: f32 = 0.15;
const SHIFT_HZ_PER_FIDGET: f32 = 0.35;
/// The weight crosses to the left leg as the noise rises through this range. The persona's
/// `fidget` is subtracted from both ends.
const SHIFT_THRESHOLDS: [f32; 2] = [0.75, 1.1];
/// Below this fidget the noise fades out, so that a fidget of 0 never shifts.
const FULL_NOISE_FIDGET: f32 = 0.1;
/// How far the weight goes onto the left leg, as a share of how far it goes onto the right.
const LEFT_LEG_SHARE: f32 = 0.7;
/// The spine leans against the tilt of the hips by this multiple, and the head against the spine.
const COUNTER_LEAN: f32 = 1.6;
const HEAD_COUNTER_LEAN_DEG: f32 = 2.5;
/// The frequency of the noise that moves an idle head.
const HEAD_DRIFT_HZ: f64 = 0.45;
/// Weight shifts and head drift fade in over these times, so that a scene opens on the plain pose.
const SHIFT_FADE_IN_SEC: f32 = 2.0;
const DRIFT_FADE_IN_SEC: f32 = 1.0;
/// How far a full breath raises the shoulders, as a share of a shrug, and straightens the back.
const BREATH_SHRUG: f32 = 0.05;
const BREATH_ARCH_DEG: f32 = 0.7;

/// What a stressed syllable is multiplied by, at a persona's `energy` of 0 and of 1.
const STRESS_VIGOUR: [f32; 2] = [0.5, 1.5];

/// Adds the bounce, the sway and the lean of walking, running and sneaking.
pub fn add_gait(input: &Input, controls: &mut Controls) {
    let Input { figure, state, .. } = input;
    let shared = &input.motion.locomotion;
    let stand_share = state.share_of(Posture::Stand);
    let vigour = lerp(GAIT_VIGOUR[0], GAIT_VIGOUR[1], figure.persona.energy)
        * stand_share.max(MIN_VIGOUR_SHARE);

    // Both run from -1 to 1 once in a cycle of two steps, a quarter of a cycle apart.
    let left_foot_lead = sin_turns(state.gait_phase);
    let over_left_foot = -sin_turns(state.gait_phase + 0.25);
    let full_swing_deg = Vec3::new(
        0.0,
        -left_foot_lead * shared.hip_twist_deg,
        -over_left_foot * shared.hip_roll_deg,
    );

    for gait in GAITS {
        let style = &input.motion.gaits[&gait];
        let weight = state.gait_weights[gait as usize] * controls.standing_weight;
        // A crouch is low and bowed already, so it takes only the sway and the twist.
        let upright_weight = weight * stand_share;

        // The hips rise once in each step, and so twice in a cycle.
        let rise = sin_turns(2.0 * state.gait_phase + 0.25 - style.highest_at);
        let sway_legs = over_left_foot * shared.hip_sway * weight;
        let rise_legs = (rise * style.bounce * vigour - style.sink) * upright_weight;
        controls.hips_m += Vec3::new(sway_legs, rise_legs, 0.0) * figure.leg_m;

        let swing_deg = full_swing_deg * weight * vigour;
        let half_bow_deg = Vec3::X * style.bow_deg * upright_weight / 2.0;
        controls.pelvis_deg += swing_deg + half_bow_deg;
        controls.spine_deg += half_bow_deg - swing_deg * COUNTER_TWIST;
    }
}

/// Adds the weight on one leg, the drift of the head, and the breath.
pub fn add_idling(input: &Input, controls: &mut Controls) {
    let Input { figure, state, .. } = input;
    let idle = &input.motion.idle;
    let seed = Seed(state.seed).named("idling");
    let fidget = figure.persona.fidget;

    let stillness = (1.0 - state.gait_share()) * (1.0 - state.float_weight);
    let shift = weight_on_left(seed.at(0), state.time_sec, fidget)
        * stillness
        * controls.standing_weight
        * state.share_of(Posture::Stand);
    controls.hips_m.x += shift * idle.weight_shift * figure.leg_m;
    controls.pelvis_deg.z -= shift * idle.hip_tilt_deg;
    controls.spine_deg.z += shift * idle.hip_tilt_deg * COUNTER_LEAN;

    let drift = [1, 2, 3].map(|axis| seed.at(axis).noise(state.time_sec * HEAD_DRIFT_HZ));
    let fade_in = ramp(0.0, DRIFT_FADE_IN_SEC, state.time_sec as f32);
    let drift_deg = Vec3::from(drift) * idle.head_drift_deg * fidget * fade_in;
    controls.head_deg += drift_deg - Vec3::Z * shift * HEAD_COUNTER_LEAN_DEG;

    let inhaled = sin_turns(state.breath_phase) * state.breath_amplitude;
    controls.breath = inhaled * idle.breath_swell;
    controls.shrug += inhaled * BREATH_SHRUG;
    controls.spine_deg.x -= inhaled * BREATH_ARCH_DEG;
}

/// -1 with the weight on the right leg, where it starts, and positive with it on the left.
fn weight_on_left(seed: Seed, time_sec: f64, fidget: f32) -> f32 {
    let noise = seed.noise(time_sec * f64::from(SHIFT_HZ + SHIFT_HZ_PER_FIDGET * fidget));
    let urge = noise
        * ramp(0.0, SHIFT_FADE_IN_SEC, time_sec as f32)
        * ramp(0.0, FULL_NOISE_FIDGET, fidget);

    let [starts, ends] = SHIFT_THRESHOLDS.map(|threshold| threshold - fidget);
    lerp(-1.0, LEFT_LEG_SHARE, smoothstep(starts, ends, urge))
}

/// Adds what the expression, and a stressed syllable, do to the body.
pub fn add_mood(input: &Input, expression: &Expression, controls: &mut Controls) {
    let full_stress = &input.motion.stress;
    let energy = input.figure.persona.energy;
    let stress = input.state.speaking_intensity * lerp(STRESS_VIGOUR[0], STRESS_VIGOUR[1], energy);

    let mood_deg = Vec3::new(expression.nod_deg, 0.0, expression.tilt_deg);
    controls.head_deg += mood_deg + full_stress.head_deg * stress;
    controls.spine_deg.x += expression.bow_deg + full_stress.bow_deg * stress;
    controls.shrug += expression.shrug;
    controls.brows += full_stress.brows * stress;
}

/// Lets the feet dangle while the actor floats above the floor.
pub fn add_float(input: &Input, controls: &mut Controls) {
    let float = &input.motion.float;
    let weight = input.state.float_weight;

    let dangles = [float.left_foot, float.right_foot];
    for (foot_m, dangle) in controls.feet_m.iter_mut().zip(dangles) {
        *foot_m += dangle * input.figure.leg_m * weight * controls.standing_weight;
    }
    controls.toe_up_deg -= float.toe_down_deg * weight * controls.standing_weight;
}
