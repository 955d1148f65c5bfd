//! Adds up the layers of motion: the gait, gestures, the automatic acting, idling, the mood and the
//! dangle of floating feet. Each adds to the body's [`Controls`].
//!
//! The rig says how large each movement is. The constants here say how one movement carries over
//! into the rest of the body. A triple of angles is `[bow, turn left, lean left]`.

use super::attitude::{Attitude, Attitudes};
use super::controls::Controls;
use super::gesture::ActiveGesture;
use super::input::Input;
use super::side::Side;
use super::{cheat, look, speech};
use crate::state::GAITS;
use glam::Vec3;
use reelwright_spec::doc::Posture;
use reelwright_spec::doc::rig::Expression;
use reelwright_util::Seed;
use reelwright_util::math::{lerp, ramp, sin_turns};

/// The share of the attitude's trunk that a gesture of the hands takes away.
const GESTURE_OVER_ATTITUDE: f32 = 0.65;

/// What a gait's twist, and its bounce, are multiplied by at a persona's `energy` of 0 and of 1.
const GAIT_VIGOUR: [f32; 2] = [0.6, 1.4];
const BOUNCE_VIGOUR: [f32; 2] = [0.9, 1.1];
/// How far the head's nod lags behind the hips' bounce, in steps.
const NOD_LAG_STEPS: f32 = 0.17;
/// The share of the gait's vigour that is kept in a posture other than standing.
const MIN_VIGOUR_SHARE: f32 = 0.3;
/// The spine twists against the hips by this multiple, so that the shoulders swing the other way.
const COUNTER_TWIST: f32 = 1.7;

/// How far the hips dip as the weight goes from one leg to the other, in leg lengths.
const SHIFT_DIP: f32 = 0.02;
/// How far the weight goes onto the left leg, as a share of how far it goes onto the right.
const LEFT_LEG_SHARE: f32 = 0.7;
/// The spine leans against the tilt of the hips by this multiple, and the head against the spine.
const COUNTER_LEAN: f32 = 1.6;
const HEAD_COUNTER_LEAN_DEG: f32 = 2.5;
/// The frequency of the noise that moves an idle head.
const HEAD_DRIFT_HZ: f64 = 0.45;
/// The drift fades in over this time, so that a scene opens on the plain pose.
const DRIFT_FADE_IN_SEC: f32 = 1.0;
/// How far a full breath raises the shoulders, as a share of a shrug, and straightens the back.
const BREATH_SHRUG: f32 = 0.05;
const BREATH_ARCH_DEG: f32 = 0.7;

/// How far the hips sink past a seat on landing, as a share of the height, and the bow with it.
const LANDING_SINK: f32 = 0.02;
const LANDING_BOW_DEG: f32 = 10.0;
/// The furthest that the head leads a turn, and how far it then dips, as a nod and in leg lengths.
const MAX_TURN_LEAD_DEG: f32 = 50.0;
const TURN_NOD_DEG: f32 = 10.0;
const TURN_DIP: f32 = 0.025;
/// The eyes are shut while the head leads by more than this.
const TURN_BLINK_DEG: f32 = 32.0;

/// The layers that pose the hands as well as the trunk.
pub struct Layers<'a> {
    pub attitudes: Attitudes<'a>,
    pub gestures: Vec<ActiveGesture<'a>>,
}

