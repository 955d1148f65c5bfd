//! Walks a frame's passes in order, and *lowers* each: converts it to *layers*, which are pictures
//! made of simple polygons that a back end can draw.

use super::builder::LayerBuilder;
use super::corner::Corner;
use super::layer::{Layer, TargetLayers};
use super::{art, screen_light, view};
use crate::digest::write_digest;
use crate::frame::{Frame, Pass, TargetName};
use reelwright_util::{Digest, Digester, HeapBytes};

/// Memory for the corners of the stage's view, which is usually by far a frame's largest layer.
/// Growing that list anew for each frame would copy it, and leave holes in the heap.
#[derive(Default)]
pub struct SpareCorners(Vec<Corner>);

impl SpareCorners {
    /// Memory is given up when a frame fills less than one part in this many of it.
    const MAX_WASTE_FACTOR: usize = 4;

    /// Takes that memory from a frame's layers, which have been drawn.
    pub fn recycle(&mut self, layers: Vec<Layer>) {
        let is_stage = |layer: &Layer| layer.name == Some(TargetName::Stage);
        if let Some(Layer { corners, .. }) = layers.into_iter().find(is_stage)
            && !corners.is_empty()
            && corners.len() >= corners.capacity() / Self::MAX_WASTE_FACTOR
        {
            self.0 = corners;
        }
    }
}

impl HeapBytes for SpareCorners {
    fn heap_bytes(&self) -> usize {
        self.0.capacity() * size_of::<Corner>()
    }
}

/// The layers that draw `frame`, in drawing order.
///
/// `is_retained` says whether the back end still has a target's picture with a given digest. If so,
/// the work of lowering that pass is skipped, and its layer has no polygons.
pub fn lower(frame: &Frame, is_retained: impl Fn(TargetName, Digest) -> bool) -> Vec<Layer> {
    lower_reusing(frame, is_retained, &mut SpareCorners::default())
}

/// As [`lower`], with memory that an earlier frame has finished with.
pub fn lower_reusing(
    frame: &Frame,
    is_retained: impl Fn(TargetName, Digest) -> bool,
    spare: &mut SpareCorners,
) -> Vec<Layer> {
    let mut layers = Vec::new();
    let mut targets = TargetLayers::new();

    for (pass, digest) in frame.passes.iter().zip(frame.pass_digests()) {
        let target = pass.target();
        let first_new = layers.len();

        // A back end keeps one picture for each target, so a second pass on it cannot be skipped.
        let layer = if let Some(size) = pass.size()
            && !targets.contains_key(&target)
            && is_retained(target, digest)
        {
            Some(LayerBuilder::new(size).finish())
        } else {
            lower_pass(pass, &targets, &mut layers, spare)
        };

        if let Some(mut layer) = layer {
            set_intermediate_digests(&mut layers[first_new..], digest);
            layer.name = Some(target);
            layer.digest = digest;
            targets.insert(target, layers.len());
            layers.push(layer);
        }
    }
    layers
}

/// The layer that a pass draws on its target, or `None` if it draws nothing new. Any intermediate
/// layers that it reads are added to `layers`.
fn lower_pass(
    pass: &Pass,
    targets: &TargetLayers,
    layers: &mut Vec<Layer>,
    spare: &mut SpareCorners,
) -> Option<Layer> {
    match pass {
        Pass::Art { art, .. } => Some(art::lower(art, targets, layers)),
        Pass::View {
            view,
            target: TargetName::Stage,
        } => Some(view::lower(view, targets, std::mem::take(&mut spare.0))),
        Pass::View { view, .. } => Some(view::lower(view, targets, Vec::new())),
        Pass::DepthNormals { view, .. } => Some(view::lower_depth_normals(view)),
        Pass::ScreenLight { screen_light, .. } => {
            screen_light::lower(screen_light, targets, layers)
        }
        Pass::Post { target, post } => {
            if let Some(&index) = targets.get(target) {
                layers[index].post = Some(post.clone());
            }
            None
        }
    }
}

/// A pass's digest covers all that its intermediate layers are made from, so that and a layer's
/// number are enough to identify its picture.
fn set_intermediate_digests(layers: &mut [Layer], pass_digest: Digest) {
    for (number, layer) in (0u32..).zip(layers) {
        let mut digester = Digester::default();
        write_digest(&mut digester, pass_digest);
        digester.value(number);
        layer.digest = digester.finish();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::art::{Art, Group, Node};
    use crate::{ItemId, Path};
    use glam::Vec2;
    use reelwright_util::{SizePx, Srgba};

    /// A frame with one group of `shapes` squares, each 10 pixels wide.
    fn squares(shapes: usize, opacity: f32) -> Frame {
        let id = ItemId::named("test");
        let square = Node::fill(Path::rectangle(Vec2::ZERO, Vec2::splat(10.0)), Srgba::WHITE);
        let group = Group {
            opacity,
            ..Group::new(id, vec![square; shapes])
        };
        let art = Art::in_pixels(id, SizePx::new(64, 64), vec![Node::Group(group)]);
        Frame {
            passes: vec![Pass::Art {
                target: TargetName::Page,
                art,
            }],
        }
    }

    #[test]
    fn a_retained_target_is_left_empty_but_keeps_its_digest() {
        let frame = squares(1, 1.0);
        let drawn = lower(&frame, |_, _| false).remove(0);
        let skipped = lower(&frame, |_, _| true).remove(0);

        assert!(!drawn.batches.is_empty());
        assert!(skipped.batches.is_empty());
        assert_eq!(skipped.digest, drawn.digest);
        assert_eq!(skipped.size, drawn.size);
    }

    #[test]
    fn only_a_translucent_group_of_several_shapes_gets_its_own_layer() {
        assert_eq!(lower(&squares(2, 1.0), |_, _| false).len(), 1);
        assert_eq!(lower(&squares(1, 0.5), |_, _| false).len(), 1);

        let layers = lower(&squares(2, 0.5), |_, _| false);
        assert_eq!(layers[0].name, None);
        assert_eq!(layers[0].size, SizePx::new(10, 10));
        assert!(layers[1].batches[0].sources().eq([0]));
    }
}
