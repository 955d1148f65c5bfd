//! A drawing as a tree of layers.

use crate::artwork::Artwork;
use crate::picture::Omission;
use glam::{Affine2, Vec2};
use reelwright_draw::art::{Brush, FillRule};
use reelwright_draw::stroke::StrokeStyle;
use reelwright_draw::{Blend, Path};
use std::collections::BTreeSet;
use std::sync::Arc;

pub struct LayeredDrawing {
    pub root: Layer,
    /// The width and the height of its page.
    pub size: Vec2,
    pub omissions: BTreeSet<Omission>,
}

pub struct Layer {
    /// As its author typed it, or else its id. It may be empty.
    pub name: String,
    pub is_hidden: bool,
    pub opacity: f32,
    pub blend: Blend,
    /// Only what is inside all of these shows.
    pub clips: Vec<Clip>,
    pub content: Content,
}

impl Layer {
    /// A layer with no name and no effects.
    pub(super) fn plain(content: Content) -> Layer {
        Layer {
            name: String::new(),
            is_hidden: false,
            opacity: 1.0,
            blend: Blend::Alpha,
            clips: Vec::new(),
            content,
        }
    }

    /// The layers directly inside it, from the back to the front.
    pub fn children(&self) -> &[Layer] {
        match &self.content {
            Content::Layers(layers) => layers,
            Content::Shape(_) | Content::Image(_) => &[],
        }
    }
}

pub enum Content {
    Layers(Vec<Layer>),
    Shape(Shape),
    Image(Image),
}

#[derive(Clone)]
pub struct Clip {
    pub path: Path,
    pub rule: FillRule,
}

/// A path, which is filled and then stroked.
#[derive(Clone)]
pub struct Shape {
    pub path: Path,
    pub fill: Option<(Paint, FillRule)>,
    pub stroke: Option<Stroke>,
}

#[derive(Clone)]
pub struct Stroke {
    pub style: StrokeStyle,
    pub paint: Paint,
}

#[derive(Clone)]
pub struct Paint {
    pub brush: Brush,
    /// The space of a gradient, which may be stretched or skewed.
    pub drawing_from_brush: Affine2,
}

#[derive(Clone)]
pub struct Image {
    pub artwork: Arc<Artwork>,
    /// Takes the unit square, with its origin at the image's top left, to the drawing.
    pub drawing_from_image: Affine2,
}
