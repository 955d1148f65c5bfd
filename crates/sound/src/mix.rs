//! Mixes speech and other sounds into one stereo track.
//!
//! Positions are counted in samples at [`SAMPLE_RATE_HZ`] from the start of the episode. A frame's
//! position is worked out in integers, so nothing drifts, and mixing part of an episode gives
//! exactly the same samples as that part of the full mix. A *run* is a range of frames with no gap
//! in it.

use crate::resample::{Resampler, StereoSample};
use reelwright_formats::audio::{AudioError, SoundReader};
use reelwright_util::{Blob, FrameRate, libm};
use std::collections::VecDeque;
use std::io::{self, BufWriter, Write};
use std::ops::Range;

/// The sample rate of the mix.
pub const SAMPLE_RATE_HZ: u32 = 48_000;

/// The mix is made this many samples at a time, so that its memory does not grow with its length.
const BLOCK_SAMPLES: usize = 8192;
/// The magnitude of the most negative 24-bit sample.
const FULL_SCALE: f32 = (1 << 23) as f32;
/// Resampling a file that touches full scale overshoots by up to this, which nobody can hear.
const MAX_HARMLESS_PEAK: f32 = 1.02;

/// A sound file, placed on the episode's timeline.
#[derive(Clone, Debug)]
pub struct Clip {
    /// What messages call the file.
    pub name: String,
    /// A WAV, FLAC, Ogg Vorbis or MP3 file.
    pub file: Blob,
    pub start_frame: u32,
    /// The clip is cut off after this many frames. With `None` it plays to its end.
    pub frames: Option<u32>,
    pub gain_db: f32,
}

/// The loudest point of a mix that went over full scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clipping {
    pub frame: u32,
    pub excess_db: f32,
}

/// Why a mix could not be made.
#[derive(Debug, thiserror::Error)]
pub enum MixError {
    #[error("cannot mix `{name}`: {reason}")]
    Undecodable { name: String, reason: AudioError },
    #[error(transparent)]
    Write(#[from] io::Error),
}

/// Writes the sound of `runs`, which must be in rising order, one straight after another.
///
/// The format is raw interleaved stereo, 24-bit little-endian, which ffmpeg calls `s24le`. Returns
/// the loudest point if the mix clipped.
pub fn mix(
    clips: &[Clip],
    runs: &[Range<u32>],
    rate: FrameRate,
    output: impl Write,
) -> Result<Option<Clipping>, MixError> {
    let mut mixer = Mixer::new(clips, rate);
    let mut meter = PeakMeter::new();
    let mut output = BufWriter::new(output);

    for samples in sample_ranges(runs, rate) {
        for block_start in samples.clone().step_by(BLOCK_SAMPLES) {
            let length = BLOCK_SAMPLES.min((samples.end - block_start) as usize);
            let block = mixer.block(block_start, length)?;
            meter.measure(block_start, &block);
            for &level in block.as_flattened() {
                output.write_all(&to_s24le(level))?;
            }
        }
    }
    output.flush()?;
    Ok(meter.clipping(rate))
}

/// The sample that is nearest the start of a frame.
fn sample_at(frame: u32, rate: FrameRate) -> u64 {
    rate.ticks_in(frame, SAMPLE_RATE_HZ)
}

/// The samples of the episode that go with each run.
fn sample_ranges(runs: &[Range<u32>], rate: FrameRate) -> Vec<Range<u64>> {
    if let [run] = runs {
        let samples = sample_at(run.start, rate)..sample_at(run.end, rate);
        return vec![samples];
    }

    // A frame need not be a whole number of samples. Measuring each run where it falls in the
    // movie, and not in the episode, keeps the rounding from adding up over many runs.
    let mut ranges = Vec::new();
    let mut movie_frames = 0;
    for run in runs {
        let movie_start = sample_at(movie_frames, rate);
        movie_frames += run.len() as u32;
        let length = sample_at(movie_frames, rate) - movie_start;

        let start = sample_at(run.start, rate);
        ranges.push(start..start + length);
    }
    ranges
}

fn to_s24le(level: f32) -> [u8; 3] {
    let scaled = (level * FULL_SCALE).round();
    let [low, middle, high, _] = (scaled.clamp(-FULL_SCALE, FULL_SCALE - 1.0) as i32).to_le_bytes();
    [low, middle, high]
}

/// Sums the clips a block at a time. A clip has a decoder only while it plays.
struct Mixer<'a> {
    rate: FrameRate,
    /// The clips that have not started, earliest first.
    waiting: VecDeque<&'a Clip>,
    /// In the order in which they started, which is the order in which they are summed.
    playing: Vec<Voice<'a>>,
}

