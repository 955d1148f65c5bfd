//! An actor's lines of dialogue, and the mouth shapes, or *visemes*, that go with them.
//!
//! A [`Cue`] is a frame, written as a number or as a moment of a line of dialogue.

use crate::cue::{Cue, Length, Moment};
use crate::doc::Allowance;
use crate::doc::defaults::film_rate;
use crate::value::Fps;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One line of dialogue.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Speech {
    /// The line's name in cues. A line called `ask` gives the cues `ask.start` and `ask.end`.
    pub id: Option<String>,
    /// The frame on which the line starts.
    #[schemars(with = "Moment")]
    pub start_frame: Cue,
    /// How many frames the line lasts, or a cue for its end. By default it lasts as long as its
    /// `audio`, or else its `lipSync` file, or else the time that its `text` takes to say.
    #[schemars(with = "Option<Length>")]
    pub frames: Option<Cue>,
    #[serde(flatten)]
    pub line: Words,
}

/// What is said in a line of dialogue.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Words {
    /// A recording of the line, as a WAV, AIFF, FLAC, Ogg Vorbis, MP3 or M4A file. It sets the
    /// line's length, and is mixed into the movie.
    pub audio: Option<String>,
    /// The change in the recording's volume, in decibels. Above 0 is louder, and below 0 quieter.
    #[serde(default)]
    #[schemars(range(min = -120, max = 60))]
    pub gain_db: f32,
    /// The words of the line. They are its subtitle, and they move the mouth if there is no
    /// `lipSync` file.
    #[serde(default)]
    pub text: String,
    /// A file of mouth shapes and their times, from Rhubarb Lip Sync (TSV, JSON, XML or DAT) or
    /// Papagayo (DAT). Its times count from `startFrame`.
    pub lip_sync: Option<String>,
    /// The frame rate of a `lipSync` file in the DAT format, which does not record its own.
    #[serde(default = "film_rate")]
    pub lip_sync_fps: Fps,
    /// The codes of staging warnings to turn off for this line, such as
    /// `staging.speaker_off_screen` for a voice from off screen.
    #[serde(default)]
    pub allow: Vec<Allowance>,
}

/// A mouth shape for lip sync. These are the nine that Rhubarb Lip Sync uses.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum Viseme {
    /// Closed, as for M, B and P.
    A,
    /// Slightly open with the teeth together, as for most consonants and the vowel of "bee".
    B,
    /// Open, as for the vowel of "men".
    C,
    /// Wide open, as for the vowel of "father".
    D,
    /// Slightly rounded, as for the vowels of "off" and "bird".
    E,
    /// Puckered, as for W and the vowel of "you".
    F,
    /// The upper teeth on the lower lip, as for F and V.
    G,
    /// The tongue raised, as for L.
    H,
    /// At rest, between words.
    #[default]
    X,
}

/// A mouth shape, and the frame from which an actor shows it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VisemeKey {
    /// The frame on which the shape appears. It stays until the next key.
    #[schemars(with = "Moment")]
    pub frame: Cue,
    /// The mouth shape to show.
    pub value: Viseme,
}
