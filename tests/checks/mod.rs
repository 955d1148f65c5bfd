//! What CI and a farm rely on: that each check fails when it should, and that we deal rightly with
//! graphics drivers, schedulers and builds of ffmpeg.

#[cfg(target_os = "linux")]
mod adapters;
mod diffs;
#[cfg(unix)]
mod encoders;
mod golden_folders;
mod jobs;
mod reports;
#[cfg(unix)]
mod schedulers;