impl<'a> Layers<'a> {
    pub fn new(input: &Input<'a>) -> Layers<'a> {
        let gestures = input.state.gestures.iter();
        Layers {
            attitudes: Attitudes::new(input),
            gestures: gestures
                .map(|gesture| ActiveGesture::new(gesture, &input.motion.gesture))
                .collect(),
        }
    }

    fn weight_of(&self, is_counted: fn(&ActiveGesture) -> bool) -> f32 {
        let counted = self.gestures.iter().filter(|gesture| is_counted(gesture));
        counted.map(ActiveGesture::weight).fold(0.0, f32::max)
    }

    /// How much gestures have taken the hands over, from 0 to 1.
    pub fn gesturing_weight(&self) -> f32 {
        self.weight_of(|gesture| gesture.moves_hands())
    }

    /// How much gestures that one hand leads have taken it over, from 0 to 1.
    pub fn leading_weight(&self, side: Side) -> f32 {
        let led = (self.gestures.iter())
            .filter(|each| each.is_leading(side) && each.hand_keys(side).is_some());
        led.map(ActiveGesture::weight).fold(0.0, f32::max)
    }

    /// How much a gesture or a prop has taken one hand over, from 0 to 1.
    pub fn busy_weight(&self, input: &Input, side: Side) -> f32 {
        let gestures = self
            .gestures
            .iter()
            .filter(|each| each.hand_keys(side).is_some());
        let holds = input
            .state
            .holds
            .iter()
            .filter(|hold| side.is_in(hold.hand));
        let holding = holds.map(|hold| hold.reach.max(f32::from(hold.carried)));
        gestures
            .map(ActiveGesture::weight)
            .chain(holding)
            .fold(0.0, f32::max)
    }

    /// The controls with every layer added.
    pub fn controls(&self, input: &Input, expression: &Expression) -> Controls {
        let mut controls = Controls::of_posture(input);
        add_gait(input, &self.attitudes, &mut controls);
        for gesture in &self.gestures {
            gesture.add_to(input, &mut controls);
        }
        look::turn_trunk(input, &mut controls);

        // What was asked for wins: a hand that must touch something has the whole trunk to do it.
        let touching = self.weight_of(|gesture| gesture.state.gesture.makes_contact());
        let contact_weight = touching.max(input.state.reach_for_props());
        let freedom = (1.0 - contact_weight) * controls.uprightness();
        let gesturing = self.gesturing_weight();
        let attitude_weight = freedom * (1.0 - gesturing * GESTURE_OVER_ATTITUDE);
        self.attitudes.add_to(input, attitude_weight, &mut controls);
        speech::add_to(input, freedom * (1.0 - gesturing), &mut controls);
        let cheat_weight = cheat::weight(input, &controls, contact_weight);
        cheat::turn_trunk(input, cheat_weight, &mut controls);
        self.add_steps(input, &mut controls);

        add_follow_through(input, &mut controls);
        // A pose that places the hips also decides which leg has the weight.
        let stepping = self.weight_of(|gesture| gesture.moves_hips()) * input.state.acting.amount;
        let feeling = self.attitudes.share_of(Attitude::has_emotions_limbs);
        add_idling(input, 1.0 - stepping.max(feeling), &mut controls);
        add_mood(expression, &mut controls);
        add_float(input, &mut controls);
        speech::add_nod_for_mouth(input, &mut controls);
        controls
    }

    /// Moves the feet to where the attitude and the gestures have stepped.
    fn add_steps(&self, input: &Input, controls: &mut Controls) {
        for (side, mut place) in Side::BOTH.into_iter().zip(self.attitudes.feet()) {
            let weight = input.foot_weight(side);
            for gesture in &self.gestures {
                place = gesture.foot(input, side, place);
            }
            controls.feet_m[side as usize] += place.offset * input.figure.leg_m * weight;
            controls.toe_out_deg[side as usize] += place.toe_out_deg * weight;
        }
    }
}

/// Adds the bounce, the sway and the lean of walking, running and sneaking.
fn add_gait(input: &Input, attitudes: &Attitudes, controls: &mut Controls) {
    let Input { figure, state, .. } = input;
    let shared = &input.motion.locomotion;
    let stand_share = state.share_of(Posture::Stand);
    let vigour = lerp(GAIT_VIGOUR[0], GAIT_VIGOUR[1], figure.persona.energy)
        * stand_share.max(MIN_VIGOUR_SHARE);

    let bounce_scale = lerp(BOUNCE_VIGOUR[0], BOUNCE_VIGOUR[1], figure.persona.energy)
        * attitudes.in_walk(|walk| walk.bounce)
        * figure.leg_shortness();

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
        let step_phase = 2.0 * state.gait_phase + 0.25 - style.highest_at;
        let rise = sin_turns(step_phase);
        let sway_legs = over_left_foot * shared.hip_sway * weight;
        // A larger bounce goes further down, since straight legs can go no higher.
        let rise_legs = ((rise - 1.0) * bounce_scale + 1.0) * style.bounce - style.sink;
        controls.hips_m += Vec3::new(sway_legs, rise_legs * upright_weight, 0.0) * figure.leg_m;

        let swing_deg = full_swing_deg * weight * vigour;
        let half_bow_deg = Vec3::X * style.bow_deg * upright_weight / 2.0;
        controls.pelvis_deg += swing_deg + half_bow_deg;
        controls.spine_deg += half_bow_deg - swing_deg * COUNTER_TWIST;
        controls.spine_deg.z += over_left_foot * figure.physique.roll_deg * weight;
        controls.head_deg.x -= sin_turns(step_phase - NOD_LAG_STEPS) * shared.nod_deg * weight;
    }
}