impl<'a> Mixer<'a> {
    fn new(clips: &'a [Clip], rate: FrameRate) -> Mixer<'a> {
        let mut waiting: Vec<&Clip> = clips.iter().collect();
        waiting.sort_by_key(|clip| clip.start_frame);
        Mixer {
            rate,
            waiting: waiting.into(),
            playing: Vec::new(),
        }
    }

    /// The `length` samples from `start`. Blocks must be asked for in order.
    fn block(&mut self, start: u64, length: usize) -> Result<Vec<StereoSample>, MixError> {
        let mut block = vec![[0.0; 2]; length];
        for voice in std::mem::take(&mut self.playing) {
            self.play(voice, start, &mut block)?;
        }

        let rate = self.rate;
        let horizon = start + BLOCK_SAMPLES as u64;
        let is_due = |clip: &mut &Clip| sample_at(clip.start_frame, rate) < horizon;
        while let Some(clip) = self.waiting.pop_front_if(is_due) {
            self.play(Voice::start(clip, rate)?, start, &mut block)?;
        }
        Ok(block)
    }

    /// Adds a voice to a block, and keeps it for the next block unless it has ended.
    fn play(
        &mut self,
        mut voice: Voice<'a>,
        block_start: u64,
        block: &mut [StereoSample],
    ) -> Result<(), MixError> {
        let block_end = block_start + block.len() as u64;
        for position in block_start.max(voice.span.start)..block_end.min(voice.span.end) {
            let Some([left, right]) = voice.sample(position)? else {
                return Ok(());
            };
            let sum = &mut block[(position - block_start) as usize];
            sum[0] += left * voice.gain;
            sum[1] += right * voice.gain;
        }

        if block_end < voice.span.end {
            self.playing.push(voice);
        }
        Ok(())
    }
}

/// A clip that is playing.
struct Voice<'a> {
    clip: &'a Clip,
    /// The samples of the episode during which it may sound.
    span: Range<u64>,
    /// The clip's gain as a factor of amplitude.
    gain: f32,
    resampler: Resampler,
}

impl<'a> Voice<'a> {
    fn start(clip: &'a Clip, rate: FrameRate) -> Result<Voice<'a>, MixError> {
        let reader = SoundReader::new(clip.file.clone()).map_err(|e| undecodable(clip, e))?;
        let end = match clip.frames {
            Some(frames) => sample_at(clip.start_frame + frames, rate),
            None => u64::MAX,
        };
        Ok(Voice {
            clip,
            span: sample_at(clip.start_frame, rate)..end,
            gain: libm::powf(10.0, clip.gain_db / 20.0),
            resampler: Resampler::new(reader, SAMPLE_RATE_HZ),
        })
    }

    /// The clip's sample, before its gain, at a position in the episode. `None` once the file ends.
    fn sample(&mut self, position: u64) -> Result<Option<StereoSample>, MixError> {
        self.resampler
            .sample(position - self.span.start)
            .map_err(|reason| undecodable(self.clip, reason))
    }
}

fn undecodable(clip: &Clip, reason: AudioError) -> MixError {
    let name = clip.name.clone();
    MixError::Undecodable { name, reason }
}

/// Finds the loudest sample that is audibly over full scale.
struct PeakMeter {
    peak: f32,
    position: Option<u64>,
}

impl PeakMeter {
    fn new() -> PeakMeter {
        PeakMeter {
            peak: MAX_HARMLESS_PEAK,
            position: None,
        }
    }

