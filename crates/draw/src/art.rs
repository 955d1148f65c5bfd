//! Vector art: an ordered tree of groups, shapes and images.

use crate::{Blend, ItemId, Path, TargetName, Texture};
use glam::{Affine2, Mat3, Vec2};
use reelwright_util::{SizePx, Srgba};
use std::sync::Arc;

/// A drawing and where it falls on its target.
#[derive(Clone, Debug)]
pub struct Art {
    pub size: SizePx,
    /// Takes `(x, y, 1)` to `(x·w, y·w, w)` in pixels, so a card can lean away from a tilted camera.
    pub target_from_art: Mat3,
    /// About how many pixels one unit of the art covers. It sets how finely curves are cut.
    pub px_per_unit: f32,
    pub root: Arc<Group>,
}

impl Art {
    /// A drawing whose units are the pixels of its target.
    pub fn in_pixels(id: ItemId, size: SizePx, nodes: Vec<Node>) -> Art {
        Art {
            size,
            target_from_art: Mat3::IDENTITY,
            px_per_unit: 1.0,
            root: Arc::new(Group::new(id, nodes)),
        }
    }
}

/// Nodes drawn in order, then treated as one.
#[derive(Clone, Debug)]
pub struct Group {
    pub id: ItemId,
    pub parent_from_group: Affine2,
    pub opacity: f32,
    pub blend: Blend,
    /// Only what lies inside this path, in the group's own space, shows.
    pub clip: Option<Path>,
    pub nodes: Vec<Node>,
}

impl Group {
    /// A group that changes nothing about its nodes.
    pub fn new(id: ItemId, nodes: Vec<Node>) -> Group {
        Group {
            id,
            parent_from_group: Affine2::IDENTITY,
            opacity: 1.0,
            blend: Blend::Alpha,
            clip: None,
            nodes,
        }
    }

    /// Changes every colour in the tree but those of images.
    pub fn recolor(&mut self, change: &impl Fn(Srgba) -> Srgba) {
        for node in &mut self.nodes {
            match node {
                Node::Group(group) => group.recolor(change),
                Node::Fill {
                    brush: Brush::Solid(color),
                    ..
                }
                | Node::Stroke { color, .. } => *color = change(*color),
                Node::Fill {
                    brush: Brush::Gradient { stops, .. },
                    ..
                } => {
                    stops.iter_mut().for_each(|stop| stop.1 = change(stop.1));
                }
                Node::Image { .. } | Node::Target { .. } => {}
            }
        }
    }

    /// Multiplies every colour in the tree, those of images too.
    pub fn tint(&mut self, by: Srgba) {
        self.recolor(&|color| color.times(by));
        let mut waiting = vec![self];
        while let Some(group) = waiting.pop() {
            for node in &mut group.nodes {
                match node {
                    Node::Group(inner) => waiting.push(inner),
                    Node::Image { tint, .. } => *tint = tint.times(by),
                    _ => {}
                }
            }
        }
    }

    /// The number of shapes and images in the whole tree.
    pub fn leaf_count(&self) -> usize {
        self.nodes
            .iter()
            .map(|node| {
                if let Node::Group(group) = node {
                    group.leaf_count()
                } else {
                    1
                }
            })
            .sum()
    }
}

/// A member of a group. It is identified by its group's id and its place in the group.
#[derive(Clone, Debug)]
pub enum Node {
    Group(Group),
    /// The inside of a path.
    Fill {
        path: Path,
        rule: FillRule,
        brush: Brush,
    },
    /// A line along a path, with round joins and ends. Its width is in pixels of the target, whatever the transform.
    Stroke {
        path: Path,
        width_px: f32,
        color: Srgba,
    },
    /// A texture stretched over the unit square, and multiplied by a colour.
    Image {
        texture: Arc<Texture>,
        tint: Srgba,
    },
    /// What an earlier pass drew on a target of the same size, pixel for pixel, whatever the transform.
    Target {
        name: TargetName,
        opacity: f32,
        blend: Blend,
        filter: Filter,
    },
}

/// How an earlier target is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filter {
    None,
    /// The mean of pixels at even steps to the right. The target is clear outside itself.
    Sweep {
        first_px: i32,
        step_px: i32,
        taps: u8,
    },
    /// Red is moved outward, and blue inward, by this share of their distance from the middle.
    Fringe {
        spread: f32,
    },
}

impl Node {
    /// An earlier target, as it is.
    pub fn target(name: TargetName) -> Node {
        Node::Target {
            name,
            opacity: 1.0,
            blend: Blend::Alpha,
            filter: Filter::None,
        }
    }

    /// A path filled with one colour.
    pub fn fill(path: Path, color: Srgba) -> Node {
        Node::Fill {
            path,
            rule: FillRule::NonZero,
            brush: Brush::Solid(color),
        }
    }
}

/// Which points count as inside a path that crosses or nests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FillRule {
    NonZero,
    EvenOdd,
}

/// What a path is filled with.
#[derive(Clone, Debug, PartialEq)]
pub enum Brush {
    Solid(Srgba),
    /// Colours at rising shares of the way from `from` to `to`, held beyond both.
    Gradient {
        shape: GradientShape,
        from: Vec2,
        to: Vec2,
        stops: Vec<(f32, Srgba)>,
    },
}

impl Brush {
    pub fn color_at(&self, point: Vec2) -> Srgba {
        match *self {
            Brush::Solid(color) => color,
            Brush::Gradient {
                shape: GradientShape::Linear,
                from,
                to,
                ref stops,
            } => gradient_color(
                stops,
                (point - from).dot(to - from) / from.distance_squared(to),
            ),
            Brush::Gradient {
                from,
                to,
                ref stops,
                ..
            } => gradient_color(stops, point.distance(from) / from.distance(to)),
        }
    }
}

pub(crate) fn gradient_color(stops: &[(f32, Srgba)], share: f32) -> Srgba {
    let next = stops.partition_point(|stop| stop.0 <= share);
    match (
        stops.get(next.saturating_sub(1)),
        stops.get(next).or(stops.last()),
    ) {
        (Some(from), Some(to)) => from
            .1
            .mix(to.1, reelwright_util::math::ramp(from.0, to.0, share)),
        _ => Srgba([0; 4]),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GradientShape {
    Linear,
    /// Circles round `from`.
    Radial,
}
