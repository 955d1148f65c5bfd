//! Encodes movies: APNG and GIF by itself, and every other kind through ffmpeg.
//!
//! A frame is first made into a [`PreparedFrame`], which any thread may do in any order. The
//! [`MovieEncoder`] then takes those one at a time, in order.

mod animated_gif;
mod apng;
mod encoder;
mod ffmpeg;
mod ffmpeg_args;
mod format;
mod preset;

pub use encoder::{MovieEncoder, MovieError, PreparedFrame};
pub use ffmpeg::{FfmpegError, check_ffmpeg, ffmpeg_version};
pub use format::{MovieFormat, Soundtrack};
