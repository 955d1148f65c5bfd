//! The errors of reading a sound file.

use symphonia::core::errors::Error as SymphoniaError;

/// Why a sound file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum AudioError {
    #[error("it is not WAV, AIFF, FLAC, Ogg Vorbis, MP3 or M4A sound that can be read ({0})")]
    Unreadable(#[from] SymphoniaError),
    #[error("its sound is coded as {0}, which is not read; convert it to FLAC or WAV")]
    UnsupportedCodec(&'static str),
    #[error("it has no sound in it")]
    NoSound,
    #[error("it is cut short, and has less sound than its header says; copy or export it again")]
    CutShort,
    #[error("it is damaged, and none of its sound can be decoded; copy or export it again")]
    Undecodable,
    #[error("its sample rate is not between 1 and 768 kHz")]
    SampleRate,
}
