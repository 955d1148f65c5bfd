//! Mixes a movie's sound into a temporary file, which ffmpeg reads while it is fed the frames.

use crate::atomic_file::PendingFile;
use crate::error::Outcome;
use reelwright_compile::Show;
use reelwright_sound::{Clipping, MixError};
use reelwright_spec::{Code, Diagnostic};
use std::ops::Range;

/// Writes the sound of `ranges` of the show's frames to `file`. Returns a warning if the mix clips.
pub fn mix_into(
    file: &PendingFile,
    show: &Show,
    ranges: &[Range<u32>],
) -> Outcome<Option<Diagnostic>> {
    match reelwright_sound::mix(&show.sounds, ranges, show.rate, file.as_file()) {
        Ok(clipping) => Ok(clipping.map(clipping_warning)),
        Err(MixError::Write(error)) => Err(file.unwritable(&error)),
        Err(error @ MixError::Undecodable { .. }) => {
            Err(Diagnostic::new(Code::Unreadable, "/output/movie", error.to_string()).into())
        }
    }
}

fn clipping_warning(Clipping { frame, excess_db }: Clipping) -> Diagnostic {
    let message = format!("the mix is {excess_db:.1} dB too loud on frame {frame}, and is clipped");
    Diagnostic::new(Code::Clipped, "/output/movie", message)
        .with_help("lower the `gainDb` of what plays there")
}
