//! Music and sound effects.

use crate::cue::{Cue, Length, Moment};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A sound in the movie.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Sound {
    /// A WAV, FLAC, Ogg or MP3 file.
    pub file: String,
    /// By default the start of the scene, or of the episode.
    #[schemars(with = "Option<Moment>")]
    pub start_frame: Option<Cue>,
    /// It is cut off after this; by default it plays to its end.
    #[schemars(with = "Option<Length>")]
    pub frames: Option<Cue>,
    /// Makes it louder or, below 0, quieter.
    #[serde(default)]
    #[schemars(range(min = -120, max = 60))]
    pub gain_db: f32,
}