    fn measure(&mut self, block_start: u64, block: &[StereoSample]) {
        for (position, [left, right]) in (block_start..).zip(block) {
            let level = left.abs().max(right.abs());
            if level > self.peak {
                self.peak = level;
                self.position = Some(position);
            }
        }
    }

    fn clipping(&self, rate: FrameRate) -> Option<Clipping> {
        let time_sec = self.position? as f64 / f64::from(SAMPLE_RATE_HZ);
        Some(Clipping {
            frame: (time_sec / rate.seconds_in(1)) as u32,
            excess_db: 20.0 * libm::log10f(self.peak),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_wav::mono_wav;

    const RATE: FrameRate = FrameRate {
        frames: 24,
        seconds: 1,
    };
    const SAMPLES_PER_FRAME: usize = 2000;

    /// A clip that holds one level for two frames.
    fn steady(level: i16, start_frame: u32) -> Clip {
        Clip {
            name: "steady.wav".into(),
            file: mono_wav(SAMPLE_RATE_HZ, &[level; 2 * SAMPLES_PER_FRAME]),
            start_frame,
            frames: None,
            gain_db: 0.0,
        }
    }

    /// The top 16 bits of the left channel at the start of each frame, and any clipping.
    fn mixed(clips: &[Clip], frames: Range<u32>) -> (Vec<i16>, Option<Clipping>) {
        let mut bytes = Vec::new();
        let clipping = mix(clips, &[frames], RATE, &mut bytes).unwrap();
        let frames = bytes.chunks_exact(6 * SAMPLES_PER_FRAME);
        let levels = frames.map(|frame| i16::from_le_bytes([frame[1], frame[2]]));
        (levels.collect(), clipping)
    }

    #[test]
    fn clips_start_on_their_frames_and_add_up() {
        let clips = [steady(20, 2), steady(100, 1)];
        assert_eq!(mixed(&clips, 0..5), (vec![0, 100, 120, 20, 0], None));
        assert_eq!(mixed(&clips, 2..4), (vec![120, 20], None));
    }

    #[test]
    fn a_clip_is_cut_off_after_its_frames() {
        let mut clip = steady(100, 0);
        clip.frames = Some(1);
        assert_eq!(mixed(&[clip], 0..2), (vec![100, 0], None));
    }

    #[test]
    fn twice_full_scale_is_clipped_and_reported_as_six_decibels() {
        let (levels, clipping) = mixed(&[steady(i16::MIN, 5), steady(i16::MIN, 6)], 5..8);
        assert_eq!(levels, [i16::MIN; 3]);

        let clipping = clipping.unwrap();
        assert_eq!(clipping.frame, 6);
        assert!((clipping.excess_db - 6.02).abs() < 0.01);
    }

    #[test]
    fn many_short_runs_are_as_long_as_one_long_one() {
        let ntsc = FrameRate {
            frames: 30_000,
            seconds: 1001,
        };
        let runs: Vec<_> = (0..100).map(|run| 5 * run..5 * run + 1).collect();
        let ranges = sample_ranges(&runs, ntsc);
        let total: u64 = ranges.iter().map(|range| range.end - range.start).sum();
        assert_eq!(total, 160_160);
    }

    #[test]
    fn a_file_that_is_not_sound_is_named() {
        let mut clip = steady(0, 0);
        clip.file = Blob::new(b"not a sound".to_vec());
        let frames = 0..1;
        let error = mix(&[clip], &[frames], RATE, io::sink()).unwrap_err();
        assert!(error.to_string().starts_with("cannot mix `steady.wav`: "));
    }
}
