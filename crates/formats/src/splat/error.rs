//! The errors of reading a file of Gaussian splats.

use super::ply::PlyError;
use reelwright_spec::limits;

/// Why a file of splats cannot be used.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SplatError {
    #[error("it is neither a PLY nor a `.splat` file; `splat-transform` converts other kinds")]
    UnknownFormat,
    #[error("it cannot be read: {0}")]
    Unreadable(std::io::ErrorKind),
    #[error(transparent)]
    Ply(#[from] PlyError),
    #[error(
        "it is a mesh or a cloud of points, with no `scale_0` or `opacity`, and not Gaussian splats"
    )]
    NotSplats,
    #[error("it has {0} `f_rest` properties, which is not three for each harmonic")]
    PartialHarmonic(usize),
    #[error("its `chunk` or `sh` element is not of the size that {splats} splats need")]
    ElementSizes { splats: usize },
    #[error("its elements are not in the order `chunk`, `vertex`, `sh`")]
    ElementOrder,
    #[error("its {file_bytes} bytes are not {splat_bytes} for each splat; it may be cut short")]
    PartialSplat {
        file_bytes: usize,
        splat_bytes: usize,
    },
    #[error(
        "it has {splats} splats of degree {degree}, and the limits are {max_splats} splats and \
         {max_bytes} bytes unpacked; crop or thin it",
        max_splats = limits::SPLATS,
        max_bytes = limits::UNPACKED_SCAN_BYTES
    )]
    TooLarge { splats: usize, degree: usize },
    #[error("it has no splats that can be drawn")]
    Empty,
}
