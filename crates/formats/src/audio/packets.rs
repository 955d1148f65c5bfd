//! Reads a sound file's packets in order, and decides which of each one's samples are heard.

use super::error::AudioError;
use super::mp3::FrameHeader;
use super::{framing, mp4};
use reelwright_util::Blob;
use std::io::{Cursor, ErrorKind, Read};
use std::ops::{Range, RangeInclusive};
use symphonia::core::audio::GenericAudioBufferRef;
use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_AAC, CODEC_ID_AC3, CODEC_ID_EAC3, CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_OPUS,
    CODEC_ID_SPEEX,
};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::well_known::{
    FORMAT_ID_AIFF, FORMAT_ID_FLAC, FORMAT_ID_ISOMP4, FORMAT_ID_MP3, FORMAT_ID_OGG, FORMAT_ID_WAVE,
};
use symphonia::core::formats::{FormatId, FormatReader, Track, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;

const SAMPLE_RATES_HZ: RangeInclusive<u32> = 1000..=768_000;
/// Encoders differ on whether a stated length counts an MP3's tag and its padding, which come to at
/// most two packets.
const STATED_LENGTH_SLACK_SAMPLES: u64 = 2 * 1152;
/// A jump forward in the packets' times is sound that was lost, if it is of such a length. A
/// shorter one is an encoder's rounding, and a longer one is a damaged time.
const LOST_SAMPLES: RangeInclusive<u64> = 256..=1 << 22;
/// No codec has a longer packet, so a longer stated time is a pause or damage.
const MAX_PACKET_SAMPLES: u64 = 1 << 20;

/// A packet, and what is heard of it.
pub(super) struct TimedPacket {
    pub packet: Packet,
    pub rate_hz: u32,
    /// The samples that were lost just before it. Silence takes their place.
    pub lost_samples: u64,
    /// Those of its decoded samples that are not the encoder's delay or padding.
    pub heard: Range<u64>,
}

pub(super) struct Packets {
    container: Box<dyn FormatReader>,
    format: FormatId,
    stream: Stream,
    /// The samples of the file that are heard, counted before any is trimmed.
    heard: Range<u64>,
    /// Whether the file says which speaker each channel is for.
    pub is_layout_stated: bool,
}

/// A stretch of a file that has one codec's settings. A chained Ogg file has several.
struct Stream {
    track: Track,
    codec: AudioCodecParameters,
    decoder: Box<dyn AudioDecoder>,
    rate_hz: u32,
    /// The samples of its packets so far, before any is trimmed.
    position: u64,
    /// When the next packet should start, on the track's own clock. `None` before the first.
    next_ticks: Option<i64>,
    last_mp3_header: Option<FrameHeader>,
}

impl Packets {
    /// Reads a file's headers, telling its format from its contents.
    pub fn new(file: Blob) -> Result<Packets, AudioError> {
        let source = MediaSourceStream::new(source_of(file.clone()), Default::default());
        let mut container = symphonia::default::get_probe().probe(
            &Default::default(),
            source,
            Default::default(),
            Default::default(),
        )?;
        let format = container.format_info().format;
        let stream = Stream::of(&*container)?;

        let heard = match format {
            FORMAT_ID_ISOMP4 => {
                mp4::heard_samples(&file, &mut *container, stream.track.id, stream.rate_hz)
            }
            _ => None,
        };
        Ok(Packets {
            container,
            format,
            stream,
            heard: heard.unwrap_or(0..u64::MAX),
            is_layout_stated: format != FORMAT_ID_WAVE || framing::has_channel_mask(&file),
        })
    }

    /// Whether its packets are samples as they are, which cannot fail to decode.
    pub fn is_uncompressed(&self) -> bool {
        let is_adpcm = self.stream.codec.frames_per_block > Some(1);
        matches!(self.format, FORMAT_ID_WAVE | FORMAT_ID_AIFF) && !is_adpcm
    }

    /// Decodes the packet that [`Packets::next`] gave last. `None` if it is damaged.
    pub fn decode(&mut self, latest: &TimedPacket) -> Option<GenericAudioBufferRef<'_>> {
        self.stream.decoder.decode(&latest.packet).ok()
    }

    /// At the file's end, whether it has had fewer samples than its header is sure of.
    pub fn has_ended_early(&self) -> bool {
        let Stream {
            track, position, ..
        } = &self.stream;
        let slack = match self.format {
            FORMAT_ID_FLAC | FORMAT_ID_AIFF => 0,
            FORMAT_ID_ISOMP4 => STATED_LENGTH_SLACK_SAMPLES,
            // The encoder's delay is in the tag that has the length. With no tag, that is a guess.
            FORMAT_ID_MP3 if track.delay.is_some() => STATED_LENGTH_SLACK_SAMPLES,
            _ => return false,
        };
        position + slack < track.num_frames.unwrap_or(0)
    }

    /// `None` at the file's end.
    pub fn next(&mut self) -> Result<Option<TimedPacket>, AudioError> {
        loop {
            match self.container.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.stream.track.id => {}
                Ok(packet) => return packet.map(|packet| self.time(packet)).transpose(),
                Err(SymphoniaError::ResetRequired) => self.stream = Stream::of(&*self.container)?,
                // A file that does not state its length ends in this way.
                Err(SymphoniaError::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    return Ok(None);
                }
                Err(error) => return Err(error.into()),
            }
        }
    }

    fn time(&mut self, packet: Packet) -> Result<TimedPacket, AudioError> {
        let stream = &mut self.stream;
        let mut rate_hz = stream.rate_hz;
        let mut samples = stream.samples_in(packet.dur.get()).min(MAX_PACKET_SAMPLES);
        let lost_samples = stream.samples_lost_before(&packet, self.format);
        let start = stream.position + lost_samples;

        let mut heard = self.heard.clone();
        if self.format == FORMAT_ID_MP3
            && let Some(header) = FrameHeader::of(&packet.data)
        {
            // A decoder keeps the rate and the channels of its first frame.
            let previous = stream.last_mp3_header.replace(header);
            if previous.is_some_and(|previous| previous != header) {
                stream.decoder = decoder_for(&stream.codec, self.format)?;
            }
            rate_hz = header.rate_hz;
            samples = header.samples;
            heard = stream.heard_in_mp3(start);
        }
        stream.position = start + samples;

        let in_packet = |position: u64| position.saturating_sub(start).min(samples);
        Ok(TimedPacket {
            packet,
            rate_hz,
            lost_samples,
            heard: in_packet(heard.start)..in_packet(heard.end),
        })
    }
}

