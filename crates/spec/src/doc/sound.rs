//! Music and sound effects, which a timeline or a scene mixes into the movie.

use crate::cue::{Cue, Length, Moment};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A piece of music or a sound effect, which is mixed into the movie.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Sound {
    /// The sound's file, in the WAV, AIFF, FLAC, Ogg Vorbis, MP3 or M4A format.
    pub file: String,
    /// The frame on which the sound starts. By default it starts with the scene, or with the
    /// episode.
    #[schemars(with = "Option<Moment>")]
    pub start_frame: Option<Cue>,
    /// How many frames it plays before it is cut off, or a cue for the cut. By default it plays to
    /// its end.
    #[schemars(with = "Option<Length>")]
    pub frames: Option<Cue>,
    /// The change in its volume, in decibels. Above 0 is louder, and below 0 quieter.
    #[serde(default)]
    #[schemars(range(min = -120, max = 60))]
    pub gain_db: f32,
}
