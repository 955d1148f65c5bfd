//! The sound mix, and mouth shapes from text.
//!
//! [`mix()`] sums an episode's [`Clip`]s into the soundtrack of its movie. [`spelling`] guesses lip
//! sync for a line that has no recording. Nothing here opens a file: sound arrives as bytes.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod limiter;
mod mix;
mod resample;
pub mod spelling;
#[cfg(test)]
mod test_wav;

pub use mix::{Clip, MixError, SAMPLE_RATE_HZ, mix};
