//! Mixes speech and other sounds into one track. A sample's place is worked out in whole numbers from its frame, so
//! nothing drifts, and a part of an episode has exactly the samples that the whole has there.

use super::Outcome;
use super::resample::Resampled;
use crate::folder::Part;
use reelwright_spec::audio::SoundReader;
use reelwright_spec::doc::Sound;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::{FrameRate, libm};
use std::io::{BufWriter, Write};
use std::ops::Range;

pub(super) const RATE_HZ: u32 = 48_000;
const BLOCK_SAMPLES: usize = 8192;
const FULL_SCALE: f32 = (1 << 23) as f32;
/// A peak no further over than this is only the ripple of resampling a file that touches full scale.
const UNHEARD_PEAK: f32 = 1.02;

/// The sample that is nearest the start of a frame.
fn sample_at(frame: u32, rate: FrameRate) -> u64 {
    rate.ticks_in(frame, RATE_HZ)
}

/// A sound that has begun.
struct Voice<'a> {
    sound: &'a Sound,
    samples: Range<u64>,
    gain: f32,
    source: Resampled,
}

fn unreadable(sound: &Sound, reason: String) -> Box<Diagnostic> {
    Diagnostic::new(
        Code::Unreadable,
        "/output/movie",
        format!("cannot mix `{}`: {reason}", sound.found_at.display()),
    )
    .into()
}

impl<'a> Voice<'a> {
    fn open(sound: &'a Sound, rate: FrameRate) -> Outcome<Voice<'a>> {
        let (start, reader) = (
            sound.start_frame.unwrap_or(0),
            SoundReader::open(&sound.found_at),
        );
        Ok(Voice {
            sound,
            samples: sample_at(start, rate)
                ..sound
                    .frames
                    .map_or(u64::MAX, |frames| sample_at(start + frames, rate)),
            gain: libm::powf(10.0, sound.gain_db / 20.0),
            source: Resampled::new(reader.map_err(|reason| unreadable(sound, reason))?, RATE_HZ),
        })
    }

    /// Adds itself to the block that starts at a sample, and says whether it goes on after it.
    fn add_to(&mut self, first: u64, block: &mut [[f32; 2]]) -> Outcome<bool> {
        let end = first + block.len() as u64;
        for at in first.max(self.samples.start)..end.min(self.samples.end) {
            let read = self
                .source
                .at(at - self.samples.start)
                .map_err(|reason| unreadable(self.sound, reason))?;
            let (Some([left, right]), sum) = (read, &mut block[(at - first) as usize]) else {
                return Ok(false);
            };
            *sum = [sum[0] + left * self.gain, sum[1] + right * self.gain];
        }
        Ok(end < self.samples.end)
    }
}

/// Writes the sound of some rising runs of frames, as 24-bit stereo, and warns if it is too loud.
pub(super) fn write(
    sounds: &[Sound],
    runs: &[Range<u32>],
    rate: FrameRate,
    part: &Part,
) -> Outcome<Option<Diagnostic>> {
    let mut waiting: Vec<_> = sounds.iter().collect();
    waiting.sort_by_key(|sound| sound.start_frame);
    let (mut waiting, mut voices) = (waiting.into_iter().peekable(), Vec::new());
    let mut file = BufWriter::new(part.reopen().map_err(|error| part.unwritable(&error))?);
    let (mut frames_done, mut loudest) = (0, (UNHEARD_PEAK, None));
    for run in runs {
        // Where runs are joined, each takes the samples that keep the movie's sound as long as its picture.
        let (start, before) = (sample_at(run.start, rate), sample_at(frames_done, rate));
        frames_done += run.len() as u32;
        let end = if runs.len() == 1 {
            sample_at(run.end, rate)
        } else {
            start + sample_at(frames_done, rate) - before
        };
        for first in (start..end).step_by(BLOCK_SAMPLES) {
            let mut block = vec![[0.0; 2]; BLOCK_SAMPLES.min((end - first) as usize)];
            let has_begun = |sound: &&Sound| {
                sample_at(sound.start_frame.unwrap_or(0), rate) < first + BLOCK_SAMPLES as u64
            };
            let begun = std::iter::from_fn(|| waiting.next_if(has_begun))
                .map(|sound| Voice::open(sound, rate));
            for voice in std::mem::take(&mut voices).into_iter().map(Ok).chain(begun) {
                let mut voice = voice?;
                if voice.add_to(first, &mut block)? {
                    voices.push(voice);
                }
            }
            for (index, &sample) in block.as_flattened().iter().enumerate() {
                if sample.abs() > loudest.0 {
                    loudest = (sample.abs(), Some(first + index as u64 / 2));
                }
                let level = (sample * FULL_SCALE)
                    .round()
                    .clamp(-FULL_SCALE, FULL_SCALE - 1.0) as i32;
                file.write_all(&level.to_le_bytes()[..3])
                    .map_err(|error| part.unwritable(&error))?;
            }
        }
    }
    file.flush().map_err(|error| part.unwritable(&error))?;
    Ok(loudest.1.map(|sample| {
        let (frame, over_db) = (
            sample as f64 / f64::from(RATE_HZ) / rate.seconds_in(1),
            20.0 * libm::log10f(loudest.0),
        );
        let message = format!(
            "the mix is {over_db:.1} dB too loud on frame {}, and is clipped",
            frame as u32
        );
        Diagnostic::new(Code::Clipped, "/output/movie", message)
            .with_help("lower the `gainDb` of what plays there")
    }))
}
