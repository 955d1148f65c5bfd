//! The errors of decoding an image file.

use reelwright_spec::limits::{PUPPET_ELEMENTS, PUPPET_SEGMENTS, SVG_NESTING};

/// The most text that an SVG file may come to, with its styles and curves written out.
pub(super) const MAX_REWRITTEN_SVG_MIB: usize = 256;

/// Why an image file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum PictureError {
    #[error("it is not a PNG, JPEG, WebP, GIF or SVG file")]
    UnknownFormat,
    #[error("it is not a PNG, JPEG, WebP or GIF image")]
    NotABitmap,
    #[error("it has {pixels} pixels; the limits are {max_each} in one image and {max_all} in all")]
    TooManyPixels {
        pixels: u64,
        max_each: u64,
        max_all: u64,
    },
    #[error("{0}")]
    Bitmap(#[from] image::ImageError),
    #[cfg(feature = "svg")]
    #[error("{0}")]
    Svg(#[from] resvg::usvg::Error),
    #[error("it links to `{0}`; embed that image in it instead")]
    LinkedImage(String),
    #[error("it is nested over {SVG_NESTING} deep")]
    TooDeep,
    #[error("its shapes and styles come to over {MAX_REWRITTEN_SVG_MIB} MiB; save it as a PNG")]
    TooIntricate,
    #[error("it is not an SVG file; a puppet needs layers, which a bitmap does not have")]
    NotSvg,
    #[error("it has more elements than a puppet's limit of {PUPPET_ELEMENTS}; simplify it")]
    TooManyElements,
    #[error(
        "its paths have more segments than a puppet's limit of {PUPPET_SEGMENTS}; simplify them"
    )]
    TooManySegments,
}
