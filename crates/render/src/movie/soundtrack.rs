//! Mixes a movie's sound into a temporary file, which ffmpeg reads while it is fed the frames.

use crate::atomic_file::PendingFile;
use crate::error::Outcome;
use reelwright_compile::Show;
use reelwright_sound::MixError;
use reelwright_spec::{Code, Diagnostic};
use std::ops::Range;

/// Writes the sound of `ranges` of the show's frames to `file`.
pub fn mix_into(file: &PendingFile, show: &Show, ranges: &[Range<u32>]) -> Outcome<()> {
    match reelwright_sound::mix(&show.sounds, ranges, show.rate, file.as_file()) {
        Ok(()) => Ok(()),
        Err(MixError::Write(error)) => Err(file.unwritable(&error)),
        Err(error @ MixError::Undecodable { .. }) => {
            Err(Diagnostic::new(Code::Unreadable, "/output/movie", error.to_string()).into())
        }
    }
}
