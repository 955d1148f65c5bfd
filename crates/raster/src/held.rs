//! What one frame leaves for the next, so that only the tiles in which something has changed are drawn again.

use crate::extent::{Extent, tile_counts};
use reelwright_draw::lower::{Layer, Paint};
use reelwright_draw::{Picture, TargetName};
use reelwright_util::{Digest, Digester, SizePx};
use std::collections::BTreeMap;
use xxhash_rust::xxh3::xxh3_128;

/// The layers of the last frame that was drawn with it. It saves time, and never changes a picture.
#[derive(Default)]
pub struct Held(pub(crate) BTreeMap<TargetName, Cel>);

impl Held {
    /// Whether it has the picture of this target with this digest.
    pub fn has(&self, name: TargetName, digest: Digest) -> bool {
        self.0.get(&name).is_some_and(|cel| cel.digest == Some(digest))
    }
}

/// One drawn layer.
pub(crate) struct Cel {
    pub digest: Option<Digest>,
    /// As it is before its post effects.
    pub picture: Picture,
    /// What each tile was drawn from.
    pub tile_keys: Vec<u128>,
    /// As it is after them, if it has any and a later layer reads it.
    pub finished: Picture,
}

impl Default for Cel {
    fn default() -> Cel {
        let nothing = Picture::clear(SizePx::new(0, 0));
        Cel { digest: None, picture: nothing.clone(), tile_keys: Vec::new(), finished: nothing }
    }
}

/// A hash of all that decides each tile. `earlier` are the layers that this one may read.
pub(crate) fn tile_keys(layer: &Layer, earlier: &[Layer]) -> Vec<u128> {
    let [across, down] = tile_counts(layer.size);
    // With each key goes the number of the last batch that went into it.
    let mut keys = vec![(xxh3_128(&layer.ground_digest().0), usize::MAX); across * down];
    for (number, batch) in layer.batches.iter().enumerate() {
        let mut digester = Digester::default();
        batch.add_to(&mut digester);
        if let Paint::Layer { index, .. } | Paint::Card { index, .. } = batch.paint {
            digester.value(earlier[index].finished_digest().0);
        }
        // SHA-256 would take longer over the corners than the reuse saves.
        let (corners, counts) = layer.geometry(batch);
        digester.value([xxh3_128(bytemuck::cast_slice(corners)), xxh3_128(bytemuck::cast_slice(counts))]);
        let batch_key = xxh3_128(&digester.finish().0);
        for tiles in layer.polygons(batch).filter_map(Extent::of).flat_map(|extent| extent.tiles(across)) {
            for (key, last) in keys[tiles].iter_mut().filter(|(_, last)| *last != number) {
                (*key, *last) = (xxh3_128(bytemuck::bytes_of(&[*key, batch_key])), number);
            }
        }
    }
    keys.into_iter().map(|(key, _)| key).collect()
}
