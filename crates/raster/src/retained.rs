//! The pictures that one frame leaves for the next, so that only what has changed is drawn again.
//!
//! They are not in the shared cache, because the next frame changes them in place.

use crate::layer::DrawnLayer;
use crate::spares::SparePictures;
use reelwright_draw::lower::Layer;
use reelwright_draw::{Picture, TargetName};
use reelwright_util::cache::DEFAULT_BUDGET_MB;
use reelwright_util::{Digest, HeapBytes};
use std::collections::BTreeMap;
use std::mem;

/// A cache of the last frame's layers, by render target. It saves time, and never changes a
/// picture.
///
/// Between frames it holds no more than its budget. While a frame is being drawn, it holds whatever
/// that frame needs.
pub struct RetainedLayers {
    layers: BTreeMap<TargetName, DrawnLayer>,
    /// Memory for the next frame's intermediate pictures.
    spares: Vec<Picture>,
    budget_bytes: u64,
}

impl Default for RetainedLayers {
    fn default() -> RetainedLayers {
        RetainedLayers::with_budget(u64::from(DEFAULT_BUDGET_MB) << 20)
    }
}

impl HeapBytes for RetainedLayers {
    fn heap_bytes(&self) -> usize {
        let layer_bytes: usize = self.layers.values().map(DrawnLayer::heap_bytes).sum();
        let spare_bytes: usize = self.spares.iter().map(Picture::heap_bytes).sum();
        layer_bytes + spare_bytes
    }
}

impl RetainedLayers {
    /// An empty cache that keeps at most `budget_bytes`. With 0, every frame is drawn in full.
    pub fn with_budget(budget_bytes: u64) -> RetainedLayers {
        RetainedLayers {
            layers: BTreeMap::new(),
            spares: Vec::new(),
            budget_bytes,
        }
    }

    /// Whether the picture of this target with this digest is retained. If so, the caller may leave
    /// that layer empty in the next frame.
    pub fn has(&self, name: TargetName, digest: Digest) -> bool {
        let drawn = self.layers.get(&name);
        drawn.is_some_and(|drawn| drawn.digest == Some(digest))
    }

    /// Frees the targets that a frame does not draw, before anything new is allocated. Returns the
    /// memory that the frame can reuse, which includes that of `last_output`.
    pub(crate) fn begin_frame(
        &mut self,
        layers: &[Layer],
        last_output: &mut Picture,
    ) -> SparePictures {
        let is_drawn = |name| layers.iter().any(|layer| layer.name == Some(name));
        self.layers.retain(|&name, _| is_drawn(name));
        SparePictures::new(mem::take(&mut self.spares), last_output)
    }

    /// Removes and returns the last frame's pictures of a layer's target, if they were retained.
    pub(crate) fn take(&mut self, layer: &Layer) -> Option<DrawnLayer> {
        self.layers.remove(&layer.name?)
    }

    /// Keeps as many of a frame's pictures as fit the budget. Layers come before spares, since they
    /// save more work.
    pub(crate) fn end_frame(
        &mut self,
        layers: BTreeMap<TargetName, DrawnLayer>,
        spares: SparePictures,
    ) {
        let mut bytes_left = self.budget_bytes;
        let mut try_to_spend = |bytes: usize| {
            let fits = bytes as u64 <= bytes_left;
            if fits {
                bytes_left -= bytes as u64;
            }
            fits
        };

        self.layers = layers;
        self.layers
            .retain(|_, layer| try_to_spend(layer.heap_bytes()));
        self.spares = spares.finish();
        self.spares.retain(|spare| try_to_spend(spare.heap_bytes()));
    }
}
