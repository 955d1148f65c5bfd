//! What one frame leaves for the next, so that only the tiles in which something has changed are drawn again.

use crate::extent::{Extent, tile_counts};
use reelwright_draw::lower::{Batch, Layer, Paint};
use reelwright_draw::{Picture, TargetName};
use reelwright_util::{Digest, Digester, HeapBytes, SizePx};
use std::collections::BTreeMap;
use xxhash_rust::xxh3::xxh3_128;

/// The layers of the last frame that was drawn with it. It saves time, and never changes a picture.
#[derive(Default)]
pub struct Held {
    pub(crate) cels: BTreeMap<TargetName, Cel>,
    pub(crate) spares: Vec<Picture>,
}

impl HeapBytes for Held {
    fn heap_bytes(&self) -> usize {
        let cel_bytes = |cel: &Cel| {
            cel.picture.heap_bytes()
                + cel.finished.heap_bytes()
                + size_of_val(cel.tile_keys.as_slice())
        };
        self.cels.values().map(cel_bytes).sum::<usize>() + self.spares.heap_bytes()
    }
}

impl Held {
    /// Forgets every layer and frees its memory, so that the next frame is drawn in full.
    pub fn clear(&mut self) {
        *self = Held::default();
    }

    /// Whether it has the picture of this target with this digest.
    pub fn has(&self, name: TargetName, digest: Digest) -> bool {
        self.cels
            .get(&name)
            .is_some_and(|cel| cel.digest == Some(digest))
    }

    /// The last frame's output is one of them.
    pub(crate) fn spares(&mut self, output: &mut Picture) -> Spares {
        let mut spares = Spares {
            pictures: std::mem::take(&mut self.spares),
            untouched: 0,
        };
        spares.give(output);
        Spares {
            untouched: spares.pictures.len(),
            ..spares
        }
    }
}

/// Whole pictures that nothing reads any more. A frame with a transition, a fade and a title passes two of them along.
pub(crate) struct Spares {
    pictures: Vec<Picture>,
    /// How many of the first have not been needed.
    untouched: usize,
}

impl Spares {
    pub fn take(&mut self) -> Picture {
        self.untouched = self.untouched.min(self.pictures.len().saturating_sub(1));
        self.pictures.pop().unwrap_or_else(nothing)
    }

    pub fn give(&mut self, picture: &mut Picture) {
        self.pictures.extend(
            Some(std::mem::replace(picture, nothing()))
                .filter(|picture| !picture.pixels.is_empty()),
        );
    }

    /// Those that the next frame is likely to need.
    pub fn into_wanted(mut self) -> Vec<Picture> {
        self.pictures.split_off(self.untouched)
    }
}

fn nothing() -> Picture {
    Picture::clear(SizePx::new(0, 0))
}

/// Whether a layer is made from other whole targets. It changes everywhere when they change anywhere, so it is not held.
pub(crate) fn is_composite(layer: &Layer, layers: &[Layer]) -> bool {
    let reads_target = |batch: &Batch| matches!(batch.paint, Paint::Layer { index, .. } if layers[index].name.is_some());
    layer.lighting.is_none() && layer.batches.iter().any(reads_target)
}

/// For each layer, the last one that reads it, or 0.
pub(crate) fn last_readers(layers: &[Layer]) -> Vec<usize> {
    let mut readers = vec![0; layers.len()];
    for (index, layer) in layers.iter().enumerate() {
        layer
            .batches
            .iter()
            .flat_map(Batch::sources)
            .for_each(|source| readers[source] = index);
    }
    readers
}

/// One drawn layer.
pub(crate) struct Cel {
    pub digest: Option<Digest>,
    /// As it is before its post effects.
    pub picture: Picture,
    /// What each tile was drawn from.
    pub tile_keys: Vec<u128>,
    /// As it is after them, until the last layer that reads it is drawn.
    pub finished: Picture,
}

impl Default for Cel {
    fn default() -> Cel {
        Cel {
            digest: None,
            picture: nothing(),
            tile_keys: Vec::new(),
            finished: nothing(),
        }
    }
}

/// A hash of all that decides each tile. `earlier` are the layers that this one may read.
pub(crate) fn tile_keys(layer: &Layer, earlier: &[Layer]) -> Vec<u128> {
    let [across, down] = tile_counts(layer.size);
    // With each key goes the number of the last batch that went into it.
    let mut keys = vec![(xxh3_128(&layer.shared_digest().0), usize::MAX); across * down];
    let sources: Vec<_> = earlier.iter().map(Layer::finished_digest).collect();
    for (number, batch) in layer.batches.iter().enumerate() {
        let mut digester = Digester::default();
        batch.write_digest(&mut digester);
        batch
            .sources()
            .for_each(|index| _ = digester.value(sources[index].0));
        // SHA-256 would take longer over the corners than the reuse saves.
        let (corners, counts) = layer.geometry(batch);
        digester.value([
            xxh3_128(bytemuck::cast_slice(corners)),
            xxh3_128(bytemuck::cast_slice(counts)),
        ]);
        let batch_key = xxh3_128(&digester.finish().0);
        for tiles in layer
            .polygons(batch)
            .filter_map(Extent::of)
            .flat_map(|extent| extent.tiles(across))
        {
            for (key, last) in keys[tiles].iter_mut().filter(|(_, last)| *last != number) {
                (*key, *last) = (xxh3_128(bytemuck::bytes_of(&[*key, batch_key])), number);
            }
        }
    }
    keys.into_iter().map(|(key, _)| key).collect()
}
