//! Decodes WAV, FLAC, Ogg Vorbis and MP3 files to stereo samples, a packet at a time.

use super::framing;
use reelwright_util::{Blob, FrameRate};
use std::f32::consts::FRAC_1_SQRT_2;
use std::io::{Cursor, ErrorKind, Read};
use std::ops::RangeInclusive;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_FLAC, CODEC_ID_MP3};
use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;

const SAMPLE_RATES_HZ: RangeInclusive<u32> = 1000..=768_000;
/// Encoders differ on whether an MP3's stated length counts its tag and its padding, which come to
/// at most two packets.
const MP3_SLACK_SAMPLES: u64 = 2 * 1152;

/// Why a sound file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum AudioError {
    #[error("it is not WAV, FLAC, Ogg Vorbis or MP3 sound that can be read ({0})")]
    Unreadable(#[from] SymphoniaError),
    #[error("it has no sound in it")]
    NoSound,
    #[error("it is cut short, and has less sound than its header says; copy or export it again")]
    CutShort,
    #[error("its sample rate is not between 1 and 768 kHz")]
    SampleRate,
}

/// Decodes a sound file from its start, so that only a packet's samples are in memory at once.
pub struct SoundReader {
    /// Samples per second, in each channel.
    pub rate_hz: u32,
    container: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track_id: u32,
    /// The latest packet's samples. The buffer is reused to avoid allocating.
    interleaved: Vec<f32>,
}

impl SoundReader {
    /// Reads a file's headers, telling its format from its contents.
    pub fn new(file: Blob) -> Result<SoundReader, AudioError> {
        let stream = MediaSourceStream::new(source_of(file), Default::default());
        let container = symphonia::default::get_probe().probe(
            &Default::default(),
            stream,
            Default::default(),
            Default::default(),
        )?;

        let track = container
            .default_track(TrackType::Audio)
            .ok_or(AudioError::NoSound)?;
        let codec = track
            .codec_params
            .as_ref()
            .and_then(|params| params.audio())
            .ok_or(AudioError::NoSound)?;
        let rate_hz = codec
            .sample_rate
            .filter(|rate_hz| SAMPLE_RATES_HZ.contains(rate_hz))
            .ok_or(AudioError::SampleRate)?;

        let codecs = symphonia::default::get_codecs();
        Ok(SoundReader {
            rate_hz,
            decoder: codecs.make_audio_decoder(codec, &Default::default())?,
            track_id: track.id,
            container,
            interleaved: Vec::new(),
        })
    }

    /// Appends the next packet's samples, each as left and right. Returns false at the file's end.
    pub fn read_into(&mut self, samples: &mut Vec<[f32; 2]>) -> Result<bool, AudioError> {
        let Some(packet) = self.next_packet()? else {
            return Ok(false);
        };
        let decoded = self.decoder.decode(&packet)?;
        decoded.copy_to_vec_interleaved(&mut self.interleaved);

        let channel_count = decoded.num_planes().max(1);
        samples.extend(self.interleaved.chunks_exact(channel_count).map(downmix));
        Ok(true)
    }

    /// The fewest samples that a whole FLAC or MP3 file has, if its header is sure of that.
    fn promised_samples(&self) -> Option<u64> {
        let track = self.container.default_track(TrackType::Audio)?;
        let stated = track.num_frames?;
        match track.codec_params.as_ref()?.audio()?.codec {
            CODEC_ID_FLAC => Some(stated),
            // The encoder's delay is in the tag that has the length. With no tag, that is a guess.
            CODEC_ID_MP3 if track.delay.is_some() => stated.checked_sub(MP3_SLACK_SAMPLES),
            _ => None,
        }
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, AudioError> {
        loop {
            match self.container.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track_id => continue,
                Ok(packet) => return Ok(packet),
                // A file that does not state its length ends in this way.
                Err(SymphoniaError::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    return Ok(None);
                }
                Err(error) => return Err(error.into()),
            }
        }
    }
}

/// A file's bytes, with a mended header if it is an unfinished WAV.
fn source_of(file: Blob) -> Box<dyn MediaSource> {
    let header = framing::finished_header(&file);
    let mut rest = Cursor::new(file);
    let Some(header) = header else {
        return Box::new(rest);
    };
    rest.set_position(header.len() as u64);
    Box::new(ReadOnlySource::new(Cursor::new(header).chain(rest)))
}

/// The number of video frames that it takes to play a file, rounded up.
///
/// Its packets are counted, since the length in a header may be missing, or a guess, or have been
/// written before the recording was. A file that has less than its header is sure of is refused.
pub fn length_frames(file: Blob, rate: FrameRate) -> Result<u64, AudioError> {
    if framing::is_cut_short(&file) {
        return Err(AudioError::CutShort);
    }
    let mut reader = SoundReader::new(file)?;
    let seconds_per_tick = reader
        .container
        .default_track(TrackType::Audio)
        .and_then(|track| track.time_base)
        .ok_or(AudioError::NoSound)?;

    let mut ticks = 0;
    while let Some(packet) = reader.next_packet()? {
        ticks += u128::from(packet.dur.get());
    }

    // In the formats that promise a length, a tick is one sample.
    if ticks < reader.promised_samples().unwrap_or(0).into() {
        return Err(AudioError::CutShort);
    }

    let numerator = ticks * u128::from(seconds_per_tick.numer.get()) * u128::from(rate.frames);
    let denominator = u128::from(seconds_per_tick.denom.get()) * u128::from(rate.seconds);
    match numerator.div_ceil(denominator) {
        0 => Err(AudioError::NoSound),
        frames => Ok(u64::try_from(frames).unwrap_or(u64::MAX)),
    }
}

