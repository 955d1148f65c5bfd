//! Reads WAV, FLAC, Ogg Vorbis and MP3 files.

use reelwright_util::FrameRate;
use std::f32::consts::FRAC_1_SQRT_2;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

const SILENT: &str = "it has no sound in it";
const SAMPLE_RATES_HZ: std::ops::RangeInclusive<u32> = 1000..=768_000;

/// A sound file, read from its start a piece at a time.
pub struct SoundReader {
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track_id: u32,
    pub rate_hz: u32,
    interleaved: Vec<f32>,
}

fn unreadable(error: Error) -> String {
    format!("it is not WAV, FLAC, Ogg Vorbis or MP3 sound that can be read ({error})")
}

impl SoundReader {
    pub fn open(file: &std::path::Path) -> Result<SoundReader, String> {
        let source = Box::new(std::fs::File::open(file).map_err(|error| error.to_string())?);
        let (probe, stream) = (
            symphonia::default::get_probe(),
            MediaSourceStream::new(source, Default::default()),
        );
        let format = probe
            .probe(
                &Default::default(),
                stream,
                Default::default(),
                Default::default(),
            )
            .map_err(unreadable)?;
        let track = format.default_track(TrackType::Audio).ok_or(SILENT)?;
        let codec = track
            .codec_params
            .as_ref()
            .and_then(|params| params.audio())
            .ok_or(SILENT)?;
        let rate_hz = codec
            .sample_rate
            .filter(|rate_hz| SAMPLE_RATES_HZ.contains(rate_hz));
        Ok(SoundReader {
            rate_hz: rate_hz.ok_or("its sample rate is not between 1 and 768 kHz")?,
            decoder: symphonia::default::get_codecs()
                .make_audio_decoder(codec, &Default::default())
                .map_err(unreadable)?,
            track_id: track.id,
            format,
            interleaved: Vec::new(),
        })
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, String> {
        loop {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track_id => {}
                Err(Error::IoError(error)) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
                    return Ok(None);
                }
                other => return other.map_err(unreadable),
            }
        }
    }

    /// Adds the next samples, as left and right, and says whether there were any left to read.
    pub fn read_into(&mut self, samples: &mut Vec<[f32; 2]>) -> Result<bool, String> {
        let Some(packet) = self.next_packet()? else {
            return Ok(false);
        };
        let decoded = self.decoder.decode(&packet).map_err(unreadable)?;
        decoded.copy_to_vec_interleaved(&mut self.interleaved);
        samples.extend(
            self.interleaved
                .chunks_exact(decoded.num_planes().max(1))
                .map(stereo),
        );
        Ok(true)
    }
}

/// Folds channels down, taking them to be in WAV's order. The low-frequency channel is left out, as is usual.
fn stereo(channels: &[f32]) -> [f32; 2] {
    let (front, centre, around) = match *channels {
        [] => ([0.0; 2], 0.0, &[][..]),
        [mono] => ([mono; 2], 0.0, &[][..]),
        [left, right] | [left, right, _, _] => ([left, right], 0.0, &channels[2..]),
        [left, right, centre, ..] => (
            [left, right],
            centre,
            &channels[if channels.len() < 6 { 3 } else { 4 }..],
        ),
    };
    let side = |side: usize| {
        front[side] + (centre + around.iter().skip(side).step_by(2).sum::<f32>()) * FRAC_1_SQRT_2
    };
    [side(0), side(1)].map(|sample| if sample.is_finite() { sample } else { 0.0 })
}

/// The frames that it takes to play a file, rounded up.
///
/// Its packets are counted, since a header may be missing, a guess, or written before the recording was.
pub(crate) fn length_frames(file: &std::path::Path, rate: FrameRate) -> Result<u64, String> {
    let mut reader = SoundReader::open(file)?;
    let tick = reader
        .format
        .default_track(TrackType::Audio)
        .and_then(|track| track.time_base)
        .ok_or(SILENT)?;
    let mut ticks = 0u128;
    while let Some(packet) = reader.next_packet()? {
        ticks += u128::from(packet.dur.get());
    }
    let above = ticks * u128::from(tick.numer.get()) * u128::from(rate.frames);
    match above.div_ceil(u128::from(tick.denom.get()) * u128::from(rate.seconds)) {
        0 => Err(SILENT.into()),
        frames => Ok(frames.min(u64::MAX.into()) as u64),
    }
}
