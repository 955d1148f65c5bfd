//! Reads a sound file at another sample rate. Each sample is a windowed sinc of the file's own, so it does not depend on
//! where the reading began, and has no delay to make up for.

use reelwright_spec::audio::SoundReader;
use reelwright_util::libm;
use std::f64::consts::PI;
use std::sync::LazyLock;

/// The kernel's reach each way, in its own zero crossings, and the steps between two that are tabulated.
const CROSSINGS: usize = 24;
const STEPS: usize = 512;
/// The share of the lower rate's band that is kept; the filter falls away in the rest.
const BAND: f64 = 0.94;
/// Samples that are no longer needed are let go once there are this many.
const SPARE_SAMPLES: usize = 16_384;

/// A sinc under a Blackman window.
static KERNEL: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let at = |step: usize| {
        let x = PI * step as f64 / STEPS as f64;
        let window = 0.42
            + 0.5 * libm::cos(x / CROSSINGS as f64)
            + 0.08 * libm::cos(2.0 * x / CROSSINGS as f64);
        if step == 0 {
            1.0
        } else {
            (libm::sin(x) / x * window) as f32
        }
    };
    (0..=CROSSINGS * STEPS).map(at).collect()
});

pub(super) struct Resampled {
    reader: SoundReader,
    rate_hz: u32,
    /// The file's samples from `first` on, as far as they have been read.
    held: Vec<[f32; 2]>,
    first: u64,
    ended: bool,
}

impl Resampled {
    pub fn new(reader: SoundReader, rate_hz: u32) -> Resampled {
        Resampled {
            reader,
            rate_hz,
            held: Vec::new(),
            first: 0,
            ended: false,
        }
    }

    /// Those of the file's samples from `from` to `to` that it has.
    fn read(&mut self, from: u64, to: u64) -> Result<&[[f32; 2]], String> {
        /// A caller may step back by a sample where two runs of frames are joined.
        const KEPT_SAMPLES: usize = 64;
        loop {
            let spare = (from.saturating_sub(self.first) as usize).min(self.held.len());
            if spare > SPARE_SAMPLES {
                self.held.drain(..spare - KEPT_SAMPLES);
                self.first += (spare - KEPT_SAMPLES) as u64;
            }
            if self.ended || self.first + self.held.len() as u64 > to {
                let [from, end] = [from, to + 1]
                    .map(|at| (at.saturating_sub(self.first) as usize).min(self.held.len()));
                return Ok(&self.held[from..end]);
            }
            self.ended = !self.reader.read_into(&mut self.held)?;
        }
    }

    /// A sample at the new rate, or none past the end. They must be asked for in rising order.
    pub fn at(&mut self, index: u64) -> Result<Option<[f32; 2]>, String> {
        let (own_hz, new_hz) = (u64::from(self.reader.rate_hz), u64::from(self.rate_hz));
        if own_hz == new_hz {
            return Ok(self.read(index, index)?.first().copied());
        }
        let cutoff = BAND * (new_hz as f64 / own_hz as f64).min(1.0);
        let (whole, reach) = (
            index * own_hz / new_hz,
            (CROSSINGS as f64 / cutoff) as u64 + 1,
        );
        let from = whole.saturating_sub(reach);
        let place = (whole - from) as f64 + (index * own_hz % new_hz) as f64 / new_hz as f64;
        let (near, mut sum) = (self.read(from, whole + reach)?, [0.0; 2]);
        for (offset, sample) in near.iter().enumerate() {
            let step = (offset as f64 - place).abs() * cutoff * STEPS as f64;
            if let Some(&[below, above]) = KERNEL.get(step as usize..step as usize + 2) {
                let weight = (below + (above - below) * step.fract() as f32) * cutoff as f32;
                sum = [sum[0] + sample[0] * weight, sum[1] + sample[1] * weight];
            }
        }
        Ok((!near.is_empty()).then_some(sum))
    }
}
