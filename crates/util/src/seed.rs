//! Random numbers that are hashes of a seed.
//!
//! There is no generator with a state, so a value never depends on which values were asked for
//! before it. That lets frames be drawn in any order.

use crate::math::{lerp, smoothstep};

/// A source of repeatable values. Derive one for each use, so that adding a use disturbs no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub u32);

impl Seed {
    /// An unrelated seed for each `index`.
    pub fn at(self, index: u32) -> Seed {
        // `scramble` takes 0 to 0, so without this every seed derived from 0 at 0 would be 0.
        const GOLDEN_RATIO_BITS: u32 = 0x9e37_79b9;

        let combined = scramble(self.0).wrapping_add(index);
        Seed(scramble(combined ^ GOLDEN_RATIO_BITS))
    }

    /// An unrelated seed for each `name`.
    pub fn named(self, name: &str) -> Seed {
        name.bytes()
            .fold(self.at(0), |seed, byte| seed.at(byte.into()))
    }

    /// Uniform in 0..1.
    pub fn unit(self) -> f32 {
        // An `f32` holds 24 bits exactly, so the result is never rounded up to 1.
        (scramble(self.0) >> 8) as f32 / (1 << 24) as f32
    }

    /// Uniform in `from..to`.
    pub fn range(self, from: f32, to: f32) -> f32 {
        lerp(from, to, self.unit())
    }

    /// Smooth noise in -1..1 that reaches a new value at each whole `time`.
    pub fn noise(self, time: f64) -> f32 {
        let cell = time.floor();
        let value = |step: i64| self.at((cell as i64 + step) as u32).range(-1.0, 1.0);
        lerp(
            value(0),
            value(1),
            smoothstep(0.0, 1.0, (time - cell) as f32),
        )
    }
}

/// The finaliser of MurmurHash3: every input bit reaches every output bit.
fn scramble(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0xc2b2_ae35);
    bits ^ (bits >> 16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_spread_evenly() {
        let mut tenths = [0; 10];
        for i in 0..10_000 {
            tenths[(Seed(0).at(i).unit() * 10.0) as usize] += 1;
        }
        assert!(
            tenths.iter().all(|count| (900..1100).contains(count)),
            "{tenths:?}"
        );
    }

    #[test]
    fn noise_is_continuous_across_cells() {
        assert!((Seed(5).noise(2.9999) - Seed(5).noise(3.0)).abs() < 1e-3);
    }
}
