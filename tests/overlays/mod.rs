//! Overlays: colours, images and text that are laid over the picture.

mod jobs;
mod ops;
mod pictures;
