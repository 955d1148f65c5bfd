//! Works on a model's tree of nodes. A node's descendants come straight after it.

use glam::{Affine3A, Quat, Vec3};
use reelwright_formats::model::rigged::Node;
use std::ops::Range;

/// A node and its descendants.
pub fn subtree(nodes: &[Node], node: usize) -> Range<usize> {
    node..nodes[node].end
}

/// A node, then its parent, and so on.
pub fn ancestry(nodes: &[Node], node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |node| nodes[*node].parent)
}

/// The lowest node that has all of some others in its subtree.
pub fn common_ancestor(nodes: &[Node], members: &[usize]) -> Option<usize> {
    let has_all = |node: &usize| members.iter().all(|it| subtree(nodes, *node).contains(it));
    ancestry(nodes, *members.first()?).find(has_all)
}

/// Where each node is, from where each is in its parent. `root` places those with no parent.
pub fn compose(nodes: &[Node], root: Affine3A, local: impl Fn(usize) -> Affine3A) -> Vec<Affine3A> {
    let mut placed: Vec<Affine3A> = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        placed.push(node.parent.map_or(root, |parent| placed[parent]) * local(index));
    }
    placed
}

/// A rotation that leaves one point where it is.
pub fn rotation_about(pivot: Vec3, rotation: Quat) -> Affine3A {
    Affine3A::from_rotation_translation(rotation, pivot - rotation * pivot)
}

/// A node's place in its parent, in a form that can be blended.
#[derive(Clone, Copy)]
pub struct Local {
    pub scale: Vec3,
    pub rotation: Quat,
    pub translation: Vec3,
}

impl Local {
    pub fn new(transform: Affine3A) -> Local {
        let (scale, rotation, translation) = transform.to_scale_rotation_translation();
        // A node that is scaled to nothing has no rotation to find.
        let rotation = Some(rotation.normalize()).filter(|it| it.is_finite());
        Local {
            scale,
            rotation: rotation.unwrap_or(Quat::IDENTITY),
            translation,
        }
    }

    pub fn mix(self, other: Local, share: f32) -> Local {
        Local {
            scale: self.scale.lerp(other.scale, share),
            rotation: self.rotation.lerp(other.rotation, share),
            translation: self.translation.lerp(other.translation, share),
        }
    }

    pub fn affine(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// The reverse of [`compose`].
pub fn locals(nodes: &[Node], root: Affine3A, placed: &[Affine3A]) -> Vec<Local> {
    let local = |(node, own): (&Node, &Affine3A)| {
        let parent = node.parent.map_or(root, |parent| placed[parent]);
        let transform = Some(parent.inverse() * *own).filter(Affine3A::is_finite);
        Local::new(transform.unwrap_or(node.parent_from_node))
    };
    nodes.iter().zip(placed).map(local).collect()
}
