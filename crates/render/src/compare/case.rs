//! Reads the pictures to be compared, and defines the outcome of comparing them.

use image::codecs::png::PngDecoder;
use image::{ImageError, ImageReader, RgbaImage};
use serde::Serialize;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

/// The outcome of comparing one picture, named as a test case is in a JUnit report.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Case {
    /// The picture's name, with no extension. One in a subfolder has a path, such as `tall/title`.
    pub name: String,
    /// What is wrong, as a sentence, if anything is.
    pub fault: Option<String>,
    /// Whether it is a golden that its job no longer draws.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub obsolete: bool,
}

impl Case {
    pub(crate) fn new(name: &str, fault: Option<String>) -> Case {
        Case {
            name: name.into(),
            fault,
            obsolete: false,
        }
    }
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
    #[error("`{}` is an animation, and only still pictures are compared", .0.display())]
    Animated(PathBuf),
    #[error("`{}` is no longer drawn by its job", .0.display())]
    Obsolete(PathBuf),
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
        // Only its first frame has been decoded.
        Ok(_) if is_animated_png(path) => Err(OpenError::Animated(path.into())),
        Ok(image) => Ok(image.into_rgba8()),
        Err(error) => Err(OpenError::Damaged(path.into(), error)),
    }
}

fn is_animated_png(path: &Path) -> bool {
    // A pipe cannot be read a second time.
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    let decoder = file.and_then(|file| PngDecoder::new(BufReader::new(file)).ok());
    decoder.is_some_and(|decoder| decoder.is_apng().unwrap_or(false))
}
