//! Sound files: WAV, FLAC, Ogg Vorbis and MP3.

mod framing;
mod reader;

pub use reader::{AudioError, SoundReader, length_frames};