/// Adds the head's lead into a turn, and the body's give as it stops or sits.
fn add_follow_through(input: &Input, controls: &mut Controls) {
    let Input { figure, state, .. } = input;
    let acting = &state.acting;

    let lead_deg =
        (acting.coming_turn_deg).clamp(-MAX_TURN_LEAD_DEG, MAX_TURN_LEAD_DEG) * acting.amount;
    let dip = lead_deg.abs() / MAX_TURN_LEAD_DEG;
    // A head that is on a target stays on it.
    let looking = state.look_weight * state.look_head_share;
    controls.head_deg += Vec3::new(dip * TURN_NOD_DEG, lead_deg * (1.0 - looking), 0.0);
    controls.hips_m.y -= dip * TURN_DIP * figure.leg_m * controls.standing_weight;
    controls.lids += f32::from(lead_deg.abs() > TURN_BLINK_DEG);

    controls.spine_deg.x -= acting.stopping * input.motion.locomotion.stop_deg * acting.amount;
    let landing = acting.landing * acting.amount;
    controls.hips_m.y -= landing * LANDING_SINK * figure.height_m;
    controls.spine_deg.x += landing * LANDING_BOW_DEG;
}

/// Adds the weight on one leg, scaled by `shift_weight`, the drift of the head, and the breath.
fn add_idling(input: &Input, shift_weight: f32, controls: &mut Controls) {
    let Input { figure, state, .. } = input;
    let idle = &input.motion.idle;
    let seed = Seed(state.seed).named("idling");
    let fidget = figure.persona.fidget;

    let stillness = (1.0 - state.gait_share()) * (1.0 - state.float_weight);
    let standing =
        shift_weight * stillness * controls.standing_weight * state.share_of(Posture::Stand);
    let on_left = state.acting.weight_on_left;
    let shift = lerp(-1.0, LEFT_LEG_SHARE, on_left) * standing;
    controls.hips_m.y -= sin_turns(on_left / 2.0) * SHIFT_DIP * figure.leg_m * standing;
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

/// Adds what the facial expression does to the body.
fn add_mood(expression: &Expression, controls: &mut Controls) {
    controls.head_deg += Vec3::new(expression.nod_deg, 0.0, expression.tilt_deg);
    controls.spine_deg.x += expression.bow_deg;
    controls.shrug += expression.shrug;
}

/// Lets the feet dangle while the actor floats above the floor.
fn add_float(input: &Input, controls: &mut Controls) {
    let float = &input.motion.float;
    let weight = input.state.float_weight;

    let dangles = [float.left_foot, float.right_foot];
    for (foot_m, dangle) in controls.feet_m.iter_mut().zip(dangles) {
        *foot_m += dangle * input.figure.leg_m * weight * controls.standing_weight;
    }
    controls.toe_up_deg -= float.toe_down_deg * weight * controls.standing_weight;
}
