//! Mixes speech and other sounds into one stereo track, which a limiter holds under full scale.
//!
//! Positions are counted in samples at [`SAMPLE_RATE_HZ`] from the start of the episode. A frame's
//! position is worked out in integers, so nothing drifts, and mixing part of an episode gives
//! exactly the same samples as that part of the full mix. A *run* is a range of frames with no gap
//! in it.

use crate::limiter::{LOOK_AHEAD_SAMPLES, Limiter, MEMORY_SAMPLES};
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
/// Sound that is cut off fades over this many samples, which is 5 ms. A sudden step would pop.
const CUT_RAMP_SAMPLES: u64 = 240;
/// The magnitude of the most negative 24-bit sample.
const FULL_SCALE: f32 = (1 << 23) as f32;

/// A sound file, placed on the episode's timeline.
#[derive(Clone, Debug)]
pub struct Clip {
    /// What messages call the file.
    pub name: String,
    pub file: Blob,
    pub start_frame: u32,
    /// The clip is cut off after this many frames, with a short fade. With `None` it plays to its
    /// end.
    pub frames: Option<u32>,
    pub gain_db: f32,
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
/// The format is raw interleaved stereo, 24-bit little-endian, which ffmpeg calls `s24le`.
pub fn mix(
    clips: &[Clip],
    runs: &[Range<u32>],
    rate: FrameRate,
    output: impl Write,
) -> Result<(), MixError> {
    let mut limited = LimitedMix::new(Mixer::new(clips, rate));
    let mut output = BufWriter::new(output);

    for samples in sample_ranges(runs, rate) {
        limited.skip_to(samples.start)?;
        for _ in samples {
            for level in limited.next_sample()? {
                output.write_all(&to_s24le(level))?;
            }
        }
    }
    Ok(output.flush()?)
}

/// The gain at some number of samples from a cut.
fn cut_ramp(distance: u64) -> f32 {
    distance.min(CUT_RAMP_SAMPLES) as f32 / CUT_RAMP_SAMPLES as f32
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

/// The mix after the limiter, a sample at a time.
struct LimitedMix<'a> {
    mixer: Mixer<'a>,
    limiter: Limiter,
    /// The samples that have been summed, and that the limiter has not taken yet.
    summed: std::vec::IntoIter<StereoSample>,
    /// The position of the next sample that the limiter takes.
    input_position: u64,
}

impl<'a> LimitedMix<'a> {
    fn new(mixer: Mixer<'a>) -> LimitedMix<'a> {
        LimitedMix {
            mixer,
            limiter: Limiter::new(),
            summed: Default::default(),
            input_position: 0,
        }
    }

    /// Goes forward to `position`, having let the limiter hear all that decides its gain there.
    fn skip_to(&mut self, position: u64) -> Result<(), MixError> {
        let first_needed = position.saturating_sub(MEMORY_SAMPLES);
        if first_needed > self.input_position + self.summed.len() as u64 {
            self.summed = Default::default();
            self.input_position = first_needed;
        }
        while self.input_position < position + LOOK_AHEAD_SAMPLES {
            self.next_sample()?;
        }
        Ok(())
    }

    fn next_sample(&mut self) -> Result<StereoSample, MixError> {
        if self.summed.len() == 0 {
            self.summed = self.mixer.block(self.input_position)?.into_iter();
        }
        self.input_position += 1;
        let sample = self.summed.next().expect("a block is not empty");
        Ok(self.limiter.process(sample))
    }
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

    /// The block of samples from `start`. Blocks must be asked for in order.
    fn block(&mut self, start: u64) -> Result<Vec<StereoSample>, MixError> {
        let mut block = vec![[0.0; 2]; BLOCK_SAMPLES];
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
            let gain = voice.gain * cut_ramp(voice.span.end - 1 - position);
            sum[0] += left * gain;
            sum[1] += right * gain;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_wav::mono_wav;

    const RATE: FrameRate = FrameRate {
        frames: 24,
        seconds: 1,
    };
    const SAMPLES_PER_FRAME: usize = 2000;
    const BYTES_PER_FRAME: usize = 6 * SAMPLES_PER_FRAME;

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

    fn bytes_of(clips: &[Clip], runs: &[Range<u32>]) -> Vec<u8> {
        let mut bytes = Vec::new();
        mix(clips, runs, RATE, &mut bytes).unwrap();
        bytes
    }

    /// The top 16 bits of the left channel at the start of each frame.
    fn mixed(clips: &[Clip], frames: Range<u32>) -> Vec<i16> {
        let bytes = bytes_of(clips, &[frames]);
        let frames = bytes.chunks_exact(BYTES_PER_FRAME);
        let levels = frames.map(|frame| i16::from_le_bytes([frame[1], frame[2]]));
        levels.collect()
    }

    #[test]
    fn clips_start_on_their_frames_and_add_up() {
        let clips = [steady(20, 2), steady(100, 1)];
        assert_eq!(mixed(&clips, 0..5), [0, 100, 120, 20, 0]);
        assert_eq!(mixed(&clips, 2..4), [120, 20]);
    }

    #[test]
    fn a_clip_is_cut_off_after_its_frames() {
        let mut clip = steady(100, 0);
        clip.frames = Some(1);
        assert_eq!(mixed(&[clip], 0..2), [100, 0]);
    }

    #[test]
    fn a_part_of_a_loud_mix_is_limited_as_the_whole_is() {
        let starts = [0, 1, 1, 3, 5, 20, 21, 23, 24, 38, 39];
        let clips = starts.map(|start_frame| steady(30_000, start_frame));
        let all_frames = 0..44;
        let whole = bytes_of(&clips, &[all_frames]);

        let runs = [3..4, 5..6, 23..24, 25..26, 38..39, 40..41];
        let mut expected = Vec::new();
        for run in &runs {
            let start = run.start as usize * BYTES_PER_FRAME;
            expected.extend_from_slice(&whole[start..start + BYTES_PER_FRAME]);
        }
        assert!(bytes_of(&clips, &runs) == expected);
        assert_eq!(mixed(&clips, 1..2), [(0.966 * 32_768.0) as i16]);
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