/// Mixes one sample of each channel down to left and right, taking them to be in WAV's order.
///
/// The centre and surround channels go in at -3 dB. The low-frequency channel of 5.1 and above is
/// left out, as is usual.
fn downmix(channels: &[f32]) -> [f32; 2] {
    let front = match *channels {
        [] => [0.0; 2],
        [mono] => [mono; 2],
        [left, right, ..] => [left, right],
    };
    let (centre, surround) = match channels {
        [] | [_] | [_, _] => (0.0, &[][..]),
        [_, _, quadraphonic_rear @ ..] if channels.len() == 4 => (0.0, quadraphonic_rear),
        [_, _, centre, _low_frequency, rest @ ..] if channels.len() >= 6 => (*centre, rest),
        [_, _, centre, rest @ ..] => (*centre, rest),
    };

    std::array::from_fn(|side| {
        // Surround channels come in pairs, left and then right.
        let surround: f32 = surround.iter().skip(side).step_by(2).sum();
        let sample = front[side] + (centre + surround) * FRAC_1_SQRT_2;
        if sample.is_finite() { sample } else { 0.0 }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: FrameRate = FrameRate {
        frames: 24,
        seconds: 1,
    };

    /// A WAV file of one channel of 16-bit samples.
    fn wav(rate_hz: u32, samples: &[i16]) -> Blob {
        let data_bytes = 2 * samples.len() as u32;
        let mut file = b"RIFF".to_vec();
        file.extend((36 + data_bytes).to_le_bytes());
        // A format chunk of 16 bytes, for PCM in one channel.
        file.extend(b"WAVEfmt \x10\0\0\0\x01\0\x01\0");
        file.extend(rate_hz.to_le_bytes());
        file.extend((2 * rate_hz).to_le_bytes());
        file.extend(b"\x02\0\x10\0data");
        file.extend(data_bytes.to_le_bytes());
        file.extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
        Blob::new(file)
    }

    #[test]
    fn mono_plays_on_both_sides() {
        let mut reader = SoundReader::new(wav(8000, &[16_384, -32_768])).unwrap();
        let mut samples = Vec::new();
        while reader.read_into(&mut samples).unwrap() {}
        assert_eq!(reader.rate_hz, 8000);
        assert_eq!(samples, [[0.5, 0.5], [-1.0, -1.0]]);
    }

    #[test]
    fn a_length_is_rounded_up_to_whole_frames() {
        assert_eq!(length_frames(wav(8000, &[0; 8000]), RATE).unwrap(), 24);
        assert_eq!(length_frames(wav(8000, &[0; 8001]), RATE).unwrap(), 25);
    }

    #[test]
    fn a_wav_that_has_lost_its_end_is_refused_and_an_unfinished_one_plays() {
        const SIZE_FIELDS: [usize; 2] = [4, 40];
        let whole = wav(8000, &[1; 8000]);
        let cut = length_frames(Blob::new(whole[..4000].to_vec()), RATE);
        assert!(matches!(cut, Err(AudioError::CutShort)));

        for placeholder in [0, 0x7fff_f000, u32::MAX] {
            let mut file = whole.to_vec();
            for offset in SIZE_FIELDS {
                file[offset..offset + 4].copy_from_slice(&placeholder.to_le_bytes());
            }
            assert_eq!(length_frames(Blob::new(file), RATE).unwrap(), 24);
        }
    }

    #[test]
    fn surround_goes_in_at_half_power_without_the_low_frequency_channel() {
        let gain = FRAC_1_SQRT_2;
        assert_eq!(downmix(&[1.0, 2.0, 4.0, 0.0]), [1.0 + 4.0 * gain, 2.0]);
        assert_eq!(downmix(&[0.0, 0.0, 1.0]), [gain, gain]);
        assert_eq!(downmix(&[0.0, 0.0, 1.0, 9.0, 0.0, 1.0]), [gain, 2.0 * gain]);
        assert_eq!(downmix(&[f32::NAN, 1.0]), [0.0, 1.0]);
    }

    #[test]
    fn unusable_files_are_refused() {
        let error = |file| length_frames(file, RATE).unwrap_err();
        let text = Blob::new(b"not a sound".to_vec());
        assert!(matches!(error(text), AudioError::Unreadable(_)));
        assert!(matches!(error(wav(8000, &[])), AudioError::NoSound));
        assert!(matches!(error(wav(500, &[0])), AudioError::SampleRate));
    }
}
