//! What a body does with no keys for it: blinks, breath, and the rise and fall of a *float*, which
//! is a time spent hovering off the floor.
//!
//! Each is a function of the time, and not of the frame before, so that any frame can be sampled.
//!
//! A *drawing* is a pose that is held for `step_sec`, as in hand-drawn animation.

use crate::plan::LANDING_SEC;
use reelwright_util::Seed;
use reelwright_util::math::{lerp, ramp, sin_turns, smoothstep};

/// There is one blink in each period of this length, between these fractions of the way through it.
const BLINK_PERIOD_SEC: f64 = 3.4;
const EARLIEST_BLINK_FRACTION: f32 = 0.15;
const LATEST_BLINK_FRACTION: f32 = 0.9;

/// The times within a blink at which the lids have shut, start to open, and have opened.
const BLINK_SHUT_SEC: f32 = 0.03;
const BLINK_OPENING_SEC: f32 = 0.11;
pub const BLINK_OVER_SEC: f32 = 0.16;
/// How shut the lids are on the way down, and on the way up.
const LIDS_CLOSING: f32 = 0.55;
const LIDS_OPENING: f32 = 0.5;
/// Drawings that are held for less than this are frequent enough to show the lids on the way down.
const FINE_STEP_SEC: f32 = 0.06;

/// The breathing rates of characters whose energy is 0 and 1.
const CALM_BREATHS_PER_SEC: f32 = 0.2;
const LIVELY_BREATHS_PER_SEC: f32 = 0.36;

const GRAVITY_MPS2: f32 = 9.81;
const FLOAT_RISE_SEC: f32 = 0.7;
/// The rise and the fall each take at most this fraction of a float, which leaves time to hang.
const FLOAT_TRAVEL_FRACTION: f32 = 0.4;
const FLOAT_BOB_PERIOD_SEC: f32 = 1.9;
const FLOAT_BOB_M: f32 = 0.025;
/// A float that is lower than this hardly changes the pose.
const LOWEST_FLOAT_M: f32 = 0.05;
/// The stretch at the end of a fall from a metre or more, and the squash of its landing.
const FALL_STRETCH: f32 = -0.25;
const LANDING_SQUASH: f32 = 0.6;

/// How shut the eyes are, in 0..1, at `since_sec` into a blink. Each drawing lasts `step_sec`.
pub fn blink(since_sec: f32, step_sec: f32) -> f32 {
    let is_finely_stepped = step_sec < FINE_STEP_SEC;
    // With long steps, the first drawing is always shut, or the blink might never be seen.
    let is_held_shut = is_finely_stepped || since_sec < step_sec.max(BLINK_OPENING_SEC - step_sec);
    match since_sec {
        ..0.0 => 0.0,
        ..BLINK_SHUT_SEC if is_finely_stepped => LIDS_CLOSING,
        ..BLINK_OPENING_SEC if is_held_shut => 1.0,
        ..BLINK_OVER_SEC => LIDS_OPENING,
        _ => 0.0,
    }
}

/// How shut the eyes are on a drawing, counted from the scene's start, for blinks at random times.
pub fn seeded_blink(seed: Seed, drawing: u32, step_sec: f32) -> f32 {
    let period = (f64::from(drawing) * f64::from(step_sec) / BLINK_PERIOD_SEC).floor();
    let period_seed = seed.named("blink").at(period as u32);
    let fraction = period_seed.range(EARLIEST_BLINK_FRACTION, LATEST_BLINK_FRACTION);
    let start_sec = (period + f64::from(fraction)) * BLINK_PERIOD_SEC;

    let start_drawing = (start_sec / f64::from(step_sec)).floor();
    let since_sec = (f64::from(drawing) - start_drawing) as f32 * step_sec;
    blink(since_sec, step_sec)
}

/// The phase of the breathing cycle, in 0..1. `energy` runs from 0 (calm) to 1 (lively).
pub fn breath_phase(seed: Seed, time_sec: f64, energy: f32) -> f32 {
    let breaths_per_sec = lerp(CALM_BREATHS_PER_SEC, LIVELY_BREATHS_PER_SEC, energy);
    let first_phase = seed.named("breath").unit();
    (time_sec * f64::from(breaths_per_sec) + f64::from(first_phase)).fract() as f32
}

/// An actor during a float or just after it.
#[derive(Clone, Copy, Default)]
pub struct FloatState {
    pub height_m: f32,
    /// The blend weight of the hovering pose, in 0..1.
    pub weight: f32,
    /// Positive squashes and negative stretches, before the style scales it.
    pub squash: f32,
}

/// The state at `since_sec` into a float that lasts `length_sec` and hangs at `height_m`.
pub fn float(height_m: f32, since_sec: f32, length_sec: f32) -> FloatState {
    // The speed of a landing goes with the root of the height.
    let impact = height_m.sqrt().min(1.0);
    if since_sec >= length_sec {
        // From a quarter turn to a whole one, the sine starts at 1 and dips below 0: the landing
        // squashes at once, and then rebounds a little past rest.
        let landed = ramp(0.0, LANDING_SEC, since_sec - length_sec);
        let rebound = sin_turns(0.25 + 0.75 * landed);
        return FloatState {
            squash: LANDING_SQUASH * impact * (1.0 - landed) * rebound,
            ..FloatState::default()
        };
    }

    // A free fall covers h = g t^2 / 2.
    let longest_travel_sec = length_sec * FLOAT_TRAVEL_FRACTION;
    let fall_sec = (2.0 * height_m / GRAVITY_MPS2)
        .sqrt()
        .min(longest_travel_sec);
    let fallen = ramp(length_sec - fall_sec, length_sec, since_sec);
    let risen = smoothstep(0.0, FLOAT_RISE_SEC.min(longest_travel_sec), since_sec);
    let height_fraction = risen * (1.0 - fallen * fallen);

    let bob_m = sin_turns(since_sec / FLOAT_BOB_PERIOD_SEC) * FLOAT_BOB_M.min(height_m / 4.0);
    FloatState {
        height_m: (height_m + bob_m) * height_fraction,
        weight: height_fraction * ramp(0.0, LOWEST_FLOAT_M, height_m),
        squash: FALL_STRETCH * impact * fallen,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_blink_has_a_drawing_with_the_eyes_shut() {
        for step_sec in [1.0 / 60.0, 1.0 / 24.0, 2.0 / 24.0, 4.0 / 24.0] {
            let mut lids = (0..20).map(|drawing| blink(drawing as f32 * step_sec, step_sec));
            assert!(lids.any(|shut| shut == 1.0), "{step_sec}");
        }
    }

    #[test]
    fn a_float_starts_and_ends_on_the_floor() {
        assert_eq!(float(1.0, 0.0, 4.0).height_m, 0.0);
        assert!((float(1.0, 2.0, 4.0).height_m - 1.0).abs() <= FLOAT_BOB_M);
        assert_eq!(float(1.0, 4.0, 4.0).height_m, 0.0);
    }
}
