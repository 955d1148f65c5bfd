//! What a body does unasked, as closed forms of time: blinks, breath, and the rise and fall of a float.

use reelwright_spec::doc::Float;
use reelwright_util::Seed;
use reelwright_util::math::{lerp, ramp, sin_turns, smoothstep};

/// There is one blink at a random moment in each spell of this length.
const BLINK_SPELL_SEC: f64 = 3.4;
const GRAVITY_MPS2: f32 = 9.81;

/// How shut the eyes are `since_sec` into a blink. Its first drawing is fully shut unless there are drawings to spare.
pub fn blink(since_sec: f32, step_sec: f32) -> f32 {
    match since_sec {
        ..0.0 => 0.0,
        ..0.03 if step_sec < 0.06 => 0.55,
        ..0.11 if since_sec < step_sec.max(0.11 - step_sec) || step_sec < 0.06 => 1.0,
        ..0.16 => 0.5,
        _ => 0.0,
    }
}

/// The blink that the seed gives the drawing with this number, counted from the start of the scene.
pub fn seeded_blink(seed: Seed, drawing: u32, step_sec: f32) -> f32 {
    let spell = (f64::from(drawing) * f64::from(step_sec) / BLINK_SPELL_SEC).floor();
    let start_sec = (spell + f64::from(seed.named("blink").at(spell as u32).range(0.15, 0.9)))
        * BLINK_SPELL_SEC;
    blink(
        (f64::from(drawing) - (start_sec / f64::from(step_sec)).floor()) as f32 * step_sec,
        step_sec,
    )
}

pub fn breath_phase(seed: Seed, time_sec: f64, energy: f32) -> f32 {
    const BREATHS_PER_SEC: [f32; 2] = [0.2, 0.36];
    (time_sec * f64::from(lerp(BREATHS_PER_SEC[0], BREATHS_PER_SEC[1], energy))
        + f64::from(seed.named("breath").unit()))
    .fract() as f32
}

#[derive(Clone, Copy, Default)]
pub struct Aloft {
    pub height_m: f32,
    pub weight: f32,
    /// At full strength, for the style to scale.
    pub squash: f32,
}

/// An actor `since_sec` into a float that lasts `length_sec`.
pub fn aloft(float: &Float, since_sec: f32, length_sec: f32) -> Aloft {
    const RISE_SEC: f32 = 0.7;
    const BOB_SEC: f32 = 1.9;
    const BOB_M: f32 = 0.025;
    const LANDING_SEC: f32 = 0.36;
    let fall_sec = (2.0 * float.height_m / GRAVITY_MPS2)
        .sqrt()
        .min(length_sec * 0.4);
    let force = float.height_m.sqrt().min(1.0);
    if since_sec >= length_sec {
        // The landing squashes at once, and rebounds a little past rest.
        let landed = ramp(0.0, LANDING_SEC, since_sec - length_sec);
        return Aloft {
            squash: 0.6 * force * (1.0 - landed) * sin_turns(0.25 + 0.75 * landed),
            ..Aloft::default()
        };
    }
    let fallen = ramp(length_sec - fall_sec, length_sec, since_sec);
    let weight =
        smoothstep(0.0, RISE_SEC.min(length_sec * 0.4), since_sec) * (1.0 - fallen * fallen);
    let bob_m = sin_turns(since_sec / BOB_SEC) * BOB_M.min(float.height_m / 4.0);
    Aloft {
        height_m: (float.height_m + bob_m) * weight,
        weight: weight * ramp(0.0, 0.05, float.height_m),
        squash: -0.25 * force * fallen,
    }
}
