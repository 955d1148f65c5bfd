//! Writes tracks, the shapes that last from frame to frame, in Rive's binary format.
//!
//! `file` lays the file out, and `object` writes one track with its outline and its `paints`. They
//! add records to an `artboard`, images to its `assets`, and as few `keyframes` as will do.

mod artboard;
mod assets;
mod file;
mod keyframes;
mod object;
mod paints;
mod paths;

pub(super) use file::{FileSettings, write_file};
