//! Finds how long a sound file plays, and whether any of it is damaged.

use super::error::AudioError;
use super::packets::Packets;
use super::{framing, mp4};
use reelwright_util::{Blob, FrameRate};

/// Every usual sample rate divides this, so that lengths at several rates add up exactly.
const TICKS_PER_SEC: u128 = 112_896_000;

/// How much of a file is decoded. Its length is the same either way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scrutiny {
    /// Only enough to know that it plays, which is far quicker.
    Start,
    /// All of it, which finds every damaged packet.
    Whole,
}

#[derive(Debug)]
pub struct Measurement {
    /// The number of video frames that it takes to play, rounded up.
    pub length_frames: u64,
    /// When the first damage that was found comes. Silence takes the place of what is damaged.
    pub first_damage_sec: Option<f64>,
}

/// Measures a file by its packets, since the length in a header may be missing, or a guess, or have
/// been written before the recording was. A file that has less than its header is sure of is
/// refused.
pub fn measure(file: Blob, rate: FrameRate, scrutiny: Scrutiny) -> Result<Measurement, AudioError> {
    if framing::is_cut_short(&file) || mp4::is_cut_short(&file) {
        return Err(AudioError::CutShort);
    }
    let mut packets = Packets::new(file)?;
    let decodes_all = scrutiny == Scrutiny::Whole && !packets.is_uncompressed();

    let mut elapsed = Elapsed::default();
    let mut has_decoded = false;
    let mut first_damage_sec = None;
    while let Some(timed) = packets.next()? {
        let mut is_damaged = timed.lost_samples > 0;
        if decodes_all || !has_decoded {
            let is_decoded = packets.decode(&timed).is_some();
            has_decoded |= is_decoded;
            is_damaged |= !is_decoded;
        }
        if is_damaged && first_damage_sec.is_none() {
            first_damage_sec = Some(elapsed.ticks() as f64 / TICKS_PER_SEC as f64);
        }
        let samples = timed.lost_samples + (timed.heard.end - timed.heard.start);
        elapsed.add(samples, timed.rate_hz);
    }

    if packets.has_ended_early() {
        return Err(AudioError::CutShort);
    }
    let numerator = elapsed.ticks() * u128::from(rate.frames);
    match numerator.div_ceil(TICKS_PER_SEC * u128::from(rate.seconds)) {
        0 => Err(AudioError::NoSound),
        _ if !has_decoded => Err(AudioError::Undecodable),
        frames => Ok(Measurement {
            length_frames: u64::try_from(frames).unwrap_or(u64::MAX),
            first_damage_sec,
        }),
    }
}

/// A time that is counted in samples, at a rate which may change.
#[derive(Default)]
struct Elapsed {
    /// Up to the last change of rate.
    earlier_ticks: u128,
    samples: u128,
    rate_hz: u32,
}

impl Elapsed {
    fn add(&mut self, samples: u64, rate_hz: u32) {
        if rate_hz != self.rate_hz {
            *self = Elapsed {
                earlier_ticks: self.ticks(),
                samples: 0,
                rate_hz,
            };
        }
        self.samples += u128::from(samples);
    }

    fn ticks(&self) -> u128 {
        self.earlier_ticks + self.samples * TICKS_PER_SEC / u128::from(self.rate_hz.max(1))
    }
}
