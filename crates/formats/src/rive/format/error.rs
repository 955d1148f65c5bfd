//! The errors of splitting a Rive file into its objects and their fields.

use super::write::MAJOR_VERSION;
use reelwright_spec::limits;

/// Why the bytes of a Rive file cannot be read.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum FormatError {
    #[error("it is not a Rive file; export one for runtime")]
    NotRive,
    #[error("it is in version {0} of Rive's format; export it again, as version {MAJOR_VERSION}")]
    Version(u32),
    #[error(transparent)]
    Header(#[from] FieldError),
    #[error("{reason}, in the object at byte {offset}")]
    Object { reason: FieldError, offset: usize },
    #[error(
        "the job's Rive files have more objects and fields than the limit of {}",
        limits::RIVE_FIELDS
    )]
    TooManyFields,
}

/// Why the next value in a Rive file cannot be read.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum FieldError {
    #[error("it is cut short")]
    CutShort,
    #[error("a number never ends")]
    EndlessNumber,
    #[error("a key is out of range")]
    KeyOutOfRange,
    #[error("it does not say what its key {0} holds")]
    UnknownKey(u16),
    #[error("an object never ends")]
    EndlessObject,
}
