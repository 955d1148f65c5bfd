//! Sound files: WAV, AIFF, FLAC, Ogg Vorbis, MP3, and AAC or ALAC in M4A.
//!
//! A file's *container* holds *packets* of coded sound. [`packets`] decides how long each one
//! plays, without decoding it. Both [`measure`] and [`SoundReader`] go by that, so a file that has
//! been measured always plays, and for just that long.

mod downmix;
mod error;
mod framing;
mod measure;
mod mp3;
mod mp4;
mod packets;
mod reader;
#[cfg(test)]
mod tests;

pub use error::AudioError;
pub use measure::{Measurement, Scrutiny, measure};
pub use reader::SoundReader;
