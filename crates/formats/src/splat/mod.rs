//! Reads and writes files of Gaussian splats, and of the coloured points that training starts from.
//!
//! A *splat* is a translucent ellipsoid whose density falls off as a Gaussian, and a *cloud* of
//! them makes up a scanned scene. [`Contents::read`] reads a cloud in any [`Encoding`], and
//! [`write()`] writes one as the PLY file that other programs expect.

mod cloud;
mod compressed;
mod contents;
mod dot_splat;
mod error;
mod ply;
mod points;
mod read;
mod size;
mod standard;

pub use cloud::{
    Cloud, Form, LOG_SCALE_RANGE, MAX_DEGREE, MAX_LOGIT, SH_C0, dc_coefficient, logit, split_row,
    split_row_mut,
};
pub use contents::{Contents, Encoding};
pub use error::SplatError;
pub use ply::{MAX_HEADER_BYTES, PlyError, comments};
pub use points::{Point, read_points, write_points};
pub use size::CloudSize;
pub use standard::write;
