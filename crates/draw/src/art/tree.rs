//! The tree of a vector drawing. Later nodes are painted over earlier ones.

use super::brush::Brush;
use crate::frame::{Blend, ItemId, TargetName};
use crate::path::{FillRule, Path};
use crate::picture::Texture;
use glam::{Affine2, Mat3};
use reelwright_util::{SizePx, Srgba};
use std::sync::Arc;

/// A vector drawing, and where it falls on the target that it is drawn on.
#[derive(Clone, Debug)]
pub struct Art {
    /// The size of the target.
    pub size: SizePx,
    /// Takes `(x, y, 1)` in the drawing to `(x·w, y·w, w)` in pixels. It is projective, so that a
    /// flat drawing can be seen in perspective.
    pub target_from_art: Mat3,
    /// About how many pixels one unit of the drawing covers. It sets how finely curves are cut.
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

/// Nodes that share a transform and a clip. The opacity and the blend mode apply to the group as a
/// whole, after its nodes are drawn over one another.
#[derive(Clone, Debug)]
pub struct Group {
    pub id: ItemId,
    pub parent_from_group: Affine2,
    pub opacity: f32,
    pub blend: Blend,
    /// A path in the group's own space. Only what lies inside it shows.
    pub clip: Option<Path>,
    pub clip_rule: FillRule,
    pub nodes: Vec<Node>,
}

impl Group {
    /// An opaque group with no transform and no clip.
    pub fn new(id: ItemId, nodes: Vec<Node>) -> Group {
        Group {
            id,
            parent_from_group: Affine2::IDENTITY,
            opacity: 1.0,
            blend: Blend::Alpha,
            clip: None,
            clip_rule: FillRule::NonZero,
            nodes,
        }
    }

    /// Changes the colour of every fill and stroke in the tree. Images are left as they are.
    pub fn recolor(&mut self, change: &impl Fn(Srgba) -> Srgba) {
        for node in &mut self.nodes {
            match node {
                Node::Group(group) => group.recolor(change),
                Node::Fill { brush, .. } => match brush {
                    Brush::Solid(color) => *color = change(*color),
                    Brush::Gradient { stops, .. } => {
                        for (_, color) in stops {
                            *color = change(*color);
                        }
                    }
                },
                Node::Stroke { color, .. } => *color = change(*color),
                Node::Image { .. } | Node::Target { .. } => {}
            }
        }
    }

    /// Multiplies every fill, stroke and image in the tree by a colour.
    pub fn tint(&mut self, by: Srgba) {
        self.recolor(&|color| color.times(by));
        self.tint_images(by);
    }

    fn tint_images(&mut self, by: Srgba) {
        for node in &mut self.nodes {
            match node {
                Node::Group(group) => group.tint_images(by),
                Node::Image { tint, .. } => *tint = tint.times(by),
                Node::Fill { .. } | Node::Stroke { .. } | Node::Target { .. } => {}
            }
        }
    }

    /// The number of shapes and images in the whole tree.
    pub fn leaf_count(&self) -> usize {
        let leaves_in = |node: &Node| match node {
            Node::Group(group) => group.leaf_count(),
            _ => 1,
        };
        self.nodes.iter().map(leaves_in).sum()
    }
}

/// A member of a group. From frame to frame, it is identified by its group's id and its index.
#[derive(Clone, Debug)]
pub enum Node {
    Group(Group),
    /// The inside of a path.
    Fill {
        path: Path,
        rule: FillRule,
        brush: Brush,
    },
    /// A line along a path, with round joins and caps. Its width is in pixels of the target,
    /// whatever the transform. For any other stroke, fill an outline from [`crate::stroke`].
    Stroke {
        path: Path,
        width_px: f32,
        color: Srgba,
    },
    /// A texture stretched over the unit square, and multiplied by `tint`.
    Image {
        texture: Arc<Texture>,
        tint: Srgba,
    },
    /// The picture that an earlier pass drew on a target of the same size. It is copied pixel for
    /// pixel, whatever the transform.
    Target {
        name: TargetName,
        opacity: f32,
        blend: Blend,
        filter: Filter,
    },
}

impl Node {
    /// An earlier target, unchanged.
    pub fn target(name: TargetName) -> Node {
        Node::Target {
            name,
            opacity: 1.0,
            blend: Blend::Alpha,
            filter: Filter::None,
        }
    }

    /// A path filled with one colour, by the non-zero rule.
    pub fn fill(path: Path, color: Srgba) -> Node {
        Node::Fill {
            path,
            rule: FillRule::NonZero,
            brush: Brush::Solid(color),
        }
    }
}

/// An effect that is applied while an earlier target is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filter {
    None,
    /// The mean of `taps` pixels in the same row. The first is `first_px` to the right, and each
    /// other is `step_px` further. The target is transparent outside its edges.
    HorizontalBlur {
        first_px: i32,
        step_px: i32,
        taps: u8,
    },
    /// Moves red outward and blue inward, by `spread` times their distance from the centre.
    ChromaticAberration {
        spread: f32,
    },
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::Picture;

    #[test]
    fn a_tint_reaches_nested_fills_and_images() {
        let id = ItemId::named("test");
        let image = Node::Image {
            texture: Arc::new(Texture::new(Picture::transparent(SizePx::new(1, 1)))),
            tint: Srgba::WHITE,
        };
        let inner = Group::new(id, vec![Node::fill(Path::default(), Srgba::WHITE), image]);
        let mut outer = Group::new(id, vec![Node::Group(inner)]);
        assert_eq!(outer.leaf_count(), 2);

        let red = Srgba::rgb(0xff0000);
        outer.tint(red);

        let Node::Group(inner) = &outer.nodes[0] else {
            panic!("tinting keeps the tree's shape");
        };
        assert!(matches!(&inner.nodes[0], Node::Fill { brush, .. } if *brush == Brush::Solid(red)));
        assert!(matches!(inner.nodes[1], Node::Image { tint, .. } if tint == red));
    }
}
