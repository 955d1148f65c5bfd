//! Reads a sound file at another sample rate, by windowed-sinc interpolation.
//!
//! *Input* samples are the file's own, and *output* samples are those at the new rate. Each output
//! sample is a weighted sum of the input samples on both sides of it. So its value does not depend
//! on where the reading began, and the filter adds no delay.

use reelwright_formats::audio::{AudioError, SoundReader};
use reelwright_util::libm;
use std::f64::consts::PI;
use std::sync::LazyLock;

/// The left and right channels at one instant, with full scale at ±1.
pub(crate) type StereoSample = [f32; 2];

/// The kernel reaches this many zero crossings of the sinc to each side.
const ZERO_CROSSINGS: usize = 24;
/// The entries of the kernel's table from one zero crossing to the next.
const STEPS_PER_CROSSING: usize = 512;
/// The fraction of the lower rate's bandwidth that is passed. The filter rolls off in the rest.
const PASSBAND: f64 = 0.94;

/// Input samples that have been passed are dropped once there are more than this many.
const MAX_PASSED_SAMPLES: usize = 16_384;

/// One side of the kernel, which is symmetric, from its centre outward.
static KERNEL: LazyLock<Vec<f32>> = LazyLock::new(|| {
    (0..=ZERO_CROSSINGS * STEPS_PER_CROSSING)
        .map(windowed_sinc)
        .collect()
});

/// `sin(x) / x` under a Blackman window that falls to 0 at the last zero crossing.
fn windowed_sinc(step: usize) -> f32 {
    if step == 0 {
        return 1.0;
    }
    let x = PI * step as f64 / STEPS_PER_CROSSING as f64;
    let window = 0.42
        + 0.5 * libm::cos(x / ZERO_CROSSINGS as f64)
        + 0.08 * libm::cos(2.0 * x / ZERO_CROSSINGS as f64);
    (libm::sin(x) / x * window) as f32
}

/// The weight of an input sample that is `distance` input samples away, or `None` past the kernel's
/// reach. `cutoff` is the low-pass filter's cutoff frequency, as a fraction of the input's Nyquist
/// frequency.
fn weight(distance: f64, cutoff: f64) -> Option<f32> {
    let step = distance * cutoff * STEPS_PER_CROSSING as f64;
    let pair = KERNEL.get(step as usize..step as usize + 2)?;
    let interpolated = pair[0] + (pair[1] - pair[0]) * step.fract() as f32;

    // A lower cutoff widens the kernel, so its height must fall to keep the gain at 1.
    Some(interpolated * cutoff as f32)
}

/// A sound file that is decoded, and converted to another sample rate, as it is read.
pub(crate) struct Resampler {
    reader: SoundReader,
    output_hz: u32,
    /// The input samples from `buffer_start` on, as far as they have been decoded.
    buffer: Vec<StereoSample>,
    buffer_start: u64,
    has_ended: bool,
    /// The output sample at which the reader's current section starts. Input samples are counted
    /// from there.
    section_start: u64,
}

impl Resampler {
    pub fn new(reader: SoundReader, output_hz: u32) -> Resampler {
        Resampler {
            reader,
            output_hz,
            buffer: Vec::new(),
            buffer_start: 0,
            has_ended: false,
            section_start: 0,
        }
    }

    /// The output sample at `index`, or `None` past the end. Indices must be asked for in order.
    pub fn sample(&mut self, index: u64) -> Result<Option<StereoSample>, AudioError> {
        loop {
            let sample = self.sample_in_section(index - self.section_start)?;
            if !self.has_ended {
                return Ok(sample);
            }
            let input_samples = self.buffer_start + self.buffer.len() as u64;
            let output_samples =
                (input_samples * u64::from(self.output_hz)).div_ceil(self.reader.rate_hz.into());
            let section_end = self.section_start + output_samples;
            if index < section_end || !self.reader.start_next_section() {
                return Ok(sample);
            }

            self.section_start = section_end;
            self.buffer.clear();
            self.buffer_start = 0;
            self.has_ended = false;
        }
    }

