//! A look-ahead limiter, which turns a mix down round each sample that would be over full scale.
//!
//! The gain is found in three steps:
//!
//! 1. Each loud sample asks for the gain that would bring it to [`CEILING`]. The lowest that is
//!    asked for, from [`LOOK_AHEAD_SAMPLES`] ahead to [`HOLD_SAMPLES`] behind, is taken.
//! 2. That may fall at once, but rises by a fixed step, so that the sound comes back gently.
//! 3. It is averaged over the look-ahead, which makes each fall a ramp. Every value in the average
//!    has seen the sample that it is for, so the result is never higher than that sample asked.
//!
//! Gains are integers, and each step forgets its input after a fixed time. So a sample depends only
//! on those near it, exactly, and a part of an episode is limited just as the whole is.

use crate::resample::StereoSample;
use std::collections::VecDeque;

/// How long before a loud sample the gain starts to fall: 5 ms. It is also the limiter's delay.
pub(crate) const LOOK_AHEAD_SAMPLES: u64 = 240;
/// Half a cycle of 25 Hz, so that the gain does not follow the wave of a bass note and distort it.
const HOLD_SAMPLES: u64 = 960;
/// The time for the gain to rise from 0 to 1: about a third of a second.
const RELEASE_SAMPLES: u64 = 1 << 14;
/// How far back the samples that decide one sample's gain can lie.
pub(crate) const MEMORY_SAMPLES: u64 = LOOK_AHEAD_SAMPLES + HOLD_SAMPLES + RELEASE_SAMPLES;

/// The level of a limited peak: 0.3 dB under full scale.
const CEILING: f32 = 0.966;
/// The gain that changes nothing. An `f32` holds every integer up to it exactly.
const UNITY: u64 = 1 << 24;

pub(crate) struct Limiter {
    taken_count: u64,
    /// The gains that loud samples ask for, each with the last `taken_count` at which it applies.
    /// One that a later, lower gain outlasts is dropped, so the lowest is first.
    requests: VecDeque<(u64, u64)>,
    /// The gain after the second step.
    envelope: u64,
    /// The samples that have not come out yet, each with the envelope when it went in.
    delayed: VecDeque<(StereoSample, u64)>,
    /// The sum of the envelopes in `delayed`.
    envelope_sum: u64,
}

impl Limiter {
    /// A limiter that has heard only silence.
    pub fn new() -> Limiter {
        Limiter {
            taken_count: 0,
            requests: VecDeque::new(),
            envelope: UNITY,
            delayed: vec![([0.0; 2], UNITY); LOOK_AHEAD_SAMPLES as usize].into(),
            envelope_sum: UNITY * LOOK_AHEAD_SAMPLES,
        }
    }

    /// Takes the next sample, and gives the one from [`LOOK_AHEAD_SAMPLES`] before it, limited.
    pub fn process(&mut self, sample: StereoSample) -> StereoSample {
        let released = self.envelope + UNITY / RELEASE_SAMPLES;
        self.envelope = self.lowest_request(sample).min(released);

        self.delayed.push_back((sample, self.envelope));
        let (oldest, oldest_envelope) = self.delayed.pop_front().expect("one was just added");
        self.envelope_sum = self.envelope_sum + self.envelope - oldest_envelope;

        let gain = (self.envelope_sum / LOOK_AHEAD_SAMPLES) as f32 / UNITY as f32;
        oldest.map(|level| level * gain)
    }

    /// The first step. Both channels get one gain, so that nothing moves from side to side.
    fn lowest_request(&mut self, [left, right]: StereoSample) -> u64 {
        self.taken_count += 1;
        let now = self.taken_count;
        self.requests.pop_front_if(|(_, until)| *until < now);

        let peak = left.abs().max(right.abs());
        if peak > 1.0 {
            let gain = (CEILING / peak * UNITY as f32) as u64;
            while self.requests.back().is_some_and(|last| last.0 >= gain) {
                self.requests.pop_back();
            }
            let until = now + LOOK_AHEAD_SAMPLES + HOLD_SAMPLES;
            self.requests.push_back((gain, until));
        }
        self.requests.front().map_or(UNITY, |&(gain, _)| gain)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The left channel of each sample, with the limiter's delay taken out.
    fn limited(levels: &[f32]) -> Vec<f32> {
        let mut limiter = Limiter::new();
        let padded = levels.iter().chain(&[0.0; LOOK_AHEAD_SAMPLES as usize]);
        let mut output: Vec<f32> = padded
            .map(|&level| limiter.process([level, 0.0])[0])
            .collect();
        output.split_off(LOOK_AHEAD_SAMPLES as usize)
    }

    #[test]
    fn nothing_changes_up_to_full_scale() {
        let levels = [0.3, 1.0, -1.0, 1e-7, 0.99];
        assert_eq!(limited(&levels), levels);
    }

    #[test]
    fn the_gain_ramps_down_to_a_peak_and_comes_all_the_way_back() {
        const PEAK_INDEX: usize = 1000;
        let mut levels = vec![0.5; PEAK_INDEX + MEMORY_SAMPLES as usize + 1];
        levels[PEAK_INDEX] = -4.0;

        let output = limited(&levels);

        assert!((output[PEAK_INDEX] + CEILING).abs() < 1e-5);
        assert_eq!(output[PEAK_INDEX - LOOK_AHEAD_SAMPLES as usize - 1], 0.5);
        assert_eq!(output.last(), Some(&0.5));
        let gains: Vec<f32> = output
            .iter()
            .zip(levels)
            .map(|(out, of)| out / of)
            .collect();
        let max_step = 1.0 / LOOK_AHEAD_SAMPLES as f32;
        assert!(gains.is_sorted_by(|before, after| (after - before).abs() < max_step));
    }
}
