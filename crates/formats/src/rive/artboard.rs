//! A scene from a Rive file, loaded and checked.

use super::component::Component;
use super::timing::Timing;
use crate::Artwork;
use glam::Vec2;

/// A Rive artboard, which is a rectangular scene of vector art, with the one animation of it that
/// was asked for. [`Artboard::art`] draws it at any time.
#[derive(Debug)]
pub struct Artboard {
    /// Its width and height, in its own units.
    pub size: Vec2,
    /// Its shapes, paints, bones and so on, which refer to each other by their indices here.
    pub(super) components: Vec<Component>,
    /// How many of those are feathers, which share a budget of memory.
    pub(super) feather_count: usize,
    /// `None` if it has no animation, and so is a still picture.
    pub(super) timing: Option<Timing>,
    /// An entry for each asset of the file. Only the images that this artboard shows are decoded.
    pub(super) images: Vec<Option<EmbeddedImage>>,
}

#[derive(Debug)]
pub(super) struct EmbeddedImage {
    pub artwork: Artwork,
    /// Its size in the file. A pixel is one unit across until the image is scaled.
    pub size_px: Vec2,
}