    fn sample_in_section(&mut self, index: u64) -> Result<Option<StereoSample>, AudioError> {
        let input_hz = u64::from(self.reader.rate_hz);
        let output_hz = u64::from(self.output_hz);
        if input_hz == output_hz {
            return Ok(self.input(index, index)?.first().copied());
        }

        // The output sample falls at `whole + fraction` in the input. Integers keep that exact
        // however long the file is.
        let whole = index * input_hz / output_hz;
        let fraction = (index * input_hz % output_hz) as f64 / output_hz as f64;

        let cutoff = PASSBAND * (output_hz as f64 / input_hz as f64).min(1.0);
        let reach = (ZERO_CROSSINGS as f64 / cutoff) as u64 + 1;
        let first = whole.saturating_sub(reach);
        let neighbours = self.input(first, whole + reach)?;
        if neighbours.is_empty() {
            return Ok(None);
        }

        let centre = (whole - first) as f64 + fraction;
        let mut sum = [0.0; 2];
        for (offset, [left, right]) in neighbours.iter().enumerate() {
            if let Some(weight) = weight((offset as f64 - centre).abs(), cutoff) {
                sum[0] += left * weight;
                sum[1] += right * weight;
            }
        }
        Ok(Some(sum))
    }

    /// The input samples from `first` to `last` inclusive, or as many of them as the file has.
    fn input(&mut self, first: u64, last: u64) -> Result<&[StereoSample], AudioError> {
        self.drop_before(first);
        while !self.has_ended && self.buffer_start + self.buffer.len() as u64 <= last {
            self.has_ended = !self.reader.read_into(&mut self.buffer)?;
            self.drop_before(first);
        }
        Ok(&self.buffer[self.offset_of(first)..self.offset_of(last + 1)])
    }

    /// Keeps the buffer small, even while skipping to the middle of a long file.
    fn drop_before(&mut self, index: u64) {
        let passed = self.offset_of(index);
        if passed > MAX_PASSED_SAMPLES {
            self.buffer.drain(..passed);
            self.buffer_start += passed as u64;
        }
    }

    /// Where an input sample is in the buffer, clamped to the buffer's ends.
    fn offset_of(&self, index: u64) -> usize {
        (index.saturating_sub(self.buffer_start) as usize).min(self.buffer.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_wav::mono_wav;

    /// One second of a sine wave at half of full scale, to be read at 48 kHz.
    fn tone(tone_hz: f64, input_hz: u32) -> Resampler {
        let samples: Vec<i16> = (0..input_hz)
            .map(|index| 2.0 * PI * tone_hz * f64::from(index) / f64::from(input_hz))
            .map(|phase| (16_384.0 * libm::sin(phase)).round() as i16)
            .collect();
        let reader = SoundReader::new(mono_wav(input_hz, &samples)).unwrap();
        Resampler::new(reader, 48_000)
    }

    #[test]
    fn a_tone_keeps_its_pitch_level_and_phase() {
        let mut resampler = tone(1000.0, 44_100);
        for index in 30_000..30_200 {
            let expected = 0.5 * libm::sin(2.0 * PI * 1000.0 * index as f64 / 48_000.0);
            let [left, _] = resampler.sample(index).unwrap().unwrap();
            assert!((f64::from(left) - expected).abs() < 1e-3, "{index}");
        }
    }

    #[test]
    fn a_tone_above_the_new_nyquist_frequency_does_not_alias() {
        let mut resampler = tone(30_000.0, 96_000);
        for index in 1000..1200 {
            let [left, _] = resampler.sample(index).unwrap().unwrap();
            assert!(left.abs() < 1e-3, "{index}");
        }
    }

    #[test]
    fn there_is_no_sample_well_past_the_end() {
        assert_eq!(tone(1000.0, 44_100).sample(49_000).unwrap(), None);
    }
}
