//! Reads SubRip (SRT) and WebVTT subtitles as plain text. Styling and positions are left out.
//!
//! In both formats a *cue* is a timing line, `start --> end`, and then its text. SubRip has no
//! standard and people edit both by hand, so the aim is that no word is lost and no time code is
//! shown.

mod cues;
mod markup;
mod timing;

pub use cues::{Subtitle, SubtitleFile, parse};
