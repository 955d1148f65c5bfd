//! What Rive can draw: an outline, a place for it, and paints.

use super::picture::Source;
use glam::{Affine2, Vec2};
use reelwright_draw::art::{Brush, FillRule};
use reelwright_draw::{Blend, ItemId, Path};
use reelwright_util::{Srgba, libm};
use std::sync::Arc;

/// One shape or one image on one frame.
#[derive(Clone)]
pub(super) struct Mark {
    /// Marks of other frames are taken for this one only if they share it.
    pub key: ItemId,
    pub outline: Path,
    pub placement: Placement,
    /// From the bottom up. With none it only clips.
    pub paints: Vec<Paint>,
    pub blend: Blend,
    /// The places, in its frame's list, of the marks that it shows only inside of.
    pub clips: Vec<usize>,
    pub change: Change,
}

impl Mark {
    pub fn new(key: ItemId, outline: Path, paints: Vec<Paint>) -> Mark {
        let placement = Placement::NONE;
        Mark {
            key,
            outline,
            placement,
            paints,
            blend: Blend::Alpha,
            clips: Vec::new(),
            change: Change::Redrawn,
        }
    }

    pub fn outline_px(&self) -> Path {
        let px_from_own = self.placement.affine();
        self.outline
            .clone()
            .mapped(|point| px_from_own.transform_point2(point))
    }
}

/// What is done when a mark's outline changes in a way that no transform can give.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    /// A new shape takes over. Drawings change in jumps, and keys would cost more than new corners.
    Redrawn,
    /// Its corners are keyed, while it keeps the same ones. Faces slide smoothly under a moving camera.
    Slides,
    /// Its corners are keyed whatever happens. It clips a whole card, all of whose shapes would otherwise end with it.
    Endures,
}

#[derive(Clone, PartialEq)]
pub(super) enum Paint {
    Fill {
        rule: FillRule,
        brush: Brush,
    },
    /// Round, and as wide whatever the placement.
    Stroke {
        width_px: f32,
        color: Srgba,
    },
    /// Over the unit square; or with a mesh, over triangles between the outline's points.
    Picture {
        source: Source,
        opacity: f32,
        mesh: Option<Arc<UvMesh>>,
    },
}

#[derive(Default, PartialEq)]
pub(super) struct UvMesh {
    pub uvs: Vec<Vec2>,
    pub indices: Vec<u32>,
}

impl Paint {
    pub fn solid(color: Srgba) -> Paint {
        Paint::Fill {
            rule: FillRule::NonZero,
            brush: Brush::Solid(color),
        }
    }

    pub fn faded(mut self, share: f32) -> Paint {
        match &mut self {
            Paint::Fill {
                brush: Brush::Solid(color),
                ..
            }
            | Paint::Stroke { color, .. } => *color = color.faded(share),
            Paint::Fill {
                brush: Brush::Gradient { stops, .. },
                ..
            } => {
                stops
                    .iter_mut()
                    .for_each(|stop| stop.1 = stop.1.faded(share));
            }
            Paint::Picture { opacity, .. } => *opacity *= share,
        }
        self
    }

    pub fn is_opaque(&self) -> bool {
        match self {
            Paint::Fill {
                brush: Brush::Solid(color),
                ..
            }
            | Paint::Stroke { color, .. } => color.alpha() == 1.0,
            Paint::Fill {
                brush: Brush::Gradient { stops, .. },
                ..
            } => stops.iter().all(|stop| stop.1.alpha() == 1.0),
            Paint::Picture {
                source, opacity, ..
            } => *opacity == 1.0 && source.is_opaque(),
        }
    }

    /// Whether keys can turn it into another.
    pub fn is_like(&self, other: &Paint) -> bool {
        let form = |brush: &Brush| match brush {
            Brush::Solid(_) => None,
            Brush::Gradient { shape, stops, .. } => Some((*shape, stops.len())),
        };
        match (self, other) {
            (
                Paint::Fill { rule, brush },
                Paint::Fill {
                    rule: other_rule,
                    brush: other,
                },
            ) => (rule, form(brush)) == (other_rule, form(other)),
            (Paint::Stroke { .. }, Paint::Stroke { .. }) => true,
            (
                Paint::Picture { source, mesh, .. },
                Paint::Picture {
                    source: other,
                    mesh: other_mesh,
                    ..
                },
            ) => (source, mesh) == (other, other_mesh),
            _ => false,
        }
    }
}

/// A transform as a node has it: scaled, turned and then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placement {
    pub shift_px: Vec2,
    pub angle_rad: f32,
    pub scale: Vec2,
}

impl Placement {
    pub const NONE: Placement = Placement {
        shift_px: Vec2::ZERO,
        angle_rad: 0.0,
        scale: Vec2::ONE,
    };

    /// None for one that shears or collapses.
    pub fn of(transform: Affine2) -> Option<Placement> {
        let (across, down) = (transform.matrix2.x_axis, transform.matrix2.y_axis);
        let unit = across
            .try_normalize()
            .filter(|unit| unit.dot(down).abs() < down.length() * 1e-5)?;
        let (angle_rad, scale) = (
            libm::atan2f(unit.y, unit.x),
            Vec2::new(across.length(), unit.perp_dot(down)),
        );
        transform.is_finite().then_some(Placement {
            shift_px: transform.translation,
            angle_rad,
            scale,
        })
    }

    pub fn affine(self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.scale, self.angle_rad, self.shift_px)
    }

    pub fn only_shifts(self) -> bool {
        self.angle_rad == 0.0 && self.scale == Vec2::ONE
    }
}
