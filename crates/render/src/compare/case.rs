//! Reads the pictures to be compared, and defines the outcome of comparing them.

use image::{ImageError, ImageReader, RgbaImage};
use serde::Serialize;
use std::io;
use std::path::{Path, PathBuf};

/// The outcome of comparing one picture, named as a test case is in a JUnit report.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Case {
    /// The picture's name, with no extension.
    pub name: String,
    /// What is wrong, as a sentence, if anything is.
    pub fault: Option<String>,
}

/// Why there is no picture to compare.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("`{}` is missing", .0.display())]
    Missing(PathBuf),
    #[error("`{}` cannot be read: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    #[error("`{}` is not a whole PNG or JPEG: {}", .0.display(), .1)]
    Damaged(PathBuf, ImageError),
}

/// Reads a picture. Its format is told from its contents, and not from its name.
pub fn open(path: &Path) -> Result<RgbaImage, OpenError> {
    let reader = ImageReader::open(path)
        .and_then(ImageReader::with_guessed_format)
        .map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => OpenError::Missing(path.into()),
            _ => OpenError::Unreadable(path.into(), error),
        })?;
    match reader.decode() {
        Ok(image) => Ok(image.into_rgba8()),
        Err(error) => Err(OpenError::Damaged(path.into(), error)),
    }
}
