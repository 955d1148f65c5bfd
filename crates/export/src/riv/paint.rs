//! The ways that Rive can colour an outline: by filling it, stroking it, or laying an image on it.

use super::image::ImageSource;
use glam::Vec2;
use reelwright_draw::art::{Brush, FillRule, GradientShape};
use reelwright_util::Srgba;
use std::sync::Arc;

/// One layer of colour on a shape.
#[derive(Clone, PartialEq)]
pub(super) enum Paint {
    Fill {
        rule: FillRule,
        brush: Brush,
    },
    /// A line with round joins and caps. The shape's transform does not change its width.
    Stroke {
        width_px: f32,
        color: Srgba,
    },
    /// With no mesh, the image fills the unit square of the shape's own space. With one, the points
    /// of the shape's outline are the mesh's vertices. An image is always its shape's only paint.
    Image {
        source: ImageSource,
        opacity: f32,
        mesh: Option<Arc<ImageMesh>>,
    },
}

/// Triangles that an image is stretched over.
#[derive(Default, PartialEq)]
pub(super) struct ImageMesh {
    /// Each vertex's texture coordinates, from 0 to 1.
    pub uvs: Vec<Vec2>,
    /// Three vertices for each triangle.
    pub indices: Vec<u32>,
}

impl Paint {
    /// A fill by the non-zero rule.
    pub fn fill(brush: Brush) -> Paint {
        Paint::Fill {
            rule: FillRule::NonZero,
            brush,
        }
    }

    /// A fill with one colour, by the non-zero rule.
    pub fn solid(color: Srgba) -> Paint {
        Paint::fill(Brush::Solid(color))
    }

    /// The colour of a stroke, or of a fill that has no gradient.
    pub fn solid_color(&self) -> Option<Srgba> {
        match self {
            Paint::Stroke { color, .. } => Some(*color),
            Paint::Fill { brush, .. } => match brush {
                Brush::Solid(color) => Some(*color),
                Brush::Gradient { .. } => None,
            },
            Paint::Image { .. } => None,
        }
    }

    /// The gradient of a fill that has one.
    pub fn gradient(&self) -> Option<Gradient<'_>> {
        let Paint::Fill { brush, .. } = self else {
            return None;
        };
        match brush {
            Brush::Solid(_) => None,
            Brush::Gradient {
                shape,
                from,
                to,
                stops,
            } => Some(Gradient {
                shape: *shape,
                from: *from,
                to: *to,
                stops,
            }),
        }
    }

    pub fn stroke_width_px(&self) -> Option<f32> {
        match self {
            Paint::Stroke { width_px, .. } => Some(*width_px),
            _ => None,
        }
    }

    pub fn image_opacity(&self) -> Option<f32> {
        match self {
            Paint::Image { opacity, .. } => Some(*opacity),
            _ => None,
        }
    }

    /// Multiplies its alpha by `factor`.
    pub fn fade(&mut self, factor: f32) {
        match self {
            Paint::Fill { brush, .. } => match brush {
                Brush::Solid(color) => *color = color.faded(factor),
                Brush::Gradient { stops, .. } => {
                    for (_, color) in stops {
                        *color = color.faded(factor);
                    }
                }
            },
            Paint::Stroke { color, .. } => *color = color.faded(factor),
            Paint::Image { opacity, .. } => *opacity *= factor,
        }
    }

    /// Whether it hides all that is under it.
    pub fn is_opaque(&self) -> bool {
        let is_opaque = |color: &Srgba| color.alpha() == 1.0;
        match self {
            Paint::Fill { brush, .. } => match brush {
                Brush::Solid(color) => is_opaque(color),
                Brush::Gradient { stops, .. } => stops.iter().all(|(_, color)| is_opaque(color)),
            },
            Paint::Stroke { color, .. } => is_opaque(color),
            Paint::Image {
                source, opacity, ..
            } => *opacity == 1.0 && source.is_opaque(),
        }
    }

    /// Whether the two differ only in numbers and colours, which keyframes can change.
    pub fn can_be_keyed_to(&self, other: &Paint) -> bool {
        self.structure() == other.structure()
    }

    fn structure(&self) -> Structure<'_> {
        match self {
            Paint::Fill { rule, brush } => match brush {
                Brush::Solid(_) => Structure::SolidFill(*rule),
                Brush::Gradient { shape, stops, .. } => Structure::GradientFill {
                    rule: *rule,
                    shape: *shape,
                    stop_count: stops.len(),
                },
            },
            Paint::Stroke { .. } => Structure::Stroke,
            Paint::Image { source, mesh, .. } => Structure::Image(source, mesh),
        }
    }
}

/// A gradient, borrowed from a fill. Its ends are in the shape's own space.
pub(super) struct Gradient<'a> {
    pub shape: GradientShape,
    pub from: Vec2,
    pub to: Vec2,
    /// Each stop's position, from 0 to 1, and its colour.
    pub stops: &'a [(f32, Srgba)],
}

/// The part of a paint that keyframes cannot change.
#[derive(PartialEq)]
enum Structure<'a> {
    SolidFill(FillRule),
    GradientFill {
        rule: FillRule,
        shape: GradientShape,
        stop_count: usize,
    },
    Stroke,
    Image(&'a ImageSource, &'a Option<Arc<ImageMesh>>),
}