impl Stream {
    fn of(container: &dyn FormatReader) -> Result<Stream, AudioError> {
        let track = container
            .default_track(TrackType::Audio)
            .ok_or(AudioError::NoSound)?;
        let codec = track
            .codec_params
            .as_ref()
            .and_then(|params| params.audio())
            .ok_or(AudioError::NoSound)?;
        let decoder = decoder_for(codec, container.format_info().format)?;
        // The decoder has the last word, since an MP4's own field cannot hold a rate over 65,535.
        let rate_hz = decoder
            .codec_params()
            .sample_rate
            .filter(|rate_hz| SAMPLE_RATES_HZ.contains(rate_hz))
            .ok_or(AudioError::SampleRate)?;
        Ok(Stream {
            track: track.clone(),
            codec: codec.clone(),
            decoder,
            rate_hz,
            position: 0,
            next_ticks: None,
            last_mp3_header: None,
        })
    }

    /// The samples in some ticks of the track's clock, to the nearest.
    fn samples_in(&self, ticks: u64) -> u64 {
        let Some(seconds_per_tick) = self.track.time_base else {
            return ticks;
        };
        let numerator =
            u128::from(ticks) * u128::from(seconds_per_tick.numer.get()) * u128::from(self.rate_hz);
        let denominator = u128::from(seconds_per_tick.denom.get());
        u64::try_from((numerator + denominator / 2) / denominator).unwrap_or(u64::MAX)
    }

    /// FLAC and Ogg have checksums, and their readers pass over a packet that fails one.
    fn samples_lost_before(&mut self, packet: &Packet, format: FormatId) -> u64 {
        let start_ticks = packet.pts.get();
        let parts = [packet.trim_start, packet.dur, packet.trim_end];
        let end_ticks = (parts.iter()).fold(start_ticks, |end, part| {
            end.saturating_add_unsigned(part.get())
        });
        let expected_ticks = self.next_ticks.replace(end_ticks).unwrap_or(start_ticks);

        let jump_ticks = start_ticks.saturating_sub(expected_ticks).max(0);
        let lost = self.samples_in(jump_ticks as u64);
        let has_checksums = matches!(format, FORMAT_ID_FLAC | FORMAT_ID_OGG);
        if has_checksums && LOST_SAMPLES.contains(&lost) {
            lost
        } else {
            0
        }
    }

    /// The samples of an MP3 file that are heard, as far as the frame at `position` is concerned.
    ///
    /// An encoder's tag speaks only for its own frames. Any that follow are of a file that was
    /// joined on, and are heard whole.
    fn heard_in_mp3(&self, position: u64) -> Range<u64> {
        let delay = u64::from(self.track.delay.unwrap_or(0));
        match self.track.num_frames.zip(self.track.padding) {
            Some((length, padding)) if position < delay + length + u64::from(padding) => {
                delay..delay + length
            }
            _ => delay..u64::MAX,
        }
    }
}

fn decoder_for(
    codec: &AudioCodecParameters,
    format: FormatId,
) -> Result<Box<dyn AudioDecoder>, AudioError> {
    // An Ogg packet's duration already leaves out what the decoder is to trim.
    let options = AudioDecoderOptions::default().gapless(format == FORMAT_ID_OGG);
    let decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &options);
    decoder.map_err(|error| match codec.codec {
        CODEC_ID_OPUS => AudioError::UnsupportedCodec("Opus"),
        CODEC_ID_SPEEX => AudioError::UnsupportedCodec("Speex"),
        CODEC_ID_AC3 | CODEC_ID_EAC3 => AudioError::UnsupportedCodec("Dolby Digital"),
        CODEC_ID_MP1 | CODEC_ID_MP2 => AudioError::UnsupportedCodec("MPEG layer 1 or 2"),
        CODEC_ID_AAC => AudioError::UnsupportedCodec("HE-AAC, or AAC in over two channels"),
        _ => error.into(),
    })
}

/// A file's bytes, with a plain WAV header if it is RF64 or an unfinished WAV.
fn source_of(file: Blob) -> Box<dyn MediaSource> {
    let header = framing::finished_header(&file);
    let mut rest = Cursor::new(file);
    let Some(header) = header else {
        return Box::new(rest);
    };
    rest.set_position(header.len() as u64);
    Box::new(ReadOnlySource::new(Cursor::new(header).chain(rest)))
}
