//! The errors of loading an artboard from a Rive file.

use super::format::FormatError;
use crate::PictureError;
use reelwright_spec::limits;

/// The most fields of one object that an animation may key.
pub(super) const MAX_TRACKS_PER_OBJECT: usize = 64;

#[derive(Debug, thiserror::Error)]
pub(super) enum LoadError {
    /// The job asks for an artboard or an animation that the file does not have. It is the only
    /// error that is the job's fault and not the file's.
    #[error("has no {job_field} `{name}`")]
    UnknownName {
        /// The field of the job that gave the name: `artboard` or `animation`.
        job_field: &'static str,
        name: String,
        /// The names that the file does have.
        choices: Vec<String>,
    },
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error("it has no artboard")]
    NoArtboard,
    #[error("its artboard is {width} by {height}; give it a size")]
    ArtboardSize { width: f32, height: f32 },
    #[error("it holds a number that is not finite")]
    FieldNotFinite,
    #[error("it keys a number that is not finite")]
    KeyframeNotFinite,
    #[error("its speed is not finite")]
    SpeedNotFinite,
    #[error(
        "its object {index} has no parent, is its own, or is over {} deep",
        limits::NESTING
    )]
    Ancestry { index: usize },
    #[error("it keys over {MAX_TRACKS_PER_OBJECT} fields of one object")]
    TooManyTracks,
    #[error("its image `{name}`: {reason}")]
    Image { name: String, reason: PictureError },
    #[error(
        "it comes to {points} points to paint and clip; the limit is {}",
        limits::RIVE_POINTS
    )]
    TooCostly { points: u64 },
}
