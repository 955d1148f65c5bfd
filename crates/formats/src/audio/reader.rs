//! Decodes a sound file to stereo samples, a packet at a time.

use super::downmix;
use super::error::AudioError;
use super::packets::{Packets, TimedPacket};
use reelwright_util::Blob;

/// Decodes a sound file from its start, so that only a packet's samples are in memory at once.
///
/// It reads one *section* at a time, which is a stretch at one sample rate. Only a file that was
/// joined from others has more than one.
pub struct SoundReader {
    /// Samples per second in the current section, in each channel.
    pub rate_hz: u32,
    packets: Packets,
    /// `None` at the file's end.
    upcoming: Option<TimedPacket>,
    /// The latest packet's samples. The buffer is reused to avoid allocating.
    interleaved: Vec<f32>,
}

impl SoundReader {
    /// Reads a file's headers, telling its format from its contents.
    pub fn new(file: Blob) -> Result<SoundReader, AudioError> {
        let mut packets = Packets::new(file)?;
        let first = packets.next()?.ok_or(AudioError::NoSound)?;
        Ok(SoundReader {
            rate_hz: first.rate_hz,
            packets,
            upcoming: Some(first),
            interleaved: Vec::new(),
        })
    }

    /// Appends the next packet's samples, each as left and right. Returns false at the section's
    /// end. A damaged packet gives silence, so that what follows keeps its time.
    pub fn read_into(&mut self, samples: &mut Vec<[f32; 2]>) -> Result<bool, AudioError> {
        let Some(timed) = self.upcoming.take_if(|next| next.rate_hz == self.rate_hz) else {
            return Ok(false);
        };

        samples.resize(samples.len() + timed.lost_samples as usize, [0.0; 2]);
        let heard = timed.heard.start as usize..timed.heard.end as usize;
        let end = samples.len() + heard.len();
        let is_layout_stated = self.packets.is_layout_stated;
        if let Some(decoded) = self.packets.decode(&timed) {
            let gains = downmix::gains(decoded.spec().channels(), is_layout_stated);
            decoded.copy_to_vec_interleaved(&mut self.interleaved);
            let instants = self.interleaved.chunks_exact(gains.len().max(1));
            let instants = instants.take(heard.end).skip(heard.start);
            samples.extend(instants.map(|instant| downmix::mix(instant, &gains)));
        }
        samples.resize(end, [0.0; 2]);

        self.upcoming = self.packets.next()?;
        Ok(true)
    }

    /// Goes on from the end of one section to the next. Returns false if there is none.
    pub fn start_next_section(&mut self) -> bool {
        let Some(next) = &self.upcoming else {
            return false;
        };
        self.rate_hz = next.rate_hz;
        true
    }
}
