//! The three `splat` commands.
//!
//! A *Gaussian splat* is a soft, coloured ellipsoid, and a cloud of them can stand for a scene.
//! [`Training`] *fits* a cloud to photographs whose cameras are known. Those come as a *dataset* in
//! Nerfstudio's layout: a folder of images with a `transforms.json`. [`capture`] makes such a
//! dataset from a job's set, and [`info`] describes a file of splats.
//!
//! The mathematics is in the crate `reelwright_splat`. This module reads and writes the files.

mod capture;
mod capture_cameras;
mod capture_quality;
mod checkpoint;
mod dataset;
mod info;
mod input;
mod photo;
mod record;
mod train;

pub use capture::{CaptureOptions, Captured, capture};
pub use info::{Info, info};
pub use record::Record;
pub use train::{Step, Trained, Training};

pub use reelwright_formats::splat::Encoding;
pub use reelwright_player::capture::Rig as CameraRig;
pub use reelwright_splat::fit::{Scores, Settings};
pub use reelwright_splat::statistics::{Bounds, CloudStatistics, Shape};
